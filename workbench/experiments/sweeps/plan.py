"""From a sweep's file to its runs. Every mistake is found before any training."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from hashlib import sha256
from itertools import combinations, product
from math import prod
from pathlib import Path
from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.base.version import __version__
from workbench.base.yaml_document import listed, mapping, read_document, texts
from workbench.data import ReadOptions, available_datasets
from workbench.data.typed_options import TYPED_OPTIONS, written_read_options
from workbench.experiments.players import choose_players
from workbench.persistence.inputs import chosen_options
from workbench.study.settings import OPTIONS, POSITIONAL, Settings
from workbench.study.study import Study

MOST_RUNS = 20_000

_AXES = {"models": "model", "n_train": "n_train", "seeds": "seed"}
_KEYS = ("data", "subsets", *_AXES, "preset", "settings")
_OWN_KEYS = {"kernels": "subsets"} | {name: key for key, name in _AXES.items()}


@dataclass(frozen=True)
class Run:
    """One row of a sweep: all that it takes to make its run, in any process.

    The `run` column of a sweep's table holds these as JSON.

    Parameters
    ----------
    origin : str
        The name or path that opens the data.
    options : ReadOptions
        How to read it.
    fingerprint : str
        A hash of the data when the sweep was planned.
    settings : Settings
        What to run.
    version : str, optional
        The release that planned it. By default it is this one.

    Attributes
    ----------
    key : str
        A hash of all these, which names the file of its scores.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.experiments.sweeps import Run
    >>> study = Study("digits")
    >>> run = Run(study.origin, study.options, study.dataset.fingerprint, study.settings(C=1))
    >>> Run.from_json(run.to_json()) == run, run.check(study) is study
    (True, True)
    """

    origin: str
    options: ReadOptions
    fingerprint: str
    settings: Settings
    version: str = __version__

    @property
    def key(self) -> str:
        """The name of its row's file. A setting that a later release adds doesn't change it."""
        later = self.settings.differences(Settings()).keys() - POSITIONAL
        text = self.json_with([*POSITIONAL, *sorted(later)]) + self.settings.learner.key
        return sha256(text.encode()).hexdigest()[:32]

    def json_with(self, names: Iterable[str]) -> str:
        """Write the run as JSON, with only some of its settings.

        Parameters
        ----------
        names : iterable of str
            The settings to keep, in this order.

        Returns
        -------
        str
            Otherwise as `to_json`.
        """
        given = json.loads(self._json)
        return json.dumps(given | {"settings": {name: given["settings"][name] for name in names}})

    def to_json(self) -> str:
        """Write the run as JSON.

        Returns
        -------
        str
            One line, which `from_json` reads.
        """
        return self._json

    @cached_property
    def _json(self) -> str:
        """Kept, since every table has it for each run, and Ctrl-C waits for a table."""
        return json.dumps(asdict(self) | {"options": chosen_options(self.options)})

    @classmethod
    def from_json(cls, text: str) -> "Run":
        """Read a run from the `run` cell of a sweep's table.

        Parameters
        ----------
        text : str
            What `to_json` wrote.

        Returns
        -------
        Run
            Its data is not opened yet.

        Raises
        ------
        WorkbenchError
            If the text is no such JSON.
        """
        try:
            given = json.loads(text)
            options = ReadOptions(**given["options"] | {"confine_to": ()})
            read = {"options": options, "settings": Settings(**given["settings"])}
            return cls(**given | read | {"origin": str(given["origin"])})
        except (ValueError, TypeError, KeyError) as error:
            raise WorkbenchError(f"This row's `run` cell can't be read ({error}).") from None

    def check(self, study: Study) -> Study:
        """Make sure that a study holds the data that this run was planned on.

        Parameters
        ----------
        study : Study
            One that was opened from `origin`.

        Returns
        -------
        Study
            The same study.

        Raises
        ------
        WorkbenchError
            If the data differs.
        """
        if study.dataset.fingerprint != self.fingerprint:
            raise WorkbenchError(f"{self.origin} holds other data than the sweep started with.")
        return study


Plan = dict[Run, dict[str, Any]]
"""Each run, with the cells that name it in the table."""


def read_plan(path: Path) -> Plan:
    """List the runs of a sweep's file, opening its data sets and checking every value."""
    try:
        document = mapping(read_document(path), "a sweep", _KEYS)
        if empty := [key for key, value in document.items() if value is None]:
            raise WorkbenchError(f"{empty[0]} has no value. Give it one, or leave it out.")
        if "data" not in document:
            raise WorkbenchError("it names no data set. Add a line such as `data: scenes`.")
        grid, plan = _grid(document), Plan()
        names: dict[str, tuple[Any, ...]] = {}
        for entry in listed(document["data"], "data"):
            study, subsets = _open(entry, path.parent)
            name = _distinct_name(study, names)
            preset = texts(document.get("preset", "default"), "preset")
            if len(preset) > 1:
                raise WorkbenchError("a sweep has one preset.")
            base = study.settings(preset=preset[0])
            chosen = _subsets(subsets or document.get("subsets"), study, base)
            _limit(len(plan) + len(chosen) * prod(map(len, grid.values())))
            for values, kernels in product(product(*grid.values()), chosen):
                changes = dict(zip(grid, values, strict=True)) | {"kernels": kernels}
                run, cells = _run(study, base, changes)
                plan[run] = {"data": name} | cells
    except WorkbenchError as error:
        raise WorkbenchError(f"{path}: {error}") from None
    return plan


def _grid(document: dict[str, Any]) -> dict[str, list[Any]]:
    settings = mapping(document.get("settings", {}), "settings", OPTIONS)
    for name in settings.keys() & _OWN_KEYS:
        raise WorkbenchError(f"give {name} as `{_OWN_KEYS[name]}:`, outside `settings`.")
    grid = {name: texts(document[key], key) for key, name in _AXES.items() if key in document}
    if "n_train" in grid:
        grid["n_train"] = [None if each == "all" else each for each in grid["n_train"]]
    return grid | {name: texts(values, name) for name, values in settings.items()}


def _open(entry: Any, folder: Path) -> tuple[Study, Any]:
    """The study, and its own subsets if it has any. A relative path starts at the sweep's file."""
    given = entry if isinstance(entry, dict) else {"path": entry}
    given = dict(mapping(given, "an entry of data", ("path", "subsets", *TYPED_OPTIONS)))
    source, subsets = given.pop("path", None), given.pop("subsets", None)
    if not isinstance(source, str):
        raise WorkbenchError("each entry of data is a name, a path, or has a `path:`.")
    options = written_read_options(given)
    beside = (folder / Path(source).expanduser()).absolute()
    is_name = Path(source).name == source and not beside.exists()
    is_known = any(each.present and each.name == source for each in available_datasets())
    return Study(source if is_name or is_known else str(beside), options), subsets


def _distinct_name(study: Study, names: dict[str, tuple[Any, ...]]) -> str:
    identity, name, count = (study.origin, study.options), study.dataset.name, 1
    while names.setdefault(name, identity) != identity:
        count += 1
        name = f"{study.dataset.name} ({count})"
    return name


def _subsets(given: Any, study: Study, base: Settings) -> list[Any]:
    """Selections as `Study.settings` takes them, so that a group follows the run's descriptors."""
    if given is None:
        return [study.shorten(base)]
    found: list[Any] = []
    for entry in listed(given, "subsets"):
        if entry == "all" and "all" not in study.catalog.specs:
            entry = {"all_of": list(study.shorten(base))}
        if not isinstance(entry, dict):
            found.append(_selection(entry))
            continue
        entry = mapping(entry, "an entry of subsets", ("all_of", "always"))
        names = list(choose_players(study, base, _selection(entry.get("all_of", []))).kernels)
        always = study.catalog.shorten(study.catalog.select(_selection(entry.get("always", []))))
        _limit(len(found) + 2 ** len(names))
        sizes = range(len(names), -1, -1)
        found += [always + each for size in sizes for each in combinations(names, size)]
    return found


def _selection(entry: Any) -> str | list[str]:
    if isinstance(entry, str) or entry == []:
        return entry
    if None in texts(entry, "a subset"):
        raise WorkbenchError("a subset has an empty entry. Write [] for no kernel at all.")
    return entry


def _run(study: Study, base: Settings, changes: dict[str, Any]) -> tuple[Run, dict[str, Any]]:
    """A setting that this task or model doesn't read is left alone, so no run is made twice."""
    settings = study.settings(base, **changes)
    unread = changes.keys() - settings.relevant(study.task)
    settings = replace(settings, **{name: getattr(base, name) for name in unread})
    shown = dict.fromkeys(["kernels", "model", "n_train", "seed", *changes])
    cells = {name: _cell(getattr(settings, name)) * (name not in unread) for name in shown}
    cells["kernels"] = " + ".join(study.shorten(settings)) or "(none)"
    cells["n_train"] = str(settings.n_train or "all")
    return Run(str(study.origin), study.options, study.dataset.fingerprint, settings), cells


def _cell(value: Any) -> str:
    return "unset" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)


def _limit(count: int) -> None:
    if count > MOST_RUNS:
        raise WorkbenchError(f"that makes {count:,} runs, and a sweep holds at most {MOST_RUNS:,}.")

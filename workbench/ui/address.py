"""The data, its reading options and the settings in the address, so that a link opens one run."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from workbench.base.errors import WorkbenchError
from workbench.data import ReadOptions, ViewSet
from workbench.data.typed_options import given_read_options, typed_read_options
from workbench.experiments.comparison import changes_from_preset
from workbench.study import Settings, Study
from workbench.study.settings import OPTIONS
from workbench.ui.choices import Labelling
from workbench.ui.state import State

Query = Mapping[str, list[str]]

_OF_A_PROJECT = ("label", "project", "photo", "unlabelled")


def query_of(study: Study, settings: Settings) -> str:
    """The data set, and only those options and settings that differ from the defaults."""
    return _query(study.origin, study.options, _changes(study, settings))


def address_of(state: State) -> str:
    """The query for what a visitor has asked for, whether or not it is trained yet.

    Parameters
    ----------
    state : State

    Returns
    -------
    str
        Empty if no data with a name or a path is open or being read.
    """
    opening, study, labelling = state.opening, state.study, state.labelling
    if opening is not None:
        preset = {"preset": opening.preset} if opening.preset else {}
        origin, options, changes = opening.origin, opening.options, preset | opening.changes
    elif study is not None:
        is_table = isinstance(study.dataset, ViewSet)  # its choice is cached
        changes = _changes(study, state.untuned if is_table else state.settings)
        origin, options = study.origin, study.options
    else:
        origin, options, changes = None, None, {}
    if labelling is not None and (state.page == "Label" or (state.is_live and opening is None)):
        return _project_query(labelling, changes)
    return _query(origin, options or ReadOptions(), changes)


def asked_for(query: Query) -> dict[str, Any]:
    """The arguments of `Workbench` in a parsed query. Other parameters are someone else's."""
    last: dict[str, Any] = {name: values[-1] for name, values in query.items()}
    if len(query.get("kernels", ())) > 1:
        last["kernels"] = query["kernels"]
    known = {name: value for name, value in last.items() if name in (*OPTIONS, "data", "preset")}
    return known | {"options": given_read_options(last)}


def open_address(state: State, query: Query, data: str) -> None:
    """Open the run or the project that an address names, or say what is wrong with it.

    Parameters
    ----------
    state : State
    query : mapping
        The address's parameters, each with its list of values.
    data : str
        The data set of an address that names none.
    """
    try:
        asked = asked_for(query)
    except WorkbenchError as error:
        state.message = str(error)
        return
    source, study = asked.pop("data", data), state.study
    label, project, photo, unlabelled = (query.get(name, [""])[-1] for name in _OF_A_PROJECT)
    if label or project:
        where: dict[str, Any] = {
            "photo": photo or None,
            "unlabelled": unlabelled.lower() in ("true", "1"),
        }
        state.annotate(label or project, project if label and project else None, **where, **asked)
        return
    if study and _query(study.origin, study.options, {}) == _query(source, asked["options"], {}):
        source = study
    state.open(source, **asked)


def _changes(study: Study, settings: Settings) -> dict[str, Any]:
    changes = changes_from_preset(study, settings)
    if "kernels" in changes:
        changes["kernels"] = study.shorten(settings) or ""
        # A name may hold a comma, and then each kernel gets an entry of its own.
        if not any("," in name for name in study.catalog.specs):
            changes["kernels"] = ",".join(changes["kernels"])
    return changes


def _project_query(asked: Labelling, changes: dict[str, Any]) -> str:
    values = asked.source, asked.folder, asked.photo, asked.unlabelled and "true"
    parameters = {name: each for name, each in zip(_OF_A_PROJECT, values, strict=True) if each}
    parameters |= typed_read_options(asked.options or ReadOptions())
    return _encoded(parameters | (changes if asked.changes is None else asked.changes))


def _query(origin: str | None, options: ReadOptions, changes: dict[str, Any]) -> str:
    parameters = {"data": origin} | typed_read_options(options) | changes
    return "" if origin is None else _encoded(parameters)


def _encoded(parameters: dict[str, Any]) -> str:
    # A file's name may hold bytes that are not text.
    return "?" + urlencode(parameters, doseq=True, safe=",/", errors="replace")

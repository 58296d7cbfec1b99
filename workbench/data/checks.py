"""A report on a data set: what it holds, and everything that is wrong with it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress, silent
from workbench.data.dataset import BACKGROUND, VOID, Dataset, SceneSet, Task, ViewSet
from workbench.data.decoding import Decoded, all_problems, decode_all
from workbench.data.findings import Column, LegendEntry, legend_of
from workbench.data.gaps import summary
from workbench.data.loading import read_source
from workbench.data.names import some
from workbench.data.options import DEFAULT_OPTIONS, ReadOptions
from workbench.data.reading import Reading
from workbench.data.splits import Split, split_dataset


@dataclass(frozen=True)
class Report:
    """What `inspect_dataset` found in a data set.

    Attributes
    ----------
    format : str or None
        The layout that was recognised, such as "coco". None if nothing could be read.
    task : {"localize", "classify"} or None
        What the set is for. None if nothing could be read.
    items : int
        The number of photographs or rows.
    classes : list of str
        The classes' names.
    objects : dict of str to int
        For each class, the number of its objects (localize) or of its items (classify).
    warnings : list of str
        What doesn't stop a run but may mislead you, such as duplicate images.
    problems : list of str
        What must be mended before the set can be used.
    split : str or None
        A sentence on how the items would be divided. None if they can't be.
    layout : str or None
        The reader that was used, by the name that the option `layout` takes.
    notes : list of str
        How the files were understood: paired, joined, named and grouped.
    legend : list of LegendEntry
        Each class, and the background and void, with a `name`, a `role`, a `colour`, the mask
        `values` that stand for it, and the `key` by which the option `rename` knows it.
    pixels : dict of str to float
        For scenes, the share of all pixels that each class has, and "background" and "void".
    views : dict of str to str
        For tables, each view's size and form, and what it lacks.
    columns : list of Column
        For tables, each column or array with its `table`, its `name`, its `role` and, if the
        option `views` puts it in one, its `view`.
    remedies : dict of str to dict
        Ways to settle the problems: each one's title, and the options that it sets.

    Examples
    --------
    >>> from workbench.data import inspect_dataset
    >>> report = inspect_dataset("digits")
    >>> report.objects["7"], report.to_json()["task"]
    (179, 'classify')
    """

    format: str | None = None
    task: Task | None = None
    items: int = 0
    classes: list[str] = field(default_factory=list)
    objects: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    split: str | None = None
    layout: str | None = None
    notes: list[str] = field(default_factory=list)
    legend: list[LegendEntry] = field(default_factory=list)
    pixels: dict[str, float] = field(default_factory=dict)
    views: dict[str, str] = field(default_factory=dict)
    columns: list[Column] = field(default_factory=list)
    remedies: dict[str, dict[str, Any]] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        """Give the report as plain values.

        Returns
        -------
        dict
            Each attribute by its name, ready for `json.dumps`.
        """
        return asdict(self)


def inspect_dataset(
    source: str | Path, options: ReadOptions = DEFAULT_OPTIONS, progress: Progress = silent
) -> Report:
    """Read and decode all that can be, and report on it. Problems are listed, not raised.

    Parameters
    ----------
    source : str or Path
        A name or a path, as for `load_dataset`.
    options : ReadOptions, optional
        The choices that the files cannot make, such as which column holds the labels.
    progress : callable, optional
        Called with a stage's name and the fraction done.

    Returns
    -------
    Report
        What the set holds. It can be used if `problems` is empty.

    Examples
    --------
    >>> from workbench.data import inspect_dataset
    >>> report = inspect_dataset("digits")
    >>> report.items, report.problems
    (1797, [])
    >>> len(inspect_dataset("no/such/folder").problems)
    1
    """
    dataset, reading = read_source(source, options)
    return report_on(dataset, reading, decode_all(dataset, progress) if dataset is not None else [])


def report_on(dataset: Dataset | None, reading: Reading, decoded: list[Decoded] | None) -> Report:
    """The report on what `read_source` gave. Without `decoded`, scenes' objects are not counted."""
    found = reading.found
    report = Report(
        warnings=list(dict.fromkeys(reading.warnings)),
        problems=all_problems(decoded or [], reading.problems),
        layout=found.layout,
        notes=found.notes,
        columns=found.columns,
        remedies=found.remedies,
    )
    if dataset is None:
        return report
    objects = _counts(dataset, decoded)
    warnings = [*dict.fromkeys([*dataset.warnings, *report.warnings]), *_class_warnings(objects)]
    split = None
    try:
        is_known = decoded is not None or dataset.given_split or dataset.task == "classify"
        split = split_dataset(dataset) if len(dataset) and is_known else None
    except WorkbenchError as error:
        if str(error) not in report.problems:
            warnings.append(str(error))
    views = dataset.views if isinstance(dataset, ViewSet) else {}
    return replace(
        report,
        format=dataset.format,
        task=dataset.task,
        items=len(dataset),
        classes=list(dataset.classes),
        objects=objects,
        warnings=[*warnings, *_leak_warnings(dataset, decoded or [], split)],
        split=split.note if split else None,
        legend=legend_of(dataset, found),
        pixels=_pixel_shares(dataset, decoded or []),
        views={name: summary(view) for name, view in views.items()},
    )


def _counts(dataset: Dataset, decoded: list[Decoded] | None) -> dict[str, int]:
    if not isinstance(dataset, SceneSet):
        counts = Counter(dataset.labels.tolist())
    elif decoded is None:
        return {}
    else:
        counts = Counter(label for one in decoded for label in one.object_labels)
    return {name: counts[label] for label, name in enumerate(dataset.classes)}


def _pixel_shares(dataset: Dataset, decoded: list[Decoded]) -> dict[str, float]:
    counts: Counter[int] = Counter()
    for one in decoded:
        counts.update(one.pixels)
    names = {BACKGROUND: "background", VOID: "void"} | dict(enumerate(dataset.classes))
    return {names[label]: counts[label] / counts.total() for label in sorted(counts)}


def _class_warnings(objects: dict[str, int]) -> Iterator[str]:
    if empty := [name for name, count in objects.items() if count == 0]:
        yield f"Classes with no examples: {some(empty)}."
    if single := [name for name, count in objects.items() if count == 1]:
        yield f"Classes with one example, too few to both train and test on: {some(single)}."


def _leak_warnings(dataset: Dataset, decoded: list[Decoded], split: Split | None) -> Iterator[str]:
    train, test = (set(split.train.tolist()), set(split.test.tolist())) if split else (set(), set())
    copies = defaultdict(list)
    for item, one in enumerate(decoded):
        if one.digest is not None:
            copies[one.digest].append(item)
    across: list[str] = []
    within: list[str] = []
    for items in copies.values():
        if len(items) > 1:
            names = " = ".join(dataset.photos[item].name for item in items)
            is_across = not train.isdisjoint(items) and not test.isdisjoint(items)
            (across if is_across else within).append(names)
    if across:
        yield f"Duplicate images are in both the training and the test set: {some(across)}."
    if within:
        yield f"Some images are duplicates: {some(within)}."
    if split:
        shared = set(dataset.groups[split.train]) & set(dataset.groups[split.test])
        if shared:
            yield f"Groups with items on both sides of the given split: {len(shared):,}."

"""A project's labels: its log, replayed on its source."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.base.threads import parallel_map
from workbench.data.dataset import VOID, Box, Dataset, Scene, SceneSet
from workbench.data.names import counted, some
from workbench.data.options import ReadOptions
from workbench.data.project.classes import SOURCE, Classes
from workbench.data.project.header import read_header, with_limits
from workbench.data.project.history import MARKS, Edit, History, ItemKey
from workbench.data.project.log import LOG, Position, damaged, read_log
from workbench.data.project.scenes import Painted, PaintedScenes, Step
from workbench.data.project.source import Load, Source
from workbench.data.reading import Reading
from workbench.data.splits import classes_shown
from workbench.data.typed_options import typed_read_options

_OF_ANY_SET = ("rename", "classes", "ignore_split")
"""The options that are applied to a data set once it has been read."""
Kept = tuple[int, int, Box | None]
"""A label that was found right: its item, its class, and in a scene its region's box."""


class Labelling:
    """The labels as far as the log has been read. It is for one thread at a time."""

    def __init__(self, folder: Path, source: Source, limits: ReadOptions) -> None:
        self.folder, self.source, self.limits = folder, source, limits
        self.log = folder / LOG
        Reading(folder.name, limits).confine(self.log)
        self.revision, self.position = 0, Position()
        self.labels_revision = 0
        self._warnings: tuple[str, ...] | None = None
        self._kept: frozenset[Kept] | None = None
        self._painting: PaintedScenes | None = None
        if isinstance(source.dataset, SceneSet):
            self._painting = PaintedScenes(source.dataset, source.unlabelled)
        self._start_again()
        self.catch_up()

    @property
    def painting(self) -> PaintedScenes:
        """The paint on a set of scenes."""
        if self._painting is None:
            raise WorkbenchError(
                f"{self.source.dataset.name} has one label for each item, and no pixels to paint. "
                "To paint its photographs from nothing, open them as unlabelled."
            )
        return self._painting

    @property
    def warnings(self) -> tuple[str, ...]:
        """What the source's reader left out, and the edits that can't be placed."""
        if self._warnings is None:
            self._warnings = (*self.source.dataset.warnings, *self.unplaced())
        return self._warnings

    def catch_up(self) -> bool:
        """Read what is new in the log, and say whether anything was."""
        news = read_log(self.log, self.position)
        if news.is_from_start:
            self._start_again()
        for number, record in news.records:
            try:
                edit = self.history.apply(record)
            except (KeyError, TypeError, ValueError, OverflowError):
                self._start_again()
                raise damaged(self.log, number) from None
            if edit is not None:
                self._note(edit)
        self.position = news.position
        self.revision += len(news.records) + news.is_from_start
        changes = sum(record["op"] not in MARKS for _, record in news.records)
        self.labels_revision += changes + news.is_from_start
        return bool(news.records) or news.is_from_start

    def item_of(self, edit: Edit) -> int | None:
        """The photograph or row that an edit is on, if the source has it."""
        return None if edit.key is None else self._items.get(edit.key)

    def steps(self, item: int) -> tuple[Step, ...]:
        """An item's edits that count, in order."""
        if item not in self._keys:
            return ()
        if item not in self._steps:
            steps = []
            for edit in self._since_revert(self._keys[item]):
                label, of_scenes = self.classes.given_by(edit), edit.op != "relabel"
                if label is not None and (of_scenes if self._painting else label >= 0):
                    steps.append((edit, label))
            self._steps[item] = tuple(steps)
        return self._steps[item]

    def painted(self, photo: int) -> Painted:
        """A photograph with its paint."""
        return self.painting.paint(photo, self.steps(photo))

    def label(self, item: int) -> int:
        """The class of a classified image or a row."""
        steps = self.steps(item)
        return steps[-1][1] if steps else self.original(item)[0]

    def original(self, item: int) -> tuple[int, ...]:
        """The classes that the source gives an item, as they are numbered now."""
        data = self.source.dataset
        own = (
            classes_shown(data.photos[item]) if isinstance(data, SceneSet) else [data.labels[item]]
        )
        return tuple(sorted({self.classes.of_source[label] for label in own} - {VOID}))

    def edited(self) -> tuple[int, ...]:
        """The items whose labels the edits change."""

        def differs(item: int) -> bool:
            if self._painting is None:
                return (self.label(item),) != self.original(item)
            made = self.painted(item)
            return made.scene is not made.beneath

        return tuple(filter(differs, sorted(self._keys)))

    def kept(self) -> frozenset[Kept]:
        """The labels that are marked as right, of the items and classes that are there."""
        if self._kept is None:
            verdicts = {}
            for mark in self.history.marks:
                assert mark.key is not None
                item, label = self.source.find(mark.key), self.classes.given_by(mark)
                if item is not None and label is not None and label != VOID:
                    verdicts[item, label, mark.box] = mark.op == "keep"
            self._kept = frozenset(each for each, is_kept in verdicts.items() if is_kept)
        return self._kept

    def unplaced(self) -> list[str]:
        """Warnings of the edits that the source no longer has an item or a class for."""
        causes: Counter[str] = Counter()
        for key in (key for key, item in self._items.items() if item is None):
            causes[f"{key.name} {self.source.why_not_found(key)}"] += len(self._since_revert([key]))
        for item, keys in self._keys.items():
            for edit in self._since_revert(keys):
                if self.classes.given_by(edit) is None:
                    causes[f"the class {edit.classes[0].removeprefix(SOURCE)} is missing"] += 1
                elif edit.box and not (self._painting and self._painting.has_box(item, edit)):
                    causes[f"a box of {self.source.names[item]} has changed"] += 1
        if not causes.total():
            return []
        return [
            f"The project keeps {counted(causes.total(), 'edit')} that it can't use until the "
            f"source is as it was: {some(+causes)}."
        ]

    def scenes(self) -> SceneSet:
        """Every photograph, painted or not, each with the classes that it shows."""
        scenes, of_source = self._scenes(), self.classes.of_source
        for photo, shown in self._decoded.items():
            if scenes[photo].present is None:
                present = tuple(sorted({of_source[label] for label in shown} - {VOID}))
                scenes[photo] = replace(scenes[photo], present=present)
        made = self._dataset(photos=tuple(scenes))
        assert isinstance(made, SceneSet)
        return made

    def dataset(self) -> Dataset:
        """The source with the edits made or, if it has no labels, the painted photographs."""
        data = self.source.dataset
        if not isinstance(data, SceneSet):
            labels = data.labels.copy()
            if self.classes.renumbers_source:
                labels[:] = [self.classes.of_source[label] for label in labels.tolist()]
            for item in self._keys:
                labels[item] = self.label(item)
            return self._dataset(labels=labels)
        scenes = [each for each in self._scenes() if each.present or not self.source.unlabelled]
        if not scenes:
            causes = "".join(f" {each}" for each in self.unplaced())
            raise WorkbenchError(f"{self.folder}: no photograph has been painted yet.{causes}")
        return self._dataset(photos=tuple(scenes))

    def _start_again(self) -> None:
        self.history, self.position = History(), Position()
        self._items: dict[ItemKey, int | None] = {}
        self._keys: dict[int, list[ItemKey]] = defaultdict(list)
        self._steps: dict[int, tuple[Step, ...]] = {}
        self._read_classes()

    def _note(self, edit: Edit) -> None:
        if edit.key is None:
            self._read_classes()
            return
        if edit.op in MARKS:
            self._kept = None
            return
        if edit.key not in self._items:
            found = self._items[edit.key] = self.source.find(edit.key)
            if found is not None:
                self._keys[found].append(edit.key)
        if (item := self.item_of(edit)) is not None:
            self._steps.pop(item, None)
        if item is None or edit.op == "revert" or edit.box or self.classes.given_by(edit) is None:
            self._warnings = None

    def _read_classes(self) -> None:
        data, edits = self.source.dataset, self.history.of_classes
        if not isinstance(data, SceneSet):  # the source may have given such a class items since
            used = {SOURCE + data.classes[label] for label in set(data.labels.tolist())}
            edits = [e for e in edits if e.op != "remove" or used.isdisjoint(e.classes)]
        self.classes = Classes.of(data.classes, getattr(data, "has_background", False), edits)
        self._steps.clear()
        self._kept = None
        self._warnings = None
        if self._painting:
            self._painting.renumber(self.classes)

    def _since_revert(self, keys: list[ItemKey]) -> list[Edit]:
        kept: list[Edit] = []
        edits = (edit for key in keys for edit in self.history.of_items[key] if edit.in_force)
        for edit in sorted(edits, key=lambda edit: edit.number):
            if edit.op == "revert":
                kept.clear()
            else:
                kept.append(edit)
        return kept

    def _scenes(self) -> list[Scene]:
        scenes = list(map(self.painting.beneath, range(len(self.source.dataset))))
        for photo in self._keys:
            scenes[photo] = self.painted(photo).scene
        return scenes

    @cached_property
    def _decoded(self) -> dict[int, tuple[int, ...]]:
        """The classes of the source's scenes whose reader doesn't say."""
        data = self.source.dataset
        assert isinstance(data, SceneSet)
        unknown = {n: scene for n, scene in enumerate(data.photos) if scene.present is None}
        return dict(zip(unknown, parallel_map(classes_shown, list(unknown.values())), strict=True))

    def _dataset(self, **items: object) -> Dataset:
        data, edited = self.source.dataset, {}
        if not self.source.unlabelled:
            changed = set(self.edited())
            if VOID in self.classes.of_source and isinstance(data, SceneSet):
                lost = {old for old, new in enumerate(self.classes.of_source) if new == VOID}
                shown = (self._decoded.get(n, s.present) for n, s in enumerate(data.photos))
                changed |= {n for n, own in enumerate(shown) if lost.intersection(own or ())}
            edited = {self.source.names[item]: self.original(item) for item in sorted(changed)}
        fields = {"classes": self.classes.names, "warnings": self.warnings, "edited": edited}
        return replace(data, path=self.folder, **fields, **items)  # type: ignore[arg-type]


def read_project(reading: Reading, folder: Path, load: Load) -> Dataset:
    """The data set of a project's folder. `load` opens its source."""
    options = reading.options
    header = read_header(folder, options)
    dataset = Labelling(folder, Source(header, folder, options, load), options).dataset()
    reading.found.notes.append(f"This is a project, which labels {dataset.name}.")
    own = typed_read_options(header.options)
    asked = typed_read_options(with_limits(options)).items()
    if idle := [
        name for name, value in asked if name not in _OF_ANY_SET and own.get(name) != value
    ]:
        warning = f"A project reads its source in its own way, so these do nothing: {some(idle)}."
        dataset = replace(dataset, warnings=(*dataset.warnings, warning))
    return replace(dataset, given_split=None) if options.ignore_split else dataset

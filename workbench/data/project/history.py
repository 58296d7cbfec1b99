"""A log's records, replayed: the edits in force, and what each author can undo and redo."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.base.arrays import Array
from workbench.data.dataset import Box
from workbench.data.project.footprints import checked_stroke, stroke_edges
from workbench.data.project.log import Record
from workbench.data.truths import Shape

MARKS = ("keep", "unkeep")
"""The records that say whether a label was found right. They change none."""
_OF_BOXES = ("relabel_box", "remove_box")


class ItemKey(NamedTuple):
    """What an edit knows its photograph or row by, since a position can change."""

    name: str
    content: str
    """A hash of the picture's file, or of the row's values."""
    has_twin: bool
    """Another item had the same content, so that this alone doesn't tell which is meant."""


@dataclass(eq=False)
class Edit:
    """One record that changes labels or classes, or marks a label."""

    id: str
    op: str
    author: str
    number: int
    """Its place among the edits."""
    key: ItemKey | None = None
    classes: tuple[str, ...] = ()
    """The ids of the classes that it paints, names or removes."""
    name: str = ""
    shape: Shape = (0, 0)
    stroke: tuple[Array, float] | None = None
    runs: Array | None = None
    box: Box | None = None
    """The source's box that it edits, or the bounds of the region that it marks."""
    was: str = ""
    """The id of that box's class in the source."""
    in_force: bool = True

    @cached_property
    def edges(self) -> Array:
        """Where the runs of pixels that it covers start and end."""
        if self.stroke is not None:
            return stroke_edges(*self.stroke, self.shape)
        assert self.runs is not None
        return np.cumsum(self.runs)


class History:
    """All that a log says, whatever the source holds now."""

    def __init__(self) -> None:
        self.edits: dict[str, Edit] = {}
        self.of_classes: list[Edit] = []
        self.marks: list[Edit] = []
        self.of_items: dict[ItemKey, list[Edit]] = defaultdict(list)
        self.by_author: dict[str, list[Edit]] = defaultdict(list)
        """The edits that can be undone."""
        self.undone: dict[str, list[Edit]] = defaultdict(list)
        """What each author has undone since their last edit."""

    def apply(self, record: Record) -> Edit | None:
        """Take in a record, and give the edit that it makes, undoes or redoes.

        A malformed record raises KeyError, TypeError or ValueError, and changes nothing.
        """
        op, author = record["op"], str(record["author"])
        if op in ("undo", "redo"):
            if edit := self.edits.get(record["edit"]):  # its line may have been deleted
                edit.in_force = op == "redo"
                others = [each for each in self.undone[author] if each is not edit]
                self.undone[author] = others + [edit] * (op == "undo")
            return edit
        edit = _edit(record, len(self.edits))
        if edit.id in self.edits:  # as in logs that were joined
            return None
        self.edits[edit.id] = edit
        if op in MARKS:
            self.marks.append(edit)
            return edit
        (self.of_classes if edit.key is None else self.of_items[edit.key]).append(edit)
        if op not in ("add", "rename"):
            self.by_author[author].append(edit)
            self.undone[author].clear()
        return edit


def _edit(record: Record, number: int) -> Edit:
    op = record["op"]
    edit = Edit(str(record["id"]), op, str(record["author"]), number)
    if op in ("add", "rename", "remove"):
        edit.classes = tuple(map(str, record["classes"]))
        edit.name = "" if op == "remove" else str(record["name"])
        return edit
    if op not in ("paint", "fill", "relabel", "revert", *_OF_BOXES, *MARKS):
        raise ValueError(op)
    edit.key = ItemKey(str(record["item"]), str(record["content"]), bool(record.get("twin")))
    edit.classes = () if op in ("revert", "remove_box") else (str(record["class"]),)
    if op in _OF_BOXES:
        edit.was = str(record["was"])
    if op in _OF_BOXES or (op in MARKS and "box" in record):
        x, y, across, down = map(float, record["box"])
        edit.box = x, y, across, down
    if op in ("paint", "fill"):
        height, width = edit.shape = int(record["height"]), int(record["width"])
        if min(height, width) < 1:
            raise ValueError(op)
    if op == "paint":
        edit.stroke = checked_stroke(record["points"], record["radius"])
    if op == "fill":
        edit.runs = runs = np.array(record["runs"], np.int64).reshape(-1)
        if len(runs) % 2 or (runs < 0).any() or runs.sum(dtype=float) > height * width:
            raise ValueError(op)
    return edit

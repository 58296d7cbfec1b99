"""The doubted regions of scenes, as a narrow list beside the canvas."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from markupsafe import Markup

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.data.dataset import BACKGROUND, Box, Scene
from workbench.data.names import plain
from workbench.experiments.doubts import RegionDoubts
from workbench.experiments.doubts.regions import Region
from workbench.persistence.projects import Project
from workbench.scoring.detection import box_iou
from workbench.ui.markup import button, select, tag
from workbench.ui.mend.listing import Details, Listing, by_name, keep_button, place_in
from workbench.ui.mend.pictures import region_picture

Opener = Callable[[int, tuple[int, int, int, int], Array], object]
"""Takes a photograph, a box in it, and its predicted labels at working size."""
_MENDED = 0.5
"""A region counts as mended once this share of it has been given another label."""
_SAME_REGION = 0.7
"""The IoU from which two boxes bound the same region. Outlines shift from one list to the next."""
_NO_BOX = "No box is here. Draw one in the tool that drew the others."


class RegionList(Listing):
    """A click shows a region on the canvas. Undo and redo are the canvas's own."""

    page_size = 20

    def __init__(self, project: Project, author: str, on_open: Opener) -> None:
        super().__init__(project, author)
        self.doubts: RegionDoubts | None = None
        self._on_open, self._opened = on_open, -1
        self._changed: dict[int, float] = {}
        """The share of each region that was last known to have another label."""
        self._boxes: dict[int, int] = {}
        """For a region that is a box, its place in the project's `boxes`."""

    def take(self, doubts: RegionDoubts | None) -> None:
        """Start on a new list."""
        self.doubts, self.details, self._changed, self._opened = doubts, {}, {}, -1
        self._boxes = {}
        self.narrow(label=None)

    def actions(self) -> dict[str, Callable[..., object]]:
        return super().actions() | {"open": self._open, "keep": self._keep}

    def edits(self) -> dict[str, Callable[..., object]]:
        """The actions that change a label."""
        return {
            "accept": lambda place: self._give(place, self._value(self._region(place).suggested)),
            "relabel": lambda place, label: self._give(int(place), label),
        }

    def draw(self) -> tuple[Any, Details]:
        """The tools and this page, and the details that belong on it."""
        if (doubts := self.doubts) is None:
            return None, {}
        sides = doubts.sides[[each.photo for each in doubts.regions]]
        labels = np.array([each.label for each in doubts.regions], int)
        shown, pager = self.paged(np.flatnonzero(self.matching(sides, labels)))
        wanted: Details = {}
        for place in shown:
            region = doubts.regions[place]
            wanted[place] = partial(region_picture, doubts.dataset.photos[region.photo], region)
            if region.true_box:
                self._changed[place] = float(self._box_label(place) != region.label)
                continue
            scene = self.project.scenes().photos[region.photo]
            state = place, scene.fingerprint
            wanted[state] = partial(_share_changed, scene, region, self._value(region.label))
            self._changed[place] = self.details.get(state, self._changed.get(place, 0.0))
        nothing = "Nothing matches." if doubts.regions else "No label is doubted."
        # Its name makes each page a new element, which starts at its top.
        body = tag("fieldset.regions", map(self._entry, shown), name=f"{shown[:1]}")
        filters = tag("div.line.filters", self.filters(doubts.sides, doubts.classes))
        return (filters, body if shown else tag("p.empty", nothing), pager), wanted

    def _region(self, place: int) -> Region:
        regions = () if self.doubts is None else self.doubts.regions
        return regions[place_in(place, len(regions))]

    def _value(self, label: int) -> int:
        """A judge's class as the project stores it."""
        assert self.doubts is not None
        return label if label < len(self.doubts.dataset.classes) else BACKGROUND

    def _open(self, place: int) -> None:
        region, self._opened = self._region(place), place
        assert self.doubts is not None
        values = np.array([self._value(label) for label in range(len(self.doubts.classes))])
        self._on_open(region.photo, region.box, values[self.doubts.predicted(region.photo)])

    def _give(self, place: int, label: int) -> None:
        """Pixels that have been repainted since the list was made stay as they are."""
        project, region, author = self.project, self._region(place), self.author
        if region.true_box and label == BACKGROUND:
            project.remove_box(region.photo, self._box(place), author=author)
        elif region.true_box:
            project.relabel_box(region.photo, self._box(place), label, author=author)
        elif region.boxes_only:
            raise WorkbenchError(_NO_BOX)
        else:
            mask = region.mask() & (project.labels(region.photo) == self._value(region.label))
            project.fill(region.photo, label, mask, author=author)
        self._open(place)

    def _box(self, place: int) -> int:
        """Of several boxes in one place, it is the one that had the label when first asked for."""
        if place not in self._boxes:
            region = self._region(place)
            boxes = self.project.boxes(region.photo)
            there = [n for n, each in enumerate(boxes) if each.box == region.true_box]
            self._boxes[place] = min(there, key=lambda n: boxes[n].label != region.label)
        return self._boxes[place]

    def _box_label(self, place: int) -> int:
        return self.project.boxes(self._region(place).photo)[self._box(place)].label

    def _keep(self, place: int) -> None:
        region = self._region(place)
        marks = self._marks(region)
        for box in marks or [region.box]:
            self.project.keep(region.photo, self._value(region.label), box, is_right=not marks)

    def _marks(self, region: Region) -> list[Box]:
        """The boxes under which a region is kept. Boxes and whole regions don't shift."""
        own, least = (region.photo, self._value(region.label)), max(_SAME_REGION, region.is_whole)
        boxes = (box for *label, box in self.project.kept if box and tuple(label) == own)
        return [box for box in boxes if box_iou(np.array(box), np.array(region.box)) >= least]

    def _entry(self, place: int) -> Markup:
        assert self.doubts is not None
        region, picture = self._region(place), self.details.get(place)
        name, side = plain(self.doubts.dataset.photos[region.photo].name), self.doubts.sides
        is_mended, is_kept = self._changed[place] >= _MENDED, bool(self._marks(region))
        suggestion = self.class_name(self._value(region.suggested))
        opens = {"data_click": "open", "data_value": place}  # not the entry, which has a menu
        words = tag(
            "div.words",
            tag("div.line", tag("span.key", "Label"), self._label(place, is_mended)),
            tag("div.line", tag("span.key", "Model"), suggestion, **opens),
            tag(
                "div.line.name",
                tag("span.clipped", name.rpartition("/")[2], title=name),
                tag(f"span.side.{side[region.photo]}", side[region.photo]),
                **opens,
            ),
        )
        return tag(
            f"article.entry.{'mended' if is_mended else 'kept' if is_kept else ''}",
            button(
                picture and tag("img", src=picture, alt=""),
                "open",
                place,
                "picture",
                aria_label=f"Show it in {name}",
            ),
            words,
            tag("div.line.choices", self._choices(place, is_mended, is_kept)),
            data_item=place,
            aria_current=place == self._opened and "true",
        )

    def _label(self, place: int, is_mended: bool) -> Markup:
        """A choice of any class, wherever choosing one would do something."""
        region, choices = self._region(place), by_name(self.project.classes)
        label = self._value(region.label)
        if region.true_box:
            label, choices = self._box_label(place), choices | {BACKGROUND: "Remove the box"}
        elif is_mended or region.boxes_only:
            return self.class_name(label)
        elif self.project.has_background:
            choices |= {BACKGROUND: "background"}
        return select("relabel", choices, label, name=place, aria_label="Label of this region")

    def _choices(self, place: int, is_mended: bool, is_kept: bool) -> Any:
        region = self._region(place)
        if is_mended:
            is_removed = region.true_box and self._box_label(place) == BACKGROUND
            return tag("span.good", "✓ Removed" if is_removed else "✓ Mended")
        lacks_box = region.boxes_only and not region.true_box
        advice = _NO_BOX if lacks_box else "Give it the model's class"
        if region.true_box and self._value(region.suggested) == BACKGROUND:
            advice = "Remove the box"
        return (
            button("Accept", "accept", place, "accept", disabled=lacks_box, title=advice),
            keep_button(place, is_kept),
            tag("span.muted", f"{region.probability:.0%}", title="How sure the model is"),
        )


def _share_changed(scene: Scene, region: Region, value: int) -> float:
    return float(np.mean(scene.truth().labels[region.mask()] != value))

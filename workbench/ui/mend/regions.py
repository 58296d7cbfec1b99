"""The doubted regions of scenes, as a narrow list beside the canvas."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np
from markupsafe import Markup

from workbench.base.arrays import Array
from workbench.data.dataset import BACKGROUND, Scene
from workbench.data.names import plain
from workbench.experiments.doubts import RegionDoubts
from workbench.experiments.doubts.regions import Region
from workbench.persistence.projects import Project
from workbench.ui.markup import button, tag
from workbench.ui.mend.listing import Details, Listing, keep_button, place_in
from workbench.ui.mend.pictures import region_picture

Opener = Callable[[int, tuple[int, int, int, int], Array], object]
"""Takes a photograph, a box in it, and its predicted labels at working size."""
_MENDED = 0.5
"""A region counts as mended once this share of it has been given another label."""
_BOXES = "This photograph has boxes and no masks. Mend them in the tool that drew them."


class RegionList(Listing):
    """A click shows a region on the canvas. Undo and redo are the canvas's own."""

    page_size = 20

    def __init__(self, project: Project, author: str, on_open: Opener) -> None:
        super().__init__(project, author)
        self.doubts: RegionDoubts | None = None
        self._on_open, self._opened = on_open, -1
        self._changed: dict[int, float] = {}
        """The share of each region that was last known to have another label."""

    def take(self, doubts: RegionDoubts | None) -> None:
        """Start on a new list."""
        self.doubts, self.details, self._changed, self._opened = doubts, {}, {}, -1
        self.narrow(label=None)

    def actions(self) -> dict[str, Callable[..., object]]:
        keep = {"keep": lambda place: self.toggle_kept(_identity(self._region(place)))}
        return super().actions() | {"open": self._open} | keep

    def edits(self) -> dict[str, Callable[..., object]]:
        """The actions that change a label."""
        return {"accept": self._accept}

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

    def _accept(self, place: int) -> None:
        """Pixels that have been repainted since the list was made stay as they are."""
        region = self._region(place)
        mask = region.mask() & (self.project.labels(region.photo) == self._value(region.label))
        self.project.fill(region.photo, self._value(region.suggested), mask, author=self.author)
        self._open(place)

    def _entry(self, place: int) -> Markup:
        assert self.doubts is not None
        region, picture = self._region(place), self.details.get(place)
        name, side = plain(self.doubts.dataset.photos[region.photo].name), self.doubts.sides
        is_mended, is_kept = self._changed[place] >= _MENDED, _identity(region) in self.kept
        suggestion = self.class_name(self._value(region.suggested))
        words = tag(
            "div.words",
            tag("div.line", tag("span.key", "Label"), self.class_name(self._value(region.label))),
            tag("div.line", tag("span.key", "Model"), suggestion),
            tag(
                "div.line.name",
                tag("span.clipped", name.rpartition("/")[2], title=name),
                tag(f"span.side.{side[region.photo]}", side[region.photo]),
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
            data_click="open",
            data_value=place,
            data_item=place,
            aria_current=place == self._opened and "true",
        )

    def _choices(self, place: int, is_mended: bool, is_kept: bool) -> Any:
        if is_mended:
            return tag("span.good", "✓ Mended")
        region = self._region(place)
        advice = _BOXES if region.boxes_only else "Fill it with the model's class"
        return (
            button("Accept", "accept", place, "accept", disabled=region.boxes_only, title=advice),
            keep_button(place, is_kept),
            tag("span.muted", f"{region.probability:.0%}", title="How sure the model is"),
        )


def _share_changed(scene: Scene, region: Region, value: int) -> float:
    return float(np.mean(scene.truth().labels[region.mask()] != value))


def _identity(region: Region) -> Hashable:
    return region.photo, region.label, region.box

"""What a visitor is looking at: the result on screen, and what is selected in it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import param

from workbench.base.errors import WorkbenchError
from workbench.inspection.explain.pixel_lookup import PixelLookup
from workbench.inspection.pictures import has_pictures
from workbench.inspection.selection import FILTERS, Selection, selected_pictures
from workbench.study import Result

STEPS = ("vote", "smoothing", "crf")
SELECTION = ("items", "label", "pair", "only")
"""The parameters that make up `State.selection`."""

_NO_SELECTION = dict.fromkeys(("item", "pixel", "items", "label", "pair")) | {"why": False}


class Pixel(NamedTuple):
    """A place in a test photograph, and the segment that stands for it."""

    photo: int
    x: float
    y: float
    item: int


class Focus(param.Parameterized):
    """The part of `State` that every view shares.

    The selection may be assigned to directly. It indexes into `result.samples`, and is cleared in
    the same update that brings a result with other items.
    """

    result = param.Parameter(None, doc="The latest `Result`, which may be provisional.")
    message = param.String("", doc="What went wrong, as plain text.")

    item = param.Integer(None, allow_None=True, doc="An index into `result.samples.items`.")
    pixel = param.Parameter(None, doc="The `Pixel` that `item` stands for, if one was clicked.")
    items = param.Parameter(None, doc="The lasso: a tuple of item indices, or None.")
    label = param.Integer(None, allow_None=True, doc="An index into `result.classes`.")
    photo = param.Integer(None, allow_None=True, doc="An index into the data set.")
    pair = param.Parameter(None, doc="Two classes: a CRF cell, or (true, predicted) for classify.")
    only: Any = param.Selector(default="all", objects=list(FILTERS))
    step: Any = param.Selector(default=None, objects=[None, *STEPS], doc="None is the last step.")
    why = param.Boolean(False, doc="Whether the panel that explains `item` is open.")

    @property
    def selection(self) -> Selection:
        """The filters on the items: the lasso, the class, the pair of classes and `only`."""
        return Selection(self.items, self.label, self.pair, self.only)

    def select_item(self, item: int | None, explain: bool = True) -> None:
        """Select an item, and open its photograph.

        Parameters
        ----------
        item : int or None
            An index into `result.samples.items`. None clears the selection.
        explain : bool, default=True
            Whether to open the "Why?" panel too.
        """
        if item is None or self.result is None:
            self.param.update(item=None, pixel=None, why=False)
        elif 0 <= item < len(self.result.samples.items):
            photo = int(self.result.samples.items.origins[item])
            self.param.update(item=int(item), pixel=None, photo=photo, why=explain or self.why)

    def select_pixel(self, x: float, y: float, photo: int | None = None) -> None:
        """Explain the overlay's label at a pixel.

        Parameters
        ----------
        x, y : float
            In the original's pixels. In a training photograph they select the item there.
        photo : int, optional
            An index into the data set. By default, the open photograph.
        """
        photo = self.photo if photo is None else photo
        assert photo is not None
        try:
            at_pixel = self._at(self.result, photo, x, y)
        except WorkbenchError as error:
            self.message = str(error)
        else:
            self.param.update(**at_pixel, photo=photo, why=True)

    def select_photo(self, photo: int) -> None:
        """Open a photograph, with none of its segments selected.

        Parameters
        ----------
        photo : int
            An index into the data set.
        """
        if self.result is not None and 0 <= photo < len(self.result.dataset):
            self.param.update(photo=int(photo), item=None, why=False)

    def look_at(self, result: Result | None) -> None:
        """Show a result that has no scores and no part in the history, such as a live one.

        Parameters
        ----------
        result : Result or None
            With other items than the last, it clears the selection.
        """
        self.param.update(**self._changes_to_show(result))

    def is_showing(self, facts: Mapping[str, Any]) -> bool:
        """Say whether a click on a pane still means the items of `result`.

        Parameters
        ----------
        facts : mapping
            What the pane was showing at the click. Its "source" is the key of the samples.

        Returns
        -------
        bool
            False if other items have been put on screen since.
        """
        return self.result is not None and facts.get("source") == self.result.samples.key

    @param.depends("item", watch=True)
    def _forget_pixel(self) -> None:
        if self.pixel is not None and self.pixel.item != self.item:
            self.pixel = None

    @param.depends("step", watch=True)
    def _follow_pixel(self) -> None:
        if self.pixel is not None:
            self.param.update(**self._at(self.result, *self.pixel[:3]))

    def _at(self, result: Result, photo: int, x: float, y: float) -> dict[str, Any]:
        item = PixelLookup.of(result, photo, x, y).item(self.step)
        pixel = Pixel(photo, x, y, item) if photo in result.samples.split.test else None
        return {"item": item, "pixel": pixel}

    def _changes_to_show(self, result: Result | None) -> dict[str, Any]:
        if result is None:
            return {"result": None, "photo": None, **_NO_SELECTION}
        samples = result.samples
        if self.result is not None and self.result.samples.key == samples.key:
            return {"result": result} | (self._at(result, *self.pixel[:3]) if self.pixel else {})
        photo = int(selected_pictures(result)["photo"][0]) if has_pictures(samples) else None
        same_data = self.result is not None and self.result.dataset is result.dataset
        if same_data and self.photo in samples.split.test:
            photo = self.photo
        return {"result": result, "photo": photo, **_NO_SELECTION}

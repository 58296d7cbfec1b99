"""The open photograph, under its truth and under the prediction."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import panel as pn

from workbench.inspection.explain.pixel_lookup import PixelLookup
from workbench.plots.overlay import overlay_figure, overlay_note
from workbench.plots.style import notice
from workbench.study import LocalizeResult
from workbench.ui import style
from workbench.ui.markup import button, heading, select, tag
from workbench.ui.panes import FigurePane, HtmlPane
from workbench.ui.redraw import Redraw, facts_of
from workbench.ui.state import State
from workbench.ui.view import View

_STEPS = {"vote": "Vote only", "smoothing": "Smoothed"}


class PhotoView(View):
    """The open photograph of a run on scenes, under its truth and under the prediction.

    A click on either picture selects that pixel, for the "Why?" panel to explain.

    Parameters
    ----------
    state : State
        The visitor's choices and results. Views of one state follow each other.
    **layout
        Panel's layout parameters, such as `height` or `sizing_mode`.

    Attributes
    ----------
    truth, prediction : FigurePane
        The two pictures.
    partition : int or None
        The candidate segmentation that is on show in place of the prediction.
    boxes : bool
        Whether the objects' boxes are drawn.

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.explore import PhotoView
    >>> state = State("scenes")
    >>> view = PhotoView(state)
    >>> result = state.wait()
    >>> view.truth.content["facts"]["photo"] == result.dataset.photos[state.photo].name
    True
    """

    def __init__(self, state: State, **layout: Any) -> None:
        super().__init__()
        self._state = state
        self._redraw_truth, self._redraw_prediction = Redraw(state), Redraw(state)
        self.partition: int | None = None
        """The candidate segmentation on show instead of the prediction."""
        self.boxes = True
        actions: dict[str, Any] = {"view": self._set_view, "partition": self._set_partition}
        self.top = HtmlPane(actions | {"boxes": self._set_boxes})
        self.truth, self.prediction = (
            FigurePane(self._click, on_hover=partial(self._hover, side), guard=self._is_showing)
            for side in ("truth", "prediction")
        )
        pair = style.row(self.truth, self.prediction, **style.share(1))
        self._column = style.column(self.top, pair, **style.room(layout))
        state.follow(self._refresh, "result", "photo", "item", "step")
        state.follow(self._ring, "pixel", "photo")

    def __panel__(self) -> pn.Column:
        return self._column

    def _refresh(self) -> None:
        state = self._state
        result, photo, item = state.result, state.photo, state.item
        if not isinstance(result, LocalizeResult) or photo is None:
            self.top.show(heading("Photograph"))
            self._redraw_truth.clear(self.truth)
            self._redraw_prediction.clear(self.prediction)
            return
        step, partition, boxes = state.step, self.partition, self.boxes
        look: dict[str, Any] = {"item": item, "boxes": boxes, "hover": False}
        self._show_heading(result, photo)

        def truth() -> str:
            drawn = overlay_figure(result, photo, "truth", **look)
            return drawn.to_json(validate=False)

        def prediction() -> str:
            if partition is None and photo not in result.samples.split.test:
                return notice("A training image: nothing is predicted.").to_json(validate=False)
            view = "prediction" if partition is None else "segments"
            drawn = overlay_figure(result, photo, view, step, partition=partition or 0, **look)
            return drawn.to_json(validate=False)

        name = result.dataset.photos[photo].name
        where = {"source": result.samples.key, "photo": name, "item": item}
        facts = facts_of(result, "prediction") | where | {"step": step, "partition": partition}
        self._redraw_truth(
            result.samples,
            (photo, item, boxes),
            truth,
            lambda drawn: self.truth.show(drawn, view="truth", **where),
        )
        self._redraw_prediction(
            result.model,
            (result.settings, photo, item, step, partition, boxes),
            prediction,
            lambda drawn: self.prediction.show(drawn, **facts),
        )

    def _show_heading(self, result: LocalizeResult, photo: int) -> None:
        taken = {"vote": True, "smoothing": result.merged is not None, "crf": result.settings.oi}
        *earlier, _ = (step for step, is_taken in taken.items() if is_taken)
        views = {None: "Final"} | {step: _STEPS[step] for step in earlier}
        views |= {"segments": "Segments"}
        chosen = self._state.step if self._state.step in earlier else None
        stepper = None
        if self.partition is not None:
            partitions = result.samples.segmentations[photo].working.partitions
            place, chosen = self.partition % len(partitions), "segments"
            stepper = (
                button("‹", "partition", place - 1, "quiet", aria_label="Previous segmentation"),
                tag("span.caption", f"{place + 1} of {len(partitions)}"),
                button("›", "partition", place + 1, "quiet", aria_label="Next segmentation"),
            )
        name, pressed = result.dataset.photos[photo].name, str(self.boxes).lower()
        boxes = button("Boxes", "boxes", not self.boxes, "toggle", aria_pressed=pressed)
        view = select("view", views, chosen, aria_label="What the right picture shows")
        hint = "Click it: why?" if stepper is None else ""
        halves = heading("Truth", name, boxes), heading("Prediction", hint, stepper, view)
        self.top.show(tag("div.halves", halves))

    def _set_view(self, view: str | None) -> None:
        is_fine = self._state.result is not None and self._state.result.settings.is_fine
        self.partition = (1 if is_fine else 3) if view == "segments" else None
        self._state.step = None if view == "segments" else view
        self._refresh()

    def _set_partition(self, partition: int) -> None:
        self.partition = partition
        self._refresh()

    def _set_boxes(self, boxes: bool) -> None:
        self.boxes = boxes
        self._refresh()

    def _ring(self) -> None:
        pixel = self._state.pixel
        place = [pixel.x, pixel.y] if pixel and pixel.photo == self._state.photo else []
        self.truth.ring = self.prediction.ring = place

    def _is_showing(self, facts: Mapping[str, Any]) -> bool:
        state = self._state
        if not state.is_showing(facts) or state.photo is None:
            return False
        return bool(facts.get("photo") == state.result.dataset.photos[state.photo].name)

    def _hover(self, side: str, point: dict[str, Any]) -> str:
        state, partition, (x, y) = self._state, self.partition, point["pointer"]
        assert state.photo is not None
        view = "segments" if side == "prediction" and partition is not None else side
        step = state.step
        return overlay_note(state.result, state.photo, x, y, view, step, partition=partition or 0)

    def _click(self, point: dict[str, Any]) -> None:
        result, photo, (x, y) = self._state.result, self._state.photo, point["pointer"]
        assert photo is not None
        if self.partition is None or photo not in result.samples.split.test:
            self._state.select_pixel(x, y)
            return
        partitions = result.samples.segmentations[photo].working.partitions
        superpixel = PixelLookup.of(result, photo, x, y).superpixel
        segment = partitions[self.partition % len(partitions), superpixel]
        self._state.select_item(result.samples.span(photo).start + segment)

"""The open photograph, under its truth and under the prediction."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple, cast

import panel as pn
import plotly.graph_objects as go

from workbench.base.errors import WorkbenchError
from workbench.inspection.explain.pixel_lookup import PixelLookup
from workbench.plots.cues import cue_map_figure, cue_note
from workbench.plots.overlay import overlay_figure, overlay_note
from workbench.plots.photograph import OPACITY
from workbench.plots.style import notice
from workbench.study import LocalizeResult
from workbench.ui import style
from workbench.ui.markup import button, heading, select, slider, tag
from workbench.ui.panes import FigurePane, HtmlPane
from workbench.ui.redraw import Redraw, facts_of
from workbench.ui.state import State
from workbench.ui.view import View

_STEPS = {"vote": "Vote only", "smoothing": "Smoothed"}
_OTHER_VIEWS = {"errors": "Errors", "cues": "Cues", "segments": "Segments"}
_HEADINGS = {
    "errors": ("Errors", "As they were called"),
    "cues": ("Cues", "Which one decided"),
    "segments": ("Prediction", ""),
}


class _Look(NamedTuple):
    item: int | None
    boxes: bool
    opacity: float
    sharp: bool


class PhotoView(View):
    """The open photograph of a run on scenes, under its truth and under the prediction.

    A click on either picture selects that pixel, for the "Why?" panel to explain. The two zoom and
    pan together.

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
    view : {"prediction", "errors", "cues"}
        What the right picture shows.
    partition : int or None
        The candidate segmentation that is on show in place of the prediction.
    boxes : bool
        Whether the objects' boxes are drawn.
    opacity : float
        Of the colours, from 0 to 1.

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
        self.view, self.partition = "prediction", cast(int | None, None)
        self.boxes, self.opacity, self._is_close = True, OPACITY, False
        actions: dict[str, Any] = {"view": self._set_view, "partition": self._set_partition}
        self.top = HtmlPane(actions | {"boxes": self._set_boxes, "opacity": self._set_opacity})
        self.truth, self.prediction = (
            FigurePane(
                self._click,
                on_hover=partial(self._hover, side),
                on_close_up=self._set_close,
                guard=self._is_showing,
                zooms=True,
            )
            for side in ("truth", "prediction")
        )
        pair = style.row(self.truth, self.prediction, **style.share(1))
        self._column = style.column(self.top, pair, **style.room(layout))
        state.follow(self._refresh, "result", "photo", "item", "step")
        state.follow(self._ring, "pixel", "photo")

    def __panel__(self) -> pn.Column:
        return self._column

    @property
    def _right_view(self) -> str:
        return self.view if self.partition is None else "segments"

    def _refresh(self) -> None:
        state = self._state
        result, photo, item = state.result, state.photo, state.item
        if not isinstance(result, LocalizeResult) or photo is None:
            self.top.show(heading("Photograph"))
            self._redraw_truth.clear(self.truth)
            self._redraw_prediction.clear(self.prediction)
            return
        step, partition, view = state.step, self.partition, self._right_view
        look = _Look(item, self.boxes, self.opacity, self._is_close)
        self._show_heading(result, photo)
        truth = partial(_figure, result, photo, "truth", None, None, look)
        prediction = partial(_figure, result, photo, view, step, partition, look)
        name = result.dataset.photos[photo].name
        where: dict[str, Any] = {"source": result.samples.key, "photo": name, "item": item}
        where |= {"opacity": look.opacity, "sharp": look.sharp}
        facts = facts_of(result, "prediction") | where
        facts |= {"step": step, "partition": partition, "shows": view}
        self._redraw_truth(
            result.samples,
            (photo, look),
            lambda: truth().to_json(validate=False),
            lambda drawn: self.truth.show(drawn, partial(truth, True), view="truth", **where),
        )
        self._redraw_prediction(
            result.model,
            (result.settings, photo, view, step, partition, look),
            lambda: prediction().to_json(validate=False),
            lambda drawn: self.prediction.show(drawn, partial(prediction, True), **facts),
        )

    def _show_heading(self, result: LocalizeResult, photo: int) -> None:
        taken = {"vote": True, "smoothing": result.merged is not None, "crf": result.settings.oi}
        *earlier, _ = (step for step, is_taken in taken.items() if is_taken)
        views = {None: "Final"} | {step: _STEPS[step] for step in earlier} | _OTHER_VIEWS
        chosen = self._state.step if self._state.step in earlier else None
        chosen = self.view if self.view in _OTHER_VIEWS else chosen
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
        opacity = slider("opacity", round(100 * self.opacity), "Opacity of the colours")
        title, hint = _HEADINGS.get(chosen or "", ("Prediction", "Click it: why?"))
        halves = heading("Truth", name, opacity, boxes), heading(title, hint, stepper, view)
        self.top.show(tag("div.halves", halves))

    def _set_view(self, view: str | None) -> None:
        is_fine = self._state.result is not None and self._state.result.settings.is_fine
        self.partition = (1 if is_fine else 3) if view == "segments" else None
        self.view = view if view in ("errors", "cues") else "prediction"
        self._state.step = None if view in _OTHER_VIEWS else view
        self._refresh()

    def _set_partition(self, partition: int) -> None:
        self.partition = partition
        self._refresh()

    def _set_boxes(self, boxes: bool) -> None:
        self.boxes = boxes
        self._refresh()

    def _set_opacity(self, percent: str) -> None:
        self.opacity = min(max(int(percent), 0), 100) / 100
        self._refresh()

    def _set_close(self, is_close: bool) -> None:
        self._is_close = is_close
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
        view = side if side == "truth" else self._right_view
        step = state.step
        if view == "cues":
            return cue_note(state.result, state.photo, x, y, step=step)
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


def _figure(
    result: LocalizeResult,
    photo: int,
    view: str,
    step: str | None,
    partition: int | None,
    look: _Look,
    for_print: bool = False,
) -> go.Figure:
    if view not in ("truth", "segments") and photo not in result.samples.split.test:
        return notice("A training image: nothing is predicted.")
    common: dict[str, Any] = {"opacity": look.opacity, "sharp": look.sharp or for_print}
    common |= {"step": step, "hover": for_print}
    try:
        if view == "cues":
            return cue_map_figure(result, photo, **common)
        marks: dict[str, Any] = {"item": look.item, "boxes": look.boxes}
        return overlay_figure(result, photo, view, partition=partition or 0, **marks | common)
    except WorkbenchError as reason:  # this learner has no cues, or this photograph no masks
        return notice(str(reason), 36)

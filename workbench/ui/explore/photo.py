"""The open photograph, under its truth and under the prediction."""

from typing import Any

import panel as pn
from panel.viewable import Viewer

from workbench.base.errors import WorkbenchError
from workbench.plots.overlay import overlay_figure
from workbench.plots.style import notice
from workbench.study import LocalizeResult
from workbench.study.explain import item_at
from workbench.study.explain.places import Place
from workbench.ui import style
from workbench.ui.markup import button, heading, select, tag
from workbench.ui.panes import FigurePane, HtmlPane
from workbench.ui.redraw import Redraw, facts_of
from workbench.ui.state import State

_STEPS = {"vote": "Vote only", "smoothing": "Smoothed"}


class PhotoView(Viewer):
    def __init__(self, state: State, **layout: Any) -> None:
        super().__init__()
        self._state = state
        self._redraw_truth, self._redraw_prediction = Redraw(state), Redraw(state)
        self.partition: int | None = None
        """The candidate segmentation on show instead of the prediction."""
        self.boxes = True
        actions: dict[str, Any] = {"view": self._set_view, "partition": self._set_partition}
        self.top = HtmlPane(actions | {"boxes": self._set_boxes})
        self.truth, self.prediction = FigurePane(self._click), FigurePane(self._click)
        pair = style.row(self.truth, self.prediction, **style.share(1))
        self._column = style.column(self.top, pair, **style.room(layout))
        state.follow(self._refresh, "result", "photo", "item", "step")

    def __panel__(self) -> pn.Column:
        return self._column

    def _refresh(self) -> None:
        state = self._state
        result, photo, item = state.result, state.photo, state.item
        if not isinstance(result, LocalizeResult) or photo is None:
            self.top.show(heading("Photograph"))
            return
        step, partition, boxes = state.step, self.partition, self.boxes
        self._show_heading(result, photo)

        def truth() -> str:
            drawn = overlay_figure(result, photo, "truth", item=item, boxes=boxes)
            return drawn.to_json(validate=False)

        def prediction() -> str:
            if partition is None and photo not in result.source.split.test:
                return notice("A training image: nothing is predicted.").to_json(validate=False)
            view = "prediction" if partition is None else "segments"
            drawn = overlay_figure(
                result, photo, view, step, partition=partition or 0, item=item, boxes=boxes
            )
            return drawn.to_json(validate=False)

        where = {"photo": result.dataset.photos[photo].name, "item": item}
        facts = facts_of(result, "prediction") | where | {"step": step, "partition": partition}
        self._redraw_truth(
            result.source,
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
            partitions = result.source.outlines[photo].segmentation.partitions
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
        self.partition = 3 if view == "segments" else None
        if view != "segments":
            self._state.step = view
        self._refresh()

    def _set_partition(self, partition: int) -> None:
        self.partition = partition
        self._refresh()

    def _set_boxes(self, boxes: bool) -> None:
        self.boxes = boxes
        self._refresh()

    def _click(self, point: dict[str, Any]) -> None:
        state = self._state
        try:
            item = self._item_at(point["x"], point["y"])
        except WorkbenchError as error:
            state.message = str(error)
        else:
            state.select_item(item)

    def _item_at(self, x: float, y: float) -> int:
        result, photo = self._state.result, self._state.photo
        assert photo is not None
        if self.partition is None or photo not in result.source.split.test:
            return item_at(result, photo, x, y)
        partitions = result.source.outlines[photo].segmentation.partitions
        superpixel = Place.of(result, photo, x, y).superpixel
        segment = partitions[self.partition % len(partitions), superpixel]
        return int(result.source.span(photo).start + segment)

"""The Curves page: the run's own ROC and precision-recall curves, and those that retrain."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import panel as pn

from workbench.experiments.comparison import run_title
from workbench.experiments.curves import Curves, DetCurves, cost_path, det_curves, learning_curves
from workbench.experiments.roc import roc_curves
from workbench.plots.curves import accuracy_figure, det_figure, path_figure, weights_figure
from workbench.plots.roc import precision_recall_figure, roc_figure
from workbench.plots.style import notice
from workbench.study import Settings, Study
from workbench.ui import score_markup, style
from workbench.ui.explore.class_scores import ClassScoresView
from workbench.ui.jobs import Ticket
from workbench.ui.markup import button, heading, segmented, select, tag
from workbench.ui.panes import FigurePane, HtmlPane
from workbench.ui.redraw import Redraw, facts_of
from workbench.ui.state import State
from workbench.ui.view import View

_ADVICE = (
    "Retrain SKM and its fixed-weight baselines on ever more items a class, and along a path of C. "
    "The SKM paper's high regularisation is a high C."
)
_HEIGHT = 278
_ROC_HEIGHT = 330
_ROC_CAPTION = "Dot: the labels given. Dashes: guessing."
_WAITING = "Not drawn yet."


@dataclass(frozen=True)
class Drawn:
    """The curves of one choice of data and settings, as far as they have come."""

    study: Study
    settings: Settings
    sizes: Curves = field(default_factory=Curves)
    path: Curves = field(default_factory=Curves)
    det: DetCurves | None = None
    whole: bool = False


class RocView(View):
    """The current run's ROC and precision-recall curves, with the selected class picked out."""

    def __init__(self, state: State, **layout: Any) -> None:
        super().__init__()
        self._state, self._redraw = state, Redraw(state)
        self.top = HtmlPane({"label": self._choose}, guard=state.is_showing)
        self.figures = {
            name: FigurePane(self._click, guard=state.is_showing, **style.share(1))
            for name in ("roc", "precision-recall")
        }
        figures = style.row(*self.figures.values(), **style.share(1))
        self._card = style.card(self.top, figures, **style.room(layout))
        state.follow(self._refresh, "settled", "label")

    def __panel__(self) -> pn.Column:
        return self._card

    def _refresh(self) -> None:
        result, title = self._state.settled, "ROC and precision-recall"
        if result is None or result.dataset.task != "classify":
            self.top.show(heading(title))
            self._redraw.clear(*self.figures.values())
            return
        names: dict[int | None, str] = dict(enumerate(result.classes))
        label = self._state.label if self._state.label in names else None
        choice = select(
            "label", {None: "All classes"} | names, label, aria_label="Class to pick out"
        )
        self.top.show(heading(title, _ROC_CAPTION, choice), **facts_of(result, "roc-controls"))

        def draw() -> list[str]:
            curves = roc_curves(result)
            drawn = (each(curves, label, False) for each in (roc_figure, precision_recall_figure))
            return [each.to_json(validate=False) for each in drawn]

        def show(drawn: list[str]) -> None:
            for (name, pane), each in zip(self.figures.items(), drawn, strict=True):
                pane.show(each, label=label, **facts_of(result, name))

        self._redraw(result, label, draw, show)

    def _click(self, point: dict[str, Any]) -> None:
        if (label := point["customdata"]) is not None:
            self._choose(None if label == self._state.label else label)

    def _choose(self, label: int | None) -> None:
        self._state.param.update(label=label, pair=None)


class CurvesPage(View):
    """The Curves page. Its first row follows the current run, and the rest is drawn on request."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self.job = state, state.new_job()
        self.drawn: Drawn | None = None
        self._series, self._sparsity = "", False
        self.roc = RocView(state, **style.share(57))
        self.class_scores = ClassScoresView(state, **style.share(43))
        self.controls = HtmlPane({"run": self._run, "cancel": lambda _: self.job.cancel()})
        self.weight_tools = HtmlPane({"series": self._set_series, "sparsity": self._set_sparsity})
        self.path_tools, self.det_tools = (HtmlPane({"label": self._set_label}) for _ in range(2))
        self.accuracy = FigurePane(partial(self._load, "sizes"), height=_HEIGHT)
        self.weights = FigurePane(lambda point: self._set_label(point["y"]), height=_HEIGHT)
        self.path = FigurePane(partial(self._load, "path"), height=_HEIGHT)
        self.det = FigurePane(height=_HEIGHT)
        caption = "95% intervals. Click a point to load its run."
        self._body = style.long_page(
            style.row(
                style.card(self.accuracy, title="Accuracy", caption=caption),
                style.card(self.path_tools, self.path),
                style.card(self.det_tools, self.det),
            ),
            style.card(self.weight_tools, self.weights),
            visible=False,
        )
        self.job.param.watch(lambda *_: self._show_controls(), ["running", "fraction", "error"])
        state.follow(self._follow_data, "study", "settings")
        state.follow(self._show_class, "label")

    def __panel__(self) -> pn.Column:
        current = style.row(
            self.roc,
            self.class_scores,
            styles={"min-height": f"{_ROC_HEIGHT}px"},
            height=_ROC_HEIGHT,
        )
        return style.long_page(current, style.card(self.controls), self._body)

    def _follow_data(self) -> None:
        """Curves stay while the settings change, since a click on them does that."""
        if self.drawn is not None and self.drawn.study.dataset is not self.state.study.dataset:
            self.job.cancel()
            self.drawn, self._body.visible = None, False
        self._show_controls()

    def _run(self, _: None) -> None:
        study, settings = self.state.study, self.state.settings

        def work(ticket: Ticket) -> Drawn:
            drawn = Drawn(study, settings)

            def add(part: str, value: Curves | DetCurves) -> None:
                nonlocal drawn
                drawn = replace(drawn, **{part: value})  # type: ignore[arg-type]
                ticket.partial(drawn)

            progress = ticket.progress
            add("det", det_curves(study, settings, progress=progress))
            learning_curves(study, settings, progress=progress, preview=partial(add, "sizes"))
            cost_path(study, settings, progress=progress, preview=partial(add, "path"))
            return replace(drawn, whole=True)

        self.job.submit(work, self._show, on_partial=self._show, stage="Training")
        self._show(Drawn(study, settings))

    def _load(self, part: str, point: dict[str, Any]) -> None:
        if point["customdata"] is not None:
            self.state.load(getattr(self.drawn, part).points[point["customdata"]].settings)

    def _set_label(self, label: int | None) -> None:
        self.state.label = label

    def _set_series(self, series: str) -> None:
        self._series = series
        self._show_weights()

    def _set_sparsity(self, sparsity: bool) -> None:
        self._sparsity = sparsity
        self._show_weights()

    def _show(self, drawn: Drawn) -> None:
        before, self.drawn, self._body.visible = self.drawn, drawn, True
        if before is None or before.sizes is not drawn.sizes:
            figure = accuracy_figure(drawn.sizes) if drawn.sizes.points else notice(_WAITING)
            self.accuracy.show(figure, view="accuracy-curves", points=len(drawn.sizes.points))
            self._show_weights()
        if before is None or (before.path, before.det) != (drawn.path, drawn.det):
            self._show_class()
        self._show_controls()

    def _show_controls(self) -> None:
        job, drawn, study = self.job, self.drawn, self.state.study
        ready = study is not None and study.task == "classify"
        action = [button("Draw the curves", "run", None, "primary", disabled=not ready)]
        if job.running:
            action = score_markup.progress(job)
        about = _ADVICE if ready else "Open a data set to classify first."
        if drawn is not None:
            about = f"Drawn for {run_title(drawn.study, drawn.settings)}."
            about += " It was stopped early." * (not drawn.whole and not job.running)
            about += " The settings have changed since." * (drawn.settings != self.state.settings)
            if drawn.settings.evaluate_on == "test":
                about += " These are test scores: choose C on validation items."
        self.controls.show(
            heading("How much data, and how much regularisation?", "", action),
            tag("p.muted", about),
            job.error and tag("p.bad", job.error),
            view="curves-controls",
            running=job.running,
        )

    def _show_weights(self) -> None:
        assert self.drawn is not None
        sizes = self.drawn.sizes
        series = self._series if self._series in sizes.learned else next(iter(sizes.learned), "")
        tools = (
            series and segmented("series", {name: name for name in sizes.learned}, series),
            segmented("sparsity", {False: "Weights", True: "Sparsity"}, self._sparsity),
        )
        caption = "Black: the kernel is in use." if self._sparsity else "Each row sums to 100%."
        self.weight_tools.show(heading("Kernel weights by class", caption, tools))
        weights = sizes.weights(series)
        figure = weights_figure(weights, self._sparsity) if weights else notice(_WAITING)
        self.weights.show(figure, view="weight-patterns", series=series, sparsity=self._sparsity)

    def _show_class(self) -> None:
        """The views that follow the selected class."""
        if self.drawn is None:
            return
        path, det = self.drawn.path, self.drawn.det
        names: dict[int | None, str] = dict(enumerate(self.drawn.study.dataset.classes))
        label = self.state.label if self.state.label in names else None
        choice = select("label", {None: "All classes"} | names, label, aria_label="Class")
        self.path_tools.show(heading("The path of C", "", len(names) > 2 and choice))
        figure = path_figure(path, label) if path.points else notice(_WAITING)
        self.path.show(figure, view="cost-path", points=len(path.points), label=label)
        positive = label if label is not None else det.hardest() if det else 1
        choice = select("label", names, positive, aria_label="Class to detect")
        self.det_tools.show(heading("Detecting one class", "DET", choice))
        figure = det_figure(det.curves(positive)) if det else notice(_WAITING)
        self.det.show(figure, view="det", label=positive)

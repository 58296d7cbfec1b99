"""A cross-validation of the current settings: scores, weights, curves and each fold's choices."""

from typing import Any

import pandas as pd
from markupsafe import Markup

from workbench.experiments.validation import CrossValidation, cross_validate
from workbench.plots.roc import precision_recall_figure, roc_figure
from workbench.plots.style import notice, short
from workbench.plots.validation import MOST_WEIGHTS, stability_figure
from workbench.scoring.scorecard import METRIC_TITLES
from workbench.study import Settings, Study
from workbench.study.auto_tuning import in_words
from workbench.ui import score_markup, style
from workbench.ui.exports import Downloads
from workbench.ui.jobs import Ticket
from workbench.ui.markup import heading, segmented, tag
from workbench.ui.panes import FigurePane, HtmlPane
from workbench.ui.redraw import Redraw
from workbench.ui.state import State
from workbench.ui.validate.notes import notes
from workbench.ui.validate.streaming import streaming

_HEIGHT, _ROW_HEIGHT = 250, 20
_LEVELS = {"groups": "Views", "kernels": "Kernels"}
_WAITING = "This appears when every fold has run."


class ScoresSection:
    """A `Section` for `cross_validate`."""

    title, action = "Current settings", "Cross-validate"
    advice = "Score the current settings on every fold, and see how steady the weights are."

    def __init__(self, state: State) -> None:
        self._level, self._redraw = "groups", Redraw(state)
        self.scores, self.folds, self.classes = HtmlPane(), HtmlPane(), HtmlPane()
        self.weight_tools = HtmlPane({"level": self._set_level})
        self.weights, self.roc, self.precision = (FigurePane(height=_HEIGHT) for _ in range(3))
        self.downloads = Downloads(state, "cross-validation", "This cross-validation.")
        pooled = "All folds together."
        self.body = style.long_page(
            score_markup.even_row(
                style.card(self.scores, width=390), style.card(self.weight_tools, self.weights)
            ),
            score_markup.even_row(
                style.card(self.roc, title="ROC curves", caption=pooled),
                style.card(self.precision, title="Precision and recall", caption=pooled),
            ),
            score_markup.even_row(style.card(self.classes, width=300), style.card(self.folds)),
            self.downloads,
            visible=False,
        )

    def run(self, study: Study, settings: Settings, cv: str, ticket: Ticket) -> CrossValidation:
        """Every fold tunes for itself."""
        preview = streaming(ticket, CrossValidation.scores)
        found = cross_validate(study, settings, cv=cv, progress=ticket.progress, preview=preview)
        found.scores()
        return found

    def show(self, found: CrossValidation) -> None:
        """The curves wait for the last fold."""
        self._found = found
        rows = _score_rows(found.scores().rename(METRIC_TITLES))
        self.scores.show(
            heading("Scores", f"Over {len(found.runs)} of {len(found.folds)} folds."),
            score_markup.scrolling_table(("", "Score", "95% interval"), rows, 400),
            notes(found.note, found.warnings),
            view="fold-scores",
            done=len(found.runs),
        )
        rows = _score_rows(found.class_scores())
        table = score_markup.scrolling_table(("", "Accuracy", "95% interval"), rows, 400)
        self.classes.show(heading("By class"), table, view="fold-classes")
        self._show_folds(found)
        self._set_level(self._level)
        self._redraw(found, None, lambda: _curves(found), self._show_curves)
        self.downloads.offer(found if found.is_finished else None)

    def _set_level(self, level: str) -> None:
        found, self._level = self._found, level
        counts = {each: found.weights(each).shape[1] for each in _LEVELS}
        has_levels = counts["kernels"] > counts["groups"]
        level = level if has_levels else "groups"
        caption = "Used: the folds that give it 1% or more."
        caption += f" The heaviest {MOST_WEIGHTS}." * (counts[level] > MOST_WEIGHTS)
        tools = has_levels and segmented("level", _LEVELS, level)
        self.weight_tools.show(heading("How steady are the weights?", caption, tools))
        self.weights.height = max(_HEIGHT, 70 + _ROW_HEIGHT * min(counts[level], MOST_WEIGHTS))
        self.weights.show(stability_figure(found, level), view="stability", level=level)

    def _show_curves(self, figures: list[str]) -> None:
        self.roc.show(figures[0], view="fold-roc")
        self.precision.show(figures[1], view="fold-precision")

    def _show_folds(self, found: CrossValidation) -> None:
        choices, rows = found.choices(), []
        scores = found.fold_scores().iloc[:, : 2 if choices.size else None]  # to leave room
        for (fold, *values), run in zip(scores.itertuples(), found.runs, strict=True):
            cells = [tag("td", each) for each in (fold, *map(score_markup.points, values))]
            rows.append(tag("tr", cells, (_choice(run.chosen.get(name)) for name in choices)))
        caption = "Each chose its settings on its own training items." * bool(choices.size)
        header = "Fold", *scores.rename(columns=METRIC_TITLES), *choices
        table = score_markup.scrolling_table(header, rows, 400)
        self.folds.show(heading("By fold", caption), table, view="fold-choices")


def _score_rows(table: pd.DataFrame) -> list[Markup]:
    return [
        tag("tr", tag("td", short(name, 22), title=name), score_markup.score_cells(*scores))
        for name, *scores in table.itertuples()
    ]


def _choice(value: Any) -> Markup:
    text = in_words(value)
    return tag("td", short(text, 70), title=text)


def _curves(found: CrossValidation) -> list[str]:
    figures = [notice(_WAITING)] * 2
    if found.is_finished:
        figures = [draw(found.curves()) for draw in (roc_figure, precision_recall_figure)]
    return [each.to_json(validate=False) for each in figures]

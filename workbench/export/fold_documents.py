"""What the documents of a cross-validation, a comparison of two, and a leaderboard hold."""

import pandas as pd
import plotly.graph_objects as go

from workbench.base.errors import WorkbenchError
from workbench.experiments.comparison import run_title
from workbench.experiments.leaderboard import Leaderboard
from workbench.experiments.validation import CrossValidation, FoldComparison
from workbench.export.parts import Part, curves_part, settings_table
from workbench.plots.effects import class_change_figure
from workbench.plots.validation import MOST_WEIGHTS, leaderboard_figure, stability_figure

FoldSubject = CrossValidation | FoldComparison | Leaderboard
Contents = tuple[str, list[str], list[Part]]
"""A title, the opening paragraphs, and the parts."""

FOLD_INTERVALS = (
    "low and high are the ends of 95% intervals that allow for the overlap between folds."
)
_STABILITY = (
    "Shares of the learned weight over the folds. used is the share of the folds in which it has "
    "at least 1%. A weight is not an importance: ablate for that."
)
_RANKED = (
    "In points, with 95% intervals. Differences are from {}, and paired. A mark is filled where "
    "its interval leaves out zero."
)
_IN_FULL = "seconds is the mean for a fold, in which cached kernels are free."
_POOLED = "The folds are pooled, so an item counts once for each fold that tests it."


def contents_of(subject: FoldSubject, metric: str | None) -> Contents:
    """An unfinished subject is refused."""
    if isinstance(subject, FoldComparison):
        return _of_comparison(subject, _class_metric(subject.b, metric))
    if not subject.is_finished:
        raise WorkbenchError("There is a report only when every fold has run.")
    if isinstance(subject, Leaderboard):
        return _of_leaderboard(subject, metric or subject.primary_metric)
    return _of_validation(subject, _class_metric(subject, metric))


def _class_metric(found: CrossValidation, metric: str | None) -> str:
    is_overall = metric in found.metrics and metric not in found.by_fold.by_class
    return found.primary_metric if is_overall or metric is None else metric


def _of_validation(found: CrossValidation, metric: str) -> Contents:
    parts = [
        Part("scores", "Scores", FOLD_INTERVALS, found.scores()),
        Part("classes", f"By class: {metric}", "", found.class_scores(metric)),
        curves_part(found.curves(), _POOLED),
        Part("folds", "By fold", "", found.fold_scores()),
    ]
    if found.choices().size:
        chosen = "Each on its own training items."
        parts.append(Part("choices", "What each fold chose", chosen, found.choices()))
    views, kernels = (found.stability(level) for level in ("groups", "kernels"))
    for level, table in (("groups", views), ("kernels", kernels)):
        if len(table) and (level == "groups" or len(kernels) > len(views)):
            drawn = _tall(stability_figure(found, level), min(len(table), MOST_WEIGHTS))
            word = "view" if level == "groups" else "kernel"
            name, title = f"{word}_weights", f"Weights of the {word}s"
            parts.append(Part(name, title, _STABILITY, table, (drawn,)))
    unseen = "Each comes from a model that never saw the item."
    parts += [
        _settings(found),
        Part("out_of_fold", "Predictions", unseen, found.predictions()),
    ]
    title = f"{run_title(found.study, found.settings)} on {found.study.dataset.name}"
    return f"{title}, cross-validated", [found.note, *found.warnings], parts


def _of_comparison(comparison: FoldComparison, metric: str) -> Contents:
    figures = (class_change_figure(comparison, metric),)
    grey = "A grey bar's interval takes in zero."
    parts = [
        Part("settings", "Settings that differ", "", comparison.settings().map(str)),
        Part("scores", "Scores", f"change is b − a. {FOLD_INTERVALS}", comparison.scores()),
        Part("classes", f"By class: {metric}", grey, comparison.class_scores(metric), figures),
    ]
    sides = {"a": comparison.a, "b": comparison.b}
    summary = [f"{name}: {run_title(each.study, each.settings)}." for name, each in sides.items()]
    title = f"Two cross-validations on {comparison.b.study.dataset.name}"
    return title, [*summary, comparison.note, *comparison.b.folds.warnings], parts


def _of_leaderboard(board: Leaderboard, metric: str) -> Contents:
    table, own = board.table(metric), board.entries[board.reference].title
    figures = (_tall(leaderboard_figure(board, metric), len(table)),)
    parts = [
        Part("summary", f"Ranked by {metric}", _RANKED.format(own), _in_short(table), figures),
        Part("leaderboard", "In full", _IN_FULL, table),
        Part("scores", "Every score", "", board.scores()),
        Part("folds", f"By fold: {metric}", "", board.fold_scores(metric)),
        Part("choices", "What the folds chose", "Each on its training items.", board.choices()),
        _settings(board),
    ]
    summary = [board.verdict(metric), board.note, *board.warnings]
    return f"A leaderboard on {board.study.dataset.name}", summary, parts


def _in_short(table: pd.DataFrame) -> pd.DataFrame:
    """Three columns, as a paper has room for."""

    def cells(columns: list[str], form: str) -> list[str]:
        return [
            _with_interval(*(f"{100 * each:{form}}" for each in row)).replace("-", "−")
            for row in table[columns].to_numpy()
        ]

    columns = {
        "Model": table["title"].tolist(),
        "Score": cells(["score", "low", "high"], "z.1f"),
        "Difference": cells(["change", "change_low", "change_high"], "+z.1f"),
    }
    return pd.DataFrame(columns)


def _with_interval(value: str, low: str, high: str) -> str:
    return "–" if "nan" in value else value if "nan" in low else f"{value} ({low} to {high})"


def _settings(subject: CrossValidation | Leaderboard) -> Part:
    table = settings_table(subject.settings, "classify")
    table = table.drop(list(subject.settings.auto_tuned), errors="ignore")
    return Part("settings", "Settings", "Those that every fold started from.", table)


def _tall(figure: go.Figure, n_rows: int) -> go.Figure:
    return figure.update_layout(height=max(200, 80 + 24 * n_rows))

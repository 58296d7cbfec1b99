"""Markup that Compare, Ablate and Validate share. Scores are shown in points, from 0 to 100."""

from collections.abc import Iterable
from math import isnan
from typing import Any

import panel as pn
from markupsafe import Markup

from workbench.base import text
from workbench.scoring.scorecard import METRIC_TITLES
from workbench.ui import style
from workbench.ui.jobs import Job
from workbench.ui.markup import button, select, tag

GREY_BARS = "A grey bar may be noise: its 95% interval takes in zero."
_FOLDS = {"": "On the split", "5": "On 5 folds", "5x3": "On 5 folds × 3", "10": "On 10 folds"}


def even_row(*cards: Any) -> pn.Row:
    """Cards as tall as the tallest. Panel's stretch_height would squeeze the page to the window."""
    return style.row(
        *cards,
        stylesheets=[":host > * { align-self: stretch !important; height: auto !important; }"],
    )


def points(score: float) -> str:
    """A score from 0 to 1 in points out of 100, or a dash for NaN."""
    return "–" if isnan(score) else f"{100 * score:z.1f}".replace("-", "−")


def signed(change: float) -> str:
    """A change of score in points, with its sign."""
    return text.signed(100 * change)


def span(low: float, high: float) -> str:
    """The interval of a change, in points."""
    return "no interval" if isnan(low) else f"{signed(low)} to {signed(high)}"


def change_cells(change: float, low: float, high: float) -> list[Markup]:
    """A change, coloured only if its interval leaves out zero, and that interval."""
    tone = "good" if low > 0 else "bad" if high < 0 else "muted"
    return [tag(f"td.{tone}", tag("b", signed(change))), tag("td.muted", span(low, high))]


def score_cells(score: float, low: float, high: float) -> list[Markup]:
    """A score and its interval."""
    ends = "no interval" if isnan(low) else f"{points(low)} to {points(high)}"
    return [tag("td", tag("b", points(score))), tag("td.muted", ends)]


def folds_select(chosen: str) -> Markup:
    """A choice between the study's split, "", and values of `cv`, with the action "folds"."""
    help = "Folds use every item and take longer. Their intervals allow for their overlap."
    return select("folds", _FOLDS, chosen, aria_label="What to score on", title=help)


def progress(job: Job) -> list[Markup]:
    """A running job's stage and bar, and a button with the action "cancel"."""
    bar = tag("div.bar", tag("i", style=f"width:{job.fraction:.0%}"), style="width:120px")
    return [tag("span.muted", job.stage), bar, button("Cancel", "cancel")]


def metric_select(metrics: Iterable[str], chosen: str) -> Markup:
    """A drop-down list of metrics by their titles, with the action "metric"."""
    titles = {name: METRIC_TITLES[name] for name in metrics}
    return select("metric", titles, chosen, aria_label="Score")


def scrolling_table(header: Iterable[Any], rows: Any, height: int) -> Markup:
    """A table at most `height` pixels high, whose header stays in view."""
    cells = (tag("th", each, style="position:sticky;top:0;background:white") for each in header)
    table = tag("table", tag("thead", tag("tr", cells)), tag("tbody", rows))
    return tag("div", table, style=f"max-height:{height}px;overflow:auto;white-space:nowrap")


def run_row(cells: Any, row: int, loadable: bool, current: bool) -> Markup:
    """A table row whose click goes to the action "load"."""
    if not loadable:
        return tag("tr", cells)
    look = "cursor:pointer;" + "background:var(--tint)" * current
    return tag("tr", cells, data_click="load", data_value=row, style=look, title="Load this run")

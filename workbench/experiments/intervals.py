"""Scores with their intervals, as tables."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from workbench.base.errors import WorkbenchError
from workbench.scoring.bootstrap import Interval, Intervals, intervals
from workbench.scoring.scorecard import Scorecard
from workbench.study.results import Result

PROVISIONAL = "This run is provisional: it has no scores yet."


def score_intervals(result: Result) -> pd.DataFrame:
    """Give each of a run's scores with its 95% interval.

    The intervals come from the bootstrap: the test images are drawn again with replacement, and
    scored each time. They show the luck of the test sample, and leave out that of the training
    sample.

    Parameters
    ----------
    result : Result
        A finished run.

    Returns
    -------
    DataFrame
        A row for each metric, with its `score`, and the `low` and `high` ends of its interval.

    Raises
    ------
    WorkbenchError
        If the result is provisional.

    References
    ----------
    B. Efron and R. J. Tibshirani, "An Introduction to the Bootstrap", Chapman and Hall, 1993.

    Examples
    --------
    >>> from workbench import Study, score_intervals
    >>> score, low, high = score_intervals(Study("digits").run()).loc["accuracy"]
    >>> 0.95 < low < score < high <= 1
    True
    """
    return by_metric(intervals(scorecard_of(result)), "score").loc[list(result.metrics)]


def class_intervals(result: Result, metric: str | None = None) -> pd.DataFrame:
    """`score_intervals` with a row for each class, for one metric: by default the primary one."""
    found = intervals(scorecard_of(result)).by_class
    interval = found[known_metric(metric or result.primary_metric, found)]
    return by_class(interval, result.classes, "score")


def by_metric(found: Intervals, value: str) -> pd.DataFrame:
    """Lay some intervals out as a table.

    Parameters
    ----------
    found : Intervals
        Those of some scores, or of differences between scores.
    value : str
        What to call the column of the values, such as "score" or "change".

    Returns
    -------
    DataFrame
        A row for each metric, with that column, `low` and `high`.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.experiments.intervals import by_metric
    >>> from workbench.scoring.bootstrap import resample
    >>> table = by_metric(resample(Study("digits").run().scorecard).intervals(), "score")
    >>> list(table.index[:2]), list(table)
    (['accuracy', 'overall_accuracy'], ['score', 'low', 'high'])
    """
    rows = np.array([(each.value, each.low, each.high) for each in found.overall.values()])
    return pd.DataFrame(rows, pd.Index(found.overall, name="metric"), [value, "low", "high"])


def by_class(interval: Interval, classes: Sequence[str], value: str) -> pd.DataFrame:
    """A row for each class, with a column named by `value`, and `low` and `high`."""
    columns = {value: interval.value, "low": interval.low, "high": interval.high}
    return pd.DataFrame(columns, pd.Index(classes, name="class"))


def is_clear(low: pd.Series, high: pd.Series) -> pd.Series:
    """Whether the interval of a difference leaves out zero."""
    return (low > 0) | (high < 0)


def known_metric(metric: str, known: Collection[str]) -> str:
    """The metric, which is refused unless it is among those known."""
    if metric not in known:
        raise WorkbenchError(f"metric must be one of {', '.join(known)}, not {metric!r}.")
    return metric


def scorecard_of(result: Result) -> Scorecard:
    """A result's scorecard. A provisional result is refused."""
    if result.scorecard is None:
        raise WorkbenchError(PROVISIONAL)
    return result.scorecard

"""ROC and precision-recall curves: what a classifier would do at every threshold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.read_only import ReadOnly
from workbench.experiments.intervals import PROVISIONAL
from workbench.inspection.explain.naming import index_among
from workbench.scoring.ranking import checked_predictions, falling, sort_keys
from workbench.scoring.scorecard import ClassifyScorecard
from workbench.scoring.tally import ratio
from workbench.study.results import ClassifyResult, Result


@dataclass(frozen=True, eq=False, repr=False)
class RocCurves(ReadOnly):
    """The ROC and precision-recall curves of each class against the rest.

    Get them from `roc_curves` for a run, or from `RocCurves.of` for any predictions.
    `workbench.plots.roc` draws them.

    Attributes
    ----------
    classes : tuple of str
        The classes' names.
    truth : ndarray of shape (n_items,)
        Each item's class, as an index into `classes`.
    probabilities : ndarray of shape (n_items, n_classes)
        What the model gave.

    Examples
    --------
    >>> from workbench.experiments.roc import RocCurves
    >>> probabilities = [[0.9, 0.1], [0.6, 0.4], [0.7, 0.3], [0.2, 0.8]]
    >>> curves = RocCurves.of([0, 0, 1, 1], probabilities, ["well", "ill"])
    >>> curves.curve("ill")["recall"].tolist()
    [0.0, 0.5, 0.5, 1.0, 1.0]
    >>> curves.summary().loc["ill", ["roc_auc", "recall", "precision"]].tolist()
    [0.75, 0.5, 1.0]
    """

    classes: tuple[str, ...]
    truth: Array
    probabilities: Array

    @classmethod
    def of(
        cls, truth: Array, probabilities: Array, classes: Sequence[str] | None = None
    ) -> "RocCurves":
        """Trace the curves of any predictions, such as those pooled over folds.

        Parameters
        ----------
        truth : array-like of int, of shape (n_items,)
            Each item's class, as its column of `probabilities`. A negative one leaves it out.
        probabilities : array-like of shape (n_items, n_classes)
            Decision values do as well, since only their order matters.
        classes : sequence of str, optional
            A name for each column. By default, its number.

        Returns
        -------
        RocCurves
            With its own copies of the arrays.

        Raises
        ------
        WorkbenchError
            If the shapes disagree, or `truth` doesn't hold class indices.
        """
        truth, probabilities = checked_predictions(truth, probabilities)
        count = probabilities.shape[1]
        names = tuple(map(str, range(count) if classes is None else classes))
        if not len(names) == len(set(names)) == count:
            raise WorkbenchError(f"classes must be {count} different names, one for each column.")
        return cls(names, truth[truth >= 0], probabilities[truth >= 0])

    def curve(self, label: int | str) -> pd.DataFrame:
        """Trace one class's curves.

        Parameters
        ----------
        label : int or str
            The class, by its index or its name.

        Returns
        -------
        DataFrame
            A row for each `threshold`, from the highest down, with the `false_positive_rate`,
            `recall` and `precision` of calling positive every item that reaches it. The first is
            infinite, which no item reaches, and its precision is taken as 1. There are no rows
            unless the items show both this class and others.

        Raises
        ------
        WorkbenchError
            If there is no such class.
        """
        label = index_among(self.classes, label, "class")
        keys, is_positive = sort_keys(self.probabilities, label), self.truth == label
        order, ends_tie = falling(keys)
        hits = np.cumsum(is_positive[order])[ends_tie]
        called = np.flatnonzero(ends_tie) + 1
        columns = {
            "threshold": np.r_[np.inf, self.probabilities[order[ends_tie], label]],
            "false_positive_rate": ratio(np.r_[0, called - hits], np.sum(~is_positive)),
            "recall": ratio(np.r_[0, hits], np.sum(is_positive)),
            "precision": np.r_[1, hits / called],
        }
        has_curve = is_positive.any() and not is_positive.all() and not np.isnan(keys).any()
        return pd.DataFrame(columns).iloc[: None if has_curve else 0]

    def table(self) -> pd.DataFrame:
        """List every class's curves.

        Returns
        -------
        DataFrame
            The rows of `curve` for one class after another, with the `class` in the first column.
        """
        curves = {name: self.curve(label) for label, name in enumerate(self.classes)}
        return pd.concat(curves, names=["class"]).reset_index("class").reset_index(drop=True)

    def summary(self) -> pd.DataFrame:
        """Give each class's areas, and the point at which the model works.

        The model labels an item as its likeliest class. With more than two classes that is no
        single threshold, so the point can lie off the curve.

        Returns
        -------
        DataFrame
            A row for each class, with its number of `items`, its `roc_auc` and its
            `average_precision`. The `false_positive_rate`, `recall` and `precision` are those of
            the labels given. Its `prevalence` is its share of the items, which is the precision of
            guessing. A ratio with nothing to count is NaN.
        """
        card = ClassifyScorecard.of(self.truth, self.probabilities)
        scores, tally, n = card.by_class(), card.items, np.array(len(self.truth))
        assert tally.predicted is not None
        right, total, called = (x.sum(axis=0) for x in (tally.right, tally.total, tally.predicted))
        columns = {
            "items": total,
            "roc_auc": scores["roc_auc"],
            "average_precision": scores["average_precision"],
            "false_positive_rate": ratio(called - right, n - total),
            "recall": ratio(right, total),
            "precision": ratio(right, called),
            "prevalence": ratio(total, n),
        }
        return pd.DataFrame(columns, pd.Index(self.classes, name="class"))

    def __repr__(self) -> str:
        return f"<RocCurves of {len(self.classes):,} classes, on {len(self.truth):,} items>"


def roc_curves(result: Result) -> RocCurves:
    """Trace a run's ROC and precision-recall curves on its test items. Nothing is trained.

    Parameters
    ----------
    result : ClassifyResult
        A finished run.

    Returns
    -------
    RocCurves
        The areas under them are the run's `roc_auc` and `average_precision` by class.

    Raises
    ------
    WorkbenchError
        If the run localizes, or is provisional.

    See Also
    --------
    RocCurves.of : The same from arrays.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.experiments.roc import roc_curves
    >>> result = Study("digits").run()
    >>> curves = roc_curves(result)
    >>> list(curves.table())
    ['class', 'threshold', 'false_positive_rate', 'recall', 'precision']
    >>> curves.summary()["roc_auc"].equals(result.class_scores()["roc_auc"])
    True
    """
    if not isinstance(result, ClassifyResult):
        raise WorkbenchError("roc_curves takes a run that classifies. For arrays: RocCurves.of.")
    if result.probabilities is None:
        raise WorkbenchError(PROVISIONAL)
    items = result.samples.items
    return RocCurves.of(items.labels[items.test], result.probabilities, result.classes)

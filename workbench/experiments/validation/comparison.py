"""What changed between two cross-validations, fold by fold."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.base.errors import WorkbenchError
from workbench.base.read_only import ReadOnly
from workbench.experiments.differences import differing_settings, with_change
from workbench.experiments.intervals import by_class, by_metric
from workbench.experiments.validation.cross_validation import CrossValidation
from workbench.scoring.interval import Intervals


@dataclass(frozen=True, eq=False, repr=False)
class FoldComparison(ReadOnly):
    """What changed between two cross-validations on the same folds, as `compare` returns it.

    In its tables every `change` is b − a, and lies between the `low` and `high` ends of its paired
    95% interval. A change is `clear` if that interval leaves out zero.

    Attributes
    ----------
    a, b : CrossValidation
        The one before and the one after.
    changes : Intervals
        The paired intervals, which allow for the overlap between folds.
    note : str
        How the folds were cut, and how the intervals were worked out.

    Examples
    --------
    >>> from workbench import compare, cross_validate
    >>> a, b = (cross_validate("digits", cv=3, kernels=k, n_train=10) for k in ("ink", "pixels"))
    >>> bool(compare(a, b).scores().loc["accuracy", "clear"])
    True
    """

    a: CrossValidation
    b: CrossValidation
    changes: Intervals

    @property
    def note(self) -> str:
        """How the folds were cut, and how the intervals were worked out."""
        return f"{self.b.folds.note} Changes are paired fold by fold. {self.b.folds.method}"

    def scores(self) -> pd.DataFrame:
        """Compare the scores.

        Returns
        -------
        DataFrame
            A row for each metric, with the columns `a`, `b`, `change`, `low`, `high` and `clear`.
        """
        both = pd.DataFrame({"a": self.a.metrics, "b": self.b.metrics}).rename_axis("metric")
        return with_change(both, by_metric(self.changes, "change"))

    def class_scores(self, metric: str | None = None) -> pd.DataFrame:
        """Compare one score class by class.

        Parameters
        ----------
        metric : str, optional
            A metric that single classes have. By default it is the class-mean accuracy.

        Returns
        -------
        DataFrame
            A row for each class, with the columns of `scores`.
        """
        name = metric or self.a.primary_metric
        a, b = (each.class_scores(name)["score"] for each in (self.a, self.b))
        ends = by_class(self.changes.by_class[name], self.a.classes, "change")
        return with_change(pd.DataFrame({"a": a, "b": b}), ends)

    def settings(self) -> pd.DataFrame:
        """List the settings that differ, unless neither model reads them.

        Returns
        -------
        DataFrame
            A row for each such setting, with its values in `a` and `b`.
        """
        return differing_settings(self.b.study, self.a.settings, self.b.settings)

    def __repr__(self) -> str:
        return f"{self.settings()}\n{self.scores().round(3)}\n{self.note}"


def compare_folds(a: CrossValidation, b: CrossValidation) -> FoldComparison:
    """`compare`, for two cross-validations of the same data."""
    if not a.is_finished or not b.is_finished:
        raise WorkbenchError("A cross-validation can be compared only when every fold has run.")
    if a.folds.keys != b.folds.keys:
        raise WorkbenchError(
            "These were cross-validated on different folds, so their scores can't be paired. "
            "Run the second with cv=first.folds."
        )
    is_same = a.settings == b.settings and np.array_equal(a.out_of_fold()[1], b.out_of_fold()[1])
    change = a.by_fold.no_change() if is_same else b.by_fold - a.by_fold
    return FoldComparison(a, b, change.intervals())

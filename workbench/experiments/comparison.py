"""What changed between two runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
import pandas as pd

from workbench.base.errors import WorkbenchError
from workbench.base.read_only import ReadOnly
from workbench.data import Dataset, ViewSet
from workbench.experiments.differences import differing_settings, with_change
from workbench.experiments.intervals import by_class, by_metric, known_metric, scorecard_of
from workbench.experiments.repairs import (
    SMALLEST_CHANGE,
    class_changes,
    item_changes,
    object_changes,
    scene_changes,
)
from workbench.experiments.validation.comparison import FoldComparison, compare_folds
from workbench.experiments.validation.cross_validation import CrossValidation
from workbench.scoring.bootstrap import Intervals, paired_intervals
from workbench.scoring.caveats import with_caveats
from workbench.study.design import StudyDesign
from workbench.study.presets import PRESETS
from workbench.study.results import LocalizeResult, Result
from workbench.study.settings import Settings


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(ReadOnly):
    """What changed between two runs, as `compare` returns it.

    In its tables every `change` is b − a, and lies between the `low` and `high` ends of its paired
    95% interval. A change is `clear` if that interval leaves out zero.

    Attributes
    ----------
    a, b : Result
        The run before and the run after.
    changes : Intervals or None
        The paired intervals. It is None if the runs were tested on different items.
    note : str
        What was resampled, or why nothing could be.

    Examples
    --------
    >>> from workbench import Study, compare
    >>> study = Study("digits")
    >>> a, b = (study.run(kernels=each, n_train=10) for each in ("ink", "pixels,ink"))
    >>> comparison = compare(a, b)
    >>> comparison.settings().loc["kernels"].tolist()
    ['ink', 'pixels, ink']
    >>> len(comparison.repaired()) > len(comparison.broken())
    True
    """

    a: Result
    b: Result
    changes: Intervals | None

    @property
    def note(self) -> str:
        """What was resampled for the intervals or why there are none, and any caveats."""
        return with_caveats(self._method(), self.caveats)

    @property
    def caveats(self) -> list[str]:
        """The `Result.caveats` of either run."""
        return list(dict.fromkeys([*self.a.caveats, *self.b.caveats]))

    def _method(self) -> str:
        if self.changes is None:
            return (
                "These runs were tested on different items, so a change may come from the split "
                "alone. There are no paired intervals, and no image counts as repaired or broken."
            )
        unit = "rows" if isinstance(self.a.dataset, ViewSet) else "images"
        return f"Paired 95% intervals, from resampling the {len(scorecard_of(self.a)):,} {unit}."

    def scores(self) -> pd.DataFrame:
        """Compare the runs' scores.

        Returns
        -------
        DataFrame
            A row for each metric, with the columns `a`, `b`, `change`, `low`, `high` and `clear`.
        """
        both = pd.DataFrame({"a": self.a.metrics, "b": self.b.metrics}).rename_axis("metric")
        return with_change(both, self.changes and by_metric(self.changes, "change"))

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
        a, b = self.a.class_scores(), self.b.class_scores()
        name = known_metric(metric or self.a.primary_metric, a.columns)
        ends = self.changes and by_class(self.changes.by_class[name], self.a.classes, "change")
        return with_change(pd.DataFrame({"a": a[name], "b": b[name]}), ends)

    def settings(self) -> pd.DataFrame:
        """List the settings that differ, unless neither run's model reads them.

        Returns
        -------
        DataFrame
            A row for each such setting, with its values in `a` and `b`.
        """
        return differing_settings(self.b.study, self.a.settings, self.b.settings)

    def images(self) -> pd.DataFrame:
        """What changed in each test image or table row.

        Returns
        -------
        DataFrame
            By index in the data set. `a` and `b` are the shares labelled rightly: of a scene's
            pixels or, where it has only boxes, of its segments. A classified item has 0 or 1, and
            the labels themselves.

            A scene also has `objects_repaired`, the number of its objects that only b finds, and
            `classes_repaired`, the number of its classes of which b gets at least 25 points more
            right. `repaired` names the classes of both. The `broken` columns are their opposites.
        """
        return self._paired(scene_changes if isinstance(self.b, LocalizeResult) else item_changes)

    def objects(self) -> pd.DataFrame:
        """Which run found each true object, by the rule of the recall score.

        Returns
        -------
        DataFrame
            One row an object, indexed by its image: that image's `name`, the `class`, and whether
            `a` and `b` found it. Empty if the runs were tested on different items.

        Raises
        ------
        WorkbenchError
            If the runs classify.
        """
        return self._of_scenes(object_changes)

    def classes(self) -> pd.DataFrame:
        """What was repaired and broken in each class.

        Returns
        -------
        DataFrame
            `objects_repaired` is the number of its objects that only b finds, and
            `images_repaired` that of the images in which b gets at least 25 points more of its
            pixels right. The `broken` columns are their opposites. Empty if the runs were tested
            on different items.

        Raises
        ------
        WorkbenchError
            If the runs classify.
        """
        return self._of_scenes(class_changes)

    def repaired(self) -> pd.DataFrame:
        """The rows of `images` that b does better.

        Returns
        -------
        DataFrame
            The largest gain first. A scene is here if an object or a class in it was repaired, or
            5% of its pixels, so it can be among the `broken` too.
        """
        return self._moved("repaired", 1)

    def broken(self) -> pd.DataFrame:
        """The rows of `images` that b does worse, as `repaired` has those that it does better.

        Returns
        -------
        DataFrame
            The largest loss first.
        """
        return self._moved("broken", -1)

    def _of_scenes(self, table_of: Callable[..., pd.DataFrame]) -> pd.DataFrame:
        if not isinstance(self.b, LocalizeResult):
            raise WorkbenchError("Only scenes have objects. For items, see `images`.")
        return self._paired(table_of)

    def _paired(self, table_of: Callable[..., pd.DataFrame]) -> pd.DataFrame:
        """Runs that were tested on different items get its columns alone."""
        return table_of(self.a, self.b) if self.changes else table_of(self.b, self.b).iloc[:0]

    def _moved(self, kind: str, sign: int) -> pd.DataFrame:
        table = self.images()
        count = table.filter(like=f"_{kind}").sum(axis=1).to_numpy()
        gain = sign * table["change"].to_numpy()
        order = np.lexsort((-gain, -count))
        return table.iloc[order[((count > 0) | (gain >= SMALLEST_CHANGE))[order]]]

    def __repr__(self) -> str:
        return f"a: {self.a!r}\nb: {self.b!r}\n{self.scores().round(3)}\n{self.note}"


@overload
def compare(a: Result, b: Result) -> Comparison: ...
@overload
def compare(a: CrossValidation, b: CrossValidation) -> FoldComparison: ...
def compare(
    a: Result | CrossValidation, b: Result | CrossValidation
) -> Comparison | FoldComparison:
    """Find what changed between two runs on the same data, and whether chance could explain it.

    Both runs are scored on the same resamples of the test images. Such paired intervals can show a
    small gain that the two runs' own intervals would hide. Two cross-validations are paired fold by
    fold, with intervals that allow for the overlap between folds.

    Parameters
    ----------
    a, b : Result or CrossValidation
        The run before and the run after, or two results of `cross_validate` on the same folds.

    Returns
    -------
    Comparison or FoldComparison
        The changes by metric, class and image. It has intervals if both were tested on the same
        items. Cross-validations give a `FoldComparison`, by metric and class.

    Raises
    ------
    WorkbenchError
        If the data or the folds differ, or a run is provisional.

    References
    ----------
    B. Efron and R. J. Tibshirani, "An Introduction to the Bootstrap", Chapman and Hall, 1993.

    Examples
    --------
    >>> from workbench import Study, compare
    >>> study = Study("digits")
    >>> a, b = (study.run(kernels=each, n_train=10) for each in ("ink", "pixels,ink"))
    >>> accuracy = compare(a, b).scores().loc["accuracy"]
    >>> bool(accuracy["change"] > 0), bool(accuracy["clear"])
    (True, True)
    """
    first, second = (
        run.dataset if isinstance(run, Result) else run.folds.dataset for run in (a, b)
    )
    if first.fingerprint != second.fingerprint and _differ_in_labels(first, second):
        raise WorkbenchError(
            f"The labels of {second.name} differ between these runs, so their scores measure "
            "different things. Run both settings on the same labels."
        )
    if first.fingerprint != second.fingerprint:
        raise WorkbenchError(
            f"One run is on {first.name} and the other on different data, {second.name}. "
            "Compare two runs on the same data."
        )
    if isinstance(a, CrossValidation) and isinstance(b, CrossValidation):
        return compare_folds(a, b)
    if isinstance(a, CrossValidation) or isinstance(b, CrossValidation):
        raise WorkbenchError("Compare two runs or two cross-validations, and not one of each.")
    cards = scorecard_of(a), scorecard_of(b)
    unpaired = Comparison(a, b, None)
    if not np.array_equal(a.samples.split.test, b.samples.split.test):
        return unpaired
    # Equal settings aren't enough: a user's kernel may have been redefined in between.
    same = unpaired.settings().empty and np.array_equal(a.probabilities, b.probabilities)  # type: ignore[arg-type]
    return Comparison(a, b, paired_intervals(*cards, same_run=same))


def _differ_in_labels(first: Dataset, second: Dataset) -> bool:
    is_edited = any(each.edited or each.format == "project" for each in (first, second))
    return is_edited and first.name == second.name


def run_title(study: StudyDesign, settings: Settings) -> str:
    """A run in a few words, such as "MKLMNN, App + PI, beta=2"."""
    groups = study.catalog.groups
    cues = [groups[name].title if name in groups else name for name in study.shorten(settings)]
    others = [
        f"{name}={value}"
        for name, value in changes_from_preset(study, settings).items()
        if name in ("preset", *settings.relevant(study.task)) and name not in ("kernels", "model")
    ]
    return ", ".join([settings.learner.title, " + ".join(cues) or "no kernel", *others])


def changes_from_preset(study: StudyDesign, settings: Settings) -> dict[str, Any]:
    """The fewest arguments from which `study.settings` makes these settings."""
    preset, changes = study.nearest_preset(settings)
    return ({} if preset == PRESETS[0] else {"preset": preset}) | changes

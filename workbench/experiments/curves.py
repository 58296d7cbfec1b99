"""The SKM paper's views of a classify task: by training size, along C, and by threshold."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress, held_at, silent
from workbench.base.read_only import CopiedTables, ReadOnly
from workbench.data import ImageSet, ViewSet
from workbench.experiments.intervals import score_intervals
from workbench.inspection.levels import shown_level
from workbench.inspection.ranking import vote_scores
from workbench.inspection.weights import class_weights
from workbench.scoring.det import DetCurve, det_curve
from workbench.study.kernel_features import features_of
from workbench.study.learners import ClassifierModel, MarginModel
from workbench.study.results import Result
from workbench.study.samples.folds import split_for
from workbench.study.settings import Settings
from workbench.study.study import Study

SIZES = (5, 10, 15, 20, 25, 30)
COSTS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
LOW_REGULARISATION = 0.01
"""As a factor on C. The paper's regularisation rises with C, and it gives no values."""
IN_USE = 1e-3
"""A kernel with a smaller share of a class's weight counts as switched off."""


@dataclass(frozen=True, eq=False)
class Point(CopiedTables):
    """What a curve keeps of one run."""

    series: str
    x: float
    settings: Settings
    accuracy: pd.Series
    """The class mean: its `score`, and the `low` and `high` ends of its 95% interval."""
    weights: pd.DataFrame
    """Shares of the weight: a row for each class and a column for each kernel or view."""


@dataclass(frozen=True, eq=False)
class Curves:
    """Accuracy and kernel weights along one axis, from `learning_curves` or `cost_path`.

    Attributes
    ----------
    points : tuple of Point
        One for each run, with its `series`, its `x`, its `settings`, its `accuracy` and its
        `weights`.
    learned : list of str
        The series whose kernel weights are not fixed.

    Examples
    --------
    >>> from workbench import Study, cost_path
    >>> study = Study("digits")
    >>> curves = cost_path(study, study.settings(kernels="pixels,ink", n_train=10), costs=[10])
    >>> list(curves.table())
    ['series', 'x', 'score', 'low', 'high', 'fixed']
    >>> curves.learned, curves.weights("SKM")[10].shape
    (['SKM'], (10, 2))
    """

    points: tuple[Point, ...] = ()

    @property
    def learned(self) -> list[str]:
        """The series whose kernel weights are not fixed."""
        known = (each for each in self.points if each.weights.notna().all(axis=None))
        return list(dict.fromkeys(each.series for each in known if each.settings.model != "fixed"))

    def table(self) -> pd.DataFrame:
        """List the points of all the series.

        Returns
        -------
        DataFrame
            A row for each point: its `series` and `x`, the class-mean accuracy as `score`, the
            `low` and `high` ends of its 95% interval, and whether its kernel weights are `fixed`.
        """
        return pd.DataFrame(
            {"series": each.series, "x": each.x, **each.accuracy}
            | {"fixed": each.settings.model == "fixed"}
            for each in self.points
        )

    def weights(self, series: str) -> dict[float, pd.DataFrame]:
        """Follow one series' kernel weights along the axis.

        Parameters
        ----------
        series : str
            Its name, such as one of `learned`.

        Returns
        -------
        dict of float to DataFrame
            For each `x`, the shares of the weight: a row for each class and a column for each
            kernel. Of a table with several views on, each view's kernels are summed into one.
        """
        return {each.x: each.weights for each in self.points if each.series == series}


@dataclass(frozen=True, eq=False)
class DetCurves(ReadOnly):
    """Several models' scores for the test items, as `det_curves` returns them.

    Attributes
    ----------
    classes : tuple of str
        The classes' names.
    labels : ndarray of shape (n_test,)
        The test items' true classes.
    scores : dict of str to ndarray of shape (n_test, n_classes)
        For each series, numbers that are high for a likely member of a class. Only their order has
        a meaning.

    Examples
    --------
    >>> from workbench import Study, det_curves
    >>> study = Study("digits")
    >>> found = det_curves(study, study.settings(kernels="pixels,ink", n_train=10))
    >>> list(found.curves(found.hardest()))
    ['SKM, high C = 10', 'SKM, low C = 0.1', 'Equal weights']
    """

    classes: tuple[str, ...]
    labels: Array
    scores: dict[str, Array]

    def curves(self, label: int = 1) -> dict[str, DetCurve]:
        """Trace each series' DET curve for one class against the rest.

        Parameters
        ----------
        label : int, default=1
            The positive class, as an index into `classes`.

        Returns
        -------
        dict of str to DetCurve
            By series. It is empty if the test items are all of that class, or none is.
        """
        positive = self.labels == label
        found = {name: det_curve(positive, each[:, label]) for name, each in self.scores.items()}
        return {name: curve for name, curve in found.items() if curve is not None}

    def hardest(self) -> int:
        """Pick the class whose curves are most worth a look.

        Returns
        -------
        int
            The class that the first series mislabels most often or, of two classes, the second.
        """
        if len(self.classes) == 2:
            return 1
        wrong = next(iter(self.scores.values())).argmax(axis=1) != self.labels
        return int(pd.Series(wrong).groupby(self.labels).mean().idxmax())


Listener = Callable[[Curves], object]
_Plan = Sequence[tuple[str, float, Settings]]


def learning_curves(
    study: Study,
    settings: Settings | None = None,
    sizes: Sequence[int] | None = None,
    *,
    progress: Progress = silent,
    preview: Listener | None = None,
) -> Curves:
    """Measure accuracy and kernel weights as the training set grows, as the SKM paper does.

    There is a series for SKM at the given C, one for SKM at a hundredth of it, one for any other
    learner that the settings name, and one for each family of kernels with fixed weights.

    Parameters
    ----------
    study : Study
        Data to classify.
    settings : Settings, optional
        The values of all but `n_train`. By default, those that suit the data set.
    sizes : sequence of int, optional
        The numbers of training items a class. By default they are 5 to 30 in steps of 5, as far as
        the data allow.
    progress : callable, optional
        Called with a stage's name and the fraction done.
    preview : callable, optional
        Called after each run with the `Curves` so far.

    Returns
    -------
    Curves
        Its `x` is the number of training items that the largest class had.

    Raises
    ------
    WorkbenchError
        If the study's task is localize.

    References
    ----------
    A. Kumar and C. Sminchisescu, "Support Kernel Machines for Object Recognition", ICCV, 2007.

    Examples
    --------
    >>> from workbench import Study, learning_curves
    >>> study = Study("digits")
    >>> curves = learning_curves(study, study.settings(kernels="pixels,ink"), sizes=[2, 10])
    >>> scores = curves.table().pivot(index="x", columns="series", values="score")
    >>> scores.shape, bool((scores.loc[10] > scores.loc[2]).all())
    ((2, 3), True)
    """
    settings = _checked(study, settings)
    reached = _sizes(study, settings, SIZES if sizes is None else sizes)
    if sizes is None and len(reached) < 3:
        reached = _sizes(study, settings, range(1, SIZES[1] + 1))
    plan = [
        (series, count, replace(each, n_train=size))
        for count, size in reached.items()
        for series, each in baselines(study, settings).items()
    ]
    return _trace(study, plan, "Growing the training set", progress, preview)


def cost_path(
    study: Study,
    settings: Settings | None = None,
    costs: Sequence[float] = COSTS,
    *,
    progress: Progress = silent,
    preview: Listener | None = None,
) -> Curves:
    """Measure SKM's accuracy and kernel weights against C, the cost of a margin error.

    The scores are those of the split that `evaluate_on` names. To choose C, use `tune`, which
    leaves the test items alone.

    Parameters
    ----------
    study : Study
        Data to classify.
    settings : Settings, optional
        The values of all but `model` and `C`. By default, those that suit the data set.
    costs : sequence of float, optional
        The values of C. By default there are nine, from 0.01 to 100.
    progress : callable, optional
        Called with a stage's name and the fraction done.
    preview : callable, optional
        Called after each run with the `Curves` so far.

    Returns
    -------
    Curves
        Its one series is "SKM", and its `x` is C.

    Raises
    ------
    WorkbenchError
        If the study's task is localize.

    References
    ----------
    A. Kumar and C. Sminchisescu, "Support Kernel Machines for Object Recognition", ICCV, 2007.

    Examples
    --------
    >>> from workbench import Study, cost_path
    >>> study = Study("digits")
    >>> path = cost_path(study, study.settings(kernels="pixels,ink", n_train=10), costs=[10, 0.1])
    >>> path.table()[["series", "x"]]
      series     x
    0    SKM   0.1
    1    SKM  10.0
    """
    settings = replace(_checked(study, settings), model="skm")
    plan = [("SKM", cost, study.settings(settings, C=cost)) for cost in sorted(costs)]
    return _trace(study, plan, "Following the path of C", progress, preview)


def det_curves(
    study: Study, settings: Settings | None = None, *, progress: Progress = silent
) -> DetCurves:
    """Train SKM and its baselines, for their detection error trade-off (DET) curves.

    A DET curve shows the misses against the false alarms, as the threshold for accepting an item
    falls. The series are those of `learning_curves`.

    Parameters
    ----------
    study : Study
        Data to classify.
    settings : Settings, optional
        The settings to start from. By default, those that suit the data set.
    progress : callable, optional
        Called with a stage's name and the fraction done.

    Returns
    -------
    DetCurves
        The test scores of each series. Its `curves(label)` traces any one class against the rest.

    Raises
    ------
    WorkbenchError
        If the study's task is localize.

    Examples
    --------
    >>> from workbench import Study, det_curves
    >>> study = Study("digits")
    >>> found = det_curves(study, study.settings(kernels="pixels,ink", n_train=10))
    >>> found.curves(label=0)["SKM, high C = 10"].equal_error < 0.05
    True
    """
    runs = baselines(study, _checked(study, settings))
    results = list(_results(study, list(runs.values()), "Training the baselines", progress))
    items, scores = results[0].samples.items, map(class_scores, results)
    return DetCurves(
        results[0].classes, items.labels[items.test], dict(zip(runs, scores, strict=True))
    )


def baselines(study: Study, settings: Settings) -> dict[str, Settings]:
    """SKM at this C and far below, any other model asked for, and each family's fixed weights."""
    high, low = settings.C, float(f"{settings.C * LOW_REGULARISATION:g}")
    runs = {
        f"SKM, high C = {high:g}": study.settings(settings, model="skm", C=high),
        f"SKM, low C = {low:g}": study.settings(settings, model="skm", C=low),
    }
    if settings.model not in ("skm", "fixed"):
        runs[settings.learner.title] = settings
    if isinstance(study.dataset, ViewSet):  # its views form no families
        return runs | {"Equal weights": replace(settings, model="fixed")}
    for group in study.catalog.groups.values():
        levels = [spec for spec in group.kernels if spec.name in settings.kernels]
        if any(spec.fixed_weight for spec in levels):
            kernels = tuple(spec.name for spec in levels)
            runs[f"{group.title}, fixed"] = replace(settings, model="fixed", kernels=kernels)
    return runs


def class_scores(result: Result) -> Array:
    """What to rank the test items by, since probabilities tie at 0 and 1.

    Parameters
    ----------
    result : Result
        A run of any model.

    Returns
    -------
    ndarray
        (n_test, n_classes), high for a likely member: an SVM's decisions, or a vote's log-odds.
        A class with all of an item's votes, or none, lies beyond every split vote, by how much
        nearer its nearest voter is than any other class's. Only the order has a meaning. A learner
        of your own gives its probabilities.
    """
    test = result.samples.items.test
    if isinstance(result.model, ClassifierModel):
        return result.model.classify(features_of(result.kernels, test))
    outputs = result.outputs(test)
    if not isinstance(result.model, MarginModel):
        return vote_scores(result.model, outputs)
    decisions = outputs + result.model.intercept
    return decisions if decisions.shape[1] > 1 else np.hstack([-decisions, decisions])


def _checked(study: Study, settings: Settings | None) -> Settings:
    if study.task != "classify":
        raise WorkbenchError(f"Curves are for classifying, and {study.dataset.name} holds scenes.")
    return study.settings(settings)


def _sizes(study: Study, settings: Settings, wanted: Sequence[int]) -> dict[int, int]:
    """The least `n_train` for each size that the largest class reaches in training."""
    assert isinstance(study.dataset, ImageSet | ViewSet)
    reached: dict[int, int] = {}
    for size in sorted(wanted):
        split = split_for(study.dataset, replace(settings, n_train=size))
        reached.setdefault(int(np.bincount(study.dataset.labels[split.train]).max()), size)
    return reached


def _trace(
    study: Study, plan: _Plan, stage: str, progress: Progress, preview: Listener | None
) -> Curves:
    curves, results = Curves(), _results(study, [each for *_, each in plan], stage, progress)
    for (series, x, _), result in zip(plan, results, strict=True):
        accuracy = score_intervals(result).loc["accuracy"]
        # By view, since another size may choose other kernels for it.
        weights = class_weights(result, shares=True, level=shown_level(result))
        point = Point(series, x, result.settings, accuracy, weights)
        curves = Curves((*curves.points, point))
        if preview is not None:
            preview(curves)
    return curves


def _results(
    study: Study, runs: Sequence[Settings], stage: str, progress: Progress
) -> Iterator[Result]:
    for done, settings in enumerate(runs):
        yield study.run(settings, progress=held_at(progress, stage, done / len(runs)))

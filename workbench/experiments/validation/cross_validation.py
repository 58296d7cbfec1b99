"""A model's scores over many folds, and how much its kernels' weights move between them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress, held_at, silent
from workbench.base.read_only import ReadOnly
from workbench.data import Dataset
from workbench.experiments.intervals import by_class, by_metric, known_metric
from workbench.experiments.roc import RocCurves
from workbench.experiments.validation.fold_runs import FoldRun, run_fold
from workbench.experiments.validation.folds import DEFAULT_CV, GROUPS, Folds, folds_for
from workbench.scoring.folds import FoldScores, tests_every_class
from workbench.scoring.scorecard import ClassifyScorecard
from workbench.study.results import Result
from workbench.study.settings import Settings
from workbench.study.study import Study

IN_USE = 0.01
"""A kernel is used in a fold if it has at least this share of the weight."""
LEVELS = ("kernels", "groups")


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(ReadOnly):
    """A model's predictions on every fold, as `cross_validate` returns them.

    Start with `scores` and `stability`, and read the `warnings`. In every table, `low` and `high`
    are the ends of a 95% interval that allows for the overlap between folds. Pass it to `compare`
    with another, or to `document_of`.

    Attributes
    ----------
    study : Study
        The study whose data was divided.
    settings : Settings
        Those that each fold started from, before it chose anything for itself.
    folds : Folds
        The items on each side of each fold.
    runs : tuple of FoldRun
        What is kept of the folds that have finished.
    metrics : dict of str to float
        The scores by name, as in `Result.metrics`.
    primary_metric : str
        The class-mean accuracy, which the methods use by default.
    classes : tuple of str
        The classes' names.
    is_finished : bool
        False for what `preview` gets before the last fold.
    note : str
        A few sentences on the folds, the tuning and the intervals.
    warnings : list of str
        What to know before trusting the scores.

    Examples
    --------
    >>> from workbench import Study, cross_validate
    >>> found = cross_validate(Study("digits"), cv=3, kernels="pixels,ink", n_train=10)
    >>> list(found.scores()), found.fold_scores().index.tolist()
    (['score', 'low', 'high'], [1, 2, 3])
    >>> found.stability()["mean"].idxmax()
    'pixels'
    >>> len(found.predictions())
    1797
    """

    study: Study
    settings: Settings
    folds: Folds
    runs: tuple[FoldRun, ...] = ()

    @property
    def primary_metric(self) -> str:
        """The metric to go by: the mean over classes of the share labelled rightly."""
        return "accuracy"

    @property
    def classes(self) -> tuple[str, ...]:
        """The classes' names, in the order of every array's columns."""
        return self.study.dataset.classes

    @property
    def is_finished(self) -> bool:
        """Whether every fold has run."""
        return len(self.runs) == len(self.folds)

    @cached_property
    def by_fold(self) -> FoldScores:
        """The scores as arrays, from which intervals and paired differences are worked out."""
        return self.folds.score([run.probabilities for run in self.runs])

    @property
    def metrics(self) -> dict[str, float]:
        """The scores by name."""
        return {str(name): float(score) for name, score in self.scores()["score"].items()}

    @property
    def note(self) -> str:
        """How the folds were cut, what was tuned, and how the intervals were worked out."""
        tuning = (
            "No setting was chosen within the folds: if these settings were picked by their scores "
            "on these items, the scores are too high."
        )
        if names := list(self.choices()):
            tuning = f"Each fold chose {', '.join(names)} on its own training items."
        part = f" Only {len(self.runs)} of the {len(self.folds)} folds have finished."
        return f"{self.folds.note} {tuning} {self.folds.method}{part * (not self.is_finished)}"

    @property
    def warnings(self) -> list[str]:
        """What to know about the data, the folds and the fits, as sentences."""
        counts = Counter(each for run in self.runs for each in run.warnings)
        of_fits = [f"In {n} of {len(self.runs)} folds: {each}" for each, n in counts.items()]
        return [*self.study.dataset.warnings, *self.folds.warnings, *of_fits]

    def scores(self) -> pd.DataFrame:
        """Give each score with its interval.

        Returns
        -------
        DataFrame
            A row for each metric, with its `score` over the folds, and `low` and `high`.
        """
        return by_metric(self.by_fold.intervals(), "score")

    def fold_scores(self) -> pd.DataFrame:
        """List the scores of every fold.

        Returns
        -------
        DataFrame
            A row for each fold, from 1, and a column for each metric. A fold that lacks one of
            the tested classes has only its `overall_accuracy`.
        """
        truths = [self.folds.dataset.labels[test] for test in self._tests()]
        tested, rows = np.unique(np.concatenate(truths)), []
        for truth, run in zip(truths, self.runs, strict=True):
            row = ClassifyScorecard.of(truth, run.probabilities).metrics()
            if not tests_every_class([truth, tested]):
                row = dict.fromkeys(row, np.nan) | {"overall_accuracy": row["overall_accuracy"]}
            rows.append(row)
        return pd.DataFrame(rows, self._rows())

    def class_scores(self, metric: str | None = None) -> pd.DataFrame:
        """Give one score class by class.

        Parameters
        ----------
        metric : str, optional
            A metric that single classes have. By default it is `primary_metric`.

        Returns
        -------
        DataFrame
            A row for each class, with its `score`, `low` and `high`.
        """
        found = self.by_fold.intervals().by_class
        name = known_metric(metric or self.primary_metric, found)
        return by_class(found[name], self.classes, "score")

    def out_of_fold(self) -> tuple[Array, Array]:
        """Pool every fold's test items, as for a ROC curve. Repeats test an item more than once.

        Returns
        -------
        truth : ndarray of shape (n_predictions,)
            The true class indices, in the order of `predictions`.
        probabilities : ndarray of shape (n_predictions, n_classes)
            Each from a model that never saw the item.
        """
        truth = self.folds.dataset.labels[np.concatenate(self._tests())]
        return truth, np.concatenate([run.probabilities for run in self.runs])

    def curves(self) -> RocCurves:
        """Trace the ROC and precision-recall curves of all folds' predictions together.

        Returns
        -------
        RocCurves
            The areas under them can differ from `scores`, which are means over the folds.
        """
        return RocCurves.of(*self.out_of_fold(), self.classes)

    def predictions(self) -> pd.DataFrame:
        """List what each fold's model says of its test items.

        Returns
        -------
        DataFrame
            A row for each prediction, under the item's index in the data set. It has the `fold`,
            the `item`'s name, its true `label`, the `predicted` class, and its `confidence`.
        """
        tests, (truth, probabilities) = self._tests(), self.out_of_fold()
        items, classes = np.concatenate(tests), np.array(self.classes, object)
        columns = {
            "fold": np.repeat(self._rows(), [len(each) for each in tests]),
            "item": np.array(self.folds.dataset.item_names, object)[items],
            "label": classes[truth],
            "predicted": classes[probabilities.argmax(axis=1)],
            "confidence": probabilities.max(axis=1),
        }
        return pd.DataFrame(columns, items)

    def choices(self) -> pd.DataFrame:
        """List what each fold chose for itself, on its own training items.

        Returns
        -------
        DataFrame
            A row for each fold, and a column for each setting in `auto_tune` that was chosen.
        """
        return pd.DataFrame([run.chosen for run in self.runs], self._rows())

    def weights(self, level: str = "kernels") -> pd.DataFrame:
        """List the shares of the learned weight in every fold.

        Parameters
        ----------
        level : {"kernels", "groups"}, default="kernels"
            A view's share is the sum of its kernels'. For photographs, a view is a group.

        Returns
        -------
        DataFrame
            A row for each fold, which sums to 1. A kernel that a fold didn't choose has 0 there.
            There are no columns if the learner reports no weights.
        """
        if level not in LEVELS:
            raise WorkbenchError(f"level must be {' or '.join(LEVELS)}, not {level!r}.")
        table = pd.DataFrame([run.weights for run in self.runs], self._rows(), dtype=float)
        specs = self.study.catalog.specs
        places = {name: place for place, name in enumerate(specs)}
        table = table[sorted(table, key=lambda name: places.get(str(name), -1))].fillna(0.0)
        if level == "kernels":
            return table
        views = [specs[name].group if name in specs else name for name in table.columns]
        return table.T.groupby(np.array(views, object), sort=False).sum().T

    def stability(self, level: str = "kernels") -> pd.DataFrame:
        """Say how much each weight moves from fold to fold.

        Parameters
        ----------
        level : {"kernels", "groups"}, default="kernels"
            As for `weights`.

        Returns
        -------
        DataFrame
            A row for each kernel or view. It has the `mean`, `sd`, `min` and `max` of its share,
            and under `used` the share of the folds in which it has at least 1% of the weight.
        """
        table = self.weights(level)
        columns = {"mean": table.mean(), "sd": table.std(), "min": table.min(), "max": table.max()}
        return pd.DataFrame(columns | {"used": (table >= IN_USE).mean()}).rename_axis(level[:-1])

    def _tests(self) -> list[Array]:
        return [test for _, test in self.folds.pairs[: len(self.runs)]]

    def _rows(self) -> pd.Index:
        return pd.RangeIndex(1, len(self.runs) + 1, name="fold")

    def __repr__(self) -> str:
        kernels = ",".join(self.study.shorten(self.settings))
        lines = [f"{self.settings.model} on {self.study.dataset.name} [{kernels}]"]
        lines += [
            str(each.round(3)) for each in (self.scores(), self.stability("groups")) if len(each)
        ]
        return "\n".join([*lines, self.note, *(f"Warning: {each}" for each in self.warnings)])


def cross_validate(
    study: Study | str | Path | Dataset,
    settings: Settings | None = None,
    *,
    cv: Any = DEFAULT_CV,
    progress: Progress = silent,
    preview: Callable[[CrossValidation], None] | None = None,
    **changes: Any,
) -> CrossValidation:
    """Score a model on many folds of the data, with intervals that allow for their overlap.

    Each fold is a run of its own. Scaling, vocabularies, kernels and all that `auto_tune` names are
    fitted on its training items alone, so with tuning this is nested cross-validation.

    The folds take the place of the split, and cover all items even if the data has a given split.
    With `evaluate_on="validation"` they cover the training items only, and the test items stay
    unseen. With `n_train`, each fold trains on that many items a class.

    Parameters
    ----------
    study : Study, str, Path or Dataset
        Data to classify: a study, or whatever opens one.
    settings : Settings, optional
        The settings to start from. By default, those that suit the data set. To start from a
        result, pass its `untuned`: its `settings` were chosen on items that the folds will test.
    cv : str, int, splitter or iterable, default="5x3"
        "5x3" is five stratified folds, drawn three times from `seed`, with each group on one side.
        5 draws them once. A scikit-learn splitter is given the labels and the data set's groups.
        An iterable holds pairs of training and test indices into the data set.
    progress : callable, optional
        Called with a stage's name and the fraction done. It cancels by raising.
    preview : callable, optional
        Called with the `CrossValidation` so far after each fold.
    **changes
        Settings to change, as for `Study.run`.

    Returns
    -------
    CrossValidation
        Its `scores()` have the intervals, and its `stability()` the kernels' weights.

    Raises
    ------
    WorkbenchError
        If the data holds scenes or too few items, or a fold parts a group, tests an item that it
        trains on, or trains on one class.

    See Also
    --------
    leaderboard : Every learner and some plain baselines, on the same folds.

    References
    ----------
    C. Nadeau and Y. Bengio, "Inference for the generalization error", Machine Learning 52, 2003.

    Examples
    --------
    >>> from sklearn.model_selection import StratifiedShuffleSplit
    >>> from workbench import Study, cross_validate
    >>> splitter = StratifiedShuffleSplit(4, train_size=100, random_state=0)
    >>> found = cross_validate(Study("digits"), cv=splitter, kernels="pixels")
    >>> score, low, high = found.scores().loc["accuracy"]
    >>> low < score < high, score > 0.85
    (True, True)
    """
    study, settings = opened(study, settings, changes)
    found = CrossValidation(study, settings, folds_for(study, settings, cv))
    for number in range(count := len(found.folds)):
        report = held_at(progress, f"Training on {count:,} folds", number / count)
        run = run_fold(found.folds.study(number), settings, report)
        found = replace(found, runs=(*found.runs, run))
        if preview is not None:
            preview(found)
    return found


def opened(
    data: Study | str | Path | Dataset, settings: Settings | None, changes: dict[str, Any]
) -> tuple[Study, Settings]:
    """The study and the settings of a call, which need a kernel."""
    if isinstance(data, Result):
        raise WorkbenchError("Pass a study and its settings: (result.study, result.untuned).")
    if "groups" in changes:
        raise WorkbenchError(f"Groups are no setting. {GROUPS}")
    study = data if isinstance(data, Study) else Study(data)
    if settings is not None and not isinstance(settings, Settings):
        raise WorkbenchError(
            f"settings must come from Study.settings, not be a {type(settings).__name__}. "
            "Give the folds by name, as in cv=5."
        )
    settings = study.settings(settings, **changes)
    if not settings.base_kernels:
        raise WorkbenchError("No kernel is selected. Switch on at least one.")
    return study, settings

"""How an ablation scores its subsets: on the study's split, or on the folds of a cross-validation.

The effects are summed as the subsets finish, so that no subset's draws need keeping.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from workbench.base.progress import Progress, held_at
from workbench.experiments.intervals import scorecard_of
from workbench.experiments.validation.fold_runs import result_on
from workbench.experiments.validation.folds import Folds
from workbench.inspection.weights import class_weights, kernel_totals
from workbench.scoring.bootstrap import DRAWS, Intervals, Resampled, resample
from workbench.scoring.folds import FoldScores
from workbench.scoring.shapley import Design, Subset
from workbench.study.results import Result
from workbench.study.settings import Settings
from workbench.study.study import Study


class Full(NamedTuple):
    """What is kept of the run with every player on."""

    scores: Resampled | FoldScores
    primary_metric: str
    split: str
    weights: pd.DataFrame
    """One row, with a column for each kernel."""
    class_weights: pd.DataFrame
    caveats: tuple[str, ...] = ()


class Scored(NamedTuple):
    """One subset's scores."""

    scores: Resampled | FoldScores
    metrics: dict[str, float]
    classes: pd.DataFrame


class OnSplit:
    """One run for each subset, whose test images are resampled."""

    def __init__(self, study: Study) -> None:
        self.study = study

    def full(self, settings: Settings, progress: Progress) -> Full:
        """Run the settings, and keep the weights too."""
        result = self.study.run(settings, progress=progress, allow_no_kernel=True)
        about = result.primary_metric, result.samples.split.note
        return Full(_resampled(result), *about, *_weights(result), tuple(result.caveats))

    def score(self, settings: Settings, progress: Progress) -> Scored:
        """Run a subset's settings."""
        result = self.study.run(settings, progress=progress, allow_no_kernel=True)
        return Scored(_resampled(result), result.metrics, result.class_scores())


class OnFolds:
    """A run for each subset and fold."""

    def __init__(self, folds: Folds) -> None:
        self.folds, self.studies = folds, [folds.study(number) for number in range(len(folds))]

    def full(self, settings: Settings, progress: Progress) -> Full:
        """Run the settings, and keep the folds' mean weights too."""
        stage, probabilities, weights = f"Training on {len(self.folds):,} folds", [], []
        for done, study in enumerate(self.studies):
            result = result_on(study, settings, held_at(progress, stage, done / len(self.studies)))
            probabilities.append(result.probabilities)
            weights.append(_weights(result))
        totals, by_class = (_mean(tables) for tables in zip(*weights, strict=True))
        scores = self.folds.score(probabilities)  # type: ignore[arg-type]
        return Full(
            scores,
            result.primary_metric,
            self.folds.note,
            totals,
            by_class,
            tuple(self.folds.caveats),
        )

    def score(self, settings: Settings, progress: Progress) -> Scored:
        """Run a subset's settings."""
        runs = (result_on(study, settings, progress) for study in self.studies)
        scores = self.folds.score([each.probabilities for each in runs])  # type: ignore[misc]
        found, classes = scores.intervals(), pd.Index(self.folds.dataset.classes, name="class")
        metrics = {name: float(each.value) for name, each in found.overall.items()}
        by_class = {name: each.value for name, each in found.by_class.items()}
        return Scored(scores, metrics, pd.DataFrame(by_class, classes))


class Sums:
    """The Shapley values and the leave-one-out effects so far."""

    def __init__(self, design: Design, names: list[str], full: Resampled | FoldScores) -> None:
        self.design, self.names = design, names
        self.full: Any = full
        self.shapley: dict[str, Any] = {name: self.full.times(0.0) for name in names}
        self.left_out: dict[str, Any] = {}
        self.estimates: dict[str, FoldScores] = {}
        """On folds, the sampled orders' own values. The bootstrap draws these with the images."""

    def add(self, subset: Subset, scores: Resampled | FoldScores) -> Intervals:
        """Take in a subset's scores, and give its overall change from the full run."""
        is_full, on_folds = len(subset) == len(self.names), isinstance(scores, FoldScores)
        change = self.full.no_change() if is_full else scores - self.full
        by_order = self.design.weights[subset]
        weights = by_order.mean(axis=1) if on_folds else self.design.drawn_weights(subset, DRAWS)
        for place, name in enumerate(self.names):
            if weights[place].any():
                self.shapley[name] += change.times(weights[place])
            if on_folds and self.design.n_orders is not None:
                part = change.times(by_order[place])
                self.estimates[name] = (
                    self.estimates[name] + part if name in self.estimates else part
                )
            if place not in subset and len(subset) == len(self.names) - 1:
                self.left_out[name] = change.times(-1.0)
        return replace(change, by_class={}).intervals()

    def effects(self) -> tuple[dict[str, Intervals], dict[str, Intervals]]:
        """By player: the Shapley values, and then the leave-one-out effects."""
        sampled = {name: {"sampled": each} for name, each in self.estimates.items()}
        return (
            {name: self.shapley[name].intervals(**sampled.get(name, {})) for name in self.names},
            {name: self.left_out[name].intervals() for name in self.names},
        )


def _resampled(result: Result) -> Resampled:
    return resample(scorecard_of(result))


def _weights(result: Result) -> tuple[pd.DataFrame, pd.DataFrame]:
    totals = kernel_totals(result, level="kernels")
    return totals.to_frame().T, class_weights(result, shares=True, level="kernels")


def _mean(tables: tuple[pd.DataFrame, ...]) -> pd.DataFrame:
    """A kernel that a fold didn't choose has no weight there."""
    names = list(dict.fromkeys(name for table in tables for name in table))
    first, *rest = (table.reindex(columns=names, fill_value=0.0) for table in tables)
    return sum(rest, first) / len(tables)

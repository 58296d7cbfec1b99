"""A table of models on the same folds, with each one's paired difference from the current one."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.base.errors import WorkbenchError
from workbench.base.progress import Cancelled, Progress, held_at, silent
from workbench.base.read_only import ReadOnly
from workbench.base.threads import single_threaded_blas
from workbench.data import Dataset, ViewSet
from workbench.experiments.intervals import is_clear, known_metric
from workbench.experiments.leaderboard.entries import Entry, entries_for
from workbench.experiments.leaderboard.fold import Fold, views_of
from workbench.experiments.leaderboard.verdict import FLATTERY, verdict_of
from workbench.experiments.validation.cross_validation import opened
from workbench.experiments.validation.fold_runs import FoldRun
from workbench.experiments.validation.folds import DEFAULT_CV, Folds, folds_for
from workbench.scoring.folds import FoldScores
from workbench.scoring.scores import SCORES
from workbench.study.settings import Settings
from workbench.study.study import Study

METRICS = tuple(name for name, score in SCORES.items() if score.task == "classify")

_ENDS = ("value", "low", "high")
_MOST_NOTES = 2
_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False, repr=False)
class Leaderboard(ReadOnly):
    """Many models' scores on the same folds, as `leaderboard` returns them.

    Start with `table` and `verdict`. Every interval is a 95% one that allows for the overlap
    between folds.

    Attributes
    ----------
    study : Study
        The study whose data was divided.
    settings : Settings
        Those that every learner started from.
    folds : Folds
        The items on each side of each fold.
    entries : dict of str to Entry
        The models by name, each with its `title`.
    runs : dict of str to tuple of FoldRun
        What is kept of each model's finished folds. A model that failed has none.
    failures : dict of str to str
        Why a model could not be run.
    n_done : int
        How many folds have finished.
    reference : str
        The model that the others are compared with: that of `settings`.
    metrics : list of str
        The names of the scores.
    primary_metric : str
        The class-mean accuracy, which the methods use by default.
    is_finished : bool
        False for what `preview` gets before the last fold.
    note : str
        A few sentences on the folds, the baselines' columns and the intervals.
    warnings : list of str
        What to know about the data and the folds.

    Examples
    --------
    >>> from workbench import leaderboard
    >>> board = leaderboard("digits", cv=3, models="svm", kernels="pixels,ink", n_train=10)
    >>> sorted(board.table().index), board.reference
    (['skm', 'svm'], 'skm')
    >>> board.fold_scores().shape
    (3, 2)
    """

    study: Study
    settings: Settings
    folds: Folds
    entries: dict[str, Entry]
    runs: dict[str, tuple[FoldRun, ...]] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    n_done: int = 0

    @property
    def reference(self) -> str:
        """The model that the others are compared with."""
        return self.settings.model

    @property
    def primary_metric(self) -> str:
        """The metric to go by: the mean over classes of the share labelled rightly."""
        return "accuracy"

    @property
    def metrics(self) -> list[str]:
        """The names of the scores."""
        return list(METRICS)

    @property
    def is_finished(self) -> bool:
        """Whether every fold has run."""
        return self.n_done == len(self.folds)

    @property
    def warnings(self) -> list[str]:
        """What to know about the data and the folds, as sentences."""
        return [*self.study.dataset.warnings, *self.folds.warnings]

    @property
    def note(self) -> str:
        """How the folds were cut, what the baselines saw, and how the intervals were worked out."""
        dataset, columns = self.folds.dataset, "the principal coordinates of the kernels"
        if isinstance(dataset, ViewSet):
            views = [dataset.views[name] for name in views_of(self.study, self.settings.kernels)]
            columns = "the raw columns of the views"
            if any(view.similarity == "precomputed" for view in views):
                columns = (
                    "any raw columns, and the values against the training items of the kernels"
                )
        has_peers = not all(each.is_learner for each in self.entries.values())
        peers = f" The SVC, logistic regression and forest get {columns} that are on." * has_peers
        part = f" Only {self.n_done} of the {len(self.folds)} folds have finished."
        return (
            f"{self.folds.note} Whatever a model chooses, it chooses on each fold's training items."
            f"{peers} {self.folds.method}{part * (not self.is_finished)}"
        )

    def table(self, metric: str | None = None) -> pd.DataFrame:
        """Rank the models.

        Parameters
        ----------
        metric : str, optional
            One of `metrics`. By default it is `primary_metric`.

        Returns
        -------
        DataFrame
            A row for each model, the best first, with its `title` and its `kind`: "learner" or
            "baseline". `score` lies between `low` and `high`. `change` is the paired difference
            from the `reference`, between `change_low` and `change_high`, and is `clear` if those
            leave out zero. `seconds` is the mean time for a fold, in which cached kernels are free.
            `note` says why a model has no score, or what was capped.
        """
        name = known_metric(metric or self.primary_metric, self.metrics)
        rows = [self._row(model, name) for model in self.entries]
        table = pd.DataFrame(rows, pd.Index(self.entries, name="model"))
        table["clear"] = is_clear(table["change_low"], table["change_high"])
        return table.sort_values("score", ascending=False, kind="stable")

    def verdict(self, metric: str | None = None) -> str:
        """Say whether a baseline wins, and whether the gap is within noise.

        Parameters
        ----------
        metric : str, optional
            One of `metrics`. By default it is `primary_metric`.

        Returns
        -------
        str
            A few sentences. The last warns against picking the top row.
        """
        return f"{verdict_of(self.table(metric), self.reference)} {FLATTERY}"

    def scores(self) -> pd.DataFrame:
        """List every score of every model that ran.

        Returns
        -------
        DataFrame
            A row for each model, in the order of `table`, and a column for each metric.
        """
        rows = {
            model: {name: _ends(self._scores[model], name)[0] for name in self.metrics}
            for model in self.table().index
            if model in self._scores
        }
        return pd.DataFrame.from_dict(rows, "index", float).rename_axis("model")

    def fold_scores(self, metric: str | None = None) -> pd.DataFrame:
        """List one score fold by fold, as for a test of your own.

        Parameters
        ----------
        metric : str, optional
            One of `metrics`. By default it is `primary_metric`.

        Returns
        -------
        DataFrame
            A row for each fold, from 1, and a column for each model that ran. If some folds lack a
            class, these are the jackknife's pseudo-values, whose mean is the score.
        """
        name = known_metric(metric or self.primary_metric, self.metrics)
        columns = {model: each.overall[name] for model, each in self._scores.items()}
        return pd.DataFrame(columns, pd.RangeIndex(1, self.n_done + 1, name="fold"))

    def choices(self) -> pd.DataFrame:
        """List what each model chose for itself, such as the best view.

        Returns
        -------
        DataFrame
            A row for each model, setting and value, with the number of `folds` that chose it.
        """
        chosen = [
            (model, setting, "unset" if value is None else str(value))
            for model, runs in self.runs.items()
            for run in runs
            for setting, value in run.chosen.items()
        ]
        table = pd.DataFrame(chosen, columns=["model", "setting", "value"])
        return table.value_counts(sort=False).rename("folds").to_frame()

    @cached_property
    def _scores(self) -> dict[str, FoldScores]:
        score = self.folds.score
        return {model: score([r.probabilities for r in runs]) for model, runs in self.runs.items()}

    def _row(self, model: str, metric: str) -> dict[str, Any]:
        entry, runs, scores = self.entries[model], self.runs.get(model, ()), self._scores
        own, reference = scores.get(model), scores.get(self.reference)
        change = own - reference if own and reference and model != self.reference else None
        notes = list(dict.fromkeys(each for run in runs for each in run.warnings))[:_MOST_NOTES]
        return {
            "title": entry.title,
            "kind": "baseline" if entry.is_baseline else "learner",
            **dict(zip(("score", "low", "high"), _ends(own, metric), strict=True)),
            **dict(
                zip(("change", "change_low", "change_high"), _ends(change, metric), strict=True)
            ),
            "clear": False,
            "seconds": np.mean([run.seconds for run in runs]) if runs else np.nan,
            "note": self.failures.get(model) or " ".join(notes),
        }

    def __repr__(self) -> str:
        table = self.table()
        notes = [f"{model}: {note}" for model, note in table["note"].items() if note]
        shown = table.drop(columns=["title", "note", "clear"]).round(3).to_string()
        title = f"{self.primary_metric} on {self.study.dataset.name}, against {self.reference}"
        warnings = [f"Warning: {each}" for each in self.warnings]
        return "\n".join([title, shown, *notes, self.verdict(), self.note, *warnings])


def leaderboard(
    study: Study | str | Path | Dataset,
    settings: Settings | None = None,
    *,
    cv: Any = DEFAULT_CV,
    models: str | Iterable[str] | None = None,
    progress: Progress = silent,
    preview: Callable[[Leaderboard], None] | None = None,
    **changes: Any,
) -> Leaderboard:
    """Cross-validate every learner beside some plain baselines, on the same folds.

    The learners are the built-in ones and any from `add_learner`. Among them are the average
    kernel's. The other baselines are "best-view", which is the current learner on one view, and
    scikit-learn's "tuned-svc", "logistic-regression" and "random-forest" on the raw columns.
    Each model makes its choices on a fold's training items alone. One that fails gets a row that
    says why.

    Parameters
    ----------
    study : Study, str, Path or Dataset
        Data to classify: a study, or whatever opens one.
    settings : Settings, optional
        The settings to start from, as for `cross_validate`. Their `model` is the one that the
        others are compared with.
    cv : str, int, splitter or iterable, default="5x3"
        The folds, as for `cross_validate`.
    models : str or iterable of str, optional
        The models to run besides the current one, in a list or with commas. By default, all.
    progress : callable, optional
        Called with a stage's name and the fraction done. It cancels by raising.
    preview : callable, optional
        Called with the `Leaderboard` so far after each fold.
    **changes
        Settings to change, as for `Study.run`.

    Returns
    -------
    Leaderboard
        Its `table()` has the scores and the paired differences, and `verdict()` puts them in words.

    Raises
    ------
    WorkbenchError
        If a model is unknown, or `cross_validate` would refuse the data or the folds.

    Examples
    --------
    >>> from workbench import Study, leaderboard
    >>> study = Study("digits")
    >>> board = leaderboard(study, cv=3, models="logistic-regression", kernels="ink", n_train=10)
    >>> board.table().loc["logistic-regression", "kind"]
    'baseline'
    """
    study, settings = opened(study, settings, changes)
    entries = entries_for(settings, models)
    board = Leaderboard(study, settings, folds_for(study, settings, cv), entries)
    # A fold at a time, so that its kernels are made once and every table compares like with like.
    for number in range(len(board.folds)):
        with single_threaded_blas():
            board = _with_fold(board, Fold(board.folds, number, settings), progress)
        if preview is not None:
            preview(board)
    return board


def _with_fold(board: Leaderboard, fold: Fold, progress: Progress) -> Leaderboard:
    runs, failures, count = {}, dict(board.failures), len(board.folds)
    stops: list[Exception] = []

    def listened(stage: str, fraction: float) -> None:
        """Whatever the caller's callback raises is meant to stop the work, and is no failure."""
        try:
            progress(stage, fraction)
        except Exception as error:
            stops.append(error)
            raise

    for place, (model, entry) in enumerate(board.entries.items()):
        if model in failures:
            continue
        fraction = (board.n_done + place / len(board.entries)) / count
        report = held_at(listened, f"Fold {board.n_done + 1} of {count}", fraction)
        try:
            runs[model] = (*board.runs.get(model, ()), entry.run(fold, report))
        except Cancelled:
            raise
        except Exception as error:
            if stops:
                raise stops[0] from None
            failures[model] = _why(error, board.n_done + 1)
    return replace(board, runs=runs, failures=failures, n_done=board.n_done + 1)


def _why(error: Exception, fold: int) -> str:
    if isinstance(error, WorkbenchError):
        return f"It stopped in fold {fold}: " * (fold > 1) + str(error)
    _log.debug("A leaderboard's model failed", exc_info=error)
    return f"It failed in fold {fold} ({type(error).__name__}: {str(error).partition(chr(10))[0]})."


def _ends(scores: FoldScores | None, metric: str) -> list[float]:
    if scores is None:
        return [np.nan] * len(_ENDS)
    found = replace(scores, overall={metric: scores.overall[metric]}, by_class={}).intervals()
    return [float(getattr(found.overall[metric], end)) for end in _ENDS]

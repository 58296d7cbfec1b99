"""Choosing settings by cross-validation within the training images."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from workbench.base.arrays import plain_value
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress, held_at, silent
from workbench.experiments.intervals import known_metric
from workbench.experiments.validation.folds import edit_caveats
from workbench.scoring.caveats import EDITED
from workbench.study.auto_tuning import STAGE
from workbench.study.results import Result
from workbench.study.settings import FOLDS, TUNABLE, Settings, tunable
from workbench.study.study import Study

Grid = str | Iterable[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Tuning:
    """The outcome of a search by cross-validation, as `tune` returns it.

    Attributes
    ----------
    settings : Settings
        The settings given, with the best values put in.
    table : DataFrame
        A row for each candidate: its values, its score on each fold, and their `mean`.
    caveats : tuple of str
        What belongs beside those scores, as in `Result.caveats`.

    Examples
    --------
    >>> from workbench import Study, tune
    >>> study = Study("digits")
    >>> tuning = tune(study, study.settings(kernels="pixels", n_train=10), {"C": [0.001, 10]})
    >>> list(tuning.table)
    ['C', 'fold-1', 'fold-2', 'fold-3', 'mean']
    """

    settings: Settings
    table: pd.DataFrame
    caveats: tuple[str, ...] = ()


def tune(
    study: Study,
    settings: Settings,
    grid: Grid,
    *,
    metric: str | None = None,
    progress: Progress = silent,
) -> Tuning:
    """Choose settings by cross-validation on the training split. No test image takes part.

    Every combination of the candidates is tried on three folds, which never part the items of one
    image. Each fold fits its own vocabularies and bandwidths.

    Parameters
    ----------
    study : Study
        The data to run on.
    settings : Settings
        The values of all that is not tuned.
    grid : mapping, DataFrame, str or iterable of str
        Maps settings to their candidates: a list, a range or an array. A data frame does so by its
        columns. Names alone, such as "beta,gamma", get the candidates of `Settings.grid`.
    metric : str, optional
        The key of `Result.metrics` to maximise. By default it is the class-mean accuracy, or
        "segment_accuracy" for scenes that have boxes alone.
    progress : callable, optional
        Called with a stage's name and the fraction done.

    Returns
    -------
    Tuning
        Its `settings` have the best values put in, ready for `Study.run`.

    Raises
    ------
    WorkbenchError
        If the grid is empty, a candidate is out of range, a setting has no effect on this run, or
        the metric is unknown.

    Examples
    --------
    >>> from workbench import Study, tune
    >>> study = Study("digits")
    >>> tuning = tune(study, study.settings(n_train=10), {"kernels": ["ink", "pixels"]})
    >>> tuning.settings.kernels
    ('pixels',)
    """
    candidates = _candidates(grid, settings, study.task)
    combinations = [
        dict(zip(candidates, each, strict=True)) for each in product(*candidates.values())
    ]
    for values in combinations:
        study.settings(settings, **values)  # a faulty candidate fails before any training
    runs = list(product(FOLDS, combinations))
    scores: dict[str, list[float]] = {fold: [] for fold in FOLDS}
    for done, (fold, values) in enumerate(runs):
        report = held_at(progress, STAGE, done / len(runs))
        result = study.run(settings, evaluate_on=fold, progress=report, **values)
        name = known_metric(metric or default_metric(result), result.metrics)
        scores[fold].append(result.metrics[name])
    table = pd.DataFrame(combinations).assign(**scores, mean=pd.DataFrame(scores).mean(axis=1))
    best = combinations[int(table["mean"].fillna(0).idxmax())]
    return Tuning(study.settings(settings, **best), table, _caveats(result))


def _caveats(fold: Result) -> tuple[str, ...]:
    """One fold's, with the edits counted over all the training items, since each is tested too."""
    split = fold.samples.split
    sparse = [each for each in fold.caveats if not each.startswith(EDITED)]
    return (*sparse, *edit_caveats(fold.dataset, np.concatenate([split.train, split.test])))


def default_metric(result: Result) -> str:
    """The class-mean accuracy, unless no image has a mask to count pixels by."""
    return (
        "segment_accuracy"
        if np.isnan(result.metrics[result.primary_metric])
        else result.primary_metric
    )


def _candidates(grid: Grid, settings: Settings, task: str) -> dict[str, list[Any]]:
    if isinstance(grid, pd.DataFrame):
        grid = {str(name): grid[name].unique() for name in grid}
    if not isinstance(grid, Mapping):
        grid = {name: settings.grid(name) for name in tunable(grid)}
    listed = {name: _listed(values) for name, values in grid.items()}
    for name in listed:
        if idle := settings.why_idle(name, task):
            raise WorkbenchError(f"{idle}, so it can't be tuned.")
    if not listed or not all(listed.values()):
        raise WorkbenchError(
            f"Name at least one setting to tune, such as {', '.join(TUNABLE)}, with some values."
        )
    return listed


def _listed(values: Any) -> list[Any]:
    """Plain Python values from any collection, or from a single value."""
    listed = values if np.iterable(values) and not isinstance(values, str) else [values]
    return list(map(plain_value, listed))

"""Choosing settings by cross-validation within the training images."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import prod
from typing import Any

import pandas as pd

from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress, silent
from workbench.study.settings import FOLDS, Settings, option_named
from workbench.study.study import Study

GRIDS: dict[str, tuple[float | None, ...]] = {
    "beta": (0.1, 1.0, 10.0),
    "gamma": (None, 1.0, 10.0, 100.0, 1000.0),
    "n_votes": (5, 10, 15, 30),
    "C": (0.1, 1.0, 10.0, 100.0),
    "p": (1.0, 1.33, 2.0, 4.0),
    "crf_strength": (0.0, 0.5, 1.0, 2.0),
}


@dataclass(frozen=True)
class Tuning:
    settings: Settings
    """The settings given, with the best values put in."""
    table: pd.DataFrame
    """One row a candidate: its values, its score on each fold, and their `mean`."""


def tune(
    study: Study,
    settings: Settings,
    grid: Sequence[str] | Mapping[str, Sequence[Any]],
    *,
    metric: str | None = None,
    progress: Progress = silent,
) -> Tuning:
    """Try every combination on three folds, grouped by image. No test image takes part.

    `grid` maps settings to candidates, or names settings of `GRIDS`. `metric` defaults to the
    class-mean accuracy. Each fold fits its own vocabularies and bandwidths.
    """
    candidates = _candidates(grid, settings)
    combinations = [
        dict(zip(candidates, each, strict=True)) for each in product(*candidates.values())
    ]
    total = len(FOLDS) * prod(map(len, candidates.values()))
    scores: dict[str, list[float]] = {fold: [] for fold in FOLDS}

    def report(done: int, stage: str, fraction: float) -> None:
        progress("Cross-validating", done / total)

    for done, (fold, values) in enumerate(product(FOLDS, combinations)):
        result = study.run(
            settings,
            evaluate_on=fold,
            progress=partial(report, done),
            **values,
        )
        name = metric or result.headline
        if name not in result.metrics:
            raise WorkbenchError(
                f"metric must be one of {', '.join(result.metrics)}, not {name!r}."
            )
        scores[fold].append(result.metrics[name])
    table = pd.DataFrame(combinations).assign(**scores, mean=pd.DataFrame(scores).mean(axis=1))
    best = combinations[int(table["mean"].fillna(0).idxmax())]
    return Tuning(study.settings(settings, **best), table)


def _candidates(
    grid: Sequence[str] | Mapping[str, Sequence[Any]], settings: Settings
) -> Mapping[str, Sequence[Any]]:
    if not isinstance(grid, Mapping):
        names = ["n_votes" if name == "k" else name for name in grid]
        if unknown := [name for name in names if name not in GRIDS]:
            raise WorkbenchError(f"Can't tune {unknown[0]!r}. Choose from {', '.join(GRIDS)}.")
        grid = {name: GRIDS[name] for name in names}
    for name in grid:
        if settings.model not in option_named(name).models:
            raise WorkbenchError(f"{name} has no effect on {settings.model}, so it can't be tuned.")
        if name.startswith("crf") and not settings.oi:
            raise WorkbenchError(f"{name} has no effect while oi is off, so it can't be tuned.")
    if not grid or not all(grid.values()):
        raise WorkbenchError(f"Name at least one setting to tune, such as {', '.join(GRIDS)}.")
    return grid

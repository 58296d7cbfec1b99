"""`Settings.auto_tune`: a run chooses some of its own settings, on its training items."""

from collections.abc import Collection
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from workbench.base.arrays import Arrays
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress, held_at
from workbench.cache import MEMORY, cache_key, stored
from workbench.data.dataset import GivenSplit, ViewSet
from workbench.study import table_tuning
from workbench.study.design import StudyDesign
from workbench.study.kernels import kernels_for
from workbench.study.pipeline import run_pipeline
from workbench.study.results import Result
from workbench.study.samples import SampleSet, samples_for
from workbench.study.samples.folds import deal
from workbench.study.settings import OI, OPTIONS, TUNABLE, Settings
from workbench.study.stages import Stages

STAGE = "Cross-validating"
_STEPS = (
    [name for name in TUNABLE if name not in ("view_kernels", "n_votes", "crf_strength")],
    ["n_votes"],
    ["crf_strength"],
)


def auto_tuned(study: StudyDesign, settings: Settings, progress: Progress) -> Settings:
    """Choose the settings in `auto_tune`, by cross-validation on the training side.

    A table's kernels, C and p come first, by the quick searches of `table_tuning.py`. All else is
    tried on two folds. The learner's settings are chosen together, and then k, both on the votes
    alone. The CRF's strength comes last. The score is the class-mean accuracy of the items: for
    scenes, segments.

    Parameters
    ----------
    study : Study
        Only its training items are used.
    settings : Settings
        Their `auto_tune` names what to choose, and `Settings.grid` gives the values to try.
    progress : callable
        Called with a stage's name and the fraction done.

    Returns
    -------
    Settings
        With the best values put in. `auto_tune` keeps the names that were not chosen: those with
        no effect on this run, and all of them if the training items are too few to halve.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.base.progress import silent
    >>> from workbench.study.auto_tuning import auto_tuned
    >>> study = Study("digits")
    >>> asked = study.settings(kernels="ink", n_train=4, auto_tune="C")
    >>> chosen = auto_tuned(study, asked, silent)
    >>> chosen.C in asked.grid("C"), chosen.auto_tune
    (True, '')
    """

    def asked(step: Collection[str]) -> list[str]:
        names = settings.auto_tuned if settings.base_kernels else ()
        return [each for each in names if each in step and settings.reads(each)]

    if isinstance(study.dataset, ViewSet) and (names := asked(table_tuning.NAMES)):
        best = table_tuning.table_choice(study.dataset, settings, names, progress)
        settings = study.settings(settings, **best)
    for step in _STEPS:
        if names := asked(step):
            best = _best(study, settings, names, progress)
            left = ",".join(name for name in settings.auto_tuned if name not in best)
            settings = replace(settings, auto_tune=left, **best)
    return settings


def chosen_values(asked: Settings, used: Settings) -> str:
    """What a run chose for itself, in words.

    Parameters
    ----------
    asked, used : Settings
        Those given to `Study.run`, and those of its result.

    Returns
    -------
    str
        Such as "beta=10, gamma=unset". Empty if it chose nothing.
    """
    values = {name: getattr(used, name) for name in asked.auto_tuned if name not in used.auto_tuned}
    return ", ".join(f"{name}={in_words(value)}" for name, value in values.items())


def in_words(value: str | float | None) -> str:
    """A setting's chosen value, as it is shown."""
    return "unset" if value is None else value if isinstance(value, str) else f"{value:g}"


def _best(
    study: StudyDesign, settings: Settings, names: list[str], progress: Progress
) -> dict[str, Any]:
    samples = samples_for(study.dataset, settings, progress)
    kernels = kernels_for(samples, settings, progress)
    trial = replace(settings, auto_tune="", n_train=None, evaluate_on="test")
    if OPTIONS[names[0]].stage == "model":
        without_crf = tuple(name for name in settings.kernels if name != OI)
        trial = replace(trial, kernels=without_crf, smoothing=False, crf_strength=0.0)
    grid = product(*(settings.grid(name) for name in names))
    candidates: list[dict[str, Any]] = [dict(zip(names, values, strict=True)) for values in grid]
    trials = [replace(trial, **values) for values in candidates]

    def score() -> Arrays:
        halves = _halves(study, samples, settings.seed)
        if not all(_can_learn(half, trial, held_at(progress, STAGE, 0.0)) for half in halves):
            return {}
        runs, scores = list(product(halves, trials)), []
        for number, (half, each) in enumerate(runs):
            result = run_pipeline(half, each, Stages(held_at(progress, STAGE, number / len(runs))))
            scores.append(_class_mean_accuracy(result))
        return {"means": np.nan_to_num(scores).reshape(len(halves), -1).mean(axis=0)}

    inputs = samples.key, [each.key for each in kernels.values()], settings.learner.key
    key = cache_key("tuning", inputs, trials)
    scores = stored(key, score)
    return candidates[int(scores["means"].argmax())] if scores else {}


def _class_mean_accuracy(result: Result) -> float:
    """Not the paper's recall, which a model that scatters its labels at random can win."""
    name = "segment_accuracy" if result.dataset.task == "localize" else "accuracy"
    return float(result.class_scores()[name].mean())


def _can_learn(half: StudyDesign, settings: Settings, progress: Progress) -> bool:
    """Half of a very small set may be empty, or show one class only."""
    try:
        samples_for(half.dataset, settings, progress)
    except WorkbenchError:
        return False
    return True


def _halves(study: StudyDesign, samples: SampleSet, seed: int) -> list[StudyDesign]:
    """Two studies of the training items alone, each of which tests on what the other trains on."""

    def cut() -> tuple[SampleSet, list[StudyDesign]]:
        train = samples.split.train
        folds = deal(study.dataset, train, seed, n_folds=2)
        splits = (GivenSplit(train[folds != k], train[:0], train[folds == k]) for k in range(2))
        return samples, [StudyDesign(replace(study.dataset, given_split=each)) for each in splits]

    # The entry holds the samples, so that its id is never another's.
    return MEMORY.get((id(samples), "halves"), cut)[1]

"""The stages of one run, each of which is looked up before it is computed.

items → kernels → model → votes → smoothing → CRF → label map and objects → scores
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from workbench.base.arrays import Array
from workbench.scoring.scorecard import ClassifyScorecard
from workbench.study.design import StudyDesign
from workbench.study.kernel_features import features_of
from workbench.study.kernels import kernels_for
from workbench.study.learners import Model, Training, fit_model, predict
from workbench.study.learners.training import PREVIEW_ITEMS
from workbench.study.localize.evaluation import evaluator_for
from workbench.study.localize.labelling import LabelMap
from workbench.study.localize.objects import Detections
from workbench.study.localize.postprocessing import postprocessor_for
from workbench.study.localize.smoothing import merged_for
from workbench.study.results import ClassifyResult, LocalizeResult, Result
from workbench.study.samples import SegmentSamples, samples_for
from workbench.study.settings import Settings
from workbench.study.stages import Stages

_WORTH_A_PREVIEW = 5000  # test items; fewer are scored in no time


def run_pipeline(study: StudyDesign, settings: Settings, stages: Stages) -> Result:
    """Train and score, with settings that are already complete."""
    dataset, progress = study.dataset, stages.progress
    first = "segments" if study.task == "localize" else "split"
    samples = stages.timed(first, lambda: samples_for(dataset, settings, progress))
    kernels = stages.timed("kernels", lambda: kernels_for(samples, settings, progress))
    merged = None
    if isinstance(samples, SegmentSamples) and settings.smoothing and kernels:
        merged = stages.timed("merging", lambda: merged_for(samples, settings, progress))

    def provisional(model: Model, is_preview: bool = False) -> Result:
        parts: dict[str, Any] = {"study": study, "settings": settings, "samples": samples}
        parts |= {"kernels": kernels, "model": model, "is_preview": is_preview}
        if not isinstance(samples, SegmentSamples):
            return ClassifyResult(**parts)
        postprocessor = postprocessor_for(samples, settings, kernels)
        return LocalizeResult(postprocessor=postprocessor, merged=merged, **parts)

    specs, n_classes = study.catalog.specs, len(samples.classes)
    training = Training(kernels, specs, samples.items, n_classes, settings, progress)
    reads = samples.key, *(each.key for each in kernels.values()), settings.of_stages("model")
    model = stages.cached("model", lambda: _fit(training, settings, stages, provisional), reads)
    votes = stages.cached("votes", lambda: _vote(provisional(model), stages))
    result = stages.recalled(
        "result", lambda: scored(provisional(model), votes, stages), id(dataset), settings
    )
    return replace(result, study=study, seconds=stages.seconds)


def scored(result: Result, votes: Array, stages: Stages) -> Result:
    """A provisional result, finished from its model's votes on the test items."""
    stages.progress("Scoring", 0.0)
    if isinstance(result, LocalizeResult):
        return _score_scenes(result, votes, stages)
    return _score_items(result, votes)


def _fit(
    training: Training, settings: Settings, stages: Stages, provisional: Callable[..., Result]
) -> Model:
    """The preview is a quick fit on few items. Failing that, a solver may show an early iterate."""

    def show(model: Model) -> None:
        stages.show(partial(provisional, model, is_preview=True))

    # A map on exact kernel rows has a column for every fitted item, so none can be left out.
    maps_rows = settings.learner.needs_gram(settings) or settings.reads("C")  # as any SVM does
    can_subsample = settings.compress or not maps_rows
    if stages.wants_preview and can_subsample and len(training.labels) >= 2 * PREVIEW_ITEMS:
        show(fit_model(training.for_preview()))
    return fit_model(replace(training, preview=show if stages.wants_preview else None))


def _vote(result: Result, stages: Stages) -> Array:
    items = result.samples.items
    if len(items) - items.n_train > _WORTH_A_PREVIEW:
        stages.show(lambda: result)
    return predict(result.model, features_of(result.kernels, items.test), stages.progress)


def _score_items(result: Result, votes: Array) -> Result:
    items = result.samples.items
    scorecard = ClassifyScorecard.of(items.labels[items.test], votes, items.groups[items.test])
    return replace(result, probabilities=votes, scorecard=scorecard)


def _score_scenes(result: LocalizeResult, votes: Array, stages: Stages) -> Result:
    evaluator, postprocessor = evaluator_for(result.samples), result.postprocessor
    if result.merged is not None:
        smooth = partial(result.merged.smooth, votes, slice(None), result.model, result.kernels)
        votes = stages.timed("smoothing", smooth)
    final = stages.timed("crf", lambda: postprocessor.in_context(evaluator.batch, votes))
    stages.progress("Scoring", 0.5)

    def label() -> tuple[LabelMap, Detections]:
        features = features_of(result.kernels, result.samples.items.test)
        boxes = postprocessor.boxes(features, evaluator.batch.segmentations)
        return postprocessor.label(evaluator.batch, final, boxes)

    painted, found = stages.timed("objects", label)
    scorecard = stages.timed("scores", lambda: evaluator.score(final, painted.labels, found))
    return replace(
        result, probabilities=final, label_map=painted, detections=found, scorecard=scorecard
    )

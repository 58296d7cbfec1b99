"""Everything after the votes and the smoothing: the CRF, the label map and the objects."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from workbench.base.arrays import Array
from workbench.base.threads import parallel_map
from workbench.cache.memory import SHARED
from workbench.study.kernel_features import FeatureBatch, KernelFeatures
from workbench.study.localize.box_regression import BoxRegression, box_regression_for
from workbench.study.localize.context import Context, context_for
from workbench.study.localize.instances import objects_by_instance
from workbench.study.localize.labelling import BALANCED, POOLED, LabelMap, belief_steps, label_map
from workbench.study.localize.objects import Detections, objects_by_overlap, objects_by_vote
from workbench.study.localize.superpixel_batch import SuperpixelBatch
from workbench.study.samples import SegmentSamples
from workbench.study.samples.segmentation import ImageSegmentation
from workbench.study.settings import Settings


@dataclass(frozen=True)
class Postprocessor:
    """The fitted steps that turn segments' distributions into a label map and objects.

    Attributes
    ----------
    settings : Settings
        Those of the "labels" stage are read.
    context : Context
        The CRF, which is used only if `settings.oi`.
    shares : ndarray of shape (n_classes,)
        Each class's share of the training pixels.
    background : int
        The class that is never an object, or -1.
    box_regression : BoxRegression or None
        What tells objects apart, if `settings.objects` is "instances".
    """

    settings: Settings
    context: Context = field(metadata=SHARED)
    shares: Array
    background: int
    box_regression: BoxRegression | None = field(default=None, metadata=SHARED)

    def in_context(self, batch: SuperpixelBatch, probabilities: Array) -> Array:
        """Revise (n_segments, n_classes) distributions by the CRF, if it is on."""
        if not self.settings.oi:
            return probabilities
        spans = zip(batch.segment_spans, batch.segmentations, strict=True)
        return np.vstack(
            [self.context.revise(probabilities[span], each, self.settings) for span, each in spans]
        )

    @property
    def balancing_shares(self) -> Array:
        """The `shares` by which the label map favours rare classes."""
        shares = self.shares.copy()
        if self.background >= 0:
            # Discounted for its size, background would lose nearly all its pixels to objects.
            shares[self.background] = np.median(np.delete(shares, self.background))
        return shares

    def boxes(
        self, features: FeatureBatch, segmentations: Sequence[ImageSegmentation]
    ) -> Array | None:
        """The box that each of some photographs' segments predicts, if objects need those."""
        regression = self.box_regression
        return None if regression is None else regression.boxes(features, segmentations)

    def label(
        self, batch: SuperpixelBatch, probabilities: Array, boxes: Array | None = None
    ) -> tuple[LabelMap, Detections]:
        """The label map and the objects, from the segments' distributions and `boxes`."""
        shares = self.balancing_shares

        def paint(rows: slice) -> tuple[Array, Array, Array | None]:
            steps = belief_steps(batch, probabilities, shares, self.settings, rows)
            part, beliefs = label_map(steps), steps.get(BALANCED, steps[POOLED])
            scaled = None if boxes is None else beliefs / beliefs.sum(axis=1, keepdims=True)
            return part.labels, part.confidences, scaled

        labels, confidences, scaled = zip(*parallel_map(paint, batch.blocks()), strict=True)
        painted = LabelMap(np.concatenate(labels), np.concatenate(confidences))
        if self.settings.objects == "overlap":
            found = objects_by_overlap(batch, probabilities)
        elif boxes is None:
            found = objects_by_vote(batch, painted)
        else:
            beliefs = np.concatenate(scaled)
            found = objects_by_instance(batch, probabilities, beliefs, boxes, self.background)
        return painted, found.where(found.labels != self.background)

    def scene(
        self,
        segmentation: ImageSegmentation,
        votes: Array,
        smoothed: Array | None,
        features: FeatureBatch | None = None,
    ) -> "ScenePrediction":
        """One photograph's steps, from its segments' votes, any smoothing, and their features."""
        steps = {"vote": votes} | ({} if smoothed is None else {"smoothing": smoothed})
        batch = SuperpixelBatch.of([segmentation])
        if self.settings.oi:
            steps["crf"] = self.in_context(batch, list(steps.values())[-1])
        boxes = None if features is None else self.boxes(features, [segmentation])
        return ScenePrediction(segmentation, steps, batch, self, boxes)


@dataclass(frozen=True)
class ScenePrediction:
    """One photograph's labelling, step by step."""

    segmentation: ImageSegmentation
    steps: dict[str, Array]
    """The segments' distributions after "vote", and "smoothing" and "crf" where those are on."""
    batch: SuperpixelBatch
    postprocessor: Postprocessor
    boxes: Array | None = None
    """The corners that each segment predicts for its object, if objects are instances."""

    def labelled(self, step: str | None = None) -> tuple[LabelMap, Detections]:
        """The superpixels' labels and the objects, had the pipeline ended at `step`."""
        probabilities = self.steps[step or list(self.steps)[-1]]
        return self.postprocessor.label(self.batch, probabilities, self.boxes)


def postprocessor_for(
    samples: SegmentSamples, settings: Settings, kernels: Mapping[str, KernelFeatures]
) -> Postprocessor:
    """Fit what comes after the votes to the training photographs."""
    background = len(samples.classes) - 1 if samples.dataset.has_background else -1
    regression = box_regression_for(samples, kernels) if settings.objects == "instances" else None
    return Postprocessor(
        settings, context_for(samples, settings), samples.pixel_shares(), background, regression
    )

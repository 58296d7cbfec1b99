"""Where a segment's object ends: a ridge regression from the kernels to the four sides of its box.

It needs boxes alone to learn from, and it is the same whichever learner labels the segments.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from workbench.base.arrays import Array
from workbench.base.threads import blocks, parallel_map
from workbench.cache import MEMORY
from workbench.study.kernel_features import FeatureBatch, KernelFeatures
from workbench.study.learners.model import Encoder
from workbench.study.samples import SegmentSamples
from workbench.study.samples.segmentation import ImageSegmentation

_EXAMPLES = 12_000
_RIDGE = 1e-4
_LEAST_REACH = 0.03  # as a root, like the regression's outputs


@dataclass(frozen=True)
class BoxRegression:
    """Predicts how far a segment's centre is from each side of its object's box.

    Attributes
    ----------
    encoder : Encoder
        From the kernels' coordinates to the roots of the four distances, less the intercept. They
        are shares of the photograph's longer side.
    intercept : ndarray of shape (4,)
        For the left, the top, the right and the bottom.
    """

    encoder: Encoder
    intercept: Array

    def boxes(self, features: FeatureBatch, segmentations: Sequence[ImageSegmentation]) -> Array:
        """(n_segments, 4): the corners that some photographs' segments predict, in their pixels."""
        sizes = np.repeat(
            [each.size[::-1] for each in segmentations],
            [len(each.segment_areas) for each in segmentations],
            axis=0,
        )
        reach = (self.encoder(features) + self.intercept).clip(_LEAST_REACH) ** 2
        centres = np.vstack([_centres(each) for each in segmentations])
        corners = centres + reach * sizes.max(axis=1, keepdims=True) * (-1, -1, 1, 1)
        return corners.clip(0, np.tile(sizes, 2)).astype(np.float32)


def box_regression_for(
    samples: SegmentSamples, kernels: Mapping[str, KernelFeatures]
) -> BoxRegression | None:
    """Fit it to the training segments that lie in an object, if there are any, or recall it."""
    items, targets, weights = MEMORY.get((samples.key, "box examples"), lambda: _examples(samples))

    def fit() -> BoxRegression:
        shrink = {name: np.float32(each.variance**-0.5) for name, each in kernels.items()}
        X = np.hstack([each.coordinates[items] * shrink[name] for name, each in kernels.items()])
        centre, mean = weights @ X, weights @ targets
        X -= centre
        X *= (roots := np.sqrt(weights)[:, None])
        gram = np.add.reduce(parallel_map(lambda rows: X[rows].T @ X[rows], blocks(len(X), 3000)))
        ridged = gram + _RIDGE * np.eye(len(gram))
        slopes = np.linalg.solve(ridged, X.T @ (roots * (targets - mean))).astype(np.float32)
        ends = np.cumsum([each.coordinates.shape[1] for each in kernels.values()])
        maps = {
            n: part * shrink[n] for n, part in zip(kernels, np.split(slopes, ends), strict=False)
        }
        return BoxRegression(Encoder(maps, on_rows=False, summed=True), mean - centre @ slopes)

    if not kernels or not len(items):
        return None
    return MEMORY.get((samples.key, "box regression", *(k.key for k in kernels.values())), fit)


def _examples(samples: SegmentSamples) -> tuple[Array, Array, Array]:
    """Training items, their four targets, and weights that keep large objects from ruling."""
    parts = [_examples_in(samples, photo) for photo in samples.split.train.tolist()]
    items, targets, weights = map(np.concatenate, zip(*parts, strict=True))
    kept = np.sort(np.random.default_rng(0).permutation(len(items))[:_EXAMPLES])
    weights = weights[kept] / (weights[kept].sum() or 1)
    return items[kept], targets[kept].astype(np.float32), weights.astype(np.float32)


def _examples_in(samples: SegmentSamples, photo: int) -> tuple[Array, Array, Array]:
    """A segment's object is the smallest of its class that holds most of it."""
    truth, segmentation, span = (
        samples.truths[photo],
        samples.segmentations[photo],
        samples.span(photo),
    )
    items = span.start + np.flatnonzero(samples.items.segments[span] >= 0)
    segments = samples.items.segments[items]
    shared = (csr_array(segmentation.working.members[segments]) @ truth.covered.T).toarray()
    holds = (shared > segmentation.segment_areas[segments, None] / 2) & ~truth.difficult
    holds &= np.equal.outer(samples.items.labels[items], truth.labels)
    if not (inside := holds.any(axis=1)).any():
        return items[:0], np.zeros((0, 4)), np.zeros(0)
    objects = np.where(holds[inside], truth.covered.sum(axis=1), np.inf).argmin(axis=1)
    boxes = truth.boxes[objects]
    corners = np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]])
    reach = (corners - _centres(segmentation)[segments[inside]]) * (-1, -1, 1, 1)
    targets = np.sqrt((reach / segmentation.size.max()).clip(_LEAST_REACH**2))
    return items[inside], targets, np.bincount(objects)[objects] ** -0.5


def _centres(segmentation: ImageSegmentation) -> Array:
    """(n_segments, 4): the x and y of each segment's box, twice."""
    boxes = segmentation.segment_boxes
    return np.tile((boxes[:, :2] + boxes[:, 2:]) / 2, 2)

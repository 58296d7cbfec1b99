"""A test split's truth, laid out once, and the scorecard of a labelling against it."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from scipy.sparse import block_diag, coo_array, csr_array

from workbench.base.arrays import Array
from workbench.cache import MEMORY
from workbench.cache.memory import SHARED
from workbench.scoring.coco import coco_outcomes
from workbench.scoring.detection import IGNORED, Boxes, match
from workbench.scoring.scorecard import LocalizeScorecard, Tally
from workbench.study.localize.context import object_counts
from workbench.study.localize.objects import Detections
from workbench.study.localize.superpixel_batch import SuperpixelBatch
from workbench.study.samples import SegmentSamples


@dataclass(frozen=True)
class Evaluator:
    """The truth of the test photographs, laid out so that any labelling is quick to score.

    Attributes
    ----------
    samples : SegmentSamples
        The split and the segments.
    batch : SuperpixelBatch
        The test photographs' superpixels.
    pixels : sparse array of shape (n_superpixels, n_classes)
        How many pixels of each true class a superpixel has. Images with boxes alone have none.
    truth : Boxes
        The true objects.
    difficult : ndarray of shape (n_objects,)
        Whether each is marked as difficult, and so counts nowhere.
    objects : ndarray of shape (n_photos, n_classes)
        How many true objects there are, without the difficult ones.
    covered : sparse array of shape (n_objects, n_superpixels)
        How many pixels each true object has in each superpixel.
    has_masks : ndarray of shape (n_photos,)
        Whether all of a photograph's objects are known by their masks.
    """

    samples: SegmentSamples = field(metadata=SHARED)
    batch: SuperpixelBatch
    pixels: coo_array
    truth: Boxes
    difficult: Array
    objects: Array
    covered: csr_array
    has_masks: Array

    def pixel_tally(self, labels: Array) -> Tally:
        """Count the pixels, given each superpixel's predicted class."""
        superpixels, truth, areas = self.pixels.row, self.pixels.col, self.pixels.data
        images, predicted = self.batch.images[superpixels], labels[superpixels]
        return Tally.count(images, truth, predicted, self.objects.shape, areas)

    def score(self, probabilities: Array, labels: Array, found: Detections) -> LocalizeScorecard:
        """Score the segments' probabilities, the superpixels' labels and the objects found."""
        items = self.samples.items
        images = np.searchsorted(self.samples.split.test, items.origins[items.test])
        predicted = probabilities.argmax(axis=1)
        judged = found, found.scores, self.truth, self.difficult
        by_mask = coco_outcomes(*judged, partial(self._mask_overlaps, found))
        by_mask[~self.has_masks[found.images]] = IGNORED
        return LocalizeScorecard(
            pixels=self.pixel_tally(labels),
            segments=Tally.count(images, items.labels[items.test], predicted, self.objects.shape),
            objects=self.objects,
            found=replace(found, members=None),
            scores=found.scores,
            outcomes=match(*judged),
            box_outcomes=coco_outcomes(*judged),
            mask_outcomes=by_mask,
            has_masks=self.has_masks,
        )

    def _mask_overlaps(
        self, found: Detections, detections: Array, objects: Array
    ) -> tuple[Array, Array, Array]:
        assert found.members is not None
        shared = (found.members @ self.covered.T)[detections, objects] if len(objects) else objects
        pixels = self.batch.areas.astype(float).round()  # an empty superpixel has a token area
        return shared, (found.members @ pixels)[detections], self.covered.sum(axis=1)[objects]

    def ceiling(self) -> Tally:
        """The pixels' tally if every segment were given the class that most of it shows."""
        return self.pixel_tally(self.batch.best_labels(self.pixels))


def evaluator_for(samples: SegmentSamples) -> Evaluator:
    """Lay out the truth of the test photographs, or recall it."""

    def lay_out() -> Evaluator:
        photos = samples.split.test.tolist()
        truths = [samples.truths[photo] for photo in photos]
        truth = Boxes(
            np.repeat(np.arange(len(photos)), [len(each.labels) for each in truths]),
            np.concatenate([each.labels for each in truths]),
            np.vstack([each.boxes for each in truths]),
        )
        return Evaluator(
            samples=samples,
            batch=SuperpixelBatch.of([samples.segmentations[photo] for photo in photos]),
            pixels=coo_array(np.vstack([each.counts * (not each.boxes_only) for each in truths])),
            truth=truth,
            difficult=np.concatenate([each.difficult for each in truths]),
            objects=object_counts(samples, photos, difficult=False),
            covered=csr_array(block_diag([each.covered for each in truths]), dtype=float),
            has_masks=np.array([each.has_masks for each in truths]),
        )

    return MEMORY.get((samples.key, "evaluator"), lay_out)

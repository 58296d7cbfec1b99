"""A test split's truth, laid out once, and the scorecard of a labelling against it."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from scipy.sparse import block_diag, coo_array, csr_array

from workbench.base.arrays import Array
from workbench.cache import MEMORY
from workbench.cache.memory import SHARED
from workbench.data.strokes import are_strokes
from workbench.scoring.caveats import MOSTLY_LABELLED, ON_STROKES, on_labelled_pixels
from workbench.scoring.coco import coco_outcomes
from workbench.scoring.detection import IGNORED, Boxes, match
from workbench.scoring.scorecard import LocalizeScorecard, Tally
from workbench.study.localize.context import object_counts
from workbench.study.localize.objects import Detections
from workbench.study.localize.superpixel_batch import SuperpixelBatch
from workbench.study.samples import SegmentSamples

_WHOLLY_PAINTED = 0.9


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
    labelled : float
        The share of the pixels that have a label.
    on_strokes : bool
        Whether those are brush strokes. No object is then to be found, and no detection counts.
    """

    samples: SegmentSamples = field(metadata=SHARED)
    batch: SuperpixelBatch
    pixels: coo_array
    truth: Boxes
    difficult: Array
    objects: Array
    covered: csr_array
    has_masks: Array
    labelled: float = 1.0
    on_strokes: bool = False

    @property
    def caveats(self) -> list[str]:
        """What to say of scores on this truth, if it is sparse."""
        if self.on_strokes:
            return [ON_STROKES]
        return [on_labelled_pixels(self.labelled)] if self.labelled < MOSTLY_LABELLED else []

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
        by_voc, by_box = match(*judged), coco_outcomes(*judged)
        for outcomes in (by_voc, by_box, by_mask) if self.on_strokes else ():
            outcomes[:] = IGNORED
        return LocalizeScorecard(
            pixels=self.pixel_tally(labels),
            segments=Tally.count(images, items.labels[items.test], predicted, self.objects.shape),
            objects=self.objects,
            found=replace(found, members=None),
            scores=found.scores,
            outcomes=by_voc,
            box_outcomes=by_box,
            mask_outcomes=by_mask,
            has_masks=self.has_masks,
            on_strokes=self.on_strokes,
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
        labelled, on_strokes = _coverage(samples)
        return Evaluator(
            samples=samples,
            batch=SuperpixelBatch.of([samples.segmentations[photo] for photo in photos]),
            pixels=coo_array(np.vstack([each.counts * (not each.boxes_only) for each in truths])),
            truth=truth,
            difficult=np.concatenate([each.difficult for each in truths]) | on_strokes,
            objects=object_counts(samples, photos, difficult=False) * (not on_strokes),
            covered=csr_array(block_diag([each.covered for each in truths]), dtype=float),
            has_masks=np.array([each.has_masks for each in truths]),
            labelled=labelled,
            on_strokes=on_strokes,
        )

    return MEMORY.get((samples.key, "evaluator"), lay_out)


def _coverage(samples: SegmentSamples) -> tuple[float, bool]:
    """The labelled share of the test pixels, and whether it is strokes. Boxes count in neither."""
    photos = [
        photo for photo in samples.split.test.tolist() if not samples.truths[photo].boxes_only
    ]
    if not photos:
        return 1.0, False
    shares = [samples.truths[n].counts.sum() / samples.segmentations[n].size.prod() for n in photos]
    labelled, scenes = float(np.mean(shares)), [samples.dataset.photos[n] for n in photos]
    if samples.dataset.format == "project":  # painted from nothing, so there is no need to guess
        return labelled, labelled < _WHOLLY_PAINTED
    key = "strokes", *(scene.fingerprint for scene in scenes)
    return labelled, labelled < MOSTLY_LABELLED and MEMORY.get(key, partial(are_strokes, scenes))

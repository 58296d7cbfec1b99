"""A test split's truth, laid out once, and the scorecard of a labelling against it."""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import coo_array

from workbench.base.arrays import Array
from workbench.scoring.detection import Boxes, match
from workbench.scoring.scorecard import LocalizeScorecard, Tally
from workbench.study.cache import MEMORY
from workbench.study.cache.memory import SHARED
from workbench.study.localize.context import object_counts
from workbench.study.localize.objects import Detections
from workbench.study.localize.sheet import Sheet
from workbench.study.sources import SegmentSource


@dataclass(frozen=True)
class Examiner:
    source: SegmentSource = field(metadata=SHARED)
    sheet: Sheet
    pixels: coo_array
    """(n_superpixels, n_classes) true pixels. Images with boxes alone have none."""
    truth: Boxes
    difficult: Array
    objects: Array

    def pixel_tally(self, labels: Array) -> Tally:
        cells = self.sheet.images[self.pixels.row] * self.objects.shape[1] + self.pixels.col
        right = self.pixels.data * (labels[self.pixels.row] == self.pixels.col)
        counts = (np.bincount(cells, each, self.objects.size) for each in (right, self.pixels.data))
        return Tally(*(each.reshape(self.objects.shape) for each in counts))

    def score(self, probabilities: Array, labels: Array, found: Detections) -> LocalizeScorecard:
        items = self.source.items
        images = np.searchsorted(self.source.split.test, items.origins[items.test])
        predicted = probabilities.argmax(axis=1)
        return LocalizeScorecard(
            pixels=self.pixel_tally(labels),
            segments=Tally.count(images, items.labels[items.test], predicted, self.objects.shape),
            objects=self.objects,
            found=found,
            scores=found.scores,
            outcomes=match(found, found.scores, self.truth, self.difficult),
        )

    def ceiling(self) -> Tally:
        """The pixels' tally if every segment were given the class that most of it shows."""
        covers = self.sheet.cover.copy() > 0  # comparing sorts a sparse matrix in place
        shown = (covers.T @ self.pixels.tocsr()).toarray()
        perfect = np.eye(shown.shape[1], dtype=np.float32)[shown.argmax(axis=1)]
        return self.pixel_tally((self.sheet.cover @ perfect).argmax(axis=1))


def examiner_for(source: SegmentSource) -> Examiner:
    def lay_out() -> Examiner:
        photos = source.split.test.tolist()
        answers = [source.answers[photo] for photo in photos]
        truth = Boxes(
            np.repeat(np.arange(len(photos)), [len(each.labels) for each in answers]),
            np.concatenate([each.labels for each in answers]),
            np.vstack([each.boxes for each in answers]),
        )
        return Examiner(
            source=source,
            sheet=Sheet.of([source.outlines[photo] for photo in photos]),
            pixels=coo_array(np.vstack([each.counts * (not each.boxes_only) for each in answers])),
            truth=truth,
            difficult=np.concatenate([each.difficult for each in answers]),
            objects=object_counts(source, photos, difficult=False),
        )

    return MEMORY.get((source.key, "examiner"), lay_out)

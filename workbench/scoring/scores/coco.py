"""COCO's average precision (AP), of the objects' boxes and of their masks.

Conventions
-----------
- `workbench.scoring.coco` says which detections are right, and defines AP.
- Each is a mean over the classes that have an object.
- Masks are scored only in the images in which every object has one.
"""

from functools import partial
from typing import Literal

import numpy as np

from workbench.base.arrays import Array
from workbench.scoring.coco import IOUS, coco_average_precisions
from workbench.scoring.counts import Counts
from workbench.scoring.score import Score


def _average_precision(counts: Counts, field: str, n_ious: int) -> Array:
    card, objects = counts.scorecard, counts.total
    found = np.full(objects.shape, np.nan)
    if (outcomes := getattr(card, field)) is None:
        return found
    ranked = np.lexsort((card.found.images, -card.scores))
    labels = card.found.labels[ranked]
    for label in np.flatnonzero(objects.any(axis=0)):
        own = ranked[labels == label]
        found[:, label] = coco_average_precisions(
            outcomes[own, :n_ious], card.found.images[own], counts.weights, objects[:, label]
        )
    return found


def _score(shape: str, tally: Literal["detections", "masks"], at_half: bool) -> Score:
    plural = {"box": "boxes", "mask": "masks"}[shape]
    overlap = "at 50% overlap" if at_half else "over overlaps from 50% to 95%"
    return Score(
        f"{shape}_ap{'50' * at_half}",
        f"{shape.title()} AP{'50' * at_half}",
        f"COCO's average precision of the objects' {plural}, {overlap}.",
        task="localize",
        tally=tally,
        by_class=partial(
            _average_precision, field=f"{shape}_outcomes", n_ious=1 if at_half else len(IOUS)
        ),
        has_tile=False,
    )


BOX_AP = _score("box", "detections", at_half=False)
BOX_AP50 = _score("box", "detections", at_half=True)
MASK_AP = _score("mask", "masks", at_half=False)
MASK_AP50 = _score("mask", "masks", at_half=True)

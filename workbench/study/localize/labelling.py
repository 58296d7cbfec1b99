"""The label map: each superpixel's class, from the segments that cover it."""

from dataclasses import dataclass

import numpy as np

from workbench.base.arrays import Array
from workbench.study.localize.sheet import Sheet
from workbench.study.settings import Settings

_REFINING_ROUNDS = 3


@dataclass(frozen=True)
class LabelMap:
    labels: Array
    confidences: Array
    """The segments' mean probability for the label given. One entry a superpixel, as `labels`."""


def label_map(sheet: Sheet, probabilities: Array, shares: Array, settings: Settings) -> LabelMap:
    """`shares` holds each class's share of the training pixels."""
    painted = sheet.cover @ probabilities
    evidence = painted * (shares**-settings.balance).astype(np.float32)
    beliefs = evidence
    # Mean field on a Potts model, whose bonds are weak across edges in the picture.
    for _ in range(_REFINING_ROUNDS if settings.refine else 0):
        support = sheet.bonds @ (beliefs / beliefs.sum(axis=1, keepdims=True))
        support *= np.float32(settings.refine)
        beliefs = evidence * np.exp(np.minimum(support, 60, out=support), out=support)
    labels = beliefs.argmax(axis=1)
    return LabelMap(labels, painted[np.arange(len(labels)), labels])

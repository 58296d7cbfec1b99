"""The label map: each superpixel's class, from the segments that cover it."""

from dataclasses import dataclass

import numpy as np

from workbench.base.arrays import Array
from workbench.study.localize.superpixel_batch import SuperpixelBatch
from workbench.study.settings import Settings

POOLED, BALANCED, REFINED = "pooled", "balanced", "refined"

_REFINING_ROUNDS = 3


@dataclass(frozen=True)
class LabelMap:
    """A class for each superpixel.

    Attributes
    ----------
    labels : ndarray of shape (n_superpixels,)
        Class indices.
    confidences : ndarray of shape (n_superpixels,)
        The weighted mean probability that the covering segments give to that class.
    """

    labels: Array
    confidences: Array


def label_map(steps: dict[str, Array]) -> LabelMap:
    """The class with the most belief after the last of `belief_steps`."""
    labels = list(steps.values())[-1].argmax(axis=1)
    return LabelMap(labels, steps[POOLED][np.arange(len(labels)), labels])


def belief_steps(
    batch: SuperpixelBatch,
    probabilities: Array,
    shares: Array,
    settings: Settings,
    rows: slice | None = None,
) -> dict[str, Array]:
    """The superpixels' beliefs in each class, on the way to the label map.

    Parameters
    ----------
    batch : SuperpixelBatch
        The superpixels, and the segments that cover them.
    probabilities : ndarray of shape (n_segments, n_classes)
        Each segment's distribution over the classes.
    shares : ndarray of shape (n_classes,)
        Each class's share of the training pixels.
    settings : Settings
        `balance` and `refine` are read.
    rows : slice, optional
        The superpixels that are wanted, which must be those of whole photographs. By default, all.

    Returns
    -------
    dict of str to ndarray of shape (n_superpixels, n_classes)
        The beliefs after pooling, and after balancing and refining where the settings ask for
        them. Only the pooled rows sum to 1.
    """
    cover, bonds = batch.cover, batch.bonds
    if rows is not None and rows != slice(0, len(batch.areas)):
        cover, bonds = cover[rows], bonds[rows, rows]
    steps = {POOLED: cover @ probabilities}
    beliefs = evidence = steps[POOLED] * (shares**-settings.balance).astype(np.float32)
    if settings.balance:
        steps[BALANCED] = evidence
    # Mean field on a Potts model, whose bonds are weak across edges in the picture.
    for _ in range(_REFINING_ROUNDS if settings.refine else 0):
        support = bonds @ (beliefs / beliefs.sum(axis=1, keepdims=True))
        support *= np.float32(settings.refine)
        beliefs = evidence * np.exp(np.minimum(support, 60, out=support), out=support)
        steps[REFINED] = beliefs
    return steps

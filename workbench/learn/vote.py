"""The soft nearest-neighbour vote (McFee, Galleguillos and Lanckriet 2011, equation 17).

>>> indices, distances = nearest(queries, voters, 10)
>>> probabilities = soft_vote(distances, labels[indices], n_classes)
"""

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.learn.nearest import nearest

__all__ = ["fit_temperature", "nearest", "soft_vote"]

_CALIBRATION_ITEMS = 4096


def soft_vote(
    distances: Array,
    neighbour_labels: Array,
    n_classes: int,
    *,
    temperature: float = 1.0,
    floor: float = 0.0,
    class_weights: Array | None = None,
) -> Array:
    """Class probabilities (n, n_classes) from neighbours' squared distances and classes (n, k).

    A neighbour weighs exp(-distance / temperature), times its class's entry in `class_weights`.
    `floor` is added to every probability before they are normalised again, so that later
    evidence can still revive a class with no neighbour. A row with no voter is uniform.
    """
    if not temperature > 0 or not floor >= 0:
        raise WorkbenchError(f"Expected temperature > 0 and floor ≥ 0, got {temperature}, {floor}.")
    weights = np.exp(-_excess(distances) / temperature)
    labels = np.where(np.isfinite(distances), neighbour_labels, 0)
    if labels.size and not 0 <= labels.min() <= labels.max() < n_classes:
        raise WorkbenchError(f"Neighbours' labels must be class indices below {n_classes}.")
    cells = labels + n_classes * np.arange(len(labels))[:, None]
    sums = np.bincount(cells.ravel(), weights.ravel(), len(labels) * n_classes)
    votes = sums.reshape(-1, n_classes) * (1.0 if class_weights is None else class_weights)
    votes[~votes.any(axis=1)] = 1
    return (votes / votes.sum(axis=1, keepdims=True) + floor) / (1 + n_classes * floor)


def fit_temperature(
    distances: Array, neighbour_labels: Array, labels: Array, *, floor: float = 1e-3
) -> float:
    """The temperature under which the vote makes the true `labels` (n,) likeliest.

    `distances` and `neighbour_labels` (n, k) come from `nearest` with each item's own group left
    out. The search spans a factor of 16 either way around the typical spread of those distances.
    """
    sample = slice(None, None, 1 + len(labels) // _CALIBRATION_ITEMS)
    excess, right = _excess(distances[sample]), neighbour_labels[sample] == labels[sample, None]
    spreads = excess[np.isfinite(excess) & (excess > 0)]
    if not spreads.size:
        return 1.0
    typical = float(np.median(spreads))

    def loss(octave: float) -> float:
        weights = np.exp(-excess / (typical * 2**octave))
        share = (weights * right).sum(axis=1) / np.maximum(weights.sum(axis=1), 1)
        # One nat an octave keeps the typical spread where the votes hardly tell.
        return abs(octave) - float(np.log(share + max(floor, 1e-12)).sum())

    return typical * 2 ** float(min(np.linspace(-4, 4, 33), key=loss))


def _excess(distances: Array) -> Array:
    """Distances beyond each row's smallest, so that `exp` can't round a whole row to zero."""
    smallest = distances.min(axis=1, keepdims=True, initial=np.inf)
    return distances.astype(np.float64) - np.where(np.isfinite(smallest), smallest, 0)

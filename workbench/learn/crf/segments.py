"""The paper's CRF (equations 19 and 20): ψ is summed over every ordered pair of segments.

With n the number of segments given each class, that sum is nᵀψn.
"""

import numpy as np
from scipy.special import logsumexp, softmax

from workbench.base.arrays import Array
from workbench.learn.crf.potentials import Potentials

_SAMPLES = 1000
_STEPS = 200
_RIDGE = 0.01
_STEP_SIZE = 0.03


def fit_segments(objects: Array, seed: int = 0) -> Potentials:
    """Gradient ascent on the likelihood of each training image's object labels.

    An image with k objects has a partition function of its own. Its Monte Carlo estimate draws
    labellings from the class frequencies.
    """
    n_classes = objects.shape[1]
    rng = np.random.default_rng(seed)
    frequencies = (objects.sum(axis=0) + 1) / (objects.sum() + n_classes)
    sizes = objects.sum(axis=1)
    strata = [
        (np.mean(sizes == size), *_draw(rng, int(size), frequencies))
        for size in np.unique(sizes[sizes > 0])
    ]
    observed = objects.T @ objects / len(objects)
    pair, squares = np.zeros((n_classes, n_classes)), np.full((n_classes, n_classes), 1e-12)
    for _ in range(_STEPS):
        slope = observed - _RIDGE * pair
        for share, counts, log_proposal in strata:
            weights = softmax(_energies(pair, counts) - log_proposal)
            slope -= share * (counts.T * weights) @ counts
        squares += slope**2
        pair += _STEP_SIZE * slope / np.sqrt(squares)  # AdaGrad: rare pairs move as readily
    return Potentials(np.zeros(n_classes), (pair + pair.T) / 2)


def log_partition(pair: Array, size: int, frequencies: Array, seed: int = 0) -> float:
    """The Monte Carlo estimate of log Σ Ψ over all labellings of `size` objects."""
    counts, log_proposal = _draw(np.random.default_rng(seed), size, frequencies)
    return float(logsumexp(_energies(pair, counts) - log_proposal) - np.log(len(counts)))


def revise(potentials: Potentials, probabilities: Array, areas: Array, strength: float) -> Array:
    """Marginals of equation 19 by importance sampling, with the votes as the proposal."""
    n_segments, n_classes = probabilities.shape
    draws = np.random.default_rng(0).random((n_segments, _SAMPLES))
    limits = probabilities.cumsum(axis=1)[:, :-1]
    labels = np.stack([np.searchsorted(*row) for row in zip(limits, draws, strict=True)])
    cells = labels + n_classes * np.arange(_SAMPLES)
    counts = np.bincount(cells.ravel(), minlength=_SAMPLES * n_classes).reshape(_SAMPLES, -1)
    weights = softmax(strength * _energies(potentials.pair, counts))
    cells = labels + n_classes * np.arange(n_segments)[:, None]
    marginals = np.bincount(cells.ravel(), np.tile(weights, n_segments), probabilities.size)
    return marginals.reshape(probabilities.shape).astype(probabilities.dtype)


def _draw(rng: np.random.Generator, size: int, frequencies: Array) -> tuple[Array, Array]:
    counts = rng.multinomial(size, frequencies, _SAMPLES).astype(np.float64)
    return counts, counts @ np.log(frequencies)


def _energies(pair: Array, counts: Array) -> Array:
    return ((counts @ pair) * counts).sum(axis=1)

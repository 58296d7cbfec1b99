"""Visual words: k-means in single precision, with distances by matrix products."""

import numpy as np
from scipy.sparse import csr_array

from workbench.base.arrays import Array
from workbench.base.threads import blocks, parallel_map

_ROUNDS = 12
_BLOCK = 1024


def fit_vocabulary(samples: Array, n_words: int, seed: int) -> Array:
    """Cluster (n, d) samples into float32 (n_words, d) centres.

    With fewer distinct samples than words, the spare words repeat others.
    """
    samples = np.ascontiguousarray(samples, np.float32)
    centres = _distinct_samples(samples, n_words, np.random.default_rng(seed))
    for _ in range(_ROUNDS):
        words = assign_words(samples, centres)
        counts = np.bincount(words, minlength=len(centres))
        used = counts > 0
        centres[used] = sum_by_word(samples, words, len(centres))[used] / counts[used, None]
    return centres[np.arange(n_words) % len(centres)]


def assign_words(descriptors: Array, centres: Array) -> Array:
    """The int32 index of the nearest centre, for descriptors (..., d) and centres (k, d)."""
    flat = descriptors.reshape(-1, centres.shape[1])
    half_norms = 0.5 * np.einsum("kd,kd->k", centres, centres)
    words = np.empty(len(flat), np.int32)

    def assign(block: slice) -> None:
        closeness = flat[block] @ centres.T
        closeness -= half_norms
        words[block] = closeness.argmax(axis=1)

    parallel_map(assign, blocks(len(flat), _BLOCK))
    return words.reshape(descriptors.shape[:-1])


def sum_by_word(vectors: Array, words: Array, n_words: int) -> Array:
    """(n_words, d): the sum of the (n, d) vectors that each word was assigned."""
    ones = np.ones(len(words), vectors.dtype)
    membership = csr_array((ones, words, np.arange(len(words) + 1)), shape=(len(words), n_words))
    return membership.T @ vectors


def _distinct_samples(samples: Array, count: int, rng: np.random.Generator) -> Array:
    """Up to `count` random rows, no two alike: flat regions repeat one descriptor many times."""
    chosen: dict[bytes, int] = {}
    for index in rng.permutation(len(samples)):
        chosen.setdefault(samples[index].tobytes(), index)
        if len(chosen) == count:
            break
    return samples[list(chosen.values())]

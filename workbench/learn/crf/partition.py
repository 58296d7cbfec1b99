"""A Monte Carlo estimate of equation 19's partition function, for images of one size.

Ψ depends on a labelling only through its class counts n, so Z = Σₙ ways(n) · exp(nᵀψn). A fixed
proposal can't estimate that: once ψ has grown, a few of its draws hold all the weight. The sample
therefore grows in rounds, each drawn around what is likely under the latest ψ. Every distinct n
counts once, divided by its chance of having been drawn (Horvitz and Thompson, 1952), so the sum
becomes exact where there are few.
"""

import numpy as np
from scipy.special import gammaln, logsumexp, softmax

from workbench.base.arrays import Array

_DRAWS = 1500
_SEEDS = 48
_SPREAD = 0.1  # of each proposal is shared evenly among the classes


class CountSample:
    """Class counts of `size` objects, with the weights that make them stand for all counts.

    Parameters
    ----------
    observed : ndarray of shape (n_images, n_classes)
        The counts of some images, each with the same number of objects.

    Attributes
    ----------
    counts : ndarray of shape (n, n_classes)
        The sample. It always holds the observed counts, which keeps the likelihood below 1, and
        those of a single class, which a large ψ favours most.
    log_weights : ndarray of shape (n,)
    """

    def __init__(self, observed: Array) -> None:
        self.size, n_classes = int(observed[0].sum()), observed.shape[1]
        self._observed = observed
        self.counts = _distinct(np.vstack([observed, self.size * np.eye(n_classes)]))
        self._proposals = np.zeros((0, n_classes))
        self.log_weights = _log_ways(self.counts)
        self._expected = np.full(len(self.counts), np.inf)

    def chances(self, pair: Array) -> tuple[float, Array]:
        """Under ψ: log Z, and the share of it that each of `counts` stands for."""
        energies = self.log_weights + np.vecdot(self.counts @ pair, self.counts)
        log_partition = float(logsumexp(energies))
        return log_partition, np.exp(energies - log_partition)

    def grow(self, pair: Array, rng: np.random.Generator) -> None:
        """Add a round of draws that suit ψ."""
        likely = rng.choice(self.counts, _SEEDS, p=self.chances(pair)[1])
        seeds = np.vstack([likely, rng.choice(self._observed, _SEEDS // 4)])
        one_more = softmax(2 * (1 - 1 / self.size) * seeds @ pair + pair.diagonal(), axis=1)
        proposals = (1 - _SPREAD) * np.vstack([seeds / self.size, one_more]) + _SPREAD / len(pair)
        drawn = rng.multinomial(self.size, rng.choice(proposals, _DRAWS))
        new = _distinct(np.vstack([self.counts, drawn]))[len(self.counts) :]
        self._expected = np.concatenate([self._expected, self._draws_of(new, self._proposals)])
        self.counts = np.vstack([self.counts, new])
        self._expected += self._draws_of(self.counts, proposals)
        self._proposals = np.vstack([self._proposals, proposals])
        self.log_weights = _log_ways(self.counts) - np.log(-np.expm1(-self._expected))

    @staticmethod
    def _draws_of(counts: Array, proposals: Array) -> Array:
        """How often each of `counts` is expected among the draws from these proposals."""
        each = np.exp(_log_ways(counts)[:, None] + counts @ np.log(proposals).T)
        return each.sum(axis=1) * _DRAWS / (2 * (_SEEDS + _SEEDS // 4))


def _log_ways(counts: Array) -> Array:
    return gammaln(counts.sum(axis=1) + 1) - gammaln(counts + 1).sum(axis=1)


def _distinct(counts: Array) -> Array:
    """The rows in the order of their first appearance."""
    rows = np.ascontiguousarray(counts, np.float64)
    whole = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    return rows[np.sort(np.unique(whole, return_index=True)[1])]

"""Spatial smoothing (section II-D): an SVM that says whether two segments are of one object."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from workbench.base.arrays import Array

_UNJUDGED = -1.0  # segments that neither touch nor overlap


@dataclass(frozen=True)
class Pairs:
    """Pairs of segments. A pair's vector is its two segments' features and their overlaps."""

    features: Array
    """(n_segments, d)"""
    first: Array
    second: Array
    overlaps: Array
    """(n_pairs, 2): the share of each segment that the other covers."""

    def vectors(self, chosen: Array) -> Array:
        ends = self.features[self.first[chosen]], self.features[self.second[chosen]]
        return np.hstack([*ends, self.overlaps[chosen]])


@dataclass(frozen=True)
class PairSvm:
    support: Array
    coefficients: Array
    intercept: float
    gamma: float

    def decisions(self, pairs: Pairs) -> Array:
        """The RBF kernel is a product over a pair's parts, so each segment is compared once."""
        d = pairs.features.shape[1]
        first, second, overlaps = np.split(self.support, [d, 2 * d], axis=1)
        kernel = self._rbf(pairs.overlaps, overlaps)
        kernel *= self._rbf(pairs.features, first)[pairs.first]
        kernel *= self._rbf(pairs.features, second)[pairs.second]
        return kernel @ self.coefficients + self.intercept

    def objects(self, pairs: Pairs, margin: float, linkage: str = "single") -> Array:
        """For each segment, the number of its object.

        `single` gives the paper's connected components of the pairs that exceed the margin, so one
        wrong link chains two objects. `average` joins two groups if their mean decision exceeds it.
        """
        count = len(pairs.features)
        if count < 2:
            return np.zeros(count, np.int64)
        decisions = np.full((count, count), _UNJUDGED)
        decisions[pairs.first, pairs.second] = self.decisions(pairs)
        decisions[pairs.second, pairs.first] = decisions[pairs.first, pairs.second]
        top = max(decisions.max(), margin)
        tree = hierarchy.linkage(squareform(top - decisions, checks=False), linkage)
        return hierarchy.fcluster(tree, top - margin, "distance") - 1

    def _rbf(self, rows: Array, support: Array) -> Array:
        squares = np.vecdot(rows, rows)[:, None] + np.vecdot(support, support)
        return np.exp(np.float32(self.gamma) * (2 * rows @ support.T - squares))


def fit_pair_svm(vectors: Array, same: Array) -> PairSvm:
    """Without examples of both kinds, nothing is ever merged."""
    if same.all() or not same.any():
        return PairSvm(vectors[:0], np.zeros(0, np.float32), -1.0, 1.0)
    from sklearn.metrics.pairwise import rbf_kernel
    from sklearn.svm import SVC

    gamma = 1 / max(float(vectors.var(axis=0).sum()), 1e-9)
    svm = SVC(C=3, kernel="precomputed").fit(rbf_kernel(vectors, gamma=gamma), same)
    coefficients = svm.dual_coef_[0].astype(np.float32)
    return PairSvm(vectors[svm.support_], coefficients, float(svm.intercept_[0]), gamma)


def geometric_mean(segments: Array, objects: Array) -> Array:
    """Equation 18: each segment's distribution, tempered by that of its merged object."""
    product = np.sqrt(segments * objects) + 1e-12
    return product / product.sum(axis=1, keepdims=True)

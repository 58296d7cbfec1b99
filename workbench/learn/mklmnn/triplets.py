"""The hinge loss over triplets (item, target, impostor), reduced to a weight for each pair."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.threads import blocks, parallel_map

_BLOCK = 512
_GAMMA_PER_TRIPLET = 1e-4


@dataclass(frozen=True)
class Margins:
    """The loss at one embedding, β included. The hinge's slopes α ∈ [0, β] are dual variables."""

    hinge: float
    smoothed: float
    alpha_sum: float
    pushes: Array
    """(n, k): how hard the triplets push each pair apart, Σα; negative for a target."""

    def bound(self, ratio: float) -> float:
        """A lower bound on the optimum, given the most that any direction gains for its cost."""
        return self.alpha_sum / max(ratio, 1.0)


class Triplets:
    """Every combination of an item's targets and impostors, never stored one by one."""

    def __init__(self, targets: Array, impostors: Array, beta: float) -> None:
        self.neighbours = np.hstack([targets, impostors]).astype(np.int32, order="C")
        if self.neighbours.max(initial=-1) >= len(targets):
            raise WorkbenchError(f"Neighbours must be indices below {len(targets)}, or -1.")
        self.n_targets = targets.shape[1]
        self.beta = beta
        self.count = count_triplets(targets, impostors)
        # The pairs of the objective's first term, laid out like `Margins.pushes`.
        self.pulls = (self.neighbours >= 0).astype(np.float32)
        self.pulls[:, self.n_targets :] = 0

    def distances(self, embedding: Array) -> Array:
        """Squared distances (n, k) to the neighbours in a float32 embedding (n, d)."""
        distances = np.empty(self.neighbours.shape, np.float32)
        parallel_map(
            lambda rows: _measure(embedding, rows.start, self.neighbours[rows], distances[rows]),
            blocks(len(embedding), _BLOCK),
        )
        return distances

    def margins(self, distances: Array, width: float) -> Margins:
        """The loss, with the hinge's corner rounded over an interval of `width` around it."""
        pushes = np.zeros_like(distances)
        sums = _hinge(distances, self.neighbours, self.n_targets, width, self.beta, pushes)
        hinge, smoothed, alpha_sum = (self.beta * value for value in sums)
        return Margins(hinge, smoothed, alpha_sum, pushes)


def count_triplets(targets: Array, impostors: Array) -> int:
    return int((targets >= 0).sum(axis=1) @ (impostors >= 0).sum(axis=1))


def auto_gamma(targets: Array, impostors: Array, beta: float = 1.0) -> float:
    """A γ that keeps its balance with the loss on any number of items, for unit-variance kernels."""
    return _GAMMA_PER_TRIPLET * beta * count_triplets(targets, impostors)


@njit(cache=True, nogil=True, fastmath=True)
def _measure(embedding: Array, first: int, neighbours: Array, distances: Array) -> None:
    for row in range(len(neighbours)):
        item = first + row
        for slot in range(neighbours.shape[1]):
            other = max(neighbours[row, slot], 0)
            total = np.float32(0)
            for axis in range(embedding.shape[1]):
                difference = embedding[item, axis] - embedding[other, axis]
                total += difference * difference
            distances[row, slot] = total


@njit(cache=True, nogil=True, fastmath=True)
def _hinge(
    distances: Array, neighbours: Array, n_targets: int, width: float, beta: float, pushes: Array
) -> tuple[float, float, float]:
    zero, half, one = np.float32(0), np.float32(0.5), np.float32(1)
    span, steepness, weight = np.float32(width), np.float32(1 / width), np.float32(beta)
    near = np.empty(distances.shape[1], np.float32)
    near_slots = np.empty(distances.shape[1], np.int64)
    near_pushes = np.empty(distances.shape[1], np.float32)
    hinge = smoothed = alpha_sum = 0.0
    for item in range(len(distances)):
        farthest = zero
        for slot in range(n_targets):
            if neighbours[item, slot] >= 0:
                farthest = max(farthest, distances[item, slot])
        # Most impostors are beyond every target's margin; gather the rest.
        count = 0
        for slot in range(n_targets, distances.shape[1]):
            near[count], near_slots[count] = distances[item, slot], slot
            count += (neighbours[item, slot] >= 0) & (near[count] < farthest + one + half * span)
        if count == 0:
            continue
        for index in range(count):
            near_pushes[index] = zero
        for slot in range(n_targets):
            if neighbours[item, slot] < 0:
                continue
            margin = distances[item, slot] + one
            exact = rounded = slopes = zero
            for index in range(count):
                violation = margin - near[index]
                slope = min(max(violation * steepness + half, zero), one)
                exact += max(violation, zero)
                rounded += slope * (violation + half * span * (one - slope))
                slopes += slope
                near_pushes[index] += slope
            pushes[item, slot] = -weight * slopes
            hinge += exact
            smoothed += rounded
            alpha_sum += slopes
        for index in range(count):
            pushes[item, near_slots[index]] = weight * near_pushes[index]
    return hinge, smoothed, alpha_sum

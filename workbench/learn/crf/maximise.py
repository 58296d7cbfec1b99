"""The labelling that maximises equation 19: Σᵢ log P(cᵢ | sᵢ) + nᵀψn, with n the class counts.

That is NP-hard, and ψ's sum over all pairs makes changes of one segment useless: a class pays off
only once many segments share it. So the search changes many at a time (Kernighan and Lin, 1970),
and starts again from each class in turn.
"""

import numpy as np
from numba import njit

from workbench.base.arrays import Array

_MOST_STARTS = 24
_ANY = -1
_NO_GAIN = 1e-9


def likeliest_labels(log_votes: Array, pair: Array) -> Array:
    """Search for the best labelling of one image's segments.

    Parameters
    ----------
    log_votes : ndarray of shape (n_segments, n_classes)
        Log-probabilities. A segment is never given a class at minus infinity.
    pair : ndarray of shape (n_classes, n_classes)
        ψ, symmetric.

    Returns
    -------
    ndarray of shape (n_segments,)
        Class indices. No change of a single segment improves on them, but nothing certifies
        that they are the best of all.
    """
    log_votes, pair = (np.array(each, np.float64, order="C") for each in (log_votes, pair))
    voted, mass = log_votes.argmax(axis=1), np.exp(log_votes).sum(axis=0)
    possible = np.isfinite(log_votes)
    leaders = np.argsort(-mass, kind="stable")[: min(_MOST_STARTS, np.count_nonzero(mass))]
    starts = [voted, *(np.where(possible[:, leader], leader, voted) for leader in leaders)]
    choices = np.ascontiguousarray(np.argwhere(possible))
    # Move freely, or grow one class, or shrink one.
    classes = np.flatnonzero(possible.any(axis=0))
    routes = np.array([(_ANY, _ANY), *((_ANY, c) for c in classes), *((c, _ANY) for c in classes)])
    labellings = np.array(starts)
    _climb(log_votes, pair, choices, routes, labellings)
    scores = log_votes[np.arange(len(voted)), labellings].sum(axis=1)
    counts = (labellings[..., None] == np.arange(len(pair))).sum(axis=1)
    return labellings[np.argmax(scores + np.vecdot(counts @ pair, counts))]


@njit(cache=True, nogil=True)
def _climb(log_votes: Array, pair: Array, choices: Array, routes: Array, labellings: Array) -> None:
    """Improve each labelling in place, until no route gains."""
    for labels in labellings:
        gain = np.inf
        while gain > _NO_GAIN:
            gain = 0.0
            for route in routes:
                gain += _relabel(log_votes, pair, choices, labels, route[0], route[1])


@njit(cache=True, nogil=True)
def _relabel(
    log_votes: Array, pair: Array, choices: Array, labels: Array, source: int, target: int
) -> float:
    """Move segments from `source` to `target`, the best first and even at a loss.

    Keeps the moves up to where they had gained most, and returns that gain.
    """
    moves, n_open = np.empty(len(choices), np.int64), 0
    for move in range(len(choices)):
        old, new = labels[choices[move, 0]], choices[move, 1]
        if new != old and source in (old, _ANY) and target in (new, _ANY):
            moves[n_open] = move
            n_open += 1
    if not n_open:
        return 0.0
    field = np.zeros(len(pair))
    for label in labels:
        for other in range(len(pair)):
            field[other] += 2 * pair[label, other]
    made, n_made, n_kept = np.empty(len(labels), np.int64), 0, 0
    total, most, moved = 0.0, 0.0, -1
    while True:
        best, best_gain, n_left = -1, -np.inf, 0
        for move in moves[:n_open]:
            segment, new = choices[move, 0], choices[move, 1]
            if segment == moved:
                continue
            moves[n_left] = move
            n_left += 1
            old = labels[segment]
            gain = log_votes[segment, new] - log_votes[segment, old] + field[new] - field[old]
            gain += pair[old, old] + pair[new, new] - 2 * pair[old, new]
            if gain > best_gain:
                best, best_gain = move, gain
        if best < 0:
            break
        moved, new, n_open = choices[best, 0], choices[best, 1], n_left
        for other in range(len(pair)):
            field[other] += 2 * (pair[new, other] - pair[labels[moved], other])
        made[n_made] = best
        n_made += 1
        total += best_gain
        if total > most + _NO_GAIN:
            most, n_kept = total, n_made
    for move in made[:n_kept]:
        labels[choices[move, 0]] = choices[move, 1]
    return most

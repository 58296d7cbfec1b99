"""A vote taken apart: who voted, with what share, and each kernel's part of their distances."""

from functools import cached_property

import numpy as np
import pandas as pd

from workbench.base.arrays import Array
from workbench.base.threads import blocks
from workbench.inspection.explain.naming import item_table
from workbench.learn.vote import nearest, soft_vote
from workbench.study.kernel_features import features_of
from workbench.study.learners import VoteModel
from workbench.study.results import Result

_COMPARED = 10  # a single pair of neighbours often blames a kernel for a chance likeness
_PAIRS_AT_ONCE = 256


class NeighbourVote:
    """The training items' vote on one item. A training item's own group is passed over."""

    def __init__(self, result: Result, model: VoteModel, item: int) -> None:
        self._result, self._model, self._item = result, model, item
        self._place = result.outputs(np.array([item]))
        self._barred = _own_group(result, item)
        if self._barred.any():
            own = np.array([True])
            found = nearest(
                self._place,
                model.voters,
                model.n_votes,
                query_groups=own,
                voter_groups=self._barred,
            )
        else:
            found = model.neighbours(self._place)
        voters, distances = (each[0] for each in found)
        self.voters, self._distances = voters[voters >= 0], distances[None, voters >= 0]

    def probabilities(self) -> Array:
        """The distribution over the classes that the voters give."""
        model = self._model
        return self._vote(model.voter_labels[self.voters], model.class_weights, model.floor)

    def shares(self) -> Array:
        """Each voter's share of the vote: that of a class with this voter alone."""
        weights = self._model.class_weights[self._model.voter_labels[self.voters]]
        return self._vote(np.arange(len(weights)), weights, 0.0)

    def table(self, also: list[int]) -> pd.DataFrame:
        """The voters, and the nearest item of each class in `also` that has no voter."""
        labels = self._model.voter_labels
        absent = [label for label in dict.fromkeys(also) if label not in labels[self.voters]]
        found = [item for label in absent for item in self._nearest_of(label)[:1]]
        extra = np.array(sorted(found, key=self._to_all.__getitem__), np.int64)
        items = np.concatenate([self.voters, extra])
        ranks = [np.count_nonzero(self._to_all < self._to_all[item]) + 1 for item in extra]
        return item_table(self._result.samples, items).assign(
            rank=[*range(1, len(self.voters) + 1), *ranks],
            distance=self._to_all[items],
            share=np.pad(self.shares(), (0, len(extra))),
        )

    def split(self, others: Array) -> pd.DataFrame:
        """Squared distances to other items, one column a kernel."""
        parts = split_distances(self._result, np.full(len(others), self._item), others)
        return pd.DataFrame(parts, pd.Index(others, name="item"), list(self._model.encoder.maps))

    def contrast(self, label: int, rival: int) -> pd.Series:
        """By kernel, how much farther the rival's nearest few are than as many of `label`."""
        near, far = self._nearest_of(label), self._nearest_of(rival)
        count = min(_COMPARED, self._model.n_votes, len(near), len(far))
        if count == 0:
            return pd.Series([], dtype=float)
        return self.split(far[:count]).mean() - self.split(near[:count]).mean()

    def class_distances(self) -> Array:
        """(n_classes,): how far each class's nearest item is."""
        distances = np.full(len(self._model.class_weights), np.inf)
        np.minimum.at(distances, self._model.voter_labels, self._to_all)
        return distances

    def _nearest_of(self, label: int) -> Array:
        members = np.flatnonzero((self._model.voter_labels == label) & ~self._barred)
        return members[np.argsort(self._to_all[members], kind="stable")]

    @cached_property
    def _to_all(self) -> Array:
        steps = self._model.voters - self._place
        return np.where(self._barred, np.inf, np.vecdot(steps, steps))

    def _vote(self, labels: Array, weights: Array, floor: float) -> Array:
        return soft_vote(
            self._distances,
            labels[None],
            len(weights),
            temperature=self._model.temperature,
            floor=floor,
            class_weights=weights,
        )[0]


class ClassNeighbours:
    """Many test items at once, each with its nearest few voters of every class."""

    def __init__(self, result: Result, model: VoteModel, items: Array) -> None:
        self._result, self._items = result, items
        places, count = result.outputs(items), min(_COMPARED, model.n_votes)
        self._nearest = np.full((len(items), len(model.class_weights), count), -1)
        self.distances = np.full(self._nearest.shape[:2], np.inf)
        """(n_items, n_classes): how far each class's nearest item is."""
        for label in np.unique(model.voter_labels):
            members = np.flatnonzero(model.voter_labels == label)
            found, distances = nearest(places, model.voters[members], min(count, len(members)))
            self._nearest[:, label, : found.shape[1]] = members[found]
            self.distances[:, label] = distances[:, 0]

    def contrasts(self, rows: Array, labels: Array, rivals: Array) -> Array:
        """(len(rows), n_kernels): `NeighbourVote.contrast`, or zeros if a class has no voter."""
        near, far = self._nearest[rows, labels], self._nearest[rows, rivals]
        paired = (near >= 0) & (far >= 0)
        owners = np.nonzero(paired)[0]
        items = np.tile(self._items[rows][owners], 2)
        to_far, to_near = np.split(
            split_distances(self._result, items, np.r_[far[paired], near[paired]]), 2
        )
        sums = np.zeros((len(rows), to_far.shape[1]))
        np.add.at(sums, owners, to_far - to_near)
        return sums / paired.sum(axis=1, keepdims=True).clip(1)


def split_distances(result: Result, items: Array, others: Array) -> Array:
    """(n_pairs, n_kernels): the squared distance from each item to its other, split by kernel.

    With Δ the difference in the learned space and Δₖ kernel k's term of it, the part is Δₖ·Δ.
    Where the terms lie side by side, that is ‖Δₖ‖²; where they are summed it may be negative.
    """
    encoder = result.model.encoder
    distinct, places = np.unique(np.r_[items, others], return_inverse=True)
    parts = encoder.parts(features_of(result.kernels, distinct, encoder.axes)).values()
    starts, ends = np.split(places, 2)
    split = np.empty((len(items), len(parts)))
    for block in blocks(len(items), _PAIRS_AT_ONCE):
        steps = [np.subtract(p[ends[block]], p[starts[block]], dtype=np.float64) for p in parts]
        whole = sum(steps) if encoder.summed else None
        split[block] = np.transpose([np.vecdot(s, s if whole is None else whole) for s in steps])
    return split


def _own_group(result: Result, item: int) -> Array:
    """Which training items may not vote: segments of one photograph are near-duplicates."""
    items = result.samples.items
    if item >= items.n_train:
        return np.zeros(items.n_train, bool)
    same = items.groups[items.train] == items.groups[item]
    return np.arange(items.n_train) == item if same.all() else same

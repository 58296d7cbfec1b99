"""The items that get a row in every kernel: segments, whole images or rows of a table."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Protocol

import numpy as np

from workbench.base.arrays import Array
from workbench.learn.sampling import even_sample

MOST_EXACT = 6000
"""On exact kernels a learner is fitted on at most this many items, whatever `n_fitted` is."""
LANDMARKS = 1500
"""A compressed kernel's axes come from this many training items."""


@dataclass(frozen=True)
class Items:
    """The items of a run: its training items first, and then its test items.

    Attributes
    ----------
    origins : ndarray of shape (n_items,)
        The data set's index of the photograph or row that each item comes from.
    segments : ndarray of shape (n_items,)
        For localize, the number of an automatic segment, or -1 - the number of a true object.
    labels : ndarray of shape (n_items,)
        True class indices. A test segment that lies mostly in no class has -1.
    groups : ndarray of shape (n_items,)
        Items with one number belong together, as the segments of one photograph do.
    n_train : int
        How many are training items.
    fitted : ndarray of shape (n_fitted,)
        The indices of the training items that the learner is fitted on.
    landmarks : ndarray of shape (n_landmarks,)
        The training items that every item is compared with: `fitted`, unless compressed. With
        sparse labels there are none, since unlabelled regions take their place.
    shares : ndarray of shape (n_classes,), optional
        Each class's share of the training pixels. Fine regions have it, since they are drawn
        evenly from classes of very different sizes.
    painted : ndarray of shape (n_train,), optional
        With sparse labels, the share of each training region that lies under a stroke.
    """

    origins: Array
    segments: Array
    labels: Array
    groups: Array
    n_train: int
    fitted: Array
    landmarks: Array
    shares: Array | None = None
    painted: Array | None = None

    def __len__(self) -> int:
        return len(self.labels)

    def digest(self) -> str:
        """Identifies the kernels' rows and columns, which don't depend on what else is fitted."""
        return sha256(
            np.concatenate([self.origins, self.segments, self.landmarks]).data
        ).hexdigest()

    @property
    def prior(self) -> Array | None:
        """How likely a model is to take each class to be, if the items have `shares`.

        With the shares themselves the most pixels would be right, and with an even prior the class
        mean would be best. Their roots lie between, near the best mean IoU.
        """
        return None if self.shares is None else np.sqrt(self.shares) / np.sqrt(self.shares).sum()

    @property
    def train(self) -> slice:
        """The indices of the training items."""
        return slice(0, self.n_train)

    @property
    def test(self) -> slice:
        """The indices of the test items."""
        return slice(self.n_train, len(self))


class _Limits(Protocol):
    @property
    def n_fitted(self) -> int: ...
    @property
    def compress(self) -> bool: ...


def most_fitted(settings: _Limits) -> int:
    """How many items a learner may be fitted on."""
    return settings.n_fitted if settings.compress else min(settings.n_fitted, MOST_EXACT)


def choose_landmarks(training_labels: Array, fitted: Array, compress: bool, seed: int) -> Array:
    """The items that all are compared with: the fitted ones, or if compressing an even sample."""
    if not compress:
        return fitted
    return even_sample(training_labels, LANDMARKS, np.random.default_rng(seed))

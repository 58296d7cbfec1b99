"""The items that get a row in every kernel: segments, whole images or rows of a table."""

from dataclasses import dataclass
from hashlib import sha256

import numpy as np

from workbench.base.arrays import Array

MOST_FITTED = 6000
"""A learner is fitted on at most this many items. Any further training items only vote."""
LANDMARKS = 1500
"""A compressed kernel's axes come from this many training items."""


@dataclass(frozen=True)
class Items:
    """Training items come first, then test items. Every array has one entry an item."""

    origins: Array
    """The data set's index of the photograph or row that the item comes from."""
    segments: Array
    """Localize: the number of an automatic segment, or -1 - the number of a true object."""
    labels: Array
    """-1 for a test segment that lies mostly in no class."""
    groups: Array
    n_train: int
    fitted: Array
    """The training items that the learner is fitted on."""
    landmarks: Array
    """The training items that every item is compared with: `fitted`, unless compressed."""

    def __len__(self) -> int:
        return len(self.labels)

    def digest(self) -> str:
        """Identifies the kernels' rows and columns, which don't depend on what else is fitted."""
        return sha256(
            np.concatenate([self.origins, self.segments, self.landmarks]).data
        ).hexdigest()

    @property
    def train(self) -> slice:
        return slice(0, self.n_train)

    @property
    def test(self) -> slice:
        return slice(self.n_train, len(self))


def some_of_each(labels: Array, quota: int | Array, rng: np.random.Generator) -> Array:
    """Sorted indices of at most `quota` items a class, which may be an array over the classes."""
    quotas = quota[labels] if isinstance(quota, np.ndarray) else quota
    return np.flatnonzero(_turns(labels, rng) < quotas)


def even_sample(labels: Array, size: int, rng: np.random.Generator) -> Array:
    """Sorted indices of at most `size` items, drawn from each class in turn."""
    return np.sort(np.lexsort((rng.random(len(labels)), _turns(labels, rng)))[:size])


def choose_landmarks(training_labels: Array, fitted: Array, compress: bool, seed: int) -> Array:
    if not compress:
        return fitted
    return even_sample(training_labels, LANDMARKS, np.random.default_rng(seed))


def _turns(labels: Array, rng: np.random.Generator) -> Array:
    """Each item's place in a random order of its class."""
    order = np.lexsort((rng.random(len(labels)), labels))
    turns = np.empty(len(labels), np.int64)
    turns[order] = np.arange(len(labels)) - np.searchsorted(labels[order], labels[order])
    return turns

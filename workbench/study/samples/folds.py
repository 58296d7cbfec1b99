"""The split that settings ask for, cross-validation folds included."""

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.threads import parallel_map
from workbench.data import Dataset, SceneSet, Split, split_dataset
from workbench.data.splits import labels_before_edits
from workbench.study.settings import FOLDS, Settings


def split_for(dataset: Dataset, settings: Settings) -> Split:
    """A fold is cut from the training images, with whole photographs on either side."""
    validating = settings.evaluate_on == "validation"
    split = split_dataset(
        dataset,
        seed=settings.seed,
        n_train=settings.n_train,
        evaluate_on="validation" if validating else "test",
    )
    if settings.evaluate_on not in FOLDS:
        return split
    held = deal(dataset, split.train, settings.seed) == FOLDS.index(settings.evaluate_on)
    if held.all() or not held.any():
        raise WorkbenchError(f"{dataset.name} has too few training items for {len(FOLDS)} folds.")
    note = (
        f"Cross-validation within the training items, {settings.evaluate_on} of {len(FOLDS)}: "
        f"{(~held).sum():,} training and {held.sum():,} held-out items."
    )
    return Split(split.train[~held], split.train[held], note)


def deal(dataset: Dataset, items: Array, seed: int, n_folds: int = len(FOLDS)) -> Array:
    """Deal folds in turn to the items' groups, which are ordered by their class before edits.

    Parameters
    ----------
    dataset : Dataset
    items : ndarray of shape (n,)
        Indices into the data set.
    seed : int
    n_folds : int, default=3

    Returns
    -------
    ndarray of shape (n,)
        Fold numbers from 0.
    """
    if isinstance(dataset, SceneSet):
        labels = _rarest_classes(dataset, items)
    else:
        labels = labels_before_edits(dataset)[items]
    _, first, group_of = np.unique(dataset.groups[items], return_index=True, return_inverse=True)
    order = np.lexsort((np.random.default_rng(seed).permutation(len(first)), labels[first]))
    return (np.argsort(order) % n_folds)[group_of]


def _rarest_classes(dataset: SceneSet, photos: Array) -> Array:
    def classes(photo: int) -> list[int]:
        scene = dataset.photos[photo]
        if scene.name in dataset.edited:
            return list(dataset.edited[scene.name])
        return sorted({each.label for each in scene.truth().objects})

    shown = parallel_map(classes, photos.tolist())
    counts = np.bincount(np.array([label for labels in shown for label in labels], int))
    return np.array([min(labels, key=counts.__getitem__, default=-1) for labels in shown])

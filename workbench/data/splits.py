"""Dividing a data set into training and test items."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.threads import parallel_map
from workbench.data.dataset import Dataset, ImageSet, Scene, SceneSet, ViewSet
from workbench.data.masks import classes_in
from workbench.data.names import some

HELD_OUT_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Split:
    """Which items are trained on and which are evaluated, as `split_dataset` divides them.

    Attributes
    ----------
    train : ndarray of shape (n_train,)
        The sorted indices of the training items.
    test : ndarray of shape (n_test,)
        The sorted indices of the items to evaluate on.
    note : str
        One sentence that says what the split is.

    Examples
    --------
    >>> from workbench.data import dataset_from_arrays, split_dataset
    >>> sides = ["train", "test", "train", "test"]
    >>> dataset = dataset_from_arrays([[[1], [2], [8], [9]]], list("aabb"), split=sides)
    >>> split = split_dataset(dataset)
    >>> split.train.tolist(), split.test.tolist(), split.note
    ([0, 2], [1, 3], 'The given split: 2 training and 2 test items.')
    """

    train: Array
    test: Array
    note: str


def split_dataset(
    dataset: Dataset,
    *,
    seed: int = 0,
    n_train: int | None = None,
    evaluate_on: Literal["test", "validation"] = "test",
) -> Split:
    """Divide a data set into the items to train on and the items to evaluate on.

    The set's own split is used if it has one, so that scores compare with published ones.
    Otherwise about 30% of each class is held out, and each group stays on one side.

    Parameters
    ----------
    dataset : SceneSet, ImageSet or ViewSet
        The items to divide.
    seed : int, default=0
        Decides every random choice.
    n_train : int, optional
        Keep only this many training items a class, or for scenes this many images that show each
        class. For one seed, smaller sets lie within larger ones. To classify without a given
        split, all the other groups are then tested.
    evaluate_on : {"test", "validation"}, default="test"
        With "validation", both sides come from what would otherwise be trained on, so settings
        can be chosen without seeing a test item.

    Returns
    -------
    Split
        The indices on each side, and a note on how they were chosen.

    Raises
    ------
    WorkbenchError
        If an argument is out of range, or there are too few items to fill both sides.

    Examples
    --------
    >>> from workbench.data import load_dataset, split_dataset
    >>> digits = load_dataset("digits")
    >>> split = split_dataset(digits, n_train=5)
    >>> len(split.train), len(split.test)
    (50, 1747)
    >>> set(split.train) <= set(split_dataset(digits, n_train=20).train)
    True
    """
    if evaluate_on not in ("test", "validation"):
        raise WorkbenchError(f'evaluate_on must be "test" or "validation", not {evaluate_on!r}.')
    if n_train is not None and n_train < 1:
        raise WorkbenchError(f"At least 1 training item a class is needed, not {n_train}.")
    if seed < 0:
        raise WorkbenchError(f"The seed must be 0 or more, not {seed}.")
    sampler = _GroupSampler(dataset, seed)
    given, everything = dataset.given_split, np.arange(len(dataset))
    validating = evaluate_on == "validation"
    already_sized = False

    if given is not None and validating and len(given.validation):
        train, test, note = given.train, given.validation, "The given training and validation lists"
        validating = False
    elif given is not None:
        train, test, note = np.union1d(given.train, given.validation), given.test, "The given split"
    elif n_train is not None and not isinstance(dataset, SceneSet):
        train = sampler.some_of_each_class(sampler.without_a_test_group(everything), n_train)
        test = everything[~np.isin(sampler.groups, sampler.groups[train])]
        note = f"No split is given, so seed {seed} draws {sampler.describe_size(train, n_train)}"
        note += f" and the rest are tested{sampler.describe_groups()}"
        already_sized = True
    else:
        train, test = sampler.hold_out(everything)
        note = (
            f"No split is given, so seed {seed} draws a stratified one{sampler.describe_groups()}"
        )

    if validating:
        train, test = sampler.hold_out(train)
        note += f"; seed {seed} holds out part of the training items for validation"
    if n_train is not None and not already_sized:
        train = sampler.some_of_each_class(train, n_train)
        note += f"; seed {seed} draws {sampler.describe_size(train, n_train)}"
    if not len(train) or not len(test):
        raise WorkbenchError(
            f"{dataset.name} has too few independent items to keep some for {evaluate_on}. "
            "Give each class at least two, from different photographs or groups."
        )
    counts = f"{len(train):,} training and {len(test):,} {evaluate_on} items"
    return Split(np.sort(train), np.sort(test), f"{note}: {counts}.")


class _GroupSampler:
    """One seeded order of a data set's groups, from which every choice is made."""

    def __init__(self, dataset: Dataset, seed: int) -> None:
        self.dataset = dataset
        self.groups = np.unique(dataset.groups, return_inverse=True)[1]
        self.n_groups = int(self.groups.max(initial=-1)) + 1
        self._ranks = np.random.default_rng(seed).permutation(self.n_groups)[self.groups]
        self._shown = _classes_before_edits(dataset)

    def _members(self, items: Array) -> list[Array]:
        """For each class, the items that show it, in the drawn order."""
        ordered = items[np.argsort(self._ranks[items], kind="stable")]
        if not isinstance(self.dataset, SceneSet):
            labels = labels_before_edits(self.dataset)[ordered]
            return [ordered[labels == label] for label in range(len(self.dataset.classes))]
        new = [item for item in ordered.tolist() if item not in self._shown]
        shown = parallel_map(classes_shown, [self.dataset.photos[item] for item in new])
        self._shown.update(zip(new, shown, strict=True))
        members: list[list[int]] = [[] for _ in self.dataset.classes]
        for item in ordered.tolist():
            for label in self._shown[item]:
                members[label].append(item)
        return [np.array(found, np.int64) for found in members]

    def hold_out(self, items: Array) -> tuple[Array, Array]:
        """Deal out whole groups class by class, the rarest first, and then those of no class."""
        dealt, held = np.zeros(self.n_groups, bool), np.zeros(self.n_groups, bool)
        members = sorted(self._members(items), key=len)
        classless = np.setdiff1d(items, np.concatenate(members))
        remaining = self._groups_by_class(members)
        for found in (*members, classless[np.argsort(self._ranks[classless])]):
            groups = self.groups[found]
            sizes = np.bincount(groups, minlength=self.n_groups)
            free = list(dict.fromkeys(groups[~dealt[groups]].tolist()))
            is_trained_on = (dealt & ~held)[groups].any()
            wanted = max(1, round(HELD_OUT_SHARE * len(found))) - np.count_nonzero(held[groups])
            is_tested = held[groups].any()
            for group in free if is_trained_on else free[1:]:
                is_a_last_group = any(len(left) == 1 for left in remaining[group])
                if (2 * wanted >= sizes[group] or not is_tested) and not is_a_last_group:
                    held[group] = is_tested = True
                    wanted -= sizes[group]
                    for left in remaining[group]:
                        left.remove(group)
            dealt[groups] = True
        if isinstance(self.dataset, SceneSet) and len(items) > 1 and not held.any():
            last = items[self._ranks[items].argmax()]  # each scene has a class of its own
            held[self.groups[last]] = True
        is_held = held[self.groups[items]]
        return items[~is_held], items[is_held]

    def _groups_by_class(self, members: list[Array]) -> list[list[set[int]]]:
        """For each group and each class in it, all that class's groups, as one shared set."""
        by_group: list[list[set[int]]] = [[] for _ in range(self.n_groups)]
        for found in members:
            groups = set(self.groups[found].tolist())
            for group in groups:
                by_group[group].append(groups)
        return by_group

    def without_a_test_group(self, items: Array) -> Array:
        """Set aside each class's last group, unless some class would have nothing to train on."""
        by_class = [self.groups[found] for found in self._members(items) if len(found)]
        needed = {groups[0] for groups in by_class}
        spare = [groups[-1] for groups in by_class if groups[-1] not in needed]
        return items[~np.isin(self.groups[items], spare)]

    def some_of_each_class(self, items: Array, count: int) -> Array:
        """The first `count` of each class's items, in the drawn order."""
        return np.unique(np.concatenate([found[:count] for found in self._members(items)]))

    def describe_size(self, train: Array, count: int) -> str:
        """The words of a split's note on its size, naming the classes that fall short."""
        sizes = zip(self.dataset.classes, map(len, self._members(train)), strict=True)
        short = [name for name, size in sizes if size < count]
        shortfall = f" (fewer for {some(short)}, which have too few)" if short else ""
        return f"{count:,} a class for training{shortfall}"

    def describe_groups(self) -> str:
        """The words of a split's note on groups, if any has more than one item."""
        return ", with each group on one side" if self.n_groups < len(self.groups) else ""


def labels_before_edits(dataset: ImageSet | ViewSet) -> Array:
    """The labels by which items are dealt out, so that mending one moves none."""
    labels = np.array(dataset.labels)
    for item, classes in _classes_before_edits(dataset).items():
        labels[item] = classes[0] if classes else labels[item]
    return labels


def _classes_before_edits(dataset: Dataset) -> dict[int, tuple[int, ...]]:
    names = enumerate(dataset.item_names if dataset.edited else ())
    return {item: dataset.edited[name] for item, name in names if name in dataset.edited}


def classes_shown(scene: Scene) -> tuple[int, ...]:
    """A scene's classes. Its mask is decoded only if its reader doesn't say."""
    if scene.present is not None:
        return scene.present
    return classes_in(scene.truth().labels)

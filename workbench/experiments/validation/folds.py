"""The folds that `cv` asks for, checked, and each as a study of its own."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from numbers import Number
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.read_only import ReadOnly
from workbench.data import Dataset, ImageSet, SceneSet, ViewSet, split_dataset
from workbench.data.dataset import GivenSplit
from workbench.data.names import counted, some
from workbench.data.splits import labels_before_edits
from workbench.experiments.validation.dealing import Pair, dealt_folds, fold_counts
from workbench.scoring.caveats import with_caveats, with_edits_on_folds
from workbench.scoring.folds import FoldScores, score_folds, tests_every_class
from workbench.study.design import StudyDesign
from workbench.study.settings import Settings
from workbench.study.study import Study

DEFAULT_CV = "5x3"
GROUPS = "Give them with the data: dataset_from_arrays(groups=...), or --columns NAME=group."


@dataclass(frozen=True, eq=False, repr=False)
class Folds(ReadOnly):
    """The folds of a cross-validation. Pass them as `cv` to use the same ones again.

    Iterating gives the pairs of indices, so scikit-learn takes them as its `cv` too.

    Attributes
    ----------
    dataset : ImageSet or ViewSet
        The data that they divide.
    pairs : tuple of (ndarray, ndarray)
        Each fold's training items and test items, as sorted indices into the data set.
    cv : str or None
        What makes them again, such as "5x3". It is None for folds of your own.
    note : str
        A few sentences on how they were cut.
    warnings : tuple of str
        What to know before trusting scores on them, such as that a class is never tested.

    Examples
    --------
    >>> from workbench import cross_validate
    >>> folds = cross_validate("digits", cv=3, kernels="ink", n_train=5).folds
    >>> [(len(train), len(test)) for train, test in folds]
    [(1198, 599), (1198, 599), (1198, 599)]
    """

    dataset: ImageSet | ViewSet
    pairs: tuple[Pair, ...]
    cv: str | None
    note: str
    warnings: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.pairs)

    def __iter__(self) -> Any:
        return iter(self.pairs)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """A hash of each fold, with the data."""
        data = self.dataset.fingerprint.encode()
        return tuple(
            sha256(b"%s %d " % (data, len(train)) + train.tobytes() + test.tobytes()).hexdigest()
            for train, test in self.pairs
        )

    @property
    def method(self) -> str:
        """A sentence or two on how scores and their intervals are worked out."""
        pooled = (
            " Some folds lack a class, so the folds' predictions are scored together, and their "
            "spread is found by leaving out one fold at a time."
        )
        return (
            "The 95% intervals allow for the overlap between folds, by Nadeau and Bengio's "
            f"corrected t.{pooled * (not tests_every_class(self._truths(len(self))))}"
        )

    @property
    def caveats(self) -> list[str]:
        """As `Result.caveats`. The `note` has them too."""
        items = np.unique(np.concatenate([*map(np.concatenate, self.pairs)]))
        return edit_caveats(self.dataset, items)

    def study(self, number: int) -> Study:
        """Make a study that trains on one fold's training items and tests on its test items.

        Parameters
        ----------
        number : int
            The fold's place, from 0.

        Returns
        -------
        Study
            It shares the data's arrays. Run it with `evaluate_on="test"`.
        """
        train, test = self.pairs[number]
        dataset = replace(self.dataset, given_split=GivenSplit(train, train[:0], test))
        vars(dataset)["fingerprint"] = self.keys[number]  # or every fold would hash all the data
        return Study(dataset)

    def score(self, probabilities: Sequence[Array]) -> FoldScores:
        """Score some model's predictions on these folds.

        Parameters
        ----------
        probabilities : sequence of ndarray of shape (n_test, n_classes)
            For each fold, or for the first few.

        Returns
        -------
        FoldScores
            Its `intervals()` are the scores with their intervals. Subtract two to compare them.
        """
        labels, pairs = self.dataset.labels, self.pairs[: len(probabilities)]
        n_train, n_test = np.sum([(len(train), len(test)) for train, test in pairs], axis=0)
        tested = np.unique(np.concatenate([test for _, test in pairs]))
        sizes = _groups_by_class(labels[tested], self.dataset.groups[tested], self.dataset)
        return score_folds(self._truths(len(pairs)), probabilities, n_test / n_train, sizes)

    def _truths(self, count: int) -> list[Array]:
        return [self.dataset.labels[test] for _, test in self.pairs[:count]]

    def __repr__(self) -> str:
        return f"<{self.note}>"


def folds_for(study: StudyDesign, settings: Settings, cv: Any) -> Folds:
    """Cut and check the folds that `cv` stands for: see `cross_validate`."""
    dataset = study.dataset
    if isinstance(dataset, SceneSet):
        raise WorkbenchError(
            f"Cross-validation is for data to classify, and {dataset.name} holds scenes. Their "
            "scores have intervals from the test images, and evaluate_on=fold-1, fold-2 or fold-3 "
            "runs one fold of the training images."
        )
    if isinstance(cv, Folds):
        if cv.dataset.fingerprint != dataset.fingerprint:
            raise WorkbenchError(f"These folds are of other data, {cv.dataset.name}.")
        is_named = cv.cv is not None and folds_for(study, settings, cv.cv).keys == cv.keys
        return cv if is_named else replace(cv, cv=None)
    pool = np.arange(len(dataset))
    if settings.evaluate_on != "test":
        pool = split_dataset(dataset, seed=settings.seed, n_train=settings.n_train).train
    name = None
    if isinstance(cv, str | Number):
        n_folds, n_repeats = fold_counts(str(cv))
        name = f"{n_folds}x{n_repeats}".removesuffix("x1")
        pairs = _own_pairs(dataset, pool, n_folds, n_repeats, settings.seed)
        how = f"{n_folds} stratified folds" + f", drawn {n_repeats} times" * (n_repeats > 1)
        how += f" (seed {settings.seed})"
    else:
        pairs = _given_pairs(dataset, pool, cv)
        whose = f"from {type(cv).__name__}" if hasattr(cv, "split") else "of your own"
        how = f"{counted(len(pairs), 'fold')} {whose}"
    for number, pair in enumerate(pairs, 1):
        _check(dataset, pool, number, *pair)
    note = _note(dataset, pool, settings, how)
    return Folds(dataset, tuple(pairs), name, note, _warnings(dataset, pool, pairs))


def _own_pairs(
    dataset: ImageSet | ViewSet, pool: Array, n_folds: int, n_repeats: int, seed: int
) -> list[Pair]:
    """A class of one item or group can't be both learned and tested, so it is always learned."""
    labels, groups = labels_before_edits(dataset)[pool], dataset.groups[pool]
    is_lone = _groups_by_class(labels, groups, dataset)[labels] == 1
    is_kept = np.isin(groups, groups[is_lone])
    kept, dealt = pool[is_kept], pool[~is_kept]
    if (count := len(np.unique(groups[~is_kept]))) < n_folds:
        raise WorkbenchError(
            f"{dataset.name} has {count} independent items or groups that can be tested, which "
            f"is too few for {n_folds} folds. A class needs at least two."
        )
    pairs = dealt_folds(labels[~is_kept], groups[~is_kept], n_folds, n_repeats, seed)
    return [(np.union1d(dealt[train], kept), dealt[test]) for train, test in pairs]


def _given_pairs(dataset: ImageSet | ViewSet, pool: Array, cv: Any) -> list[Pair]:
    if isinstance(cv, type):
        raise WorkbenchError(f"Pass a splitter as cv, and not its class: {cv.__name__}(...).")
    if hasattr(cv, "split"):
        labels, groups = dataset.labels[pool], dataset.groups[pool]
        if "Group" in type(cv).__name__ and len(np.unique(groups)) == len(groups):
            raise WorkbenchError(f"{type(cv).__name__} needs groups, but there are none. {GROUPS}")
        try:
            with warnings.catch_warnings():  # a parted group is refused below
                warnings.filterwarnings("ignore", "The groups parameter is ignored")
                warnings.filterwarnings("ignore", "The least populated class")
                found = list(cv.split(np.zeros((len(pool), 1)), labels, groups))
        except ValueError as error:
            raise WorkbenchError(f"{type(cv).__name__} can't split these items: {error}") from None
    elif isinstance(cv, Iterable):
        found, pool = list(cv), np.arange(len(dataset))
    else:
        raise WorkbenchError(
            f'cv must be text such as "5x3", a number of folds, a scikit-learn splitter or pairs '
            f"of training and test indices, not {cv!r}."
        )
    if not found:
        raise WorkbenchError("cv gave no folds. A generator can be used only once: pass a list.")
    if not all(isinstance(each, Sequence | np.ndarray) and len(each) == 2 for each in found):
        raise WorkbenchError("Each fold of cv must be a pair: training indices and test indices.")
    return [(_items(pool, train), _items(pool, test)) for train, test in found]


def _items(pool: Array, given: Any) -> Array:
    places = np.asarray(given)
    if places.dtype == bool and places.shape == pool.shape:
        return pool[places]
    if not places.size:
        return pool[:0]
    is_index = places.ndim == 1 and places.dtype.kind in "iu"
    if not is_index or places.min() < 0 or places.max() >= len(pool):
        raise WorkbenchError(f"A fold must list items by position, from 0 to {len(pool) - 1:,}.")
    return pool[np.unique(places)]


def _check(
    dataset: ImageSet | ViewSet, pool: Array, number: int, train: Array, test: Array
) -> None:
    def names(items: Array) -> str:
        known = dataset.item_names
        return some([known[item] for item in items], 3)

    if not len(train) or not len(test):
        raise WorkbenchError(f"Fold {number} has no {'test' if len(train) else 'training'} items.")
    if len(both := np.intersect1d(train, test)):
        raise WorkbenchError(f"Fold {number} tests items that it trains on: {names(both)}.")
    if len(parted := test[np.isin(dataset.groups[test], dataset.groups[train])]):
        raise WorkbenchError(
            f"Fold {number} parts a group: it tests {names(parted)}, and trains on items of the "
            'same group. Use cv="5x3", or a splitter that keeps groups whole, such as '
            "StratifiedGroupKFold."
        )
    if len(sealed := np.setdiff1d(np.concatenate([train, test]), pool)):
        raise WorkbenchError(
            f"Fold {number} uses test items, which evaluate_on keeps for the end: {names(sealed)}."
        )
    if len(learned := np.unique(dataset.labels[train])) < 2:
        raise WorkbenchError(
            f"Fold {number} trains on one class only, {dataset.classes[learned[0]]!r}. "
            'Use stratified folds, such as cv="5x3".'
        )


def _note(dataset: ImageSet | ViewSet, pool: Array, settings: Settings, how: str) -> str:
    is_whole = len(pool) == len(dataset)
    items = f"all {len(pool):,} items" if is_whole else f"the {len(pool):,} training items"
    whole = ", with each group on one side" * (len(np.unique(dataset.groups[pool])) < len(pool))
    note = f"Cross-validation on {items}: {how}{whole}."
    if not is_whole:
        note += " The test items take no part."
    elif dataset.given_split is not None:
        note += " The given split is not used; evaluate_on=validation keeps its test items out."
    if settings.n_train is not None:
        note += f" Each fold trains on at most {settings.n_train:,} items a class."
    return with_caveats(note, edit_caveats(dataset, pool))


def edit_caveats(dataset: Dataset, items: Array) -> list[str]:
    """What to say of scores on folds of these items, if a project has edited any of them."""
    names = dataset.item_names if dataset.edited else ()
    count = sum(names[item] in dataset.edited for item in items) if names else 0
    return [with_edits_on_folds(count)] if count else []


def _warnings(dataset: ImageSet | ViewSet, pool: Array, pairs: list[Pair]) -> tuple[str, ...]:
    labels, found = dataset.labels, []

    def names(classes: Iterable[int]) -> str:
        return some([repr(dataset.classes[label]) for label in sorted(classes)])

    if untested := set(labels[pool]).difference(*(np.unique(labels[test]) for _, test in pairs)):
        found.append(f"No fold tests {names(untested)}, so the scores leave that out.")
    if unseen := set().union(*(np.setdiff1d(labels[test], labels[train]) for train, test in pairs)):
        found.append(
            f"Some folds test {names(unseen)} without training on it, and so get it all wrong."
        )
    if len(pairs) < 2:
        found.append("One fold shows no spread, so there are no intervals.")
    return tuple(found)


def _groups_by_class(labels: Array, groups: Array, dataset: ImageSet | ViewSet) -> Array:
    numbers, count = np.unique(groups, return_inverse=True)[1], len(dataset.classes)
    return np.bincount(np.unique(numbers * count + labels) % count, minlength=count)

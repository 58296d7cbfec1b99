"""Which model judges which labels: always one that saw neither the item nor its group."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.data.dataset import GivenSplit, ViewSet
from workbench.data.names import counted, some
from workbench.data.splits import split_dataset
from workbench.study.results import Result
from workbench.study.settings import Settings
from workbench.study.study import Study

TABLE_FOLDS, PHOTO_FOLDS = 5, 3
"""Photographs get fewer, as each fold describes them all with a vocabulary of its own."""
FEWEST_GROUPS = 2
"""A model that has seen a class in fewer would doubt all its labels, and so judges none."""
SEALED = "sealed"
"""The side of the test items while `evaluate_on="validation"` keeps them unseen."""


@dataclass(frozen=True, eq=False)
class Judge:
    """The items that one model is trained on, and those whose labels it judges."""

    train: Array
    judged: Array


class Jury:
    """The models that between them judge every item once. Only training labels train them."""

    def __init__(self, study: Study, settings: Settings) -> None:
        dataset, is_sealed = study.dataset, settings.evaluate_on == "validation"
        self._study = study
        self._settings = settings if is_sealed else replace(settings, evaluate_on="test")
        self._split = split = split_dataset(
            dataset,
            seed=settings.seed,
            n_train=settings.n_train,
            evaluate_on="validation" if is_sealed else "test",
        )
        self.sides = np.full(len(dataset), "unused", object)
        if is_sealed:
            self.sides[self._kept_for_the_end()] = SEALED
        self.sides[split.test] = "validation" if is_sealed else "test"
        self.sides[split.train] = "training"

        n_folds = TABLE_FOLDS if isinstance(dataset, ViewSet) else PHOTO_FOLDS
        folds = blind_folds(dataset.groups, split.train, n_folds, settings.seed)
        is_open = self.sides != SEALED
        self.judges = [
            Judge(
                split.train[folds[split.train] != fold], np.flatnonzero(is_open & (folds == fold))
            )
            for fold in np.unique(folds[is_open]).tolist()
        ]
        self._failures: list[tuple[Judge, str]] = []

    @property
    def note(self) -> str:
        """How the labels are judged."""
        count = sum(len(each.train) < len(self._split.train) for each in self.judges)
        return (
            "Each label is judged by a model that saw neither it nor its group: training labels on "
            f"{counted(count, 'fold')} of the training side, and the others by a model of "
            "that whole side."
        )

    def results(self, progress: Progress) -> Iterator[tuple[Result, Array, Progress]]:
        """Each judge's run on the items that it judges, the classes it knows, and its progress."""
        for number, judge in enumerate(self.judges):
            report = _step(progress, number, len(self.judges))
            try:
                result = self._run(judge, report)
            except WorkbenchError as error:
                # A fold of a small set may show one class only. Other faults are the user's.
                self._failures.append((judge, str(error)))
                is_ordinary = len(judge.train) == len(self._split.train)
                if is_ordinary or len(self._failures) == len(self.judges):
                    raise
            else:
                yield result, _known_classes(result), report

    def warnings(self, unknown: list[str]) -> tuple[str, ...]:
        """What `results` left unjudged, given the classes that some judge didn't know."""
        noun = "photographs" if self._study.task == "localize" else "items"
        found = []
        if sealed := np.count_nonzero(self.sides == SEALED):
            found.append(
                f"The test {noun} ({sealed:,}) are not judged, as evaluate_on=validation keeps "
                "them unseen."
            )
        if self._failures:
            count = sum(len(judge.judged) for judge, _ in self._failures)
            found.append(
                f"Some {noun} ({count:,}) are not judged, as no model can be trained without them. "
                f"{self._failures[0][1]}"
            )
        if unknown:
            found.append(
                f"Some labels of {some([repr(name) for name in unknown])} are not judged, as fewer "
                f"than {FEWEST_GROUPS} other training {noun} or groups show the class."
            )
        return tuple(found)

    def _run(self, judge: Judge, progress: Progress) -> Result:
        if not len(judge.train):
            raise WorkbenchError("The training side is a single group.")
        if np.array_equal(judge.judged, self._split.test) and np.array_equal(
            judge.train, self._split.train
        ):
            return self._study.run(self._settings, progress=progress)  # the user has run it
        split = GivenSplit(judge.train, judge.train[:0], judge.judged)
        fold = Study(replace(self._study.dataset, given_split=split))
        return fold.run(self._settings, n_train=None, evaluate_on="test", progress=progress)

    def _kept_for_the_end(self) -> Array:
        settings = self._settings
        return split_dataset(self._study.dataset, seed=settings.seed, n_train=settings.n_train).test


def blind_folds(groups: Array, train: Array, n_folds: int, seed: int) -> Array:
    """Each item's fold, or -1 if its group has no training item.

    The folds are not stratified. So no label can reach the model that judges it, not even by
    choosing its fold. And an edit that leaves the split alone leaves the folds' vectors cached.
    """
    numbers = np.unique(groups, return_inverse=True)[1]
    sizes = np.bincount(numbers[train], minlength=numbers.max() + 1)
    order = np.random.default_rng(seed).permutation(np.flatnonzero(sizes))
    folds, held = np.full(len(sizes), -1), [0] * n_folds
    for group in order[np.argsort(-sizes[order], kind="stable")].tolist():
        folds[group] = fold = held.index(min(held))
        held[fold] += int(sizes[group])
    return folds[numbers]


def _known_classes(result: Result) -> Array:
    items = result.samples.items
    shown = np.unique(np.column_stack([items.labels, items.groups])[items.train], axis=0)
    return np.bincount(shown[:, 0], minlength=len(result.classes)) >= FEWEST_GROUPS


def _step(progress: Progress, number: int, count: int) -> Progress:
    """One run as a step of many. Its stages aren't known, so each takes a share of the rest."""
    stages: dict[str, float] = {}

    def report(stage: str, fraction: float) -> None:
        stages[stage] = max(fraction, stages.get(stage, 0.0))
        done = number + 1 - 0.75 ** sum(stages.values())
        progress(f"Model {number + 1} of {count}{f': {stage}' * bool(stage)}", done / count)

    report("", 0.0)
    return report

"""One fold, with what several of a leaderboard's models share."""

from collections.abc import Sequence

import numpy as np

from workbench.base.frames import Values
from workbench.base.progress import Progress
from workbench.data import ViewSet
from workbench.experiments.plain_baselines import rows_of
from workbench.experiments.validation.folds import Folds
from workbench.study.auto_tuning import auto_tuned
from workbench.study.design import StudyDesign
from workbench.study.kernel_features import KernelFeatures
from workbench.study.kernels import kernels_for
from workbench.study.samples import samples_for
from workbench.study.settings import Settings, kernel_of


class Fold:
    """`train` and `test` index the data set. With `n_train`, `train` is what the learners get."""

    def __init__(self, folds: Folds, number: int, settings: Settings) -> None:
        self.study, self.dataset = folds.study(number), folds.dataset
        self.settings = self.study.settings(settings, evaluate_on="test")
        split = samples_for(self.study.dataset, self.settings).split
        self.train, self.test = split.train, split.test
        self.labels, self.groups = self.dataset.labels[self.train], self.dataset.groups[self.train]
        self._columns: tuple[Values, Values] | None = None

    def kernels(self, progress: Progress) -> dict[str, KernelFeatures]:
        """Those of the leaderboard's own learner, with the training items first."""
        settings = auto_tuned(self.study, self.settings, progress)
        return kernels_for(samples_for(self.study.dataset, settings), settings, progress)

    def columns(self, progress: Progress) -> tuple[Values, Values]:
        """The training and the test rows. Photographs have their kernels' coordinates."""
        if self._columns is None and isinstance(self.dataset, ViewSet):
            views = views_of(self.study, self.settings.kernels)
            rows = rows_of(self.dataset, views, self.train)
            self._columns = rows[self.train], rows[self.test]
        elif self._columns is None:
            kernels = self.kernels(progress).values()
            rows = np.hstack([each.coordinates / np.sqrt(each.variance or 1) for each in kernels])
            self._columns = rows[: len(self.train)], rows[len(self.train) :]
        return self._columns


def views_of(study: StudyDesign, entries: Sequence[str]) -> dict[str, list[str]]:
    """Some entries of `Settings.kernels` by their view, or for photographs by their group."""
    specs, views = study.catalog.specs, dict[str, list[str]]()
    for entry in entries:
        name = kernel_of(entry)
        views.setdefault(specs[name].group if name in specs else name, []).append(entry)
    return views

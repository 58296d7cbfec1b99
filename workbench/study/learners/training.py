"""What a model is fitted from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from workbench.base.arrays import Array
from workbench.base.progress import Progress, silent
from workbench.learn.sampling import even_sample
from workbench.study.items import Items
from workbench.study.kernel_features import KernelFeatures
from workbench.study.learners.model import Model
from workbench.study.options import Option
from workbench.vision.descriptor import KernelSpec

MOST_PAIRED = 2500
"""A learner that needs every pair of items takes this many, if the kernels are compressed."""
PREVIEW_ITEMS = 700

TOL = Option(
    "tol",
    None,
    "The relative duality gap to stop at. Unset: 0.05 for metrics, 0.01 for SVMs.",
    kind=float,
    positive=True,
    bounds=(0, 1),
    for_preview=lambda _: 0.3,
)


class CommonSettings(Protocol):
    """The settings that hold for every learner. Any other it has to declare."""

    @property
    def model(self) -> str: ...
    @property
    def seed(self) -> int: ...
    @property
    def compress(self) -> bool: ...
    @property
    def normalize(self) -> bool: ...
    @property
    def balance_classes(self) -> bool: ...


@dataclass(frozen=True)
class Training:
    """All that a learner's `fit` is given, besides its own settings.

    Parameters
    ----------
    kernels : dict of str to KernelFeatures
        The kernels that are on, each over all items.
    specs : dict of str to KernelSpec
        What is declared of each kernel.
    items : Items
        The learner is fitted on `items.fitted`. It must not read the test items' labels.
    n_classes : int
        A class may have no training item.
    settings : Settings
        Read `seed`, `compress`, `normalize` and `balance_classes` here.
    progress : callable, optional
        Call it often, with a few words and the fraction done. It cancels the fit by raising.
    preview : callable, optional
        May be shown an unfinished model, once, if the solver takes a while.
    is_preview : bool, default=False
        This is the quick first fit, on at most 700 items.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.study.learners import Training
    >>> run = Study("digits").run()
    >>> specs, items = run.study.catalog.specs, run.samples.items
    >>> training = Training(run.kernels, specs, items, 10, run.settings)
    >>> training.grams()[0].shape == (len(training.labels), len(training.labels))
    True
    """

    kernels: dict[str, KernelFeatures]
    specs: dict[str, KernelSpec]
    items: Items
    n_classes: int
    settings: CommonSettings
    progress: Progress = silent
    preview: Callable[[Model], None] | None = None
    is_preview: bool = False

    @property
    def labels(self) -> Array:
        """(n_fitted,) class indices."""
        return self.items.labels[self.items.fitted]

    @property
    def groups(self) -> Array:
        """(n_fitted,) numbers that the items of one photograph share."""
        return self.items.groups[self.items.fitted]

    @property
    def scales(self) -> dict[str, float]:
        """What to divide each kernel by: its variance, or 1 without `normalize`."""
        normalize = self.settings.normalize
        return {name: each.variance if normalize else 1.0 for name, each in self.kernels.items()}

    @property
    def exact(self) -> bool:
        """Whether the kernels have their exact rows, and not only their coordinates."""
        return not self.settings.compress

    def grams(self) -> list[Array]:
        """The kernels among the fitted items. Call `subsample` first.

        Returns
        -------
        list of ndarray of shape (n_fitted, n_fitted)
            Read-only, float32, and not divided by `scales`.
        """
        grams = []
        for kernel in self.kernels.values():
            self.progress("Gathering the kernels", 0.0)
            grams.append(kernel.gram(self.items.fitted))
        return grams

    def coordinates(self) -> list[Array]:
        """The fitted items in each kernel's feature space, which takes no matrix of pairs.

        Returns
        -------
        list of ndarray of shape (n_fitted, rank)
            Float32, and not divided by the roots of `scales`.
        """
        return [kernel.coordinates[self.items.fitted] for kernel in self.kernels.values()]

    def prior_factors(self) -> Array:
        """What to multiply a model's probabilities by, to give them the prior of the `items`.

        Returns
        -------
        ndarray of shape (n_classes,)
            The prior over each class's share of the fitted items. All ones if there is no prior.
        """
        if self.items.prior is None:
            return np.ones(self.n_classes)
        counts = np.bincount(self.labels, minlength=self.n_classes)
        return np.where(counts > 0, self.items.prior * len(self.labels) / counts.clip(1), 1.0)

    def for_preview(self) -> "Training":
        """The same problem, to be solved roughly and on few items.

        Returns
        -------
        Training
            With `is_preview` set.
        """
        return replace(self, preview=None, is_preview=True)

    def subsample(self) -> tuple["Training", Array]:
        """Leave as many items as a learner that needs every pair of them can afford.

        Returns
        -------
        training : Training
            With fewer fitted items, drawn evenly from the classes. Exact kernels keep them all.
        kept : ndarray of shape (n_kept,)
            Their places among `items.fitted`.
        """
        kept = np.arange(len(self.items.fitted))
        if self.is_preview or not self.exact:
            most = PREVIEW_ITEMS if self.is_preview else MOST_PAIRED
            kept = even_sample(self.labels, most, np.random.default_rng(self.settings.seed))
        return replace(self, items=replace(self.items, fitted=self.items.fitted[kept])), kept

    def scatter(self, values: Array, kept: Array) -> Array:
        """Put the values that were fitted on a subsample back among all fitted items.

        Parameters
        ----------
        values : ndarray of shape (..., n_kept)
            One for each item of the subsample.
        kept : ndarray of shape (n_kept,)
            As `subsample` gave it.

        Returns
        -------
        ndarray of shape (..., n_fitted)
            Zero for the other items.
        """
        full = np.zeros((*values.shape[:-1], len(self.items.fitted)), values.dtype)
        full[..., kept] = values
        return full

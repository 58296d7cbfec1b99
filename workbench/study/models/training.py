"""What a model is fitted from."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from workbench.base.arrays import Array
from workbench.base.progress import Progress
from workbench.study.items import Items, even_sample
from workbench.study.models.model import Model
from workbench.study.settings import Settings
from workbench.study.spaces import Space
from workbench.vision.descriptor import KernelSpec

MOST_PAIRED = 2500


@dataclass(frozen=True)
class Training:
    spaces: dict[str, Space]
    specs: dict[str, KernelSpec]
    items: Items
    n_classes: int
    settings: Settings
    progress: Progress
    preview: Callable[[Model], None] | None = None
    """Shown an unfinished model, once, if the solver takes a while."""

    @property
    def labels(self) -> Array:
        return self.items.labels[self.items.fitted]

    @property
    def groups(self) -> Array:
        return self.items.groups[self.items.fitted]

    @property
    def scales(self) -> dict[str, float]:
        """What each kernel is divided by."""
        normalize = self.settings.normalize
        return {name: each.variance if normalize else 1.0 for name, each in self.spaces.items()}

    def thinned(self) -> tuple["Training", Array]:
        """For learners that need every pair of items: fewer of them, if the kernels are
        compressed. Also gives the places of those kept among `items.fitted`."""
        kept = np.arange(len(self.items.fitted))
        if not self.exact:
            kept = even_sample(self.labels, MOST_PAIRED, np.random.default_rng(self.settings.seed))
        return replace(self, items=replace(self.items, fitted=self.items.fitted[kept])), kept

    def spread(self, values: Array, kept: Array) -> Array:
        """Values (..., n_kept) of a thinned training, with zeros for the other fitted items."""
        full = np.zeros((*values.shape[:-1], len(self.items.fitted)), values.dtype)
        full[..., kept] = values
        return full

    @property
    def exact(self) -> bool:
        return not self.settings.compress

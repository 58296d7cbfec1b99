"""What a model is fitted from."""

from collections.abc import Callable
from dataclasses import dataclass

from workbench.base.arrays import Array
from workbench.base.progress import Progress
from workbench.study.items import Items
from workbench.study.models.model import Model
from workbench.study.settings import Settings
from workbench.study.spaces import Space
from workbench.vision.descriptor import KernelSpec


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

    @property
    def exact(self) -> bool:
        return not self.settings.compress

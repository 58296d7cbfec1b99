"""What a descriptor must tell the workbench to get its kernels, toggles and cache entries."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from workbench.base.arrays import Array, Arrays
from workbench.base.progress import Progress

Subject = TypeVar("Subject")
ImageReader = Callable[[], Array]


@dataclass(frozen=True)
class KernelSpec:
    name: str
    group: str
    similarity: str
    """A key of `workbench.learn.similarity.SIMILARITIES`."""
    summary: str
    """One plain sentence, shown as the toggle's tooltip."""
    fixed_weight: float = 1.0
    """Its weight within the group under the `fixed` model."""
    in_paper: bool = True
    """False for an addition to one of the papers' groups, which the paper preset leaves out."""


@dataclass(frozen=True)
class FeatureOptions:
    """The settings that descriptors may depend on."""

    paper: bool = False
    """Follow the papers' literal settings, in place of the defaults."""
    seed: int = 0
    deep_model: str = "facebook/dinov2-small"


def nothing_to_fit(
    images: Sequence[ImageReader], options: FeatureOptions, progress: Progress
) -> Arrays:
    return {}


@dataclass(frozen=True)
class Descriptor(Generic[Subject]):
    """One pass over an image, which yields the vectors of one or more kernels.

    The subject is an RGB array for classify, and a `Regions` for localize.
    """

    name: str
    kernels: tuple[KernelSpec, ...]
    describe: Callable[[Subject, Arrays, FeatureOptions], Mapping[str, Any]]
    """For each kernel's name, a float32 matrix, dense or `csr_array`: one row for an image, or one
    for each region. Called from several threads at once."""
    fit: Callable[[Sequence[ImageReader], FeatureOptions, Progress], Arrays] = nothing_to_fit
    """Learns vocabularies and the like. It is shown training images only."""
    version: str = "1"
    """Change it when the vectors change, so that cached ones are dropped."""
    unavailable: Callable[[], str | None] = lambda: None
    """Why the descriptor can't run here and how to mend that, or None if it can."""
    fit_version: int = 1
    """Change this one instead when `fit` changes, but `describe` still reads what earlier
    releases fitted as they did. Cached vectors are then dropped, and saved runs keep working."""

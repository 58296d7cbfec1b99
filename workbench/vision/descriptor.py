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
    """The declaration of one kernel: its name, its group and how its vectors are compared.

    Parameters
    ----------
    name : str
        What the `kernels` setting and the app's toggle call it. The descriptor returns the
        kernel's vectors under this name.
    group : str
        The family that it is switched on and off with, such as "app" for appearance.
    similarity : {"chi2", "gaussian", "intersection", "linear"}
        How two vectors are compared: see `workbench.learn.similarity.fit_kernel`.
    summary : str
        One plain sentence, shown as the toggle's tooltip.
    fixed_weight : float, default=1.0
        Its weight within the group under the `fixed` model.
    in_paper : bool, default=True
        False for an addition to one of the papers' groups, which the paper preset leaves out.
    segments : {"any", "large", "fine"}, default="any"
        The segments that it is made for. With a fine segmenter, a group stands for its kernels
        that aren't "large", and with the other segmenters for those that aren't "fine". Any kernel
        can still be chosen by its own name.
    rank : int, optional
        How many of its principal coordinates are kept, if fewer than the usual 256 will do.

    Examples
    --------
    >>> from workbench.vision.descriptor import KernelSpec
    >>> spec = KernelSpec("shape", "app", "gaussian", "The segment's proportions.", in_paper=False)
    >>> spec.group, spec.fixed_weight
    ('app', 1.0)
    """

    name: str
    group: str
    similarity: str
    summary: str
    fixed_weight: float = 1.0
    in_paper: bool = True
    segments: str = "any"
    rank: int | None = None


@dataclass(frozen=True)
class FeatureOptions:
    """The settings that descriptors may depend on.

    Parameters
    ----------
    paper : bool, default=False
        Follow the papers' literal settings, in place of the defaults.
    seed : int, default=0
        Seeds the samples that vocabularies are learned from.
    deep_model : str, default="facebook/dinov2-small"
        The network of the deep kernels: a Hugging Face name or a folder.

    Examples
    --------
    >>> from workbench.vision.descriptor import FeatureOptions
    >>> def n_words(options):
    ...     return 5000 if options.paper else 800
    >>> n_words(FeatureOptions()), n_words(FeatureOptions(paper=True))
    (800, 5000)
    """

    paper: bool = False
    seed: int = 0
    deep_model: str = "facebook/dinov2-small"


def nothing_to_fit(
    images: Sequence[ImageReader], options: FeatureOptions, progress: Progress
) -> Arrays:
    """The `fit` of a descriptor that learns nothing from the training images."""
    return {}


@dataclass(frozen=True)
class Descriptor(Generic[Subject]):
    """One pass over an image, which yields the vectors of one or more kernels.

    Its subject is an RGB array for the classify task, and a `Regions` for localize. Listing a
    descriptor in its task's `DESCRIPTORS` gives it toggles, flags and cache entries.

    Parameters
    ----------
    name : str
        Tells the descriptor from others, in the cache and in saved runs.
    kernels : tuple of KernelSpec
        The kernels whose vectors it makes.
    describe : callable
        `describe(subject, fitted, options)` maps each kernel's name to a float32 matrix, dense or
        a `csr_array`, with one row for an image or one for each region. `fitted` is what `fit`
        returned, and `options` is a `FeatureOptions`. It is called from several threads at once.
    fit : callable, optional
        `fit(images, options, progress)` learns vocabularies and the like, and returns them as a
        dict of arrays. Each of `images` is a function that reads one training image. By default
        nothing is learned.
    version : str, default="1"
        Change it when the vectors change, so that cached ones are dropped.
    unavailable : callable, optional
        Returns why the descriptor can't run here and how to mend that, or None if it can.
    fit_version : int, default=1
        Change this instead of `version` when `fit` changes, but `describe` still reads what
        earlier releases fitted as they did. Cached vectors are then dropped, and saved runs keep
        working.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.vision.descriptor import Descriptor, FeatureOptions, KernelSpec
    >>> def describe(image, fitted, options):
    ...     return {"tint": image.mean(axis=(0, 1), dtype=np.float32)[None]}
    >>> spec = KernelSpec("tint", "tint", "gaussian", "The image's mean colour.")
    >>> tint = Descriptor("tint", (spec,), describe)
    >>> red = np.full((8, 8, 3), (255, 0, 0), np.uint8)
    >>> tint.describe(red, {}, FeatureOptions())["tint"].tolist()
    [[255.0, 0.0, 0.0]]
    """

    name: str
    kernels: tuple[KernelSpec, ...]
    describe: Callable[[Subject, Arrays, FeatureOptions], Mapping[str, Any]]
    fit: Callable[[Sequence[ImageReader], FeatureOptions, Progress], Arrays] = nothing_to_fit
    version: str = "1"
    unavailable: Callable[[], str | None] = lambda: None
    fit_version: int = 1

"""Weighted sums of a run's kernels: their plain average, and what an SVM learned."""

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.inspection.explain.naming import index_among
from workbench.study.learners import ClassifierModel, MarginModel
from workbench.study.results import Result


def even_mixing(result: Result) -> Array:
    """Each kernel's coefficient in the plain average, scaled as every learner is given it."""
    if not result.kernels:
        raise WorkbenchError("No kernel is on.")
    normalize = result.settings.normalize
    scales = [kernel.variance if normalize else 1.0 for kernel in result.kernels.values()]
    return 1 / (len(scales) * np.array(scales))


def svm_mixing(model: MarginModel, label: int | None) -> Array:
    """Each kernel's coefficient in one class's SVM, or their mean over the classes."""
    one_problem = label is None or len(model.mixing) == 1
    return model.mixing.mean(axis=0) if one_problem else model.mixing[label]


def learned_mixing(result: Result, label: int | None) -> Array | None:
    """The learned kernel's coefficients. A metric has none: its kernel is that of its outputs."""
    if isinstance(result.model, MarginModel):
        return svm_mixing(result.model, label)
    # That vote's own space has lost a few axes, which mustn't pass for learning.
    return even_mixing(result) if result.settings.model == "average" else None


def mixed_space(result: Result, mixing: Array, items: Array, axes: int | None = None) -> Array:
    """Coordinates whose dot products are a sum of kernels, from each one's leading axes."""
    pairs = zip(result.kernels.values(), np.sqrt(mixing).astype(np.float32), strict=True)
    return np.hstack([kernel.coordinates[items, :axes] * root for kernel, root in pairs])


def has_class_kernels(result: Result) -> bool:
    """Whether the classes' SVMs have kernels of their own, and don't share one."""
    model = result.model
    return isinstance(model, MarginModel) and bool(np.ptp(model.mixing, axis=0).any())


def kernel_label(result: Result, label: int | str | None) -> int | None:
    """The class whose own kernel is meant, or None if the classes share one."""
    index = None if label is None else index_among(result.classes, label, "class")
    return index if has_class_kernels(result) else None


def why_none_learned(result: Result) -> str:
    """Why a run has no learned kernel to show, or "" if it has one."""
    if not isinstance(result.model, ClassifierModel):
        return ""
    title = result.settings.learner.title
    return f"The learner {title} is your own, so what it learned can't be shown as a kernel."


def learned_words(result: Result, label: int | None) -> str:
    """What the learned kernel is, in a few words. `label` is as `kernel_label` gives it."""
    if why_none_learned(result):
        return ""
    if label is not None:
        return f"the kernel of the SVM for {result.classes[label]}"
    if has_class_kernels(result):
        return "the mean of the SVMs' kernels"
    if result.settings.model == "best-kernel":
        return f"{next(iter(result.model.encoder.maps))} alone"
    mixing = learned_mixing(result, None)
    if mixing is None:
        return "the learned metric"
    ratios = mixing / even_mixing(result)
    is_even = np.allclose(ratios, ratios[0], rtol=1e-5, atol=0)
    return "the average, unchanged" if is_even else "a weighted sum of the kernels"

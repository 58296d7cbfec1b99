"""From a result to the fitted parts that outlive it."""

from dataclasses import replace

from workbench.base.errors import WorkbenchError
from workbench.base.progress import silent
from workbench.persistence.saved.descriptors import FittedDescriptor
from workbench.persistence.saved.recognizer import Recognizer
from workbench.persistence.saved.tables import FittedView
from workbench.study.kernel_features import Basis
from workbench.study.kernels import kernels_for
from workbench.study.results import LocalizeResult, Result
from workbench.study.samples import ViewSamples
from workbench.study.samples.described import DescribedSamples


def recognizer_of(result: Result) -> Recognizer:
    """Gather all that a run has fitted, so that it can predict without its data."""
    samples, settings = result.samples, result.settings
    descriptors, views, postprocessor, merger = {}, {}, None, None
    if isinstance(samples, ViewSamples):
        views = {name: FittedView.of(samples, name) for name in result.kernels}
    if isinstance(samples, DescribedSamples):
        _check_unchanged(result)
        describers = samples.describers(settings.base_kernels, settings).values()
        descriptors = {each.descriptor.name: FittedDescriptor.of(each) for each in describers}
    if isinstance(result, LocalizeResult):
        postprocessor = result.postprocessor
        merger = result.merged.merger if result.merged else None
    bases = {name: kernel.basis for name, kernel in result.kernels.items()}
    fitted = Recognizer(descriptors, views, bases, result.model, postprocessor, merger)
    if fitted.needs_axes:
        return fitted
    return replace(fitted, bases={name: without_axes(basis) for name, basis in bases.items()})


def without_axes(basis: Basis) -> Basis:
    """A model on exact kernel rows reads no coordinates, whose axes are much of a run's size."""
    return replace(basis, projection=basis.projection[:, :0], centre=basis.centre[:0])


def _check_unchanged(result: Result) -> None:
    """A user's kernel may have been redefined or removed since the training."""
    changed = [name for name in result.kernels if name not in result.study.catalog.specs]
    if not changed:
        current = kernels_for(result.samples, result.settings, silent)
        changed = [
            name for name, kernel in result.kernels.items() if kernel.key != current[name].key
        ]
    if changed:
        raise WorkbenchError(
            f"The kernel {changed[0]!r} has changed since this result was trained. Run it again."
        )

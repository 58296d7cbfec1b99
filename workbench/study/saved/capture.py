"""From a result to the fitted parts that outlive it."""

from dataclasses import replace

from workbench.base.errors import WorkbenchError
from workbench.base.progress import silent
from workbench.study.results import LocalizeResult, Result
from workbench.study.saved.descriptors import FittedDescriptor
from workbench.study.saved.recognizer import Recognizer
from workbench.study.saved.tables import FittedView
from workbench.study.sources import ViewSource
from workbench.study.sources.described import DescribedSource
from workbench.study.spaces import Basis, spaces_for


def recognizer_of(result: Result) -> Recognizer:
    source, settings = result.source, result.settings
    descriptors, views, finisher, merger = {}, {}, None, None
    if isinstance(source, ViewSource):
        views = {name: FittedView.of(source, name) for name in result.spaces}
    if isinstance(source, DescribedSource):
        _check_unchanged(result)
        describers = source.describers(settings.base_kernels, settings).values()
        descriptors = {each.descriptor.name: FittedDescriptor.of(each) for each in describers}
    if isinstance(result, LocalizeResult):
        finisher, merger = result.finisher, result.merged.merger if result.merged else None
    bases = {name: space.basis for name, space in result.spaces.items()}
    if result.model.encoder.on_rows:
        bases = {name: without_axes(basis) for name, basis in bases.items()}
    return Recognizer(descriptors, views, bases, result.model, finisher, merger)


def without_axes(basis: Basis) -> Basis:
    """A model on exact kernel rows reads no coordinates, whose axes are much of a run's size."""
    return replace(basis, projection=basis.projection[:, :0], centre=basis.centre[:0])


def _check_unchanged(result: Result) -> None:
    """A user's kernel may have been redefined or removed since the training."""
    changed = [name for name in result.spaces if name not in result.study.catalog.specs]
    if not changed:
        current = spaces_for(result.source, result.settings, silent)
        changed = [name for name, space in result.spaces.items() if space.key != current[name].key]
    if changed:
        raise WorkbenchError(
            f"The kernel {changed[0]!r} has changed since this result was trained. Run it again."
        )

"""A data set under one split, turned into items and their vectors: one class for each kind."""

from workbench.base.progress import Progress, silent
from workbench.cache import MEMORY, cache_key, forget_damaged
from workbench.data import Dataset, ImageSet, SceneSet
from workbench.study.samples.folds import split_for
from workbench.study.samples.images import ImageSamples
from workbench.study.samples.sample_set import SampleSet
from workbench.study.samples.segments import VERSION, SegmentSamples
from workbench.study.samples.strokes import StrokeSamples, check_sparse
from workbench.study.samples.views import ViewSamples
from workbench.study.settings import Settings

__all__ = ["ImageSamples", "SampleSet", "SegmentSamples", "ViewSamples", "samples_for"]


def samples_for(dataset: Dataset, settings: Settings, progress: Progress = silent) -> SampleSet:
    """Split a data set, and turn it into the items that a run learns from and is tested on.

    This is the first stage of every run. Scenes are segmented here, unless the cache has that
    done. Vectors are made later, when a kernel asks for them.

    Parameters
    ----------
    dataset : SceneSet, ImageSet or ViewSet
        The data, as `load_dataset` gives it.
    settings : Settings
        From `Study.settings`. Only those that decide the split and the items are read.
    progress : callable, optional
        Is told the stage and the fraction done, and may cancel by raising `Cancelled`.

    Returns
    -------
    SegmentSamples, ImageSamples or ViewSamples
        According to the kind of data. It is shared between runs, and so read-only.

    Raises
    ------
    WorkbenchError
        If a file can't be read, the data can't be split, or training has fewer than two classes.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.study.samples import samples_for
    >>> study = Study("digits")
    >>> samples = samples_for(study.dataset, study.settings(n_train=5))
    >>> type(samples).__name__, samples.items.n_train, len(samples.items)
    ('ViewSamples', 50, 1797)
    """
    forget_damaged()
    if settings.sparse and isinstance(dataset, SceneSet):
        check_sparse(settings)
    key = cache_key("items", VERSION, dataset.fingerprint, settings.of_stages("split", "items"))

    def build() -> SampleSet:
        split = split_for(dataset, settings)
        if isinstance(dataset, SceneSet):
            regions = StrokeSamples if settings.sparse else SegmentSamples
            return regions.build(key, dataset, split, settings, progress)
        kind = ImageSamples if isinstance(dataset, ImageSet) else ViewSamples
        return kind.build(key, dataset, split, settings)

    return MEMORY.get((key, id(dataset)), build, progress)

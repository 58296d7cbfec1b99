"""A data set under one split, turned into items and their vectors: one source for each kind."""

from workbench.base.progress import Progress, silent
from workbench.data import Dataset, ImageSet, SceneSet
from workbench.study.cache import MEMORY, cache_key, forget_damaged
from workbench.study.folds import split_for
from workbench.study.settings import Settings
from workbench.study.sources.images import ImageSource
from workbench.study.sources.segments import VERSION, SegmentSource
from workbench.study.sources.source import Source
from workbench.study.sources.views import ViewSource

__all__ = ["ImageSource", "SegmentSource", "Source", "ViewSource", "source_for"]


def source_for(dataset: Dataset, settings: Settings, progress: Progress = silent) -> Source:
    forget_damaged()
    key = cache_key("items", VERSION, dataset.fingerprint, settings.of_stages("split", "items"))

    def build() -> Source:
        split = split_for(dataset, settings)
        if isinstance(dataset, SceneSet):
            return SegmentSource.build(key, dataset, split, settings, progress)
        kind = ImageSource if isinstance(dataset, ImageSet) else ViewSource
        return kind.build(key, dataset, split, settings)

    return MEMORY.get((key, id(dataset)), build, progress)

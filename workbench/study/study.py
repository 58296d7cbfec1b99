"""The front door: a data set, and runs on it."""

from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress, silent
from workbench.base.threads import single_threaded_blas
from workbench.data import Dataset, ReadOptions, ViewSet, load_dataset
from workbench.study.catalog import Catalog
from workbench.study.pipeline import Preview, run_pipeline
from workbench.study.presets import preset_values
from workbench.study.results import Result
from workbench.study.settings import Settings, option_named

_open_datasets: WeakValueDictionary[tuple[object, ...], Dataset] = WeakValueDictionary()


class Study:
    """A data set to run on. Studies of the same data share all their cached work.

    >>> study = Study("scenes")
    >>> with_context = study.run(kernels="app,pi,ri,oi")
    >>> without = study.run(with_context.settings, kernels="app")
    """

    def __init__(self, data: str | Path | Dataset, options: ReadOptions | None = None) -> None:
        self.options = options or ReadOptions()
        self.origin = str(data) if isinstance(data, str | Path) else None
        """The name or path that opens this data set again; None for one made in memory."""
        dataset = load_dataset(data, self.options) if isinstance(data, str | Path) else data
        identity = dataset.fingerprint, dataset.name, self._files_of(dataset)
        self.dataset = _open_datasets.setdefault(identity, dataset)
        self.task = self.dataset.task

    @property
    def catalog(self) -> Catalog:
        return Catalog(self.dataset)

    def settings(
        self, base: Settings | None = None, *, preset: str = "default", **changes: Any
    ) -> Settings:
        """`base`, or else the preset for this data set, with some values changed.

        `kernels` takes names of groups and kernels, in a list or separated by commas.
        """
        for name in changes:
            option_named(name)
        values = (preset_values(self.dataset, preset) if base is None else vars(base)) | changes
        paper = values.get("descriptors") == "paper"
        values["kernels"] = self.catalog.select(values["kernels"], paper)
        return Settings(**values)

    def shorten(self, settings: Settings) -> tuple[str, ...]:
        """The kernels in use, with whole groups by their own names."""
        return self.catalog.shorten(settings.kernels, settings.descriptors == "paper")

    def run(
        self,
        settings: Settings | None = None,
        *,
        preset: str = "default",
        progress: Progress = silent,
        preview: Preview | None = None,
        allow_no_kernel: bool = False,
        **changes: Any,
    ) -> Result:
        """Train and score. The result depends on the data and the settings alone.

        `preview` may be called once on the way, with a provisional result.
        With `allow_no_kernel`, the model of no kernel is the class prior.
        """
        settings = self.settings(settings, preset=preset, **changes)
        if not settings.base_kernels and not allow_no_kernel:
            alone = " OI only revises what the kernels propose." if settings.oi else ""
            raise WorkbenchError(f"No kernel is selected. Switch on at least one.{alone}")
        with single_threaded_blas():
            return run_pipeline(self, settings, progress, preview)

    def _files_of(self, dataset: Dataset) -> object:
        """Equal data sets share an object only if it reads the same files: a copy may be edited."""
        if isinstance(dataset, ViewSet) or dataset.format == "built-in":
            return None
        return id(dataset) if self.origin is None else (Path(self.origin).absolute(), self.options)

    def __repr__(self) -> str:
        return f"<Study of {self.dataset.name}: {self.task}, {len(self.dataset):,} items>"


def run(data: str | Path | Dataset, settings: Settings | None = None, **changes: Any) -> Result:
    """`Study(data).run(...)` in one call."""
    return Study(data).run(settings, **changes)

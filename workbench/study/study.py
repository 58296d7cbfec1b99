"""The front door: a data set, and runs on it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress, silent
from workbench.base.threads import single_threaded_blas
from workbench.data import Dataset
from workbench.study.auto_tuning import auto_tuned
from workbench.study.design import StudyDesign
from workbench.study.learners import LEARNERS
from workbench.study.pipeline import run_pipeline
from workbench.study.results import Result
from workbench.study.settings import OPTIONS, Settings
from workbench.study.settings_help import list_settings
from workbench.study.stages import Preview, Stages


class Study(StudyDesign):
    """A data set, opened so that models can be trained and scored on it.

    This is where to begin. Open a study once, and call `run` for each choice of kernels, learner
    and settings. Every stage of a run is cached, so a second run repeats only the stages that its
    changes affect. Studies of the same data share all their cached work.

    The data decides the task. Where each image or row has one label, the task is "classify". Where
    photographs have masks or boxes, it is "localize": they are cut into segments, each segment is
    classified, and the labels are put together into a label map and objects.

    Parameters
    ----------
    data : str, Path or Dataset
        A built-in set ("digits" or "scenes"), the name of a set in the data folder, the path of a
        folder or a file, or what `load_dataset` or `dataset_from_arrays` returned.
    options : ReadOptions, optional
        How to read the files, where they leave that open, such as which column holds the labels.

    Attributes
    ----------
    dataset : SceneSet, ImageSet or ViewSet
        The data, with its `classes`.
    task : {"classify", "localize"}
        What the runs on this data do.
    catalog : Catalog
        The kernels that this data can have. Its `groups` are the app's toggles.
    options : ReadOptions
        How the data was read.
    origin : str or None
        The name or path that opens the data again. It is None for data that was made in memory.
    inputs : tuple of Path
        What the study reads from the disk, and no output may replace.

    Raises
    ------
    WorkbenchError
        If the data can't be found or read. The message names each faulty file.

    See Also
    --------
    Study.run : Train and score. Its help lists every setting.
    Result : What a run returns.

    Examples
    --------
    >>> from workbench import Study
    >>> study = Study("digits")
    >>> study
    <Study of digits: classify, 1,797 items>
    >>> list(study.catalog.groups)
    ['pixels', 'rows', 'columns', 'gradients', 'fourier', 'ink']
    >>> result = study.run()
    >>> result.metrics["accuracy"] > 0.97
    True

    Settings can be made ahead of a run, and looked at:

    >>> settings = study.settings(kernels="rows,columns", C=1)
    >>> settings.model, settings.kernels, settings.C
    ('skm', ('rows', 'columns'), 1.0)
    """

    def run(
        self,
        settings: Settings | None = None,
        *,
        preset: str | None = None,
        progress: Progress = silent,
        preview: Preview | None = None,
        allow_no_kernel: bool = False,
        **changes: Any,
    ) -> Result:
        """Train a model on the training split, and score it on the test split.

        Any setting can be given by keyword, as in `study.run(kernels="app,pi", model="skm")`. All
        are listed under Other Parameters. The result depends on the data and the settings alone,
        and never on what was run before.

        Parameters
        ----------
        settings : Settings, optional
            The settings to start from, such as those of an earlier result. By default the run
            starts from those that suit the data set.
        preset : {"default", "paper"}, optional
            The values to start from: ours, or the literal ones of the papers. Given with
            `settings`, it keeps what was changed in those from their own preset.
        progress : callable, optional
            Called with a stage's name and the fraction done. It cancels the run by raising.
        preview : callable, optional
            May be called once on the way with a provisional `Result`, which has a model and no
            scores.
        allow_no_kernel : bool, default=False
            Whether a run with no kernel is allowed. Its model is the class prior, which is the
            baseline of an ablation.
        **changes
            Settings to change. `kernels` takes the names of groups and of single kernels, in a list
            or separated by commas: `Study.catalog` has them. A table starts with all of its views.

        Returns
        -------
        ClassifyResult or LocalizeResult
            The model, its predictions and its `metrics`. Its `settings` hold the values that
            `auto_tune` chose.

        Other Parameters
        ----------------
        {settings}

        Raises
        ------
        WorkbenchError
            If a setting or a kernel is unknown, a value is out of range, or no kernel is selected.

        Examples
        --------
        >>> from workbench import Study
        >>> study = Study("digits")
        >>> whole = study.run()
        >>> part = study.run(kernels="ink", n_train=10)
        >>> part.metrics["accuracy"] < whole.metrics["accuracy"]
        True
        """
        settings = self.settings(settings, preset=preset, **changes)
        if not settings.base_kernels and not allow_no_kernel:
            alone = " OI only revises what the kernels propose." if settings.oi else ""
            raise WorkbenchError(f"No kernel is selected. Switch on at least one.{alone}")
        if settings.model not in LEARNERS:
            raise WorkbenchError(f"The learner {settings.model!r} has been removed.")
        stages, tuned = Stages(progress, preview), settings
        with single_threaded_blas():
            if settings.auto_tune:
                tuned = stages.timed("tuning", lambda: auto_tuned(self, settings, progress))
            result = run_pipeline(self, tuned, stages)
        chosen = tuple(name for name in settings.auto_tuned if name not in tuned.auto_tuned)
        return replace(result, chosen=chosen)


list_settings(Study.run, OPTIONS.values())


def run(data: str | Path | Dataset, settings: Settings | None = None, **changes: Any) -> Result:
    """Open a data set, train on it and score the model, in one call.

    This is `Study(data).run(...)`. For several runs keep a `Study`, which reads the data only once.

    Parameters
    ----------
    data : str, Path or Dataset
        A data set, its name or its path, as for `Study`.
    settings : Settings, optional
        The settings to start from. By default, those that suit the data set.
    **changes
        Any setting, or any other keyword of `Study.run`, whose help lists them all.

    Returns
    -------
    ClassifyResult or LocalizeResult
        The model, its predictions and its `metrics`.

    Raises
    ------
    WorkbenchError
        If the data can't be read, or a setting is wrong.

    Examples
    --------
    >>> from workbench import run
    >>> result = run("digits")
    >>> list(result.metrics)
    ['accuracy', 'overall_accuracy', 'f1', 'mcc', 'roc_auc', 'average_precision']
    >>> result.metrics["accuracy"] > 0.97
    True
    """
    return Study(data).run(settings, **changes)

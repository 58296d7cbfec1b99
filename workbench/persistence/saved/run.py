"""A run apart from its data: what is saved, and what can be done with it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress, silent
from workbench.base.read_only import ReadOnly
from workbench.base.threads import parallel_map, single_threaded_blas
from workbench.base.version import __version__
from workbench.data import Dataset, ReadOptions, read_image
from workbench.persistence.saved.capture import recognizer_of
from workbench.persistence.saved.descriptors import describers_for
from workbench.persistence.saved.origin import Origin, items_fingerprint
from workbench.persistence.saved.recognizer import LabelledScene, Recognizer, describe
from workbench.persistence.saved.reopening import reopened
from workbench.persistence.saved.tables import aligned, vectors_of_rows
from workbench.study.learners import ClassifierModel
from workbench.study.results import LocalizeResult, Result
from workbench.study.samples import samples_for
from workbench.study.samples.described import Describer
from workbench.study.samples.segments import VERSION as SEGMENTS_VERSION
from workbench.study.settings import Settings
from workbench.study.study import Study
from workbench.vision import network


@dataclass(frozen=True, eq=False, repr=False)
class SavedRun(ReadOnly):
    """A fitted model with its settings and scores, which predicts without its training data.

    Get one from `load_run`, or from a result by `run_of`.

    Attributes
    ----------
    task : {"classify", "localize"}
        Whether it labels whole items or the regions of a photograph.
    classes : tuple of str
        The classes' names, without background.
    settings : Settings
        Those that it was trained with.
    metrics : dict of str to float
        Its test scores at that time.
    caveats : list of str
        What belongs beside those scores, as in `Result.caveats`.
    warnings : list of str
        What to know before relying on its predictions.
    takes_photographs : bool
        Whether it predicts from photographs. Otherwise it takes the rows of a table.
    release : str
        The version of the workbench that trained it.
    data : Origin
        Where its data lay, with hashes of that data.
    segments_version : int or None
        For localize, the version of the segmentation that it was trained on.
    recognizer : Recognizer
        The fitted parts.
    ignore_versions : bool
        Whether it predicts even with descriptors of other versions than it was trained on.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.persistence.saved import run_of
    >>> study = Study("digits")
    >>> saved = run_of(study.run())
    >>> rows = {name: view.values[:3] for name, view in study.dataset.views.items()}
    >>> saved.predict(rows)["predicted"].tolist()
    ['0', '1', '2']
    >>> saved.predict_proba(rows).shape
    (3, 10)
    >>> saved.location(), saved.reopen().metrics == saved.metrics
    ('digits', True)
    """

    release: str
    task: str
    classes: tuple[str, ...]
    settings: Settings
    metrics: dict[str, float]
    data: Origin
    segments_version: int | None
    recognizer: Recognizer
    ignore_versions: bool = False

    @property
    def takes_photographs(self) -> bool:
        """Whether it predicts from photographs, and not from the rows of a table."""
        return bool(self.recognizer.descriptors)

    @property
    def caveats(self) -> list[str]:
        """What to say beside its scores if the truth was sparse or edited, as short phrases."""
        return list(self.data.caveats)

    @property
    def warnings(self) -> list[str]:
        """What to know before relying on this run's predictions, as sentences."""
        found, settings = [], self.settings
        postprocessor, merger = self.recognizer.postprocessor, self.recognizer.merger
        if self.segments_version not in (None, SEGMENTS_VERSION):
            found.append(
                f"This release segments photographs otherwise than {self.release}, which trained "
                "the run, so its labels may differ a little from those it gave then."
            )
        kept = "It still predicts as it did; train it again to be rid of that."
        if merger and not (merger.keeps_disjoint_votes or settings.calibrate):
            found.append(
                "This run's smoothing has a fault: a segment whose vote shares no class with its "
                f"object's gets the first class. {kept}"
            )
        is_equation_19 = settings.oi and settings.crf == "segments"
        if postprocessor and is_equation_19 and not postprocessor.context.maximises:
            found.append(
                f"This run's CRF has a fault: it samples equation 19, which adds noise. {kept}"
            )
        if self.recognizer.uses_network and settings.deep_model != Settings.deep_model:
            try:
                network.check(settings.deep_model)
            except WorkbenchError as error:
                found.append(f"This run's network can't be relied on. {error}")
        return found

    def describers(self) -> list[Describer]:
        """Pair this release's descriptors with the vocabularies that the run saved.

        Returns
        -------
        list of Describer
            One for each descriptor that the run needs. A run on tables needs none.

        Raises
        ------
        WorkbenchError
            If one of them is missing or has changed.
        """
        saved = self.recognizer.descriptors
        return describers_for(saved, self.task, self.settings, self.ignore_versions)

    def predict(self, new: Any) -> LabelledScene | pd.DataFrame:
        """Label new photographs, or the new rows of a table.

        Parameters
        ----------
        new : photograph, list of photographs or dict of str to array-like
            For localize, one photograph: a path, a file's bytes, or a uint8 RGB array of shape
            (height, width, 3). For classify, whatever `predict_proba` takes.

        Returns
        -------
        LabelledScene or DataFrame
            For localize, the label map and the objects. For classify, a row for each item with the
            `predicted` class and its probability, `confidence`.

        Raises
        ------
        WorkbenchError
            If the input can't be read, or is not of the kind that the run was trained on.
        """
        if self.task == "localize":
            return self.label_scene(new)
        table = self.predict_proba(new)
        return pd.DataFrame({"predicted": table.idxmax(axis=1), "confidence": table.max(axis=1)})

    def label_scene(self, photograph: Any) -> LabelledScene:
        """Find and label the objects in a new photograph.

        Parameters
        ----------
        photograph : str, Path, bytes or ndarray of shape (height, width, 3)
            An image file's path or contents, or uint8 RGB pixels.

        Returns
        -------
        LabelledScene
            The label map and the objects, at the photograph's own size.

        Raises
        ------
        WorkbenchError
            If the photograph can't be read, or the run is one that classifies.
        """
        if self.task != "localize":
            raise WorkbenchError("This run gives one label to each item. Use predict.")
        with single_threaded_blas():
            return self.recognizer.label_scene(_pixels(photograph), self.describers())

    def predict_proba(self, new: Any) -> pd.DataFrame:
        """Give each class's probability for new photographs, or for the new rows of a table.

        Parameters
        ----------
        new : photograph, list of photographs or dict of str to array-like
            A photograph is as for `label_scene`. A run on tables takes each view's rows, of shape
            (n_items, n_columns), under the view's name; with one view, the rows alone will do. The
            columns of a data frame are matched by name.

        Returns
        -------
        DataFrame
            A row for each item and a column for each class.

        Raises
        ------
        WorkbenchError
            If a view is missing or has the wrong shape, or the run is one that localizes.
        """
        if self.task != "classify":
            raise WorkbenchError("This run labels the regions of a photograph. Use predict.")
        new, index = aligned(new)
        with single_threaded_blas():
            found = self._of_photographs(new) if self.takes_photographs else self._of_rows(new)
        return pd.DataFrame(found, index, columns=list(self.classes))

    def reopen(
        self, data: str | Path | Dataset | Study | None = None, progress: Progress = silent
    ) -> Result:
        """Make the full result again, from the saved model and its data. Nothing is trained.

        Parameters
        ----------
        data : str, Path, Dataset or Study, optional
            The data that the run was trained on. Give it if it has moved, or was made in memory.
        progress : callable, optional
            Called with a stage's name and the fraction done.

        Returns
        -------
        Result
            It can be explained, plotted and compared like any other. Its `saved` is this run.

        Raises
        ------
        WorkbenchError
            If the data is missing or has changed, or is split or segmented otherwise here.
        """
        describers = self.describers()
        if not isinstance(data, Study):
            data = Study(self.location() if data is None else data, self.read_options())
        self.data.check(data.dataset)
        with single_threaded_blas():
            samples = samples_for(data.dataset, self.settings, progress)
            if items_fingerprint(samples.items) != self.data.items_fingerprint:
                raise WorkbenchError(
                    "The data is the same, but it is split or segmented otherwise here than where "
                    f"the run was trained (release {self.release}). The run can still predict; to "
                    "explore it, train again with its settings."
                )
            result = reopened(self.recognizer, self.settings, data, samples, describers, progress)
        return replace(result, saved=self)

    def location(self) -> str:
        """Say where the run's data lay.

        Returns
        -------
        str
            The name or absolute path that opens it.

        Raises
        ------
        WorkbenchError
            If the data was made in memory.
        """
        if self.data.location is None:
            raise WorkbenchError(
                f"This run's data, {self.data.name}, was made in Python. Pass it to reopen."
            )
        return self.data.location

    def read_options(self) -> ReadOptions:
        """Say how the run's data was read.

        Returns
        -------
        ReadOptions
            Those that open it in the same way again.
        """
        # The first release had neither option, and read as these make it.
        earlier = ReadOptions(ignore_instances=True, as_first_release=True)
        return replace(earlier, **self.data.read_options)

    def _of_photographs(self, new: Any) -> Array:
        describers = self.describers()

        def classify(photograph: Any) -> Array:
            return self.recognizer.probabilities(describe(describers, _pixels(photograph)), 1)

        photographs = new if isinstance(new, list | tuple) else [new]
        return np.reshape(parallel_map(classify, photographs), (-1, len(self.classes)))

    def _of_rows(self, new: Any) -> Array:
        vectors = vectors_of_rows(self.recognizer.views, new)
        return self.recognizer.probabilities(vectors, next(iter(vectors.values())).shape[0])

    def __repr__(self) -> str:
        scores = ", ".join(f"{name}={value:.3f}" for name, value in self.metrics.items())
        scores = "; ".join([scores, *self.caveats])
        return f"<Saved {self.settings.model} on {self.data.name}: {scores}>"


def why_unsaveable(result: Result | SavedRun) -> str:
    """Why no saved run can hold this result's model, or "" if one can."""
    model = result.model if isinstance(result, Result) else result.recognizer.model
    if not isinstance(model, ClassifierModel):
        return ""
    return (
        f"The learner {result.settings.model} is your own, and a saved run holds no code. In "
        "Python, write_outputs keeps its scores and predictions, and result.model.estimator is "
        "the fitted classifier."
    )


def run_of(result: Result) -> SavedRun:
    """Take the model out of a result, ready to predict new items. Nothing is written to disk.

    Parameters
    ----------
    result : Result
        A finished run with at least one kernel.

    Returns
    -------
    SavedRun
        What `save_run` would keep.

    Raises
    ------
    WorkbenchError
        If the result is provisional or has no kernel, or one of your own kernels has changed since.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.persistence.saved import run_of
    >>> saved = run_of(Study("digits").run())
    >>> saved.task, saved.takes_photographs, saved.settings.model
    ('classify', False, 'skm')
    """
    if result.provisional:
        raise WorkbenchError("This result is still being trained. Keep it when it is finished.")
    if not result.kernels:
        raise WorkbenchError("This result uses no kernel, so there is no model to keep.")
    if result.saved is not None:
        return replace(result.saved, data=Origin.of(result))
    return SavedRun(
        release=__version__,
        task=result.dataset.task,
        classes=result.dataset.classes,
        settings=result.settings,
        metrics=result.metrics,
        data=Origin.of(result),
        segments_version=SEGMENTS_VERSION if isinstance(result, LocalizeResult) else None,
        recognizer=recognizer_of(result),
    )


def _pixels(photograph: Any) -> Array:
    if isinstance(photograph, str | Path | bytes) or hasattr(photograph, "read"):
        return read_image(photograph)
    image = np.asarray(photograph) if hasattr(photograph, "__array_interface__") else np.zeros(0)
    if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] != 3 or not image.size:
        given = f"{image.dtype} {image.shape}" if image.size else f"a {type(photograph).__name__}"
        raise WorkbenchError(
            f"A photograph is a path, or a uint8 RGB array (height, width, 3), not {given}."
        )
    return np.ascontiguousarray(image)

"""The immutable outcome of a run."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.read_only import ReadOnly, ReadOnlyDict
from workbench.cache import MEMORY
from workbench.cache.memory import SHARED
from workbench.data import Dataset, ViewSet
from workbench.scoring.caveats import with_edits
from workbench.scoring.scorecard import Scorecard
from workbench.scoring.scores import SCORES
from workbench.study.confusion import confusion_table
from workbench.study.design import StudyDesign
from workbench.study.items import most_fitted
from workbench.study.kernel_features import KernelFeatures, features_of
from workbench.study.learners import MarginModel, Model, predict, training
from workbench.study.localize.evaluation import evaluator_for
from workbench.study.localize.labelling import LabelMap
from workbench.study.localize.objects import Detections
from workbench.study.localize.postprocessing import Postprocessor, ScenePrediction
from workbench.study.localize.smoothing import Merged
from workbench.study.samples import SampleSet, SegmentSamples
from workbench.study.settings import Settings

_SAFE_STRENGTH = 0.03  # of the `segments` CRF: see the controls in docs/reproduce.md


class _KernelsOfViews(ReadOnlyDict):
    """Programs from when a view had one kernel ask for it by the view's name, and get its first."""

    def __missing__(self, view: str) -> KernelFeatures:
        return {name.rpartition(":")[0]: each for name, each in reversed(self.items())}[view]


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Result(ReadOnly):
    """What a run produced: a fitted model, its predictions for the test split, and their scores.

    `Study.run` returns one of two subclasses, which add the task's predictions: `ClassifyResult` or
    `LocalizeResult`. Start with `metrics`, `class_scores` and `confusion`, and read the `warnings`.
    To look further, pass the result to `explain`, `compare`, `score_intervals` or `save_run`.

    An *item* is what the model labels: an image, a table's row, or a segment of a scene. Items are
    numbered with the training items first, and the test items after them.

    The arrays and dicts of a result are shared with other runs, and so are read-only. The tables
    that its methods return are the caller's own.

    Attributes
    ----------
    metrics : dict of str to float
        The test scores, of which 1 is the best. Classify has "accuracy", which is the mean over the
        classes, "overall_accuracy", "f1", "mcc", "roc_auc" and "average_precision".
        Localize has "pixel_accuracy", "class_pixel_accuracy",
        "miou" and "dice" for the label maps, "segment_accuracy", "ap", "recall" and "precision" for
        the boxes, and COCO's "box_ap", "box_ap50", "mask_ap" and "mask_ap50".
    primary_metric : str
        The key of `metrics` to go by: "accuracy" or "class_pixel_accuracy".
    caveats : list of str
        Short phrases that belong beside any of its scores: that the truth is only strokes, or how
        many training and test items have edited labels. On strokes, objects have no scores.
    warnings : list of str
        What to know before trusting the scores, such as that the solver did not converge.
    classes : tuple of str
        The classes' names, in the order of every array's columns. Background, if any, is last.
    probabilities : ndarray of shape (n_test_items, n_classes) or None
        Each test item's distribution over the classes, after any smoothing and CRF.
    settings : Settings
        Those of the run, with the values that `auto_tune` chose.
    chosen : tuple of str
        The names of those settings.
    untuned : Settings
        The settings with those left to be chosen again. Use these on any other split, where the
        chosen values would have seen some of the test items.
    study : Study
        The study that made it.
    dataset : SceneSet, ImageSet or ViewSet
        The study's data.
    samples : SampleSet
        The `split` of the data, and the `items` with their true labels.
    kernels : dict of str to KernelFeatures
        Each kernel in use, evaluated on all the items. Those of a table are called as in
        "genes:linear", and the view's own name gives the first of its kernels.
    model : Model
        What the learner fitted, such as a metric with its voters, or an SVM for each class.
    scorecard : Scorecard or None
        The counts for each test image, from which the scores and their intervals are worked out.
    seconds : dict of str to float
        How long each stage took. What was found in a cache took almost no time.
    units : tuple of str
        What `confusion` can count, its default first.
    provisional : bool
        Whether this is an early result, as `preview` gets. It has a model, but its `metrics` are
        empty, and its `probabilities` and `scorecard` are None.
    is_preview : bool
        Whether the model of a provisional result is only a quick first fit.
    saved : SavedRun or None
        The run that this was reopened from, if it was not trained here.

    Examples
    --------
    >>> from workbench import Study
    >>> result = Study("digits").run()
    >>> result.primary_metric, result.metrics["accuracy"] > 0.97
    ('accuracy', True)
    >>> result.probabilities.shape
    (539, 10)
    >>> result.class_scores().columns.tolist()
    ['accuracy', 'f1', 'mcc', 'roc_auc', 'average_precision']
    >>> counts = result.confusion()
    >>> counts.shape, int(counts.to_numpy().sum())
    ((10, 10), 539)
    >>> result.outputs(result.samples.items.test).shape
    (539, 10)
    """

    study: StudyDesign = field(metadata=SHARED)
    settings: Settings
    samples: SampleSet = field(metadata=SHARED)
    kernels: dict[str, KernelFeatures] = field(metadata=SHARED)
    model: Model = field(metadata=SHARED)
    probabilities: Array | None = None
    scorecard: Scorecard | None = None
    seconds: dict[str, float] = field(default_factory=dict)
    is_preview: bool = False
    saved: Any = field(default=None, metadata=SHARED)
    chosen: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.dataset, ViewSet):
            vars(self)["kernels"] = _KernelsOfViews(self.kernels)

    @property
    def untuned(self) -> Settings:
        """The settings, with what this run chose for itself left to be chosen again."""
        return self.study.untuned(self.settings, self.chosen)

    @property
    def provisional(self) -> bool:
        """Whether this is an early result, which has a model but no scores yet."""
        return self.scorecard is None

    @property
    def dataset(self) -> Dataset:
        """The data that the run was trained and tested on."""
        return self.samples.dataset

    @property
    def classes(self) -> tuple[str, ...]:
        """The classes' names, in the order of every array's columns. Background is last."""
        return self.samples.classes

    @property
    def metrics(self) -> dict[str, float]:
        """The test scores by name, of which 1 is the best. A provisional result has none."""
        return {} if self.scorecard is None else self.scorecard.metrics()

    @property
    def primary_metric(self) -> str:
        """The metric to go by: the mean over classes of the share labelled rightly."""
        return "accuracy" if self.dataset.task == "classify" else "class_pixel_accuracy"

    @property
    def caveats(self) -> list[str]:
        """What to say beside the scores if the truth is sparse or edited, as short phrases."""
        samples, edited = self.samples, self.dataset.edited
        is_scored = isinstance(samples, SegmentSamples) and not self.provisional
        found = evaluator_for(samples).caveats if is_scored else []  # type: ignore[arg-type]
        if edited:
            is_edited = np.array([name in edited for name in self.dataset.item_names])
            counts = [
                int(is_edited[side].sum()) for side in (samples.split.train, samples.split.test)
            ]
            found += [with_edits(*counts)] * any(counts)
        return found

    @property
    def warnings(self) -> list[str]:
        """What to know about the data and the fit before trusting the scores, as sentences."""
        found = [f"Kernel {name} {s.warning}" for name, s in self.kernels.items() if s.warning]
        path = self.model.convergence
        if path is not None and not path.gap <= path.tol:
            found.append(f"The solver stopped at a gap of {path.gap:.3g}, above tol={path.tol:g}.")
        taken = self._capped_count()
        if taken and self.kernels and not self.is_preview:
            found.append(f"{self._capped_part(taken)} fitted on {taken:,} of the training items.")
        settings = self.settings
        count, is_table = len(self.samples.items.landmarks), isinstance(self.dataset, ViewSet)
        if is_table and settings.compress and self.kernels and count < self.samples.items.n_train:
            found.append(f"The kernels are approximated, from {count:,} landmark rows.")
        if settings.oi and settings.crf == "segments" and settings.crf_strength > _SAFE_STRENGTH:
            found.append(
                f"At strength {settings.crf_strength:g}, equation 20 can drown the votes, as it "
                "sums over all pairs of segments. Try 0.01, or cross-validate crf_strength."
            )
        untuned = ", ".join(filter(self.settings.reads, self.settings.auto_tuned))
        if untuned and self.kernels:
            found.append(f"Too few training items to cross-validate {untuned}: nothing was chosen.")
        return [*self.dataset.warnings, *found]

    def _capped_part(self, taken: int) -> str:
        """A learner that weights the kernels on a subsample still gives its SVMs all the items."""
        is_svm = isinstance(self.model, MarginModel) and not self.settings.reads("solver")
        in_part = is_svm and taken < len(self.samples.items.fitted)
        return "The kernels' weights were" if in_part else "The learner was"

    def _capped_count(self) -> int | None:
        """How many training items the learner took, if a cap left some out.

        It follows from the settings, and so is known for a reopened run too. The segments that
        `n_automatic` leaves out are the user's choice, and fine regions are always a sample.
        """
        items, settings = self.samples.items, self.settings
        count, most = len(items.fitted), training.MOST_PAIRED
        if settings.compress and settings.learner.needs_gram(settings) and count > most:
            return most
        if self.dataset.task == "classify":
            return count if count < items.n_train else None
        is_capped = not settings.is_fine and most_fitted(settings) <= count < items.n_train
        return count if is_capped else None

    def class_scores(self) -> pd.DataFrame:
        """Break the test scores down by class.

        Returns
        -------
        DataFrame
            A row for each class, and a column for each of the `metrics` that a single class has. A
            score is NaN where there is nothing to count, as for a class that no test image shows.
        """
        scores = {} if self.scorecard is None else self.scorecard.by_class()
        return pd.DataFrame(scores, index=pd.Index(self.classes, name="class"))

    @property
    def units(self) -> tuple[str, ...]:
        """What `confusion` can count, its default first."""
        return ("items",)

    def confusion(self, unit: str | None = None) -> pd.DataFrame:
        """Counts on the test split, by true class (rows) and predicted class (columns).

        Parameters
        ----------
        unit : {"items", "segments", "pixels"}, optional
            Classify counts items. Scenes count "segments" by default: those that lie more than
            half in one class, as `segment_accuracy` does. They overlap, and a small one counts as
            much as a large one. "pixels" counts the label map's, as the pixel scores do; images
            with boxes alone have none.

        Returns
        -------
        DataFrame
            Its caption and its `attrs["unit"]` say what it counts. Zeros while provisional.

        Raises
        ------
        WorkbenchError
            If the unit is not among `units`.
        """
        unit = self.units[0] if unit is None else unit
        if unit not in self.units:
            raise WorkbenchError(f"unit must be {' or '.join(self.units)} here, not {unit!r}.")
        return confusion_table(self.classes, unit, *self._verdicts(unit))

    def _verdicts(self, unit: str) -> tuple[Array, Array, Array | int]:
        """True classes, predicted classes, and how many of the unit each stands for."""
        labels = self.samples.items.labels[self.samples.items.test]
        if self.probabilities is None:
            return labels[:0], labels[:0], 1
        return labels[labels >= 0], self.probabilities[labels >= 0].argmax(axis=1), 1

    def outputs(self, items: slice | Array) -> Array:
        """Compute what the model makes of some items, before that is turned into probabilities.

        Parameters
        ----------
        items : slice or ndarray of int
            Item indices, such as `result.samples.items.test`.

        Returns
        -------
        ndarray of shape (n_items, n_outputs)
            For a model that votes, the items' coordinates in the learned space. For SVMs, the
            decision values less the intercept, with a column for each class, or one column for two
            classes.
        """
        return self.model.encoder(features_of(self.kernels, items, self.model.encoder.axes))

    def __repr__(self) -> str:
        kernels = ",".join(self.study.shorten(self.settings))
        shown = {name: value for name, value in self.metrics.items() if SCORES[name].has_tile}
        scores = ", ".join(f"{name}={value:.3f}" for name, value in shown.items())
        scores = "; ".join([scores, *self.caveats]) if scores else ""
        return (
            f"<{self.settings.model} on {self.dataset.name} [{kernels}]: {scores or 'provisional'}>"
        )


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ClassifyResult(Result):
    """The result of a run that gives one label to each image or row.

    It has all the attributes and methods of `Result`, and `predictions`.

    Examples
    --------
    >>> from workbench import Study
    >>> table = Study("digits").run().predictions()
    >>> table.iloc[0][["item", "label", "predicted"]].tolist()
    ['digit-0000', '0', '0']
    >>> mistakes = table[table["label"] != table["predicted"]]
    >>> len(table), len(mistakes) < 20
    (539, True)
    """

    def predictions(self) -> pd.DataFrame:
        """List what the model says of each test item.

        Returns
        -------
        DataFrame
            A row for each test item, under the item index that `explain` takes. `item` is its name,
            `label` its true class, `predicted` the likeliest class, and `confidence` the
            probability of that.
        """
        items, dataset, classes = self.samples.items, self.dataset, np.array(self.classes, object)
        probabilities = self.probabilities
        if probabilities is None:
            probabilities = predict(self.model, features_of(self.kernels, items.test))
        names = dataset.item_names
        columns = {
            "item": np.array(names, object)[items.origins[items.test]],
            "label": classes[items.labels[items.test]],
            "predicted": classes[probabilities.argmax(axis=1)],
            "confidence": probabilities.max(axis=1),
        }
        return pd.DataFrame(columns, index=range(items.n_train, len(items)))


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class LocalizeResult(Result):
    """The result of a run that finds and labels the objects in photographs.

    Its items are segments, which overlap. Their probabilities are pooled into one label for each
    superpixel, and the objects are read off that label map. It has all the attributes and methods
    of `Result`, besides those below.

    Attributes
    ----------
    label_map : LabelMap or None
        The `labels` and `confidences` of the superpixels of all test photographs, in order.
    detections : Detections or None
        The objects found, with their `labels`, `scores` and `boxes` (x, y, width and height, in
        pixels). Their `images` are places in `samples.split.test`.
    postprocessor : Postprocessor
        The steps after the votes: the CRF, the label map and the objects.
    merged : Merged or None
        With `smoothing`, the segments that were merged into larger objects.

    References
    ----------
    B. McFee, C. Galleguillos and G. Lanckriet, "Contextual Object Localization With Multiple Kernel
    Nearest Neighbor", IEEE Transactions on Image Processing, 2011.

    Examples
    --------
    >>> from workbench import Study
    >>> result = Study("scenes").run()
    >>> result.metrics["pixel_accuracy"] > 0.95
    True
    >>> scene = result.scene(result.samples.split.test[0])
    >>> list(scene.steps)
    ['vote', 'crf']
    >>> label_map, detections = scene.labelled()
    >>> scene.segmentation.full_size(label_map.labels).shape
    (180, 240)
    >>> list(result.ceiling())
    ['pixel_accuracy', 'class_pixel_accuracy']
    """

    samples: SegmentSamples = field(metadata=SHARED)
    postprocessor: Postprocessor
    merged: Merged | None = field(metadata=SHARED)
    label_map: LabelMap | None = None
    detections: Detections | None = None

    @property
    def units(self) -> tuple[str, ...]:
        """What `confusion` can count, its default first."""
        return "segments", "pixels"

    def _verdicts(self, unit: str) -> tuple[Array, Array, Array | int]:
        if unit != "pixels" or self.label_map is None:
            return super()._verdicts(unit)
        pixels = evaluator_for(self.samples).pixels
        return pixels.col, self.label_map.labels[pixels.row], pixels.data

    def scene(self, photo: int) -> ScenePrediction:
        """Label one test photograph, keeping each step. This works on a provisional result too.

        Parameters
        ----------
        photo : int
            The photograph's index in the data set: one of `samples.split.test`.

        Returns
        -------
        ScenePrediction
            Its `steps` hold the segments' distributions after the vote, the smoothing and the CRF,
            and `labelled()` gives the label map and the objects.

        Raises
        ------
        WorkbenchError
            If the photograph is not in the test split.
        """
        if photo not in self.samples.split.test:
            raise WorkbenchError(f"{self.samples.dataset.photos[photo].name} is not a test image.")
        features = features_of(self.kernels, self.samples.span(photo))
        votes = predict(self.model, features)
        rows = self.samples.test_rows(photo)
        smoothed = (
            self.merged.smooth(votes, rows, self.model, self.kernels) if self.merged else None
        )
        return self.postprocessor.scene(
            self.samples.segmentations[photo], votes, smoothed, features
        )

    def ceiling(self) -> dict[str, float]:
        """Score the label map that the segments would give if each had its true label.

        This shows how much is lost to the segmentation, and not to the learner. It is a guide and
        no strict bound: it leaves out `balance` and `refine`, with which a run can score higher.

        Returns
        -------
        dict of str to float
            "pixel_accuracy" and "class_pixel_accuracy", each from 0 to 1.
        """

        def measure() -> dict[str, float]:
            tally = evaluator_for(self.samples).ceiling()
            once = np.ones(len(tally.total))
            by_class = pd.Series(tally.by_class(once))
            return {"pixel_accuracy": tally.overall(once), "class_pixel_accuracy": by_class.mean()}

        return dict(MEMORY.get((self.samples.key, "ceiling"), measure))

"""All that a run has fitted, and how it labels what it has never seen."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.base.threads import parallel_map
from workbench.persistence.saved.descriptors import FittedDescriptor
from workbench.persistence.saved.tables import FittedView
from workbench.study.kernel_features import Basis, features_from
from workbench.study.learners import Model, predict
from workbench.study.localize.objects import Detections
from workbench.study.localize.postprocessing import Postprocessor, ScenePrediction
from workbench.study.localize.smoothing import Merger, merged_regions
from workbench.study.samples.described import Describer
from workbench.study.samples.sample_set import Vectors
from workbench.study.samples.segmentation import ImageSegmentation, segment_image
from workbench.vision.network import DESCRIPTOR_NAMES
from workbench.vision.regions import Regions


@dataclass(frozen=True)
class LabelledScene:
    """A new photograph's labelling, at its original size, as `SavedRun.predict` returns it.

    Attributes
    ----------
    labels : ndarray of shape (height, width)
        Each pixel's index into the run's `classes`. Background, if the data had any, follows the
        last class.
    detections : Detections
        The objects found, with their `labels`, `scores` and `boxes` (x, y, width and height).
    prediction : ScenePrediction
        The segments, and their distributions after each step.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.persistence.saved import run_of
    >>> study = Study("scenes")
    >>> scene = run_of(study.run()).predict(study.dataset.photos[-1].read())
    >>> scene.labels.shape, scene.detections.boxes.shape[1]
    ((180, 240), 4)
    """

    labels: Array
    detections: Detections
    prediction: ScenePrediction


@dataclass(frozen=True, eq=False)
class Recognizer:
    """Every fitted part of a run, from its vocabularies to its CRF."""

    descriptors: dict[str, FittedDescriptor]
    """By name. A run on tables has `views` instead."""
    views: dict[str, FittedView]
    bases: dict[str, Basis]
    model: Model
    postprocessor: Postprocessor | None
    """For localize."""
    merger: Merger | None
    """With smoothing."""

    @property
    def needs_axes(self) -> bool:
        """Whether it reads the kernels' coordinates, and not only their exact rows."""
        regression = self.postprocessor and self.postprocessor.box_regression
        return not self.model.encoder.on_rows or regression is not None

    @property
    def uses_network(self) -> bool:
        """Whether one of its descriptors runs a pretrained network."""
        return not DESCRIPTOR_NAMES.isdisjoint(self.descriptors)

    def probabilities(self, vectors: Mapping[str, Vectors], count: int) -> Array:
        """(count, n_classes), from that many rows for each kernel."""
        return predict(self.model, features_from(self.bases, vectors, count))

    def label_scene(self, image: Array, describers: list[Describer]) -> LabelledScene:
        """Segment, describe and label an RGB photograph of shape (height, width, 3)."""
        assert self.postprocessor is not None
        segmentation = segment_image(image, self.postprocessor.settings.segmenter)
        cut = segmentation.working
        regions = Regions(segmentation.working_image(image), cut.superpixels, cut.members)
        vectors = describe(describers, regions)
        features = features_from(self.bases, vectors, len(regions))
        votes, tempered = predict(self.model, features), None
        if self.merger is not None:
            owners, merged = merge(self.merger, image, segmentation, vectors, describers)
            tempered = votes
            if count := owners.max() + 1:
                tempered = self.merger.smoothed(votes, owners, self.probabilities(merged, count))
        prediction = self.postprocessor.scene(segmentation, votes, tempered, features)
        painted, found = prediction.labelled()
        return LabelledScene(
            segmentation.full_size(painted.labels.astype(np.int16)), found, prediction
        )


def describe(describers: list[Describer], subject: Any) -> dict[str, Vectors]:
    """Every kernel's rows for one image, or for its regions."""
    described = parallel_map(lambda describer: describer(subject), describers)
    return {name: rows for each in described for name, rows in each.items()}


def merge(
    merger: Merger,
    image: Array,
    segmentation: ImageSegmentation,
    vectors: Mapping[str, Vectors],
    describers: list[Describer],
) -> tuple[Array, dict[str, Vectors]]:
    """Each segment's merged object or -1, and the vectors of those objects, if there are any."""
    owners = merger.owners(segmentation, vectors)
    if owners.max() < 0:
        return owners, {}
    return owners, describe(describers, merged_regions(image, segmentation, owners))

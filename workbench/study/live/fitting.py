"""A model on the strokes of some photographs, fitted as the pipeline fits it."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.cache import MEMORY, cache_key
from workbench.data import Split
from workbench.data.dataset import VOID, Truth
from workbench.study.catalog import Catalog
from workbench.study.design import StudyDesign
from workbench.study.kernel_features import KernelFeatures
from workbench.study.learners import Model, Training, fit_model, predict
from workbench.study.live.features import FolderFeatures
from workbench.study.localize.postprocessing import (
    Postprocessor,
    ScenePrediction,
    postprocessor_for,
)
from workbench.study.results import LocalizeResult
from workbench.study.samples.segmentation import segment_truth
from workbench.study.samples.strokes import StrokeSamples, check_sparse, stroke_items

_HINT = "Paint a little of two classes, and the prediction appears."


@dataclass(frozen=True)
class StrokeModel:
    """All that was fitted to some photographs' strokes."""

    features: FolderFeatures
    samples: StrokeSamples
    kernels: dict[str, KernelFeatures]
    model: Model
    postprocessor: Postprocessor

    def scene(self, photo: int) -> ScenePrediction:
        """Label any photograph of the folder."""
        batch, segmentation = self.features.of(photo), self.features.segmentation(photo)
        return self.postprocessor.scene(segmentation, predict(self.model, batch), None, batch)

    def result_on(self, photo: int, study: StudyDesign) -> LocalizeResult:
        """A run whose one test photograph is an unlabelled copy of this one."""
        trained, segmentation = self.samples, self.features.segmentation(photo)
        scene, copy = trained.dataset.photos[photo], len(trained.dataset)

        def blank() -> Truth:
            return Truth(np.full(segmentation.size, VOID, np.int16), ())

        digest = scene.pixel_fingerprint
        bare = replace(scene, fingerprint=f"bare {digest}", truth=blank, present=())
        photos = *trained.dataset.photos, bare.with_pixel_fingerprint(digest)
        dataset = replace(trained.dataset, photos=photos, given_split=None)
        key = "bare", digest, trained.segmenter, len(trained.classes)
        truth = MEMORY.get(key, lambda: segment_truth(segmentation, blank(), len(trained.classes)))
        items, count = trained.items, len(segmentation.segment_areas)
        origins, unknown = np.full(count, copy), np.full(count, -1)
        items = replace(
            items,
            origins=np.append(items.origins, origins),
            segments=np.append(items.segments, np.arange(count)),
            labels=np.append(items.labels, unknown),
            groups=np.append(items.groups, origins),
        )
        samples = replace(
            trained,
            key=cache_key("items", trained.key, photo, digest),
            dataset=dataset,
            split=replace(trained.split, test=np.array([copy])),
            items=items,
            segmentations=trained.segmentations | {copy: segmentation},
            truths=trained.truths | {copy: truth},
        )
        placed = self.features.of(photo).coordinates
        kernels = {
            name: replace(each, coordinates=np.vstack([each.coordinates, placed[name]]))
            for name, each in self.kernels.items()
        }
        return LocalizeResult(
            study=study,
            settings=self.features.settings,
            samples=samples,
            kernels=kernels,
            model=self.model,
            postprocessor=self.postprocessor,
            merged=None,
        )


def painted_photos(features: FolderFeatures) -> list[int]:
    """The photographs that have strokes."""
    dataset = features.dataset
    maybe = [
        n for n, each in enumerate(dataset.photos) if each.present != () or dataset.has_background
    ]
    return [photo for photo in maybe if len(features.strokes(photo)[1].segments)]


def painted_classes(features: FolderFeatures, photos: list[int]) -> Array:
    """The classes that some photographs' strokes teach."""
    return np.unique([label for photo in photos for label in {*features.strokes(photo)[1].labels}])


def fit_strokes(features: FolderFeatures, photos: list[int], progress: Progress) -> StrokeModel:
    """Fit the learner and the CRF to the strokes of some photographs, or recall them."""
    dataset, settings = features.dataset, features.settings
    check_sparse(settings)
    if not settings.base_kernels:
        raise WorkbenchError("No kernel is selected. Switch on at least one.")
    if len(painted_classes(features, photos)) < 2:
        raise WorkbenchError(_HINT)
    samples = _samples(features, photos)
    kernels = _kernels(features, samples, progress)
    specs, n_classes = Catalog(dataset).specs, len(samples.classes)
    training = Training(kernels, specs, samples.items, n_classes, settings, progress)
    key = "model", *(each.key for each in kernels.values()), settings.of_stages("model")
    model = MEMORY.get(key, lambda: fit_model(training), progress)
    postprocessor = postprocessor_for(samples, settings, kernels)
    return StrokeModel(features, samples, kernels, model, postprocessor)


def _samples(features: FolderFeatures, photos: list[int]) -> StrokeSamples:
    dataset, settings, references = features.dataset, features.settings, features.references
    truths = {photo: features.strokes(photo)[0] for photo in photos}
    regions = {photo: features.strokes(photo)[1] for photo in photos}
    split = Split(np.array(photos), np.arange(0), f"All strokes, in {len(photos):,} photographs.")
    items = stroke_items(regions, truths, split, settings)
    strokes = [(photo, dataset.photos[photo].fingerprint) for photo in photos]
    stages = settings.of_stages("split", "items")
    return replace(
        references,
        key=cache_key("items", references.key, strokes, references.classes, stages),
        split=split,
        items=replace(items, groups=dataset.groups[items.origins]),
        segmentations=references.segmentations | {p: features.segmentation(p) for p in photos},
        truths=truths,
    )


def _kernels(
    features: FolderFeatures, samples: StrokeSamples, progress: Progress
) -> dict[str, KernelFeatures]:
    axes, photos, parts = features.axes, samples.split.train.tolist(), []
    for number, photo in enumerate(photos):
        progress("Describing images", number / len(photos))
        parts.append(features.of_some(photo, samples.items.segments[samples.span(photo)]))
    return {
        name: replace(
            each,
            key=cache_key("kernel", each.key, samples.key),
            coordinates=np.vstack([part[name] for part in parts]),
        )
        for name, each in axes.items()
    }

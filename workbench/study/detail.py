"""How fine a data set's regions have to be, judged from a few of its training photographs."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.base.errors import WorkbenchError
from workbench.base.progress import silent
from workbench.base.threads import parallel_map
from workbench.cache import MEMORY
from workbench.data import SceneSet, split_dataset
from workbench.data.dataset import VOID, Scene
from workbench.data.strokes import are_strokes
from workbench.data.truths import connected_objects
from workbench.scoring.caveats import MOSTLY_LABELLED
from workbench.study.localize.superpixel_batch import SuperpixelBatch
from workbench.study.samples.segmentation_cache import SegmentedScene, segmented_scenes

_PHOTOGRAPHS = 24
_ENOUGH_IOU, _ENOUGH_FOR_A_NETWORK = 0.82, 0.95
_FEW_PHOTOS = 10  # whose pixels all the labelled ones would fill
_OFTEN = 0.05
_LARGE_SIDE = 720
_MOST_FINER_PHOTOS = 200


@dataclass(frozen=True)
class Detail:
    """What a set's annotations ask of its regions.

    Attributes
    ----------
    large_iou : float
        The mean IoU of the label maps that large segments would give if each had its true label.
    labelled : float
        The share of the pixels that have a label.
    merged : float
        The share of the objects that no label map could show, since they touch another of their
        class or are known by a box alone.
    side : float
        The median of the photographs' longer sides, in pixels.
    n_photos : int
        How many photographs the whole set has.
    strokes : bool
        Whether the labels are narrow, and end away from the pictures' edges.
    """

    large_iou: float = 1.0
    labelled: float = 1.0
    merged: float = 0.0
    side: float = 0.0
    n_photos: int = 0
    strokes: bool = False

    @property
    def has_instances(self) -> bool:
        """Whether objects have to be told apart by more than their class."""
        return self.merged >= _OFTEN and not self.is_sparse

    @property
    def is_sparse(self) -> bool:
        """Whether the labels are strokes, or outline too little to be worth more than strokes."""
        is_little = self.labelled * self.n_photos < _FEW_PHOTOS
        return self.labelled < MOSTLY_LABELLED and (self.strokes or is_little)

    def segmenter(self, with_network: bool = False) -> str:
        """The cheapest that is good enough. Sparse labels can't show that large segments are.

        A network labels so many segments rightly that their outlines are most of its error.
        """
        enough = _ENOUGH_FOR_A_NETWORK if with_network else _ENOUGH_IOU
        if self.large_iou >= enough and self.labelled >= MOSTLY_LABELLED and not self.has_instances:
            return "varied"
        is_affordable = self.side >= _LARGE_SIDE and self.n_photos <= _MOST_FINER_PHOTOS
        return "finer" if is_affordable and not self.has_instances else "fine"


def detail_of(dataset: SceneSet, seed: int, with_segments: bool = True) -> Detail:
    """Measure up to 24 photographs, all from the training side of this seed's split.

    Only the choice of a segmenter needs `large_iou`, which is measured `with_segments`.
    """
    key = dataset.fingerprint, dataset.has_background, "detail", seed

    def scenes() -> list[Scene]:
        train = split_dataset(dataset, seed=seed).train
        chosen = np.random.default_rng(seed).permutation(train)[:_PHOTOGRAPHS]
        return [dataset.photos[photo] for photo in np.sort(chosen)]

    def of_labels() -> Detail:
        labelled, sides, merged, objects = np.transpose(parallel_map(_label_measures, scenes()))
        return Detail(
            labelled=float(labelled.mean()),
            merged=float(merged.sum() / max(objects.sum(), 1)),
            side=float(np.median(sides)),
            n_photos=len(dataset),
            strokes=bool(labelled.mean() < MOSTLY_LABELLED) and are_strokes(scenes()),
        )

    def of_segments() -> Detail:
        n_classes = len(dataset.classes) + dataset.has_background
        segmented = segmented_scenes(scenes(), n_classes, "varied", silent)
        return replace(detail, large_iou=_best_iou(segmented))

    try:
        detail = MEMORY.get(key, of_labels)
        return MEMORY.get((*key, "segmented"), of_segments) if with_segments else detail
    except WorkbenchError:  # the run meets the same fault, and reports all such files at once
        return Detail()


def _best_iou(scenes: list[SegmentedScene]) -> float:
    pixels = np.vstack([each.truth.counts for each in scenes])
    labels = SuperpixelBatch.of([each.segmentation for each in scenes]).best_labels(pixels)
    right = np.bincount(labels, pixels[np.arange(len(labels)), labels], pixels.shape[1])
    true, given = pixels.sum(axis=0), np.bincount(labels, pixels.sum(axis=1), pixels.shape[1])
    seen = true > 0
    return float(np.mean(right[seen] / (true + given - right)[seen])) if seen.any() else 1.0


def _label_measures(scene: Scene) -> tuple[float, int, int, int]:
    """The labelled share, the longer side, the objects that are no region, and all objects."""
    truth = scene.truth()
    count = len(truth.objects)
    regions = 0 if truth.boxes_only else sum(1 for _ in connected_objects(truth.labels))
    labelled = float(np.mean(truth.labels != VOID))
    return labelled, max(truth.labels.shape), max(count - regions, 0), count

"""A run's objects and the true ones, as the two files that `pycocotools` loads."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pycocotools import mask as coco

from workbench.base.arrays import Array
from workbench.base.threads import parallel_map
from workbench.data.dataset import CocoIds, TrueObject
from workbench.data.project.footprints import mask_edges
from workbench.data.truths import Shape, window
from workbench.study.localize.objects import Detections
from workbench.study.samples import SegmentSamples
from workbench.study.samples.segmentation import resize_labels

Record = dict[str, Any]


@dataclass(frozen=True)
class CocoFiles:
    """The content of `results.json` and of `instances.json`."""

    results: list[Record]
    instances: Record


def coco_files(samples: SegmentSamples, found: Detections) -> CocoFiles:
    """Lay out the detections in the test photographs, with their masks, and the truth."""
    photos, ids = samples.split.test.tolist(), _ids(samples)
    starts = np.cumsum([0, *(len(samples.segmentations[photo].areas) for photo in photos)])

    def of_photo(place: int) -> tuple[Record, list[Record], list[Record]]:
        scene, own = samples.dataset.photos[photos[place]], ids[place]
        segmentation = samples.segmentations[photos[place]]
        here = found.where(found.images == place)
        assert here.members is not None
        cells = np.asfortranarray(
            resize_labels(segmentation.working.superpixels, segmentation.size)
        )
        members = here.members[:, starts[place] : starts[place + 1]].toarray()
        results = [
            {"image_id": own.image, "category_id": own.categories[label], "bbox": box.tolist()}
            | {"score": float(score), "segmentation": _run_lengths(inside[cells])}
            for label, box, score, inside in zip(
                here.labels, here.boxes, here.scores, members, strict=True
            )
        ]
        height, width = segmentation.size.tolist()
        image = {"id": own.image, "file_name": scene.name, "height": height, "width": width}
        truth = [
            annotation(each, own.image, own.categories[each.label], (height, width))
            for each in scene.truth().objects
        ]
        return image, results, truth

    images, results, truths = zip(*parallel_map(of_photo, range(len(photos))), strict=True)
    annotations = (each for truth in truths for each in truth)
    categories = zip(ids[0].categories, samples.dataset.classes, strict=True)
    instances = {
        "info": {"description": f"The test photographs of {samples.dataset.name}"},
        "images": images,
        "categories": [{"id": number, "name": name} for number, name in categories],
        "annotations": [{"id": number} | each for number, each in enumerate(annotations, 1)],
    }
    return CocoFiles([each for part in results for each in part], instances)


def _ids(samples: SegmentSamples) -> list[CocoIds]:
    """The data set's own, unless the test photographs come from files whose ids clash."""
    dataset, photos = samples.dataset, samples.split.test.tolist()
    own = [ids for photo in photos if (ids := dataset.photos[photo].coco_ids)]
    categories = {each.categories for each in own}
    is_whole = len({each.image for each in own}) == len(photos) and len(categories) == 1
    if is_whole and len(set(own[0].categories)) == len(dataset.classes):
        return own
    return [CocoIds(photo + 1, tuple(range(1, len(dataset.classes) + 1))) for photo in photos]


def annotation(thing: TrueObject, image: int | str, category: int, shape: Shape) -> Record:
    """A true object in a photograph of that height and width. A difficult one is a crowd."""
    box = [float(each) for each in thing.box]
    record: Record = {"image_id": image, "category_id": category}
    record |= {"bbox": box, "iscrowd": int(thing.difficult)}
    if thing.mask is None:
        return record | {"area": box[2] * box[3]}
    return record | {"area": int(thing.mask.sum()), "segmentation": object_runs(thing, shape)}


def object_runs(thing: TrueObject, shape: Shape) -> Record:
    """Only the object's columns are laid out, since a photograph may have thousands of objects."""
    (rows, columns), mask = window(thing.box), np.asarray(thing.mask)
    strip = np.zeros((mask.shape[1], shape[0]), bool)
    strip[:, rows] = mask.T
    edges = np.union1d(mask_edges(strip) + columns.start * shape[0], shape[0] * shape[1])
    runs = {"size": list(shape), "counts": np.diff(edges, prepend=0).tolist()}
    return {"size": list(shape), "counts": coco.frPyObjects(runs, *shape)["counts"].decode()}


def _run_lengths(mask: Array) -> Record:
    encoded = coco.encode(np.asfortranarray(mask).view(np.uint8))
    return {"size": encoded["size"], "counts": encoded["counts"].decode()}

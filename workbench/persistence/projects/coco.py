"""A project's labels as COCO's records, from which each pixel's label can be had back."""

from collections.abc import Iterator, Sequence

from workbench.data.dataset import VOID, TrueObject, Truth
from workbench.data.project.layers import Layer
from workbench.data.readers.coco import HAS_BACKGROUND, UNLABELLED
from workbench.data.truths import masked_object, moved, window
from workbench.persistence.coco import Record, annotation, object_runs


def coco_records(truth: Truth, number: int, file_name: str) -> tuple[Record, list[Record]]:
    """A photograph's entry, and its annotations, which don't overlap."""
    shape = height, width = truth.labels.shape
    image: Record = {"id": number, "file_name": file_name, "height": height, "width": width}
    if not truth.boxes_only:
        void = TrueObject(VOID, (0, 0, width, height), truth.labels == VOID)
        image[UNLABELLED] = object_runs(void, shape)
    things = truth.objects if truth.boxes_only else _visible_objects(truth)
    return image, [annotation(thing, number, thing.label + 1, shape) for thing in things]


def coco_document(
    about: str,
    classes: Sequence[str],
    has_background: bool,
    photos: Sequence[tuple[Record, list[Record]]],
) -> Record:
    """The whole file."""
    annotations = (each for _, own in photos for each in own)
    return {
        "info": {"description": about},
        "licenses": [],
        HAS_BACKGROUND: has_background,
        "categories": [{"id": number, "name": name} for number, name in enumerate(classes, 1)],
        "images": [image for image, _ in photos],
        "annotations": [{"id": number} | each for number, each in enumerate(annotations, 1)],
    }


def _visible_objects(truth: Truth) -> Iterator[TrueObject]:
    """Each object where the label map shows its class, and then the regions that are in none."""
    rest = truth.labels.copy()
    for thing in sorted(truth.objects, key=lambda each: each.box[2] * each.box[3]):
        if thing.mask is None:
            yield thing
            continue
        place = window(thing.box)
        mask = thing.mask & (rest[place] == thing.label)
        rest[place][mask] = VOID
        if part := masked_object(thing.label, mask, thing.difficult):
            yield moved(part, place)
    yield from Layer.of_pixels(rest).objects()

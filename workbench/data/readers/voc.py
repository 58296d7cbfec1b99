"""PASCAL VOC: one XML file of boxes for each photograph, and masks for some.

Boxes count from 1 and include both ends. An object's `part`s are not objects.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.data.assembly import scene_set
from workbench.data.class_lists import class_lists, class_order, reserved_label, usual_class_list
from workbench.data.dataset import BACKGROUND, VOID, Box, Scene, SceneSet, Task, TrueObject, Truth
from workbench.data.fingerprints import unreadable
from workbench.data.given_paths import given_images
from workbench.data.images import upright_shape
from workbench.data.limits import enforce
from workbench.data.mask_legend import make_legend
from workbench.data.mask_values import Legend
from workbench.data.masks import distinct, read_mask, relabel, survey_mask, voc_palette
from workbench.data.names import one_line, plain, scene_names, some
from workbench.data.options import ReadOptions
from workbench.data.pairing.folders import usual_folders
from workbench.data.pairing.search import is_annotated_set, sidecars
from workbench.data.pairing.sorting import spread
from workbench.data.reading import Reading
from workbench.data.split_lists import scene_sides
from workbench.data.truths import (
    Shape,
    clipped,
    numbered_objects,
    painted_truth,
    size_mismatch,
    window,
)

LAYOUT = "PASCAL VOC"
TASK: Task = "localize"
CLASSES = (
    *("aeroplane", "bicycle", "bird", "boat", "bottle", "bus", "car", "cat", "chair", "cow"),
    *("diningtable", "dog", "horse", "motorbike", "person", "pottedplant", "sheep", "sofa"),
    *("train", "tvmonitor"),
)
_IMAGE_FOLDERS = ("jpegimages", "images")
_BORDER = 255
_FLAGS = {"": False, "0": False, "false": False, "unspecified": False, "1": True, "true": True}


@dataclass(frozen=True)
class _Object:
    name: str
    box: Box
    difficult: bool


@dataclass(frozen=True)
class _Annotation:
    path: Path
    image: Path
    shape: Shape | None
    objects: tuple[_Object, ...]
    class_mask: Path | None
    object_mask: Path | None


def _parts(reading: Reading, folder: Path) -> list[tuple[list[Path], list[Path]]]:
    """XML files with their images: in VOC's own folders, or in each pair of folders that match."""
    files = reading.files(reading.folder(folder, "annotations") or folder, {".xml"})
    images = given_images(reading, folder, "images") or reading.images_in(folder, *_IMAGE_FOLDERS)
    if files and (images := images or reading.images(folder)):
        return [(files, images)]
    if reading.options.as_first_release or not folder.is_dir():
        return []
    photos, found = sidecars(reading, folder, ".xml")
    if not any(map(_is_voc, spread(list(found.values()), 3))):
        return []
    has_rival = reading.options.layout is None and usual_folders(reading, folder)
    if has_rival or not is_annotated_set(reading, folder, found):
        return []
    places = dict.fromkeys((path.parent, photo.parent) for photo, path in found.items())
    return [
        (reading.files(own, {".xml"}), [photo for photo in photos if photo.parent == place])
        for own, place in places
    ]


def _is_voc(path: Path) -> bool:
    try:
        return _parse(path) is not None
    except WorkbenchError:
        return False


def recognise(reading: Reading, folder: Path) -> bool:
    """Whether there are XML files and images, side by side or in folders of their own."""
    return bool(_parts(reading, folder))


def read(reading: Reading, folder: Path) -> SceneSet:
    """The annotated images, with their masks where they have any."""
    parts = _parts(reading, folder)
    annotations = [one for part in parts for one in _annotations(reading, folder, *part)]
    masks = [one.class_mask for one in annotations if one.class_mask]
    painted = _listed_legend(reading, folder, masks)
    found = {thing.name for one in annotations for thing in one.objects}
    found |= set(painted.classes if painted else ())
    official = found <= set(CLASSES) and (bool(masks) or len(found) == len(CLASSES))
    classes = class_order(reading, folder, found, CLASSES if official else ())
    is_listed = painted or usual_class_list(reading, folder) or reading.options.classes
    if masks and not official and not is_listed:
        reading.warnings.append(
            f"With no classes.txt, mask values from 1 are taken to mean {some(classes)}."
        )
    labels = {name: label for label, name in enumerate(classes)}
    legend = painted and _reordered(painted, classes)
    names = scene_names(list(dict.fromkeys(image for _, images in parts for image in images)))

    def scene(one: _Annotation) -> Scene:
        files = [path for path in (one.path, one.class_mask, one.object_mask) if path]
        present = [labels[thing.name] for thing in one.objects if not thing.difficult]
        truth = partial(_truth, one, labels, legend, reading.options)
        depends_on: list[Path | str] = [*files, repr(classes), *([repr(legend)] if legend else [])]
        shown = None if legend and one.class_mask else present
        annotation = one.class_mask or one.path
        return reading.scene(one.image, annotation, truth, depends_on, shown, names[one.image])

    scenes = reading.each(scene, annotations)
    lists = reading.folder(folder, "imagesets") or folder
    sides = scene_sides(reading, folder, names, reading.folder(lists, "main") or lists)
    return scene_set(reading, "voc", classes, scenes, sides, has_background=True)


def _annotations(
    reading: Reading, folder: Path, files: list[Path], photos: list[Path]
) -> list[_Annotation]:
    images = reading.by_stem(photos)
    class_masks = reading.by_stem(reading.images_in(folder, "segmentationclass"))
    object_masks = reading.by_stem(reading.images_in(folder, "segmentationobject"))

    def annotation(path: Path) -> _Annotation:
        root = _parse(path)
        # The XML's own name comes first: <filename> is often stale, and never opened as a path.
        stated = PureWindowsPath(root.findtext("filename", "").strip()).stem
        stem = plain(path.stem) if plain(path.stem) in images else plain(stated)
        if stem not in images:
            raise WorkbenchError(f"{path}: has no image of the same name.")
        objects = tuple(_object(element, path) for element in root.findall("object"))
        masks = class_masks.get(stem), object_masks.get(stem)
        return _Annotation(path, images[stem], _shape(root, path), objects, *masks)

    annotations = reading.each(annotation, files)
    described: dict[str, Path] = {plain(path.stem): path for path in files}
    for one in annotations:
        first = described.setdefault(plain(one.image.stem), one.path)
        if first != one.path:
            reading.problem(one.path, f"describes {one.image.name}, as {first.name} does.")
    if bare := [path.name for stem, path in images.items() if stem not in described]:
        reading.warnings.append(f"Images with no XML file are not used: {some(bare)}.")
    return annotations


def _listed_legend(reading: Reading, folder: Path, masks: list[Path]) -> Legend | None:
    """The masks' classes by a list that gives each its colour or value, as CVAT's does."""
    is_sought = masks and not reading.options.as_first_release
    found = class_lists(reading, folder) if is_sought else []
    # One without a background is a detector's, and not that of the masks.
    lists = [e for e in found if not e.is_positional and any(map(reserved_label, e.names.values()))]
    if not lists:
        return None
    surveys = reading.each(partial(survey_mask, options=reading.options), masks)
    return make_legend(reading, surveys, lists)


def _reordered(legend: Legend, classes: tuple[str, ...]) -> Legend:
    places = dict(enumerate(map(classes.index, legend.classes)))
    labels = {code: places.get(label, label) for code, label in legend.labels.items()}
    return Legend(classes, labels, legend.by_colour)


def _parse(path: Path) -> ElementTree.Element:
    try:
        root = ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise WorkbenchError(f"{path}: broken XML ({error}).") from None
    except OSError as error:
        raise unreadable(path, error) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    if root.tag != "annotation":
        raise WorkbenchError(
            f"{path}: not a VOC file, which starts with <annotation>. Export the labels as "
            "PASCAL VOC, COCO, YOLO or masks."
        )
    return root


def _number(element: ElementTree.Element, tag: str, path: Path) -> float:
    text = element.findtext(tag, "").strip()
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise WorkbenchError(f"{path}: <{tag}> must be a number such as 12 or 12.5, not {text!r}.")
    return number


def _shape(root: ElementTree.Element, path: Path) -> Shape | None:
    """The stated size. Some tools leave it out, or write 0."""
    if not (root.findtext("size/height", "").strip() and root.findtext("size/width", "").strip()):
        return None
    height, width = (round(_number(root, f"size/{tag}", path)) for tag in ("height", "width"))
    return (height, width) if height > 0 and width > 0 else None


def _object(element: ElementTree.Element, path: Path) -> _Object:
    name = one_line(element.findtext("name"))
    if not name:
        raise WorkbenchError(f"{path}: an <object> has no <name>.")
    tags = ("xmin", "ymin", "xmax", "ymax")
    left, top, right, bottom = (_number(element, f"bndbox/{tag}", path) for tag in tags)
    if right < left or bottom < top:
        raise WorkbenchError(f"{path}: the box of a {name} ends before it starts.")
    flag = element.findtext("difficult", "").strip().lower()
    if flag not in _FLAGS:
        raise WorkbenchError(f"{path}: <difficult> must be 0 or 1, not {flag!r}.")
    return _Object(name, (left - 1, top - 1, right - left + 1, bottom - top + 1), _FLAGS[flag])


def _truth(
    annotation: _Annotation, labels: dict[str, int], legend: Legend | None, options: ReadOptions
) -> Truth:
    shape = annotation.shape or upright_shape(annotation.image, options)[0]
    enforce("pixels", shape[0] * shape[1], annotation.path, options)
    objects = []
    for thing in annotation.objects:
        box = clipped(thing.box, shape)
        if box is None:
            raise WorkbenchError(f"{annotation.path}: a {thing.name} lies outside the image.")
        objects.append(TrueObject(labels[thing.name], box, difficult=thing.difficult))
    if annotation.class_mask is None:
        return replace(painted_truth(shape, objects), boxes_only=True)

    def sized(mask: Path, read: Callable[[Path, ReadOptions], Array]) -> Array:
        found = read(mask, options)
        if found.shape != shape:
            raise size_mismatch(mask, found.shape, annotation.image, shape)
        return found

    mask, object_mask = annotation.class_mask, annotation.object_mask
    instances = sized(object_mask, _palette_indices) if object_mask else None
    if legend is None:
        pixels = _class_labels(sized(mask, _palette_indices), len(labels), mask)
        return Truth(pixels, tuple(_with_mask(thing, pixels, instances) for thing in objects))
    # CVAT writes no box for a polygon, so its object is in the masks alone.
    pixels = relabel(sized(mask, legend.read), legend.labels, VOID)
    unboxed = np.where(np.isin(pixels, [thing.label for thing in objects]), VOID, pixels)
    numbers = np.zeros(shape, int) if instances is None else instances.clip(0)
    boxed = (_with_mask(thing, pixels, instances) for thing in objects)
    return Truth(pixels, (*boxed, *numbered_objects(unboxed, numbers)))


def _palette_indices(mask: Path, options: ReadOptions) -> Array:
    codes, palette = read_mask(mask, options)
    if palette is not None:
        return codes
    # A mask that was saved in colour: grey levels are indices, unless they are VOC's own greys.
    by_colour = {code: index for index, code in enumerate(voc_palette())}
    return relabel(codes, {level: level for level in range(256)} | by_colour, -1)


def _class_labels(indices: Array, n_classes: int, mask: Path) -> Array:
    meanings = {index + 1: index for index in range(n_classes)} | {0: BACKGROUND, _BORDER: VOID}
    if not meanings.keys() >= set(distinct(indices).tolist()):
        raise WorkbenchError(
            f"{mask}: has values or colours beyond the {n_classes} classes. "
            "List the classes in classes.txt, in the order of their values from 1."
        )
    return relabel(indices, meanings, VOID)


def _with_mask(thing: TrueObject, pixels: Array, instances: Array | None) -> TrueObject:
    """The object's class within its box or, given instances, the one that fits the box best."""
    rows, columns = place = window(thing.box)
    mask = pixels[place] == thing.label
    if instances is not None and mask.any():
        numbers, inside = np.unique(instances[place][mask], return_counts=True)
        areas = np.array([np.count_nonzero(instances == number) for number in numbers])
        overlaps = inside / (areas + mask.size - inside)
        mask &= instances[place] == numbers[overlaps.argmax()]
    if not mask.any():
        return thing
    box = columns.start, rows.start, mask.shape[1], mask.shape[0]
    return replace(thing, box=box, mask=mask)

"""COCO: JSON files of images, categories and annotations, one for each side of the split."""

import json
import os
from collections import ChainMap, defaultdict
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.base.output.record import RECORD
from workbench.data.assembly import scene_set
from workbench.data.coco_masks import decode_segmentation
from workbench.data.dataset import VOID, CocoIds, Scene, SceneSet, Task, TrueObject, Truth
from workbench.data.given_paths import given_images
from workbench.data.json_fields import class_name, coordinates, malformed, stated_shape
from workbench.data.names import natural_order, plain, scene_names, some
from workbench.data.options import ReadOptions
from workbench.data.reading import Reading
from workbench.data.sides import side_in_name
from workbench.data.split_lists import scene_sides, side_folders
from workbench.data.truths import Shape, clipped, masked_object, painted_truth

LAYOUT = "COCO"
TASK: Task = "localize"

HAS_BACKGROUND, UNLABELLED = "has_background", "unlabelled"
"""An export's own fields, since COCO can't tell an unlabelled pixel from background."""
_MAX_FILES = 20  # more than that are sidecars of single images, not COCO files


@dataclass(frozen=True)
class _Entry:
    file: Path
    image: Path
    id: Any
    size: tuple[Any, Any]
    annotations: list[tuple[str, dict[str, Any]]]
    """Each with its class's name."""
    unlabelled: Any = None
    """A mask of the VOID pixels."""


def _files(reading: Reading, folder: Path) -> list[Path]:
    """The JSON files that are COCO's, or too broken to tell."""
    places = [folder, reading.folder(folder, "annotations"), *side_folders(reading, folder)]
    files = [path for place in places if place for path in reading.files(place, {".json"})]
    # The official archive also has captions and keypoints, for the same images.
    files = [path for path in files if path.name.startswith("instances")] or files

    def may_be_coco(path: Path) -> bool:
        try:
            return "annotations" in reading.json(path)
        except WorkbenchError:
            return True

    return [path for path in files if may_be_coco(path)] if len(files) <= _MAX_FILES else []


def recognise(reading: Reading, folder: Path) -> bool:
    """Whether there is a JSON file of COCO's annotations."""
    return bool(_files(reading, folder))


def read(reading: Reading, source: Path) -> SceneSet:
    """The scenes of one JSON file, or of all those in a folder."""
    root = source.parent if source.is_file() else source
    is_exported = root.name == "coco" and os.path.lexists(root.parent / RECORD)
    root = root.parent if root.name.lower() == "annotations" or is_exported else root
    categories: dict[str, str] = {}
    ids: dict[Path, dict[str, Any]] = {}
    entries: list[_Entry] = []
    for file in _files(reading, source):
        with reading.noting_problems(), malformed(f"{file}: the file"):
            listed = reading.json(file)["categories"]
            named = {str(one["id"]): class_name(one["name"]) for one in listed}
            categories = {name: key for key, name in named.items()} | categories
            ids[file] = {class_name(one["name"]): one["id"] for one in listed}
            entries += _entries(reading, root, file, named)
    classes = sorted(categories, key=lambda name: natural_order(categories[name]))
    labels = {name: label for label, name in enumerate(classes)}
    anywhere = ChainMap(*ids.values())  # a file may leave out the classes that it doesn't show
    category_ids = {
        file: tuple(own.get(name, anywhere.get(name, 0)) for name in classes)
        for file, own in ids.items()
    }
    names = scene_names([entry.image for entry in entries])
    has_masks = any(one.get("segmentation") for entry in entries for _, one in entry.annotations)

    def scene(entry: _Entry) -> Scene:
        things = [(labels[name], one) for name, one in entry.annotations]
        truth = partial(_truth, entry, things, has_masks, reading.options)
        void = [entry.unlabelled] if entry.unlabelled else []
        content = json.dumps([entry.size, things, has_masks, *void], sort_keys=True)
        present = [label for label, one in things if not _is_crowd(one)]
        made = reading.scene(entry.image, entry.file, truth, [content], present, names[entry.image])
        return replace(made, coco_ids=CocoIds(entry.id, category_ids[entry.file]))

    scenes = reading.each(scene, entries)
    sides = scene_sides(reading, root, names)
    for entry in entries if len({entry.file for entry in entries}) > 1 else ():
        if side := side_in_name(entry.file.relative_to(root)):
            sides.setdefault(names[entry.image], side)
    has_background = any(reading.json(file).get(HAS_BACKGROUND) is not False for file in ids)
    has_background |= not all(entry.unlabelled for entry in entries)
    return scene_set(reading, "coco", classes, scenes, sides, has_background)


def _entries(reading: Reading, root: Path, file: Path, categories: dict[str, str]) -> list[_Entry]:
    document = reading.json(file)
    reading.enforce("items", len(document["images"]))
    by_image = defaultdict(list)
    for position, one in enumerate(document["annotations"], 1):
        place = f"{file}: annotation {one.get('id', position)}"
        with reading.noting_problems(), malformed(place):
            if str(one["category_id"]) not in categories:
                raise WorkbenchError(f"{place} has the unlisted category {one['category_id']}.")
            by_image[str(one["image_id"])].append((categories[str(one["category_id"])], one))

    folders = _image_folders(reading, root, file)
    entries, seen = [], set()
    for position, image in enumerate(document["images"], 1):
        with reading.noting_problems(), malformed(f"{file}: image {position}"):
            key = str(image["id"])
            if key in seen:
                raise WorkbenchError(f"{file}: two images have the id {key}.")
            seen.add(key)
            path = _find_image(reading, folders, image["file_name"], file)
            size = image.get("height"), image.get("width")
            own = by_image.get(key, [])
            entries.append(_Entry(file, path, image["id"], size, own, image.get(UNLABELLED)))
    if unknown := sorted(by_image.keys() - seen):
        reading.problem(file, f"annotates images whose ids it does not list: {some(unknown)}.")
    return entries


def _image_folders(reading: Reading, root: Path, file: Path) -> list[Path]:
    """Where a file's images may be. Folders of its own side come first, as names may repeat."""
    reading.confine(root)
    parents = [root, *filter(None, [reading.folder(root, "images")])]
    folders = [inner for parent in parents for inner in reading.folders(parent)]
    side = side_in_name(Path(file.name))
    own = [folder for folder in folders if side and side_in_name(Path(folder.name)) == side]
    beside = [file.parent, *reading.folders(file.parent)] if file.parent != root else []
    given = [path.parent for path in given_images(reading, root, "images") or ()]
    return list(dict.fromkeys([*given, *own, *beside, root, *folders]))


def _find_image(reading: Reading, folders: list[Path], file_name: str, file: Path) -> Path:
    stated = PurePosixPath(file_name.replace("\\", "/"))
    for folder in folders:
        path = Path(os.path.normpath(folder / stated))
        # Checked before looking, so that a message never reveals what exists outside.
        if reading.allows(path) and path.is_file():
            return path
    for folder in folders:  # a path from the annotator's machine, or a name that was respelled
        if found := reading.file(folder, plain(stated.name).lower()):
            return found
    reading.confine(Path(os.path.normpath(file.parent / stated)))
    raise WorkbenchError(f"{file}: the image {file_name} is missing.")


def _is_crowd(annotation: dict[str, Any]) -> bool:
    return annotation.get("iscrowd") in (1, "1", "true")


def _truth(
    entry: _Entry, things: list[tuple[int, dict[str, Any]]], has_masks: bool, options: ReadOptions
) -> Truth:
    with malformed(f"{entry.file}: the size of {entry.image.name}"):
        shape = stated_shape(*entry.size, entry.image, options)
    objects = []
    for label, annotation in things:
        with malformed(f"{entry.file}: annotation {annotation.get('id')} of {entry.image.name}"):
            objects.append(_object(label, annotation, shape))
    if entry.unlabelled:
        found = tuple(filter(None, objects))
        labels = painted_truth(shape, (each for each in found if each.mask is not None)).labels
        with malformed(f"{entry.file}: the unlabelled pixels of {entry.image.name}"):
            # What has been annotated since, in another tool, is labelled.
            labels[decode_segmentation(entry.unlabelled, shape) & (labels < 0)] = VOID
        return Truth(labels, found)
    truth = painted_truth(shape, filter(None, objects))
    return truth if has_masks else replace(truth, boxes_only=True)


def _object(label: int, annotation: dict[str, Any], shape: Shape) -> TrueObject | None:
    """None for a box with no area, of which the official files have a few."""
    crowd = _is_crowd(annotation)
    if segmentation := annotation.get("segmentation"):
        thing = masked_object(label, decode_segmentation(segmentation, shape), crowd)
        if thing or not annotation.get("bbox"):
            return thing
    x, y, width, height = coordinates(annotation["bbox"], shape).ravel().tolist()
    box = clipped((x, y, width, height), shape)
    if box is None and width and height:
        raise ValueError("its box is outside the image, or is not x, y, width, height")
    return TrueObject(label, box, difficult=crowd) if box else None

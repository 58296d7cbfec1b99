"""YOLO: a text file for each photograph, with a box or a polygon on each line.

Coordinates are fractions of the photograph's width and height, and a box is given by its centre.
"""

import os
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from workbench.base.errors import WorkbenchError
from workbench.data.assembly import scene_set
from workbench.data.class_list_forms import by_line
from workbench.data.class_lists import YAML_SUFFIXES, class_lists, read_yaml
from workbench.data.coco_masks import decode_segmentation
from workbench.data.dataset import Scene, SceneSet, Task, TrueObject, Truth
from workbench.data.images import upright_shape
from workbench.data.names import plain, scene_names, some
from workbench.data.options import ReadOptions
from workbench.data.pairing.folders import usual_folders
from workbench.data.pairing.search import is_annotated_set, sidecars
from workbench.data.pairing.sorting import spread
from workbench.data.reading import Reading
from workbench.data.sides import SIDES
from workbench.data.split_files import SplitList
from workbench.data.split_lists import scene_sides, sides_in_lists, spellings_of
from workbench.data.truths import Shape, clipped, masked_object, painted_truth
from workbench.data.typed_options import flags, question

LAYOUT = "YOLO"
TASK: Task = "localize"

Line = tuple[int, tuple[float, ...]]
"""A class's number, and a box's four coordinates or a polygon's six or more."""

_USUAL_LISTS = ("data.yaml", "obj.names", "_darknet.labels", "classes.txt")
_FILES_SAMPLED = 20
_FARTHEST = 1.5  # exports overshoot the edge a little, but pixels would be far beyond


def recognise(reading: Reading, source: Path) -> bool:
    """Whether photographs have text files of their names, which hold lines of numbers."""
    if reading.options.as_first_release:
        return False
    if source.is_file():
        return source.suffix.lower() in YAML_SUFFIXES
    if reading.options.layout is None and usual_folders(reading, source):
        return False
    labels = sidecars(reading, source, ".txt")[1]
    filled = [path for path in labels.values() if path.stat().st_size]
    is_yolo = any(_holds_numbers(reading, path) for path in spread(filled, _FILES_SAMPLED))
    return is_yolo and is_annotated_set(reading, source, labels)


def read(reading: Reading, source: Path) -> SceneSet:
    """One scene for each photograph. One without a text file shows no objects."""
    root = source.parent if source.is_file() else source
    reading.confine(root)
    settings = _settings(reading, source)
    reading.images(root, deep=True)  # the search noted no problems, such as broken links
    photos, files = sidecars(reading, root, ".txt")
    if not files:
        raise WorkbenchError(
            f"{root}: found {len(photos):,} photographs, and none has a .txt file of its name. "
            "If they are elsewhere, give their folder with --images."
        )
    photos = _in_labelled_folders(reading, photos, files)
    read_lines = partial(_lines, reading, "kpt_shape" in settings)
    lines = dict(reading.each(lambda photo: (photo, read_lines(files.get(photo))), photos))
    listed = _class_names(reading, source, root, lines, files)
    classes = list(dict.fromkeys(listed.values()))
    labels = {number: classes.index(name) for number, name in listed.items()}
    kinds = {photo: {len(numbers) > 4 for _, numbers in each} for photo, each in lines.items()}
    has_masks = any(True in kind for kind in kinds.values())
    if mixed := some((files[photo].name for photo in kinds if len(kinds[photo]) > 1), 3):
        reading.warnings.append(f"Beside polygons, a box's pixels are unlabelled: {mixed}.")
    names = scene_names(photos)

    def scene(photo: Path) -> Scene:
        things = [(labels[number], coordinates) for number, coordinates in lines[photo]]
        truth = partial(_truth, photo, things, has_masks, reading.options)
        content, present = repr((things, has_masks)), [label for label, _ in things]
        return reading.scene(
            photo, files.get(photo, photo), truth, [content], present, names[photo]
        )

    scenes = reading.each(scene, list(lines))
    sides = scene_sides(reading, root, names) | _stated_sides(reading, root, settings, names)
    return scene_set(reading, "yolo", classes, scenes, sides, has_background=True)


def _holds_numbers(reading: Reading, path: Path) -> bool:
    with suppress(ValueError, IndexError):
        number, *coordinates = map(float, reading.lines(path)[0].split())
        return number.is_integer() and len(coordinates) >= 4
    return False


def _settings(reading: Reading, source: Path) -> dict[str, Any]:
    """What `data.yaml` holds, whatever it is called."""
    for path in reading.files(source, YAML_SUFFIXES):
        if re.search(r"^(names|train):", reading.text(path), re.MULTILINE):
            document = read_yaml(reading, path)
            return document if isinstance(document, dict) else {}
    return {}


def _in_labelled_folders(
    reading: Reading, photos: list[Path], files: dict[Path, Path]
) -> list[Path]:
    used = {photo.parent for photo in files}
    if strays := [photo.name for photo in photos if photo.parent not in used]:
        reading.warnings.append(f"Images in folders without labels are not used: {some(strays)}.")
    photos = [photo for photo in photos if photo.parent in used]
    if bare := [photo.name for photo in photos if photo not in files]:
        if reading.options.skip_incomplete:
            reading.warnings.append(f"Images with no .txt file are left out: {some(bare)}.")
            return [photo for photo in photos if photo in files]
        reading.warnings.append(
            f"Images with no .txt file show no objects, as YOLO has it: {some(bare)}. "
            "To leave them out: --skip-incomplete"
        )
    return photos


def _lines(reading: Reading, has_keypoints: bool, path: Path | None) -> list[Line]:
    found = []
    for position, line in enumerate(reading.text(path).split("\n") if path else (), 1):
        if not line.strip():
            continue
        place = f"{path}: line {position}"
        try:
            number, *coordinates = map(float, line.split())
        except ValueError:
            raise WorkbenchError(f"{place} is not numbers with spaces between them.") from None
        if has_keypoints or len(coordinates) == 5:  # the fifth is a confidence
            coordinates = coordinates[:4]
        if not number.is_integer() or number < 0 or len(coordinates) < 4 or len(coordinates) % 2:
            raise WorkbenchError(
                f"{place} must be a class's number, and then a box or a polygon's x and y."
            )
        if not (np.abs(coordinates) <= _FARTHEST).all():
            raise WorkbenchError(
                f"{place} has coordinates beyond 1. Divide them by the image's width and height."
            )
        found.append((int(number), tuple(coordinates)))
    return found


def _class_names(
    reading: Reading,
    source: Path,
    root: Path,
    lines: dict[Path, list[Line]],
    files: dict[Path, Path],
) -> dict[int, str]:
    """Each class's name by its number."""
    used = {number: photo for photo, each in lines.items() for number, _ in each}
    places = dict.fromkeys(place for path in files.values() for place in path.parents[:2])
    lists = class_lists(
        reading, root, [p for p in [*places, *reading.folders(root)] if p.is_relative_to(root)]
    )
    lists = sorted(map(by_line, lists), key=lambda each: _rank(Path(each.source), source))
    fitting = [each for each in lists if used.keys() <= each.names.keys()]
    if listed := next(iter(fitting), None):
        for other in [o for o in fitting if any(o.names[n] != listed.names[n] for n in used)][:1]:
            use = flags({"classes": other.source})
            reading.warnings.append(f"Another list names the classes otherwise. To use it: {use}")
        reading.found.notes.append(f"The classes are named by {Path(listed.source).name}.")
        return dict(sorted(listed.names.items()))
    if lists:
        lacking = sorted(used.keys() - lists[0].names.keys())
        raise question(
            f"{lists[0].source}: has no name for the classes {some(lacking)}, counted from 0, as "
            f"in {files[used[lacking[0]]].name}.",
            {"To name the classes by their numbers": {"classes": "none"}},
        )
    if reading.options.classes is None:
        reading.warnings.append("No file names the classes. Name them in order with --classes.")
    return {number: str(number) for number in sorted(used)}


def _rank(path: Path, source: Path) -> tuple[bool, ...]:
    """The file that was named comes first, and then those that labelling tools write."""
    return path != source, *(path.name != name for name in _USUAL_LISTS)


def _stated_sides(
    reading: Reading, root: Path, settings: dict[str, Any], names: dict[Path, str]
) -> dict[str, str]:
    """The sides in `data.yaml`. Its paths are often another machine's, so their ends are sought."""
    sides: dict[str, str] = {}
    paths = {plain(Path(os.path.relpath(photo, root)).as_posix()): n for photo, n in names.items()}
    for key, stated in settings.items() if not reading.options.ignore_split else ():
        for text in (stated if isinstance(stated, list) else [stated]) if key in SIDES else ():
            place = _here(reading, root, text) if isinstance(text, str) else None
            if place and place.is_file():
                found = sides_in_lists(
                    reading, [SplitList.of(reading, key, place)], spellings_of([], paths)
                )
            else:
                found = {n: SIDES[key] for p, n in names.items() if place and place in p.parents}
            sides = found | sides  # where val repeats train, there is no validation side
    return sides if len(set(sides.values())) > 1 else {}


def _here(reading: Reading, root: Path, stated: str) -> Path | None:
    parts = [part for part in PurePosixPath(stated.replace("\\", "/")).parts if part not in "/.."]
    places = (root.joinpath(*parts[start:]) for start in range(len(parts)))
    return next((path for path in places if reading.allows(path) and os.path.exists(path)), None)  # noqa: PTH110


def _truth(photo: Path, things: list[Line], has_masks: bool, options: ReadOptions) -> Truth:
    shape = upright_shape(photo, options)[0]
    truth = painted_truth(shape, filter(None, (_object(*thing, shape) for thing in things)))
    return truth if has_masks else replace(truth, boxes_only=True)


def _object(label: int, coordinates: tuple[float, ...], shape: Shape) -> TrueObject | None:
    points = np.reshape(coordinates, (-1, 2)) * shape[::-1]
    if len(points) > 2:
        return masked_object(label, decode_segmentation([points.ravel().tolist()], shape))
    # Six decimals leave a whole pixel a hair off, which would paint one row more.
    corner, size = (points[0] - points[1] / 2).round(2), points[1].round(2)
    box = clipped((*corner.tolist(), *size.tolist()), shape)
    return TrueObject(label, box) if box else None

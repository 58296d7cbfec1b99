"""Searching a folder for photographs and annotations that belong together."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from weakref import WeakKeyDictionary

from workbench.base.errors import WorkbenchError
from workbench.data.class_lists import class_list_files
from workbench.data.given_paths import given_images
from workbench.data.names import plain
from workbench.data.pairing.choosing import sizes_agree
from workbench.data.pairing.matching import namesakes
from workbench.data.pairing.sorting import Sorted, sort_images
from workbench.data.reading import Reading
from workbench.data.sides import side_of_folder
from workbench.data.split_files import list_files

_DEEPEST = 6
_MOST_FOLDERS = 20_000


@dataclass(frozen=True)
class Found:
    """The images below a folder, and the masks that each photograph's name fits."""

    files: Sorted
    candidates: dict[Path, list[Path]]


_found: WeakKeyDictionary[Reading, dict[Path, Found]] = WeakKeyDictionary()


def files_below(reading: Reading, folder: Path, suffixes: Collection[str]) -> list[Path]:
    """A search for a layout, which notes no problems, and gives up on a huge tree."""
    scout, level, files, count = reading.scout, [folder], [], 0
    try:
        for _ in range(_DEEPEST + 1):
            count += len(level)
            if count > _MOST_FOLDERS:
                return []
            files += [path for place in level for path in scout.files(place, suffixes)]
            scout.enforce("items", len(files) // 4)
            level = [inner for place in level for inner in scout.folders(place)]
    except WorkbenchError:
        return []
    return files


def search(reading: Reading, folder: Path) -> Found:
    """Sort and match the images below a folder, once for each reading."""
    known = _found.setdefault(reading, {})
    if folder not in known:
        images = files_below(reading, folder, reading.PICTURES) if folder.is_dir() else []
        files = sort_images(images, folder, reading.options)
        known[folder] = Found(files, namesakes(files.photos, files.masks))
    return known[folder]


def holds_pairs(reading: Reading, folder: Path) -> bool:
    """Whether a folder is one data set of photographs and masks."""
    found = search(reading, folder)
    pairs = {photo: masks[0] for photo, masks in found.candidates.items()}
    photos, masks = found.files.photos, found.files.masks
    if not pairs or not is_one_set(reading, folder, pairs):
        return False
    used = {photo.parent for photo in pairs}
    beside = sum(photo.parent in used for photo in photos)
    if not set(found.files.certain).isdisjoint(chain(*found.candidates.values())):
        return 2 * len(pairs) >= max(min(len(photos), len(masks) / 4), beside / 10)
    # These may be drawings in a class folder, whose numbers happen to be another class's.
    is_clean = len(set(pairs.values())) == len(pairs) >= max(0.8 * len(masks), beside / 2)
    return is_clean and 3 * len(pairs) > len(photos) and sizes_agree(pairs, reading.options)


def sidecars(reading: Reading, root: Path, suffix: str) -> tuple[list[Path], dict[Path, Path]]:
    """All the photographs, and for each that has one, its annotation file with this suffix."""
    files = [path for path in files_below(reading, root, {suffix}) if path.stem != "classes"]
    if not files:
        return [], {}
    photos = given_images(reading, root, "images") or files_below(reading, root, reading.PICTURES)
    stems = {plain(photo.stem) for photo in photos}
    found = namesakes(photos, [path for path in files if plain(path.stem) in stems])
    # A set with both boxes and polygons, or with predictions, keeps the truth in labels/.
    return photos, {
        p: min(each, key=lambda f: "labels" not in f.parts) for p, each in found.items()
    }


def is_annotated_set(reading: Reading, folder: Path, files: Mapping[Path, Path]) -> bool:
    """Whether sidecars decide the layout. Among class folders they need a class list for that."""
    if reading.options.images is not None or reading.options.layout is not None:
        return True
    places = {photo.parent for photo, path in files.items() if photo.parent == path.parent}
    if sum(not side_of_folder(Path(place.name)) for place in places) > 1:
        return bool(class_list_files(reading, folder))
    return is_one_set(reading, folder, files)


def is_one_set(reading: Reading, folder: Path, pairs: Mapping[Path, Path]) -> bool:
    """Whether pairs make one data set here, and not in one inner folder or in each of several."""
    tops = {tuple(_top(folder, path) for path in pair) for pair in pairs.items()}
    if any(first != second or first == folder for first, second in tops):
        return True
    parts, scout = [first for first, _ in tops], reading.scout
    if class_list_files(scout, folder) or list_files(scout, folder):
        return True
    has_sides = sum(bool(side_of_folder(Path(each.name))) for each in scout.folders(folder)) > 1
    if has_sides and all(side_of_folder(Path(part.name)) for part in parts):
        return True
    if len(parts) == len(pairs) > 2:  # a folder for each photograph
        return True
    if len(parts) == 1 or any(class_list_files(scout, p) or list_files(scout, p) for p in parts):
        return False
    is_numbered = len({re.sub("[0-9]+", "", part.name) for part in parts}) == 1
    return len(parts) > 2 or is_numbered or all(scout.images(part) for part in parts)


def _top(folder: Path, path: Path) -> Path:
    """The folder's own folder that a file is in, or the folder itself."""
    return folder.joinpath(*path.relative_to(folder).parts[:-1][:1])

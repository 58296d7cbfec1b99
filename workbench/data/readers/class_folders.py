"""One folder of images for each class, alone or inside `train/`, `val/` and `test/`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from workbench.data.assembly import LabelledPhoto, image_set
from workbench.data.dataset import ImageSet, Task
from workbench.data.names import one_line, plain, some
from workbench.data.pairing.folders import masks_are_no_class
from workbench.data.reading import Reading
from workbench.data.split_lists import SIDES, listed_sides, side_folders

LAYOUT = "two or more class folders"
TASK: Task = "classify"


class ClassFolder(NamedTuple):
    """A folder of one class's images, and its side of the split if it lies within one."""

    path: Path
    name: str
    side: str | None = None


def _split_parents(reading: Reading, folder: Path) -> list[Path]:
    found = side_folders(reading, folder)
    return found if any(reading.folders(inner) for inner in found) else []


def recognise(reading: Reading, folder: Path) -> bool:
    """Whether there are two or more folders of images, whose names could be classes."""
    parents = _split_parents(reading, folder) or [folder]
    inner = [path for parent in parents for path in reading.folders(parent)]
    names = {path.name.lower() for path in inner if reading.images(path)}
    return len(names - SIDES.keys()) >= 2 and "images" not in names


def read(reading: Reading, folder: Path) -> ImageSet:
    """Every image, labelled by its folder's name."""
    if refusal := masks_are_no_class(reading, folder):
        raise refusal
    parents = _split_parents(reading, folder)
    if parents and (others := set(reading.folders(folder)) - set(parents)):
        reading.warnings.append(f"Folders beside the split's are not used: {some(sorted(others))}.")
    folders = []
    for parent in parents or [folder]:
        side = SIDES[parent.name.lower()] if parents else None
        folders += [
            ClassFolder(path, one_line(path.name), side) for path in reading.folders(parent)
        ]
        if loose := [path.name for path in reading.images(parent)]:
            reading.warnings.append(
                f"Images outside the class folders are not used: {some(loose)}."
            )
    return read_folders(reading, folder, "class-folders", folders)


def read_folders(
    reading: Reading, root: Path, format: str, folders: Sequence[ClassFolder]
) -> ImageSet:
    """The images in and below some class folders, named by their paths from `root`."""
    reading.enforce("classes", len({folder.name for folder in folders}))
    files: list[tuple[ClassFolder, Path]] = []
    for folder in folders:
        images = reading.images(folder.path, deep=True)
        if not images:
            reading.warnings.append(f"The folder {folder.path} holds no images.")
        files += [(folder, image) for image in images]
        reading.enforce("items", len(files))
    classes = list(dict.fromkeys(folder.name for folder, _ in files))
    labels = {name: label for label, name in enumerate(classes)}
    names = {path: plain(path.relative_to(root).as_posix()) for _, path in files}
    listed = listed_sides(reading, root, list(names.values()))

    def item(file: tuple[ClassFolder, Path]) -> LabelledPhoto:
        folder, path = file
        name = names[path]
        side = folder.side or listed.get(name)
        return LabelledPhoto(reading.photo(name, path), labels[folder.name], crop_group(name), side)

    return image_set(reading, format, classes, reading.each(item, files))


def crop_group(name: str) -> str:
    """Crops of one photograph are commonly named 12a.png, 12b.png and so on."""
    return re.sub(r"(?<=\d)[a-z]\.\w+$", "", name)

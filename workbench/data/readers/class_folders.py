"""One folder of images for each class, alone or inside `train/`, `val/` and `test/`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from workbench.data.assembly import LabelledPhoto, image_set
from workbench.data.dataset import ImageSet, Task
from workbench.data.names import one_line, plain, some
from workbench.data.pairing.folders import check_folders_are_classes
from workbench.data.pairing.search import sidecars
from workbench.data.reading import Reading
from workbench.data.sides import SIDES, side_of_folder
from workbench.data.split_lists import listed_sides, side_folders

LAYOUT = "two or more class folders"
TASK: Task = "classify"


class ClassFolder(NamedTuple):
    """A folder of one class's images, and its side of the split if it lies within one."""

    path: Path
    name: str
    side: str | None = None


def _split_parents(reading: Reading, folder: Path) -> list[Path]:
    found = side_folders(reading, folder)
    hinted = [inner for inner in reading.folders(folder) if side_of_folder(Path(inner.name))]
    is_whole = 1 < len(hinted) == len(reading.folders(folder))  # such as train_set and test_set
    if is_whole and not reading.options.as_first_release and not any(map(reading.images, hinted)):
        found = hinted
    return found if any(reading.folders(inner) for inner in found) else []


def recognise(reading: Reading, folder: Path) -> bool:
    """Whether there are two or more folders of images, whose names could be classes."""
    parents = _split_parents(reading, folder) or [folder]
    inner = [path for parent in parents for path in reading.folders(parent)]
    names = {path.name.lower() for path in inner if reading.images(path)}
    return len(names - SIDES.keys()) >= 2 and "images" not in names


def read(reading: Reading, folder: Path) -> ImageSet:
    """Every image, labelled by its folder's name."""
    check_folders_are_classes(reading, folder)
    for suffix, layout in () if reading.options.layout else ((".xml", "voc"), (".txt", "yolo")):
        if sidecars(reading, folder, suffix)[1]:
            reading.warnings.append(
                f"The images' {suffix} files are not used. If they hold boxes: --layout {layout}"
            )
    parents = _split_parents(reading, folder)
    if parents and (others := set(reading.folders(folder)) - set(parents)):
        reading.warnings.append(f"Folders beside the split's are not used: {some(sorted(others))}.")
    folders = []
    for parent in parents or [folder]:
        side = side_of_folder(Path(parent.name)) if parents else None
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

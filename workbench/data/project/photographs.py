"""A folder of photographs that have no labels yet."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from workbench.base.errors import WorkbenchError
from workbench.data.copies import copies_together
from workbench.data.dataset import VOID, Scene, SceneSet, Truth
from workbench.data.images import opened_image, read_image, upright_shape
from workbench.data.names import natural_order, plain, scene_names
from workbench.data.options import ReadOptions
from workbench.data.reading import Reading

_END_OF_JPEG = b"\xff\xd9"


def read_photographs(folder: Path, options: ReadOptions) -> tuple[SceneSet, list[str]]:
    """Those in and below a folder, all VOID, and their paths from it. Bad files become warnings."""
    reading = Reading(plain(folder.name), options)
    if not folder.is_dir():
        raise WorkbenchError(f"{folder}: give the folder that holds the photographs, not a file.")
    files = reading.images(folder, deep=True)
    paths = {file: plain(file.relative_to(folder).as_posix()) for file in files}
    files.sort(key=lambda file: natural_order(paths[file]))
    names = _distinct_names(files)

    def scene(file: Path) -> tuple[Scene, str]:
        _check(file, options)
        photo = reading.photo(names[file], file)
        made = Scene(
            name=photo.name,
            fingerprint=photo.fingerprint,
            read=photo.read,
            truth=partial(_unlabelled, file, options),
            present=(),
            file=file,
        )
        return made.with_pixel_fingerprint(photo.pixel_fingerprint), paths[file]

    found = reading.each(scene, files)
    if not found:
        cause = "".join(f" {problem}" for problem in reading.problems[:3])
        raise WorkbenchError(f"{folder}: holds no photograph that can be read.{cause}")
    scenes = [each for each, _ in found]
    groups, _ = copies_together(reading, scenes, [None] * len(scenes))
    dataset = SceneSet(
        name=reading.name,
        format="project",
        classes=(),
        photos=tuple(replace(one, group=group) for one, group in zip(scenes, groups, strict=True)),
        warnings=(*reading.warnings, *(f"{each} It is left out." for each in reading.problems)),
    )
    return dataset, [path for _, path in found]


def _unlabelled(file: Path, options: ReadOptions) -> Truth:
    return Truth(np.full(upright_shape(file, options)[0], VOID, np.int16), ())


def _check(file: Path, options: ReadOptions) -> None:
    """Decoding all would be slow, so it is done only for a JPEG that seems cut short."""
    with opened_image(file, options) as image, file.open("rb") as stored:
        stored.seek(-len(_END_OF_JPEG), os.SEEK_END)
        is_suspect = image.format == "JPEG" and stored.read() != _END_OF_JPEG
    if is_suspect:
        read_image(file, options)


def _distinct_names(files: Sequence[Path]) -> dict[Path, str]:
    """Names become file names, so those that differ only in suffix or in case get more."""
    names = scene_names(files)
    counts = Counter(name.casefold() for name in names.values())
    taken = set(counts)
    for file, name in names.items():
        if counts[name.casefold()] > 1:
            while name.casefold() in taken:
                name += f"-{file.suffix[1:]}"
            names[file] = name
            taken.add(name.casefold())
    return names

"""Telling masks from photographs, by a few files of each series of like-named ones."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.threads import parallel_map
from workbench.data.images import JPEG_SUFFIXES, opened_image, read_image
from workbench.data.masks import colour_codes, distinct, read_mask
from workbench.data.names import words
from workbench.data.options import ReadOptions

Look = Literal["photo", "blank", "flat", "indices"]
"""A flat picture may be a mask or a drawing. One of low indices is too dark to be anything else."""

_MASK_WORD = re.compile(
    r"(?:annot|label|seg|trimap|manual|instance|semantic).*|.*(?:mask|annot|truth|label)s?"
    r"|gts?|anns?|anno|lbls?|msks?"
)
_SAMPLED, _SAMPLED_WHILE_BLANK = 3, 12
_MANY_SERIES = 200  # beyond which one file of each has to do
_LARGEST_INDEX = 40


@dataclass(frozen=True)
class Sorted:
    """Image files as photographs and masks."""

    photos: list[Path]
    masks: list[Path]
    certain: list[Path]
    """The masks that can't be drawings, by their names or their values."""


def is_named_as_mask(relative: Path) -> bool:
    """Whether a path has a word such as "mask", "gt" or "annotations"."""
    return any(map(_MASK_WORD.fullmatch, words(relative.with_suffix("").as_posix())))


def sort_images(files: Sequence[Path], root: Path, options: ReadOptions) -> Sorted:
    """Sort the images below a folder. The order of the files is kept."""
    series = _series(files)
    named = [is_named_as_mask(each[0].relative_to(root)) for each in series]
    count = _SAMPLED if len(series) <= _MANY_SERIES else 1
    looks = parallel_map(
        lambda n: _look_of_series(series[n], named[n], count, options), range(len(series))
    )
    has_photos, has_masks = "photo" in looks, not {"flat", "indices"}.isdisjoint(looks)
    masks: set[Path] = set()
    certain: set[Path] = set()
    pictures_of_masks: set[Path] = set()
    for paths, look, is_named in zip(series, looks, named, strict=True):
        if look == "photo":
            pictures_of_masks.update(paths if is_named else ())
        elif is_named or (has_masks and has_photos) or (look == "indices" and "flat" in looks):
            masks.update(paths)
            certain.update(paths if look == "indices" or (is_named and look == "flat") else ())
    photos = [path for path in files if path not in masks]
    photos = [path for path in photos if path not in pictures_of_masks] or photos
    return Sorted(photos, [p for p in files if p in masks], [p for p in files if p in certain])


def spread(files: Sequence[Path], count: int) -> list[Path]:
    """A few of some files, from the first to the last."""
    places = np.unique(np.linspace(0, len(files) - 1, count).round().astype(int))
    return [files[place] for place in places] if files else []


def _series(files: Sequence[Path]) -> list[list[Path]]:
    """The files of one folder and suffix whose names start and end alike, numbers aside."""
    ends = {}
    for path in files:
        parts = re.split(r"[ _.-]+", re.sub(r"[0-9]+", "", path.stem))
        ends[path] = parts[0], parts[-1]
    counts = Counter(end for pair in ends.values() for end in set(pair))
    usual = {end for end, count in counts.items() if count >= max(2, len(files) / 20)}
    series = defaultdict(list)
    for path in files:
        shape = tuple(end if end in usual else None for end in ends[path])
        series[path.parent, path.suffix, shape, is_named_as_mask(Path(path.name))].append(path)
    return list(series.values())


def _look_of_series(paths: list[Path], is_named: bool, count: int, options: ReadOptions) -> Look:
    if paths[0].suffix.lower() in JPEG_SUFFIXES and not is_named:
        return "photo"
    looks = [_look(path, options) for path in spread(paths, count)]
    if set(looks) == {"blank"} and count > 1:
        looks = [_look(path, options) for path in spread(paths, _SAMPLED_WHILE_BLANK)]
    known = [look for look in looks if look]
    if not known:  # whoever reads them will say what is wrong
        return "blank" if is_named else "photo"
    order: tuple[Look, ...] = ("photo", "flat", "indices", "blank")
    return next(look for look in order if look in known)


def _look(path: Path, options: ReadOptions) -> Look | None:
    try:
        if path.suffix.lower() in JPEG_SUFFIXES:
            return _look_of_jpeg(read_image(path, options))
        codes, palette = read_mask(path, options)
    except WorkbenchError:
        return None
    values = distinct(codes)
    if len(values) == 1:
        return "blank"
    if len(values) > 8 and _speckle(codes) > 0.3:
        return "photo"
    is_dark = 0 < values[values != 255].max() <= _LARGEST_INDEX
    with opened_image(path, options) as image:  # with one bit, 1 is white
        return "indices" if is_dark and palette is None and image.mode != "1" else "flat"


def _speckle(codes: Array) -> float:
    """The share of pixels unlike those beside them, leaving out a plain ground as scans have."""
    rows = codes[:: max(1, len(codes) // 128)]
    inner = rows[:, 1:-1]
    if not inner.size:
        return 1.0
    is_alone = (inner != rows[:, :-2]) & (inner != rows[:, 2:])
    ground = np.unique(inner, return_counts=True)[1].max()
    return float(is_alone.sum() / max(inner.size - ground, 1))


def _look_of_jpeg(pixels: Array) -> Look:
    """Compression leaves a mask with a few colours, each a little blurred."""
    counts = np.sort(np.unique(colour_codes(pixels[::2, ::2] // 32), return_counts=True)[1])
    is_level = (pixels[:, 1:] == pixels[:, :-1]).all(axis=2).mean() > 0.5
    if not is_level or counts[-4:].sum() < 0.95 * counts.sum():
        return "photo"
    return "flat" if len(counts) > 1 else "blank"

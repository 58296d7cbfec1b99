"""Telling masks from photographs, by a few files of each series of like-named ones."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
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

Look = Literal["photo", "blank", "drawing", "flat", "indices"]
"""A flat picture on white is likely a drawing. One of low indices can only be a mask."""

_MASK_WORD = re.compile(
    r"(?:annot|label|seg|trimap|manual|instance|semantic).*|.*(?:mask|annot|truth|label)s?"
    r"|gts?|anns?|anno|lab|lbls?|msks?"
)
_IMAGE_WORD = re.compile("im(age|g)s?")
_SAMPLED, _SAMPLED_WHILE_BLANK = 3, 12
_MANY_SERIES = 200  # beyond which one file of each has to do
_FEW_SERIES = 12  # up to which JPEG files are looked at, whatever their names
_LARGEST_INDEX = 40


@dataclass(frozen=True)
class Sorted:
    """Image files as photographs and masks."""

    photos: list[Path]
    masks: list[Path]
    certain: list[Path]
    """The masks that can't be drawings, by their names or their values."""
    drawings: list[Path]
    """The photographs that could be masks, were they not on white."""


def is_named_as_mask(relative: Path) -> bool:
    """Whether a path has a word such as "mask", "gt" or "annotations"."""
    return any(map(_MASK_WORD.fullmatch, words(relative.with_suffix("").as_posix())))


def sort_images(files: Sequence[Path], root: Path, options: ReadOptions) -> Sorted:
    """Sort the images below a folder. The order of the files is kept."""
    series, options = _series(files), replace(options, threshold=None)
    named = [is_named_as_mask(each[0].relative_to(root)) for each in series]
    count = _SAMPLED if len(series) <= _MANY_SERIES else 1

    def look_at(n: int) -> Look:
        is_jpeg = series[n][0].suffix.lower() in JPEG_SUFFIXES
        if is_jpeg and not named[n] and len(series) > _FEW_SERIES:
            return "photo"
        return _look_of_series(series[n], named[n], count, options)

    looks = parallel_map(look_at, range(len(series)))
    has_photos, has_masks = "photo" in looks, not {"flat", "indices"}.isdisjoint(looks)
    unnamed = (
        paths[0].parent.relative_to(root).name
        for paths, is_named in zip(series, named, strict=True)
        if not is_named
    )
    is_beside_images = any(_IMAGE_WORD.fullmatch(word) for name in unnamed for word in words(name))
    kinds: dict[Path, str] = {}
    for paths, look, is_named in zip(series, looks, named, strict=True):
        if look != "photo" and any(word.startswith("pred") for word in words(paths[0].stem)):
            kind = "picture of a mask"  # a model's output
        elif look == "photo" and is_named:
            # Beside `train_img`, `train_lab` holds masks, however blurred they are.
            kind = "certain" if is_beside_images and not has_masks else "picture of a mask"
        elif look == "photo":
            kind = "photo"
        elif is_named or (has_photos and has_masks and look != "drawing"):
            is_sure = look == "indices" or (is_named and has_photos and look != "blank")
            kind = "certain" if is_sure else "mask"
        else:
            kind = "drawing" if has_photos and look == "drawing" else "photo"
        kinds |= dict.fromkeys(paths, kind)

    def of(*wanted: str) -> list[Path]:
        return [path for path in files if kinds[path] in wanted]

    photos = of("photo", "drawing") or of("picture of a mask")
    return Sorted(photos, of("mask", "certain"), of("certain"), of("drawing"))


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
    looks = [_look(path, options) for path in spread(paths, count)]
    if set(looks) == {"blank"} and count > 1:
        looks = [_look(path, options) for path in spread(paths, _SAMPLED_WHILE_BLANK)]
    known = [look for look in looks if look]
    if not known:  # whoever reads them will say what is wrong
        return "blank" if is_named else "photo"
    order: tuple[Look, ...] = ("photo", "flat", "indices", "drawing", "blank")
    return next(look for look in order if look in known)


def _look(path: Path, options: ReadOptions) -> Look | None:
    try:
        if path.suffix.lower() in JPEG_SUFFIXES:
            return _look_of_jpeg(read_image(path, options))
        codes, palette = read_mask(path, options)
        with opened_image(path, options) as image:
            grey, is_one_bit = np.asarray(image.convert("L"), int), image.mode == "1"
    except WorkbenchError:
        return None
    values, steps = distinct(codes), np.abs(np.diff(grey))
    if len(values) == 1:
        return "blank"
    is_shaded = palette is None and values[-1] != 255 and (steps == 1).sum() > 4 * (steps > 1).sum()
    if len(values) > 8 and (_speckle(codes) > 0.3 or is_shaded):
        return "photo"
    if palette is None and not is_one_bit and 0 < values[values != 255].max() <= _LARGEST_INDEX:
        return "indices"
    return "drawing" if np.median(grey) > 240 else "flat"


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
    if not is_level or counts[-12:].sum() < 0.95 * counts.sum():
        return "photo"
    return "blank" if len(counts) == 1 else "drawing" if np.median(pixels) > 240 else "flat"

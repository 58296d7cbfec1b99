"""Decoding masks to one integer code a pixel.

A palette index or a grey level is its own code. Any other colour is `COLOURED + 0xRRGGBB`, so a
grey mask that was saved as RGB reads as before.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.data.images import JPEG_SUFFIXES, opened_image
from workbench.data.limits import limit
from workbench.data.options import ReadOptions

COLOURED = 1 << 24
_MAX_VALUES_A_MASK = 256


@dataclass(frozen=True)
class MaskSurvey:
    """The distinct values in one mask."""

    path: Path
    values: tuple[int, ...]
    colours: tuple[int, ...]
    """The code of each value's colour, which differs from the value only through a palette."""
    has_palette: bool
    is_soft: bool = False
    """Black and white, with a blur between the two."""
    commonest: int = 0
    """The value that covers the most."""


def colour_codes(rgb: Array) -> Array:
    """(..., 3) colours as (...) codes."""
    red, green, blue = (rgb[..., channel].astype(np.int32) for channel in range(3))
    return np.where((red == green) & (green == blue), red, COLOURED | red << 16 | green << 8 | blue)


def colour_name(code: int) -> str:
    """A colour's code, or a grey level, as "#rrggbb"."""
    return f"#{code - COLOURED if code >= COLOURED else code * 0x010101:06x}"


@cache
def voc_palette() -> tuple[int, ...]:
    """The codes of PASCAL VOC's 256 colours, which most labelling tools have adopted.

    An index's bits are dealt in turn to red, green and blue, from each channel's top bit down.
    """
    indices = np.arange(256)
    colours = np.zeros((256, 3), np.int32)
    for bit in range(8):
        colours[:, bit % 3] |= (indices >> bit & 1) << (7 - bit // 3)
    return tuple(colour_codes(colours).tolist())


def read_mask(path: Path, options: ReadOptions) -> tuple[Array, Array | None]:
    """(height, width) codes and, if they are palette indices, the (256,) codes of their colours."""
    with opened_image(path, options) as image:
        ImageOps.exif_transpose(image, in_place=True)
        if options.threshold is not None:
            grey = Image.alpha_composite(
                Image.new("RGBA", image.size, "black"), image.convert("RGBA")
            )
            return np.where(np.asarray(grey.convert("L")) >= options.threshold, 255, 0), None
        if image.mode == "P":
            colours = np.zeros((256, 3), np.uint8)
            stored = np.reshape(image.getpalette("RGB") or [], (-1, 3))
            colours[: len(stored)] = stored
            return np.asarray(image).astype(np.int32), colour_codes(colours)
        if len(image.getbands()) == 1:
            return _whole_numbers(np.asarray(image), path), None
        return _visible_colours(image), None


def read_mask_colours(path: Path, options: ReadOptions) -> Array:
    """(height, width) codes of the colours seen, with or without a palette."""
    codes, palette = read_mask(path, options)
    return codes if palette is None else palette[codes]


def survey_mask(path: Path, options: ReadOptions) -> MaskSurvey:
    """Find a mask's values, refusing one that has been blurred or smoothed."""
    if path.suffix.lower() in JPEG_SUFFIXES and options.threshold is None:
        raise WorkbenchError(f"{path}: JPEG blurs a mask's values. Export the masks as PNG.")
    codes, palette = read_mask(path, options)
    values = distinct(codes)
    is_wide = 255 < values[-1] < COLOURED  # 16 bits are for more classes, which have a limit too
    most = limit("classes", options) + 1 if is_wide else _MAX_VALUES_A_MASK
    if len(values) > most and not options.values_as_instances:
        raise WorkbenchError(
            f"{path}: {len(values):,} different values, as in a smoothed mask or a photograph. "
            "Export masks without anti-aliasing, or set the option values_as_instances."
        )
    colours = values if palette is None else palette[values]
    is_soft = palette is None and _is_soft(codes, values)
    listed = tuple(values.tolist()), tuple(colours.tolist())
    sample, counts = np.unique(codes[::4, ::4], return_counts=True)
    return MaskSurvey(path, *listed, palette is not None, is_soft, int(sample[counts.argmax()]))


def _is_soft(codes: Array, values: Array) -> bool:
    """Many greys, some light and some dark, of which the middling ones are few."""
    if (
        len(values) < 6
        or values[0] != 0
        or values[-1] != 255
        or values[-2] < 128
        or values[1] > 127
    ):
        return False
    counts = np.bincount(codes.ravel())
    return bool(2 * counts[32:224].max() < counts[224:].sum())


def _whole_numbers(values: Array, path: Path) -> Array:
    if values.dtype.kind == "f" and not np.array_equal(values, np.rint(values)):
        raise WorkbenchError(f"{path}: a mask must hold whole numbers, and this one has fractions.")
    return values.astype(np.int32)


def _visible_colours(image: Image.Image) -> Array:
    if not image.has_transparency_data:
        return colour_codes(np.asarray(image.convert("RGB")))
    rgba = np.asarray(image.convert("RGBA"))
    if not rgba[..., :3].any() and np.ptp(rgba[..., 3]):  # black paint on a clear layer
        return rgba[..., 3].astype(np.int32)
    return np.where(rgba[..., 3] == 0, 0, colour_codes(rgba))


def distinct(codes: Array) -> Array:
    """The sorted codes in a mask. Only the start of each run is sorted, which is far quicker."""
    flat = codes.ravel()
    return np.unique(np.append(flat[1:][flat[1:] != flat[:-1]], flat[0]))


def classes_in(labels: Array) -> tuple[int, ...]:
    """The sorted classes in a label map, without VOID and BACKGROUND."""
    return tuple(label for label in distinct(labels).tolist() if label >= 0)


def relabel(codes: Array, labels: dict[int, int], otherwise: int) -> Array:
    """(height, width) int16: each code's label."""
    found = distinct(codes)
    table = np.array([labels.get(code, otherwise) for code in found.tolist()], np.int16)
    return table[np.searchsorted(found, codes)]

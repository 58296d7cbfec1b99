"""Building a scene's truth from label maps, masks and boxes."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import ndimage

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.data.dataset import BACKGROUND, VOID, Box, TrueObject, Truth
from workbench.data.images import upright_shape
from workbench.data.masks import classes_in
from workbench.data.options import ReadOptions

Shape = tuple[int, int]
Window = tuple[slice, slice]


def window(box: Box) -> Window:
    """The rows and columns that a box touches."""
    x, y, width, height = box
    rows = slice(max(math.floor(y), 0), max(math.ceil(y + height), 0))
    return rows, slice(max(math.floor(x), 0), max(math.ceil(x + width), 0))


def _box(place: Window) -> Box:
    rows, columns = place
    return columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start


def clipped(box: Box, shape: Shape) -> Box | None:
    """The part of a box inside an image, if any."""
    x, y, width, height = box
    left, top = max(x, 0), max(y, 0)
    right, bottom = min(x + width, shape[1]), min(y + height, shape[0])
    if (left, top, right, bottom) == (x, y, x + width, y + height) and width > 0 and height > 0:
        return box  # untouched by rounding
    return (left, top, right - left, bottom - top) if right > left and bottom > top else None


def masked_object(label: int, mask: Array, difficult: bool = False) -> TrueObject | None:
    """The object that a full-size boolean mask shows, if it shows anything."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    if not len(rows):
        return None
    place = slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)
    return TrueObject(label, _box(place), mask[place].copy(), difficult)


def moved(thing: TrueObject, place: Window) -> TrueObject:
    """An object that was found in a window, placed in the photograph."""
    x, y, width, height = thing.box
    return replace(thing, box=(x + place[1].start, y + place[0].start, width, height))


def connected_objects(labels: Array, min_area: int = 1) -> Iterator[TrueObject]:
    """Each 8-connected region of one class, by class and then from the top."""
    for label in classes_in(labels):
        regions, _ = ndimage.label(labels == label, np.ones((3, 3)))
        for number, place in enumerate(ndimage.find_objects(regions), 1):
            mask = regions[place] == number
            if np.count_nonzero(mask) >= min_area:
                yield TrueObject(label, _box(place), mask)


def numbered_objects(labels: Array, numbers: Array) -> Iterator[TrueObject]:
    """The pixels of each class that share a number above 0, and then the regions that have none."""
    is_numbered = (numbers != 0) & (labels >= 0)
    pairs = labels[is_numbered].astype(np.int64) << 32 | numbers[is_numbered]
    kinds, owners = np.unique(pairs, return_inverse=True)
    regions = np.zeros(labels.shape, np.int32)
    regions[is_numbered] = owners + 1
    for number, place in enumerate(ndimage.find_objects(regions), 1):
        yield TrueObject(int(kinds[number - 1] >> 32), _box(place), regions[place] == number)
    yield from connected_objects(np.where(is_numbered, VOID, labels))


def _area(thing: TrueObject) -> float:
    return thing.box[2] * thing.box[3] if thing.mask is None else int(thing.mask.sum())


def painted_truth(shape: Shape, objects: Iterable[TrueObject], in_order: bool = False) -> Truth:
    """Objects painted on BACKGROUND, the smaller in front or, `in_order`, the later.

    Where some have masks, a box alone is painted VOID behind them: it says only that the pixels
    may not be background. Where none has, the boxes are painted with their classes.
    Regions labelled VOID or BACKGROUND are painted, but are not objects.
    """
    regions = tuple(objects)
    things = tuple(thing for thing in regions if thing.label >= 0)
    boxes_only = bool(things) and all(thing.mask is None for thing in things)
    labels = np.full(shape, BACKGROUND, np.int16)
    ordered = regions if in_order else sorted(regions, key=_area, reverse=True)
    for thing in sorted(ordered, key=lambda thing: thing.mask is not None):
        if thing.mask is not None:
            labels[window(thing.box)][thing.mask] = thing.label
        else:
            labels[window(thing.box)] = thing.label if boxes_only and not thing.difficult else VOID
    return Truth(labels, things, boxes_only)


def aligned_truth(
    photo: Path, annotation: Path, read_truth: Callable[[], Truth], options: ReadOptions
) -> Truth:
    """A truth that fits its upright photograph.

    Some tools ignore EXIF rotations and annotate the pixels as stored. The size gives that away.
    """
    truth = read_truth()
    shape, orientation = upright_shape(photo, options)
    if truth.labels.shape == shape:
        return truth
    if orientation in (5, 6, 7, 8) and truth.labels.shape == shape[::-1]:
        return _turned(truth, flip_rows=orientation in (7, 8), flip_columns=orientation in (6, 7))
    raise size_mismatch(annotation, truth.labels.shape, photo, shape)


def size_mismatch(
    annotation: Path, found: tuple[int, ...], other: Path, expected: tuple[int, ...]
) -> WorkbenchError:
    """The error for an annotation whose (height, width) differs from another file's."""
    return WorkbenchError(
        f"{annotation}: its size is {found[1]}×{found[0]}, "
        f"but that of {other.name} is {expected[1]}×{expected[0]}."
    )


def _turned(truth: Truth, flip_rows: bool, flip_columns: bool) -> Truth:
    """Transposed and then flipped, which is what EXIF orientations 5 to 8 ask for."""
    n_columns, n_rows = truth.labels.shape

    def turn(pixels: Array) -> Array:
        return pixels.T[:: -1 if flip_rows else 1, :: -1 if flip_columns else 1].copy()

    def turn_object(thing: TrueObject) -> TrueObject:
        y, x, height, width = thing.box
        x = n_columns - x - width if flip_columns else x
        y = n_rows - y - height if flip_rows else y
        mask = None if thing.mask is None else turn(thing.mask)
        return replace(thing, box=(x, y, width, height), mask=mask)

    return Truth(turn(truth.labels), tuple(map(turn_object, truth.objects)), truth.boxes_only)

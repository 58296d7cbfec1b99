"""A scene's truth with paint over it. Its objects follow the pixels."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import ndimage

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.data.dataset import VOID, TrueObject, Truth
from workbench.data.masks import classes_in, distinct
from workbench.data.project.layers import UNPAINTED, Layer
from workbench.data.truths import Window, connected_objects, masked_object, moved, window


def painted(layer: Layer) -> Truth:
    """The truth of a photograph that has only paint. Each patch of it is an object."""
    return Truth(layer.pixels(VOID), tuple(layer.objects()))


def repainted_labels(labels: Array, layer: Layer) -> Array:
    """A label map with paint over it."""
    if layer.shape != labels.shape:
        raise WorkbenchError(f"Paint of size {layer.shape} can't go on labels of {labels.shape}.")
    paint = layer.pixels()
    return np.where(paint == UNPAINTED, labels, paint)


def repainted(truth: Truth, layer: Layer) -> Truth:
    """Objects lose the pixels that change class, and gain the new ones that touch them."""
    labels = repainted_labels(truth.labels, layer)
    is_changed = labels != truth.labels
    loose = np.where(is_changed, labels, VOID)
    objects = [part for thing in truth.objects for part in _trimmed(thing, labels, is_changed)]
    for thing in objects:
        if thing.mask is not None:
            near = loose[window(thing.box)]
            near[thing.mask & (near == thing.label)] = VOID
    for patch in _patches(loose):
        _share_out(patch, objects)
    return replace(truth, labels=labels, objects=tuple(objects))


def _trimmed(thing: TrueObject, labels: Array, is_changed: Array) -> Iterator[TrueObject]:
    """What is left of an object and, if most of it has become one other class, that too."""
    place = window(thing.box)
    lost = is_changed[place] & (labels[place] != thing.label)
    if thing.mask is None or not (lost := lost & thing.mask).any():
        yield from [thing] * (not lost.all())
        return
    parts = [(thing.label, thing.mask & ~lost)]
    for label in classes_in(labels[place][lost]):
        mask = lost & (labels[place] == label)
        if 2 * mask.sum() > thing.mask.sum():
            parts.append((label, mask))
    for label, mask in parts:
        if part := masked_object(label, mask, thing.difficult):
            yield moved(part, place)


def _patches(loose: Array) -> Iterator[TrueObject]:
    if extent := masked_object(0, loose >= 0):
        place = window(extent.box)
        yield from (moved(patch, place) for patch in connected_objects(loose[place]))


def _share_out(patch: TrueObject, objects: list[TrueObject]) -> None:
    """Each pixel joins the nearest object of its class that the patch touches, if there is one."""
    x, y, width, height = patch.box
    around = window((x - 1, y - 1, width + 2, height + 2))
    own = _within(patch, around)
    owners = np.full(own.shape, -1)
    for number, thing in enumerate(objects):
        if thing.label == patch.label and thing.mask is not None:
            owners[_within(thing, around)] = number
    owners[~ndimage.binary_dilation(own, np.ones((3, 3)))] = -1
    if owners.max() < 0:
        objects.append(patch)
        return
    nearest = ndimage.distance_transform_edt(
        owners < 0, return_distances=False, return_indices=True
    )
    owners = owners[tuple(nearest)]
    for number in distinct(owners[own]).tolist():
        thing = objects[number]
        both = tuple(
            slice(min(a.start, b.start), max(a.stop, b.stop))
            for a, b in zip(window(thing.box), around, strict=True)
        )
        box = around[1].start, around[0].start, own.shape[1], own.shape[0]
        gained = TrueObject(thing.label, box, own & (owners == number))
        whole: Window = both[0], both[1]
        mask = _within(thing, whole) | _within(gained, whole)
        grown = masked_object(thing.label, mask, thing.difficult)
        assert grown is not None
        objects[number] = moved(grown, whole)


def _within(thing: TrueObject, place: Window) -> Array:
    """An object's mask, as a window of the photograph shows it."""
    assert thing.mask is not None
    shown = np.zeros([side.stop - side.start for side in place], bool)
    there, here = [], []
    for own, side in zip(window(thing.box), place, strict=True):
        start = max(own.start, side.start)
        stop = max(min(own.stop, side.stop), start)
        there.append(slice(start - side.start, stop - side.start))
        here.append(slice(start - own.start, stop - own.start))
    shown[tuple(there)] = thing.mask[tuple(here)]
    return shown

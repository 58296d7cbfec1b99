"""Photographs, labels and predictions as the canvas is sent them."""

from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO

import numpy as np
from PIL import Image

from workbench.base.arrays import Array
from workbench.base.palette import class_colours
from workbench.data.dataset import BACKGROUND, VOID
from workbench.plots.style import data_uri

BACKGROUND_COLOUR = (20, 24, 32)
_LONGEST_SIDE = 4096
"""A larger photograph is shown reduced. Its strokes are still stored at full size."""
_LOSSLESS_PIXELS = 100_000
_THUMBNAIL_SIDE = 116
_SURE, _UNSURE = np.array([10, 10, 40]), np.array([255, 225, 40])


def photo_uri(pixels: Array) -> str:
    """A photograph to paint on."""
    shown = _within(pixels, _LONGEST_SIDE)
    return data_uri(shown, lossless=shown.size <= 3 * _LOSSLESS_PIXELS)


def thumbnail_uri(pixels: Array) -> str:
    """A photograph for the strip."""
    return data_uri(_within(pixels, _THUMBNAIL_SIDE))


def labels_uri(labels: Array, classes: Sequence[str]) -> str:
    """A label map in its classes' colours, and clear where it is VOID."""
    if (shrink := _LONGEST_SIDE / max(labels.shape)) < 1:
        counts = [max(1, round(side * shrink)) for side in labels.shape]
        pairs = zip(labels.shape, counts, strict=True)
        labels = labels[
            np.ix_(*(((np.arange(n) + 0.5) * side / n).astype(int) for side, n in pairs))
        ]
    colours = np.full((len(classes) - BACKGROUND, 4), 255, np.uint8)
    colours[0, :3], colours[VOID - BACKGROUND] = BACKGROUND_COLOUR, 0
    colours[-BACKGROUND:, :3] = class_colours(classes)
    return _indexed(labels - BACKGROUND, colours)


def prediction_uri(labels: Array, classes: Sequence[str]) -> str:
    """With dark lines between the classes, since a translucent colour is lost on its like."""
    is_edge = np.zeros(labels.shape, bool)
    is_edge[1:] = labels[1:] != labels[:-1]
    is_edge[:, 1:] |= labels[:, 1:] != labels[:, :-1]
    return labels_uri(np.where(is_edge, BACKGROUND, labels), classes)


def uncertainty_uri(uncertainty: Array) -> str:
    """Dark where the model is sure, and bright where it is not."""
    shares = np.linspace(0, 1, 64)[:, None]
    colours = np.column_stack([_SURE + shares * (_UNSURE - _SURE), np.full(64, 255)])
    return _indexed(np.rint(63 * np.clip(uncertainty, 0, 1)), colours.astype(np.uint8))


def _within(pixels: Array, side: int) -> Array:
    if max(pixels.shape[:2]) <= side:
        return pixels
    image = Image.fromarray(pixels)
    image.thumbnail((side, side))
    return np.asarray(image)


def _indexed(places: Array, colours: Array) -> str:
    """With a palette, a PNG takes a quarter of the time to write."""
    if len(colours) > 256:
        return data_uri(colours[places], lossless=True)
    image, encoded = Image.fromarray(places.astype(np.uint8)), BytesIO()
    image.putpalette(colours.tobytes(), "RGBA")
    image.save(encoded, "png", compress_level=1, bits=8)
    return f"data:image/png;base64,{b64encode(encoded.getvalue()).decode()}"

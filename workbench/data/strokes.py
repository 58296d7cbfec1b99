"""Telling brush strokes from outlined objects, where most pixels are unlabelled."""

from collections.abc import Sequence

import numpy as np
from PIL import Image
from scipy import ndimage

from workbench.base.arrays import Array
from workbench.base.threads import parallel_map
from workbench.data.dataset import VOID, Scene

_PHOTOGRAPHS, _SIDE = 12, 512
_SHIFT = 8  # pixels, at that size
_ON_EDGES = 1.35  # dabs on CamVid and Penn-Fudan give 1.0 to 1.3, and their objects 1.5 to 2
_WIDEST_BRUSH = 0.07  # as a radius, over the longer side


def are_strokes(scenes: Sequence[Scene]) -> bool:
    """Whether the labels are narrow and end just anywhere. An outline follows the picture's edges.

    The contrast across the labels' outlines is compared with that across the same outlines moved.
    """
    shown = [scene for scene in scenes if scene.present != ()] or scenes
    chosen = shown[:: -(-len(shown) // _PHOTOGRAPHS)]
    own, moved, area, outline = np.sum(parallel_map(_measures, chosen), axis=0)
    return bool(own <= _ON_EDGES * moved and 2 * area < _WIDEST_BRUSH * outline)


def _measures(scene: Scene) -> tuple[float, float, float, float]:
    """The two contrasts, and the labels' area and outline, of a picture whose longer side is 1."""
    picture = Image.fromarray(scene.read())
    picture.thumbnail((_SIDE, _SIDE))
    known = Image.fromarray(scene.truth().labels != VOID)
    inside = np.asarray(known.resize(picture.size, Image.Resampling.NEAREST), np.float32)
    if min(inside.shape) < 2:
        return 0.0, 0.0, 0.0, 0.0
    rows, columns = np.nonzero(ndimage.maximum_filter(inside, 3) != inside)
    normals = _slopes(inside)[:, rows, columns, None]
    slopes, side = _slopes(np.asarray(picture, np.float32)), max(inside.shape)

    def across(dy: int, dx: int) -> float:
        y, x = (rows + dy).clip(0, inside.shape[0] - 1), (columns + dx).clip(0, inside.shape[1] - 1)
        steps = np.linalg.norm((slopes[:, y, x] * normals).sum(axis=0), axis=1)
        return float(np.sqrt(steps).sum())  # so that a few strong edges don't decide

    moved = np.mean([across(dy, dx) for dy in (-_SHIFT, _SHIFT) for dx in (-_SHIFT, _SHIFT)])
    return across(0, 0), float(moved), float(inside.sum()) / side**2, len(rows) / side


def _slopes(pixels: Array) -> Array:
    return np.stack(np.gradient(ndimage.gaussian_filter(pixels, 1.5, axes=(0, 1)), axis=(0, 1)))

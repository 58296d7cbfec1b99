"""A picture and its label map, painted together."""

from collections.abc import Sequence

import cv2
import numpy as np

from workbench.base.arrays import Array
from workbench.data.dataset import Truth
from workbench.data.scenes.shapes import Colour
from workbench.data.truths import connected_objects

WIDTH, HEIGHT = 240, 180

_SMALLEST_OBJECT = 60
_FINENESS = 3  # shapes are drawn this much larger, for smooth edges
_HAZE = (130, 80, 24)  # what the sky gains from the top of the picture to the bottom
# Strength, and the grain's length across and down.
_TEXTURES = {"grass": (30, 0.6, 1.8), "pine": (50, 0.6, 1.2)}


class Canvas:
    """Shapes are noted as they are painted, and rendered only for what is asked."""

    def __init__(self, classes: Sequence[str], rng: np.random.Generator) -> None:
        self._classes = classes
        self._rng = rng
        self._shapes: list[tuple[int, Array, Array]] = []
        self._light = rng.normal(0, 4)
        self._grain_seed = int(rng.integers(2**32))

    def paint(self, name: str, colour: Colour, *outlines: Array) -> None:
        """Fill polygons (n, 2) with one colour, which varies a little between pictures."""
        tint = np.add(colour, self._rng.normal(0, 1.5, 3)) + self._light
        self._shapes += [(self._classes.index(name), tint, outline) for outline in outlines]

    def picture(self) -> Array:
        """The shapes as (height, width, 3) uint8 RGB, with smooth edges and some grain."""
        fine = np.zeros((_FINENESS * HEIGHT, _FINENESS * WIDTH, 3), np.uint8)
        for _, tint, outline in self._shapes:
            cv2.fillPoly(fine, [_on_fine_grid(outline)], tint.tolist())
        pixels = cv2.resize(fine, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
        rng = np.random.default_rng(self._grain_seed)
        grain = rng.standard_normal((HEIGHT, WIDTH), np.float32)
        labels, depth = self._labels(), np.linspace(0, 1, HEIGHT)[:, None]
        shading = 1.5 * grain
        for name, (strength, across, down) in _TEXTURES.items():
            texture = cv2.GaussianBlur(grain, (0, 0), sigmaX=across, sigmaY=down)
            shading += strength * depth**2 * texture * (labels == self._classes.index(name))
        sky = (labels == self._classes.index("sky")).astype(np.float32)
        haze = cv2.GaussianBlur(sky, (0, 0), 0.6) * (depth - 0.2)
        shaded = pixels + shading[..., None] + haze[..., None] * _HAZE
        return shaded.clip(0, 255).astype(np.uint8)

    def truth(self) -> Truth:
        """The class of each pixel, and each connected region that is large enough as an object."""
        labels = self._labels()
        return Truth(labels, tuple(connected_objects(labels, _SMALLEST_OBJECT)))

    def _labels(self) -> Array:
        fine = np.zeros((_FINENESS * HEIGHT, _FINENESS * WIDTH), np.uint8)
        for label, _, outline in self._shapes:
            cv2.fillPoly(fine, [_on_fine_grid(outline)], label)
        return fine[_FINENESS // 2 :: _FINENESS, _FINENESS // 2 :: _FINENESS].astype(np.int16)


def _on_fine_grid(outline: Array) -> Array:
    return np.rint(_FINENESS * outline).astype(np.int32)

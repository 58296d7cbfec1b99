"""A picture and its label map, painted together."""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy import ndimage

from workbench.base.arrays import Array
from workbench.data.dataset import TrueObject, Truth

WIDTH, HEIGHT = 240, 180
Colour = tuple[int, int, int]

_SMALLEST_OBJECT = 60


class Canvas:
    """Shapes are noted as they are painted, and rendered only for what is asked."""

    def __init__(self, classes: Sequence[str], rng: np.random.Generator) -> None:
        self._classes = classes
        self._rng = rng
        self._shapes: list[tuple[int, Array, Array]] = []
        self._grain_seed = int(rng.integers(2**32))

    def paint(self, name: str, colour: Colour, *outlines: Array) -> None:
        """Fill polygons (n, 2) with one colour, which varies a little between pictures."""
        tint = np.add(colour, self._rng.normal(0, 4, 3))
        for outline in outlines:
            self._shapes.append((self._classes.index(name), tint, np.rint(outline).astype("i4")))

    def picture(self) -> Array:
        pixels = np.zeros((HEIGHT, WIDTH, 3), np.float32)
        for _, tint, outline in self._shapes:
            cv2.fillPoly(pixels, [outline], tint.tolist())
        rng = np.random.default_rng(self._grain_seed)
        grain = rng.standard_normal((HEIGHT, WIDTH), np.float32)
        blades = cv2.GaussianBlur(grain, (0, 0), sigmaX=0.6, sigmaY=1.8)
        labels = self._labels()
        leafy = np.isin(labels, [self._classes.index("grass"), self._classes.index("pine")])
        haze = (labels == self._classes.index("sky")) * np.linspace(-8, 24, HEIGHT)[:, None]
        shading = 2 * grain + 26 * blades * leafy + haze
        shaded = cv2.GaussianBlur(pixels, (0, 0), 0.5) + shading[..., None]
        return shaded.clip(0, 255).astype(np.uint8)

    def truth(self) -> Truth:
        labels = self._labels()
        objects = []
        for label in np.unique(labels).tolist():
            pieces, _ = ndimage.label(labels == label, np.ones((3, 3)))
            for number, (rows, columns) in enumerate(ndimage.find_objects(pieces), 1):
                mask = pieces[rows, columns] == number
                if mask.sum() >= _SMALLEST_OBJECT:
                    box = (columns.start, rows.start, mask.shape[1], mask.shape[0])
                    objects.append(TrueObject(label, box, mask))
        return Truth(labels, tuple(objects))

    def _labels(self) -> Array:
        labels = np.zeros((HEIGHT, WIDTH), np.int16)
        for label, _, outline in self._shapes:
            cv2.fillPoly(labels, [outline], label)
        return labels

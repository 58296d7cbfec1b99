"""Small photographs without labels, for the Label page."""

import numpy as np
from PIL import Image

HEIGHT, WIDTH = 160, 120
MARKERS = {(255, 0, 255): (44, 62), (0, 255, 255): (76, 98)}
"""The middle of a small square of each colour, in the first photograph when it is upright."""


def write_photographs(folder, count=4):
    """Blue above green. The first is stored on its side, with the EXIF tag that turns it."""
    folder.mkdir(parents=True)
    rng = np.random.default_rng(0)
    for number in range(count):
        is_above = (np.arange(HEIGHT) < HEIGHT // 2)[:, None, None]
        pixels = np.where(is_above, (70, 110, 190), (60, 140, 60))
        pixels = (pixels + rng.normal(0, 6, (HEIGHT, WIDTH, 3))).astype(np.uint8)
        exif = Image.Exif()
        if number == 0:
            for colour, (x, y) in MARKERS.items():
                pixels[y - 2 : y + 2, x - 2 : x + 2] = colour
            pixels, exif[0x0112] = np.rot90(pixels), 6
        Image.fromarray(pixels).save(folder / f"p{number}.png", exif=exif)
    return folder

"""What stands where in a scene. The look-alikes are drawn by the very same code."""

import numpy as np

from workbench.base.arrays import Array
from workbench.data.scenes import shapes
from workbench.data.scenes.canvas import HEIGHT, WIDTH, Canvas

CLASSES = (
    *("sky", "grass", "cloud", "water", "sand", "barn", "pine"),
    *("duck", "hen", "sun", "balloon", "horse", "deer"),
)

# The same grey shadow parts each bird from its ground, so that no tell-tale pixel clings to it.
# Grass, water and sand are equally light, so that SIFT can't tell them apart across an outline.
_GROUNDS = {"duck": ("water", (84, 156, 214)), "hen": ("sand", (184, 144, 92))}


def compose(seed: int, number: int) -> Canvas:
    rng = np.random.default_rng([seed, number])
    canvas = Canvas(CLASSES, rng)
    mirrored = rng.random() < 0.5

    def at(outlines: list[Array], x: float, y: float, size: float = 1, facing: int = 1) -> list:
        placed = [outline * (size * facing, size) + (x, y) for outline in outlines]
        return [points * (-1, 1) + (WIDTH, 0) for points in placed] if mirrored else placed

    def pose() -> tuple[float, int]:
        return rng.uniform(0.92, 1.1), rng.choice([-1, 1])

    across = np.linspace(0, WIDTH, 25)
    horizon = rng.uniform(99, 104) + 3 * np.sin(across / 45 + rng.uniform(0, 6))
    land = np.vstack([np.stack([across, horizon], axis=1), (WIDTH, HEIGHT), (0, HEIGHT)])
    canvas.paint("sky", (142, 192, 236), shapes.rectangle(0, 0, WIDTH, HEIGHT))
    canvas.paint("grass", (100, 164, 78), land)

    # Counting in binary balances the three pairs, and makes them independent of each other.
    bird = ("duck", "hen")[number % 2]
    disc, clouds_are = (("sun", 1), ("balloon", -1))[number // 2 % 2]
    grazer = ("horse", "deer")[number // 4 % 2]

    x, y = rng.uniform(100, 190), rng.uniform(44, 52)
    canvas.paint("cloud", (238, 240, 244), *at(shapes.CLOUD, x, y + 36 * clouds_are, *pose()))
    canvas.paint(disc, (250, 200, 60), *at(shapes.DISC, x + rng.uniform(-12, 12), y, *pose()))

    x, y = rng.uniform(24, 36), rng.uniform(90, 96)
    if grazer == "horse":
        canvas.paint("barn", (178, 58, 48), *at(shapes.BARN_WALLS, x, y))
        canvas.paint("barn", (140, 46, 42), *at(shapes.BARN_ROOF + shapes.BARN_DOOR, x, y))
    else:
        canvas.paint("pine", (30, 92, 60), *at(shapes.PINE, x, y, *pose()))
    x, y = rng.uniform(194, 208), rng.uniform(134, 152)
    canvas.paint(grazer, (112, 70, 42), *at(shapes.GRAZER, x, y, *pose()))

    # Every scene has both grounds, so that their mere presence tells the CRF nothing.
    places = rng.permutation([rng.uniform(38, 44), rng.uniform(114, 122)])
    for x, (owner, (ground, colour)) in zip(places, _GROUNDS.items(), strict=True):
        y = rng.uniform(143, 154)
        canvas.paint(ground, colour, *at(shapes.PATCH, x, y))
        if owner == bird:
            stance = (x, y, *pose())
            canvas.paint(ground, (150, 150, 150), *at(shapes.SHADOW, *stance))
            canvas.paint(bird, (236, 130, 40), *at(shapes.BEAK, *stance))
            canvas.paint(bird, (248, 238, 206), *at(shapes.BIRD, *stance))
    return canvas

"""Tiny data sets on disk, each with a wrong label on either side."""

import shutil

import numpy as np
import pandas as pd

from tests.data.files import save

COLOURS = {"red": (220, 40, 40), "green": (40, 190, 60), "blue": (50, 70, 230)}
NAMES = tuple(COLOURS)
N_SCENES, N_TRAINING_SCENES = 15, 12
PLACES = np.s_[8:32, 6:30], np.s_[16:40, 36:60]
WRONG_SCENES = {4: 0, 13: 1}
"""A training and a test photograph, each with the place of its mislabelled square."""
WRONG_ROWS = 5, 70


def noisy(pixels, seed):
    return (
        (pixels + np.random.default_rng(seed).normal(0, 4, pixels.shape)).clip(0, 255).astype("u1")
    )


def true_class(number, place):
    return (number + place) % 3


def write_scenes(folder):
    """Two coloured squares on grey background. A wrong one has the class after its own."""
    for number in range(N_SCENES):
        image, mask = np.full((48, 64, 3), 128), np.zeros((48, 64), np.uint8)
        for place, square in enumerate(PLACES):
            label = true_class(number, place)
            image[square] = COLOURS[NAMES[label]]
            mask[square] = 1 + (label + (WRONG_SCENES.get(number) == place)) % 3
        save(folder / f"images/s{number:02}.png", noisy(image, number))
        save(folder / f"masks/s{number:02}.png", mask)
    names = [f"s{number:02}" for number in range(N_SCENES)]
    save(folder / "classes.txt", "\n".join(["background", *NAMES]))
    save(folder / "train.txt", "\n".join(names[:N_TRAINING_SCENES]))
    save(folder / "test.txt", "\n".join(names[N_TRAINING_SCENES:]))
    return folder


def write_boxes(folder):
    """The same photographs and mistakes, as YOLO's boxes."""
    for mask in list((write_scenes(folder) / "masks").iterdir()):
        number, lines = int(mask.stem[1:]), []
        for place, (rows, columns) in enumerate(PLACES):
            label = (true_class(number, place) + (WRONG_SCENES.get(number) == place)) % 3
            centre = f"{(columns.start + 12) / 64} {(rows.start + 12) / 48}"
            lines.append(f"{label} {centre} {27 / 64} {27 / 48}\n")
        save(folder / f"labels/{mask.stem}.txt", "".join(lines))
    shutil.rmtree(folder / "masks")
    save(folder / "classes.txt", "\n".join(NAMES))
    return folder


def write_images(folder):
    """Stripes across and upright, of which each side's first is filed under the other class."""
    for side, count in (("train", 12), ("test", 3)):
        for number in range(2 * count):
            rng, is_upright = np.random.default_rng([count, number]), number % 2
            stripes = np.sin(np.arange(48) * rng.uniform(0.5, 0.8) + rng.uniform(0, 6)) * 90 + 128
            image = np.broadcast_to(stripes[:, None, None], (48, 48, 3))
            name = "upright" if is_upright or number == 0 else "across"
            pixels = noisy(image.swapaxes(0, 1) if is_upright else image, number)
            save(folder / side / name / f"{side}-{number}.png", pixels)
    return folder


def write_table(path, names=("low", "high", "wide")):
    """Three clear classes. Rows 5 (training) and 70 (test) are of the third, under the first."""
    rng, labels = np.random.default_rng(0), np.arange(90) % 3
    labels[WRONG_ROWS[1]] = 2
    values = rng.normal(size=(90, 3)) + 7 * np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]])[labels]
    labels[list(WRONG_ROWS)] = 0
    table = pd.DataFrame(values.round(2), columns=["height", "width", "noise"])
    table.insert(0, "id", [f"row-{number}" for number in range(90)])
    table["split"] = np.where(np.arange(90) < 60, "train", "test")
    save(path, table.assign(label=np.array(names)[labels]).to_csv(index=False))
    return path

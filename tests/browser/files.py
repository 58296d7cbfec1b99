"""Small data sets for the browser to open."""

from urllib.parse import urlencode

import numpy as np
import pandas as pd
from PIL import Image

TAG = "<img src=x onerror=alert(1)>"


def link(data, **settings):
    return "?" + urlencode({"data": data} | settings)


def write_tables(folder):
    """Three classes, of which `left` sets the first apart, and `right` the last."""
    rng, labels = np.random.default_rng(0), np.arange(120) % 3
    folder.mkdir(parents=True)
    for name, apart in (("left", 0), ("right", 2), ("noise", -1)):
        table = pd.DataFrame(rng.normal(size=(120, 2)) + 4 * (labels == apart)[:, None])
        table["label"] = np.array(["a", "=1+1", TAG])[labels]
        table.to_csv(folder / f"{name}.csv", sep=";", decimal=",", index=False)
    return folder


def write_binary_masks(folder):
    """Red squares on grey, with masks of 0 and 255."""
    rng = np.random.default_rng(0)
    for name in ("images", "masks"):
        (folder / name).mkdir(parents=True)
    for number in range(8):
        mask, (top, left) = np.zeros((60, 80), np.uint8), rng.integers(5, 25, 2)
        mask[top : top + 28, left : left + 36] = 255
        image = np.where(mask[..., None], (200, 30, 30), 120) + rng.normal(0, 8, (60, 80, 3))
        Image.fromarray(image.clip(0, 255).astype(np.uint8)).save(folder / f"images/{number}.png")
        Image.fromarray(mask).save(folder / f"masks/{number}.png")
    return folder

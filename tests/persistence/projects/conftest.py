import numpy as np
import pytest
from PIL import Image

from workbench.persistence.projects import open_project


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def picture():
    """Writes noise, 30 high and 40 wide as stored: `picture(path, seed, orientation=6)`."""

    def write(path, seed, orientation=1):
        path.parent.mkdir(parents=True, exist_ok=True)
        exif = Image.Exif()
        exif[0x0112] = orientation
        pixels = np.random.default_rng(seed).integers(0, 256, (30, 40, 3), np.uint8)
        Image.fromarray(pixels).save(path, exif=exif)
        return path

    return write


@pytest.fixture
def photos(tmp_path, picture):
    """A folder of a.jpg, b.jpg and c.jpg."""
    for seed, name in enumerate("abc"):
        picture(tmp_path / "photos" / f"{name}.jpg", seed)
    return tmp_path / "photos"


@pytest.fixture
def project(photos, tmp_path):
    """Of `photos`, with the classes sky and road and no paint."""
    made = open_project(photos, tmp_path / "work")
    made.add_class("sky")
    made.add_class("road")
    return made


@pytest.fixture
def masked(tmp_path, picture):
    """Four photographs with a split. Each has two cats that touch and a dog, on background."""
    root = tmp_path / "masked"
    labels, numbers = np.zeros((2, 30, 40), np.uint8)
    labels[5:15, 5:25], labels[20:28, 28:38], labels[0] = 1, 2, 255
    numbers[5:15, 5:15], numbers[5:15, 15:25], numbers[20:28, 28:38] = 1, 2, 3
    for seed in range(4):
        picture(root / "images" / f"p{seed}.png", seed)
        for folder, values in (("masks", labels), ("instances", numbers)):
            (root / folder).mkdir(exist_ok=True)
            Image.fromarray(values).save(root / folder / f"p{seed}.png")
    (root / "classes.txt").write_text("background\ncat\ndog\n")
    (root / "train.txt").write_text("p0\np1\np2\n")
    (root / "test.txt").write_text("p3\n")
    return root


@pytest.fixture
def table(tmp_path):
    """Forty rows, without names, of the classes x and y."""
    values = np.random.default_rng(0).normal(size=(40, 2)) + np.arange(40)[:, None] % 2 * 3
    rows = [f"{a:.4f},{b:.4f},{'xy'[n % 2]}\n" for n, (a, b) in enumerate(values)]
    (tmp_path / "rows.csv").write_text("".join(["width,height,label\n", *rows]))
    return tmp_path / "rows.csv"

"""A folder `instances/` beside the masks."""

import numpy as np
import pytest
from PIL import Image

from workbench.base.errors import WorkbenchError
from workbench.data import ReadOptions, load_dataset

CLASSES = np.array([[0, 1, 1, 2, 0, 1]] * 2, np.uint8)
NUMBERS = np.array([[0, 5, 9, 9, 0, 0]] * 2, np.uint8)
PARTED = [(0, (1, 0, 1, 2)), (0, (2, 0, 1, 2)), (1, (3, 0, 1, 2)), (0, (5, 0, 1, 2))]
CONNECTED = [(0, (1, 0, 2, 2)), (0, (5, 0, 1, 2)), (1, (3, 0, 1, 2))]


@pytest.fixture
def folder(tmp_path):
    for name, pixels in (("images", CLASSES * 50), ("masks", CLASSES), ("instances", NUMBERS)):
        (tmp_path / name).mkdir()
        for stem in "ab":
            Image.fromarray(pixels).save(tmp_path / name / f"{stem}.png")
    (tmp_path / "classes.txt").write_text("background\ncat\ndog\n")
    return tmp_path


def objects(folder, **options):
    truth = load_dataset(folder, ReadOptions(**options)).photos[0].truth()
    return [(each.label, each.box) for each in truth.objects]


@pytest.mark.parametrize(
    "pixels",
    [NUMBERS, NUMBERS.astype(np.uint16) * 3000, np.dstack([NUMBERS, NUMBERS * 9, NUMBERS])],
)
def test_each_value_of_each_class_is_an_object_and_no_region_is_lost(folder, pixels):
    Image.fromarray(pixels).save(folder / "instances" / "a.png")
    assert objects(folder) == PARTED
    assert objects(folder, ignore_instances=True) == CONNECTED


def test_a_missing_map_is_told_of(folder):
    (folder / "instances" / "a.png").unlink()
    assert objects(folder) == CONNECTED
    assert "touching objects count as one in: a.png" in " ".join(load_dataset(folder).warnings)


def test_a_map_of_another_size_is_refused_by_name(folder):
    Image.fromarray(NUMBERS[:, :4]).save(folder / "instances" / "a.png")
    with pytest.raises(WorkbenchError, match=r"instances.a\.png: its size is 4×2"):
        objects(folder)


def test_an_edit_changes_the_fingerprint(folder):
    before = load_dataset(folder).fingerprint
    Image.fromarray(NUMBERS.clip(0, 1)).save(folder / "instances" / "a.png")
    assert load_dataset(folder).fingerprint != before

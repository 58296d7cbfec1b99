import io

import numpy as np
import pytest
from PIL import Image

from tests.data.files import boxes, masked_folder, picture, save, two_blocks
from workbench.base.errors import WorkbenchError
from workbench.data import ReadOptions, load_dataset, read_image

RAMP = np.arange(256, dtype=np.uint8).reshape(16, 16)
STORED_AS = {
    2: np.fliplr,
    3: lambda upright: np.rot90(upright, 2),
    4: np.flipud,
    5: lambda upright: upright.swapaxes(0, 1),
    6: np.rot90,
    7: lambda upright: np.rot90(upright, 2).swapaxes(0, 1),
    8: lambda upright: np.rot90(upright, -1),
}


def save_turned(path, upright, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    save(path, STORED_AS[orientation](upright).copy(), exif=exif)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("grey.png", RAMP),
        ("deep.png", RAMP.astype(np.uint16) * 257),
        ("twelve-bit.tif", np.rint(RAMP * (4095 / 255)).astype(np.uint16)),
        ("float.tif", (RAMP / 255).astype(np.float32)),
        ("cmyk.tif", Image.fromarray(RAMP).convert("CMYK")),
        ("rgba.png", Image.fromarray(RAMP).convert("RGBA")),
        ("palette.gif", Image.fromarray(RAMP).convert("P")),
    ],
)
def test_every_mode_keeps_its_full_range(tmp_path, name, content):
    rgb = read_image(save(tmp_path / name, content))
    assert rgb.dtype == np.uint8
    np.testing.assert_array_equal(rgb, np.dstack([RAMP] * 3))


def test_one_transparent_pixel_is_white_from_a_path_a_file_or_bytes(tmp_path):
    path = save(tmp_path / "dot.png", np.zeros((1, 1, 4), np.uint8))
    for source in (path, str(path), path.read_bytes(), io.BytesIO(path.read_bytes())):
        assert read_image(source).tolist() == [[[255, 255, 255]]]


@pytest.mark.parametrize("suffix", ["png", "tif"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_a_turned_photograph_is_upright_and_fits_its_mask(tmp_path, orientation, suffix):
    save_turned(tmp_path / "images" / f"a.{suffix}", picture(), orientation)
    save(tmp_path / "masks" / "a.png", two_blocks())
    (scene,) = load_dataset(tmp_path).photos
    np.testing.assert_array_equal(scene.read(), picture())
    assert scene.truth().objects[0].box == (2, 3, 10, 5)


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_a_mask_drawn_on_the_stored_pixels_turns_with_them(tmp_path, orientation):
    masked_folder(tmp_path, [STORED_AS[orientation](two_blocks()).copy()])
    save_turned(tmp_path / "images" / "a.png", picture(), orientation)
    dataset = load_dataset(tmp_path)
    assert boxes(dataset) == [("1", (2, 3, 10, 5)), ("2", (20, 10, 8, 12))]
    np.testing.assert_array_equal(dataset.photos[0].truth().labels == 1, two_blocks() == 2)


def test_what_is_not_an_image_is_named(tmp_path):
    with pytest.raises(WorkbenchError, match=r"notes\.jpg: not an image"):
        read_image(save(tmp_path / "notes.jpg", "hello"))
    with pytest.raises(WorkbenchError, match=r"absent\.jpg.*No such file"):
        read_image(tmp_path / "absent.jpg")


def test_too_many_pixels_are_refused_from_the_header_alone(monkeypatch):
    with pytest.raises(WorkbenchError, match=r"150,000,000 pixels.*WORKBENCH_MAX_PIXELS"):
        read_image(b"P5 100000 100000 255 ")
    small = b"P5 3 2 255 abcdef"
    monkeypatch.setenv("WORKBENCH_MAX_PIXELS", "5")
    with pytest.raises(WorkbenchError, match="limit of 5 pixels"):
        read_image(small)
    assert read_image(small, ReadOptions(max_pixels=6)).shape == (2, 3, 3)

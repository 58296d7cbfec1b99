"""A damaged file of any format is named, as a photograph and as a mask."""

import numpy as np
import pytest

from tests.data.files import masked_folder, picture, save, two_blocks
from workbench.base.errors import WorkbenchError
from workbench.data import ReadOptions, inspect_dataset, read_image
from workbench.data.images import IMAGE_SUFFIXES, upright_shape
from workbench.data.masks import read_mask

OPTIONS = ReadOptions(max_pixels=100_000)
READERS = (read_image, read_mask, upright_shape)

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # Pillow's, on damaged tags


def overwritten(content, start, new):
    return content[:start] + new + content[start + len(new) :]


@pytest.mark.parametrize("suffix", sorted(IMAGE_SUFFIXES))
@pytest.mark.parametrize("read", [read_image, read_mask])
def test_a_file_that_is_cut_short_is_named(tmp_path, suffix, read):
    path = save(tmp_path / f"cut{suffix}", picture())
    whole = path.read_bytes()
    for length in (0, 3, 20, len(whole) // 2, len(whole) - 40):
        with pytest.raises(WorkbenchError, match=rf"cut\{suffix}: "):
            read(save(path, whole[:length]), OPTIONS)


@pytest.mark.parametrize(
    "suffix", [".avif", ".bmp", ".gif", ".jpg", ".png", ".ppm", ".tif", ".webp"]
)
def test_a_damaged_header_is_read_or_named(tmp_path, suffix):
    path = save(tmp_path / f"worn{suffix}", picture())
    whole, messages = path.read_bytes(), []
    for start in range(0, 300, 2):
        save(path, overwritten(whole, start, b"\x02"))
        for read in READERS:
            try:
                read(path, OPTIONS)
            except WorkbenchError as error:
                messages.append(str(error))
    assert messages
    assert all(message.startswith(f"{path}: ") for message in messages)


@pytest.mark.parametrize("box", [b"pitm", b"mdat"], ids=["header", "pixels"])
def test_a_report_lists_a_damaged_avif_file(tmp_path, box):
    masked_folder(tmp_path, [two_blocks()] * 2)
    (tmp_path / "images" / "b.png").unlink()
    path = save(tmp_path / "images" / "b.avif", picture())
    whole = path.read_bytes()
    save(path, overwritten(whole, whole.index(box) + 4, b"\0" * 4 + b"\xff" * 2))
    (problem,) = inspect_dataset(tmp_path).problems
    assert problem.startswith(f"{path}: the image cannot be read")


def test_no_flipped_bit_changes_a_png_mask_unnoticed(tmp_path):
    path = save(tmp_path / "mask.png", two_blocks())
    whole = path.read_bytes()
    np.testing.assert_array_equal(read_mask(path, OPTIONS)[0], two_blocks())
    for place in range(whole.index(b"IDAT"), whole.index(b"IEND") - 4):
        for bit in range(8):
            save(path, overwritten(whole, place, bytes([whole[place] ^ 1 << bit])))
            with pytest.raises(WorkbenchError, match=r"mask\.png: "):
                read_mask(path, OPTIONS)

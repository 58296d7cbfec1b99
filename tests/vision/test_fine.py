"""The hierarchy of fine regions, and its descriptors."""

import cv2
import numpy as np
import pytest
from scipy import ndimage

from workbench.base.progress import silent
from workbench.vision import network
from workbench.vision.descriptor import FeatureOptions
from workbench.vision.pooling import GridMeans, region_means
from workbench.vision.regional.fine.codes import CODES
from workbench.vision.regional.fine.deep import DEEP
from workbench.vision.regional.fine.filters import FILTERS
from workbench.vision.regions import Regions, on_grid
from workbench.vision.segments import segment

OPTIONS = FeatureOptions()


def blotches(height, width, seed=0):
    coarse = np.random.default_rng(seed).integers(0, 256, (height // 6 + 1, width // 6 + 1, 3))
    return cv2.resize(coarse.astype(np.uint8), (width, height))


def regions_of(image):
    cut = segment(image, "fine")
    return Regions(image, cut.superpixels, cut.members)


def test_the_levels_run_from_a_few_connected_segments_to_every_superpixel():
    cut = segment(blotches(240, 320), "fine")
    sizes = [len(np.unique(each)) for each in cut.partitions]
    assert sizes[-1] == cut.superpixels.max() + 1 > 900
    assert sizes[:-1] == [size // 4 for size in sizes[1:]]
    assert 8 <= sizes[0] < 32
    pixels = cut.partitions[1][cut.superpixels]
    assert all(ndimage.label(pixels == each)[1] == 1 for each in np.unique(pixels))


def test_superpixels_follow_the_edges_of_a_faint_picture():
    rows, columns = np.indices((240, 320))
    stripes = (rows + 2 * columns) // 37 % 2
    image = np.dstack([20 + 3 * stripes] * 3).astype(np.uint8)
    cells = segment(image, "fine").superpixels
    shares = ndimage.mean(stripes, cells, np.arange(cells.max() + 1))
    assert np.mean((shares > 0.5)[cells] == stripes) > 0.98


def test_region_means_equal_direct_means_and_a_thin_region_takes_its_centre():
    cells = np.zeros((12, 16), int)
    cells[:, 8:], cells[2:9, 4] = 1, 2  # an even column, which a step of 2 passes over
    regions = Regions(blotches(12, 16), cells, np.array([[1, 0, 0], [1, 1, 1], [0, 0, 1]], bool))
    planes = np.random.default_rng(0).random((6, 8, 2), np.float32)
    expected = [planes[on_grid(cells, 2) == 0].mean(axis=0), planes.mean(axis=(0, 1)), planes[2, 2]]
    assert region_means(regions, planes, 2) == pytest.approx(np.array(expected), abs=1e-6)


def test_a_cell_outside_the_image_repeats_the_edge():
    planes = np.random.default_rng(0).random((4, 6, 2), np.float32)
    (means,) = GridMeans(planes, step=2)(np.array([[-8, 0, 24, 8]]), 1, 4)
    expected = [planes[:, part].mean(axis=(0, 1)) for part in ([0], range(4), [4, 5], [5])]
    assert means[0] == pytest.approx(np.array(expected), abs=1e-6)


@pytest.fixture(scope="module")
def describe():
    fitted = CODES.fit([lambda: blotches(96, 128, 1)], OPTIONS, silent)
    return lambda each: FILTERS.describe(each, {}, OPTIONS) | CODES.describe(each, fitted, OPTIONS)


@pytest.mark.parametrize(("distance", "groups"), [(190, set()), (45, {"ri"}), (4, {"pi", "ri"})])
def test_each_cue_looks_as_far_as_its_name_says(describe, distance, groups):
    cells = np.zeros((480, 480), int)
    cells[230:250, 230:250] = 1
    image = blotches(480, 480)
    changed = np.where(ndimage.distance_transform_cdt(1 - cells)[..., None] > distance, 90, image)
    before, after = (
        describe(Regions(each.astype(np.uint8), cells, np.array([[False, True]])))
        for each in (image, changed)
    )
    moved = {
        spec.group
        for spec in (*FILTERS.kernels, *CODES.kernels)
        if not np.allclose(before[spec.name], after[spec.name], atol=2e-3)
    }
    assert moved - ({"app"} if distance < 20 else set()) == groups  # SIFT's patches reach 15 px
    assert before["fine-color"].tolist() == after["fine-color"].tolist()


@pytest.mark.parametrize("image", [np.zeros((32, 32, 3), np.uint8), blotches(33, 301)])
def test_blank_and_thin_pictures_give_finite_vectors(describe, image):
    regions = regions_of(image)
    for rows in describe(regions).values():
        assert len(rows) == len(regions)
        assert np.isfinite(rows).all()


def test_tokens_are_enlarged_as_opencv_does(monkeypatch):
    tokens = np.random.default_rng(0).normal(size=(5, 7, 4)).astype(np.float32)
    monkeypatch.setattr(network, "image_tokens", lambda *_: (None, tokens))
    regions = regions_of(blotches(61, 83))
    enlarged = on_grid(cv2.resize(tokens, (83, 61)), 2)
    means = np.array([enlarged[mask].mean(axis=0) for mask in regions.masks(2)])
    expected = means / np.linalg.norm(means, axis=1, keepdims=True)
    assert DEEP.describe(regions, {}, OPTIONS)["fine-deep"] == pytest.approx(expected, abs=2e-3)

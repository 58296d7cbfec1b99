"""The descriptors of whole images."""

from functools import cache

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array, vstack
from scipy.stats import norm
from skimage import data

from tests.conftest import missing
from workbench.base.progress import silent
from workbench.learn.similarity import fit_kernel, intersections
from workbench.vision.descriptor import FeatureOptions
from workbench.vision.whole import DESCRIPTORS
from workbench.vision.whole.fisher import fisher_vector
from workbench.vision.whole.pmk import bin_counts
from workbench.vision.whole.pyramid import PAPER_GRIDS, word_pyramid
from workbench.vision.whole.spk_rgb import patch_colours

FAMILIES = {descriptor.name: descriptor for descriptor in DESCRIPTORS}
CASES = [(name, False) for name in FAMILIES] + [(name, True) for name in ("pmk", "spk", "spk-rgb")]
CAT, CUP = data.chelsea()[::3, ::3], data.coffee()[::4, ::4]
FLAT = np.full((40, 40, 3), 128, np.uint8)
ODD = [FLAT, CAT[:1, :1], np.resize(CAT, (1, 5000, 3)), np.resize(CAT, (5000, 2, 3))]


def describer(name, paper, images):
    family, options = FAMILIES[name], FeatureOptions(paper=paper)
    if family.unavailable():
        missing("the deep extra")
    fitted = family.fit([image.copy for image in images], options, silent)
    assert all(np.isfinite(array).all() for array in fitted.values())
    return lambda image: family.describe(image, fitted, options)


@cache
def fitted_on_photos(name, paper):
    return describer(name, paper, [CAT, CUP])


def matrix(kernel, described):
    rows = vstack([csr_array(vectors[kernel.name]) for vectors in described], format="csr")
    return fit_kernel(kernel.similarity, rows)[1]


def test_the_twelve_kernels_come_first_with_the_papers_weights():
    kernels = [kernel for family in DESCRIPTORS for kernel in family.kernels]
    assert len({kernel.name for kernel in kernels}) == len(kernels)
    assert [kernel.group for kernel in kernels[:12]] == ["pmk"] * 4 + ["spk"] * 4 + ["spk-rgb"] * 4
    weights = [0.5, 0.25, 0.125, 0.125] + [0.5, 0, 0.25, 0.25] * 2
    assert [kernel.fixed_weight for kernel in kernels[:12]] == weights


@pytest.mark.parametrize(("name", "paper"), CASES)
def test_odd_images_give_valid_kernels(name, paper):
    described = [fitted_on_photos(name, paper)(image) for image in [CAT, *ODD]]
    for kernel in FAMILIES[name].kernels:
        rows = [vectors[kernel.name] for vectors in described]
        assert {(row.shape, row.dtype.name) for row in rows} == {((1, rows[0].shape[1]), "float32")}
        assert np.linalg.eigvalsh(matrix(kernel, described)).min() > -1e-4


@pytest.mark.parametrize(("name", "paper"), CASES)
def test_training_on_one_flat_image(name, paper):
    describe = describer(name, paper, [FLAT])
    described = [describe(FLAT), describe(CAT)]
    assert all(np.isfinite(matrix(kernel, described)).all() for kernel in FAMILIES[name].kernels)


@pytest.mark.parametrize("name", FAMILIES)
def test_a_crop_resembles_its_photograph_more_than_another(name):
    described = [fitted_on_photos(name, False)(image) for image in (CAT, CAT[2:, 3:], CUP)]
    for kernel in FAMILIES[name].kernels:
        _, to_crop, to_other = matrix(kernel, described)[0]
        assert to_crop > to_other, kernel.name


@pytest.mark.parametrize("bins", [8, 4, 2, 1])
def test_bin_intersection_is_the_largest_matching_within_bins(bins):
    rng = np.random.default_rng(0)
    prototypes = rng.random((12, 10))
    a, b = (bins * rng.normal(prototypes[rng.integers(12, size=n)], 0.01) for n in (60, 45))
    cells_a, cells_b = (np.floor(points).clip(0, bins - 1) for points in (a, b))
    may_pair = (cells_a[:, None] == cells_b).all(axis=2)
    pairs = may_pair[linear_sum_assignment(may_pair, maximize=True)].sum()
    assert pairs > 0
    assert intersections(bin_counts(a, [bins] * 10), bin_counts(b, [bins] * 10)) == pairs


def test_a_word_pyramid_counts_each_cell():
    family = word_pyramid(
        "toy",
        cue="Words",
        similarity="intersection",
        grids=PAPER_GRIDS,
        extract=lambda words, options: np.eye(5, dtype=np.float32)[words],
        n_words=lambda options: 5,
    )
    words = np.random.default_rng(0).integers(5, size=(12, 24))
    rows = family.describe(words, {"centres": np.eye(5)}, FeatureOptions(paper=True))
    for side in PAPER_GRIDS:
        cells = [cell for band in np.vsplit(words, side) for cell in np.hsplit(band, side)]
        expected = [(cell == word).sum() / words.size for cell in cells for word in range(5)]
        actual = csr_array(rows[f"toy-{side}x{side}"]).toarray()[0]
        np.testing.assert_allclose(actual, expected, rtol=1e-6)


def test_patch_colours_count_the_pixels_around_a_grid_point():
    pixels = CUP[28 - 8 : 28 + 9, 44 - 8 : 44 + 9].reshape(-1, 3)
    expected = np.histogramdd(pixels, bins=4, range=[(0, 256)] * 3)[0].ravel() / 289
    np.testing.assert_allclose(patch_colours(CUP)[3, 5], expected, rtol=1e-6)


@pytest.mark.parametrize("axis", [0, 1])
def test_phog_finds_an_edge_in_its_cells(axis):
    image = np.zeros((64, 64, 3), np.uint8)
    image.swapaxes(0, axis)[10:] = 255
    cells = fitted_on_photos("phog", False)(image)["phog-2x2"].reshape(2, 2, -1)
    orientation = cells.shape[2] // 2 if axis == 0 else 0
    np.testing.assert_allclose(cells.take(0, axis)[:, orientation], 0.5, atol=0.01)


def test_a_fisher_vector_follows_the_gradient_of_the_log_likelihood():
    rng = np.random.default_rng(0)
    centres, deviations = np.array([[0.0, 0, 0], [20, 20, 20]]), rng.uniform(0.5, 2, (2, 3))
    points = rng.normal(centres, 1, (9, 2, 3))

    def slope(shift, stretch):
        moved = norm.logpdf(points, centres + shift * deviations, deviations * (1 + stretch))
        return (moved - norm.logpdf(points, centres, deviations)).sum(axis=0) / (shift + stretch)

    gradients = np.hstack([slope(1e-7, 0), slope(0, 1e-7) / np.sqrt(2)])
    expected = gradients / np.sqrt(abs(gradients)) / abs(gradients).sum(1, keepdims=True) ** 0.25
    actual = fisher_vector(points.reshape(-1, 3), centres, deviations)[0]
    np.testing.assert_allclose(actual, expected.ravel() / np.linalg.norm(expected), atol=1e-4)

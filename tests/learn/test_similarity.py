import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from workbench import WorkbenchError
from workbench.learn.similarity import (
    SIMILARITIES,
    FittedKernel,
    chi2_distances,
    fit_kernel,
    intersections,
    squared_distances,
)


def histograms(count, bins, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.random((count, bins)) ** 4 * (rng.random((count, bins)) < 0.6)
    values[1:3] = 0
    return values


def plain_chi2(X, Y):
    return ((X[:, None] - Y) ** 2 / np.maximum(X[:, None] + Y, 1e-300)).sum(axis=2)


def plain_intersections(X, Y):
    return np.minimum(X[:, None], Y).sum(axis=2)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
@pytest.mark.parametrize(("count", "bins"), [(5, 1), (130, 7), (260, 101)])
@pytest.mark.parametrize(
    ("fast", "plain"),
    [
        (chi2_distances, plain_chi2),
        (intersections, plain_intersections),
        (squared_distances, lambda X, Y: cdist(X, Y, "sqeuclidean")),
    ],
)
def test_matches_the_definition(fast, plain, count, bins, unit):
    X, Y = histograms(count, bins) * unit, histograms(140, bins, seed=1) * unit
    noise = 1e-5 * plain(X, Y).max()
    np.testing.assert_allclose(fast(X, Y), plain(X, Y), atol=noise)
    square = fast(X)
    np.testing.assert_allclose(square, plain(X, X), atol=noise)
    assert square.dtype == np.float32
    assert np.array_equal(square, square.T)


def test_sparse_histograms_may_have_billions_of_bins():
    X, Y = histograms(140, 30), histograms(20, 30, seed=1)
    Y[:, -3:] = 0

    def widened(dense):
        rows, bins = dense.nonzero()
        return csr_array((dense[rows, bins], (rows, bins * 2**26)), shape=(len(dense), 2**31))

    across, among = intersections(widened(X), widened(Y)), intersections(widened(X))
    np.testing.assert_allclose(across, plain_intersections(X, Y), atol=1e-5)
    np.testing.assert_allclose(among, plain_intersections(X, X), atol=1e-5)


def test_a_large_offset_does_not_blur_squared_distances():
    X = (np.random.default_rng(0).random((20, 5)) + 1e4).astype(np.float32)
    np.testing.assert_allclose(squared_distances(X), cdist(X, X, "sqeuclidean"), atol=1e-4)


@pytest.mark.parametrize("similarity", SIMILARITIES)
def test_a_kernel_is_unit_psd_and_rebuilt_from_plain_values(similarity):
    X = histograms(150, 20)
    kernel, K = fit_kernel(similarity, X)
    assert np.all(K.diagonal() == 1)
    assert np.linalg.eigvalsh(K)[0] > -1e-4
    rebuilt = FittedKernel(similarity, X.copy(), kernel.sigma)
    np.testing.assert_allclose(rebuilt.rows(X), K, atol=1e-5)
    assert rebuilt.rows(X[:0]).shape == (0, 150)


def test_sigma_is_one_over_the_mean_distance_unless_given():
    X = histograms(30, 9)
    distances = plain_chi2(X, X)
    mean = distances[np.triu_indices(30, 1)].mean()
    assert fit_kernel("chi2", X)[0].sigma == pytest.approx(1 / mean, rel=1e-5)
    np.testing.assert_allclose(fit_kernel("chi2", X, sigma=3)[1], np.exp(-3 * distances), atol=1e-5)


@pytest.mark.parametrize(
    ("X", "cause"),
    [([[1, -1]], "negative"), ([[1, np.nan]], "NaN"), ([[1, 2, 3]], "length 2"), ([1, 2], "shape")],
)
@pytest.mark.parametrize("compare", [chi2_distances, intersections])
def test_bad_vectors_are_refused_with_their_cause(compare, X, cause):
    with pytest.raises(WorkbenchError, match=cause):
        compare(np.array(X), np.ones((3, 2)))

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import KernelPCA
from sklearn.metrics.pairwise import rbf_kernel

from workbench.learn.basis import kernel_basis, project


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("n", [50, 700])
def test_coordinates_match_kernel_pca(n, dtype):
    K = rbf_kernel(np.random.default_rng(0).normal(size=(n, 6)), gamma=0.1)
    basis = kernel_basis(K.astype(dtype), 27)
    assert basis.shape == (n, 27)
    assert basis.dtype == np.float32
    np.testing.assert_allclose(basis.T @ K @ basis, np.eye(27), atol=1e-4)
    expected = KernelPCA(27, kernel="precomputed").fit_transform(K)
    np.testing.assert_allclose(project(K, basis).var(axis=0), expected.var(axis=0), rtol=0.02)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("n", [8, 700])
def test_a_linear_kernel_gives_its_features_back_with_no_column_for_the_mean(n, dtype):
    X = np.random.default_rng(0).normal(size=(n + 20, 3)) * [3, 1, 0.2] + 4
    rows = (X @ X[:n].T).astype(dtype)
    basis = kernel_basis(rows[:n], 64)
    assert basis.shape == (n, 3)
    np.testing.assert_allclose(pdist(project(rows, basis)), pdist(X), atol=2e-3)


@pytest.mark.parametrize("n", [1, 5, 700])
@pytest.mark.parametrize("value", [0, 0.3])
def test_a_constant_kernel_has_no_coordinates(n, value):
    assert kernel_basis(np.full((n, n), value, np.float32), 16).shape == (n, 0)

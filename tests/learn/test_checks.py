import numpy as np
import pytest
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel

from workbench import WorkbenchError
from workbench.learn import checks

pytestmark = pytest.mark.filterwarnings("error")


def features(n):
    return np.random.default_rng(0).normal(size=(n, 5))


def check(K):
    checks.check_training_kernels(["shape"], [K], len(K))


def test_lists_dicts_and_stacks_give_the_same_matrices():
    a, b = np.random.default_rng(0).random((2, 4, 3), dtype=np.float32)
    for K in ([a, b], {"a": a, "b": b}, np.dstack([a, b]), [a.tolist(), b.tolist()]):
        np.testing.assert_array_equal(checks.as_kernels(K)[1], [a, b])
    names, matrices = checks.as_kernels({"a": a, "b": b})
    assert names == ("a", "b")
    assert matrices[0] is a
    assert checks.as_kernels(np.dstack([a, b]))[1][0].dtype == np.float32


@pytest.mark.parametrize("K", [[], {}, None, np.ones(3), [np.ones(3)], [[["a"]]], "colour"])
def test_what_is_no_matrix_is_refused(K):
    with pytest.raises(WorkbenchError):
        checks.as_kernels(K)


@pytest.mark.parametrize("n", [20, 600])
def test_rounding_is_accepted(n):
    X = features(n)
    for K in (X @ X.T, rbf_kernel(X, gamma=0.02)):
        check(K.astype(np.float32))
        check(K.round(3))
        check(K + 1e-6 * np.random.default_rng(1).normal(size=K.shape))


@pytest.mark.parametrize("n", [20, 600])
def test_faults_are_named_even_in_one_entry(n):
    good = rbf_kernel(features(n), gamma=0.02)
    with pytest.raises(WorkbenchError, match="'shape' is indefinite"):
        check(euclidean_distances(features(n)))
    for rows, columns, value, message in [
        (3, 17, np.nan, "holds NaN or infinity, first at row 3, column 17"),
        (3, 17, -np.inf, "holds NaN or infinity"),
        (3, n - 1, 0.0, "is not symmetric"),
        ([3, n - 1], [n - 1, 3], 3.0, "is indefinite"),
    ]:
        K = good.copy()
        K[rows, columns] = value
        with pytest.raises(WorkbenchError, match=f"'shape' {message}"):
            check(K)


@pytest.mark.parametrize("n", [20, 600])
def test_useless_kernels_are_named_in_a_warning(n):
    for K in (np.ones((n, n)), np.zeros((n, n))):
        with pytest.warns(checks.KernelWarning, match="'shape' is constant"):
            check(K)
    with pytest.warns(checks.KernelWarning, match="'shape' is nearly the identity"):
        check(rbf_kernel(features(n), gamma=50))


def test_query_dicts_are_put_in_the_fitted_order():
    a, b = np.zeros((2, 3)), np.ones((2, 3))
    matrices = checks.check_query_kernels({"b": b, "a": a}, ("a", "b"), 3)
    np.testing.assert_array_equal(matrices, [a, b])


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (["cow", "cow"], "only one class, 'cow'"),
        ([], "no class"),
        ([0, 1, np.nan], "NaN"),
        (["cow", None], "missing"),
        (np.eye(3), "one label for each item"),
    ],
)
def test_unusable_labels_are_refused(y, message):
    with pytest.raises(WorkbenchError, match=message):
        checks.encode_labels(y)


def test_feature_variance_is_that_of_the_features():
    X = features(30) + 2
    assert checks.feature_variance(X @ X.T) == pytest.approx(X.var(axis=0).sum())
    assert checks.feature_variance(np.full((4, 4), 0.3)) == 1

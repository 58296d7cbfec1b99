import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel

from workbench import WorkbenchError
from workbench.learn import checks

pytestmark = pytest.mark.filterwarnings("error")


def features(n):
    return np.random.default_rng(0).normal(size=(n, 5))


def check(K):
    checks.check_training_kernels(["shape"], [K], len(K))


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


def test_an_eigenvalue_is_refused_just_beyond_what_rounding_explains():
    K = np.pad(rbf_kernel(features(20), gamma=0.02), (0, 5))
    K[20:, 20:] = 1
    allowed = 1e-3 * np.sqrt(25)
    spoiler = np.outer(*[np.r_[np.zeros(23), 1, -1]] * 2) / 2
    check(K - 0.98 * allowed * spoiler)
    with pytest.raises(WorkbenchError, match=r"an eigenvalue of -0\.0051 "):
        check(K - 1.02 * allowed * spoiler)


def test_noise_is_judged_against_the_largest_entry_wherever_it_is():
    with pytest.raises(WorkbenchError, match="is indefinite"):
        check(np.array([[0, 100], [100.01, 0]]))


@pytest.mark.parametrize("n", [20, 600])
def test_useless_kernels_are_named_in_a_warning(n):
    for K in (np.ones((n, n)), np.zeros((n, n))):
        with pytest.warns(checks.KernelWarning, match="'shape' is constant"):
            check(K)
    with pytest.warns(checks.KernelWarning, match="'shape' is nearly the identity"):
        check(rbf_kernel(features(n), gamma=50))


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (["cow", "cow"], "only one class, 'cow'"),
        ([], "no class"),
        ([0, 1, np.nan], "NaN"),
        (["cow", None], "missing"),
        ([0.5, 1.5, 0.5], "continuous"),
        (np.array([0.5, 1, 2], object), "continuous"),
        ([0, 1, np.inf], "continuous"),
        (pd.Series(["cow", pd.NA, "sky"], dtype="string"), "missing"),
        (np.eye(3), "one label for each item"),
    ],
)
def test_unusable_labels_are_refused(y, message):
    with pytest.raises(WorkbenchError, match=message):
        checks.encode_labels(y)


@pytest.mark.parametrize("dtype", [float, object])
def test_whole_numbers_are_classes_in_any_type(dtype):
    assert checks.encode_labels(np.array([7, 2, 7], dtype))[1].tolist() == [1, 0, 1]


def test_feature_variance_is_that_of_the_features():
    X = features(30) + 2
    assert checks.feature_variance(X @ X.T) == pytest.approx(X.var(axis=0).sum())
    found = checks.check_training_kernels(["shape"], [X @ X.T], 30)
    assert found == [checks.feature_variance(X @ X.T)]
    assert checks.feature_variance(np.full((4, 4), 0.3)) == 1

"""A study's MKLMNN and SKM are the estimators, on the kernels that `kernel_matrices` gives."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel

from tests.study.plain import plain_study
from workbench import MKLMNN, SKM, dataset_from_arrays, kernel_matrices
from workbench.inspection.weights import point_weights


def hard_table(n, precomputed):
    """Overlapping classes of unequal sizes, in groups of three: any difference shows."""
    rng, groups = np.random.default_rng(0), np.arange(n) // 3
    y = np.array([0, 0, 0, 1, 1, 2])[groups % 6]
    views = {name: rng.normal(size=(n, 8)) + 1.5 * np.eye(8)[y] for name in ("a", "b")}
    if precomputed:
        views = {name: rbf_kernel(X, gamma=0.1) for name, X in views.items()}
    return dataset_from_arrays(views, y, groups=groups)


def both(data, estimator, **settings):
    given = kernel_matrices(data, seed=settings.get("seed", 0))
    estimator.fit(given.train, given.y_train, given.groups)
    result = plain_study(data).run(model=type(estimator).__name__.lower(), **settings)
    assert 0.5 < result.metrics["accuracy"] < 0.95
    np.testing.assert_array_equal(estimator.predict(given.test), result.probabilities.argmax(1))
    return result, estimator.predict_proba(given.test)


def test_they_agree_at_each_rank_on_kernels_of_features():
    """With over 288 training items, the leading axes of a kernel are found approximately."""
    data, estimator = hard_table(450, precomputed=False), MKLMNN()
    result, expected = both(data, estimator, n_axes=estimator.rank)
    assert len(estimator.embedding_) > 288
    np.testing.assert_allclose(result.probabilities, expected, atol=1e-4)
    np.testing.assert_allclose(point_weights(result), estimator.point_weights_.T, rtol=1e-3)
    for rank, axes in ((20, {"n_axes": 20}), (256, {})):  # 256 is a study's default
        result, expected = both(data, MKLMNN(rank=rank, tol=0.2), tol=0.2, **axes)
        np.testing.assert_allclose(result.probabilities, expected, atol=0.01)
    # A study takes a computed kernel's variance from a matrix that is rounded otherwise.
    result, expected = both(data, SKM())
    np.testing.assert_allclose(result.probabilities, expected, atol=0.02)


@pytest.mark.parametrize(
    ("estimator", "settings"),
    [
        (MKLMNN("diagonal"), {"structure": "diagonal"}),
        (
            MKLMNN(n_neighbors=3, n_impostors=9, n_votes=5, beta=2, gamma=1, random_state=1),
            {"n_neighbors": 3, "n_impostors": 9, "n_votes": 5, "beta": 2, "gamma": 1, "seed": 1},
        ),
        (
            MKLMNN(normalize=None, calibration=None, balance_votes=False, tol=0.2),
            {"normalize": False, "calibrate": False, "tol": 0.2},
        ),
        (SKM(), {}),
        (SKM(C=1, p=2, normalize=None), {"C": 1, "p": 2, "normalize": False}),
        (SKM(solver="smo", probabilities="platt"), {"solver": "smo", "svm_probabilities": "platt"}),
    ],
)
def test_other_settings_agree_on_precomputed_kernels(estimator, settings):
    if isinstance(estimator, MKLMNN):
        settings = settings | {"n_axes": estimator.rank}
    result, expected = both(hard_table(120, precomputed=True), estimator, **settings)
    np.testing.assert_allclose(result.probabilities, expected, atol=1e-4)

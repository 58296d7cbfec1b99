"""The learners' paths for many items, against a general solver and the paths for few."""

import tracemalloc

import cvxpy as cp
import numpy as np
import pytest
from scipy.spatial.distance import pdist

from workbench.base.errors import WorkbenchError
from workbench.learn.calibration import best_multiple
from workbench.learn.mklmnn import find_neighbours
from workbench.learn.mklmnn.truncation import widest_columns
from workbench.learn.skm import decision_values, solve_one_vs_rest


def views(n, n_classes=2, seed=0):
    """A good view, a weak one and one of noise, far from the origin."""
    rng = np.random.default_rng(seed)
    y = rng.integers(n_classes, size=n)
    shapes = (4, 1.0), (3, 0.3), (5, 0.0)
    return [
        3 + rng.normal(size=(n, d)) + s * rng.normal(size=(n_classes, d))[y] for d, s in shapes
    ], y


@pytest.mark.parametrize("p", [1, 1.5, 4])
@pytest.mark.parametrize("C", [0.02, 1])
def test_skm_on_coordinates_reaches_the_optimum_and_its_gap_is_true(p, C):
    X, y = views(120)
    signs, d = 2 * y - 1, np.array([1, 0.5, 2])
    normals, b = [cp.Variable(each.shape[1]) for each in X], cp.Variable()
    norms = cp.hstack([scale * cp.norm(w) for scale, w in zip(d, normals, strict=True)])
    outputs = sum(each @ w for each, w in zip(X, normals, strict=True)) + b
    loss = C * cp.sum(cp.pos(1 - cp.multiply(signs, outputs)))
    optimum = cp.Problem(cp.Minimize(cp.pnorm(norms, 2 * p / (p + 1)) ** 2 / 2 + loss)).solve()

    found = solve_one_vs_rest(X, y, 2, C=C, d=d, p=p, tol=1e-3, on_coordinates=True)
    assert found.gap[0] <= 1e-3
    assert found.objective[0] * (1 - found.gap[0]) - 1e-4 <= optimum <= found.objective[0] + 1e-4
    decisions = decision_values([each @ each.T for each in X], found)[:, 0]
    assert decisions == pytest.approx(outputs.value, abs=0.2)


@pytest.mark.parametrize(
    "options", [{}, {"fixed_weights": [1, 0, 2]}, {"class_weight": "balanced"}]
)
def test_it_agrees_with_the_solver_on_whole_kernels(options):
    X, y = views(200, 3)
    folds = np.where(np.arange(200) < 50, 0, -1)
    options = options | {"C": 0.3, "tol": 1e-3, "folds": folds}
    whole = solve_one_vs_rest([each @ each.T for each in X], y, 4, **options)  # one class is absent
    found = solve_one_vs_rest(X, y, 4, on_coordinates=True, **options)
    assert found.objective == pytest.approx(whole.objective, rel=2e-3)
    assert found.kernel_weights == pytest.approx(whole.kernel_weights, abs=0.05)
    assert np.corrcoef(found.held_out.ravel(), whole.held_out.ravel())[0, 1] > 0.97


def test_skm_learns_from_a_hundred_thousand_items_in_little_memory():
    X, y = views(100_000)
    solve_one_vs_rest([each[:50] for each in X], y[:50], 2, on_coordinates=True)  # compiles
    tracemalloc.start()
    found = solve_one_vs_rest(X, y, 2, C=0.01, on_coordinates=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500 * len(y)
    assert found.gap[0] <= 0.01
    assert found.kernel_weights[0].argsort().tolist() == [2, 1, 0]


@pytest.mark.parametrize("spoil", [lambda X: X[:-1], lambda X: X * np.nan])
def test_faulty_coordinates_are_refused(spoil):
    X, y = views(20)
    with pytest.raises(WorkbenchError, match="coordinates"):
        solve_one_vs_rest([spoil(each) for each in X], y, 2, on_coordinates=True)


def test_approximate_neighbours_are_of_the_right_class_and_mostly_the_nearest():
    X, y = views(15_000)
    exact, rough = (find_neighbours(X[0], y, None, 3, 5, approximate=a) for a in (False, True))
    targets, impostors = rough
    assert (y[targets] == y[:, None]).all()
    assert (y[impostors] != y[:, None])[impostors >= 0].all()
    assert 0.9 < np.mean(np.hstack(exact) == np.hstack(rough)) < 1


def test_the_narrowest_dimensions_are_dropped_whichever_kernel_has_them():
    rng = np.random.default_rng(0)
    points = [rng.normal(size=(400, 3)) for _ in range(2)]
    turn = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    factors = [np.diag([5, 0, 3]) @ turn, np.diag([0, 0.01, 4]) @ turn]
    kept = widest_columns(factors, points, 3)
    assert [each.shape for each in kept] == [(3, 2), (3, 1)]
    before, after = (np.hstack([*map(np.matmul, points, each)]) for each in (factors, kept))
    assert pdist(after) == pytest.approx(pdist(before), abs=0.01)


@pytest.mark.parametrize(("separation", "expected"), [(0.3, 0.0), (30, 1.0)])
def test_a_prior_is_weakened_only_where_it_would_silence_a_class(separation, expected):
    y = np.arange(200) % 2
    decisions = separation * (2.0 * y[:, None] - 1)
    assert best_multiple(decisions, y, np.log([0.9, 0.1]), np.array([0.9, 0.1])) == expected

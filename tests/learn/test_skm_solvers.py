import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from workbench import Study, dataset_from_arrays
from workbench.base.progress import Cancelled
from workbench.learn.skm import (
    decision_parts,
    decision_values,
    responses,
    schedule,
    solve_one_vs_rest,
    svm,
)
from workbench.learn.skm.problem import Problem

D = np.array([1.0, 0.7, 1.5, 6.0])


def views(n=40, n_classes=2, seed=0):
    rng = np.random.default_rng(seed)
    y = np.arange(n) % n_classes
    features = [rng.normal(size=(n, 3)) + shift * y[:, None] for shift in (0.8, 0.6, 1.0, 0)]
    return [rbf_kernel(X, gamma=0.3).astype(np.float32) for X in features], y


def primal_optimum(kernels, y, C, d, p):
    """(P) on explicit features: its value, and the η that its block norms imply."""
    spectra = [np.linalg.eigh(K.astype(float)) for K in kernels]
    features = [vectors * np.sqrt(values.clip(0)) for values, vectors in spectra]
    w, b = cp.Variable((len(kernels), len(y))), cp.Variable()
    norms = cp.Variable(len(kernels), nonneg=True)
    outputs = sum(F @ w[j] for j, F in enumerate(features)) + b
    loss = cp.sum(cp.pos(1 - cp.multiply(2 * y - 1, outputs)))
    size = cp.pnorm(norms, 2 * p / (p + 1))
    cones = [cp.multiply(d, cp.norm(w, axis=1)) <= norms]
    value = cp.Problem(cp.Minimize(cp.square(size) / 2 + C * loss), cones).solve(cp.CLARABEL)
    return value, (norms.value.clip(0) / size.value) ** (2 / (p + 1))


@pytest.mark.parametrize("C", [0.3, 20])
@pytest.mark.parametrize(
    ("solver", "p"), [("newton", 1), ("smo", 1), ("newton", 1.25), ("newton", 3)]
)
def test_reaches_cvxpys_optimum_and_the_gap_bounds_the_error(solver, p, C):
    kernels, y = views()
    optimum, weights = primal_optimum(kernels, y, C, D, p)
    for tol in (0.3, 0.01, 1e-3 if solver == "smo" else 1e-6):
        found = solve_one_vs_rest(kernels, y, 2, C=C, d=D, p=p, solver=solver, tol=tol)
        assert -1e-6 <= 1 - optimum / found.objective[0] <= found.gap[0] + 1e-6
        assert found.gap[0] <= tol
    np.testing.assert_allclose(found.kernel_weights[0], weights, atol=0.01)
    assert np.linalg.norm(found.kernel_weights[0], p) == pytest.approx(1)
    assert np.array_equal(found.kernel_weights[0] == 0, (weights < 1e-5) & (p == 1))


@pytest.mark.parametrize("class_weight", [None, [3.0, 0.5], "balanced"])
@pytest.mark.parametrize("mix", [[1.0], [0.5, 0, 2, 0.25]])
def test_one_kernel_or_a_fixed_mix_is_an_svm(mix, class_weight):
    kernels, y = views(n=300, n_classes=3)
    kernels, y = kernels[: len(mix)], (y == 2).astype(int)
    fixed = mix if len(mix) > 1 else None
    found = solve_one_vs_rest(
        kernels, y, 2, C=2, tol=1e-6, fixed_weights=fixed, class_weight=class_weight
    )
    K = np.tensordot(mix, kernels, 1)
    by_label = dict(enumerate(class_weight)) if isinstance(class_weight, list) else class_weight
    svc = SVC(C=2, kernel="precomputed", tol=1e-7, class_weight=by_label).fit(K, y)
    decisions = decision_values(kernels, found)[:, 0]
    np.testing.assert_allclose(decisions, svc.decision_function(K), atol=2e-3)


def test_a_small_c_converges_with_more_violators_than_a_working_set_takes():
    kernels, y = views(n=600, n_classes=4)
    found = solve_one_vs_rest(kernels, y, 4, C=0.003)
    assert found.gap.max() <= 0.01
    assert max(len(each.gap) for each in found.history) < 100  # the limit on steps


def test_held_out_decisions_are_those_of_an_svm_that_never_saw_the_fold():
    kernels, y = views(n=200)
    held = np.arange(200) < 40
    found = solve_one_vs_rest(kernels, y, 2, C=10, folds=np.where(held, 0, -1))
    K = np.tensordot(found.mixing[0], kernels, 1)[:, ~held]
    expected = SVC(C=10, kernel="precomputed").fit(K[~held], y[~held]).decision_function(K[held])
    assert np.abs(found.held_out[:, 0] - expected).mean() < 0.1
    assert np.abs(decision_values(kernels, found)[held, 0] - expected).mean() > 0.2


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 10**6),
    n=st.integers(3, 50),
    ranks=st.lists(st.integers(1, 60), min_size=1, max_size=5),
    C=st.sampled_from([0.01, 1, 100]),
    p=st.sampled_from([1, 1.1, 2]),
)
def test_any_problem_ends_feasible_and_within_tol(seed, n, ranks, C, p):
    rng = np.random.default_rng(seed)
    features = [rng.normal(size=(n, rank)) / np.sqrt(rank) for rank in ranks]
    kernels, y = [(F @ F.T).astype(np.float32) for F in features], np.arange(n) % 3
    found = solve_one_vs_rest(kernels, y, 3, C=C, p=p)
    signs = np.where(y == np.arange(3)[:, None], 1, -1)
    alpha = found.dual_coef * signs
    assert 0 <= alpha.min() <= alpha.max() <= C
    np.testing.assert_allclose(found.dual_coef.sum(axis=1), 0, atol=1e-8 * C)
    np.testing.assert_allclose(np.linalg.norm(found.kernel_weights, p, axis=1), 1)
    assert found.gap.max() <= 0.01
    assert [history.gap[-1] for history in found.history] == list(found.gap)


def test_a_warm_start_changes_the_route_and_not_the_answer():
    kernels, y = views(n=90, n_classes=3)
    cold = solve_one_vs_rest(kernels, y, 3, tol=1e-4)
    again = solve_one_vs_rest(kernels, y, 3, start=cold)
    assert [len(history.gap) for history in again.history] == [1, 1, 1]
    for subset, C in ((kernels[:2], 10), (kernels, 500), (kernels[1:], 0.1)):
        start = solve_one_vs_rest(subset, y, 3, C=C)
        warm = solve_one_vs_rest(kernels, y, 3, tol=1e-4, start=start)
        np.testing.assert_allclose(warm.objective, cold.objective, rtol=1e-4)


def test_lanes_and_slices_do_not_change_a_bit(monkeypatch):
    kernels, y = views(n=90, n_classes=5)
    monkeypatch.setattr(schedule, "_SLICE_SECONDS", 0)
    found = []
    for lanes in (1, 3):
        monkeypatch.setattr(schedule, "thread_count", lambda lanes=lanes: lanes)
        found.append(solve_one_vs_rest(kernels, y, 5).dual_coef)
    assert np.array_equal(*found)


@pytest.mark.parametrize("options", [{}, {"p": 2}, {"fixed_weights": np.eye(4)[[0, 0, 1, 2, 1]]}])
@pytest.mark.parametrize(
    ("module", "limit", "value"),
    [
        (responses, "_MOST_ENTRIES", 0),
        (responses, "_BAND_ENTRIES", 500),
        (svm, "_MOST_INHERITED", 0),
    ],
)
def test_sharing_work_among_classes_does_not_change_a_bit(
    monkeypatch, module, limit, value, options
):
    kernels, y = views(n=90, n_classes=5)
    options = options | {"folds": np.arange(90) % 3}
    shared = solve_one_vs_rest(kernels, y, 5, **options)
    monkeypatch.setattr(module, limit, value)
    apart = solve_one_vs_rest(kernels, y, 5, **options)
    for name in ("dual_coef", "kernel_weights", "gap", "held_out"):
        assert np.array_equal(getattr(shared, name), getattr(apart, name))


def test_problems_that_take_turns_get_their_own_products_from_one_pass(monkeypatch):
    kernels, _ = views()
    rng = np.random.default_rng(0)
    coefs = [rng.normal(size=40) * (rng.permutation(40) < size) for size in (0, 1, 2, 3, 4, 7, 40)]
    passes, add = [], responses.add_rows_for_many
    monkeypatch.setattr(responses, "add_rows_for_many", lambda *a: passes.append(1) or add(*a))
    monkeypatch.setattr(responses, "_BAND_ENTRIES", 200)
    monkeypatch.setattr(schedule, "thread_count", lambda: 1)
    batch, found = responses.Batch(), []

    def work(coef):
        found.append((yield from batch.multiply(kernels, np.ones(4), coef)))

    list(schedule.in_turns(map(work, coefs), len(coefs), batch.is_full))
    np.testing.assert_allclose(found, np.einsum("jqn,cn->cjq", kernels, coefs), atol=1e-12)
    assert len(passes) == len(kernels)


def test_the_intercept_is_the_middle_of_those_with_the_least_loss():
    rng = np.random.default_rng(0)
    for n in [*range(2, 40)] * 5:
        signs = np.r_[1.0, -1, rng.choice([1, -1], n - 2)]
        limits = 0.1 * signs * np.r_[1, 1, rng.integers(0, 3, n - 2)]  # 0 is an item held out
        problem = Problem([], np.ones(0), signs, np.minimum(limits, 0), np.maximum(limits, 0))
        residuals = rng.normal(size=n).round(1)
        losses = np.maximum(limits * (residuals - residuals[:, None]), 0).sum(axis=1)
        best = residuals[losses < losses.min() + 1e-9]
        assert problem.best_intercept(residuals) == pytest.approx((best.min() + best.max()) / 2)


def test_the_callback_can_cancel_inside_a_single_problem(monkeypatch):
    monkeypatch.setattr(schedule, "_SLICE_SECONDS", 0)

    def cancel_midway(step):
        if step.fraction == 0 and step.gap < 1:
            raise Cancelled

    with pytest.raises(Cancelled):
        solve_one_vs_rest(*views(), 2, callback=cancel_midway)


def test_decisions_split_by_kernel_and_an_absent_class_never_wins():
    kernels, y = views(n_classes=3)
    found = solve_one_vs_rest(kernels, y, 4, d=D)
    expected = np.einsum("cj,jqn,cn->jqc", found.kernel_weights / D**2, kernels, found.dual_coef)
    np.testing.assert_allclose(decision_parts(kernels, found), expected, atol=1e-4)
    assert np.all(decision_values(kernels, found)[:, 3] == -1)


def test_the_solver_gives_up_where_rounding_hides_all_that_is_left_to_gain(monkeypatch):
    items = np.arange(30)
    size = items % 2 + items / 50
    table = dataset_from_arrays(np.c_[items % 2, size], items % 3)
    rounds, ascend = [], svm.ascend
    monkeypatch.setattr(svm, "ascend", lambda *given: rounds.append(1) or ascend(*given))
    result = Study(table).run(view_kernels="cosine,hellinger", C=1, p=2)
    assert len(rounds) < 500
    assert result.model.convergence.gap < 0.01

"""The plain solvers, held against CVXPY and against the objective written out in NumPy."""

import os
import subprocess
import sys
from functools import cache

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import rbf_kernel

from workbench.learn.mklmnn import (
    find_neighbours,
    find_neighbours_in_kernel,
    solve_diagonal,
    solve_full,
    solve_subgradient,
)
from workbench.learn.mklmnn.descent import evaluate_smoothed
from workbench.learn.mklmnn.diagonal import Columns, DiagonalStructure
from workbench.learn.mklmnn.full import FullStructure
from workbench.learn.mklmnn.triplets import Triplets

STRUCTURES = ["full", "diagonal"]


class Problem:
    def __init__(self, structure, seed=0, n=36, n_classes=3, width=4, beta=0.7, gamma=0.5):
        rng = np.random.default_rng(seed)
        y = np.minimum(np.arange(n) % n_classes, np.arange(n)[::-1])
        y[0] = n_classes  # a class of one, so that there is padding
        views = [
            strength * rng.normal(size=(n_classes + 1, width))[y] + rng.normal(size=(n, width))
            for strength in (1.2, 0.5)
        ]
        self.is_full, self.beta, self.gamma = structure == "full", beta, gamma
        self.features = views if self.is_full else [rbf_kernel(each) for each in views]
        self.neighbours = targets, impostors = find_neighbours(np.hstack(views), y, None, 3, 5)
        pairs = [(i, j) for i in range(n) for j in targets[i] if j >= 0]
        self.pairs = np.array(pairs).T
        self.triplets = np.array([(i, j, k) for i, j in pairs for k in impostors[i] if k >= 0]).T

    def solve(self, solver=None, **options):
        if solver and not self.is_full:
            options["traces"] = [K.diagonal() for K in self.features]
        solver = solver or (solve_full if self.is_full else solve_diagonal)
        return solver(self.features, *self.neighbours, beta=self.beta, gamma=self.gamma, **options)

    def cost(self, metrics):
        """Algorithm 3, for a matrix W or its diagonal for each kernel."""

        def distance(a, b):
            steps = [(F[a] - F[b], W) for F, W in zip(self.features, metrics, strict=True)]
            if self.is_full:
                return sum(cp.sum(cp.multiply(step @ W, step), axis=1) for step, W in steps)
            return sum(step**2 @ w for step, w in steps)

        i, j, k = self.triplets
        trace = sum(cp.trace(W) if self.is_full else cp.sum(W) for W in metrics)  # K[i, i] = 1
        hinge = cp.sum(cp.pos(1 + distance(i, j) - distance(i, k)))
        return cp.sum(distance(*self.pairs)) + self.beta * hinge + self.gamma * trace

    def cost_of(self, step):
        if self.is_full:
            return self.cost([L.astype(float) @ L.T for L in step.factors]).value
        return self.cost(step.weights).value

    def optimum(self):
        size = self.features[0].shape[1]
        metrics = [
            cp.Variable((size, size), PSD=True) if self.is_full else cp.Variable(size, nonneg=True)
            for _ in self.features
        ]
        return cp.Problem(cp.Minimize(self.cost(metrics))).solve(cp.CLARABEL)


@cache
def standard(structure):
    problem = Problem(structure)
    return problem, problem.optimum()


def assert_honest(problem, solution, optimum):
    assert solution.objective == pytest.approx(problem.cost_of(solution), rel=1e-4)
    assert 0 <= solution.gap <= 1
    for _, objective, gap in solution.history:
        assert objective >= optimum * (1 - 1e-4)  # margins are float32
        assert np.isnan(gap) or objective * (1 - gap) <= optimum * (1 + 1e-5)


@pytest.mark.parametrize("tol", [0.05, 1e-3, 1e-4])
@pytest.mark.parametrize("structure", STRUCTURES)
def test_the_optimum_is_reached_within_the_gap(structure, tol):
    problem, optimum = standard(structure)
    solution = problem.solve(tol=tol)
    assert solution.converged
    assert solution.gap <= tol
    assert_honest(problem, solution, optimum)


@pytest.mark.parametrize("structure", STRUCTURES)
@settings(derandomize=True, deadline=None, max_examples=15)
@given(
    seed=st.integers(0, 1000),
    n=st.integers(8, 30),
    n_classes=st.integers(2, 4),
    beta=st.sampled_from([0.01, 1, 100]),
    gamma=st.sampled_from([0.01, 1, 1000]),
)
@example(seed=779, n=8, n_classes=4, beta=100, gamma=1)
@example(seed=722, n=30, n_classes=3, beta=100, gamma=1)
def test_the_gap_is_honest_on_any_problem(structure, **recipe):
    problem = Problem(structure, **recipe)
    optimum, early, final = problem.optimum(), problem.solve(max_iter=3), problem.solve(tol=0.01)
    assert early.iteration <= 3
    assert final.converged == (final.gap <= 0.01)
    # Under a nearly hard margin the diagonal certificate can lag behind the objective.
    may_lag = structure == "diagonal" and problem.beta == 100
    assert final.converged or (may_lag and final.objective < 1.03 * optimum)
    assert_honest(problem, early, optimum)
    assert_honest(problem, final, optimum)


@pytest.mark.parametrize(("seed", "n", "n_classes"), [(895, 10, 2), (893, 8, 4), (570, 17, 2)])
def test_a_cheap_column_that_holds_up_a_margin_is_kept(seed, n, n_classes):
    problem = Problem("diagonal", seed, n, n_classes, beta=100, gamma=0.01)
    assert problem.solve(tol=0.01).objective == pytest.approx(problem.optimum(), rel=0.02)


@pytest.mark.parametrize("structure", STRUCTURES)
def test_the_subgradient_solver_reaches_the_same_optimum(structure):
    problem, optimum = standard(structure)
    solution = problem.solve(solve_subgradient, max_iter=3000)
    assert solution.objective < 1.05 * optimum
    assert solution.gap < 0.2
    assert_honest(problem, solution, optimum)


def test_columns_are_added_where_the_rank_is_too_low():
    problem = Problem("full", n=60, n_classes=8, width=6)
    solution = problem.solve(tol=1e-3, start=[np.ones((6, 1))] * 2)
    assert solution.factors[0].shape[1] > 2
    assert solution.converged
    assert_honest(problem, solution, problem.optimum())


@pytest.mark.parametrize("structure", STRUCTURES)
def test_the_gradient_matches_finite_differences(structure):
    problem = Problem(structure)
    triplets = Triplets(*problem.neighbours, problem.beta, problem.gamma)
    if problem.is_full:
        family = FullStructure(problem.features, np.arange(36), triplets)
        point = family.first_point([None, None])
    else:
        family = DiagonalStructure(Columns(problem.features, None, None, triplets), triplets)
        point = family.first_point(np.ones(72))
    gradient = evaluate_smoothed(family, triplets, 1.0, point).gradient
    steps = 0.01 * np.eye(len(point), dtype=point.dtype)
    ahead, behind = (
        np.array([evaluate_smoothed(family, triplets, 1.0, point + step).value for step in way])
        for way in (steps, -steps)
    )
    np.testing.assert_allclose((ahead - behind) / 0.02, gradient, atol=0.005 * abs(gradient).max())


def test_landmark_columns_and_scales_pose_the_problem_they_stand_for():
    problem = Problem("diagonal")
    problem.features = [K[:, :12] for K in problem.features]
    solution = solve_diagonal(
        [5 * K for K in problem.features],
        *problem.neighbours,
        self_similarities=[np.full(12, 5.0)] * 2,
        scales=[5, 5],
        beta=problem.beta,
        gamma=problem.gamma,
        tol=1e-3,
    )
    assert solution.converged
    assert_honest(problem, solution, problem.optimum())


@pytest.mark.parametrize("structure", STRUCTURES)
def test_a_warm_start_resumes_and_may_lack_a_kernel(structure):
    problem, optimum = standard(structure)
    cold = problem.solve(tol=1e-3)
    known = cold.factors if problem.is_full else list(cold.weights)
    assert problem.solve(start=known).history[0].objective == pytest.approx(cold.objective, 1e-4)
    partly = problem.solve(tol=1e-3, start=[None, known[1]])
    assert partly.converged
    assert_honest(problem, partly, optimum)


@pytest.mark.parametrize("solver", [None, solve_subgradient])
@pytest.mark.parametrize("structure", STRUCTURES)
def test_a_callback_can_replay_stop_and_cancel(structure, solver):
    problem, optimum = standard(structure)
    steps = []

    def keep(step):
        steps.append(step)
        return step.iteration == 25

    solution = problem.solve(solver, tol=0, callback=keep)
    assert [step.iteration for step in steps] == list(range(26))
    assert not solution.converged
    assert solution.objective == steps[-1].objective
    assert_honest(problem, solution, optimum)
    for step in steps[::5]:
        assert step.objective == pytest.approx(problem.cost_of(step), rel=1e-5)
    with pytest.raises(ZeroDivisionError):
        problem.solve(solver, callback=lambda step: 1 / (step.iteration - 2) > 0)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(2, 40), st.integers(1, 5), st.integers(1, 12), st.integers(1, 8))
def test_neighbours_are_the_nearest_that_are_allowed(n, n_classes, n_groups, k):
    rng = np.random.default_rng(n)
    X, y = rng.normal(size=(n, 3)), rng.integers(n_classes, size=n)
    groups = rng.integers(n_groups, size=n)
    found = find_neighbours(X, y, groups, k, k)
    np.testing.assert_array_equal(found, find_neighbours_in_kernel(X @ X.T, y, groups, k, k))
    for i, order in enumerate(cdist(X, X).argsort()):
        mates = [j for j in order if y[j] == y[i] and j != i]
        targets = [j for j in mates if groups[j] != groups[i]] or mates
        impostors = [j for j in order if y[j] != y[i]]
        assert found[0][i].tolist() == (targets + [-1] * k)[:k]
        assert found[1][i].tolist() == (impostors + [-1] * k)[:k]


FINGERPRINT = """
import hashlib, numpy as np
from workbench import MKLMNN
rng, y = np.random.default_rng(0), np.arange(1100) % 4
views = (rng.normal(size=(2, 1100, 20)) + np.eye(20)[y]).astype(np.float32)
K = [np.exp(np.einsum("ik,jk", X, X) / 40) for X in views]
for structure in ("full", "diagonal"):
    model = MKLMNN(structure, rank=32, n_impostors=10, tol=0.3).fit(K, y)
    print(model.objective_, hashlib.sha256(model.predict_proba(K).tobytes()).hexdigest())
"""


def test_results_do_not_depend_on_the_number_of_threads():
    def fingerprint(threads):
        limits = dict.fromkeys(["WORKBENCH_THREADS", "OPENBLAS_NUM_THREADS"], threads)
        return subprocess.check_output([sys.executable, "-c", FINGERPRINT], env=os.environ | limits)

    assert fingerprint("1") == fingerprint("3")

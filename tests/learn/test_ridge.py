"""Kernel ridge and its held-out loss, against scikit-learn, refits and finite differences."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_softmax
from scipy.stats import norm
from sklearn.linear_model import Ridge

from workbench.learn.ridge import (
    USUAL_TEMPERATURE,
    HeldOutLoss,
    RidgeProblem,
    estimated_shares,
    held_out_weights,
)


def dabs(seed, n_groups=8, n_classes=3):
    """Five items of each class in each group. One view has the class, and one names the dab."""
    rng = np.random.default_rng(seed)
    dab = np.repeat(np.arange(n_groups * n_classes), 5)
    labels, groups = dab % n_classes, dab // n_classes
    telling = np.eye(n_classes)[labels] + 0.5 * rng.normal(size=(len(dab), n_classes))
    memorising = rng.normal(size=(dab.max() + 1, 60))[dab]
    views = [(v - v.mean(axis=0)) / np.sqrt(v.var(axis=0).sum()) for v in (telling, memorising)]
    problem = RidgeProblem(labels, n_classes, rng.uniform(0.3, 2, len(dab)), 0.5)
    return problem, views, groups


@pytest.mark.parametrize("n_columns", [3, 200])
def test_the_solution_is_scikit_learns(n_columns):
    problem, _, _ = dabs(0)
    points = np.random.default_rng(1).normal(size=(len(problem.labels), n_columns))
    gram = points @ points.T
    peer = Ridge(alpha=0.5).fit(points, problem.targets, problem.weights)
    for dual, intercept in (problem.solve(gram), problem.solve_on(points)):
        np.testing.assert_allclose(dual.T @ points, peer.coef_, atol=1e-7)
        np.testing.assert_allclose(intercept, peer.intercept_, atol=1e-7)
        np.testing.assert_allclose(dual.sum(axis=0), 0, atol=1e-7)


def test_the_held_out_loss_is_that_of_refitting_without_each_group():
    problem, views, groups = dabs(2)
    mix, grams = np.array([0.3, 0.7]), [v @ v.T for v in views]
    points, outputs = (
        np.hstack([*map(np.multiply, views, mix**0.5)]),
        np.empty_like(problem.targets),
    )
    for held in np.equal.outer(np.unique(groups), groups):
        peer = Ridge(alpha=0.5).fit(points[~held], problem.targets[~held], problem.weights[~held])
        outputs[held] = peer.predict(points[held])
    own = log_softmax(outputs / 0.2, axis=1)[np.arange(len(groups)), problem.labels]
    expected = -8 * 3 * np.average(own, weights=problem.weights)
    assert HeldOutLoss(problem, grams, groups)(mix, 0.2)[0] == pytest.approx(expected, rel=1e-4)


def test_its_gradient_is_that_of_finite_differences():
    problem, views, groups = dabs(3)
    loss = HeldOutLoss(problem, [v @ v.T for v in views], groups)
    at = np.array([0.3, 0.7, np.log(0.2)])
    expected = sum(
        approx_fprime(at, lambda x: loss(x[:2], np.exp(x[2]))[0], h) for h in (0.01, -0.01)
    )
    _, by_mix, by_temperature = loss(at[:2], 0.2)
    np.testing.assert_allclose([*by_mix, by_temperature], expected / 2, rtol=0.02, atol=0.01)


@pytest.mark.parametrize("seed", range(3))
def test_a_kernel_that_only_memorises_loses_weight(seed):
    """The control: where a dab's own items may be learned from, the same kernel gains."""
    problem, views, groups = dabs(seed)
    rest = [v @ v.T for v in views], np.array([0.5, 0.5]), ["app", "ri"]
    honest, _ = held_out_weights(problem, rest[0], groups, *rest[1:])
    leaky, _ = held_out_weights(problem, rest[0], np.arange(len(groups)), *rest[1:])
    assert honest.sum() == pytest.approx(1)
    assert honest[1] < 0.3 < 0.5 < leaky[1]


def test_with_nothing_to_hold_out_the_start_is_kept():
    problem, views, groups = dabs(0)
    grams, start = [v @ v.T for v in views], np.array([0.2, 0.8])
    for lone in (0 * groups, problem.labels):  # one group, or one for each class
        weights, temperature = held_out_weights(problem, grams, lone, start, ["app", "ri"])
        assert (weights.tolist(), temperature) == ([0.2, 0.8], USUAL_TEMPERATURE)


def test_a_subsample_keeps_each_class_its_weight():
    problem, _, _ = dabs(0)
    part = problem.of(np.r_[0:7, 10:12])
    np.testing.assert_allclose(part.shares, problem.shares)
    assert part.weights.sum() == pytest.approx(problem.weights.sum())


def test_shares_are_found_where_counting_predictions_fails():
    labels = np.arange(4000) < 800
    values = np.random.default_rng(0).normal(2.0 * labels)
    likelihoods = norm.logpdf(values[:, None], [0, 2])
    assert likelihoods.argmax(axis=1).mean() > 0.28
    assert 0.2 < estimated_shares(likelihoods)[1] < 0.27  # a tenth of it stays even

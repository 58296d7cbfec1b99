"""Deciding for the class mean, and choosing C and p by it."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.metrics.pairwise import rbf_kernel

from workbench import SKM
from workbench.learn.class_mean import fit_for_class_mean, sure_gain
from workbench.learn.skm.search import choose_costs

GRIDS = {"C": (0.1, 1.0, 10.0, 100.0), "p": (1.0, 2.0)}


def test_the_threshold_is_that_of_balanced_logistic_regression():
    rng = np.random.default_rng(0)
    y = (rng.random(20_000) < 0.05).astype(int)
    decisions = rng.normal(size=(len(y), 1)) + 2 * y[:, None] - 1.5
    peer = LogisticRegression(class_weight="balanced", C=1e6).fit(decisions, y)
    offsets, temperature, _ = fit_for_class_mean(decisions, y)
    assert offsets == pytest.approx(peer.intercept_ / peer.coef_[0], abs=0.02)
    assert 1 / temperature == pytest.approx(peer.coef_[0, 0], rel=0.02)


def test_a_class_that_was_never_held_out_is_not_moved():
    decisions = np.random.default_rng(0).normal(size=(40, 3))
    assert fit_for_class_mean(decisions, np.arange(40) % 2 * 2).offsets[1] == 0


@pytest.mark.parametrize("probabilities", ["softmax", "platt"])
def test_a_rare_class_is_found_where_class_weights_alone_miss_it(probabilities):
    rng = np.random.default_rng(0)
    y = (np.arange(1500) % 20 == 0).astype(int)
    points = rng.normal(size=(1500, 60)) + 0.45 * y[:, None]
    K = rbf_kernel(points, points[:300], gamma=1 / 120)

    def score(**options):
        model = SKM(probabilities=probabilities, **options).fit(K[:300], y[:300])
        return balanced_accuracy_score(y[300:], model.predict(K[300:]))

    assert score(balance_classes=True) > score(class_weight="balanced") + 0.15


def test_even_classes_are_left_as_they_are():
    points, y = np.random.default_rng(0).normal(size=(40, 3)), np.arange(40) % 2
    K = rbf_kernel(points)
    on, off = (SKM(balance_classes=each).fit(K, y).predict_proba(K) for each in (True, False))
    assert (on == off).all()


def test_a_gain_is_cut_by_its_standard_errors():
    gains = np.random.default_rng(0).normal(1, 3, 100)
    expected = gains.mean() - 2 * gains.std() / 10
    assert sure_gain(gains, np.arange(100) % 2) == pytest.approx(expected)


def test_c_and_p_move_only_where_the_data_asks():
    rng = np.random.default_rng(0)
    points, items = rng.normal(size=(200, 2)), np.arange(200)
    rings = (np.linalg.norm(points, axis=1) > 1.2).astype(int)
    assert choose_costs([rbf_kernel(points, gamma=0.01)], rings, items, GRIDS)["C"] > 1
    noise = [rbf_kernel(rng.normal(size=(200, 8))) for _ in range(12)]
    assert choose_costs([rbf_kernel(points), *noise], rings, items, GRIDS)["p"] == 1
    assert choose_costs(noise[:1], rings, items, GRIDS) == {"C": 1, "p": 2}

import numpy as np
import pytest
from scipy.special import softmax

from workbench.learn.calibration import fit_temperature, held_out_folds, probabilities


def test_recovers_the_temperature_that_drew_the_labels():
    rng = np.random.default_rng(0)
    decisions = rng.normal(size=(5000, 6))
    y = (decisions / 0.4 + rng.gumbel(size=decisions.shape)).argmax(axis=1)
    assert fit_temperature(decisions, y) == pytest.approx(0.4, rel=0.05)
    np.testing.assert_allclose(probabilities(decisions, 0.4), softmax(decisions / 0.4, axis=1))


def test_a_faultless_sample_gives_laplaces_rule_and_not_certainty():
    decisions, y = np.array([[-1.0], [1.0]] * 4), np.array([0, 1] * 4)
    chances = probabilities(decisions, fit_temperature(decisions, y))
    np.testing.assert_allclose(chances[np.arange(8), y], 9 / 10, atol=1e-3)


def test_folds_keep_groups_whole_and_never_take_a_whole_class():
    groups = np.arange(600) // 3
    y = np.random.default_rng(0).integers(4, size=600)
    y[:2] = 4
    folds = held_out_folds(y, groups, enough=200)
    assert np.all(np.ptp(folds.reshape(-1, 3), axis=1) == 0)
    assert set(folds) == {-1, 0, 1}
    assert np.all(folds[:3] == -1)

"""The corrected resampled t, against other statements of it and against simulation."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import balanced_accuracy_score

from tests.scoring.fold_coverage import coverage
from workbench.scoring.folds import corrected_interval, score_folds

SCORES = np.array([0.71, 0.80, 0.78, 0.69, 0.85, 0.74, 0.77, 0.82, 0.73, 0.79])


def test_it_is_students_interval_widened_by_the_overlap():
    plain = stats.ttest_1samp(SCORES, 0).confidence_interval()
    unwidened = corrected_interval(SCORES, 0)
    assert (unwidened.low, unwidened.high) == pytest.approx(plain)
    found = corrected_interval(SCORES, 1 / 4)
    assert (found.high - found.low) / (plain.high - plain.low) == pytest.approx(np.sqrt(1 + 10 / 4))


def test_it_is_the_posterior_of_folds_with_equal_correlations():
    """Benavoli and others' correlated t, by generalised least squares on the whole covariance."""
    count, correlation = len(SCORES), 1 / 5
    inverse = np.linalg.inv(correlation + (1 - correlation) * np.eye(count))
    mean = (inverse @ SCORES).sum() / inverse.sum()
    variance = (SCORES - mean) @ inverse @ (SCORES - mean) / (count - 1) / inverse.sum()
    found = corrected_interval(SCORES, 1 / 4)
    expected = stats.t.interval(0.95, count - 1, mean, np.sqrt(variance))
    assert (found.low, found.high) == pytest.approx(expected)


def test_perfect_folds_get_clopper_and_pearsons_interval():
    found = corrected_interval(np.ones(15), 1 / 4, size=40)
    assert (found.low, found.high) == pytest.approx(stats.binomtest(40, 40).proportion_ci())


def test_the_ends_stay_within_the_scores_range():
    found = corrected_interval(np.array([-0.9, 0.9, 0.2]), 1 / 2, bounds=(-1, 1))
    assert (found.low, found.high) == (-1, 1)
    assert np.isnan(corrected_interval(np.array([0.5]), 1 / 4, size=10).low)


def test_folds_of_one_item_are_scored_together():
    truth = np.repeat([0, 1], [30, 10])
    said = np.where(np.isin(np.arange(40), [0, 1, 2, 30, 31, 32, 33]), 1 - truth, truth)
    scores = score_folds(truth[:, None], np.eye(2)[said][:, None], 1 / 39, np.array([30, 10]))
    found = scores.intervals().overall
    assert found["accuracy"].value == pytest.approx(balanced_accuracy_score(truth, said))
    assert found["roc_auc"].value == pytest.approx(0.75)
    plain = corrected_interval((truth == said).astype(float), 1 / 39)
    assert found["overall_accuracy"].low == pytest.approx(plain.low)


def test_a_class_that_one_fold_tests_has_a_score_and_no_interval():
    truths = [np.array([0, 1, 2]), np.array([0, 1]), np.array([0, 1])]
    scores = score_folds(truths, [np.eye(3)[each] for each in truths], 1 / 2, np.array([3, 3, 1]))
    found = scores.intervals().by_class["accuracy"]
    assert found.value.tolist() == [1, 1, 1]
    assert np.isnan(found.low).tolist() == [False, False, True]


def test_it_covers_the_true_score_where_the_plain_interval_does_not():
    found = coverage((30, 30), 1, n_trials=150)
    assert 0.90 < found["corrected"] < 1
    assert found["difference"] > 0.90
    assert found["plain"] < 0.85


def test_folds_that_agree_by_chance_keep_the_binomial_width():
    truth = np.arange(50) % 2
    guesses = np.eye(2)[np.where(np.arange(50) < 36, truth, 1 - truth)]
    found = score_folds([truth] * 3, [guesses] * 3, 0.5, np.array([75, 75])).intervals()
    reach = 1.96 * (0.72 * 0.28 / 150) ** 0.5
    interval = found.overall["accuracy"]
    assert (interval.low, interval.high) == pytest.approx((0.72 - reach, 0.72 + reach), abs=1e-4)

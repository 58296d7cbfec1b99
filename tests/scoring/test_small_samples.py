"""Intervals where the test images hold few mistakes, or none."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from workbench.scoring.bootstrap import DRAWS, Resampled, intervals, paired_intervals, resample
from workbench.scoring.detection import RIGHT, WRONG, Boxes
from workbench.scoring.scorecard import ClassifyScorecard, LocalizeScorecard, Tally


def classified(right, truth=None, images=None):
    right = np.asarray(right, bool)
    truth = np.arange(len(right)) % 2 if truth is None else truth
    images = np.arange(len(right)) if images is None else images
    shape = images.max() + 1, truth.max() + 1
    return ClassifyScorecard(Tally.count(images, truth, np.where(right, truth, -1), shape))


def scenes(n, right):
    """Each image has one object, of the classes 0 and 1 in turn."""
    images, labels = np.arange(n), np.arange(n) % 2
    objects = np.eye(2, dtype=int)[labels]
    tally = Tally(500 * objects * right, 500 * objects, 500 * (objects if right else 1 - objects))
    found = Boxes(images, labels, np.ones((n, 4)))
    outcomes = np.full(n, RIGHT if right else WRONG)
    coco = [np.tile(outcomes[:, None], 10)] * 2 + [np.ones(n, bool)]
    return LocalizeScorecard(tally, tally, objects, found, np.linspace(0.5, 1, n), outcomes, *coco)


def exact(k, n, level=0.95):
    return tuple(stats.binomtest(k, n).proportion_ci(level, "exact"))


def ends(interval):
    return interval.low, interval.high


def shares(found):
    """Without MCC and the areas, which are no shares of a count: see test_classify_scores.py."""
    return [found[name] for name in found if name not in ("mcc", "roc_auc", "average_precision")]


@pytest.mark.parametrize("right", [True, False])
@pytest.mark.parametrize("n", [10, 24, 200])
@pytest.mark.parametrize("card", [lambda n, right: classified([right] * n), scenes])
def test_all_right_and_all_wrong_get_clopper_and_pearsons_interval(card, n, right):
    found = intervals(card(n, right))
    for each in shares(found.overall):
        assert ends(each) == pytest.approx(exact(n * right, n), abs=1e-4)
    for each in shares(found.by_class):
        for pair in np.transpose(ends(each)):
            assert tuple(pair) == pytest.approx(exact(n // 2 * right, n // 2), abs=2e-3)


def test_the_level_is_heeded():
    found = intervals(classified([True] * 12), level=0.8).overall["accuracy"]
    assert ends(found) == pytest.approx(exact(12, 12, 0.8), abs=1e-4)


@pytest.mark.parametrize(("k", "n"), [(9, 10), (19, 20), (48, 50), (99, 100), (70, 100)])
def test_a_few_mistakes_are_close_to_the_exact_interval(k, n):
    found = intervals(classified(np.arange(n) < k), draws=4000).overall["overall_accuracy"]
    assert found.low == pytest.approx(exact(k, n)[0], abs=0.4 / n)
    assert found.high == pytest.approx(exact(k, n)[1], abs=0.7 / n)


def test_items_of_one_image_count_as_one():
    card = classified([True] * 80, images=np.arange(80) // 10)
    assert ends(intervals(card).overall["accuracy"]) == pytest.approx(exact(8, 8), abs=1e-4)


def test_a_rare_class_widens_a_perfect_class_mean():
    found = intervals(classified([True] * 205, np.repeat([0, 1], [200, 5]))).overall
    assert found["overall_accuracy"].low == pytest.approx(exact(205, 205)[0], abs=1e-4)
    # Weights of 1/400 and 1/10 are worth 1 / (200/400² + 5/10²) equal ones.
    assert found["accuracy"].low == pytest.approx(0.025 ** (1 / 800 + 1 / 20), abs=1e-4)


def test_two_runs_that_agree_on_a_few_images_may_still_differ():
    reach = exact(0, 10)[1]
    perfect = scenes(10, True)
    pairs = [
        (classified([True] * 10), classified([True] * 10)),
        (perfect, replace(perfect, scores=perfect.scores / 2)),
    ]
    for a, b in pairs:
        for each in shares(paired_intervals(a, b).overall):
            assert ends(each) == pytest.approx((-reach, reach), abs=1e-4)


@pytest.mark.parametrize("repaired", [3, 4, 5, 7, 10])
def test_a_gain_is_clear_when_the_sign_test_says_so(repaired):
    before, after = classified(np.arange(100) >= repaired), classified([True] * 100)
    gain = paired_intervals(before, after).overall["overall_accuracy"]
    assert (gain.low > 0) == (stats.binomtest(repaired, repaired).pvalue < 0.05)


def coverage(n, draws):
    """Of a count of n, exactly, at true rates from 0.001 to 0.999."""
    found = (intervals(classified(np.arange(n) < k), draws=draws) for k in range(n + 1))
    low, high = np.transpose([ends(each.overall["overall_accuracy"]) for each in found])
    truths = np.linspace(0.001, 0.999, 999)[:, None]
    chances = stats.binom.pmf(np.arange(n + 1), n, truths)
    return (chances * ((low <= truths) & (truths <= high))).sum(axis=1)


@pytest.mark.parametrize("n", [5, 10, 30])
def test_coverage_of_a_count(n):
    assert coverage(n, 10_000).min() >= 0.94


@pytest.mark.parametrize("n", [5, 10, 30, 100])
def test_the_usual_number_of_draws_costs_little_coverage(n):
    covered = coverage(n, DRAWS)
    assert covered.min() >= 0.93
    assert covered.mean() >= 0.96


def test_simulated_coverage_of_class_means_and_their_differences():
    rng, truth = np.random.default_rng(0), np.repeat([0, 1, 2], [20, 8, 5])
    worse, better = np.array([0.97, 0.9, 0.85]), np.array([0.99, 0.97, 0.9])
    covered = []
    for _ in range(150):
        luck = rng.random(len(truth))
        a, b = (resample(classified(luck < p[truth], truth), 200) for p in (worse, better))
        found = [each.only("accuracy").intervals().overall["accuracy"] for each in (b, b - a)]
        wanted = better.mean(), (better - worse).mean()
        covered.append([i.low <= x <= i.high for i, x in zip(found, wanted, strict=True)])
    assert np.mean(covered, axis=0).min() >= 0.95


def test_one_score_keeps_its_interval_by_itself():
    change = resample(classified([True] * 20)) - resample(classified(np.arange(20) != 2))
    whole = change.intervals()
    alone, second = (change.only("accuracy", label).intervals().overall for label in (None, 1))
    assert ends(alone["accuracy"]) == ends(whole.overall["accuracy"])
    assert ends(second["accuracy"]) == tuple(end[1] for end in ends(whole.by_class["accuracy"]))


def test_bare_draws_that_never_vary_get_no_interval():
    found = Resampled({"flat": np.ones(1001), "even": np.linspace(0, 1, 1001)}, {}).intervals()
    assert np.isnan(ends(found.overall["flat"])).all()
    assert ends(found.overall["even"]) == pytest.approx((0.025, 0.975), abs=1e-3)

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from workbench import WorkbenchError
from workbench.scoring.bootstrap import image_weights, intervals, paired_intervals, resample
from workbench.scoring.detection import IGNORED, RIGHT, WRONG, Boxes
from workbench.scoring.scorecard import ClassifyScorecard, LocalizeScorecard, Tally


def classified(truth, right):
    predicted = np.where(right, truth, -1)
    shape = len(truth), truth.max() + 1
    return ClassifyScorecard(Tally.count(np.arange(len(truth)), truth, predicted, shape))


def scenes(n_images=30, n_found=200):
    """Of four classes, the last is in no image and is detected all the same."""
    rng = np.random.default_rng(0)
    shown = (rng.random((n_images, 4)) < 0.4) * [1, 1, 1, 0]

    def tally():
        total = shown * rng.integers(1, 100, shown.shape)
        right = rng.binomial(total, 0.7)
        return Tally(right, total, right + np.roll(total - right, 1, axis=1))

    images, labels = rng.integers(n_images, size=n_found), rng.integers(4, size=n_found)
    outcomes = rng.choice([RIGHT, RIGHT, WRONG, IGNORED], n_found) * shown[images, labels]
    objects = shown.copy()
    np.add.at(objects, (images, labels), outcomes == RIGHT)
    found = Boxes(images, labels, np.ones((n_found, 4)))
    tied_scores = rng.random(n_found).round(1)
    by_iou = np.where((outcomes == RIGHT)[:, None] & np.tri(n_found, 10, dtype=bool), RIGHT, WRONG)
    coco = by_iou, by_iou, np.ones(n_images, bool)
    return LocalizeScorecard(tally(), tally(), objects, found, tied_scores, outcomes, *coco)


@pytest.mark.parametrize(
    "card", [scenes(), scenes(n_found=0), classified(np.arange(40) % 3, np.arange(40) % 4 > 0)]
)
def test_every_draw_is_what_the_scorecard_gives_for_its_weights(card):
    drawn = resample(card, draws=25, seed=3)
    for row, weights in enumerate(np.hstack(list(image_weights(len(card), 25, 3, 7))).T):
        assert weights.sum() == len(card)
        overall = {name: scores[row] for name, scores in drawn.overall.items()}
        assert overall == pytest.approx(card.metrics(weights), nan_ok=True)
        for name, expected in card.by_class(weights).items():
            classes = slice(3 if row else None)  # the class in no image gets no draws
            np.testing.assert_allclose(drawn.by_class[name][row, classes], expected[classes])


def test_intervals_agree_with_scipy():
    rng = np.random.default_rng(0)
    truth, first = rng.integers(3, size=300), rng.random(300) < 0.7
    second = first ^ (rng.random(300) < 0.1)

    def oracle(*samples, statistic):
        found = stats.bootstrap(
            samples, statistic, paired=True, method="percentile", n_resamples=4000, random_state=0
        )
        return pytest.approx(tuple(found.confidence_interval), abs=0.007)

    def class_mean_gain(truth, first, second):
        return np.mean([second[truth == c].mean() - first[truth == c].mean() for c in range(3)])

    a, b = classified(truth, first), classified(truth, second)
    alone = intervals(a, draws=4000).overall["overall_accuracy"]
    assert (alone.low, alone.high) == oracle(first, statistic=np.mean)
    paired = paired_intervals(a, b, draws=4000).overall["accuracy"]
    assert paired.value == pytest.approx(class_mean_gain(truth, first, second))
    assert (paired.low, paired.high) == oracle(truth, first, second, statistic=class_mean_gain)


def test_a_run_differs_from_itself_by_exactly_nothing():
    change = paired_intervals(scenes(), scenes()).overall
    assert {(each.value, each.low, each.high) for each in change.values()} == {(0, 0, 0)}


def test_a_class_in_few_images_has_a_score_but_no_interval():
    truth = np.array([0] * 20 + [1] * 2)
    found = intervals(classified(truth, np.arange(22) % 2 == 0)).by_class["accuracy"]
    assert found.value.tolist() == [0.5, 0.5]
    assert found.low[0] < 0.5 < found.high[0]
    assert np.isnan([found.low[1], found.high[1]]).all()


def test_other_images_are_not_paired():
    with pytest.raises(WorkbenchError, match="different test images"):
        paired_intervals(scenes(), replace(scenes(), objects=scenes().objects[::-1]))

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, balanced_accuracy_score, f1_score, matthews_corrcoef

from workbench.scoring.detection import IGNORED, RIGHT, WRONG, Boxes, average_precisions, match
from workbench.scoring.scorecard import ClassifyScorecard, Tally


def random_boxes(rng, count):
    boxes = np.hstack([rng.integers(0, 5, (count, 2)), rng.integers(8, 14, (count, 2))])
    return Boxes(rng.integers(0, 4, count), rng.integers(0, 3, count), boxes)


def pixels(box):
    x, y, width, height = box
    return {(u, v) for u in range(x, x + width) for v in range(y, y + height)}


def matched_one_by_one(found, scores, truth, difficult):
    outcomes, claimed = np.full(len(scores), WRONG), set()
    for i in np.argsort(-scores):
        mine = pixels(found.boxes[i])
        same = np.flatnonzero((truth.images == found.images[i]) & (truth.labels == found.labels[i]))
        ious = {
            j: len(mine & pixels(truth.boxes[j])) / len(mine | pixels(truth.boxes[j])) for j in same
        }
        best = max(ious, key=ious.get, default=None)
        if best is not None and ious[best] > 0.5:
            outcomes[i] = IGNORED if difficult[best] else WRONG if best in claimed else RIGHT
            claimed.add(best)
    return outcomes


@pytest.mark.parametrize("seed", range(4))
def test_matching_equals_the_voc_procedure(seed):
    rng = np.random.default_rng(seed)
    case = random_boxes(rng, 80), rng.random(80), random_boxes(rng, 25), rng.random(25) < 0.3
    expected = matched_one_by_one(*case)
    assert set(expected) == {RIGHT, WRONG, IGNORED}
    np.testing.assert_array_equal(match(*case), expected)


def test_matching_with_nothing_on_one_side():
    rng = np.random.default_rng(0)
    some, none = random_boxes(rng, 3), random_boxes(rng, 0)
    assert match(some, np.ones(3), none, np.zeros(0, bool)).tolist() == [WRONG] * 3
    assert len(match(none, np.ones(0), some, np.zeros(3, bool))) == 0


def test_eleven_point_average_precision():
    # Precision is 1 up to a recall of 1/4, then 2/3 up to 1/2, and nothing beyond.
    (found,) = average_precisions(np.array([1, 0, 1, 0], bool), np.ones((4, 1)), np.array([4]))
    assert found == pytest.approx((3 * 1 + 3 * 2 / 3) / 11)


def test_weights_act_as_repeated_images():
    rng = np.random.default_rng(0)
    truth, predicted, weights = rng.integers(0, 4, (3, 200))
    card = ClassifyScorecard(Tally.count(np.arange(200), truth, predicted, (200, 5)))
    repeated = truth.repeat(weights), predicted.repeat(weights)
    assert card.metrics(weights) == pytest.approx(
        {
            "accuracy": balanced_accuracy_score(*repeated),
            "overall_accuracy": accuracy_score(*repeated),
            "f1": f1_score(*repeated, average="macro"),
            "mcc": matthews_corrcoef(*repeated),
            "roc_auc": np.nan,
            "average_precision": np.nan,
        },
        nan_ok=True,
    )

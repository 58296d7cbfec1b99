"""COCO's AP against pycocotools, and IoU and Dice against scikit-learn."""

import numpy as np
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from sklearn.metrics import f1_score, jaccard_score

from workbench.scoring.coco import coco_outcomes
from workbench.scoring.detection import Boxes, match
from workbench.scoring.scorecard import LocalizeScorecard, Tally
from workbench.scoring.tally import count_cells

SHAPE = 6, 3  # images and classes


def random_case(seed, n_found):
    """On a coarse grid, so that IoUs and scores often tie."""
    rng = np.random.default_rng(seed)
    boxes = np.hstack([rng.integers(0, 4, (30, 2)), rng.integers(3, 8, (30, 2))]).astype(float)
    truth = Boxes(np.sort(rng.integers(6, size=30)), rng.integers(3, size=30), boxes)
    near = np.sort(rng.integers(30, size=n_found))
    moved = boxes[near] + rng.integers(-1, 2, (n_found, 4)) * (rng.random((n_found, 1)) < 0.7)
    found = Boxes(truth.images[near], truth.labels[near], moved)
    return found, rng.integers(1, 12, n_found) / 12, truth, rng.random(30) < 0.2


def scorecard(found, scores, truth, crowds, pixels=None):
    pixels = pixels or Tally(np.zeros(SHAPE), np.zeros(SHAPE))
    objects = count_cells(truth.images[~crowds], truth.labels[~crowds], SHAPE)
    outcomes = match(found, scores, truth, crowds), coco_outcomes(found, scores, truth, crowds)
    return LocalizeScorecard(pixels, pixels, objects, found, scores, *outcomes)


def by_pycocotools(found, scores, truth, crowds, images=range(6)):
    def records(boxes, **columns):
        return [
            {"image_id": number, "category_id": int(boxes.labels[row])}
            | {"bbox": boxes.boxes[row].tolist(), "area": boxes.boxes[row, 2:].prod()}
            | {name: column[row].item() for name, column in columns.items()}
            for number, image in enumerate(images)
            for row in np.flatnonzero(boxes.images == image)
        ]

    known = COCO()
    known.dataset = {
        "info": {},
        "images": [{"id": number} for number in range(len(images))],
        "categories": [{"id": label} for label in range(3)],
        "annotations": [{"id": n} | r for n, r in enumerate(records(truth, iscrowd=crowds), 1)],
    }
    known.createIndex()
    judge = COCOeval(known, known.loadRes(records(found, score=scores)), "bbox")
    judge.evaluate()
    judge.accumulate()
    judge.summarize()
    return judge.stats[:2]


@pytest.mark.parametrize(("seed", "n_found"), [*((seed, 60) for seed in range(12)), (0, 2500)])
def test_box_ap_equals_that_of_pycocotools(seed, n_found):
    case = random_case(seed, n_found)
    metrics = scorecard(*case).metrics()
    assert [metrics["box_ap"], metrics["box_ap50"]] == pytest.approx(by_pycocotools(*case))


@pytest.mark.parametrize("seed", range(4))
def test_a_weight_is_so_many_copies_of_an_image(seed):
    found, _, truth, crowds = random_case(seed, 12)
    case, weights = (found, np.linspace(0.9, 0.1, 12), truth, crowds), [2, 0, 1, 3, 0, 1]
    expected = by_pycocotools(*case, np.repeat(range(6), weights))
    assert scorecard(*case).metrics(weights)["box_ap"] == pytest.approx(expected[0])


def test_no_detection_scores_zero_and_no_mask_scores_nothing():
    metrics = scorecard(*random_case(0, 0)).metrics()
    assert metrics["box_ap"] == 0
    assert np.isnan(metrics["mask_ap"])


def test_iou_and_dice_are_means_over_the_classes_that_are_there():
    rng = np.random.default_rng(0)
    images, true, given = (
        rng.integers(6, size=500),
        rng.integers(-1, 2, 500),
        rng.integers(3, size=500),
    )
    card = scorecard(*random_case(0, 5), Tally.count(images, true, given, SHAPE))
    known = true[true >= 0], given[true >= 0]
    for name, oracle in (("miou", jaccard_score), ("dice", f1_score)):
        expected = oracle(*known, labels=[0, 1], average=None)
        assert card.by_class()[name] == pytest.approx([*expected, np.nan], nan_ok=True)
        assert card.metrics()[name] == pytest.approx(expected.mean())

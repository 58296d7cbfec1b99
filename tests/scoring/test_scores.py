"""Every declared score against an oracle that copies each image as often as it is drawn."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from workbench import WorkbenchError
from workbench.scoring import bootstrap
from workbench.scoring.bootstrap import image_weights, intervals, paired_intervals, resample
from workbench.scoring.detection import IGNORED, RIGHT, WRONG, Boxes
from workbench.scoring.score import Score
from workbench.scoring.scorecard import ClassifyScorecard, LocalizeScorecard, Tally
from workbench.scoring.scores import SCORES, boxes
from workbench.scoring.tally import ratio

SHAPE = N_IMAGES, N_CLASSES = 12, 4
CLASSES = np.arange(N_CLASSES)


def labelled(seed, count=150):
    """The last class is predicted but never true, and some truths are unknown."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(-1, N_CLASSES - 1, count)
    predicted = np.where(rng.random(count) < 0.6, truth.clip(0), rng.choice(CLASSES, count))
    return SimpleNamespace(
        images=rng.integers(N_IMAGES, size=count), truth=truth, predicted=predicted
    )


def tally_of(rows):
    return Tally.count(rows.images, rows.truth, rows.predicted, SHAPE)


def repeated(rows, weights):
    times = weights[rows.images].astype(int) * (rows.truth >= 0)
    return rows.truth.repeat(times), rows.predicted.repeat(times)


def recalls(truth, predicted):
    return np.array(
        [np.mean(predicted[truth == c] == c) if c in truth else np.nan for c in CLASSES]
    )


def draws_of(n_draws):
    return enumerate(np.hstack(list(image_weights(N_IMAGES, n_draws, 0, n_draws))).T)


def assert_agrees(card, oracle, n_draws=5):
    """`oracle` gives, for some weights, the expected scores overall and by class."""
    drawn = resample(card, n_draws)
    for row, weights in draws_of(n_draws):
        overall, by_class = oracle(weights)
        alone, alone_by_class = card.metrics(weights), card.by_class(weights)
        for name, expected in overall.items():
            assert [alone[name], drawn.overall[name][row]] == pytest.approx([expected] * 2)
        for name, expected in by_class.items():
            np.testing.assert_allclose(alone_by_class[name], expected)
            shown = slice(-1 if row else None)  # the class in no image gets no draws
            np.testing.assert_allclose(drawn.by_class[name][row, shown], expected[shown])


@pytest.fixture(params=["one block", "several blocks"])
def blocks(request, monkeypatch):
    if request.param == "several blocks":
        monkeypatch.setattr(bootstrap, "_CELLS_AT_ONCE", 2 * N_IMAGES)
        monkeypatch.setattr(boxes, "_CELLS_AT_ONCE", 20)


@pytest.mark.usefixtures("blocks")
def test_classify_scores():
    rows = labelled(0)

    def oracle(weights):
        pairs = repeated(rows, weights)
        overall = {
            "accuracy": np.nanmean(recalls(*pairs)),
            "overall_accuracy": np.equal(*pairs).mean(),
        }
        return overall, {"accuracy": recalls(*pairs)}

    assert_agrees(ClassifyScorecard(tally_of(rows)), oracle)


def ap_by_thresholds(right, scores, n_objects):
    points = [(right[scores >= at].mean(), right[scores >= at].sum() / n_objects) for at in scores]
    return np.mean([max([p for p, r in points if r >= k / 10], default=0) for k in range(11)])


@pytest.mark.usefixtures("blocks")
def test_localize_scores():
    rng, pixels, segments = np.random.default_rng(0), labelled(1), labelled(2)
    images, labels = rng.integers(N_IMAGES, size=80), rng.choice(CLASSES, 80)
    outcomes = np.where(labels == 3, WRONG, rng.choice([RIGHT, RIGHT, WRONG, IGNORED], 80))
    scores, objects = rng.random(80).round(1), rng.integers(2, size=SHAPE) * [1, 1, 1, 0]
    np.add.at(objects, (images, labels), outcomes == RIGHT)
    found = Boxes(images, labels, np.ones((80, 4)))
    card = LocalizeScorecard(tally_of(pixels), tally_of(segments), objects, found, scores, outcomes)

    def oracle(weights):
        kept = np.arange(80).repeat(weights[images].astype(int) * (outcomes != IGNORED))
        right, wanted = outcomes == RIGHT, objects.repeat(weights.astype(int), axis=0).sum(axis=0)
        own = [kept[labels[kept] == label] for label in CLASSES]
        shown = list(zip(own[:3], wanted[:3], strict=True))
        by_class = {
            "class_pixel_accuracy": recalls(*repeated(pixels, weights)),
            "ap": np.array([*(ap_by_thresholds(right[i], scores[i], n) for i, n in shown), np.nan]),
            "recall": np.array([*(right[i].sum() / n for i, n in shown), np.nan]),
            "precision": np.array([right[i].mean() for i in own]),
            "segment_accuracy": recalls(*repeated(segments, weights)),
        }
        overall = {name: np.nanmean(each) for name, each in by_class.items()} | {
            "pixel_accuracy": np.equal(*repeated(pixels, weights)).mean(),
            "precision": right[kept].mean(),
            "segment_accuracy": np.equal(*repeated(segments, weights)).mean(),
        }
        return overall, by_class

    assert_agrees(card, oracle)


def correlation(counts):
    n, true, said = counts.total.sum(axis=1), counts.total, counts.predicted
    spread = (n**2 - (true**2).sum(axis=1)) * (n**2 - (said**2).sum(axis=1))
    return ratio(n * counts.right.sum(axis=1) - (true * said).sum(axis=1), np.sqrt(spread))


def overlap(counts):
    return ratio(counts.right, counts.total + counts.predicted - counts.right)


OVERLAP = Score("overlap", "Overlap", "", task="classify", tally="items", by_class=overlap)
CORRELATION = replace(OVERLAP, name="correlation", by_class=None, overall=correlation, worst=-1)


@pytest.fixture
def added(monkeypatch):
    for score in (OVERLAP, CORRELATION):
        monkeypatch.setitem(SCORES, score.name, score)


@pytest.mark.usefixtures("added")
def test_counts_by_predicted_class_give_scikit_learns_scores():
    rows = labelled(3)

    def oracle(weights):
        pairs = repeated(rows, weights)
        ious = metrics.jaccard_score(*pairs, average=None)
        overall = {"overlap": ious.mean(), "correlation": metrics.matthews_corrcoef(*pairs)}
        return overall, {"overlap": ious}

    card = ClassifyScorecard(tally_of(rows))
    assert_agrees(card, oracle, n_draws=2)
    assert (
        list(card.metrics())[-2:] == list(intervals(card).overall)[-2:] == [*oracle(np.ones(12))[0]]
    )
    assert "correlation" not in card.by_class() | intervals(card).by_class


@pytest.mark.usefixtures("added")
def test_a_tally_of_two_counts_has_the_scores_that_need_no_third():
    whole = tally_of(labelled(3))
    found = intervals(ClassifyScorecard(Tally(whole.right, whole.total))).overall
    assert found["accuracy"] == intervals(ClassifyScorecard(whole)).overall["accuracy"]
    assert np.isnan([found["overlap"].value, found["correlation"].low]).all()


@pytest.mark.usefixtures("added")
def test_an_unseen_image_may_have_a_scores_own_worst_value():
    truth = np.arange(40) % 2
    card = ClassifyScorecard(Tally.count(np.arange(40), truth, truth, (40, 2)))
    unseen = stats.binomtest(0, 40).proportion_ci(0.95, "exact").high
    alone = resample(card).only("correlation").intervals().overall["correlation"]
    assert alone.low == pytest.approx(1 - 2 * unseen, abs=1e-4)
    change = paired_intervals(card, replace(card)).overall["correlation"]
    assert (change.low, change.high) == pytest.approx((-2 * unseen, 2 * unseen), abs=1e-4)


def test_amounts_count_as_repeated_items():
    rows, amounts = labelled(4), np.arange(150) % 5
    found = Tally.count(rows.images, rows.truth, rows.predicted, SHAPE, amounts)
    for image in (0, 7):
        kept = (rows.images == image) & (rows.truth >= 0)
        table = metrics.confusion_matrix(
            rows.truth[kept], rows.predicted[kept], labels=CLASSES, sample_weight=amounts[kept]
        )
        np.testing.assert_array_equal(
            [found.right[image], found.total[image], found.predicted[image]],
            [table.diagonal(), table.sum(axis=1), table.sum(axis=0)],
        )


def test_weights_need_not_be_whole_numbers():
    objects, found = np.ones((3, 1), int), Boxes(np.arange(3), np.zeros(3, int), np.ones((3, 4)))
    tally, outcomes = Tally(objects, objects, objects), np.array([WRONG, RIGHT, RIGHT])
    coco = [np.tile(outcomes[:, None], 10)] * 2 + [np.ones(3, bool)]
    card = LocalizeScorecard(tally, tally, objects, found, np.array([3, 2, 1.0]), outcomes, *coco)
    assert card.metrics([1 / 16, 2 / 16, 1 / 16]) == pytest.approx(card.metrics([1, 2, 1]))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"name": "mIoU"}, "lower-case"),
        ({"tally": "pixels"}, "no tally 'pixels'"),
        ({"task": "detect"}, "task 'detect'"),
        ({"rests_on": "objects"}, "rests_on"),
        ({"by_class": None}, "needs by_class, overall or both"),
        ({"overall": lambda counts: counts.right.sum()}, r"overall gave the shape \(\)"),
        ({"by_class": lambda counts: counts.right[0]}, r"by_class gave the shape \(4,\)"),
    ],
)
def test_a_mistaken_declaration_is_named(changes, message):
    card = ClassifyScorecard(tally_of(labelled(0)))
    with pytest.raises(WorkbenchError, match=message):
        card.evaluate([np.ones((N_IMAGES, 2))], [replace(OVERLAP, **changes)])

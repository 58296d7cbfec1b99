"""F1, MCC, the ROC area and average precision, against scikit-learn."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn import metrics

from workbench import WorkbenchError
from workbench.scoring import bootstrap
from workbench.scoring.bootstrap import image_weights, intervals, resample
from workbench.scoring.scorecard import ClassifyScorecard

# scikit-learn warns of the predicted classes that no item has.
pytestmark = pytest.mark.filterwarnings("ignore:y_pred contains classes not in y_true")

OF_ONE_CLASS = {
    "f1": lambda own, said, _, w: metrics.f1_score(own, said, sample_weight=w),
    "mcc": lambda own, said, _, w: metrics.matthews_corrcoef(own, said, sample_weight=w),
    "roc_auc": lambda own, _, p, w: metrics.roc_auc_score(own, p, sample_weight=w),
    "average_precision": lambda own, _, p, w: metrics.average_precision_score(
        own, p, sample_weight=w
    ),
}


def oracle(truth, probabilities, weights):
    kept = (truth >= 0) & (weights > 0)
    truth, probabilities, weights = truth[kept], probabilities[kept], weights[kept]
    predicted = probabilities.argmax(axis=1)
    by_class = {
        name: [
            score(truth == c, predicted == c, column, weights) if c in truth else np.nan
            for c, column in enumerate(probabilities.T)
        ]
        for name, score in OF_ONE_CLASS.items()
    }
    overall = {name: np.nanmean(each) for name, each in by_class.items()}
    overall["mcc"] = metrics.matthews_corrcoef(truth, predicted, sample_weight=weights)
    return overall, by_class


def predictions(seed):
    """Of any size and skill, with few or many ties, unknown truths and maybe an absent class."""
    rng = np.random.default_rng(seed)
    n, n_classes = rng.integers(30, 90), rng.integers(2, 5)
    truth = rng.integers(-1, n_classes, n)
    logits = rng.normal(size=(n, n_classes + seed % 2))
    logits[np.arange(n), truth] += rng.uniform(-1, 2)
    return truth, softmax(logits, axis=1).round(1 + seed % 3).clip(max=0.99).astype(np.float32)


@pytest.mark.parametrize("seed", range(12))
def test_any_predictions_and_weights_give_scikit_learns_scores(seed):
    truth, probabilities = predictions(seed)
    rng = np.random.default_rng(seed)
    weights = rng.random(len(truth)) * (rng.random(len(truth)) < 0.8)
    card = ClassifyScorecard.of(truth, probabilities)
    overall, by_class = oracle(truth, probabilities, weights)
    for name in OF_ONE_CLASS:
        assert card.metrics(weights)[name] == pytest.approx(overall[name], abs=1e-12)
        np.testing.assert_allclose(card.by_class(weights)[name], by_class[name], atol=1e-12)


def test_the_means_are_scikit_learns_macro_averages():
    rng = np.random.default_rng(0)
    truth, probabilities = rng.integers(3, size=80), rng.dirichlet(np.ones(3), 80)
    found = ClassifyScorecard.of(truth, probabilities).metrics()
    assert [found["f1"], found["roc_auc"], found["average_precision"]] == pytest.approx(
        [
            metrics.f1_score(truth, probabilities.argmax(axis=1), average="macro"),
            metrics.roc_auc_score(truth, probabilities, multi_class="ovr"),
            metrics.average_precision_score(np.eye(3)[truth], probabilities),
        ]
    )


def test_a_draw_takes_whole_groups_in_any_number_of_blocks(monkeypatch):
    monkeypatch.setattr(bootstrap, "_CELLS_AT_ONCE", 20)
    truth, probabilities = predictions(0)
    images = np.arange(len(truth)) % 20
    groups = np.array([f"patient {each:02}" for each in images])
    drawn = resample(ClassifyScorecard.of(truth, probabilities, groups), draws=3)
    for row, weights in enumerate(np.hstack(list(image_weights(20, 3, 0, 3))).T):
        overall, by_class = oracle(truth, probabilities, weights[images])
        for name in OF_ONE_CLASS:
            assert drawn.overall[name][row] == pytest.approx(overall[name])
            np.testing.assert_allclose(drawn.by_class[name][row], by_class[name], atol=1e-12)


def test_a_saturated_softmax_keeps_the_order_of_its_logits():
    rng = np.random.default_rng(0)
    truth = np.arange(200) % 2
    logits = 15 * (rng.normal(size=200) + truth)
    probabilities = softmax(np.c_[0 * logits, logits], axis=1).astype(np.float32)
    area = metrics.roc_auc_score(truth, logits)
    assert abs(metrics.roc_auc_score(truth, probabilities[:, 1]) - area) > 0.002
    found = ClassifyScorecard.of(truth, probabilities).by_class()
    assert found["roc_auc"] == pytest.approx([area, area], abs=2e-4)
    assert found["average_precision"][1] == pytest.approx(
        metrics.average_precision_score(truth, logits), abs=2e-4
    )


def test_hard_labels_and_decision_values_are_ranked_as_they_are():
    truth, values = np.array([0, 0, 1, 1, 1]), np.array([-2, 1, 1, 1.5, 30])
    for scores in np.c_[-values, values], np.eye(2)[[0, 1, 1, 1, 0]]:
        area = ClassifyScorecard.of(truth, scores).by_class()["roc_auc"][1]
        assert area == pytest.approx(metrics.roc_auc_score(truth, scores[:, 1]))


def test_one_answer_for_all_scores_as_chance():
    card = ClassifyScorecard.of([0] * 8 + [1] * 2, [[0.8, 0.2]] * 10)
    assert [card.metrics()[name] for name in ("mcc", "roc_auc")] == [0, 0.5]
    assert card.by_class()["average_precision"] == pytest.approx([0.8, 0.2])


def test_what_cannot_be_known_is_nan():
    def unknown(card):
        return [name for name, value in card.metrics().items() if np.isnan(value)]

    whole = ClassifyScorecard.of([0, 1], np.eye(2))
    assert unknown(whole) == []
    assert unknown(ClassifyScorecard(whole.items)) == ["roc_auc", "average_precision"]
    assert unknown(ClassifyScorecard.of([0, 0], np.eye(2))) == ["mcc", "roc_auc"]
    assert unknown(ClassifyScorecard.of([], np.zeros((0, 2)))) == list(whole.metrics())
    broken = ClassifyScorecard.of([0, 1, 1], [[1, 0], [0, 1], [np.nan, np.nan]])
    assert unknown(broken) == ["roc_auc", "average_precision"]


def test_a_rare_class_makes_both_sides_unsure():
    truth = np.repeat([0, 1], [200, 5])
    found = intervals(ClassifyScorecard.of(truth, np.eye(2)[truth]))
    low = found.overall["accuracy"].low
    assert found.by_class["roc_auc"].low == pytest.approx([low, low], abs=2e-3)
    assert found.overall["mcc"].low == pytest.approx(2 * low - 1, abs=4e-3)
    fewer = intervals(ClassifyScorecard.of(truth[:-1], np.eye(2)[truth[:-1]]))
    assert np.isnan(fewer.by_class["roc_auc"].low).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0, 1], [0.2, 0.8]), r"not \(2,\) and \(2,\)"),
        (([0, 2], np.eye(2)), "class indices, from 0 to 1"),
        ((["a", "b"], np.eye(2)), "class indices"),
        (([0, 1], [["a"], ["b"]]), "must be numbers"),
        (([0, 1], np.eye(2), [7]), "groups must have the shape"),
    ],
)
def test_mistaken_arrays_are_named(arguments, message):
    with pytest.raises(WorkbenchError, match=message):
        ClassifyScorecard.of(*arguments)

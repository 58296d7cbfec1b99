import numpy as np
import pytest
from sklearn import metrics

from tests.plots.screen import on_screen
from workbench import Study, WorkbenchError, dataset_from_arrays
from workbench.experiments.roc import RocCurves, roc_curves
from workbench.plots.roc import precision_recall_figure, roc_figure

TAG = "<a href=x>%{y}</a>"
CLASSES = ["a", "b", TAG, "absent"]


def predictions(n=90, digits=1):
    rng = np.random.default_rng(0)
    truth = rng.choice(3, n, p=[0.6, 0.3, 0.1])
    return truth, (0.8 * rng.dirichlet(np.ones(4), n) + 0.15 * np.eye(4)[truth]).round(digits)


@pytest.mark.parametrize("label", range(3))
def test_the_curves_are_scikit_learns(label):
    truth, probabilities = predictions()
    found = RocCurves.of(truth, probabilities, CLASSES).curve(CLASSES[label])
    own = truth == label, probabilities[:, label]
    np.testing.assert_allclose(
        found[["false_positive_rate", "recall", "threshold"]].T,
        metrics.roc_curve(*own, drop_intermediate=False),
    )
    np.testing.assert_allclose(found["precision"][::-1], metrics.precision_recall_curve(*own)[0])


def test_the_summary_has_the_point_of_the_labels_given():
    truth, probabilities = predictions()
    curves = RocCurves.of(np.r_[truth, -1], np.r_[probabilities, np.eye(4)[:1]], CLASSES)
    tables = metrics.multilabel_confusion_matrix(truth, probabilities.argmax(axis=1))
    (rejected, false), (missed, hit) = tables[:3].transpose(1, 2, 0)
    np.testing.assert_allclose(
        curves.summary()[["false_positive_rate", "recall", "precision", "prevalence"]][:3].T,
        [
            false / (false + rejected),
            hit / (hit + missed),
            hit / (hit + false),
            (hit + missed) / 90,
        ],
    )
    assert curves.curve("absent").empty
    assert curves.table()["class"].unique().tolist() == CLASSES[:3]
    assert probabilities.flags.writeable


def test_a_runs_curves_have_its_scores_as_their_areas():
    truth, probabilities = predictions(digits=6)
    result = Study(dataset_from_arrays({"view": probabilities}, truth)).run(model="average")
    curves = roc_curves(result)
    for name, scores in result.class_scores().iterrows():
        curve = curves.curve(name)
        area = metrics.auc(curve["false_positive_rate"], curve["recall"])
        steps = (curve["recall"].diff() * curve["precision"]).sum()
        assert [area, steps] == pytest.approx(scores[["roc_auc", "average_precision"]].tolist())


def test_mistakes_are_named():
    with pytest.raises(WorkbenchError, match="2 different names"):
        RocCurves.of([0, 1], np.eye(2), ["a", "a"])
    with pytest.raises(WorkbenchError, match="no class 'c'"):
        RocCurves.of([0, 1], np.eye(2), ["a", "b"]).curve("c")
    with pytest.raises(WorkbenchError, match=r"RocCurves\.of"):
        roc_curves(np.eye(2))


def test_the_figures_mark_the_labels_given_and_chance():
    curves = RocCurves.of(*predictions(), CLASSES)
    row = curves.summary().loc["b"]
    chance, *lines, dots = precision_recall_figure(curves, "b").data
    assert list(chance.y) == [row["prevalence"], row["prevalence"], None]
    levels = precision_recall_figure(curves).data[0].y[::3]
    assert list(levels) == curves.summary()["prevalence"][:3].tolist()
    assert (*dots.x, *dots.y, *dots.customdata) == (row["recall"], row["precision"], 1)
    assert [each.showlegend for each in lines] == [False, False, True]
    assert lines[-1].name == f"b ({row['average_precision']:.3f})"
    whole = roc_figure(curves)
    assert list(whole.data[-1].x) == curves.summary()["false_positive_rate"][:3].tolist()
    assert "<a href" not in on_screen(whole)
    assert "don't show both" in roc_figure(curves, "absent").layout.annotations[0].text


def test_a_long_curve_is_thinned_and_keeps_its_area():
    curves = RocCurves.of(*predictions(20_000, digits=9), CLASSES)
    roc, steps = (each(curves, 0).data[-2] for each in (roc_figure, precision_recall_figure))
    assert max(len(roc.x), len(steps.x)) < 2500
    areas = [metrics.auc(roc.x, roc.y), np.diff(steps.x) @ steps.y[1:]]
    expected = curves.summary().loc["a", ["roc_auc", "average_precision"]].tolist()
    assert areas == pytest.approx(expected, abs=1e-3)

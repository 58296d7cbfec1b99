"""A user's classifier gets the right inputs, and every view shows it or says why not."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tests.study.plain import plain_study
from workbench import (
    SKM,
    Controls,
    Study,
    Workbench,
    WorkbenchError,
    ablate,
    add_learner,
    as_python,
    compare,
    dataset_from_arrays,
    det_curves,
    document_of,
    explain,
    explain_pixel,
    kernel_matrices,
    learning_curves,
    remove_learner,
    run_sweep,
    save_run,
    write_outputs,
)
from workbench.inspection.weights import class_weights, kernel_totals
from workbench.persistence.saved import run_of
from workbench.study.learners import LEARNERS
from workbench.ui.explore import EmbeddingView, WeightsView
from workbench.ui.keep.saving import Saver
from workbench.ui.sidebar.learner import LearnerForm
from workbench.ui.why import WhyPanel


@pytest.fixture(autouse=True)
def _removing_learners():
    built_in = set(LEARNERS)
    yield
    for name in LEARNERS.keys() - built_in:
        remove_learner(name)


@pytest.fixture(scope="module")
def table():
    """Hard enough that a wrong input changes some predictions."""
    labels, rng = np.arange(150) % 3, np.random.default_rng(0)
    views = {
        "signal": np.eye(3)[labels] + rng.normal(0, 0.6, (150, 3)),
        "noise": rng.random((150, 9)),
    }
    return plain_study(dataset_from_arrays(views, labels))


def scaled(study):
    matrices = kernel_matrices(study.dataset)
    variances = {name: np.trace(K) / len(K) - K.mean() for name, K in matrices.train.items()}
    train, test = (
        np.dstack([side[name] / variances[name] for name in variances])
        for side in (matrices.train, matrices.test)
    )
    return train, matrices.y_train, test


@pytest.mark.parametrize("shape", ["ovr", "ovo"])
def test_on_the_mean_kernel_it_predicts_as_by_hand(table, shape):
    svc = SVC(kernel="precomputed", C=3, decision_function_shape=shape)
    add_learner("mine", svc)
    assert not hasattr(svc, "classes_")
    result, (train, y, test) = table.run(model="mine"), scaled(table)
    expected = svc.fit(train.mean(axis=2), y).predict(test.mean(axis=2))
    assert result.probabilities.argmax(axis=1).tolist() == expected.tolist()
    assert np.allclose(result.probabilities.sum(axis=1), 1)
    if shape == "ovr":  # calibrated: as sure as it is right
        sureness = result.probabilities.max(axis=1).mean()
        assert sureness == pytest.approx(result.metrics["overall_accuracy"], abs=0.15)


def test_on_all_kernels_it_predicts_as_by_hand_and_its_weights_are_shown(table):
    skm = SKM(C=1, tol=1e-5)  # to the optimum, since rounding decides where a looser fit stops
    add_learner("mine", skm, on="kernels")
    result, (train, y, test) = table.run(model="mine"), scaled(table)
    by_hand = skm.fit(train, y)
    assert np.allclose(result.probabilities, by_hand.predict_proba(test), atol=1e-4)
    assert np.allclose(class_weights(result), by_hand.kernel_weights_, atol=1e-3)
    assert kernel_totals(result).idxmax() == "signal"


def test_features_have_the_kernels_distances(table):
    add_learner("mine", KNeighborsClassifier(1), on="features")
    train, y, test = scaled(table)
    squares = train.sum(axis=2).diagonal() - 2 * test.sum(axis=2)
    found = table.run(model="mine").probabilities.argmax(axis=1)
    assert found.tolist() == y[squares.argmin(axis=1)].tolist()


def test_compressed_kernels_give_the_same_svm(table):
    add_learner("mine", SVC(kernel="precomputed"))
    exact, compressed = (table.run(model="mine", compress=each) for each in (False, True))
    assert np.allclose(exact.probabilities, compressed.probabilities, atol=0.02)


class Contrary(ClassifierMixin, BaseEstimator):
    def __init__(self, label=0):
        self.label = label

    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.full(len(X), self.label)

    def predict_proba(self, X):
        return np.tile([0.4, 0.4, 0.2], (len(X), 1))


def test_its_own_predict_decides_and_a_new_learner_of_that_name_is_never_cached(table):
    for label in range(3):
        add_learner("mine", Contrary(label))
        assert set(table.run(model="mine").probabilities.argmax(axis=1)) == {label}


def test_a_sweep_makes_its_rows_again_for_a_new_learner_of_that_name(tmp_path):
    (tmp_path / "sweep.yaml").write_text("data: digits\nmodels: [mine]\nn_train: 5\n", "utf-8")
    scores = []
    for estimator in (GaussianNB(), KNeighborsClassifier(40)):
        add_learner("mine", estimator, on="features")
        scores.append(run_sweep(tmp_path / "sweep.yaml", tmp_path / "out")["accuracy"].item())
        assert scores[-1] == Study("digits").run(model="mine", n_train=5).metrics["accuracy"]
    assert scores[0] != scores[1]


def test_a_random_learner_repeats(table):
    runs = []
    for _ in range(2):
        add_learner("mine", RandomForestClassifier(5), on="features")
        runs.append(table.run(model="mine").probabilities)
    assert np.array_equal(*runs)


def test_a_class_with_no_training_item_keeps_its_column():
    labels = np.array([0, 2] * 20 + [0, 1, 2] * 4)
    sides = ["train"] * 40 + ["test"] * 12
    views = {"x": labels[:, None] + np.random.default_rng(0).normal(0, 0.05, (52, 2))}
    add_learner("mine", RidgeClassifier(), on="features")
    result = Study(dataset_from_arrays(views, labels, split=sides)).run(model="mine")
    assert result.class_scores()["accuracy"].tolist() == [1, 0, 1]


def test_experiments_and_documents_take_it(table, tmp_path):
    add_learner("<mine>", RidgeClassifier(), on="features")
    result = table.run(model="<mine>")
    comparison, ablation = compare(table.run(), result), ablate(table, result.settings)
    assert comparison.settings().loc["model", "b"] == "<mine>"
    assert ablation.importance()["shapley"].idxmax() == "signal"
    assert ablation.importance()["weight"].isna().all()
    for subject in (result, comparison, ablation):
        assert "<mine>" not in document_of(subject).report().html()
        assert "add_learner('<mine>'" in as_python(subject)
    assert "reports no kernel weights" in document_of(result).report().html()
    assert det_curves(table, result.settings).curves(0)["<mine>"].equal_error < 0.4
    curves = learning_curves(table, result.settings, [5])
    assert "<mine>" in set(curves.table()["series"]) - set(curves.learned)

    write_outputs(result, tmp_path / "out")
    written = json.loads((tmp_path / "out" / "metrics.json").read_bytes())
    assert written["accuracy"] == result.metrics["accuracy"]
    for run in (result, run_of(result)):
        with pytest.raises(WorkbenchError, match="holds no code"):
            save_run(run, tmp_path / "run")
    assert not (tmp_path / "run").exists()

    remove_learner("<mine>")
    assert "<mine>" in document_of(result).title
    with pytest.raises(WorkbenchError, match="removed"):
        table.run(result.settings)


def test_the_app_lists_it_and_each_view_that_cannot_apply_says_so(table):
    add_learner("mine", GaussianNB(), on="features")
    state = Workbench(table).state
    form, controls, saver = LearnerForm(state), Controls(state), Saver(state)
    weights, embedding, why = WeightsView(state), EmbeddingView(state), WhyPanel(state)
    state.wait()
    assert ">mine<" in form.pane.content["html"]
    controls.model.value = "mine"
    state.wait()
    state.select_item(140)
    state.wait()
    assert (state.settled.settings.model, state.message) == ("mine", "")
    assert "error cost" not in form.pane.content["html"]
    assert "reports no kernel weights" in weights.top.content["html"]
    assert "as given" in embedding.top.content["html"]
    assert "split by kernel" in why.top.content["html"]
    assert [name for name, part in why.parts.items() if part.layout.visible] == ["steps"]
    assert "holds no code" in saver.box.pane.content["html"]
    for read in (lambda each: each.neighbours, lambda each: each.evidence):
        with pytest.raises(WorkbenchError, match="your own"):
            read(explain(state.settled, 140))


def test_it_localizes_with_smoothing_and_the_crf_and_labels_a_new_photograph():
    add_learner("mine", SVC(kernel="precomputed"))
    study = Study("scenes")
    result = study.run(model="mine", kernels="color,oi", n_automatic=5, smoothing=True)
    assert result.metrics["pixel_accuracy"] > 0.7
    photo = int(result.samples.split.test[0])
    labels = run_of(result).predict(study.dataset.photos[photo].read()).labels
    why = explain_pixel(result, photo, 50, 50)
    assert why.called == result.classes[labels[50, 50]]
    assert list(why.steps.index[:3]) == ["vote", "smoothing", "crf"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("SKM", SVC()), "built-in learner 'skm'"),
        ((SVC(), "mine"), "name first"),
        ((" mine", SVC()), "can't be a name"),
        (("mine", SVC), r"SVC\(\)"),
        (("mine", SVC(), "rows"), "on must be one of"),
        (("mine", StandardScaler()), "no predict"),
        (("mine", LinearRegression()), "no classifier"),
        (("mine", KNeighborsClassifier(metric="precomputed")), "reads distances"),
        (("mine", SVC(kernel="precomputed"), "features"), 'needs on="kernel"'),
    ],
)
def test_a_mistake_is_named_at_once(arguments, message):
    with pytest.raises(WorkbenchError, match=message):
        add_learner(*arguments)
    assert "mine" not in LEARNERS


def test_other_mistakes(table):
    with pytest.warns(UserWarning, match="second kernel"):
        add_learner("mine", SVC())
    with pytest.raises(WorkbenchError, match="added no learner"):
        remove_learner("skm")
    add_learner("mine", GaussianNB(), on="kernels")
    with pytest.raises(WorkbenchError, match=r"'mine' failed with ValueError(?s:.*)n_train, m"):
        table.run(model="mine")
    add_learner("mine", Contrary(7))
    with pytest.raises(WorkbenchError, match="none of the training labels"):
        table.run(model="mine")


def test_the_manuals_example(capsys):
    page = (Path(__file__).parents[2] / "docs" / "own-learners.md").read_text("utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert names["mine"].metrics["accuracy"] > 0.95
    assert "Shapley" in capsys.readouterr().out

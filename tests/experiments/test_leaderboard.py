"""The leaderboard, and its baselines against scikit-learn written out in full."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import load_wine
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.svm import SVC

from tests.experiments.tables import planted
from workbench import (
    Study,
    WorkbenchError,
    add_learner,
    cross_validate,
    dataset_from_arrays,
    leaderboard,
    remove_learner,
)
from workbench.experiments.leaderboard import entries, peers
from workbench.experiments.leaderboard.verdict import verdict_of
from workbench.experiments.plain_baselines import rows_of, tuned_svc
from workbench.study.learners import LEARNERS

FIXED = {"auto_tune": ""}
PEERS = ["tuned-svc", "logistic-regression", "random-forest"]


def grid_search():
    grid = {"scale": [StandardScaler(), Normalizer()], "svc__kernel": ["linear", "rbf"]}
    steps = Pipeline([("scale", "passthrough"), ("svc", SVC(class_weight="balanced"))])
    return GridSearchCV(steps, grid | {"svc__C": [0.3, 3, 30]}, scoring="balanced_accuracy", cv=3)


class Broken(DummyClassifier):
    def fit(self, X, y):
        raise ZeroDivisionError("oops")


@pytest.fixture(scope="module")
def board():
    add_learner("random-forest", DummyClassifier(), on="features")
    add_learner("broken", Broken())
    try:
        return leaderboard(planted((24, 18, 12)), cv=3, **FIXED)
    finally:
        remove_learner("random-forest"), remove_learner("broken")


def rings():
    """The class is in a row's direction alone, and no line parts it."""
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(160, 2)) * np.exp(rng.normal(size=(160, 1)) * 2)
    return rows, (rows.prod(axis=1) > 0).astype(int)


@pytest.mark.parametrize("data", [load_wine(return_X_y=True), rings()])
def test_the_tuned_svc_is_the_grid_search_on_dense_and_sparse_rows(data):
    rows, labels = data
    search = grid_search().fit(rows[::2], labels[::2])
    for form in (np.asarray, csr_array):
        svc = tuned_svc().fit(form(rows[::2]), labels[::2])
        assert svc.best_params_["C"] == search.best_params_["svc__C"]
        assert (svc.predict(form(rows[1::2])) == search.predict(rows[1::2])).all()
        expected = search.decision_function(rows[1::2])
        assert svc.decision_function(form(rows[1::2])) == pytest.approx(expected, abs=0.02)


def test_every_model_has_a_row_and_a_failure_says_why(board):
    table = board.table()
    others = {"broken", "best-view", "plain-random-forest", *PEERS}
    assert set(table.index) == {*LEARNERS, *others}
    assert table.loc["broken", "note"].count("oops") == 1
    assert table.index[-2:].tolist() == ["random-forest", "broken"]
    assert table.loc["random-forest", "score"] == pytest.approx(1 / 3)
    assert table.loc["random-forest", "clear"]
    assert table["score"].iloc[:-2].min() > 0.5
    assert "flatters" in repr(board)


def test_the_rows_are_what_each_model_scores_alone(board):
    study, scores = board.study, board.fold_scores()
    rows, labels = rows_of(study.dataset), study.dataset.labels
    logistic = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced"))
    for name, model in (("tuned-svc", grid_search()), ("logistic-regression", logistic)):
        expected = cross_val_score(model, rows, labels, cv=board.folds, scoring="balanced_accuracy")
        assert scores[name].tolist() == pytest.approx(expected)
    for name, changes in (("cka", {"model": "cka"}), ("best-view", {"kernels": "signal"})):
        alone = cross_validate(study, cv=3, **changes, **FIXED)
        assert scores[name].tolist() == pytest.approx(alone.fold_scores()["accuracy"].tolist())
    assert board.table().loc["cka", "change"] == pytest.approx((scores.cka - scores.skm).mean())
    assert board.scores()["accuracy"].to_dict() == pytest.approx(scores.mean().to_dict())


def test_the_best_view_is_chosen_without_the_test_rows():
    """Each view tells the classes apart in one half of the rows only."""
    rng, labels, half = np.random.default_rng(0), np.arange(60) % 2, np.arange(60) < 30
    views = {
        name: rng.normal(size=(60, 2)) + 6 * (labels * rows)[:, None]
        for name, rows in (("first", half), ("second", ~half))
    }
    dataset = dataset_from_arrays(views, labels)
    board = leaderboard(dataset, cv=[(half, ~half), (~half, half)], models="best-view", **FIXED)
    assert [run.chosen["view"] for run in board.runs["best-view"]] == ["first", "second"]
    assert board.table().loc["best-view", "score"] < 0.7


def test_precomputed_kernels_give_their_training_columns():
    table = planted(shift=9).dataset
    kernels = {name: view.values @ view.values.T for name, view in table.views.items()}
    dataset = dataset_from_arrays(kernels, table.labels)
    assert rows_of(dataset, train=np.arange(7)).shape == (60, 14)
    rows = leaderboard(dataset, cv=2, models=["lmnn", "best-view", *PEERS], **FIXED).table()
    assert "needs features" in rows.loc["lmnn", "note"]
    assert rows["score"].drop("lmnn").min() > 0.95


def test_missing_cells_categories_and_sparse_views_reach_the_baselines():
    rng, labels = np.random.default_rng(0), np.arange(40) % 2
    clinic = pd.DataFrame({"age": rng.normal(size=40), "ward": np.array(["b", "a"])[labels]})
    clinic.iloc[0] = None
    words = csr_array(rng.poisson(0.1, (40, 5)).astype(float))
    dataset = dataset_from_arrays({"clinic": clinic, "words": words}, labels)
    rows = rows_of(dataset)
    assert rows[:3, 1:3].toarray().tolist() == [[0, 0], [1, 0], [0, 1]]
    assert np.isnan(rows[0, 0])
    assert rows[:, 3:].toarray().tolist() == words.toarray().tolist()
    assert leaderboard(dataset, cv=2, models=PEERS).table()["score"].min() > 0.9


def test_caps_are_named(monkeypatch):
    monkeypatch.setattr(peers, "MOST_FOREST_ROWS", 10)
    monkeypatch.setattr(entries, "MOST_PAIRED", 10)
    monkeypatch.setattr(peers.plain, "tuned_svc", lambda: tuned_svc(20, 12))
    notes = leaderboard(planted(), cv=2, models=["average", *PEERS], **FIXED).table()["note"]
    assert "fitted on 10 of" in notes["random-forest"]
    assert "tuned on 12 of" in notes["tuned-svc"]
    assert "compressed" in notes["average"]
    assert notes["logistic-regression"] == ""


def test_a_callback_stops_it_and_is_not_taken_for_a_models_failure():
    calls = iter(range(3))
    with pytest.raises(StopIteration):
        leaderboard(planted(seed=5), cv=2, models="svm", progress=lambda *_: next(calls), **FIXED)


def test_an_unknown_model_is_refused():
    with pytest.raises(WorkbenchError, match="no model 'xgboost'"):
        leaderboard(Study("digits"), models="svm,xgboost")


@pytest.mark.parametrize(
    ("kind", "change", "words"),
    [
        (
            "baseline",
            (0.05, 0.01, 0.09),
            "A baseline wins: B leads A by 5.0 points (95% interval 1.0 to 9.0), "
            "which is more than noise.",
        ),
        (
            "baseline",
            (0.02, -0.01, 0.05),
            "A baseline wins: B leads A by 2.0 points (95% interval −1.0 to 5.0), "
            "which is within noise.",
        ),
        (
            "baseline",
            (-0.02, -0.05, 0.01),
            "A leads the best baseline, B, by 2.0 points (95% interval −1.0",
        ),
        ("baseline", (0.0, -0.05, 0.05), "A ties with the best baseline, B."),
        ("learner", (0.05, 0.01, 0.09), "B scores highest, and leads A by 5.0 points"),
        ("learner", (-0.05, -0.09, -0.01), "No other learner scores above A."),
    ],
)
def test_the_verdict(kind, change, words):
    rows = [("A", "learner", 0.8, *[np.nan] * 3), ("B", kind, 0.8 + change[0], *change)]
    columns = ["title", "kind", "score", "change", "change_low", "change_high"]
    table = pd.DataFrame(rows, ["a", "b"], columns).sort_values("score", ascending=False)
    table["clear"] = (table["change_low"] > 0) | (table["change_high"] < 0)
    assert verdict_of(table, "a").startswith(words)

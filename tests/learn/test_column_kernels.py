"""`ColumnKernels` as a scikit-learn transformer."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csc_matrix
from sklearn.base import clone
from sklearn.compose import make_column_selector
from sklearn.model_selection import GridSearchCV, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from workbench import MKLMNN, SKM, ColumnKernels, WorkbenchError

RNG = np.random.default_rng(0)
Y = np.arange(90) % 3
X = RNG.normal(size=(90, 6)) + 2 * np.eye(6)[Y]
FRAME = pd.DataFrame(X, columns=list("abcdef"))
BY_PLACE = {"left": slice(0, 3), "right": [3, 4, 5]}
TWO = ["linear", "gaussian"]


@pytest.mark.parametrize(
    ("table", "views"),
    [
        (FRAME, {"left": slice("a", "c"), "right": ["d", "e", "f"]}),
        (FRAME, {"left": FRAME.columns[:3], "right": np.arange(6) > 2}),
        (csc_matrix(X), BY_PLACE),
        (X.tolist(), {"left": range(3), "right": np.array([-3, -2, -1])}),
    ],
)
def test_every_form_of_a_table_gives_the_same_kernels(table, views):
    expected = ColumnKernels(BY_PLACE).fit_transform(X, Y)
    assert expected.shape == (90, 90, 4)
    assert ColumnKernels(views).fit_transform(table, Y) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("learner", [SKM(), MKLMNN()])
def test_it_learns_in_a_pipeline(learner):
    model = make_pipeline(ColumnKernels(BY_PLACE), learner)
    peer = cross_val_score(SVC(C=10), X, Y, cv=3).mean()
    assert cross_val_score(model, FRAME, Y, cv=3, error_score="raise").mean() >= peer


def test_each_fold_is_fitted_on_its_training_rows_alone():
    model = make_pipeline(ColumnKernels(BY_PLACE, TWO), SKM())
    found = cross_validate(model, X, Y, cv=3, return_estimator=True, return_indices=True)
    for fitted, train in zip(found["estimator"], found["indices"]["train"], strict=True):
        scaling = fitted[0].kernels_["left:linear"].scaling
        assert scaling.means == pytest.approx(X[train, :3].mean(axis=0))


def test_it_can_be_searched_cloned_and_pickled():
    grid = {"columnkernels__views": [{"noise": [4, 5]}, {"signal": [0, 1, 2]}]}
    search = GridSearchCV(make_pipeline(ColumnKernels(kernels=TWO), SKM()), grid, cv=2).fit(X, Y)
    best = search.best_estimator_
    assert best[0].kernel_names_ == ("signal:linear", "signal:gaussian")
    assert (pickle.loads(pickle.dumps(best)).predict(X) == clone(best).fit(X, Y).predict(X)).all()


def test_a_frame_may_have_words_gaps_and_another_order_of_columns():
    frame = FRAME[["e", "f"]].assign(site=np.array(["lyon", "oslo", None])[Y])
    frame.loc[::4, "e"] = np.nan
    views = {"clinic": ["site", "e"], "lab": "f"}
    model = make_pipeline(ColumnKernels(views), SKM()).fit(frame[:60], Y[:60])
    assert model.score(frame[60:][["site", "f", "e"]], Y[60:]) == 1


def test_each_view_can_have_kernels_of_its_own():
    fitted = ColumnKernels(BY_PLACE, {"left": "cosine"}).fit(X, Y)
    assert (fitted.kinds_["left"], len(fitted.kinds_["right"])) == (("cosine",), 2)
    mixed = ColumnKernels(BY_PLACE, "chi2").fit(np.c_[np.abs(X[:, :3]), X[:, 3:]])
    assert mixed.kernel_names_ == ("left:chi2", "right:gaussian")


@pytest.mark.parametrize(
    ("views", "kernels", "table", "labels", "words"),
    [
        ({"v": ["z"]}, "auto", FRAME, Y, "names the column 'z', but X has no such"),
        ({"v": ["a"]}, "auto", X, Y, "no data frame"),
        ({"v": [6]}, "auto", X, Y, "some of X's 6 columns"),
        ({"v": slice(9, 12)}, "auto", X, Y, "has no column"),
        (None, "sigmoid", X, Y, "no kind of kernel 'sigmoid'"),
        (BY_PLACE, {"left": "chi2"}, X, Y, "negative values"),
        (BY_PLACE, {"up": "chi2"}, X, Y, "the views are"),
        (None, "auto", X, X[:, 0], "continuous"),
        (None, "auto", X, Y[1:], "90 rows, but y has 89"),
        (None, "auto", X + np.inf, Y, "infinity"),
        (None, TWO, np.zeros((100_000, 1)), None, "80 GB.*landmarks"),
    ],
)
def test_a_mistake_is_named(views, kernels, table, labels, words):
    with pytest.raises(WorkbenchError, match=words):
        ColumnKernels(views, kernels).fit(table, labels)


def test_other_columns_than_it_was_fitted_on_are_refused():
    fitted = ColumnKernels(BY_PLACE, TWO).fit(FRAME)
    with pytest.raises(WorkbenchError, match="lacks columns that fit saw, such as 'b'"):
        fitted.transform(FRAME.drop(columns="b"))
    with pytest.raises(WorkbenchError, match="X has 5 features"):
        fitted.transform(X[:, :5])


def test_a_number_that_is_also_a_name_is_refused():
    with pytest.raises(WorkbenchError, match="lists 4, which is a position but also"):
        ColumnKernels({"v": [4]}).fit(FRAME.set_axis(range(1, 7), axis=1))


def test_a_selector_names_columns():
    fitted = ColumnKernels({"v": make_column_selector("[ab]")}, "linear").fit(FRAME)
    assert fitted.kernels_["v:linear"].scaling.means == pytest.approx(X[:, :2].mean(axis=0))

"""What holds for every estimator on any small problem, however lopsided."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel

from workbench import LMNN, MKLMNN, SKM

ESTIMATORS = {
    "full": lambda: MKLMNN(random_state=0),
    "diagonal": lambda: MKLMNN(structure="diagonal", random_state=0),
    "skm": SKM,
    "skm p=2": lambda: SKM(p=2),
    "lmnn": LMNN,
}
NAMES = [[0, 1, 2, 3], [-7, 2, 40, 41], ["=1", "b", "ç", "犬"], [False, True]]

pytestmark = [
    pytest.mark.parametrize("kind", ESTIMATORS),
    pytest.mark.filterwarnings("ignore::UserWarning"),  # of useless kernels, which do get drawn
]
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=15)


@st.composite
def problems(draw):
    """Features and labels, with classes of one member and with duplicates among them."""
    names = draw(st.sampled_from(NAMES))
    sizes = draw(st.lists(st.integers(1, 9), min_size=2, max_size=len(names)))
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    classes = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centres = draw(st.sampled_from([0, 2, 50])) * rng.normal(size=(len(sizes), 3))
    X = centres[classes] + rng.normal(size=(len(classes), 3))
    X[1 : draw(st.integers(1, min(3, len(X) - 1)))] = X[0]
    return X, np.array(names)[classes], rng.normal(X.mean(axis=0), X.std(), (5, 3))


def inputs(kind, rows, X, scale=1):
    if kind == "lmnn":
        return rows
    return {"line": scale * linear_kernel(rows, X), "bump": rbf_kernel(rows, X, 1 / X.var())}


@seeded
@given(problems())
def test_it_predicts_distributions_over_the_labels_given(kind, problem):
    X, y, new = problem
    model, queries = ESTIMATORS[kind]().fit(inputs(kind, X, X), y), inputs(kind, new, X)
    probabilities, predicted = model.predict_proba(queries), model.predict(queries)
    assert probabilities.min() >= 0
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-5)
    assert (model.classes_.tolist(), predicted.dtype) == (np.unique(y).tolist(), y.dtype)
    chosen = probabilities[np.arange(len(new)), np.searchsorted(model.classes_, predicted)]
    np.testing.assert_allclose(chosen, probabilities.max(axis=1), atol=1e-6)
    assert np.isfinite(model.transform(queries)).all()


@seeded
@given(problems())
def test_an_answer_does_not_depend_on_the_other_queries(kind, problem):
    X, y, new = problem
    model = ESTIMATORS[kind]().fit(inputs(kind, X, X), y)
    alone = [model.predict_proba(inputs(kind, row[None], X))[0] for row in new]
    np.testing.assert_allclose(alone, model.predict_proba(inputs(kind, new, X)), atol=1e-3)


@seeded
@given(problems(), st.sampled_from([1, 4**-5, 4**5]))
def test_a_refit_repeats_whatever_the_kernels_scale_and_the_classes_names(kind, problem, scale):
    X, y, new = problem
    first = ESTIMATORS[kind]().fit(inputs(kind, X, X), y)
    numbers = np.unique(y, return_inverse=True)[1]
    second = ESTIMATORS[kind]().fit(inputs(kind, X, X, scale), numbers)
    expected = first.predict_proba(inputs(kind, new, X))
    np.testing.assert_allclose(
        second.predict_proba(inputs(kind, new, X, scale)), expected, atol=1e-3
    )

"""Each kind of kernel against scikit-learn and SciPy, on tables as they come."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist, pdist
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.impute import SimpleImputer
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import pairwise
from sklearn.preprocessing import StandardScaler, normalize

from workbench.learn.columns.choice import choose_kinds, held_out_errors
from workbench.learn.columns.kernel import fit_column_kernel
from workbench.learn.columns.kinds import KINDS
from workbench.learn.columns.shuffling import Shuffler, with_column_of

RNG = np.random.default_rng(0)
COUNTS = RNG.poisson(0.6, (40, 12)) * np.arange(1.0, 13)
TRAIN, NEW = COUNTS[:30], COUNTS[30:]


def _linear(new, train):
    return new @ train.T / np.square(train).sum(axis=1).mean()


def _gaussian(new, train, sharpness=1):
    return pairwise.rbf_kernel(new, train, gamma=sharpness / pdist(train, "sqeuclidean").mean())


def _expected(kind):
    standard = [StandardScaler().fit(TRAIN).transform(each) for each in (NEW, TRAIN)]
    centred = [each - TRAIN.mean(axis=0) for each in (NEW, TRAIN)]
    roots = [np.sqrt(each) for each in (NEW, TRAIN)]
    tfidf = [TfidfTransformer().fit(TRAIN).transform(each).toarray() for each in roots]
    shares = [normalize(each, "l1") for each in (NEW, TRAIN)]
    chi2_mean = -pairwise.additive_chi2_kernel(shares[1]).sum() / (30 * 29)
    return {
        "linear": _linear(*standard),
        "gaussian": _gaussian(*standard),
        "narrow": _gaussian(*standard, 3),
        "wide": _gaussian(*standard, 1 / 3),
        "polynomial": pairwise.polynomial_kernel(*standard, degree=2),
        "correlation": pairwise.cosine_similarity(*standard),
        "angular": _gaussian(*map(normalize, standard), 3),
        "raw-linear": _linear(*centred),
        "raw-gaussian": _gaussian(NEW, TRAIN),
        "cosine": pairwise.cosine_similarity(NEW, TRAIN),
        "hellinger": pairwise.cosine_similarity(*roots),
        "tfidf": pairwise.linear_kernel(*tfidf),
        "tfidf-gaussian": _gaussian(*tfidf),
        "jaccard": 1 - cdist(NEW > 0, TRAIN > 0, "jaccard"),
        "chi2": pairwise.chi2_kernel(*shares, gamma=1 / chi2_mean),
        "intersection": np.minimum(shares[0][:, None], shares[1]).sum(axis=2),
    }[kind]


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize("kind", KINDS)
def test_a_kind_is_what_its_name_says(kind, form):
    kernel, gram = fit_column_kernel(KINDS[kind], form(TRAIN))
    assert kernel.rows(form(NEW)) == pytest.approx(_expected(kind), abs=2e-5)
    assert kernel.rows(form(TRAIN)) == pytest.approx(gram, abs=2e-5)


def test_a_sparse_view_is_never_made_dense():
    places = np.arange(60) // 2, RNG.integers(2_000_000, size=60)
    wide = csr_array((np.ones(60), places), shape=(30, 2_000_000))
    for kind in ("gaussian", "tfidf", "intersection"):
        assert fit_column_kernel(KINDS[kind], wide)[0].references.nnz <= 60


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_a_missing_cell_gets_the_training_mean(form):
    holes = np.where(np.random.default_rng(1).random(COUNTS.shape) < 0.1, np.nan, COUNTS)
    filled = SimpleImputer().fit(holes[:30]).transform(holes)
    kernel, _ = fit_column_kernel(KINDS["raw-gaussian"], form(holes[:30]))
    expected = _gaussian(filled[30:], filled[:30])
    assert kernel.rows(form(holes[30:])) == pytest.approx(expected, abs=1e-5)


def test_a_sample_without_the_view_is_at_the_centre_of_the_others():
    _, whole = fit_column_kernel(KINDS["gaussian"], TRAIN)
    kernel, gram = fit_column_kernel(KINDS["gaussian"], np.vstack([TRAIN, np.full(12, np.nan)]))
    mixing = np.vstack([np.eye(30), np.full(30, 1 / 30)])
    assert gram == pytest.approx(mixing @ whole @ mixing.T, abs=1e-5)
    assert kernel.rows(np.full((1, 12), np.nan))[0] == pytest.approx(gram[-1], abs=1e-5)


def test_categories_are_equal_or_not_whatever_their_codes():
    codes = np.array([[0, 5.0], [1, 5], [2, 5], [0, 5], [np.nan, 5]])
    kernel, gram = fit_column_kernel(KINDS["linear"], codes, {0: ("a", "b", "c")})
    names = np.array(["a", "b", "c", "a", "missing"])
    assert gram.tolist() == (names[:, None] == names).tolist()
    assert not kernel.rows(np.array([[-1, 5.0]])).any()


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sampled_from(list(KINDS)), st.integers(0, 999), st.integers(-12, 12), st.booleans())
def test_any_table_gives_a_kernel(kind, seed, exponent, is_sparse):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 9), rng.integers(1, 5)
    values = rng.choice([0, 0, 1, 2.5, np.nan], shape) * 10.0**exponent
    _, gram = fit_column_kernel(KINDS[kind], csr_array(values) if is_sparse else values)
    assert gram == pytest.approx(gram.T, abs=1e-5)
    assert np.linalg.eigvalsh(gram.astype(float)).min() > -1e-4 * max(gram.max(), 1)


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize("kind", ["polynomial", "angular", "tfidf", "jaccard"])
def test_shuffling_one_column_equals_computing_the_kernel_anew(kind, form):
    categories = {3: ()} if KINDS[kind].scaling == "standard" and form is np.asarray else {}
    kernel, _ = fit_column_kernel(KINDS[kind], form(TRAIN), categories)
    donors, changed = np.arange(10)[::-1], NEW.copy()
    changed[:, 3] = NEW[::-1, 3]
    expected = kernel.rows(form(changed))
    assert Shuffler(kernel, form(NEW), donors)(3) == pytest.approx(expected, abs=1e-5)
    assert kernel.rows(with_column_of(form(NEW), 3, donors)) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("groups", [np.arange(30), np.arange(30) // 4])
def test_held_out_errors_equal_refitting_without_each_group(groups):
    gram, labels = _gaussian(TRAIN, TRAIN), np.arange(30) % 5 // 2
    weights, targets = 10 / np.bincount(labels)[labels], np.eye(3)[labels] - 1 / 3

    def errors(ridge):
        found = np.zeros(30)
        for held in (groups == each for each in set(groups)):
            model = KernelRidge(ridge, kernel="precomputed")
            model.fit(gram[np.ix_(~held, ~held)] + 1, targets[~held], weights[~held])
            predicted = model.predict(gram[np.ix_(held, ~held)] + 1)
            found[held] = np.square(predicted - targets[held]).sum(axis=1)
        return found

    expected = min(map(errors, (0.03, 0.3, 3)), key=weights.dot)
    assert held_out_errors(gram, labels, groups) == pytest.approx(expected)


def _chosen(values, labels):
    return choose_kinds({"view": (values, {})}, labels, np.arange(len(values)))["view"]


def test_the_choice_follows_the_data():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(200, 40))
    loud = points * np.r_[30, np.ones(39)]
    assert "raw" in " ".join(_chosen(loud, (points[:, 0] > 0).astype(int)))
    quiet = _chosen(loud, (points[:, 1:].sum(axis=1) > 0).astype(int))
    assert {"linear", "correlation"} & set(quiet)
    board = (np.sin(3 * points[:, 0]) * points[:, 1] > 0).astype(int)
    assert "narrow" in _chosen(points[:, :2], board)


def test_without_labels_counts_and_measurements_get_their_usual_kernels():
    assert _chosen(TRAIN * (TRAIN > 3), None) == ("hellinger", "tfidf")
    assert _chosen(TRAIN - 1, None) == ("linear", "gaussian")


def test_rows_that_are_nearly_parallel_give_no_kernel_of_rounding_errors():
    values = 1000 + np.random.default_rng(0).random((30, 3))
    for kind in ("chi2", "tfidf-gaussian"):
        assert fit_column_kernel(KINDS[kind], values)[1].min() > 0.99

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from workbench import SKM, WorkbenchError
from workbench.learn.similarity import fit_kernel
from workbench.learn.skm import newton

Y = np.arange(60) % 3


def kernels(y=Y, shift=2.5, copies=1):
    rng = np.random.default_rng(0)
    shifts = {"signal": shift, "noise": 0}
    views = {name: rng.normal(size=(len(y), 4)) + by * y[:, None] for name, by in shifts.items()}
    return {name: rbf_kernel(X.repeat(copies, axis=0), gamma=0.15) for name, X in views.items()}


def test_passes_through_model_selection():
    stack = np.dstack(list(kernels().values()))
    assert cross_val_score(SKM(), stack, Y, cv=3).mean() > 0.9
    search = GridSearchCV(SKM(), {"C": [1, 10], "p": [1, 2]}, cv=2, error_score="raise")
    assert search.fit(stack, Y).score(stack, Y) > 0.9
    assert clone(SKM(d=[1, 2])).d == [1, 2]


@pytest.mark.parametrize("labels", [["cat", "dog", "é"], [7, -2, 40], [True, False, False]])
def test_predicts_in_the_given_labels(labels):
    y, K = np.array(labels)[Y], kernels(shift=100)
    model = SKM().fit(K, y)
    assert model.predict(K).dtype == y.dtype
    assert np.array_equal(model.predict(K), y)
    assert np.array_equal(model.classes_[model.predict_proba(K).argmax(axis=1)], y)
    assert model.decision_function(K).shape == ((60,) if y.dtype == bool else (60, 3))


@pytest.mark.parametrize("calibration", ["holdout", "cv"])
@pytest.mark.parametrize("y", [[0, 1], [0, 1, 2], [0, 0, 0, 1, 1, 2]])
def test_classes_of_one_member_fit_and_the_rank_shrinks(y, calibration):
    K = kernels(np.array(y))
    model = SKM(calibration=calibration, n_components=10).fit(K, y)
    assert list(model.predict(K)) == y
    assert model.transform(K).shape == (len(y), len(y) - 1)


@pytest.mark.parametrize("solver", ["newton", "smo"])
def test_duplicates_with_different_labels_fit(solver):
    K, y = kernels(copies=2), Y.repeat(2)
    y[:6] = [0, 1, 1, 2, 2, 0]
    model = SKM(solver=solver).fit(K, y)
    assert model.gap_.max() <= model.tol
    assert np.isfinite(model.transform(K)).all()


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (np.ones((60, 4)), r"shape \(60, 4\); expected \(60, 60\)"),
        (np.full((60, 60), np.nan), "NaN"),
        (1 - np.eye(60), "indefinite"),
        (np.tri(60), "not symmetric"),
    ],
)
def test_a_bad_kernel_is_named(bad, cause):
    with pytest.raises(WorkbenchError, match=f"'bad'.*{cause}"):
        SKM().fit(kernels() | {"bad": bad}, Y)


def test_rounding_noise_is_accepted():
    K = {name: matrix.round(4) for name, matrix in kernels().items()}
    assert SKM().fit(K, Y).gap_.max() <= 0.01


@pytest.mark.parametrize("useless", [np.ones((60, 60)), np.zeros((60, 60)), np.eye(60)])
@pytest.mark.parametrize("alone", [False, True])
def test_a_useless_kernel_fits_with_a_warning(useless, alone):
    K = {"useless": useless} | ({} if alone else kernels())
    with pytest.warns(UserWarning, match="'useless'"):
        model = SKM().fit(K, Y)
    assert model.gap_.max() <= 0.01
    assert np.isfinite(model.predict_proba(K)).all()
    assert np.isfinite(model.transform(K)).all()


def test_one_class_or_other_kernels_are_refused():
    with pytest.raises(WorkbenchError, match="one class"):
        SKM().fit(kernels(), np.zeros(60))
    with pytest.raises(WorkbenchError, match=r"signal.*noise.*other"):
        SKM().fit(kernels(), Y).predict({"other": np.eye(60)})


@pytest.mark.parametrize(
    "setting",
    [{"C": 0}, {"p": 0.5}, {"d": [1]}, {"solver": "x"}, {"normalize": "x"}, {"d": {"x": 1}}],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(WorkbenchError, match=rf"\b{next(iter(setting))}\b"):
        SKM(**setting).fit(kernels(), Y)


def test_stopping_early_warns_with_the_gap(monkeypatch):
    monkeypatch.setattr(newton, "_MAX_STEPS", 1)
    with pytest.warns(ConvergenceWarning) as caught:
        model = SKM().fit(kernels(), Y)
    assert f"{model.gap_.max():.3g}" in str(caught[0].message)


def test_neither_scale_nor_offset_of_a_kernel_matters():
    K = kernels()
    moved = {"signal": K["signal"] * 1e6, "noise": K["noise"] + 1e4}
    plain, other = SKM(tol=1e-5).fit(K, Y), SKM(tol=1e-5).fit(moved, Y)
    np.testing.assert_allclose(other.kernel_weights_, plain.kernel_weights_, atol=0.01)
    np.testing.assert_allclose(other.predict_proba(moved), plain.predict_proba(K), atol=0.03)


def test_warm_start_resumes():
    model = SKM(warm_start=True).fit(kernels(), Y)
    assert [len(history.gap) for history in model.fit(kernels(), Y).history_] == [1, 1, 1]


@pytest.mark.parametrize("label", [None, 1])
def test_transform_keeps_the_learned_kernels_distances(label):
    K = kernels()
    model = SKM(normalize=None).fit(K, Y)
    weights = model.kernel_weights_.mean(axis=0) if label is None else model.kernel_weights_[label]
    learned, points = np.tensordot(weights, list(K.values()), 1), model.transform(K, label)
    np.testing.assert_allclose(cdist(points, points, "sqeuclidean"), 2 - 2 * learned, atol=1e-3)


@pytest.mark.parametrize("calibration", ["holdout", "cv"])
def test_confidence_matches_accuracy_on_new_items_despite_duplicates(calibration):
    truth = np.arange(900) % 3
    K, y = np.dstack(list(kernels(truth, shift=0.7).values())), truth[:200].repeat(2)
    train = np.arange(200).repeat(2)
    model = SKM(calibration=calibration).fit(K[np.ix_(train, train)], y, groups=train)
    new = K[200:, train]
    confidence = model.predict_proba(new).max(axis=1).mean()
    assert confidence == pytest.approx(model.score(new, truth[200:]), abs=0.08)


def test_beats_the_average_kernels_best_vote_on_msrc(real_data):
    data = np.load(real_data("msrc-descriptors.npz"))
    y, test = data["y"], data["is_test"]
    views = [data[name] for name in data if data[name].ndim == 2]
    K = np.dstack([fit_kernel("chi2", X[~test])[0].rows(X) for X in views])
    distances = (1 - K.mean(axis=2)).clip(0)
    votes = [KNeighborsClassifier(k, metric="precomputed") for k in range(1, 21)]
    best = max(
        vote.fit(distances[~test], y[~test]).score(distances[test], y[test]) for vote in votes
    )
    model = SKM().fit(K[~test], y[~test], groups=data["image"][~test])
    assert model.score(K[test], y[test]) >= best + 0.05

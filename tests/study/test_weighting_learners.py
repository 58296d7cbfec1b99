"""`cka` and `easymkl` are each one file and one line, and all else follows from that."""

import json

import numpy as np
import pytest
from sklearn.svm import SVC

from tests.study.plain import plain_study
from workbench import (
    Study,
    Workbench,
    WorkbenchError,
    dataset_from_arrays,
    explain,
    load_run,
    run_sweep,
    save_run,
    tune,
)
from workbench.learn.alignment import alignment_weights
from workbench.learn.easymkl import solve_easymkl
from workbench.study.learners.easymkl import LAM

BOTH = pytest.mark.parametrize("model", ["cka", "easymkl"])


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """Three classes. The view "first" tells class 0 from the rest, and "second" class 1."""
    rng, labels = np.random.default_rng(0), np.arange(120) % 3
    views = {
        name: rng.normal(size=(120, 3)) + 2 * (labels == label)[:, None]
        for name, label in (("first", 0), ("second", 1), ("noise", -1))
    }
    path = tmp_path_factory.mktemp("table") / "views.npz"
    np.savez(path, labels=labels, **views)
    return path


@pytest.fixture(scope="module")
def study(table):
    return Study(table)


@BOTH
def test_each_class_gets_an_svm_on_its_weighted_kernel(study, model):
    study = plain_study(study.dataset)
    result = study.run(model=model, tol=1e-5)
    items = result.samples.items
    labels, test = items.labels[items.fitted], slice(items.n_train, len(items))
    rows = np.array([each.rows / each.variance for each in result.kernels.values()])
    grams = rows[:, items.fitted]
    if model == "cka":
        expected = np.tile(alignment_weights(grams, labels), (3, 1))
    else:
        expected = solve_easymkl(grams, labels, 3).weights
        assert expected[:2].argmax(axis=1).tolist() == [0, 1]
    np.testing.assert_allclose(result.model.kernel_weights, expected, atol=2e-3)
    decisions = result.outputs(test) + result.model.intercept
    for label, weights in enumerate(result.model.kernel_weights):
        mixed = np.tensordot(weights, rows, 1)
        svm = SVC(C=10, kernel="precomputed", tol=1e-6).fit(mixed[items.fitted], labels == label)
        np.testing.assert_allclose(
            decisions[:, label], svm.decision_function(mixed[test]), atol=0.02
        )


def test_lam_is_in_the_cache_key_of_easymkl_alone(study):
    def fitted(model, lam):
        return study.run(model=model, lam=lam).model

    assert fitted("easymkl", 0) is fitted("easymkl", 0)
    assert (
        np.abs(fitted("easymkl", 0).kernel_weights - fitted("easymkl", 1).kernel_weights).max()
        > 0.1
    )
    assert fitted("cka", 0) is fitted("cka", 1)
    with pytest.raises(WorkbenchError, match="lam must be a number from 0 up to 1"):
        fitted("easymkl", 2)


def test_the_flag_reaches_the_solver(study, table, status_of, tmp_path):
    words = ("classify", table, "--model", "easymkl", "--lam", 0.25, "--out", tmp_path)
    assert status_of(*words)[0] == 0
    expected = study.run(model="easymkl", lam=0.25)
    saved = load_run(tmp_path)
    assert saved.settings.lam == 0.25
    np.testing.assert_allclose(saved.reopen().probabilities, expected.probabilities, atol=1e-5)
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    assert metrics["accuracy"] == pytest.approx(expected.metrics["accuracy"])


def test_the_app_shows_lam_for_easymkl_alone(table):
    from workbench.ui.sidebar.learner import LearnerForm

    state = Workbench(table, model="cka").state
    state.wait()
    pane = LearnerForm(state).pane
    assert "EasyMKL" in pane.content["html"]
    assert LAM.title not in pane.content["html"]
    pane.act("model", "easymkl")
    state.wait()
    assert LAM.title in pane.content["html"]
    pane.act("set", "lam", "0.25")
    assert state.wait().settings.lam == 0.25


def test_lam_can_be_tuned(study):
    tuning = tune(study, study.settings(model="easymkl"), ["lam"])
    assert tuple(tuning.table["lam"]) == LAM.grid
    assert tuning.settings.lam == tuning.table["lam"][tuning.table["mean"].idxmax()]
    with pytest.raises(WorkbenchError, match="lam has no effect on cka"):
        tune(study, study.settings(model="cka"), ["lam"])


def test_a_sweep_varies_lam_for_easymkl_alone(study, table, tmp_path):
    plan = table.with_name("sweep.yaml")
    plan.write_text(f"data: {table.name}\nmodels: [cka, easymkl]\nsettings:\n  lam: [0, 1]\n")
    rows = run_sweep(plan, tmp_path)
    assert sorted(rows["model"]) == ["cka", "easymkl", "easymkl"]
    for each in rows[rows["model"] == "easymkl"].itertuples():
        expected = study.run(model="easymkl", lam=each.lam).metrics["accuracy"]
        assert each.accuracy == pytest.approx(expected)


@BOTH
def test_a_reopened_run_gives_the_same_reasons(study, model, tmp_path):
    result = study.run(model=model)
    save_run(result, tmp_path / "run")
    reopened = load_run(tmp_path / "run").reopen()
    assert reopened.settings == result.settings
    np.testing.assert_array_equal(reopened.model.kernel_weights, result.model.kernel_weights)
    item = result.samples.items.n_train
    assert explain(reopened, item).sentences == explain(result, item).sentences


def test_on_noise_they_are_less_overconfident_than_skm():
    """All three learn their weights from the items that they later hold out to calibrate."""
    labels, views = np.arange(160) % 4, np.random.default_rng(0).normal(size=(20, 160, 3))
    study = Study(dataset_from_arrays(list(views), labels, split=np.arange(160) >= 60))
    cka, easymkl, skm = (
        study.run(model=model).probabilities.max(axis=1).mean()
        for model in ("cka", "easymkl", "skm")
    )
    assert max(cka, easymkl) < skm

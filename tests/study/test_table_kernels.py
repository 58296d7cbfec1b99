"""A table's kernels: their names, their choice on the training rows, and what is kept of them."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.pipeline import make_pipeline

import workbench
from workbench import SKM, ColumnKernels, State, Study, WorkbenchError, dataset_from_arrays
from workbench.data import View
from workbench.learn.columns.kinds import KINDS
from workbench.persistence.saved import run_of
from workbench.study import presets, table_tuning
from workbench.study.learners import LEARNERS
from workbench.ui.address import address_of
from workbench.ui.sidebar.kernels import KernelToggles

COUNT = 120
LABELS = np.minimum(np.arange(COUNT) % 6, 2)
SIDES = np.where(np.arange(COUNT) < 84, "train", "test")


def views(seed=0):
    rng = np.random.default_rng(seed)
    rates = 0.05 + 0.6 * (np.arange(60) % 6 == LABELS[:, None])
    clinic = pd.DataFrame(
        {"age": rng.normal(60 + 5 * LABELS, 8), "site": rng.choice([*"ABC"], COUNT)}
    )
    clinic.loc[::7, "age"] = np.nan
    genes = rng.normal(size=(COUNT, 8)) + 1.5 * np.eye(8)[LABELS]
    genes[::10] = np.nan
    return {"words": csr_array(rng.poisson(rates)), "genes": genes, "clinic": clinic}


@pytest.fixture(scope="module")
def study():
    return Study(dataset_from_arrays(views(), LABELS, split=SIDES))


def test_a_run_chooses_kernels_that_suit_each_view(study):
    assert study.settings().kernels == ("words", "genes", "clinic")
    result = study.run()
    assert result.chosen == ("view_kernels", "C", "p")
    assert result.untuned == study.settings()
    assert study.shorten(result.settings) == ("words", "genes", "clinic")
    assert {"words:hellinger", "words:tfidf", "words:cosine"} & set(result.kernels)
    assert not set(result.kernels) & set(study.dataset.views)
    assert result.metrics["accuracy"] > 0.9


def test_the_test_rows_change_nothing_that_is_fitted_or_chosen(study):
    other = views()
    other["genes"][84:] = -1000 * np.random.default_rng(1).random((36, 8))
    other["words"] = csr_array(np.vstack([other["words"].toarray()[:84], -np.ones((36, 60))]))
    labels = np.r_[LABELS[:84], np.roll(LABELS[84:], 1)]
    first, second = study.run(), Study(dataset_from_arrays(other, labels, split=SIDES)).run()
    assert list(first.kernels) == list(second.kernels)
    assert (first.model.dual_coef == second.model.dual_coef).all()
    assert (first.model.intercept == second.model.intercept).all()


def test_a_switch_looks_the_choice_up(study, monkeypatch):
    whole = study.run()
    for search in ("choose_kinds", "choose_costs"):
        monkeypatch.setattr(table_tuning, search, None)
    part = study.run(kernels="genes")
    assert part.settings == study.settings(whole.settings, kernels="genes")
    assert list(part.kernels) == [name for name in whole.kernels if name.startswith("genes:")]


def test_a_value_that_is_given_is_not_chosen(study):
    result = study.run(view_kernels="chi2, Linear", C=3)
    assert (result.chosen, result.settings.C) == (("p",), 3)
    assert list(result.kernels) == ["words:linear", "words:chi2", "genes:linear", "clinic:linear"]
    each = study.settings(
        view_kernels="tfidf;wide,narrow;plain", kernels="words,clinic,genes:linear"
    )
    assert each.kernels == ("words:tfidf", "genes:linear", "clinic")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"view_kernels": "sigmoid"}, "no kind of kernel 'sigmoid'"),
        ({"view_kernels": "linear;wide"}, "2 lists between semicolons, but there are 3 views"),
        ({"kernels": "genes:chi2"}, "negative values"),
        ({"kernels": "clinic:cosine"}, "has categories"),
        ({"kernels": "genes:rbf"}, "Choose from: words, genes, clinic. For <view>:<kind>"),
    ],
)
def test_a_kernel_that_cannot_be_made_is_refused(study, changes, words):
    with pytest.raises(WorkbenchError, match=words):
        study.run(**changes)


def test_a_similarity_that_the_user_chose_is_kept():
    points = np.random.default_rng(0).random((COUNT, 4))
    given = {"guessed": points, "mine": View(points, "chi2"), "kernel": points @ points.T}
    kernels = list(Study(dataset_from_arrays(given, LABELS)).run().kernels)
    assert (kernels[2:], kernels[0].startswith("guessed:")) == (["mine", "kernel"], True)
    pinned = Study(dataset_from_arrays(given | {"guessed": View(points)}, LABELS))
    assert list(pinned.run().kernels) == list(given)


def test_a_study_and_a_pipeline_give_the_same_model(study):
    given, result = views(), study.run()
    frame = pd.concat(
        [pd.DataFrame(given["words"].toarray()).add_prefix("w"), given["clinic"]], axis=1
    ).join(pd.DataFrame(given["genes"]).add_prefix("g"))
    columns = {"words": slice("w0", "w59"), "genes": slice("g0", "g7"), "clinic": ["age", "site"]}
    learner = SKM(result.settings.C, p=result.settings.p, balance_classes=True)
    model = make_pipeline(ColumnKernels(columns), learner).fit(frame[:84], LABELS[:84])
    assert model[0].kernel_names_ == tuple(result.kernels)
    assert model.predict_proba(frame[84:]) == pytest.approx(result.probabilities, abs=0.01)


@pytest.mark.parametrize("model", list(LEARNERS))
def test_every_learner_takes_such_a_table(study, model):
    assert study.run(model=model).metrics["accuracy"] > 0.6


@pytest.mark.parametrize("changes", [{}, {"compress": True}, {"view_kernels": "plain"}])
def test_a_saved_run_takes_new_rows_as_they_are(study, changes, tmp_path):
    result = study.run(**changes)
    saved = workbench.load_run(workbench.save_run(result, tmp_path / "run"))
    new = {name: rows[84:] for name, rows in views().items()}
    new["clinic"] = new["clinic"][["site", "age"]]
    assert saved.predict_proba(new).to_numpy() == pytest.approx(result.probabilities, abs=1e-5)
    assert saved.reopen(study).metrics == result.metrics


def test_a_result_can_be_scripted_again(study, capsys):
    result = study.run(kernels="words,genes")
    scope = {"dataset": study.dataset}
    exec(workbench.as_python(result), scope)
    assert scope["result"].settings == result.settings


@pytest.mark.parametrize("resolved", [False, True])
def test_ablations_work_on_views_and_on_kernels(study, resolved):
    whole = study.run(kernels="words,clinic")
    settings = whole.settings if resolved else whole.untuned
    by_view = workbench.ablate(study, settings)
    assert by_view.weights.sum() == pytest.approx(1)
    assert (
        by_view.table().loc["clinic", "accuracy"] == study.run(kernels="clinic").metrics["accuracy"]
    )
    assert list(workbench.ablate(study, settings, "kernels").players.kernels) == list(whole.kernels)


def test_a_large_table_changes_to_landmarks_and_says_so(monkeypatch):
    monkeypatch.setattr(presets, "MOST_EXACT", 50)
    monkeypatch.setattr("workbench.study.items.LANDMARKS", 40)
    result = Study(dataset_from_arrays(views(2), LABELS)).run()
    assert all(kernel.rows is None for kernel in result.kernels.values())
    assert "The kernels are approximated, from 40 landmark rows." in result.warnings
    assert result.metrics["accuracy"] > 0.8


def test_the_app_keeps_a_choice_until_the_split_moves(study):
    state = State(Study(replace(study.dataset, given_split=None)))
    first = state.wait()
    state.study.origin = "cohort"
    assert (state.chosen, address_of(state)) == (["view_kernels", "C", "p"], "?data=cohort")
    state.switch("genes", False)
    state.request(C=5)
    assert (state.wait().chosen, state.chosen) == (("view_kernels", "p"), ["view_kernels", "p"])
    assert state.settings == state.study.run(kernels="words,clinic", C=5).settings
    state.switch("genes", True)
    assert state.settings.kernels == first.settings.kernels
    state.request(seed=1)
    assert (state.wait().chosen, state.settings.C) == (("view_kernels", "p"), 5)


def test_chips_add_and_drop_single_kernels(study):
    state = State(study, view_kernels="plain")
    toggles = KernelToggles(state)
    state.wait()
    toggles.pane.act("add", "words:jaccard")
    toggles.pane.act("kernel", "words")
    assert list(state.wait().kernels) == ["words:jaccard", "genes", "clinic"]
    assert "genes:chi2" not in toggles.pane.content["html"]


def test_views_that_are_nearly_alike_still_get_weights_of_their_own():
    rng = np.random.default_rng(0)
    given = {name: rng.normal(size=(COUNT, 400)) + 0.1 * LABELS[:, None] for name in "ab"}
    result = Study(dataset_from_arrays(given, LABELS)).run(view_kernels="linear", C=10, p=2)
    assert np.ptp(result.model.kernel_weights, axis=1).min() > 1e-4


def test_exact_kernels_of_many_rows_train_with_a_preview_asked_for(monkeypatch):
    for module in ("pipeline", "learners.training"):
        monkeypatch.setattr(f"workbench.study.{module}.PREVIEW_ITEMS", 20)
    study = Study(dataset_from_arrays(views(3), LABELS))
    for model in LEARNERS:
        assert study.run(model=model, preview=lambda _: None).metrics["accuracy"] > 0.5


def test_the_manuals_examples_run():
    manual = (Path(__file__).parents[2] / "docs" / "table-kernels.md").read_text("utf-8")
    names = {}
    for block in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(block, names)
    assert names["result"].metrics["accuracy"] > 0.93
    assert all(f"`{kind}`" in manual for kind in KINDS)


def test_new_frames_are_matched_by_their_samples_names(study):
    saved, names = run_of(study.run(kernels="genes,clinic")), [f"s{n}" for n in range(COUNT)]
    given = views()
    new = {"clinic": given["clinic"].set_axis(names), "genes": pd.DataFrame(given["genes"], names)}
    expected = saved.predict_proba(new).set_axis(names)
    found = saved.predict_proba(new | {"genes": new["genes"].dropna()[::-1]})
    pd.testing.assert_frame_equal(found, expected)
    with pytest.raises(WorkbenchError, match="can't be matched"):
        saved.predict({"clinic": given["clinic"], "genes": pd.DataFrame(given["genes"])[::-1]})


def test_numbered_categories_are_the_same_in_an_array():
    frame = pd.DataFrame({"stage": pd.Categorical(LABELS + 1), "age": np.arange(COUNT) % 7})
    saved = run_of(Study(dataset_from_arrays({"clinic": frame}, LABELS)).run())
    assert saved.predict(frame.to_numpy(float))["predicted"].tolist() == list(map(str, LABELS))


def test_a_wide_view_is_not_blamed_for_its_bandwidth():
    genes = np.random.default_rng(0).normal(size=(30, 5000))
    assert Study(dataset_from_arrays({"genes": genes}, LABELS[:30])).run().warnings == []


def test_kinds_that_no_view_can_have_are_refused():
    with pytest.raises(WorkbenchError, match=r"No view can have the kernels tfidf\. genes has neg"):
        Study(dataset_from_arrays({"genes": views()["genes"]}, LABELS)).run(view_kernels="tfidf")

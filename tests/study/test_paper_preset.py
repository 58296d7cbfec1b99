"""What `preset="paper"` does that the defaults don't."""

from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pytest
from sklearn.datasets import make_blobs

from tests.study.plain import plain_study
from workbench import (
    State,
    Study,
    WorkbenchError,
    as_python,
    cost_path,
    dataset_from_arrays,
    det_curves,
    explain,
    tune,
)
from workbench.data.dataset import BACKGROUND, GivenSplit, Truth
from workbench.data.scenes import generate_scenes
from workbench.learn.calibration import fit_sigmoids
from workbench.study import auto_tuning
from workbench.study.samples import samples_for, segment_items
from workbench.study.samples.folds import deal
from workbench.study.settings import OPTIONS

QUICK = {"preset": "paper", "kernels": "color,pi,oi"}


@pytest.fixture(scope="module")
def scenes():
    return Study(generate_scenes(n_train=10, n_test=3))


@pytest.fixture(scope="module")
def table():
    signal, labels = make_blobs([30, 60, 150], 4, cluster_std=5, random_state=0)
    noise = np.random.default_rng(0).normal(size=(240, 4))
    return plain_study(dataset_from_arrays({"signal": signal, "noise": noise}, labels))


def test_a_run_chooses_what_is_best_on_the_two_halves_of_its_training_side(table):
    fixed = {"model": "mklmnn", "structure": "diagonal"}
    result = table.run(auto_tune="gamma, beta", evaluate_on="validation", **fixed)
    train = result.samples.split.train
    first = deal(table.dataset, train, 0, n_folds=2) == 0
    halves = [
        Study(replace(table.dataset, given_split=GivenSplit(train[side], train[:0], train[~side])))
        for side in (first, ~first)
    ]
    scores = {
        (b, g): sum(half.run(beta=b, gamma=g, **fixed).metrics["accuracy"] for half in halves)
        for b, g in product(OPTIONS["beta"].grid, OPTIONS["gamma"].grid)
    }
    assert len(set(scores.values())) > 4
    assert (result.settings.beta, result.settings.gamma) == max(scores, key=scores.get)
    assert (result.settings.auto_tune, result.settings.evaluate_on) == ("", "validation")


def test_the_test_items_play_no_part_in_the_choice(table, monkeypatch, tmp_path):
    monkeypatch.setenv("WORKBENCH_CACHE", str(tmp_path))  # where no choice is kept yet
    seen, run = set(), auto_tuning.run_pipeline

    def watched(*arguments):
        result = run(*arguments)
        seen.update(result.samples.items.origins.tolist())
        return result

    monkeypatch.setattr(auto_tuning, "run_pipeline", watched)
    result = table.run(model="average", auto_tune="k", seed=7)
    assert seen == set(result.samples.split.train.tolist())


def test_the_preset_chooses_what_the_paper_does_unless_it_is_given(scenes):
    assert scenes.settings(preset="paper").auto_tuned == ("beta", "gamma", "crf_strength")
    given = scenes.run(beta=0.37, **QUICK)
    assert (given.settings.beta, given.settings.auto_tune) == (0.37, "")
    assert scenes.run(given.settings).metrics == given.metrics
    assert scenes.run(preset="paper", kernels="color").settings.auto_tune == "crf_strength"


def test_a_value_wins_over_auto_tune_however_it_is_given(table):
    tuned = table.settings(auto_tune="C")
    runs = [table.run(auto_tune="C", C=0.37), table.run(tuned, C=0.37)]
    runs.append(table.run(replace(tuned, C=0.37)))
    assert [each.settings.C for each in runs] == [0.37] * 3
    assert table.run(runs[0].settings, auto_tune="C").settings == table.run(tuned).settings
    assert table.run(tuned).settings.C in OPTIONS["C"].grid


def test_curves_are_trained_at_the_c_that_they_show(table):
    tuned, costs = table.settings(auto_tune="C"), [0.001, 10]
    assert [each.settings.C for each in cost_path(table, tuned, costs).points] == costs
    found, expected = det_curves(table, tuned).scores, det_curves(table).scores
    for series in ("SKM, high C = 10", "SKM, low C = 0.1"):
        assert np.array_equal(found[series], expected[series])


@pytest.mark.parametrize("kernels", ["color", "color,pi,oi"])
def test_the_script_of_a_tuned_run_makes_its_settings(scenes, kernels):
    result, names = scenes.run(preset="paper", kernels=kernels), {"dataset": scenes.dataset}
    exec(as_python(result), names)
    assert names["result"].settings == result.settings


def test_the_apps_controls_show_what_was_chosen(scenes):
    state = State(scenes, **QUICK)
    assert state.wait().settings == state.settings == scenes.run(**QUICK).settings


def test_a_set_too_small_to_halve_keeps_its_values_and_says_so():
    study = Study(dataset_from_arrays({"x": np.arange(4.0)[:, None]}, [0, 0, 1, 1]))
    result = study.run(auto_tune="C")
    assert result.settings.C == study.settings().C
    assert any("Too few" in each and "C" in each for each in result.warnings)


@pytest.mark.parametrize("strength", [0.003, 2])
def test_equation_20_warns_of_a_strength_that_drowns_the_votes(scenes, strength):
    result = scenes.run(kernels="color,oi", crf="segments", crf_strength=strength)
    assert any("drown" in each for each in result.warnings) == (strength == 2)


def test_no_segment_is_left_with_a_flat_distribution(scenes):
    result = scenes.run(n_votes=3, auto_tune=None, **QUICK)
    steps = [result.scene(photo).steps for photo in result.samples.split.test]
    votes, smoothed, final = (np.vstack([each[name] for each in steps]) for name in steps[0])
    assert not np.allclose(votes, smoothed)
    assert not smoothed[votes == 0].any()
    assert not final[smoothed == 0].any()


def test_the_average_kernel_votes_by_the_sum_of_equation_25(table):
    result = table.run(model="average", calibrate=False, normalize=False, n_votes=5)
    items = result.samples.items
    rows = sum(kernel.rows for kernel in result.kernels.values())
    coordinates = np.linalg.pinv(rows[items.train], rcond=1e-5, hermitian=True)
    own = np.vecdot(rows @ coordinates, rows)
    distances = own[items.test, None] + own[items.train] - 2 * rows[items.test]
    near = np.argsort(distances, axis=1)[:, :5]
    weights = np.exp(-np.take_along_axis(distances, near, axis=1))
    votes = np.einsum("nk,nkc->nc", weights, np.eye(3)[items.labels[near]])
    expected = votes / votes.sum(axis=1, keepdims=True)
    assert np.mean(np.abs(result.probabilities - expected).max(axis=1) < 1e-3) > 0.95


def test_the_svm_with_the_highest_probability_of_its_own_wins(table, monkeypatch):
    fitted = []

    def recorded(decisions, y):
        fitted.append((len(y), *fit_sigmoids(decisions, y)))
        return fitted[-1][1:]

    monkeypatch.setattr("workbench.learn.skm.training.fit_sigmoids", recorded)
    platt = table.run(preset="paper", C=0.31)
    plain = table.run(platt.settings, svm_probabilities="softmax")
    ((count, slopes, offsets),), items = fitted, platt.samples.items
    odds = slopes * (plain.outputs(items.test) + plain.model.intercept) + offsets
    assert count == items.n_train
    assert platt.probabilities.argmax(axis=1).tolist() == odds.argmax(axis=1).tolist()
    assert (platt.probabilities.argmax(axis=1) != plain.probabilities.argmax(axis=1)).any()
    assert explain(platt, items.n_train).decision(1).value == pytest.approx(odds[0, 1], abs=1e-3)


def test_a_preset_applies_to_settings_too(scenes):
    mine = scenes.settings(kernels="ri,oi", seed=3, beta=5)
    moved = scenes.settings(mine, preset="paper")
    assert moved == scenes.settings(preset="paper", kernels="ri,oi", seed=3, beta=5)
    assert scenes.settings(moved, preset="paper") == moved
    assert scenes.settings(mine, preset="default") == mine
    assert scenes.settings(moved, preset="default") == mine
    assert scenes.settings(scenes.settings(preset="paper"), preset="default") == scenes.settings()


def test_a_run_reads_its_preset(table):
    assert table.run(table.settings(), preset="paper").settings.solver == "smo"
    with pytest.raises(WorkbenchError, match="default, paper, not 'papre'"):
        table.run(table.settings(), preset="papre")


@pytest.mark.parametrize("values", [np.array([1, 9]), range(1, 10, 8), iter([1, 9]), ["1", "9"]])
def test_tune_takes_any_collection_of_values(table, values):
    settings = table.settings(model="average")
    found = tune(table, settings, {"n_votes": values})
    expected = tune(table, settings, {"n_votes": [1, 9]})
    assert found.settings == expected.settings
    assert found.table["mean"].tolist() == expected.table["mean"].tolist()


@pytest.mark.parametrize(
    ("grid", "message"),
    [({"C": np.zeros(0)}, "some values"), ({"C": np.r_[1, -1]}, "above 0"), ("see", "Can't tune")],
)
def test_tune_names_a_faulty_grid(table, grid, message):
    with pytest.raises(WorkbenchError, match=message):
        tune(table, table.settings(), grid)


def with_background(dataset, keep):
    """The same scenes, in which all but the classes to keep are background."""

    def truth_of(scene):
        truth, renumbered = scene.truth(), np.full(len(dataset.classes), BACKGROUND)
        renumbered[keep] = range(len(keep))
        objects = (replace(o, label=keep.index(o.label)) for o in truth.objects if o.label in keep)
        return Truth(renumbered[truth.labels].astype(np.int16), tuple(objects))

    photos = tuple(
        replace(p, truth=partial(truth_of, p), fingerprint=f"{p.fingerprint}{keep}", present=None)
        for p in dataset.photos
    )
    classes = tuple(dataset.classes[label] for label in keep)
    return replace(dataset, photos=photos, classes=classes, has_background=True, format="voc")


def test_the_papers_voters_are_all_segments_within_objects(scenes, monkeypatch):
    monkeypatch.setattr(segment_items, "VOTERS_A_CLASS", 3)
    keep = [scenes.dataset.classes.index(name) for name in ("sky", "grass")]
    study = Study(with_background(scenes.dataset, keep))
    assert study.settings(preset="paper").voters == "objects"
    assert Study(with_background(scenes.dataset, keep[:1])).settings(preset="paper").voters == "all"

    def voters(choice):
        samples = samples_for(study.dataset, study.settings(preset="paper", voters=choice))
        items = samples.items
        automatic = items.labels[items.train][items.segments[items.train] >= 0]
        return np.bincount(automatic, minlength=3).tolist(), samples

    counts, samples = voters("objects")
    truths = [samples.truths[photo] for photo in samples.split.train]
    within = [sum((each.segment_labels == label).sum() for each in truths) for label in (0, 1)]
    assert counts == [*within, 0]
    assert voters("all")[0] == [*within, np.ceil(sum(len(each.labels) for each in truths) / 2)]
    assert voters("capped")[0] == [3, 3, 3]


def test_tuning_has_a_score_where_no_image_has_a_mask(scenes):
    def boxed(scene):
        return replace(scene.truth(), boxes_only=True)

    photos = tuple(
        replace(each, truth=partial(boxed, each), fingerprint=f"{each.fingerprint} boxed")
        for each in scenes.dataset.photos
    )
    study = Study(replace(scenes.dataset, photos=photos))
    settings = study.settings(kernels="color", model="average", segmenter="varied")
    tuning = tune(study, settings, {"n_votes": [900, 5]})
    assert tuning.table["mean"].notna().all()
    assert tuning.settings.n_votes == 5

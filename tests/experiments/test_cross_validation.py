"""Folds, what is fitted within them, and the experiments that use them."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import model_selection as sk
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GroupKFold

from tests.experiments.tables import planted
from workbench import Study, WorkbenchError, ablate, compare, cross_validate, dataset_from_arrays
from workbench.base.progress import Cancelled
from workbench.data.dataset import GivenSplit, ImageSet, Photo
from workbench.experiments.validation.folds import folds_for
from workbench.scoring.folds import corrected_interval

FIXED = {"auto_tune": ""}


def folds_of(study, cv, **changes):
    return folds_for(study, study.settings(**changes), cv)


def listed(pairs):
    return [(train.tolist(), test.tolist()) for train, test in pairs]


@pytest.fixture(scope="module")
def study():
    return planted()


@pytest.fixture(scope="module")
def found(study):
    return cross_validate(study, cv="3x2", **FIXED)


def test_the_default_folds_are_scikit_learns(study):
    labels = study.dataset.labels
    splitter = sk.RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=7)
    assert listed(folds_of(study, "5x3", seed=7)) == listed(splitter.split(labels, labels))
    assert (
        listed(folds_of(study, 4)) == listed(folds_of(study, "4")) == listed(folds_of(study, "4×1"))
    )


def test_groups_stay_whole_classes_stay_even_and_repeats_differ():
    groups = np.repeat(np.arange(30), np.tile([1, 2, 3], 10))
    folds = folds_of(planted((42, 18), groups=groups), "3x2")
    for train, test in folds:
        assert not set(groups[train]) & set(groups[test])
        assert np.abs(np.bincount(folds.dataset.labels[test]) - [14, 6]).max() <= 1
    tests = [tuple(test) for _, test in folds]
    assert sorted(sum(tests[:3], ())) == sorted(sum(tests[3:], ())) == list(range(60))
    assert not set(tests[:3]) & set(tests[3:])


@pytest.mark.parametrize(
    ("cv", "words"),
    [
        (1, "at least 2 folds"),
        ("5x0", "at least 2 folds"),
        (2.5, "at least 2 folds"),
        (True, "at least 2 folds"),
        (None, "cv must be"),
        (31, "30 independent items"),
        ("20x99", "more than 1,000"),
        (sk.KFold, "not its class"),
        (sk.KFold(3, shuffle=True, random_state=0), "parts a group"),
        (sk.KFold(99), "KFold can't split"),
        (sk.KFold(2), "one class only"),
        ([(range(40), range(38, 60))], "tests items that it trains on: 38"),
        ([(range(40), [])], "no test items"),
        ([(range(40), [60])], "from 0 to 59"),
        ([1, 2], "must be a pair"),
        (iter([]), "no folds"),
    ],
)
def test_faulty_folds_are_refused(cv, words):
    with pytest.raises(WorkbenchError, match=words):
        cross_validate(planted(groups=np.arange(60) // 2), cv=cv)


def test_a_splitter_gets_the_groups():
    folds = folds_of(planted(groups=np.arange(60) % 4), sk.LeaveOneGroupOut())
    assert [test.tolist() for _, test in folds] == [list(range(n, 60, 4)) for n in range(4)]


def test_scenes_are_refused():
    with pytest.raises(WorkbenchError, match="holds scenes"):
        cross_validate("scenes")


def test_a_given_split_is_set_aside_unless_its_test_items_are_to_stay_unseen():
    study = planted(split=np.arange(60) % 3 == 0)
    assert "given split is not used" in folds_of(study, 3).note
    assert sum(len(test) for _, test in folds_of(study, 3)) == 60
    for cv in (3, sk.StratifiedKFold(3)):
        for train, test in folds_of(study, cv, evaluate_on="validation"):
            assert sorted([*train, *test]) == [n for n in range(60) if n % 3]
    with pytest.raises(WorkbenchError, match="keeps for the end"):
        folds_of(study, [([1, 59], [3])], evaluate_on="validation")


def test_each_fold_is_the_run_on_that_split(study, found):
    train, test = found.folds.pairs[4]
    alone = Study(replace(study.dataset, given_split=GivenSplit(train, train[:0], test)))
    assert found.fold_scores().loc[5].to_dict() == pytest.approx(alone.run(**FIXED).metrics)
    few = cross_validate(study, cv=found.folds, n_train=4, **FIXED)
    assert np.allclose(few.runs[4].probabilities, alone.run(n_train=4, **FIXED).probabilities)


def test_the_summary_follows_from_the_predictions(found):
    by_fold = found.predictions().groupby("fold")
    scores = [balanced_accuracy_score(each["label"], each["predicted"]) for _, each in by_fold]
    expected = corrected_interval(np.array(scores), 1 / 2, size=60)
    assert found.scores().loc["accuracy"].tolist() == pytest.approx(list(vars(expected).values()))
    assert found.class_scores()["score"].mean() == pytest.approx(np.mean(scores))
    assert found.predictions().index.value_counts().tolist() == [2] * 60
    assert f"{np.mean(scores):.3f}" in repr(found)


def test_the_planted_view_has_the_weight_in_every_fold():
    found = cross_validate(planted(shift=5), cv="3x2", **FIXED)
    assert found.weights().sum(axis=1).tolist() == pytest.approx([1] * 6)
    views = found.stability("groups")
    assert list(views.index) == ["noise", "signal"]
    assert views.loc["signal", "min"] > views.loc["noise", "max"]
    assert views.loc["signal", "used"] == 1
    assert views["mean"].sum() == pytest.approx(1)


def test_a_test_item_changes_nothing_that_its_fold_learns(study):
    """Not the scaling, the kernels or the tuning: it is made an outlier of the other class."""
    pairs = folds_of(study, 3).pairs[:1]
    item, labels = pairs[0][1][0], study.dataset.labels.copy()
    views = {name: view.values.copy() for name, view in study.dataset.views.items()}
    views["signal"][item], labels[item] = 1000, 1 - labels[item]
    tuned = {"auto_tune": [*study.settings().auto_tuned, "C"]}
    a, b = (
        cross_validate(each, cv=pairs, **tuned)
        for each in (study, dataset_from_arrays(views, labels))
    )
    assert "C" in a.choices()
    assert a.runs[0].chosen == b.runs[0].chosen
    assert a.runs[0].probabilities[1:] == pytest.approx(b.runs[0].probabilities[1:], abs=1e-5)


def test_shuffled_labels_get_chance_unless_the_protocol_leaks():
    honest, leaky = [], []
    for seed in range(4):
        rng = np.random.default_rng(seed)
        rows, labels = rng.normal(size=(60, 400)), rng.permutation(60) % 2
        # The control picks its columns by all the labels, before any fold is cut.
        picked = np.argsort(np.abs((2 * labels - 1) @ rows))[-20:]
        for scores, columns in ((honest, slice(None)), (leaky, picked)):
            study = Study(dataset_from_arrays({"all": rows[:, columns]}, labels))
            found = cross_validate(study, cv=3, auto_tune=[*study.settings().auto_tuned, "C"])
            assert found.choices()["C"].notna().all()
            scores.append(found.metrics["accuracy"])
    assert np.mean(honest) == pytest.approx(0.5, abs=0.09)
    assert np.mean(leaky) > 0.75


def test_small_classes_are_pooled_and_a_lone_item_is_only_learned():
    found = cross_validate(planted((20, 20, 2, 1)), cv=4, **FIXED)
    table = found.predictions()
    assert sorted(table.index) == list(range(42))
    right = (table["label"] == table["predicted"]).groupby(table["label"]).mean()
    assert found.metrics["accuracy"] == pytest.approx(right.mean())
    assert found.fold_scores()["accuracy"].isna().sum() == 2
    assert "No fold tests '3'" in found.warnings[-1]
    assert "scored together" in found.note


def test_leaving_one_out_gives_the_class_mean_and_warns_of_an_unseen_class():
    found = cross_validate(planted((8, 4, 1), shift=9), cv=sk.LeaveOneOut(), **FIXED)
    assert found.metrics["accuracy"] == pytest.approx(2 / 3)
    assert found.metrics["overall_accuracy"] == pytest.approx(12 / 13)
    assert any("test '2' without training" in each for each in found.warnings)


def test_shuffle_splits_are_corrected_by_their_own_sizes(study):
    splitter = sk.StratifiedShuffleSplit(4, train_size=10, test_size=30, random_state=0)
    found = cross_validate(study, cv=splitter, **FIXED)
    assert found.by_fold.test_ratio == 3
    assert len(found.predictions()) == 120


def test_photographs_are_cross_validated():
    labels, rng = np.arange(8) % 2, np.random.default_rng(0)
    colours = np.array([(200, 30, 30), (30, 30, 200)])[labels]
    images = [rng.normal(each, 8, (32, 32, 3)).astype(np.uint8) for each in colours]
    photos = tuple(Photo(f"{n}", f"swatch/{n}", each.copy) for n, each in enumerate(images))
    about = {"name": "swatches", "format": "built-in", "classes": ("red", "blue")}
    dataset = ImageSet(photos=photos, labels=labels, groups=np.arange(8), **about)
    found = cross_validate(dataset, cv=2, kernels="spk-rgb")
    score, low, high = found.scores().loc["accuracy"]
    assert (score, high) == (1, 1)
    assert low == pytest.approx(0.025 ** (1 / 8))
    assert list(found.stability("groups").index) == ["spk-rgb"]


def test_it_streams_and_can_be_cancelled(study):
    seen = []

    def progress(stage, fraction):
        if len(seen) == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        cross_validate(study, cv="3x2", progress=progress, preview=seen.append, **FIXED)
    assert [len(each.fold_scores()) for each in seen] == [1, 2]
    assert "Only 2 of the 6 folds" in seen[1].note


def test_two_cross_validations_are_paired_fold_by_fold(study, found):
    noise = cross_validate(study, cv="3x2", kernels="noise", **FIXED)
    row = compare(noise, found).scores().loc["accuracy"]
    gains = (found.fold_scores() - noise.fold_scores())["accuracy"].to_numpy()
    expected = corrected_interval(gains, 1 / 2, 60, (-1, 1))
    assert row[["change", "low", "high"]].tolist() == pytest.approx(list(vars(expected).values()))
    assert row["clear"]
    assert not compare(found, found).scores()[["change", "low", "high"]].to_numpy().any()
    with pytest.raises(WorkbenchError, match="different folds"):
        compare(found, cross_validate(study, cv=2, **FIXED))
    with pytest.raises(WorkbenchError, match="not one of each"):
        compare(found, study.run(**FIXED))


def test_an_ablation_on_folds_agrees_with_their_comparison(study, found):
    ablation = ablate(study, cv="3x2", **FIXED)
    noise = cross_validate(study, cv="3x2", kernels="noise", **FIXED)
    expected = compare(noise, found).scores().loc["accuracy", ["change", "low", "high"]]
    table = ablation.importance()
    assert table.filter(like="leave").loc["signal"].tolist() == pytest.approx(expected.tolist())
    assert table["shapley"].sum() == pytest.approx(found.metrics["accuracy"] - 0.5)
    assert table["weight"].tolist() == pytest.approx(found.stability("groups")["mean"].tolist())


def test_sampled_orders_add_their_error_on_folds():
    rng, labels = np.random.default_rng(0), np.arange(24) % 2
    views = [rng.normal(size=(24, 2)) + 30 * labels[:, None] for _ in range(6)]
    study = Study(dataset_from_arrays(views, labels))
    ablation = ablate(study, cv=2, budget=1, model="svm", **FIXED)
    table = ablation.importance()
    assert ablation.n_orders == 8
    assert table["shapley"].sum() == pytest.approx(0.5)
    # Every fold is perfect, so a view's value is the luck of coming first: 1/12 in truth.
    assert ((table["shapley_low"] < 1 / 12) & (table["shapley_high"] > 1 / 12)).all()
    assert (table["shapley"] - table["shapley_low"]).max() > 0.2


def test_an_ablations_players_are_views_or_the_kernels_chosen_for_them(study):
    run = study.run()
    views, kernels = ablate(study), ablate(study, players="kernels")
    assert list(views.players.kernels) == ["noise", "signal"]
    assert tuple(kernels.players.kernels) == run.settings.kernels
    assert views.weights.sum() == kernels.weights.sum() == pytest.approx(1)
    assert ablate(study, run.settings).importance().equals(views.importance())
    assert "chosen once" in ablate(study, players="kernels", cv=2).note
    assert "chosen once" not in ablate(study, cv=2).note


def test_each_fold_chooses_its_own_kernels(study):
    found = cross_validate(study, cv=2)
    assert tuple(found.choices()) == study.settings().auto_tuned
    assert found.weights("groups").sum(axis=1).tolist() == pytest.approx([1, 1])
    assert list(found.weights("groups")) == ["noise", "signal"]
    assert cross_validate(study, study.run().untuned, cv=2).metrics == found.metrics
    assert "too high" in cross_validate(study, study.run().settings, cv=2).note


def test_groups_that_the_data_lacks_are_asked_for():
    for arguments in ({"cv": GroupKFold(3)}, {"groups": [0, 1]}):
        with pytest.raises(WorkbenchError, match=r"dataset_from_arrays\(groups="):
            cross_validate("digits", **arguments)

"""The parts of an explanation add up to what the model did."""

from itertools import permutations

import numpy as np
import pytest
from sklearn.preprocessing import KernelCenterer

from workbench import Study, WorkbenchError, dataset_from_arrays, explain
from workbench.learn.nearest import EXACT_VOTERS
from workbench.study.kernel_features import features_of
from workbench.study.learners import LEARNERS

CLASSES = ("ant", "bee", "cat")


def table(n_classes=3, n=150, **more):
    """`size` tells the classes apart, `shade` hardly does, and `static` doesn't."""
    rng = np.random.default_rng(0)
    labels = np.arange(n) % n_classes
    views = {
        name: strength * labels[:, None] + rng.normal(size=(n, 2))
        for name, strength in (("size", 1.6), ("shade", 0.4), ("static", 0))
    }
    options = {"split": np.arange(n) >= 0.6 * n, "item_names": [f"row-{i}" for i in range(n)]}
    return Study(dataset_from_arrays(views, labels, classes=CLASSES[:n_classes], **options | more))


def held_out(result):
    return range(result.samples.items.n_train, len(result.samples.items))


VOTING_MODELS, MARGIN_MODELS = (
    [name for name, learner in LEARNERS.items() if setting in (o.name for o in learner.reads)]
    for setting in ("n_votes", "C")
)
VOTES = [{"model": model} for model in VOTING_MODELS] + [
    {"model": "mklmnn", "structure": "diagonal"},
    {"model": "mklmnn", "compress": True, "calibrate": False},
    {"model": "klmnn", "structure": "diagonal", "compress": True},
]
MARGINS = [{"model": model} for model in MARGIN_MODELS] + [{"model": "skm", "compress": True}]


def shapley_split(result, item, other):
    """Each kernel's mean addition to the squared distance, over every order of adding them."""
    encoder = result.model.encoder
    parts = encoder.parts(features_of(result.kernels, np.array([item, other])))
    steps = {name: each[0].astype(float) - each[1] for name, each in parts.items()}

    def distance(names):
        chosen = [steps[name] for name in names] or [0]
        return np.square(sum(chosen) if encoder.summed else np.hstack(chosen)).sum()

    orders = list(permutations(steps))
    return [
        np.mean([distance(o[: o.index(k) + 1]) - distance(o[: o.index(k)]) for o in orders])
        for k in steps
    ]


@pytest.mark.parametrize("settings", VOTES, ids=str)
def test_the_parts_of_a_distance_add_up_to_it(settings):
    result = table().run(**settings)
    for item in (4, 100, 149):
        why = explain(result, item, level="kernels")
        others = why.neighbours.index.to_numpy()
        whole = np.square(result.outputs(others) - result.outputs(np.array([item]))).sum(axis=1)
        close = {"rel": 1e-3, "abs": 1e-4 * float(whole.max())}
        assert why.distances.sum(axis=1).tolist() == pytest.approx(whole, **close)
        assert why.neighbours["distance"].tolist() == pytest.approx(whole, **close)
        oracle = shapley_split(result, item, others[-1])
        assert why.distances.iloc[-1].tolist() == pytest.approx(oracle, **close)


@pytest.mark.parametrize("model", ["mklmnn", "klmnn"])
def test_the_evidence_adds_up_to_how_much_farther_the_rival_is(model):
    result = table().run(model=model)
    why = explain(result, 100)
    distances = np.square(result.model.voters - result.outputs(np.array([100]))).sum(axis=1)
    winner, rival = (
        np.sort(distances[result.model.voter_labels == CLASSES.index(name)])[:10].mean()
        for name in (why.voted, why.rival)
    )
    assert why.evidence.sum() == pytest.approx(float(rival - winner), rel=1e-3)


@pytest.mark.parametrize("settings", VOTES, ids=str)
def test_the_shares_reproduce_the_vote(settings):
    result = table().run(**settings)
    floor = result.model.floor
    for item, expected in zip(held_out(result)[::6], result.probabilities[::6], strict=True):
        why = explain(result, item)
        shares = why.neighbours.groupby("class")["share"].sum().reindex(CLASSES, fill_value=0)
        assert ((shares + floor) / (1 + 3 * floor)).tolist() == pytest.approx(expected, abs=2e-3)
        assert why.probabilities.tolist() == pytest.approx(expected, abs=2e-3)


def test_the_voters_are_those_that_an_approximate_search_found():
    rng, n = np.random.default_rng(0), EXACT_VOTERS + 140
    views, split = {"static": rng.normal(size=(n, 30))}, np.arange(n) >= n - 40
    data = dataset_from_arrays(views, np.arange(n) % 3, classes=CLASSES, split=split)
    result = Study(data).run(model="average", compress=True)
    missed_some = []
    for item, expected in zip(held_out(result), result.probabilities, strict=True):
        why = explain(result, item)
        assert why.probabilities.tolist() == pytest.approx(expected, abs=2e-3)
        distances = np.square(result.model.voters - result.outputs(np.array([item]))).sum(axis=1)
        missed_some.append(set(np.argsort(distances)[:10]) != set(why.neighbours.index[:10]))
    assert any(missed_some)


def test_a_training_item_hears_neither_itself_nor_its_group():
    result = table(groups=np.arange(150) // 10).run(model="average")
    groups = result.samples.items.groups
    for item in range(0, 90, 7):
        why = explain(result, item)
        assert why.n_voters == result.settings.n_votes
        assert groups[item] not in groups[why.neighbours.index]


def test_a_class_without_a_voter_is_shown_by_its_nearest_item():
    result = table().run(model="average", n_votes=1)
    wrong = [why for item in held_out(result) if (why := explain(result, item)).called != why.truth]
    assert wrong
    labels = result.samples.items.labels[result.samples.items.train]
    for why in wrong:
        distances = np.square(result.model.voters - result.outputs(np.array([why.item]))).sum(1)
        order = np.argsort(distances)
        place = np.flatnonzero(labels[order] == CLASSES.index(why.truth))[0]
        last = why.neighbours.iloc[-1]
        assert (last.name, last["rank"], last["share"]) == (order[place], place + 1, 0)
        assert why.summary.startswith(f"Called {why.called} (")
        assert f"it is {why.truth}. Its nearest neighbour is {why.called}" in why.summary


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("settings", MARGINS, ids=str)
def test_a_decision_value_adds_up_both_ways(settings, n_classes):
    result = table(n_classes).run(**settings)
    for item in (4, 100, 149):
        values = result.outputs(np.array([item]))[0] + result.model.intercept
        values = [-values[0], values[0]] if n_classes == 2 else values
        why = explain(result, item)
        assert why.called == CLASSES[np.argmax(values)]
        for label, value in zip(CLASSES, values, strict=False):
            decision, expected = why.decision(label), pytest.approx(value, abs=2e-3)
            assert decision.value == expected
            assert decision.baseline + decision.by_kernel.sum() == expected
            assert decision.baseline + decision.support_vectors["contribution"].sum() == expected


def test_a_term_is_a_coefficient_times_the_centred_kernel():
    result = table().run(model="skm")
    model, fitted = result.model, result.samples.items.fitted
    decision = explain(result, 120, level="kernels").decision("bee")
    for (name, kernel), mixing in zip(result.kernels.items(), model.mixing[1], strict=True):
        centred = KernelCenterer().fit(kernel.rows[fitted]).transform(kernel.rows[[120]])[0]
        terms = decision.terms[name].reindex(fitted, fill_value=0)
        assert terms.tolist() == pytest.approx(mixing * model.dual_coef[1] * centred, abs=1e-4)
    mean = result.outputs(fitted)[:, 1].mean() + model.intercept[1]
    assert decision.baseline == pytest.approx(mean, abs=1e-3)


@pytest.mark.parametrize("model", ["mklmnn", "skm"])
def test_the_sentences_credit_the_kernel_that_tells_the_classes_apart(model):
    result = table(2).run(model=model)
    summaries = [explain(result, item).summary for item in held_out(result)]
    assert np.mean(["because of size" in each for each in summaries]) > 0.7


def test_the_sentences_count_the_voters():
    result = table().run(model="mklmnn")
    for item in held_out(result):
        why = explain(result, item)
        count = (why.neighbours["class"].head(10) == why.called).sum()
        assert ("All its 10" if count == 10 else f" {count} of its 10") in why.summary
        assert ("outvoted" in why.summary) == (why.evidence.sum() < 0)
        assert ("rightly" in why.summary) == (why.called == why.truth)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_with_no_kernel_the_prior_is_the_reason(n_classes):
    why = explain(table(n_classes).run(kernels=(), allow_no_kernel=True), 100)
    assert "No kernel is on" in why.summary
    assert why.evidence.empty


def test_a_rival_that_was_never_trained_on_is_said_to_be_so():
    labels = np.arange(150) % 3
    result = table(split=(labels == 2) | (np.arange(150) > 120)).run(model="mklmnn")
    assert "no training item of cat" in explain(result, "row-2").summary


def test_items_and_rivals_go_by_name():
    result = table().run(model="mklmnn")
    why = explain(result, "row-141", against="cat")
    assert (why.name, why.truth, why.rival) == ("row-141", "ant", "cat")


@pytest.mark.parametrize(
    ("model", "ask", "message"),
    [
        ("skm", lambda result: explain(result, 150), "from 0 to 149"),
        ("skm", lambda result: explain(result, -1), "from 0 to 149"),
        ("skm", lambda result: explain(result, 1.5), "from 0 to 149"),
        ("skm", lambda result: explain(result, "row 7"), "Did you mean 'row-7'"),
        ("skm", lambda result: explain(result, 0, against="bees"), "Did you mean 'bee'"),
        ("skm", lambda result: explain(result, 0).neighbours, "see `decision"),
        ("average", lambda result: explain(result, 0).decision(), "see `neighbours"),
    ],
)
def test_a_mistake_is_named(model, ask, message):
    with pytest.raises(WorkbenchError, match=message):
        ask(table().run(model=model))

"""The neighbour score, against brute force on distances that are worked out here."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import ttest_1samp
from sklearn.naive_bayes import GaussianNB

from workbench import Study, add_learner, remove_learner
from workbench.inspection.before_after import NeighbourScores, before_after, neighbour_scores
from workbench.plots.before_after import before_after_figure

SMALL = {"kernels": "pixels,ink", "n_train": 12}


def brute_force(result, found, distances):
    known, judged = result.samples.items, found.table.index.to_numpy()
    distances = np.where(
        np.equal.outer(*(known.groups[i] for i in (judged, found.candidates))), np.inf, distances
    )
    nearest = found.candidates[distances.argsort(axis=1)[:, :5]]
    shares = (known.labels[nearest] == known.labels[judged, None]).mean(axis=1)
    return pd.Series(shares).groupby(known.labels[judged]).mean().mean()


def kernel_distances(result, found, weights):
    """These kernels have K(x, x) = 1."""
    judged = found.table.index.to_numpy()
    return sum(
        weight * (2 - 2 * kernel.rows[judged].astype(float))
        for weight, kernel in zip(weights, result.kernels.values(), strict=True)
    )


def test_an_svms_scores_are_those_of_the_exact_average_and_of_its_own_sum():
    result = Study("digits").run(**SMALL)
    even = [1 / kernel.variance for kernel in result.kernels.values()]
    for label, weights in ((None, result.model.mixing.mean(axis=0)), ("8", result.model.mixing[8])):
        found = neighbour_scores(result, label=label)
        expected = [
            brute_force(result, found, kernel_distances(result, found, w)) for w in (even, weights)
        ]
        assert found.scores.tolist() == pytest.approx(expected, abs=1e-3)
        assert abs(expected[1] - expected[0]) > 0.02
    assert found.table.index.min() >= result.samples.items.n_train > found.candidates.max()


def test_a_metrics_score_is_of_its_whole_space_and_not_of_the_picture():
    result = Study("scenes").run()
    both = before_after(result)
    found, judged = both.neighbours, both.neighbours.table.index.to_numpy()
    before = sum(
        cdist(kernel.coordinates[judged], kernel.coordinates[found.candidates], "sqeuclidean")
        / kernel.variance
        for kernel in result.kernels.values()
    )
    after = cdist(result.outputs(judged), result.model.voters[found.candidates])
    expected = [brute_force(result, found, each) for each in (before, after)]
    assert found.scores.tolist() == pytest.approx(expected, abs=2e-3)
    assert (both.before.items == both.after.items).all()
    # No further turn or mirror image would bring the two layouts closer.
    overlap = both.after.points.T.astype(float) @ both.before.points
    assert np.trace(overlap) == pytest.approx(np.linalg.norm(overlap, "nuc"), rel=1e-4)


@pytest.mark.parametrize("compress", [False, True])
def test_no_neighbour_is_of_the_items_own_group(compress):
    result = Study("digits").run(**SMALL, compress=compress)
    assert neighbour_scores(result).scores.min() > 0.4
    by_class = replace(result.samples.items, groups=result.samples.items.labels)
    grouped = replace(result, samples=replace(result.samples, items=by_class))
    assert neighbour_scores(grouped).scores.tolist() == [0, 0]


def test_learning_that_does_harm_is_called_worse():
    result = Study("digits").run(**SMALL)
    only_ink = np.tile([0.0, 1.0], (10, 1))
    spoiled = neighbour_scores(replace(result, model=replace(result.model, mixing=only_ink)))
    assert spoiled.verdict.startswith("Worse after learning: −")
    assert neighbour_scores(result).verdict.startswith("Better after learning: +")


def test_the_interval_is_students_with_each_photograph_counted_once():
    changes = np.random.default_rng(0).normal(0.02, 0.2, 12)
    table = pd.DataFrame({"class": "a", "group": range(12), "before": 0.5, "after": 0.5 + changes})
    expected = tuple(ttest_1samp(changes, 0).confidence_interval())
    for copies in (1, 5):
        found = NeighbourScores(pd.concat([table] * copies), np.arange(9))
        assert found.interval == pytest.approx(expected)
        assert found.verdict.startswith("No clear change")


def test_the_figure_rings_the_same_items_on_both_sides_and_gives_both_scores():
    result = Study("digits").run(**SMALL)
    both = before_after(result)
    drawn = before_after_figure(result, both, ringed=[3, 7])
    for dots, rings in (drawn.data[1:4:2], drawn.data[5:8:2]):
        assert list(rings.x) == [dots.x[list(dots.customdata).index(item)] for item in (3, 7)]
        assert rings.xaxis == dots.xaxis
    for axis, score in zip(("x", "x2"), both.neighbours.scores, strict=True):
        words = [each.text for each in drawn.layout.annotations if each.xref.split()[0] == axis]
        assert set(result.classes) < set(words)
        assert words[-1].endswith(f"{score:.1%}")
    assert {len(column) for column in drawn.layout.meta["table"].values()} == {
        len(both.after.items)
    }


def test_a_learner_of_your_own_has_only_a_before():
    add_learner("bayes", GaussianNB(), on="features")
    try:
        result = Study("digits").run(**SMALL, model="bayes")
        both = before_after(result)
        assert (both.after, list(both.neighbours.scores.index)) == (None, ["before"])
        assert "your own" in before_after_figure(result).layout.annotations[0].text
    finally:
        remove_learner("bayes")

"""Equations 19 and 20, against sums and maxima over every labelling."""

from itertools import combinations_with_replacement, product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import factorial, logsumexp, softmax

from workbench.learn.crf import Potentials
from workbench.learn.crf.partition import CountSample
from workbench.learn.crf.segments import RIDGE, fit_segments, revise


def symmetric(rng, n):
    pair = rng.normal(size=(n, n))
    return (pair + pair.T) / 2


def log_posteriors(votes, pair, labellings):
    """Equation 19 as printed, without Z."""
    with np.errstate(divide="ignore"):
        evidence = np.log(votes[np.arange(len(votes)), labellings]).sum(axis=1)
    return evidence + pair[labellings[:, :, None], labellings[:, None]].sum(axis=(1, 2))


def every_count(size, n_classes):
    """All class counts of `size` objects, and the logarithm of how many labellings give each."""
    labellings = np.array(list(combinations_with_replacement(range(n_classes), size)))
    counts = np.eye(n_classes)[labellings].sum(axis=1)
    return counts, np.log(factorial(size) / factorial(counts).prod(axis=1))


@pytest.mark.parametrize("strength", [0.03, 0.3, 3.0])
@pytest.mark.parametrize(("n_segments", "n_classes", "choices"), [(6, 4, 4), (8, 7, 3), (12, 5, 2)])
def test_the_labels_maximise_equation_19(n_segments, n_classes, choices, strength):
    for seed in range(25):
        rng = np.random.default_rng(seed)
        pair, votes = symmetric(rng, n_classes), np.zeros((n_segments, n_classes))
        for row in votes:
            row[rng.permutation(n_classes)[:choices]] = rng.dirichlet(np.ones(choices))
        labellings = np.array(list(product(*map(np.flatnonzero, votes))))
        best = labellings[log_posteriors(votes, strength * pair, labellings).argmax()]
        found = revise(Potentials(np.zeros(n_classes), pair), votes, np.ones(n_segments), strength)
        assert found.argmax(axis=1).tolist() == best.tolist()


def test_each_distribution_is_conditional_on_the_other_labels():
    rng = np.random.default_rng(0)
    pair, votes = symmetric(rng, 4) / 10, rng.dirichlet(np.ones(4), 5)
    found = revise(Potentials(np.zeros(4), pair), votes, np.ones(5), 1.0)
    for segment, distribution in enumerate(found):
        labellings = np.tile(found.argmax(axis=1), (4, 1))
        labellings[:, segment] = range(4)
        np.testing.assert_allclose(distribution, softmax(log_posteriors(votes, pair, labellings)))


def test_a_class_that_pays_only_when_all_take_it_is_found():
    votes = np.tile([0.99, 0.01], (54, 1))
    found = revise(Potentials(np.zeros(2), np.diag([0.0, 0.1])), votes, np.ones(54), 1.0)
    assert 54 * np.log(99) < 54**2 * 0.1
    assert found.argmax(axis=1).tolist() == [1] * 54


def test_no_strength_leaves_the_votes():
    rng = np.random.default_rng(0)
    votes = rng.dirichlet(np.ones(4), 9)
    found = revise(Potentials(np.zeros(4), symmetric(rng, 4)), votes, np.ones(9), 0.0)
    np.testing.assert_allclose(found, votes)


@pytest.mark.parametrize("strength", [0.0, 0.1, 1.0])
def test_the_partition_function_agrees_with_the_exact_sum(strength):
    rng = np.random.default_rng(1)
    pair, (counts, log_ways) = strength * symmetric(rng, 10), every_count(10, 10)
    sample = CountSample(counts[rng.choice(len(counts), 3)])
    for _ in range(4):
        sample.grow(pair, rng)
    assert len(sample.counts) < len(counts) / 10
    exact = logsumexp(log_ways + np.vecdot(counts @ pair, counts))
    assert sample.chances(pair)[0] == pytest.approx(exact, abs=0.06)


def test_the_sampled_fit_reaches_the_exact_maximum_likelihood():
    rng, n = np.random.default_rng(2), 10
    true, tables = symmetric(rng, n) / 3, {size: every_count(size, n) for size in (1, 2, 4, 9)}
    images = [
        rng.choice(counts, 40, p=softmax(log_ways + np.vecdot(counts @ true, counts)))
        for counts, log_ways in tables.values()
    ]

    def loss(flat):
        pair = flat.reshape(n, n)
        value, slope = RIDGE * (pair**2).sum() / 2, RIDGE * pair
        for seen, (counts, log_ways) in zip(images, tables.values(), strict=True):
            energies = log_ways + np.vecdot(counts @ pair, counts)
            value += (logsumexp(energies) - np.vecdot(seen @ pair, seen).mean()) / len(images)
            slope += ((counts.T * softmax(energies)) @ counts - seen.T @ seen / 40) / len(images)
        return value, slope.ravel()

    exact = minimize(loss, np.zeros(n * n), jac=True, method="L-BFGS-B")
    fitted = fit_segments(np.vstack(images).astype(int)).pair
    assert loss(fitted.ravel())[0] < exact.fun + 0.002
    np.testing.assert_allclose(fitted, exact.x.reshape(n, n), atol=0.05)


def test_images_without_objects_teach_nothing():
    assert not fit_segments(np.zeros((3, 4), int)).pair.any()

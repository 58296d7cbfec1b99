from itertools import permutations

import numpy as np
import pytest

from workbench.scoring.shapley import shapley_design


def values(design, game, draws=0):
    return sum(design.drawn_weights(subset, draws) * game(subset) for subset in design.weights)


def saturating(subset):
    return np.tanh(sum(0.1 * player for player in subset))


@pytest.mark.parametrize("n_players", [1, 2, 5])
def test_exact_values_are_mean_gains_over_all_orders(n_players):
    design = shapley_design(n_players, budget=32)
    rng = np.random.default_rng(0)
    score = {subset: rng.random() for subset in design.weights}
    gains = [[] for _ in range(n_players)]
    for order in permutations(range(n_players)):
        for place, player in enumerate(order):
            before = frozenset(order[:place])
            gains[player].append(score[before | {player}] - score[before])
    assert design.n_orders is None
    np.testing.assert_allclose(values(design, score.get)[:, 0], np.mean(gains, axis=1))


def test_sampled_values_keep_the_budget_and_the_total_and_cover_the_exact_ones():
    design, everyone = shapley_design(11, budget=300), frozenset(range(11))
    exact = values(shapley_design(11, budget=2048), saturating)[:, 0]
    sampled = values(design, saturating, draws=500)
    assert design.n_orders >= 8
    assert len(design.weights) <= 300
    assert all(everyone - {player} in design.weights for player in everyone)
    np.testing.assert_allclose(sampled.sum(axis=0), saturating(everyone))
    assert (np.abs(sampled[:, 0] - exact) <= 4 * sampled[:, 1:].std(axis=1) + 1e-12).all()


def test_a_sample_that_would_hold_every_subset_is_exact_instead():
    assert shapley_design(2, budget=1).n_orders is None

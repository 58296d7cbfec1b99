from itertools import combinations, product

import numpy as np
import pytest
from scipy.special import softmax

from workbench.learn.crf import CRFS, RELATIONS, Potentials, cooccurrence_counts, fit_relations
from workbench.learn.crf import presence as presence_crf
from workbench.learn.crf.relations import relate

# Classes 0 and 1 go together, as do 2 and 3.
TWO_HABITATS = np.repeat([[1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 0, 0], [0, 0, 1, 0]], 20, axis=0)


def random_potentials(rng, n):
    pair = np.triu(rng.normal(size=(n, n)), 1)
    return Potentials(rng.normal(size=n), pair + pair.T)


def test_counts_follow_section_three_c():
    assert cooccurrence_counts(np.array([[2, 1, 0], [1, 0, 0]])).tolist() == [
        [3, 2, 0],
        [1, 1, 0],
        [0, 0, 0],
    ]


def test_presence_inference_equals_enumeration():
    rng = np.random.default_rng(0)
    potentials, votes = random_potentials(rng, 5), rng.dirichlet(np.ones(5), 400)
    scores, restricted = [], []
    for size in range(1, 6):
        for chosen in map(list, combinations(range(5), size)):
            explained = votes[:, chosen].sum(axis=1) + presence_crf._STRAY
            prior = potentials.single[chosen].sum()
            prior += sum(potentials.pair[c, d] for c, d in combinations(chosen, 2))
            scores.append(presence_crf._EVIDENCE * np.log(explained).mean() + 4 * prior)
            restricted.append(votes * np.isin(range(5), chosen) / explained[:, None])
    expected = np.tensordot(softmax(scores), restricted, 1)
    found = presence_crf.revise(potentials, votes, np.ones(400), 4.0)
    np.testing.assert_allclose(found, expected / expected.sum(axis=1, keepdims=True), atol=1e-3)


def test_presence_fit_recovers_the_model_that_made_the_data():
    rng = np.random.default_rng(1)
    true = random_potentials(rng, 4)
    sets = np.array(list(product([0, 1], repeat=4)))
    chances = softmax(sets @ true.single + np.vecdot(sets @ true.pair, sets) / 2)
    fitted = presence_crf.fit_presence(sets[rng.choice(16, 40_000, p=chances)])
    np.testing.assert_allclose(fitted.pair, true.pair, atol=0.15)
    np.testing.assert_allclose(fitted.single, true.single, atol=0.15)


# Equation 20 takes each segment for an object, and no image here has two objects of one class.
@pytest.mark.parametrize(
    ("crf", "n_sure", "expected"), [("presence", 8, 1), ("segments", 1, 1), ("label-cost", 8, 3)]
)
def test_only_a_crf_that_knows_pairs_settles_a_look_alike(crf, n_sure, expected):
    votes = np.array([[0.97, 0.01, 0.01, 0.01]] * n_sure + [[0.01, 0.43, 0.01, 0.55]])
    revised = CRFS[crf].revise(CRFS[crf].fit(TWO_HABITATS, 0), votes, np.ones(len(votes)), 1.0)
    assert revised.argmax(axis=1).tolist() == [0] * n_sure + [expected]


def test_an_image_may_show_more_classes_than_are_enumerated():
    n = presence_crf.CANDIDATES + 4
    votes = np.eye(n) * 0.99 + 0.01 / n
    revised = presence_crf.revise(Potentials(np.zeros(n), np.zeros((n, n))), votes, np.ones(n), 1)
    assert revised.argmax(axis=1).tolist() == list(range(n))


def test_relations_between_boxes():
    sky, field, cow = (0, 0, 100, 40), (0, 40, 100, 100), (20, 50, 40, 70)
    named = np.array([*RELATIONS, "none"])[relate(np.array([sky, field, cow]))]
    assert named.tolist() == [
        ["none", "above", "above"],
        ["below", "none", "around"],
        ["below", "inside", "none"],
    ]


def test_relations_tell_sky_from_water():
    upper, lower = (0, 0, 100, 40), (0, 40, 100, 100)
    boxes = np.array([upper, lower])
    sky, land, water = 0, 1, 2
    images = [(np.array([sky, land]), boxes), (np.array([land, water]), boxes)] * 20
    votes = np.array([[0.45, 0.0, 0.55], [0.0, 1.0, 0.0]])
    revised = fit_relations(images, 3).revise(votes, boxes, np.ones(2), 1.0)
    assert revised[0].argmax() == sky

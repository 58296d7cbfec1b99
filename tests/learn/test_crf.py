from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp, softmax
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from workbench.learn.crf import CRFS, RELATIONS, Potentials, cooccurrence_counts, fit_relations
from workbench.learn.crf import presence as presence_crf
from workbench.learn.crf import segments as segments_crf
from workbench.learn.crf.relations import relate
from workbench.learn.pairs import Pairs, PairSvm, fit_pair_svm, geometric_mean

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


@pytest.mark.parametrize(("crf", "expected"), [("presence", 1), ("segments", 1), ("label-cost", 3)])
def test_only_a_crf_that_knows_pairs_settles_a_look_alike(crf, expected):
    votes = np.array([[0.97, 0.01, 0.01, 0.01]] * 8 + [[0.01, 0.43, 0.01, 0.55]])
    revised = CRFS[crf].revise(CRFS[crf].fit(TWO_HABITATS, 0), votes, np.ones(9), 1.0)
    assert revised.argmax(axis=1).tolist() == [0] * 8 + [expected]


def test_an_image_may_show_more_classes_than_are_enumerated():
    n = presence_crf.CANDIDATES + 4
    votes = np.eye(n) * 0.99 + 0.01 / n
    revised = presence_crf.revise(Potentials(np.zeros(n), np.zeros((n, n))), votes, np.ones(n), 1)
    assert revised.argmax(axis=1).tolist() == list(range(n))


def test_monte_carlo_agrees_with_exact_sums():
    rng = np.random.default_rng(2)
    pair, votes = random_potentials(rng, 3).pair / 8, rng.dirichlet(np.ones(3) * 3, 4)
    labellings = np.array(list(product(range(3), repeat=4)))
    energies = np.array([pair[np.ix_(each, each)].sum() for each in labellings])
    estimate = segments_crf.log_partition(pair, 4, np.array([0.3, 0.3, 0.4]))
    assert estimate == pytest.approx(logsumexp(energies), abs=0.06)

    posterior = softmax(energies + np.log(votes[np.arange(4), labellings]).sum(axis=1))
    expected = np.tensordot(posterior, np.eye(3)[labellings], 1)
    found = segments_crf.revise(Potentials(np.zeros(3), pair), votes, np.ones(4), 1.0)
    np.testing.assert_allclose(found, expected, atol=0.06)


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


def test_the_factored_pair_svm_equals_scikit_learns():
    rng = np.random.default_rng(3)
    first, second = np.triu_indices(20, 1)
    features = rng.normal(size=(20, 3)).astype(np.float32)
    pairs = Pairs(features, first, second, rng.random((len(first), 2), np.float32))
    vectors = pairs.vectors(np.arange(len(first)))
    same = np.sign(features[first, 0]) == np.sign(features[second, 0])
    svm = fit_pair_svm(vectors, same)
    kernel = rbf_kernel(vectors, gamma=svm.gamma)
    expected = SVC(C=3, kernel="precomputed").fit(kernel, same).decision_function(kernel)
    np.testing.assert_allclose(svm.decisions(pairs), expected, atol=1e-3)
    objects = svm.objects(pairs, margin=0.9)
    assert len(set(zip(objects, np.sign(features[:, 0]), strict=True))) == objects.max() + 1 < 20


def test_one_wrong_link_chains_two_objects_only_under_the_papers_rule():
    first, second = np.triu_indices(7, 1)
    alike = (first // 3 == second // 3) | ((first == 2) & (second == 3))
    pairs = Pairs(np.zeros((7, 1)), first, second, np.column_stack([alike, alike]).astype(float))
    svm = PairSvm(np.array([[0.0, 0, 1, 1]]), np.array([4.0]), -2.0, 10.0)  # ±2, by the overlaps
    assert pd.factorize(svm.objects(pairs, 0.0))[0].tolist() == [0, 0, 0, 0, 0, 0, 1]
    assert pd.factorize(svm.objects(pairs, 0.0, "average"))[0].max() == 2
    assert len(set(svm.objects(pairs, 2.5))) == 7


def test_equation_18():
    smoothed = geometric_mean(np.array([[0.8, 0.2]]), np.array([[0.1, 0.9]]))
    np.testing.assert_allclose(smoothed, [[0.4, 0.6]])

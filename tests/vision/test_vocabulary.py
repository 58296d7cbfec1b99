import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from workbench.vision.vocabulary import assign_words, fit_vocabulary

SAMPLES = np.random.default_rng(0).normal(size=(2500, 8)).astype(np.float32)


def test_words_are_the_nearest_centres():
    words = assign_words(SAMPLES.reshape(50, 50, 8), SAMPLES[:30])
    np.testing.assert_array_equal(words, cdist(SAMPLES, SAMPLES[:30]).argmin(1).reshape(50, 50))


def test_clusters_are_about_as_tight_as_scikit_learns():
    inertia = cdist(SAMPLES, fit_vocabulary(SAMPLES, 30, 0), "sqeuclidean").min(axis=1).sum()
    assert inertia < 1.03 * KMeans(30, random_state=0).fit(SAMPLES).inertia_


def test_the_seed_decides_the_vocabulary():
    first, again, other = (fit_vocabulary(SAMPLES, 10, seed) for seed in (0, 0, 1))
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other)


def test_fewer_distinct_samples_than_words():
    centres = fit_vocabulary(np.repeat(np.eye(3), 20, axis=0), 10, 0)
    assert centres.shape == (10, 3)
    np.testing.assert_array_equal(centres[assign_words(np.eye(3), centres)], np.eye(3))

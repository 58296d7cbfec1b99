"""Small tables whose right answers are known."""

import numpy as np

from workbench import Study, dataset_from_arrays


def planted(sizes=(30, 30), shift=2.0, seed=0, **about):
    """The view "signal" tells the classes apart, and "noise" doesn't."""
    rng, labels = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    signal = rng.normal(size=(len(labels), len(sizes))) + shift * np.eye(len(sizes))[labels]
    views = {"noise": rng.normal(size=(len(labels), 3)), "signal": signal}
    return Study(dataset_from_arrays(views, labels, **about))

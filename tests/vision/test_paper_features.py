"""Where the papers' local features differ from the defaults."""

import numpy as np
import pytest

from workbench.base.progress import silent
from workbench.vision.colour import to_lab
from workbench.vision.descriptor import FeatureOptions
from workbench.vision.projection import project
from workbench.vision.regional import sift
from workbench.vision.regions import Regions
from workbench.vision.sift import dense_sift
from workbench.vision.vocabulary import assign_words
from workbench.vision.whole.pmk import PMK

PAPER = FeatureOptions(paper=True)


def noise(height, width):
    return np.random.default_rng(0).integers(0, 255, (height, width, 3), np.uint8)


def pmk_features(image, fitted):
    return PMK.describe(image, fitted, PAPER)["pmk-1"].sum()


def ten_scales(height, width):
    sides = np.rint(np.outer(2 ** (-np.arange(10) / 4), [height, width]))
    return np.ceil(sides / 5).prod(axis=1).sum()


def test_pmk_takes_one_scale_of_a_pedestrians_window_and_ten_of_a_photograph():
    window, photograph = noise(128, 64), noise(180, 64)
    assert pmk_features(window, PMK.fit([lambda: window], PAPER, silent)) == 16 * 8
    fitted = PMK.fit([lambda: window, lambda: photograph], PAPER, silent)
    assert pmk_features(window, fitted) == ten_scales(128, 64)


def test_a_pmk_that_an_earlier_release_fitted_to_windows_keeps_its_ten_scales():
    fitted = PMK.fit([lambda: noise(128, 64)], PAPER, silent)
    del fitted["windows"]
    assert pmk_features(noise(128, 64), fitted) == ten_scales(128, 64)


@pytest.mark.parametrize("is_from_an_earlier_release", [False, True])
def test_the_papers_segments_get_plain_sift(is_from_an_earlier_release, monkeypatch):
    monkeypatch.setattr(sift, "PAPER_WORDS", 50)
    image = noise(40, 40)
    fitted = sift.fit([lambda: image], PAPER, silent)
    if is_from_an_earlier_release:
        del fitted["plain"]
    grey, root = to_lab(image)[..., 0] / 100, is_from_an_earlier_release
    local = np.vstack([dense_sift(grey, patch=each, step=4, root=root) for each in (12, 24)])
    words = assign_words(project(local.reshape(-1, 128), fitted), fitted["words"])
    whole = Regions(image, np.zeros((40, 40), int), np.ones((1, 1), bool))
    found = sift.describe(whole, fitted, PAPER)["sift"][0]
    np.testing.assert_allclose(found, np.bincount(words, minlength=50) / len(words), atol=1e-6)

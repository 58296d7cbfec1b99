import numpy as np
import pytest
from scipy import ndimage
from scipy.linalg import eigh

from workbench.data.scenes import generate_scenes
from workbench.vision.colour import to_lab
from workbench.vision.segments import FINE, SEGMENTERS, ncuts, segment
from workbench.vision.segments.graph import build_graph
from workbench.vision.segments.superpixels import superpixels

PICTURE = generate_scenes().photos[0].read()


def quadrants():
    image = np.zeros((90, 120, 3), np.uint8)
    truth = np.add.outer(2 * (np.arange(90) >= 37), np.arange(120) >= 71)
    image[:] = np.array([(200, 40, 40), (40, 180, 60), (50, 60, 210), (230, 220, 90)])[truth]
    return image, truth


def test_superpixels_are_connected_and_follow_edges():
    image, truth = quadrants()
    labels = superpixels(to_lab(image), 100)
    assert all(ndimage.label(labels == each)[1] == 1 for each in range(labels.max() + 1))
    purest = [np.bincount(truth[labels == each]).max() for each in range(labels.max() + 1)]
    assert sum(purest) / truth.size > 0.98


def test_the_paper_gets_one_partition_of_each_size_from_two_to_ten():
    cut = segment(PICTURE, "stable")
    assert [len(np.unique(each)) for each in cut.partitions] == list(range(2, 11))
    assert len(np.unique(cut.members, axis=0)) == len(cut.members) <= 54


def test_a_cut_has_all_its_parts_even_where_the_spectrum_shows_fewer():
    two_directions = np.eye(4)[np.arange(30) % 2]
    assert set(ncuts._cut(two_directions, 4)) == {0, 1, 2, 3}


@pytest.mark.parametrize("segmenter", FINE)
def test_no_fine_region_crosses_a_plain_edge(segmenter):
    image, truth = quadrants()
    cut = segment(image, segmenter)
    for regions in cut.partitions[:, cut.superpixels]:
        purest = [np.bincount(truth[regions == each]).max() for each in np.unique(regions)]
        assert sum(purest) / truth.size > 0.95


@pytest.mark.parametrize("segmenter", [name for name in SEGMENTERS if name not in FINE])
def test_plain_regions_are_among_the_segments(segmenter):
    image, truth = quadrants()
    cut = segment(image, segmenter)
    masks = cut.members[:, cut.superpixels]
    for region in (truth == each for each in range(4)):
        assert ((masks & region).sum((1, 2)) / (masks | region).sum((1, 2))).max() > 0.93


def test_the_spectrum_solves_shi_and_maliks_generalised_problem():
    lab = to_lab(PICTURE)
    affinity = ncuts._affinities(build_graph(lab, superpixels(lab, 60)))[0].astype(float)
    degrees = np.diag(affinity.sum(axis=1))
    expected = eigh(degrees - affinity, degrees, eigvals_only=True)[:10]
    vectors = ncuts._spectrum(affinity) / np.sqrt(affinity.sum(axis=1))[:, None]
    costs = np.diag(vectors.T @ (degrees - affinity) @ vectors)
    np.testing.assert_allclose(costs, expected, atol=1e-5)


def test_agreement_ignores_the_names_of_segments():
    areas = np.array([1.0, 1, 2, 4])
    assert ncuts.agreement(np.array([0, 0, 1, 1]), np.array([1, 1, 0, 0]), areas) == 1
    assert ncuts.agreement(np.array([0, 0, 1, 1]), np.array([1, 1, 1, 0]), areas) == 0.75


@pytest.mark.parametrize("segmenter", SEGMENTERS)
@pytest.mark.parametrize("shape", [(32, 32), (32, 320), (320, 32)])
@pytest.mark.parametrize("noise", [0, 255])
def test_flat_and_noisy_images_are_partitioned(segmenter, shape, noise):
    image = np.random.default_rng(0).integers(0, noise + 1, (*shape, 3), np.uint8)
    cut = segment(image, segmenter)
    assert cut.members.any(axis=1).all()
    assert cut.partitions.shape[1] == cut.superpixels.max() + 1
    assert np.isfinite(cut.bonds).all()

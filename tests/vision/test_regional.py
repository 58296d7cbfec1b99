import numpy as np
import pytest
from scipy import ndimage

from tests.conftest import missing
from workbench.base.progress import silent
from workbench.data.scenes import generate_scenes
from workbench.vision.colour import marginal_bins
from workbench.vision.descriptor import FeatureOptions
from workbench.vision.pooling import GridMeans
from workbench.vision.regional import DESCRIPTORS
from workbench.vision.regional.boundary import BOUNDARY
from workbench.vision.regional.color import COLOR
from workbench.vision.regional.gist import GIST
from workbench.vision.regional.phog import PHOG
from workbench.vision.regions import Regions, on_grid, with_masks

PICTURE = generate_scenes().photos[0].read()


def regions_of(image, *masks):
    nothing = np.zeros(image.shape[:2], int), np.zeros((0, 1), bool)
    return Regions(image, *with_masks(*nothing, list(masks)))


def box(top, bottom, left, right, shape=PICTURE.shape[:2]):
    mask = np.zeros(shape, bool)
    mask[top:bottom, left:right] = True
    return mask


def described(descriptor, regions, options=None):
    options = options or FeatureOptions()
    fitted = descriptor.fit([lambda: PICTURE], options, silent)
    return descriptor.describe(regions, fitted, options)


def test_overlapping_masks_survive_exactly():
    masks = np.random.default_rng(0).random((5, *PICTURE.shape[:2])) < 0.3
    regions = regions_of(PICTURE, *masks)
    np.testing.assert_array_equal(regions.masks(), masks)
    np.testing.assert_array_equal(regions.areas, masks.sum(axis=(1, 2)))


def test_colour_histograms_equal_a_direct_count():
    mask = box(20, 150, 30, 90)
    regions = regions_of(PICTURE, mask)
    expected = np.bincount(marginal_bins(regions.lab)[mask].ravel(), minlength=48)
    found = described(COLOR, regions, FeatureOptions(paper=True))["color"][0]
    np.testing.assert_allclose(found, expected / expected.sum(), atol=1e-6)


def test_the_ring_is_what_lies_within_twenty_pixels_outside():
    mask = box(80, 140, 100, 200, (240, 320))
    ring = regions_of(np.zeros((240, 320, 3), np.uint8), mask).rings()[0]
    distance = ndimage.distance_transform_edt(~mask)
    assert ring[(distance > 0) & (distance <= 19.5)].all()
    assert not ring[(distance == 0) | (distance > 21)].any()


def test_boundary_support_sees_the_surroundings_and_not_the_segment():
    mask = box(60, 100, 90, 150)
    repainted_inside, repainted_outside = PICTURE.copy(), PICTURE.copy()
    repainted_inside[mask], repainted_outside[~mask] = 0, 0
    original, inside, outside = (
        described(BOUNDARY, regions_of(each, mask))["boundary"]
        for each in (PICTURE, repainted_inside, repainted_outside)
    )
    np.testing.assert_array_equal(original, inside)
    assert np.abs(original - outside).sum() > 1


def test_the_neighbourhood_grows_by_equation_23():
    regions = regions_of(np.zeros((200, 320, 3), np.uint8), box(90, 110, 150, 170, (200, 320)))
    assert regions.neighbourhoods().tolist() == [[120, 60, 200, 140]]  # √(320 / 20) = 4


def test_grid_means_equal_direct_means():
    values = np.random.default_rng(0).random((40, 60, 5), np.float32)
    expected = values[8:24, 20:52].reshape(4, 4, 4, 8, 5).mean(axis=(1, 3))
    np.testing.assert_allclose(
        GridMeans(values)(np.array([[20, 8, 52, 24]]), 4, 4)[0], expected, 1e-5
    )


def test_phog_puts_a_ramp_in_the_bin_of_its_direction():
    ramp = np.broadcast_to(np.arange(200, dtype=np.uint8)[:, None, None], (200, 100, 3))
    for image, direction in ((ramp, 2), (ramp[::-1], 6)):
        vector = described(PHOG, regions_of(image.copy(), box(20, 180, 10, 90, (200, 100))))["phog"]
        assert vector.shape == (1, 680)
        assert vector.reshape(-1, 8)[:, direction].sum() > 0.99


def test_gist_tells_stripes_by_their_direction():
    stripes = np.broadcast_to((np.arange(224) // 7 % 2 * 200)[:, None, None], (224, 224, 3))
    whole = box(0, 224, 0, 224, (224, 224))
    across, down = (
        described(GIST, regions_of(np.ascontiguousarray(each, np.uint8), whole))["gist"]
        for each in (stripes, stripes.transpose(1, 0, 2))
    )
    assert across.shape == (1, 1008)
    strongest = [each.reshape(16, 63).sum(axis=0)[:20].argmax() for each in (across, down)]
    assert strongest == [12, 8]  # the middle scale, at 90° and at 0°


def test_the_grid_stays_inside_the_image():
    assert on_grid(np.arange(81).reshape(9, 9), 4)[0].tolist() == [20, 24, 26]


@pytest.mark.parametrize("descriptor", DESCRIPTORS, ids=lambda each: each.name)
def test_awkward_regions_get_finite_vectors(descriptor):
    if descriptor.unavailable():
        missing("the deep extra")
    flat = np.full((32, 200, 3), 90, np.uint8)
    regions = regions_of(flat, box(0, 32, 0, 200, (32, 200)), box(31, 32, 199, 200, (32, 200)))
    vectors = described(descriptor, regions)
    for spec in descriptor.kernels:
        assert len(vectors[spec.name]) == 2
        assert np.isfinite(vectors[spec.name]).all()
        assert spec.similarity != "chi2" or vectors[spec.name].min() >= 0

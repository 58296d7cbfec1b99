"""Dense SIFT, self-similarity and resizing."""

import cv2
import numpy as np
import pytest
from scipy.ndimage import gaussian_filter
from skimage import color, data

from workbench.vision.resize import to_working_size
from workbench.vision.self_similarity import dense_self_similarity
from workbench.vision.sift import dense_sift

GREY = (data.camera()[100:196, 200:296] / 255).astype(np.float32)
LAB = color.rgb2lab(data.astronaut()[60:156, 170:266]).astype(np.float32)


def slow_sift(grey, y, x, patch):
    """One descriptor, with each pixel's vote shared trilinearly."""
    cell = patch / 4
    dy, dx = np.gradient(gaussian_filter(grey.astype(float), cell / 6))
    turns = np.arctan2(dy, dx) / (2 * np.pi) * 8
    ys, xs = np.indices(grey.shape)
    votes = np.zeros((4, 4, 8))
    for i, j, k in np.ndindex(votes.shape):
        down = np.maximum(0, 1 - abs((ys - y) / cell - (i - 1.5)))
        across = np.maximum(0, 1 - abs((xs - x) / cell - (j - 1.5)))
        around = np.maximum(0, 1 - abs((turns - k + 4) % 8 - 4))
        window = np.exp(-((i - 1.5) ** 2 + (j - 1.5) ** 2) / 8)
        votes[i, j, k] = window * (np.hypot(dy, dx) * down * across * around).sum()
    clipped = np.minimum(votes.ravel() / np.linalg.norm(votes), 0.2)
    return clipped / np.linalg.norm(clipped)


@pytest.mark.parametrize(("patch", "step"), [(16, 8), (24, 5)])
def test_sift_matches_a_slow_reference(patch, step):
    expected = slow_sift(GREY, 5 * step + step // 2, 7 * step + step // 2, patch)
    plain = dense_sift(GREY, patch=patch, step=step, root=False)[5, 7]
    np.testing.assert_allclose(plain, expected, atol=2e-3)
    rooted = dense_sift(GREY, patch=patch, step=step)[5, 7]
    np.testing.assert_allclose(rooted**2, expected / expected.sum(), atol=1e-3)


def test_sift_correlates_with_opencv():
    ours = dense_sift(GREY, patch=32, step=8, root=False)[3:9, 3:9].reshape(-1, 16, 8)
    centres = range(28, 76, 8)
    keypoints = [cv2.KeyPoint(x, y, 32 / 6, 0) for y in centres for x in centres]
    theirs = cv2.SIFT_create().compute((GREY * 255).astype(np.uint8), keypoints)[1]
    anticlockwise = ours[..., -np.arange(8)].reshape(-1, 128)
    assert min(np.corrcoef(a, b)[0, 1] for a, b in zip(anticlockwise, theirs, strict=True)) > 0.9


def test_sift_turns_with_the_image():
    grey = GREY[:95, :95]
    before = dense_sift(grey, patch=16, step=5, root=False).reshape(19, 19, 4, 4, 8)
    after = dense_sift(np.rot90(grey), patch=16, step=5, root=False).reshape(before.shape)
    expected = np.roll(np.rot90(np.rot90(before), axes=(2, 3)), -2, axis=-1)
    np.testing.assert_allclose(after, expected, atol=2e-3)


def test_weak_gradients_are_not_magnified():
    assert not dense_sift(np.full((20, 20), 0.5, np.float32), patch=16, step=4).any()
    assert np.linalg.norm(dense_sift(GREY / 1000, patch=16, step=4), axis=-1).max() < 0.1


def test_self_similarity_matches_a_slow_reference():
    half = gaussian_pyramid_step(LAB)
    y, x = (11 * 4 + 2) // 2, (13 * 4 + 2) // 2
    best, variance = np.full((3, 10), np.inf), 50.0
    for dy, dx in np.mgrid[-10:11, -10:11].reshape(2, -1).T:
        other = half[y + dy - 1 : y + dy + 2, x + dx - 1 : x + dx + 2]
        distance = ((half[y - 1 : y + 2, x - 1 : x + 2] - other) ** 2).sum()
        radius = np.hypot(dy, dx)
        if radius < 1.5:
            variance = max(variance, distance)
        elif radius < 10.1:
            ring = int(radius > 3.2) + int(radius > 5.7)
            sector = round(np.degrees(np.arctan2(dy, dx))) % 360 // 36
            best[ring, sector] = min(best[ring, sector], distance)
    expected = np.exp(-best.ravel() / variance)
    actual = dense_self_similarity(LAB, step=4)[11, 13]
    np.testing.assert_allclose(actual, expected / expected.max(), atol=1e-3)


def gaussian_pyramid_step(image):
    return np.dstack([cv2.pyrDown(image[..., channel].astype(float)) for channel in range(3)])


DENSE = {
    "sift": lambda lab, step: dense_sift(lab[..., 0] / 100, patch=16, step=step),
    "ssim": lambda lab, step: dense_self_similarity(lab, step=step),
}


@pytest.mark.parametrize("describe", DENSE.values(), ids=DENSE)
def test_shifting_the_image_shifts_the_grid(describe):
    whole, shifted = describe(LAB, 4), describe(LAB[4:, 8:], 4)
    np.testing.assert_allclose(shifted[7:, 7:], whole[8:, 9:], atol=2e-3)


@pytest.mark.parametrize("describe", DENSE.values(), ids=DENSE)
@pytest.mark.parametrize(("height", "width", "step"), [(1, 1, 7), (1, 90, 4), (33, 17, 16)])
def test_the_grid_covers_any_image(describe, height, width, step):
    descriptors = describe(LAB[:height, :width], step)
    assert descriptors.shape[:2] == (np.ceil(height / step), np.ceil(width / step))
    assert descriptors.dtype == np.float32
    assert np.isfinite(descriptors).all()


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ((600, 900), (200, 300)),
        ((100, 50), (100, 50)),
        ((8, 16), (32, 64)),
        ((1, 5000), (32, 300)),
        ((5000, 1), (300, 32)),
    ],
)
def test_working_size(shape, expected):
    resized = to_working_size(np.full((*shape, 3), 77, np.uint8), 300)
    np.testing.assert_array_equal(resized, np.full((*expected, 3), 77, np.uint8), strict=True)


def test_a_stretched_strip_is_averaged_along_its_length():
    stripes = np.tile(np.array([0, 0, 255], np.uint8), (1, 900))
    assert (to_working_size(stripes, 300) == 85).all()

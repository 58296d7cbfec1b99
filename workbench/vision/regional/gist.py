"""Region interactions: the GIST (Oliva and Torralba, 2001) of a region's neighbourhood.

References
----------
A. Oliva and A. Torralba, "Modeling the shape of the scene: a holistic representation of the
spatial envelope", International Journal of Computer Vision, 2001.
"""

from functools import lru_cache

import cv2
import numpy as np
from scipy import fft

from workbench.base.arrays import Array, Arrays
from workbench.vision.descriptor import Descriptor, FeatureOptions, KernelSpec
from workbench.vision.histograms import normalised
from workbench.vision.pooling import GridMeans
from workbench.vision.regions import Regions

_SIDE = 112  # the image is filtered at this size, with a margin that fills a fast FFT
_MARGIN = 8
_SCALES = ((0.3, 8), (0.15, 8), (0.07, 4))  # cycles a pixel, and orientations
_GRID = 4
_NO_GAIN = 1e-24  # less is lost in rounding, and its subnormal products slow the FFT down
_LOW_PASS_GAIN = 0.25  # gives the colour layout about a third of the descriptor's mass


def describe(regions: Regions, fitted: Arrays, options: FeatureOptions) -> Arrays:
    """The filters' mean energy on a 4 × 4 grid over each region's neighbourhood."""
    height, width = regions.cells.shape
    shrink = _SIDE / max(height, width)
    size = max(_GRID, round(width * shrink)), max(_GRID, round(height * shrink))
    energy = _filter_energy(cv2.resize(regions.lab, size, interpolation=cv2.INTER_AREA))
    boxes = regions.neighbourhoods() * np.tile(np.divide(size, (width, height)), 2)
    means = GridMeans(energy)(boxes, _GRID, _GRID).clip(0)
    return {"gist": normalised(means.reshape(len(regions), -1))}


def _filter_energy(lab: Array) -> Array:
    """(height, width, 63): 20 oriented bands and the low-pass image, for L*, a* and b*."""
    height, width = lab.shape[:2]
    shape = fft.next_fast_len(height + 2 * _MARGIN), fft.next_fast_len(width + 2 * _MARGIN)
    padding = (_MARGIN, shape[0] - height - _MARGIN), (_MARGIN, shape[1] - width - _MARGIN)
    channels = lab.transpose(2, 0, 1)
    spectra = fft.fft2(np.pad(channels, ((0, 0), *padding), mode="symmetric"))
    bands = fft.ifft2(spectra[:, None] * _gabor_bank(shape), overwrite_x=True)
    inside = bands[..., _MARGIN : _MARGIN + height, _MARGIN : _MARGIN + width]
    low_pass = (channels + np.array([0, 40, 40], np.float32)[:, None, None]).clip(0)
    planes = np.concatenate([np.abs(inside).reshape(-1, height, width), low_pass * _LOW_PASS_GAIN])
    return np.ascontiguousarray(planes.transpose(1, 2, 0))


@lru_cache(maxsize=16)
def _gabor_bank(shape: tuple[int, int]) -> Array:
    down, across = np.meshgrid(fft.fftfreq(shape[0]), fft.fftfreq(shape[1]), indexing="ij")
    radius, angle = np.hypot(down, across), np.arctan2(down, across)
    bank = []
    for frequency, orientations in _SCALES:
        band = np.exp(-3.5 * (radius / frequency - 1) ** 2) * (radius > 0)
        for turn in np.arange(orientations) * np.pi / orientations:
            away = (angle - turn + np.pi) % (2 * np.pi) - np.pi
            bank.append(band * np.exp(-2 * (away * orientations / np.pi) ** 2))
    gains = np.array(bank, np.float32)
    gains[gains < _NO_GAIN] = 0
    return gains


GIST = Descriptor(
    "gist",
    (
        KernelSpec(
            "gist",
            "ri",
            "chi2",
            "Layout: the GIST of an enlarged box around the segment.",
            segments="large",
        ),
    ),
    describe,
)

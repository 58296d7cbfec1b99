"""L*a*b* colour and its histogram bins."""

import cv2
import numpy as np

from workbench.base.arrays import Array

BINS_A_CHANNEL = 16
MARGINAL_BINS = 3 * BINS_A_CHANNEL

# Photographs seldom leave ±48 in a* and b*, so bins over the full ±128 would mostly stay empty.
_LOWEST = np.array([0, -48, -48], np.float32)
_SPAN = np.array([100, 96, 96], np.float32)


def to_lab(image: Array) -> Array:
    """uint8 RGB to float32 L*a*b*, with L* from 0 to 100."""
    return cv2.cvtColor(image.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)


def marginal_bins(lab: Array) -> Array:
    """(..., 3) indices into the three channels' histograms, laid end to end."""
    bins = np.empty(lab.shape, np.int32)
    # NumPy is slow to broadcast along an axis of three.
    for channel, (lowest, scale) in enumerate(zip(_LOWEST, BINS_A_CHANNEL / _SPAN, strict=True)):
        own = ((lab[..., channel] - lowest) * scale).astype(np.int32)
        bins[..., channel] = own.clip(0, BINS_A_CHANNEL - 1) + channel * BINS_A_CHANNEL
    return bins

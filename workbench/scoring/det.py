"""Detection error trade-off (DET): misses against false alarms, as the threshold falls."""

from dataclasses import dataclass

import numpy as np

from workbench.base.arrays import Array


@dataclass(frozen=True)
class DetCurve:
    """Rates from accepting nothing to accepting everything. Tied scores move together."""

    false_positives: Array
    misses: Array

    @property
    def equal_error(self) -> float:
        """The rate at which the two are equal, interpolated between thresholds."""
        return float(np.interp(0, self.false_positives - self.misses, self.misses))


def det_curve(positive: Array, scores: Array) -> DetCurve | None:
    """From each item's truth and score, high for a positive. None unless both kinds occur."""
    if positive.all() or not positive.any():
        return None
    levels, ranks = np.unique(-scores, return_inverse=True)

    def accepted(kind: Array) -> Array:
        return np.bincount(ranks[kind] + 1, minlength=len(levels) + 1).cumsum() / kind.sum()

    return DetCurve(accepted(~positive), 1 - accepted(positive))

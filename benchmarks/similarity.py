"""χ² and intersection kernels against scikit-learn and NumPy, on MSRC's descriptors."""

import os
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.metrics.pairwise import chi2_kernel

from benchmarks.figures import row, show, timed
from workbench.base.arrays import Array
from workbench.base.threads import blocks, parallel_map, thread_count
from workbench.learn.similarity import chi2_distances, intersections


def _broadcast_intersections(X: Array, Y: Array) -> Array:
    return np.vstack([np.minimum(X[block, None], Y).sum(axis=2) for block in blocks(len(X), 4)])


_CONTESTS = {
    "χ²": (lambda X, Y: np.exp(-chi2_distances(X, Y)), chi2_kernel, "scikit-learn"),
    "Intersection": (intersections, _broadcast_intersections, "NumPy broadcasting"),
}


def measure() -> list[dict]:
    """Test against training objects, so that symmetry saves nothing. Peers get our threads."""
    data = np.load(Path(os.environ["WORKBENCH_DATA"]) / "msrc-descriptors.npz")
    test = data["is_test"]
    views = [data[name].astype(np.float32) for name in data if data[name].ndim == 2]
    rows = []
    for name, (ours, theirs, peer) in _CONTESTS.items():
        our_seconds = their_seconds = difference = 0.0
        for view in views:
            X, Y = view[test], view[~test]
            seconds, found = timed(partial(ours, X, Y))
            our_seconds += seconds
            shares = np.array_split(X, thread_count())
            seconds, expected = timed(partial(parallel_map, partial(theirs, Y=Y), shares), 1)
            their_seconds += seconds
            difference = max(difference, np.abs(found - np.vstack(expected)).max())
        note = f"{our_seconds:.3f} s against {their_seconds:.2f} s; differs by {difference:.0e}"
        ratio = their_seconds / our_seconds
        rows.append(row(f"{name} kernels, MSRC", f"speed-up over {peer}", ratio, "×", "≥ 10", note))
    return rows


if __name__ == "__main__":
    show(measure())

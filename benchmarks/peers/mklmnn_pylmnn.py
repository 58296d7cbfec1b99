"""Runs in the peers' environment: fits PyLMNN to the arrays in INPUT.npz, into OUTPUT.npz."""

import sys
import time
from unittest.mock import MagicMock

import numpy as np

# PyLMNN imports GPyOpt for a parameter search that isn't used here.
sys.modules["GPyOpt"] = sys.modules["GPyOpt.methods"] = MagicMock()

from pylmnn import LargeMarginNearestNeighbor  # noqa: E402


def main(source: str, destination: str) -> None:
    data = np.load(source)
    train, y = data["train"].astype(np.float64), data["y"]
    # It needs more members than targets in every class.
    n_targets = min(int(data["n_targets"]), np.bincount(y).min() - 1)
    model = LargeMarginNearestNeighbor(n_neighbors=int(n_targets), random_state=0)
    start = time.perf_counter()
    model.fit(train, y)
    np.savez(destination, seconds=time.perf_counter() - start, components=model.components_)


if __name__ == "__main__":
    main(*sys.argv[1:])

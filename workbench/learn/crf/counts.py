"""The co-occurrence matrix A of section III-C."""

import numpy as np

from workbench.base.arrays import Array


def cooccurrence_counts(objects: Array) -> Array:
    """A (n_classes, n_classes) from the images' object counts (n_images, n_classes).

    A[i, j] counts the objects of class i in images that also show class j, so the diagonal
    counts each class's objects.
    """
    return objects.T.astype(np.int64) @ (objects > 0)

"""Each item's targets (near, of its class) and impostors (near, of another), before learning."""

from collections.abc import Callable

import numpy as np

from workbench.base.arrays import Array
from workbench.learn.checks import encode_groups
from workbench.learn.nearest import EXACT_VOTERS, effort_among, nearest, nearest_by_tiles

# Among some items (None for all), the k nearest to each that bear another tag.
_Search = Callable[[Array | None, Array, int], Array]


def find_neighbours(
    points: Array,
    y: Array,
    groups: Array | None,
    n_targets: int,
    n_impostors: int,
    *,
    approximate: bool = False,
) -> tuple[Array, Array]:
    """Find each item's targets and impostors among points.

    Parameters
    ----------
    points : ndarray of shape (n, d)
        The items, in the space in which learning starts.
    y : ndarray of shape (n,)
        Each item's class.
    groups : ndarray of shape (n,) or None
        Items of one group are not each other's targets, unless their class has no other group.
    n_targets, n_impostors : int
        How many neighbours to find in an item's own class, and in the other classes.
    approximate : bool, default=False
        Among more than 6,000 points, look only in the clusters near each item. The time is then
        nearly linear in the items, and an item deep within its class may get fewer impostors.

    Returns
    -------
    targets, impostors : ndarray of shape (n, n_targets) and (n, n_impostors)
        Indices, nearest first, and -1 where there are too few.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.learn.mklmnn import find_neighbours
    >>> X, y = np.array([[0.0], [1], [3], [7]]), np.array([0, 0, 1, 1])
    >>> targets, impostors = find_neighbours(X, y, None, 1, 1)
    >>> targets.ravel().tolist(), impostors.ravel().tolist()
    ([1, 0, 3, 2], [2, 2, 1, 1])
    """

    def search(members: Array | None, tags: Array, k: int) -> Array:
        chosen = points if members is None else points[members]
        effort = effort_among(len(chosen)) if approximate and len(chosen) > EXACT_VOTERS else 1.0
        return nearest(chosen, chosen, k, query_groups=tags, voter_groups=tags, effort=effort)[0]

    return _find(search, y, groups, n_targets, n_impostors)


def find_neighbours_in_kernel(
    K: Array, y: Array, groups: Array | None, n_targets: int, n_impostors: int
) -> tuple[Array, Array]:
    """Find each item's targets and impostors in a kernel's feature space.

    Parameters
    ----------
    K : ndarray of shape (n, n)
        The kernel, under which a squared distance is K[i, i] + K[j, j] − 2 K[i, j].
    y : ndarray of shape (n,)
        Each item's class.
    groups : ndarray of shape (n,) or None
        Items of one group are not each other's targets, unless their class has no other group.
    n_targets, n_impostors : int
        How many neighbours to find in an item's own class, and in the other classes.

    Returns
    -------
    targets, impostors : ndarray of shape (n, n_targets) and (n, n_impostors)
        Indices, nearest first, and -1 where there are too few.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.learn.mklmnn import find_neighbours_in_kernel
    >>> X, y = np.array([[0.0], [1], [3], [7]]), np.array([0, 0, 1, 1])
    >>> targets, impostors = find_neighbours_in_kernel(X @ X.T, y, None, 1, 1)
    >>> targets.ravel().tolist(), impostors.ravel().tolist()
    ([1, 0, 3, 2], [2, 2, 1, 1])
    """

    def search(members: Array | None, tags: Array, k: int) -> Array:
        among = K if members is None else K[np.ix_(members, members)]
        halves = among.diagonal() / 2

        def half_distances(rows: slice, columns: slice) -> Array:
            tile = halves[columns] - among[rows, columns]
            tile += halves[rows, None]
            return tile

        return nearest_by_tiles(half_distances, tags, tags, k)[0]

    return _find(search, y, groups, n_targets, n_impostors)


def _find(
    search: _Search, y: Array, groups: Array | None, n_targets: int, n_impostors: int
) -> tuple[Array, Array]:
    classes, labels = np.unique(y, return_inverse=True)
    group_of = encode_groups(groups, len(labels))
    targets = np.empty((len(labels), n_targets), np.int64)
    for label in range(len(classes)):
        members = np.flatnonzero(labels == label)
        has_other_groups = np.ptp(group_of[members]) > 0
        found = search(members, group_of[members] if has_other_groups else members, n_targets)
        targets[members] = np.where(found >= 0, members[found], -1)
    return targets, search(None, labels, n_impostors)

"""The k nearest neighbours, by float32 matrix products and a compiled selection, on all cores."""

from collections.abc import Callable
from math import ceil

import numpy as np
from numba import njit

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.threads import blocks, parallel_map

EXACT_VOTERS = 6000
"""Among up to this many points, an exact search is quick enough."""
SEARCH_EFFORT = 0.12

_MOST_SEARCHED = 1600  # points, so that a search takes no longer among a million
# A tile of distances is scanned while it is still in the cache.
_TILE_ROWS, _TILE_COLUMNS = 384, 512
_RUN = 64
_NO_VOTER = int(np.float32(np.inf).view(np.int32)) << 32
_CELL_SIZE = 192
_LEAST_PROBES = 8
_PROBING_ROWS, _MANY_PROBING_ROWS = 3072, 16384


class NeighbourIndex:
    """Points that are laid out once for many searches. Searching is thread-safe.

    Parameters
    ----------
    points : ndarray of shape (n_voters, d)
        The voters, among which neighbours are sought.
    effort : float, default=1.0
        At 1 the search is exact. Below 1, the voters are clustered and only that share of the
        clusters is searched. That is several times quicker, and may miss a few neighbours.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.learn.nearest import NeighbourIndex
    >>> NeighbourIndex(np.array([[0.0], [4], [5]])).nearest(np.array([[6.0]]), 2)[0].tolist()
    [[2, 1]]
    """

    def __init__(self, points: Array, effort: float = 1.0) -> None:
        if not 0 < effort <= 1:
            raise WorkbenchError(f"Expected 0 < effort ≤ 1, got {effort}.")
        self._shape = points.shape
        # Centring saves float32's digits; two more columns make one product the whole distance.
        self._centre = points.sum(axis=0, dtype=np.float64) / max(len(points), 1)
        self._right = _with_norms(points, self._centre)
        self._right[:, :-2] *= -2
        self._right[:, -2:] = self._right[:, [-1, -2]]
        n_cells = len(points) // _CELL_SIZE
        self._n_probes = max(ceil(effort * n_cells), _LEAST_PROBES)
        self._cells: list[tuple[Array, Array]] = []
        if self._n_probes < n_cells:
            self._centres, cell_of = _cluster(points, n_cells)
            members = (np.flatnonzero(cell_of == cell) for cell in range(len(self._centres)))
            self._cells = [(each, self._right[each].T) for each in members]

    def nearest(
        self,
        queries: Array,
        k: int,
        query_groups: Array | None = None,
        voter_groups: Array | None = None,
    ) -> tuple[Array, Array]:
        """Find the `k` voters nearest to each query.

        Parameters
        ----------
        queries : ndarray of shape (n, d)
            The items whose neighbours are wanted.
        k : int
            How many neighbours to find.
        query_groups, voter_groups : ndarray of shape (n,) and (n_voters,), optional
            If given, a voter of the query's own group is passed over.

        Returns
        -------
        indices, distances : ndarray of shape (n, k)
            The voters and their squared distances, nearest first. Where voters run out, indices
            are -1 and distances infinite.
        """
        if k < 0:
            raise WorkbenchError(f"Expected k ≥ 0, got {k}.")
        tags = _tags(query_groups, voter_groups, len(queries), self._shape[0])
        left, right = _with_norms(queries, self._centre), self._right
        if not self._cells or k == 0 or 4 * k > self._n_probes * _CELL_SIZE:
            return nearest_by_tiles(lambda rows, columns: left[rows] @ right[columns].T, *tags, k)
        probes = nearest(queries, self._centres, self._n_probes)[0]
        best = _NearestSoFar(*tags, k)
        alike_together = np.argsort(probes[:, 0], kind="stable")  # for fewer, larger products

        def search(rows: slice) -> None:
            block = alike_together[rows]
            # Each query's own cell goes first: it sets a bar that few other voters pass.
            for wanted in (probes[block, :1], probes[block, 1:]):
                is_asking = np.zeros((len(self._cells) + 1, len(block)), bool)  # the last is for -1
                is_asking[wanted, np.arange(len(block))[:, None]] = True
                for cell in np.flatnonzero(is_asking[:-1].any(axis=1)).tolist():
                    asking, (members, points) = block[is_asking[cell]], self._cells[cell]
                    best.offer(left.take(asking, axis=0) @ points, asking, members)

        size = _PROBING_ROWS if len(left) < _MANY_PROBING_ROWS else _MANY_PROBING_ROWS
        parallel_map(search, blocks(len(left), size))
        return best.result()


def effort_among(n_points: int) -> float:
    """The `effort` of an approximate search: 12% of the points, and no more than 1,600 of them."""
    return min(SEARCH_EFFORT, _MOST_SEARCHED / max(n_points, 1))


def nearest(
    queries: Array,
    voters: Array,
    k: int,
    *,
    query_groups: Array | None = None,
    voter_groups: Array | None = None,
    effort: float = 1.0,
) -> tuple[Array, Array]:
    """Find the `k` voters nearest to each query, by Euclidean distance.

    Parameters
    ----------
    queries : ndarray of shape (n, d)
        The items whose neighbours are wanted.
    voters : ndarray of shape (n_voters, d)
        The items among which they are sought.
    k : int
        How many neighbours to find.
    query_groups, voter_groups : ndarray of shape (n,) and (n_voters,), optional
        If given, a voter of the query's own group is passed over.
    effort : float, default=1.0
        At 1 the search is exact. Below 1, the voters are clustered and only that share of the
        clusters is searched. That is several times quicker, and may miss a few neighbours.

    Returns
    -------
    indices, distances : ndarray of shape (n, k)
        The voters and their squared distances, nearest first. Where voters run out, indices
        are -1 and distances infinite.

    Raises
    ------
    WorkbenchError
        If the shapes don't agree, or a point holds NaN or infinity.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.learn.vote import nearest
    >>> indices, distances = nearest(np.array([[6.0]]), np.array([[0.0], [4], [5]]), 2)
    >>> indices.tolist(), distances.round().tolist()
    ([[2, 1]], [[1.0, 4.0]])
    """
    if queries.ndim != 2 or queries.shape[1:] != voters.shape[1:]:
        raise WorkbenchError(
            f"Expected queries (n, d) and voters (n_voters, d), got {queries.shape} "
            f"and {voters.shape}."
        )
    return NeighbourIndex(voters, effort).nearest(queries, k, query_groups, voter_groups)


def nearest_by_tiles(
    tile: Callable[[slice, slice], Array], query_tags: Array, voter_tags: Array, k: int
) -> tuple[Array, Array]:
    """`nearest` for any squared distances, of which `tile(queries, voters)` gives a block.

    A query and a voter with the same integer tag are never paired.
    """
    best = _NearestSoFar(query_tags, voter_tags, k)
    queries, voters = np.arange(len(query_tags)), np.arange(len(voter_tags))

    def search(rows: slice) -> None:
        for columns in blocks(len(voters), _TILE_COLUMNS):
            best.offer(tile(rows, columns), queries[rows], voters[columns])

    if k > 0:
        parallel_map(search, blocks(len(queries), _TILE_ROWS))
    return best.result()


class _NearestSoFar:
    """Each query's k nearest voters so far. Threads may offer tiles of different queries.

    Non-negative floats sort like their bits, so a distance and an index share one integer key,
    and a list is kept sorted by vector minima and maxima alone.
    """

    def __init__(self, query_tags: Array, voter_tags: Array, k: int) -> None:
        self._tags = query_tags.astype(np.int64), voter_tags.astype(np.int64)
        self._keys = np.full((len(query_tags), k), _NO_VOTER, np.int64)

    def offer(self, tile: Array, queries: Array, voters: Array) -> None:
        """Consider a tile of squared distances between some queries and some voters."""
        bits = np.ascontiguousarray(tile, dtype=np.float32).view(np.int32)
        _keep_nearest(bits, queries, voters, *self._tags, self._keys)

    def result(self) -> tuple[Array, Array]:
        """The indices and the squared distances, nearest first."""
        keys = self._keys[:, ::-1]
        indices = np.where(keys == _NO_VOTER, -1, keys & 0xFFFFFFFF)
        return indices, (keys >> 32).astype(np.int32).view(np.float32)


def _cluster(voters: Array, n_cells: int) -> tuple[Array, Array]:
    """Centres, and each voter's cell, after two steps of k-means on a sample."""
    sample = np.random.default_rng(0).permutation(len(voters))[: 32 * n_cells]
    points = voters[sample].astype(np.float32)
    centres = points[:n_cells]
    for _ in range(2):
        owners = nearest(points, centres, 1)[0][:, 0]
        centres = np.array([points[owners == cell].mean(axis=0) for cell in np.unique(owners)])
    return centres, nearest(voters, centres, 1)[0][:, 0]


def _tags(
    query_groups: Array | None, voter_groups: Array | None, n_queries: int, n_voters: int
) -> tuple[Array, Array]:
    if query_groups is None and voter_groups is None:
        return np.zeros(n_queries), np.ones(n_voters)
    shapes = np.shape(query_groups), np.shape(voter_groups)  # type: ignore[arg-type]
    if shapes != ((n_queries,), (n_voters,)):
        raise WorkbenchError(
            f"Expected groups for {n_queries} queries and {n_voters} voters, got shapes {shapes}."
        )
    tags = np.unique(np.r_[query_groups, voter_groups], return_inverse=True)[1]
    return tags[:n_queries], tags[n_queries:]


def _with_norms(points: Array, centre: Array) -> Array:
    """Centred float32 points, followed by their squared norms and a column of ones."""
    extended = np.empty((len(points), len(centre) + 2), np.float32)

    def fill(rows: slice) -> None:
        centred = extended[rows, :-2]
        np.subtract(points[rows], centre, out=centred, casting="same_kind")
        extended[rows, -2], extended[rows, -1] = np.einsum("ij,ij->i", centred, centred), 1

    parallel_map(fill, blocks(len(points), _PROBING_ROWS))
    if not np.isfinite(extended[:, -2]).all():
        raise WorkbenchError("The points of a vote hold NaN or infinity.")
    return extended


@njit(cache=True, nogil=True)
def _keep_nearest(
    bits: Array, queries: Array, voters: Array, query_tags: Array, voter_tags: Array, lists: Array
) -> None:
    """Insert a tile's voters into its queries' lists of keys, which run from far to near."""
    for row in range(len(bits)):
        keys, tag = lists[queries[row]], query_tags[queries[row]]
        bar = np.int32(keys[0] >> 32)
        for start in range(0, len(voters), _RUN):
            run, names = bits[row, start : start + _RUN], voters[start : start + _RUN]
            least = bar
            for offset in range(len(run)):  # free of branches, so vectorised: most runs end here
                least = min(least, run[offset])
            if least == bar:
                continue
            for offset in range(len(run)):
                if run[offset] < bar and voter_tags[names[offset]] != tag:
                    key = np.int64(max(run[offset], 0)) << 32 | names[offset]
                    for place in range(len(keys) - 1):
                        keys[place] = max(keys[place + 1], min(keys[place], key))
                    keys[-1] = min(keys[-1], key)
                    bar = np.int32(keys[0] >> 32)

"""The soft nearest-neighbour vote (McFee, Galleguillos and Lanckriet 2011, equation 17).

indices, distances = nearest(queries, voters, 10)
probabilities = soft_vote(distances, labels[indices], n_classes)
"""

from collections.abc import Callable

import numpy as np
from numba import njit

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.threads import blocks, parallel_map

# A tile of distances is scanned while it is still in the cache.
_TILE_ROWS, _TILE_COLUMNS = 384, 512
_RUN = 64
_CALIBRATION_ITEMS = 4096


def nearest(
    queries: Array,
    voters: Array,
    k: int,
    *,
    query_groups: Array | None = None,
    voter_groups: Array | None = None,
) -> tuple[Array, Array]:
    """The `k` voters (n_voters, d) nearest to each query (n, d), nearest first.

    Returns their indices and squared distances, both (n, k). Given groups, a voter of the query's
    own group is passed over. Where voters run out, indices are -1 and distances infinite.
    """
    if queries.ndim != 2 or queries.shape[1:] != voters.shape[1:]:
        raise WorkbenchError(
            f"Expected queries (n, d) and voters (n_voters, d), got {queries.shape} "
            f"and {voters.shape}."
        )
    query_tags, voter_tags = _tags(query_groups, voter_groups, len(queries), len(voters))
    # Centring saves float32's digits; two more columns make one product the whole distance.
    centre = voters.sum(axis=0, dtype=np.float64) / max(len(voters), 1)
    left, right = _with_norms(queries, centre), _with_norms(voters, centre)
    right[:, :-2] *= -2
    right[:, -2:] = right[:, [-1, -2]]
    return nearest_by_tiles(
        lambda rows, columns: left[rows] @ right[columns].T, query_tags, voter_tags, k
    )


def nearest_by_tiles(
    tile: Callable[[slice, slice], Array], query_tags: Array, voter_tags: Array, k: int
) -> tuple[Array, Array]:
    """`nearest` for any squared distances, of which `tile(queries, voters)` gives a block.

    A query and a voter with the same integer tag are never paired.
    """
    indices = np.full((len(query_tags), k), -1, np.int64)
    distances = np.full((len(query_tags), k), np.inf, np.float32)
    query_tags, voter_tags = query_tags.astype(np.int64), voter_tags.astype(np.int64)

    def search(rows: slice) -> None:
        for columns in blocks(len(voter_tags), _TILE_COLUMNS):
            found = np.ascontiguousarray(tile(rows, columns), dtype=np.float32)
            _keep_nearest(
                found, columns.start, query_tags[rows], voter_tags, indices[rows], distances[rows]
            )

    if k > 0:
        parallel_map(search, blocks(len(query_tags), _TILE_ROWS))
    return indices, np.maximum(distances, 0)


def soft_vote(
    distances: Array,
    neighbour_labels: Array,
    n_classes: int,
    *,
    temperature: float = 1.0,
    floor: float = 0.0,
    class_weights: Array | None = None,
) -> Array:
    """Class probabilities (n, n_classes) from neighbours' squared distances and classes (n, k).

    A neighbour weighs exp(-distance / temperature), times its class's entry in `class_weights`.
    `floor` is added to every probability before they are normalised again, so that later
    evidence can still revive a class with no neighbour. A row with no voter is uniform.
    """
    if not temperature > 0 or not floor >= 0:
        raise WorkbenchError(f"Expected temperature > 0 and floor ≥ 0, got {temperature}, {floor}.")
    weights = np.exp(-_excess(distances) / temperature)
    labels = np.where(np.isfinite(distances), neighbour_labels, 0)
    if labels.size and not 0 <= labels.min() <= labels.max() < n_classes:
        raise WorkbenchError(f"Neighbours' labels must be class indices below {n_classes}.")
    cells = labels + n_classes * np.arange(len(labels))[:, None]
    votes = np.bincount(cells.ravel(), weights.ravel(), len(labels) * n_classes)
    votes = votes.reshape(-1, n_classes) * (1.0 if class_weights is None else class_weights)
    votes[~votes.any(axis=1)] = 1
    return (votes / votes.sum(axis=1, keepdims=True) + floor) / (1 + n_classes * floor)


def fit_temperature(
    distances: Array, neighbour_labels: Array, labels: Array, *, floor: float = 1e-3
) -> float:
    """The temperature under which the vote makes the true `labels` (n,) likeliest.

    `distances` and `neighbour_labels` (n, k) come from `nearest` with each item's own group left
    out. The search spans a factor of 16 either way around the typical spread of those distances.
    """
    sample = slice(None, None, 1 + len(labels) // _CALIBRATION_ITEMS)
    excess, right = _excess(distances[sample]), neighbour_labels[sample] == labels[sample, None]
    spreads = excess[np.isfinite(excess) & (excess > 0)]
    if not spreads.size:
        return 1.0
    typical = float(np.median(spreads))

    def loss(octave: float) -> float:
        weights = np.exp(-excess / (typical * 2**octave))
        share = (weights * right).sum(axis=1) / np.maximum(weights.sum(axis=1), 1)
        # One nat an octave keeps the typical spread where the votes hardly tell.
        return abs(octave) - float(np.log(share + max(floor, 1e-12)).sum())

    return typical * 2 ** float(min(np.linspace(-4, 4, 33), key=loss))


def _excess(distances: Array) -> Array:
    """Distances beyond each row's smallest, so that `exp` can't round a whole row to zero."""
    smallest = distances.min(axis=1, keepdims=True, initial=np.inf)
    return distances.astype(np.float64) - np.where(np.isfinite(smallest), smallest, 0)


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
    extended = np.ones((len(points), len(centre) + 2), np.float32)
    centred = extended[:, :-2]
    np.subtract(points, centre, out=centred, casting="same_kind")
    extended[:, -2] = np.einsum("ij,ij->i", centred, centred)
    if not np.isfinite(extended[:, -2]).all():
        raise WorkbenchError("The points of a vote hold NaN or infinity.")
    return extended


@njit(cache=True, nogil=True)
def _keep_nearest(
    tile: Array, first: int, query_tags: Array, voter_tags: Array, indices: Array, distances: Array
) -> None:
    """Insert the tile's voters, numbered from `first`, into each query's sorted list."""
    last = indices.shape[1] - 1
    for query in range(len(tile)):
        bar = distances[query, last]
        for start in range(0, tile.shape[1], _RUN):
            run = tile[query, start : start + _RUN]
            closer = False
            for offset in range(len(run)):  # free of branches, so vectorised: most runs end here
                closer |= run[offset] < bar
            if not closer:
                continue
            for offset in range(len(run)):
                voter = first + start + offset
                if run[offset] < bar and voter_tags[voter] != query_tags[query]:
                    place = last
                    while place > 0 and distances[query, place - 1] > run[offset]:
                        distances[query, place] = distances[query, place - 1]
                        indices[query, place] = indices[query, place - 1]
                        place -= 1
                    distances[query, place] = run[offset]
                    indices[query, place] = voter
                    bar = distances[query, last]

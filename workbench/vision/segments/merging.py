"""Finer partitions, by merging the most alike neighbouring regions again and again."""

from collections.abc import Sequence

import numpy as np
from numba import njit

from workbench.base.arrays import Array
from workbench.vision.segments.graph import SuperpixelGraph

# Each tree's weights of colour, texture and border contrast.
_BY_COLOUR, _BY_TEXTURE = (1.0, 0.3, 0.02), (0.4, 1.0, 0.05)
_LEVEL_RATIO = 4
_STALE, _GONE = -1.0, 1e30  # the cost of an edge that is to be measured, and of one that is no more
_SIZE_POWER = 0.5  # small regions merge first, so that no part of the image stays in crumbs


def merged_partitions(graph: SuperpixelGraph) -> list[Array]:
    """Seven partitions of up to 28 segments. Each gives every superpixel its segment's label."""
    return _cuts(graph, _BY_COLOUR, (4, 8, 16, 28)) + _cuts(graph, _BY_TEXTURE, (6, 12, 22))


def hierarchy(graph: SuperpixelGraph) -> list[Array]:
    """Partitions from about a dozen segments to the superpixels, each four times as fine.

    The two trees take turns, so that one's wrong merge is not repeated at every coarser level.
    """
    sizes = [len(graph.areas)]
    while sizes[-1] >= 8 * _LEVEL_RATIO:
        sizes.append(sizes[-1] // _LEVEL_RATIO)
    cuts = _cuts(graph, _BY_COLOUR, sizes[1::2]) + _cuts(graph, _BY_TEXTURE, sizes[2::2])
    return sorted([*cuts, np.arange(sizes[0])], key=lambda each: len(np.unique(each)))


def _cuts(graph: SuperpixelGraph, weights: Sequence[float], sizes: Sequence[int]) -> list[Array]:
    colour, texture, contrast = weights
    merges = np.zeros((len(graph.areas) - 1, 2), np.int32)
    _merge_all(
        np.hstack([graph.colours * (colour / 3), graph.textures * texture]),
        graph.areas.copy(),
        graph.edges.copy(),
        graph.lengths.copy(),
        graph.contrasts * graph.lengths * np.float32(contrast),
        np.full(len(graph.edges), _STALE),
        np.empty(len(graph.areas), np.int64),
        merges,
    )
    return [_cut_tree(merges, len(graph.areas), size) for size in sizes]


def _cut_tree(merges: Array, n: int, size: int) -> Array:
    parents = np.arange(n, dtype=np.int32)
    made = merges[: max(0, n - size)]
    parents[made[:, 1]] = made[:, 0]
    while not np.array_equal(parents, parents[parents]):
        parents = parents[parents]
    return parents


@njit(cache=True, nogil=True, fastmath=True)
def _merge_all(
    histograms: Array,
    areas: Array,
    edges: Array,
    lengths: Array,
    contrasts: Array,
    costs: Array,
    edge_to: Array,
    merges: Array,
) -> None:
    """Note the surviving and the absorbed region of each merge. Consumes its other arguments."""
    n, n_bins = histograms.shape
    for step in range(n - 1):
        cheapest, lowest = 0, _GONE
        for e in range(len(edges)):
            if costs[e] == _STALE:
                a, b = edges[e, 0], edges[e, 1]
                unlikeness = contrasts[e] / lengths[e]
                for k in range(n_bins):
                    first, second = histograms[a, k] / areas[a], histograms[b, k] / areas[b]
                    unlikeness += (first - second) ** 2 / (first + second + np.float32(1e-9))
                size = areas[a] * areas[b] / (areas[a] + areas[b])
                costs[e] = (unlikeness + 1e-3) * size**_SIZE_POWER
            if costs[e] < lowest:
                cheapest, lowest = e, costs[e]
        kept, absorbed = edges[cheapest, 0], edges[cheapest, 1]
        merges[step, 0], merges[step, 1] = kept, absorbed
        costs[cheapest] = _GONE
        areas[kept] += areas[absorbed]
        for k in range(n_bins):
            histograms[kept, k] += histograms[absorbed, k]
        for region in range(n):
            edge_to[region] = -1
        for e in range(len(edges)):
            a, b = edges[e, 0], edges[e, 1]
            a_joins, b_joins = a in (kept, absorbed), b in (kept, absorbed)
            if costs[e] == _GONE or not (a_joins or b_joins):
                continue
            other = b if a_joins else a
            if edge_to[other] < 0:
                edge_to[other], costs[e] = e, _STALE
                edges[e, 0], edges[e, 1] = kept, other
            else:
                lengths[edge_to[other]] += lengths[e]
                contrasts[edge_to[other]] += contrasts[e]
                costs[e] = _GONE

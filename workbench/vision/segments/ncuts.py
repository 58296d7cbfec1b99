"""Normalised cuts of the superpixel graph into 2 to 10 segments, with stability selection.

References
----------
J. Shi and J. Malik, "Normalized cuts and image segmentation", IEEE Transactions on Pattern
Analysis and Machine Intelligence, 2000.

A. Rabinovich, T. Lange, J. Buhmann and S. Belongie, "Model order selection and cue
combination for image segmentation", CVPR, 2006.
"""

import numpy as np
from numba import njit
from scipy.linalg import eigh
from scipy.optimize import linear_sum_assignment

from workbench.base.arrays import Array
from workbench.vision.histograms import count_bins, normalised
from workbench.vision.segments.graph import SuperpixelGraph

SIZES = range(2, 11)

_COLOUR_SHARES = (0.9, 0.65, 0.4)  # the rest of each mix is texture
_REACH = 0.14  # of the image's longer side
_SHARPNESS = 4.0
_ROUNDS = 12
_NOISE = 0.5
_NOISY_REPEATS = 3


def rotating_cuts(graph: SuperpixelGraph) -> list[Array]:
    """One cut for each size, the cue mix changing from one size to the next."""
    spectra = [_spectrum(affinity) for affinity in _affinities(graph)]
    return [_cut(spectra[size % len(spectra)], size) for size in SIZES]


def stable_cuts(graph: SuperpixelGraph) -> list[Array]:
    """Make a cut of each size, with the mix of colour and texture that best survives noise.

    Parameters
    ----------
    graph : SuperpixelGraph
        An image's superpixels, as `build_graph` measures them.

    Returns
    -------
    list of ndarray of shape (n_superpixels,)
        For 2 to 10 segments, the segment that holds each superpixel.

    References
    ----------
    A. Rabinovich, T. Lange, J. Buhmann and S. Belongie, "Model order selection and cue
    combination for image segmentation", CVPR, 2006.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.vision.segments.graph import build_graph
    >>> from workbench.vision.segments.ncuts import stable_cuts
    >>> lab = np.random.default_rng(0).uniform(0, 50, (32, 32, 3)).astype(np.float32)
    >>> squares = np.arange(16).reshape(4, 4).repeat(8, axis=0).repeat(8, axis=1)
    >>> [len(set(cut)) for cut in stable_cuts(build_graph(lab, squares))]
    [2, 3, 4, 5, 6, 7, 8, 9, 10]
    """
    rng = np.random.default_rng(0)
    candidates: dict[int, list[tuple[float, Array]]] = {size: [] for size in SIZES}
    for affinity in _affinities(graph):
        clean = _spectrum(affinity)
        noisy = [_spectrum(_perturbed(affinity, rng)) for _ in range(_NOISY_REPEATS)]
        for size in SIZES:
            cut = _cut(clean, size)
            stability = sum(agreement(cut, _cut(other, size), graph.areas) for other in noisy)
            candidates[size].append((stability, cut))
    return [max(candidates[size], key=lambda candidate: candidate[0])[1] for size in SIZES]


def agreement(first: Array, second: Array, areas: Array) -> float:
    """The share of the image on which two partitions agree, their labels matched at best."""
    shared = count_bins(first, second, first.max() + 1, second.max() + 1, areas)
    return float(shared[linear_sum_assignment(shared, maximize=True)].sum() / areas.sum())


def _affinities(graph: SuperpixelGraph) -> list[Array]:
    apart = _squared_distances(graph.centres) / _REACH**2
    near = apart < 1
    near[graph.edges[:, 0], graph.edges[:, 1]] = near[graph.edges[:, 1], graph.edges[:, 0]] = True

    def unlikeness(counts: Array) -> Array:
        hellinger = _squared_distances(np.sqrt(normalised(counts)))
        return hellinger / max(hellinger[near].mean(), 1e-6)

    colour, texture = unlikeness(graph.colours), unlikeness(graph.textures)
    # The floor keeps the graph connected, so that no lone superpixel takes an eigenvector.
    return [
        near * (np.exp(-_SHARPNESS * (share * colour + (1 - share) * texture) - apart) + 1e-3)
        for share in _COLOUR_SHARES
    ]


def _squared_distances(points: Array) -> Array:
    points = points.astype(np.float32)
    norms = (points**2).sum(axis=1)
    return np.maximum(norms[:, None] + norms - 2 * points @ points.T, 0)


def _perturbed(affinity: Array, rng: np.random.Generator) -> Array:
    noise = rng.standard_normal(affinity.shape, np.float32)
    return affinity * np.exp((noise + noise.T) * np.float32(_NOISE / np.sqrt(2)))


def _spectrum(affinity: Array) -> Array:
    """The relaxed cut: leading eigenvectors of the normalised affinity, as columns."""
    n = len(affinity)
    scale = affinity.sum(axis=1) ** -0.5
    leading = (max(0, n - max(SIZES)), n - 1)
    _, vectors = eigh(affinity * scale * scale[:, None], subset_by_index=leading)
    return vectors[:, ::-1]


def _cut(spectrum: Array, size: int) -> Array:
    directions = spectrum[:, :size].astype(np.float64, order="C")
    directions /= np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1e-12)
    n, size = directions.shape
    groups, fits, counts = np.zeros(n, np.int32), np.zeros(n), np.zeros(size, np.int64)
    _group_directions(directions, groups, fits, np.zeros((size, size)), counts)
    return groups


@njit(cache=True, nogil=True)
def _group_directions(
    directions: Array, groups: Array, fits: Array, centres: Array, counts: Array
) -> None:
    """Spherical k-means, one group for each column, started from the most orthogonal rows.

    The other arrays come as zeros. `fits` first sums each row's cosines with the seeds.
    """
    n, size = directions.shape
    for k in range(size):
        seed = 0
        for i in range(n):
            if fits[i] < fits[seed]:
                seed = i
        for column in range(size):
            centres[k, column] = directions[seed, column]
            for i in range(n):
                fits[i] += directions[i, column] * directions[seed, column]
    for _ in range(_ROUNDS):
        for i in range(n):
            best, group = -np.inf, 0
            for k in range(size):
                cosine = 0.0
                for column in range(size):
                    cosine += directions[i, column] * centres[k, column]
                if cosine > best:
                    best, group = cosine, k
            fits[i], groups[i] = best, group
            counts[group] += 1
        for k in range(size):
            if counts[k] == 0:  # it takes the worst-fitting row that another group can spare
                worst, lowest = 0, np.inf
                for i in range(n):
                    if counts[groups[i]] > 1 and fits[i] < lowest:
                        worst, lowest = i, fits[i]
                counts[groups[worst]] -= 1
                groups[worst], counts[k] = k, 1
            for column in range(size):
                centres[k, column] = 0
        for i in range(n):
            for column in range(size):
                centres[groups[i], column] += directions[i, column]
        for k in range(size):
            length, counts[k] = 1e-24, 0
            for column in range(size):
                length += centres[k, column] ** 2
            for column in range(size):
                centres[k, column] /= np.sqrt(length)

"""The learned space in two dimensions."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.linalg import orthogonal_procrustes

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.read_only import ReadOnly
from workbench.base.threads import single_threaded_blas
from workbench.data import ViewSet
from workbench.learn.sampling import even_sample
from workbench.study.learners import MarginModel
from workbench.study.results import Result
from workbench.study.samples import SampleSet, SegmentSamples

METHODS = ("pca", "umap")
MOST_POINTS = 10_000

_FINE_A_SIDE = 1500
_AXES_A_KERNEL = 48
_UMAP_INPUT_AXES = 40
_FEWEST_FOR_UMAP = 8
_FARTHEST = 3  # times the distance from the middle that 95% of a table's rows lie within


@dataclass(frozen=True)
class Embedding(ReadOnly):
    """A run's items laid out in the plane, as `embed` returns them."""

    items: Array
    """Indices into `SampleSet.items`; the same for every run on the same samples."""
    points: Array
    """(n, 2), centred, with a root mean square radius of 1."""
    method: str
    samples_key: str
    regions: Array | None = None
    """With sparse labels, a number for each item's region, which further strokes don't change."""


def shown_items(samples: SampleSet, most: int = MOST_POINTS) -> Array:
    """Choose the items that an embedding shows.

    For classify, these are all the items. For scenes, they are the true training objects, and for
    each test object the automatic segment that matches it best. Fine regions are too many for that,
    and 1,500 of each side are shown, evenly from the classes.

    Parameters
    ----------
    samples : SampleSet
        A result's `samples`.
    most : int, default=10000
        Of more items than this, so many are drawn, evenly from the classes.

    Returns
    -------
    ndarray of shape (n_shown,)
        Item indices in rising order. They are the same for every run on these samples.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.inspection.embedding import shown_items
    >>> samples = Study("digits").run().samples
    >>> len(shown_items(samples)), len(shown_items(samples, most=100))
    (1797, 100)
    """
    items = samples.items
    shown = np.arange(len(items))
    if isinstance(samples, SegmentSamples) and samples.is_fine:
        rng, test = np.random.default_rng(0), shown[items.test][items.labels[items.test] >= 0]
        sides = items.fitted, test
        shown = np.concatenate([s[even_sample(items.labels[s], _FINE_A_SIDE, rng)] for s in sides])
    elif isinstance(samples, SegmentSamples):
        matches = [
            samples.span(photo).start + samples.truths[photo].best_segments
            for photo in samples.split.test.tolist()
        ]
        shown = np.unique(np.concatenate([np.flatnonzero(items.segments < 0), *matches]))
        shown = shown[items.labels[shown] >= 0]
    return shown[even_sample(items.labels[shown], most, np.random.default_rng(0))]


def learned_space(result: Result, items: Array, label: int | None = None) -> Array:
    """The items' coordinates. For SVMs they are those of one class's learned kernel, or of the
    mean over classes, from each kernel's leading principal components."""
    model = result.model
    if not isinstance(model, MarginModel) or not result.kernels:
        return result.outputs(items)
    one_problem = label is None or len(model.mixing) == 1
    mixing = model.mixing.mean(axis=0) if one_problem else model.mixing[label]
    return np.hstack(
        [
            kernel.coordinates[items, :_AXES_A_KERNEL] * np.float32(np.sqrt(weight))
            for kernel, weight in zip(result.kernels.values(), mixing, strict=True)
        ]
    )


def embed(
    result: Result,
    method: str = "pca",
    *,
    label: int | None = None,
    previous: Embedding | None = None,
) -> Embedding:
    """Lay out a run's learned space in two dimensions.

    A table's row that lies very far from all others is drawn nearer than it is, or it would leave
    them one dot.

    Parameters
    ----------
    result : Result
        A run, which may be provisional.
    method : {"pca", "umap"}, default="pca"
        PCA is quick and linear. UMAP keeps neighbours together, but distorts long distances.
    label : int, optional
        For SVMs, the class whose learned kernel to show. By default it is the mean over classes.
    previous : Embedding, optional
        An earlier layout of the same samples. The new one is turned or mirrored to match it.
        With sparse labels, it may be from before some strokes.

    Returns
    -------
    Embedding
        The `items` of `shown_items`, and their `points` of shape (n_shown, 2).

    References
    ----------
    L. McInnes, J. Healy and J. Melville, "UMAP: Uniform Manifold Approximation and Projection for
    Dimension Reduction", arXiv:1802.03426, 2018.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.inspection.embedding import embed
    >>> embed(Study("digits").run()).points.shape
    (1797, 2)
    """
    if method not in METHODS:
        raise WorkbenchError(f"method must be one of {', '.join(METHODS)}, not {method!r}.")
    earlier = previous
    if previous is not None and previous.samples_key != result.samples.key:
        previous = None
    items = shown_items(result.samples) if previous is None else previous.items
    with single_threaded_blas():
        space = learned_space(result, items, label)
        if isinstance(result.dataset, ViewSet):
            space = _drawn_in(space)
        points = _principal(space, 2 if method == "pca" else _UMAP_INPUT_AXES)
    if method == "umap" and len(points) >= _FEWEST_FOR_UMAP and points.any():
        start = previous.points if previous is not None and previous.method == "umap" else None
        points = _umap_thread().submit(_umap, points, start).result()
    points = points[:, :2] - points[:, :2].mean(axis=0)
    points /= np.sqrt((points**2).sum(axis=1).mean()) or 1
    known = result.samples.items
    regions = known.origins[items] << 16 | known.segments[items] if result.settings.sparse else None
    if previous is not None:
        points = points @ orthogonal_procrustes(points, previous.points)[0]
    elif regions is not None and earlier is not None and earlier.regions is not None:
        _, now, then = np.intersect1d(regions, earlier.regions, return_indices=True)
        if len(now) > 2:  # a stroke adds items, and mustn't turn the others over
            points = points @ orthogonal_procrustes(points[now], earlier.points[then])[0]
    return Embedding(items, points.astype(np.float32), method, result.samples.key, regions)


def _drawn_in(space: Array) -> Array:
    """Unbounded kernels, such as the polynomial, put a row with one wild cell far from the rest."""
    middle = np.median(space[:: 1 + len(space) // 500], axis=0)
    lengths = np.linalg.norm(space - middle, axis=1, keepdims=True)
    bound = _FARTHEST * np.percentile(lengths, 95)
    if not 0 < bound < lengths.max():
        return space
    return middle + (space - middle) * (bound / np.maximum(lengths, bound))


def _principal(space: Array, count: int) -> Array:
    """(n, count) principal components by subspace iteration; zeros where there are fewer."""
    centred = space - space.mean(axis=0)
    axes = np.random.default_rng(0).standard_normal((space.shape[1], count + 8), np.float32)
    for _ in range(4):
        axes = np.linalg.qr(centred.T @ (centred @ axes))[0]
    left, lengths, _ = np.linalg.svd(centred @ axes, full_matrices=False)
    components = (left * lengths)[:, :count]
    return np.pad(components, ((0, 0), (0, count - components.shape[1])))


@cache
def _umap_thread() -> ThreadPoolExecutor:
    """UMAP's parallel loops may be entered by only one thread of the process at a time."""
    return ThreadPoolExecutor(1, "umap")


def _umap(points: Array, start: Array | None) -> Array:
    from umap import UMAP  # its first import compiles for a while

    first = points[:, :2] if start is None else start
    # Jitter parts duplicate rows, which would otherwise share every neighbour at distance 0.
    jitter = np.random.default_rng(0).normal(0, 1e-4 * points.std(), points.shape)
    layout = UMAP(
        n_neighbors=min(15, len(points) - 1),
        min_dist=0.3,
        init=(first + jitter[:, :2]).astype(np.float32),
        n_epochs=200 if start is None else 60,
        random_state=0,
        n_jobs=1,
    )
    return np.asarray(layout.fit_transform(points + jitter))

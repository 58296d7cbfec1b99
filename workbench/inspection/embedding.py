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
from workbench.inspection.levels import has_views
from workbench.inspection.mixtures import even_mixing, mixed_space, svm_mixing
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
_OWN_AXIS = 0.2  # of the variance along it
_REFITS, _FEWEST_FOR_REFITS = 16, 100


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

    def place(self, item: int | None) -> list[float]:
        """The x and y of an item, or nothing if it isn't shown."""
        return self.points[self.items == item].ravel().tolist()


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
    if not isinstance(result.model, MarginModel) or not result.kernels:
        return result.outputs(items)
    return mixed_space(result, svm_mixing(result.model, label), items, _AXES_A_KERNEL)


def embed(
    result: Result,
    method: str = "pca",
    *,
    label: int | None = None,
    previous: Embedding | None = None,
    learned: bool = True,
) -> Embedding:
    """Lay out a run's learned space in two dimensions.

    A table's row that lies very far from all others is drawn nearer than it is, and has no say in
    the axes, or it would leave them one dot.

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
    learned : bool, default=True
        With False, lay out the plain average of the kernels, which is the space before learning.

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
        if learned:
            space = learned_space(result, items, label)
        else:
            space = mixed_space(result, even_mixing(result), items, _AXES_A_KERNEL)
        count, is_table = 2 if method == "pca" else _UMAP_INPUT_AXES, has_views(result)
        points = _of_the_many(_drawn_in(space), count) if is_table else _principal(space, count)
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


def _of_the_many(space: Array, count: int) -> Array:
    """Principal components, but for rows that would take one of the first two for themselves.

    Where the others spread over many directions, a row needn't be far out to do that.
    """
    kept, points = np.ones(len(space), bool), _principal(space, count)
    for _ in range(_REFITS if len(space) >= _FEWEST_FOR_REFITS else 0):
        squares = np.square(points[:, :2])
        takes_one = (squares > _OWN_AXIS * squares.sum(axis=0)).any(axis=1)
        if not takes_one.any():
            break
        kept[np.flatnonzero(kept)[takes_one]] = False
        points = _principal(space[kept], count)
    if kept.all():
        return points
    centred = space - space[kept].mean(axis=0)
    axes = centred[kept].T @ points / np.square(points).sum(axis=0).clip(1e-30)
    return (centred @ axes).clip(points.min(axis=0), points.max(axis=0))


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

"""The kernel matrices themselves, over some items in the order of their classes."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.read_only import CopiedTables, ReadOnly
from workbench.base.threads import single_threaded_blas
from workbench.cache import MEMORY
from workbench.inspection.embedding import shown_items
from workbench.inspection.levels import Level, checked_level
from workbench.inspection.mixtures import (
    even_mixing,
    kernel_label,
    learned_mixing,
    learned_words,
    why_none_learned,
)
from workbench.learn.columns.kernel import ColumnKernel
from workbench.learn.sampling import even_sample
from workbench.learn.similarity import Vectors
from workbench.study.results import Result

# In brackets, to tell them from the base kernels.
AVERAGE, LEARNED, IDEAL = "(average)", "(learned)", "(ideal)"

_SPLIT_WORDS = {"test": "test", "train": "training"}
_OUTWEIGHS, _FEWEST_TO_LEAVE_OUT = 0.25, 30
_USUAL_ITEMS, _MOST_ITEMS, _A_CLASS = 200, 600, 3
_LIMIT = 2000  # items: every kernel's matrix is held at once
_CONSTANT = 1e-6  # of a matrix's norm is all that centring leaves of a constant, in float32


@dataclass(frozen=True, eq=False)
class OrderedKernels(CopiedTables, ReadOnly):
    """A run's kernels among some of its items, and how alike they are.

    Attributes
    ----------
    items, labels : ndarray of shape (n,)
        The items' indices and their classes, in the order of the rows and columns.
    outliers : ndarray of int
        Items that were drawn and then left out. Each lies so far from the rest that its one cell on
        the diagonal would be over a quarter of the average kernel's squared norm.
    split : {"test", "train"}
        Which items they are.
    level : {"kernels", "groups"}
        Whether the base kernels are single, or summed by view or cue.
    n_available : int
        How many such items they were drawn from.
    matrices : dict of str to ndarray of shape (n, n)
        Each base kernel or group, then "(average)", "(learned)" and "(ideal)". The ideal kernel is
        1 for two items of one class, and otherwise 0. All are centred on these items. A learner of
        your own has no "(learned)".
    alignments : DataFrame
        The centred alignment of each two of `matrices`. Its column "(ideal)" has the alignments to
        the labels.
    learned : str
        What the learned kernel is, such as "the learned metric".
    base : list of str
        The names of the base kernels or groups.
    caption : str
        Which items they are, in words.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.inspection.kernel_matrices import ordered_kernels
    >>> ordered_kernels(Study("digits").run()).caption
    '200 of 539 test items, drawn evenly from the classes'
    """

    items: Array
    labels: Array
    outliers: Array
    split: str
    level: Level
    n_available: int
    matrices: dict[str, Array]
    alignments: pd.DataFrame
    learned: str

    @property
    def base(self) -> list[str]:
        """The names of the base kernels or groups."""
        return [name for name in self.matrices if name not in (AVERAGE, LEARNED, IDEAL)]

    @property
    def caption(self) -> str:
        """Which items they are, in words."""
        count, left, kind = len(self.items), len(self.outliers), _SPLIT_WORDS[self.split]
        words = f"{count:,} {kind} item{'s' * (count > 1)}"
        if count + left < self.n_available:
            words = f"{count:,} of {self.n_available:,} {kind} items, drawn evenly from the classes"
        return words + f", without {left} far outlier{'s' * (left > 1)}" * bool(left)


def ordered_kernels(
    result: Result,
    split: str = "test",
    *,
    label: int | str | None = None,
    level: Level | None = None,
    most: int | None = None,
) -> OrderedKernels:
    """Compute each base kernel, their average, the learned and the ideal one, and their alignments.

    A metric's learned kernel is the dot product in its space, and an SVM's is its weighted sum of
    the base kernels. A compressed kernel is the approximation that the learner was given.

    Parameters
    ----------
    result : Result
        A run, which may be provisional.
    split : {"test", "train"}, default="test"
        The test items that an embedding shows, or the items that the learner was fitted on. Those
        flatter the learned kernel.
    label : int or str, optional
        Where each class's SVM has its own kernel, the class whose kernel to take. By default it is
        the mean over the classes.
    level : {"kernels", "groups"}, optional
        With "groups", the kernels of each view or cue are summed into one.
        By default a table has its views, and photographs have their kernels.
    most : int, optional
        Of more items than this, so many are drawn, evenly from the classes. By default it is 200,
        or three for each class up to 600. It can't be over 2,000.

    Returns
    -------
    OrderedKernels
        The `matrices` and their `alignments`.

    Raises
    ------
    WorkbenchError
        If no kernel is on, the split has no labelled item, or an argument is unknown.

    References
    ----------
    C. Cortes, M. Mohri and A. Rostamizadeh, "Algorithms for learning kernels based on centered
    alignment", Journal of Machine Learning Research 13, 795-828, 2012.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.inspection.kernel_matrices import ordered_kernels
    >>> to_labels = ordered_kernels(Study("digits").run()).alignments["(ideal)"]
    >>> bool(to_labels["pixels"] > to_labels["ink"])
    True
    """
    even, label = even_mixing(result), kernel_label(result, label)
    level = checked_level(result, level)
    items, n_available = _drawn(result, split, most)
    specs = result.study.catalog.specs
    with single_threaded_blas():
        grams = [
            MEMORY.get((each.key, "among", items.tobytes()), partial(_among, result, name, items))
            for name, each in result.kernels.items()
        ]
        is_far = _far_out(_summed(grams, even))
        if is_far.any():
            grams = [_centred(gram[np.ix_(~is_far, ~is_far)]) for gram in grams]
        items, outliers = items[~is_far], items[is_far]
        labels = result.samples.items.labels[items]
        matrices: dict[str, Array] = {}
        for name, gram, weight in zip(result.kernels, grams, even * len(even), strict=True):
            key = specs[name].group if level == "groups" else name
            matrices[key] = matrices.get(key, 0) + gram * np.float32(weight)
        matrices[AVERAGE] = _summed(grams, even)
        if not why_none_learned(result):
            mixing = learned_mixing(result, label)
            learned = _dots(result.outputs(items)) if mixing is None else _summed(grams, mixing)
            matrices[LEARNED] = learned
        matrices[IDEAL] = _centred(np.equal.outer(labels, labels))
        flat = np.array([each.ravel() for each in matrices.values()], np.float64)
        flat /= np.linalg.norm(flat, axis=1, keepdims=True).clip(np.finfo(float).tiny)
        alignments = pd.DataFrame((flat @ flat.T).clip(-1, 1), list(matrices), list(matrices))
    words = learned_words(result, label)
    return OrderedKernels(
        items, labels, outliers, split, level, n_available, matrices, alignments, words
    )


def _drawn(result: Result, split: str, most: int | None) -> tuple[Array, int]:
    """The items, by class, and how many they were drawn from."""
    if split not in _SPLIT_WORDS:
        raise WorkbenchError(f"split must be 'test' or 'train', not {split!r}.")
    if most is None:
        most = min(max(_USUAL_ITEMS, _A_CLASS * len(result.classes)), _MOST_ITEMS)
    if not 2 <= most <= _LIMIT:
        raise WorkbenchError(f"most must be from 2 to {_LIMIT:,}, not {most!r}.")
    known = result.samples.items
    pool = known.fitted
    if split == "test":
        pool = shown_items(result.samples, len(known))
        pool = pool[(pool >= known.n_train) & (known.labels[pool] >= 0)]
    if not len(pool):
        raise WorkbenchError("No test item has a label. Look at the training items.")
    items = pool[even_sample(known.labels[pool], most, np.random.default_rng(0))]
    return items[np.argsort(known.labels[items], kind="stable")], len(pool)


def _among(result: Result, name: str, items: Array) -> Array:
    """One kernel among some items, centred on them."""
    features, samples = result.kernels[name], result.samples
    basis, fitted = features.basis, samples.items.fitted
    if features.rows is None:
        return _dots(features.coordinates[items])
    if np.isin(items, fitted).all():
        return _centred(features.rows[np.ix_(items, np.searchsorted(fitted, items))])
    # A run compares test items with training items only, so this is computed from their vectors.
    if basis.kernel is None:
        return _centred(samples.fit_kernel(items, name, "precomputed", result.settings)[1])
    vectors = samples.vectors_of(items, name, result.settings)
    if isinstance(basis.kernel, ColumnKernel):
        return _centred(_among_rows(basis.kernel, vectors))
    return _centred(replace(basis, kernel=replace(basis.kernel, references=vectors)).rows(vectors))


def _among_rows(kernel: ColumnKernel, values: Vectors) -> Array:
    """A row that lacks the view lies at the training rows' mean, as it does for the learner."""
    count = values.shape[0]
    matrix = np.zeros((count, count), np.float32)
    if not kernel.present.any():
        return matrix
    has = np.ones(count, bool) if issparse(values) else ~np.isnan(values).all(axis=1)
    if not has.all():
        to_mean = kernel.rows(values)[:, kernel.present].mean(axis=1)
        matrix[~has], matrix[:, ~has] = to_mean, to_mean[:, None]
    if has.any():
        rows, everyone = values[has], np.ones(has.sum(), bool)
        references, unused = kernel.scaling(rows), np.zeros(len(everyone))
        theirs = replace(kernel, references=references, present=everyone, mean_row=unused)
        matrix[np.ix_(has, has)] = theirs.rows(rows)
    return matrix


def _far_out(gram: Array) -> Array:
    """Unbounded kernels, such as the polynomial, put a row with one wild cell far from the rest."""
    kept = np.ones(len(gram), bool)
    while kept.sum() > _FEWEST_TO_LEAVE_OUT:
        squares = np.square(_centred(gram[np.ix_(kept, kept)]), dtype=float)
        if squares.diagonal().max() <= _OUTWEIGHS * squares.sum():
            break
        kept[np.flatnonzero(kept)[squares.diagonal().argmax()]] = False
    return ~kept


def _summed(grams: list[Array], mixing: Array) -> Array:
    return np.add.reduce([gram * np.float32(w) for gram, w in zip(grams, mixing, strict=True)])


def _dots(points: Array) -> Array:
    centred = points - points.mean(axis=0, dtype=np.float64)
    return (centred @ centred.T).astype(np.float32)


def _centred(matrix: Array) -> Array:
    """Zeros for a constant, whose rounding errors would otherwise be aligned with something."""
    centred = matrix - matrix.mean(axis=0, dtype=np.float64)
    centred -= centred.mean(axis=1, keepdims=True)
    is_varied = np.linalg.norm(centred) > _CONSTANT * np.linalg.norm(matrix)
    return centred.astype(np.float32) * is_varied

"""Tables and precomputed kernels, whose vectors are given."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse import csr_array

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.threads import blocks
from workbench.cache.memory import SHARED
from workbench.data import View, ViewSet
from workbench.data.matrices import MOST_DENSE_CELLS, dense
from workbench.learn.columns.kernel import ColumnKernel, fit_column_kernel
from workbench.learn.columns.kinds import KINDS, Form, Kind
from workbench.learn.similarity import FittedKernel, Vectors
from workbench.study.catalog.view_kernels import view_and_kind
from workbench.study.samples.sample_set import WholeItemSamples
from workbench.study.settings import Settings
from workbench.study.view_kinds import PLAIN


@dataclass(frozen=True, eq=False)
class ViewSamples(WholeItemSamples):
    """The rows of a `ViewSet` under one split. Each view gives its kernels' vectors.

    `samples_for` makes one. A precomputed kernel's vector is its row against the landmarks.

    Parameters
    ----------
    key : str
        A hash of the data set and of the settings that chose the items.
    dataset : ViewSet
        The views and the labels.
    split : Split
        Which rows are trained on, and which are tested.
    classes : tuple of str
        The classes' names.
    items : Items
        The training rows, and then the test rows.

    Examples
    --------
    The range is that of the training rows, so a test row may fall outside 0 to 1.

    >>> from workbench import Study, dataset_from_arrays
    >>> from workbench.study.samples import samples_for
    >>> sides = ["train", "train", "test", "test"]
    >>> table = dataset_from_arrays({"size": [[1], [5], [2], [9]]}, list("abab"), split=sides)
    >>> settings = Study(table).settings()
    >>> samples = samples_for(table, settings)
    >>> samples.column_ranges("size")
    (array([1.]), array([4.]))
    >>> [rows.ravel().tolist() for _, rows in samples.vectors("size", settings)]
    [[0.0, 1.0, 0.25, 2.0]]
    """

    dataset: ViewSet = field(metadata=SHARED)

    def kind_of(self, kernel: str) -> tuple[str, Kind | None]:
        """Find a kernel's view, and how it is made of that.

        Parameters
        ----------
        kernel : str
            A view's name, or `<view>:<kind>`.

        Returns
        -------
        view : str
            The view's name.
        kind : Kind or None
            None for a plain kernel of rows that need no more than `column_ranges`.
        """
        name, kind = view_and_kind(self.dataset, kernel)
        view = self.dataset.views[name]
        if kind == PLAIN and not _is_simple(view):
            kind = "gaussian" if view.categories else view.similarity
        return name, KINDS.get(kind)

    def vectors_key(self, kernel: str, settings: Settings) -> object:
        # The kernel's name, and the declaration of its kind.
        kind = self.kind_of(kernel)[1]
        return kernel if kind is None else (kernel, replace(kind, summary=""))

    def vectors(self, kernel: str, settings: Settings) -> Iterator[tuple[Array, Vectors]]:
        # A plain kernel's are scaled by `column_ranges`. Any other kernel scales for itself.
        return self._vectors_including(np.arange(len(self.items)), kernel, settings)

    def fit_kernel(
        self, chosen: Array, kernel: str, similarity: str, settings: Settings
    ) -> tuple[FittedKernel | ColumnKernel | None, Array]:
        # A kind of kernel fits its scaling too.
        name, kind = self.kind_of(kernel)
        view, rows = self.dataset.views[name], self.items.origins[chosen]
        if similarity == "precomputed":
            return None, np.asarray(view.values[np.ix_(rows, rows)], np.float32)
        if kind is None:
            return super().fit_kernel(chosen, kernel, similarity, settings)
        values = view.values[rows]
        if reason := Form.of(values, view.categories).why_not(kind):
            raise WorkbenchError(f"The kernel {kernel!r} can't be made: its view {reason}")
        kind = replace(kind, similarity="linear") if similarity == "dot" else kind
        return fit_column_kernel(kind, values, view.categories, sigma=settings.sigma)

    def _vectors_including(
        self, chosen: Array, kernel: str, settings: Settings
    ) -> Iterator[tuple[Array, Vectors]]:
        name, kind = self.kind_of(kernel)
        view, origins = self.dataset.views[name], self.items.origins
        low, span = self.column_ranges(kernel)
        for block in blocks(len(chosen), 4096):
            rows = view.values[origins[chosen[block]]]
            if kind is None:
                rows = ((dense(rows) - low) / span).astype(np.float32)
            if view.similarity == "precomputed":
                rows = rows[:, origins[self.items.landmarks]]
            yield chosen[block], rows

    def column_ranges(self, kernel: str) -> tuple[Array, Array]:
        """Find the training range by which features are scaled, so that their units don't matter.

        Parameters
        ----------
        kernel : str
            The kernel's name.

        Returns
        -------
        low, span : ndarray of shape (n_features,) or (1,)
            A vector is (row - low) / span. All but a plain Gaussian get 0 and 1.
        """
        name, kind = self.kind_of(kernel)
        view = self.dataset.views[name]
        if kind is not None or view.similarity != "gaussian":
            return np.zeros(1), np.ones(1)
        training = dense(view.values[self.split.train]).astype(np.float64)
        span = np.ptp(training, axis=0)
        return training.min(axis=0), np.where(span > 0, span, 1)


def _is_simple(view: View) -> bool:
    """Whether it has numbers alone, none missing, and few enough to be laid out densely."""
    if view.similarity == "precomputed":
        return True
    values = view.values
    if isinstance(values, csr_array) and np.prod(values.shape) > MOST_DENSE_CELLS:
        return False
    return not view.categories and not np.isnan(values.sum())

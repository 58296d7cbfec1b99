"""What every kind of data offers to the later stages: items, and a vector for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, issparse, vstack

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.cache.memory import SHARED
from workbench.data import Dataset, ImageSet, Split, ViewSet
from workbench.learn.columns.kernel import ColumnKernel
from workbench.learn.dot import dot_products
from workbench.learn.sampling import even_sample
from workbench.learn.similarity import FittedKernel, Vectors, fit_kernel
from workbench.study.items import Items, choose_landmarks, most_fitted
from workbench.study.settings import Settings


@dataclass(frozen=True, eq=False)
class SampleSet:
    """A data set under one split, as the items that get a row in every kernel.

    This is the base of `SegmentSamples`, `ImageSamples` and `ViewSamples`, so the later stages
    needn't know which kind of data they have. `samples_for` makes the right one.

    Parameters
    ----------
    key : str
        A hash of the data set and of the settings that chose the items.
    dataset : SceneSet, ImageSet or ViewSet
        Where the items come from.
    split : Split
        Which of its photographs or rows are trained on, and which are tested.
    classes : tuple of str
        The data set's classes, and then background if it has any.
    items : Items
        The training items, and then the test items.

    Raises
    ------
    WorkbenchError
        If the training items show fewer than two classes.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench import Study, dataset_from_arrays
    >>> from workbench.study.samples import samples_for
    >>> sides = ["train", "test", "train", "test"]
    >>> table = dataset_from_arrays({"size": [[0], [2], [8], [6]]}, list("aabb"), split=sides)
    >>> settings = Study(table).settings()
    >>> samples = samples_for(table, settings)
    >>> samples.items.origins.tolist(), samples.items.n_train
    ([0, 2, 1, 3], 2)
    >>> samples.vectors_of(np.array([3, 0]), "size", settings).tolist()
    [[0.75], [0.0]]
    """

    key: str
    dataset: Dataset = field(metadata=SHARED)
    split: Split
    classes: tuple[str, ...]
    items: Items

    def __post_init__(self) -> None:
        present = np.unique(self.items.labels[self.items.fitted])
        if len(present) < 2:
            found = f"only one class, {self.classes[present[0]]!r}" if len(present) else "no object"
            raise WorkbenchError(f"The training items show {found}. Learning needs two classes.")

    @property
    def content_key(self) -> str:
        """A hash of the data that the items' vectors are made from. Kernels are filed under it."""
        return self.dataset.fingerprint

    def vectors_key(self, kernel: str, settings: Settings) -> object:
        """Identify what a kernel's vectors depend on, besides the items and `content_key`.

        Parameters
        ----------
        kernel : str
            The kernel's name.
        settings : Settings
            The run's settings.

        Returns
        -------
        object
            An input for `cache_key`. Nothing is computed to find it.
        """
        raise NotImplementedError

    def describe(self, kernels: Sequence[str], settings: Settings, progress: Progress) -> None:
        """Do the slow work for several kernels at once, so that `vectors` finds it in the cache.

        Parameters
        ----------
        kernels : sequence of str
            The kernels' names.
        settings : Settings
            The run's settings.
        progress : callable
            Is told the stage and the fraction done. What was done before it cancels is kept.
        """

    def vectors(self, kernel: str, settings: Settings) -> Iterator[tuple[Array, Vectors]]:
        """Give every item's vector, in batches that fit in memory.

        Parameters
        ----------
        kernel : str
            The kernel's name.
        settings : Settings
            The run's settings.

        Yields
        ------
        indices : ndarray of shape (n_batch,)
            Into `items`.
        rows : ndarray or csr_array of shape (n_batch, n_features)
            Those items' vectors.
        """
        raise NotImplementedError

    def vectors_of(self, chosen: Array, kernel: str, settings: Settings) -> Vectors:
        """Give some items' vectors.

        Parameters
        ----------
        chosen : ndarray of shape (n_chosen,)
            Indices into `items`.
        kernel : str
            The kernel's name.
        settings : Settings
            The run's settings.

        Returns
        -------
        ndarray or csr_array of shape (n_chosen, n_features)
            In the order of `chosen`.
        """
        found, parts = [], []
        for indices, rows in self._vectors_including(chosen, kernel, settings):
            wanted = np.flatnonzero(np.isin(indices, chosen))
            found.append(indices[wanted])
            parts.append(rows[wanted])
        order = np.argsort(np.concatenate(found))
        return stack_rows(parts)[order[np.searchsorted(np.concatenate(found)[order], chosen)]]

    def fit_kernel(
        self, chosen: Array, kernel: str, similarity: str, settings: Settings
    ) -> tuple[FittedKernel | ColumnKernel | None, Array]:
        """Fit a kernel to some training items.

        Parameters
        ----------
        chosen : ndarray of shape (n_chosen,)
            Indices into `items`.
        kernel : str
            The kernel's name.
        similarity : str
            How its vectors are compared, or "dot" for a linear learner.
        settings : Settings
            The run's settings.

        Returns
        -------
        fitted : FittedKernel or ColumnKernel or None
            Compares what `vectors` gives with those items. A precomputed kernel needs none.
        gram : ndarray of shape (n_chosen, n_chosen)
            The kernel among them.
        """
        return kernel_of(self.vectors_of(chosen, kernel, settings), similarity, settings)

    def _vectors_including(
        self, chosen: Array, kernel: str, settings: Settings
    ) -> Iterator[tuple[Array, Vectors]]:
        """As `vectors`, but free to leave out the items that aren't chosen."""
        return self.vectors(kernel, settings)


class WholeItemSamples(SampleSet):
    """Samples whose items are the data set's own photographs or rows."""

    @classmethod
    def build(cls, key: str, dataset: ImageSet | ViewSet, split: Split, settings: Settings) -> Self:
        """List a split's items, and choose those that are fitted and those that are landmarks.

        Parameters
        ----------
        key : str
            A hash of the other arguments, under which later stages are cached.
        dataset : ImageSet or ViewSet
            The items and their labels.
        split : Split
            Which are trained on, and which are tested.
        settings : Settings
            Gives the seed, and whether kernels are compressed.

        Returns
        -------
        ImageSamples or ViewSamples
            Its vectors are made only when they are asked for.
        """
        origins = np.concatenate([split.train, split.test])
        labels = dataset.labels[origins]
        rng = np.random.default_rng(settings.seed)
        fitted = even_sample(labels[: len(split.train)], most_fitted(settings), rng)
        items = Items(
            origins=origins,
            segments=np.zeros(len(origins), np.int64),
            labels=labels,
            groups=np.unique(dataset.groups, return_inverse=True)[1][origins],
            n_train=len(split.train),
            fitted=fitted,
            landmarks=choose_landmarks(
                labels[: len(split.train)], fitted, settings.compress, settings.seed
            ),
        )
        return cls(key, dataset, split, dataset.classes, items)


def kernel_of(
    landmarks: Vectors, similarity: str, settings: Settings
) -> tuple[FittedKernel, Array]:
    """The kernel that compares with some vectors, and its values among them."""
    if similarity == "dot":
        return FittedKernel("dot", landmarks, 1.0), dot_products(landmarks, landmarks)
    return fit_kernel(similarity, landmarks, sigma=settings.sigma)


def stack_rows(parts: Sequence[Any]) -> Vectors:
    """Matrices, all dense or all sparse, one below the other."""
    return csr_array(vstack(parts, format="csr")) if issparse(parts[0]) else np.concatenate(parts)

"""A study's kernels as plain matrices, for the estimators and for other libraries."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.base.arrays import Array
from workbench.base.progress import Progress, silent
from workbench.base.threads import single_threaded_blas
from workbench.data import Dataset
from workbench.study.kernels import kernels_for
from workbench.study.samples import samples_for
from workbench.study.study import Study


@dataclass(frozen=True)
class KernelMatrices:
    """A data set's kernels as plain arrays, as `kernel_matrices` returns them.

    Attributes
    ----------
    train : dict of str to ndarray of shape (n_train, n_train)
        Each kernel among the training items.
    test : dict of str to ndarray of shape (n_test, n_train)
        Each kernel between the test items (rows) and the training items (columns).
    y_train : ndarray of shape (n_train,)
        The training items' classes, as indices into `classes`.
    y_test : ndarray of shape (n_test,)
        The test items' classes.
    groups : ndarray of shape (n_train,)
        Training items with one number belong together, as the objects of one photograph do. Keep
        them on one side of any split.
    classes : tuple of str
        The classes' names.

    Examples
    --------
    >>> from workbench import kernel_matrices
    >>> data = kernel_matrices("digits", kernels="pixels,rows", n_train=5)
    >>> data.train["rows"].shape, data.test["rows"].shape, data.y_test.shape
    ((50, 50), (1747, 50), (1747,))
    """

    train: dict[str, Array]
    test: dict[str, Array]
    y_train: Array
    y_test: Array
    groups: Array
    classes: tuple[str, ...]


def kernel_matrices(
    data: str | Path | Dataset, *, progress: Progress = silent, **changes: Any
) -> KernelMatrices:
    """Compute a data set's exact kernels, to use with an estimator or with another library.

    For localize, the training items are the true objects, and the test items are the large
    segments that lie mostly in one class. Of more than 6,000 training items, that many are taken,
    evenly from the classes.

    Parameters
    ----------
    data : str, Path or Dataset
        A data set, its name or its path, as for `Study`.
    progress : callable, optional
        Called with a stage's name and the fraction done.
    **changes
        Settings, as for `Study.settings`, such as `kernels`, `n_train` or `preset`. Here `compress`
        is always off, and `n_automatic` is 0 unless it is given.

    Returns
    -------
    KernelMatrices
        The `train` and `test` matrices by kernel, with `y_train` and `y_test`.

    Raises
    ------
    WorkbenchError
        If the data can't be read, or a setting is wrong.

    Examples
    --------
    >>> from workbench import SKM, kernel_matrices
    >>> data = kernel_matrices("digits", kernels="pixels,rows", n_train=5)
    >>> list(data.train)
    ['pixels', 'rows']
    >>> SKM().fit(data.train, data.y_train).score(data.test, data.y_test) > 0.7
    True
    """
    study = Study(data)
    start = study.settings(preset=changes.pop("preset", None), seed=changes.get("seed", 0))
    large = {"segmenter": "varied", "sparse": False} if start.is_fine else {}
    settings = study.settings(start, **{"n_automatic": 0, **large, **changes, "compress": False})
    with single_threaded_blas():
        samples = samples_for(study.dataset, settings, progress)
        rows = {name: s.rows for name, s in kernels_for(samples, settings, progress).items()}
    items = samples.items
    test = items.n_train + (items.labels[items.test] >= 0).nonzero()[0]
    return KernelMatrices(
        train={name: each[items.fitted] for name, each in rows.items() if each is not None},
        test={name: each[test] for name, each in rows.items() if each is not None},
        y_train=items.labels[items.fitted],
        y_test=items.labels[test],
        groups=items.groups[items.fitted],
        classes=samples.classes,
    )

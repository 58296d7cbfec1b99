"""Which columns of a table a model relies on, by shuffling each among the held-out rows.

References
----------
L. Breiman, "Random forests", Machine Learning 45, 2001.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array
from scipy.stats import t as student

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.base.threads import parallel_map, single_threaded_blas
from workbench.data import ViewSet
from workbench.data.names import some
from workbench.learn.class_mean import even_weights
from workbench.learn.columns.kernel import ColumnKernel
from workbench.learn.columns.shuffling import Shuffler, dense_column, with_column_of
from workbench.learn.sampling import even_sample
from workbench.study.kernel_features import FeatureBatch, features_of
from workbench.study.learners import ClassifierModel, predict
from workbench.study.results import Result
from workbench.study.samples import ViewSamples

_MOST_ROWS = 400
_LEAST_PROBABILITY = 1e-6
_COLUMNS = ["importance", "low", "high", "accuracy_lost"]


def column_importance(
    result: Result, views: str | Iterable[str] | None, n_repeats: int, progress: Progress
) -> pd.DataFrame:
    """`feature_importance` of one run, with the columns in their own order."""
    offered = _rankable_views(result)
    names = offered if views is None else [views] if isinstance(views, str) else list(views)
    if not offered:
        raise WorkbenchError("Only a run on a table's columns has features to rank.")
    if not names or not set(names) <= set(offered):
        asked = some([name for name in names if name not in offered]) or "no view"
        raise WorkbenchError(f"Can't rank {asked}. This run's views of columns: {some(offered)}.")
    if n_repeats < 1:
        raise WorkbenchError(f"n_repeats must be at least 1, not {n_repeats}.")
    with single_threaded_blas():
        tables = {name: _of_view(result, name, n_repeats, progress) for name in names}
    return pd.concat(tables, names=["view"])


def _rankable_views(result: Result) -> list[str]:
    """The views that a run uses and that have columns, as a precomputed kernel hasn't."""
    samples = result.samples
    if not isinstance(samples, ViewSamples):
        return []
    used = dict.fromkeys(samples.kind_of(kernel)[0] for kernel in result.kernels)
    return [name for name in used if samples.dataset.views[name].similarity != "precomputed"]


def _of_view(result: Result, name: str, n_repeats: int, progress: Progress) -> pd.DataFrame:
    samples, rng = result.samples, np.random.default_rng(result.settings.seed)
    assert isinstance(samples, ViewSamples)
    view, items = samples.dataset.views[name], _held_out_items(result, name, rng)
    width, count = view.values.shape[1], len(items)
    index = pd.Index(view.columns or [f"column {n + 1}" for n in range(width)], name="column")
    if count < 2:
        return pd.DataFrame(np.nan, index, _COLUMNS)
    donors = np.concatenate([rng.permutation(count) for _ in range(n_repeats)])
    repeated, labels = np.tile(items, n_repeats), samples.items.labels[items]
    kernels = [each for each in result.kernels if samples.kind_of(each)[0] == name]
    shufflers = {each: _shuffler(result, each, repeated, donors) for each in kernels}
    probabilities, weights = _predictor(result, repeated), even_weights(labels)

    def scores(rows: Mapping[str, Array], which: Array) -> Array:
        """Each item's log loss, and whether it is labelled wrongly."""
        found, truth = probabilities(rows, which), labels[which % count]
        own = found[np.arange(len(which)), truth].clip(_LEAST_PROBABILITY)
        return np.array([-np.log(own), found.argmax(axis=1) != truth])

    before, critical = scores({}, np.arange(len(repeated))), student.ppf(0.975, count - 1)
    values = view.values[samples.items.origins[items]]
    values = csc_array(values) if isinstance(values, csr_array) else values

    def measure(column: int) -> list[float | Array]:
        cells = dense_column(values, column)
        changed = np.flatnonzero(cells[donors] != np.tile(cells, n_repeats))  # few, if it is sparse
        if not len(changed):
            return [0.0] * len(_COLUMNS)
        after = scores({name: each(column, changed) for name, each in shufflers.items()}, changed)
        losses, mistakes = (
            np.bincount(changed % count, each, count) / n_repeats
            for each in after - before[:, changed]
        )
        mean = weights @ losses
        margin = critical * np.linalg.norm(weights * (losses - mean))
        return [mean, mean - margin, mean + margin, weights @ mistakes]

    rows = parallel_map(measure, range(width), progress, f"Shuffling the columns of {name}")
    return pd.DataFrame(rows, index, _COLUMNS)


def _held_out_items(result: Result, view: str, rng: np.random.Generator) -> Array:
    """Test items that have the view."""
    items, dataset = result.samples.items, result.dataset
    assert isinstance(dataset, ViewSet)
    test, values = np.arange(items.n_train, len(items)), dataset.views[view].values
    if not isinstance(values, csr_array):
        test = test[~np.isnan(values[items.origins[test]]).all(axis=1)]
    return test[even_sample(items.labels[test], _MOST_ROWS, rng)]


def _shuffler(result: Result, name: str, items: Array, donors: Array) -> Callable[..., Array]:
    """From a column and some items to their kernel rows, with that column from their donors."""
    kernel = result.kernels[name].basis.kernel
    distinct, places = np.unique(items, return_inverse=True)
    vectors = result.samples.vectors_of(distinct, name, result.settings)[places]
    if isinstance(kernel, ColumnKernel) and Shuffler.takes(kernel):
        return Shuffler(kernel, vectors, donors)
    basis = result.kernels[name].basis
    return lambda column, which: basis.rows(with_column_of(vectors, column, donors)[which])


def _predictor(result: Result, items: Array) -> Callable[[Mapping[str, Array], Array], Array]:
    """From some kernels' new rows for some of the items, to those items' probabilities."""
    model = result.model
    is_own = isinstance(model, ClassifierModel)
    parts = model.encoder.parts(features_of(result.kernels, items))

    def probabilities(rows: Mapping[str, Array], which: Array) -> Array:
        bases = {n: result.kernels[n].basis for n in rows if is_own or not model.encoder.on_rows}
        placed = {name: basis.coordinates(rows[name]) for name, basis in bases.items()}
        if isinstance(model, ClassifierModel):
            usual = features_of(result.kernels, items[which])
            changed = {**usual.coordinates, **placed}, {**usual.rows, **rows}
            return predict(model, FeatureBatch(len(which), *changed))
        # The other kernels' terms stay as they are.
        encoder = replace(model.encoder, maps={name: model.encoder.maps[name] for name in rows})
        new = encoder.parts(FeatureBatch(len(which), placed, rows))
        terms = [new[name] if name in new else each[which] for name, each in parts.items()]
        return model.probabilities(np.add.reduce(terms) if encoder.summed else np.hstack(terms))

    return probabilities

"""What each kernel was given, as tables with one column a kernel, or one a group.

| Model | Weight of a point | Weight of a kernel |
|---|---|---|
| Metrics | the diagonal of W | its share of the learned distances |
| SVMs | abs(α)·η, summed over the classes' SVMs | η, averaged over them |
| A user's own | none | its `kernel_weights_`, and NaN if it has none |

With `spread`, a metric's point gets its learned squared distance from the centre instead, split
by kernel. Those add up to the kernels' shares. The diagonal of a full W does not, and it moves
with the number of axes.
"""

import numpy as np
import pandas as pd

from workbench.base.arrays import Array
from workbench.inspection.levels import Level, at_level
from workbench.study.kernel_features import features_of
from workbench.study.learners import ClassifierModel, MarginModel, VoteModel
from workbench.study.results import Result


def why_no_weights(result: Result, of_points: bool = False) -> str:
    """Why a run has no kernel weights to show.

    Parameters
    ----------
    result : Result
        Of any learner.
    of_points : bool, default=False
        Ask about the weights of single training items.

    Returns
    -------
    str
        A sentence, or "" if it has them.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.inspection.weights import why_no_weights
    >>> why_no_weights(Study("digits").run())
    ''
    """
    model, title = result.model, result.settings.learner.title
    if not isinstance(model, ClassifierModel):
        return ""
    if model.kernel_weights is None:
        return f"{title} reports no kernel weights. Ablate to see which kernels it needs."
    return f"{title} reports no weights of single items." * of_points


def weight_meaning(result: Result, spread: bool = False) -> str:
    """Say in a few words what `point_weights` holds for a run, for a caption.

    Parameters
    ----------
    result : Result
        A run of any learner.
    spread : bool, default=False
        As for `point_weights`.

    Returns
    -------
    str
        Such as "diagonal W".

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.inspection.weights import weight_meaning
    >>> weight_meaning(Study("digits").run())
    '|α|·η'
    """
    model = result.model
    if isinstance(model, ClassifierModel):
        return "its kernel_weights_"
    if isinstance(model, MarginModel):
        return "|α|·η"
    if spread or not has_diagonal(result):
        return "distance from the centre"
    return "diagonal of the full W" if model.diagonals is None else "diagonal W"


def has_diagonal(result: Result) -> bool:
    """Say whether each kernel has a matrix W of its own, so that `spread` makes a difference.

    Parameters
    ----------
    result : Result
        A run of any learner.

    Returns
    -------
    bool
        True for MKLMNN, and False for SVMs.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.inspection.weights import has_diagonal
    >>> has_diagonal(Study("scenes").run()), has_diagonal(Study("digits").run())
    (True, False)
    """
    model = result.model
    if not isinstance(model, VoteModel):
        return False
    has_landmarks = len(result.samples.items.landmarks) > 0  # which a full W's diagonal is of
    return model.diagonals is not None or (has_landmarks and not model.encoder.summed)


def point_weights(
    result: Result, spread: bool = False, *, level: Level | None = None
) -> pd.DataFrame:
    """Give the weight that each training item has in each kernel.

    For a metric this is the diagonal of the kernel's W. For SVMs it is the size of the item's
    coefficient α times the kernel's weight η, summed over the classes' SVMs.

    Parameters
    ----------
    result : Result
        A run of any learner.
    spread : bool, default=False
        For a metric, give each item's learned squared distance from the centre instead, split by
        kernel. A metric with no W for each kernel always gives that.
    level : {"kernels", "groups"}, optional
        With "groups", the kernels of each view or cue are summed into one.
        By default a table has its views, and photographs have their kernels.

    Returns
    -------
    DataFrame
        A column for each kernel, and a row for each fitted item, by item index. The diagonal of a
        full W has a row for each landmark instead. A learner of your own has no rows.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.inspection.weights import point_weights
    >>> weights = point_weights(Study("digits").run(kernels="pixels,ink", n_train=10))
    >>> weights.shape, list(weights)
    ((100, 2), ['pixels', 'ink'])
    """
    model, items, names = result.model, result.samples.items, list(result.model.encoder.maps)
    index = items.fitted
    if isinstance(model, ClassifierModel):
        index, weights = index[:0], np.zeros((0, len(names)))
    elif isinstance(model, MarginModel):
        weights = np.abs(model.dual_coef).T @ model.kernel_weights if names else np.zeros((0, 0))
    elif spread or not has_diagonal(result):
        weights = _spreads(result, model).clip(0)
    elif model.diagonals is not None:
        weights = np.column_stack([model.diagonals[name] for name in names])
    else:
        index = items.landmarks
        weights = np.column_stack([_full_diagonal(result, name) for name in names])
    table = pd.DataFrame(weights if names else None, pd.Index(index, name="item"), names)
    return at_level(table, result, level)


def class_weights(
    result: Result, shares: bool = False, spread: bool = False, *, level: Level | None = None
) -> pd.DataFrame:
    """Give the weight that each class has in each kernel.

    For a metric this is the sum of `point_weights` over the class's items. For SVMs it is the
    kernel weights η of the class's own SVM.

    Parameters
    ----------
    result : Result
        A run of any learner.
    shares : bool, default=False
        Whether to scale each row to a sum of 1. A row of zeros stays so.
    spread : bool, default=False
        As for `point_weights`.
    level : {"kernels", "groups"}, optional
        With "groups", the kernels of each view or cue are summed into one.
        By default a table has its views, and photographs have their kernels.

    Returns
    -------
    DataFrame
        A row for each class and a column for each kernel. It is NaN if the learner reports no
        weights.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.inspection.weights import class_weights
    >>> shares = class_weights(Study("digits").run(), shares=True)
    >>> shares.shape, round(float(shares.loc["0"].sum()), 3)
    ((10, 6), 1.0)
    """
    model, classes = result.model, pd.Index(result.classes, name="class")
    if not isinstance(model, VoteModel):
        if model.kernel_weights is None:
            return at_level(pd.DataFrame(np.nan, classes, list(model.encoder.maps)), result, level)
        each = np.broadcast_to(model.kernel_weights, (len(classes), len(model.encoder.maps)))
        table = pd.DataFrame(each.copy(), classes, list(model.encoder.maps))
    else:
        points = point_weights(result, spread, level="kernels")
        summed = points.groupby(result.samples.items.labels[points.index]).sum()
        table = summed.reindex(range(len(classes)), fill_value=0).set_axis(classes)
    table = at_level(table, result, level)
    return table.div(table.sum(axis=1), axis=0).fillna(0) if shares else table


def kernel_totals(result: Result, *, level: Level | None = None) -> pd.Series:
    """Give each kernel's share of the whole model, in a way that is comparable between runs.

    For a metric this is its share of the learned squared distances. For SVMs it is its weight η,
    averaged over the classes. A weight is not an importance: use `ablate` for that.

    Parameters
    ----------
    result : Result
        A run of any learner.
    level : {"kernels", "groups"}, optional
        With "groups", the kernels of each view or cue are summed into one.
        By default a table has its views, and photographs have their kernels.

    Returns
    -------
    Series
        The shares by kernel, which sum to 1. They are NaN if the learner reports no weights.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.inspection.weights import kernel_totals
    >>> kernel_totals(Study("digits").run(kernels="pixels,ink", n_train=10)).idxmax()
    'pixels'
    >>> list(kernel_totals(Study("scenes").run(), level="groups").index)
    ['app', 'pi', 'ri']
    """
    model = result.model
    if isinstance(model, VoteModel):
        totals = _spreads(result, model).sum(axis=0)
    elif model.kernel_weights is None:
        totals = np.full(len(model.encoder.maps), np.nan)
    else:
        totals = model.kernel_weights.mean(axis=0)
    shares = pd.Series(totals / (totals.sum() or 1), list(model.encoder.maps), name="share")
    return at_level(shares.to_frame().T, result, level).iloc[0]


def _full_diagonal(result: Result, name: str) -> Array:
    kernel = result.kernels[name]
    scale = kernel.variance if result.settings.normalize else 1.0
    factor = result.model.encoder.maps[name]
    if not result.model.encoder.on_rows:
        factor = kernel.basis.projection[:, : len(factor)] @ factor
    return np.square(factor * scale).sum(axis=1)


def _spreads(result: Result, model: VoteModel) -> Array:
    """(n_fitted, m): each point's squared distance from the centre, split exactly by kernel."""
    features = features_of(result.kernels, result.samples.items.fitted, model.encoder.axes)
    parts = [each - each.mean(axis=0) for each in model.encoder.parts(features).values()]
    whole = np.add.reduce(parts) if model.encoder.summed else None
    return np.column_stack([np.vecdot(each, each if whole is None else whole) for each in parts])

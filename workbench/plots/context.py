"""The CRF's matrices: what occurs together in the training images, and what was learned of it."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.learn.crf import RELATIONS
from workbench.plots.matrix import cell_frames, cell_names, heatmap, named_axis
from workbench.plots.printing import for_print, long_form
from workbench.plots.style import DIVERGING, SEQUENTIAL, figure
from workbench.study import LocalizeResult, Result
from workbench.study.localize.context import Context

Pair = tuple[int, int]


def counts_figure(result: Result, pair: Pair | None = None) -> go.Figure:
    """Draw how often the classes occur together in the training images.

    A cell counts the training objects of its row's class in the images that show its column's
    class. The diagonal therefore counts all objects of a class.

    Parameters
    ----------
    result : LocalizeResult
        A run of the localize task.
    pair : tuple of int, optional
        The row and the column of a cell to frame, as class indices.

    Returns
    -------
    plotly.graph_objects.Figure
        A heatmap with a row and a column for each class.

    Raises
    ------
    WorkbenchError
        If the run is of the classify task, which has no CRF.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.plots.context import counts_figure
    >>> result = Study("scenes").run()
    >>> counts = counts_figure(result).data[0].z
    >>> bool((counts.max(axis=1) == counts.diagonal()).all())
    True
    """
    counts = _context(result).counts
    # On a square-root scale, a pair seen once still differs from one never seen.
    scale = [[place**2, colour] for place, colour in SEQUENTIAL]  # type: ignore[operator]
    return _matrix(result, counts, " with ", "training objects", scale, pair, zmin=0)


def potentials_figure(result: Result, pair: Pair | None = None, names: bool = True) -> go.Figure:
    """Draw ψ, what the CRF learned of each pair of classes.

    A cell is blue where two classes make each other likelier, and orange where they repel.

    Parameters
    ----------
    result : LocalizeResult
        A run of the localize task.
    pair : tuple of int, optional
        The row and the column of a cell to frame, as class indices.
    names : bool, default=True
        Whether the rows are named. Leave the names out beside a matrix that has them.

    Returns
    -------
    plotly.graph_objects.Figure
        A heatmap with a row and a column for each class.

    Raises
    ------
    WorkbenchError
        If the run is of the classify task, which has no CRF.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.plots.context import potentials_figure
    >>> result = Study("scenes").run()
    >>> potentials_figure(result).data[0].z.shape == (len(result.classes),) * 2
    True
    """
    potentials = _context(result).potentials.pair
    return _signed(result, potentials, " with ", "ψ", pair, names)


def relations_figure(
    result: Result, relation: str = "above", pair: Pair | None = None, names: bool = True
) -> go.Figure:
    """Draw which classes tend to lie above, below, inside or around which.

    A cell is the logarithm of how much likelier than usual the row's class is to have that relation
    to the column's. Blue is likelier, and orange less likely.

    Parameters
    ----------
    result : LocalizeResult
        A run of the localize task.
    relation : {"above", "below", "inside", "around"}, default="above"
        Where the row's class lies.
    pair : tuple of int, optional
        The row and the column of a cell to frame, as class indices.
    names : bool, default=True
        Whether the rows are named. Leave the names out beside a matrix that has them.

    Returns
    -------
    plotly.graph_objects.Figure
        A heatmap with a row and a column for each class.

    Raises
    ------
    WorkbenchError
        If the relation is unknown, or the run is of the classify task.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.plots.context import relations_figure
    >>> result = Study("scenes").run()
    >>> sky, grass = result.classes.index("sky"), result.classes.index("grass")
    >>> bool(relations_figure(result, "above").data[0].z[sky, grass] > 0)
    True
    """
    if relation not in RELATIONS:
        raise WorkbenchError(f"relation must be one of {', '.join(RELATIONS)}, not {relation!r}.")
    potentials = _context(result).relations.potentials[RELATIONS.index(relation)]
    between = potentials * (1 - np.eye(len(potentials)))
    return _signed(result, between, f" {relation} ", "log ratio", pair, names)


def _context(result: Result) -> Context:
    if not isinstance(result, LocalizeResult):
        raise WorkbenchError("Only the localize task has a CRF.")
    return result.postprocessor.context


def _signed(
    result: Result, values: Array, joint: str, meaning: str, pair: Pair | None, names: bool
) -> go.Figure:
    reach = float(np.abs(values).max()) or 1.0
    return _matrix(result, values, joint, meaning, DIVERGING, pair, names, zmin=-reach, zmax=reach)


def _matrix(
    result: Result,
    values: Array,
    joint: str,
    meaning: str,
    scale: list,
    pair: Pair | None,
    names: bool = True,
    **limits: float,
) -> go.Figure:
    classes = result.classes
    text = cell_names(classes, classes, joint)
    hover = f"{meaning} = %{{z:+.2f}}" if scale is DIVERGING else f"%{{z}} {meaning}"
    meta = {"rows": list(classes), "columns": list(classes), "value": meaning}
    cells = pd.DataFrame(values, classes, classes)
    return figure(
        [heatmap(values, "%{text}<br>" + hover, scale, text=text, meta=meta, **limits)],
        xaxis=named_axis(classes),
        yaxis=named_axis(classes, rows=True, shown=names),
        shapes=cell_frames(pair),
        meta=for_print(long_form(cells, "class", f"{joint.strip()} class", meaning)),
        margin={"l": 2, "r": 2, "t": 2, "b": 2},
    )

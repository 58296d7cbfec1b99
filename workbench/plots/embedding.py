"""The learned space as a scatter plot."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from workbench.base.arrays import Array
from workbench.inspection.embedding import Embedding, embed
from workbench.inspection.explain.naming import item_name
from workbench.inspection.pictures import has_pictures, thumbnail
from workbench.inspection.selection import EVERYTHING, Selection, selected_items
from workbench.plots.point_names import MOST_NAMES, class_names
from workbench.plots.style import MUTED, css_colours, data_uri, escape, figure
from workbench.study import Result

_MOST_SVG_POINTS = 3000
_PICTURE_GRID = 11


def embedding_figure(
    result: Result,
    embedding: Embedding | None = None,
    *,
    selection: Selection = EVERYTHING,
    pictures: bool = False,
    hover: bool = True,
    most_names: int | None = MOST_NAMES,
) -> go.Figure:
    """Draw the items in the learned space, coloured by their true classes.

    Training items are small dots and test items larger ones. Where the classes lie apart, the model
    can tell them apart. Each class is named at its densest cluster, with a line to it if the name
    had to move aside.

    Parameters
    ----------
    result : Result
        A run of either task.
    embedding : Embedding, optional
        The places to draw, from `workbench.inspection.embedding.embed`. By default the first two
        principal components.
    selection : Selection, optional
        Items outside it are drawn in grey. By default everything is selected.
    pictures : bool, default=False
        Lay thumbnails over the dots, if the items have pictures.
    hover : bool, default=True
        Whether pointing at a dot names its class, and the figure carries its table of dots.
    most_names : int or None, default=30
        Of more classes than this, those with the tightest clusters are named, and the figure says
        so. None names them all, which for 100 classes needs about 700 × 500 pixels.

    Returns
    -------
    plotly.graph_objects.Figure
        Traces of the grey, the training and the test items. A dot's `customdata` is its item.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.plots.embedding import embedding_figure
    >>> result = Study("digits").run()
    >>> grey, train, test = embedding_figure(result).data
    >>> len(grey.x), bool(train.customdata.max() < test.customdata.min())
    (0, True)
    """
    embedding = embedding or embed(result)
    traces, layout = embedding_parts(result, embedding, selection, pictures, hover, most_names)
    table = {"meta": {"table": embedding_table(result, embedding)}} if hover else {}
    return figure(traces, **layout, **table)


def embedding_parts(
    result: Result,
    embedding: Embedding,
    selection: Selection,
    pictures: bool = False,
    hover: bool = True,
    most_names: int | None = MOST_NAMES,
) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """The traces and the layout of `embedding_figure`, for a figure that holds several."""
    items, points = embedding.items, embedding.points
    labels = result.samples.items.labels[items]
    chosen = selected_items(result, selection, items)
    is_test = items >= result.samples.items.n_train
    colours = css_colours(result.classes)
    small = len(items) > _MOST_SVG_POINTS

    def dots(kept: Array, size: float, **marker: Any) -> dict[str, Any]:
        trace = {
            "type": "scattergl" if small else "scatter",
            "mode": "markers",
            "x": points[kept, 0],
            "y": points[kept, 1],
            "customdata": items[kept].astype(np.int32),
            "marker": {"size": size * (0.7 if small else 1)} | marker,
            "hoverinfo": "none",
        }
        if hover:
            names = [escape(result.classes[label]) for label in labels[kept]]
            trace |= {"hoverinfo": "text", "text": names}
        return trace

    def by_class(kept: Array) -> dict[str, Any]:
        return {"color": [colours[label] for label in labels[kept]]}

    train, test = chosen & ~is_test, chosen & is_test
    traces = [
        dots(~chosen, 4, color="#dfe3ea"),
        dots(train, 4.5, opacity=0.5, **by_class(train)),
        dots(test, 7.5, line={"color": "white", "width": 0 if small else 0.7}, **by_class(test)),
    ]
    low, high = points.min(axis=0), points.max(axis=0)
    span = np.maximum(high - low, 1e-6)
    ranges = low + np.outer([-0.05, 1.05], span)
    x, y = ({"visible": False, "range": each} for each in ranges.T.tolist())
    images, notes = [], []
    if pictures and has_pictures(result.samples):
        rows, centres = _on_grid(points[chosen], span)
        pictured = np.isin(np.arange(len(items)), np.flatnonzero(chosen)[rows])
        images = _pictures(result, centres, items[pictured], span)
        # The pointer finds the pictures, and not the dots under them.
        targets = dots(pictured, 24, opacity=0) | {"x": centres[:, 0], "y": centres[:, 1]}
        traces = [*(each | {"hoverinfo": "skip"} for each in traces), targets]
    else:
        notes = class_names(result.classes, points[chosen], labels[chosen], ranges, most_names)
        if 0 < len(notes) < (present := len(np.unique(labels[chosen]))):
            notes.append(_footnote(f"The {len(notes)} tightest of {present} classes are named"))
            y["range"][0] -= 0.06 * float(span[1])
    return traces, {
        "xaxis": x,
        "yaxis": y,
        "showlegend": False,
        "dragmode": "lasso",
        "annotations": notes,
        "images": images,
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
    }


def _footnote(words: str) -> dict[str, Any]:
    corner = {"xref": "x domain", "yref": "y domain", "x": 0.99, "y": 0, "showarrow": False}
    corner |= {"xanchor": "right", "yanchor": "bottom"}
    return corner | {"text": words, "font": {"size": 10.5, "color": MUTED}}


def embedding_table(result: Result, embedding: Embedding) -> dict[str, list[Any]]:
    """Each dot's item, class, side of the split and place, as a figure's table."""
    items, known = embedding.items, result.samples.items
    x, y = embedding.points.T.astype(float).round(5).tolist()
    return {
        "item": [item_name(result.samples, item) for item in items],
        "class": [result.classes[label] for label in known.labels[items]],
        "split": np.where(items < known.n_train, "train", "test").tolist(),
        "x": x,
        "y": y,
    }


def _on_grid(points: Array, span: Array) -> tuple[Array, Array]:
    """For each occupied cell of a grid, the row of its most central point, and its centre."""
    size, low = span / _PICTURE_GRID, points.min(axis=0, initial=np.inf)
    places = (points - low) / size
    nearest_first = np.argsort(np.square(places - places.round()).sum(axis=1))
    firsts = np.unique(places.round()[nearest_first], axis=0, return_index=True)[1]
    rows = np.sort(nearest_first[firsts])
    return rows, low + size * places.round()[rows]


def _pictures(result: Result, centres: Array, items: Array, span: Array) -> list[dict[str, Any]]:
    size = span / _PICTURE_GRID
    box = {"xref": "x", "yref": "y", "xanchor": "center", "yanchor": "middle", "sizing": "contain"}
    box |= {"sizex": 0.92 * float(size[0]), "sizey": 0.92 * float(size[1])}  # type: ignore[dict-item]
    return [
        box | {"source": data_uri(thumbnail(result.samples, item, 56)), "x": x, "y": y}
        for item, (x, y) in zip(items.tolist(), centres.tolist(), strict=True)
    ]

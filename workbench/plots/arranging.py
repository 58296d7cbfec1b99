"""Sorting and searching the names of any heatmap, which its traces carry in `meta`."""

import json
from typing import Any

import numpy as np
import plotly.graph_objects as go

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.data.names import natural_order
from workbench.plots.matrix import band_edges, named_axis
from workbench.plots.printing import decoded
from workbench.plots.style import notice, short

_SIDES = {"y": "rows", "x": "columns"}
_BY_CELL = ("z", "text", "hovertext", "customdata")
_MOST_SORTING_COLUMNS = 30


def heatmap_orders(figure: go.Figure | str) -> dict[str, str]:
    """List the orders in which a heatmap can be sorted.

    Parameters
    ----------
    figure : plotly.graph_objects.Figure or str
        A figure of `workbench.plots`, or its JSON.

    Returns
    -------
    dict of str to str
        Each `order` that `arranged` takes, with its title. Empty if this is no heatmap of names.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.plots.arranging import heatmap_orders
    >>> from workbench.plots.confusion import confusion_figure
    >>> list(heatmap_orders(confusion_figure(Study("digits").run())))
    ['listed', 'name', 'alike', 'diagonal']
    """
    return _orders(_Heatmap.of(figure))


def arranged(figure: go.Figure | str, order: str = "listed", search: str = "") -> go.Figure:
    """Sort a heatmap's classes, and keep those that a search finds.

    A matrix of classes by classes has its columns sorted as its rows are. A search keeps all of
    those columns, with the strongest in the found rows first. The figure's CSV stays whole.

    Parameters
    ----------
    figure : plotly.graph_objects.Figure or str
        A heatmap of `workbench.plots`, or its JSON.
    order : str, default="listed"
        "name" is alphabetical, and "alike" puts classes with similar cells together. "diagonal"
        starts with the smallest diagonal cell. "by color" starts with the largest cell in the
        column "color". `heatmap_orders` lists those that apply.
    search : str, default=""
        Parts of names, separated by commas, in either case.

    Returns
    -------
    plotly.graph_objects.Figure
        A new figure. If nothing is found, it says so.

    Raises
    ------
    WorkbenchError
        If the figure is no heatmap of names, or has no such order.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.plots.arranging import arranged
    >>> from workbench.plots.context import counts_figure
    >>> counts = counts_figure(Study("scenes").run())
    >>> arranged(counts, "name", search="sky, gra").data[0].meta["rows"]
    ['grass', 'sky']
    """
    heatmap = _Heatmap.of(figure)
    if heatmap is None:
        raise WorkbenchError("Only a heatmap with named rows or columns can be sorted.")
    if order not in _orders(heatmap):
        raise WorkbenchError(f"order must be one of {', '.join(_orders(heatmap))}, not {order!r}.")
    places, values = _sorted(heatmap, order), heatmap.values
    parts = [part.strip().casefold() for part in search.split(",") if part.strip()]
    found = [p for p in places if not parts or any(s in heatmap.names[p].casefold() for s in parts)]
    if not found:
        return notice("No name has that in it.", 24)
    if heatmap.is_square:
        strongest = np.argsort(-np.abs(values[found][:, places]).max(axis=0), kind="stable")
        heatmap.keep("x", (places[strongest] if parts else places).tolist())
    heatmap.keep(heatmap.axis, [int(place) for place in found])
    return go.Figure({"data": heatmap.traces, "layout": heatmap.layout}, _validate=False)


class _Heatmap:
    """Traces whose cells are in one order, as layers or as panels."""

    def __init__(self, traces: list[dict[str, Any]], layout: dict[str, Any]) -> None:
        self.traces, self.layout = traces, layout
        rows, columns = (list(map(str, traces[0]["meta"].get(s, ()))) for s in _SIDES.values())
        self.is_square = rows == columns
        self.axis = "x" if traces[0]["meta"].get("classes") == "columns" or not rows else "y"
        self.names, self.across = (rows, columns) if self.axis == "y" else (columns, rows)

    @classmethod
    def of(cls, figure: go.Figure | str) -> "_Heatmap | None":
        text = figure if isinstance(figure, str) else figure.to_json(validate=False)
        content = json.loads(text, object_hook=decoded)
        traces = content.get("data", [])
        named = (
            t.get("type") == "heatmap" and {*_SIDES.values()} & {*t.get("meta", ())} for t in traces
        )
        return cls(traces, content["layout"]) if traces and all(named) else None

    @property
    def values(self) -> Array:
        """A row for each name, summed over the traces. A band of thin rows counts as their mean."""
        cells = np.nansum([np.array(each["z"], float) for each in self.traces], axis=0)
        if self.axis == "x":
            return cells.T
        bands = _bands(self.traces[0])
        return np.array([cells[bands == band].mean(axis=0) for band in range(len(self.names))])

    def keep(self, axis: str, places: list[int]) -> None:
        """Keep these rows or columns alone, in this order."""
        side = _SIDES[axis]
        names = [str(self.traces[0]["meta"][side][place]) for place in places]
        for trace in self.traces:
            cells = np.array(places)
            if axis == "y":
                bands = _bands(trace)
                members = [np.flatnonzero(bands == place) for place in places]
                cells = np.concatenate(members)
                trace["y"] = band_edges([len(each) for each in members]) if "y" in trace else None
            else:
                trace.pop("x", None)
            for key in (key for key in _BY_CELL if np.ndim(trace.get(key, 0)) >= 2):
                kept = np.take(trace[key], cells, axis=int(axis == "x"))
                trace[key] = kept if kept.dtype.kind in "iuf" else kept.tolist()
            trace["meta"] |= {side: names, f"{side[:-1]}_places": cells.tolist()}
        for key in [key for key in self.layout if key.startswith(f"{axis}axis")]:
            old = self.layout[key]
            is_named = old.get("showticklabels", True) or key == f"{axis}axis"
            kept_keys = {k: v for k, v in old.items() if not k.startswith(("tick", "showtick"))}
            ticks = named_axis(names, rows=axis == "y", shown=is_named)
            self.layout[key] = kept_keys | ticks | {"autorange": False}
        shapes = (_moved(shape, axis, places) for shape in self.layout.get("shapes", ()))
        self.layout["shapes"] = [shape for shape in shapes if shape]


def _orders(heatmap: _Heatmap | None) -> dict[str, str]:
    if heatmap is None:
        return {}
    orders = {"listed": "As listed", "name": "By name", "alike": "Alike together"}
    if heatmap.is_square:
        return orders | {"diagonal": "Least on the diagonal"}
    across = heatmap.across if len(heatmap.across) <= _MOST_SORTING_COLUMNS else []
    return orders | {f"by {name}": f"Most {short(name)}" for name in across}


def _sorted(heatmap: _Heatmap, order: str) -> Array:
    names, values = heatmap.names, heatmap.values
    if order == "listed" or len(names) < 2:
        return np.arange(len(names))
    if order == "name":
        return np.array(
            sorted(range(len(names)), key=lambda place: natural_order(names[place].casefold()))
        )
    if order == "diagonal":
        return np.argsort(values.diagonal(), kind="stable")
    if order != "alike":
        return np.argsort(-values[:, heatmap.across.index(order[3:])], kind="stable")
    from scipy.cluster.hierarchy import leaves_list, linkage

    values = values + values.T if heatmap.is_square else values
    profiles = values / np.linalg.norm(values, axis=1, keepdims=True).clip(1e-12)
    return leaves_list(linkage(profiles, "average", optimal_ordering=True))


def _bands(trace: dict[str, Any]) -> Array:
    """The name that each row belongs to. Where a name has many rows, `y` has their edges."""
    edges, count = trace.get("y"), len(trace["z"])
    if edges is None or len(edges) == count:
        return np.arange(count)
    return np.round((np.array(edges[:-1]) + edges[1:]) / 2).astype(int)


def _moved(shape: dict[str, Any], axis: str, places: list[int]) -> dict[str, Any] | None:
    """A frame goes with its row or column. A line between two stays, if there are as many."""
    first, last = shape[f"{axis}0"], shape[f"{axis}1"]
    if shape.get(f"{axis}ref") == "paper":
        return shape
    if first == last:
        return shape if first < len(places) - 1 else None
    place = round((first + last) / 2)
    if place not in places:
        return None
    shift = places.index(place) - place
    return shape | {f"{axis}0": first + shift, f"{axis}1": last + shift}

"""A figure's data as a tidy table."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from workbench.base.errors import WorkbenchError
from workbench.export.figures.markup import plain
from workbench.export.figures.spec import (
    OTHER,
    Part,
    Spec,
    along,
    each_of,
    error_ends,
    has_words,
    is_array,
    is_seen,
    meta_of,
    read,
    tick_names,
    title_of,
    told_names,
)


def figure_table(figure: go.Figure | str) -> pd.DataFrame:
    """Give the numbers that a figure shows, with a row for each point, bar or cell.

    Parameters
    ----------
    figure : plotly.graph_objects.Figure or str
        A figure, or its `to_json()`.

    Returns
    -------
    DataFrame
        The figure's own table, if it has one in `layout.meta["table"]`. Otherwise the columns are
        named after the axes, `series` tells several traces apart, and an error bar gives its two
        ends. A figure that only says why it is empty gives that `note`.

    Raises
    ------
    WorkbenchError
        If the figure has no data, or a trace that is not a scatter, bar, heatmap or contour.

    Examples
    --------
    >>> import plotly.graph_objects as go
    >>> from workbench.export.figures import figure_table
    >>> bars = go.Figure(go.Bar(x=["sky", "cow"], y=[3, 1]))
    >>> figure_table(bars.update_layout(xaxis_title="class", yaxis_title="objects"))
      class  objects
    0   sky        3
    1   cow        1
    """
    spec = read(figure)
    if "table" in spec.meta:
        return pd.DataFrame({name: _exact(cells) for name, cells in spec.meta["table"].items()})
    traces = [trace for trace in spec.traces if is_seen(trace)]
    # Rules and frames are drawn as traces too, but have neither a name nor anything to tell.
    traces = [e for e in traces if "name" in e or e.get("hoverinfo") != "skip"] or traces
    if not traces:
        if spec.layout["images"] or not spec.layout["annotations"]:
            raise WorkbenchError("This figure has no data to put in a table.")
        return pd.DataFrame({"note": [plain(each["text"]) for each in spec.layout["annotations"]]})
    tables = [_table_of(spec, trace) for trace in traces]
    # Heatmaps that only share out the cells of one matrix need no telling apart.
    is_one_matrix = all(each["type"] == "heatmap" and "name" not in each for each in traces) and (
        len({(each["xaxis"], each["yaxis"]) for each in traces}) == 1
    )
    if len(traces) > 1 and not is_one_matrix:
        for number, (trace, table) in enumerate(zip(traces, tables, strict=True), start=1):
            name = plain(trace.get("name", f"trace {number}"))
            table.insert(0, _unused("series", *tables[number - 1 :]), name)
    return pd.concat([each for each in tables if len(each)] or tables, ignore_index=True)


def _table_of(spec: Spec, trace: Part) -> pd.DataFrame:
    if trace["type"] in ("heatmap", "contour"):
        return _cells(spec, trace)
    if trace["type"] in ("scatter", "bar"):
        return _points(spec, trace)
    raise WorkbenchError(f"A trace of type {trace['type']} can't be made into a table.")


def _points(spec: Spec, trace: Part) -> pd.DataFrame:
    table = pd.DataFrame()
    for letter in (OTHER[along(trace)], along(trace)):
        name = _unused(_heading(spec, trace, letter, letter), table)
        table[name] = _named(spec, trace, letter, trace[letter])
        if ends := error_ends(trace, letter):
            table[f"{name}, low"], table[f"{name}, high"] = ends
    is_point = table.notna().any(axis=1)  # the others only break a line
    colours = trace.get("marker", {}).get("color")
    if is_array(colours) and not has_words(colours):
        table[_unused("colour", table)] = _exact(each_of(colours, len(table)))
    if is_array(texts := trace.get("hovertext", trace.get("text"))):
        words = [None if each is None else plain(each) for each in each_of(texts, len(table))]
        table[_unused("text", table)] = words
    return table[is_point]


def _cells(spec: Spec, trace: Part) -> pd.DataFrame:
    table, z = pd.DataFrame(), trace["z"]
    rows, columns = np.nonzero(pd.notna(z))
    for letter, role, indices, count in zip(
        "yx", ("row", "column"), (rows, columns), z.shape, strict=True
    ):
        places = trace[letter]
        if len(places) > count and not has_words(places):  # they are the cells' edges
            places = np.convolve(places, [0.5, 0.5], "valid")
        name = _unused(_heading(spec, trace, letter, role), table)
        table[name] = pd.Series(_named(spec, trace, letter, places)).to_numpy()[indices]
    bar = spec.layout.get(trace.get("coloraxis", ""), trace).get("colorbar", {})
    value = meta_of(trace).get("value") or plain(title_of(bar)) or "value"
    table[_unused(value, table)] = _exact(z[rows, columns])
    return table.infer_objects()


def _heading(spec: Spec, trace: Part, letter: str, otherwise: str) -> str:
    return plain(title_of(spec.axis(trace[f"{letter}axis"]))) or otherwise


def _named(spec: Spec, trace: Part, letter: str, places: Any) -> Any:
    """Coordinates, as names where the axis has a name for each."""
    if has_words(places):
        return [None if each is None else plain(each) for each in places]
    told = told_names(trace, letter)
    names = dict(enumerate(told)) if told else tick_names(spec.axis(trace[f"{letter}axis"]))
    if names and all(place in names or pd.isna(place) for place in places):
        return [names.get(place) for place in places]
    return _exact(places)


def _exact(values: Any) -> Any:
    """Single precision keeps its own digits, and gains no false ones on the way to text."""
    if isinstance(values, np.ndarray) and values.dtype == np.float32:
        return values.astype(str).astype(float)
    return values


def _unused(name: str, *tables: pd.DataFrame) -> str:
    while any(name in table for table in tables):
        name += "′"
    return name

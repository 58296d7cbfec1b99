"""The part of Plotly that can be printed. Anything else is refused, so that nothing goes missing.

Each entry is an attribute with the values it may have, the attributes within it, or None for any.
"""

import re
from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.export.figures.spec import Part, Spec, is_array

SYMBOLS = {
    **{"circle": "o", "square": "s", "diamond": "D", "cross": "P", "x": "X", "star": "*"},
    **{"triangle-up": "^", "triangle-down": "v"},
}
DASHES = {"solid": "-", "dot": (0, (1, 1.5)), "dash": (0, (4, 3)), "dashdot": "-."}
STEPS: Part = {"linear": "default", "hv": "steps-post", "vh": "steps-pre", "hvh": "steps-mid"}

# What only a pointer can use, and what print sets for itself: fonts, margins and the paper.
_IGNORED = re.compile(
    r"hover\w*|[xyz]hoverformat|customdata|ids|uid|meta|name|visible|\w*revision|(un)?selected\w*"
    r"|captureevents|clickmode|dragmode|selectdirection|modebar|fixedrange|\w*spike\w*|m\w+allowed"
    r"|template|autosize|automargin|margin|\w*font|paper_bgcolor|legendgroup|cliponaxis|constrain\w*"
)


def _any(names: str) -> Part:
    return dict.fromkeys(names.split())


_SCALE = _any("colorscale reversescale showscale colorbar") | {"autocolorscale": None}
_LINE = _any("color width") | {"dash": tuple(DASHES)}
_ERROR = _any("array arrayminus color thickness width symmetric") | {"type": ("data",)}
_TRACE = _any("type x y xaxis yaxis opacity showlegend text texttemplate")
_POINTS = _TRACE | {"error_x": _ERROR, "error_y": _ERROR, "orientation": ("h", "v")}
_MARKER = _SCALE | _any("color opacity cmin cmax cmid coloraxis") | {"line": _any("color width")}
_TRACES = {
    "scatter": _POINTS
    | _any("mode fillcolor stackgroup textposition")
    | {
        "line": _LINE | {"shape": tuple(STEPS)},
        "fillpattern": {"shape": ("",)},
        "fill": ("none", "toself", "tonext", "tonexty", "tozeroy"),
        "marker": _MARKER
        | {"size": None, "symbol": (*SYMBOLS, *(f"{each}-open" for each in SYMBOLS))},
    },
    "bar": _POINTS
    | _any("base width offset insidetextanchor alignmentgroup offsetgroup")
    | {
        "textposition": ("inside", "outside", "auto", "none"),
        "textangle": (0,),
        "marker": _MARKER | {"cornerradius": None, "pattern": {"shape": ("",)}},
    },
    "heatmap": _TRACE | _SCALE | _any("z zmin zmax zmid xgap ygap coloraxis") | {"zsmooth": (0,)},
    "contour": _TRACE
    | _any("z showscale")
    | {"line": _LINE, "contours": _any("start end size") | {"coloring": ("none",)}},
}
_AXIS = (
    _any("title domain anchor range matches scaleanchor scaleratio showticklabels nticks")
    | _any("tickvals ticktext tickformat ticksuffix tickprefix tickmode dtick tickangle ticks")
    | _any("ticklen tickcolor ticklabelstandoff ticklabeloverflow showgrid gridcolor showline")
    | _any("linecolor linewidth mirror zeroline zerolinecolor zerolinewidth categoryarray")
    | {
        "type": ("-", "linear", "log", "category"),
        "autorange": (True, False, "reversed"),
        "rangemode": ("normal", "tozero"),
        "side": ("left", "right", "top", "bottom"),
        "categoryorder": ("trace", "array"),
    }
)
_PLACE = _any("x y xref yref xanchor yanchor")
_LAYOUT = _any("title legend showlegend width height colorway plot_bgcolor") | {
    "bargap": None,
    "barmode": ("group", "stack", "relative", "overlay"),
    "coloraxis": _SCALE | _any("cmin cmax cmid"),
    "xaxis": _AXIS,
    "yaxis": _AXIS,
    "annotations": _PLACE
    | _any("text xshift yshift align bgcolor borderpad bordercolor borderwidth")
    | _any("showarrow ax ay axref ayref arrowwidth arrowcolor")
    | {"textangle": (0, -90), "arrowhead": (0,)},
    "images": _PLACE
    | _any("source sizex sizey layer opacity")
    | {"sizing": ("contain", "stretch")},
    "shapes": _any("x0 x1 y0 y1 xref yref xanchor yanchor xsizemode ysizemode fillcolor")
    | _any("layer opacity")
    | {"type": ("rect", "line", "circle"), "line": _LINE},
}


def check(spec: Spec) -> None:
    """Refuse a figure that has anything that would not be drawn, and name it."""
    for trace in spec.traces:
        if trace["type"] not in _TRACES:
            raise unprintable(f"a trace of type {trace['type']}")
        _check(trace, _TRACES[trace["type"]], trace["type"])
        is_filled = trace.get("fill", "none") != "none" or trace.get("stackgroup")
        if is_filled and trace.get("line", {}).get("shape", "linear") != "linear":
            raise unprintable("an area under steps")
        if trace["type"] == "contour":
            contours = trace.get("contours", {})
            if not {"start", "end", "size", "coloring"} <= contours.keys():
                raise unprintable("contours that are filled, or have no start, end and size")
    _check(spec.layout, _LAYOUT, "layout")
    for note in spec.layout["annotations"]:
        if note.get("showarrow", True) and "arrowhead" not in note:  # Plotly's default has one
            raise unprintable("an annotation with an arrowhead")
    for shape in spec.layout["shapes"]:
        if not {"type", "x0", "x1", "y0", "y1"} <= shape.keys():
            raise unprintable("a shape without its type or its corners")


def unprintable(what: str) -> WorkbenchError:
    """The refusal of a part of a figure."""
    return WorkbenchError(f"The figure has {what}, which can't be drawn as SVG or PDF.")


def _check(value: Any, allowed: Part | tuple | None, path: str) -> None:
    if allowed is None:
        return
    for each in value if is_array(value) else [value]:
        if isinstance(allowed, tuple):
            if each not in allowed:
                raise unprintable(f"{path} = {each!r}")
            continue
        for key, inner in each.items():
            if (kind := key.rstrip("0123456789") if "axis" in key else key) in allowed:
                _check(inner, allowed[kind], f"{path}.{key}")
            elif not _IGNORED.fullmatch(key):
                raise unprintable(f"{path}.{key}")

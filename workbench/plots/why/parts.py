"""What the figures of an explanation share: colours, crops and axes."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

from plotly.colors import find_intermediate_color, hex_to_rgb

from workbench.inspection.levels import Level, has_views
from workbench.inspection.pictures import has_pictures, thumbnail
from workbench.plots.style import css_colours, data_uri
from workbench.study import Result

HIDDEN = {"visible": False, "fixedrange": True}
GREY = "#c3c9d4"

_GROUP_RAMPS = (
    ("#14286b", "#a5e3f5"),
    ("#c2500f", "#fbdc8e"),
    ("#0b5a43", "#cdea8f"),
    ("#5b2a86", "#e9c2f2"),
    ("#9c1c35", "#f9b9b0"),
    ("#6b5a0c", "#e8df9c"),
    ("#37445a", "#cbd3df"),
    ("#00808c", "#a8ece6"),
    ("#b3268f", "#f8c4ea"),
    ("#5c9400", "#e2f5b0"),
    ("#6e3b1e", "#e6c3a8"),
    ("#3d4fe0", "#cdd3fb"),
)
_LONE_SHADE = 0.25


def tint(colour: str, share: float, other: str = "#ffffff") -> str:
    """A "#rrggbb" colour with a share of another mixed in."""
    mixed = find_intermediate_color(hex_to_rgb(colour), hex_to_rgb(other), share)
    return f"#{bytes(map(round, mixed)).hex()}"


def class_colours_of(result: Result) -> dict[str, str]:
    """Each class's colour as "#rrggbb", by its name."""
    return dict(zip(result.classes, css_colours(result.classes), strict=True))


def kernel_colours(result: Result, level: Level = "kernels") -> dict[str, str]:
    """A hue for each group and a shade for each kernel in it, whichever kernels are on.

    A view has too many kinds for a shade each, so there the shades go to those that are on.
    """
    groups = [group for group in result.study.catalog.groups.values() if group.kernels]
    colours = {}
    for group, (dark, pale) in zip(groups, cycle(_GROUP_RAMPS), strict=False):
        names = [group.name] if level == "groups" else [spec.name for spec in group.kernels]
        if level == "kernels" and has_views(result):
            names = [name for name in names if name in result.kernels]
        for place, name in enumerate(names):
            shade = place / max(len(names) - 1, 2) if len(names) > 1 else _LONE_SHADE
            colours[name] = tint(dark, shade, pale)
    return colours


def crops(result: Result, places: Mapping[int, tuple[float, float]], **box: Any) -> list[dict]:
    """Layout images of items, each centred on its place; none for a table without pictures."""
    if not has_pictures(result.samples):
        return []
    centred = {"xanchor": "center", "yanchor": "middle", "sizing": "contain"} | box
    return [
        centred | {"source": data_uri(thumbnail(result.samples, item, 112)), "x": x, "y": y}
        for item, (x, y) in places.items()
    ]


def rows_axis(names: list[str], room_for: int = 0) -> dict[str, Any]:
    """Rows by number from the top, since Plotly would merge names that are alike."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": names, "ticklabelstandoff": 3}
    extent = [max(len(names), room_for) - 0.5, -0.5]
    return ticks | {"range": extent, "fixedrange": True, "showgrid": False}

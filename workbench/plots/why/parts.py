"""What the figures of an explanation share: colours, crops and axes."""

from collections.abc import Mapping
from typing import Any

from plotly.colors import find_intermediate_color, hex_to_rgb

from workbench.plots.style import css_colours, data_uri
from workbench.study import Result
from workbench.study.pictures import has_pictures, thumbnail

HIDDEN = {"visible": False, "fixedrange": True}
GREY = "#c3c9d4"

_GROUP_HUES = ("#1d469f", "#d9730d", "#12704d", "#7a3e9d", "#a8323e", "#7a6a12", "#44546a")
_PALEST = 0.72


def tint(colour: str, share: float) -> str:
    """A "#rrggbb" colour with a share of white mixed in."""
    mixed = find_intermediate_color(hex_to_rgb(colour), (255, 255, 255), share)
    return f"#{bytes(map(round, mixed)).hex()}"


def class_colours_of(result: Result) -> dict[str, str]:
    return dict(zip(result.classes, css_colours(len(result.classes)), strict=True))


def kernel_colours(result: Result) -> dict[str, str]:
    """A hue for each group and a shade for each kernel in it, whichever kernels are on."""
    groups = [group.kernels for group in result.study.catalog.groups.values() if group.kernels]
    return {
        spec.name: tint(
            _GROUP_HUES[number % len(_GROUP_HUES)], _PALEST * place / max(len(specs) - 1, 1)
        )
        for number, specs in enumerate(groups)
        for place, spec in enumerate(specs)
    }


def crops(result: Result, places: Mapping[int, tuple[float, float]], **box: Any) -> list[dict]:
    """Layout images of items, each centred on its place; none for a table without pictures."""
    if not has_pictures(result.source):
        return []
    centred = {"xanchor": "center", "yanchor": "middle", "sizing": "contain"} | box
    return [
        centred | {"source": data_uri(thumbnail(result.source, item, 112)), "x": x, "y": y}
        for item, (x, y) in places.items()
    ]


def rows_axis(names: list[str]) -> dict[str, Any]:
    """Rows by number from the top, since Plotly would merge names that are alike."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": names}
    return ticks | {"range": [len(names) - 0.5, -0.5], "fixedrange": True, "showgrid": False}

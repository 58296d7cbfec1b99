"""Plotly's colours and colour scales, as red, green, blue and opacity from 0 to 1."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba
from plotly.colors import get_colorscale

from workbench.base.arrays import Array
from workbench.export.figures.markup import plain
from workbench.export.figures.spec import Part, Spec, has_words, is_array, meta_of, title_of
from workbench.export.figures.vocabulary import unprintable
from workbench.plots.style import ACCENT, INK, SEQUENTIAL

Colour = tuple[float, float, float, float]

CLEAR: Colour = (0, 0, 0, 0)


@lru_cache(maxsize=1024)
def rgba(colour: str) -> Colour:
    """A CSS colour."""
    try:
        if parts := re.fullmatch(r"rgba?\((.*)\)", colour.strip()):
            red, green, blue, opacity, *_ = *map(float, parts[1].split(",")), 1.0
            return red / 255, green / 255, blue / 255, opacity
        return to_rgba(colour)
    except ValueError:
        raise unprintable(f"the colour {colour!r}") from None


def legible_on(colour: Array) -> str:
    """The colour of text on a background."""
    return "white" if colour[3] * (1 - colour[:3] @ [0.3, 0.59, 0.11]) > 0.5 else INK


@dataclass(frozen=True)
class Scale:
    """Colours for the values from `low` to `high`. `beyond` is whether any lie past each end."""

    stops: tuple[tuple[float, Colour], ...]
    low: float
    high: float
    title: str
    form: str
    beyond: tuple[bool, bool]

    def __call__(self, values: Any) -> Array:
        """The colours, along a new last axis. A missing value is clear."""
        shares = (np.asarray(values, float) - self.low) / (self.high - self.low)
        places, colours = zip(*self.stops, strict=True)
        channels = [np.interp(shares, places, each) for each in zip(*colours, strict=True)]
        return np.nan_to_num(np.stack(channels, axis=-1))


def scale_of(spec: Spec, trace: Part) -> Scale | None:
    """The scale of a heatmap, or of markers that are coloured by number."""
    if (own := _scaled(trace)) is None:
        return None
    part, values = own
    letter = "z" if part is trace else "c"
    if shared := part.get("coloraxis"):
        everyone = filter(None, map(_scaled, spec.traces))
        values = np.concatenate([v for each, v in everyone if each.get("coloraxis") == shared])
        part, letter = spec.layout.get(shared, {}), "c"
    values = values[np.isfinite(values)]
    least, most = (values.min(), values.max()) if len(values) else (0, 1)
    low, high = least, most
    if (middle := part.get(f"{letter}mid")) is not None:
        reach = max(most - middle, middle - least) or 1
        low, high = middle - reach, middle + reach
    low, high = part.get(f"{letter}min", low), part.get(f"{letter}max", high)
    high = high if high > low else low + 1
    stops: Any = part.get("colorscale", _template(spec).get("colorscale", {}).get("sequential"))
    stops = get_colorscale(stops) if isinstance(stops, str) else stops or SEQUENTIAL
    if part.get("reversescale"):
        stops = [(1 - place, colour) for place, colour in reversed(stops)]
    bar, slack = part.get("colorbar", {}), 1e-6 * (high - low)
    return Scale(
        tuple((place, rgba(colour)) for place, colour in stops),
        float(low),
        float(high),
        plain(title_of(bar)) or meta_of(trace).get("value", ""),
        bar.get("tickformat", ""),
        (bool(len(values) and least < low - slack), bool(len(values) and most > high + slack)),
    )


def own_colour(spec: Spec, trace: Part) -> str:
    """The colour of whatever a trace gives none for."""
    for part in ("line", "marker"):
        if isinstance(colour := trace.get(part, {}).get("color"), str):
            return colour
    colours = spec.layout.get("colorway") or _template(spec).get("colorway", [ACCENT])
    number = next(number for number, each in enumerate(spec.traces) if each is trace)
    return colours[number % len(colours)]


def marker_colours(spec: Spec, trace: Part) -> tuple[Array, Array]:
    """The fill and the rim of each point or bar, both (n, 4)."""
    marker, shape = trace.get("marker", {}), (len(trace["x"]), 4)
    scale = scale_of(spec, trace)
    colour = marker.get("color", own_colour(spec, trace))
    fills = scale(colour) if scale else _each(colour)
    rims = _each(marker.get("line", {}).get("color", INK))
    fills, rims = np.resize(fills, shape), np.resize(rims, shape)
    for colours in (fills, rims):
        colours[:, 3] *= np.resize(marker.get("opacity", 1), shape[0]) * trace.get("opacity", 1)
    return fills, rims


def _each(colours: Any) -> Array:
    return np.array([rgba(str(each)) for each in np.atleast_1d(colours)], float)


def _scaled(trace: Part) -> tuple[Part, Array] | None:
    if trace["type"] == "heatmap":
        return trace, np.asarray(trace["z"], float).ravel()
    colours = trace.get("marker", {}).get("color")
    if is_array(colours) and len(colours) and not has_words(colours):
        return trace["marker"], np.asarray(colours, float)
    return None


def _template(spec: Spec) -> Part:
    return spec.layout.get("template", {}).get("layout", {})

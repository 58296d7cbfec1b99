"""The traces' marks, and the texts that go with them."""

from dataclasses import replace
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.export.figures.axes import Axis
from workbench.export.figures.canvas import Box, Canvas
from workbench.export.figures.colours import (
    CLEAR,
    Colour,
    legible_on,
    marker_colours,
    own_colour,
    rgba,
    scale_of,
)
from workbench.export.figures.lettering import PIXEL, Label, clear_of, size_of
from workbench.export.figures.markup import parsed
from workbench.export.figures.numerals import filled
from workbench.export.figures.spec import Part, Spec, along, each_of, error_ends, is_seen, meta_of
from workbench.plots.style import INK, escape

_MOST_SHAPES = 4000  # a heatmap with more cells is embedded as a picture
_PIXELS = 600 / 72  # in a point of that picture
_MOST_PIXELS = 5000
_AIR = 1.5
_LEAST_ROOM = 18  # for a text that is cut
_FEW_POINTS = 20
_MOST_COVERED = 0.3  # of a panel


def draw_trace(canvas: Canvas, spec: Spec, trace: Part, x: Axis, y: Axis) -> None:
    """Draw all of a trace but its texts."""
    draw = {"scatter": _scatter, "bar": _bars, "heatmap": _heatmap, "contour": _contours}
    with canvas.within(panel_box(x, y)):
        draw[trace["type"]](canvas, spec, trace, x, y)
        _error_bars(canvas, spec, trace, x, y)
    if "markers" in mode_of(trace):
        _markers(canvas, spec, trace, x, y)


def trace_labels(spec: Spec, trace: Part, x: Axis, y: Axis) -> list[Label]:
    """The texts at points, on bars and in cells."""
    if trace["type"] == "bar" and trace.get("textposition") != "none":
        return _bar_labels(spec, trace, x, y)
    if trace["type"] == "heatmap" and "texttemplate" in trace:
        return _cell_labels(spec, trace, x, y)
    return _point_labels(trace, x, y) if "text" in mode_of(trace) else []


def panel_box(x: Axis, y: Axis) -> Box:
    """What two axes enclose."""
    return x.room[0], y.room[1], x.room[1], y.room[0]


def mode_of(trace: Part) -> str:
    """What a scatter trace is drawn with, such as "lines+markers". Other traces have none."""
    if trace["type"] != "scatter":
        return ""
    has_few = len(trace["x"]) < 20 and not trace.get("stackgroup")
    return trace.get("mode", "lines+markers" if has_few else "lines")


def line_of(spec: Spec, trace: Part) -> dict[str, Any]:
    """The colour, width and dash of a trace's line."""
    line = trace.get("line", {})
    *colour, opacity = rgba(own_colour(spec, trace))
    return {
        "colour": (*colour, opacity * trace.get("opacity", 1)),
        "width": PIXEL * line.get("width", 2),
        "dash": line.get("dash", "solid"),
    }


def fill_of(spec: Spec, trace: Part) -> Colour | None:
    """The colour of a scatter trace's area."""
    if trace.get("fill", "tonexty" if trace.get("stackgroup") else "none") == "none":
        return None
    red, green, blue, opacity = rgba(trace.get("fillcolor", own_colour(spec, trace)))
    share = trace.get("opacity", 1) * (1 if "fillcolor" in trace else 0.5)
    return red, green, blue, opacity * share


def markers_of(spec: Spec, trace: Part) -> tuple[Array, Array, Array, Array, Array]:
    """Each point's symbol, size, fill, rim and the rim's width."""
    marker, count = trace.get("marker", {}), len(trace["x"])
    symbols = np.resize(marker.get("symbol", "circle"), count)
    fills, rims = marker_colours(spec, trace)
    widths = PIXEL * np.resize(marker.get("line", {}).get("width", 0), count)
    is_open = np.char.endswith(symbols, "-open")
    rims[is_open], fills[is_open] = fills[is_open], CLEAR
    widths[is_open & (widths == 0)] = PIXEL
    sizes = PIXEL * np.resize(marker.get("size", 6), count)
    return np.array([each.removesuffix("-open") for each in symbols]), sizes, fills, rims, widths


def _scatter(canvas: Canvas, spec: Spec, trace: Part, x: Axis, y: Axis) -> None:
    points = np.column_stack([x(trace["x"]), y(trace["y"])])
    if colour := fill_of(spec, trace):
        canvas.area(_outlines(spec, trace, x, y), colour)
    if "lines" in mode_of(trace):
        shape = trace.get("line", {}).get("shape", "linear")
        canvas.line(points[:, 0], points[:, 1], shape=shape, **line_of(spec, trace))


def _outlines(spec: Spec, trace: Part, x: Axis, y: Axis) -> list[Array]:
    def path(across: Array, up: Array) -> Array:
        points = np.column_stack([x(across), y(up)])
        return points[np.isfinite(points).all(axis=1)]

    own, fill = path(trace["x"], trace["y"]), trace.get("fill")
    if trace.get("stackgroup"):
        return [np.vstack([own, path(trace["x"], trace["spans"]["y"][0])[::-1]])]
    if fill == "toself":
        breaks = np.flatnonzero(np.isnan(trace["x"] + trace["y"]))
        return [*map(path, np.split(trace["x"], breaks), np.split(trace["y"], breaks))]
    peers = [e for e in spec.on(x.name) if e["yaxis"] == y.name and e["type"] == "scatter"]
    number = next(number for number, each in enumerate(peers) if each is trace)
    if fill == "tozeroy" or (fill == "tonexty" and not number):
        return [np.vstack([own, path(trace["x"], 0 * trace["y"])[::-1]])]
    before = [path(each["x"], each["y"])[::-1] for each in peers[:number][-1:]]
    return [own, *before] if fill == "tonext" else [np.vstack([own, *before])]


def _markers(canvas: Canvas, spec: Spec, trace: Part, x: Axis, y: Axis) -> None:
    """A marker is drawn whole if its centre is in the panel."""
    points = np.column_stack([x(trace["x"]), y(trace["y"])])
    symbols, sizes, fills, rims, widths = markers_of(spec, trace)
    shrunk = _shrinking(spec, x, y) if len(points) > _FEW_POINTS else 1
    looks = shrunk * sizes, fills, rims, shrunk * widths
    is_inside = _is_inside(points, x, y)
    for symbol in np.unique(symbols[is_inside]):
        kept = is_inside & (symbols == symbol)
        canvas.dots(points[kept], symbol, *(each[kept] for each in looks))


def _shrinking(spec: Spec, x: Axis, y: Axis) -> float:
    """Print can't be zoomed, so a panel's markers get smaller where they would cover it."""
    dotted = (e for e in spec.on(x.name) if e["yaxis"] == y.name and "markers" in mode_of(e))
    sizes = (
        np.resize(e.get("marker", {}).get("size", 6), len(e["x"])) for e in dotted if is_seen(e)
    )
    covered = sum(np.square(PIXEL * each).sum() for each in sizes) / (x.length * y.length)
    return float(np.sqrt(_MOST_COVERED / np.clip(covered, _MOST_COVERED, 5 * _MOST_COVERED)))


def _is_inside(points: Array, x: Axis, y: Axis) -> Array:
    box = np.array(panel_box(x, y))
    return ((points >= box[:2] - 0.01) & (points <= box[2:] + 0.01)).all(axis=1)


def _error_bars(canvas: Canvas, spec: Spec, trace: Part, x: Axis, y: Axis) -> None:
    for axis, other in ((x, y), (y, x)):
        if not (ends := error_ends(trace, axis.letter)):
            continue
        error = trace[f"error_{axis.letter}"]
        (low, high), place = map(axis, ends), other(trace[other.letter])
        gap, cap = np.full(len(place), np.nan), PIXEL * error.get("width", 4)
        strokes = [([low, high, gap], [place, place, gap])]
        strokes += [
            ([end, end, gap], [place - cap, place + cap, gap]) for end in (low, high) if cap
        ]
        lengthwise, crosswise = (
            np.transpose(e, (0, 2, 1)).ravel() for e in zip(*strokes, strict=True)
        )
        path = (lengthwise, crosswise) if axis is x else (crosswise, lengthwise)
        colour = error.get("color", INK if trace["type"] == "bar" else own_colour(spec, trace))
        canvas.line(*path, rgba(colour), PIXEL * error.get("thickness", 2))


def _bar_boxes(trace: Part, x: Axis, y: Axis) -> Array:
    (left, right), (bottom, top) = trace["spans"]["x"], trace["spans"]["y"]
    return np.column_stack([x(left), y(top), x(right), y(bottom)])


def _bars(canvas: Canvas, spec: Spec, trace: Part, x: Axis, y: Axis) -> None:
    boxes, (_, _, fills, rims, widths) = _bar_boxes(trace, x, y), markers_of(spec, trace)
    kept = np.isfinite(boxes).all(axis=1) & (trace["lengths"] != 0)
    canvas.boxes(boxes[kept], fills[kept], rims[kept], widths[kept])


def _cell_colours(spec: Spec, trace: Part) -> Array:
    scale = scale_of(spec, trace)
    assert scale
    return scale(trace["z"]) * [1, 1, 1, trace.get("opacity", 1)]


def _heatmap(canvas: Canvas, spec: Spec, trace: Part, x: Axis, y: Axis) -> None:
    colours = _cell_colours(spec, trace)
    across, down = (np.sort(axis(trace["spans"][axis.letter]), axis=0) for axis in (x, y))
    if not colours.size:
        return
    if np.count_nonzero(colours[..., 3]) > _MOST_SHAPES:
        pixels = (255 * colours).round().astype(np.uint8)[_cells_at(down)][:, _cells_at(across)]
        canvas.picture(pixels, (across.min(), down.min(), across.max(), down.max()))
        return
    for letter, ends in (("x", across), ("y", down)):
        gap = np.minimum(PIXEL * trace.get(f"{letter}gap", 0), (ends[1] - ends[0]) / 8)
        # Cells that only touch would show seams, so they overlap a little.
        ends += np.array([[0.5], [-0.5]]) * (gap if gap.any() else -0.15)
    rows, columns = np.nonzero(colours[..., 3])
    boxes = np.column_stack([across[0, columns], down[0, rows], across[1, columns], down[1, rows]])
    canvas.boxes(boxes, colours[rows, columns])


def _cells_at(ends: Array) -> Array:
    """The cell under each pixel, from the cells' two ends (2, n). Even cells get whole pixels."""
    count, low, high = ends.shape[1], ends.min(), ends.max()
    pixels = count * int(np.ceil(min(_PIXELS * (high - low), _MOST_PIXELS) / count))
    order = ends[0].argsort()
    centres = low + (np.arange(pixels) + 0.5) * (high - low) / pixels
    return order[np.searchsorted(ends[0, order], centres) - 1]


def _contours(canvas: Canvas, spec: Spec, trace: Part, x: Axis, y: Axis) -> None:
    start, end, size = (trace["contours"][key] for key in ("start", "end", "size"))
    z, levels = np.asarray(trace["z"], float), np.arange(start, end + size / 2, size)
    canvas.contours(x(trace["x"]), y(trace["y"]), z, levels, **line_of(spec, trace))


def _texts(trace: Part, **fields: Any) -> list[Label | None]:
    """A label for each point that has a text. The fields are what a template may name."""
    count, font = len(next(iter(fields.values()))), trace.get("textfont", {})
    fields = {"text": each_of(trace.get("text"), count)} | fields
    labels: list[Label | None] = []
    for index, template in enumerate(each_of(trace.get("texttemplate", "%{text}"), count)):
        text = filled(template or "", **{name: each[index] for name, each in fields.items()})
        colour = each_of(font.get("color", ""), index + 1)[index]
        labels.append(Label(parsed(text), size_of(font, 10), colour) if text else None)
    return labels


def _inked(label: Label, colour: str) -> Label:
    return label if label.colour else replace(label, colour=colour)


def _point_labels(trace: Part, x: Axis, y: Axis) -> list[Label]:
    points = np.column_stack([x(trace["x"]), y(trace["y"])])
    positions = each_of(trace.get("textposition", "middle center"), len(points))
    reach = PIXEL * np.max(trace.get("marker", {}).get("size", 6)) * ("markers" in mode_of(trace))
    if in_full := meta_of(trace).get("text"):
        trace = trace | {"text": [escape(each) for each in in_full]}
    labels: list[Label] = []
    for index, label in enumerate(_texts(trace, x=trace["x"], y=trace["y"])):
        if label and _is_inside(points[[index]], x, y)[0]:
            position, offsets = positions[index], np.abs(points - points[index])
            beside = offsets[(offsets[:, 1] < label.depth) & (offsets[:, 0] > 0), 0]
            label = _inked(label, INK)
            if in_full:  # the screen cuts these too
                label = label.cut(max(beside.min(initial=x.length) - _AIR, _LEAST_ROOM))
            across = 0.5 + 0.5 * (("left" in position) - ("right" in position))
            down = 0.5 + 0.5 * (("top" in position) - ("bottom" in position))
            place = points[index] + (reach + _AIR) * (0.5 - np.array([across, down]))
            labels.append(
                clear_of(label.at(place[0], place[1], across, down), labels, panel_box(x, y))
            )
    return labels


def _bar_labels(spec: Spec, trace: Part, x: Axis, y: Axis) -> list[Label]:
    """A text that is to lie inside a bar, and is too long for it, is left out."""
    value, boxes = along(trace), _bar_boxes(trace, x, y)
    texts = _texts(trace, **{"x": trace["x"], "y": trace["y"], value: trace["lengths"]})
    sizes, fills = np.abs(boxes[:, 2:] - boxes[:, :2]), marker_colours(spec, trace)[0]
    position, labels = trace.get("textposition", "auto"), []
    upright = value == "y" and any(
        label and label.length > width for label, width in zip(texts, sizes[:, 0], strict=True)
    )
    for label, box, size, fill in zip(texts, boxes, sizes, fills, strict=True):
        if not label or not np.isfinite(box).all():
            continue
        middle = (box[:2] + box[2:]) / 2
        if position != "outside" and label.length + _AIR <= size[0] and label.size <= size[1]:
            labels.append(_inked(label, legible_on(fill)).at(*middle))
        elif position != "inside":
            label = replace(_inked(label, INK), upright=upright)
            if value == "x":
                back = box[2] < box[0]
                labels.append(label.at(box[2] + (-_AIR if back else _AIR), middle[1], back))
            else:
                up = box[1] <= box[3]
                labels.append(label.at(middle[0], box[1] + (-1 if up else 1), 0.5, up))
    return labels


def _cell_labels(spec: Spec, trace: Part, x: Axis, y: Axis) -> list[Label]:
    """None unless all fit, since a cell without its number would seem to mean something."""
    across, down = (axis(trace["spans"][axis.letter]) for axis in (x, y))
    width, height = (np.ptp(ends, axis=0).min() for ends in (across, down))
    labels, texts = [], each_of(trace.get("text"), len(trace["z"]))
    for z, text, colours, top in zip(
        np.asarray(trace["z"], float), texts, _cell_colours(spec, trace), down.mean(0), strict=True
    ):
        row = _texts(trace | {"text": text}, z=z)
        for label, colour, left in zip(row, colours, across.mean(0), strict=True):
            if label and colour[3]:
                if label.length + 0.5 > width or label.depth > height:
                    return []
                labels.append(_inked(label, legible_on(colour)).at(left, top))
    return labels

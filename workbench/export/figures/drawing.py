"""A whole figure, from its parts to the bytes of an SVG or PDF file."""

from workbench.base.errors import WorkbenchError
from workbench.export.figures.axes import Axis
from workbench.export.figures.canvas import Canvas, print_settings
from workbench.export.figures.colours import rgba
from workbench.export.figures.geometry import can_turn, resolved, turned
from workbench.export.figures.lettering import (
    missing_letters,
)
from workbench.export.figures.page import Page
from workbench.export.figures.spec import Spec
from workbench.export.figures.ticks import TICK, edge_of
from workbench.export.figures.traces import draw_trace, panel_box
from workbench.export.figures.vocabulary import check
from workbench.plots.style import LINE, MUTED


def printed(spec: Spec, kind: str, width: float, height: float | None) -> bytes:
    """A figure as SVG or PDF. The sizes are points."""
    check(spec)
    spec = resolved(spec)
    with print_settings():
        page = Page(spec, width, height)
        if page.crowded() and can_turn(spec):
            other = Page(turned(spec), width, height)
            page = page if other.crowded() else other
        page.check_room()
        if kind == "pdf" and (letters := missing_letters(page.labels)):
            raise WorkbenchError(
                f"The PDF's font, DejaVu Sans, lacks these characters: {letters[:20]}. "
                "Save the figure as SVG, which is shown with the fonts of your computer."
            )
        return _drawn(page).file(kind)


def _drawn(page: Page) -> Canvas:
    """Everything, from the back to the front."""
    layout = page.spec.layout
    canvas = Canvas(page.width, page.top, page.bottom)
    for x, y in page.panels:
        if "plot_bgcolor" in layout:
            canvas.boxes(panel_box(x, y), [rgba(layout["plot_bgcolor"])])
    _draw_layer(page, canvas, is_below=True)
    for x, y in page.panels:
        _draw_grid(page, canvas, x, y)
        _draw_grid(page, canvas, y, x)
    # Plotly's order, whatever the order of the traces.
    order = ["heatmap", "contour", "bar", "scatter"]
    for trace in sorted(page.traces, key=lambda trace: order.index(trace["type"])):
        draw_trace(canvas, page.spec, trace, *page.axes_of(trace))
    for axis in page.axes.values():
        _draw_axis(page, canvas, axis)
    _draw_layer(page, canvas, is_below=False)
    for note, label in zip(page.shown, page.annotations, strict=True):
        page.notes.draw_leader(canvas, note, label)
    for keys in (*page.bars.values(), page.keys):
        for mark in keys.marks:
            mark(canvas)
    for label in page.labels:
        canvas.write(label)
    return canvas


def _draw_layer(page: Page, canvas: Canvas, is_below: bool) -> None:
    for key, draw in (("images", page.notes.draw_image), ("shapes", page.notes.draw_shape)):
        for part in page.spec.layout[key]:
            if (part.get("layer") == "below") == is_below:
                draw(canvas, part)


def _draw_grid(page: Page, canvas: Canvas, axis: Axis, other: Axis) -> None:
    if not axis.is_visible or axis.has_cells:
        return
    rules = [(place, LINE, 0.4) for place in page.ticks[axis.name].places]
    rules *= bool(axis.layout.get("showgrid", True))
    if axis.layout.get("zeroline") and not axis.is_log and min(axis.ends) <= 0 <= max(axis.ends):
        rules.append((float(axis(0)), axis.layout.get("zerolinecolor", MUTED), 0.6))
    for place, colour, width in rules:
        _rule(canvas, axis, [place] * 2, [other.start, other.stop], colour, width)


def _draw_axis(page: Page, canvas: Canvas, axis: Axis) -> None:
    ticks = page.ticks[axis.name]
    for leader in ticks.leaders:
        canvas.line(leader[:, 0], leader[:, 1], MUTED, 0.3)
    is_bare = not axis.is_visible or not axis.layout.get("showticklabels", True)
    if axis.name not in page.numbered and (is_bare or axis.names):
        return
    edge, outwards = edge_of(axis, page.axes[axis.anchor])
    if not axis.has_cells:
        _rule(canvas, axis, [axis.start, axis.stop], [edge] * 2, MUTED, 0.5)
    for place in ticks.places:
        _rule(canvas, axis, [place] * 2, [edge, edge + outwards * TICK], MUTED, 0.5)


def _rule(
    canvas: Canvas, axis: Axis, along: list[float], across: list[float], colour: str, width: float
) -> None:
    x, y = (along, across) if axis.letter == "x" else (across, along)
    canvas.line(x, y, rgba(colour), width)

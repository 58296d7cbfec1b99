"""Marks lie where their axes say, text stays text, and what can't be drawn is refused."""

import re
from io import BytesIO

import numpy as np
import plotly.express as px
import plotly.graph_objects as go
import pytest
from plotly.subplots import make_subplots
from pypdf import PdfReader

from tests.export.figures.reading import MILLIMETRE, Drawing
from workbench import WorkbenchError
from workbench.export.figures import figure_file
from workbench.plots.matrix import heatmap, named_axis
from workbench.plots.style import data_uri, escape, figure

RED_TO_BLUE = [[0, "#ff0000"], [1, "#0000ff"]]
MANY = [f"class {number:03}" for number in range(100)]


def drawn(subject, *size):
    drawing = Drawing(figure_file(subject, "svg", *size))
    assert drawing.faults() == []
    return drawing


def values_at(drawing, places, axis, ticks):
    """Read places off an axis, by the middles of two of its numbers."""
    first, second = (drawing.text(words).centre[axis] for words in ticks)
    low, high = ticks.values()
    return low + (np.asarray(places) - first) / (second - first) * (high - low)


def matrix(values, rows, columns):
    trace = heatmap(values, "", RED_TO_BLUE, meta={"rows": rows, "columns": columns, "value": "η"})
    return figure([trace], xaxis=named_axis(columns), yaxis=named_axis(rows, rows=True))


@pytest.mark.parametrize(
    ("mode", "ends"),
    [
        ("group", [[0, 20], [-10, 0]]),
        ("stack", [[30, 50], [10, 20]]),
        ("relative", [[30, 50], [-10, 0]]),
    ],
)
def test_bars_end_at_their_values(mode, ends):
    bars = [
        go.Bar(x=["a", "b"], y=y, marker_color=c)
        for y, c in (([30, 20], "blue"), ([20, -10], "red"))
    ]
    drawing = drawn(go.Figure(bars, {"barmode": mode, "yaxis": {"dtick": 10}}))
    red = drawing.paths("fill: #ff0000")
    heights = [sorted(values_at(drawing, bar[[0, 2], 1], 1, {"0": 0, "30": 30})) for bar in red]
    np.testing.assert_allclose(heights, ends, atol=0.3)
    shift = red[0][:, 0].mean() - drawing.text("a").centre[0]
    assert (shift > 5) == (mode == "group")


def test_a_line_and_its_error_bars_on_a_logarithmic_axis():
    error = {"array": [30, 30, 30], "arrayminus": [10, 10, 10], "color": "blue", "width": 0}
    line = go.Scatter(
        x=[1, 30, 1000], y=[20, 70, 40], error_y=error, mode="lines", line_color="red"
    )
    drawing = drawn(go.Figure(line, {"xaxis": {"type": "log"}}))
    (points,), (whiskers,) = drawing.paths("stroke: #ff0000"), drawing.paths("stroke: #0000ff")
    exponents = values_at(drawing, points[:, 0], 0, {"1": 0, "1000": 3})
    np.testing.assert_allclose(10**exponents, [1, 30, 1000], rtol=0.02)
    ends = values_at(drawing, whiskers[:, 1], 1, {"20": 20, "80": 80})
    np.testing.assert_allclose(ends, [10, 50, 60, 100, 30, 70], atol=0.5)


def test_areas_are_stacked_and_a_shape_widens_the_range():
    areas = [go.Scatter(y=[2, 4], stackgroup="a", fillcolor=colour) for colour in ("blue", "red")]
    drawing = drawn(go.Figure(areas, {"yaxis": {"dtick": 2}}).add_hline(12))
    heights = values_at(drawing, drawing.paths("fill: #ff0000")[0][:, 1], 1, {"2": 2, "12": 12})
    np.testing.assert_allclose(heights, [4, 8, 4, 2], atol=0.1)


def test_marks_are_cut_at_the_ends_of_the_range_and_nowhere_else():
    drawing = drawn(go.Figure(go.Bar(y=[50, -50]), {"yaxis": {"range": [-10, 30], "dtick": 10}}))
    (clip,) = drawing.root.iterfind(".//{*}clipPath/{*}rect")
    top, height = float(clip.get("y")), float(clip.get("height"))
    ends = values_at(drawing, [top, top + height], 1, {"10": 10, "30": 30})
    np.testing.assert_allclose(ends, [30, -10], atol=0.2)


def test_a_contour_runs_where_the_values_cross_its_level():
    levels = {"start": 0, "end": 0, "size": 1, "coloring": "none"}
    ramp = go.Contour(x=[0, 40], y=[0, 1], z=[[-1, 3], [-1, 3]], contours=levels, line_color="red")
    drawing = drawn(go.Figure(ramp))
    (line,) = drawing.paths("stroke: #ff0000")
    np.testing.assert_allclose(
        values_at(drawing, line[:, 0], 0, {"20": 20, "40": 40}), 10, atol=0.2
    )


def test_a_cell_lies_at_its_rows_and_columns_names():
    values = np.zeros((3, 2))
    values[0, 1] = 1
    drawing = drawn(matrix(values, ["top", "middle", "bottom"], ["left", "right"]))
    (cell,) = drawing.paths("fill: #0000ff")
    named = drawing.text("right").centre[0], drawing.text("top").centre[1]
    np.testing.assert_allclose(cell.mean(axis=0), named, atol=1.5)
    ((bar, _),) = drawing.pictures()
    assert bar[0, [0, -1]].tolist() == [[255, 0, 0], [0, 0, 255]]
    assert "η" in drawing.words


def test_a_hundred_classes_against_themselves_are_all_named_and_numbered():
    values = np.zeros((100, 100))
    values[9, 79] = 1
    drawing = drawn(matrix(values, MANY, MANY))
    assert {f"{name} ({number})" for number, name in enumerate(MANY, 1)} <= {*drawing.words}
    pixels, box = next(drawing.pictures())
    share = (np.argwhere(pixels[..., 2]).mean(axis=0) + 0.5) / pixels.shape[:2]
    named = drawing.text("80").centre[0], drawing.text("class 009 (10)").centre[1]
    np.testing.assert_allclose(box[:2] + share[::-1] * (box[2:] - box[:2]), named, atol=1)


def test_a_hundred_named_bars_are_turned():
    lengths, colours = np.arange(100), ["red" if name == "class 070" else "blue" for name in MANY]
    drawing = drawn(go.Figure(go.Bar(x=MANY, y=lengths, marker_color=colours)))
    assert [text.words for text in sorted(drawing.texts, key=lambda t: t.box[1])][:100] == MANY
    (bar,) = drawing.paths("fill: #ff0000")
    assert bar[:, 1].mean() == pytest.approx(drawing.text("class 070").centre[1], abs=1)
    assert values_at(drawing, bar[:, 0].max(), 0, {"0": 0, "100": 100}) == pytest.approx(70, abs=1)


def test_panels_with_too_many_columns_list_them_in_order():
    panels = make_subplots(1, 2)
    for column in (1, 2):
        panels.add_heatmap(z=np.ones((2, 40)), x=MANY[:40], row=1, col=column)
    assert f"From the left: {', '.join(MANY[:40])}" in " ".join(drawn(panels).words)


@pytest.mark.parametrize("rows", [[20, 0], [0, 20]])
def test_a_photograph_is_upright_and_keeps_its_shape(rows):
    photograph = np.zeros((20, 40, 3), np.uint8)
    photograph[:5, :5] = 255
    image = {"source": data_uri(photograph, lossless=True), "xref": "x", "yref": "y"}
    image |= {"x": 0, "y": rows[1], "sizex": 40, "sizey": 20, "sizing": "stretch"}
    box = {"type": "rect", "x0": 0, "x1": 10, "y0": 0, "y1": 5, "line": {"color": "red"}}
    axes = {"xaxis": {"range": [0, 40]}, "yaxis": {"range": rows, "scaleanchor": "x"}}
    drawing = drawn(figure(images=[image], shapes=[box], **axes))
    ((pixels, (left, top, right, bottom)),) = drawing.pictures()
    np.testing.assert_array_equal(pixels, photograph)
    assert right - left == pytest.approx(2 * (bottom - top))
    down = (drawing.paths("stroke: #ff0000")[0][:, 1] - top) / (bottom - top)
    assert [down.min(), down.max()] == pytest.approx([0, 0.25] if rows[0] else [0.75, 1], abs=1e-4)


def test_dots_that_name_their_class_on_hover_get_a_legend():
    dots = go.Scatter(x=[1, 2, 3], y=[1, 2, 3], mode="markers", text=["cow", "sky", "cow"])
    drawing = drawn(go.Figure(dots.update(marker_color=["red", "blue", "red"])))
    patch = drawing.paths("fill: #0000ff")[-1].mean(axis=0)
    np.testing.assert_allclose(patch, drawing.text("sky").box[:2] + np.array([-5, 3]), atol=2)


def test_names_at_one_point_move_apart():
    note = {"x": 1, "y": 1, "showarrow": False}
    notes = [note | {"text": name} for name in MANY[:8]]
    drawing = drawn(go.Figure(go.Scatter(x=[0, 2], y=[0, 2]), {"annotations": notes}))
    assert {*MANY[:8]} <= {*drawing.words}


def test_a_grid_of_panels_has_room_for_each_ones_titles():
    grid = make_subplots(
        2, 2, subplot_titles=[*"ABCD"], horizontal_spacing=0.01, vertical_spacing=0.01
    )
    for number in range(4):
        grid.add_scatter(y=[0, 10 ** (2 * number)], row=1 + number // 2, col=1 + number % 2)
    words = drawn(grid.update_xaxes(title="step").update_yaxes(title="loss")).words
    assert (words.count("step"), words.count("loss")) == (4, 4)


def test_users_text_is_literal_and_our_tags_are_honoured():
    name = "$x^2$ <b>&amp; %{y} <script>fin\x00"
    title = "<b>Bold</b> K<sub>2</sub><br>next"
    subject = figure([{"type": "bar", "y": [escape(name)], "x": [1], "orientation": "h"}])
    subject.update_layout(xaxis={"title": {"text": title}})
    drawing = drawn(subject, "page")
    assert name.replace("\x00", " ") in drawing.words
    assert "700" in drawing.text("Bold").style
    assert drawing.text(" K").box[3] < drawing.text("2").box[3] < drawing.text("next").box[1]
    (page,) = PdfReader(BytesIO(figure_file(subject, "pdf", "page"))).pages
    assert name[:-1] in page.extract_text()


@pytest.mark.parametrize(("width", "millimetres"), [("column", 89), ("page", 183), (120.5, 120.5)])
def test_a_pdf_has_its_size_and_embeds_truetype(width, millimetres):
    content = figure_file(px.line(y=[1, 2], title="χ² ψ"), "pdf", width, height=60)
    (page,) = PdfReader(BytesIO(content)).pages
    assert np.array(page.mediabox[2:], float) / MILLIMETRE == pytest.approx([millimetres, 60])
    fonts = [each["/DescendantFonts"][0] for each in page["/Resources"]["/Font"].values()]
    assert {"/FontFile2" in font["/FontDescriptor"] for font in fonts} == {True}
    sizes = set()
    assert "χ² ψ" in page.extract_text(
        visitor_text=lambda *run: run[0].strip() and sizes.add(run[4])
    )
    assert sizes == {6, 7, 8}


def test_letters_that_the_font_lacks_stay_text_in_svg_and_are_refused_in_pdf(recwarn):
    bars = go.Figure(go.Bar(x=["猫", "dog"], y=[1, 2]))
    assert "猫" in Drawing(figure_file(bars, "svg")).words
    assert not recwarn.list
    with pytest.raises(
        WorkbenchError, match=r"lacks these characters: 猫\. Save the figure as SVG"
    ):
        figure_file(bars, "pdf")


@pytest.mark.parametrize(
    ("trace", "layout", "named"),
    [
        ({"type": "box"}, {}, "a trace of type box"),
        ({"type": "contour", "z": [[1, 2], [3, 4]]}, {}, "contours that are filled"),
        ({"line": {"shape": "spline"}}, {}, "scatter.line.shape = 'spline'"),
        ({"marker": {"symbol": ["circle", "hexagon"]}}, {}, "symbol = 'hexagon'"),
        ({"error_y": {"type": "percent", "value": 5}}, {}, "scatter.error_y"),
        ({"fill": "tozeroy", "line": {"shape": "hv"}}, {}, "an area under steps"),
        ({"x": ["2024-01-01", "2024-03-01"]}, {}, "an axis of dates"),
        ({}, {"yaxis2": {"overlaying": "y"}}, "layout.yaxis2.overlaying"),
        ({}, {"yaxis": {"tickformat": "$.2s"}}, "the number format '$.2s'"),
        ({}, {"annotations": [{"text": "look"}]}, "an arrowhead"),
        ({}, {"images": [{"source": "logo.png"}]}, "an image that is a link"),
        ({}, {"title": {"text": "<s>old</s>"}}, "the tag <s>"),
    ],
)
def test_what_would_go_missing_is_refused_by_name(trace, layout, named):
    with pytest.raises(WorkbenchError, match=re.escape(named)):
        figure_file(figure([{"y": [1, 2]} | trace], **layout), "svg")


def test_a_size_that_is_too_small_is_refused_with_one_that_works():
    tall = matrix(np.ones((40, 2)), MANY[:40], ["a", "b"])
    with pytest.raises(WorkbenchError, match="To name every row") as refusal:
        figure_file(tall, "svg", height=60)
    drawing = drawn(tall, "column", int(re.search(r"(\d+) mm", str(refusal.value))[1]))
    assert {*MANY[:40]} <= {*drawing.words}
    notes = [{"x": n // 10, "y": n % 10, "showarrow": False, "text": MANY[n]} for n in range(100)]
    crowded = go.Figure(go.Scatter(y=[0, 9]), {"annotations": notes})
    with pytest.raises(WorkbenchError, match=r'would overlap at 89 mm\. Use width="page"'):
        figure_file(crowded, "svg")
    assert {*MANY} <= {*drawn(crowded, "page").words}

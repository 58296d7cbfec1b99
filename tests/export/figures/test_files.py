"""Saving, the table that is derived from traces, and the manual's page."""

import csv
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib
import numpy as np
import plotly.graph_objects as go
import pytest

from workbench import WorkbenchError
from workbench.export.figures import figure_file, figure_table, save_figure
from workbench.plots.style import escape, figure, notice

BARS = go.Figure(go.Bar(x=["sky", "cow"], y=np.array([3.0, 1.0])))


def rows_of(subject):
    return list(csv.reader(figure_file(subject, "csv").decode().splitlines()))


def test_the_manuals_code(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs" / "figures.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), names)
    assert {path.name for path in tmp_path.iterdir()} == {*re.findall(r'"(\w+\.\w{3})"', manual)}
    assert len(names["table"]) == len(Path("confusion.csv").read_bytes().splitlines()) - 1
    assert Path("views.csv").read_bytes() == b"view,share\nRNA,0.62\nCNV,0.38\n"


def test_the_bytes_depend_on_the_figure_alone(monkeypatch):
    """Not on the thread, the date, the user's Matplotlib style or the way through JSON."""
    kinds = ["svg", "pdf"] * 2
    first = [figure_file(BARS, kind) for kind in kinds[:2]]
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    with matplotlib.rc_context({"font.family": "serif", "savefig.bbox": "tight"}):
        with ThreadPoolExecutor(4) as threads:
            assert list(threads.map(figure_file, [BARS.to_json()] * 4, kinds)) == first * 2
        assert matplotlib.rcParams["font.family"] == ["serif"]


def test_matplotlib_waits_until_something_is_drawn():
    script = "import sys, workbench.export.figures; sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_file_is_replaced_only_when_asked(tmp_path):
    path = tmp_path / "new" / "bars.SVG"
    save_figure(BARS, path)
    assert path.read_bytes() == figure_file(BARS, "svg")
    with pytest.raises(WorkbenchError, match="overwrite=True"):
        save_figure(BARS, path, "page")
    with pytest.raises(WorkbenchError, match="type box"):
        save_figure(go.Figure(go.Box(y=[1])), path, overwrite=True)
    assert path.read_bytes() == figure_file(BARS, "svg")
    save_figure(BARS, path, "page", overwrite=True)
    assert path.read_bytes() == figure_file(BARS, "svg", "page")
    with pytest.raises(WorkbenchError, match="can't be written"):
        save_figure(BARS, path / "below.svg")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"path": "bars.png"}, "must end in .svg, .pdf or .csv"),
        ({"width": "wide"}, 'width must be "column", "page" or 30 to 2,000 millimetres'),
        ({"width": 3.5}, "not 3.5"),
        ({"height": float("nan")}, "height must be"),
        ({"figure": "bars"}, "not a figure's to_json"),
        ({"figure": [1, 2]}, "not a list"),
    ],
)
def test_bad_arguments_write_nothing(changes, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(WorkbenchError, match=message):
        save_figure(**{"figure": BARS, "path": "bars.pdf"} | changes)
    assert not any(tmp_path.iterdir())


def test_points_are_listed_by_series_under_the_axes_titles():
    error = {"array": [0.5], "arrayminus": [0.25]}
    traces = [
        {"name": escape("=a<b"), "x": [1], "y": [2.0], "error_y": error},
        {"name": "b", "x": np.array([0, np.nan, 1]), "y": np.array([1 / 3, np.nan, 0.1 + 0.2])},
        {"name": "hidden", "y": [9], "visible": False},
        {"x": [0, 1], "y": [0, 1], "hoverinfo": "skip"},
    ]
    across = {"title": {"text": "kernel"}, "tickvals": [0, 1], "ticktext": ["R&amp;D", "sift"]}
    assert rows_of(figure(traces, xaxis=across, yaxis={"title": {"text": "<b>gain</b>"}})) == [
        ["series", "kernel", "gain", "gain, low", "gain, high"],
        ["'=a<b", "sift", "2.0", "1.75", "2.5"],
        ["b", "R&D", repr(1 / 3), "", ""],
        ["b", "sift", repr(0.1 + 0.2), "", ""],
    ]


def test_cells_are_listed_by_their_full_names():
    meta = {"rows": ["<a>", "b"], "columns": ["c", "d"], "value": "share"}
    cells = {"type": "heatmap", "z": np.float32([[0.1, np.nan], [0.3, 0.7]]), "meta": meta}
    assert rows_of(figure([cells], yaxis={"title": {"text": "true"}})) == [
        ["true", "column", "share"],
        ["<a>", "c", "0.1"],
        ["b", "c", "0.3"],
        ["b", "d", "0.7"],
    ]


def test_a_figure_without_data():
    assert figure_table(notice("Nothing is <on>.")).to_dict("list") == {
        "note": ["Nothing is <on>."]
    }
    with pytest.raises(WorkbenchError, match="no data"):
        figure_table(go.Figure())

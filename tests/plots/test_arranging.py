"""Sorted and searched heatmaps keep every value with its names."""

import json

import numpy as np
import pytest

from workbench import Study, WorkbenchError, ablate
from workbench.inspection.selection import Selection
from workbench.plots.arranging import arranged, heatmap_orders
from workbench.plots.confusion import confusion_figure
from workbench.plots.context import counts_figure
from workbench.plots.effects import gain_matrix_figure
from workbench.plots.matrix import heatmap, named_axis
from workbench.plots.style import SEQUENTIAL, figure, notice
from workbench.plots.weights import (
    class_weights_figure,
    kernel_totals_figure,
    point_weights_figure,
)
from workbench.ui.panes import FigurePane


@pytest.fixture(scope="module")
def scenes():
    return Study("scenes").run()


def matrix(values, rows, columns):
    trace = heatmap(np.array(values), "", SEQUENTIAL, meta={"rows": rows, "columns": columns})
    return figure([trace], xaxis=named_axis(columns), yaxis=named_axis(rows, rows=True))


def cells(drawn):
    return {
        (place, row, column): np.nan_to_num(float(trace.z[i][j]))
        for place, trace in enumerate(drawn.data)
        for i, row in enumerate(trace.meta["rows"])
        for j, column in enumerate(trace.meta["columns"])
    }


def test_every_order_keeps_each_value_with_its_names(scenes):
    gains = gain_matrix_figure(ablate(Study("digits"), kernels="ink,rows", n_train=5))
    assert arranged(gains, search="7").data[0].meta["columns"] == ["7"]
    for drawn in (
        gains,
        *(f(scenes) for f in (counts_figure, confusion_figure, class_weights_figure)),
    ):
        orders = heatmap_orders(drawn)
        assert len(orders) > 3
        for order in orders:
            assert cells(arranged(drawn, order)) == cells(drawn), order


def test_names_are_in_natural_order_and_stay_text():
    drawn = arranged(matrix(np.eye(4)[:, :2], ["c10", "<b>", "C2", "a"], ["x", "y"]), "name")
    assert drawn.data[0].meta["rows"] == ["<b>", "a", "C2", "c10"]
    assert drawn.layout.yaxis.ticktext[0] == "&lt;b&gt;"


def test_orders_by_value():
    rows = ["a", "b", "c", "d"]
    tall = matrix([[1, 9], [8, 1], [2, 8], [9, 2]], rows, ["x", "y"])
    assert arranged(tall, "by x").data[0].meta["rows"] == ["d", "b", "c", "a"]
    alike = arranged(tall, "alike").data[0].meta["rows"]
    assert {*alike[:2]} in ({"a", "c"}, {"b", "d"})
    meta = arranged(matrix(np.diag([3, 1, 4, 2]), rows, rows), "diagonal").data[0].meta
    assert meta["rows"] == meta["columns"] == ["b", "d", "a", "c"]


def test_a_search_puts_the_strongest_columns_first_and_the_frame_follows(scenes):
    sky, grass = map(scenes.classes.index, ("sky", "grass"))
    whole = counts_figure(scenes, pair=(sky, grass))
    found = arranged(whole, search=" SKY ,")
    (trace,), (frame,) = found.data, found.layout.shapes
    assert trace.meta["rows"] == ["sky"]
    assert trace.z[0].tolist() == sorted(whole.data[0].z[sky], reverse=True)
    assert (frame.y0, frame.x0) == (-0.5, trace.meta["columns"].index("grass") - 0.5)
    assert not arranged(whole, search="grass").layout.shapes
    assert not arranged(whole, search="zebra").data


def test_a_class_takes_its_band_of_points_along(scenes):
    whole = point_weights_figure(scenes)
    (trace,) = arranged(whole, "name", search="sky,grass").data
    items, edges = trace.customdata[:, 0], np.array(trace.y)
    names = np.array(scenes.classes)[scenes.samples.items.labels[items]]
    assert names.tolist() == np.where(edges[1:] <= 0.5, "grass", "sky").tolist()
    weights = dict(zip(whole.data[0].customdata[:, 0], whole.data[0].z.tolist(), strict=True))
    assert trace.z.tolist() == [weights[item] for item in items]


def test_what_cannot_be_sorted_is_refused(scenes):
    assert heatmap_orders(kernel_totals_figure(scenes)) == {}
    with pytest.raises(WorkbenchError, match="Only a heatmap"):
        arranged(kernel_totals_figure(scenes))
    with pytest.raises(WorkbenchError, match="order must be one of listed"):
        arranged(counts_figure(scenes), "size")


def test_the_classes_are_sorted_however_many_kernels_there_are(scenes):
    sky = scenes.classes.index("sky")
    drawn = class_weights_figure(scenes, selection=Selection(label=sky))
    found = arranged(matrix(np.eye(2, 5), ["sky", "sand"], list("abcde")), "by b", "s")
    assert found.data[0].meta["rows"] == ["sand", "sky"]
    (frame,) = arranged(drawn, "by color", "sky").layout.shapes
    assert (frame.x0, frame.x1, frame.y0) == (-0.5, len(scenes.kernels) - 0.5, -0.5)


def test_a_pane_forgets_its_search_when_the_browser_does(scenes):
    pane, counts = FigurePane(), counts_figure(scenes)
    pane.show(counts)
    pane.act("approach", [True, False])
    for interrupt in (pane.clear, lambda: pane.show(notice("Scoring…"))):
        pane.act("arrange", {"order": "name", "search": "sky"})
        assert json.loads(pane.content["figure"])["data"][0]["meta"]["rows"] == ["sky"]
        interrupt()
        pane.show(counts)
        assert json.loads(pane.content["figure"])["data"][0]["meta"]["rows"] == list(scenes.classes)

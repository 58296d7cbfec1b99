"""Weights and explanations by kernel and by group, in Python, in figures and in the app."""

import json

import numpy as np
import pandas as pd
import pytest

from tests.plots.screen import on_screen
from workbench import State, Study, WorkbenchError, dataset_from_arrays, explain
from workbench.inspection.weights import class_weights, kernel_totals, point_weights
from workbench.plots import weights as plots
from workbench.plots.why import evidence_figure, support_figure
from workbench.ui.explore import WeightsView
from workbench.ui.why import WhyPanel

VIEWS = ["genes", "genes:of a long name 1", "genes:of a long name 2", "<b>x</b>"]
KINDS = ["linear", "gaussian", "cosine"]
KERNELS = [f"{view}:{kind}" for view in VIEWS for kind in KINDS]


@pytest.fixture
def table():
    rng, labels = np.random.default_rng(0), np.arange(60) % 3
    views = {name: rng.normal(size=(60, 4)) + np.eye(4)[labels] for name in VIEWS}
    return dataset_from_arrays(views, labels)


def assert_sums(by_group, by_kernel):
    """Both have the kernels or groups along their last axis."""
    assert list(by_group.T.index) == VIEWS
    parts = by_kernel.to_numpy().reshape(*by_kernel.shape[:-1], len(VIEWS), len(KINDS))
    np.testing.assert_allclose(by_group, parts.sum(axis=-1), atol=1e-5)


@pytest.mark.parametrize("model", ["skm", "mklmnn"])
def test_a_group_is_the_sum_of_its_kernels(table, model):
    result = Study(table).run(model=model, kernels=KERNELS)
    for weights in (point_weights, class_weights, kernel_totals):
        assert_sums(weights(result, level="groups"), weights(result, level="kernels"))
        assert weights(result).equals(weights(result, level="groups"))
    assert_sums(
        class_weights(result, True, level="groups"), class_weights(result, True, level="kernels")
    )
    whole, split = explain(result, 50, level="groups"), explain(result, 50, level="kernels")
    assert_sums(whole.evidence, split.evidence)
    if whole.is_vote:
        assert_sums(whole.distances, split.distances)
    else:
        assert_sums(whole.decision().terms, split.decision().terms)
        assert whole.decision().value == pytest.approx(split.decision().value)
        assert len(support_figure(whole).data) == len(support_figure(split).data) - 8
    assert whole.evidence.idxmax() in whole.summary
    assert not any(kind in whole.summary for kind in KINDS)
    assert list(evidence_figure(whole).data[0].x) == whole.evidence.tolist()


def test_no_kernel_has_no_group_and_a_mistaken_level_is_named(table):
    result = Study(table).run(kernels="", allow_no_kernel=True)
    pd.testing.assert_series_equal(kernel_totals(result, level="groups"), kernel_totals(result))
    assert class_weights(result, level="groups").columns.empty
    with pytest.raises(WorkbenchError, match="'kernels' or 'groups', not 'views'"):
        explain(result, 0, level="views")


def test_ticks_name_the_views_or_else_the_kinds(table):
    study = Study(table)
    result = study.run(kernels=KERNELS)
    axis = plots.class_weights_figure(result, level="kernels").layout.xaxis
    assert list(axis.tickvals) == [1, 4, 7, 10]
    assert list(axis.ticktext) == ["genes", "genes:…ame 1", "genes:…ame 2", "&lt;b&gt;x&lt;/b&gt;"]
    figure = plots.kernel_totals_figure(result, level="kernels")
    (bars,) = figure.data
    np.testing.assert_allclose(bars.x, kernel_totals(result, level="kernels"))
    np.testing.assert_allclose((bars.x + bars.base)[2::3], kernel_totals(result, level="groups"))
    assert all(kind in figure.layout.annotations[-1].text for kind in KINDS)
    assert "<b>" not in on_screen(figure)

    def ticks(*kernels):
        return list(
            plots.kernel_totals_figure(
                study.run(kernels=kernels), level="kernels"
            ).layout.yaxis.ticktext
        )

    assert ticks(*KERNELS[3:6]) == KINDS
    assert ticks("genes:linear", f"{VIEWS[1]}:cosine") == ["genes:linear", "genes…me 1:cosine"]


def test_the_app_starts_on_views_and_offers_kernels_if_they_differ(table):
    state = State(table, kernels=KERNELS)
    weights, panel = WeightsView(state), WhyPanel(state)

    def columns():
        state.wait()
        drawn = json.loads(weights.figures["classes"].content["figure"])["data"][0]
        return len(drawn["text"][0]), len(panel.explanation.evidence)

    state.wait()
    state.select_item(50)
    assert columns() == (4, 4)
    assert weights.levels.visible
    assert "Views" in panel.top.content["html"]
    assert f"{VIEWS[2]}: 1" in weights.figures["points"].act(
        "hover", {"x": 2, "z": 1, "customdata": 0}
    )
    weights.levels.act("level", "kernels")
    panel.top.act("level", "kernels")
    assert columns() == (12, 12)
    state.request(kernels=KERNELS[::3])
    assert columns() == (4, 4)
    assert not weights.levels.visible
    assert "Views" not in panel.top.content["html"]


def test_white_stands_for_no_weight_and_not_for_the_least(table):
    result = Study(table).run(kernels=KERNELS)
    (cells,) = plots.class_weights_figure(result).data
    assert (cells.zmin, cells.zmax) == (0, class_weights(result, True).to_numpy().max())

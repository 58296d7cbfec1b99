import json

import numpy as np
import pytest

from workbench import dataset_from_arrays
from workbench.experiments.curves import COSTS
from workbench.ui.curves import CurvesPage
from workbench.ui.state import State

TAG = "<img src=x onerror=alert(1)>"


def table(seed):
    rng, labels = np.random.default_rng(seed), np.arange(48) % 3
    views = {name: rng.normal(size=(48, 2)) + labels[:, None] for name in ("left", "right")}
    return dataset_from_arrays(views, np.array(["a", "b", TAG])[labels])


@pytest.fixture
def page():
    state = State(table(0), C=10)
    state.wait()
    page = CurvesPage(state)
    page.controls.act("run", None)
    state.wait()
    return page


def traces(pane):
    return json.loads(pane.content["figure"])["data"]


def test_a_click_loads_a_run_and_the_curves_stay(page):
    assert page.path.content["facts"]["points"] == len(COSTS)
    low = traces(page.accuracy)[1]
    page.accuracy.act("click", {"customdata": low["customdata"][1]})
    result = page.state.wait()
    assert (result.settings.n_train, result.settings.C) == (10, 0.1)
    assert result.metrics["accuracy"] == pytest.approx(low["y"][1])
    assert "settings have changed" in page.controls.content["html"]
    assert traces(page.accuracy)[1] == low


def test_the_views_follow_the_selected_class_and_the_switches(page):
    before = traces(page.det)
    other = int(page.det.content["facts"]["label"] == 0)
    page.weights.act("click", {"y": other})
    assert page.state.label == page.path.content["facts"]["label"] == other
    assert traces(page.det) != before
    assert TAG not in page.det_tools.content["html"]
    page.weight_tools.act("sparsity", True)
    assert set(np.ravel([each["z"] for each in traces(page.weights)])) <= {0, 1}


def test_other_data_clear_the_page(page):
    page.state.open(table(1))
    page.state.wait()
    assert page.drawn is None
    assert "Drawn for" not in page.controls.content["html"]


def test_no_kernel_is_a_plain_message(page):
    page.state.request(kernels="")
    page.controls.act("run", None)
    page.state.wait()
    assert "No kernel is selected" in page.controls.content["html"]


def test_there_is_nothing_to_draw_without_data():
    assert "disabled" in CurvesPage(State()).controls.content["html"]


def test_the_roc_curves_follow_the_run_and_the_class_unasked():
    state = State(table(0))
    page = CurvesPage(state)
    roc, steps = page.roc.figures.values()
    for kernels in ("left,right", "left"):
        state.request(kernels=kernels)
        scores = state.wait().class_scores()
        assert traces(roc)[-1]["y"] == pytest.approx(scores["accuracy"].tolist())
        assert (
            f"{100 * state.settled.metrics['mcc']:.1f}" in page.class_scores.table.content["html"]
        )
    steps.act("click", {"customdata": 2})
    state.wait()
    assert state.label == 2
    assert traces(roc)[-1]["customdata"] == [2]
    assert TAG not in page.roc.top.content["html"] + page.class_scores.table.content["html"]
    assert page.drawn is None

"""The Validate page, and folds on the Compare and Ablate pages."""

import numpy as np
import pytest

from tests.experiments.tables import planted
from workbench import State, compare, cross_validate, dataset_from_arrays
from workbench.ui.ablate import AblatePage
from workbench.ui.compare import ComparePage
from workbench.ui.validate import ValidatePage

TAG = "<img src=x>"


@pytest.fixture
def state():
    table = planted().dataset
    views = {TAG: table.views["noise"].values, "signal": table.views["signal"].values}
    state = State(dataset_from_arrays(views, np.array(["a", TAG])[table.labels]), auto_tune="C")
    state.wait()
    yield state
    state.close()


def html(pane):
    return pane.content["html"]


def run(page, name, folds="2"):
    page.controls.act("folds", folds)
    page.controls.act("run", name)
    page.state.wait()
    return page.found.get(name)


def test_each_fold_chooses_again_what_the_run_chose(state):
    assert state.settled.settings.auto_tune == ""
    page = ValidatePage(state)
    found, section = run(page, "scores", "2x2"), page.sections["scores"]
    expected = cross_validate(state.study, cv="2x2", auto_tune="C")
    assert found.choices().equals(expected.choices())
    assert f"{100 * expected.metrics['accuracy']:.1f}" in html(section.scores)
    assert "&lt;img" in html(section.classes)
    assert TAG not in section.weights.content["figure"] + section.roc.content["figure"]
    assert "auto_tune='C'" in section.downloads.python
    assert "changed since" not in html(page.controls)
    state.switch("signal", False)
    assert "changed since" in html(page.controls)


def test_faulty_folds_are_named_and_other_data_clears_the_page(state):
    page = ValidatePage(state)
    assert run(page, "scores", "one") is None
    assert "at least 2 folds" in html(page.controls)
    assert run(page, "scores", "61") is None
    assert "too few for 61 folds" in html(page.controls)
    run(page, "scores")
    assert page.sections["scores"].body.visible
    state.open(planted(seed=1), auto_tune="")
    state.wait()
    assert not page.found
    assert not page.sections["scores"].body.visible


def test_a_cancelled_run_offers_no_download(state):
    page = ValidatePage(state)
    page.controls.act("run", "leaderboard")
    page.controls.act("cancel", None)
    state.wait()
    assert "stopped early" in html(page.controls)
    assert page.sections["leaderboard"].downloads.python == ""


def test_the_leaderboard_follows_its_metric_and_loads_a_learner(state):
    state.request(C=1)
    page = ValidatePage(state)
    board, section = run(page, "leaderboard"), page.sections["leaderboard"]
    section.table.act("metric", "mcc")
    assert f"{100 * board.scores().loc['tuned-svc', 'mcc']:.1f}" in html(section.table)
    section.table.act("load", list(board.entries).index("cka"))
    assert state.wait().settings.model == "cka"


def test_compare_and_ablate_on_folds(state):
    comparing, ablating = ComparePage(state), AblatePage(state)
    ablating.controls.act("folds", "5")
    ablating.controls.act("run", None)
    state.wait()
    state.switch("signal", False)
    state.wait()
    comparing.chooser.act("folds", "5")
    state.wait()
    a, b = (
        cross_validate(state.study, cv=5, auto_tune="C", kernels=k)
        for k in ([TAG, "signal"], [TAG])
    )
    assert comparing.on_folds.scores().equals(compare(a, b).scores())
    assert "5 stratified folds" in html(comparing.scores)
    lost = ablating.ablation.importance().loc["signal", "leave_one_out"]
    assert lost == pytest.approx(a.metrics["accuracy"] - b.metrics["accuracy"])
    comparing.chooser.act("folds", "")
    state.wait()
    assert comparing.on_folds is None
    assert "from resampling" in html(comparing.scores)

import html
import re

import numpy as np
import pytest

from tests.ui.conftest import shown
from workbench import run_sweep
from workbench.ui.ablate import AblatePage
from workbench.ui.access import Access
from workbench.ui.compare import ComparePage
from workbench.ui.exports import ExportPanel
from workbench.ui.state import RUNS_REMEMBERED, State

TAG = "<img src=x onerror=alert(1)>"


@pytest.fixture
def state(tmp_path):
    rng, labels = np.random.default_rng(0), np.arange(120) % 3
    views = {
        "left": rng.normal(size=(120, 2)) + 3 * (labels == 0)[:, None],
        "right": rng.normal(size=(120, 2)) + 3 * (labels == 2)[:, None],
    }
    np.savez(tmp_path / "views.npz", labels=np.array(["a", "b", TAG])[labels], **views)
    state = State(str(tmp_path / "views.npz"))
    state.wait()
    return state


def retrain(state, **changes):
    state.request(**changes)
    return state.wait()


def downloaded(state, pane, value):
    files = []
    pane.download = lambda name, content: files.append(content)
    pane.act("download", value)
    state.wait()
    return files[0] if files else None


def compared(page):
    page.state.wait()
    return page.comparison.a.settings, page.comparison.b.settings


def test_compare_follows_the_runs_until_others_are_chosen_or_pinned(state):
    page, first = ComparePage(state), state.settings
    assert "Change a cue" in shown(page.chooser)
    second = retrain(state, kernels="left").settings
    assert compared(page) == (first, second)
    third = retrain(state, kernels="right").settings
    assert compared(page) == (second, third)
    page.chooser.act("choose", "a", 0)
    assert compared(page) == (first, third)
    page.chooser.act("pin", True)
    for cost in range(1, RUNS_REMEMBERED + 2):
        last = retrain(state, C=cost).settings
    assert len(state.history) == RUNS_REMEMBERED
    assert compared(page) == (first, last)


def test_a_broken_item_opens_in_run_b_and_the_pair_stays(state):
    page = ComparePage(state)
    worse = retrain(state, kernels="left")
    retrain(state, kernels="right")
    page.chooser.act("choose", "a", 0)
    page.chooser.act("choose", "b", 1)
    pair, gallery = compared(page), page.galleries[1]
    assert html.escape(TAG) in shown(gallery.pane)
    index = page.comparison.broken().index[0]
    gallery.pane.act("open", index)
    assert state.result is worse
    assert worse.samples.items.origins[state.item] == index
    assert compared(page) == pair


def test_an_ablation_fills_in_names_the_class_and_loads_a_row(state):
    page, filled = AblatePage(state), []
    page.matrix.param.watch(lambda event: filled.append(event.new["facts"]["done"]), "content")
    page.controls.act("run", None)
    state.wait()
    assert sorted(set(filled)) == [1, 2, 3, 4]
    page.effects.answer.act("player", "right")
    scores = page.ablation.class_table()
    best = (scores.loc["left + right"] - scores.loc["left"]).idxmax()
    assert f"other cues: <b>{html.escape(best)}</b>, +" in shown(page.effects.answer)
    page.matrix.act("load", 2)
    assert state.wait().metrics == page.ablation.table().loc["right"].to_dict()


def test_an_unticked_cue_stays_on(state):
    page = AblatePage(state)
    page.controls.act("vary", "left", False)
    page.controls.act("run", None)
    state.wait()
    assert page.ablation.study.shorten(page.ablation.settings_of(1)) == ("left",)


def test_a_sweep_opens_by_path_or_upload_and_a_row_loads_its_run(state, tmp_path):
    (tmp_path / "sweep.yaml").write_text("data: views.npz\nsubsets: all\nn_train: [4, 8]")
    table = run_sweep(tmp_path / "sweep.yaml", tmp_path / "out")
    view = AblatePage(state).sweep
    view.receive("other.csv", b"a,b\n1,2\n")
    state.wait()
    assert "other.csv: not a sweep&#39;s table" in shown(view.message)
    view.receive("sweep.csv", (tmp_path / "out" / "sweep.csv").read_bytes())
    state.wait()
    assert view.table.equals(table)
    view.opener.act("open", str(tmp_path / "out"))
    state.wait()
    assert f"{tmp_path / 'out'}</b>: data " in shown(view.title)
    assert "It varies kernels, n_train" in shown(view.title)
    view.rows.act("load", 1)
    assert state.wait().metrics["accuracy"] == table["accuracy"][1]
    assert (state.study.shorten(state.settings), state.settings.n_train) == (("left",), 4)

    state.access = Access(confined=True, allowed=(tmp_path / "out",))
    view.rows.act("load", 0)
    state.wait()
    assert "outside the folders" in shown(view.message)


def test_the_export_panel_follows_the_run(state):
    panel = ExportPanel(state)
    result, names = retrain(state, kernels="left", C=2), {}
    exec(panel.python, names)
    assert names["result"].settings == result.settings
    assert b"C=2.0" in downloaded(state, panel.pane, "html")
    state.request(C=3)
    assert downloaded(state, panel.pane, "html") is None
    assert b"C=3.0" in downloaded(state, panel.pane, "html")


def test_a_cancelled_ablation_says_how_far_it_came(state):
    page = AblatePage(state)

    def cancel_after_two(event):
        if event.new["facts"]["done"] == 2 and page.job.running:
            page.controls.act("cancel", None)

    page.matrix.param.watch(cancel_after_two, "content")
    page.controls.act("run", None)
    state.wait()
    assert "Only 2 of the 4 subsets have finished" in shown(page.matrix)
    assert not re.search("exact|…", shown(page.matrix))
    assert "Stopped early" in page.effects.importance.content["figure"]


def test_the_report_shows_the_metric_on_screen_though_classes_lack_it(state):
    page = AblatePage(state)
    page.controls.act("run", None)
    state.wait()
    page.matrix.act("metric", "overall_accuracy")
    report = downloaded(state, page.downloads.pane, "html").decode()
    assert "Overall: points gained" in page.effects.importance.content["figure"]
    assert "Overall: points gained" in report
    assert "By class: accuracy" in report
    assert "Points of accuracy" in shown(page.effects.grid_heading)

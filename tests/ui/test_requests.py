"""What the visitor asks for while data is read or a run is trained is neither lost nor mixed up."""

import threading
import time
from urllib.parse import parse_qs

import pytest

from tests.browser.files import write_tables
from tests.ui.conftest import shown
from workbench import ReadOptions, State, Study, Workbench
from workbench.data.scenes import generate_scenes
from workbench.ui.access import Access
from workbench.ui.address import address_of, open_address


def follow(query):
    state = State()
    open_address(state, parse_qs(query[1:], keep_blank_values=True), "scenes")
    state.wait()
    return state


def write_two_labels(folder):
    folder.mkdir()
    rows = [f"{i % 2},{i % 3},{i % 2 + i / 50}" for i in range(30)]
    (folder / "one.csv").write_text("\n".join(["label,kind,size", *rows]))
    return str(folder)


def test_what_is_changed_while_data_is_read_applies_to_it_and_reads_nothing_twice(app, monkeypatch):
    state, reads, open_study = app.state, [], Access.open_study
    monkeypatch.setattr(Access, "open_study", lambda *given: reads.append(1) or open_study(*given))
    state.open("digits", n_train=4)
    for name, on in (("ink", False), ("rows", False), ("ink", True)):
        app.sidebar.kernels.pane.act("group", name, on)
    app.sidebar.learner.pane.act("set", "C", "3")
    assert "rows" not in app.sidebar.kernels.pane.content["facts"]["kernels"]
    assert app.scores.pane.content["facts"]["stale"]
    expected = Study("digits").settings(
        n_train=4, C=3, kernels="pixels,columns,gradients,fourier,ink"
    )
    assert (state.wait().settings, state.message, reads) == (expected, "", [1])


def test_a_switch_that_the_new_data_lacks_is_named(app, tmp_path):
    app.state.open(write_tables(tmp_path / "tables"))
    app.state.switch("ink", False)
    assert app.state.wait().dataset.name == "tables"
    assert "ink" in app.state.message


@pytest.mark.parametrize("has_a_run", [False, True])
def test_cancel_takes_the_preview_off_the_screen(has_a_run, monkeypatch):
    study, go_on = Study(generate_scenes(n_train=16, n_test=8)), threading.Event()
    app = Workbench(State())
    state, explore, run = app.state, app.pages["Explore"].content, study.run
    if has_a_run:
        state.open(study, kernels="position")
    before = state.wait()

    def stall_after_the_preview(settings, progress, preview):
        run(settings, progress=progress, preview=lambda early: (preview(early), go_on.wait(60)))

    # Otherwise only a slow fit is previewed.
    monkeypatch.setattr("workbench.study.learners.metric._PREVIEW_SECONDS", 0)
    monkeypatch.setattr(study, "run", stall_after_the_preview)
    state.open(study, kernels="color", beta=1.5 + has_a_run)
    while explore.embedding.figure.content["facts"].get("kernels") != "color":
        for job in state._jobs:
            job._deliver()
        time.sleep(0.01)
    state.cancel()
    go_on.set()
    assert state.wait() is before is state.result
    panes = (
        explore.embedding.figure,
        explore.photo.content.prediction,
        *explore.weights.figures.values(),
    )
    assert {pane.content["facts"].get("kernels") for pane in panes} == {
        "position" if before else None
    }
    if not has_a_run:
        monkeypatch.undo()
        assert "Nothing is trained" in shown(app.sidebar.status.pane)
        app.sidebar.status.pane.act("train", None)
        assert state.wait(), state.message
        assert state.settled.settings.kernels == ("color",)


def test_the_address_names_the_run_from_the_moment_it_is_asked_for(app, tmp_path):
    state, folder = app.state, write_two_labels(tmp_path / "a&b")
    state.request(C=2, kernels="")
    assert address_of(state) == "?data=digits&kernels=&n_train=10&C=2.0"
    state.open(folder, options=ReadOptions(label_column="kind", max_items=500))
    while_reading = address_of(state)
    result = state.wait()
    assert address_of(state) == while_reading
    assert follow(while_reading).study.options == state.study.options
    assert follow(while_reading).settled.metrics == result.metrics


@pytest.mark.parametrize("faulty", ["decimal=x", "max_items=many", "values_as_instances=2"])
def test_an_address_with_a_faulty_reading_option_opens_nothing(faulty):
    state = follow(f"?data=digits&{faulty}")
    assert state.study is None
    assert "must be" in state.message


def test_a_click_on_a_picture_of_other_items_is_dropped(app):
    state, gallery = app.state, app.pages["Explore"].content.gallery.pane
    click = {"action": "item", "values": [60], "facts": gallery.content["facts"]}
    state.request(n_train=3)
    state.wait()
    gallery._handle_msg(click)
    assert state.item is None
    gallery._handle_msg(click | {"facts": gallery.content["facts"]})
    assert state.item == 60

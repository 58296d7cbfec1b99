"""The state, the sidebar and the address, without a browser."""

import threading
from urllib.parse import parse_qs

import pytest

from tests.ui.conftest import shown
from workbench import Controls, State, Study
from workbench.ui.address import asked_for, query_of
from workbench.ui.jobs import Job


def test_the_latest_request_wins():
    job, heard, go_on = Job(), [], threading.Event()
    job.submit(lambda ticket: go_on.wait() and "first", heard.append)
    job.submit(lambda ticket: "second", heard.append)
    job.wait()
    go_on.set()
    job.submit(lambda ticket: "third", heard.append)
    job.wait()
    assert heard == ["second", "third"]


def test_cancel_stops_the_work_at_its_next_report():
    job, started, stopped = Job(), threading.Event(), threading.Event()

    def endless(ticket):
        started.set()
        try:
            while True:
                ticket.progress("Working", 0)
        finally:
            stopped.set()

    job.submit(endless)
    assert started.wait(60)
    job.cancel()
    assert not job.running
    assert stopped.wait(60)


def test_cancel_goes_back_to_the_last_result(app):
    state, before = app.state, app.state.settled
    state.request(model="mklmnn")
    app.sidebar.status.pane.act("cancel", None)
    assert state.wait() is before
    assert state.settings == before.settings


def test_the_order_of_toggles_does_not_matter(app):
    state = app.state
    for name, on in (("ink", False), ("rows", False), ("ink", True), ("pixels", False)):
        app.sidebar.kernels.pane.act("group", name, on)
    expected = Study("digits").run(n_train=10, kernels="columns,gradients,fourier,ink")
    assert state.wait().settings == expected.settings
    assert state.previous.settings.kernels == tuple(state.study.dataset.views)


@pytest.mark.parametrize(("name", "typed"), [("C", "lots"), ("C", "-1"), ("n_train", "2.5")])
def test_a_bad_setting_is_named_and_the_result_stays(app, name, typed):
    before = app.state.settled
    app.sidebar.learner.pane.act("set", name, typed)
    assert app.state.wait() is before
    assert f"{name} must be" in shown(app.message)


def test_a_setting_is_chosen_by_cross_validation(app):
    app.state.request(C=1e-4)
    app.sidebar.learner.pane.act("tune", "C")
    chosen = app.state.wait().settings.C
    assert chosen >= 0.1
    assert f"Best: C = {chosen}" in shown(app.sidebar.learner.pane)


@pytest.mark.parametrize(
    "changes", [{}, {"kernels": "ink,rows", "C": 0.5}, {"preset": "paper", "n_train": 4}]
)
def test_the_address_brings_the_settings_back(changes):
    study = Study("digits")
    settings = study.settings(**changes)
    query = query_of(study, settings)
    state = State(**asked_for(parse_qs(f"{query[1:]}&utm_source=x")))
    assert state.wait().settings == settings
    assert not state.message


def test_ipywidgets_drive_and_mirror_the_state(app):
    controls = Controls(app.state)
    controls.toggles["ink"].value = False
    assert "ink" not in app.state.wait().settings.kernels
    app.state.request(kernels="ink", model="average")
    result = app.state.wait()
    assert [name for name, each in controls.toggles.items() if each.value] == ["ink"]
    assert controls.model.value == result.settings.model == "average"
    assert f"{result.metrics['accuracy']:.1%}" in controls.status.value


@pytest.mark.parametrize("model", ["mklmnn", "lmnn", "klmnn", "best-kernel", "svm", "fixed"])
def test_every_model_fills_every_view(app, model):
    app.state.request(model=model)
    app.state.wait()
    explore = app.pages["Explore"].content
    confusion = explore.confusion.content.figure
    for pane in (explore.embedding.figure, confusion, *explore.weights.figures.values()):
        assert pane.content["facts"]["model"] == model
    assert not app.state.message


def test_umap_is_laid_out_on_request(app):
    view = app.pages["Explore"].content.embedding
    app.state.request(kernels="fourier")
    app.state.wait()
    pca = view.embedding
    view.top.act("method", "umap")
    app.state.wait()
    assert view.figure.content["facts"]["method"] == "umap"
    assert (view.embedding.items == pca.items).all()
    assert abs(view.embedding.points - pca.points).max() > 0.1

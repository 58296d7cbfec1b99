"""The runs that are one switch away are trained while nobody waits."""

import threading

import numpy as np
import pytest

from workbench import State, Study, Workbench
from workbench.cache import MEMORY
from workbench.study import pipeline
from workbench.ui import anticipation


@pytest.fixture
def fits(monkeypatch):
    """The kernels of every model that is fitted from now on."""
    fitted, fit = [], pipeline._fit

    def noted(training, settings, *more):
        fitted.append(settings.kernels)
        return fit(training, settings, *more)

    MEMORY.clear()
    monkeypatch.setattr(pipeline, "_fit", noted)
    monkeypatch.setattr(anticipation, "_QUIET_SECONDS", 0.05)
    return fitted


def finish():
    for thread in threading.enumerate():
        if thread.name == "workbench-ahead":
            thread.join(120)
            assert not thread.is_alive()


def test_neighbours_are_groups_and_then_kernels_and_never_need_a_new_kernel():
    study = Study("scenes")
    settings = study.settings(kernels="sift,color,boundary")
    found = anticipation.neighbours(study, settings, {*settings.kernels, "gist"})
    assert [",".join(each.kernels) for each in found] == [
        "boundary",
        "sift,color",
        "sift,color,boundary,oi",
        "sift,boundary",
        "sift,color,boundary,gist",
        "color,boundary",
    ]


def test_a_switch_finds_its_run_ready_and_the_same_as_a_fresh_one(fits, monkeypatch):
    monkeypatch.delenv("WORKBENCH_TRAIN_AHEAD")
    state = Workbench("digits", kernels="rows,ink", n_train=5).state
    first = state.wait()
    finish()
    assert fits == [("rows", "ink"), ("ink",), ("rows",)]
    assert (state.settled, state.history) == (first, (first,))
    state.switch("ink", on=False)
    ahead = state.wait()
    finish()
    assert len(fits) == 3
    MEMORY.clear()
    np.testing.assert_array_equal(
        ahead.probabilities, state.study.run(ahead.settings).probabilities
    )


def test_the_variable_switches_it_off(fits):
    Workbench("digits", kernels="rows,ink", n_train=5).state.wait()
    finish()
    assert fits == [("rows", "ink")]


def test_it_waits_for_any_visitors_work(fits):
    result, done = Study("digits").run(kernels="rows,ink", n_train=5), threading.Event()
    State().new_job().submit(lambda _: done.wait(60))
    thread = anticipation.train_ahead(result)
    thread.join(0.5)
    assert len(fits) == 1
    done.set()
    finish()
    assert len(fits) == 3


def test_it_stops_at_its_share_of_the_memory(fits, monkeypatch):
    result = Study("digits").run(kernels="rows,columns,ink", n_train=5)
    monkeypatch.setattr(anticipation, "_SHARE_OF_MEMORY", 1e-9)
    anticipation.train_ahead(result)
    finish()
    assert len(fits) == 2


@pytest.mark.parametrize("cause", ["its time is up", "the visitor leaves"])
def test_it_gives_up_in_the_middle_of_a_run(fits, monkeypatch, cause):
    def endless(training, *_):
        began.set()
        while not ended.wait(0.01):
            training.progress("Fitting", 0.0)

    began, ended, app = threading.Event(), threading.Event(), Workbench("digits", n_train=5)
    app.state.wait()
    monkeypatch.setattr(pipeline, "_fit", endless)
    monkeypatch.setattr(anticipation, "_MOST_SECONDS", 2 if cause == "its time is up" else 1e9)
    app._train_ahead()
    try:
        assert began.wait(60)
        if cause == "the visitor leaves":
            app.state.close()
        finish()
    finally:
        ended.set()

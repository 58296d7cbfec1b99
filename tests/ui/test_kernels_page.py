"""The Kernels page, without a browser."""

import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from workbench import State, Study, add_learner, remove_learner
from workbench.inspection.before_after import neighbour_scores
from workbench.ui.kernels import KernelsPage


@pytest.fixture
def shown():
    state = State("digits", kernels="pixels,ink", n_train=8)
    page = KernelsPage(state)
    state.wait()
    yield state, page
    state.close()


def dots(pane, trace):
    values = json.loads(pane.content["figure"])["data"][trace]["marker"]["color"]
    return len(values)


def test_pointing_the_lasso_and_the_class_apply_to_both_sides(shown):
    state, page = shown
    view = page.spaces
    before, after = view.figures.values()
    item = int(view.both.neighbours.table.index[0])
    assert "Neighbours of its class" in before.act("hover", {"customdata": item})
    assert before.ring == view.both.before.place(item) != after.ring == view.both.after.place(item)
    after.act("select", [0, 1, 2, 10**6])
    state.wait()
    assert (dots(before, 1), dots(after, 1), dots(before, 2)) == (3, 3, 0)
    view.top.act("lasso", None)
    view.top.act("class", 8)
    result = state.wait()
    assert dots(before, 1) == dots(after, 1) == 8
    score = neighbour_scores(result, label=8).scores["after"]
    assert f"{score:.1%}" in view.top.content["html"]
    assert "SVM for 8" in page.matrices.foot.content["html"]


def test_training_items_come_with_a_warning_and_a_cell_tells_its_items(shown):
    state, page = shown
    view = page.matrices
    assert "flatters" not in view.foot.content["html"]
    view.top.act("split", "train")
    state.wait()
    assert "flatters" in view.foot.content["html"]
    words = view.figures["base-kernels"].act("hover", {"trace": 1, "index": [0, 79]})
    assert f"{abs(view.found.matrices['ink'][0, 79]):.3f}" in words
    assert "</i>0</b>" in words
    assert "</i>9</b>" in words


def test_a_learner_of_your_own_gets_a_notice_for_what_it_learned(shown):
    state, page = shown
    add_learner("bayes", GaussianNB(), on="features")
    try:
        state.request(model="bayes")
        state.wait()
    finally:
        remove_learner("bayes")
    assert state.message == ""
    assert "your own" in page.spaces.figures["after"].content["figure"]
    assert "your own" in page.matrices.foot.content["html"]
    assert "Learned" not in page.matrices.figures["alignments"].content["figure"]


def test_with_no_labelled_test_item_it_says_so_and_shows_the_training_items():
    result, state = Study("scenes").run(), State()
    known = result.samples.items
    labels = np.where(np.arange(len(known)) < known.n_train, known.labels, -1)
    page = KernelsPage(state)
    state.look_at(
        replace(result, samples=replace(result.samples, items=replace(known, labels=labels)))
    )
    state.wait()
    assert "no neighbour score" in page.spaces.foot.content["html"]
    assert "No test item has a label" in page.matrices.figures["matrices"].content["figure"]
    page.matrices.top.act("split", "train")
    state.wait()
    assert (state.message, len(page.matrices.found.items)) == ("", 200)
    state.close()

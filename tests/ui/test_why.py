"""The "Why this label?" panel and its figures, without a browser."""

import numpy as np
import pytest

from tests.plots.screen import on_screen
from workbench import Study, dataset_from_arrays, explain
from workbench.plots import why as plots
from workbench.study.learners import LEARNERS
from workbench.ui.lazy import Lazy
from workbench.ui.state import State
from workbench.ui.why import WhyPanel

TAGGED = "<b>%{x}</b>"


def table():
    labels, rng = np.arange(90) % 3, np.random.default_rng(0)
    views = {name: labels[:, None] + rng.normal(size=(90, 2)) for name in ("size", TAGGED)}
    names = [f"{TAGGED}{row}" for row in range(90)]
    classes = ("ant", "bee", TAGGED)
    return Study(dataset_from_arrays(views, labels, classes=classes, item_names=names))


def opened(result, item):
    state = State()
    state.show(result)
    state.select_item(item)
    panel = WhyPanel(state)
    state.wait()
    return state, panel


def shown(panel):
    return [name for name, part in panel.parts.items() if part.layout.visible]


@pytest.mark.parametrize("model", LEARNERS)
@pytest.mark.parametrize("item", [2, 89])
def test_every_model_is_explained_on_a_table_and_its_text_stays_text(model, item):
    _, panel = opened(table().run(model=model), item)
    assert panel.explanation.item == item
    assert shown(panel) == ["items", "kernels", "steps"]
    assert "&lt;b&gt;" in panel.top.content["html"]
    for name in shown(panel):
        part = panel.parts[name]
        figure = on_screen(part.figure.content["figure"])
        assert "<b>%{x}" not in figure + part.title.content["html"] + panel.top.content["html"]


def test_a_test_segment_gets_every_part_and_a_training_one_no_crf():
    result = Study("scenes").run()
    state, panel = opened(result, result.samples.items.n_train)
    assert shown(panel) == list(panel.parts)
    state.select_item(0)
    state.wait()
    assert shown(panel) == ["looks", "items", "kernels", "steps"]


def test_a_crop_selects_its_item_and_back_returns():
    state, panel = opened(table().run(model="mklmnn"), 89)
    neighbour = int(panel.explanation.neighbours.index[0])
    panel.parts["items"].figure.act("click", {"customdata": neighbour})
    state.wait()
    assert state.item == panel.explanation.item == neighbour
    panel.top.act("back", None)
    state.wait()
    assert state.item == panel.explanation.item == 89
    assert "Back" not in panel.top.content["html"]


def test_the_chosen_rival_outlasts_retraining_but_not_the_item():
    state, panel = opened(table().run(model="skm"), 89)
    why = panel.explanation
    (third,) = set(why.result.classes) - {why.voted, why.rival}
    panel.top.act("against", why.result.classes.index(third))
    state.request(C=9.0)
    state.wait()
    assert (panel.explanation.rival, panel.explanation.result.settings.C) == (third, 9)
    state.select_item(88)
    state.wait()
    assert panel.explanation.rival == explain(state.result, 88).rival


def test_nothing_is_explained_while_hidden():
    state = State()
    state.show(table().run())
    slot = Lazy(lambda: WhyPanel(state))
    slot.show()
    slot.show(False)
    state.select_item(3)
    state.wait()
    assert slot.content.explanation is None
    slot.show()
    state.wait()
    assert slot.content.explanation.item == 3


def test_the_bars_under_the_crops_are_the_distances_of_those_items():
    why = explain(Study("digits").run(model="klmnn", n_votes=20), 1500, against="0")
    figure = plots.neighbours_figure(why, most=5).to_dict()
    bars = [trace for trace in figure["data"] if trace.get("name") in why.distances]
    table = why.neighbours.loc[bars[0]["customdata"]]
    assert len(figure["layout"]["images"]) == len(table) == 5
    assert {why.voted, why.rival} <= set(table["class"])
    heights = np.sum([bar["y"] for bar in bars], axis=0)
    assert heights == pytest.approx(table["distance"].to_numpy(), rel=1e-3)


def test_many_kernels_are_summed_into_a_screenful():
    labels, rng = np.arange(60) % 2, np.random.default_rng(0)
    views = [labels[:, None] + rng.normal(size=(60, 2)) for _ in range(30)]
    why = explain(Study(dataset_from_arrays(views, labels)).run(model="average"), 59)
    bars = plots.evidence_figure(why).to_dict()["data"][0]["x"]
    assert len(bars) < 15
    assert sum(bars) == pytest.approx(why.evidence.sum())

"""The Playground page, without a browser."""

import pytest

from workbench.ui.playground import Playground
from workbench.ui.playground.lessons import LESSONS
from workbench.ui.state import State


def opened(number):
    state = State()
    page = Playground(state)
    page.turn_to(number)
    state.wait()
    return state, page.lesson


def facts(lesson):
    return [board.figure.content["facts"] for board in lesson.boards.values()]


@pytest.mark.parametrize("number", range(len(LESSONS)))
def test_a_lesson_needs_no_data_set_and_draws_new_points(number):
    state, lesson = opened(number)
    before = [board.figure.content["figure"] for board in lesson.boards.values()]
    lesson.options.act("choose", ["seed", 1])
    state.wait()
    assert [each["seed"] for each in facts(lesson)] == [1] * len(before)
    assert not set(before) & {board.figure.content["figure"] for board in lesson.boards.values()}


def test_play_runs_to_the_end_and_stops():
    state, lesson = opened(0)
    last = lesson.last_position()
    lesson.slider.value = last - 2
    lesson.buttons.act("play", None)
    state.wait()
    assert {each["position"] for each in facts(lesson)} == {last} == {lesson.slider.value}
    assert not lesson.playing


def test_leaving_the_page_pauses():
    state, lesson = opened(0)
    lesson.play()
    state.page = "elsewhere"
    state.wait()
    assert (lesson.playing, lesson.position) == (False, 0)


def test_another_set_starts_afresh():
    state, lesson = opened(0)
    lesson.slider.value = lesson.last_position()
    lesson.click({"customdata": 59})
    lesson.options.act("choose", ["toy", "stripes"])
    state.wait()
    assert lesson.slider.end == lesson.last_position()
    assert {each["position"] for each in facts(lesson)} == {0}

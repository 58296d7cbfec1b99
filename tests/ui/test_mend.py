import re
from html import unescape

import numpy as np
import pytest

from tests.experiments import spoiled
from tests.ui.conftest import shown
from workbench import State
from workbench.data.dataset import BACKGROUND
from workbench.persistence.projects import open_project
from workbench.ui.mend import DoubtsPanel

ODD = "<img src=x onerror=alert(1)>"


class Desk:
    """A panel, and what it has told its host."""

    def __init__(self, source, folder, **settings):
        self.state, self.project = State(source, **settings), open_project(source, folder)
        self.opened, self.edits = [], []
        on_open, on_edit = lambda *a: self.opened.append(a), lambda: self.edits.append(1)
        self.panel = DoubtsPanel(self.state, self.project, "me", on_open, on_edit)
        self.state.wait()

    def do(self, action, *values):
        self.panel.pane.act(action, *values or [None])
        self.state.wait()

    @property
    def html(self):
        return shown(self.panel.pane)

    @property
    def listed(self):
        return [int(each) for each in re.findall(r'data-item="(\d+)"', self.html)]

    def marked(self, mark):
        found = re.findall(rf'class="entry {mark}"[^>]*data-item="(\d+)"', self.html)
        return [int(each) for each in found]

    def label(self, item):
        return self.project.classes[self.project.dataset().labels[item]]


@pytest.fixture
def rows(tmp_path):
    source = spoiled.write_table(tmp_path / "data/rows.csv", ("low", "high", ODD))
    return Desk(source, tmp_path / "project", auto_tune="none")


@pytest.fixture
def scenes(tmp_path):
    source = spoiled.write_scenes(tmp_path / "data")
    return Desk(source, tmp_path / "project", segmenter="varied", kernels="color")


def test_a_small_table_is_judged_at_once_and_names_stay_text(rows):
    assert set(rows.listed[:2]) == set(spoiled.WRONG_ROWS)
    assert rows.panel.doubts.settings == rows.state.untuned
    assert "flatters that model" in rows.html
    assert ">width<" in rows.html
    assert ODD not in rows.html
    assert ODD in unescape(rows.html)


def test_rows_are_mended_in_place_and_the_source_is_untouched(rows, tmp_path, snapshot):
    files, order = snapshot(tmp_path / "data"), rows.listed
    rows.do("accept", 5)
    rows.do("relabel", "70", rows.project.classes.index("high"))
    assert (rows.label(5), rows.label(70), len(rows.edits)) == (ODD, "high", 2)
    assert rows.listed == order
    assert set(rows.marked("mended")) == {5, 70}
    assert "The labels have changed" in rows.html
    rows.do("undo")
    assert rows.marked("mended") == [5]
    rows.do("redo")
    assert rows.label(70) == "high"
    rows.do("revert", 70)
    rows.do("keep", 70)
    assert (rows.project.edited, rows.marked("kept")) == ((5,), [70])
    rows.do("look")
    assert 5 not in rows.listed
    assert rows.marked("kept") == [70]
    assert "have changed" not in rows.html
    rows.do("only", "edited")
    assert rows.listed == [5]
    assert snapshot(tmp_path / "data") == files


def test_filters_pages_and_finding(rows):
    rows.do("side", "test")
    assert rows.listed == [70]
    rows.do("only", "all")
    seen = []
    for page in range(3):
        rows.do("page", page)
        seen += rows.listed
    assert sorted(seen) == list(range(60, 90))
    rows.do("label", rows.project.classes.index("high"))
    assert {rows.label(item) for item in rows.listed} == {"high"}
    rows.do("find", " ROW-3 ")  # whatever the filters are
    assert rows.listed[0] == 3
    assert "of 11<" in rows.html
    rows.do("find", "<b>")
    assert "No name has “&lt;b&gt;”" in rows.html


def test_undo_turns_to_the_page_of_its_edit(rows):
    rows.do("only", "all")
    rows.do("accept", 5)
    rows.do("page", 4)
    rows.do("undo")
    assert 5 in rows.listed


def test_a_refused_edit_is_explained(rows):
    rows.do("relabel", "5", 9)
    assert "has no class 9" in rows.html
    rows.do("accept", -1)
    assert "no longer in the list" in rows.html
    assert not rows.edits
    assert not rows.project.edited


def test_a_search_that_fails_says_why_and_keeps_the_list(rows):
    order = rows.listed
    rows.state.request(kernels="")
    assert "The settings have changed" in rows.html
    rows.do("look")
    assert "No kernel is selected" in rows.html
    assert rows.listed == order


def test_images_can_be_relabelled_before_any_search_and_a_search_cancelled(tmp_path):
    desk = Desk(spoiled.write_images(tmp_path / "data"), tmp_path / "project", kernels="spk")
    assert (desk.panel.doubts, desk.html.count("<img")) == (None, 10)
    desk.do("find", "train-0")
    (item,) = desk.listed
    desk.do("relabel", str(item), desk.project.classes.index("across"))
    desk.panel.pane.act("look", None)
    assert "Cancel" in desk.html
    desk.do("cancel")
    assert desk.panel.doubts is None
    desk.do("find", "")
    desk.do("look")
    assert "test-0" in desk.project.dataset().item_names[desk.listed[0]]
    assert item not in desk.listed


def test_a_region_is_opened_and_accepted(scenes, tmp_path, snapshot):
    files = snapshot(tmp_path / "data")
    assert "Look for wrong labels" in scenes.html
    scenes.do("look")
    order = scenes.listed
    scenes.do("side", "test")
    place = scenes.listed[0]
    scenes.do("open", place)
    photo, box, predicted = scenes.opened[-1]
    assert (photo, box) == (13, (36, 16, 24, 24))
    assert set(np.unique(predicted)) == {BACKGROUND, 1, 2}

    scenes.project.paint(13, 1, [(40, 20)], 2, author="me")  # and accepting leaves this
    wanted = scenes.project.labels(13).copy()
    wanted[wanted == 0] = spoiled.true_class(13, 1)
    scenes.do("accept", place)
    np.testing.assert_array_equal(scenes.project.labels(13), wanted)
    scenes.do("side", None)
    assert (scenes.listed, scenes.marked("mended"), scenes.edits) == (order, [place], [1])

    scenes.project.undo("me")
    scenes.panel.refresh()
    scenes.do("keep", 1 - place)
    assert (scenes.marked("mended"), scenes.marked("kept")) == ([], [1 - place])
    assert snapshot(tmp_path / "data") == files


def test_a_removed_class_ends_the_list_before_a_wrong_class_is_filled(scenes):
    scenes.do("look")
    scenes.project.remove_class("red")
    revision = scenes.project.revision
    scenes.do("accept", 0)
    assert (scenes.project.revision, scenes.panel.doubts) == (revision, None)
    assert "The classes have changed" in scenes.html


def test_a_region_takes_any_class_and_stays_kept_in_a_new_tab(scenes, tmp_path):
    scenes.do("look")
    first, second = scenes.panel.doubts.regions[:2]
    scenes.do("keep", 1)
    assert "have changed" not in scenes.html
    scenes.do("relabel", "0", BACKGROUND)
    assert set(scenes.project.labels(first.photo)[first.mask()]) == {BACKGROUND}
    scenes.project.undo("me")

    again = Desk(tmp_path / "data", tmp_path / "project", segmenter="varied", kernels="color")
    again.do("look")
    assert (again.marked("kept"), again.project.edited) == ([1], ())
    assert again.project.kept == {(second.photo, second.label, second.box)}
    again.do("keep", 1)
    assert (again.marked("kept"), open_project(tmp_path / "project").kept) == ([], set())


def test_boxes_are_accepted_relabelled_and_removed(tmp_path, snapshot):
    source = spoiled.write_boxes(tmp_path / "data")
    files, desk = (
        snapshot(source),
        Desk(source, tmp_path / "p", segmenter="varied", kernels="color"),
    )
    desk.do("look")
    photo = desk.panel.doubts.regions[0].photo
    place = spoiled.WRONG_SCENES[photo]
    true, other = spoiled.true_class(photo, place), spoiled.true_class(photo, 1 - place)

    def labels():
        return sorted(each.label for each in desk.project.dataset().photos[photo].truth().objects)

    desk.do("accept", 0)
    assert (labels(), desk.marked("mended")) == (sorted([true, other]), [0])
    desk.do("relabel", "0", BACKGROUND)
    assert (labels(), "Removed" in desk.html) == ([other], True)
    desk.do("relabel", "0", (true + 2) % 3)
    assert labels() == sorted([(true + 2) % 3, other])
    desk.do("relabel", "0", (true + 1) % 3)
    assert (desk.marked("mended"), desk.project.edited, snapshot(source)) == ([], (), files)

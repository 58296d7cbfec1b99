"""Boxes are relabelled and removed, and any label is marked as right."""

import numpy as np
import pytest

from workbench import WorkbenchError
from workbench.data import ReadOptions, load_dataset
from workbench.data.dataset import BACKGROUND, VOID
from workbench.persistence.projects import open_project

LINES = ["0 0.5 0.5 0.5 0.6", "1 0.5 0.5 0.1 0.2", "2 0.1 0.1 0.1 0.1"]
"""A cat, a dog in front of it, and a bird in a corner."""


@pytest.fixture
def boxed(tmp_path, picture):
    root = tmp_path / "yolo"
    (root / "labels").mkdir(parents=True)
    for seed, name in enumerate("ab"):
        picture(root / "images" / f"{name}.png", seed)
        (root / "labels" / f"{name}.txt").write_text("\n".join(LINES))
    (root / "classes.txt").write_text("cat\ndog\nbird\n")
    return root


def shown(data, photo=0):
    truth = data.photos[photo].truth()
    assert truth.boxes_only
    return [
        (each.label, np.round(each.box, 6).tolist()) for each in truth.objects
    ], truth.labels.tolist()


def test_edits_equal_those_of_the_file_and_are_exported_and_undone(boxed):
    project = open_project(boxed, "work")
    project.relabel_box(0, 0, "bird")
    project.remove_box(0, 1)
    for box in range(3):
        project.remove_box(1, box)
    edited, exported = load_dataset("work"), load_dataset(project.export("out") / "coco")
    assert [each.label for each in project.boxes(0)] == [2, BACKGROUND, 2]
    assert edited.edited == {"a": (0, 1, 2), "b": (0, 1, 2)}
    assert [each.present for each in edited.photos] == [(2,), ()]
    assert edited.photos[0].pixel_fingerprint == project.source.photos[0].pixel_fingerprint
    assert project.labels(0).tolist() == shown(edited)[1]
    assert [shown(exported, n) for n in (0, 1)] == [shown(edited, n) for n in (0, 1)]
    project.revert(1)
    project.undo(), project.redo()
    assert project.edited == (0,)
    while project.can_undo():
        project.undo()
    assert project.dataset().fingerprint == project.source.fingerprint
    wanted = shown(edited)
    (boxed / "labels/a.txt").write_text(f"2{LINES[0][1:]}\n{LINES[2]}")
    assert shown(load_dataset(boxed)) == wanted


def test_an_edit_follows_its_box_and_waits_while_that_has_changed(boxed):
    open_project(boxed, "work").remove_box(0, 0)
    file = boxed / "labels/a.txt"
    file.write_text("\n".join(LINES[::-1]))
    assert [each.label for each in open_project("work").boxes(0)] == [2, 1, BACKGROUND]
    for changed in ("0 0.5 0.5 0.4 0.6", "1 0.5 0.5 0.5 0.6"):
        file.write_text(changed)
        project = open_project("work")
        assert project.edited == ()
        assert "a box of a has changed" in project.warnings[-1]


def test_classes_that_are_removed_or_void_stay_unlabelled(boxed):
    project = open_project(boxed, "work", ReadOptions(rename=(("bird", "void"),)))
    project.relabel_box(0, 1, project.add_class("fox"))
    project.remove_class("cat")
    assert project.labels(0)[[15, 8, 3, 28], [20, 12, 4, 38]].tolist() == [
        1,
        VOID,
        VOID,
        BACKGROUND,
    ]
    project.remove_class("fox")
    assert (project.labels(0)[15, 20], shown(project.dataset())[0]) == (VOID, [])


def test_what_is_no_box_is_refused(boxed, masked):
    with pytest.raises(WorkbenchError, match="boxes 0 to 2, not -1"):
        open_project(boxed).remove_box(0, -1)
    with pytest.raises(WorkbenchError, match="no boxes without masks"):
        open_project(masked).relabel_box(0, 0, 0)
    with pytest.raises(WorkbenchError, match="four numbers"):
        open_project(masked).keep(0, 0, (1, 2, np.nan, 3))


def test_a_mark_follows_its_row_and_is_no_edit(table):
    project = open_project(table, "work")
    project.relabel(0, "y")
    project.undo()
    before = project.labels_revision
    for item in (1, 3):
        project.keep(item, "y")
    project.keep(3, "y", is_right=False)
    assert (project.labels_revision, project.can_undo(), project.can_redo()) == (
        before,
        False,
        True,
    )
    assert load_dataset("work").fingerprint == project.source.fingerprint
    title, *rows = table.read_text().splitlines()
    table.write_text("\n".join([title, *rows[::-1]]))
    assert open_project("work").kept == {(38, 1, None)}

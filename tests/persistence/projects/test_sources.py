"""A project's source can change or move, and its folder can be anywhere."""

import shutil

import numpy as np
import pytest

from workbench import WorkbenchError
from workbench.data import ReadOptions, load_dataset, split_dataset
from workbench.persistence.projects import default_folder, open_project


def painted(project):
    return {each.name: each.present for each in project.scenes().photos if each.present}


def test_nothing_is_written_until_the_first_edit(photos, tmp_path, snapshot):
    before, project = snapshot(tmp_path), open_project(photos)
    assert (project.undo(), project.refresh(), project.from_scratch) == (None, False, True)
    project.revert(0)
    assert snapshot(tmp_path) == before


def test_bare_photographs_are_sent_to_the_label_page(photos):
    with pytest.raises(WorkbenchError, match=r"Label page.*workbench label FOLDER"):
        load_dataset(photos)


def test_edits_follow_renamed_photographs_and_wait_for_missing_ones(project, photos, picture):
    for photo in range(3):
        project.paint(photo, photo % 2, [(5, 5)], 2)
    original = (photos / "c.jpg").read_bytes()
    picture(photos / "0.jpg", 7)
    picture(photos / "c.jpg", 8)
    (photos / "b.jpg").rename(photos / "z.jpg")
    (photos / "a.jpg").rename(photos.parent / "a.jpg")
    changed = open_project(project.folder)
    assert painted(changed) == {"z": (1,)}
    assert "2 edits" in changed.warnings[0]
    assert "a.jpg is missing, c.jpg has changed" in load_dataset(project.folder).warnings[0]
    changed.paint(2, 0, [(20, 20)], 2)
    (photos / "c.jpg").write_bytes(original)
    (photos.parent / "a.jpg").rename(photos / "a.jpg")
    assert painted(open_project(project.folder)) == {"a": (0,), "c": (0,), "z": (0, 1)}


def test_paint_does_not_pass_to_an_identical_photograph(photos):
    shutil.copy(photos / "a.jpg", photos / "twin.jpg")
    project = open_project(photos)
    project.paint(0, project.add_class("sky"), [(5, 5)], 2)
    assert painted(open_project(photos)) == {"a": (0,)}
    (photos / "a.jpg").unlink()
    assert painted(open_project(photos)) == {}


def test_damaged_photographs_are_left_out(photos):
    (photos / "a.jpg").write_bytes((photos / "a.jpg").read_bytes()[:-300])
    (photos / "b.jpg").write_bytes(b"")
    project = open_project(photos)
    assert (project.scenes().item_names, len(project.warnings)) == (("c",), 2)


def test_a_project_moves_with_its_source(photos, tmp_path, monkeypatch):
    project = open_project(photos)
    project.paint(0, project.add_class("sky"), [(5, 5)], 2)
    for name in ("photos", "projects"):
        shutil.copytree(tmp_path / name, tmp_path / "copy" / name)
    (tmp_path / "copy/photos/c.jpg").unlink()
    monkeypatch.chdir(tmp_path / "copy")
    for source in ("photos", f"projects/{project.folder.name}"):
        assert (painted(open_project(source)), len(open_project(source).source)) == ({"a": (0,)}, 2)


def test_a_source_that_moved_alone_can_be_named_again(project, photos, tmp_path, picture):
    project.paint(0, 0, [(5, 5)], 2)
    other = picture(tmp_path / "other" / "a.jpg", 9).parent
    with pytest.raises(WorkbenchError, match="another source"):
        open_project(other, project.folder)
    moved = photos.rename(tmp_path / "moved")
    with pytest.raises(WorkbenchError, match="no longer at"):
        load_dataset(project.folder)
    with pytest.raises(WorkbenchError, match="none of the items"):
        open_project(other, project.folder)
    open_project(moved, project.folder)
    assert load_dataset(project.folder).item_names == ("a",)


def test_each_source_and_each_reading_has_its_own_folder(tmp_path, picture):
    for seed, name in enumerate(["one/set/x/a.png", "one/set/y/a.png", "two/set/a.png"]):
        picture(tmp_path / name, seed)
    asked = [("one/set", False), ("one/set", True), ("two/set", False)]
    projects = [open_project(source, unlabelled=flag) for source, flag in asked]
    assert [each.task for each in projects] == ["classify", "localize", "localize"]
    assert len({each.folder for each in projects}) == 3
    assert default_folder(tmp_path / "two/set/", unlabelled=True) == projects[2].folder


@pytest.mark.parametrize("inside", [None, "cat/notes", "mended"])
def test_a_project_inside_its_source_is_no_part_of_it(tmp_path, picture, monkeypatch, inside):
    for seed, name in enumerate(["cat/a.png", "dog/b.png"]):
        picture(tmp_path / "pets" / name, seed)
    monkeypatch.chdir(tmp_path / "pets")
    before, project = load_dataset("."), open_project(".", inside)
    project.relabel(0, "dog")
    after = load_dataset(".")
    assert (after.fingerprint, after.warnings) == (before.fingerprint, before.warnings)
    assert load_dataset(project.folder).labels.tolist() == [1, 1]


def test_a_folder_in_use_is_not_made_a_project(photos):
    with pytest.raises(WorkbenchError, match="new or empty"):
        open_project(photos, photos)


def test_a_project_reads_only_the_allowed_folders(project, photos):
    project.paint(0, 0, [(5, 5)], 2)
    for opener in (load_dataset, open_project):
        with pytest.raises(WorkbenchError, match="outside the folders") as refusal:
            opener(project.folder, options=ReadOptions(confine_to=[project.folder]))
        assert str(photos) not in str(refusal.value)
    assert len(load_dataset(project.folder, ReadOptions(confine_to=[project.folder, photos]))) == 1


def test_a_project_remembers_how_its_source_is_read(table):
    project = open_project(table, options=ReadOptions(rename={"x": "short"}))
    project.relabel(1, "short")
    assert load_dataset(project.folder).classes == ("short", "y")
    assert load_dataset(project.folder, ReadOptions(rename={"y": "long"})).labels[1] == 0
    by_header = load_dataset(project.folder / "workbench-project.json", ReadOptions(transpose=True))
    assert "do nothing: transpose" in by_header.warnings[-1]
    with pytest.raises(WorkbenchError, match="its own classes"):
        open_project(project.folder, options=ReadOptions(rename={"y": "long"}))
    with pytest.raises(WorkbenchError, match="in another way"):
        open_project(table, project.folder, ReadOptions(rename={"x": "other"}))


def test_relabels_follow_rows_and_classes_that_move(table):
    project = open_project(table)
    project.relabel(0, "y")
    project.relabel(1, project.add_class("z"))
    header, *rows = table.read_text().splitlines()
    table.write_text("\n".join([header, *rows[::-1], "0.5,0.5,a", "0.6,0.5,z"]))
    data = load_dataset(project.folder)
    assert [data.classes[label] for label in data.labels[37:]] == ["x", "z", "y", "a", "z"]
    table.write_text(table.read_text().replace(",y", ",w"))
    assert "the class y is missing" in load_dataset(project.folder).warnings[-1]


def test_a_class_in_use_stays(table):
    project = open_project(table)
    project.relabel(0, project.add_class("z"))
    with pytest.raises(WorkbenchError, match="z is the class of 1 item"):
        project.remove_class("z")
    project.revert(0)
    project.remove_class("z")
    assert project.dataset().fingerprint == project.source.fingerprint


@pytest.mark.parametrize("n_train", [None, 3])
@pytest.mark.parametrize("source", ["table", "masked"])
def test_edits_move_no_item_across_the_split(source, n_train, request):
    path = request.getfixturevalue(source)
    project = open_project(path, options=ReadOptions(ignore_split=True))
    label = project.add_class("new")
    for item in range(0, len(project.source), 3):
        if project.task == "classify":
            project.relabel(item, label * (item % 2))
        else:
            project.fill(item, label, np.ones((30, 40), bool))
    for seed in range(4):
        a, b = (
            split_dataset(d, seed=seed, n_train=n_train)
            for d in (project.source, project.dataset())
        )
        assert (a.train.tolist(), a.test.tolist()) == (b.train.tolist(), b.test.tolist())

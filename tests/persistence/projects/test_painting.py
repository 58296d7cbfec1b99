"""Edits against a pixel-by-pixel oracle, and the scenes that they make."""

import pickle
from fractions import Fraction
from math import floor

import numpy as np
import pytest

from workbench import WorkbenchError
from workbench.data import ReadOptions, load_dataset
from workbench.data.dataset import BACKGROUND, VOID
from workbench.data.truths import connected_objects, window
from workbench.persistence.projects import open_project


def covered(points, radius, shape):
    """In whole quarters of a pixel, so that a centre at exactly the radius is no matter of luck."""
    y, x = 4 * np.indices(shape) + 2
    line, reach = [(int(4 * a), int(4 * b)) for a, b in points], int(4 * radius) ** 2
    assert Fraction(radius) * 4 == int(4 * radius)
    inside = np.zeros(shape, bool)
    for (ax, ay), (bx, by) in zip(line, [*line[1:], line[-1]], strict=True):
        dx, dy = bx - ax, by - ay
        along, across = (x - ax) * dx + (y - ay) * dy, (x - ax) * dy - (y - ay) * dx
        length = dx * dx + dy * dy
        inside |= (x - ax) ** 2 + (y - ay) ** 2 <= reach
        inside |= (along > 0) & (along < length) & (across**2 <= reach * length)
        inside |= (x // 4 == floor(ax / 4)) & (y // 4 == floor(ay / 4))
    return inside


def test_a_zigzag_with_many_runs_in_a_row_matches_the_oracle(project):
    points = [(2 + 3 * n, 28 * (n % 2) + 0.75) for n in range(14)]
    project.paint(0, 0, points, 0.75)
    np.testing.assert_array_equal(project.labels(0) == 0, covered(points, 0.75, (30, 40)))


def described(objects):
    return [(each.label, tuple(each.box), each.mask.tobytes()) for each in objects]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("source", ["photos", "masked"])
def test_random_edits_by_two_tabs_match_an_oracle(source, seed, request):
    rng, source = np.random.default_rng(seed), request.getfixturevalue(source)
    tabs = {author: open_project(source) for author in "ab"}
    first = tabs["a"]
    for name in ("sky", "road"):
        first.add_class(name)
    start = [first.labels(photo) for photo in range(2)]
    edits, undone = [], {"a": [], "b": []}
    for _ in range(60):
        author, photo, kind = rng.choice(list(tabs)), int(rng.integers(2)), rng.random()
        tab, label = tabs[author], int(rng.integers(-1 - first.has_background, 2))
        tab.refresh()
        own = [edit for edit in edits if edit["author"] == author and edit["on"]]
        mask = np.zeros((30, 40), bool)
        if kind < 0.5:
            points = rng.integers(-20, 180, (rng.integers(1, 4), 2)) / 4
            radius = rng.integers(0, 24) / 4
            tab.paint(photo, label, points, radius, author=author)
            mask = covered(points, radius, mask.shape)
        elif kind < 0.65:
            mask = rng.random(mask.shape) < rng.choice([0.02, 0.5, 1])
            tab.fill(photo, label, mask, author=author)
        elif kind < 0.85 and own:
            assert tab.undo(author) == own[-1]["photo"]
            own[-1]["on"] = False
            undone[author].append(own[-1])
        elif undone[author]:
            undone[author][-1]["on"] = True
            assert tab.redo(author) == undone[author].pop()["photo"]
        else:
            assert not tab.can_redo(author)
        if mask.any():
            edits.append(
                {"author": author, "photo": photo, "label": label, "mask": mask, "on": True}
            )
            undone[author].clear()
        expected = start[photo].copy()
        for edit in edits:
            if edit["on"] and edit["photo"] == photo:
                expected[edit["mask"]] = edit["label"]
        assert np.array_equal(tab.labels(photo), expected)
    first.refresh()
    for scene, again in zip(
        first.scenes().photos, open_project(source).scenes().photos, strict=True
    ):
        truth = scene.truth()
        assert again.fingerprint == scene.fingerprint
        assert set(scene.present) == set(truth.labels[truth.labels >= 0].tolist())
        if first.from_scratch:
            assert described(truth.objects) == described(connected_objects(truth.labels))
        shown = np.full(truth.labels.shape, VOID)
        for thing in truth.objects:
            assert (shown[window(thing.box)][thing.mask] == VOID).all()
            shown[window(thing.box)][thing.mask] = thing.label
        assert np.array_equal(shown, np.maximum(truth.labels, VOID))


def test_a_snapshot_stays_and_only_the_painted_scene_changes(project):
    before = project.scenes()
    project.paint(1, 0, [(5, 5)], 3)
    pairs = list(zip(before.photos, project.scenes().photos, strict=True))
    assert [a.fingerprint == b.fingerprint for a, b in pairs] == [True, False, True]
    assert all(a.pixel_fingerprint == b.pixel_fingerprint for a, b in pairs)
    assert (before.photos[1].truth().labels == VOID).all()
    assert load_dataset(project.folder).item_names == ("b",)
    assert load_dataset(project.folder).fingerprint == project.dataset().fingerprint
    sent = pickle.loads(pickle.dumps(project.scenes()))
    assert np.array_equal(sent.photos[1].truth().labels, project.labels(1))


def test_a_turned_photograph_is_painted_upright(tmp_path, picture):
    project = open_project(picture(tmp_path / "turned" / "a.jpg", 0, orientation=6).parent)
    project.paint(0, project.add_class("sky"), [(2.5, 38.5)], 0)
    assert project.labels(0).shape == project.scenes().photos[0].read().shape[:2] == (40, 30)
    assert np.argwhere(project.labels(0) == 0).tolist() == [[38, 2]]


def test_a_stroke_keeps_its_class_when_another_tab_renumbers_them(project):
    other = open_project(project.folder)
    project.paint(0, "sky", [(5, 5)], 2)
    project.remove_class(0)
    with pytest.raises(WorkbenchError, match="just been removed"):
        other.paint(0, 0, [(20, 20)], 2)
    stale = open_project(project.folder)
    project.undo()
    stale.paint(0, 0, [(20, 20)], 2)
    assert stale.classes == ("sky", "road")
    assert (stale.labels(0)[5, 5], stale.labels(0)[20, 20]) == (0, 1)
    assert stale.refresh()
    assert not stale.refresh()


def test_removing_a_class_unlabels_it_and_renaming_keeps_it(project):
    project.paint(0, 1, [(5, 5)], 4)
    project.paint(0, 0, [(5, 5)], 1)
    project.rename_class(1, "street")
    project.remove_class(0)
    assert project.classes == ("street",)
    assert (project.labels(0)[5, 5], project.labels(0)[5, 8]) == (VOID, 0)


def test_reverting_can_be_undone(project):
    project.paint(0, 1, [(5, 5)], 4)
    painted = project.revision_of(0)
    project.revert(0)
    assert project.edited == ()
    assert project.undo() == 0
    assert project.revision_of(0) == painted


def test_only_the_edits_of_those_who_have_left_can_be_undone_by_others(project):
    project.paint(2, 0, [(5, 5)], 4, author="first")
    other = open_project(project.folder)
    assert not project.can_undo("second")
    assert other.undo("second") is None
    project.leave("first")
    assert (other.undo("second"), other.edited) == (2, ())
    assert (other.redo("second"), other.edited) == (2, (2,))


def test_repainted_objects_grow_shrink_and_change_class(masked, snapshot):
    files, project = snapshot(masked), open_project(masked)
    for rows, columns, label in (((15, 17), (5, 25), 0), ((5, 7), (5, 15), BACKGROUND)):
        mask = np.zeros((30, 40), bool)
        mask[slice(*rows), slice(*columns)] = True
        project.fill(0, label, mask)
    project.paint(0, "cat", [(33, 24)], 3.5)
    project.revert(1)
    project.fill(1, "cat", project.labels(1) == 1)
    data = project.dataset()
    boxes = [[(o.label, o.box) for o in data.photos[n].truth().objects] for n in (0, 1)]
    assert boxes[0][:3] == [(0, (5, 7, 10, 10)), (0, (15, 5, 10, 12)), (1, (28, 20, 10, 8))]
    assert [label for label, _ in boxes[0][3:]] == [0]
    assert boxes[1] == [(0, (5, 5, 10, 10)), (0, (15, 5, 10, 10)), (0, (28, 20, 10, 8))]
    assert (data.given_split.test.tolist(), data.edited) == ([3], {"p0": (0, 1), "p1": (0, 1)})
    assert load_dataset(project.folder, ReadOptions(ignore_split=True)).given_split is None
    assert snapshot(masked) == files


def test_boxes_cannot_be_repainted_and_are_exported_as_boxes(tmp_path, picture):
    picture(tmp_path / "yolo" / "images" / "a.png", 0)
    (tmp_path / "yolo" / "labels").mkdir()
    (tmp_path / "yolo" / "labels" / "a.txt").write_text("0 0.5 0.5 0.2 0.2\n")
    with pytest.raises(WorkbenchError, match="boxes and no masks"):
        open_project(tmp_path / "yolo").paint(0, 0, [(1, 1)], 1)
    truth = load_dataset(open_project(tmp_path / "yolo").export("out") / "coco").photos[0].truth()
    assert (truth.boxes_only, truth.objects[0].box) == (True, pytest.approx((16, 12, 8, 6)))


@pytest.mark.parametrize(
    ("method", "arguments", "cause"),
    [
        ("paint", (3, 0, [(1, 1)], 1), "items 0 to 2"),
        ("paint", (-1, 0, [(1, 1)], 1), "items 0 to 2"),
        ("paint", (0, 2, [(1, 1)], 1), "no class 2"),
        ("paint", (0, BACKGROUND, [(1, 1)], 1), "no class -2"),
        ("paint", (0, 0, [], 1), "one or more points"),
        ("paint", (0, 0, [(np.nan, 1)], 1), "must lie within"),
        ("paint", (0, 0, [(1, 1)], -1), "radius"),
        ("fill", (0, 0, np.ones((40, 30), bool)), r"shape \(30, 40\)"),
        ("relabel", (0, 0), "paint or fill"),
        ("add_class", (" sky ",), "already"),
        ("add_class", ("\n",), "needs a name"),
        ("add_class", ("Void",), "no class"),
        ("rename_class", (0, "road"), "already"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(project, snapshot, method, arguments, cause):
    before = snapshot(project.folder)
    with pytest.raises(WorkbenchError, match=cause):
        getattr(project, method)(*arguments)
    assert snapshot(project.folder) == before

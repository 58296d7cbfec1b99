"""Every class is named at its densest cluster, and no name lies on another."""

from itertools import combinations

import numpy as np
import pytest

from workbench import Study
from workbench.inspection.embedding import embed
from workbench.plots.embedding import embedding_figure
from workbench.plots.point_names import class_names

UNIT = np.array([[0.0, 0], [1, 1]])


def overlaps(notes, width, height):
    """In a plot of this size, if a letter is 6 pixels wide and a name 16 high."""
    boxes = [(n.get("ax", n["x"]) * width, n.get("ay", n["y"]) * height, n["text"]) for n in notes]
    return [
        (a, b)
        for (x, y, a), (u, v, b) in combinations(boxes, 2)
        if abs(x - u) < 3 * len(a + b) + 4 and abs(y - v) < 16
    ]


def test_a_class_in_two_places_is_named_at_the_denser_and_not_between():
    rng = np.random.default_rng(0)
    points = np.r_[rng.normal(0.2, 0.01, (45, 2)), rng.normal(0.75, 0.1, (55, 2))]
    (note,) = class_names(["cloud"], points, np.zeros(100, int), UNIT, 30)
    assert [note["x"], note["y"]] == pytest.approx([0.2, 0.2], abs=0.02)


@pytest.mark.parametrize(("count", "size"), [(30, (370, 270)), (100, (700, 500))])
def test_classes_on_one_spot_are_all_named_apart_and_within_the_plot(count, size):
    names, rng = [f"class {each}" for each in range(count)], np.random.default_rng(0)
    points = rng.normal(0.5, 0.02, (20 * count, 2))
    notes = class_names(names, points, np.arange(len(points)) % count, UNIT, None)
    assert sorted(note["text"] for note in notes) == sorted(names)
    assert overlaps(notes, *size) == []
    assert all(0 < note.get("ax", 0.5) < 1 and 0 < note.get("ay", 0.5) < 1 for note in notes)
    assert all(abs(note["x"] - 0.5) < 0.1 for note in notes)


def test_every_class_of_the_scenes_is_named_at_its_own_points():
    result = Study("scenes").run()
    embedding = embed(result)
    labels = result.samples.items.labels[embedding.items]
    notes = embedding_figure(result, embedding).layout.annotations
    assert sorted(note.text for note in notes) == sorted(result.classes)
    for note in notes:
        own = embedding.points[labels == result.classes.index(note.text)]
        assert np.hypot(*(own - (note.x, note.y)).T).min() < 0.1


def test_a_figure_says_when_it_leaves_names_out():
    notes = embedding_figure(Study("digits").run(), most_names=4).layout.annotations
    assert (len(notes), notes[-1].text) == (5, "The 4 tightest of 10 classes are named")

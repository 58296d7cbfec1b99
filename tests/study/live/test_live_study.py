"""The recognizer that follows strokes, on a project of small drawn streets."""

import numpy as np
import pytest
from PIL import Image
from sklearn.metrics import jaccard_score

from tests.study.streets import dabs, street
from workbench import LiveStudy, WorkbenchError, explain_pixel, open_project
from workbench.inspection.embedding import embed
from workbench.study.live import features

CLASSES = "ground", "pole", "person"
QUICK = "fine-color,fine-ring,oi"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "photos").mkdir()
    for number in range(6):
        Image.fromarray(street(number)[0]).save(tmp_path / "photos" / f"s{number}.png")
    project = open_project(tmp_path / "photos", tmp_path / "project")
    for name in CLASSES:
        project.add_class(name)
    return project


def paint(project, photos, labels=range(3)):
    for photo in photos:
        for label in labels:
            project.fill(photo, label, dabs(photo) == label)
    live = LiveStudy(project.scenes())
    return live, live.settings(kernels=QUICK)


def test_it_asks_for_two_classes_and_then_labels_any_photograph(project):
    for labels in ((), (0,)):
        live, settings = paint(project, [0], labels)
        with pytest.raises(WorkbenchError, match="two classes"):
            live.fit(settings, 0)
        assert live.held_out(settings) is None
    live, settings = paint(project, [0], [2])
    assert set(np.unique(live.picture(live.fit(settings, 0)).labels)) == {0, 2}
    live, settings = paint(project, [0], [1])
    for photo in (0, 4):
        picture = live.picture(live.fit(settings, photo))
        is_right = picture.labels == street(photo)[1]
        assert is_right.mean() > 0.85
        assert picture.uncertainty[~is_right].mean() > 1.5 * picture.uncertainty[is_right].mean()
        np.testing.assert_array_equal(live.labeller(settings)(photo), picture.labels)


def test_a_stroke_describes_nothing_again(project, monkeypatch):
    live, settings = paint(project, [0])
    live.describe(settings, live.worth_describing())
    before = live.fit(settings, 0)
    monkeypatch.setattr(features, "read_vectors", None)
    monkeypatch.setattr(features, "fit_axes", None)
    live, settings = paint(project, [3])
    after = live.fit(settings, 5)
    assert after.samples.items.n_train > before.samples.items.n_train
    assert after.kernels["fine-color"].basis is before.kernels["fine-color"].basis


def test_why_explains_what_the_picture_shows(project):
    live, settings = paint(project, [0, 1])
    result = live.fit(settings, 1)
    labels, (copy,) = live.picture(result).labels, result.samples.split.test
    for label, name in enumerate(CLASSES):
        y, x = np.argwhere(labels == label)[20]
        assert explain_pixel(result, int(copy), x, y).called == name


def test_the_embedding_stays_the_same_way_up_after_a_stroke(project):
    live, settings = paint(project, [0, 1])
    before = embed(live.fit(settings, 0))
    live, settings = paint(project, [2])
    for mirror in (1, -1):
        earlier = type(before)(**vars(before) | {"points": before.points * [mirror, 1]})
        after = embed(live.fit(settings, 0), previous=earlier)
        assert np.abs(after.points[: len(earlier.points)] - earlier.points).mean() < 0.25


def test_scores_are_those_of_models_that_never_saw_the_photograph(project):
    paint(project, [0, 1, 2])
    project.fill(2, 1, (street(2)[1] == 2) & (np.arange(96) < 60)[:, None])  # a wrong stroke
    truths, guesses = [], []
    for held in range(3):
        truth = project.labels(held)
        project.revert(held)
        live, settings = paint(project, [])
        truths += truth[truth >= 0].tolist()
        guesses += live.labeller(settings)(held)[truth >= 0].tolist()
        project.undo()
    live, settings = paint(project, [])
    scores, expected = live.held_out(settings), jaccard_score(truths, guesses, average=None)
    assert expected.min() < 0.5
    np.testing.assert_allclose(scores.by_class, expected)
    assert scores.metrics["miou"] == pytest.approx(expected.mean())
    assert scores.metrics["pixel_accuracy"] == pytest.approx(np.equal(truths, guesses).mean())
    assert scores.note == "On the strokes only, of 3 photographs held out in turn."


def test_a_class_in_one_photograph_is_not_scored(project):
    live, settings = paint(project, [0])
    assert live.held_out(settings) is None
    live, settings = paint(project, [1], [0, 2])
    scores = live.held_out(settings)
    assert scores.by_class.isna().tolist() == [False, True, False]
    assert scores.note.endswith("more photographs: pole.")


def test_a_click_fills_ever_larger_regions_around_it(project):
    live = LiveStudy(project.scenes())
    masks = [live.region_at(0, 100.7, 70.2, level) for level in (0, 1, 9)]
    assert all(mask[70, 100] for mask in masks)
    assert masks[0].sum() < masks[2].sum()
    assert (masks[0] <= masks[1]).all()
    assert live.region_at(0, 128, 96)[95, 127]


def test_a_damaged_photograph_stops_only_itself(project, tmp_path):
    file = tmp_path / "photos" / "s5.png"
    paint(project, [0, 1])
    file.write_bytes(file.read_bytes()[:2000])
    live, settings = paint(open_project(tmp_path / "project"), [])
    live.describe(settings, live.worth_describing())
    assert sorted(live.next_photos(settings)) == [2, 3, 4]
    assert np.mean(live.labeller(settings)(3) == street(3)[1]) > 0.85


def test_what_is_common_and_new_is_suggested_first_and_a_repeat_last(tmp_path):
    day, rng = street(0)[0], np.random.default_rng(0)
    nights = [255 - street(number)[0] for number in (1, 2, 3)]
    pictures = day, day, rng.integers(0, 256, day.shape, np.uint8), *nights
    (tmp_path / "photos").mkdir()
    for number, picture in enumerate(pictures):
        Image.fromarray(picture).save(tmp_path / "photos" / f"s{number}.png")
    project = open_project(tmp_path / "photos", tmp_path / "project")
    for name in CLASSES:
        project.add_class(name)
    live, settings = paint(project, [0])
    assert live.next_photos(settings) == [1]  # only the copy is described yet
    live.describe(settings, live.worth_describing())
    order = live.next_photos(settings)
    assert (order[0] in (3, 4, 5), order[-1]) == (True, 1)
    assert sorted(order) == [1, 2, 3, 4, 5]

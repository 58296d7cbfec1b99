"""Exported labels read back pixel for pixel, here and in pycocotools."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pycocotools.coco import COCO

from workbench import WorkbenchError
from workbench.data import load_dataset
from workbench.data.dataset import BACKGROUND, VOID
from workbench.persistence.projects import open_project


def assert_reads_back(project, out):
    data = project.dataset()
    for source in (out, out / "coco"):
        back = load_dataset(source)
        assert (back.classes, back.has_background) == (data.classes, data.has_background)
        scenes = {each.name: each for each in back.photos}
        assert scenes.keys() == set(data.item_names)
        for scene in data.photos:
            assert np.array_equal(scenes[scene.name].truth().labels, scene.truth().labels)
            assert np.array_equal(scenes[scene.name].read(), scene.read())


def test_turned_photographs_with_one_stem(tmp_path, picture):
    names = ["x/a.jpg", "y/a.jpg", "y/a.png", "y/A.jpeg", "y/unpainted.png", "é b_mask.webp"]
    for seed, name in enumerate(names):
        picture(tmp_path / "photos" / name, seed, orientation=[6, 1, 3, 8, 1, 1][seed])
    project = open_project("photos", unlabelled=True)
    for name in ("sky", "road", "unused"):
        project.add_class(name)
    for photo, name in enumerate(project.scenes().item_names):
        if "unpainted" not in name:
            project.paint(photo, 0, [(0, 0), (25, 10 + photo)], 3)
            project.paint(photo, 1, [(30, 0), (-1, 41)], 2)
    out = project.export(tmp_path / "out")
    assert_reads_back(project, out)
    assert (out / "classes.txt").read_text() == "sky\nroad\nunused\n"
    coco = COCO(out / "coco" / "instances.json")
    for image in coco.dataset["images"]:
        mask = np.array(Image.open(out / "masks" / f"{image['file_name'].rpartition('.')[0]}.png"))
        drawn = np.full(Image.open(out / "images" / image["file_name"]).size[::-1], 255)
        for each in coco.imgToAnns[image["id"]]:
            drawn[coco.annToMask(each) > 0] = each["category_id"] - 1
        assert np.array_equal(drawn, mask)


@pytest.mark.parametrize(
    "names",
    [
        ["cell"],
        ["cell", "unused"],
        ["1 euro", "2 euros"],
        ["a, b"],
        ["# 1", "- x", "=SUM(A1)", "<b>猫</b>", "red #ff0000", "name", ": y"],
        ["class", "label"],
        [f"kind {n}" for n in range(260)],
    ],
    ids=lambda names: names[-1],
)
def test_any_class_names(photos, tmp_path, names):
    project = open_project(photos)
    for name in names:
        project.add_class(name)
    for label, name in list(enumerate(names))[-7:]:
        if name != "unused":
            project.paint(0, label, [(label % 40, 5)], 0)
    assert_reads_back(project, project.export(tmp_path / "out"))


def test_a_mended_set_keeps_its_background_split_and_objects(masked, tmp_path):
    project = open_project(masked)
    project.paint(0, VOID, [(0, 10), (40, 10)], 1)
    project.paint(1, BACKGROUND, [(0, 0), (40, 30)], 2)
    out = project.export(tmp_path / "out")
    assert_reads_back(project, out)
    back = load_dataset(out / "coco")
    assert [len(each.truth().objects) for each in back.photos] == [3] * 4
    assert back.given_split.test.tolist() == load_dataset(out).given_split.test.tolist() == [3]


def test_a_model_labels_the_rest_and_the_export_says_so(project, tmp_path):
    project.paint(1, 1, [(5, 5)], 3)
    out = project.export(tmp_path / "out", predict=lambda photo: np.zeros((30, 40), np.uint8))
    for source in (out, out / "coco" / "instances.json"):
        back = load_dataset(source)
        assert "model-labelled" in back.warnings[0]
        assert len(back) == 3
        assert np.array_equal(back.photos[1].truth().labels, project.labels(1).clip(0))
    assert load_dataset(project.export(out)).warnings == ()
    assert_reads_back(project, out)


def test_a_failed_export_changes_nothing(project, photos, tmp_path, snapshot):
    with pytest.raises(WorkbenchError, match="no photograph has been painted"):
        project.export(tmp_path / "out")
    project.paint(1, 1, [(5, 5)], 3)
    out = project.export(tmp_path / "out")
    before = snapshot(tmp_path)
    with pytest.raises(WorkbenchError, match="classes from 0 to 1"):
        project.export(out, predict=lambda photo: np.full((30, 40), photo))
    for taken in (photos, project.folder):
        with pytest.raises(WorkbenchError, match="not an output"):
            project.export(taken)
    with pytest.raises(WorkbenchError, match="among the inputs"):
        open_project(out).export(out)
    assert snapshot(tmp_path) == before


def test_the_command_exports_a_table(table, run_command):
    project = open_project(table)
    project.relabel(0, project.add_class("=z"))
    assert run_command("export-labels", project.folder, "--out", "out")[0] == 0
    written = pd.read_csv("out/labels.csv")
    assert list(written) == ["item", "label", "original_label"]
    assert written.iloc[:2, 1:].to_numpy().tolist() == [["'=z", "x"], ["y", "y"]]
    status, _, errors = run_command("export-labels", table, "--out", "out")
    assert (status, "not a project" in errors) == (2, True)

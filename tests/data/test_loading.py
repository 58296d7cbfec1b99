"""Finding a data set, confining and limiting it, and reporting on it."""

import json
import pickle
import shutil
from dataclasses import asdict

import numpy as np
import pytest

from tests.data.files import (
    boxes,
    class_folders,
    coco_folder,
    masked_folder,
    named_masks,
    picture,
    save,
    two_blocks,
    voc_object,
    voc_scene,
)
from workbench.base.errors import WorkbenchError
from workbench.data import (
    ReadOptions,
    available_datasets,
    check_dataset,
    inspect_dataset,
    load_dataset,
    loading,
)

BOX = [voc_object("cat", (1, 1, 9, 9))]


def labelme_folder(folder, image_path="a.png"):
    save(folder / image_path, picture())
    shape = {"label": "cat", "points": [[1, 1], [9, 1], [9, 9]]}
    return save(folder / "a.json", {"shapes": [shape], "imagePath": image_path}).parent


WRITERS = {
    "class-folders": lambda folder: class_folders(folder, {"café au lait": 2, "thé": 2}),
    "images-and-masks": lambda folder: named_masks(folder, [two_blocks()] * 2),
    "voc": lambda folder: voc_scene(folder, "é 1", BOX),
    "coco": lambda folder: coco_folder(folder, [{"bbox": [1, 1, 4, 4]}]),
    "labelme": labelme_folder,
    "tables": lambda folder: save(folder / "v.csv", "a,label\n1,x\n2,z\n").parent,
}


@pytest.mark.parametrize("format", WRITERS)
def test_litter_and_an_enclosing_folder_change_nothing(tmp_path, format):
    clean = load_dataset(WRITERS[format](tmp_path / "clean"))
    outer = tmp_path / "Téléchargements (2)"
    inner = WRITERS[format](outer / "my set")
    shutil.copytree(inner, outer / "__MACOSX" / "my set")
    for path in list(inner.rglob("*.*")):
        for name in ("Thumbs.db", ".DS_Store", f"._{path.name}"):
            save(path.with_name(name), b"\0\5\26\7")
    littered = load_dataset(f'"{outer}"')
    assert (littered.format, littered.warnings) == (format, ())
    assert littered.fingerprint == clean.fingerprint
    check_dataset(pickle.loads(pickle.dumps(littered)))


def test_capital_suffixes_split_folders_and_crops_of_one_photograph(tmp_path):
    names = ["test/cat/7.JPG", "train/cat/1a.JPG", "train/cat/1b.jpeg", "train/dog/1a.Png"]
    for name in names:
        save(tmp_path / name, picture())
    dataset = load_dataset(tmp_path)
    assert list(dataset.item_names) == names
    assert (dataset.labels.tolist(), dataset.groups.tolist()) == ([0, 0, 0, 1], [0, 1, 1, 2])
    assert dataset.given_split.test.tolist() == [0]


def test_an_image_edited_in_place_changes_its_fingerprint_alone(tmp_path):
    before = load_dataset(masked_folder(tmp_path, [two_blocks()] * 3))
    save(tmp_path / "images" / "a.png", picture(9))
    save(tmp_path / "masks" / "b.png", two_blocks()[::-1].copy())
    pairs = zip(before.photos, load_dataset(tmp_path).photos, strict=True)
    assert [old.fingerprint == new.fingerprint for old, new in pairs] == [False, False, True]


def test_names_lead_to_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_DATA", str(tmp_path))
    class_folders(tmp_path / "pets", {"cat": 1, "dog": 1})
    (tmp_path / "notes").mkdir()
    assert load_dataset("pets").name == "pets"
    listed = {entry.name: (entry.task, entry.present) for entry in available_datasets()}
    assert listed["pets"] == listed["digits"] == ("classify", True)
    assert listed["msrc"] == ("localize", False)
    assert "notes" not in listed
    for source, message in {
        "msrc": "workbench fetch msrc",
        "pest": "Present: scenes, digits, pets",
        "notes": "not in a known layout",
        tmp_path / "absent": "No such file",
        "x" * 5000: "cannot be opened",
        " ": "Give the name",
    }.items():
        with pytest.raises(WorkbenchError, match=message):
            load_dataset(source)


def test_digits_have_distinct_views_and_pictures():
    digits = load_dataset("digits")
    assert (len(digits), len(digits.classes), len(digits.views)) == (1797, 10, 6)
    assert digits.photos[0].read().shape == (64, 64, 3)
    for view in digits.views.values():
        means = np.array([view.values[digits.labels == c].mean(axis=0) for c in range(10)])
        nearest = np.linalg.norm(view.values[:, None] - means, axis=2).argmin(axis=1)
        assert 0.15 < np.mean(nearest == digits.labels) < 0.95


def test_one_report_names_every_bad_file(tmp_path, monkeypatch):
    masked_folder(tmp_path, [two_blocks()] * 5)
    cut = tmp_path / "images" / "a.png"
    cut.write_bytes(cut.read_bytes()[:200])
    save(tmp_path / "masks" / "b.png", two_blocks()[:20])
    with pytest.raises(WorkbenchError, match=r"(?s)2 problems.*a\.png.*truncated.*b\.png.*40×20"):
        check_dataset(load_dataset(tmp_path))
    (tmp_path / "masks" / "c.png").unlink()
    save(tmp_path / "masks" / "d.png", "not a picture")
    report = json.loads(json.dumps(inspect_dataset(tmp_path).to_json()))
    causes = ["c.png: has no mask", "d.png: not an image", "a.png: the image", "b.png: its size"]
    for problem, cause in zip(report["problems"], causes, strict=True):
        assert cause in problem
    with pytest.raises(WorkbenchError, match="(?s)4 problems.*" + ".*".join(causes)):
        load_dataset(tmp_path)
    monkeypatch.setattr(loading, "_MAX_DECODED_FOR_A_REFUSAL", 2)
    with pytest.raises(WorkbenchError, match=r"(?s)2 problems.*workbench inspect"):
        load_dataset(tmp_path)
    assert (report["task"], report["items"], report["classes"]) == ("localize", 3, ["1", "2"])


@pytest.mark.parametrize(
    ("file", "advice"),
    [("a.zip", "Unpack"), ("a.xls", "as .xlsx"), ("a.npy", "savez"), ("a.JPG", "need labels")],
)
def test_a_near_miss_of_a_layout_gets_advice(tmp_path, file, advice):
    for source in (save(tmp_path / file, "x"), tmp_path):
        with pytest.raises(WorkbenchError, match=advice):
            load_dataset(source)


def test_broken_xml_is_reported_with_a_broken_photograph(tmp_path):
    for name in "abc":
        voc_scene(tmp_path, name, BOX)
    save(tmp_path / "Annotations" / "a.xml", "<annotation><object>")
    save(tmp_path / "JPEGImages" / "b.jpg", b"")
    first, second = inspect_dataset(tmp_path).problems
    assert "a.xml: broken XML" in first
    assert "b.jpg: not an image" in second


def test_duplicates_across_the_split_are_a_warning(tmp_path):
    class_folders(tmp_path / "train", {"cat": 2, "dog": 2})
    save(tmp_path / "test" / "dog" / "copy.bmp", picture([1, 0], (8, 8)))
    report = inspect_dataset(tmp_path)
    assert (report.objects, report.problems) == ({"dog": 3, "cat": 2}, [])
    (warning,) = report.warnings
    assert "both the training and the test set: test/dog/copy.bmp = train/dog/0.png" in warning


@pytest.mark.parametrize("quantity", ["items", "classes"])
def test_limits_name_their_setting(tmp_path, monkeypatch, quantity):
    class_folders(tmp_path, {"a": 1, "b": 1, "c": 1})
    variable = f"WORKBENCH_MAX_{quantity.upper()}"
    monkeypatch.setenv(variable, "2")
    with pytest.raises(WorkbenchError, match=f"limit of 2 {quantity}.*{variable}"):
        load_dataset(tmp_path)
    monkeypatch.setenv(variable, "3")
    assert len(load_dataset(tmp_path)) == 3


@pytest.mark.parametrize("way", ["path", "file link", "folder link", "coco", "labelme"])
def test_confinement_refuses_every_way_out(tmp_path, symlink, way):
    allowed = tmp_path / "allowed"
    outside = class_folders(tmp_path / "outside", {"cat": 1, "dog": 1})
    source = allowed / "set"
    if way == "path":
        source = allowed / ".." / "outside"
    elif way == "coco":
        save(outside / "secret.png", picture())
        coco_folder(source, [{"bbox": [1, 1, 4, 4]}], file_name="../../outside/secret.png")
    elif way == "labelme":
        source.mkdir(parents=True)
        labelme_folder(source, "../../outside/secret.png")
    else:
        link, target = ("a/1.png", "cat/0.png") if way == "file link" else ("c", "cat")
        symlink(class_folders(source, {"a": 1, "b": 1}) / link, outside / target)
    check_dataset(load_dataset(source))
    with pytest.raises(WorkbenchError, match="leads outside"):
        load_dataset(source, ReadOptions(confine_to=(allowed,)))


def test_a_voc_file_name_is_never_opened_as_a_path(tmp_path):
    folder = voc_scene(tmp_path / "set", "a", BOX)
    xml = folder / "Annotations" / "a.xml"
    save(xml, xml.read_text().replace("stale.jpg", str(save(tmp_path / "secret.png", picture()))))
    assert boxes(load_dataset(folder)) == [("cat", (0, 0, 9, 9))]
    xml.rename(xml.with_name("b.xml"))
    with pytest.raises(WorkbenchError, match="has no image"):
        load_dataset(folder)


def test_a_link_in_a_circle_is_a_problem_and_not_a_hang(tmp_path, symlink):
    symlink(class_folders(tmp_path, {"a": 1, "b": 1}) / "a" / "up", tmp_path)
    with pytest.raises(WorkbenchError, match="a folder that contains it"):
        load_dataset(tmp_path)


def test_options_survive_json():
    options = ReadOptions(ignore_values=(0, "#ff0000"), confine_to=("data",), decimal=",")
    assert {ReadOptions(**json.loads(json.dumps(asdict(options))))} == {options}

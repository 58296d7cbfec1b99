"""The public sets: real files where there are any, and files written to the layout otherwise."""

import pickle
from collections import Counter

import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO

from tests.data.files import boxes, class_folders, full_mask, picture, save
from workbench.data import inspect_dataset, load_dataset, split_dataset
from workbench.data.dataset import VOID

MSRC_COLOURS = """
building 800000  grass 008000  tree 808000  cow 000080  sheep 008080  sky 808080  aeroplane c00000
water 408000  face c08000  car 400080  bicycle c00080  flower 408080  sign c08080  bird 004000
book 804000  chair 00c000  road 804080  cat 00c080  dog 80c080  body 404000  boat c04000
"""


@pytest.mark.parametrize("mode", ["RGB", "P"])
def test_each_msrc_colour_is_its_class(tmp_path, mode):
    words = MSRC_COLOURS.split()
    horse_mountain_and_black = ["800080", "400000", "000000"]
    colours = bytes.fromhex("".join(words[1::2] + horse_mountain_and_black))
    mask = Image.fromarray(np.arange(24, dtype=np.uint8)[None])
    mask.putpalette(colours)
    save(tmp_path / "GroundTruth" / "1_1_s_GT.bmp", mask.convert(mode))
    save(tmp_path / "Images" / "1_1_s.bmp", picture(0, (1, 24)))
    dataset = load_dataset(tmp_path)
    assert dataset.classes == tuple(words[::2])
    assert dataset.photos[0].truth().labels.tolist() == [[*range(21), VOID, VOID, VOID]]


def test_msrc_objects_agree_with_the_descriptor_archive(real_data):
    msrc, views = load_dataset(real_data("msrc")), load_dataset(real_data("msrc-descriptors.npz"))
    given = msrc.given_split
    assert (len(given.train), len(given.validation), len(given.test)) == (276, 59, 256)
    assert views.classes == msrc.classes
    assert {view.similarity for view in views.views.values()} == {"chi2"}
    with np.load(real_data("msrc-descriptors.npz")) as archive:
        images, labels, is_test = archive["image"], archive["y"], archive["is_test"]
    np.testing.assert_array_equal(split_dataset(views).test, np.flatnonzero(is_test))
    assert len(set(views.groups)) == len(set(images))
    for scene in msrc.photos[::5]:
        found = Counter(thing.label for thing in scene.truth().objects)
        assert found == Counter(labels[images == scene.name].tolist())


def test_msrc_as_shipped_reads_the_same(real_data):
    converted = {scene.name: scene for scene in load_dataset(real_data("msrc")).photos}
    shipped = load_dataset(real_data("samples/MSRC_ObjCategImageDatabase_v2"))
    assert len(shipped) == 4
    for scene in shipped.photos:
        np.testing.assert_array_equal(scene.read(), converted[scene.name].read())
        np.testing.assert_array_equal(scene.truth().labels, converted[scene.name].truth().labels)
    assert split_dataset(shipped).note.startswith("No split is given")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_coco_masks_equal_those_of_pycocotools(real_data):
    folder = real_data("samples/coco")
    dataset, oracle = load_dataset(folder), COCO(folder / "annotations" / "instances_val2017.json")
    compared = 0
    for scene in dataset.photos:
        truth = scene.truth()
        for thing, annotation in zip(truth.objects, oracle.imgToAnns[int(scene.name)], strict=True):
            assert np.array_equal(
                full_mask(thing, truth.labels.shape), oracle.annToMask(annotation)
            )
            assert dataset.classes[thing.label] == oracle.cats[annotation["category_id"]]["name"]
            assert thing.difficult == annotation["iscrowd"]
            compared += 1
    assert compared == 177


def test_real_labelme_files(real_data):
    report = inspect_dataset(real_data("samples/labelme"))
    found = {name: count for name, count in report.objects.items() if count}
    assert found == {"person": 6, "bus": 2, "bottle": 1, "car": 1, "chair": 1, "sofa": 1}
    assert report.problems == []


def test_voc_masks_and_boxes_agree(real_data):
    dataset = load_dataset(real_data("voc2007"))
    assert (len(dataset), len(dataset.classes), dataset.has_background) == (300, 20, True)
    truths = [scene.truth() for scene in dataset.photos]
    masked = [thing for truth in truths if not truth.boxes_only for thing in truth.objects]
    assert sum(not truth.boxes_only for truth in truths) == 100
    assert all(thing.mask is not None for thing in masked if not thing.difficult)


@pytest.mark.parametrize(
    ("name", "format", "classes", "first"),
    [
        ("caltech101", "caltech101", 101, "Faces"),
        ("samples/256_ObjectCategories", "caltech256", 10, "backpack"),
        ("inria-crops", "class-folders", 2, "background"),
    ],
)
def test_real_class_folders(real_data, name, format, classes, first):
    dataset = load_dataset(real_data(name))
    assert (dataset.format, len(dataset.classes), dataset.classes[0]) == (format, classes, first)
    sent = pickle.loads(pickle.dumps(dataset))
    np.testing.assert_array_equal(sent.photos[-1].read(), dataset.photos[-1].read())


def test_caltech_clutter_and_stray_files_are_left_out(tmp_path):
    folder = tmp_path / "256_ObjectCategories"
    class_folders(folder, {"001.ak47": 2, "002.american-flag": 1, "257.clutter": 3})
    save(folder / "001.ak47" / "RENAME2", "a script")
    dataset = load_dataset(tmp_path)
    assert (dataset.classes, dataset.labels.tolist()) == (("ak47", "american-flag"), [0, 0, 1])


def test_graz_has_visible_parts_and_the_odd_even_split(tmp_path):
    mask = np.zeros((4, 6, 3), np.uint8)
    mask[1:3, 1:3, 0] = mask[1:3, 3:5, 1] = 255
    for stem in [*(f"bikes/bike_{n:03d}" for n in range(1, 304)), "cars/carsgraz_002"]:
        save(tmp_path / f"{stem}.image.png", picture(0, (4, 6)))
        save(tmp_path / f"{stem}.mask.0.png", mask)
    save(tmp_path / "bikes" / "bike_001.mask.1.png", np.zeros_like(mask))
    dataset = load_dataset(tmp_path)
    assert (dataset.photos[0].name, boxes(dataset)) == ("bike_001", [("bikes", (1, 1, 2, 2))])
    assert dataset.given_split.train.tolist() == list(range(0, 300, 2))
    assert dataset.given_split.test.tolist() == [*range(1, 300, 2), 303]
    assert dataset.has_background


def test_inria_windows_groups_and_split(tmp_path):
    person = picture(0, (160, 96))
    transparent = Image.fromarray(np.dstack([person, np.zeros((160, 96), np.uint8)]))
    for letter in "ab":
        save(tmp_path / f"96X160H96/Train/pos/crop001{letter}.png", transparent)
    save(tmp_path / "70X134H96/Test/pos/crop002a.png", person[:134, :70])
    for seed, side in enumerate(("Train", "Test")):
        save(tmp_path / side / "neg" / "street.png", picture(seed, (200, 200)))
        save(tmp_path / side / "pos" / "whole.png", picture())
    dataset = load_dataset(tmp_path)
    assert dataset.labels.tolist() == [1, 1, 0, 0, 1, 0, 0]
    assert dataset.groups.tolist() == [0, 0, 1, 1, 2, 3, 3]
    assert dataset.given_split.test.tolist() == [4, 5, 6]
    windows = [photo.read() for photo in dataset.photos]
    np.testing.assert_array_equal(windows[0], person[16:144, 16:80])
    np.testing.assert_array_equal(windows[4], person[3:131, 3:67])
    assert {window.shape for window in windows} == {(128, 64, 3)}
    assert not np.array_equal(windows[2], windows[3])
    np.testing.assert_array_equal(load_dataset(tmp_path).photos[2].read(), windows[2])

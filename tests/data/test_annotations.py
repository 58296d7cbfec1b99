"""VOC, COCO and LabelMe."""

import base64

import numpy as np
import pytest

from tests.data.files import (
    boxes,
    coco_document,
    coco_folder,
    full_mask,
    picture,
    save,
    two_blocks,
    voc_object,
    voc_scene,
    with_palette,
)
from workbench.base.errors import WorkbenchError
from workbench.data import inspect_dataset, load_dataset
from workbench.data.dataset import BACKGROUND, VOID

SQUARE = [[2, 2, 12, 2, 12, 12, 2, 12]]


def labelme(folder, shapes, **fields):
    shapes = [
        {"label": label, "shape_type": kind, "points": points, **dict(more)}
        for label, kind, points, *more in shapes
    ]
    return save(folder / "a.json", {"shapes": shapes, "imagePath": "a.png", **fields}).parent


def test_voc_boxes_are_read_as_the_format_means_them(tmp_path):
    head = voc_object("head", (2, 2, 3, 3)).replace("object>", "part>")
    objects = [
        voc_object("person", (1, 1, 10, 20), head),
        voc_object("cat", (21.5, 3, 30.5, 99), "<difficult>1</difficult>"),
    ]
    dataset = load_dataset(voc_scene(tmp_path, "a", objects))
    assert boxes(dataset) == [("person", (0, 0, 10, 20)), ("cat", (20.5, 2, 10, 28))]
    truth = dataset.photos[0].truth()
    assert [thing.difficult for thing in truth.objects] == [False, True]
    assert truth.boxes_only
    assert truth.labels[5, [9, 10, 25]].tolist() == [1, BACKGROUND, VOID]


def test_voc_masks_cut_objects_out_of_their_boxes(tmp_path):
    objects = [voc_object("bicycle", (21, 11, 28, 16)), voc_object("bicycle", (21, 14, 28, 22))]
    classes = np.where(two_blocks() == 1, 0, two_blocks()).astype(np.uint8)
    instances = np.zeros_like(classes)
    instances[10:16, 20:28], instances[16:22, 20:28] = 2, 1
    for name in "abc":
        voc_scene(tmp_path, name, objects)
    for name in "ab":
        save(
            tmp_path / "SegmentationClass" / f"{name}.png", with_palette(classes, {2: (0, 128, 0)})
        )
    save(tmp_path / "SegmentationObject" / "a.png", instances)
    a, b, c = (scene.truth() for scene in load_dataset(tmp_path).photos)
    np.testing.assert_array_equal(full_mask(a.objects[1]), instances == 1)
    assert [thing.mask.sum() for thing in b.objects] == [6 * 8, 9 * 8]
    assert a.labels[[0, 12, -1], 22].tolist() == [BACKGROUND, 1, VOID]
    assert [truth.boxes_only for truth in (a, b, c)] == [False, False, True]


def test_coco_polygons_crowds_bare_boxes_and_gapped_ids(tmp_path):
    annotations = [
        {"segmentation": SQUARE},
        {"segmentation": {"size": [30, 40], "counts": [1170, 30]}, "iscrowd": 1, "category_id": 18},
        {"segmentation": [], "bbox": [20.5, 5, 4, 4], "category_id": 18},
    ]
    dataset = load_dataset(coco_folder(tmp_path, annotations))
    assert dataset.classes == ("cat", "dog")
    assert [box for _, box in boxes(dataset)] == [(2, 2, 10, 10), (39, 0, 1, 30), (20.5, 5, 4, 4)]
    truth = dataset.photos[0].truth()
    assert [thing.difficult for thing in truth.objects] == [False, True, False]
    assert truth.labels[6, [0, 5, 22, 39]].tolist() == [BACKGROUND, 0, VOID, 1]
    assert boxes(load_dataset(tmp_path / "annotations.json")) == boxes(dataset)


def test_coco_files_give_the_split(tmp_path):
    for seed, side in enumerate(("train2017", "val2017")):
        save(tmp_path / side / "a.png", picture(seed))
        document = coco_document([{"bbox": [1, 1, 5, 5]}])
        save(tmp_path / "annotations" / f"instances_{side}.json", document)
        save(tmp_path / "annotations" / f"captions_{side}.json", {"annotations": []})
    dataset = load_dataset(tmp_path)
    tested = dataset.photos[dataset.given_split.test[0]]
    np.testing.assert_array_equal(tested.read(), picture(1))
    assert tested.truth().boxes_only


@pytest.mark.parametrize(
    ("annotation", "cause"),
    [
        ({"segmentation": {"size": [30, 40], "counts": [5, 5]}}, "don't add up"),
        ({"segmentation": {"size": [30, 40], "counts": "~~"}}, "damaged"),
        ({"segmentation": {"size": [40, 30], "counts": [1200]}}, "size is [40, 30]"),
        ({"segmentation": [[0, 0, 1e12, 0, 5, 5]]}, "far outside"),
        ({"bbox": [1, 1, None, 4]}, "missing"),
        ({"bbox": [1, 1, 4, 4], "category_id": 7}, "unlisted category 7"),
        ({"bbox": [1, 1, 4, 4], "image_id": 7}, "does not list: 7"),
        ({}, "lacks the field 'bbox'"),
    ],
)
def test_unsound_coco_annotations_are_named(tmp_path, annotation, cause):
    (problem,) = inspect_dataset(coco_folder(tmp_path, [annotation])).problems
    assert "annotations.json" in problem
    assert cause in problem


def test_class_names_stay_text_on_one_line(tmp_path):
    names = "<img src=x onerror=alert(1)>", "=1+1\r\n\0"
    dataset = load_dataset(coco_folder(tmp_path, [{"segmentation": SQUARE}], names=names))
    assert dataset.classes == ("<img src=x onerror=alert(1)>", "=1+1")
    with pytest.raises(WorkbenchError, match="name is empty"):
        load_dataset(coco_folder(tmp_path, [], names=(None, "dog")))


def test_labelme_shapes_groups_and_ignored_regions(tmp_path):
    save(tmp_path / "a.png", picture())
    patch = save(tmp_path / ".patch.png", np.eye(3, dtype=np.uint8)).read_bytes()
    shapes = [
        ("cat", "polygon", [[0, 0], [4, 0], [4, 4], [0, 4]], ("group_id", 0)),
        ("cat", "polygon", [[10, 0], [14, 0], [14, 4]], ("group_id", 0)),
        ("dog", "circle", [[20, 20], [23, 24]]),
        ("dog", "rectangle", [[39, 9], [30.5, 1]]),
        ("dog", "mask", [[1, 20], [3, 22]], ("mask", base64.b64encode(patch).decode())),
        ("__ignore__", "rectangle", [[0, 0], [1, 1]]),
        ("tail", "line", [[0, 0], [9, 9]]),
    ]
    dataset = load_dataset(labelme(tmp_path, shapes))
    assert dataset.classes == ("cat", "dog")
    expected = [(0, 0, 15, 5), (15, 15, 11, 11), (30.5, 1, 8.5, 8), (1, 20, 3, 3)]
    assert [box for _, box in boxes(dataset)] == expected
    assert dataset.photos[0].truth().labels[1, [0, 3, 7]].tolist() == [VOID, 0, BACKGROUND]
    assert dataset.warnings == ("Points and lines have no area, and are not used: a.json.",)


def test_labelme_needs_no_image_file_when_it_holds_a_copy(tmp_path):
    copy = base64.b64encode(save(tmp_path / "a.png", picture()).read_bytes()).decode()
    shapes = [("cat", "rectangle", [[1, 1], [5, 5]])]
    dataset = load_dataset(labelme(tmp_path / "set", shapes, imageData=copy))
    np.testing.assert_array_equal(dataset.photos[0].read(), picture())
    assert boxes(dataset) == [("cat", (1, 1, 4, 4))]
    with pytest.raises(WorkbenchError, match=r"the image a\.png is missing"):
        load_dataset(labelme(tmp_path / "set", shapes))

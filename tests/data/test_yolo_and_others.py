"""YOLO, VOC as other tools write it, LabelMe's flags, and altered copies in any layout."""

import numpy as np
import pytest

from tests.data.exports import ANIMALS, COUNT, mask, names_of, numbers_of, write_pairs
from tests.data.files import boxes, picture, save, voc_object
from workbench import ReadOptions, Study, WorkbenchError, load_dataset
from workbench.data import inspect_dataset, split_dataset
from workbench.data.dataset import BACKGROUND
from workbench.study.samples.folds import deal


def box(n, more=""):
    return f"{n % 3} {(7 + n) / 40:.6f} {9 / 30:.6f} {10 / 40:.6f} {10 / 30:.6f}{more}"


def polygon(n):
    corners = [(2 + n, 4), (12 + n, 4), (12 + n, 14), (2 + n, 14)]
    return f"{n % 3} " + " ".join(f"{x / 40:.6f} {y / 30:.6f}" for x, y in corners)


NAMES = f"names: {list(ANIMALS)}\n"
LAYOUTS = {
    "Roboflow": (
        "{side}/images/{k}.jpg",
        "{side}/labels/{k}.txt",
        {"data.yaml": "train: ../train/images\ntest: ../test/images\n" + NAMES},
    ),
    "Ultralytics": (
        "images/{side}/{k}.jpg",
        "labels/{side}/{k}.txt",
        {"pets.yaml": "path: /elsewhere\nnames:\n  2: hen\n  0: cat\n  1: dog"},
    ),
    "lists": (
        "images/{n}.jpg",
        "labels/{n}.txt",
        {
            "data.yaml": "train: a.txt\ntest: [b.txt]\n" + NAMES,
            "a.txt": "./images/0.jpg\n1.jpg\n2\n3",
            "b.txt": "4.jpg\n5.jpg",
        },
    ),
    "Darknet": (
        "obj_{side}_data/{k}.jpg",
        "obj_{side}_data/{k}.txt",
        {"obj.names": "cat\ndog\nhen"},
    ),
    "labelImg": (
        "{side}/{k}.jpg",
        "{side}/{k}.txt",
        {"train/classes.txt": "cat\r\ndog\r\nhen\r\n"},
    ),
}


def write_yolo(folder, line=box, layout="Roboflow"):
    photos, labels, others = LAYOUTS[layout]
    for name, text in others.items():
        save(folder / name, text)
    return write_pairs(folder, photos, labels, line)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("line", [box, polygon, lambda n: f"\ufeff{box(n, ' 0.9')}\r\n\r\n"])
def test_yolo(tmp_path, layout, line):
    dataset = load_dataset(write_yolo(tmp_path, line, layout))
    assert (dataset.format, names_of(dataset), dataset.warnings) == ("yolo", list(ANIMALS) * 2, ())
    numbers = [n for n, _ in numbers_of(dataset)]
    assert sorted(numbers[item] for item in dataset.given_split.test) == [4, 5]
    for n, scene in zip(numbers, dataset.photos, strict=True):
        truth = scene.truth()
        np.testing.assert_array_equal(truth.labels, np.where(mask(n), n % 3, BACKGROUND))
        assert truth.boxes_only == (line is not polygon)


def test_yolo_opens_by_its_yaml_and_keypoints_are_no_polygon(tmp_path):
    write_yolo(tmp_path, lambda n: box(n, " 0.1 0.1 2 0.9 0.9 2"))
    dataset = load_dataset(save(tmp_path / "data.yaml", "kpt_shape: [2, 3]\n" + NAMES))
    assert boxes(dataset) == [("dog", (6, 4, 10, 10))]


def test_a_photograph_without_a_yolo_file_is_background(tmp_path):
    (write_yolo(tmp_path) / "test" / "labels" / "0.txt").unlink()
    dataset = load_dataset(tmp_path)
    assert (len(dataset), boxes(dataset), len(dataset.warnings)) == (COUNT, [], 1)
    assert len(load_dataset(tmp_path, ReadOptions(skip_incomplete=True))) == COUNT - 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0 7 9 10 10", "line 1 has coordinates beyond 1"),
        ("\ncat 0.1 0.1 0.1 0.1", "line 2 is not numbers"),
        ("0 0.1 0.1 nan 0.1", "beyond 1"),
        ("0 0.1 0.1 0.1", "must be a class's number"),
        ("3 0.5 0.5 0.1 0.1", r"no name for the classes 3, counted from 0, as in 0\.txt"),
    ],
)
def test_a_faulty_yolo_line_is_named(tmp_path, text, cause):
    save(write_yolo(tmp_path) / "test" / "labels" / "0.txt", text)
    with pytest.raises(WorkbenchError, match=cause):
        load_dataset(tmp_path)


@pytest.mark.parametrize("case", [str.title, str.upper])
@pytest.mark.parametrize(
    ("photos", "files"),
    [("{side}/{k}.jpg", "{side}/{k}.xml"), ("{side}/images/{k}.jpg", "{side}/xmls/{k}.xml")],
)
def test_voc_with_any_case_of_tag_in_the_sides_folders(tmp_path, case, photos, files):
    def xml(n):
        return case(
            f"<annotation>{voc_object(ANIMALS[n % 3], (3 + n, 5, 12 + n, 14))}</annotation>"
        )

    dataset = load_dataset(write_pairs(tmp_path, photos, files, xml))
    assert names_of(dataset) == list(map(case, ANIMALS)) * 2
    assert [numbers_of(dataset)[item] for item in dataset.given_split.test] == [(4, 4), (5, 5)]


def test_labelme_flags_classify(tmp_path):
    def flags(n):
        return {
            "shapes": [],
            "flags": {"__ignore__": n == 5, **{a: a == ANIMALS[n % 3] for a in ANIMALS}},
        }

    dataset = load_dataset(write_pairs(tmp_path, "{n}.jpg", "{n}.json", flags))
    assert (dataset.classes, dataset.labels.tolist()) == (ANIMALS, [0, 1, 2, 0, 1])
    assert "5.jpg" in dataset.warnings[0]


COPIES = [
    ["p{n}_jpg.rf.0{n}aaaaaa", "p{n}_jpg.rf.1{n}bbbbbb", "p{n}_jpg.rf.2{n}cccccc"],
    ["p{n}", "p{n}_flip", "p{n}_rot90"],
    ["p{n}_aug0", "p{n}_aug1", "p{n}_aug_2"],
    ["p{n}", "aug_3_p{n}", "Copy of p{n}"],
    ["p{n}", "p{n}_sepia", "p{n} (1)"],
]


@pytest.mark.parametrize("names", COPIES)
@pytest.mark.parametrize("task", ["classify", "localize"])
def test_copies_stay_on_one_side_of_any_split_or_fold(tmp_path, names, task):
    for n in range(12):
        for name in (name.format(n=n) for name in names):
            save(
                tmp_path / ("images" if task == "localize" else ANIMALS[n % 3]) / f"{name}.png",
                picture(n),
            )
            if task == "localize":
                save(tmp_path / "masks" / f"{name}.png", mask(n))
    dataset = load_dataset(tmp_path)
    sources = np.array([photo.read()[0, :4].tobytes() for photo in dataset.photos])
    assert len(set(dataset.groups)) == len(set(sources)) == 12
    for seed in range(5):
        split = split_dataset(dataset, seed=seed)
        assert set(sources[split.train]).isdisjoint(sources[split.test])
        folds = deal(dataset, split.train, seed)
        assert len({*zip(sources[split.train], folds, strict=True)}) == len({*sources[split.train]})
    if task == "localize" and names is COPIES[0]:
        items = Study(dataset).run(kernels="color").samples.items
        np.testing.assert_array_equal(items.groups, dataset.groups[items.origins])


def test_a_copy_across_the_given_split_joins_the_others_but_a_namesake_does_not(tmp_path):
    files = {
        "train/a/1_jpg.rf.aaaaaa.jpg": picture(1),
        "train/a/1_jpg.rf.bbbbbb.jpg": picture(1) // 2,
        "test/a/1_jpg.rf.cccccc.jpg": picture(1)[:, ::-1],
        "train/b/2_jpg.rf.dddddd.jpg": picture(2),
        "test/b/2_jpg.rf.eeeeee.jpg": picture(3),
    }
    for name, pixels in files.items():
        save(tmp_path / name, pixels)
    dataset = load_dataset(tmp_path)
    assert [dataset.item_names[item] for item in dataset.given_split.test] == [list(files)[-1]]
    moved, doubtful = dataset.warnings
    assert ("cccccc" in moved, "look different" in doubtful) == (True, True)


def test_names_that_only_look_like_copies_are_apart(tmp_path):
    for side in ("train", "test"):
        for n, name in enumerate(
            ["a/1", "a/2", "crop/crop_1", "crop/crop_2", "b/leaf_blur_1", "b/leaf_blur_2"]
        ):
            save(tmp_path / side / f"{name}.png", picture(n))
    dataset = load_dataset(tmp_path)
    assert (len(set(dataset.groups)), len(dataset.given_split.test)) == (12, 6)


@pytest.mark.parametrize("names", [("name", "date", "total"), ("1 euro", "2 euro", "5 euro")])
def test_a_yolo_list_goes_by_its_lines_and_the_usual_one_comes_first(tmp_path, names):
    save(write_yolo(tmp_path, layout="Darknet") / "obj.names", "\n".join(names))
    dataset = load_dataset(save(tmp_path / "coco.names", "a\nb\nc\nd").parent)
    assert names_of(dataset) == list(names) * 2
    assert "coco.names" in dataset.warnings[0]


def test_a_detectors_list_does_not_name_the_values_of_voc_masks(tmp_path):
    def xml(n):
        return f"<annotation>{voc_object(ANIMALS[n % 3], (3 + n, 5, 12 + n, 14))}</annotation>"

    write_pairs(tmp_path, "JPEGImages/{n}.jpg", "Annotations/{n}.xml", xml)
    write_pairs(tmp_path, "", "SegmentationClass/{n}.png")
    save(tmp_path / "data.yaml", "names: {0: cat, 1: dog, 2: hen, 3: owl}")
    labels = load_dataset(tmp_path).photos[1].truth().labels
    np.testing.assert_array_equal(labels, np.where(mask(1), 1, BACKGROUND))


def test_a_box_beside_a_polygon_is_an_object_with_unlabelled_pixels(tmp_path):
    save(write_yolo(tmp_path, polygon) / "test" / "labels" / "0.txt", f"{polygon(0)}\n{box(20)}")
    report = inspect_dataset(tmp_path)
    assert sum(report.objects.values()) == COUNT + 1
    assert report.pixels["void"] == pytest.approx(1 / 72)
    assert "unlabelled: 0.txt" in report.warnings[0]

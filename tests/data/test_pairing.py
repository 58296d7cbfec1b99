"""Photographs find their masks wherever they lie, and a folder of masks is never a class."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.data.exports import COLOURS, COUNT, mask, names_of, numbers_of, options_of, write_pairs
from tests.data.files import picture, save
from workbench import ReadOptions, WorkbenchError, load_dataset
from workbench.data import inspect_dataset

SIDED = [
    ("{side}/{k}.png", "{side}annot/{k}.png"),
    ("{side}/{n}.png", "{side}_labels/{n}_L.png"),
    ("img_dir/{side}/{k}.jpg", "ann_dir/{side}/{k}.png"),
    ("{side}/{k}_jpg.rf.{n}abcdef.jpg", "{side}/{k}_jpg.rf.{n}abcdef_mask.png"),
    ("{side}_images/{k}.jpg", "{side}_segmentations/{k}.png"),
    ("left/{side}/{word}/{word}_{n}_leftImg8bit.png", "gt/{side}/{word}/{word}_{n}_gtFine_ids.png"),
    ("{side}/images/{n}_{side}.tif", "{side}/1st_manual/{n}_manual1.gif"),
    ("Set_{side}_Input/{n}.jpg", "Set_{side}_GroundTruth/{n}_segmentation.png"),
    ("{side}/x/{k}.png", "{side}/y/{k}.png"),
    ("{side}A_{k}.png", "{side}A_{k}_anno.png"),
]
UNSIDED = [
    ("{word}.jpg", "{word}_mask.png"),
    ("{word}.jpg", "{word}.png"),
    ("{word}.jpg", "{word}.jpg.png"),
    ("{n}_sat.png", "{n}_map.png"),
    ("img{n}.png", "seg{n}.png"),
    ("Bilder/{n}.png", "Masken/{n}.png"),
    ("images/frame_{n}.png", "masks/mask_00{n}.png"),
    ("images/case_{n}1_0000.png", "labels/case_{n}1.png"),
    ("photos/um_{n}.png", "truth/um_road_{n}.png"),
    ("{word}/image.png", "{word}/label.png"),
    ("Tile {n}/images/part.jpg", "Tile {n}/masks/part.png"),
    ("export/data/raw/{n}.jpg", "export/data/painted/v2/{n}.png"),
]


def assert_paired(dataset, count=COUNT):
    assert dataset.task == "localize"
    assert sorted(numbers_of(dataset)) == [(n, n) for n in range(count)]


@pytest.mark.parametrize(("photos", "masks"), SIDED + UNSIDED)
def test_each_photograph_gets_its_own_mask_and_side(tmp_path, photos, masks):
    dataset = load_dataset(write_pairs(tmp_path, photos, masks))
    assert_paired(dataset)
    assert dataset.classes == ("1", "2", "3")
    split, numbers = dataset.given_split, numbers_of(dataset)
    tested = split and sorted(numbers[item][0] for item in split.test)
    assert tested == ([4, 5] if (photos, masks) in SIDED else None)


WORD = st.text("abcdefgh", min_size=3, max_size=6)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(WORD, min_size=4, max_size=4, unique=True), st.sampled_from("_-. "), st.data())
def test_no_folder_or_ending_needs_a_known_name(tmp_path_factory, names, gap, data):
    forms = st.sampled_from(["{0}/{{n}}{2}{1}.png", "{0}/{1}{2}{{n}}.png", "{{n}}{2}{1}.png"])
    photos, masks = (
        data.draw(forms).format(*names[:2], gap),
        data.draw(forms).format(*names[2:], gap),
    )
    assert_paired(load_dataset(write_pairs(tmp_path_factory.mktemp("set"), photos, masks)))


def test_of_several_masks_the_plain_labels_are_used_and_instances_count(tmp_path):
    def halves(n):
        return mask(n).astype(np.uint16) * 1000 + (mask(n) > 0) * (np.arange(30)[:, None] > 8)

    write_pairs(tmp_path, "rgb/{n}_left.png", "fine/{n}_labelIds.png")
    write_pairs(tmp_path, "", "fine/{n}_labelTrainIds.png", lambda n: mask(n) * 7)
    write_pairs(tmp_path, "", "fine/{n}_color.png", lambda n: COLOURS[mask(n)])
    write_pairs(tmp_path, "", "fine/{n}_instanceIds.png", lambda n: halves(n).astype(np.uint16))
    dataset = load_dataset(tmp_path)
    assert_paired(dataset)
    assert (dataset.classes, len(dataset.photos[0].truth().objects)) == (("1", "2", "3"), 2)
    assert "fine/*_labelIds.png are used" in dataset.warnings[0]
    other = load_dataset(tmp_path, ReadOptions(masks="fine/*_labelTrainIds.png"))
    assert other.classes == ("7", "14", "21")


def test_of_two_photographs_with_one_name_that_of_the_masks_size_is_used(tmp_path):
    write_pairs(tmp_path, "full/{n}.jpg", "gt/{n}.png")
    for n in range(COUNT):
        save(tmp_path / "small" / f"{n}.jpg", picture(n, (9, 12)))
    assert_paired(load_dataset(tmp_path))


def test_other_masks_beside_the_usual_folder_get_a_warning_that_works(tmp_path):
    write_pairs(tmp_path, "images/{n}.png", "mask/{n}.png", lambda n: (mask(0) > 0) * np.uint8(9))
    write_pairs(tmp_path, "", "vessels/{n}.png")
    typed = load_dataset(tmp_path).warnings[0].partition("To use those: ")[2]
    assert_paired(load_dataset(tmp_path, options_of(typed)))


def test_a_test_folder_without_masks_is_left_out_with_a_warning(tmp_path):
    write_pairs(tmp_path, "train/pics/{n}.png", "train/drawn/{n}.png")
    save(tmp_path / "test" / "pics" / "0.png", picture(9))
    dataset = load_dataset(tmp_path)
    assert_paired(dataset)
    assert "without masks are not used" in dataset.warnings[0]


@pytest.mark.parametrize(
    ("photos", "masks", "cause"),
    [
        ("pics/{word}.png", "drawn/{n}.png", "names or sizes don't pair"),
        ("", "SegmentationClass/{n}.png", "photographs are missing"),
        ("", "{side}_masks/{n}.png", "photographs are missing"),
    ],
)
def test_masks_that_pair_with_nothing_are_no_class(tmp_path, photos, masks, cause):
    with pytest.raises(WorkbenchError, match=f"{cause}.*--images"):
        load_dataset(write_pairs(tmp_path, photos, masks))


@pytest.mark.parametrize("content", [np.zeros((30, 40), np.uint8), b"version https://git-lfs"])
def test_blank_or_unreadable_masks_are_no_class_either(tmp_path, content):
    write_pairs(tmp_path, "img_dir/{n}.png", "ann_dir/{n}.png", lambda _: content)
    report = inspect_dataset(tmp_path)
    assert (report.layout, bool(report.problems)) == ("images_and_masks", True)


def test_jpeg_masks_beside_their_photographs_are_refused_as_masks(tmp_path):
    write_pairs(
        tmp_path,
        "{n}.jpg",
        "{n}_mask.jpg",
        lambda n: np.kron(mask(n) > 0, np.full((8, 8), 255, np.uint8)),
    )
    with pytest.raises(WorkbenchError, match="JPEG blurs"):
        load_dataset(tmp_path)


@pytest.mark.parametrize(
    "classes",
    [
        {"with_mask": picture, "without_mask": lambda n: picture(n + 9)},
        {"discs": lambda n: (mask(n) > 0) * np.uint8(255), "bars": lambda n: mask(n).T > 0},
        {
            "photo": picture,
            "painting": lambda n: picture(n + 9),
            "clipart": lambda n: COLOURS[mask(n)],
        },
        {"photo": picture, "sketch": lambda n: (mask(n) == 0) * np.uint8(255)},
        {"label_0": lambda n: mask(n) * 80, "label_1": lambda n: mask(n).T * 80},
        {"photo": picture, "night": lambda n: np.zeros((30, 40), np.uint8)},
    ],
)
def test_class_folders_stay_class_folders(tmp_path, classes):
    for name, paint in classes.items():
        write_pairs(tmp_path, "", name + "/{n}.png", paint)
    assert set(load_dataset(tmp_path).classes) == set(classes)


def test_two_sets_in_one_folder_are_not_merged(tmp_path):
    for name in ("roads", "cells"):
        write_pairs(tmp_path / name, "a/{n}.png", "b/{n}.png")
    with pytest.raises(WorkbenchError, match=r"several data sets. Choose one: cells, roads"):
        load_dataset(tmp_path)


@pytest.mark.parametrize(
    "typed",
    [
        "--images here/p --masks there/q",
        "--images {root}/here/p --masks {root}/there/q",
        "--images set/here/p --masks set/there/q",
        "--masks there/q --images 'here/*.png'",
        "--masks '*q/*.png'",
    ],
)
def test_flags_say_where_the_files_are(tmp_path, monkeypatch, typed):
    root = write_pairs(tmp_path / "set", "here/p/{n}.png", "there/q/{n}.png")
    write_pairs(root, "", "there/r/{n}.png", lambda n: mask(n + 1))
    monkeypatch.chdir(tmp_path)
    typed = typed.format(root=root.as_posix()) + " --classes background,cat,dog,hen"
    dataset = load_dataset(root, options_of(typed))
    assert_paired(dataset)
    assert names_of(dataset) == ["cat", "dog", "hen"] * 2


def test_the_flags_alone_name_a_data_set(tmp_path, monkeypatch, run_command):
    monkeypatch.chdir(write_pairs(tmp_path, "p/{n}.png", "q/{n}.png"))
    status, output, _ = run_command("inspect", "--images", "p", "--masks", "q")
    assert (status, output.split("\n")[0]) == (0, "images-and-masks, for localize: 6 items")


@pytest.mark.parametrize("option", ["images", "masks", "classes"])
@pytest.mark.parametrize("place", ["../secret/{}", "{root}/secret/{}", "../s*/../secret/{}"])
def test_no_option_leads_a_confined_reading_outside(tmp_path, option, place):
    for name in ("open", "secret"):
        write_pairs(tmp_path / name, "images/{n}.png", "masks/{n}.png")
    save(tmp_path / "secret" / "classes", "background\na\nb\nc")
    value = place.format(option, root=tmp_path)
    with pytest.raises(WorkbenchError, match="leads outside"):
        load_dataset(
            tmp_path / "open", ReadOptions(confine_to=[tmp_path / "open"], **{option: value})
        )


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("ImageSets/Segmentation/{}.txt", "{n}_img"),
        ("meta/{}_list.txt", "pics/{n}_img.jpg gt/{n}.png"),
        ("{}.lst", "/home/ada/set/pics/{n}_img.jpg,/home/ada/set/gt/{n}.png"),
        ("splits/{}.txt", "{n}"),
        ("lists/{}.txt", "{n}_img 3 1"),
        ("pets_{}2017.csv", "7,{n}_img.jpg"),
    ],
)
def test_split_lists_are_found_wherever_they_are(tmp_path, name, line):
    write_pairs(tmp_path, "pics/{n}_img.jpg", "gt/{n}.png")
    for side, numbers in (("train", (0, 2, 3, 5)), ("test", (1, 4))):
        save(tmp_path / name.format(side), "\n".join(line.format(n=n) for n in numbers))
    assert load_dataset(tmp_path).given_split.test.tolist() == [1, 4]
    assert load_dataset(tmp_path, ReadOptions(ignore_split=True)).given_split is None


def test_an_empty_split_list_gets_a_warning(tmp_path):
    save(write_pairs(tmp_path, "images/{n}.jpg", "masks/{n}.png") / "test.txt", "")
    assert "test.txt is empty" in load_dataset(tmp_path).warnings[-1]


def test_a_side_beside_the_usual_folders_is_not_lost(tmp_path):
    write_pairs(tmp_path, "images/{n}.png", "masks/{n}.png", count=4)
    for n in (4, 5):
        save(tmp_path / "test_images" / f"{n}.png", picture(n))
        save(tmp_path / "test_masks" / f"{n}.png", mask(n))
    dataset = load_dataset(tmp_path)
    assert_paired(dataset)
    assert dataset.given_split.test.tolist() == [4, 5]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "metadata.csv",
            "set,path\n" + "".join(f"{'test' if n < 2 else 'train'},a/{n}.png\n" for n in range(6)),
        ),
        ("splits.json", {"train": [2, 3, 4, 5], "val": ["0.png", "1.png"]}),
    ],
)
def test_one_file_may_give_the_whole_split(tmp_path, name, content):
    save(write_pairs(tmp_path, "a/{n}.png", "gt/{n}.png") / name, content)
    assert load_dataset(tmp_path).given_split.test.tolist() == [0, 1]


def test_notes_and_charts_beside_class_folders_change_nothing(tmp_path):
    for name in ("cat", "dog"):
        write_pairs(tmp_path, "", f"images/{name}/{{n}}.png", picture)
    save(tmp_path / "images" / "label_distribution.png", COLOURS[mask(0)])
    save(tmp_path / "docs" / "scores.txt", "1 2\n3 4\n5 6")
    assert load_dataset(tmp_path).classes == ("cat", "dog")


def test_binary_masks_in_a_folder_for_each_class_get_a_warning(tmp_path):
    write_pairs(tmp_path, "images/{n}.png", "masks/{word}/{n}.png", lambda n: mask(n) > 0)
    assert any("differ by uuu, vvv" in each for each in load_dataset(tmp_path).warnings)

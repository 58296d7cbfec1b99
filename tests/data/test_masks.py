import numpy as np
import pytest

from tests.data.files import (
    CLASS_LIST,
    boxes,
    masked_folder,
    named_masks,
    picture,
    save,
    two_blocks,
    with_palette,
)
from workbench.base.errors import WorkbenchError
from workbench.data import ReadOptions, load_dataset
from workbench.data.dataset import BACKGROUND, VOID

BOXES = [(2, 3, 10, 5), (20, 10, 8, 12)]
OWN_COLOURS = {1: (10, 20, 200), 2: (250, 128, 0), 255: (255, 255, 255)}
VOC_COLOURS = {1: (128, 0, 0), 2: (0, 128, 0), 255: (224, 224, 192)}
FORMS = {
    "grey": two_blocks(),
    "16-bit": two_blocks().astype(np.uint16),
    "grey as RGB": np.dstack([two_blocks()] * 3),
    "palette": with_palette(two_blocks(), OWN_COLOURS),
    "VOC colours": with_palette(two_blocks(), VOC_COLOURS).convert("RGB"),
    "colours": with_palette(two_blocks(), OWN_COLOURS).convert("RGBA"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_mask_gives_the_same_objects(tmp_path, form):
    dataset = load_dataset(masked_folder(tmp_path, [FORMS[form]]))
    names = {"VOC colours": ["#800000", "#008000"], "colours": ["#0a14c8", "#fa8000"]}
    assert boxes(dataset) == list(zip(names.get(form, "12"), BOXES, strict=True))
    expected = np.select([two_blocks() == 1, two_blocks() == 2], [0, 1], VOID)
    np.testing.assert_array_equal(dataset.photos[0].truth().labels, expected)
    assert not dataset.has_background


@pytest.mark.parametrize(
    ("form", "text"),
    [
        ("grey", "background\ncat\ndog"),
        ("palette", "\ufeff_background_\r\n\r\ncat \r\ndog\r\n"),
        ("VOC colours", "background\ncat\ndog\n"),
        ("grey", "0 background\n1: cat\n2,dog\n"),
        ("colours", "background #000000\ncat #0A14C8\ndog 250 128 0\n"),
        ("palette", "0 0 0\tbackground\n10 20 200\tcat\n250 128 0\tdog\n"),
        ("VOC colours", "# label:rgb\nbackground:0,0,0::\ncat:128,0,0::\ndog:0,128,0::\n"),
    ],
)
def test_a_class_list_names_the_values(tmp_path, form, text):
    save(masked_folder(tmp_path, [FORMS[form]]) / "classes.txt", text)
    dataset = load_dataset(tmp_path)
    assert boxes(dataset) == list(zip(["cat", "dog"], BOXES, strict=True))
    assert dataset.photos[0].truth().labels[[0, -1], 0].tolist() == [BACKGROUND, VOID]
    assert dataset.has_background


def test_masks_whose_palettes_differ_are_read_by_colour(tmp_path):
    swapped = np.select([two_blocks() == 1, two_blocks() == 2], [2, 1], 0).astype(np.uint8)
    reordered = with_palette(swapped, {2: OWN_COLOURS[1], 1: OWN_COLOURS[2]})
    for name, other in (("palette", reordered), ("colour", FORMS["colours"])):
        dataset = load_dataset(masked_folder(tmp_path / name, [FORMS["palette"], other]))
        assert len(dataset.classes) == 2
        assert boxes(dataset, 0) == boxes(dataset, 1)


@pytest.mark.parametrize(
    ("form", "text", "message"),
    [
        ("grey", "cat\ndog\n", "no name for the values 2.*count from 0"),
        ("colours", "background\ncat\ndog\n", "lacks the colours #0a14c8, #fa8000"),
        ("grey", "\n", "class list is empty"),
        ("grey", "####\n# to do", "class list is empty"),
        ("grey", "café".encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_class_list_that_does_not_fit_is_refused(tmp_path, form, text, message):
    save(masked_folder(tmp_path, [FORMS[form]]) / "classes.txt", text)
    with pytest.raises(WorkbenchError, match=message):
        load_dataset(tmp_path)


def test_options_change_what_values_mean_and_the_fingerprint(tmp_path):
    masked_folder(tmp_path, [two_blocks()])
    everything = load_dataset(tmp_path, ReadOptions(ignore_values=()))
    assert everything.classes == ("0", "1", "2", "255")
    instances = load_dataset(tmp_path, ReadOptions(values_as_instances=True))
    assert boxes(instances) == [("object", box) for box in BOXES]
    on_background = load_dataset(tmp_path, ReadOptions(background_values=("#000000",)))
    assert on_background.photos[0].truth().labels[0, 0] == BACKGROUND
    assert on_background.fingerprint != load_dataset(tmp_path).fingerprint


@pytest.mark.parametrize("options", [{}, {"ignore_values": (), "background_values": (0,)}])
def test_black_and_white_masks_are_one_class_on_a_background(tmp_path, options):
    masked_folder(tmp_path, [(two_blocks() == 1).astype(np.uint8) * 255])
    dataset = load_dataset(tmp_path, ReadOptions(**options))
    assert boxes(dataset) == [("255", BOXES[0])]
    assert dataset.photos[0].truth().labels[0, 0] == BACKGROUND
    assert len(dataset.warnings) == (not options)


def test_blurred_masks_are_refused(tmp_path):
    masked_folder(tmp_path, [picture()])
    save(tmp_path / "images" / "b.png", picture())
    save(tmp_path / "masks" / "b.jpg", two_blocks())
    with pytest.raises(WorkbenchError, match=r"(?s)a\.png: .*different values.*b\.jpg: JPEG"):
        load_dataset(tmp_path)


@pytest.mark.parametrize(
    "text",
    ["a\ncafé 1.5\n", "\ufeffa.png\r\n\r\ncafe\u0301 1.5.JPG \r\n", "images\\a.png\ncafé 1.5"],
)
def test_split_lists_in_any_spelling(tmp_path, text):
    masked_folder(tmp_path, [two_blocks()] * 3, ["a", "b", "café 1.5"])
    save(tmp_path / "Train.txt", text)
    save(tmp_path / "test.txt", "b")
    split = load_dataset(tmp_path).given_split
    assert (split.train.tolist(), split.test.tolist()) == ([0, 2], [1])


def test_with_a_test_list_alone_the_rest_is_trained_on(tmp_path):
    save(named_masks(tmp_path, [two_blocks()] * 3) / "test.txt", "b")
    dataset = load_dataset(tmp_path)
    assert (dataset.given_split.train.tolist(), dataset.given_split.test.tolist()) == ([0, 2], [1])
    assert "not listed are trained on" in dataset.warnings[0]


def test_lists_that_overlap_or_name_strangers_are_refused(tmp_path):
    masked_folder(tmp_path, [two_blocks()] * 2)
    save(tmp_path / "train.txt", "a\nb\nghost")
    save(tmp_path / "test.txt", "b")
    with pytest.raises(WorkbenchError, match=r"(?s)no image.*ghost.*another list has too: b"):
        load_dataset(tmp_path)


@pytest.mark.parametrize("layout", ["{side}/{kind}", "{kind}/{side}"])
def test_split_folders_with_the_same_names_in_each(tmp_path, layout):
    save(tmp_path / "classes.txt", CLASS_LIST)
    for side in ("train", "val"):
        save(tmp_path / layout.format(side=side, kind="images") / "1.png", picture())
        save(tmp_path / layout.format(side=side, kind="masks") / "1_mask.png", two_blocks())
    dataset = load_dataset(tmp_path)
    assert dataset.photos[dataset.given_split.test[0]].name.startswith("val-")
    assert dataset.warnings == (
        "No test items are given, so the validation items serve as the test set.",
    )


def test_another_threshold_gives_another_fingerprint(tmp_path):
    folder = masked_folder(tmp_path, [np.arange(256, dtype=np.uint8).reshape(16, 16)])
    low, high = (load_dataset(folder, ReadOptions(threshold=n)).photos[0] for n in (64, 192))
    assert [(each.truth().labels == 0).sum() for each in (low, high)] == [192, 64]
    assert low.fingerprint != high.fingerprint
    assert low.pixel_fingerprint == high.pixel_fingerprint

"""Each name goes to its own value, and no value is dropped without a word."""

import json

import numpy as np
import pytest

from tests.data.exports import ANIMALS, COLOURS, mask, names_of, options_of, write_pairs
from tests.data.files import save, voc_object, voc_scene
from workbench import ReadOptions, WorkbenchError, load_dataset
from workbench.data import inspect_dataset
from workbench.data.dataset import BACKGROUND, VOID

NAMES = ["background", *ANIMALS]
BACKWARDS = list(enumerate(zip(NAMES, COLOURS.tolist(), strict=True)))[::-1]
LABELMAP = "# label:color_rgb:parts:actions\n" + "".join(
    f"{name}:{r},{g},{b}:{'head,foot' * (name == 'dog')}:\n"
    for _, (name, (r, g, b)) in BACKWARDS[::-1]
)


def lines(form, header=""):
    return header + "\n".join(form.format(*rgb, n=n, name=name) for n, (name, rgb) in BACKWARDS)


BY_VALUE = {
    "_classes.csv": lines("{n}, {name}", "Pixel Value, Class\n"),
    "classes.txt": lines("{n}, {name}", "Pixel Value, Class\n"),
    "labels.txt": "\n".join(["__ignore__", "_background_", *ANIMALS]),
    "class_names.txt": lines("{name} {n}"),
    "categories.tsv": lines("{name}\t{n}", "class_name\tclass_id\n"),
    "classes.csv": "\n".join(["name", *NAMES]),
    "data.yaml": f"nc: 4\nnames: {NAMES}",
    "config.yml": lines("  {n}: {name}", "names:\n"),
    "dataset.json": {"labels": {name: n for n, (name, _) in BACKWARDS}},
    "id2label.json": {str(n): name for n, (name, _) in BACKWARDS},
    "legend.csv": lines("{n}.0;{name}", "sep=;\nMy classes;\nValue;Name\n"),
    "pasted_classes.txt": f"CLASSES = {tuple(NAMES)}",
    "label_list.txt": lines("{n} - {name}"),
    "labels.csv": lines("{n},{name}", ",label\n"),
    "class_table.csv": lines("{name},1{n},{n}", "name,id,trainId\n"),
    "snap.labels": lines('{n} {0} {1} {2} 1 1 1 "{name}"'),
    "masks/obj.names": "\n".join(NAMES),
    "labelmap.txt": LABELMAP,
}
BY_COLOUR = {
    "labelmap.txt": LABELMAP,
    "class_dict.csv": lines("{name},{0},{1},{2},1", "name,r,g,b,class_11\n"),
    "label_colors.txt": lines("{0} {1} {2}\t{name}"),
    "classes.json": json.dumps([{"id": n, "name": name, "color": c} for n, (name, c) in BACKWARDS]),
}


def write(folder, paint, name=None, content=None):
    write_pairs(folder, "images/{n}.png", "masks/{n}.png", paint)
    return folder if name is None else save(folder / name, content) and folder


def painted(*values):
    """Masks whose ground and three classes have these values."""
    return lambda n: np.array(values, np.uint8)[mask(n)]


def ground(dataset):
    return dataset.photos[0].truth().labels[0, 0]


@pytest.mark.parametrize(
    ("name", "content", "paint"),
    [(name, content, mask) for name, content in BY_VALUE.items()]
    + [(name, content, painted(*COLOURS)) for name, content in BY_COLOUR.items()]
    + [
        ("classes.txt", "\n".join(NAMES), painted(0, 85, 170, 255)),
        ("labelmap.txt", LABELMAP, painted(*COLOURS + np.uint8([[0], [2], [1], [0]]))),
    ],
)
def test_a_class_list_as_tools_write_it(tmp_path, name, content, paint):
    dataset = load_dataset(write(tmp_path, paint, name, content))
    assert (names_of(dataset), ground(dataset)) == (list(ANIMALS) * 2, BACKGROUND)


@pytest.mark.parametrize("classes", [NAMES, dict(enumerate(NAMES)), ",".join(NAMES), "own.txt"])
def test_the_option_overrides_the_folders_list(tmp_path, classes):
    save(write(tmp_path, mask, "classes.txt", "a\nb\nc\nd") / "own.txt", "\n".join(NAMES))
    assert names_of(load_dataset(tmp_path, ReadOptions(classes=classes))) == list(ANIMALS) * 2


@pytest.mark.parametrize("text", ["background\ncrack", "crack", "0 background\n1 crack"])
@pytest.mark.parametrize("white", [1, 255])
def test_binary_masks_get_their_one_name(tmp_path, text, white):
    dataset = load_dataset(write(tmp_path, painted(0, *[white] * 3), "classes.txt", text))
    assert (names_of(dataset), ground(dataset)) == (["crack"] * 6, BACKGROUND)


def test_evenly_spread_greys_are_all_meant(tmp_path):
    dataset = load_dataset(write(tmp_path, painted(0, 128, 255, 128)))
    assert (dataset.classes, ground(dataset)) == (("128", "255"), BACKGROUND)


def test_names_count_from_one_where_no_mask_has_a_zero(tmp_path):
    dataset = load_dataset(write(tmp_path, painted(1, 2, 3, 2), "classes.txt", "sky\ncat\ndog"))
    assert dataset.classes[ground(dataset)] == "sky"


@pytest.mark.parametrize(
    ("values", "text"),
    [
        ((0, 1, 2, 3), "cat\ndog\nhen"),
        ((0, 255, 255, 255), "crack\nbackground"),
        ((0, 1, 2, 7), "background\ncat\ndog\nhen"),
    ],
)
def test_a_list_that_could_mean_two_things_is_not_guessed_at(tmp_path, values, text):
    with pytest.raises(WorkbenchError, match="has no name for the values"):
        load_dataset(write(tmp_path, painted(*values), "classes.txt", text))


@pytest.mark.parametrize("value", [0, 255])
def test_a_value_taken_as_void_gets_a_warning_that_makes_it_a_class(tmp_path, value):
    dataset = load_dataset(write(tmp_path, painted(value, 1, 2, 3)))
    assert ground(dataset) == VOID
    (warning,) = dataset.warnings
    typed = warning[warning.rindex("--") :].removesuffix(" for a class.")
    mended = load_dataset(tmp_path, options_of(typed.replace("NAME", "sky")))
    assert (mended.classes[ground(mended)], mended.warnings) == ("sky", ())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("labels.csv", "id,name\n" + "".join(f"{n},{n}.png\n" for n in range(6))),
        ("labels.csv", "id,label\n" + "".join(f"{n},{ANIMALS[n % 2]}\n" for n in range(6))),
        ("labels.csv", "image,runs\na," + "1 " * 99_999),
        ("labels.csv", ",,\n,,"),
        ("README.dataset.txt", "My set\nhttps://example.org\nProvided by me\nLicence: none"),
        ("class_weights.txt", "0.1\n0.2\n0.3\n0.4"),
        ("file_names.txt", "a\nb\nc\nd"),
        ("hyp.yaml", "workers: 1\nbatch: 2\nseed: 3"),
    ],
    ids=range(8),
)
def test_other_files_are_no_class_list(tmp_path, name, content):
    assert load_dataset(write(tmp_path, mask, name, content)).classes == ("1", "2", "3")


def test_a_list_that_may_lack_its_background_gets_a_warning_that_works(tmp_path):
    (warning,) = load_dataset(write(tmp_path, mask, "classes.txt", "cat\ndog\nhen\nowl")).warnings
    mended = load_dataset(tmp_path, options_of(warning.partition("at 1: ")[2]))
    assert (names_of(mended), ground(mended)) == (list(ANIMALS) * 2, BACKGROUND)


def test_renaming_merges_classes_and_makes_background_or_void(tmp_path):
    write(tmp_path, mask, "classes.txt", "\n".join(NAMES))
    options = ReadOptions(rename={"cat": "pet", 2: "pet", "hen": "background", 0: "void"})
    dataset = load_dataset(tmp_path, options)
    assert [scene.truth().labels[5, 11] for scene in dataset.photos[:3]] == [0, 0, BACKGROUND]
    assert (dataset.classes, ground(dataset), dataset.has_background) == (("pet",), VOID, True)
    assert dataset.fingerprint != load_dataset(tmp_path).fingerprint
    report = inspect_dataset(tmp_path, options)
    assert [(each.values, each.name) for each in report.legend] == [
        (("0",), "void"), (("1",), "pet"), (("2",), "pet"), (("3",), "background"),
    ]  # fmt: skip
    assert report.objects == {"pet": 4}
    assert report.pixels == pytest.approx({"pet": 4 / 72, "background": 2 / 72, "void": 66 / 72})
    with pytest.raises(WorkbenchError, match="has no class cow, but cat, dog, hen"):
        load_dataset(tmp_path, ReadOptions(rename={"cow": "pet"}))


@pytest.mark.parametrize("boxed", [True, False])
def test_voc_masks_in_the_colours_of_a_label_map(tmp_path, boxed):
    for n in range(6):
        voc_scene(tmp_path, str(n), [voc_object(ANIMALS[n % 3], (3 + n, 5, 12 + n, 14))] * boxed)
    write_pairs(tmp_path, "JPEGImages/{n}.jpg", "SegmentationClass/{n}.png", painted(*COLOURS))
    dataset = load_dataset(save(tmp_path / "labelmap.txt", LABELMAP).parent)
    assert (dataset.format, names_of(dataset)) == ("voc", list(ANIMALS) * 2)
    for n, scene in enumerate(dataset.photos):
        np.testing.assert_array_equal(scene.truth().labels, np.where(mask(n), n % 3, BACKGROUND))

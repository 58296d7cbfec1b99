"""Whatever is written in a layout is read back."""

import csv
import tempfile
from contextlib import contextmanager
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from pycocotools import mask as coco

from tests.data import files
from workbench.data import ReadOptions, load_dataset

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)
shapes = array_shapes(min_dims=2, max_dims=2, max_side=24)
names = st.from_regex(r"[A-Zé犬=<][qz é<>&;,\"'=+]{0,6}[qz]", fullmatch=True).filter(
    lambda name: "  " not in name
)
corners = st.tuples(
    st.integers(1, 20), st.integers(1, 15), st.integers(21, 40), st.integers(16, 30)
)


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@seeded
@given(arrays(np.uint8, shapes, elements=st.integers(0, 3)), st.sampled_from(["L", "P", "RGB"]))
def test_masks(mask, mode):
    colours = {1: (128, 0, 0), 2: (0, 128, 0), 3: (128, 128, 0)}
    image = mask if mode == "L" else files.with_palette(mask, colours).convert(mode)
    with scratch() as folder:
        files.save(files.masked_folder(folder, [image]) / "classes.txt", "w\nx\ny\nz")
        truth = load_dataset(folder).photos[0].truth()
    np.testing.assert_array_equal(truth.labels, mask)
    painted = sum((one.label + 1) * files.full_mask(one, mask.shape) for one in truth.objects)
    np.testing.assert_array_equal(painted, mask + 1)


@seeded
@given(arrays(bool, shapes).filter(np.any), st.booleans())
def test_coco_run_lengths(mask, packed):
    if packed:
        counts = coco.encode(np.asfortranarray(mask, np.uint8))["counts"].decode()
    else:
        changes = np.flatnonzero(np.diff(mask.T.ravel(), prepend=False))
        counts = np.diff([0, *changes, mask.size]).tolist()
    annotation = {"segmentation": {"size": mask.shape, "counts": counts}}
    with scratch() as folder:
        dataset = load_dataset(files.coco_folder(folder, [annotation], mask.shape))
        (thing,) = dataset.photos[0].truth().objects
    np.testing.assert_array_equal(files.full_mask(thing, mask.shape), mask)


@seeded
@given(st.lists(st.tuples(names, corners), min_size=1, max_size=4))
def test_voc_and_labelme_boxes(objects):
    expected = [(name, (a - 1, b - 1, c - a + 1, d - b + 1)) for name, (a, b, c, d) in objects]
    rectangles = [
        {"label": name, "shape_type": "rectangle", "points": [[x, y], [x + width, y + height]]}
        for name, (x, y, width, height) in expected
    ]
    with scratch() as folder:
        elements = [files.voc_object(escape(name), box) for name, box in objects]
        assert files.boxes(load_dataset(files.voc_scene(folder / "voc", "a", elements))) == expected
        files.save(folder / "labelme" / "a.png", files.picture())
        files.save(folder / "labelme" / "a.json", {"shapes": rectangles})
        assert files.boxes(load_dataset(folder / "labelme")) == expected


@seeded
@given(
    st.lists(st.tuples(names, *[st.floats(-1e30, 1e30)] * 2), min_size=3, max_size=8),
    st.sampled_from(",;\t"),
    st.sampled_from(".,"),
    st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_tables(rows, delimiter, decimal, encoding):
    with scratch() as folder:
        with (folder / "v.csv").open("w", encoding=encoding, newline="") as file:
            writer = csv.writer(file, delimiter=delimiter)
            writer.writerow(["label", "u", "v"])
            for name, *numbers in rows:
                writer.writerow([name, *(repr(number).replace(".", decimal) for number in numbers)])
        dataset = load_dataset(folder, ReadOptions(decimal=decimal))
    labels = [dataset.classes[label] for label in dataset.labels]
    assert list(zip(labels, *dataset.views["v"].values.T.tolist(), strict=True)) == rows


@seeded
@given(st.dictionaries(st.text("qzé犬&'=", min_size=1, max_size=5), st.integers(1, 3), min_size=2))
def test_class_folders(counts):
    with scratch() as folder:
        dataset = load_dataset(files.class_folders(folder, counts))
    assert dict(zip(dataset.classes, np.bincount(dataset.labels), strict=True)) == counts

import re
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from workbench import Study, WorkbenchError, add_kernel, kernel_matrices, load_run, save_run
from workbench.data import ImageSet
from workbench.data.dataset import Photo
from workbench.data.scenes import generate_scenes
from workbench.inspection.weights import kernel_totals
from workbench.study.catalog import own_kernels
from workbench.study.catalog.code_digest import code_digest
from workbench.study.catalog.groups import DESCRIPTORS

NOTEBOOK = """
SCALE = 1.0
def channel(image): return image[..., 0]
def tint(image): return [channel(image).mean() * SCALE, 1.0]
"""


@pytest.fixture(autouse=True)
def no_own_kernels(monkeypatch):
    monkeypatch.setattr(own_kernels, "_added", {})


@pytest.fixture(scope="module")
def images():
    labels = np.arange(24) % 2
    pixels = np.random.default_rng(0).integers(0, 99, (24, 4, 4, 3), np.uint8)
    pixels[..., 0] += (labels * 99).astype(np.uint8)[:, None, None]
    photos = tuple(Photo(str(n), f"tints/{n}", each.copy) for n, each in enumerate(pixels))
    return ImageSet(
        name="tints",
        format="built-in",
        classes=("dull", "red"),
        photos=photos,
        labels=labels,
        groups=np.arange(24),
    )


def notebook(source=NOTEBOOK):
    names = {"__name__": "notebook"}
    exec(source, names)
    return names


def vectors(images, name="tint"):
    return Study(images).run(kernels=name).kernels[name].basis.kernel.references


def test_the_manuals_examples_run(monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "own-kernels.md").read_text("utf-8")
    names = {"__name__": "notebook", "small": generate_scenes(n_train=16, n_test=8)}
    used = []
    for block in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(block.replace('Study("scenes")', "Study(small)"), names)
        used.append(tuple(kernel_totals(names["result"]).index))
    assert used[:3] == [
        ("color", "brightness"),
        ("brightness", "mean_colour"),
        ("sizes", "laplacian"),
    ]
    study = names["study"]
    assert study.catalog.groups["brightness"].summary == "How light or dark the segment is."
    monkeypatch.setitem(DESCRIPTORS, "localize", [*DESCRIPTORS["localize"], names["SHAPE"]])
    assert "shape" in study.settings(kernels="app").kernels
    assert study.run(kernels="shape").metrics["segment_accuracy"] > 0.2


def test_a_segments_function_sees_that_segment():
    add_kernel(lambda image, mask: mask.mean(), name="area", group="ri")
    study = Study(generate_scenes(n_train=16, n_test=8))
    assert "area" in study.settings(kernels="ri").kernels
    assert "area" not in study.settings(preset="paper").kernels
    samples = study.run(kernels="area").samples
    photo = samples.split.test[0]
    items = np.arange(len(samples.items))[samples.span(photo)]
    segmentation = samples.segmentations[photo]
    found = samples.vectors_of(items, "area", study.settings(kernels="area"))
    assert np.allclose(
        found[:, 0], segmentation.segment_areas / segmentation.size.prod(), atol=0.01
    )


def test_a_similarity_of_ones_own_gives_exactly_its_values(images):
    def similarity(X, Y):
        return (1 + X @ Y.T) ** 2

    def colour(image):
        return image.mean(axis=(0, 1)) / 255

    add_kernel(colour, task="classify", similarity=similarity)
    split = Study(images).run(kernels="colour").samples.split
    train, test = (
        np.array([colour(images.photos[n].read()) for n in s]) for s in (split.train, split.test)
    )
    matrices = kernel_matrices(images, kernels="colour")
    assert np.allclose(matrices.train["colour"], similarity(train, train))
    assert np.allclose(matrices.test["colour"], similarity(test, train))


def test_no_change_is_served_stale_vectors(images):
    names = notebook()
    add_kernel(names["tint"], task="classify")
    red = vectors(images)
    names["SCALE"] = 2.0
    assert np.allclose(vectors(images)[:, 0], 2 * red[:, 0])
    exec("def channel(image): return image[..., 1]", names)
    assert not np.allclose(vectors(images)[:, 0], 2 * red[:, 0])

    class Hidden:
        def __call__(self, image):
            return [image.mean(), self.value]

    for Hidden.value in (3, 4):
        add_kernel(Hidden(), name="tint", task="classify")
        assert vectors(images)[0, 1] == Hidden.value


def test_a_toggle_describes_nothing_again(images):
    calls = []

    @add_kernel(task="classify")
    def tint(image):
        calls.append(1)
        return image.mean(axis=(0, 1))

    for model in ("skm", "lmnn", "average"):
        Study(images).run(kernels="tint", model=model)
    assert len(calls) == len(images)


@pytest.mark.parametrize(
    ("function", "similarity", "message"),
    [
        (lambda image: image[0], "gaussian", r"shape \(4, 3\)"),
        (lambda image: None, "gaussian", r"shape \(0,\)"),
        (lambda image: image[image > 50], "gaussian", "length"),
        (lambda image: [1, np.nan], "gaussian", "NaN"),
        (lambda image: [1, -2], "chi2", r"negative value \(-2\)"),
        (lambda image: "red", "gaussian", "ValueError"),
        (lambda image, mask: 1, "gaussian", "TypeError.*mask"),
        (np.mean, lambda X, Y: 1.0, r"similarity that gave the shape \(\)"),
        (np.mean, lambda X, Y: X - 2 * Y.T, "not symmetric"),
        (np.mean, lambda X, Y: abs(X - Y.T), "distance"),
    ],
)
def test_faults_name_the_kernel(images, function, similarity, message):
    add_kernel(function, name="mine", task="classify", similarity=similarity)
    with pytest.raises(WorkbenchError, match=f"'mine'.*{message}"):
        Study(images).run(kernels="mine")


@pytest.mark.parametrize(
    "wrong",
    [
        {"name": None},
        {"name": "SIFT"},
        {"name": "app"},
        {"name": "oi"},
        {"name": "a,b"},
        {"group": "sift"},
        {"group": "oi"},
        {"task": "detect"},
        {"similarity": "rbf"},
    ],
    ids=str,
)
def test_what_would_be_ambiguous_is_refused(wrong):
    with pytest.raises(WorkbenchError):
        add_kernel(lambda image, mask: 1, **{"name": "mine"} | wrong)


def test_a_saved_run_asks_for_the_same_function(images, tmp_path):
    add_kernel(notebook()["tint"], task="classify")
    result = Study(images).run(kernels="tint")
    save_run(result, tmp_path)
    new = [images.photos[n].read() for n in result.samples.split.test]
    own_kernels.remove_kernel("tint")
    with pytest.raises(WorkbenchError, match="needs your own kernel 'tint'"):
        load_run(tmp_path).predict(new)
    add_kernel(notebook(NOTEBOOK.replace("SCALE = 1", "SCALE = 5"))["tint"], task="classify")
    with pytest.raises(WorkbenchError, match="'tint' is not the function"):
        load_run(tmp_path).predict(new)
    with pytest.raises(WorkbenchError, match="'tint' has changed since"):
        save_run(result, tmp_path)
    add_kernel(notebook(f"# a comment\n{NOTEBOOK}")["tint"], task="classify")
    assert np.allclose(load_run(tmp_path).predict_proba(new), result.probabilities, atol=1e-5)


def test_the_digest_follows_arguments_and_survives_recursion():
    def walk(depth, weights=None):
        return walk(depth - 1) if depth else weights

    variants = [walk, partial(walk, 1), partial(walk, 2), partial(walk, weights=np.ones(2))]
    variants += [partial(walk, weights=each) for each in (np.zeros(2), {"a": 1}, {"a": 2})]
    assert len({code_digest(each, containers=True) for each in variants}) == len(variants)

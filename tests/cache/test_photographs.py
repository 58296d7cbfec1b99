"""A change to one photograph redoes only what depends on it, and gives what an empty cache does."""

import shutil
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.sparse import csr_array

from workbench import Study
from workbench.base.progress import Cancelled
from workbench.cache import MEMORY
from workbench.data.dataset import GivenSplit
from workbench.study.catalog.groups import DESCRIPTORS
from workbench.study.localize import smoothing
from workbench.study.samples import sample_set, samples_for, segment_items, segmentation
from workbench.study.samples.vector_cache import Describer, Subject, read_vectors
from workbench.vision.descriptor import Descriptor, FeatureOptions, KernelSpec
from workbench.vision.segments.segmentation import _SCALES

TRAIN, TEST = ["b", "d", "f"], ["h", "j"]
WITH_WORDS, WITHOUT_WORDS = ("sift", "ssim", "color"), ("phog", "boundary", "gist", "position")
SETTINGS = {"n_automatic": 60, "segmenter": "ncuts", "model": "average", "calibrate": False}


def write_scene(folder, name, right=20):
    """A red block on green. Its mask is right if it ends at column 20."""
    rng = np.random.default_rng(ord(name))
    image = rng.integers(0, 60, (32, 40, 3), np.uint8)
    mask = np.ones((32, 40), np.uint8)
    image[..., 1] += 120
    image[8:24, 4:20] = image[8:24, 4:20, [1, 0, 2]]
    mask[8:24, 4:right] = 2
    Image.fromarray(image).save(folder / "images" / f"{name}.png")
    Image.fromarray(mask).save(folder / "masks" / f"{name}.png")


def write_lists(folder, train=TRAIN, test=TEST):
    (folder / "train.txt").write_text("\n".join(train))
    (folder / "test.txt").write_text("\n".join(test))


class Bench:
    """A cache of its own, and a count of the real calls to the segmenter and each descriptor."""

    def __init__(self, folder, patch):
        self.folder, self.patch, self.calls = folder, patch, []
        patch.setenv("WORKBENCH_CACHE", str(folder / "cache"))
        patch.setattr(segment_items, "VOTERS_A_CLASS", 5)  # so that the draw leaves some out
        patch.setitem(_SCALES, "varied", _SCALES["varied"]._replace(side=40))
        patch.setattr(segmentation, "segment", self.counted("segment", segmentation.segment))
        for task, descriptors in DESCRIPTORS.items():
            counted = [replace(d, describe=self.counted(d.name, d.describe)) for d in descriptors]
            patch.setitem(DESCRIPTORS, task, counted)
        MEMORY.clear()

    def counted(self, name, function):
        return lambda *given, **named: self.calls.append(name) or function(*given, **named)

    def rerun(self, data, **settings):
        """The calls that a run makes. Its result is checked against an empty cache's."""
        self.calls.clear()
        found = Study(data).run(**settings)
        calls = Counter(self.calls)
        MEMORY.clear()
        with self.patch.context() as patch:
            patch.setenv("WORKBENCH_CACHE", str(self.folder / "empty"))
            expected = Study(data).run(**settings)
        MEMORY.clear()
        shutil.rmtree(self.folder / "empty", ignore_errors=True)
        np.testing.assert_array_equal(found.probabilities, expected.probabilities)
        np.testing.assert_equal(dict(found.metrics), dict(expected.metrics))
        for name, kernel in expected.kernels.items():
            np.testing.assert_array_equal(found.kernels[name].coordinates, kernel.coordinates)
        return calls


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    for part in ("images", "masks"):
        (folder / "garden" / part).mkdir(parents=True)
    for name in TRAIN + TEST:
        write_scene(folder / "garden", name)
    write_lists(folder / "garden")
    (folder / "garden" / "classes.txt").write_text("background\ngrass\nblock")
    with pytest.MonkeyPatch.context() as patch:
        bench = Bench(folder, patch)
        Study(folder / "garden").run(**SETTINGS)
    MEMORY.clear()
    assert Counter(bench.calls) == dict.fromkeys(("segment", *WITH_WORDS, *WITHOUT_WORDS), 5)
    return folder


@pytest.fixture
def bench(tmp_path, monkeypatch):
    yield Bench(tmp_path, monkeypatch)
    MEMORY.clear()


@pytest.fixture
def garden(first_run, tmp_path):
    """A copy of the photographs, and of the cache that one run on them left."""
    return shutil.copytree(first_run, tmp_path, dirs_exist_ok=True) / "garden"


def drawn(data, photo):
    study = Study(data)
    samples = samples_for(study.dataset, study.settings(**SETTINGS))
    return samples.items.segments[samples.span(photo)].tolist()


def test_mending_a_training_mask_describes_that_photograph_alone(garden, bench):
    before = [drawn(garden, photo) for photo in (1, 2)]
    write_scene(garden, "b", right=38)
    assert [drawn(garden, photo) for photo in (1, 2)] != before
    assert not bench.calls
    assert bench.rerun(garden, **SETTINGS) == dict.fromkeys(WITH_WORDS + WITHOUT_WORDS, 1)


def test_mending_a_test_mask_computes_not_even_a_kernel(garden, bench, monkeypatch):
    before = Study(garden).run(**SETTINGS).metrics["pixel_accuracy"]
    write_scene(garden, "h", right=38)
    monkeypatch.setattr(sample_set, "fit_kernel", bench.counted("kernel", sample_set.fit_kernel))
    assert not bench.rerun(garden, **SETTINGS)
    assert Study(garden).run(**SETTINGS).metrics["pixel_accuracy"] < before


def test_a_new_test_photograph_is_the_only_one_worked_on(garden, bench):
    write_scene(garden, "a")
    write_lists(garden, test=["a", *TEST])
    expected = dict.fromkeys(("segment", *WITH_WORDS, *WITHOUT_WORDS), 1)
    assert bench.rerun(garden, **SETTINGS) == expected


def test_a_new_training_photograph_changes_the_words_and_nothing_else(garden, bench):
    write_scene(garden, "a")
    write_lists(garden, train=["a", *TRAIN])
    expected = dict.fromkeys(("segment", *WITHOUT_WORDS), 1) | dict.fromkeys(WITH_WORDS, 6)
    assert bench.rerun(garden, **SETTINGS) == expected


def test_renaming_photographs_and_adding_a_class_redo_nothing(garden, bench):
    for part in ("images", "masks"):
        for old, new in (("d", "e"), ("j", "a")):
            (garden / part / f"{old}.png").rename(garden / part / f"{new}.png")
    write_lists(garden, ["b", "e", "f"], ["a", "h"])
    (garden / "classes.txt").write_text("background\nlawn\nblock\nsky")
    assert not bench.rerun(garden, **SETTINGS)


def test_merged_segments_are_kept_for_each_photograph(garden, bench, monkeypatch):
    settings = SETTINGS | {"kernels": "position,boundary", "smoothing": True}
    monkeypatch.setitem(smoothing._RULES, "default", (-9.0, "single"))  # it merges readily
    Study(garden).run(**settings)
    assert Counter(bench.calls) == {"position": len(TEST), "boundary": len(TEST)}
    write_scene(garden, "a")
    write_scene(garden, "h", right=38)
    write_lists(garden, test=["a", *TEST])
    assert bench.rerun(garden, **settings) == {"segment": 1, "position": 2, "boundary": 2}


def test_relabelling_an_image_describes_none(bench, tmp_path):
    for number in range(6):
        (folder := tmp_path / "tints" / "ab"[number % 2]).mkdir(parents=True, exist_ok=True)
        image = np.random.default_rng(number).integers(0, 256, (20, 20, 3), np.uint8)
        Image.fromarray(image).save(folder / f"{number}.png")
    split = GivenSplit(np.array([0, 1, 3, 4]), np.zeros(0, int), np.array([2, 5]))
    images = replace(Study(tmp_path / "tints").dataset, given_split=split)
    settings = {"kernels": "phog,spk-rgb", "model": "average"}
    before = Study(images).run(**settings).probabilities
    assert Counter(bench.calls) == {"phog": 6, "spk-rgb": 6}
    relabelled = replace(images, labels=np.array([0, 1, 0, 1, 1, 0]))
    assert not bench.rerun(relabelled, **settings)
    assert not np.array_equal(Study(relabelled).run(**settings).probabilities, before)


@pytest.mark.parametrize("stage", ["Segmenting images", "Describing images"])
def test_work_done_before_a_cancel_is_kept(garden, bench, stage, monkeypatch):
    def cancel(name, fraction):
        if name == stage and fraction >= 0.6:
            raise Cancelled

    monkeypatch.setattr("workbench.base.threads.thread_count", lambda: 1)
    shutil.rmtree(bench.folder / "cache")
    with pytest.raises(Cancelled):
        Study(garden).run(**SETTINGS, kernels="position", progress=cancel)
    assert 3 in Counter(bench.calls).values()
    Study(garden).run(**SETTINGS, kernels="position")
    assert Counter(bench.calls) == {"segment": 5, "position": 5}


def test_without_a_disk_each_photograph_is_still_described_once(garden, bench, monkeypatch):
    shutil.rmtree(bench.folder / "cache")
    monkeypatch.setenv("WORKBENCH_CACHE_GB", "0")
    monkeypatch.setattr("workbench.cache.memory.MOST_ENTRIES", 4)
    Study(garden).run(**SETTINGS, kernels="position,boundary")
    assert Counter(bench.calls) == {"segment": 5, "position": 5, "boundary": 5}


@pytest.mark.parametrize("kind", [np.asarray, csr_array])
@pytest.mark.parametrize("peaks", [(0.005, 0.5, 0.002), (0.005, 0.5, 3), (0.005, 0, 0.002)])
def test_any_choice_of_rows_is_as_if_they_alone_had_been_described(bench, peaks, kind):
    rows = np.float32(np.random.default_rng(0).random((3, 300)) * np.array(peaks)[:, None])
    spec = KernelSpec("rows", "rows", "chi2", "")
    descriptor = Descriptor("rows", (spec,), lambda subject, *_: {"rows": kind(subject)})
    describer = Describer(descriptor, {}, FeatureOptions())
    for number in range(1, 8):
        chosen = (number >> np.arange(3) & 1).astype(bool)
        found = read_vectors(describer, [Subject("rows", rows.copy, chosen)], "rows")
        alone = describer(rows[chosen])["rows"]
        if kind is csr_array:
            found, alone = found.toarray(), alone.toarray()
        np.testing.assert_array_equal(found, alone, strict=True)


def test_vectors_are_filed_under_what_was_learned(bench):
    spec = KernelSpec("words", "words", "chi2", "")
    describe = bench.counted("words", lambda _, fitted, __: {"words": fitted["words"]})
    for value in (1, 2, 1):
        fitted = {"words": np.full((1, 2), value, np.float32)}
        describer = Describer(Descriptor("words", (spec,), describe), fitted, FeatureOptions())
        assert read_vectors(describer, [Subject("any", str)], "words").tolist() == [[value] * 2]
    assert len(bench.calls) == 2

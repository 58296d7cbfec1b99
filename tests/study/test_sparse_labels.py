"""A few dabs of labels, from the files to the scores."""

import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import KernelCenterer

from tests.study.plain import plain_study
from tests.study.streets import SHAPE, street, write_dabs, write_masks
from workbench import (
    Study,
    WorkbenchError,
    dataset_from_arrays,
    explain,
    explain_pixel,
    load_run,
    save_run,
)
from workbench.data.dataset import BACKGROUND, VOID, Truth
from workbench.data.truths import connected_objects
from workbench.inspection.weights import kernel_totals, point_weights
from workbench.study.detail import Detail
from workbench.study.samples.segmentation import segment_image, segment_truth
from workbench.study.samples.strokes import painted_regions

QUICK = "fine-color,fine-ring,fine-position"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return Study(write_dabs(tmp_path_factory.mktemp("dabs")))


@pytest.fixture(scope="module")
def result(study):
    return study.run(kernels=f"{QUICK},oi")


def test_dabs_are_recognised_and_whole_masks_are_not(study, tmp_path):
    settings, whole = study.settings(), Study(write_masks(tmp_path))
    assert (settings.sparse, settings.model, settings.segmenter) == (True, "ridge", "fine")
    assert (whole.settings().sparse, whole.settings().model) == (False, "mklmnn")
    assert whole.settings(sparse=True).model == "ridge"
    assert study.nearest_preset(study.settings(sparse=False)) == ("default", {"sparse": False})


def test_many_outlines_on_little_of_each_photograph_are_not_sparse():
    outlines = Detail(labelled=0.1, n_photos=500, merged=0.5)
    assert (outlines.is_sparse, outlines.has_instances) == (False, True)
    assert replace(outlines, strokes=True).is_sparse
    assert replace(outlines, n_photos=20).is_sparse


def test_the_command_line_learns_from_dabs(study, run_command, tmp_path):
    status, _, _ = run_command("localize", study.origin, "--out", tmp_path / "out")
    assert status == 0
    assert json.loads((tmp_path / "out" / "metrics.json").read_text())["miou"] > 0.8


@pytest.mark.parametrize(
    "changes", [{"model": "mklmnn"}, {"model": "skm"}, {"segmenter": "varied"}]
)
def test_other_learners_and_segments_learn_from_them_too(study, changes):
    result = study.run(kernels=QUICK, **changes)
    assert result.metrics["class_pixel_accuracy"] > 0.6
    assert point_weights(result).index.tolist() == result.samples.items.fitted.tolist()


@pytest.mark.parametrize("name", ["compress", "smoothing"])
def test_what_needs_whole_masks_is_refused(study, result, name):
    with pytest.raises(WorkbenchError, match=f"(?i){name}"):
        study.run(result.settings, **{name: name == "smoothing"})


@pytest.mark.parametrize("name", ["compress", "smoothing"])
def test_asking_for_it_from_the_start_takes_the_dabs_for_objects(study, name):
    settings = study.settings(**{name: name == "smoothing"})
    assert (settings.sparse, settings.model) == (False, "mklmnn")
    preset, changes = study.nearest_preset(settings)
    assert study.settings(preset=preset, **changes) == settings


def regions_of(labels):
    segmentation = segment_image(street(0)[0], "fine")
    truth = segment_truth(segmentation, Truth(labels, tuple(connected_objects(labels))), 3)
    regions = painted_regions(segmentation, truth)
    return regions, [
        segmentation.full_size(segmentation.working.members[s]) for s in regions.segments
    ]


def test_a_region_takes_the_class_of_the_strokes_in_it():
    labels = np.full(SHAPE, VOID, np.int16)
    labels[40:46, 5:120], labels[46:52, 5:120] = 0, 1
    regions, masks = regions_of(labels)
    assert set(regions.labels) == {0, 1}
    for mask, label, painted in zip(masks, regions.labels, regions.painted, strict=True):
        assert np.mean(labels[mask] == label) == pytest.approx(painted)
        assert np.mean(labels[mask & (labels != VOID)] == label) >= 0.8


def test_a_stroke_of_one_pixel_is_learned_from():
    labels = np.full(SHAPE, VOID, np.int16)
    places = (80, 10), (50, 100), (10, 60), (90, 120)
    for place, label in zip(places, (0, 0, 1, BACKGROUND), strict=True):
        labels[place] = label
    regions, masks = regions_of(labels)
    taught = [{n for m, n in zip(masks, regions.labels, strict=True) if m[at]} for at in places]
    assert taught == [{0}, {0}, {1}, {2}]


def test_nothing_is_fitted_on_the_test_photographs(study, result):
    dataset, test = study.dataset, result.samples.split.test
    photos = [dataset.photos[test[0] if n in test else n] for n in range(len(dataset))]
    other = Study(replace(dataset, photos=tuple(photos))).run(result.settings)
    np.testing.assert_allclose(other.model.dual_coef, result.model.dual_coef, atol=1e-5)
    np.testing.assert_allclose(other.model.intercept, result.model.intercept, atol=1e-5)


def test_a_decision_splits_exactly_by_kernel(result):
    why = explain_pixel(result, int(result.samples.split.test[0]), 64, 60)
    outputs = result.outputs(np.array([why.item]))[0] + result.model.intercept
    for name, value in zip(result.classes, outputs, strict=True):
        assert why.decision(name).value == pytest.approx(value, abs=1e-4)
    assert "SVM" not in " ".join(why.sentences)
    assert kernel_totals(result).sum() == pytest.approx(1)


def test_a_saved_run_predicts_and_reopens_the_same(result, tmp_path):
    save_run(result, tmp_path / "run")
    saved, photo = load_run(tmp_path / "run"), int(result.samples.split.test[0])
    scene = result.scene(photo)
    expected = scene.segmentation.full_size(scene.labelled()[0].labels)
    assert (
        np.mean(saved.label_scene(result.dataset.photos[photo].read()).labels == expected) > 0.999
    )
    assert saved.reopen().metrics == pytest.approx(result.metrics)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_on_a_table_it_is_kernel_ridge_on_the_weighted_kernels(n_classes):
    rng, labels = np.random.default_rng(0), np.arange(150) % n_classes
    views = {
        "telling": rng.normal(size=(150, 3)) + labels[:, None],
        "noise": rng.normal(size=(150, 3)),
    }
    result = plain_study(dataset_from_arrays(views, labels)).run(
        model="ridge", balance_classes=False
    )
    items, weights = result.samples.items, kernel_totals(result, level="kernels").to_numpy()
    assert weights[0] > 2 * weights[1]
    rows = np.tensordot(weights, [k.rows / k.variance for k in result.kernels.values()], 1)
    rows = KernelCenterer().fit(rows[items.fitted]).transform(rows)
    targets = np.eye(n_classes)[items.labels[items.fitted]]
    peer = KernelRidge(alpha=0.5, kernel="precomputed")
    peer.fit(rows[items.fitted], targets - targets.mean(axis=0))
    odds = np.exp(
        (peer.predict(rows[items.test]) + targets.mean(axis=0)) / result.model.temperature
    )
    np.testing.assert_allclose(result.probabilities, odds / odds.sum(axis=1)[:, None], atol=1e-3)
    why = explain(result, items.n_train)
    assert why.decision(why.voted).value > why.decision(why.rival).value

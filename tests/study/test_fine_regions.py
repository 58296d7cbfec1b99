"""Fine regions from end to end: when they are chosen, and what they and instances are worth."""

import json
from dataclasses import replace
from urllib.parse import parse_qs

import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from tests.study import streets
from workbench import (
    ReadOptions,
    Study,
    ablate,
    explain,
    item_at,
    kernel_matrices,
    load_run,
    save_run,
    score_intervals,
)
from workbench.base.errors import WorkbenchError
from workbench.export import scripts
from workbench.inspection.embedding import embed
from workbench.inspection.weights import class_weights
from workbench.persistence.outputs import write_outputs
from workbench.plots.overlay import overlay_figure
from workbench.study import design
from workbench.study.detail import Detail, detail_of
from workbench.study.learners import LEARNERS
from workbench.ui.address import asked_for, query_of
from workbench.ui.choices import Opening


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return Study(streets.write_masks(tmp_path_factory.mktemp("streets")))


@pytest.fixture(scope="module")
def result(study):
    return study.run()


def by_pycocotools(truth, folder):
    known, scores = COCO(truth), {}
    for kind, name in (("bbox", "box_ap"), ("segm", "mask_ap")):
        judge = COCOeval(known, known.loadRes(str(folder / "coco" / "results.json")), kind)
        judge.evaluate()
        judge.accumulate()
        judge.summarize()
        scores[name], scores[f"{name}50"] = judge.stats[:2]
    return scores


def test_the_training_masks_choose_the_regions_and_the_objects(study):
    settings = study.settings()
    assert (settings.segmenter, settings.objects) == ("fine", "instances")
    assert all(name.startswith("fine-") for name in settings.base_kernels)
    assert study.shorten(settings) == ("app", "pi", "ri", "oi")
    assert study.settings(preset="paper").segmenter == "stable"
    assert Study("scenes").settings().segmenter == "varied"


@pytest.mark.parametrize(
    ("detail", "segmenter"),
    [
        (Detail(0.9, side=4000), "varied"),
        (Detail(0.7, side=500), "fine"),
        (Detail(0.9, labelled=0.01), "fine"),
        (Detail(0.9, merged=0.2, side=4000), "fine"),
        (Detail(0.7, side=1000, n_photos=60), "finer"),
        (Detail(0.7, side=1000, n_photos=600), "fine"),
    ],
)
def test_the_cheapest_segmenter_that_will_do_is_chosen(detail, segmenter):
    assert detail.segmenter() == segmenter


def test_a_network_brings_fine_regions_only_to_a_fresh_start(study, monkeypatch):
    monkeypatch.setattr(design, "detail_of", lambda *_: Detail(0.89))
    plain, fresh = study.settings(), study.settings(kernels="app,deep")
    assert (plain.segmenter, fresh.segmenter) == ("varied", "fine")
    assert study.shorten(fresh) == ("app", "deep")
    assert study.settings(kernels=iter(["app", "deep"])) == fresh
    switched = study.settings(plain, kernels="app,deep")
    assert switched.differences(plain).keys() == {"kernels"}
    for named in ("deep-segment", "sift,deep"):
        assert study.settings(kernels=named).segmenter == "varied"
    assert Study("scenes").settings(kernels="deep").segmenter == "varied"
    for settings in (fresh, switched):
        assert study.settings(**scripts._changes(study, settings)) == settings
        asked = asked_for(parse_qs(query_of(study, settings)[1:]))
        del asked["data"], asked["options"]
        assert Opening(study, changes=asked).choice_on(study).settings == settings
    monkeypatch.setattr(design, "detail_of", lambda *_: Detail(0.97))
    assert study.settings(kernels="deep").segmenter == "varied"


def test_no_test_photograph_has_a_say_in_the_choice(study):
    def unreadable():
        raise AssertionError

    dataset, test = study.dataset, study.dataset.given_split.test
    photos = [
        replace(each, fingerprint="unseen", read=unreadable, truth=unreadable)
        if n in test
        else each
        for n, each in enumerate(dataset.photos)
    ]
    assert detail_of(replace(dataset, photos=tuple(photos)), 0) == detail_of(dataset, 0)


def test_a_segmenter_brings_its_kernels_and_defaults_and_keeps_what_was_given(study):
    fine = study.settings(kernels="app,oi", refine=3)
    large = study.settings(fine, segmenter="varied")
    assert large == study.settings(kernels="app,oi", refine=3, segmenter="varied")
    assert (large.kernels[0], large.objects, large.balance) == ("sift", "vote", 0.35)
    assert study.settings(large, segmenter="fine") == fine
    for settings in (fine, large, replace(large, balance=0.0, seed=2)):
        preset, changes = study.nearest_preset(settings)
        assert study.settings(preset=preset, **changes) == settings
    assert set(study.nearest_preset(large)[1]) == {"kernels", "refine", "segmenter"}


def test_thin_poles_are_found_that_large_segments_miss(study, result):
    large = study.run(segmenter="varied", kernels="color,boundary")
    assert result.class_scores().loc["pole", "miou"] > 0.75
    assert result.metrics["miou"] > large.metrics["miou"]


def test_two_people_side_by_side_are_two_detections(study, result):
    person = result.classes.index("person")
    for run, count in ((result, 2), (study.run(objects="vote"), 1)):
        found = run.detections
        sure = found.images[(found.labels == person) & (found.scores > 0.3)]
        assert np.bincount(sure).tolist() == [count] * len(streets.TEST)
    assert result.class_scores().loc["person", ["box_ap50", "mask_ap50"]].min() > 0.9


def test_boxes_alone_are_enough_to_tell_them_apart(tmp_path):
    result = Study(streets.write_coco(tmp_path, masks_in_training=False)).run()
    assert result.class_scores().loc["person", ["box_ap50", "mask_ap50", "miou"]].min() > 0.85


@pytest.mark.parametrize("model", LEARNERS)
def test_every_learner_labels_fine_regions(study, model):
    result = study.run(model=model, kernels="fine-color,fine-ring", n_fitted=300)
    assert result.metrics["miou"] > 0.75


@pytest.mark.parametrize("model", ["mklmnn", "skm"])
def test_both_learners_take_all_the_items_and_report_their_gap(study, model):
    result = study.run(model=model)
    assert len(result.samples.items.fitted) == result.samples.items.n_train > 2500
    assert result.model.convergence.gap <= result.model.convergence.tol
    assert result.warnings == []


@pytest.mark.parametrize("model", ["mklmnn", "skm"])
def test_the_views_and_the_reasons_agree_with_the_label_map(study, model):
    result = study.run(model=model)
    photo = int(result.samples.split.test[0])
    row, column = np.argwhere(result.dataset.photos[photo].truth().labels == 1)[300]
    item = item_at(result, photo, column, row)
    why = explain(result, item)
    assert why.called == "person"
    assert {name for look in why.looks for name in look.kernels} == set(result.kernels)
    sizes = [look.mask.sum() for look in why.looks[:3]]
    assert sizes == sorted(sizes)
    assert len(embed(result).points) > 1000
    assert class_weights(result, shares=True).sum(axis=1).tolist() == pytest.approx([1] * 3)
    assert len(overlay_figure(result, photo).layout.shapes) >= 2


def test_an_ablation_has_the_four_cues_and_a_floor(study):
    found = ablate(study, study.settings(model="skm", n_fitted=300))
    assert list(found.importance("miou").index) == ["app", "pi", "ri", "oi"]


@pytest.mark.parametrize("changes", [{}, {"segmenter": "varied", "compress": False}])
def test_a_saved_run_finds_the_same_instances(study, tmp_path, changes):
    result = study.run(model="skm", kernels="app", objects="instances", **changes)
    save_run(result, tmp_path)
    saved = load_run(tmp_path)
    scene = saved.predict(study.dataset.photos[result.samples.split.test[0]].read())
    expected = result.detections.where(result.detections.images == 0)
    assert scene.detections.boxes == pytest.approx(expected.boxes, abs=0.11)
    assert saved.reopen().metrics == result.metrics


def test_a_run_from_before_instances_were_read_still_reopens(study, tmp_path):
    result = Study(study.origin, ReadOptions(ignore_instances=True)).run(
        segmenter="varied", kernels="position"
    )
    save_run(result, tmp_path)
    saved = load_run(tmp_path)
    options = {k: v for k, v in saved.data.read_options.items() if k != "ignore_instances"}
    old = replace(saved, data=replace(saved.data, read_options=options))
    assert old.reopen().metrics == result.metrics


def test_exact_kernels_are_refused_for_fine_regions_and_offered_for_large_ones(study):
    with pytest.raises(WorkbenchError, match=r"too many regions.*varied"):
        study.run(compress=False)
    assert list(kernel_matrices(study.origin, kernels="pi").train) == ["boundary"]


@pytest.mark.parametrize("objects", ["instances", "vote", "overlap"])
def test_pycocotools_loads_the_outputs_and_gives_the_same_scores(study, tmp_path, objects):
    result = study.run(objects=objects)
    write_outputs(result, tmp_path)
    expected = by_pycocotools(tmp_path / "coco" / "instances.json", tmp_path)
    assert {name: result.metrics[name] for name in expected} == pytest.approx(expected)


def test_a_coco_set_keeps_its_own_ids(tmp_path):
    result = Study(streets.write_coco(tmp_path / "data")).run(kernels="app,pi")
    write_outputs(result, tmp_path / "out")
    expected = by_pycocotools(tmp_path / "data" / "test.json", tmp_path / "out")
    assert expected["mask_ap50"] > 0.5
    assert {name: result.metrics[name] for name in expected} == pytest.approx(expected)


def test_metrics_json_has_the_iou_of_the_written_maps_with_intervals(result, tmp_path):
    write_outputs(result, tmp_path)
    written = json.loads((tmp_path / "metrics.json").read_text())
    true = np.array([streets.street(number)[1] for number in streets.TEST]) == 1
    given = np.array([Image.open(tmp_path / f"labels/s{n}.png") for n in streets.TEST]) == 0
    pole = written["by_class"]["miou"]["pole"]
    assert pole["low"] < pole["score"] == pytest.approx((true & given).sum() / (true | given).sum())
    ends = written["intervals"]["miou"]
    assert [written["miou"], *ends.values()] == score_intervals(result).loc["miou"].tolist()


def test_pennfudan_is_read_with_one_object_a_person(real_data):
    folder = real_data("pennfudan")
    for photo in Study(folder).dataset.photos[::17]:
        values = np.array(Image.open(folder / "instances" / f"{photo.name}.png"))
        areas = [each.mask.sum() for each in photo.truth().objects]
        assert areas == np.bincount(values.ravel())[1:].tolist()

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics.pairwise import rbf_kernel

from tests.experiments import spoiled
from tests.experiments.planting import with_flipped_labels, with_truth
from workbench import Study, WorkbenchError, dataset_from_arrays, load_dataset
from workbench.base.progress import Cancelled
from workbench.data.dataset import BACKGROUND, VOID, GivenSplit, TrueObject, Truth, View
from workbench.data.truths import connected_objects, painted_truth
from workbench.experiments.doubts import doubted_labels
from workbench.experiments.doubts.judges import Jury
from workbench.experiments.doubts.ranking import region_doubts, usual_beliefs
from workbench.experiments.doubts.regions import Prediction, disputed_regions
from workbench.experiments.doubts.telling import telling_values

QUICK = {"auto_tune": "none"}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return load_dataset(spoiled.write_table(tmp_path_factory.mktemp("table") / "rows.csv"))


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    return load_dataset(spoiled.write_scenes(tmp_path_factory.mktemp("scenes")))


def with_labels(dataset, changes):
    labels = dataset.labels.copy()
    labels[list(changes)] = list(changes.values())
    return replace(dataset, labels=labels)


def values_of(table):
    return next(iter(table.views.values())).values


# A vote may also doubt the wrong row's nearest neighbour, which that row misleads.
@pytest.mark.parametrize(("model", "most"), [("skm", 2), ("mklmnn", 3)])
def test_wrong_rows_are_found_on_both_sides(table, model, most):
    found = doubted_labels(table, model=model, **QUICK).table()
    wrong = found.head(most).loc[list(spoiled.WRONG_ROWS), ["item", "side", "label", "suggested"]]
    assert wrong.to_numpy().tolist() == [
        ["row-5", "training", "low", "wide"],
        ["row-70", "test", "low", "wide"],
    ]
    assert found["doubt"].is_monotonic_decreasing
    assert len(found) < 5


def test_wrong_rows_are_found_in_a_precomputed_kernel(table):
    kernel = replace(
        table, views={"k": View(rbf_kernel(values_of(table), gamma=0.05), "precomputed")}
    )
    assert set(doubted_labels(kernel, **QUICK).table().index[:2]) == set(spoiled.WRONG_ROWS)
    low, wide = map(table.classes.index, ("low", "wide"))
    (telling,) = telling_values(kernel, 5, low, wide)
    assert float(telling.in_rival) > 3 * float(telling.in_label)


def test_flipped_digits_come_first():
    digits, wrong = with_flipped_labels(load_dataset("digits"))
    found = doubted_labels(digits, kernels="pixels", n_train=30)
    assert np.isin(found.table().index[: len(wrong)], wrong).mean() > 0.8


def test_wrong_images_come_first_on_both_sides(tmp_path):
    found = doubted_labels(spoiled.write_images(tmp_path), kernels="spk").table().head(2)
    assert sorted(name.split("/")[-1].removesuffix(".png") for name in found["item"]) == [
        "test-0",
        "train-0",
    ]
    assert set(found["side"]) == {"training", "test"}
    assert set(found["suggested"]) == {"across"}


def test_a_label_reaches_neither_its_own_verdict_nor_its_groups(table):
    grouped = replace(table, groups=np.arange(90) // 2)
    changed = with_labels(grouped, {10: (table.labels[10] + 1) % 3})
    before, after = (doubted_labels(d, auto_tune="C").probabilities for d in (grouped, changed))
    np.testing.assert_array_equal(after[10:12], before[10:12])
    assert not np.allclose(after, before)


def test_test_labels_reach_no_verdict(table):
    others = with_labels(table, {item: (table.labels[item] + 1) % 3 for item in range(60, 90)})
    before, after = (doubted_labels(each, **QUICK).probabilities for each in (table, others))
    np.testing.assert_array_equal(after, before)


def test_the_ordinary_run_judges_the_test_items(table):
    study = Study(table)
    found = doubted_labels(study, **QUICK)
    np.testing.assert_array_equal(found.probabilities[60:], study.run(**QUICK).probabilities)


@pytest.mark.parametrize("changes", [{}, {"n_train": 7}, {"evaluate_on": "fold-2"}])
def test_every_item_has_one_judge_that_never_saw_its_group(table, changes):
    study = Study(replace(table, groups=np.arange(90) % 40))  # the given split parts groups
    jury, groups = Jury(study, study.settings(**changes)), study.dataset.groups
    assert sorted(np.concatenate([each.judged for each in jury.judges])) == list(range(90))
    for judge in jury.judges:
        assert not np.isin(groups[judge.judged], groups[judge.train]).any()
        assert set(jury.sides[judge.train]) == {"training"}


def test_items_that_n_train_leaves_out_are_judged(table):
    found = doubted_labels(table, n_train=6, **QUICK)
    assert np.count_nonzero(found.sides == "unused") == 60 - 18
    assert not np.isnan(found.doubt).any()


def test_validation_keeps_the_test_items_unseen(table):
    found = doubted_labels(table, evaluate_on="validation", **QUICK)
    assert set(found.sides[:60]) == {"training", "validation"}
    assert np.flatnonzero(np.isnan(found.doubt)).tolist() == list(range(60, 90))
    assert found.table().index[0] == 5
    assert "The test items (30) are not judged" in found.warnings[0]


def test_a_class_too_rare_to_learn_is_not_listed(table):
    rare = with_labels(replace(table, classes=(*table.classes, "rare")), {7: 3, 8: 3})
    found = doubted_labels(rare, **QUICK)
    assert np.isnan(found.doubt[[7, 8]]).all()
    assert "rare" not in set(found.table()["label"])
    assert "'rare' are not judged" in found.warnings[0]


def test_a_fold_that_cannot_be_trained_is_reported():
    tiny = dataset_from_arrays({"x": np.array([[0.0], [0.1], [5], [5.1]])}, [0, 0, 1, 1])
    split = GivenSplit(np.array([0, 2]), np.array([], int), np.array([1, 3]))
    found = doubted_labels(replace(tiny, given_split=split), **QUICK)
    assert found.table().empty
    assert "Some items (2) are not judged" in found.warnings[0]
    assert "0 doubted labels" in repr(found)


def test_a_fault_of_the_settings_is_raised(table):
    with pytest.raises(WorkbenchError, match="No kernel"):
        doubted_labels(table, kernels="")
    with pytest.raises(WorkbenchError, match="only one class"):
        doubted_labels(with_labels(table, dict.fromkeys(range(60), 0)))


def test_progress_rises_and_can_cancel(table):
    heard = []

    def progress(stage, fraction):
        heard.append(fraction)
        if stage.startswith("Model 4 of 6"):
            raise Cancelled

    with pytest.raises(Cancelled):
        doubted_labels(table, progress=progress, **QUICK)
    assert heard == sorted(heard)
    assert heard[-1] == 0.5


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_the_telling_value_is_the_one_that_parts_the_classes(table, form):
    values = np.column_stack([values_of(table), np.full(90, np.nan), np.ones(90)])
    view = View(form(values), columns=("height", "width", "noise", "empty", "constant"))
    low, wide = map(table.classes.index, ("low", "wide"))
    first = telling_values(replace(table, views={"v": view}), 5, low, wide)[0]
    assert (first.name, float(first.value)) == ("width", pytest.approx(values[5, 1], abs=0.01))
    assert float(first.in_label) < 1 < 6 < float(first.in_rival)


def test_a_category_is_told_by_its_shares(table):
    low, wide = map(table.classes.index, ("low", "wide"))
    codes = (table.labels == wide).astype(float)
    codes[5] = 1
    view = View(codes[:, None], columns=("shape",), categories={0: ("tall", "flat")})
    (told,) = telling_values(replace(table, views={"v": view}), 5, low, wide)
    assert (told.name, told.value, told.in_label, told.in_rival) == ("shape", "flat", "0%", "100%")


def as_strokes(truth):
    kept = np.zeros(truth.labels.shape, bool)
    kept[18:28, 12:22] = kept[22:32, 42:52] = kept[40:46, 4:24] = True
    labels = np.where(kept, truth.labels, VOID).astype(np.int16)
    return Truth(labels, tuple(connected_objects(labels)))


def as_boxes(truth):
    loose = ((each.label, np.add(each.box, (-3, -3, 6, 6))) for each in truth.objects)
    return painted_truth(
        truth.labels.shape, (TrueObject(n, tuple(box.tolist())) for n, box in loose)
    )


def assert_wrong_objects_lead(found, scenes):
    assert set(found.table()["side"][:2]) == {"training", "test"}
    for region in found.regions[:2]:
        place = spoiled.WRONG_SCENES[region.photo]
        true = spoiled.true_class(region.photo, place)
        assert (region.label, region.suggested) == ((true + 1) % 3, true)
        truth = scenes.photos[region.photo].truth()
        regions = truth.objects if truth.boxes_only else connected_objects(truth.labels)
        assert region.box in [each.box for each in regions if each.label == region.label]
        assert region.mask()[spoiled.PLACES[place]].any()
        assert (truth.labels[region.mask()] == region.label).all()
        assert true in found.predicted(region.photo)


@pytest.mark.parametrize(
    ("settings", "annotate"),
    [
        ({"segmenter": "varied"}, None),
        ({"segmenter": "fine", "model": "skm"}, None),
        ({"segmenter": "fine"}, as_strokes),
        ({"segmenter": "varied"}, as_boxes),
    ],
)
def test_wrong_objects_come_first_on_both_sides(scenes, settings, annotate):
    if annotate:
        photos = (with_truth(s, annotate(s.truth()), annotate.__name__) for s in scenes.photos)
        scenes = replace(scenes, photos=tuple(photos))
    found = doubted_labels(scenes, kernels="color", n_fitted=400, **settings)
    assert_wrong_objects_lead(found, scenes)
    assert (found.doubt[2:] < found.doubt[1] / 2).all()


def test_they_come_before_mklmnns_own_errors_on_fine_regions(scenes):
    """How far before varies with the processor's rounding."""
    found = doubted_labels(scenes, segmenter="fine", model="mklmnn", kernels="color", n_fitted=400)
    assert_wrong_objects_lead(found, scenes)


def test_a_mask_does_not_reach_its_own_prediction(scenes):
    labels = np.where(scenes.photos[4].truth().labels >= 0, 0, BACKGROUND).astype(np.int16)
    other = with_truth(scenes.photos[4], Truth(labels, tuple(connected_objects(labels))), "red")
    changed = replace(scenes, photos=(*scenes.photos[:4], other, *scenes.photos[5:]))
    before, after = (
        doubted_labels(d, segmenter="varied", kernels="color") for d in (scenes, changed)
    )
    np.testing.assert_array_equal(after.predicted(4), before.predicted(4))
    (old,), (new,) = (
        [each for each in found.regions if each.photo == 4 and each.box == (6, 8, 24, 24)]
        for found in (before, after)
    )
    assert (old.label, new.label, old.probability) == (2, 0, new.probability)


def test_boxes_that_touch_are_judged_apart():
    boxes = (20.5, 20, 80, 60), (100, 20, 80, 60)
    truth = painted_truth((200, 300), [TrueObject(0, box) for box in boxes])
    called = np.full((100, 150), 2)
    called[10:40, 10:50], called[10:40, 50:90] = 0, 1
    prediction = Prediction(called, 0.1 + 0.7 * np.eye(3), np.arange(3))
    (region,) = disputed_regions(0, truth, prediction, has_background=True)
    assert (region.true_box, region.box, region.suggested) == (boxes[1], boxes[1], 1)


def test_a_forgotten_object_is_listed_and_a_sliver_is_not():
    labels = np.full((200, 200), BACKGROUND, np.int16)
    labels[20:80, 20:80] = 0
    called = np.ones((200, 200), int)
    called[20:82, 20:80] = called[120:160, 120:160] = called[100:106, 10:100] = 0
    prediction = Prediction(called, np.array([[0.9, 0.1], [0.1, 0.9]]), np.arange(2))
    large = Truth(labels.repeat(3, 0).repeat(3, 1), ())
    regions = disputed_regions(0, large, prediction, has_background=True)
    doubts = region_doubts(regions, usual_beliefs([], 2))
    ranked = [regions[place] for place in np.argsort(-doubts)]
    assert [each.box for each in ranked] == [(360, 360, 120, 120), (30, 300, 270, 18)]
    assert ranked[0].pixels == np.count_nonzero(ranked[0].mask()) == 120 * 120

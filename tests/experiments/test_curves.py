import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score

from tests.plots.screen import on_screen
from workbench import Study, WorkbenchError, dataset_from_arrays
from workbench.data.dataset import ImageSet
from workbench.experiments.curves import baselines, cost_path, det_curves, learning_curves
from workbench.plots.curves import accuracy_figure, det_figure, path_figure, weights_figure

TAG = "<b>%{x}"
HIGH, LOW, EQUAL = "SKM, high C = 10", "SKM, low C = 0.1", "Equal weights"
SPARSE = {"view_kernels": "plain", "p": 1}


def study_of(n_classes=3, size=40):
    """`first` tells class 0 from the rest, `last` the last class, and the third view nothing."""
    rng, labels = np.random.default_rng(0), np.arange(n_classes * size) % n_classes
    first, last, noise = rng.normal(size=(3, len(labels), 2))
    views = {
        "first": first + 4 * (labels == 0)[:, None],
        "last": last + 4 * (labels == n_classes - 1)[:, None],
        TAG: noise,
    }
    return Study(dataset_from_arrays(views, np.array(["a", TAG, "c"])[labels]))


@pytest.fixture(scope="module")
def study():
    return study_of()


@pytest.fixture(scope="module")
def curves(study):
    return learning_curves(study, study.settings(C=10, **SPARSE), sizes=(20, 5))


def test_each_point_is_the_run_that_it_names(study, curves):
    table = curves.table()
    expected = [(name, size) for size in (5, 20) for name in (HIGH, LOW, EQUAL)]
    assert list(zip(table["series"], table["x"], strict=True)) == expected
    for (name, size), row in zip(expected, table.itertuples(), strict=True):
        model, cost = {HIGH: ("skm", 10), LOW: ("skm", 0.1), EQUAL: ("fixed", 10)}[name]
        made = study.run(model=model, C=cost, n_train=size, **SPARSE).predictions()
        assert row.score == pytest.approx(balanced_accuracy_score(made["label"], made["predicted"]))
        assert row.low <= row.score <= row.high


def test_each_class_weighs_the_view_that_shows_it(curves):
    weights = curves.weights(LOW)[20]
    assert weights.idxmax(axis=1)[["a", "c"]].tolist() == ["first", "last"]
    assert curves.learned == [HIGH, LOW]


@pytest.mark.parametrize(("size", "reached"), [(13, [5, 10, 12]), (4, [1, 2, 3])])
def test_sizes_stop_at_what_the_data_have(size, reached):
    assert learning_curves(study_of(size=size)).table()["x"].unique().tolist() == reached


def test_the_path_is_in_order_and_previews_grow(study):
    seen = []
    path = cost_path(
        study, study.settings(model="mklmnn", **SPARSE), (10, 0.01), preview=seen.append
    )
    assert [len(each.points) for each in seen] == [1, 2]
    for cost, weights in path.weights("SKM").items():
        model = study.run(model="skm", C=cost, **SPARSE).model
        np.testing.assert_allclose(weights, model.kernel_weights)
    areas = path_figure(path, label=study.dataset.classes.index("a")).data[:-1]
    assert list(areas[0].x) == [0.01, 10]
    assert areas[0].y[0] == path.weights("SKM")[0.01].loc["a", "first"]


def test_a_views_kernels_are_summed(study):
    settings = study.settings(view_kernels="linear,gaussian", C=1, p=1)
    weights = cost_path(study, settings, [1]).weights("SKM")[1]
    assert list(weights) == ["first", "last", TAG]
    by_kernel = study.run(settings).model.kernel_weights
    np.testing.assert_allclose(weights, by_kernel.reshape(3, 3, 2).sum(axis=2))


@pytest.mark.parametrize("n_classes", [2, 3])
def test_det_curves_point_the_right_way_for_svms_and_votes(n_classes):
    study = study_of(n_classes)
    det = det_curves(study, study.settings(model="average"))
    for label in range(n_classes):
        errors = [each.equal_error for each in det.curves(label).values()]
        assert len(errors) == 4
        assert max(errors) < 0.25


def test_each_family_of_levels_is_a_baseline_unless_its_weights_are_zero():
    nothing = np.zeros(0, int)
    images = ImageSet(name="", format="", classes=(), photos=(), labels=nothing, groups=nothing)
    study = Study(images)
    runs = baselines(study, study.settings(kernels="pmk-8,pmk-4,spk-3x3,spk-rgb"))
    fixed = {name: each.kernels for name, each in runs.items() if each.model == "fixed"}
    assert fixed == {
        "PMK, fixed": ("pmk-8", "pmk-4"),
        "SPK-RGB, fixed": study.catalog.select("spk-rgb"),
    }


def test_scenes_have_no_curves():
    with pytest.raises(WorkbenchError, match="scenes"):
        learning_curves(Study("scenes"))


def test_figures_show_the_values_and_keep_names_as_text(study, curves):
    weights = curves.weights(LOW)
    pattern = weights_figure(weights, sparsity=True)
    assert np.array_equal(pattern.data[1].z, weights[20] > 1e-3)
    assert {0, 1} == set(np.ravel(pattern.data[1].z))
    line = accuracy_figure(curves).data[1]
    assert [curves.points[each].series for each in line.customdata] == [LOW, LOW]
    det = det_figure({TAG: det_curves(study).curves(0)[HIGH]})
    assert min(*det.data[0].x, *det.data[0].y) > 0  # on log scales
    for figure in (pattern, det, path_figure(cost_path(study, costs=[1]))):
        assert TAG not in on_screen(figure)

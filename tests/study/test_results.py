"""What a result says of itself: how many items it was fitted on, and what it confuses."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

from workbench import Study, WorkbenchError, dataset_from_arrays, load_run, save_run
from workbench.cache import MEMORY
from workbench.data.scenes import generate_scenes
from workbench.plots.confusion import confusion_figure
from workbench.study import items
from workbench.study.learners import LEARNERS, klmnn, metric, ridge, svms, training, unlearned
from workbench.study.samples.segmentation import class_map


@pytest.fixture(scope="module")
def scenes():
    return Study(generate_scenes(n_train=16, n_test=8))


@pytest.fixture(scope="module")
def table():
    labels = np.arange(150) % 3
    points = np.random.default_rng(0).normal(size=(150, 3)) + np.eye(3)[labels]
    return Study(dataset_from_arrays({"a": points}, labels, split=np.arange(150) >= 120))


@pytest.fixture
def taken(monkeypatch, tmp_path):
    """Lowers the cap on pairs to 40, and lists the sizes of the problems that the solvers get."""
    sizes = []

    def spy(module, name, size):
        solve = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda given, *a, **k: sizes.append(size(given)) or solve(given, *a, **k)
        )

    spy(svms, "fit_calibrated_svms", lambda grams: len(grams[0]))
    spy(metric, "learn_full_metric", lambda inputs: len(inputs[0]))
    spy(metric, "learn_diagonal_metric", lambda grams: len(grams[0]))
    spy(ridge, "RidgeProblem", len)
    spy(klmnn, "kernel_basis", len)
    spy(unlearned, "kernel_basis", len)
    monkeypatch.setattr(training, "MOST_PAIRED", 40)
    MEMORY.clear()
    yield sizes
    MEMORY.clear()


def notes(result):
    return [each for each in result.warnings if "fitted on" in each]


@pytest.mark.parametrize("compress", [True, False])
@pytest.mark.parametrize(
    "changes",
    [*({"model": model} for model in LEARNERS), {"model": "mklmnn", "structure": "diagonal"}],
)
def test_the_note_gives_what_the_solver_took(table, taken, changes, compress):
    result = table.run(compress=compress, n_fitted=90, **changes)
    (count,) = set(taken)
    expected = f"The learner was fitted on {count} of the training items."
    if compress and changes["model"] in ("cka", "easymkl"):
        expected = "The kernels' weights were fitted on 40 of the training items."
    assert notes(result) == [expected]


def test_exact_kernels_have_a_cap_of_their_own(table, taken, monkeypatch):
    monkeypatch.setattr(items, "MOST_EXACT", 70)
    table.run(compress=False, n_fitted=1000)
    assert taken == [70]


@pytest.mark.parametrize(("model", "count"), [("mklmnn", 90), ("svm", 90), ("klmnn", 40)])
def test_scenes_and_reopened_runs_have_the_note(scenes, taken, tmp_path, model, count):
    result = scenes.run(kernels="color", model=model, n_fitted=90)
    save_run(result, tmp_path / "run")
    assert set(taken) == {count}
    for each in (result, load_run(tmp_path / "run").reopen(scenes)):
        assert notes(each) == [f"The learner was fitted on {count} of the training items."]


def test_no_cap_no_note(table, taken):
    assert notes(table.run(n_train=10, compress=True)) == []
    assert notes(table.run(kernels="", allow_no_kernel=True)) == []


def test_the_segments_that_a_user_leaves_out_are_no_cap(scenes):
    few = scenes.run(kernels="color", n_automatic=0)
    assert len(few.samples.items.fitted) < few.samples.items.n_train
    assert notes(few) == []


def test_the_pixel_table_counts_the_label_maps(scenes):
    result, count = scenes.run(kernels="color,oi"), 0
    labels = range(len(result.classes))
    for photo in result.samples.split.test.tolist():
        scene, truth = (
            result.scene(photo),
            class_map(scenes.dataset.photos[photo].truth(), len(labels)),
        )
        painted = scene.segmentation.full_size(scene.labelled()[0].labels)
        count += confusion_matrix(truth[truth >= 0], painted[truth >= 0], labels=labels)
    assert np.array_equal(result.confusion("pixels"), count)


@pytest.mark.parametrize(
    ("unit", "overall", "by_class"),
    [
        ("pixels", "pixel_accuracy", "class_pixel_accuracy"),
        ("segments", "segment_accuracy", "segment_accuracy"),
    ],
)
def test_each_table_agrees_with_its_scores_and_says_its_unit(scenes, unit, overall, by_class):
    result = scenes.run(kernels="color,oi")
    table = result.confusion(unit)
    assert np.trace(table) / table.to_numpy().sum() == pytest.approx(result.metrics[overall])
    np.testing.assert_allclose(np.diag(table) / table.sum(axis=1), result.class_scores()[by_class])
    tally = getattr(result.scorecard, unit)
    np.testing.assert_array_equal(tally.predicted.sum(axis=0), table.sum(axis=0))
    assert table.attrs["unit"] == unit
    figure = confusion_figure(result, unit=unit)
    for text in (repr(table), table._repr_html_(), figure.layout.yaxis.title.text):
        assert unit in text
    unscored = replace(result, probabilities=None, label_map=None, scorecard=None)
    assert not unscored.confusion(unit).to_numpy().any()


def test_without_a_unit_scenes_count_segments_and_tables_items(scenes, table):
    result = scenes.run(kernels="color,oi")
    pd.testing.assert_frame_equal(result.confusion(), result.confusion("segments"))
    assert result.confusion().stack().index.names == ["true", "predicted"]
    assert table.run().confusion().attrs["unit"] == "items"
    with pytest.raises(WorkbenchError, match="unit must be items"):
        table.run().confusion("pixels")

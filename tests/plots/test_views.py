"""The figures hold the result's own numbers, and the selection leaves what it should."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
from skimage.color import rgb2hsv

from workbench import Study, WorkbenchError, ablate
from workbench.base.palette import class_colours
from workbench.inspection.embedding import embed
from workbench.inspection.selection import FAULTY, Selection, selected_pictures
from workbench.inspection.weights import class_weights, kernel_totals, point_weights
from workbench.plots.confusion import confusion_figure
from workbench.plots.context import counts_figure, potentials_figure, relations_figure
from workbench.plots.effects import gain_matrix_figure
from workbench.plots.embedding import embedding_figure
from workbench.plots.overlay import overlay_figure
from workbench.plots.weights import class_weights_figure, point_weights_figure


@pytest.fixture(scope="module")
def result():
    return Study("scenes").run(kernels="app")


@pytest.fixture(scope="module")
def digits():
    return Study("digits").run(kernels="ink,rows", n_train=10)


def test_each_row_of_the_heatmap_is_its_items_weights(result):
    (trace,) = point_weights_figure(result).data
    items = np.asarray(trace["customdata"])[:, 0]
    np.testing.assert_allclose(trace["z"], point_weights(result).loc[items], rtol=1e-5)
    middles = (np.asarray(trace["y"][1:]) + trace["y"][:-1]) / 2
    np.testing.assert_array_equal(middles.round(), result.samples.items.labels[items])


def test_the_classes_spreads_add_up_to_the_kernels_shares(result):
    sums = class_weights(result, spread=True).sum()
    np.testing.assert_allclose(sums / sums.sum(), kernel_totals(result), rtol=1e-4)
    places = result.outputs(result.samples.items.fitted)
    from_centre = np.square(places - places.mean(axis=0)).sum(axis=1)
    np.testing.assert_allclose(point_weights(result, True).sum(axis=1), from_centre, rtol=1e-3)


def test_the_sky_is_blue_and_no_two_classes_share_a_colour():
    colours = class_colours(["cow", "Sky", "grass", "water", "sea", *map(str, range(30))])
    assert colours[1:3].argmax(axis=1).tolist() == [2, 1]
    assert len(np.unique(colours, axis=0)) == 35


def test_a_class_beside_scenery_gets_another_hue():
    colours = class_colours(["sky", "road", "pavement", "car", "tree"])
    hues = 360 * rgb2hsv(colours[None])[0, :, 0]
    assert abs(hues[[2, 3], None] - hues[[0, 1, 4]]).min() > 39


def test_a_lasso_leaves_its_own_objects_and_classes(result):
    items, duck = result.samples.items, result.classes.index("duck")
    lasso = np.flatnonzero((items.labels == duck) & (items.segments < 0))[:20]
    selection = Selection(tuple(lasso.tolist()))
    shown = np.asarray(point_weights_figure(result, selection).data[0]["customdata"])[:, 0]
    assert set(items.labels[shown]) == {duck}
    assert set(items.origins[shown]) <= set(items.origins[lasso])
    assert len(class_weights_figure(result, selection=selection).data[0]["z"]) == 1
    assert set(selected_pictures(result, selection)["photo"]) == set(items.origins[lasso])
    faded, train, test = embedding_figure(result, selection=selection).data
    assert sorted(train["customdata"]) == lasso.tolist()
    assert len(test["x"]) == 0 < len(faded["x"])


def test_a_pair_lists_the_photographs_whose_truth_shows_both(result):
    pair = result.classes.index("barn"), result.classes.index("hen")
    truths = {i: {o.label for o in p.truth().objects} for i, p in enumerate(result.dataset.photos)}
    table = selected_pictures(result, Selection(pair=pair))
    assert set(table["photo"]) == {i for i, labels in truths.items() if labels >= set(pair)}
    assert np.asarray(counts_figure(result).data[0]["z"])[pair] == (~table["test"]).sum()


def test_errors_are_the_photographs_where_a_class_is_mostly_missed(result):
    horse, expected = result.classes.index("horse"), set()
    for photo in result.samples.split.test.tolist():
        scene, truth = result.scene(photo), result.dataset.photos[photo].truth().labels
        called = scene.segmentation.full_size(scene.labelled()[0].labels)[truth == horse]
        if len(called) and np.mean(called == horse) < FAULTY:
            expected.add(photo)
    table = selected_pictures(result, Selection(label=horse, only="errors"))
    assert expected
    assert set(table["photo"]) == expected
    assert table["right"].is_monotonic_increasing


def test_the_truths_boxes_are_in_the_originals_pixels(result):
    photo = result.dataset.photos[result.samples.split.test[0]]
    drawn = overlay_figure(result, photo.name, "truth")
    boxes = {(s["x0"], s["y0"], s["x1"] - s["x0"], s["y1"] - s["y0"]) for s in drawn.layout.shapes}
    assert boxes == {each.box for each in photo.truth().objects}


def test_relations_mirror_each_other(result):
    above, below = (relations_figure(result, each).data[0]["z"] for each in ("above", "below"))
    sky, grass = result.classes.index("sky"), result.classes.index("grass")
    assert above[sky][grass] > 0 > below[sky][grass]
    np.testing.assert_allclose(above, np.transpose(below), atol=1e-6)


def test_a_layout_is_turned_to_match_the_one_before(result):
    first = embed(result)
    mirrored = type(first)(first.items, first.points[:, ::-1], "pca", first.samples_key)
    np.testing.assert_allclose(embed(result, previous=mirrored).points, mirrored.points, atol=1e-4)


def test_a_confusion_cell_counts_and_lists_its_items(digits):
    table = digits.predictions()
    (true, called), count = next(
        iter(
            table[table["label"] != table["predicted"]].value_counts(["label", "predicted"]).items()
        )
    )
    pair = digits.classes.index(true), digits.classes.index(called)
    assert f": {count} called" in confusion_figure(digits).data[1]["text"][pair[0]][pair[1]]
    listed = table.loc[selected_pictures(digits, Selection(pair=pair))["item"]]
    assert listed[["label", "predicted"]].to_numpy().tolist() == [[true, called]] * count


def test_views_of_the_other_task_say_so(digits):
    with pytest.raises(WorkbenchError, match="Only the localize task"):
        potentials_figure(digits)
    with pytest.raises(WorkbenchError, match="Only the localize task"):
        overlay_figure(digits, 0)


def test_the_class_grid_never_writes_a_signed_zero(digits):
    ablation = ablate(digits.study, digits.settings)
    for scale in (1, 1e-2, 1e-3, -1e-3, 1e-6):
        table = ablation.by_class().assign(clear=True)
        table["gain"] *= scale
        scaled = SimpleNamespace(by_class=lambda *_, table=table: table, players=ablation.players)
        (grid,) = gain_matrix_figure(scaled).data
        written = np.char.replace(grid.text, "−", "-")
        assert not [each for each in written.flat if re.fullmatch(r"[+-]0\.?0*", each)]
        np.testing.assert_allclose(written.astype(float), grid.z, rtol=0.5, atol=0.005)

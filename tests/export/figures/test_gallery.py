"""Every figure of the package can be printed, and its CSV holds the result's own numbers."""

import re
from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.export.figures.gallery import GALLERY, SWEEP, Runs, name_of
from tests.export.figures.reading import MILLIMETRE, Drawing
from workbench.experiments.intervals import class_intervals
from workbench.export.figures import figure_file, figure_table
from workbench.inspection.weights import class_weights, kernel_totals
from workbench.plots import confusion, curves, effects, roc, sweep, validation, weights, why

CLASSES = ["Luminal <b>$x^2$</b>", "R&D 100%{x}", "triple negative breast carcinoma, basal-like"]
VIEWS = ["clinical", "gene_expression_profile"]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder, labels = tmp_path_factory.mktemp("views"), np.arange(48) % 3
    random = np.random.default_rng(0)
    for view in VIEWS:
        values = 0.8 * np.eye(3, 4)[labels] + random.normal(scale=0.6, size=(48, 4))
        table = pd.DataFrame(values, columns=[*"abcd"]).assign(label=np.array(CLASSES)[labels])
        table.to_csv(folder / f"{view}.csv", index=False)
    return Runs(folder, C=1.0)


@cache
def figure_of(function, runs):
    return function(*GALLERY[function](runs)).to_json(validate=False)


def csv_of(figure):
    return pd.read_csv(BytesIO(figure_file(figure, "csv")), engine="pyarrow")


def test_the_gallery_has_every_figure_function():
    package = Path(workbench.__file__).parent
    found = {
        ".".join([*path.relative_to(package).with_suffix("").parts, name])
        for path in package.rglob("*.py")
        for name in re.findall(r"^def ([a-z]\w*_figure)\(", path.read_text("utf-8"), re.MULTILINE)
    }
    # One only frames the photograph of others, and one saves them.
    others = {"plots.photograph.photo_figure", "export.figures.files.save_figure"}
    assert found - others == {f"plots.{name_of(each)}" for each in GALLERY}


@pytest.mark.parametrize("function", GALLERY, ids=name_of)
def test_it_fits_a_column_and_has_a_table(function, runs):
    figure = figure_of(function, runs)
    drawing = Drawing(figure_file(figure, "svg"))
    assert drawing.size[0] == pytest.approx(89 * MILLIMETRE)
    assert drawing.faults() == []
    table = csv_of(figure)
    assert table.size
    assert "note" not in table, "this is only a notice"


@pytest.mark.parametrize("function", GALLERY, ids=name_of)
def test_no_name_in_its_table_is_cut_or_escaped(function, runs):
    table = figure_table(figure_of(function, runs))
    cells = [*table, *table.select_dtypes(exclude="number").to_numpy().ravel()]
    assert [each for each in {*cells} if "…" in str(each) or "&amp;" in str(each)] == []


@pytest.mark.parametrize(
    "function", [confusion.confusion_figure, effects.class_score_figure, roc.roc_figure]
)
def test_classes_are_named_in_full_and_as_they_are_written(function, runs):
    words = " ".join(Drawing(figure_file(figure_of(function, runs), "svg", "page")).words)
    assert [name for name in CLASSES if name not in words] == []


def test_the_confusions(runs):
    table = csv_of(confusion.confusion_figure(runs.run)).set_index(["true", "predicted"])
    counts = runs.run.confusion().stack()
    assert table["items"].to_dict() == counts[counts > 0].to_dict()


def test_a_small_confusion_matrix_prints_each_cells_share_of_its_row(runs):
    words = Drawing(figure_file(confusion.confusion_figure(runs.run), "svg", "page")).words
    counts = runs.run.confusion().to_numpy()
    shares = (counts / counts.sum(axis=1, keepdims=True))[counts > 0]
    printed = [each for each in words if re.fullmatch(r"\d+%", each)]
    assert sorted(printed) == sorted(f"{each:.0%}" for each in shares)


def test_the_scores_keep_every_digit(runs):
    table = csv_of(effects.class_score_figure(runs.run)).set_index("class").loc[CLASSES]
    expected = class_intervals(runs.run, "accuracy").loc[CLASSES, ["score", "low", "high"]]
    np.testing.assert_array_equal(table[["accuracy", "low", "high"]], expected)


def test_the_weights(runs):
    rows, columns, shares = csv_of(weights.class_weights_figure(runs.run)).to_numpy().T
    expected = class_weights(runs.run, shares=True, level="groups").stack()
    assert dict(zip(zip(rows, columns, strict=True), shares, strict=True)) == pytest.approx(
        expected.to_dict()
    )
    banded = weights.kernel_totals_figure(runs.run, level="kernels")
    totals = kernel_totals(runs.run, level="kernels")
    assert csv_of(banded).set_index("kernel")["share"].to_dict() == totals.to_dict()


def test_the_gains(runs):
    table = csv_of(effects.gain_matrix_figure(runs.ablation)).set_index(["cue", "class"])
    assert table["gain"].to_dict() == runs.ablation.by_class()["gain"].to_dict()


def test_the_curves_of_a_training_size(runs):
    table, points = csv_of(curves.accuracy_figure(runs.sizes)), runs.sizes.table()
    assert table["training items a class"].tolist() == points["x"].tolist()
    assert table["accuracy"].tolist() == points["score"].tolist()
    by_size = runs.sizes.weights(runs.sizes.learned[0])
    cells = csv_of(curves.weights_figure(by_size)).set_index(["training items a class", "class"])
    assert cells.loc[5].pivot(columns="kernel", values="share").to_dict() == by_size[5].to_dict()


def test_a_roc_curves_points_enclose_its_area(runs):
    (found,) = GALLERY[roc.roc_figure](runs)
    table = csv_of(roc.roc_figure(found)).query("point == 'curve'")
    areas = {
        name: np.trapezoid(points["recall"], points["false_positive_rate"])
        for name, points in table.groupby("class")
    }
    assert areas == pytest.approx(found.summary()["roc_auc"].to_dict(), abs=1e-12)


def test_the_folds_weights(runs):
    table = csv_of(validation.stability_figure(runs.folds))
    shares = table.pivot(index="fold", columns="group", values="share")
    assert shares.to_dict() == runs.folds.weights("groups").to_dict()


def test_the_kernels_parts_add_up_to_the_decision(runs):
    sums = csv_of(why.decision_figure(runs.item)).groupby("class")["adds"].sum()
    assert len(sums) == 2
    assert sums.to_dict() == pytest.approx({c: runs.item.decision(c).value for c in sums.index})


def test_a_sweep_speaks_of_items_since_they_may_be_rows():
    figure = sweep.sweep_figure(SWEEP, "accuracy")
    assert figure.layout.xaxis.title.text == "Training items a class"
    means = csv_of(figure).set_index(["model", "n_train"])["accuracy, mean"]
    assert means["skm", 10] == pytest.approx((0.8 + 0.75) / 2)

"""One table's columns as several views."""

import json
from dataclasses import asdict

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat

from tests.data.exports import KERNEL, LABELS, ROWS, VALUES, features, options_of
from tests.data.files import save
from workbench import ReadOptions, WorkbenchError, load_dataset
from workbench.data import View, dataset_from_arrays, description_text
from workbench.data.loading import located
from workbench.data.typed_options import flags, given_read_options, typed_read_options

NAMES = ["rna_1", "rna_2", "chr1:5", "age", "mass"]
TABLE = features().set_axis(NAMES, axis=1).assign(sex=["m", "f"] * 12)


@pytest.fixture
def folder(tmp_path):
    TABLE.assign(label=LABELS).to_csv(tmp_path / "v.csv")
    return tmp_path


@pytest.mark.parametrize(
    "typed",
    [
        "--views rna=rna_*,body=age,mass,sex",
        "--views rna=RNA_1:rna_2 --views body=age:last",
        "--views rna=first:3,body=v:5:7",
        "--views 'rna=column 2,v:rna_?,body=sex,age:mass'",
    ],
)
def test_groups_by_name_pattern_range_and_number_and_the_rest_is_kept(folder, typed):
    views = load_dataset(folder, options_of(typed)).views
    columns = {"rna": ("rna_1", "rna_2"), "body": ("age", "mass", "sex"), "v": ("chr1:5",)}
    assert {name: view.columns for name, view in views.items()} == columns
    assert_array_equal(views["body"].values, np.c_[VALUES[:, 3:], [1, 0] * 12])
    assert [view.categories for view in views.values()] == [{}, {2: ("f", "m")}, {}]
    assert all(view.is_guessed for view in views.values())


def test_inspect_lists_the_columns_under_their_views(folder, run_command):
    output = run_command("inspect", folder, "--views", "peak=chr1:5,body=age:sex")[1]
    assert "body: 3 features, 1 categorical\n   feature  age, mass\n  category  sex" in output
    assert "The view v keeps 2 columns that no group takes: rna_1, rna_2." in output


def test_a_matrix_is_grouped_by_its_own_numbers_and_each_group_has_its_form(tmp_path):
    shares = abs(VALUES) / abs(VALUES).sum(axis=1, keepdims=True)
    savemat(
        tmp_path / "v.mat", {"X": np.c_[np.arange(ROWS), VALUES, shares], "y": np.arange(ROWS) % 2}
    )
    views = load_dataset(tmp_path, ReadOptions(views={"a": "2:6", "b": range(7, 12)})).views
    assert {name: view.similarity for name, view in views.items()} == {"a": "gaussian", "b": "chi2"}
    assert_array_equal(views["a"].values, VALUES)
    assert views["b"].columns[0] == "column 7"


def test_frames_in_memory_are_grouped_and_a_chosen_similarity_stays():
    options = ReadOptions(views={"rna": ["rna_1", "rna_2"]})
    views = dataset_from_arrays(
        {"v": View(abs(TABLE[NAMES]), "chi2")}, LABELS, options=options
    ).views
    assert [(view.similarity, view.is_guessed) for view in views.values()] == [("chi2", False)] * 2
    assert_array_equal(views["rna"].values, abs(VALUES[:, :2]))


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("a=agee", "'agee', which fits no column. Did you mean 'age'"),
        ("a=0:3", "count from 1"),
        ("a=mass:age", "fits no column"),
        ("a=label", "takes no feature, only label"),
        ("a=rna_*,b=rna_2:age", "'a' and 'b' both take rna_2"),
        ("a=", "'a' has no columns"),
        ("a=age,a=mass", "'a' is there twice"),
        ("age", "names with their columns"),
        ("v=age", "'v' is needed for 5 columns"),
        ("w=age", "a table is called 'w' too"),
        ("a=2", "several tables: v, w"),
        ("a=k:1", "fits no column"),
    ],
)
def test_groups_that_are_unclear_are_refused(folder, typed, message):
    features().to_csv(folder / "w.csv")
    np.savetxt(folder / "k.csv", KERNEL, delimiter=",")
    with pytest.raises(WorkbenchError, match=message):
        load_dataset(folder, given_read_options({"views": typed}))


@pytest.mark.parametrize("views", [{"a": ["x*", 3], "b": "u:v"}, {"a=b": ["mass, kg", "[x]"]}])
def test_groups_survive_an_address_a_shell_json_and_yaml(tmp_path, views):
    options = ReadOptions(views=views)
    assert given_read_options(typed_read_options(options)) == options
    assert options_of(flags({"views": views})) == options
    assert ReadOptions(**json.loads(json.dumps(asdict(options)))) == options
    kept = save(tmp_path / "a.yaml", description_text(".", options))
    assert located(kept, ReadOptions())[1] == options

"""Tables, .npz files and arrays."""

import numpy as np
import pandas as pd
import pytest

from tests.data.files import save
from workbench.base.errors import WorkbenchError
from workbench.data import ReadOptions, View, dataset_from_arrays, load_dataset

VALUES = [[1.5, 1234.25], [-2, 0.125], [3, 4]]
FEATURES = np.random.default_rng(0).random((4, 3))
KERNEL = FEATURES @ FEATURES.T
LABELS = ["b", "a", "b", "a"]


@pytest.mark.parametrize(
    "text",
    [
        "u,v,label\n1.5,1234.25,café\n-2,0.125,=1+1\n3,4,café",
        "\ufeffu;v;Label\r\n1,5;1234,25;café\r\n-2;0,125;=1+1\r\n3;4;café\r\n",
        "Results;;\n;;\nu;v;class\n1,5;1.234,25;café\n;;\n−2;0,125;=1+1\n3;4;café\n;;\n",
        'sep=,\nu, v, label,\n1.5,"1,234.25", café ,\n-2,1.25E-1,=1+1,\n3,4,cafe\u0301,\n',
        'u,v,label\n"1,5","1 234,25",café\n-2,"0,125",=1+1\n3,4,café\0\n',
        "\tu\tv\ty\n0\t1.5\t1234.25\tcafé\n1\t-2\t.125\t=1+1\n2\t3\t4\tcafé\n",
        "0,1,note,spare,label\n1.5,1234.25,ok,,café\n-2,0.125,,,=1+1\n3,4,odd,,café\n",
    ],
)
def test_a_table_as_spreadsheets_save_it(tmp_path, text):
    dataset = load_dataset(save(tmp_path / "size.csv", text))
    assert dataset.views["size"].values.tolist() == VALUES
    assert (dataset.classes, dataset.labels.tolist()) == (("=1+1", "café"), [1, 0, 1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("u;label\n1.234;a\n5;b\n", r"line 2: in 1\.234.*option decimal"),
        ("u;label\n1,5;a\n2.5;b\n", r"line 3, column 'u': '2\.5'"),
        ("label,u,v\na,1,2\nb,3\nb,4,5\n", "line 3 ends before the column 'v'"),
        ("label,u,v\na,1,m\nb,3,m\nb,4,f\na,5", "line 5 ends before the column 'v'"),
        ("u,label\n1,a\ninf,b\n", "line 3, column 'u': 'inf'"),
        ("u,label\n1,a\n2,b\n1,b\n2,a\n1,a\nl,b\n", "line 7, column 'u': 'l'"),
        ("u,label\n5kg,a\n,b\n5kg,b\n5kg,a\n", "line 2, column 'u': '5kg'"),
        ("u,label\n1,a\n2,\n3,b\n", "'label' is empty on line 3"),
        ("u,label\n1,a\n2,b\n2,5,b\n", "more cells than the header's 2 on line 4"),
        ("u,label\n1,a\n2,b\n3,Total\n", "line 4 is a 'Total' row"),
        ("u,label\n1,a\nu,label\n2,b\n", "line 3 repeats the header"),
        ("u\n1,5\n2,5\n3,5\n", "names fewer columns"),
        ("u,species\n1,a\n2,b\n", "label_column to one of: u, species"),
        ("u,class,label\n1,a,c\n2,b,d\n", "could be in label, class"),
        ("u,label\n", "no rows"),
        ('u,label\n1,a\n2,b\n3,"a\n4,b\n5,b', "quotation mark on line 4 is never closed"),
        ('u,note,label\n1,"two\nlines",a\n2x,,b\n3,ok,b\n', "line 4, column 'u': '2x'"),
        ("u,label\n1,a\n1_0,b\n", "line 3, column 'u': '1_0'"),
        ("u,label,split\n1,a,train\n2,b,tset\n", r"not 'tset' \(item 2\)"),
        ("u,label\n1,é\n".encode("cp1252"), "not UTF-8"),
    ],
)
def test_an_unclear_table_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(WorkbenchError, match=message) as refusal:
        load_dataset(save(tmp_path / "size.csv", text))
    assert "problems" not in str(refusal.value)


@pytest.mark.parametrize("slip", ["Oak", "oak.", "ｏａｋ"])
def test_a_class_typed_in_two_ways_gets_a_warning(tmp_path, slip):
    dataset = load_dataset(save(tmp_path / "v.csv", f"u,label\n1,oak\n2,{slip}\n3,elm\n"))
    (warning,) = dataset.warnings
    assert (len(dataset.classes), slip in warning, "elm" in warning) == (3, True, False)


def test_options_settle_what_is_unclear(tmp_path):
    path = save(tmp_path / "v.csv", "u;Espèce\n1.234;é\n5;b\n".encode("cp1252"))
    for decimal, value in ((".", 1.234), (",", 1234)):
        options = ReadOptions(label_column="Espèce", decimal=decimal, encoding="cp1252")
        assert load_dataset(path, options).views["v"].values[0, 0] == value


def test_tables_are_joined_by_id_or_else_by_order(tmp_path):
    names, order = np.array(list("pqrs")), [2, 0, 3, 1]
    described = {"id": names, "label": LABELS, "group": [7, 7, 8, 9], "split": ["train"] * 4}
    described["split"][3] = "Test"
    pd.DataFrame(described).to_csv(tmp_path / "labels.csv", index=False)
    pd.DataFrame(FEATURES, names).iloc[order].to_csv(tmp_path / "shuffled.csv")
    pd.DataFrame(KERNEL, names, names).iloc[order, order].to_csv(tmp_path / "kernel.csv")
    np.savetxt(tmp_path / "bare.csv", FEATURES, delimiter=",")
    dataset = load_dataset(tmp_path)
    for name, expected in {"shuffled": FEATURES, "bare": FEATURES, "kernel": KERNEL}.items():
        np.testing.assert_array_equal(dataset.views[name].values, expected)
    assert dataset.views["kernel"].similarity == "precomputed"
    assert (dataset.groups.tolist(), dataset.given_split.test.tolist()) == ([0, 0, 1, 2], [3])

    save(tmp_path / "short.csv", "u,v\n1,2\n3,4\n")
    save(tmp_path / "sorted.csv", "u,label\n1,a\n2,a\n3,b\n4,b\n")
    with pytest.raises(
        WorkbenchError, match=r"(?s)short\.csv: has 2 rows.*item 1 has 'a', not 'b'"
    ):
        load_dataset(tmp_path)


def test_an_archive_of_features_histograms_and_kernels(tmp_path):
    shares = FEATURES / FEATURES.sum(axis=1, keepdims=True)
    arrays = {"image": FEATURES, "words": shares, "K": np.dstack([KERNEL, KERNEL**2])}
    np.savez(tmp_path / "set.npz", y=[1, 0, 1, 0], classes=["no", "yes"], fold=range(4), **arrays)
    dataset = load_dataset(tmp_path / "set.npz")
    kinds = {name: view.similarity for name, view in dataset.views.items()}
    assert kinds == {"image": "gaussian", "words": "chi2", "K1": "precomputed", "K2": "precomputed"}
    np.testing.assert_array_equal(dataset.views["K2"].values, KERNEL**2)
    assert dataset.classes == ("no", "yes")
    assert "fold" in dataset.warnings[0]


@pytest.mark.parametrize("spelling", ["{name}_{side}", "{side}_{name}"])
def test_an_archive_with_arrays_for_each_side(tmp_path, spelling):
    def load(train, test):
        arrays = {"X": (train, test), "y": (LABELS[:3], LABELS[3:])}
        named = {
            spelling.format(name=name, side=side): array
            for name, pair in arrays.items()
            for side, array in zip(("train", "test"), pair, strict=True)
        }
        np.savez(tmp_path / "set.npz", **named)
        return load_dataset(tmp_path / "set.npz")

    dataset = load(FEATURES[:3], FEATURES[3:])
    np.testing.assert_array_equal(dataset.views["X"].values, FEATURES)
    assert (dataset.labels.tolist(), dataset.given_split.test.tolist()) == ([1, 0, 1, 0], [3])
    with pytest.raises(WorkbenchError, match="X has the shapes"):
        load(FEATURES[:3], FEATURES[3:, :2])
    with pytest.raises(WorkbenchError, match="a kernel in parts"):
        load(KERNEL[:3, :3], KERNEL[3:, :3])


def test_a_lopsided_kernel_is_refused_but_square_features_are_not():
    features = np.random.default_rng(0).random((30, 30))
    labels, kernel = np.arange(30) % 2, features @ features.T
    with pytest.raises(WorkbenchError, match="'K' looks like a kernel, but is not symmetric"):
        dataset_from_arrays({"K": kernel + np.triu(features)}, labels)
    assert "read as features" in dataset_from_arrays(features, labels).warnings[0]


def test_unsafe_damaged_and_oversized_archives(tmp_path, monkeypatch):
    path = tmp_path / "set.npz"
    np.savez(path, y=np.array(LABELS, object), x=FEATURES)
    with pytest.raises(WorkbenchError, match=r"y\.npy holds Python objects"):
        load_dataset(path)
    monkeypatch.setenv("WORKBENCH_MAX_BYTES", "100")
    with pytest.raises(WorkbenchError, match="WORKBENCH_MAX_BYTES"):
        load_dataset(path)
    with pytest.raises(WorkbenchError, match="not a readable"):
        load_dataset(save(path, path.read_bytes()[:100]))


def test_data_frames_lend_their_index_and_numbers_sort_as_numbers():
    frame = pd.DataFrame(FEATURES, index=list("pqrs"))
    labels = pd.Series([10.0, 2, 10, 2], frame.index)
    dataset = dataset_from_arrays([frame, View(FEATURES, "chi2")], labels)
    assert (dataset.classes, dataset.item_names) == (("2", "10"), tuple("pqrs"))
    assert [view.similarity for view in dataset.views.values()] == ["gaussian", "chi2"]
    with pytest.raises(WorkbenchError, match="different orders"):
        dataset_from_arrays([frame[::-1], FEATURES], labels)
    np.testing.assert_array_equal(
        dataset_from_arrays(frame[::-1], labels).views["view1"].values, FEATURES
    )


@pytest.mark.parametrize(
    ("view", "labels", "message"),
    [
        (FEATURES[:3], LABELS, r"'v' has the shape \(3, 3\).*4 labels"),
        (FEATURES * [[1], [np.inf], [1], [1]], LABELS, "'v' has infinity in the rows 1"),
        (pd.DataFrame({"u": [[1, 2]] * 4}), LABELS, "must hold numbers or categories"),
        (FEATURES * np.nan, LABELS, "'v' has only missing cells"),
        (KERNEL * [[1], [np.nan], [1], [1]], LABELS, "'v' is a kernel.*NaN in the rows 1,"),
        (View(KERNEL * [[1], [1], [np.nan], [1]], "precomputed"), LABELS, "NaN in the rows 2,"),
        (View(FEATURES, categories={0: ("a", "b")}), LABELS, "codes 0, 1"),
        (KERNEL * 1e60, LABELS, "'v' is too large"),
        (np.ones((30, 2)), np.arange(30) / 7, "measurements, not classes"),
        (1 - np.eye(4), LABELS, "'v' holds distances"),
        (View(np.tri(4), "precomputed"), LABELS, "not a symmetric kernel"),
        (pd.DataFrame({"word": list("pqrs")}), LABELS, "neither numbers nor categories"),
        (pd.DataFrame({"age": [31, 45, "5o", 31]}), LABELS, "'5o' where a number is expected"),
        (FEATURES, ["a", None, "b", np.nan], "missing at the positions 1, 3"),
    ],
)
def test_unsound_arrays_are_named(view, labels, message):
    with pytest.raises(WorkbenchError, match=message):
        dataset_from_arrays({"v": view}, labels)


def test_a_graph_in_which_nearly_all_are_linked_is_read_as_features():
    links = np.ones((10, 10))
    ones = dataset_from_arrays({"links": links}, [0, 1] * 5)
    links[0, 1] = links[1, 0] = 0
    graph = dataset_from_arrays({"links": links}, [0, 1] * 5)
    assert ones.views["links"].similarity == "precomputed"
    assert graph.views["links"].similarity == "gaussian"
    assert "adjacency matrix" in graph.warnings[0]


@pytest.mark.parametrize(("slip", "warns"), [("North", True), ("north.", True), ("east", False)])
def test_a_category_that_is_typed_two_ways_gets_a_warning(slip, warns):
    sites = pd.DataFrame({"site": [slip, *["north", "south", "south"] * 3]})
    dataset = dataset_from_arrays(sites, list("ab") * 5)
    assert len(dataset.views["view1"].categories[0]) == 3
    assert ("nearly the same name" in " ".join(dataset.warnings)) == warns

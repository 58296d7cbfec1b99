"""MATLAB's files, in the shapes in which multi-view sets are passed around."""

import h5py
import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from tests.data.exports import ANIMALS, KERNEL, LABELS, ROWS, VALUES, assert_reads_rightly
from workbench import ReadOptions, WorkbenchError, load_dataset
from workbench.data.matrices import dense

Y = np.arange(ROWS) // 8 + 1.0
COUNTS = np.random.default_rng(3).poisson(0.4, (ROWS, 40)).astype(float)


def cell(*parts):
    cells = np.empty((1, len(parts)), object)
    for place, part in enumerate(parts):
        cells[0, place] = part
    return cells


def save_version_73(path, variables):
    """As MATLAB writes it: a header, and then HDF5 with transposed matrices and references."""

    def write(group, name, value):
        if isinstance(value, dict):
            node = group.create_group(name)
            for field, part in value.items():
                write(node, field, part)
        elif sparse.issparse(value):
            node, matrix = group.create_group(name), sparse.csc_array(value)
            node.attrs["MATLAB_sparse"] = np.uint64(matrix.shape[0])
            node.update(
                data=matrix.data, ir=matrix.indices.astype("u8"), jc=matrix.indptr.astype("u8")
            )
        elif isinstance(value, str):
            node = group.create_dataset(name, data=np.array([[ord(c)] for c in value], "u2"))
            node.attrs["MATLAB_class"] = np.bytes_("char")
        elif value.dtype == object:
            store = group.file.require_group("#refs#")
            references = [[write(store, str(len(store)), part).ref] for part in value.ravel()]
            node = group.create_dataset(name, data=references, dtype=h5py.ref_dtype)
        else:
            node = group.create_dataset(name, data=np.atleast_2d(value).T)
        return node

    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            write(file, name, value)
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


SHAPES = {
    "a cell array": {"X": cell(VALUES, COUNTS), "Y": Y[:, None]},
    "sparse": {"fea": cell(VALUES, sparse.csc_array(COUNTS)), "gnd": Y},
    "samples in columns": {
        "data": cell(VALUES.T, sparse.csc_array(COUNTS.T)),
        "truelabel": cell(Y, Y),
    },
    "a struct": {"set": {"colour": VALUES, "words": COUNTS, "gt": Y, "seed": np.array([7.0])}},
    "one-hot": {"X1": VALUES, "X2": COUNTS, "Y": np.eye(3)[Y.astype(int) - 1]},
    "sides": {
        "aTrain": VALUES[:16],
        "aTest": VALUES[16:],
        "bTrain": COUNTS[:16],
        "bTest": COUNTS[16:],
        "yTrain": Y[:16],
        "yTest": Y[16:],
    },
    "sides as structs": {
        side: {"X": cell(VALUES[r], COUNTS[r]), "y": Y[r]}
        for side, r in (("train", slice(16)), ("test", slice(16, None)))
    },
    "sides as indices": {
        "X": cell(VALUES, COUNTS),
        "y": Y,
        "trainIdx": np.arange(1.0, 17),
        "testIdx": np.arange(17.0, 25),
    },
    "labels twice": {"X": cell(VALUES, COUNTS), "y": Y, "T": np.eye(3)[Y.astype(int) - 1]},
    "with experiments": {
        "X": cell(VALUES, COUNTS),
        "y": Y,
        "folds": cell(COUNTS[:, :2], COUNTS[:, 2:4]),
    },
    "with row numbers": {"X": cell(np.c_[np.arange(ROWS), VALUES], COUNTS), "y": Y},
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("write", [savemat, save_version_73])
def test_views_and_labels(tmp_path, shape, write):
    write(tmp_path / "set.mat", SHAPES[shape])
    dataset = load_dataset(tmp_path)
    for view, expected in zip(dataset.views.values(), (VALUES, COUNTS), strict=True):
        np.testing.assert_array_equal(dense(view.values), expected)
    assert isinstance(view.values, sparse.csr_array) == (shape in ("sparse", "samples in columns"))
    assert (dataset.classes, dataset.labels.tolist()) == (("1", "2", "3"), (Y - 1).tolist())
    tested = dataset.given_split and dataset.given_split.test.tolist()
    assert tested == (list(range(16, ROWS)) if shape.startswith("sides") else None)


@pytest.mark.parametrize("write", [savemat, save_version_73])
@pytest.mark.parametrize(
    "variables", [{"labels": cell(*LABELS.tolist())}, {"y": Y, "class_names": cell(*ANIMALS)}]
)
def test_classes_with_names(tmp_path, write, variables):
    write(tmp_path / "set.mat", {"K": KERNEL} | variables)
    assert_reads_rightly(load_dataset(tmp_path / "set.mat"), KERNEL, LABELS)


def test_a_file_for_each_view_and_labels_in_a_last_column(tmp_path):
    savemat(tmp_path / "genes.mat", {"a": VALUES})
    savemat(tmp_path / "labels.mat", {"a": Y})
    assert_reads_rightly(load_dataset(tmp_path), labels=Y.astype(int))
    savemat(tmp_path / "both.mat", {"a": np.c_[VALUES, Y]})
    dataset = load_dataset(tmp_path / "both.mat", ReadOptions(label_column="last"))
    assert_reads_rightly(dataset, labels=Y.astype(int))


@pytest.mark.parametrize("write", [savemat, save_version_73])
def test_a_sparse_view_counts_at_the_size_that_is_stored(tmp_path, write, monkeypatch):
    wide = sparse.csc_array(sparse.hstack([COUNTS, sparse.csc_array((ROWS, 10**5))]))
    write(tmp_path / "set.mat", {"X": wide, "y": Y})
    monkeypatch.setenv("WORKBENCH_MAX_BYTES", "3000000")  # a sixth of its dense form
    assert (load_dataset(tmp_path).views["X"].values != wide).nnz == 0
    write(tmp_path / "set.mat", {"X": sparse.csc_array((10**6, 10)), "y": Y})
    with pytest.raises(WorkbenchError, match="WORKBENCH_MAX_BYTES"):
        load_dataset(tmp_path)


def test_a_link_to_another_file_is_not_followed(tmp_path):
    save_version_73(tmp_path / "other.mat", {"secret": COUNTS})
    save_version_73(tmp_path / "set.mat", {"X": VALUES, "y": Y})
    with h5py.File(tmp_path / "set.mat", "a") as file:
        file["link"] = h5py.ExternalLink(tmp_path / "other.mat", "secret")
    assert list(load_dataset(tmp_path / "set.mat").views) == ["X"]


def test_the_limit_on_bytes_is_for_all_the_compressed_arrays_together(tmp_path, monkeypatch):
    views = {name: np.ones((ROWS, 1000)) for name in "abc"}
    savemat(tmp_path / "set.mat", views | {"y": Y}, do_compression=True)
    monkeypatch.setenv("WORKBENCH_MAX_BYTES", str(2 * views["a"].nbytes))
    with pytest.raises(WorkbenchError, match="WORKBENCH_MAX_BYTES"):
        load_dataset(tmp_path)
    monkeypatch.setenv("WORKBENCH_MAX_BYTES", str(4 * views["a"].nbytes))
    assert list(load_dataset(tmp_path).views) == list(views)

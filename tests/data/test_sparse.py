"""Sparse views stay sparse, and are the same data as their dense forms."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file

from tests.data.exports import KERNEL, ROWS
from workbench import ReadOptions, WorkbenchError, load_dataset
from workbench.data import View, dataset_from_arrays, inspect_dataset
from workbench.data.matrices import dense
from workbench.persistence.saved.origin import _parts

Y = np.arange(ROWS) // 8
COUNTS = np.random.default_rng(3).poisson(0.4, (ROWS, 40)).astype(float)
COUNTS[:, -1] = np.arange(ROWS) == 0
X = sparse.csr_array(COUNTS)
RING = np.roll(np.eye(ROWS), 1, 0) + np.roll(np.eye(ROWS), -1, 0)


def libsvm(path, rows=slice(None)):
    dump_svmlight_file(COUNTS[rows], Y[rows], str(path), zero_based=False)


def scipys(folder, kind):
    sparse.save_npz(folder / "X.npz", X.asformat(kind))
    np.save(folder / "y.npy", Y)


FORMS = {
    "LIBSVM": lambda folder: libsvm(folder / "v.svm"),
    "LIBSVM's sides": lambda folder: [
        libsvm(folder / "v_train.txt", slice(16)),
        libsvm(folder / "v_test.txt", slice(16, None)),
    ],
    "csr": lambda folder: scipys(folder, "csr"),
    "csc": lambda folder: scipys(folder, "csc"),
    "coo": lambda folder: scipys(folder, "coo"),
    "parts": lambda folder: np.savez(
        folder / "v.npz",
        y=Y,
        a_data=X.data,
        a_indices=X.indices,
        a_indptr=X.indptr,
        a_shape=X.shape,
    ),
    "sides": lambda folder: savemat(
        folder / "v.mat", {"Xtrain": X[:16], "Xtest": X[16:], "ytrain": Y[:16], "ytest": Y[16:]}
    ),
    "sparse labels": lambda folder: savemat(
        folder / "v.mat", {"X": X, "Y": sparse.csc_array(np.eye(3)[Y])}
    ),
    "row numbers": lambda folder: savemat(
        folder / "v.mat", {"X": sparse.csc_array(np.c_[np.arange(ROWS), COUNTS]), "y": Y}
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_sparse_file_stays_sparse(tmp_path, form):
    FORMS[form](tmp_path)
    dataset = load_dataset(tmp_path)
    (view,) = dataset.views.values()
    assert (type(view.values), view.is_guessed) == (sparse.csr_array, True)
    assert_array_equal(view.values.toarray(), COUNTS)
    assert_array_equal(dataset.labels, Y)
    assert "sparse" not in " ".join(dataset.warnings)
    (said,) = inspect_dataset(tmp_path).views.values()
    assert said == f"40 features, sparse ({100 * X.nnz / COUNTS.size:.3g}% filled)"


def test_a_sparse_file_without_its_labels_says_where_they_go(tmp_path):
    scipys(tmp_path, "csr")
    with pytest.raises(WorkbenchError, match=r"labels\.npy, and open their folder"):
        load_dataset(tmp_path / "X.npz")


def test_libsvms_columns_take_roles_and_groups_and_its_classes_can_be_left_out(tmp_path):
    libsvm(tmp_path / "v.txt")
    options = ReadOptions(columns={"v:2": "unused"}, views={"a": "1:4"}, rename={"0": "void"})
    views = load_dataset(tmp_path, options).views
    assert views["a"].columns == ("1", "3", "4")
    assert_array_equal(views["a"].values.toarray(), COUNTS[8:, [0, 2, 3]])
    assert_array_equal(views["v"].values.toarray(), COUNTS[8:, 4:])


@pytest.mark.parametrize("values", [COUNTS, COUNTS.astype(np.float32), COUNTS > 0, KERNEL])
def test_the_fingerprints_are_those_of_the_dense_form(values, monkeypatch):
    expected = dataset_from_arrays(values, Y)
    fingerprint, parts = expected.fingerprint, _parts(expected)
    monkeypatch.setattr("workbench.data.matrices._BLOCK_CELLS", 200)
    found = dataset_from_arrays(sparse.coo_matrix(values), Y)
    assert (found.fingerprint, _parts(found)) == (fingerprint, parts)


def test_a_huge_view_is_copied_checked_and_hashed_without_being_made_dense():
    count, labels = 2_000, np.arange(2_000) % 2
    places = np.arange(count), np.random.default_rng(0).integers(1, 200_000, count)
    given = sparse.csr_array((np.ones(count), places), (count, 200_000))
    given += sparse.csr_array((labels * 2.0, (places[0], places[0] * 0)), given.shape)
    tracemalloc.start()
    dataset = dataset_from_arrays({"v": given}, labels)
    fingerprint, peak = dataset.fingerprint, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6
    assert "gives the label away: column 1." in dataset.warnings[0]
    assert dataset_from_arrays({"v": given.tocsc()}, labels).fingerprint == fingerprint
    given.data[0] = 5
    assert dataset.views["v"].values.max() == 2
    assert dataset_from_arrays({"v": given}, labels).fingerprint != fingerprint
    with pytest.raises(ValueError, match="read-only"):
        dataset.views["v"].values.data[0] = 5


@pytest.mark.parametrize("form", [sparse.csr_array, np.array])
@pytest.mark.parametrize("graph", [RING, RING + np.eye(ROWS), 2 * RING, np.triu(RING)])
def test_a_graph_is_read_as_features(form, graph):
    dataset = dataset_from_arrays({"v": form(graph)}, Y)
    assert dataset.views["v"].similarity != "precomputed"
    assert_array_equal(dense(dataset.views["v"].values), graph)
    assert "adjacency matrix" in dataset.warnings[0]


@pytest.mark.parametrize("kernel", [np.eye(ROWS), Y[:, None] == Y, RING + 2 * np.eye(ROWS)])
def test_a_sparse_kernel_is_still_a_kernel(kernel):
    for given in (sparse.csr_array(kernel), View(sparse.csr_array(kernel), "precomputed")):
        view = dataset_from_arrays({"v": given}, Y).views["v"]
        assert (view.similarity, view.values.tolist()) == ("precomputed", (1.0 * kernel).tolist())


def test_a_sparse_view_with_cells_that_are_not_finite():
    values = COUNTS.copy()
    values[3, 4] = np.nan
    assert_array_equal(
        dataset_from_arrays(sparse.csr_array(values), Y).views["view1"].values, values
    )
    values = np.nan_to_num(values, nan=-np.inf)
    with pytest.raises(WorkbenchError, match="infinity in the rows 3,"):
        dataset_from_arrays(sparse.csr_array(values), Y)

"""LIBSVM's lines of a label and `index:value`, whose features stay sparse."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from workbench.base.errors import WorkbenchError
from workbench.base.frames import Values
from workbench.data.dataset import View
from workbench.data.findings import Header
from workbench.data.limits import enforce
from workbench.data.matrices import columns_of, dense
from workbench.data.reading import Reading
from workbench.data.tables.identifiers import serial_columns
from workbench.data.tables.sheet import Sheet


def read_libsvm(reading: Reading, path: Path) -> Sheet:
    """The labels and the columns that may get a role, beside a matrix of all the features."""
    from sklearn.datasets import load_svmlight_file

    loaded, labels = load_svmlight_file(path, zero_based=True)
    matrix, options = sparse.csr_array(loaded), reading.options
    (count, width), lines = matrix.shape, range(1, len(labels) + 1)
    reading.enforce("items", count)
    enforce("bytes", 100 * width, path, options)  # each column gets a name
    first = matrix[:, [0]].toarray().ravel()
    is_kernel = sorted(first) == list(lines)  # which has its serial number at index 0
    if is_kernel or "category" in dict(options.columns).values():
        enforce("bytes", 8 * count * width, path, options)
        start = 0 if first.any() else 1
        names = ["id" if is_kernel else "0", *map(str, range(1, width))][start:]
        return Sheet(str(path), ["label", *names], [labels, *matrix.toarray().T[start:]], lines)
    named = [key.rpartition(":")[2] for key in (*dict(options.columns), options.label_column or "")]
    apart = {int(name) for name in named if name.isdecimal()} | {*serial_columns(matrix)}
    indices = sorted(index for index in apart if index < width)
    columns = [labels, *dense(columns_of(matrix, indices)).T]
    return Sheet(str(path), ["label", *map(str, indices)], columns, lines, matrix=matrix)


def stacked_matrix(sheets: Sequence[Sheet]) -> Values | None:
    """The sides' matrices as one. A side may never mention the last features."""
    parts = [sparse.csr_array(sheet.matrix) for sheet in sheets if sheet.matrix is not None]
    if not parts:
        return None
    if len(parts) < len(sheets):
        raise WorkbenchError(f"{sheets[0].path}: only some of its sides are in LIBSVM's form.")
    for part in parts:
        part.resize(part.shape[0], max(each.shape[1] for each in parts))
    return sparse.vstack(parts, "csr")


def with_sparse_features(reading: Reading, table: str, sheet: Sheet, others: View) -> View:
    """A sheet's matrix, without the columns that have turned out to be no features."""
    matrix = sparse.csr_array(sheet.matrix)
    start = 0 if (matrix.indices == 0).any() else 1
    names = list(map(str, range(start, matrix.shape[1])))
    ruled_out = set(sheet.header) - set(others.columns)
    kept = [place for place, name in enumerate(names) if name not in ruled_out]
    header = reading.found.headers[table] = Header(names, kept)
    return View(columns_of(matrix, np.add(kept, start)), columns=tuple(header.feature_names()))

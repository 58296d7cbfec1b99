"""MATLAB's files as named arrays. Cells and structs are flattened: `X{2}` becomes `X2`."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy import io, sparse

from workbench.base.arrays import Array, Arrays
from workbench.base.errors import WorkbenchError
from workbench.data.limits import enforce
from workbench.data.options import ReadOptions
from workbench.data.sides import SIDES

_DEEPEST = 4


class _Budget:
    """Counts the bytes that arrays will take, before they are made."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._path, self._options, self._spent = path, options, 0

    def sparse(self, matrix: Any) -> Any:
        """A matrix that stays sparse, or a vector as an array."""
        self.spend((2 * matrix.nnz + sum(matrix.shape),))
        matrix.check_format()
        return sparse.csr_array(matrix) if min(matrix.shape) > 1 else matrix.toarray()

    def spend(self, shape: tuple[int, ...]) -> None:
        self._spent += 8 * math.prod(map(int, shape))
        enforce("bytes", self._spent, self._path, self._options)


def read_matlab(path: Path, options: ReadOptions) -> Arrays:
    """Every array of numbers or of text in a .mat file, of any version."""
    budget = _Budget(path, options)
    try:
        enforce("bytes", path.stat().st_size, path, options)
        if io.matlab.matfile_version(path)[0] == 2:
            import h5py  # version 7.3 is HDF5

            with h5py.File(path, "r") as file:
                variables = _from_hdf5(file, budget, _DEEPEST + 1)
        else:
            listed = _Budget(path, options)  # apart, as sparse ones are counted again once loaded
            for _, shape, kind in io.whosmat(path):
                may_be_sparse = kind in ("sparse", "logical")
                listed.spend((sum(shape),) if may_be_sparse else shape)
            loaded = io.loadmat(path, chars_as_strings=True)
            variables = {k: _from_scipy(v, budget) for k, v in loaded.items() if k[:2] != "__"}
    except WorkbenchError:
        raise
    except Exception as error:  # the parsers share no kind of error
        raise WorkbenchError(f"{path}: not a readable .mat file ({error}).") from None
    arrays: Arrays = {}
    for variable, value in variables.items():
        for name, array in _flattened(variable, value):
            arrays[f"{variable}.{name}" if name in arrays else name] = array
    return arrays


def _from_scipy(value: Any, budget: _Budget) -> Any:
    """A dict for a struct, a list for a cell array, None for an object, and else an array."""
    if sparse.issparse(value):
        return budget.sparse(sparse.csc_array(value))
    if isinstance(value, io.matlab.MatlabOpaque) or not isinstance(value, np.ndarray):
        return None
    if value.dtype.names:
        each = [
            {name: _from_scipy(one[name], budget) for name in value.dtype.names}
            for one in value.ravel()
        ]
        return each[0] if len(each) == 1 else each
    if value.dtype == object:
        return [_from_scipy(cell, budget) for cell in value.ravel(order="F")]
    return value


def _from_hdf5(node: Any, budget: _Budget, depth: int) -> Any:
    """As `_from_scipy`. HDF5 holds each matrix transposed, and each cell as a reference."""
    import h5py

    kind = np.asarray(node.attrs.get("MATLAB_class", "")).astype(str).item()
    if depth < 0 or "MATLAB_object_decode" in node.attrs or "MATLAB_empty" in node.attrs:
        return None
    if isinstance(node, h5py.Group):
        # Links and external storage, which MATLAB never writes, could lead to other files.
        names = [
            n for n in node if n[0] != "#" and isinstance(node.get(n, getlink=True), h5py.HardLink)
        ]
        parts = {name: _from_hdf5(node[name], budget, depth - 1) for name in names}
        if "MATLAB_sparse" not in node.attrs:
            return parts
        starts = parts["jc"].ravel()
        shape = int(node.attrs["MATLAB_sparse"]), len(starts) - 1
        values, rows = (parts.get(name, np.zeros(0, int)).ravel() for name in ("data", "ir"))
        matrix = sparse.csc_array((values, rows.astype(int), starts.astype(int)), shape)
        return budget.sparse(matrix)
    if node.external or node.is_virtual:
        return None
    budget.spend(node.shape)
    if h5py.check_dtype(ref=node.dtype):
        return [_from_hdf5(node.file[each], budget, depth - 1) for each in node[()].ravel()]
    array = np.asarray(node[()]).T
    return (
        np.array(["".join(map(chr, row)) for row in np.atleast_2d(array)])
        if kind == "char"
        else array
    )


def _flattened(name: str, value: Any) -> Iterator[tuple[str, Array]]:
    if isinstance(value, dict):
        ending = f"_{name}" if name.lower() in SIDES else ""  # `train.X` is `X_train`
        for field, part in value.items():
            yield from ((inner + ending, array) for inner, array in _flattened(field, part))
    elif not isinstance(value, list):
        yield name, np.array([]) if value is None else value
    elif all(isinstance(cell, np.ndarray) and cell.size <= 1 for cell in value):
        yield name, np.array([cell.item() if cell.size else "" for cell in value])
    else:
        for number, cell in enumerate(value, 1):
            for inner, array in _flattened(name, cell):
                yield f"{inner}{'_' * inner[-1].isdigit()}{number}", array

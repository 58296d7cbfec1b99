"""Dataclasses as flat named arrays and back, for the cache and for saved runs."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from scipy.sparse import csr_array

from workbench.base.arrays import Arrays

Record = TypeVar("Record")

_SPARSE = ("sparse-data", "sparse-indices", "sparse-indptr", "sparse-shape")
_hints: dict[type, dict[str, Any]] = {}


def pack(value: Any, prefix: str = "") -> Arrays:
    """Flatten nested dataclasses, dicts, tuples, sparse matrices and scalars. None is left out."""
    if value is None:
        return {}
    if isinstance(value, csr_array):
        parts = zip(_SPARSE, (value.data, value.indices, value.indptr, value.shape), strict=True)
        return {f"{prefix}{name}/": np.asarray(part) for name, part in parts}
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, tuple):
        value = dict(enumerate(value))
    if not isinstance(value, dict):
        return {prefix: np.asarray(value)}
    packed: Arrays = {}
    for name, part in value.items():
        packed |= pack(part, f"{prefix}{_escaped(str(name))}/")
    return packed


def unpack(kind: type[Record], arrays: Arrays) -> Record:
    """Rebuild what `pack` flattened, guided by the annotations of `kind`."""
    return _unpack(kind, arrays)


def _unpack(kind: Any, arrays: Arrays) -> Any:
    if "" in arrays:
        return arrays[""].item() if arrays[""].ndim == 0 else arrays[""]
    parts: dict[str, Arrays] = defaultdict(dict)
    for path, array in arrays.items():
        name, _, rest = path.partition("/")
        parts[_unescaped(name)][rest] = array
    if _SPARSE[0] in parts:
        *content, shape = (parts[name][""] for name in _SPARSE)
        return csr_array(tuple(content), shape=tuple(shape))
    if isinstance(kind, UnionType):
        kind = _member(kind, parts.keys()) if parts else None
    if get_origin(kind) is dict:
        return {name: _unpack(get_args(kind)[1], part) for name, part in parts.items()}
    if get_origin(kind) is tuple:
        return tuple(_unpack(get_args(kind)[0], part) for part in parts.values())
    if not (isinstance(kind, type) and is_dataclass(kind)):
        return None
    hints = _hints.get(kind) or _hints.setdefault(kind, get_type_hints(kind))
    return kind(**{f.name: _unpack(hints[f.name], parts[f.name]) for f in fields(kind)})


def _member(union: UnionType, names: Set[str]) -> Any:
    """The first of a union's types that can hold parts of these names."""
    return next(
        kind
        for kind in get_args(union)
        if not is_dataclass(kind) or names <= {field.name for field in fields(kind)}
    )


def _escaped(name: str) -> str:
    return name.replace("%", "%25").replace("/", "%2F")


def _unescaped(name: str) -> str:
    return name.replace("%2F", "/").replace("%25", "%")

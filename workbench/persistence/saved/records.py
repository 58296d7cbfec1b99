"""The format: which records a saved run consists of, and the fields of each.

These names are a promise to later releases, and docs/saved-runs.md gives their meanings.
To rename an attribute, keep its name here and note the new one in `_ATTRIBUTES`. To add a field,
list it here, and give it a default that leaves older runs' predictions as they were.
"""

import math
from dataclasses import fields
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from workbench.base.arrays import Array, Arrays, plain_value
from workbench.learn.columns.kernel import ColumnKernel
from workbench.learn.columns.scaling import Scaling
from workbench.learn.crf import Potentials, Relations
from workbench.learn.pairs import PairSvm
from workbench.learn.similarity import FittedKernel
from workbench.persistence.saved.descriptors import FittedDescriptor
from workbench.persistence.saved.origin import Origin
from workbench.persistence.saved.recognizer import Recognizer
from workbench.persistence.saved.run import SavedRun
from workbench.persistence.saved.tables import FittedView
from workbench.study.kernel_features import Basis
from workbench.study.learners.model import Convergence, Encoder, MarginModel, VoteModel
from workbench.study.localize.box_regression import BoxRegression
from workbench.study.localize.context import Context
from workbench.study.localize.postprocessing import Postprocessor
from workbench.study.localize.smoothing import Merger
from workbench.study.settings import OPTIONS, Settings

FORMAT = 1
"""Raise it when an earlier release would misread a new run, and keep reading the old ones."""

RECORDS: dict[str, tuple[type, str]] = {
    "run": (SavedRun, "release task classes settings metrics data segments_version recognizer"),
    "settings": (Settings, " ".join(OPTIONS)),
    "data": (
        Origin,
        "name location read_options fingerprint split items_fingerprint part_names "
        "part_fingerprints caveats",
    ),
    "recognizer": (Recognizer, "descriptors views bases model finisher merger"),
    "descriptor": (FittedDescriptor, "version own fitted"),
    "view": (FittedView, "similarity width low span landmarks columns view categories"),
    "basis": (Basis, "kernel projection centre"),
    "kernel": (FittedKernel, "similarity references sigma"),
    "column_kernel": (ColumnKernel, "scaling similarity unit references present sigma mean_row"),
    "scaling": (Scaling, "method means factors levels is_sparse"),
    "encoder": (Encoder, "maps on_rows summed"),
    "convergence": (Convergence, "objectives gaps tol"),
    "vote": (
        VoteModel,
        "encoder convergence voters voter_labels class_weights n_votes temperature floor diagonals "
        "effort",
    ),
    "margin": (
        MarginModel,
        "encoder convergence intercept temperature dual_coef kernel_weights mixing",
    ),
    "finisher": (Postprocessor, "settings context shares background box_regression"),
    "box_regression": (BoxRegression, "encoder intercept"),
    "context": (Context, "counts potentials relations maximises"),
    "potentials": (Potentials, "single pair"),
    "relations": (Relations, "counts"),
    "merger": (Merger, "svm kernels margin linkage keeps_disjoint_votes"),
    "pair_svm": (PairSvm, "support coefficients intercept gamma"),
}

_ATTRIBUTES = {("recognizer", "finisher"): "postprocessor"}
"""By record and field: the attribute, where its name is not the field's."""
_NOT_SAVED = {"ignore_versions"}
_SAVED_IF_ANY = {"caveats"}
"""Without these, a release that doesn't know them still opens the run."""
_RECORD_OF = {kind: record for record, (kind, _) in RECORDS.items()}


class UnknownPart(Exception):
    """The run has a record or a field that this release doesn't know."""


def encode(value: Any, arrays: Arrays) -> Any:
    """A value as JSON. Its arrays are added to `arrays`, and referred to by their names there."""
    if isinstance(value, np.ndarray):
        return {"array": _add(value, arrays)}
    if isinstance(value, csr_array):
        parts = value.data, value.indices, value.indptr
        return {"sparse": [_add(part, arrays) for part in parts], "shape": encode(value.shape, {})}
    if isinstance(value, dict):
        return {"named": {name: encode(part, arrays) for name, part in value.items()}}
    if isinstance(value, tuple | list):
        return [encode(part, arrays) for part in value]
    value = plain_value(value)
    if isinstance(value, float) and not math.isfinite(value):
        return {"number": str(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    record = _RECORD_OF[type(value)]
    attributes = _attributes(record)
    if unlisted := {each.name for each in fields(value)} - {*attributes.values(), *_NOT_SAVED}:
        raise NotImplementedError(f"List {unlisted} under {record!r} in {__name__}.RECORDS.")
    content = {name: encode(getattr(value, each), arrays) for name, each in attributes.items()}
    return {"record": record} | {k: v for k, v in content.items() if v or k not in _SAVED_IF_ANY}


def decode(value: Any, arrays: Arrays) -> Any:
    """The inverse of `encode`. Only the classes in `RECORDS` are ever built."""
    match value:
        case list():
            return tuple(decode(part, arrays) for part in value)
        case {"record": record}:
            return _built(record, {k: v for k, v in value.items() if k != "record"}, arrays)
        case {"array": name}:
            return arrays[name]
        case {"sparse": names, "shape": shape}:
            matrix = csr_array(tuple(arrays[name] for name in names), shape=tuple(shape))
            matrix.check_format()
            return matrix
        case {"named": named}:
            return {name: decode(part, arrays) for name, part in named.items()}
        case {"number": text}:
            return float(text)
    return value


def _built(record: str, content: dict[str, Any], arrays: Arrays) -> Any:
    attributes = _attributes(record)
    if unknown := content.keys() - attributes.keys():
        raise UnknownPart(f"{record}.{min(unknown)}")
    kind, _ = RECORDS[record]
    return kind(**{attributes[name]: decode(each, arrays) for name, each in content.items()})


def _attributes(record: str) -> dict[str, str]:
    if record not in RECORDS:
        raise UnknownPart(record)
    _, names = RECORDS[record]
    return {name: _ATTRIBUTES.get((record, name), name) for name in names.split()}


def _add(array: Array, arrays: Arrays) -> str:
    name = str(len(arrays))
    arrays[name] = array
    return name

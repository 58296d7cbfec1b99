"""Vectors on disk: one entry for each photograph and descriptor."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from workbench.base.arrays import Array, Arrays
from workbench.base.progress import Progress
from workbench.base.threads import parallel_stream
from workbench.cache import cache_key, is_stored, read_entry, write_entry
from workbench.learn.similarity import Vectors
from workbench.vision.descriptor import Descriptor, FeatureOptions
from workbench.vision.network import DESCRIPTOR_NAMES

_LONG = 256
_FAINT = 0.01


@dataclass(frozen=True)
class Describer:
    """A descriptor with what it learned from the training images."""

    descriptor: Descriptor[Any]
    fitted: Arrays
    options: FeatureOptions

    def __call__(self, subject: Any) -> dict[str, Vectors]:
        described = self.descriptor.describe(subject, self.fitted, self.options)
        return {spec.name: _compact(described[spec.name]) for spec in self.descriptor.kernels}

    @cached_property
    def key(self) -> str:
        """Holds what was learned, not from which images: the same words give the same vectors."""
        learned = [
            (name, array.dtype.str, array.shape, sha256(array.tobytes()).hexdigest())
            for name, array in self.fitted.items()
        ]
        return cache_key("describer", descriptor_identity(self.descriptor, self.options), learned)


@dataclass(frozen=True)
class Subject:
    """What a descriptor is shown of one photograph: the image, or the image with some regions."""

    key: str
    """A hash of what `make` returns."""
    make: Callable[[], Any]
    chosen: Array | None = None
    """True for each row that is wanted, where another run may want others. By default all are."""


def descriptor_identity(descriptor: Descriptor[Any], options: FeatureOptions) -> object:
    """A descriptor's code and the options that it may read, as part of a key."""
    network = options.deep_model if descriptor.name in DESCRIPTOR_NAMES else None
    code = descriptor.name, descriptor.version, descriptor.fit_version
    return code, options.paper, options.seed, network


def describe_missing(
    describers: Sequence[Describer], subjects: Sequence[Subject], progress: Progress, stage: str
) -> None:
    """File the vectors that the cache lacks. Each photograph is read once for all descriptors."""
    work = [
        (subject, missing)
        for subject in subjects
        if (missing := [each for each in describers if not is_stored(_key(each, subject))])
    ]
    if work:
        progress(stage, 0.0)
    for number, _ in enumerate(_describe(work), 1):
        progress(stage, number / len(work))


def read_vectors(describer: Describer, subjects: Sequence[Subject], kernel: str) -> Vectors:
    """One kernel's rows for some subjects, in order. Those that the cache lacks are described."""
    prefix = f"{[spec.name for spec in describer.descriptor.kernels].index(kernel)}/"
    found = [read_entry(_key(describer, subject), prefix) or {} for subject in subjects]
    if lost := [number for number, entry in enumerate(found) if not entry]:
        work = [(subjects[number], [describer]) for number in lost]
        for number, (entry,) in zip(lost, _describe(work), strict=True):
            found[number] = entry
    if f"{prefix}indices" in found[0]:
        return _sparse_rows(found, prefix, subjects)
    return np.concatenate([_dense_rows(e, prefix, s) for e, s in zip(found, subjects, strict=True)])


def batch_progress(progress: Progress, stage: str, number: int, count: int) -> Progress:
    """Report one of `count` equal parts as its share of a whole stage."""
    return lambda _, fraction: progress(stage, (number + fraction) / count)


def _key(describer: Describer, subject: Subject) -> str:
    return cache_key("vectors", describer.key, subject.key)


def _describe(work: Sequence[tuple[Subject, list[Describer]]]) -> Iterator[list[Arrays]]:
    """Each subject's entries are filed as soon as they are made, so a cancel loses little."""

    def entries_of(task: tuple[Subject, list[Describer]]) -> list[Arrays]:
        subject, describers = task
        shown = subject.make()
        return [_entry(each, shown, subject.chosen is None) for each in describers]

    for (subject, describers), entries in zip(work, parallel_stream(entries_of, work), strict=True):
        for describer, entry in zip(describers, entries, strict=True):
            write_entry(_key(describer, subject), entry)
        yield entries


def _entry(describer: Describer, shown: Any, is_read_whole: bool) -> Arrays:
    """The arrays of a descriptor's first kernel are named "0/...", and so on."""
    described = describer.descriptor.describe(shown, describer.fitted, describer.options)
    entry: Arrays = {}
    for number, spec in enumerate(describer.descriptor.kernels):
        rows = described[spec.name]
        if issparse(rows):
            rows = csr_array(rows)
            parts = {"data": rows.data, "indices": rows.indices, "indptr": rows.indptr}
            parts["width"] = np.array(rows.shape[1])
        else:
            parts = {"rows": _compact(rows)} if is_read_whole else _compact_for_any_choice(rows)
        entry |= {f"{number}/{name}": part for name, part in parts.items()}
    return entry


def _compact(rows: Any) -> Vectors:
    """Half precision keeps three digits of a long, normalised vector, in half the space."""
    if issparse(rows) or rows.shape[1] < _LONG or not _FAINT < np.abs(rows).max(initial=0) <= 1:
        return rows
    return rows.astype(np.float16)


def _compact_for_any_choice(rows: Array) -> Arrays:
    """`_compact` leaves a choice of faint rows alone, so those are kept in full as well."""
    compact = _compact(rows)
    if compact is rows:
        return {"rows": rows}
    is_faint = np.abs(rows).max(axis=1) <= _FAINT
    return {"rows": compact, "is_faint": is_faint, "faint": rows[is_faint]}


def _dense_rows(entry: Arrays, prefix: str, subject: Subject) -> Array:
    """The chosen rows, in the precision that `_compact` gives them without the others."""
    rows, chosen = entry[f"{prefix}rows"], subject.chosen
    if chosen is None:
        return rows
    if (is_faint := entry.get(f"{prefix}is_faint")) is None:
        return _compact(rows[chosen])
    return entry[f"{prefix}faint"][chosen[is_faint]] if is_faint[chosen].all() else rows[chosen]


def _sparse_rows(entries: list[Arrays], prefix: str, subjects: Sequence[Subject]) -> csr_array:
    """Making a matrix of each photograph's row, to stack them, would take longer than reading."""
    data, indices, starts = (
        [entry[prefix + name] for entry in entries] for name in ("data", "indices", "indptr")
    )
    lengths = np.concatenate([[0], *(each[1:] - each[:-1] for each in starts)])
    indptr = np.cumsum(lengths).astype(starts[0].dtype)
    shape = len(indptr) - 1, int(entries[0][f"{prefix}width"])
    rows = csr_array((np.concatenate(data), np.concatenate(indices), indptr), shape=shape)
    if all(subject.chosen is None for subject in subjects):
        return rows
    chosen = [
        np.ones(len(each) - 1, bool) if subject.chosen is None else subject.chosen
        for each, subject in zip(starts, subjects, strict=True)
    ]
    return rows[np.concatenate(chosen)]

"""Which data a run was trained on, and whether some data set is still that."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.data import Dataset, ViewSet
from workbench.data.manifest import manifest
from workbench.data.matrices import content
from workbench.data.names import some
from workbench.data.project_folders import is_project
from workbench.study.items import Items
from workbench.study.results import Result


@dataclass(frozen=True, eq=False)
class Origin:
    """Where a run's data came from, with hashes that tell whether it has changed."""

    name: str
    location: str | None
    """The name or absolute path that opens the data; None if it was made in memory."""
    read_options: dict[str, Any]
    fingerprint: str
    split: str
    items_fingerprint: str
    part_names: Array
    """Photographs, or a table's views."""
    part_fingerprints: Array
    caveats: tuple[str, ...] = ()

    @classmethod
    def of(cls, result: Result) -> "Origin":
        """Note the data that a result was trained on."""
        dataset, parts = result.dataset, _parts(result.dataset)
        return cls(
            name=dataset.name,
            location=_location(result),
            read_options=asdict(result.study.options) | {"confine_to": ()},
            fingerprint=dataset.fingerprint,
            split=result.samples.split.note,
            items_fingerprint=items_fingerprint(result.samples.items),
            part_names=np.array(list(parts)),
            part_fingerprints=np.array(list(parts.values()), "S"),
            caveats=tuple(result.caveats),
        )

    def check(self, dataset: Dataset) -> None:
        """Refuse other data, and say how it differs."""
        if dataset.fingerprint == self.fingerprint:
            return
        then = dict(zip(self.part_names.tolist(), self.part_fingerprints.astype(str), strict=True))
        now = _parts(dataset)
        kinds = {
            "changed": [name for name in then if now.get(name, then[name]) != then[name]],
            "missing": [name for name in then if name not in now],
            "new": [name for name in now if name not in then],
        }
        found = "; ".join(f"{kind}: {some(names)}" for kind, names in kinds.items() if names)
        raise WorkbenchError(
            f"{dataset.name} is not the data that this run was trained on "
            f"({found or 'its labels, names or split differ'}). The run can still predict."
        )


def items_fingerprint(items: Items) -> str:
    """A hash of a run's items, their labels and their roles, the same on any machine."""
    columns = items.origins, items.segments, items.labels, items.fitted, items.landmarks
    return sha256(np.concatenate([*columns, [items.n_train]]).astype("<i8").data).hexdigest()


def _parts(dataset: Dataset) -> dict[str, str]:
    if isinstance(dataset, ViewSet):
        return {name: _digest(content(view.values)) for name, view in dataset.views.items()}
    return {photo.name: _digest([photo.fingerprint.encode()]) for photo in dataset.photos}


def _digest(blocks: Iterable[bytes | memoryview]) -> str:
    digest = sha256()
    for block in blocks:
        digest.update(block)
    return digest.hexdigest()[:8]


def _location(result: Result) -> str | None:
    origin, path = result.study.origin, result.dataset.path
    if path is not None and is_project(path):
        return str(path)
    if origin is None or result.dataset.format == "built-in" or origin in manifest():
        return origin
    return str(Path(origin).absolute()) if Path(origin).exists() else origin

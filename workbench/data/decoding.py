"""Decoding a whole data set, to find every file that can't be."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256

from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress, silent
from workbench.base.threads import parallel_map
from workbench.data.dataset import Dataset, Photo, Scene, ViewSet
from workbench.data.reading import raise_problems


@dataclass
class Decoded:
    digest: bytes | None = None
    object_labels: list[int] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def _decode(photo: Photo) -> Decoded:
    decoded = Decoded()
    try:
        decoded.digest = sha256(photo.read().tobytes()).digest()
    except WorkbenchError as error:
        decoded.problems.append(str(error))
    try:
        if isinstance(photo, Scene):
            decoded.object_labels = [thing.label for thing in photo.truth().objects]
    except WorkbenchError as error:
        decoded.problems.append(str(error))
    return decoded


def decode_all(dataset: Dataset, progress: Progress) -> list[Decoded]:
    photos = () if isinstance(dataset, ViewSet) else dataset.photos
    return parallel_map(_decode, photos, progress, "Checking files")


def all_problems(decoded: list[Decoded], known: Sequence[str] = ()) -> list[str]:
    return list(dict.fromkeys([*known, *(each for one in decoded for each in one.problems)]))


def check_dataset(dataset: Dataset, progress: Progress = silent) -> None:
    """Decode every photograph and annotation, and raise one error that names each bad file."""
    raise_problems(dataset.name, all_problems(decode_all(dataset, progress)))

"""Decoding a whole data set, to find every file that can't be."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256

import numpy as np

from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress, silent
from workbench.base.threads import parallel_map
from workbench.data.dataset import BACKGROUND, Dataset, Photo, Scene, ViewSet
from workbench.data.reading import raise_problems


@dataclass
class Decoded:
    """What decoding one item gave: a hash of its pixels, its objects' classes, and problems."""

    digest: bytes | None = None
    object_labels: list[int] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    pixels: dict[int, int] = field(default_factory=dict)
    """How many have each label."""


def _decode(photo: Photo) -> Decoded:
    decoded = Decoded()
    try:
        decoded.digest = sha256(photo.read().tobytes()).digest()
    except WorkbenchError as error:
        decoded.problems.append(str(error))
    try:
        if isinstance(photo, Scene):
            truth = photo.truth()
            decoded.object_labels = [thing.label for thing in truth.objects]
            counts = np.bincount(truth.labels.ravel() - BACKGROUND).tolist()
            decoded.pixels = {label: n for label, n in enumerate(counts, BACKGROUND) if n}
    except WorkbenchError as error:
        decoded.problems.append(str(error))
    return decoded


def decode_all(dataset: Dataset, progress: Progress) -> list[Decoded]:
    """Decode each photograph and annotation, keeping no pixels."""
    photos = () if isinstance(dataset, ViewSet) else dataset.photos
    return parallel_map(_decode, photos, progress, "Checking files")


def all_problems(decoded: list[Decoded], known: Sequence[str] = ()) -> list[str]:
    """The `known` problems and then those of decoding, each once."""
    return list(dict.fromkeys([*known, *(each for one in decoded for each in one.problems)]))


def check_dataset(dataset: Dataset, progress: Progress = silent) -> None:
    """Decode every photograph and annotation, so that no bad file stops a run halfway.

    Only a few images are in memory at a time.

    Parameters
    ----------
    dataset : SceneSet, ImageSet or ViewSet
        As `load_dataset` returns it. A `ViewSet` has nothing left to decode.
    progress : callable, optional
        Called with a stage's name and the fraction done.

    Raises
    ------
    WorkbenchError
        One error that names each bad file.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from workbench import WorkbenchError
    >>> from workbench.data import check_dataset, load_dataset
    >>> with TemporaryDirectory() as folder:
    ...     for name in ("cat", "dog"):
    ...         Path(folder, name).mkdir()
    ...         Path(folder, name, "empty.jpg").touch()
    ...     dataset = load_dataset(folder)
    ...     try:
    ...         check_dataset(dataset)
    ...     except WorkbenchError as error:
    ...         print(str(error).count("empty.jpg: not an image"), "bad files")
    2 bad files
    """
    raise_problems(dataset.name, all_problems(decode_all(dataset, progress)))

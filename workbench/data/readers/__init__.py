"""One reader for each layout. A reader is a module with `recognise` and `read`."""

from pathlib import Path
from typing import Protocol

from workbench.data.dataset import Dataset
from workbench.data.readers import caltech, class_folders, msrc, voc
from workbench.data.reading import Reading


class Reader(Protocol):
    def recognise(self, reading: Reading, folder: Path, /) -> bool:
        """Whether the folder has this layout."""

    def read(self, reading: Reading, folder: Path, /) -> Dataset:
        """The items that can be read. Problems with the others are noted in `reading`."""


READERS: dict[str, Reader] = {
    "MSRC": msrc,
    "PASCAL VOC": voc,
    "Caltech": caltech,
    "class folders": class_folders,
}
"""Tried in order, the most particular layout first."""

"""One reader for each layout. A reader is a module with `TASK`, `recognise` and `read`."""

from pathlib import Path
from typing import Protocol

from workbench.data.dataset import Dataset, Task
from workbench.data.readers import (
    caltech,
    class_folders,
    coco,
    graz,
    images_and_masks,
    inria,
    labelme,
    msrc,
    npz,
    tables,
    voc,
)
from workbench.data.reading import Reading


class Reader(Protocol):
    TASK: Task

    def recognise(self, reading: Reading, folder: Path, /) -> bool:
        """Whether the folder has this layout."""

    def read(self, reading: Reading, folder: Path, /) -> Dataset:
        """The items that can be read. Problems with the others are noted in `reading`."""


READERS: dict[str, Reader] = {
    "MSRC": msrc,
    "PASCAL VOC": voc,
    "Caltech": caltech,
    "Graz-02": graz,
    "INRIA Person": inria,
    "LabelMe": labelme,
    "COCO": coco,
    "images/ with masks/": images_and_masks,
    "two or more class folders": class_folders,
    "CSV tables": tables,
    "an .npz file": npz,
}
"""Tried in order, the most particular layout first."""

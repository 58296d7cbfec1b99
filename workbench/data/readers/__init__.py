"""One reader for each layout. A reader is a module with `LAYOUT`, `TASK`, `recognise` and `read`.

To add one, write its module in this folder and give it a line in `READERS`.
"""

from pathlib import Path
from typing import Protocol

from workbench.base.declarations import declared
from workbench.data.dataset import Dataset, Task
from workbench.data.reading import Reading


class Reader(Protocol):
    """What a reader's module defines.

    `LAYOUT` is what messages call its layout. `TASK` says whether its sets are classified or
    localized.
    """

    LAYOUT: str
    TASK: Task

    def recognise(self, reading: Reading, folder: Path, /) -> bool:
        """Whether the folder has this layout."""

    def read(self, reading: Reading, folder: Path, /) -> Dataset:
        """The items that can be read. Problems with the others are noted in `reading`."""


READERS: dict[str, Reader] = {
    reader.LAYOUT: reader
    for reader in declared(
        __name__,
        "msrc",
        "voc",
        "caltech",
        "graz",
        "inria",
        "labelme_flags",
        "labelme",
        "coco",
        "yolo",
        "images_and_masks",
        "class_folders",
        "tables",
        "npz",
        "mat",
    )
}
"""Each layout's name in messages, and its reader. Tried in order, the most particular first."""

"""The names of the sides of a split, as folders and files spell them."""

import re
from pathlib import Path

from workbench.data.names import words

SIDES = {
    "train": "train",
    "training": "train",
    "val": "validation",
    "valid": "validation",
    "validation": "validation",
    "test": "test",
    "testing": "test",
}
"""The usual names of each side of a split."""
SHORT_SIDES = {
    "tr": "train",
    "trn": "train",
    "va": "validation",
    "dev": "validation",
    "eval": "validation",
} | dict.fromkeys(("te", "ts", "tst"), "test")
"""These mean sides only beside their counterparts, as in `1_tr.csv` and `1_te.csv`."""

_JOINED_SIDE = re.compile(r"(train|val|test)(annot.*|masks?|labels?|im(?:age|g)s?|gt|set|data)")


def side_in_name(path: Path) -> str | None:
    """The side that a relative path names, as `val/a.jpg` and `instances_train2017.json` do."""
    found = re.findall(r"[a-z]+", path.as_posix().lower())
    return next((SIDES[word] for word in found if word in SIDES), None)


def folder_words(folder: Path) -> list[str]:
    """A relative path's words, with each side under one name: `valannot` has two."""
    found: list[str] = []
    for word in words(folder.as_posix()):
        joined = _JOINED_SIDE.fullmatch(word)
        found += joined.groups() if joined else [word]
    return [(SIDES | SHORT_SIDES).get(word, word) for word in found]


def side_of_folder(folder: Path) -> str | None:
    """The side that a relative folder hints at, as `Training_Input` and `imagesTs` do."""
    return next((word for word in folder_words(folder) if word in SIDES.values()), None)

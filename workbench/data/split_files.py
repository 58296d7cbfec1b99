"""The files that list a split's images: one for each side, or one table or JSON file for all."""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workbench.base.errors import WorkbenchError
from workbench.data.names import words
from workbench.data.reading import Reading
from workbench.data.sides import SIDES

LIST_NAMES = (*SIDES, "trainval", "eval", "dev")

_LIST_NAME = re.compile(rf"(.*?)[_-]?({'|'.join(reversed(LIST_NAMES))})[_-]?(\d*|[a-z_-]+)")
_FILLER = re.compile(r"((list|set|split|id|file|name|image|img|data|seg)s?[_-]?)*\d*")
_SUFFIXES = {".txt", ".lst", ".list", ".csv"}
_LARGEST = 50_000_000  # bytes


class SplitList(NamedTuple):
    """The lines that a file gives for one of `LIST_NAMES`."""

    side: str
    path: Path
    lines: list[str]

    @classmethod
    def of(cls, reading: Reading, side: str, path: Path) -> "SplitList":
        """A file that is one side's list."""
        return cls(side, path, reading.lines(path))


def list_files(reading: Reading, folder: Path) -> list[tuple[str, Path]]:
    """The files that are named after a side. A prefix counts if it is the only one."""
    found = defaultdict(list)
    for path in reading.files(folder, _SUFFIXES):
        if (match := _LIST_NAME.fullmatch(path.stem.lower())) and _FILLER.fullmatch(match[3]):
            found["" if _FILLER.fullmatch(match[1]) else match[1]].append((match[2], path))
    shared = [files for files in found.values() if len(files) > 1]
    files = found.get("") or (shared[0] if len(shared) == 1 else [])
    return sorted(files, key=lambda each: LIST_NAMES.index(each[0]))


def splits_within(reading: Reading, root: Path) -> Iterator[list[SplitList]]:
    """Each split that is found up to two folders deep: the nearest first, and those for masks."""
    scout = reading.scout
    far = [inner for folder in scout.folders(root) for inner in scout.folders(folder)]
    far.sort(key=lambda folder: not folder.name.lower().startswith("seg"))
    # The lists may also lie beside the data set's folder, within the one that was named.
    named = reading.found.named_folder
    beside = [named, *scout.folders(named)] if named and named == root.parent else []
    for folder in dict.fromkeys([root, *scout.folders(root), *far, *beside]):
        with suppress(WorkbenchError):
            if files := list_files(scout, folder):
                yield [SplitList.of(scout, side, path) for side, path in files]
    for path in scout.files(root, {".csv", ".json"}):
        with suppress(ValueError, csv.Error, RecursionError):
            if path.stat().st_size < _LARGEST and len(lists := _whole_split(scout, path)) > 1:
                yield lists


def _whole_split(reading: Reading, path: Path) -> list[SplitList]:
    if path.suffix.lower() == ".json":
        document = json.loads(reading.text(path)) if "split" in path.stem.lower() else None
        listed = document.items() if isinstance(document, dict) else ()
        return [
            SplitList(side, path, list(map(str, lines)))
            for side, lines in listed
            if side in SIDES and isinstance(lines, list)
        ]
    _, *rows = csv.reader(reading.lines(path))
    for column in zip(*rows, strict=False):
        if set(sides := [" ".join(words(cell)) for cell in column]) <= SIDES.keys():
            lines = defaultdict(list)
            for side, row in zip(sides, rows, strict=True):
                lines[side].append(",".join(row))
            return [SplitList(side, path, each) for side, each in lines.items()]
    return []

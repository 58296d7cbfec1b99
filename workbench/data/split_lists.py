"""The split that a data set's authors gave, in list files, folder names or a column."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from workbench.data.dataset import GivenSplit
from workbench.data.images import without_image_suffix
from workbench.data.names import plain, some
from workbench.data.reading import Reading
from workbench.data.sides import SHORT_SIDES, SIDES, side_of_folder
from workbench.data.split_files import LIST_NAMES, SplitList, splits_within
from workbench.data.typed_options import question


def given_split(sides: Sequence[str | None], warnings: list[str]) -> GivenSplit | None:
    """The split in which each item is on "train", "validation", "test" or no side."""
    names = np.array([side or "" for side in sides], dtype=str)
    train, validation, test = (np.flatnonzero(names == s) for s in ("train", "validation", "test"))
    if not len(train) and len(validation) + len(test) and "" in names:
        warnings.append("No training items are given, so all that are not listed are trained on.")
        return given_split([side or "train" for side in sides], warnings)
    if not len(train) or not len(validation) + len(test):
        if any(sides):
            warnings.append("The given split lacks a training or a test side, so it is not used.")
        return None
    if unused := np.count_nonzero(names == ""):
        warnings.append(f"Items on no side of the given split are not used: {unused:,}.")
    if not len(test):
        warnings.append("No test items are given, so the validation items serve as the test set.")
        validation, test = test, validation
    return GivenSplit(train, validation, test)


def split_to_use(reading: Reading, sides: Sequence[str | None]) -> GivenSplit | None:
    """`given_split`, unless the user wants one drawn."""
    return None if reading.options.ignore_split else given_split(sides, reading.warnings)


def side_folders(reading: Reading, folder: Path) -> list[Path]:
    """The folders that are named after a side of a split, such as `train` or `val`."""
    return [inner for inner in reading.folders(folder) if inner.name.lower() in SIDES]


def scene_sides(
    reading: Reading, root: Path, names: Mapping[Path, str], usual: Path | None = None
) -> dict[str, str]:
    """Each scene's side by its name: from the lists, or else from the folder it is in.

    `usual` is where the format keeps its lists.
    """
    inside = {path: path.relative_to(root) for path in names if path.is_relative_to(root)}
    sides = {}
    for path, relative in inside.items():
        if named := [SIDES[part.lower()] for part in relative.parts[:-1] if part.lower() in SIDES]:
            sides[names[path]] = named[0]
    if not reading.options.as_first_release:
        sides = _hinted_sides({names[path]: each for path, each in inside.items()}) | sides
    paths = {plain(relative.as_posix()): names[path] for path, relative in inside.items()}
    # mmsegmentation's lists leave out an ending that all the photographs share, such as `_img`.
    cut = {path: re.fullmatch(r"(.+)([_-][a-z]\w*?)", path.stem, re.I) for path in names}
    if len({match and match[2] for match in cut.values()}) == 1:
        paths |= {plain(match[1]): names[path] for path, match in cut.items() if match}
    usual = usual or reading.folder(root, "splits", "imagesets") or root
    return sides | listed_sides(reading, root, list(names.values()), usual, paths)


def _hinted_sides(paths: Mapping[str, Path]) -> dict[str, str]:
    """Sides in names such as `testA_1.png` if all have one, or else in the top folders' names."""
    for part in (lambda path: path.parent, lambda path: path):
        hinted = {
            name: side for name, path in paths.items() if (side := side_of_folder(part(path)))
        }
        if len(hinted) == len(paths) and {"train"} < set(hinted.values()):
            return hinted
    tops = {name: Path(*path.parts[:-1][:1]) for name, path in paths.items()}
    return {name: side for name, top in tops.items() if (side := side_of_folder(top))}


def listed_sides(
    reading: Reading,
    root: Path,
    names: Sequence[str],
    usual: Path | None = None,
    paths: Mapping[str, str] | None = None,
) -> dict[str, str]:
    """Each item's side according to train.txt, val.txt, test.txt and the like.

    Parameters
    ----------
    reading : Reading
    root : Path
        The data set's folder, which is searched two levels deep.
    names : sequence of str
        Stems or relative paths. A list may give them with or without folders and suffix.
    usual : Path, optional
        The folder whose lists come first. By default it is `root`.
    paths : mapping of str to str, optional
        Relative paths by which a list may also mean the names.

    Returns
    -------
    dict of str to str
        By name, for the items that are listed.
    """
    if reading.options.ignore_split:
        return {}
    lists = []
    for side in LIST_NAMES[: -2 if reading.options.as_first_release else None]:
        with reading.noting_problems():
            if path := reading.file(usual or root, f"{side}.txt"):
                lists.append(SplitList.of(reading, side, path))
    others = [] if lists or reading.options.as_first_release else list(splits_within(reading, root))
    spellings = spellings_of(names, paths or {}) if lists or others else {}
    fitting = list(filter(None, (_known_part(reading, each, spellings) for each in others)))
    if unused := some(os.path.relpath(each[0].path, root) for each in fitting[1:]):
        reading.warnings.append(f"There are further split lists, which are not used: {unused}.")
    return sides_in_lists(reading, fitting[0] if fitting else lists, spellings)


def sides_in_lists(
    reading: Reading, lists: Sequence[SplitList], spellings: Mapping[str, str]
) -> dict[str, str]:
    """Each listed name's side."""
    sides: dict[str, str] = {}
    for listed in lists:
        side = (SIDES | SHORT_SIDES).get(listed.side, "train")
        agreeing = ("train", "validation") if listed.side == "trainval" else (side,)
        names = _listed_names(reading, listed, spellings)
        if twice := [name for name in names if sides.setdefault(name, side) not in agreeing]:
            reading.problem(listed.path, f"lists images that another list has too: {some(twice)}.")
    if sides:
        places = some(dict.fromkeys("/".join(each.path.parts[-2:]) for each in lists))
        reading.found.notes.append(f"The split is that of {places}.")
    return sides


def _known_part(
    reading: Reading, lists: list[SplitList], spellings: Mapping[str, str]
) -> list[SplitList]:
    """Lists away from the usual place may be stale, or about something else."""
    known = [each._replace(lines=[n for n in each.lines if _meant(n, spellings)]) for each in lists]
    kept, count = (sum(len(each.lines) for each in part) for part in (known, lists))
    names = [{_meant(n, spellings) for n in e.lines} for e in known if e.side != "trainval"]
    headers = sum(each.path.suffix.lower() == ".csv" for each in lists)
    if 2 * kept <= count or sum(map(len, names)) > len(set().union(*names)):
        reading.warnings.append(f"{lists[0].path} is no split of these images, and is not used.")
        return []
    if kept < count - headers:
        reading.warnings.append(f"Lines of the split lists that name no image: {count - kept:,}.")
    return known


def spellings_of(names: Sequence[str], paths: Mapping[str, str]) -> dict[str, str]:
    """The name that each unambiguous spelling stands for."""
    meanings = defaultdict(set)
    for written, name in (*paths.items(), *zip(names, names, strict=True)):
        for spelling in _shortenings(written):
            meanings[spelling].add(name)
    unique = {spelling: found.pop() for spelling, found in meanings.items() if len(found) == 1}
    return unique | {name: name for name in names}


def _shortenings(path: str) -> Iterator[str]:
    """A path with ever fewer of its folders, each with and then without an image's suffix."""
    parts = path.replace("\\", "/").split("/")
    for start in range(len(parts)):
        tail = "/".join(parts[start:])
        yield from (tail, without_image_suffix(tail))


def _meant(line: str, spellings: Mapping[str, str]) -> str | None:
    """A line may go on after its image, with a mask's path or a class's number."""
    first = re.match(r"(.+?\.\w{3,4})[\s,;]+\S|(\S+)(?:[\s,;]+-?[0-9]+)+$", line)
    cells = [cell for cell in line.split(",") if not cell.isdecimal()] + line.split(",")[:1]
    for text in (line, *filter(None, first.groups() if first else ()), *cells):
        for spelling in _shortenings(text.strip('"')):
            if spelling in spellings:
                return spellings[spelling]
    return None


def _listed_names(reading: Reading, listed: SplitList, spellings: Mapping[str, str]) -> list[str]:
    meanings = {line: _meant(line, spellings) for line in listed.lines}
    if not meanings:
        reading.warnings.append(f"The split list {listed.path.name} is empty.")
    if unknown := [line for line, name in meanings.items() if not name and line[0] != "#"]:
        cause = f"{listed.path}: has lines that name no image, or several: {some(unknown)}."
        skip, draw = {"skip_incomplete": True}, {"ignore_split": True}
        with reading.noting_problems():
            if not reading.options.skip_incomplete:
                raise question(cause, {"To pass over them": skip, "To draw a split": draw})
            reading.warnings.append(cause)
    return [name for name in meanings.values() if name]

"""The split that a data set's authors gave, in list files, folder names or a column."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from workbench.data.dataset import GivenSplit
from workbench.data.images import IMAGE_SUFFIXES
from workbench.data.names import plain, some, words
from workbench.data.reading import Reading
from workbench.data.typed_options import question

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
SHORT_SIDES = {"tr": "train", "trn": "train", "va": "validation"} | dict.fromkeys(
    ("te", "ts", "tst"), "test"
)
"""These mean sides only beside their counterparts, as in `1_tr.csv` and `1_te.csv`."""

_LISTS = (*SIDES, "trainval")
_FILLER = r"(?:list|set|split|ids?|files?|names?|images?|imgs?|data|seg)"
_LIST_NAME = re.compile(rf"(?:{_FILLER}[_-]?)*({'|'.join(_LISTS)})(?:[_-]?{_FILLER})*")
_JOINED_SIDE = re.compile(r"(train|val|test)(annot.*|masks?|labels?|im(?:age|g)s?|gt|set|data)")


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
    if not sides and not reading.options.as_first_release:
        hinted = {names[path]: side_of_folder(each.parent) for path, each in inside.items()}
        if {"train"} < set(hinted.values()) <= set(SIDES.values()):
            sides = {name: str(side) for name, side in hinted.items()}
    paths = {plain(relative.as_posix()): names[path] for path, relative in inside.items()}
    # mmsegmentation's lists leave out an ending that all the photographs share, such as `_img`.
    cut = {path: re.fullmatch(r"(.+)([_-][a-z]\w*?)", path.stem, re.I) for path in names}
    if len({match and match[2] for match in cut.values()}) == 1:
        paths |= {plain(match[1]): names[path] for path, match in cut.items() if match}
    usual = usual or reading.folder(root, "splits", "imagesets") or root
    return sides | listed_sides(reading, root, list(names.values()), usual, paths)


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
    usual = usual or root
    lists = [(name, path) for name in _LISTS if (path := reading.file(usual, f"{name}.txt"))]
    others = [] if lists or reading.options.as_first_release else lists_within(reading, root)
    spellings = spellings_of(names, paths or {}) if lists or others else {}
    fitting = [each for each in others if _names_images(reading, each, spellings)]
    if len(fitting) > 1:
        unused = some(each[0][1].parent.relative_to(root) for each in fitting[1:])
        reading.warnings.append(f"There are further split lists, which are not used: {unused}.")
    return sides_in_lists(reading, fitting[0] if fitting else lists, spellings)


def sides_in_lists(
    reading: Reading, lists: Sequence[tuple[str, Path]], spellings: Mapping[str, str]
) -> dict[str, str]:
    """Each listed name's side, given each list's side and its file."""
    sides: dict[str, str] = {}
    for list_name, path in lists:
        side = SIDES.get(list_name, "train")
        agreeing = ("train", "validation") if list_name == "trainval" else (side,)
        with reading.noting_problems():
            listed = _listed_names(reading, path, spellings)
            if twice := [name for name in listed if sides.setdefault(name, side) not in agreeing]:
                reading.problem(path, f"lists images that another list has too: {some(twice)}.")
    if sides:
        places = some("/".join(path.parts[-2:]) for _, path in lists)
        reading.found.notes.append(f"The split is that of {places}.")
    return sides


def lists_in(reading: Reading, folder: Path) -> list[tuple[str, Path]]:
    """The files in a folder that are named as split lists are, each after its side."""
    files = reading.files(folder, {".txt", ".lst", ".list"})
    named = [
        (match[1], path) for path in files if (match := _LIST_NAME.fullmatch(path.stem.lower()))
    ]
    return sorted(named, key=lambda each: _LISTS.index(each[0]))


def lists_within(reading: Reading, root: Path) -> list[list[tuple[str, Path]]]:
    """The lists of each folder that has any: the nearest first, and then those for masks."""
    near = reading.folders(root)
    far = [inner for folder in near for inner in reading.folders(folder)]
    far.sort(key=lambda folder: not folder.name.lower().startswith("seg"))
    return [lists for folder in (root, *near, *far) if (lists := lists_in(reading, folder))]


def spellings_of(names: Sequence[str], paths: Mapping[str, str]) -> dict[str, str]:
    """The name that each unambiguous spelling stands for."""
    meanings = defaultdict(set)
    for written, name in (*paths.items(), *zip(names, names, strict=True)):
        for spelling in _shortenings(written):
            meanings[spelling].add(name)
    unique = {spelling: found.pop() for spelling, found in meanings.items() if len(found) == 1}
    return unique | {name: name for name in names}


def _names_images(
    reading: Reading, lists: list[tuple[str, Path]], spellings: Mapping[str, str]
) -> bool:
    """A `test.txt` away from the usual place may be anything."""
    with reading.noting_problems():
        if any(_meant(line, spellings) for _, path in lists for line in reading.lines(path)):
            return True
        reading.warnings.append(f"{lists[0][1]} names none of the images, so it is not used.")
    return False


def _shortenings(path: str) -> Iterator[str]:
    """A path with ever fewer of its folders, each with and then without an image's suffix."""
    parts = path.replace("\\", "/").split("/")
    for start in range(len(parts)):
        tail = "/".join(parts[start:])
        yield tail
        stem, dot, suffix = tail.rpartition(".")
        if dot + suffix.lower() in IMAGE_SUFFIXES:
            yield stem


def _meant(line: str, spellings: Mapping[str, str]) -> str | None:
    """A line may go on after its image, with a mask's path or a class's number."""
    first = re.match(r"(.+?\.\w{3,4})[\s,;]+\S|(\S+)(?:[\s,;]+-?[0-9]+)+$", line)
    for text in (line, *filter(None, first.groups() if first else ())):
        for spelling in _shortenings(text.strip('"')):
            if spelling in spellings:
                return spellings[spelling]
    return None


def _listed_names(reading: Reading, path: Path, spellings: Mapping[str, str]) -> list[str]:
    meanings = {line: _meant(line, spellings) for line in reading.lines(path)}
    if not meanings:
        reading.warnings.append(f"The split list {path.name} is empty.")
    if unknown := [line for line, name in meanings.items() if not name and line[0] != "#"]:
        cause = f"has lines that name no image, or several: {some(unknown)}."
        if reading.options.skip_incomplete:
            reading.warnings.append(f"{path.name} {cause}")
        else:
            skip, draw = {"skip_incomplete": True}, {"ignore_split": True}
            with reading.noting_problems():
                raise question(
                    f"{path}: {cause}", {"To pass over them": skip, "To draw a split": draw}
                )
    return [name for name in meanings.values() if name]

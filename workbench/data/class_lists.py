"""Finding the names of the classes: in the option `classes`, or in a list among the files."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.base.yaml_document import read_document
from workbench.data.class_list_forms import (
    LIST_KEYS,
    ClassList,
    from_document,
    from_lines,
    from_names,
)
from workbench.data.dataset import BACKGROUND, VOID
from workbench.data.given_paths import existing
from workbench.data.images import IMAGE_SUFFIXES
from workbench.data.limits import enforce
from workbench.data.names import natural_order, one_line, repeated, some, words
from workbench.data.reading import Reading
from workbench.data.sides import SIDES
from workbench.data.typed_options import question

YAML_SUFFIXES = (".yaml", ".yml")

_NOT_CLASSES = {
    "background": BACKGROUND,
    **dict.fromkeys(("void", "ignore", "unlabeled", "unlabelled"), VOID),
}
USUAL_LISTS = ("classes.txt", "class_names.txt", "labels.txt")
_SUFFIXES = {".txt", ".csv", ".tsv", ".json", ".names", ".labels", ".pbtxt", *YAML_SUFFIXES}
_TELLING = ("class", "label", "categor", "legend", "colormap", "palette")
_LIST_WORD = re.compile(
    r"(name|label|colou?r|id|map|list|value|code)s?|dict|table|index|seg|rgb|mapping|to"
)
_MOST_WORDS = 6
_LARGEST = 1_000_000  # bytes; a larger file is about the items, and not the classes


def reserved_label(name: str) -> int | None:
    """BACKGROUND or VOID for names such as `_background_` and `__ignore__`."""
    return _NOT_CLASSES.get(name.strip("_").lower())


def usual_class_list(reading: Reading, folder: Path) -> Path | None:
    """`classes.txt` or its like, which is what users write themselves."""
    return reading.file(folder, *USUAL_LISTS) if reading.options.classes is None else None


def class_list_files(reading: Reading, folder: Path) -> list[Path]:
    """The files in a folder whose names suggest a class list, `classes.txt` and its like first."""
    first = [path] if (path := reading.file(folder, *USUAL_LISTS)) else []
    files = [] if reading.options.as_first_release else reading.files(folder, _SUFFIXES)
    return first + [path for path in files if path not in first and _may_list_classes(path)]


def class_lists(reading: Reading, root: Path, further: Iterable[Path] = ()) -> list[ClassList]:
    """Every way to name a data set's classes, the most trusted first.

    Parameters
    ----------
    reading : Reading
        Its option `classes`, if given, is the only list.
    root : Path
        The data set's folder.
    further : iterable of Path
        Where else a list may be. Those of one name in several folders must agree.

    Returns
    -------
    list of ClassList
        Empty if there is none.
    """
    if reading.options.classes is not None:
        return given_class_lists(reading, root)
    folders = [root] if reading.options.as_first_release else dict.fromkeys([root, *further])
    found: dict[tuple[str, int], ClassList] = {}
    usual = {str(usual_class_list(reading, root))}
    for path in (path for folder in folders for path in class_list_files(reading, folder)):
        is_usual = str(path) in usual
        for way, listed in enumerate((_read if is_usual else _read_if_list)(reading, path)):
            found[path.name, way] = _merged(found.get((path.name, way), listed), listed)
    return sorted(found.values(), key=lambda each: each.source not in usual and each.is_positional)


def given_class_lists(reading: Reading, root: Path) -> list[ClassList]:
    """The ways to read the option `classes`."""
    given, reading.found.has_class_list = reading.options.classes, True
    if not given or given == "none":
        return []
    if isinstance(given, str):
        if path := existing(reading, root, given, want_file=True):
            if found := _read(reading, path):
                return found
            raise WorkbenchError(f"{path}: holds no list of classes, such as `names: [cat, dog]`.")
        if "," not in given and Path(given).suffix.lower() in _SUFFIXES:
            raise WorkbenchError(f"The class list {given} is neither in {root} nor here.")
        given = tuple(filter(None, map(one_line, given.split(","))))
    return from_names("the option classes", list(given)) if given else []


def class_order(
    reading: Reading, folder: Path, found: Collection[str], usual: Sequence[str] = ()
) -> tuple[str, ...]:
    """The classes of a format that names them itself: in a class list's order, if there is one."""
    listed, path = list(usual), usual_class_list(reading, folder)
    with reading.noting_problems():
        given = [] if reading.options.classes is None else given_class_lists(reading, folder)
        if path or given:
            lines = map(one_line, reading.lines(path)) if path else given[0].names.values()
            listed = [name for name in lines if name in found or reserved_label(name) is None]
            if twice := repeated(listed):
                reading.problem(path or given[0].source, f"names classes twice: {some(twice)}.")
            if missing := sorted(set(found) - set(listed)):
                title = path.name if path else "the class list"
                reading.warnings.append(f"Classes that {title} lacks are added: {some(missing)}.")
    classes = tuple(dict.fromkeys([*listed, *sorted(found, key=natural_order)]))
    reading.enforce("classes", len(classes))
    return classes


def read_yaml(reading: Reading, path: Path) -> Any:
    """A YAML file's content, with every value as text."""
    enforce("bytes", path.stat().st_size, path, reading.options)
    try:
        return read_document(path)
    except (WorkbenchError, OSError, RecursionError) as error:
        raise WorkbenchError(f"{path}: {error}") from None


def _may_list_classes(path: Path) -> bool:
    """`voc_classes.txt` may, but neither `class_weights.txt` nor `train_labels.csv`."""
    found, suffix = [word for word in words(path.stem) if word != "2"], path.suffix.lower()
    if suffix in (".names", ".labels", ".pbtxt", *YAML_SUFFIXES) or found in (["names"], ["codes"]):
        return True
    if suffix == ".json" and found in (["dataset"], ["config"], ["meta"]):
        return True
    start = next((n for n, word in enumerate(found) if word.startswith(_TELLING)), None)
    is_of_items = any(word in SIDES or word.isdecimal() for word in found)
    return (
        start is not None and not is_of_items and all(map(_LIST_WORD.fullmatch, found[start + 1 :]))
    )


def _read(reading: Reading, path: Path) -> list[ClassList]:
    suffix = path.suffix.lower()
    if suffix not in (".json", *YAML_SUFFIXES):
        return from_lines(str(path), reading.lines(path), reading.options.as_first_release)
    try:
        document = json.loads(reading.text(path)) if suffix == ".json" else read_yaml(reading, path)
    except (json.JSONDecodeError, RecursionError) as error:
        raise WorkbenchError(f"{path}: broken JSON ({error}).") from None
    if isinstance(document, dict):
        # Settings such as `batch: 2` are no classes, and our own file's apply only through it.
        is_named = any(word.startswith(_TELLING) for word in words(path.stem))
        is_listed = is_named or not document.keys().isdisjoint(LIST_KEYS)
        if not is_listed or {"format", "path"} <= document.keys():
            return []
    return from_document(str(path), document)


def _read_if_list(reading: Reading, path: Path) -> list[ClassList]:
    """A file called `labels.csv` may as well say something of each image."""
    try:
        found = _read(reading, path) if path.stat().st_size <= _LARGEST else []
    except WorkbenchError as error:
        reading.warnings.append(f"This may be a class list, but is not used. {error}")
        return []
    is_sure = path.suffix.lower() in (".names", ".labels")
    lists = [each for each in found if is_sure or not _is_about_items(each, path)]
    if found and not lists:
        reading.warnings.append(f"{path.name} is not a class list, and is not used.")
    return lists


def _is_about_items(listed: ClassList, path: Path) -> bool:
    """Classes have short names that differ, and are no files."""
    names = [name.lower() for name in listed.names.values()]
    has_columns = path.suffix.lower() in (".csv", ".tsv") and any("," in name for name in names)
    names_files = any(suffix in name for name in names for suffix in IMAGE_SUFFIXES)
    is_prose = any(len(name.split()) > _MOST_WORDS or "://" in name for name in names)
    is_unlike = listed.is_positional and (has_columns or is_prose)
    return (
        names_files or is_unlike or 2 * len(set(names)) <= len(names) or not any(map(words, names))
    )


def _merged(first: ClassList, other: ClassList) -> ClassList:
    """Each side of a split may list only the classes that it shows."""
    if any(first.names.get(code, name) != name for code, name in other.names.items()):
        raise question(
            f"{first.source} and {other.source} give one value different names.",
            {
                f"To use the {n}": {"classes": c.source}
                for n, c in (("first", first), ("second", other))
            },
        )
    return replace(first, names=first.names | other.names)


def unread_lists(reading: Reading, root: Path) -> list[Path]:
    """The small text files that nothing explains, of which one may name the classes."""
    files = reading.files(root, {".txt", ".csv"}) if reading.options.classes is None else []
    told = (*SIDES, "readme", "license", "licence", "notice", "copyright", "requirements")
    files = [path for path in files if not any(word in path.stem.lower() for word in told)]
    return [path for path in files if 0 < path.stat().st_size < _LARGEST // 50]

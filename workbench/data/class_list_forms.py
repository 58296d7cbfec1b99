"""The forms in which tools write class lists: lines, tables with a header, YAML and JSON."""

import csv
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.base.errors import WorkbenchError
from workbench.data.masks import colour_codes
from workbench.data.names import one_line, repeated, words

_COLOUR = r"#[0-9a-fA-F]{6}|[0-9]{1,3}(?:[\s,;]+[0-9]{1,3}){2}"
_GAP = r"[\s,;:=]+"
_FIRST_FORMS = (
    re.compile(rf"(?P<name>.+?){_GAP}\(?(?P<value>{_COLOUR})\)?:*"),
    re.compile(rf"(?P<value>{_COLOUR}){_GAP}(?P<name>.+)"),
    re.compile(rf"(?P<value>[0-9]+){_GAP}(?P<name>.+)"),
)
_WITH_PARTS = re.compile(rf"(?P<name>[^:]+):(?P<value>{_COLOUR}):.*")  # CVAT's labelmap.txt
_NUMBER_LAST = re.compile(rf"(?P<name>.+?){_GAP}(?P<value>[0-9]+)")
_LIST_KEYS = ("names", "classes", "class_names", "id2label", "labels", "categories")
_NAME_WORDS = {"name", "names", "class", "classes", "label", "labels", "category", "title"}
_VALUE_WORDS = {"id", "idx", "index", "value", "pixel", "number", "code"}
_COLOUR_WORDS = {"color", "colour", "rgb", "hex"}


@dataclass(frozen=True)
class ClassList:
    """Names by mask code. `source` is what messages call the list."""

    source: str
    names: dict[int, str]
    is_positional: bool = False
    """The codes are only the names' positions, counted from 0."""


def mask_code(text: str) -> int:
    """The code of "7", "#ff8000" or "255 128 0"."""
    if re.fullmatch(r"-?[0-9]{1,9}", text):
        return int(text)
    if re.fullmatch(_COLOUR, text):
        rgb = bytes.fromhex(text[1:]) if text[0] == "#" else map(int, re.findall("[0-9]+", text))
        channels = np.array(list(rgb))
        if channels.max() <= 255:
            return int(colour_codes(channels))
    raise WorkbenchError(f"{text!r} is neither a mask value, such as 7, nor a colour: #ff8000.")


def from_lines(source: str, given: list[str], as_first_release: bool = False) -> list[ClassList]:
    """The ways to read a list's lines: by each one's number or colour, or else by its position."""
    lines = [one_line(line) for line in given if not line.startswith("# ")]
    if not lines:
        raise WorkbenchError(f"{source}: the class list is empty. Fill it in, or remove it.")
    if as_first_release:
        return [_matched(source, lines, _FIRST_FORMS) or _positional(source, lines)]
    if table := _from_table(source, given):
        return table
    if listed := _matched(source, lines, (_WITH_PARTS, *_FIRST_FORMS)):
        return [listed]
    numbered = [match for line in lines if (match := _NUMBER_LAST.fullmatch(line))]
    if len(numbered) == len(lines) and not any(
        repeated(match[part] for match in numbered) for part in ("name", "value")
    ):
        return [_keyed(source, [(match["value"], match["name"]) for match in numbered])]
    if len(lines) == 1:
        lines = [name.strip() for name in lines[0].split(",") if name.strip()]
    return [_positional(source, [line.removesuffix(":::") for line in lines], headed=True)]


def from_names(source: str, names: list[str]) -> list[ClassList]:
    """Names that were given one by one, all or none of them after a value."""
    return [_matched(source, names, _FIRST_FORMS) or _positional(source, names)]


def from_document(source: str, document: Any) -> list[ClassList]:
    """The class list in a YAML or JSON file, if it holds one."""
    if isinstance(document, dict):
        document = next((document[key] for key in _LIST_KEYS if key in document), document)
    if not document or not isinstance(document, dict | list):
        return []
    if isinstance(document, list):
        if all(isinstance(each, dict) for each in document):
            header = list(document[0])
            rows = [[_cell(each.get(key)) for key in header] for each in document]
            return _from_rows(source, header, rows)
        names = list(map(_cell, document))
        return [_positional(source, names)] if all(names) else []
    pairs = [(_cell(key), _cell(value)) for key, value in document.items()]
    for turned in (pairs, [(value, key) for key, value in pairs]):
        if all(name and re.fullmatch(rf"[0-9]+|{_COLOUR}", value) for value, name in turned):
            return [_keyed(source, turned)]
    return []


def _cell(value: Any) -> str:
    """A plain value or a colour's three numbers as text, and anything else as none."""
    parts = value if isinstance(value, list) and len(value) == 3 else [value]
    is_plain = all(isinstance(part, str | int) for part in parts)
    return one_line(" ".join(map(str, parts))) if is_plain else ""


def _matched(source: str, lines: list[str], forms: tuple[re.Pattern[str], ...]) -> ClassList | None:
    for form in forms:
        matches = [match for line in lines if (match := form.fullmatch(line))]
        if len(matches) == len(lines):
            return _keyed(source, [(match["value"], match["name"]) for match in matches])
    return None


def _keyed(source: str, pairs: list[tuple[str, str]]) -> ClassList:
    names = {mask_code(value): name.strip('"') for value, name in pairs}
    if len(names) < len(pairs):
        raise WorkbenchError(f"{source}: gives two classes the same value.")
    return ClassList(source, names)


def _positional(source: str, names: list[str], headed: bool = False) -> ClassList:
    # Neither a heading nor LabelMe's __ignore__, which stands for -1, takes a position.
    is_heading = bool(words(names[0])) and set(words(names[0])) <= _NAME_WORDS - {"title"}
    skipped = headed and len(names) > 1 and (is_heading or names[0] == "__ignore__")
    return ClassList(source, dict(enumerate(names[skipped:])), is_positional=True)


def _from_table(source: str, lines: list[str]) -> list[ClassList]:
    delimiter = next((each for each in "\t;," if each in lines[0]), " ")
    cells = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    header, *rows = ([one_line(cell) for cell in row] for row in cells if any(row))
    is_headed = len(header) > 1 and not any(map(str.isdecimal, header))
    is_whole = all(len(row) == len(header) for row in rows)
    return _from_rows(source, header, rows) if rows and is_headed and is_whole else []


def _from_rows(source: str, header: list[str], rows: list[list[str]]) -> list[ClassList]:
    """A table may give both a value and a colour for each class, and the masks use either."""
    columns = [(set(words(str(name))), cells) for name, *cells in zip(header, *rows, strict=True)]

    def column(wanted: set[str], form: str) -> list[str] | None:
        fitting = (cells for found, cells in columns if found & wanted)
        return next((c for c in fitting if all(re.fullmatch(form, cell) for cell in c)), None)

    names = column({"name"}, ".+") or column(_NAME_WORDS, r".*\D.*")
    channels = [column({each, each[0]}, "[0-9]+") or [] for each in ("red", "green", "blue")]
    colours = list(map(" ".join, zip(*channels, strict=False)))
    colours = colours or [
        c.strip("([])") for c in column(_COLOUR_WORDS, rf"\W?({_COLOUR})\W?") or []
    ]
    values = column(_VALUE_WORDS, "-?[0-9]+") or column(_NAME_WORDS, "[0-9]+")
    if names is None:
        return []
    keys = [each for each in (values, colours) if each]
    # Several classes may share a colour, as in Cityscapes, and then only their values tell.
    keys = [each for each in keys if not repeated(each)] or keys
    return [_keyed(source, list(zip(each, names, strict=True))) for each in keys]

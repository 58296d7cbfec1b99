"""The forms in which tools write class lists: lines, tables with a header, YAML and JSON."""

import ast
import csv
import re
from contextlib import suppress
from dataclasses import dataclass, replace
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
_FORMS = (
    re.compile(rf"(?P<name>[^:]+):(?P<value>{_COLOUR}):.*"),  # CVAT's, with parts and actions
    re.compile(r'(?P<value>[0-9]+)(?: [0-9.]+){6} "(?P<name>.+)"'),  # ITK-SNAP's
    re.compile(rf"(?P<value>[0-9]+){_GAP}(?P<name>\D.*?){_GAP}\(?(?:{_COLOUR})\)?"),
    re.compile(r"(?P<value>[0-9]+)(?:[.)]| -|:? ->) (?P<name>.+)"),
    *_FIRST_FORMS,
    re.compile(rf"(?i:class|value|label) (?P<value>[0-9]+){_GAP}(?P<name>.+)"),
)
_NUMBER_LAST = re.compile(rf"(?P<name>.+?){_GAP}(?P<value>[0-9]+)")
LIST_KEYS = ("names", "classes", "class_names", "id2label", "labels", "categories")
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
    lines: tuple[str, ...] = ()
    """The lines, if values were read from them."""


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
    if not any(line.strip("#") for line in lines):
        raise WorkbenchError(f"{source}: the class list is empty. Fill it in, or remove it.")
    if as_first_release:
        return [_matched(source, lines, _FIRST_FORMS) or _positional(source, lines)]
    if structured := _from_literal(source, " ".join(lines)):
        return structured
    for start in range(min(3, len(given))):  # a spreadsheet may put a title above the header
        if structured := _from_table(source, given[start:]):
            return structured
    lines = [re.sub(r"^[-*•] |:::$", "", line) for line in lines if line.strip("#")]
    if listed := _matched(source, lines, _FORMS):
        return [replace(listed, lines=tuple(lines))]
    numbered = [match for line in lines if (match := _NUMBER_LAST.fullmatch(line))]
    pairs = [(match["value"], match["name"]) for match in numbered]
    if len(pairs) == len(lines) and not any(map(repeated, zip(*pairs, strict=True))):
        return [replace(_keyed(source, pairs), lines=tuple(lines))]
    if len(lines) == 1:
        lines = [name.strip() for name in lines[0].split(",") if name.strip()] or lines
    # Neither a heading nor LabelMe's __ignore__, which stands for -1, takes a position.
    is_heading = lines[0] == "__ignore__" or {"", *words(lines[0])} - _NAME_WORDS == {""}
    is_sure = source.lower().endswith(".csv") or "background" in "".join(lines[1:2]).lower()
    return [_positional(source, lines[1:] if is_heading and is_sure and lines[1:] else lines)]


def by_line(listed: ClassList) -> ClassList:
    """A list whose numbers don't count from 0 is of names with numbers in them: `2 euros`."""
    counts = sorted(listed.names) == list(range(len(listed.names)))
    return listed if counts or not listed.lines else _positional(listed.source, list(listed.lines))


def _from_literal(source: str, text: str) -> list[ClassList]:
    """A list or a dict pasted from Python, or TensorFlow's label map."""
    items = re.findall(r"item ?\{([^{}]*)\}", text)
    fields = [
        (re.search(r"id: ?([0-9]+)", i), re.search(r"name: ?(['\"])(.+?)\1", i)) for i in items
    ]
    if pairs := [(number[1], name[2]) for number, name in fields if number and name]:
        return [_keyed(source, pairs)]
    if literal := re.fullmatch(r"(?:\w+ ?= ?)?([\[{(].*[\]})])", text):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            value = ast.literal_eval(literal[1])
            return from_document(source, list(value) if isinstance(value, tuple) else value)
    return []


def from_names(source: str, names: list[str]) -> list[ClassList]:
    """Names that were given one by one, all or none of them after a value."""
    return [_matched(source, names, _FIRST_FORMS) or _positional(source, names)]


def from_document(source: str, document: Any) -> list[ClassList]:
    """The class list in a YAML or JSON file, if it holds one."""
    if isinstance(document, dict):
        document = next((document[key] for key in LIST_KEYS if key in document), document)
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


def _positional(source: str, names: list[str]) -> ClassList:
    return ClassList(source, dict(enumerate(names)), is_positional=True)


def _from_table(source: str, lines: list[str]) -> list[ClassList]:
    delimiter = next((each for each in "\t;," if each in lines[0]), " ")
    try:
        cells = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        header, *rows = (
            [re.sub(r"^([0-9]+)\.0+$", r"\1", one_line(c)) for c in row]
            for row in cells
            if any(row)
        )
    except (csv.Error, ValueError):
        return []
    is_headed = len(header) > 1 and not any(map(str.isdecimal, header))
    is_whole = all(len(row) == len(header) for row in rows)
    return _from_rows(source, header, rows) if rows and is_headed and is_whole else []


def _from_rows(source: str, header: list[str], rows: list[list[str]]) -> list[ClassList]:
    """A table may give each class several values and a colour, and the masks use any one."""
    headings = (set(words(str(name))) or {"index"} for name in header)  # pandas' has no name
    columns = list(zip(headings, map(list, zip(*rows, strict=True)), strict=False))

    def fitting(wanted: set[str], form: str) -> list[list[str]]:
        named = (cells for found, cells in columns if found & wanted)
        return [cells for cells in named if all(re.fullmatch(form, cell) for cell in cells)]

    names = fitting({"name"}, ".+") + fitting(_NAME_WORDS, r".*\D.*")
    channels = [fitting({each, each[0]}, "[0-9]+") for each in ("red", "green", "blue")]
    colours = [list(map(" ".join, zip(*c, strict=True))) for c in zip(*channels, strict=False)]
    colours += [
        [c.strip("([])") for c in cs] for cs in fitting(_COLOUR_WORDS, rf"\W?({_COLOUR})\W?")
    ]
    found = []
    for keys in fitting(_VALUE_WORDS | _NAME_WORDS, "-?[0-9]+") + colours if names else ():
        # As in Cityscapes, 255 may stand for all the classes that aren't trained on.
        pairs = [(key, name) for key, name in zip(keys, names[0], strict=True) if key != "-1"]
        if keys.count("255") > 1:
            pairs = [(key, name) for key, name in pairs if key != "255"] + [("255", "void")]
        found += [] if repeated(key for key, _ in pairs) else [_keyed(source, pairs)]
    return found

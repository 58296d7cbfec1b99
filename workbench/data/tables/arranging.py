"""Giving every table a row for each item: turned, headed, and with its sides stacked."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from workbench.base.errors import WorkbenchError
from workbench.data.names import repeated, some, words
from workbench.data.reading import Reading
from workbench.data.split_lists import SHORT_SIDES, SIDES
from workbench.data.tables.labels import is_named_as_labels, label_columns
from workbench.data.tables.sheet import NUMBER, Cells, Sheet, as_texts, positional_names
from workbench.data.views import ROLES, is_symmetric

_SIDE = "|".join(sorted(SIDES | SHORT_SIDES, key=len, reverse=True))
_OF_A_SIDE = (
    re.compile(rf"(?P<name>.*?)[ _.-]*(?P<side>{_SIDE})(?P<rest>[ _.-].*|(?:set|data)?)", re.I),
    re.compile(rf"(?P<name>)(?P<side>{_SIDE})(?P<rest>.+)", re.I),
)
_NAME_WORDS = ("feat", "col", "var", "gene")
_ORDER = ("train", "validation", "test")


def sides_by_name(names: Iterable[str]) -> dict[str, tuple[str, str]]:
    """The view and the side of each of `1_tr` and `1_te`, `X_train` and `X_test`, and the like."""
    found: dict[str, tuple[str, str]] = {}
    for form in _OF_A_SIDE:
        views: dict[str, dict[str, str]] = defaultdict(dict)
        for name in names:
            if name not in found and (match := form.fullmatch(name)):
                view = (match["name"] + match["rest"]).strip(" _.-") or "features"
                views[view].setdefault((SIDES | SHORT_SIDES)[match["side"].lower()], name)
        for view, sides in views.items():
            if len(sides) > 1 and "train" in sides:
                found |= {sides[side]: (view, side) for side in _ORDER if side in sides}
    return found


def arranged(
    reading: Reading, sheets: dict[str, Sheet]
) -> tuple[dict[str, Sheet], dict[str, list[str]]]:
    """One table for each view, and the side of each row in those that came in sides."""
    if reading.options.as_first_release:
        return sheets, {}
    sided = sides_by_name(sheets)
    lists = _feature_lists(sheets, {sided.get(name, [name])[0] for name in sheets})
    feature_names = {view: sheets[name] for view, name in lists.items()}
    sheets = {name: sheet for name, sheet in sheets.items() if name not in lists.values()}
    sheets = _turned(reading, sheets, {name: side for name, (_, side) in sided.items()})
    parts: dict[str, dict[str, Sheet]] = defaultdict(dict)
    for name in [*sided, *(name for name in sheets if name not in sided)]:
        view, side = sided.get(name, (name, ""))
        parts[view][side] = sheets[name]
    whole, sides = {}, {}
    for view in dict.fromkeys(sided.get(name, [name])[0] for name in sheets):
        with reading.noting_problems():
            is_whole = list(parts[view]) == [""]
            whole[view] = parts[view][""] if is_whole else _stacked(reading, parts[view])
            if not is_whole:
                sides[view] = [side for side, sheet in parts[view].items() for _ in sheet.lines]
            if view in feature_names:
                whole[view] = _with_names(reading, whole[view], feature_names[view])
    if sides:
        reading.found.notes.append(f"The files' names give the split: {some(sided, 4)}.")
    return whole, sides


def transposed(sheet: Sheet) -> Sheet:
    """With a row for each column. The first column, if it is of words, names the new ones."""
    leading = 0
    while leading < len(sheet.header) - 1 and sheet.holds_words(leading):
        leading += 1
    leading = min(leading, 1) if _has_label_row(sheet) else leading
    leading = leading or int(sheet.is_headed and not sheet.header[0])
    body = list(zip(*map(sheet.cells, range(leading, len(sheet.header))), strict=True))
    header = sheet.cells(0) if leading else positional_names(len(sheet))
    columns: list[Cells] = list(body)
    if sheet.is_headed:
        header, columns = ["", *header], [sheet.header[leading:], *columns]
    lines = [f"{n + 1} (a column in the file)" for n in range(leading, len(sheet.header))]
    is_headed = sheet.is_headed or bool(leading)
    return replace(sheet, header=header, columns=columns, lines=lines, is_headed=is_headed)


def _has_label_row(sheet: Sheet, chosen: str | None = None) -> bool:
    """A row among numbers, unlike the others, is headed as labels are."""
    names = {*ROLES["labels"], (chosen or "y").lower()}
    return len(sheet.header) > 3 and sum(cell.lower() in names for cell in sheet.cells(0)) == 1


def _feature_lists(sheets: Mapping[str, Sheet], views: set[str]) -> dict[str, str]:
    """The table that names each view's columns, as `1_featname` does for the view `1`."""
    lists = {}
    for name, sheet in sheets.items():
        own = [word for word in words(name) if not word.startswith((*_NAME_WORDS, "name"))]
        is_list = len(sheet.header) == 1 and sheet.holds_words(0) and own != words(name)
        others = [v for v in views if v != name and not is_named_as_labels(v)]
        owners = [view for view in others if words(view) == own or (not own and len(others) == 1)]
        if is_list and len(owners) == 1:
            lists[owners[0]] = name
    return lists


def _with_names(reading: Reading, sheet: Sheet, listed: Sheet) -> Sheet:
    names = [*listed.header * listed.is_headed, *listed.cells(0)]
    if not sheet.is_headed and len(names) - len(sheet.header) in (0, 1):
        return replace(sheet, header=names[-len(sheet.header) :], is_headed=True)
    reading.warnings.append(f"{Path(listed.path).name} doesn't fit its table, and is not used.")
    return sheet


def _turned(
    reading: Reading, sheets: dict[str, Sheet], sides: Mapping[str, str]
) -> dict[str, Sheet]:
    """Turn the tables that have a column for each of the labelled items."""
    options, sheets = reading.options, dict(sheets)

    def turn(name: str) -> None:
        sheets[name] = transposed(sheets[name])
        said = reading.found.notes if options.transpose else reading.warnings
        said.append(f"{Path(sheets[name].path).name} is read with a column for each sample.")

    is_placed = (options.label_column or "").lower() in ("first", "last")
    named = {} if is_placed else label_columns(options, sheets)
    turned = []
    for name, sheet in sheets.items():
        has_labels = name in named or is_named_as_labels(name)
        has_row = not named and _has_label_row(sheet, options.label_column)
        if (
            (len(sheet) == 1 and not sheet.is_headed)
            or has_row
            or (options.transpose and not has_labels)
        ):
            turn(name)
            turned.append(name)
    for name, sheet in sheets.items():
        peers = [len(each) for n, each in sheets.items() if sides.get(n) == sides.get(name)]
        if len(sheet) - 1 in peers and options.header is None and _starts_with_a_count(sheet):
            sheets[name] = sheet.headed()
            reading.warnings.append(f"The first row of {Path(sheet.path).name} is its header.")
    labelled = label_columns(options, sheets)
    names = {cell for name in labelled for cells in _distinct(sheets[name]) for cell in cells}
    counts = {sides.get(name): len(sheets[name]) for name in labelled}
    for name, sheet in sheets.items():
        if labelled and name not in labelled and name not in turned:
            count = counts.get(sides.get(name), sum(counts.values()))
            if (
                not sheet.is_headed
                and len(sheet) != count
                and _are_among(sheet.row(0), names, count)
            ):
                sheets[name] = sheet = sheet.headed()
            if _has_samples_in_columns(sheet, names, count, options.decimal):
                turn(name)
    return sheets


def _starts_with_a_count(sheet: Sheet) -> bool:
    """Whether a first row that could be data is 0, 1, 2 and so on, as pandas names columns."""
    first = sheet.row(0)
    if sheet.is_headed or not all(map(str.isdecimal, first)) or first[0] not in ("0", "1"):
        return False
    steps = [int(b) in (int(a) + 1, 0) for a, b in pairwise(first)]
    return all(steps) and (first[0] == "0" or len(first) > 2)


def _distinct(sheet: Sheet) -> list[list[str]]:
    """The columns near the start that could name the rows."""
    columns = map(sheet.cells, range(min(len(sheet.header), 20)))
    return [cells for cells in columns if len(set(cells)) == len(cells)]


def _are_among(cells: list[str], names: set[str], count: int) -> bool:
    """Whether some cells are mostly the items' names, and name at least half of the items."""
    plain = {re.sub(r"\W", "", name) for name in names}  # R turns a name's dashes into dots
    shared = len({re.sub(r"\W", "", cell) for cell in cells} & plain)
    return 2 * shared >= max(min(count, 2 * len(cells)), 4) and 5 * shared >= len(cells)


def _has_samples_in_columns(sheet: Sheet, names: set[str], count: int, decimal: str | None) -> bool:
    if len(sheet) == count and (not sheet.is_headed or any(map(NUMBER.fullmatch, sheet.header))):
        return False
    has_named_rows = any(_are_among(cells, names, count) for cells in _distinct(sheet))
    if has_named_rows and (sheet.holds_words(0) or sheet.header[0] or len(sheet) == count):
        return False
    if sheet.is_headed and _are_among(sheet.header, names, count):
        return not _is_kernel(sheet, decimal)
    numeric = [n for n, name in enumerate(sheet.header) if name and not sheet.holds_words(n)]
    return len(sheet) != count and len(numeric) == count


def _is_kernel(sheet: Sheet, decimal: str | None) -> bool:
    columns = [n for n in range(len(sheet.header)) if not sheet.holds_words(n)][-len(sheet) :]
    return len(columns) == len(sheet) and is_symmetric(sheet.numbers(columns, decimal))


def _stacked(reading: Reading, parts: Mapping[str, Sheet]) -> Sheet:
    """The sides of one view as one table. A column of labels that a side lacks is empty there."""
    if "" in parts:
        raise WorkbenchError(
            f"{parts[''].path}: there is also a file for each side of it. Keep one or the other."
        )
    first = parts["train"]
    if len(first) > 2 and _is_kernel(first, reading.options.decimal):
        raise WorkbenchError(
            f"{first.path}: a kernel in parts. Save one matrix among all the items, and a column "
            "`split` beside the labels that says train or test for each."
        )
    labels = {first.header[n] for n in label_columns(reading.options, {"": first}).values()}
    pieces: list[Sequence[Cells]] = []
    for sheet in parts.values():
        odd = set(first.header) ^ set(sheet.header)
        is_clear = sheet.is_headed and not repeated(first.header) and odd <= labels
        if sheet.header != first.header and not is_clear:
            raise WorkbenchError(
                f"{sheet.path}: its columns differ from those of {Path(first.path).name}: "
                f"{some(sorted(odd)) or 'in their order'}."
            )
        named = dict(zip(sheet.header, sheet.columns, strict=True))
        reordered = [named.get(name, [""] * len(sheet)) for name in first.header]
        pieces.append(sheet.columns if sheet.header == first.header else reordered)
    lines = [f"{line} of {Path(each.path).name}" for each in parts.values() for line in each.lines]
    return replace(first, columns=list(map(_joined, zip(*pieces, strict=True))), lines=lines)


def _joined(pieces: tuple[Cells, ...]) -> Cells:
    if all(isinstance(piece, np.ndarray) for piece in pieces):
        return np.concatenate(pieces)
    return [cell for piece in pieces for cell in as_texts(piece)]

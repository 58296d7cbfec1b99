"""Giving every table a row for each item: turned, headed, and with its sides stacked."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.base.errors import WorkbenchError
from workbench.data.names import repeated, some, words
from workbench.data.reading import Reading
from workbench.data.sides import SHORT_SIDES, SIDES
from workbench.data.tables.files import is_named_as_feature_list
from workbench.data.tables.labels import is_named_as_labels, label_columns
from workbench.data.tables.libsvm import stacked_matrix
from workbench.data.tables.orientation import holds_a_kernel, upright
from workbench.data.tables.sheet import Cells, Sheet, as_texts, whole_number

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|.")
_JOINED_SIDE = re.compile(
    r"([xy]|fea|gnd|data|labels?)?(train|test|val)([xy]|set|data|labels?)?", re.I
)
_PIECE = re.compile(r"(.*?)[ _.-]*(?:part|chunk|shard)[ _.-]*([0-9]+).*", re.I)
_ORDER = ("train", "validation", "test")


def sides_by_name(names: Iterable[str]) -> dict[str, tuple[str, str]]:
    """The view and the side of each of `1_tr` and `1_te`, `X_train` and `X_test`, and the like."""
    views: dict[str, dict[str, str]] = defaultdict(dict)
    for name in names:
        parts: list[str] = []
        for word in _WORD.findall(name):
            joined = _JOINED_SIDE.fullmatch(word)
            parts += filter(None, joined.groups()) if joined else [word]
        for place, part in enumerate(parts):
            if side := (SIDES | SHORT_SIDES).get(part.lower()):
                view = "".join(parts[:place]).rstrip(" _.-") + "".join(parts[place + 1 :])
                views[view.strip(" _.-") or "features"].setdefault(side, name)
                break
    return {
        sides[side]: (view, side)
        for view, sides in views.items()
        for side in _ORDER
        if side in sides and len(sides) > 1 and "train" in sides
    }


def arranged(
    reading: Reading, sheets: dict[str, Sheet]
) -> tuple[dict[str, Sheet], dict[str, list[str]]]:
    """One table for each view, and the side of each row in those that came in sides."""
    if reading.options.as_first_release:
        return sheets, {}
    lists = {name: sheet for name, sheet in sheets.items() if is_named_as_feature_list(name)}
    sheets = {name: _with_one_label(name, s) for name, s in sheets.items() if name not in lists}
    sided = sides_by_name(sheets)
    if _are_views(sheets, sided):
        sided = {}
    pieces = {name: (m[1] or "features", m[2]) for name in sheets if (m := _PIECE.fullmatch(name))}
    sheets = upright(reading, sheets, {name: side for name, (_, side) in sided.items()})
    places = {name: (name, "") for name in sheets} | (pieces if len(pieces) > 1 else {}) | sided
    parts: dict[str, dict[str, Sheet]] = {view: {} for view, _ in places.values()}
    for name in [*sided, *sheets]:
        parts[places[name][0]][places[name][1]] = sheets[name]
    whole, sides = {}, {}
    for view, own in parts.items():
        with reading.noting_problems():
            whole[view] = _stacked(reading, own) if len(own) > 1 else next(iter(own.values()))
            if "train" in own:
                sides[view] = [side for side, sheet in own.items() for _ in sheet.lines]
    for name, listed in lists.items():
        _give_names(reading, whole, name, listed)
    if sides:
        reading.found.notes.append(f"The files' names give the split: {some(sided, 4)}.")
    return whole, sides


def _are_views(sheets: Mapping[str, Sheet], sided: Collection[str]) -> bool:
    """`mri_tr` and `mri_te` may be two measurements of the same rows, with other columns."""
    own = [sheets[name] for name in sided]
    is_short = not any(word in SIDES for name in sided for word in words(name))
    return (
        is_short and len(set(map(len, own))) == 1 and len({(*s.header,) for s in own}) == len(own)
    )


def _with_one_label(name: str, sheet: Sheet) -> Sheet:
    """Labels with a column of 0 and 1 for each class become one column of names."""
    is_small = is_named_as_labels(name) and len(sheet.header) <= 200
    cells = [[whole_number(c) for c in sheet.cells(n)] for n in range(len(sheet.header) * is_small)]
    hot = [n for n, column in enumerate(cells) if set(column) == {"0", "1"}]
    is_set = np.array([cells[n] for n in hot]) == "1"
    if len(hot) < 2 or (is_set.sum(axis=0) != 1).any():
        return sheet
    names = [sheet.header[n] if sheet.is_headed else str(place) for place, n in enumerate(hot)]
    rest = [n for n in range(len(cells)) if n not in hot]
    columns = [*(sheet.columns[n] for n in rest), [names[n] for n in is_set.argmax(axis=0)]]
    header = [*(sheet.header[n] for n in rest), "label"]
    return replace(sheet, header=header, columns=columns, is_headed=True)


def _give_names(reading: Reading, sheets: dict[str, Sheet], name: str, listed: Sheet) -> None:
    """Head the view `1` by the lines of `1_featname`, of which the first may be a heading."""
    names, views = listed.cells(0), [view for view in sheets if not is_named_as_labels(view)]
    owners = [view for view in views if words(name)[: len(words(view))] == words(view)] or views
    sheet = sheets[owners[0]] if len(owners) == 1 else None
    if sheet and not sheet.is_headed and len(names) - len(sheet.header) in (0, 1):
        sheets[owners[0]] = replace(sheet, header=names[-len(sheet.header) :], is_headed=True)
    else:
        reading.warnings.append(f"{Path(listed.path).name} fits no table, and is not used.")


def _stacked(reading: Reading, parts: Mapping[str, Sheet]) -> Sheet:
    """The sides of one view as one table. A column of labels that a side lacks is empty there."""
    if "" in parts:
        raise WorkbenchError(
            f"{parts[''].path}: there is also a file for each side of it. Keep one or the other."
        )
    first = next(iter(parts.values()))
    if len(first) > 2 and holds_a_kernel(first, reading.options.decimal):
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
    mark = next((sheet.decimal for sheet in parts.values() if sheet.decimal), None)
    columns = [_joined(column, mark) for column in zip(*pieces, strict=True)]
    return replace(first, columns=columns, lines=lines, matrix=stacked_matrix(list(parts.values())))


def _joined(pieces: tuple[Cells, ...], decimal: str | None) -> Cells:
    if all(isinstance(piece, np.ndarray) for piece in pieces):
        return np.concatenate(pieces)
    return [cell for piece in pieces for cell in as_texts(piece, decimal)]

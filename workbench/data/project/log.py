"""A project's log: one line for each record, as a checksum, a space and a JSON object."""

import json
import re
import zlib
from codecs import BOM_UTF8
from pathlib import Path
from typing import Any, NamedTuple

from workbench.base.errors import WorkbenchError
from workbench.data.fingerprints import unreadable

LOG = "edits.log"
Record = dict[str, Any]


def line_of(record: Record) -> bytes:
    """A record as it is stored."""
    text = json.dumps(record, separators=(",", ":"), allow_nan=False).encode()
    return b"%08x %s\n" % (zlib.crc32(text), text)


def damaged(path: Path, number: int) -> WorkbenchError:
    """The error for a line that can't be trusted."""
    return WorkbenchError(
        f"{path}: line {number:,} is damaged. Restore the file from a copy, or delete that line, "
        "which loses one edit."
    )


class Position(NamedTuple):
    """How far a log has been read."""

    end: int = 0
    """The byte after the last whole record, or after its line."""
    n_lines: int = 0
    """The line breaks before `end`."""
    tail: bytes = b""
    """The bytes just before `end`, which tell whether the file is still the same."""


class News(NamedTuple):
    """What a log holds beyond some position."""

    records: list[tuple[int, Record]]
    """Each with the number of its line."""
    position: Position
    is_from_start: bool
    """The file was replaced, so that what was read before no longer holds."""


def read_log(path: Path, since: Position) -> News:
    """Read the records after a position. It takes no lock, and leaves an unfinished last line."""
    try:
        with path.open("rb") as file:
            file.seek(since.end - len(since.tail))
            is_replaced = file.read(len(since.tail)) != since.tail
            since = Position() if is_replaced else since
            file.seek(since.end)
            content = file.read()
    except FileNotFoundError:
        return News([], Position(), since.end > 0)
    except OSError as error:
        raise unreadable(path, error) from None
    lines, records = content.split(b"\n"), []
    last = since.n_lines + len(lines)
    for number, line in enumerate(lines, since.n_lines + 1):
        if (record := _record_in(line)) is not None:
            records.append((number, record))
        elif number == last and not _runs_on(line):
            content = content[: len(content) - len(line)]
        elif line.strip():
            raise damaged(path, number)
    position = Position(since.end + len(content), last - 1, (since.tail + content)[-256:])
    return News(records, position, is_replaced)


def _record_in(line: bytes) -> Record | None:
    checksum, _, text = line.removeprefix(BOM_UTF8).rstrip(b" \t\r").partition(b" ")
    if checksum != b"%08x" % zlib.crc32(text):
        return None
    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _runs_on(line: bytes) -> bool:
    """Whether a whole record has lost its line break, so that this is no line cut short."""
    return any(_record_in(line[: end.end()]) for end in re.finditer(rb"\}", line))

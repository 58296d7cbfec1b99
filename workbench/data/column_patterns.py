"""The columns that a user means by a name, a pattern, a number or a range."""

import re
from collections.abc import Sequence
from fnmatch import translate


def matching(pattern: str, names: Sequence[str]) -> list[int]:
    """The positions of the columns that a pattern takes.

    Parameters
    ----------
    pattern : str
        A name; a number from 1, "column 3", "first" or "last"; a range of those with a colon, both
        ends included; or a name with the wildcards * and ?. The first that fits is meant.
    names : sequence of str

    Returns
    -------
    list of int
        Empty if there are none.
    """
    if (place := _place(pattern, names)) is not None:
        return [place]
    for colon in re.finditer(":", pattern):
        start = _place(pattern[: colon.start()].strip() or "first", names)
        end = _place(pattern[colon.end() :].strip() or "last", names)
        if start is not None and end is not None:
            return list(range(start, end + 1))
    wildcard = re.compile(translate(pattern), re.IGNORECASE)
    return [place for place, name in enumerate(names) if wildcard.match(name)]


def matching_in(pattern: str, table: str, names: Sequence[str]) -> list[int]:
    """`matching`, for a pattern that may start with its table's name and a colon."""
    prefix = f"{table}:"
    is_prefixed = pattern.lower().startswith(prefix.lower()) and pattern not in names
    return (is_prefixed and matching(pattern[len(prefix) :], names)) or matching(pattern, names)


def _place(text: str, names: Sequence[str]) -> int | None:
    if text in names:
        return names.index(text)
    word, lowered = text.lower(), [name.lower() for name in names]
    if word in lowered:
        return lowered.index(word)
    number = re.fullmatch(r"(?:column )?([0-9]{1,9})", word)
    place = int(number[1]) - 1 if number else {"first": 0, "last": len(names) - 1}.get(word, -1)
    return place if 0 <= place < len(names) else None

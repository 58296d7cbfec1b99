"""Names of files and classes: cleaned, ordered, told apart and quoted in messages."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

Name = TypeVar("Name", bound=Hashable)


def plain(name: str) -> str:
    """A name as valid text with composed accents: macOS stores them decomposed."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())


def one_line(name: object) -> str:
    """A class's name, fit for a line of `classes.txt`. None becomes the empty string."""
    if type(name) is str and name.isascii() and name.isprintable():  # most are, and it is quick
        return " ".join(name.split())
    text = "" if name is None else plain(str(name))
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sorting key by which 2 precedes 10."""
    parts = re.split(r"([0-9]{1,18})", name)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def words(text: str) -> list[str]:
    """The runs of letters and of digits in a name, in lower case: `labelIds_01` has three."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain(text))
    return re.findall(r"[^\W\d_]+|\d+", parted.casefold())


def some(names: Iterable[object], shown: int = 5) -> str:
    """The first few of many names, for a message."""
    texts = list(map(str, names))
    rest = f" and {len(texts) - shown:,} more" if len(texts) > shown else ""
    return ", ".join(texts[:shown]) + rest


def counted(count: int, noun: str) -> str:
    """A number with its noun, as in "1 cell" and "1,200 cells"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def positional_names(count: int) -> list[str]:
    """What the columns of a table without a header are called."""
    return [f"column {number}" for number in range(1, count + 1)]


def repeated(names: Iterable[Name]) -> list[Name]:
    """The names that occur more than once."""
    return [name for name, count in Counter(names).items() if count > 1]


def near_duplicates(names: Sequence[str]) -> list[str]:
    """The names that differ from another only in case, in width or by a full stop."""
    keys = [unicodedata.normalize("NFKC", name).casefold().rstrip(".") for name in names]
    shared = set(repeated(keys))
    return [name for name, key in zip(names, keys, strict=True) if key in shared]


def scene_names(images: Sequence[Path]) -> dict[Path, str]:
    """Each image's stem or, if stems repeat, its folders and stem, as in `train-0001`."""
    names = {image: plain(image.stem) for image in images}
    if not repeated(names.values()):
        return names
    root = os.path.commonpath(images)
    return {
        image: plain("-".join(image.relative_to(root).with_suffix("").parts)) for image in images
    }

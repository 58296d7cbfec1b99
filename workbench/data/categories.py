"""Which columns of words are categories, and their codes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.base.arrays import Array
from workbench.base.frames import coded
from workbench.base.read_only import frozen
from workbench.data.dataset import View

TOO_MANY = "too many different words"

_FEW, _MOST_CATEGORIES = 20, 1_000
_LONGEST_NAME = 10  # words
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"([0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2,4}"
    rf"|([0-9]{{1,2}}[-. ]+)?{_MONTH}[- ]+[0-9]{{1,4}}(,? [0-9]{{4}})?)([ T][0-9].*)?"
    r"|(19|20)[0-9]{2}-(0[1-9]|1[0-2])|[0-9]{1,2}:[0-9]{2}(:[0-9.]+)?( ?[ap]m)?",
    re.IGNORECASE,
)


def are_dates(cells: Sequence[str]) -> bool:
    """Whether most of the cells that aren't empty are dates or times of day."""
    counts = Counter(filter(None, cells))
    return 2 * sum(n for cell, n in counts.items() if _DATE.fullmatch(cell)) > counts.total()


def why_no_category(cells: Sequence[str]) -> str | None:
    """What a column of words holds instead of categories, if it does. A missing cell is empty."""
    counts = Counter(cells)
    lacking = counts.pop("", 0)
    kinds, present = len(counts), counts.total()
    if not kinds:
        return "only missing cells"
    if are_dates(cells):
        return "dates or times"
    if kinds == 1 and not lacking:
        return "one value throughout"
    if sum(n * len(cell.split()) for cell, n in counts.items()) > _LONGEST_NAME * present:
        return "free text"
    # A word that few rows share names them, and a model would learn those rows by heart.
    most = max(2, min(present // 2, _FEW), min(present // 5, _MOST_CATEGORIES))
    return TOO_MANY if kinds > most or kinds == present else None


def codes_of(cells: Sequence[str]) -> tuple[Array, tuple[str, ...]]:
    """Each cell's code, which is NaN for an empty one, and the sorted categories."""
    names = sorted(set(cells) - {""})
    codes = {"": np.nan} | {name: float(code) for code, name in enumerate(names)}
    return np.array([codes[cell] for cell in cells]), tuple(names)


def with_categories(view: View, columns: Sequence[int]) -> View:
    """A dense view in which some columns of numbers have become categories."""
    import pandas as pd

    values, categories = np.array(view.values), dict(view.categories)
    for column in (column for column in columns if column not in view.categories):
        codes, found = coded(pd.Series(values[:, column], dtype="category"))
        values[:, column], categories[column] = codes[:, 0], found[0]
    similarity = "gaussian" if view.is_guessed else view.similarity
    return replace(view, values=frozen(values), categories=categories, similarity=similarity)

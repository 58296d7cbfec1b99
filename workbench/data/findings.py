"""What a reader made of the files, so that the user can check it before training."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench.base.palette import class_colours
from workbench.data.dataset import BACKGROUND, VOID, Dataset


@dataclass(frozen=True)
class LegendEntry:
    """A class as it was read, or pixels that are in none, and what the options made of it.

    Attributes
    ----------
    key : str
        What the option `rename` knows it by.
    name : str
        Its class's name, or "background" or "void".
    role : {"class", "background", "void"}
    colour : str or None
        A class's colour on every screen, as "#rrggbb".
    values : tuple of str
        The values or colours that stand for it in the masks.
    """

    key: str
    name: str
    role: str
    colour: str | None
    values: tuple[str, ...] = ()


@dataclass(frozen=True)
class Column:
    """A table's column or an archive's array, and what it was taken for.

    Attributes
    ----------
    table : str
        The view's name.
    name : str
        The column's own name, or one such as "column 3" if it has none.
    role : {"feature", "category", "label", "id", "group", "split", "unused"}
    view : str or None
        The group that the option `views` puts it in, if any.
    """

    table: str
    name: str
    role: str
    view: str | None = None


@dataclass(frozen=True)
class Header:
    """All of a table's columns as its file has them, and the positions of those in its view."""

    names: Sequence[str]
    features: Sequence[int]

    def feature_names(self) -> list[str]:
        """The names of the view's own columns."""
        return [self.names[place] for place in self.features]


@dataclass
class Findings:
    """Filled in by a reader as it goes."""

    named_folder: Path | None = None
    """The folder that was asked for, which may enclose the data set's own."""
    layout: str | None = None
    """The reader that was used, by the name that the option `layout` takes."""
    notes: list[str] = field(default_factory=list)
    """Sentences on how the files were understood. Unlike warnings, they suggest no fault."""
    columns: list[Column] = field(default_factory=list)
    headers: dict[str, Header] = field(default_factory=dict)
    """For each view that may have fewer columns than its table, by which users count them."""
    column_roles: list[tuple[str, str]] = field(default_factory=list)
    """The entries of the option `columns` that are left for the columns within matrices."""
    mask_values: dict[str, tuple[str, int]] = field(default_factory=dict)
    """For each value or colour in the masks: the name that `rename` knows it by, and its label."""
    new_names: dict[str, str] = field(default_factory=dict)
    """Each class as it was read, and its name now, which may be "background" or "void"."""
    has_class_list: bool = False
    """Whether the reader has attended to the option `classes`."""
    remedies: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Ways to settle the problems: each one's title, and the options that it sets."""


def legend_of(dataset: Dataset, found: Findings) -> list[LegendEntry]:
    """The entries in the order of the masks' values, and then those that no mask shows."""
    colours = dict(zip(dataset.classes, class_colours(dataset.classes), strict=True))
    values: dict[str, list[str]] = {}
    names = dict(found.new_names) or {name: name for name in dataset.classes}
    for value, (key, label) in found.mask_values.items():
        values.setdefault(key, []).append(value)
        names.setdefault(key, {BACKGROUND: "background", VOID: "void"}.get(label, key))
    entries = []
    for key in dict.fromkeys([*values, *names]):
        name = names[key]
        role = "class" if name in colours else name
        colour = f"#{colours[name].tobytes().hex()}" if name in colours else None
        entries.append(LegendEntry(key, name, role, colour, tuple(values.get(key, ()))))
    return entries

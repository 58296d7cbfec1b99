"""The choices that a folder's files cannot make for themselves."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from workbench.base.arrays import plain_value
from workbench.base.errors import WorkbenchError
from workbench.data.names import one_line

PAIRED = ("rename", "columns", "views")
"""The options that map names to something."""
LIMITS = ("max_pixels", "max_classes", "max_items")
ROLE_NAMES = ("feature", "category", "label", "id", "group", "split", "unused")


@dataclass(frozen=True)
class ReadOptions:
    """The choices that a data set's files cannot make for themselves.

    Most sets need none. They are plain values, so they can be saved as JSON with a run.

    Parameters
    ----------
    ignore_values : tuple of int or str, optional
        Mask values or "#rrggbb" colours that mean unlabelled. By default these are 0, 255 and
        65,535, unless a class list names them or the masks show that they are meant otherwise.
    background_values : tuple of int or str, default=()
        Mask values or colours that are known to show none of the classes.
    values_as_instances : bool, default=False
        Read each mask value as one object of the single class "object", on a background of 0.
    label_column : str, optional
        The column of a table, or the array of an .npz or .mat file, that holds the labels. A
        column may also be given as "first", "last", "column 3" or "table:column". By default it
        is the one with a usual name, such as "label" or "class".
    decimal : {".", ","}, optional
        A table's decimal mark, for when its numbers don't settle that.
    encoding : str, default="utf-8-sig"
        Of tables, class lists and split lists. The default is UTF-8, with or without a BOM.
    max_pixels : int, optional
        The most pixels in one image. By default `$WORKBENCH_MAX_PIXELS`, or 150,000,000.
    max_classes : int, optional
        The most classes. By default `$WORKBENCH_MAX_CLASSES`, or 2,000.
    max_items : int, optional
        The most photographs or rows. By default `$WORKBENCH_MAX_ITEMS`, or 200,000.
    confine_to : tuple of str, default=()
        Folders outside which no file is opened, by any link or name. Empty means anywhere.
    ignore_instances : bool, default=False
        Leave maps of instances, such as a folder `instances/`, unread. An object is then a
        connected region of one class, as it is without them.
    images, masks : str or Path, optional
        Where the photographs and the masks are: a folder, several with commas, or a pattern such
        as `*_labelIds.png`. A relative one starts at the data set's folder or, if nothing is
        there, at the working folder.
    classes : str, Path, sequence of str or mapping, optional
        The class list: its file, the names in the order of their values, or the names by their
        values or colours. "none" leaves the folder's own list unread.
    rename : mapping of str to str, default=()
        New names for classes, or for mask values that are in no class. Classes that get one name
        are merged. In scenes, "background" and "void" give the pixels those meanings. An image or
        a row whose class becomes "void" is left out.
    columns : mapping of str to str, default=()
        Roles for columns, named as in `label_column`: "feature", "category", "label", "id",
        "group", "split" or "unused".
    header : bool, optional
        Whether a table's first row names its columns, for when that row could be data.
    transpose : bool, default=False
        Read tables that have a column for each sample, where their names don't show that.
    layout : str, optional
        The reader to use where several fit, such as "class_folders" or "yolo".
    skip_incomplete : bool, default=False
        Leave out, with a warning, the items that lack a label, a mask or a row in some table.
    ignore_split : bool, default=False
        Draw a split, although the files give one.
    threshold : int, optional
        Read masks as black and white: white from this grey level up. That opens JPEG masks, and
        those with soft edges.
    as_first_release : bool, default=False
        Infer only what the first release did, so that its saved runs find their data unchanged.
    views : mapping of str to str or sequence, default=()
        Groups of one table's columns, each of which becomes a view. A group has one or more names,
        patterns such as "gene_*", numbers from 1, or ranges such as "age:weight" and "5:20". The
        columns that no group takes stay a view under the table's name.

    Raises
    ------
    WorkbenchError
        If `decimal`, `encoding` or a role is unknown, or a value is of the wrong kind.

    Examples
    --------
    In this table 1.250 could be one and a quarter, or over a thousand.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from workbench.data import ReadOptions, load_dataset
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "size.csv").write_text("mass;species\\n1.250;oak\\n900;elm")
    ...     trees = load_dataset(folder, ReadOptions(label_column="species", decimal=","))
    >>> trees.views["size"].values.tolist()
    [[1250.0], [900.0]]
    """

    ignore_values: tuple[int | str, ...] | None = None
    background_values: tuple[int | str, ...] = ()
    values_as_instances: bool = False
    label_column: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8-sig"
    max_pixels: int | None = None
    max_classes: int | None = None
    max_items: int | None = None
    confine_to: tuple[str, ...] = ()
    ignore_instances: bool = False
    images: str | None = None
    masks: str | None = None
    classes: str | tuple[str, ...] | None = None
    rename: tuple[tuple[str, str], ...] = ()
    columns: tuple[tuple[str, str], ...] = ()
    header: bool | None = None
    transpose: bool = False
    layout: str | None = None
    skip_incomplete: bool = False
    ignore_split: bool = False
    threshold: int | None = None
    as_first_release: bool = False
    views: tuple[tuple[str, tuple[str, ...]], ...] = ()

    def __post_init__(self) -> None:
        # JSON and YAML give lists, which would be unhashable; NumPy's values can't be saved.
        for name, value in vars(self).items():
            object.__setattr__(self, name, _plain(name, value))
        if unknown := [role for _, role in self.columns if role not in ROLE_NAMES]:
            raise WorkbenchError(
                f"A column's role is one of {', '.join(ROLE_NAMES)}, not {unknown[0]!r}."
            )
        if isinstance(self.confine_to, str):
            raise WorkbenchError("confine_to takes a list of folders, not one string.")
        object.__setattr__(self, "confine_to", tuple(map(str, self.confine_to)))
        if self.decimal not in (None, ".", ","):
            raise WorkbenchError(f'The decimal mark must be "." or ",", not {self.decimal!r}.')
        try:
            "text".encode(self.encoding)
        except LookupError:
            raise WorkbenchError(f"{self.encoding!r} is not a text encoding.") from None


def amended(options: ReadOptions, changes: Mapping[str, Any]) -> ReadOptions:
    """Options with some changed. New names and roles are added to those that are there."""
    added = {
        name: dict(getattr(options, name)) | dict(changes[name])
        for name in PAIRED
        if name in changes
    }
    return replace(options, **{**changes, **added})


def _plain(name: str, value: Any) -> Any:
    if value is None and name not in PAIRED:
        return None
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if name in PAIRED:
        return _pairs(name, value or ())
    if name == "classes" and isinstance(value, Mapping):
        return tuple(f"{key} {text}" for key, text in _pairs(name, value))
    if name == "classes" and not isinstance(value, str):
        return tuple(_name(name, each) for each in value)
    return tuple(map(plain_value, value)) if name.endswith("_values") else plain_value(value)


def _pairs(option: str, given: Any) -> tuple[tuple[str, Any], ...]:
    pairs = list(given.items() if isinstance(given, Mapping) else given)
    if any(not isinstance(pair, list | tuple) or len(pair) != 2 for pair in pairs):
        raise WorkbenchError(
            f"{option} takes pairs of names, as in {{'a': 'b'}}, or a=b,c=d in a flag."
        )
    if option == "views":
        return _groups(pairs)
    return tuple({_name(option, key): _name(option, text) for key, text in pairs}.items())


def _groups(pairs: list[Any]) -> tuple[tuple[str, tuple[str, ...]], ...]:
    groups = {}
    for key, given in pairs:
        is_many = isinstance(given, Iterable) and not isinstance(given, str)
        name, patterns = _name("views", key), list(given) if is_many else [given]
        if not any(map(one_line, patterns)):
            raise WorkbenchError(f"views: the view {name!r} has no columns.")
        if name in groups:
            raise WorkbenchError(f"views: {name!r} is there twice. List its columns together.")
        if "," in name:  # kernels are listed with commas
            raise WorkbenchError(f"views: a view's name can't have a comma, as {name!r} has.")
        groups[name] = tuple(_name("views", each) for each in patterns)
    return tuple(groups.items())


def _name(option: str, value: Any) -> str:
    if not isinstance(plain_value(value), str | int) or not one_line(value):
        raise WorkbenchError(f"{option} has an entry that is empty, or is not a name.")
    return one_line(value)


DEFAULT_OPTIONS = ReadOptions()

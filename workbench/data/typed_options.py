"""The readers' options as they are typed, on a command line or in a form."""

from collections.abc import Mapping
from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.data.options import DEFAULT_OPTIONS, ReadOptions

TYPED_OPTIONS: dict[str, tuple[type, str]] = {
    "ignore_values": (str, "Mask values or #rrggbb colours that mean unlabelled, or none."),
    "background_values": (str, "Mask values or colours that show none of the classes."),
    "values_as_instances": (bool, "Read each mask value as one object."),
    "ignore_instances": (bool, "Leave a folder instances/ beside the masks unread."),
    "label_column": (str, "The column or array that holds the labels."),
    "decimal": (str, "A table's decimal mark."),
    "encoding": (str, "Of tables and lists. UTF-8 by default."),
    "max_pixels": (int, "Raise the limit on an image's size."),
    "max_classes": (int, "Raise the limit on classes."),
    "max_items": (int, "Raise the limit on items."),
}
"""Each option's type and help."""


_NO_VALUES = "none"


def given_read_options(typed: Mapping[str, Any]) -> ReadOptions:
    """Read the options from a command line, a form or an address.

    Parameters
    ----------
    typed : mapping
        Text, or values of the option's own type. Lists have commas. Other names, and values that
        are None, are passed over.

    Returns
    -------
    ReadOptions

    Raises
    ------
    WorkbenchError
        If a value is not of its option's type.
    """
    given = {name: typed[name] for name in TYPED_OPTIONS if typed.get(name) is not None}
    return ReadOptions(**{name: _value(name, str(text)) for name, text in given.items()})


def typed_read_options(options: ReadOptions) -> dict[str, Any]:
    """The inverse of `given_read_options`.

    Parameters
    ----------
    options : ReadOptions

    Returns
    -------
    dict
        Those that aren't defaults, with lists as text.
    """
    return {
        name: ",".join(map(str, value)) or _NO_VALUES if isinstance(value, tuple) else value
        for name in TYPED_OPTIONS
        if (value := getattr(options, name)) != getattr(DEFAULT_OPTIONS, name)
    }


def _value(name: str, text: str) -> Any:
    kind, word = TYPED_OPTIONS[name][0], text.strip().lower()
    if name.endswith("_values"):
        values = [] if word == _NO_VALUES else filter(None, map(str.strip, text.split(",")))
        return tuple(int(each) if each.isdecimal() else each for each in values)
    if kind is bool:
        if word not in ("true", "false"):
            raise WorkbenchError(f"{name} must be true or false, not {text!r}.")
        return word == "true"
    if kind is int and not word.removeprefix("-").isdecimal():
        raise WorkbenchError(f"{name} must be a whole number, not {text!r}.")
    return kind(text)

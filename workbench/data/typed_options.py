"""The readers' options as they are typed: on a command line, in a form or in a YAML file."""

import json
import re
import shlex
from collections.abc import Mapping
from typing import Any

from workbench.base.errors import OptionNeeded, WorkbenchError
from workbench.base.yaml_document import texts
from workbench.data.options import DEFAULT_OPTIONS, PAIRED, ROLE_NAMES, ReadOptions, amended

TYPED_OPTIONS: dict[str, tuple[type, str]] = {
    "images": (str, "The photographs' folder, or a pattern such as '*_rgb.png'."),
    "masks": (str, "The masks' folder, or a pattern such as '*_labelIds.png'."),
    "classes": (str, "A class list's file, or the names in the order of their values, or none."),
    "rename": (str, "New names, as in 1=cat,2=dog. The names background and void are special."),
    "ignore_values": (str, "Mask values or #rrggbb colours that mean unlabelled, or none."),
    "background_values": (str, "Mask values or colours that show none of the classes."),
    "threshold": (int, "Read masks as black and white: white from this grey level up."),
    "values_as_instances": (bool, "Read each mask value as one object."),
    "ignore_instances": (bool, "Leave the maps of instances beside the masks unread."),
    "label_column": (str, "The column or array that holds the labels, or first, or last."),
    "columns": (str, f"Columns' roles, as in age=unused,donor=group: {', '.join(ROLE_NAMES)}."),
    "views": (str, "Group a table's columns into views, as in genes=ENSG*,body=age,height:weight."),
    "header": (bool, "Whether a first row that could be data names the columns."),
    "transpose": (bool, "Read tables that have a column for each sample."),
    "decimal": (str, "A table's decimal mark."),
    "encoding": (str, "Of tables and lists. UTF-8 by default."),
    "layout": (str, "The reader to use where several fit, such as class_folders or yolo."),
    "skip_incomplete": (bool, "Leave out items that lack a label, a mask or a view."),
    "ignore_split": (bool, "Draw a split, although the files give one."),
    "as_first_release": (bool, "Read as the first release did, for the runs that it saved."),
    "max_pixels": (int, "Raise the limit on an image's size."),
    "max_classes": (int, "Raise the limit on classes."),
    "max_items": (int, "Raise the limit on items."),
}
"""Each option's type and help."""

Choices = Mapping[str, dict[str, Any]]
"""Ways to read some files: each one's title, and the options that it sets."""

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
    options = DEFAULT_OPTIONS
    for name in TYPED_OPTIONS:
        given = typed.get(name)
        for text in given if isinstance(given, list | tuple) else [given]:  # a repeated flag
            if text is not None:
                checked = ReadOptions(**{name: _value(name, str(text))})
                options = amended(options, {name: getattr(checked, name)})
    return options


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
        name: _text(name, value) if isinstance(value, tuple) else value
        for name in TYPED_OPTIONS
        if (value := getattr(options, name)) != getattr(DEFAULT_OPTIONS, name)
    }


def written_read_options(written: Mapping[str, Any]) -> ReadOptions:
    """The options in a YAML file, whose values are text, lists of it or mappings of it."""
    return ReadOptions(**{name: _written_value(name, value) for name, value in written.items()})


def flags(options: Mapping[str, Any]) -> str:
    """Some fields of `ReadOptions`, as they are typed on a command line."""
    checked, words = ReadOptions(**options), []
    for name in options:
        value, flag = getattr(checked, name), name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            text = _text(name, value) if isinstance(value, tuple) else str(value)
            # Double quotes suit every shell, Windows' too, unless the text could be expanded.
            is_plain = shlex.quote(text) == text or re.search(r'["$`!\\]', text)
            words += [f"--{flag}", shlex.quote(text) if is_plain else f'"{text}"']
    return " ".join(words)


def question(cause: str, choices: Choices) -> OptionNeeded:
    """A refusal that lists the flags which settle it, one way on each line."""
    ways = "".join(f"\n  {title}: {flags(options)}" for title, options in choices.items())
    fields = ", ".join(dict.fromkeys(name for options in choices.values() for name in options))
    advice = f"{ways}\n  In Python, set the same in ReadOptions: {fields}."
    return OptionNeeded(cause, advice if choices else "", choices)


def _text(name: str, values: tuple[Any, ...]) -> str:
    """With commas, or as JSON where a name holds what would be taken for punctuation."""
    parts = [part for value in values for part in (value if name in PAIRED else [value])]
    if name == "views":
        parts = [part for view, patterns in values for part in (view, *patterns)]
    if any(re.search(r"[,=]|^[\[{ ]| $", str(part)) for part in parts):
        return json.dumps(dict(values) if name in PAIRED else values, ensure_ascii=False)
    if name == "views":
        values = tuple((view, ",".join(patterns)) for view, patterns in values)
    entries = map("=".join, values) if name in PAIRED else map(str, values)
    return ",".join(entries) or _NO_VALUES


def _value(name: str, text: str) -> Any:
    kind, word = TYPED_OPTIONS[name][0], text.strip().lower()
    if name.endswith("_values"):
        values = [] if word == _NO_VALUES else filter(None, map(str.strip, text.split(",")))
        return tuple(int(each) if each.isdecimal() else each for each in values)
    if name in (*PAIRED, "classes") and word.startswith(('{"', '["')):
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise WorkbenchError(f"{name} starts as JSON does, but is broken ({error}).") from None
    if name == "views":
        return _groups(text)
    if name in PAIRED:
        return [entry.split("=") for entry in text.split(",") if entry.strip()]
    if kind is bool:
        if word not in ("true", "false"):
            raise WorkbenchError(f"{name} must be true or false, not {text!r}.")
        return word == "true"
    if kind is int and not word.removeprefix("-").isdecimal():
        raise WorkbenchError(f"{name} must be a whole number, not {text!r}.")
    return kind(text)


def _groups(text: str) -> list[tuple[str, list[str]]]:
    """An entry without = is one more column of the view before it."""
    groups: list[tuple[str, list[str]]] = []
    for entry in filter(str.strip, text.split(",")):
        view, starts, pattern = entry.rpartition("=")
        if not starts and not groups:
            raise WorkbenchError("views takes names with their columns, as in a=x*,b=age,height.")
        groups += [(view, [])] if starts else []
        groups[-1][1].append(pattern)
    return groups


def _written_value(name: str, value: Any) -> Any:
    if name.endswith("_values"):
        values = [] if value == [] else texts(value, name)
        if None in values:
            raise WorkbenchError(f'{name} has no value. Quote colours, as in "#ff0000".')
        return _value(name, ",".join(values))
    if name in (*PAIRED, "classes") and isinstance(value, dict | list):
        return value
    if not isinstance(value, str):
        raise WorkbenchError(f"{name} takes one value.")
    return _value(name, value)

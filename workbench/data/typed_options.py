"""The readers' options as they are typed, on a command line or in a form."""

from collections.abc import Mapping
from typing import Any

from workbench.data.options import ReadOptions

TYPED_OPTIONS: dict[str, tuple[type, str]] = {
    "ignore_values": (str, "Mask values or #rrggbb colours that mean unlabelled, with commas."),
    "background_values": (str, "Mask values or colours that show none of the classes."),
    "values_as_instances": (bool, "Read each mask value as one object."),
    "label_column": (str, "The column or array that holds the labels."),
    "decimal": (str, "A table's decimal mark."),
    "encoding": (str, "Of tables and lists. UTF-8 by default."),
    "max_pixels": (int, "Raise the limit on an image's size."),
    "max_classes": (int, "Raise the limit on classes."),
    "max_items": (int, "Raise the limit on items."),
}
"""Each option's type and help."""


def given_read_options(typed: Mapping[str, Any]) -> ReadOptions:
    """Other names, and values that are None, are passed over."""
    given = {name: typed[name] for name in TYPED_OPTIONS if typed.get(name) is not None}
    for name in given.keys() & {"ignore_values", "background_values"}:
        values = filter(None, map(str.strip, given[name].split(",")))
        given[name] = tuple(int(each) if each.isdecimal() else each for each in values)
    return ReadOptions(**given)

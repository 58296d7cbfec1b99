"""The form of all the reading options, under plain titles."""

from typing import Any

from markupsafe import Markup

from workbench.data import ReadOptions
from workbench.data.typed_options import TYPED_OPTIONS, given_read_options, typed_read_options
from workbench.ui.markup import button, tag
from workbench.ui.sidebar.fields import field

_TITLES = {
    "images": "Photographs",
    "masks": "Masks",
    "classes": "Class list",
    "rename": "New class names",
    "ignore_values": "Unlabelled values",
    "background_values": "Background values",
    "threshold": "White from level",
    "values_as_instances": "Each value is an object",
    "ignore_instances": "Skip instance maps",
    "label_column": "Label column",
    "columns": "Columns' roles",
    "views": "Groups of columns",
    "header": "First row has names",
    "transpose": "Samples are columns",
    "decimal": "Decimal mark",
    "encoding": "Text encoding",
    "layout": "Layout",
    "skip_incomplete": "Skip incomplete items",
    "ignore_split": "Draw a new split",
    "as_first_release": "As the first release",
    "max_pixels": "Most pixels",
    "max_classes": "Most classes",
    "max_items": "Most items",
}
_UNSET = "auto"


def options_form(options: ReadOptions, is_confined: bool) -> Markup:
    """The action "option" gets a name and a value for `with_option`, and "reset" gets nothing."""
    typed = typed_read_options(options)

    def is_offered(name: str) -> bool:
        return name != "as_first_release" and not (is_confined and name.startswith("max_"))

    fields = [_field(n, typed.get(n)) for n in TYPED_OPTIONS if n in typed or is_offered(n)]
    summary = tag("summary", "Reading options", f" ({len(typed)} set)" * bool(typed))
    reset = button("Undo all corrections", "reset", disabled=not typed)
    return tag("details", summary, tag("div.options", fields), tag("div.line", reset))


def with_option(options: ReadOptions, name: str, value: Any) -> ReadOptions:
    """The options, with one of them as its field gives it. An empty field unsets it."""
    given = value if value and value != _UNSET else None
    return given_read_options(typed_read_options(options) | {name: given})


def _field(name: str, value: Any) -> Markup:
    kind, help = TYPED_OPTIONS[name]
    about = name, _TITLES[name], f"{name}: {help}"
    if name == "header":  # unset is not the same as false
        chosen = _UNSET if value is None else str(value).lower()
        return field("option", *about, chosen, (_UNSET, "true", "false"))
    return field("option", *about, bool(value) if kind is bool else value)

"""One line of a form."""

from typing import Any

from markupsafe import Markup

from workbench.ui.markup import select, tag


def field(
    action: str, name: str, title: str, help: str, value: Any, choices: tuple[str, ...] = ()
) -> Markup:
    """A list, a tick box or a text box, by the value's kind. `action` gets the name and value."""
    if choices:
        control = select(action, {each: each for each in choices}, value, name=name)
    elif isinstance(value, bool):
        control = tag("input.switch", type="checkbox", name=name, data_change=action, checked=value)
    else:
        text = "" if value is None else str(value).removesuffix(".0" * isinstance(value, float))
        control = tag(
            "input", type="text", name=name, data_change=action, value=text, placeholder="auto"
        )
    return tag("label.field", tag("span.clipped", title), control, title=help)

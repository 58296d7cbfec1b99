"""The small print below a table."""

from collections.abc import Iterable

from markupsafe import Markup

from workbench.ui.markup import tag


def notes(note: str, warnings: Iterable[str]) -> Markup:
    """The warnings, and then how the scores were made."""
    lines = [tag("p", tag("b", "Warning: "), each) for each in warnings]
    look = "margin-top:6px;font-size:11.5px;max-height:150px;overflow:auto"
    return tag("div", lines, tag("p.muted", note), style=look)

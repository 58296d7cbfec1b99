"""What the lists of items and of regions share: filters, pages, and details drawn later."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, ClassVar

import numpy as np
from markupsafe import Markup

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.palette import class_colours
from workbench.persistence.projects import Project
from workbench.ui.markup import button, select, swatch, tag

Details = dict[Hashable, Callable[[], Any]]
"""Pictures and the like, each under a key, with the slow work that makes it."""
_DETAILS_KEPT = 400
_SIDES = ("training", "validation", "test", "unused")


class Listing:
    """One page of a list whose order never changes while the visitor works through it."""

    page_size: ClassVar[int]

    def __init__(self, project: Project, author: str) -> None:
        self.project, self.author = project, author
        self.side: str | None = None
        self.label: int | None = None
        self.page = 0
        self.details: dict[Hashable, Any] = {}

    def actions(self) -> dict[str, Callable[..., object]]:
        """Those that change no label."""
        return {
            "side": lambda side: self.narrow(side=side),
            "label": lambda label: self.narrow(label=label),
            "page": lambda page: self.narrow(page=max(int(page), 0)),
        }

    def narrow(self, **choices: Any) -> None:
        """Set some filters, and go back to the first page."""
        vars(self).update({"page": 0} | choices)

    def note(self, details: dict[Hashable, Any]) -> None:
        """Keep details that have been worked out, in place of the oldest."""
        self.details = dict([*self.details.items(), *details.items()][-_DETAILS_KEPT:])

    def matching(self, sides: Array | None, labels: Array) -> Array:
        """Which entries pass the filters."""
        passes = np.ones(len(labels), bool) if self.label is None else labels == self.label
        return passes if self.side is None or sides is None else passes & (sides == self.side)

    def paged(self, entries: Array) -> tuple[list[int], Markup]:
        """The entries on this page, and the buttons that turn it."""
        size, count = self.page_size, len(entries)
        self.page = page = min(self.page, max(count - 1, 0) // size)
        shown, is_last = entries[page * size : (page + 1) * size], (page + 1) * size >= count
        place = f"{page * size + 1:,}–{page * size + len(shown):,} of {count:,}" if count else ""
        return shown.tolist(), tag(
            "div.tools",
            tag("span.caption", place),
            button("‹", "page", page - 1, "quiet", disabled=page == 0, aria_label="Previous page"),
            button("›", "page", page + 1, "quiet", disabled=is_last, aria_label="Next page"),
        )

    def filters(self, sides: Iterable[str], classes: Iterable[str]) -> tuple[Markup, Markup]:
        """The choice of a side, and that of a class."""
        there = set(sides)
        named = {None: "All sides"} | {each: each.capitalize() for each in _SIDES if each in there}
        labels = {None: "All classes"} | by_name(classes)
        return (
            select("side", named, self.side, aria_label="Side", disabled=not there),
            select("label", labels, self.label, aria_label="Labelled as"),
        )

    def class_name(self, label: int) -> Markup:
        """A class with its colour. One past the project's classes is background."""
        classes = self.project.classes
        if not 0 <= label < len(classes):
            return tag("span.class", tag("i.swatch.background"), tag("span.clipped", "background"))
        colour = f"#{bytes(class_colours(classes)[label]).hex()}"
        name = classes[label]
        return tag("span.class", swatch(colour), tag("span.clipped", name), title=name)


def by_name(classes: Iterable[str]) -> dict[Any, str]:
    """Each class's label and name, in alphabetical order."""
    return dict(sorted(enumerate(classes), key=lambda each: each[1].casefold()))


def keep_button(place: int, is_kept: bool) -> Markup:
    """It stays pressed while the label is marked as right."""
    pressed = str(is_kept).lower()
    return button("Keep", "keep", place, "toggle", aria_pressed=pressed, title="The label is right")


def place_in(value: object, count: int) -> int:
    """An index that a page has sent."""
    if not isinstance(value, int) or not 0 <= value < count:
        raise WorkbenchError("That is no longer in the list.")
    return value

"""What the Data and Label pages' walks through folders share. A click sends "enter" a path."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from markupsafe import Markup

from workbench.base.errors import WorkbenchError
from workbench.data.names import natural_order, plain
from workbench.ui.access import Access
from workbench.ui.markup import button, tag

MOST_LISTED = 300
UNLISTABLE = "This folder cannot be listed."


def place_chips(places: dict[Path, str]) -> list[Markup]:
    """A button for each folder in which a walk can start."""
    return [
        button(title, "enter", str(path), "chip", title=plain(str(path)))
        for path, title in places.items()
    ]


def folder_heading(access: Access, folder: Path) -> tuple[Markup, Markup]:
    """A button that goes up, as far as the visitor may read, and the folder's name."""
    may_go_up = False
    with suppress(WorkbenchError):
        may_go_up = access.to_read(folder.parent) != folder
    return (
        button("↑", "enter", str(folder.parent), aria_label="Up", disabled=not may_go_up),
        tag("b.clipped", plain(folder.name or str(folder)), title=plain(str(folder))),
    )


def by_name(paths: Iterable[Path]) -> list[Path]:
    """In the order of a file manager."""
    return sorted(paths, key=lambda path: natural_order(path.name.lower()))

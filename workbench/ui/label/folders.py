"""A walk through the folders that a visitor may read, to one with photographs."""

from contextlib import suppress
from pathlib import Path

from markupsafe import Markup

from workbench.base.errors import WorkbenchError
from workbench.data.names import counted, natural_order, plain
from workbench.data.reading import Reading
from workbench.ui.access import Access
from workbench.ui.markup import button, tag

_MOST_LISTED = 300


def folder_list(access: Access, folder: Path | None) -> list[Markup]:
    """The starting places, and what `folder` holds. A click sends the action "enter" a path."""
    places = [
        button(title, "enter", str(path), "chip", title=plain(str(path)))
        for path, title in access.places().items()
    ]
    if folder is None:
        return [tag("div.chips", places)]
    reading = Reading(folder.name, access.reading_options())
    inner = sorted(reading.folders(folder), key=lambda path: natural_order(path.name.lower()))
    rows = [button(plain(path.name), "enter", str(path)) for path in inner[:_MOST_LISTED]]
    if len(inner) > len(rows):
        rows.append(tag("p.muted", f"{len(inner) - len(rows):,} more"))
    empty = "This folder cannot be listed." if reading.problems else "No folders in here."
    may_go_up = False
    with suppress(WorkbenchError):
        may_go_up = access.to_read(folder.parent) != folder
    count = len(reading.images(folder))
    line = (
        button("↑", "enter", str(folder.parent), aria_label="Up", disabled=not may_go_up),
        tag("b.clipped", plain(folder.name or str(folder)), title=plain(str(folder))),
        bool(count) and tag("span.muted", counted(count, "photograph")),
        tag("div.tools", places),
    )
    return [tag("div.line", line), tag("div.listing", rows or tag("p.muted", empty))]

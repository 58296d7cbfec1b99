"""A walk through the folders that a visitor may read, to one with photographs."""

from pathlib import Path

from markupsafe import Markup

from workbench.data.names import counted, plain
from workbench.data.reading import Reading
from workbench.ui.access import Access
from workbench.ui.folders import MOST_LISTED, UNLISTABLE, by_name, folder_heading, place_chips
from workbench.ui.markup import button, tag


def folder_list(access: Access, folder: Path | None) -> list[Markup]:
    """The starting places, and what `folder` holds. A click sends the action "enter" a path."""
    places = place_chips(access.places())
    if folder is None:
        return [tag("div.chips", places)]
    reading = Reading(folder.name, access.reading_options())
    inner = by_name(reading.folders(folder))
    rows = [button(plain(path.name), "enter", str(path)) for path in inner[:MOST_LISTED]]
    if len(inner) > len(rows):
        rows.append(tag("p.muted", f"{len(inner) - len(rows):,} more"))
    empty = UNLISTABLE if reading.problems else "No folders in here."
    count = len(reading.images(folder))
    line = (
        folder_heading(access, folder),
        bool(count) and tag("span.muted", counted(count, "photograph")),
        tag("div.tools", places),
    )
    return [tag("div.line", line), tag("div.listing", rows or tag("p.muted", empty))]

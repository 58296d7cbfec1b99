"""`workbench fetch`."""

from typing import Annotated

import typer

from workbench.base.errors import WorkbenchError
from workbench.commands.terminal import progress_bar, say
from workbench.data import available_datasets, fetch_dataset, manifest_entry


def fetch(
    name: Annotated[str | None, typer.Argument(help="Leave it out to list the sets.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Accept the terms unasked.")] = False,
) -> None:
    """Show a data set's terms, then download, verify and unpack it."""
    if name is None:
        listed = available_datasets()
        width = max(len(each.name) for each in listed)
        for each in listed:
            say(f"{each.name:<{width}}  {'present' if each.present else '-':<9}{each.title}")
        return
    entry = manifest_entry(name)
    say(f"{entry.title}\nTerms: {entry.terms}\nCite: {entry.citation}")
    try:
        accepted = yes or typer.confirm("Download it under these terms?")
    except typer.Abort:
        accepted = False
    if not accepted:
        raise WorkbenchError("Nothing was downloaded. Pass --yes to accept the terms.")
    with progress_bar() as progress:
        folder = fetch_dataset(name, progress)
    say(f"It is in {folder}")

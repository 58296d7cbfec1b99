"""`workbench inspect`."""

import json
from typing import Annotated, Any

import typer

from workbench.commands.options import Data, with_read_options
from workbench.commands.terminal import complain, progress_bar, say, warn
from workbench.data import inspect_dataset
from workbench.data.typed_options import given_read_options


@with_read_options
def inspect(
    data: Data,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    **flags: Any,
) -> None:
    """Report what a data set holds, and every problem with it."""
    with progress_bar() as progress:
        report = inspect_dataset(data, given_read_options(flags), progress)
    if as_json:
        print(json.dumps(report.to_json(), indent=1))
    elif report.format is not None:
        say(f"{report.format}, for {report.task}: {report.items:,} items")
        say(report.split or "No split can be made.")
        for name in report.classes:
            say(f"{report.objects.get(name, 0):>8,}  {name}")
    for warning in report.warnings:
        warn(warning)
    for problem in report.problems:
        complain(problem)
    if report.problems:
        raise typer.Exit(2)

"""`workbench inspect`."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from workbench.commands.options import DataOrImages, given_data, with_read_options
from workbench.commands.terminal import complain, progress_bar, say, warn
from workbench.data import Report, inspect_dataset
from workbench.data.description import keep_description
from workbench.data.loading import located
from workbench.data.names import some
from workbench.data.typed_options import given_read_options


@with_read_options
def inspect(
    data: DataOrImages = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    save: Annotated[
        Path | None, typer.Option(help="A new YAML file that opens the data with these options.")
    ] = None,
    **flags: Any,
) -> None:
    """Report how a data set is understood, and every problem with it."""
    data, options = given_data(data, flags), given_read_options(flags)
    with progress_bar() as progress:
        report = inspect_dataset(data, options, progress)
    if as_json:
        print(json.dumps(report.to_json(), indent=1))
    else:
        for line in _lines(report):
            say(line)
    for warning in report.warnings:
        warn(warning)
    for problem in report.problems:
        complain(problem)
    if report.problems:
        raise typer.Exit(2)
    if save is not None:
        keep_description(save, *located(data, options))
        if not as_json:
            say(f"Written to {save}")


def _lines(report: Report) -> Iterator[str]:
    if report.format is not None:
        yield f"{report.format}, for {report.task}: {report.items:,} items"
        yield report.split or "No split can be made."
        yield from report.notes
        yield from _class_lines(report)
    roles: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for column in report.columns:
        roles[column.view or column.table][column.role].append(column.name)
    for table in dict.fromkeys([*roles, *report.views]):
        yield f"{table}: {report.views[table]}" if table in report.views else f"{table}:"
        yield from (f"{role:>10}  {some(names, 8)}" for role, names in roles[table].items())


def _class_lines(report: Report) -> Iterator[str]:
    """Each class's count, and then its colour, its share of the pixels and its mask values."""
    yield from (f"{report.objects.get(name, 0):>8,}  {name}" for name in report.classes)
    yield "Legend:"
    values: dict[str, list[str]] = {name: [] for name in (*report.classes, *report.pixels)}
    for entry in report.legend:
        values.setdefault(entry.name, []).extend(entry.values)
    colours = {entry.name: entry.colour for entry in report.legend}
    for name, own in values.items():
        share = f": {report.pixels.get(name, 0):.1%} of pixels" * bool(report.pixels)
        yield f"{colours.get(name) or '':>8}  {name}{share}{f', painted {some(own)}' * bool(own)}"

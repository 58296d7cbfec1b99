"""The `workbench` command."""

import io
import sys

import typer

from workbench.base.errors import WorkbenchError
from workbench.commands import (
    ablate,
    app,
    fetch,
    inspect,
    labelling,
    predict,
    reproduce,
    tasks,
    validation,
)
from workbench.commands.terminal import complain

cli = typer.Typer(
    help="Multiple kernel learning and metric learning on images.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    app.app,
    tasks.localize,
    tasks.classify,
    predict.predict,
    labelling.label,
    labelling.export_labels,
    labelling.doubts,
    ablate.ablate,
    validation.leaderboard,
    reproduce.reproduce,
    inspect.inspect,
    fetch.fetch,
):
    cli.command()(command)


def main() -> None:
    """Run the command in `sys.argv`. A user's mistake gives a message and exit status 2."""
    # As Python does for stderr: what the encoding lacks is escaped, never fatal or dropped.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        cli()
    except (WorkbenchError, OSError) as error:
        complain(str(error))
        sys.exit(2)


if __name__ == "__main__":
    main()

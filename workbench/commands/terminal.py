"""Progress, messages and tables in a terminal. Nothing printed is read as markup."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich import progress as bars
from rich.console import Console

from workbench.base.progress import Progress

if TYPE_CHECKING:
    from pandas import DataFrame

_out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
_err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def say(text: str) -> None:
    """Print a line to standard output."""
    _out.print(text)


def warn(text: str) -> None:
    """Print a warning to standard error."""
    _err.print(f"Warning: {text}", style="yellow")


def complain(text: str) -> None:
    """Print an error to standard error."""
    _err.print(f"Error: {text}", style="red")


def show_table(table: "DataFrame", index: bool = True, missing: str = "NaN") -> None:
    """Print a table, with its numbers to three decimal places."""
    say(table.to_string(index=index, float_format="{:.3f}".format, na_rep=missing))


@contextmanager
def progress_bar(brief: bool = False) -> Iterator[Progress]:
    """A bar for the current stage. Where output is not a terminal, a line for each stage.

    If `brief`, stages that are the same up to a colon share one line.
    """
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
    )
    seen: set[str] = set()
    with bars.Progress(*columns, console=_err, transient=True, disable=not _err.is_terminal) as bar:
        task = bar.add_task("Starting", total=1.001)

        def report(stage: str, fraction: float) -> None:
            bar.update(task, description=stage, completed=fraction)
            stage = stage.partition(":")[0] if brief else stage
            if not _err.is_terminal and stage not in seen:
                seen.add(stage)
                _err.print(f"{stage}...")

        yield report

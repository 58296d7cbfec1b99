"""`workbench ablate`."""

import os
import warnings
from pathlib import Path
from typing import Annotated, Any

import typer

from workbench.base.errors import WorkbenchError
from workbench.commands.options import (
    CV_HELP,
    given_settings,
    with_read_options,
    with_settings,
)
from workbench.commands.output import claimed
from workbench.commands.terminal import progress_bar, say, show_table, warn
from workbench.data.typed_options import given_read_options

_MOST_ROWS_SHOWN = 64


@with_read_options
@with_settings()
def ablate(
    data: Annotated[str, typer.Argument(help="A data set's name or path, or a sweep's YAML file.")],
    out: Annotated[
        Path | None, typer.Option(help="A folder for the tables and the report.")
    ] = None,
    players: Annotated[
        str | None,
        typer.Option(help="What to switch on and off: groups (the default), kernels, or names."),
    ] = None,
    budget: Annotated[
        int | None, typer.Option(help="With more subsets than this (256), sample them.", min=1)
    ] = None,
    preset: Annotated[str | None, typer.Option(help="default or paper.")] = None,
    scheduler: Annotated[str | None, typer.Option(help="A Dask scheduler, for a sweep.")] = None,
    cv: Annotated[str | None, typer.Option(help=CV_HELP, metavar="FOLDS")] = None,
    **flags: Any,
) -> None:
    """Retrain on all subsets of the cues to see what each contributes, or run a sweep."""
    own = {"players": players, "budget": budget, "preset": preset, "cv": cv}
    if Path(data).suffix.lower() not in (".yaml", ".yml"):
        if scheduler is not None:
            raise WorkbenchError(
                "--scheduler runs a sweep. Give a .yaml file in place of the data."
            )
        _ablate(data, out, {name: value for name, value in own.items() if value is not None}, flags)
    elif given := [name for name, value in (own | flags).items() if value is not None]:
        flag = given[0].replace("_", "-")
        raise WorkbenchError(f"A sweep takes its settings from its file, so leave out --{flag}.")
    elif out is None:
        raise WorkbenchError("A sweep needs --out, the folder that keeps its rows.")
    else:
        _sweep(data, out, scheduler)


def _ablate(data: str, out: Path | None, own: dict[str, Any], flags: dict[str, Any]) -> None:
    from workbench.base.output.kinds import DOCUMENT
    from workbench.experiments import ablation
    from workbench.export.documents import document_of
    from workbench.study import Study

    study = Study(data, given_read_options(flags))
    settings = study.settings(preset=own.pop("preset", "default"), **given_settings(flags))
    if "players" not in own and flags["kernels"] is not None:
        own["players"] = flags["kernels"]  # as typed: `sift,ssim,color,phog` is four, `app` one
    with claimed(out, DOCUMENT, data) as output:
        with progress_bar() as progress:
            found = ablation.ablate(study, settings, progress=progress, **own)
        for warning in found.folds.warnings if found.folds else ():
            warn(warning)
        say(found.split)
        if len(found.subsets) <= _MOST_ROWS_SHOWN:
            show_table(found.table())
        say(f"\nEffects on {found.primary_metric}, with paired 95% intervals. {found.note}")
        show_table(found.importance())
        if output is not None:
            output.write(document_of(found).files())


def _sweep(file: str, out: Path, scheduler: str | None) -> None:
    from workbench.experiments.sweeps import run_sweep
    from workbench.experiments.sweeps.table import table_in

    try:
        with progress_bar() as progress, warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: warn(str(message))
            table = run_sweep(file, out, scheduler=scheduler, progress=progress)
    except KeyboardInterrupt:
        warn("Stopped. The finished runs are kept, and the same command resumes.")
        os._exit(130)  # an ordinary exit would wait for the threads to leave their solvers
    if len(table) <= _MOST_ROWS_SHOWN:
        show_table(table.drop(columns=["seconds", "error", "run"]), index=False)
    failures = table["error"][table["error"] != ""]
    for message, count in failures.value_counts().items():
        warn(f"{count:,} of {len(table):,} runs failed: {message}")
    say(f"Written to {table_in(out.expanduser())}")
    if len(failures):
        raise typer.Exit(1)

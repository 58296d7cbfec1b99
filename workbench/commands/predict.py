"""`workbench predict`."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.commands.terminal import complain, progress_bar, say, warn
from workbench.data.names import counted


def predict(
    run_dir: Annotated[
        Path, typer.Argument(help="A saved run: the --out of localize or classify.")
    ],
    images: Annotated[list[Path], typer.Argument(help="Photographs, or folders of them.")],
    out: Annotated[Path, typer.Option(help="A folder for the predictions.")],
) -> None:
    """Label new photographs with a saved run."""
    from workbench.persistence.batch import predict_files
    from workbench.persistence.saved import load_run

    run = load_run(run_dir)
    for warning in run.warnings:
        warn(warning)
    with progress_bar() as progress:
        count, problems = predict_files(run, images, out, progress)
    if count:
        say(f"Labelled {counted(count, 'photograph')}. Written to {out}")
    for problem in problems:
        complain(problem)
    if problems:
        raise typer.Exit(2)

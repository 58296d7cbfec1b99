"""`workbench reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.commands.terminal import progress_bar, say, show_table, warn

_ONLY = (
    "Experiments (II to VIII, smoothing, fig3, fig5, fig8, fig11, fig14, inria) or data sets, "
    "with commas. V,VI,msrc is two tables on one set."
)


def reproduce(
    out: Annotated[
        Path, typer.Option(help="A folder for the report. The runs that it holds are reused.")
    ] = Path("reproduction"),
    only: Annotated[str, typer.Option(help=_ONLY, show_default=False)] = "",
    seed: Annotated[int, typer.Option(help="Seeds the splits and the vocabularies.", min=0)] = 0,
) -> None:
    """Rerun both papers' experiments on the data sets that are present, and write a report."""
    from workbench.reproduce import reproduce as rerun
    from workbench.reproduce import write_report

    with progress_bar() as progress:
        done = rerun(out, only, seed=seed, progress=progress)
    report = write_report(done, out)
    for benchmark, reason in done.absent.items():
        warn(f"{benchmark.title} was left out. {reason}")
    for message in dict.fromkeys(done.failures.values()):
        warn(f"A run failed: {message}")
    claims = done.claims().dropna(subset="score")
    if len(claims):
        verdicts = claims.set_index(["experiment", "data", "claim", "preset"])["verdict"]
        show_table(verdicts.unstack(sort=False).reset_index(), index=False)
    say(f"Written to {report}")
    if done.failures:
        raise typer.Exit(1)

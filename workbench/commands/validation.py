"""`workbench leaderboard`, and what `workbench classify --cv` does."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from workbench.base.errors import WorkbenchError
from workbench.commands.options import (
    CV_HELP,
    Data,
    Preset,
    opened,
    with_read_options,
    with_settings,
)
from workbench.commands.output import claimed
from workbench.commands.terminal import progress_bar, say, show_table, warn
from workbench.study.settings import tunable

if TYPE_CHECKING:
    from workbench.experiments.validation import CrossValidation

_MOST_VALUES_SHOWN = 4


@with_read_options
@with_settings("classify")
def leaderboard(
    data: Data,
    out: Annotated[
        Path | None, typer.Option(help="A folder for the tables and the report.")
    ] = None,
    cv: Annotated[str, typer.Option(help=CV_HELP, metavar="FOLDS")] = "5x3",
    models: Annotated[
        str | None, typer.Option(help="Only these, with commas, beside that of --model.")
    ] = None,
    metric: Annotated[str, typer.Option(help="The score to rank by.")] = "accuracy",
    preset: Preset = "default",
    **flags: Any,
) -> None:
    """Cross-validate every learner beside plain baselines, on the same folds."""
    from workbench.base.output.kinds import LEADERBOARD
    from workbench.experiments import leaderboard as boards
    from workbench.experiments.intervals import known_metric
    from workbench.experiments.leaderboard.board import METRICS
    from workbench.export.documents import document_of

    known_metric(metric, METRICS)
    with claimed(out, LEADERBOARD, data) as output:
        study, settings = opened("classify", data, preset, flags, is_idle_named=False)
        with progress_bar() as progress:
            board = boards.leaderboard(study, settings, cv=cv, models=models, progress=progress)
        for warning in board.warnings:
            warn(warning)
        table = board.table(metric)
        say(f"{board.note}\n\nRanked by {metric}. change is the difference from {board.reference}.")
        show_table(table.drop(columns=["title", "clear", "note"]), missing="-")
        for model, note in table["note"][table["note"] != ""].items():
            say(f"{model}: {note}")
        say(f"\n{board.verdict(metric)}")
        if output is not None:
            output.write(document_of(board, metric).files())


def classify_on_folds(
    data: str, cv: str, out: Path | None, preset: str, tuned: str | None, flags: dict[str, Any]
) -> "CrossValidation":
    """What `--tune` names is chosen within each fold, since a choice made once would leak."""
    from workbench.base.output.kinds import VALIDATION
    from workbench.experiments.validation import cross_validate
    from workbench.export.documents import document_of

    with claimed(out, VALIDATION, data) as output:
        study, settings = opened("classify", data, preset, flags)
        for name in tunable(tuned):
            if idle := settings.why_idle(name, "classify"):
                raise WorkbenchError(f"{idle}, so it can't be tuned.")
        if tuned is not None:
            settings = study.settings(settings, auto_tune=[*settings.auto_tuned, *tunable(tuned)])
        with progress_bar() as progress:
            found = cross_validate(study, settings, cv=cv, progress=progress)
        _show(found)
        if output is not None:
            output.write(document_of(found).files())
    return found


def _show(found: "CrossValidation") -> None:
    for warning in found.warnings:
        warn(warning)
    say(found.note)
    show_table(found.scores(), missing="-")
    if len(weights := found.stability("groups")) > 1:
        say("\nShares of the weight over the folds, and the share of the folds that use each:")
        show_table(weights, missing="-")
    for name, values in found.choices().items():
        counts = values.map(str).value_counts()
        common = [f"{value} in {count}" for value, count in counts.head(_MOST_VALUES_SHOWN).items()]
        others = [f"others in {rest}"] if (rest := counts[_MOST_VALUES_SHOWN:].sum()) else []
        say(f"The folds chose {name}: {'; '.join(common + others)}.")

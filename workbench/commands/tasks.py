"""`workbench localize` and `workbench classify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from workbench.commands.options import (
    CV_HELP,
    Data,
    DataOrImages,
    Preset,
    given_data,
    opened,
    with_read_options,
    with_settings,
)
from workbench.commands.output import claimed
from workbench.commands.terminal import progress_bar, say, show_table, warn
from workbench.commands.validation import classify_on_folds
from workbench.scoring.caveats import caveat_note
from workbench.study.settings import TUNABLE

if TYPE_CHECKING:
    from workbench.experiments.validation import CrossValidation
    from workbench.study.results import Result

Out = Annotated[
    Path | None, typer.Option(help="A folder for the predictions, the scores and the run itself.")
]
Tune = Annotated[
    str | None,
    typer.Option(help=f"Settings to choose by cross-validation: {','.join(TUNABLE)}."),
]


@with_read_options
@with_settings("localize")
def localize(
    data: DataOrImages = None,
    out: Out = None,
    preset: Preset = "default",
    tune: Tune = None,
    **flags: Any,
) -> None:
    """Find and label the objects in scenes."""
    _run("localize", given_data(data, flags), out, preset, tune, flags)


@with_read_options
@with_settings("classify")
def classify(
    data: Data,
    out: Out = None,
    preset: Preset = "default",
    tune: Tune = None,
    cv: Annotated[
        str | None, typer.Option(help=f"{CV_HELP} --out then gets a report.", metavar="FOLDS")
    ] = None,
    top_features: Annotated[
        int | None, typer.Option(help="List this many of each view's most needed columns.", min=1)
    ] = None,
    **flags: Any,
) -> None:
    """Give each image or table row one label."""
    found: Result | CrossValidation
    if cv is None:
        found = _run("classify", data, out, preset, tune, flags)
    else:
        found = classify_on_folds(data, cv, out, preset, tune, flags)
    if top_features is not None:
        _list_features(found, top_features)


def _run(
    task: str, data: str, out: Path | None, preset: str, tuned: str | None, flags: dict[str, Any]
) -> "Result":
    from workbench.base.output.kinds import RUN
    from workbench.persistence.outputs import write_run

    with claimed(out, RUN, data) as output:
        result = _train(task, data, preset, tuned, flags)
        if output is not None:
            write_run(result, output)
    return result


def _list_features(found: "Result | CrossValidation", count: int) -> None:
    from workbench.experiments.features import feature_importance

    with progress_bar() as progress:
        table = feature_importance(found, progress=progress)
    say("\nThe rise in held-out log loss when a column is shuffled, with its 95% interval:")
    show_table(table.groupby("view", sort=False).head(count))


def _train(task: str, data: str, preset: str, tuned: str | None, flags: dict[str, Any]) -> "Result":
    from workbench.experiments.tuning import tune
    from workbench.study.auto_tuning import chosen_values

    study, settings = opened(task, data, preset, flags)
    if tuned is not None:
        with progress_bar() as progress:
            tuning = tune(study, settings, tuned, progress=progress)
        show_table(tuning.table, index=False)
        if tuning.caveats:
            say(caveat_note(tuning.caveats))
        settings = tuning.settings
    with progress_bar() as progress:
        result = study.run(settings, progress=progress)
    for warning in result.warnings:
        warn(warning)
    say(result.samples.split.note)
    if chosen := chosen_values(settings, result.settings):
        say(f"Chosen by cross-validation on the training items: {chosen}.")
    for name, value in result.metrics.items():
        say(f"{name:<21} {value:.3f}")
    if result.caveats:
        say(caveat_note(result.caveats))
    if result.model.convergence is not None:
        say(f"{'duality gap':<22}{result.model.convergence.gap:.2g}")
    return result

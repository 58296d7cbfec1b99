"""`workbench label`, `workbench export-labels` and `workbench doubts`."""

from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

import typer

from workbench.base.errors import WorkbenchError
from workbench.commands.app import Address, Port, Show, serve
from workbench.commands.options import (
    Data,
    Preset,
    given_settings,
    with_read_options,
    with_settings,
)
from workbench.commands.output import claimed
from workbench.commands.terminal import progress_bar, say, show_table, warn
from workbench.data.names import counted
from workbench.data.typed_options import given_read_options, typed_read_options


@with_read_options
def label(
    folder: Annotated[
        str, typer.Argument(help="A folder of photographs, a labelled data set, or a project.")
    ],
    project: Annotated[
        Path | None, typer.Option(help="Where the labels are kept. By default, in projects/.")
    ] = None,
    unlabelled: Annotated[
        bool, typer.Option("--unlabelled", help="Just photographs, whatever the folders suggest.")
    ] = False,
    port: Port = 5006,
    address: Address = "localhost",
    show: Show = True,
    **flags: Any,
) -> None:
    """Paint labels on photographs, or mend those of a data set."""
    from workbench.persistence.projects import open_project

    options = given_read_options(flags)
    opened = open_project(folder, project, options, unlabelled=unlabelled)
    for warning in opened.warnings:
        warn(warning)
    say(f"The labels are kept in {opened.folder}")
    if opened.source.format == "class-folders":
        say("Its subfolders are read as classes. To paint the photographs instead: --unlabelled")
    asked = {"label": folder, "project": str(opened.folder)} | typed_read_options(options)
    asked |= {"unlabelled": "true"} if unlabelled else {}
    query = urlencode(asked, doseq=True, safe=",/", errors="replace")
    serve(str(opened.folder), port, address, show, query)


@with_settings("localize")
def export_labels(
    project: Annotated[Path, typer.Argument(help="A project's folder.")],
    out: Annotated[Path, typer.Option(help="A folder for the labels.")],
    predict: Annotated[
        bool, typer.Option("--predict", help="Train on the labels, and label every other pixel.")
    ] = False,
    **flags: Any,
) -> None:
    """Write a project's labels as masks and COCO, or as a table."""
    from workbench.data.project_folders import is_project
    from workbench.persistence.projects import open_project

    if not is_project(project.expanduser()):
        raise WorkbenchError(
            f"{project} is not a project. `workbench label` says where one is kept."
        )
    opened, given, labeller = open_project(project), given_settings(flags), None
    if given and not predict:
        raise WorkbenchError(f"--{next(iter(given)).replace('_', '-')} is for --predict.")
    for warning in opened.warnings:
        warn(warning)
    with progress_bar() as progress:
        if predict:
            from workbench.study.live import LiveStudy

            live = LiveStudy(opened.scenes())
            labeller = live.labeller(live.settings(**given), progress)
        opened.export(out, predict=labeller, progress=progress)
    say(f"Written to {out}" + ". The unpainted pixels are model-labelled." * predict)


@with_read_options
@with_settings()
def doubts(
    data: Data,
    out: Annotated[Path | None, typer.Option(help="A folder for the whole list.")] = None,
    top: Annotated[int, typer.Option(min=1, help="How many to print.")] = 20,
    preset: Preset = "default",
    **flags: Any,
) -> None:
    """List the labels that a model most doubts, out of fold."""
    from workbench.base.output.kinds import DOUBTS
    from workbench.base.text import spreadsheet_csv
    from workbench.experiments.doubts import doubted_labels
    from workbench.experiments.doubts.findings import FLATTERY
    from workbench.study import Study

    with claimed(out, DOUBTS, data) as output:
        study = Study(data, given_read_options(flags))
        settings = study.settings(preset=preset, **given_settings(flags))
        with progress_bar(brief=True) as progress:
            found = doubted_labels(study, settings, progress=progress)
        for warning in found.warnings:
            warn(warning)
        table = found.table()
        shown = f" These are the first {top:,}." * (len(table) > top)
        say(f"{found.note}\n\nThe model doubts {counted(len(table), 'label')}.{shown}")
        if len(table):
            show_table(table.head(top), index=False)
            say(FLATTERY)
        if caveats := "; ".join(found.caveats):
            say(f"The list is made {caveats}.")
            table = table.assign(caveats=caveats)
        if output is not None:
            output.write({"doubts.csv": spreadsheet_csv(table, index=False).encode()})

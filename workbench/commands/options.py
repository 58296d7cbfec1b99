"""Flags made from the settings and from the readers' options, so that neither is listed twice."""

from collections.abc import Callable
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from workbench.base.errors import WorkbenchError
from workbench.commands.terminal import warn
from workbench.data.options import PAIRED
from workbench.data.typed_options import TYPED_OPTIONS, given_read_options
from workbench.study.learners import LEARNERS
from workbench.study.settings import OPTIONS, Settings, tunable

if TYPE_CHECKING:
    from workbench.study import Study

Command = TypeVar("Command", bound=Callable[..., None])

Data = Annotated[str, typer.Argument(help="A built-in set, a name from the manifest, or a path.")]
DataOrImages = Annotated[
    str | None,
    typer.Argument(help="A built-in set, a name or a path. With --images it may be left out."),
]
Preset = Annotated[str, typer.Option(help="default, or paper for the papers' literal settings.")]

CV_HELP = "Cross-validate: 5 for five stratified folds, or 5x3 to draw them three times."

_READING = "Reading"


def with_settings(task: str | None = None) -> Callable[[Command], Command]:
    """Give a command that takes `**flags` one flag for each setting of a task, or of both."""

    def decorate(command: Command) -> Command:
        flags = []
        for name, option in OPTIONS.items():
            if task is None or option.task in (None, task):
                kind = bool if option.kind is bool else str
                choices = "|".join(LEARNERS if name == "model" else option.choices)
                value = choices or {int: "N", float: "X"}.get(option.kind)
                panel = None if name in ("kernels", "model", "seed", "n_train") else "Settings"
                names = [] if name.islower() else [f"--{name}", f"--{name.lower()}"]
                flag = typer.Option(*names, help=option.help, metavar=value, rich_help_panel=panel)
                flags.append((name, kind, flag))
        return _with_flags(command, flags)

    return decorate


def with_read_options(command: Command) -> Command:
    """Give a command that takes `**flags` the readers' options."""
    flags = [
        (
            name,
            list[str] if name in PAIRED else kind,
            typer.Option(help=help, rich_help_panel=_READING),
        )
        for name, (kind, help) in TYPED_OPTIONS.items()
    ]
    return _with_flags(command, flags)


def given_data(data: str | None, flags: dict[str, Any]) -> str:
    """The command's data, which by default is the folder around that of the photographs."""
    if data is None and flags.get("images") is None:
        raise WorkbenchError("Missing argument DATA: give a data set, or --images and --masks.")
    folder = Path(flags.get("images") or "").expanduser().absolute()
    return str(next(filter(Path.is_dir, folder.parents), folder)) if data is None else data


def given_settings(flags: dict[str, Any]) -> dict[str, Any]:
    """The settings among a command's flags that the user gave a value."""
    return {name: value for name, value in flags.items() if name in OPTIONS and value is not None}


def opened(
    task: str, data: str, preset: str, flags: dict[str, Any], is_idle_named: bool = True
) -> tuple["Study", Settings]:
    """A command's study and settings. A flag that will have no effect gets a warning."""
    from workbench.study import Study

    study = Study(data, given_read_options(flags))
    if study.task != task:
        raise WorkbenchError(f"{data} is a data set for `workbench {study.task}`.")
    given = given_settings(flags)
    settings = study.settings(preset=preset, **given)
    for name in dict.fromkeys([*given, *tunable(given.get("auto_tune"))]):
        if is_idle_named and (idle := settings.why_idle(name, task)):
            warn(f"{idle}.")
    return study, settings


def _with_flags(command: Command, flags: list[tuple[str, Any, Any]]) -> Command:
    declared = signature(command)
    own = [each for each in declared.parameters.values() if each.kind != Parameter.VAR_KEYWORD]
    added = [
        Parameter(
            name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, flag]
        )
        for name, kind, flag in flags
    ]
    command.__signature__ = declared.replace(parameters=own + added)  # type: ignore[attr-defined]
    return command

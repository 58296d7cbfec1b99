"""What a visitor has asked for: data that is still being read, or a study with its settings."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.data import Dataset, ReadOptions
from workbench.study import Settings, Study

Data = str | Path | Dataset | Study


@dataclass(frozen=True)
class Choice:
    """A run to train, and a `complaint` about whatever was asked for but left out."""

    study: Study
    settings: Settings
    preset: str
    complaint: str = ""


@dataclass(frozen=True)
class Labelling:
    """A project for the Label page, as in `State.annotate`."""

    source: str
    folder: str | None = None
    photo: str | None = None
    unlabelled: bool = False
    options: ReadOptions | None = None
    changes: dict[str, Any] | None = None
    """The settings that were asked for. None once the project is open and the state has them."""

    @property
    def project(self) -> tuple[object, ...]:
        """What tells one project from another."""
        return self.source, self.folder, self.unlabelled, self.options or ReadOptions()


@dataclass(frozen=True)
class Opening:
    """Data to read, as in `State.open`, and what has been asked of it meanwhile."""

    source: Data
    base: Settings | None = None
    preset: str | None = None
    options: ReadOptions | None = None
    changes: dict[str, Any] = field(default_factory=dict)
    switches: dict[str, bool] = field(default_factory=dict)

    @property
    def origin(self) -> str | None:
        """The name or path that is being read."""
        return str(self.source) if isinstance(self.source, str | Path) else None

    def changed(self, preset: str | None = None, **changes: Any) -> "Opening":
        """With these arguments of `State.request` too."""
        switches = {} if "kernels" in changes else self.switches
        merged = self.changes | changes
        return replace(self, preset=preset or self.preset, changes=merged, switches=switches)

    def choice_on(self, study: Study) -> Choice:
        """What to train, now that the data is read. Faulty changes are left out."""
        settings, preset, complaints = self.base or study.settings(), "default", []
        try:
            settings = study.settings(self.base, preset=self.preset)
            preset = self.preset or study.nearest_preset(settings)[0]
        except WorkbenchError as error:
            complaints.append(str(error))
        # What a group of kernels stands for depends on the other settings, so it comes last.
        for name in sorted(self.changes, key=lambda name: name == "kernels"):
            try:
                settings = study.settings(settings, **{name: self.changes[name]})
            except WorkbenchError as error:
                complaints.append(str(error))
        for name, on in self.switches.items():
            try:
                study.catalog.select([name])  # also one that is switched off has to exist
                settings = study.settings(settings, kernels=switched(study, settings, name, on))
            except WorkbenchError as error:
                complaints.append(str(error))
        return Choice(study, settings, preset, " ".join(complaints))


def switched(study: Study, settings: Settings, name: str, on: bool) -> list[str]:
    """The kernels after a switch is flipped.

    Parameters
    ----------
    study : Study
    settings : Settings
        Those before the flip.
    name : str
        A group or a single kernel.
    on : bool

    Returns
    -------
    list of str
        For `Study.settings`.
    """
    groups = study.catalog.groups
    meant = groups[name].entries if name in groups else (name,)
    return [each for each in settings.kernels if each not in meant] + [name] * on

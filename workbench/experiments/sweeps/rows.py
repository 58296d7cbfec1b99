"""A sweep's finished runs, each a file named by a hash of its data, settings and release."""

import json
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path

from workbench.base.output.files import write_whole
from workbench.experiments.sweeps.plan import Run
from workbench.experiments.sweeps.work import Outcome
from workbench.study.settings import POSITIONAL, Settings

_CORRECTED = {"descriptors", "calibrate", "deep_model"}
"""Away from their defaults, these give other scores than in the first release."""


def write_row(folder: Path, run: Run, outcome: Outcome) -> None:
    """Keep a finished run in the folder of rows."""
    row = {name: value for name, value in asdict(outcome).items() if value or name != "caveats"}
    write_whole(folder / f"{run.key}.json", json.dumps(row).encode())


def read_row(folder: Path, run: Run) -> Outcome | None:
    """What a run gave, if that is kept and still holds.

    Parameters
    ----------
    folder : Path
        The folder of rows.
    run : Run
        The run.

    Returns
    -------
    Outcome or None
        None if its file is missing or damaged, or its scores have since been corrected.
    """
    return _read(folder / f"{run.key}.json") or _of_first_release(folder, run)


def _of_first_release(folder: Path, run: Run) -> Outcome | None:
    if run.settings.differences(Settings()).keys() - (set(POSITIONAL) - _CORRECTED):
        return None
    found = _read(folder / f"{sha256(run.json_with(POSITIONAL).encode()).hexdigest()[:32]}.json")
    return None if found is None or "ap" in found.metrics else found  # AP broke ties by order


def _read(path: Path) -> Outcome | None:
    try:
        return Outcome(**json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return None

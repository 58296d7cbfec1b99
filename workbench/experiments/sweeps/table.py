"""A sweep's table: the cells that name a run, its metrics, `seconds`, `error` and `run`."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.base.errors import WorkbenchError
from workbench.data import ReadOptions
from workbench.data.names import some
from workbench.data.options import DEFAULT_OPTIONS
from workbench.data.reading import Reading
from workbench.data.tables.delimited import read_sheet
from workbench.data.tables.sheet import Sheet
from workbench.experiments.sweeps.plan import Plan, Run
from workbench.experiments.sweeps.work import Outcome
from workbench.scoring.scorecard import METRIC_TITLES
from workbench.study.settings import OPTIONS

TABLE_NAME = "sweep.csv"
"""The file in a sweep's folder that holds its table of scores."""
NEWER_TABLE_NAME = "sweep-newer.csv"
"""Where the table goes while `sweep.csv` can't be replaced."""

_WAITING = Outcome(error="Not run yet.")
_NEEDED = ("data", "kernels", "model", "n_train", "seed", "error", "run")


def sweep_table(plan: Plan, outcomes: Mapping[Run, Outcome]) -> pd.DataFrame:
    """A row for each planned run. One that has no outcome yet says so in `error`."""
    found = [outcomes.get(run, _WAITING) for run in plan]
    parts = [pd.DataFrame(plan.values()), pd.DataFrame([each.metrics for each in found])]
    if any(each.caveats for each in found):
        parts.append(pd.DataFrame({"caveats": [each.caveats for each in found]}))
    return pd.concat(parts, axis=1).assign(
        seconds=np.array([each.seconds for each in found], float),
        error=[each.error for each in found],
        run=[run.to_json() for run in plan],
    )


def table_in(folder: Path) -> Path:
    """The path of the current table in a sweep's folder."""
    newer = folder / NEWER_TABLE_NAME
    return newer if newer.exists() else folder / TABLE_NAME


def read_sweep(path: str | Path, options: ReadOptions = DEFAULT_OPTIONS) -> pd.DataFrame:
    """Read the table that `run_sweep` wrote, even if a spreadsheet has saved it since.

    Parameters
    ----------
    path : str or Path
        The sweep's folder, or the table's file.
    options : ReadOptions, optional
        Its `decimal` and `encoding` settle what a re-saved file leaves open.

    Returns
    -------
    DataFrame
        A row for each run. The metrics and `seconds` are numbers. The rest is text: `data`,
        `kernels`, `model`, `n_train`, `seed`, any other setting that the sweep listed, `error`, and
        `run`.

    Raises
    ------
    WorkbenchError
        If the file can't be read, or is not a sweep's table.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from workbench import read_sweep, run_sweep
    >>> with TemporaryDirectory() as folder:
    ...     sweep = Path(folder, "sweep.yaml")
    ...     _ = sweep.write_text("{data: digits, subsets: ink, n_train: 10}")
    ...     _ = run_sweep(sweep, Path(folder, "out"))
    ...     table = read_sweep(Path(folder, "out"))
    >>> table.loc[0, ["data", "kernels", "model", "n_train"]].tolist()
    ['digits', 'ink', 'skm', '10']
    """
    reading, path = Reading(str(path), options), Path(path).expanduser()
    reading.confine(path)
    path = table_in(path) if path.is_dir() else path
    reading.confine(path)
    return _table_of(read_sheet(reading, path, _NEEDED), options)


def sweep_from_bytes(content: bytes, name: str) -> pd.DataFrame:
    """The table in an upload, which `name` stands for in messages."""
    sheet = read_sheet(Reading(name, DEFAULT_OPTIONS), Path(name), _NEEDED, content)
    return _table_of(sheet, DEFAULT_OPTIONS)


def _table_of(sheet: Sheet, options: ReadOptions) -> pd.DataFrame:
    path = sheet.path
    settings = {name.lower(): name for name in OPTIONS}
    header = [settings.get(name.lower(), name.lower()) for name in sheet.header]
    if missing := [name for name in _NEEDED if name not in header]:
        raise WorkbenchError(
            f"{path}: not a sweep's table, as it lacks the columns {', '.join(missing)}. "
            f"Open the {TABLE_NAME} that `workbench ablate` writes."
        )
    if len(set(header)) < len(header):
        raise WorkbenchError(f"{path}: two columns have the same name.")
    runs = zip(sheet.lines, sheet.cells(header.index("run")), strict=True)
    if others := [line for line, cell in runs if not cell]:
        raise WorkbenchError(f"{path}: line {some(others)} is not a run. Remove it.")
    table = pd.DataFrame({name: sheet.cells(column) for column, name in enumerate(header)})
    for column, name in enumerate(header):
        if name in METRIC_TITLES or name == "seconds":
            table[name] = _numbers(sheet, column, options.decimal)
    return table


def metrics_of(table: pd.DataFrame) -> list[str]:
    """The metrics that any run has, the class-mean accuracies first."""
    names = [name for name in table if name in METRIC_TITLES and table[name].notna().any()]
    return sorted(names, key=lambda name: name not in ("accuracy", "class_pixel_accuracy"))


def axes_of(table: pd.DataFrame) -> list[str]:
    """The columns that tell the runs apart."""
    return [name for name in table if name in (*OPTIONS, "data") and table[name].nunique() > 1]


def over_seeds(table: pd.DataFrame, metric: str) -> pd.DataFrame:
    """One row for runs that differ in the seed alone: their `mean`, `sd`, count and first `row`."""
    axes = [name for name in axes_of(table) if name != "seed"] or ["kernels"]
    scored = table[table[metric].notna()].reset_index(names="row")
    columns = {"mean": (metric, "mean"), "sd": (metric, "std"), "runs": (metric, "size")}
    return scored.groupby(axes, sort=False).agg(**columns, row=("row", "first"))


def _numbers(sheet: Sheet, column: int, decimal: str | None) -> pd.Series:
    filled = [row for row, cell in enumerate(sheet.cells(column)) if cell]
    return pd.Series(sheet.take(filled).numbers([column], decimal)[:, 0], filled)

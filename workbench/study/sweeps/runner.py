"""Running a sweep, and resuming it.

Each finished run is a file in `rows/`, named by a hash of its data, settings and release. So a
row is reused exactly when nothing that decides it has changed. Failures are tried again.
"""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from uuid import uuid4

import pandas as pd

from workbench.base.progress import Progress, silent
from workbench.base.text import spreadsheet_csv
from workbench.base.threads import parallel_stream
from workbench.study.sweeps.cluster import on_cluster
from workbench.study.sweeps.plan import Run, read_plan
from workbench.study.sweeps.table import TABLE_NAME, sweep_table
from workbench.study.sweeps.work import (
    Finished,
    Outcome,
    kernels_of,
    prepare,
    sharing_a_model,
    sharing_features,
    train,
)

_SECONDS_BETWEEN_TABLES = 10


def run_sweep(
    file: str | Path, out: str | Path, *, scheduler: str | None = None, progress: Progress = silent
) -> pd.DataFrame:
    """Make the runs that a YAML file lists and `out` doesn't hold yet, and write `sweep.csv`.

    Returns that table, one row a run. `scheduler` is the address of a Dask scheduler.
    """
    plan, rows = read_plan(Path(file)), Path(out, "rows")
    rows.mkdir(parents=True, exist_ok=True)
    outcomes = {run: kept for run in plan if (kept := _kept(rows / f"{run.key}.json"))}
    pending = [run for run in plan if run not in outcomes]

    def write_table() -> pd.DataFrame:
        table = sweep_table(plan, outcomes)
        _write_whole(Path(out, TABLE_NAME), spreadsheet_csv(table, index=False))
        return table

    write_table()  # an earlier sweep's table must not pass for this one's
    stage = f"Making {len(pending):,} runs ({len(outcomes):,} are done already)"
    written = time.monotonic()
    progress(stage, len(outcomes) / len(plan))
    remote = scheduler is not None and pending
    work = on_cluster(pending, str(scheduler), progress) if remote else _locally(pending, progress)
    try:
        for finished in work:
            for run, outcome in finished:
                outcomes[run] = outcome
                if not outcome.error:
                    _write_whole(rows / f"{run.key}.json", json.dumps(asdict(outcome)))
            if time.monotonic() - written > _SECONDS_BETWEEN_TABLES:
                write_table()
                written = time.monotonic()
            progress(stage, len(outcomes) / len(plan))
    finally:
        table = write_table()
    return table


def _locally(runs: Sequence[Run], progress: Progress) -> Iterator[Finished]:
    """All cores describe the images together, and then each trains models of its own."""
    for group in sharing_features(runs):
        prepare(group[0], kernels_of(group), progress)
        yield from parallel_stream(train, sharing_a_model(group))


def _kept(path: Path) -> Outcome | None:
    try:
        return Outcome(**json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def _write_whole(path: Path, text: str) -> None:
    temporary = path.with_name(f".{uuid4().hex}")
    try:
        temporary.write_bytes(text.encode())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)

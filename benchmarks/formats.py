"""Reading a long table in each format, in a process of its own: `python -m benchmarks.formats`."""

import multiprocessing
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.io import savemat

from benchmarks.figures import row, show
from benchmarks.pipeline import in_new_process

VIEWS, COLUMNS = "abcdef", 50
_READ = """
import sys, time
from pathlib import Path
from workbench import load_dataset
from workbench.data.typed_options import given_read_options
began = time.process_time()
dataset = load_dataset(sys.argv[1], given_read_options({"views": sys.argv[2] or None}))
found = f"{len(dataset):,} rows in {len(dataset.views)} views"
Path(sys.argv[3]).write_text(f"{time.process_time() - began} {found}", encoding="utf-8")
"""
_GROUPED = ",".join(f"{view}={view}_*" for view in VIEWS)
_CASES = {
    "Seven CSV files, each in another order": ("csv", ""),
    "One CSV file, grouped by --views": ("one.csv", _GROUPED),
    "Seven Parquet files": ("parquet", ""),
    "One .npz file": ("one.npz", ""),
    "One .mat file": ("one.mat", ""),
}


def _write(folder: Path, n_rows: int) -> None:
    rng = np.random.default_rng(0)
    arrays = {view: rng.normal(size=(n_rows, COLUMNS)).round(9) for view in VIEWS}
    labels = rng.integers(5, size=n_rows)
    np.savez(folder / "one.npz", labels=labels, **arrays)
    savemat(folder / "one.mat", {"labels": labels, **arrays})
    ids = pd.Index([f"s{number}" for number in range(n_rows)], name="id")
    frames = {view: pd.DataFrame(X, ids).add_prefix(f"{view}_") for view, X in arrays.items()}
    frames["labels"] = pd.DataFrame({"label": labels}, ids)
    pd.concat(frames.values(), axis=1).to_csv(folder / "one.csv")
    (folder / "csv").mkdir()
    (folder / "parquet").mkdir()
    for name, frame in frames.items():
        shuffled = frame.sample(frac=1, random_state=rng).reset_index()
        shuffled.to_csv(folder / "csv" / f"{name}.csv", index=False)
        shuffled.to_parquet(folder / "parquet" / f"{name}.parquet", index=False)


def measure(n_rows: int = 100_000) -> Iterator[dict]:
    with TemporaryDirectory() as scratch:
        folder, answer = Path(scratch), Path(scratch, "answer.txt")
        # Written elsewhere, or this process's size would count in each reader's peak.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            pool.submit(_write, folder, n_rows).result()
        for work, (name, views) in _CASES.items():
            path = folder / name
            _, gigabytes = in_new_process(["-c", _READ, str(path), views, str(answer)])
            seconds, found = answer.read_text(encoding="utf-8").split(" ", 1)
            size = sum(map(os.path.getsize, path.iterdir() if path.is_dir() else [path]))
            note = f"peak {1000 * gigabytes:.0f} MB; {size / 1e6:.0f} MB on disk; {found}"
            yield row(work, "processor time", float(seconds), "s", note=note)


if __name__ == "__main__":
    show(measure())

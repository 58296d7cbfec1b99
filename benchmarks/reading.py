"""Reading ten times the images: the time should grow tenfold, and the memory hardly at all."""

import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.figures import row, show
from workbench.data import check_dataset, data_folder, load_dataset

USUAL_COUNT = 600  # about MSRC's
HEIGHT, WIDTH = 213, 320


def _write_scenes(folder: Path, count: int) -> None:
    rows, columns = np.mgrid[:HEIGHT, :WIDTH]
    photo = np.dstack([rows, columns, rows + columns]).astype(np.uint8)
    mask = (1 + rows // 80 + columns // 160).astype(np.uint8)
    for name, suffix, pixels in (("images", "jpg", photo), ("masks", "png", mask)):
        (folder / name).mkdir()
        first = folder / name / f"0.{suffix}"
        Image.fromarray(pixels).save(first)
        for number in range(1, count):
            first.with_stem(str(number)).write_bytes(first.read_bytes())


def _cost(count: int) -> tuple[float, int]:
    """CPU seconds and peak bytes to load and decode so many scenes."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        _write_scenes(folder, count)
        start = time.process_time()
        check_dataset(load_dataset(folder))
        seconds = time.process_time() - start
        tracemalloc.start()  # in a second pass, because tracing is slow
        check_dataset(load_dataset(folder))
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    return seconds, peak


def measure() -> list[dict]:
    _cost(10)  # pays for the imports
    (seconds, peak), (more_seconds, higher_peak) = _cost(USUAL_COUNT), _cost(10 * USUAL_COUNT)
    work = f"Load and decode {10 * USUAL_COUNT:,} scenes against {USUAL_COUNT}"
    growth = (higher_peak - peak) / (9 * USUAL_COUNT) / 1e3
    note = f"by tracemalloc; one decoded photograph is {HEIGHT * WIDTH * 3 / 1e3:.0f} kB"
    rows = [
        row(work, "time ratio", more_seconds / seconds, "×", "≤ 12", "CPU time"),
        row(work, "peak memory for each further scene", growth, "kB", "≤ 10", note),
    ]
    if (data_folder() / "msrc").exists():
        start = time.perf_counter()
        load_dataset("msrc")
        elapsed = time.perf_counter() - start
        rows.append(row("Open MSRC", "time", elapsed, "s", "≤ 0.5", "lists and hashes every file"))
    return rows


if __name__ == "__main__":
    show(measure())

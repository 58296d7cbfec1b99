"""Whole commands from an empty cache: wall time and peak resident memory, mapped files included."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import row, show
from workbench import load_dataset
from workbench.vision import network

CASES = {
    "msrc": ("localize msrc --kernels app,pi,ri,oi", "≤ 100", "≤ 3"),
    "camvid": ("localize camvid --kernels app,pi,ri,oi", "≤ 240", "≤ 3"),
    "caltech101": ("classify caltech101 --kernels pmk,spk,spk-rgb --n-train 15", "≤ 240", "≤ 4"),
    "deep": ("localize msrc --kernels app,pi,ri,oi,deep", "≤ 360", ""),
}


def in_new_process(arguments: list[str], **environment: str) -> tuple[float, float]:
    """Python's wall seconds and peak gigabytes. A child's peak starts at its parent's size."""
    command, began = [sys.executable, *arguments], time.perf_counter()
    with subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.DEVNULL
    ) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - began, peak / 1e9


def from_empty_cache(arguments: str) -> tuple[float, float, dict]:
    with TemporaryDirectory() as out, TemporaryDirectory() as cache:
        command = ["-m", "workbench.cli", *arguments.split(), "--out", out]
        seconds, gigabytes = in_new_process(command, WORKBENCH_CACHE=cache)
        metrics = json.loads(Path(out, "metrics.json").read_text(encoding="utf-8"))
    return seconds, gigabytes, metrics


def _tenth_of(name: str, folder: Path) -> Path:
    """Copy every tenth photograph of a set of images and masks, on each side of its split."""
    source = load_dataset(name).path
    shutil.copy(source / "classes.txt", folder)
    for listing in ("train.txt", "val.txt", "test.txt"):
        stems = (source / listing).read_text(encoding="utf-8").split()[::10]
        (folder / listing).write_text("\n".join(stems), encoding="utf-8")
        for part in ("images", "masks"):
            (folder / part).mkdir(exist_ok=True)
            for path in (path for stem in stems for path in source.glob(f"{part}/{stem}.*")):
                shutil.copy(path, folder / part)
    return folder


def measure(cases: tuple[str, ...] = tuple(CASES)) -> list[dict]:
    rows = []
    for case in cases:
        if case == "deep" and network.unavailable():
            print(network.unavailable())
            continue
        arguments, most_seconds, most_gb = CASES[case]
        seconds, gigabytes, metrics = from_empty_cache(arguments)
        scores = ", ".join(f"{k} {v:.3f}" for k, v in metrics.items() if isinstance(v, float))
        stages = ", ".join(f"{k} {v:.1f}" for k, v in metrics["seconds"].items())
        rows.append(row(arguments, "from an empty cache", seconds, "s", most_seconds, stages))
        rows.append(row(arguments, "peak memory", gigabytes, "GB", most_gb, scores))
        if case == "camvid":
            with TemporaryDirectory() as folder:
                tenth = from_empty_cache(f"localize {_tenth_of(case, Path(folder))}")[0]
            note = f"a tenth of them takes {tenth:.0f} s"
            rows.append(
                row(arguments, "ten times the photographs", seconds / tenth, "×", "≤ 12", note)
            )
    return rows


if __name__ == "__main__":
    show(measure(tuple(sys.argv[1:] or CASES)))

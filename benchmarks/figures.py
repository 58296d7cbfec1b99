"""What benchmarks share: a timer, and the rows that they report."""

import time
from collections.abc import Callable, Iterable
from typing import TypeVar

Value = TypeVar("Value")


def timed(work: Callable[[], Value], repeats: int = 3) -> tuple[float, Value]:
    """The least wall time of several runs, which leaves compiling out, and the last value."""
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        value = work()
        seconds.append(time.perf_counter() - began)
    return min(seconds), value


def row(work: str, figure: str, value: float, unit: str, target: str = "", note: str = "") -> dict:
    """One reported figure."""
    return {
        "work": work,
        "figure": figure,
        "value": float(value),
        "unit": unit,
        "target": target,
        "note": note,
    }


def show(rows: Iterable[dict]) -> None:
    """Print one line a row."""
    for entry in rows:
        print(
            "{work} | {figure} | {value:.3g} {unit} | {target} | {note}".format(**entry), flush=True
        )

"""What benchmarks share: a timer, the rows that they report, and the choice of parts."""

import sys
import time
from collections.abc import Callable, Iterable, Mapping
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


def run_parts(parts: Mapping[str, Callable[[], Iterable[dict]]]) -> None:
    """Show the parts that the command line names, or all of them."""
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"There is no part {unknown.pop()!r}. Choose from {', '.join(parts)}.")
    for name in sys.argv[1:] or parts:
        show(parts[name]())

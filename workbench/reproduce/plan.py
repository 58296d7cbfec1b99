"""How a published experiment is written down: its cells, the runs behind them, and its claims."""

from dataclasses import dataclass
from typing import Any, Literal

Changes = tuple[tuple[str, Any], ...]
"""What a run changes in a preset."""


@dataclass(frozen=True)
class Benchmark:
    title: str
    names: tuple[str, ...]
    """In the data folder: the official set, and then any stand-ins."""
    size: int
    """With fewer items than this, a copy is a subset."""
    protocol: str
    """How the paper divides it."""


@dataclass(frozen=True)
class Cell:
    row: str
    published: float | None
    """None where the paper's figure is not known."""
    changes: Changes
    of_class: str | None = None
    """None for the mean over classes."""

    @property
    def size(self) -> int | None:
        return dict(self.changes).get("n_train")


@dataclass(frozen=True)
class Claim:
    """The paper has one cell above another."""

    text: str
    better: Cell
    worse: Cell
    stated_gain: float | None = None
    """For a gain that the paper states without giving both cells."""

    @property
    def gain(self) -> float:
        if self.stated_gain is not None:
            return self.stated_gain
        assert self.better.published is not None
        assert self.worse.published is not None
        return round(self.better.published - self.worse.published, 6)


@dataclass(frozen=True)
class Part:
    """A table on one data set."""

    title: str
    benchmark: Benchmark
    metric: Literal["recall", "pure_segments", "accuracy"]
    cells: tuple[Cell, ...]
    claims: tuple[Claim, ...] = ()
    view: Literal["dots", "curves", "det"] = "dots"


@dataclass(frozen=True)
class Experiment:
    name: str
    """What `--only` calls it."""
    title: str
    caption: str
    parts: tuple[Part, ...]


def cell(row: str, published: float | None, of_class: str | None = None, **changes: Any) -> Cell:
    return Cell(row, published, tuple(sorted(changes.items())), of_class)

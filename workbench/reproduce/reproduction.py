"""Making the runs behind the chosen experiments, and reading scores and verdicts off them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.base.errors import WorkbenchError
from workbench.base.output.folder import claim as claim_folder
from workbench.base.output.kinds import REPRODUCTION
from workbench.base.progress import Progress, silent
from workbench.data import data_folder
from workbench.reproduce import mklmnn_paper, skm_paper
from workbench.reproduce.outcomes import Outcome, outcome_for
from workbench.reproduce.plan import Benchmark, Cell, Changes, Claim, Experiment, Part
from workbench.scoring.bootstrap import Resampled
from workbench.study import Settings, Study

EXPERIMENTS = (*mklmnn_paper.EXPERIMENTS, *skm_paper.EXPERIMENTS)
PRESET_TITLES = {"paper": "Paper's settings", "default": "Defaults"}

_Run = tuple[Benchmark, str, Changes]


@dataclass(frozen=True, eq=False)
class Reproduction:
    experiments: tuple[Experiment, ...]
    seed: int
    studies: dict[Benchmark, Study] = field(default_factory=dict)
    absent: dict[Benchmark, str] = field(default_factory=dict)
    """Why each of the other data sets could not be used."""
    outcomes: dict[_Run, Outcome] = field(default_factory=dict)
    failures: dict[_Run, str] = field(default_factory=dict)

    def parts(self) -> Iterator[tuple[Experiment, Part]]:
        return ((each, part) for each in self.experiments for part in each.parts)

    def outcome(self, part: Part, cell: Cell, preset: str) -> Outcome | None:
        return self.outcomes.get((part.benchmark, preset, cell.changes))

    def score(self, part: Part, cell: Cell, preset: str) -> dict[str, float]:
        """`score`, and the `low` and `high` ends of its 95% interval. NaN if it wasn't run."""
        return _estimate(self._resampled(part, cell, preset))

    def gain(self, part: Part, claim: Claim, preset: str) -> dict[str, float]:
        """The same for the paired difference between a claim's two cells."""
        better, worse = (self._resampled(part, c, preset) for c in (claim.better, claim.worse))
        return _estimate(better - worse if better and worse else None)

    def scores(self) -> pd.DataFrame:
        """One row for each cell and preset."""
        return pd.DataFrame(
            _place(experiment, part)
            | {"row": cell.row, "n_train": cell.size, "metric": part.metric}
            | {"published": cell.published, "preset": preset, **self.score(part, cell, preset)}
            | {"precision": self.precision(part, cell, preset)}
            | {"chosen": self.chosen(part, cell, preset)}
            for experiment, part in self.parts()
            for cell in part.cells
            for preset in PRESET_TITLES
        ).astype({"n_train": "Int64"})

    def claims(self) -> pd.DataFrame:
        """One row for each claim and preset. `published` and `score` are gains."""
        return pd.DataFrame(
            _place(experiment, part)
            | {"claim": claim.text, "published": claim.gain, "preset": preset, **gain}
            | {"verdict": verdict(claim.gain, **gain)}
            for experiment, part in self.parts()
            for claim in part.claims
            for preset in PRESET_TITLES
            for gain in [self.gain(part, claim, preset)]
        )

    def precision(self, part: Part, cell: Cell, preset: str) -> float:
        """What goes with a recall."""
        outcome = self.outcome(part, cell, preset)
        if outcome is None or part.metric != "recall":
            return np.nan
        return float(outcome.draws("precision", cell.of_class)[0])

    def chosen(self, part: Part, cell: Cell, preset: str) -> str:
        """The settings that a cell's run chose by cross-validation."""
        outcome = self.outcome(part, cell, preset)
        return "" if outcome is None else outcome.chosen

    def _resampled(self, part: Part, cell: Cell, preset: str) -> Resampled | None:
        outcome = self.outcome(part, cell, preset)
        return None if outcome is None else outcome.only(part.metric, cell.of_class)


def reproduce(
    out: str | Path,
    only: str | Iterable[str] = (),
    *,
    seed: int = 0,
    progress: Progress = silent,
) -> Reproduction:
    """Rerun the papers' experiments on whichever sets are in the data folder.

    Parameters
    ----------
    out : str or Path
        A folder that is new, empty or an earlier output. Each finished run is kept in its
        `runs/`, and is not made again.
    only : str or iterable of str, optional
        Names of experiments or data sets. By default, all.
    seed : int, optional
        Seeds the splits and the vocabularies.
    progress : callable, optional
        Called with a stage's name and the fraction done.

    Returns
    -------
    Reproduction

    Raises
    ------
    WorkbenchError
        Before any training, if a file in the folder is at risk.
    """
    done = Reproduction(chosen(only), Settings(seed=seed).seed)
    with claim_folder(out, REPRODUCTION) as output:
        for benchmark in dict.fromkeys(part.benchmark for _, part in done.parts()):
            progress(f"Reading {benchmark.title}", 0.0)
            try:
                done.studies[benchmark] = _open(benchmark)
            except WorkbenchError as error:
                done.absent[benchmark] = str(error)
                continue
            for preset in PRESET_TITLES:
                _run_all(done, benchmark, preset, output.folder / "runs", progress)
    return done


def chosen(only: str | Iterable[str]) -> tuple[Experiment, ...]:
    """The experiments named, or all, with their parts on the data sets named, or on all."""
    tokens = only.split(",") if isinstance(only, str) else only
    names = {token.strip().casefold() for token in tokens} - {""}
    tables = {each.name.casefold(): each.name for each in EXPERIMENTS}
    sets = {name: name for each in EXPERIMENTS for p in each.parts for name in p.benchmark.names}
    if unknown := sorted(names - tables.keys() - sets.keys()):
        known = ", ".join((tables | sets).values())
        raise WorkbenchError(f"There is no experiment {unknown[0]!r}. Choose from: {known}.")
    wanted_tables, wanted_sets = names & tables.keys(), names - tables.keys()
    narrowed = (
        replace(
            e, parts=tuple(p for p in e.parts if (wanted_sets or set(sets)) & {*p.benchmark.names})
        )
        for e in EXPERIMENTS
        if e.name.casefold() in (wanted_tables or tables)
    )
    if found := tuple(each for each in narrowed if each.parts):
        return found
    raise WorkbenchError(f"None of those experiments uses {' or '.join(sorted(wanted_sets))}.")


def verdict(published: float, score: float, low: float, high: float) -> str:
    """What our gain and its interval say of a published gain."""
    if np.isnan(low):
        return "not run" if np.isnan(score) else "too few images"
    if low > 0:
        return "holds" if high >= published else "holds, but smaller"
    if high < 0:
        return "reversed"
    return "undecided" if high >= published else "no such gain"


def _open(benchmark: Benchmark) -> Study:
    present = (name for name in benchmark.names if (data_folder() / name).exists())
    return Study(data_folder() / name if (name := next(present, "")) else benchmark.names[0])


def _run_all(
    done: Reproduction, benchmark: Benchmark, preset: str, folder: Path, progress: Progress
) -> None:
    study, stage = done.studies[benchmark], f"{benchmark.title}, {PRESET_TITLES[preset].lower()}"
    cells = (cell for _, part in done.parts() if part.benchmark == benchmark for cell in part.cells)
    # Runs on one split go together, and the one with most kernels describes the images for all.
    ordered = sorted(cells, key=lambda cell: (cell.size or 0, -len(dict(cell.changes)["kernels"])))
    runs = list(dict.fromkeys(cell.changes for cell in ordered))

    def report(number: int, *_: object) -> None:
        progress(stage, number / len(runs))

    for number, changes in enumerate(runs):
        report(number)
        try:
            settings = study.settings(preset=preset, seed=done.seed, **dict(changes))
            outcome = outcome_for(study, settings, folder, partial(report, number))
        except WorkbenchError as error:
            done.failures[benchmark, preset, changes] = str(error)
        else:
            done.outcomes[benchmark, preset, changes] = outcome


def _place(experiment: Experiment, part: Part) -> dict[str, object]:
    return {"experiment": experiment.name, "part": part.title, "data": part.benchmark.title}


def _estimate(score: Resampled | None) -> dict[str, float]:
    if score is None:
        return dict.fromkeys(("score", "low", "high"), np.nan)
    (found,) = score.intervals().overall.values()
    return {"score": float(found.value), "low": float(found.low), "high": float(found.high)}

"""Making the runs behind the chosen experiments, and reading scores and verdicts off them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.base.errors import WorkbenchError
from workbench.base.output.folder import claim as claim_folder
from workbench.base.output.kinds import REPRODUCTION
from workbench.base.progress import Progress, held_at, silent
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
    """The runs behind some of the papers' experiments, as `reproduce` returns them.

    Start with `scores` and `claims`. Every cell of a published table is run twice: with the preset
    "paper", and with "default".

    Attributes
    ----------
    experiments : tuple of Experiment
        The tables and figures that were asked for.
    seed : int
        The seed of every run.
    studies : dict of Benchmark to Study
        The data sets that could be read.
    absent : dict of Benchmark to str
        Why each of the other data sets could not be used.
    outcomes : dict of tuple to Outcome
        Each finished run, by its benchmark, its preset and its changes to that preset.
    failures : dict of tuple to str
        The message of each run that failed, under the same kind of key.

    Examples
    --------
    Before any run is made, there are the published values alone:

    >>> from workbench.reproduce import Reproduction
    >>> from workbench.reproduce.reproduction import chosen
    >>> planned = Reproduction(chosen("V"), seed=0)
    >>> scores = planned.scores()
    >>> bool(scores["published"].notna().any()), bool(scores["score"].isna().all())
    (True, True)
    >>> planned.claims()["verdict"].unique().tolist()
    ['not run']
    """

    experiments: tuple[Experiment, ...]
    seed: int
    studies: dict[Benchmark, Study] = field(default_factory=dict)
    absent: dict[Benchmark, str] = field(default_factory=dict)
    outcomes: dict[_Run, Outcome] = field(default_factory=dict)
    failures: dict[_Run, str] = field(default_factory=dict)

    def parts(self) -> Iterator[tuple[Experiment, Part]]:
        """Go through the experiments' parts, each of which is a table on one data set.

        Returns
        -------
        iterator of (Experiment, Part)
            Each part, with the experiment that it belongs to.
        """
        return ((each, part) for each in self.experiments for part in each.parts)

    def outcome(self, part: Part, cell: Cell, preset: str) -> Outcome | None:
        """Look up the run behind a cell.

        Parameters
        ----------
        part : Part
            One of `parts`.
        cell : Cell
            One of its `cells`.
        preset : {"paper", "default"}
            The settings that the run started from.

        Returns
        -------
        Outcome or None
            None if the run failed, or its data is absent.
        """
        return self.outcomes.get((part.benchmark, preset, cell.changes))

    def score(self, part: Part, cell: Cell, preset: str) -> dict[str, float]:
        """Give our value for a cell.

        Parameters
        ----------
        part : Part
            One of `parts`.
        cell : Cell
            One of its `cells`.
        preset : {"paper", "default"}
            The settings that the run started from.

        Returns
        -------
        dict of str to float
            The `score`, and the `low` and `high` ends of its 95% interval. They are NaN if it
            wasn't run.
        """
        return _estimate(self._resampled(part, cell, preset))

    def gain(self, part: Part, claim: Claim, preset: str) -> dict[str, float]:
        """Give our difference between the two cells of a claim.

        Parameters
        ----------
        part : Part
            One of `parts`.
        claim : Claim
            One of its `claims`.
        preset : {"paper", "default"}
            The settings that both runs started from.

        Returns
        -------
        dict of str to float
            The difference as `score`, and the `low` and `high` ends of its paired 95% interval.
        """
        better, worse = (self._resampled(part, c, preset) for c in (claim.better, claim.worse))
        return _estimate(better - worse if better and worse else None)

    def scores(self) -> pd.DataFrame:
        """Set our scores beside the published ones.

        Returns
        -------
        DataFrame
            A row for each cell and `preset`. `experiment`, `part`, `data`, `row`, `n_train` and
            `metric` name the cell. `published` is the paper's value, and `score`, `low` and `high`
            are ours. `precision` and `chosen` are as the methods of those names give them.
        """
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
        """Judge each claim of the papers that one cell is above another.

        Returns
        -------
        DataFrame
            A row for each `claim` and `preset`, with its `experiment`, `part` and `data`.
            `published` and `score` are the paper's gain and ours, and `low` and `high` end our
            interval. The `verdict` is "holds", "holds, but smaller", "undecided", "no such gain",
            "reversed", "too few images" or "not run".
        """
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
        """Give the precision that goes with a cell's recall.

        Parameters
        ----------
        part : Part
            One of `parts`.
        cell : Cell
            One of its `cells`.
        preset : {"paper", "default"}
            The settings that the run started from.

        Returns
        -------
        float
            NaN if the part's metric is not recall, or the cell wasn't run.
        """
        outcome = self.outcome(part, cell, preset)
        if outcome is None or part.metric != "recall":
            return np.nan
        return float(outcome.draws("precision", cell.of_class)[0])

    def chosen(self, part: Part, cell: Cell, preset: str) -> str:
        """Say which values a cell's run chose by cross-validation.

        Parameters
        ----------
        part : Part
            One of `parts`.
        cell : Cell
            One of its `cells`.
        preset : {"paper", "default"}
            The settings that the run started from.

        Returns
        -------
        str
            Such as "beta=10, gamma=unset". It is empty if nothing was chosen.
        """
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
    """Rerun the papers' experiments on whichever of their data sets are in the data folder.

    Nothing is downloaded. A data set that is absent is noted, and its experiments are left out.

    Parameters
    ----------
    out : str or Path
        A folder that is new, empty or an earlier output. Each finished run is kept in its
        `runs/`, and is not made again.
    only : str or iterable of str, optional
        Names of experiments, such as "V" or "inria", or of data sets, such as "msrc". By default
        all are run.
    seed : int, default=0
        Seeds the splits and the vocabularies.
    progress : callable, optional
        Called with a stage's name and the fraction done.

    Returns
    -------
    Reproduction
        Read its `scores()` and `claims()`, or pass it to `write_report`.

    Raises
    ------
    WorkbenchError
        Before any training, if a name is unknown or a file in the folder is at risk.

    References
    ----------
    B. McFee, C. Galleguillos and G. Lanckriet, "Contextual Object Localization With Multiple Kernel
    Nearest Neighbor", IEEE Transactions on Image Processing, 2011.

    A. Kumar and C. Sminchisescu, "Support Kernel Machines for Object Recognition", ICCV, 2007.

    Examples
    --------
    Real runs take long, so this example looks in a data folder that is empty.

    >>> import os
    >>> from tempfile import TemporaryDirectory
    >>> from unittest.mock import patch
    >>> from workbench.reproduce import reproduce
    >>> with TemporaryDirectory() as empty, patch.dict(os.environ, WORKBENCH_DATA=empty):
    ...     done = reproduce(f"{empty}/out", only="V,msrc")
    >>> [benchmark.title for benchmark in done.absent]
    ['MSRC']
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
    for number, changes in enumerate(runs):
        report = held_at(progress, stage, number / len(runs))
        try:
            settings = study.settings(preset=preset, seed=done.seed, **dict(changes))
            if settings.is_fine:  # with a box for each fine region, any labels would recall all
                settings = study.settings(settings, segmenter="varied")
            outcome = outcome_for(study, settings, folder, report)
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

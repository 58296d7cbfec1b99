"""A reproduction as one HTML report, with its scores and claims as CSV."""

from pathlib import Path

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from workbench.base.output.folder import claim as claim_folder
from workbench.base.output.kinds import REPRODUCTION
from workbench.experiments.curves import IN_USE
from workbench.export.report import Block, Report, Section
from workbench.export.tables import to_csv
from workbench.plots.curves import accuracy_panels, det_figure, dots_figure, weights_figure
from workbench.reproduce.outcomes import Outcome
from workbench.reproduce.plan import Benchmark, Cell, Experiment, Part
from workbench.reproduce.reproduction import PRESET_TITLES, Reproduction, verdict

REPORT_NAME = "report.html"

_ASIDES = {"recall": "Precision", "curves": "Kernels in use", "det": "Weights"}
_INTRODUCTION = (
    "The tables are those of McFee, Galleguillos and Lanckriet, Contextual Object Localization "
    "With Multiple Kernel Nearest Neighbor (2011). The figures are those of Kumar and "
    "Sminchisescu, Support Kernel Machines for Object Recognition (2007).",
    "Each published value stands beside ours with the paper's settings (--preset paper) and with "
    "the defaults. Brackets hold 95% intervals, from resampling the test images; they leave out "
    "the luck of the training sample. A dash is a value that is missing.",
)
_VERDICTS = (
    "Each claim is a gain of one cell over another, with a paired interval. It holds if the "
    "interval lies above zero, and is smaller if the interval ends below the published gain. "
    "If the interval takes in zero, there is no such gain where it leaves out the published "
    "one, and otherwise the claim is undecided. A verdict is about the data here: on a small "
    "subset, where the scores are near chance, it says little about the paper."
)


def write_report(done: Reproduction, out: str | Path) -> Path:
    """Write the report, `scores.csv` and `claims.csv`, in place of any earlier ones.

    Parameters
    ----------
    done : Reproduction
        What `reproduce` returned.
    out : str or Path
        A folder that is new, empty or an earlier output.

    Returns
    -------
    Path
        The path of `report.html`.

    Raises
    ------
    WorkbenchError
        If a file in the folder is at risk, or the disk refuses.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from workbench.reproduce import Reproduction, write_report
    >>> from workbench.reproduce.reproduction import chosen
    >>> planned = Reproduction(chosen("V,msrc"), seed=0)
    >>> planned.absent.update({part.benchmark: "No data." for _, part in planned.parts()})
    >>> with TemporaryDirectory() as folder:
    ...     write_report(planned, folder).name
    'report.html'
    """
    files = {"scores.csv": to_csv(done.scores()), "claims.csv": to_csv(done.claims())}
    files[REPORT_NAME] = report_of(done).html()
    with claim_folder(out, REPRODUCTION) as output:
        output.write({name: text.encode() for name, text in files.items()})
    return output.folder / REPORT_NAME


def report_of(done: Reproduction) -> Report:
    """Lay a reproduction out as a report, with each published value beside ours.

    Parameters
    ----------
    done : Reproduction
        What `reproduce` returned.

    Returns
    -------
    Report
        Notes on the data, the verdict on each claim, and a section for each table or figure.

    Examples
    --------
    >>> from workbench.reproduce import Reproduction, report_of
    >>> report = report_of(Reproduction(experiments=(), seed=0))
    >>> report.title, report.sections[1].title
    ("The papers' experiments, rerun", 'Data, with seed 0')
    """
    benchmarks = dict.fromkeys(part.benchmark for _, part in done.parts())
    claims = claim_table(done)
    sections = [
        Section("", _INTRODUCTION),
        Section(f"Data, with seed {done.seed}", [data_note(done, each) for each in benchmarks]),
        *([Section("Claims", [_VERDICTS, claims])] if len(claims) else []),
        *(section for each in done.experiments for section in _sections(done, each)),
    ]
    return Report("The papers' experiments, rerun", sections)


def data_note(done: Reproduction, benchmark: Benchmark) -> str:
    """How the data here differ from the paper's."""
    if benchmark in done.absent:
        return f"{benchmark.title}: not run. {done.absent[benchmark]}"
    dataset = done.studies[benchmark].dataset
    subset = f" This is a subset of {len(dataset):,} items; the paper has {benchmark.size:,}."
    subset *= len(dataset) < benchmark.size
    words = f"{benchmark.title}, from {dataset.name}.{subset} {benchmark.protocol}"
    return " ".join([words, *dataset.warnings])


def claim_table(done: Reproduction) -> pd.DataFrame:
    """The claims on the data sets that are present, as text."""
    rows = []
    for _, part in done.parts():
        for claim in part.claims if part.benchmark in done.studies else ():
            row = [f"{part.benchmark.title}: {claim.text}", _published(claim.gain, "+")]
            for preset in PRESET_TITLES:
                gain = done.gain(part, claim, preset)
                row += [_with_interval(gain, "+"), _unbroken(verdict(claim.gain, **gain))]
            rows.append(row)
    ours = [each for title in PRESET_TITLES.values() for each in (title, "")]
    return pd.DataFrame(rows, columns=["Claim", "Published", *ours])


def _sections(done: Reproduction, experiment: Experiment) -> list[Section]:
    sections: list[Section] = []
    for part in experiment.parts:
        title = " · ".join(filter(None, (experiment.title, part.benchmark.title, part.title)))
        caption = [experiment.caption] * (not sections)
        if part.benchmark in done.absent:
            missing = f"Not run: {part.benchmark.title} is missing or cannot be read."
            blocks = [missing, *_gaps(part), _table(done, part)[["", "Published"]]]
            sections.append(Section(f"{title} (no data)", [*caption, *blocks]))
        else:
            figures = [each.update_layout(height=340) for each in _figures(done, part)]
            blocks = [*_notes(done, part), *figures[:1], _table(done, part), *figures[1:]]
            sections.append(Section(title, [*caption, *blocks]))
    return sections


def _notes(done: Reproduction, part: Part) -> list[Block]:
    """The split, and whatever is missing or doubtful."""
    runs = [(part.benchmark, preset, c.changes) for preset in PRESET_TITLES for c in part.cells]
    found = [(run[1], done.outcomes[run]) for run in runs if run in done.outcomes]
    dataset = done.studies[part.benchmark].dataset
    splits = list(dict.fromkeys(outcome.split for _, outcome in found))
    subset = "A subset, so not comparable in level. " * (len(dataset) < part.benchmark.size)
    notes = [subset + " ".join(splits[:1] + splits[1:][-1:]), *_gaps(part)]
    notes += [f"A run failed: {done.failures[run]}" for run in runs if run in done.failures]
    for preset, title in PRESET_TITLES.items():
        own = (each for name, outcome in found if name == preset for each in outcome.warnings)
        # A warning recurs with other numbers for each training size.
        kinds = {each.split()[1]: each for each in own if each not in dataset.warnings}
        notes += [f"{title}: {' '.join(kinds.values())}"] * bool(kinds)
    return list(dict.fromkeys(filter(None, notes)))


def _gaps(part: Part) -> list[str]:
    unknown = sum(cell.published is None for cell in part.cells)
    words = f"Published values are missing for {unknown} of {len(part.cells)} rows."
    return [words] if unknown else []


def _table(done: Reproduction, part: Part) -> pd.DataFrame:
    names = [f"{c.row}, {c.size} a class" if c.size else c.row for c in part.cells]
    columns: list[tuple[str, list]] = [("", names)]
    columns.append(("Published", [_published(cell.published) for cell in part.cells]))
    for preset, title in PRESET_TITLES.items():
        columns.append((title, [_with_interval(done.score(part, c, preset)) for c in part.cells]))
        if aside := _ASIDES.get(part.metric if part.view == "dots" else part.view):
            columns.append((aside, [_aside(done, part, cell, preset) for cell in part.cells]))
    chosen = ["" if cell.of_class else done.chosen(part, cell, "paper") for cell in part.cells]
    columns += [("Chosen in the paper's settings", chosen)] * any(chosen)
    return pd.concat([pd.Series(cells, name=title) for title, cells in columns], axis=1)


def _aside(done: Reproduction, part: Part, cell: Cell, preset: str) -> str | float:
    outcome = done.outcome(part, cell, preset)
    if outcome is None or part.metric == "recall":
        return done.precision(part, cell, preset)
    if part.view == "curves":
        return f"{(outcome.weights > IN_USE).sum(axis=1).mean():.1f}"
    return "" if cell.of_class else ", ".join(f"{each:.2f}" for each in outcome.weights[0])


def _figures(done: Reproduction, part: Part) -> list[go.Figure]:
    published = {"score": [cell.published for cell in part.cells], "low": None, "high": None}
    tables = {"Published": pd.DataFrame(published, dtype=float)}
    for preset, title in PRESET_TITLES.items():
        tables[title] = pd.DataFrame(done.score(part, cell, preset) for cell in part.cells)
    rows = [cell.row for cell in part.cells]
    if part.view == "dots":
        return [dots_figure(rows, tables)] * (len(rows) > 2)
    if part.view == "det":
        return [_det(done, part)]
    fixed = [dict(cell.changes)["model"] == "fixed" for cell in part.cells]
    along = {"series": rows, "x": [cell.size for cell in part.cells], "fixed": fixed}
    curves = accuracy_panels({title: table.assign(**along) for title, table in tables.items()})
    learned = dict.fromkeys(row for row, is_fixed in zip(rows, fixed, strict=True) if not is_fixed)
    return [curves, *(_sparsity(done, part, row) for row in learned)]


def _det(done: Reproduction, part: Part) -> go.Figure:
    return det_figure(
        {
            f"{cell.row.removesuffix(', mean')}, {title.lower()}": outcome.det
            for preset, title in PRESET_TITLES.items()
            for cell in part.cells
            if not cell.of_class and (outcome := done.outcome(part, cell, preset)) and outcome.det
        }
    )


def _sparsity(done: Reproduction, part: Part, row: str) -> go.Figure:
    outcomes = {c.size: done.outcome(part, c, "paper") for c in part.cells if c.row == row}
    weights = {float(size): _weights(each) for size, each in outcomes.items() if size and each}
    title = {"text": f"Kernels in use (black) by {row}, with the paper's settings", "x": 0.01}
    return weights_figure(weights, sparsity=True).update_layout(
        title=title | {"font": {"size": 13}, "y": 0.97}, margin={"t": 56}
    )


def _weights(outcome: Outcome) -> pd.DataFrame:
    return pd.DataFrame(outcome.weights, list(outcome.classes), list(outcome.kernels))


def _published(value: float | None, sign: str = "") -> str:
    """With no more digits than the papers print."""
    return "–" if value is None else f"{value:{sign}.3f}".removesuffix("0")


def _with_interval(estimate: dict[str, float], sign: str = "") -> str:
    score, low, high = estimate.values()
    if np.isnan(score):
        return "–"
    interval = "" if np.isnan(low) else f" [{low:z.3f}, {high:z.3f}]"
    return _unbroken(f"{score:{sign}z.3f}{interval}".replace("-", "−"))


def _unbroken(text: str) -> str:
    return text.replace(" ", "\N{NO-BREAK SPACE}")

"""All there is to take away from a run or an experiment."""

import re
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
import plotly.graph_objects as go

from workbench.base.output.folder import claim
from workbench.base.output.kinds import DOCUMENT
from workbench.experiments.ablation import EFFECTS, PRIOR_CAVEAT, Ablation
from workbench.experiments.comparison import Comparison, run_title
from workbench.experiments.intervals import score_intervals
from workbench.experiments.roc import roc_curves
from workbench.experiments.validation import FoldComparison
from workbench.export.fold_documents import FOLD_INTERVALS, FoldSubject, contents_of
from workbench.export.parts import Part, curves_part, settings_table
from workbench.export.report import Block, Code, Report, Section
from workbench.export.scripts import as_python
from workbench.export.tables import to_csv, to_latex
from workbench.inspection.weights import (
    class_weights,
    kernel_totals,
    weight_meaning,
    why_no_weights,
)
from workbench.persistence.saved.storage import run_key, run_key_in
from workbench.plots.effects import (
    class_change_figure,
    class_gain_figure,
    class_score_figure,
    gain_matrix_figure,
    importance_figure,
)
from workbench.scoring.caveats import with_caveats
from workbench.study.results import Result

Subject = Result | Comparison | Ablation | FoldSubject

_MOST_REPORTED_ROWS = 300
_OF_SCORES = {
    "scores",
    "classes",
    "curves",
    "folds",
    "importance",
    "subsets",
    "summary",
    "leaderboard",
}
_INTERVALS = "low and high are the ends of 95% intervals, from resampling the images or rows."
_REPAIRS = (
    "Objects that only one run finds, and images in which one gets 25 points more of the class's "
    "pixels right."
)
_GREY = "A grey bar's interval takes in zero, or its class is too rare to have one."


@dataclass(frozen=True)
class Document:
    """The tables and figures about a run or an experiment, from `document_of`.

    Attributes
    ----------
    title : str
        The report's heading.
    summary : list of str
        Its opening paragraphs, such as the split and any warnings.
    parts : list of Part
        The tables, each with a `name`, a `caption` and its `figures`.
    python : str
        A script that makes the subject again.
    run_key : str
        The hash of the run, if it is about one. It may then share that run's folder.
    inputs : tuple of Path
        Where its data lies, which it must not replace.
    caveats : tuple of str
        As `Result.caveats`. A table of scores has them as a column, since it may travel alone.

    Examples
    --------
    >>> from workbench import Study, document_of
    >>> document = document_of(Study("digits").run())
    >>> list(document.tables())[:2]
    ['scores.csv', 'scores.tex']
    """

    title: str
    summary: list[str]
    parts: list[Part]
    python: str
    run_key: str = ""
    inputs: tuple[Path, ...] = ()
    caveats: tuple[str, ...] = ()

    def report(self) -> Report:
        """Lay the document out as a report.

        Returns
        -------
        Report
            The summary, a section for each part, and the script. Long tables are cut to 300 rows.
        """
        sections = [Section(part.title, _blocks(part)) for part in self.parts]
        code = Section("In Python", [Code(self.python)])
        return Report(self.title, [Section("", self.summary), *sections, code])

    def tables(self) -> dict[str, str]:
        """Format every table as CSV and as LaTeX.

        Returns
        -------
        dict of str to str
            The text of each file, by its name.
        """
        formats = {"csv": to_csv, "tex": to_latex}
        return {
            f"{part.name}.{suffix}": write(self._with_caveats(part))
            for part in self.parts
            for suffix, write in formats.items()
        }

    def _with_caveats(self, part: Part) -> pd.DataFrame:
        if not self.caveats or part.name not in _OF_SCORES:
            return part.table
        return part.table.assign(caveats="; ".join(self.caveats))

    def zipped_tables(self) -> bytes:
        """Pack `tables` into a zip file.

        Returns
        -------
        bytes
            The archive's contents.
        """
        content = BytesIO()
        with ZipFile(content, "w", ZIP_DEFLATED) as archive:
            for name, text in self.tables().items():
                archive.writestr(name, text)
        return content.getvalue()

    def files(self) -> dict[str, bytes]:
        """Make the files that `write` writes.

        Returns
        -------
        dict of str to bytes
            The contents of the tables, `report.html` and `script.py`, by file name.
        """
        files = self.tables() | {"report.html": self.report().html(), "script.py": self.python}
        return {name: text.encode() for name, text in files.items()}

    def write(self, folder: str | Path) -> None:
        """Write the tables, `report.html` and `script.py`.

        Parameters
        ----------
        folder : str or Path
            One that is new, empty or an earlier output, which is replaced. A run's document may
            also join that run's own files.

        Raises
        ------
        WorkbenchError
            If a file in the folder is at risk, or the disk refuses. Nothing has changed then.
        """
        files = self.files()
        kind = replace(DOCUMENT, names="|".join(map(re.escape, files)))
        with claim(folder, kind, self.run_key, self.inputs, run_key_in) as output:
            output.write(files)


def document_of(subject: Subject, metric: str | None = None) -> Document:
    """Gather the tables, the figures and the script of a run or an experiment.

    Parameters
    ----------
    subject : Result, Comparison, Ablation, CrossValidation, FoldComparison or Leaderboard
        What to report on. It must be finished.
    metric : str, optional
        The metric that the figures show. By default it is the class-mean accuracy.

    Returns
    -------
    Document
        Its `write(folder)` saves an HTML report, each table as CSV and LaTeX, and the script.

    Examples
    --------
    >>> from workbench import Study, document_of
    >>> document = document_of(Study("digits").run())
    >>> [part.name for part in document.parts]
    ['scores', 'classes', 'weights', 'class_weights', 'curves', 'settings']
    """
    if isinstance(subject, FoldSubject):
        run = subject.b if isinstance(subject, FoldComparison) else subject
        about = run.study.inputs, tuple(run.folds.caveats)
        return Document(*contents_of(subject, metric), as_python(subject), "", *about)
    if isinstance(subject, Ablation):
        return _of_ablation(subject, metric or subject.primary_metric)
    if isinstance(subject, Comparison):
        return _of_comparison(subject, _class_metric(subject.b, metric))
    return _of_run(subject, _class_metric(subject, metric))


def _class_metric(result: Result, metric: str | None) -> str:
    """These figures are by class, so the primary metric stands in for one that has no such form."""
    if metric in result.metrics and metric not in result.class_scores():
        return result.primary_metric
    return metric or result.primary_metric


def _of_run(result: Result, metric: str) -> Document:
    by_class = (class_score_figure(result, metric),)
    shares = class_weights(result, shares=True, level="kernels")
    settings = settings_table(result.settings, result.dataset.task)
    parts = [
        Part("scores", "Scores", _INTERVALS, score_intervals(result)),
        Part("classes", "By class", f"Bars show {metric}.", result.class_scores(), by_class),
        Part(
            "weights",
            "Kernel weights",
            "Each kernel's share of the model. A weight is not an importance: ablate for that.",
            kernel_totals(result, level="kernels").rename_axis("kernel").to_frame(),
        ),
        Part("class_weights", "Weights by class", f"Shares of {weight_meaning(result)}.", shares),
        Part("settings", "Settings", "Those that this run reads.", settings),
    ]
    if result.dataset.task == "classify":
        parts.insert(-1, curves_part(roc_curves(result)))
    summary = [with_caveats(result.samples.split.note, result.caveats), *result.warnings]
    if reason := why_no_weights(result):
        parts = [part for part in parts if not part.name.endswith("weights")]
        summary.append(reason)
    title = f"{run_title(result.study, result.settings)} on {result.dataset.name}"
    about = run_key(result), result.study.inputs, tuple(result.caveats)
    return Document(title, summary, parts, as_python(result), *about)


def _of_comparison(comparison: Comparison, metric: str) -> Document:
    runs = {"a": comparison.a, "b": comparison.b}
    figures = (class_change_figure(comparison, metric),)
    parts = [
        Part("settings", "Settings that differ", "", comparison.settings().map(str)),
        Part("scores", "Scores", "change is b − a.", comparison.scores()),
        Part("classes", f"By class: {metric}", _GREY, comparison.class_scores(metric), figures),
        Part("repaired", "Repaired", "What b does better than a.", comparison.repaired()),
        Part("broken", "Broken", "What b does worse than a.", comparison.broken()),
    ]
    if comparison.b.dataset.task == "localize":
        parts.insert(3, Part("repairs", "Repairs by class", _REPAIRS, comparison.classes()))
    summary = [
        f"{name}: {run_title(run.study, run.settings)}. {run.samples.split.note}"
        for name, run in runs.items()
    ]
    title = f"Two runs on {comparison.b.dataset.name}"
    summary.append(comparison.note)
    inputs = comparison.a.study.inputs + comparison.b.study.inputs
    return Document(
        title, summary, parts, as_python(comparison), "", inputs, tuple(comparison.caveats)
    )


def _of_ablation(ablation: Ablation, metric: str) -> Document:
    importance = {name: ablation.importance(name) for name in ablation.metrics}
    class_metric = ablation.class_metric(metric)
    by_class = {effect: ablation.by_class(class_metric, effect) for effect in EFFECTS}
    gains = [
        class_gain_figure(ablation, player, class_metric, "leave_one_out")
        for player in ablation.players.kernels
    ]
    intervals = _INTERVALS if ablation.folds is None else FOLD_INTERVALS
    caveat = f" {PRIOR_CAVEAT}" * ablation.starts_from_prior
    parts = [
        Part(
            "importance",
            "Importance and weight",
            "A Shapley value is a cue's mean gain over all orders of adding the cues. Leave one "
            f"out is what is lost without it alone. The figure shows {metric}. {intervals}",
            pd.concat(importance, names=["metric"]),
            (importance_figure(ablation, metric),),
        ),
        Part("subsets", "Subsets", "", ablation.table()),
        Part(
            "classes",
            f"By class: {class_metric}",
            f"The grid shows Shapley values, with a number where the interval leaves out zero."
            f"{caveat} The bars show what each cue adds to the others: leave one out. {_GREY}",
            pd.concat(by_class, names=["effect"]),
            (gain_matrix_figure(ablation, class_metric), *gains),
        ),
    ]
    summary = [f"{run_title(ablation.study, ablation.settings)}. {ablation.split}", ablation.note]
    summary += ablation.folds.warnings if ablation.folds else ()
    title = f"What each cue contributes on {ablation.study.dataset.name}"
    return Document(
        title, summary, parts, as_python(ablation), "", ablation.study.inputs, ablation.caveats
    )


def _blocks(part: Part) -> list[Block]:
    blocks: list[Block] = [part.caption] if part.caption else []
    blocks += [
        go.Figure(each).update_layout(height=each.layout.height or 320) for each in part.figures
    ]
    blocks.append(part.table.head(_MOST_REPORTED_ROWS) if part.table.size else "None.")
    if len(part.table) > _MOST_REPORTED_ROWS:
        blocks.append(f"All {len(part.table):,} rows are in {part.name}.csv.")
    return blocks

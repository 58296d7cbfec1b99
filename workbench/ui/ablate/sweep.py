"""A sweep's table, opened by its path or by upload."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd
import panel as pn
from markupsafe import Markup

from workbench.base.errors import WorkbenchError
from workbench.data.names import some
from workbench.experiments.sweeps import TABLE_NAME, Run, read_sweep
from workbench.experiments.sweeps.table import axes_of, metrics_of, sweep_from_bytes, table_in
from workbench.plots.style import notice
from workbench.plots.sweep import sweep_figure
from workbench.scoring.scorecard import METRIC_TITLES
from workbench.study import Study
from workbench.study.settings import OI, entry_of
from workbench.ui import score_markup, style
from workbench.ui.markup import heading, tag
from workbench.ui.panes import FigurePane, HtmlPane
from workbench.ui.state import State
from workbench.ui.uploads import DropZone
from workbench.ui.view import View

MOST_ROWS = 500
"""Only the best are listed. The figure draws on them all."""
_HINT = "The folder that “workbench ablate sweep.yaml --out” wrote, then Enter"


class SweepView(View):
    """A sweep's table and its figure. A click on a row trains with that row's settings."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self.job = state, state.new_job()
        self.table: pd.DataFrame | None = None
        self._name, self._metric = "", ""
        self._loaded: tuple[int, Study, Run] | None = None
        self.opener = HtmlPane({"open": self._open, "type": self._show_opener})
        self.title = HtmlPane()
        most_bytes, prompt = state.access.upload_bytes, f"Or drop a {TABLE_NAME} here"
        self.upload = DropZone(
            self.receive, self._complain, most_bytes, prompt=prompt, accept=".csv", height=36
        )
        self.upload.param.update(sizing_mode="fixed", width=220)
        self.message = HtmlPane(visible=False)
        self.rows = HtmlPane({"load": self._load, "metric": self._show_table})
        self.figure = FigurePane(lambda point: self._load(point["customdata"]), height=380)
        self._results = style.column(self.title, self.figure, self.rows, visible=False)
        self.job.param.watch(lambda event: self._complain(event.new), "error")
        self._show_opener("")
        state.follow(lambda: self._show_table(self._metric), "study", "settings")

    def __panel__(self) -> pn.Column:
        return style.card(style.row(self.opener, self.upload), self.message, self._results)

    def receive(self, name: str, content: bytes) -> None:
        """Open an uploaded table."""
        self._read(name, lambda: sweep_from_bytes(content, name))

    def _show_opener(self, typed: str) -> None:
        actions = {"data_change": "type", "data_enter": "open"}
        path = tag("input", type="text", value=typed, placeholder=_HINT, style="flex:1", **actions)
        line = tag("div.line", tag("h2", "Open a sweep"), path, style="height:36px;gap:10px")
        self.opener.show(line, view="sweep-opener")

    def _complain(self, message: str) -> None:
        self.message.show(tag("p.bad", message, role="alert"))
        self.message.visible = bool(message)

    def _open(self, typed: str) -> None:
        def read() -> pd.DataFrame:
            path = self.state.access.to_read(typed)
            return read_sweep(self.state.access.to_read(table_in(path)) if path.is_dir() else path)

        self._show_opener(typed)
        self._read(typed, read)

    def _read(self, name: str, read: Callable[[], pd.DataFrame]) -> None:
        def show(table: pd.DataFrame) -> None:
            self.table, self._name, self._loaded = table, name, None
            self._show_table(self._metric)

        self._complain("")
        self.job.submit(lambda _: read(), show)

    def _load(self, row: int) -> None:
        assert self.table is not None
        cell, state = self.table["run"][row], self.state

        def find(_: object) -> tuple[Study, Run]:
            run = Run.from_json(cell)
            with suppress(WorkbenchError):
                return run.check(state.access.open_study(run.origin, run.options)), run
            # A row doesn't say whether the first release planned it.
            earlier = replace(run.options, as_first_release=True, ignore_instances=True)
            return run.check(state.access.open_study(run.origin, earlier)), run

        def load(found: tuple[Study, Run]) -> None:
            self._loaded = row, *found
            state.open(found[0], found[1].settings)
            self._show_table(self._metric)

        self.job.submit(find, load)

    def _show_table(self, metric: str) -> None:
        table = self.table
        if table is None:
            return
        metrics, axes = metrics_of(table), axes_of(table) or ["data", "kernels"]
        self._metric = metric if metric in metrics else next(iter(metrics), "")
        ranked = table.sort_values(self._metric, ascending=False) if metrics else table
        rows = [
            score_markup.run_row(
                [
                    [tag("td", cells[name]) for name in axes],
                    [tag("td", score_markup.points(cells[name])) for name in metrics],
                    "caveats" in cells and tag("td.muted", cells["caveats"]),
                    tag("td.bad", cells["error"], style="white-space:normal"),
                ],
                row,
                loadable=_has_a_kernel(cells),
                current=row == self._current_row(),
            )
            for row, cells in ranked.head(MOST_ROWS).to_dict("index").items()
        ]
        cut = f"The best {MOST_ROWS} of " * (len(table) > MOST_ROWS)
        caption = (
            f"{cut}{len(table):,} runs. Click one to load it. Whiskers above: ±1 sd over seeds."
        )
        choice = score_markup.metric_select(metrics, self._metric)
        header = [
            *axes,
            *(METRIC_TITLES[name] for name in metrics),
            *[""] * (1 + ("caveats" in table)),
        ]
        listed = heading("Runs", caption, choice), score_markup.scrolling_table(header, rows, 320)
        self.title.show(_about(self._name, table), view="sweep-title")
        self.rows.show(listed, view="sweep", source=self._name)
        figure = sweep_figure(table, self._metric) if metrics else notice("No run has a score.")
        self.figure.show(figure, view="sweep-figure", source=self._name)
        self._results.visible = True

    def _current_row(self) -> int | None:
        """The row that was loaded, for as long as the controls show its run."""
        if self._loaded is None:
            return None
        row, study, run = self._loaded
        return row if (self.state.study, self.state.settings) == (study, run.settings) else None


def _about(name: str, table: pd.DataFrame) -> Markup:
    """Which sweep this is: where it came from, what it varies and what it keeps."""
    axes = axes_of(table)
    kept = table.head(1).drop(columns=axes).filter(["data", "model", "kernels"])
    shared = [f"{setting} {value}" for setting in kept for value in kept[setting]]
    varied = bool(axes) and f" It varies {', '.join(axes)}."
    caveats = list(filter(None, dict.fromkeys(table.get("caveats", ()))))
    noted = bool(caveats) and f" Some scores are {some(caveats, 2)}."
    facts = f": {', '.join(shared)}" * bool(shared)
    return tag("p", "Sweep ", tag("b", name), facts, ".", varied, noted)


def _has_a_kernel(cells: dict[str, Any]) -> bool:
    """A lone "oi" is the CRF, unless a table has a view of that name."""
    return cells["kernels"] not in ("(none)", OI) or entry_of(OI) in cells["run"]

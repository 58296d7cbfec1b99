"""The leaderboard: its verdict, its table, and a forest plot of the paired differences."""

from math import isnan
from typing import Any

from markupsafe import Markup

from workbench.experiments.leaderboard import Leaderboard, leaderboard
from workbench.experiments.leaderboard.verdict import FLATTERY, verdict_of
from workbench.plots.style import short
from workbench.plots.validation import leaderboard_figure
from workbench.study import Settings, Study
from workbench.study.learners import LEARNERS
from workbench.ui import score_markup, style
from workbench.ui.exports import Downloads
from workbench.ui.jobs import Ticket
from workbench.ui.markup import heading, tag
from workbench.ui.panes import FigurePane, HtmlPane
from workbench.ui.state import State
from workbench.ui.validate.notes import notes
from workbench.ui.validate.streaming import streaming

_ROW_HEIGHT = 24
_HEADER = ("", "Score", "95% interval", "Difference", "95% interval", "s / fold")


class BoardSection:
    """A `Section` for `leaderboard`."""

    title, action = "Leaderboard", "Rank all models"
    advice = (
        "A leaderboard of every learner, the best single view, a tuned SVC, logistic regression "
        "and a random forest, on the same folds."
    )

    def __init__(self, state: State) -> None:
        self._state, self._metric = state, ""
        self.verdict, self.notes = HtmlPane(), HtmlPane()
        self.table = HtmlPane({"metric": self._set_metric, "load": self._load})
        self.forest = FigurePane(height=300)
        self.downloads = Downloads(state, "leaderboard", "This leaderboard.")
        filled = "A hollow mark may be noise."
        self.body = style.long_page(
            style.card(self.verdict),
            score_markup.even_row(
                style.card(self.table, width=616),
                style.card(self.forest, title="Paired differences", caption=filled),
            ),
            style.card(self.notes),
            self.downloads,
            visible=False,
        )

    def run(self, study: Study, settings: Settings, cv: str, ticket: Ticket) -> Leaderboard:
        """The table fills a fold at a time."""
        preview = streaming(ticket, Leaderboard.table)
        board = leaderboard(study, settings, cv=cv, progress=ticket.progress, preview=preview)
        board.table()
        return board

    def show(self, found: Leaderboard) -> None:
        """An unfinished one says how far it has come."""
        self._board = found
        self._set_metric(self._metric or found.primary_metric)

    def _set_metric(self, metric: str) -> None:
        board, self._metric = self._board, metric
        table = board.table(metric)
        so_far = f"After {board.n_done} of {len(board.folds)} folds: " * (not board.is_finished)
        self.verdict.show(
            tag("p", so_far, tag("b", verdict_of(table, board.reference))),
            tag("p.muted", FLATTERY),
            view="verdict",
        )
        rows = [self._row(row) for row in table.itertuples()]
        choice = score_markup.metric_select(board.metrics, metric)
        self.table.show(
            heading("Leaderboard", "Baselines are in italics. Click a learner to load it.", choice),
            score_markup.scrolling_table(_HEADER, rows, 900),
            view="leaderboard",
            done=board.n_done,
            source=f"{board.folds.keys[0]} {list(board.entries)}",
        )
        self.forest.height = 30 + _ROW_HEIGHT * max(len(table), 6)
        self.forest.show(leaderboard_figure(board, metric), view="forest")
        own = [(row.title, row.note) for row in table.itertuples() if row.note]
        lines = [tag("p", tag("b", f"{title}: "), note) for title, note in own]
        self.notes.show(heading("Notes"), lines, notes(board.note, board.warnings), view="notes")
        self.downloads.offer(board if board.is_finished else None, metric)

    def _row(self, row: Any) -> Markup:
        board, is_current = self._board, row.Index == self._board.reference
        name = tag("i" if row.kind == "baseline" else "span", short(row.title, 32))
        cells = [tag("td", name, " *" * bool(row.note), title=f"{row.title}. {row.note}")]
        if isnan(row.score):
            cells.append(tag("td.muted", short(row.note, 56), colspan=5, title=row.note))
            return tag("tr", cells)
        cells += score_markup.score_cells(row.score, row.low, row.high)
        if is_current:
            cells.append(tag("td.muted", "the reference", colspan=2))
        else:
            cells += score_markup.change_cells(row.change, row.change_low, row.change_high)
        cells.append(tag("td.muted", f"{row.seconds:.2f}"))
        is_learner = board.entries[row.Index].is_learner and row.Index in LEARNERS
        return score_markup.run_row(
            cells, list(board.entries).index(row.Index), is_learner, is_current
        )

    def _load(self, place: int) -> None:
        board = self._board
        self._state.open(board.study, board.settings, model=list(board.entries)[place])

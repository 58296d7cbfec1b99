"""Which features? The columns of each view, ranked by held-out importance."""

import pandas as pd

from workbench.experiments.features import feature_importance
from workbench.experiments.validation import cross_validate
from workbench.export.tables import to_csv
from workbench.plots.importance import features_figure
from workbench.study import Settings, Study
from workbench.ui import style
from workbench.ui.jobs import Ticket
from workbench.ui.markup import button, heading, select, tag
from workbench.ui.panes import FigurePane, HtmlPane
from workbench.ui.state import State

_SHOWN, _ROW_HEIGHT = 15, 22
_CAVEAT = (
    "Each column was shuffled among each fold's test rows, and nothing was retrained. "
    "A grey bar may be noise, and among very many columns so may a few blue ones. Columns "
    "that say the same thing cover for each other."
)


class FeaturesSection:
    """A `Section` for `feature_importance`."""

    title, action = "Features", "Which features?"
    advice = "For a table, rank each view's columns by how much the model needs them."

    def __init__(self, _: State) -> None:
        self.top = HtmlPane({"view": self._set_view, "download": self._download})
        self.bars = FigurePane(height=300)
        caveat = style.html(tag("p.muted", _CAVEAT))
        self.body = style.long_page(style.card(self.top, self.bars, caveat), visible=False)

    def run(self, study: Study, settings: Settings, cv: str, ticket: Ticket) -> pd.DataFrame:
        """Folds that were cross-validated before are found in the cache."""
        validation = cross_validate(study, settings, cv=cv, progress=ticket.progress)
        return feature_importance(validation, progress=ticket.progress)

    def show(self, found: pd.DataFrame) -> None:
        """It opens on the view whose best column matters most."""
        self._table = found
        self._set_view(found["importance"].fillna(0).idxmax()[0])

    def _set_view(self, view: str) -> None:
        views = {each: each for each in self._table.index.unique("view")}
        count = len(self._table.loc[view])
        tools = select("view", views, view, aria_label="View"), button("All as CSV", "download")
        caption = f"The first {_SHOWN} of {count:,} columns. " * (count > _SHOWN) + "95% intervals."
        self.top.show(heading("Which features?", caption, tools), view="features")
        self.bars.height = 60 + _ROW_HEIGHT * min(count, _SHOWN)
        self.bars.show(features_figure(self._table, view, _SHOWN), view="feature-bars", shown=view)

    def _download(self, _: object) -> None:
        self.top.download("features.csv", to_csv(self._table).encode())

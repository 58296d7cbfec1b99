"""The images that one run repaired, or broke, against another."""

from typing import Any

import pandas as pd
from markupsafe import Markup

from workbench.data.names import counted
from workbench.experiments.comparison import Comparison
from workbench.inspection.pictures import has_pictures
from workbench.plots.changes import change_picture
from workbench.plots.style import data_uri
from workbench.ui.markup import button, heading, tag
from workbench.ui.panes import HtmlPane
from workbench.ui.state import State

TILES = 8
"""At a time."""

_TILE = "height:auto;padding:0;border:0;min-width:0;text-align:left;font-size:11px;font-weight:400"
_PICTURE = "width:100%;aspect-ratio:3/2;object-fit:contain;background:var(--wash);border-radius:5px"
_GRID = "display:grid;grid-template-columns:repeat(4,1fr);gap:6px;align-items:start"
_MEANINGS = {
    "repaired": "Objects that only B finds, and classes of which it gets 25 points more of an "
    "image's pixels right. Repaired pixels are blue.",
    "broken": "Objects that only A finds, and classes of which it gets 25 points more of an "
    "image's pixels right. Broken pixels are orange.",
}


class ChangeGallery:
    """`kind` is "repaired" or "broken". A click opens the image in run B."""

    def __init__(self, state: State, kind: str) -> None:
        self.state, self.kind, self.job = state, kind, state.new_job()
        self.pane = HtmlPane({"open": self._open, "turn": self._turn})

    def show(self, comparison: Comparison) -> None:
        """Show the first page of a comparison's repaired or broken images."""
        self.comparison = comparison
        self.rows: pd.DataFrame = getattr(comparison, self.kind)()
        self._turn(0)

    def _turn(self, start: int) -> None:
        comparison, count = self.comparison, len(self.rows)
        shown = self.rows.iloc[start : start + TILES].reset_index().to_dict("records")
        turns = [
            button(sign, "turn", to, "quiet", disabled=not 0 <= to < count, aria_label=label)
            for sign, to, label in (("‹", start - TILES, "Back"), ("›", start + TILES, "More"))
        ]
        top = heading(self.kind.capitalize(), self._counts() if comparison.changes else "", turns)
        meaning = self.kind in self.rows and tag("p.caption", _MEANINGS[self.kind])

        def show(tiles: list[Markup]) -> None:
            self._shown = comparison.b
            empty = "None." if comparison.changes else "The runs were tested on different items."
            grid = [tag("div", tiles, style=_GRID), meaning] if tiles else tag("p.muted", empty)
            facts = {"view": self.kind, "count": count, "source": comparison.b.samples.key}
            self.pane.show(top, tag("div.stack", grid), **facts)

        self.job.submit(lambda _: [_tile(comparison, row, self.kind) for row in shown], show)

    def _counts(self) -> str:
        images = f"{len(self.rows):,} of {len(self.comparison.b.samples.split.test):,}"
        if self.kind not in self.rows:
            return images
        by_class = self.comparison.classes().filter(like=self.kind)
        objects = counted(int(by_class[f"objects_{self.kind}"].sum()), "object")
        classes = int(by_class.any(axis=1).sum())
        return f"{objects}, {classes:,} class{'es' * (classes != 1)}, in {images} images"

    def _open(self, index: int) -> None:
        result, state = self._shown, self.state
        is_open = state.settings == result.settings and state.study.dataset is result.dataset
        if not (is_open and state.is_current):
            state.show(result)
        if result.dataset.task == "localize":
            state.select_photo(index)
        else:
            items = result.samples.items
            state.select_item(items.n_train + items.origins[items.test].tolist().index(index))
        state.page = "Explore"


def _tile(comparison: Comparison, row: dict[str, Any], kind: str) -> Markup:
    picture = None
    if has_pictures(comparison.b.samples):
        source = data_uri(change_picture(comparison, row["index"]))
        picture = tag("img", src=source, alt="", style=_PICTURE)
    if "label" in row:
        words = details = f"{row['predicted_a']} → {row['predicted_b']}"
    else:
        pixels = f"{row['a']:.1%} → {row['b']:.1%} right"
        words, details = row[kind] or pixels, "; ".join(filter(None, (row[kind], pixels)))
    name = None if picture else tag("div.clipped.muted", f"Item {row['name']}")
    content = picture, name, tag("div.clipped", words)
    return button(
        content, "open", row["index"], style=_TILE, title=f"Open {row['name']}: {details}"
    )

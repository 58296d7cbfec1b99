"""The kernel matrices, and their alignments."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import panel as pn
import plotly.graph_objects as go
from markupsafe import Markup

from workbench.base.errors import WorkbenchError
from workbench.base.text import signed
from workbench.inspection.explain.naming import item_name
from workbench.inspection.kernel_matrices import (
    AVERAGE,
    IDEAL,
    LEARNED,
    OrderedKernels,
    ordered_kernels,
)
from workbench.inspection.levels import Level, level_choices, shown_level
from workbench.inspection.mixtures import kernel_label, why_none_learned
from workbench.plots.kernel_matrices import TITLES, alignments_figure, kernel_matrices_figure
from workbench.plots.style import css_colours, notice
from workbench.study import Result
from workbench.ui import style
from workbench.ui.markup import heading, segmented, swatch, tag
from workbench.ui.panes import FigurePane, HtmlPane
from workbench.ui.redraw import Redraw, facts_of
from workbench.ui.state import State
from workbench.ui.view import View

_SPLITS = {"test": "Test items", "train": "Training items"}
_MAIN_HEIGHT, _ROW_HEIGHT, _LEAST_HEIGHT = 320, 170, 380
_MOST_BASE = 24
_MAIN_NAMES, _BASE_NAMES = 28, 12  # that have room beside a matrix


@dataclass(frozen=True)
class _Drawn:
    found: OrderedKernels | None
    names: dict[str, list[str]]
    """The matrices in the panes "matrices" and "base-kernels"."""
    figures: dict[str, tuple[str, Callable[[], go.Figure] | None]]


class MatricesView(View):
    """The average, learned and ideal kernels, each base kernel, and the alignments among them all.

    Parameters
    ----------
    state : State
        The visitor's choices and results. Views of one state follow each other.

    Attributes
    ----------
    found : OrderedKernels or None
        The matrices on show.
    split : {"test", "train"}
        Whose items they are of.
    level : {"kernels", "groups"} or None
        Whether the base kernels are summed by view or cue, if the visitor has chosen.
    figures : dict of str to FigurePane
        The panes "matrices", "base-kernels" and "alignments".

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.kernels import MatricesView
    >>> state = State("digits", kernels="pixels,ink", n_train=10)
    >>> view = MatricesView(state)
    >>> view.top.act("split", "train")
    >>> _ = state.wait()
    >>> view.found.caption
    '100 training items'
    """

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._redraw = state, Redraw(state)
        self.split = "test"
        self.level: Level | None = None
        self.found: OrderedKernels | None = None
        self._names: dict[str, list[str]] = {}
        self.top, self.foot = HtmlPane({"split": partial(self._set, "split")}), HtmlPane()
        self.base_top = HtmlPane({"level": partial(self._set, "level")})
        main, base = (
            FigurePane(on_hover=partial(self._hover, view), guard=state.is_showing, height=height)
            for view, height in (("matrices", _MAIN_HEIGHT), ("base-kernels", _LEAST_HEIGHT))
        )
        alignments = FigurePane(height=_LEAST_HEIGHT)
        self.figures = {"matrices": main, "base-kernels": base, "alignments": alignments}
        caption = "Darker is more alike. Ideal is the labels."
        lower = style.row(
            style.card(self.base_top, base, styles={"flex": "57 1 0"}),
            style.card(alignments, title="Alignments", caption=caption, styles={"flex": "43 1 0"}),
        )
        self._cards = style.long_page(style.card(self.top, main, self.foot), lower)
        state.follow(self._refresh, "result", "label")

    def __panel__(self) -> pn.Column:
        return self._cards

    def _refresh(self) -> None:
        result, split = self._state.result, self.split
        facts = self.figures["matrices"].content["facts"]
        if result is None or (facts and not self._state.is_showing(facts)):
            self.found = None
            self._redraw.clear(*self.figures.values())
        self._show_words()
        if result is None or result.is_preview:
            return
        label, level = kernel_label(result, self._state.label), shown_level(result, self.level)

        def show(drawn: _Drawn) -> None:
            self.found, self._names = drawn.found, drawn.names
            count = len(drawn.names.get("base-kernels", ()))
            height = max(_LEAST_HEIGHT, _ROW_HEIGHT * -(-count // _columns(count)))
            self.figures["base-kernels"].height = height
            self.figures["alignments"].height = min(height, 3 * _ROW_HEIGHT)
            for view, (text, full) in drawn.figures.items():
                facts = facts_of(result, view, False)
                self.figures[view].show(text, full, split=split, level=level, **facts)
            self._show_words()

        draw = partial(_draw, result, split, label, level)
        self._redraw(result.model, (split, label, level), draw, show)

    def _show_words(self) -> None:
        result, found = self._state.result, self.found
        caption = f"In the order of the classes: {found.caption}." if found else ""
        self.top.show(heading("Kernel matrices", caption, segmented("split", _SPLITS, self.split)))
        self.foot.show(result and found and _meaning(result, found))
        choices = level_choices(result) if result else {}
        switch = (
            result
            and bool(choices)
            and segmented("level", choices, shown_level(result, self.level))
        )
        caption = "The same items, in the same order."
        if found and len(found.base) > _MOST_BASE:
            caption = f"The {_MOST_BASE} best aligned of {len(found.base)}."
        self.base_top.show(heading("Base kernels", caption, switch))

    def _set(self, name: str, value: str) -> None:
        setattr(self, name, value)
        self._refresh()

    def _hover(self, view: str, point: dict[str, Any]) -> Markup | None:
        result, found, names = self._state.result, self.found, self._names.get(view, [])
        cell = point["index"]
        if found is None or point["trace"] >= len(names) or max(cell) >= len(found.items):
            return None
        colours, name = css_colours(result.classes), names[point["trace"]]
        items = [
            (
                tag("b.line", swatch(colours[label]), result.classes[label]),
                tag("p.caption", item_name(result.samples, item)),
            )
            for item, label in zip(found.items[cell], found.labels[cell], strict=True)
        ]
        value = signed(float(found.matrices[name][tuple(cell)]), 3)
        return tag("div", items, tag("p", f"{TITLES.get(name, name)}, centred: {value}"))


def _columns(count: int) -> int:
    return 2 if count in (0, 4) else min(count, 3 if count <= 6 else 4)


def _draw(result: Result, split: str, label: int | None, level: Level) -> _Drawn:
    try:
        found = ordered_kernels(result, split, label=label, level=level)
    except WorkbenchError as error:
        said = notice(str(error), 40).to_json(validate=False), None
        return _Drawn(None, {}, dict.fromkeys(("matrices", "base-kernels", "alignments"), said))
    best = found.alignments[IDEAL][found.base].nlargest(_MOST_BASE).index
    names = {
        "matrices": [name for name in TITLES if name in found.matrices],
        "base-kernels": [name for name in found.base if name in best],
    }
    fits = len(result.classes) <= _BASE_NAMES
    shapes = (3, _MAIN_NAMES), (_columns(len(best)), _BASE_NAMES * fits)
    figures: dict[str, tuple[str, Callable[[], go.Figure] | None]] = {}
    for (view, shown), (columns, most) in zip(names.items(), shapes, strict=True):
        full = partial(
            kernel_matrices_figure, result, found, names=shown, columns=columns, most_names=most
        )
        figures[view] = full(hover=False).to_json(validate=False), full
    figures["alignments"] = alignments_figure(result, found).to_json(validate=False), None
    return _Drawn(found, names, figures)


def _meaning(result: Result, found: OrderedKernels) -> Markup:
    learned = why_none_learned(result) or f"“Learned” is {found.learned}."
    to_labels = found.alignments[IDEAL]
    if to_labels.get(LEARNED, 1) < to_labels[AVERAGE] - 0.005:
        learned += " It is less aligned than the average, and can still label better: alignment "
        learned += "counts all pairs, near or far."
    warning = "The learner was fitted on these items, which flatters the learned kernel. "
    words = (
        tag("span.attracts", "Blue"),
        " pairs are more alike than usual, and ",
        tag("span.repels", "orange"),
        " ones less. The ideal kernel is blue within each class, and alignment is the likeness to "
        f"it, from 0 to 1. {learned}",
        " These kernels are compressed, as the learner got them." * result.settings.compress,
    )
    return tag("p", found.split == "train" and tag("b.bad", warning), tag("span.caption", words))

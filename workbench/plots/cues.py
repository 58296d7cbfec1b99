"""A photograph coloured by the cue that decided each region's label."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from workbench.inspection.cues import NO_CUE, POOLING, SMOOTHING, CueMap, cue_map
from workbench.inspection.explain.pixel_lookup import PixelLookup
from workbench.inspection.explain.summary import percent
from workbench.plots.photograph import OPACITY, backdrop, greyed, photo_figure, tinted
from workbench.plots.printing import SCREEN_ONLY, for_print
from workbench.plots.style import escape, short
from workbench.study import Result
from workbench.study.settings import OI

# Okabe and Ito's colours, but for the network's: their two blues are one hue, so the photograph's
# lightness would turn one into the other. What is no cue is grey.
CUE_COLOURS = {
    "app": "#e69f00", "pi": "#56b4e9", "ri": "#009e73", OI: "#cc79a7", "deep": "#6600ee",
    SMOOTHING: "#f0e442", POOLING: "#d9d9d9", NO_CUE: "#1a1a1a",
}  # fmt: skip
_OWN_COLOURS = ("#d55e00", "#999933", "#882255", "#332288", "#44aa99")
_KEYS_IN_A_LINE = 4
_MOST_NOTED = 4  # groups in a tooltip


def cue_map_figure(
    result: Result,
    photo: int | str,
    *,
    step: str | None = None,
    opacity: float = OPACITY,
    hover: bool = True,
    sharp: bool = False,
) -> go.Figure:
    """Draw a test photograph in the colours of the cues that decided its labels.

    White lines part the classes of the label map. `workbench.inspection.cues.cue_map` says what
    "decided" means, and has the numbers.

    Parameters
    ----------
    result : LocalizeResult
        A run on scenes.
    photo : int or str
        A test photograph's index in the data set, or its name.
    step : {"vote", "smoothing", "crf"}, optional
        Take the label map as it was after this step. By default, after the last.
    opacity : float, default=0.45
        Of the colours, from 0 to 1. The photograph under them turns grey as it rises, so that its
        own colours aren't taken for a cue's.
    hover : bool, default=True
        Whether pointing tells the label and its cue, on a coarse grid, and the figure carries its
        table of regions. `cue_note` is exact.
    sharp : bool, default=False
        Draw the photograph large enough for print.

    Returns
    -------
    plotly.graph_objects.Figure
        The axes are the original photograph's pixels. The legend has each cue's share of them.

    Raises
    ------
    WorkbenchError
        If the run classifies, its learner is your own, or the photograph is no test image.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.plots.cues import cue_map_figure
    >>> result = Study("scenes").run()
    >>> drawn = cue_map_figure(result, result.samples.split.test[0])
    >>> [words.split()[0] for words in drawn.layout.meta["legend"]][:4]
    ['App', 'PI', 'RI', 'OI']
    """
    cues = cue_map(result, photo, step=step)
    table, own = cues.table, cycle(_OWN_COLOURS)
    colours = {cue: CUE_COLOURS.get(cue) or next(own) for cue in cues.titles}
    picture = tinted(
        greyed(backdrop(result.samples, cues.photo, sharp), opacity),
        pd.Index(list(colours)).get_indexer(table["cue"])[cues.regions],
        np.array([list(bytes.fromhex(each[1:])) for each in colours.values()], np.uint8),
        opacity,
        outlined=table["label"].factorize()[0][cues.regions],
    )
    keys = {
        f"{short(cues.titles[cue])} {percent(share)}": colours[cue]
        for cue, share in cues.shares.items()
        if share or cue not in (POOLING, NO_CUE)
    }
    return photo_figure(
        picture,
        result.samples.segmentations[cues.photo].size,  # type: ignore[attr-defined]
        cues.regions,
        _notes(cues, slice(None)) if hover else None,
        annotations=[_legend(keys)],
        meta=for_print(_table(cues), keys) if hover else None,
    )


def cue_note(
    result: Result, photo: int | str, x: float, y: float, *, step: str | None = None
) -> str:
    """Say what decided the label at one pixel.

    Parameters
    ----------
    result, photo, step
        As in `cue_map_figure`.
    x, y : float
        In the original's pixels.

    Returns
    -------
    str
        The label and its cue. For a group of kernels, the rival follows, with each group's part of
        the evidence. The parts sum to 100%, and one that favours the rival is negative.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.plots.cues import cue_note
    >>> result = Study("scenes").run(kernels="app")
    >>> cue_note(result, result.samples.split.test[0], x=5, y=5).endswith("(App 100%)")
    True
    """
    cues = cue_map(result, photo, step=step)
    region = PixelLookup.of(result, cues.photo, x, y).superpixel
    return _notes(cues, slice(region, region + 1))[0]


def _notes(cues: CueMap, regions: slice) -> list[str]:
    table, evidence = cues.table.iloc[regions], cues.evidence.iloc[regions]
    groups, notes = [cues.titles[group] for group in evidence], []
    for row, parts in zip(table.itertuples(), evidence.to_numpy(), strict=True):
        if row.cue == POOLING:
            cause = f"pooling, though its own segment voted {row.voted}"
        elif row.cue == NO_CUE:
            cause = f"no cue, as the kernels don't favour it over {row.rival}"
        elif row.overruled:
            cause = f"{cues.titles[row.cue]}, which overruled {row.overruled}"
        else:
            largest = np.argsort(-np.abs(parts))[:_MOST_NOTED]
            split = ", ".join(f"{groups[i]} {parts[i] / parts.sum():.0%}" for i in largest)
            cause = f"{cues.titles[row.cue]}, against {row.rival} ({split})"
        notes.append(f"{row.label}: {cause}")
    return notes


def _table(cues: CueMap) -> dict[str, list[Any]]:
    table = cues.table.assign(cue=cues.table["cue"].map(cues.titles))
    evidence = cues.evidence.rename(columns=lambda cue: f"evidence of {cues.titles[cue]}")
    gains = cues.gains.rename(columns=lambda cue: f"gain from {cues.titles[cue]}")
    return pd.concat([table, evidence, gains], axis=1).reset_index().to_dict("list")


def _legend(keys: dict[str, str]) -> dict[str, Any]:
    """It lies on the picture, which so stays as large as the one that it zooms with."""
    entries = [f'<span style="color:{hue}">■</span> {escape(words)}' for words, hue in keys.items()]
    starts = range(0, len(entries), _KEYS_IN_A_LINE)
    lines = (" ".join(entries[start : start + _KEYS_IN_A_LINE]) for start in starts)
    corner = {"xref": "x domain", "yref": "y domain", "x": 0, "y": 1, "showarrow": False}
    look = {"xanchor": "left", "yanchor": "top", "align": "left", "font": {"size": 10.5}}
    return corner | look | {"name": SCREEN_ONLY, "text": "<br>".join(lines), "bgcolor": "white"}

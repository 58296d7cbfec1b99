"""One selection, as each view reads it: which points, classes and pictures it leaves."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.base.arrays import Array
from workbench.cache import MEMORY
from workbench.scoring.scorecard import LocalizeScorecard
from workbench.study.localize.context import object_counts
from workbench.study.localize.evaluation import evaluator_for
from workbench.study.results import LocalizeResult, Result
from workbench.study.samples import SegmentSamples

FILTERS = ("all", "errors", "low confidence")
UNSURE = 0.6
"""A confidence below this is low."""
FAULTY = 0.8
"""A photograph counts among the errors if a smaller share of its pixels is right."""


@dataclass(frozen=True)
class Selection:
    """Each part that is set narrows the selection further."""

    items: tuple[int, ...] | None = None
    """Indices into `SampleSet.items`, as from a lasso."""
    label: int | None = None
    pair: tuple[int, int] | None = None
    """Localize: two classes in one photograph. Classify: a true and a predicted class."""
    only: str = "all"
    """One of `FILTERS`. It takes effect once the result has its scores."""


EVERYTHING = Selection()


def lassoed(result: Result, items: Iterable[int] | None) -> tuple[int, ...] | None:
    """`Selection.items` for the points that a browser reports: those of the run, each once."""
    return tuple(sorted({i for i in items or () if 0 <= i < len(result.samples.items)})) or None


def selected_items(result: Result, selection: Selection, items: Array) -> Array:
    """Which of these items the selection leaves, as a mask."""
    table = _verdicts(result, items)
    kept = np.ones(len(items), bool)
    if selection.items is not None:
        kept &= np.isin(items, selection.items)
    if selection.label is not None:
        kept &= table["label"] == selection.label
    if selection.pair is not None and isinstance(result.samples, SegmentSamples):
        counts = _object_counts(result.samples)
        kept &= np.isin(table["photo"], counts.index[_show_pair(counts, selection.pair)])
        kept &= np.isin(table["label"], selection.pair)
    elif selection.pair is not None and not result.provisional:
        kept &= (table["label"] == selection.pair[0]) & (table["predicted"] == selection.pair[1])
    return np.array(kept & _passes(result, table, selection.only, table["right"] < 1))


def selected_weights(result: Result, selection: Selection) -> tuple[Array, Array]:
    """The training items and the classes whose weights belong to the selection.

    A lasso holds one segment of an object, and stands for the object's other segments too.
    """
    items, classes = result.samples.items, np.arange(len(result.classes))
    kept = np.ones(items.n_train, bool)
    if selection.items is not None:
        kinds = items.origins * len(classes) + items.labels
        kept = np.isin(kinds[items.train], kinds[list(selection.items)])
        classes = np.intersect1d(classes, items.labels[list(selection.items)])
    if selection.label is not None:
        kept &= items.labels[items.train] == selection.label
    return np.flatnonzero(kept), classes


def selected_pictures(result: Result, selection: Selection = EVERYTHING) -> pd.DataFrame:
    """What the gallery lists: test photographs or items first, and the worst first if filtered.

    Columns: `photo` (an index in the data set), `test`, `right` (a share) and `confidence`; for
    classify also `item`, `label` and `predicted`. Training pictures are listed only for a lasso
    or for a cell of the CRF, which was fitted to them.
    """
    if isinstance(result, LocalizeResult):
        table = _photographs(result, selection)
    else:
        everything = np.arange(len(result.samples.items))
        table = _verdicts(result, everything)[selected_items(result, selection, everything)]
        table = table[table["test"] | (selection.items is not None)]
        table = table.assign(turn=table.groupby(["test", "label"]).cumcount())
    order = {"all": "turn", "errors": "right", "low confidence": "confidence"}[selection.only]
    ranked = table.sort_values(["test", order, "turn"], ascending=[False, True, True])
    return ranked.drop(columns="turn").reset_index(drop=True)


def _verdicts(result: Result, items: Array) -> pd.DataFrame:
    """Training items, and all items of a provisional result, have no prediction."""
    known = result.samples.items
    test = items >= known.n_train
    predicted, confidence = np.full(len(items), -1), np.full(len(items), np.nan)
    if result.probabilities is not None:
        chances = result.probabilities[items[test] - known.n_train]
        predicted[test], confidence[test] = chances.argmax(axis=1), chances.max(axis=1)
    labels = known.labels[items]
    right = np.where(predicted >= 0, predicted == labels, np.nan)
    columns = {"item": items, "photo": known.origins[items], "test": test, "label": labels}
    return pd.DataFrame(
        columns | {"predicted": predicted, "right": right, "confidence": confidence}
    )


def _passes(result: Result, table: pd.DataFrame, only: str, faulty: pd.Series) -> Array:
    if only == "all" or result.provisional:
        return np.ones(len(table), bool)
    return np.asarray(faulty if only == "errors" else table["confidence"] < UNSURE)


def _photographs(result: LocalizeResult, selection: Selection) -> pd.DataFrame:
    samples = result.samples
    counts = _object_counts(samples)
    table = pd.DataFrame({"photo": counts.index, "test": counts.index.isin(samples.split.test)})
    table = table.join(_photograph_scores(result, selection.label), on="photo")
    # Taking turns by each picture's rarest class puts the set's variety on the first page.
    shown = counts.to_numpy() > 0
    rarest = (shown / shown.sum(axis=0).clip(1)).argmax(axis=1)
    table["turn"] = table.groupby([table["test"], rarest]).cumcount()
    kept = table["test"] | (selection.items is not None or selection.pair is not None)
    if selection.items is not None:
        kept &= table["photo"].isin(samples.items.origins[list(selection.items)])
    if selection.label is not None:
        kept &= shown[:, selection.label]
    if selection.pair is not None:
        kept &= _show_pair(counts, selection.pair)
    return table[kept & _passes(result, table, selection.only, table["right"] < FAULTY)]


def _photograph_scores(result: LocalizeResult, label: int | None) -> pd.DataFrame:
    """By test photograph. With `label`, `right` counts only that class's pixels."""
    card, painted, photos = result.scorecard, result.label_map, result.samples.split.test
    if not isinstance(card, LocalizeScorecard) or painted is None:
        return pd.DataFrame(np.nan, photos, ["right", "confidence"])
    classes = slice(None) if label is None else [label]
    by_pixels, by_segments = (
        pd.Series(each.right[:, classes].sum(axis=1)) / each.total[:, classes].sum(axis=1)
        for each in (card.pixels, card.segments)
    )
    batch = evaluator_for(result.samples).batch
    sure = np.bincount(batch.images, batch.areas * painted.confidences)
    confidence = sure / np.bincount(batch.images, batch.areas)
    right = by_pixels.fillna(by_segments).to_numpy()  # boxes alone give no pixels to count
    return pd.DataFrame({"right": right, "confidence": confidence}, photos)


def _object_counts(samples: SegmentSamples) -> pd.DataFrame:
    def count() -> pd.DataFrame:
        photos = sorted(samples.truths)
        return pd.DataFrame(object_counts(samples, photos, background=True), photos)

    return MEMORY.get((samples.key, "object counts"), count)


def _show_pair(counts: pd.DataFrame, pair: tuple[int, int]) -> Array:
    return np.asarray((counts[list(pair)] > 0).all(axis=1))

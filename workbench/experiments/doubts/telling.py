"""The few values of a table's row that speak most for one class against another.

They come from the classes' means, one column at a time, and so are a hint for a reader and no
account of the model.
"""

from dataclasses import dataclass

import numpy as np

from workbench.base.arrays import Array
from workbench.data.dataset import View, ViewSet
from workbench.data.matrices import dense

_MOST_CELLS = 1_000_000  # of one class in one view


@dataclass(frozen=True)
class Telling:
    """A row's value, and what is usual in the class of its label and in the rival class."""

    name: str
    value: str
    in_label: str
    in_rival: str
    strength: float
    """Roughly the logarithm of how much more likely the value is in the rival class."""


def telling_values(
    dataset: ViewSet, item: int, label: int, rival: int, count: int = 2
) -> list[Telling]:
    """The strongest first. A precomputed kernel has one value: the row's mean similarity."""
    others = dataset.groups != dataset.groups[item]
    members = [np.flatnonzero(others & (dataset.labels == each)) for each in (label, rival)]
    if not all(map(len, members)):
        return []
    found: list[Telling] = []
    for name, view in dataset.views.items():
        if view.similarity == "precomputed":
            found += _similarity(name, view, item, members)
        else:
            suffix = f" ({name})" * (len(dataset.views) > 1)
            found += _columns(suffix, view, item, members, count)
    return sorted(found, key=lambda each: -each.strength)[:count]


def _similarity(name: str, view: View, item: int, members: list[Array]) -> list[Telling]:
    row = _rows(view, np.array([item]))[0]
    own, rival = (row[each].mean() for each in members)
    strength = (rival - own) / (row[np.concatenate(members)].std() or 1)
    return [Telling(f"similarity ({name})", "", _number(own), _number(rival), strength)]


def _columns(suffix: str, view: View, item: int, members: list[Array], count: int) -> list[Telling]:
    most = max(_MOST_CELLS // view.values.shape[1], 5)
    own, rival = (_rows(view, each[:: -(-len(each) // most)]) for each in members)
    row = _rows(view, np.array([item]))[0]
    means = _means(own), _means(rival)
    gap, middle = means[1] - means[0], (means[0] + means[1]) / 2
    variance = (_means((own - means[0]) ** 2) + _means((rival - means[1]) ** 2)) / 2 + gap**2 / 50
    # A value beyond a class's mean says no more than the mean does, or outliers would lead.
    offset = np.clip(row - middle, -abs(gap) / 2, abs(gap) / 2)
    strengths = gap * offset / np.where(variance > 0, variance, 1)
    for place in view.categories:
        shares = [(np.sum(r[:, place] == row[place]) + 0.5) / (len(r) + 1) for r in (own, rival)]
        strengths[place] = np.log(shares[1] / shares[0]) if row[place] >= 0 else np.nan

    def telling(place: int) -> Telling:
        name = (view.columns[place] if view.columns else f"column {place + 1}") + suffix
        if place in view.categories:
            value = view.categories[place][int(row[place])]
            usual = [f"{np.mean(rows[:, place] == row[place]):.0%}" for rows in (own, rival)]
        else:
            value, usual = _number(row[place]), [_number(each[place]) for each in means]
        return Telling(name, value, usual[0], usual[1], float(strengths[place]))

    best = np.argsort(-strengths, kind="stable")[:count]
    return [telling(place) for place in best.tolist() if not np.isnan(strengths[place])]


def _rows(view: View, items: Array) -> Array:
    return dense(view.values[items]).astype(float)


def _means(rows: Array) -> Array:
    """Of each column, without its missing cells, and with no warning if all are missing."""
    counts = np.count_nonzero(~np.isnan(rows), axis=0)
    return np.nansum(rows, axis=0) / np.where(counts > 0, counts, np.nan)


def _number(value: float) -> str:
    return (f"{value:,.0f}" if 1e3 <= abs(value) < 1e9 else f"{value:z.3g}").replace("-", "−")

"""What learning did to the space: two layouts of the same items, and a neighbour score for each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import t as student

from workbench.base.arrays import Array
from workbench.base.read_only import CopiedTables, ReadOnly
from workbench.base.text import signed
from workbench.base.threads import single_threaded_blas
from workbench.inspection.embedding import Embedding, embed, shown_items
from workbench.inspection.mixtures import (
    even_mixing,
    kernel_label,
    learned_mixing,
    learned_words,
    mixed_space,
    why_none_learned,
)
from workbench.learn.class_mean import even_weights
from workbench.learn.nearest import nearest
from workbench.learn.sampling import even_sample
from workbench.study.results import Result

N_NEIGHBOURS = 5

_MOST_JUDGED = 1000
_MOST_CANDIDATES = 3000


@dataclass(frozen=True, eq=False)
class NeighbourScores(CopiedTables, ReadOnly):
    """How many of the test items' nearest training items are of their own class.

    Attributes
    ----------
    table : DataFrame
        A row for each test item that was judged, by item index. It has its `class`, its `group`,
        and the share of its neighbours that are of its class `before` and `after` learning. A
        learner of your own has no `after`.
    candidates : ndarray of shape (n_candidates,)
        The training items among which the neighbours were sought.
    by_class : DataFrame
        The mean shares of each class that has a test item.
    scores : Series
        Their means over the classes, from 0 to 1. NaN if no test item has a label.
    interval : tuple of float
        A 95% interval of `after` less `before`, in which a photograph counts once.
    verdict : str
        That change in a sentence.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.inspection.before_after import neighbour_scores
    >>> neighbour_scores(Study("digits").run(model="average")).verdict
    'No change: the neighbours are as good as before.'
    """

    table: pd.DataFrame
    candidates: Array

    @property
    def by_class(self) -> pd.DataFrame:
        """The mean shares of each class that has a test item."""
        return self.table.drop(columns="group").groupby("class", sort=False).mean()

    @property
    def scores(self) -> pd.Series:
        """The means over the classes, `before` and `after` learning."""
        return self.by_class.mean()

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% interval of the change in the score. NaN if there are too few items for one."""
        table = self.table
        count = table["group"].nunique()
        if "after" not in table or count < 2:
            return np.nan, np.nan
        changes = (table["after"] - table["before"]).to_numpy()
        weights = even_weights(table["class"].factorize()[0])
        mean = float(weights @ changes)
        # Segments of one photograph err together, so their deviations are summed before squaring.
        deviations = np.bincount(table["group"].factorize()[0], weights * (changes - mean))
        error = np.linalg.norm(deviations) * np.sqrt(count / (count - 1))
        margin = float(student.ppf(0.975, count - 1) * error)
        return mean - margin, mean + margin

    @property
    def verdict(self) -> str:
        """The change in a sentence, or "" if there is nothing to compare."""
        table, (low, high) = self.table, self.interval
        if table.empty or "after" not in table:
            return ""
        if (table["after"] == table["before"]).all():
            return "No change: the neighbours are as good as before."
        change = f"{signed(100 * (self.scores['after'] - self.scores['before']))} points"
        if np.isnan(low):
            return f"No clear change: {change}, on one photograph or item alone."
        words = "Better" if low > 0 else "Worse" if high < 0 else "No clear change"
        ends = f"{signed(100 * low)} to {signed(100 * high)}"
        return f"{words} after learning: {change} (95% interval {ends})."


@dataclass(frozen=True, eq=False)
class BeforeAfter:
    """The same items before and after learning.

    Attributes
    ----------
    before : Embedding
        The layout of the plain average of the kernels that are on.
    after : Embedding or None
        That of the learned space, turned to match. A learner of your own has none.
    learned : str
        What the learned space is, such as "the learned metric".
    neighbours : NeighbourScores
        The neighbour score of both spaces.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.inspection.before_after import before_after
    >>> before_after(Study("digits").run(), label="3").learned
    'the kernel of the SVM for 3'
    """

    before: Embedding
    after: Embedding | None
    learned: str
    neighbours: NeighbourScores


def before_after(
    result: Result,
    method: str = "pca",
    *,
    label: int | str | None = None,
    previous: BeforeAfter | None = None,
) -> BeforeAfter:
    """Lay out a run's items before and after learning, and score the neighbours in both spaces.

    Parameters
    ----------
    result : Result
        A run, which may be provisional.
    method : {"pca", "umap"}, default="pca"
        As in `workbench.inspection.embedding.embed`. The scores don't depend on it.
    label : int or str, optional
        Where each class's SVM has its own kernel, the class whose kernel to take. By default it is
        the mean over the classes.
    previous : BeforeAfter, optional
        Earlier layouts of the same samples, which the new ones are turned to match.

    Returns
    -------
    BeforeAfter
        Two layouts of the same items in the same order, and their `neighbours`.

    Raises
    ------
    WorkbenchError
        If no kernel is on, or the method or the class is unknown.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.inspection.before_after import before_after
    >>> both = before_after(Study("scenes").run())
    >>> bool((both.before.items == both.after.items).all())
    True
    """
    label = kernel_label(result, label)
    before = embed(result, method, previous=previous.before if previous else None, learned=False)
    after = None
    if not why_none_learned(result):
        is_same = result.settings.model == "average"
        after = before if is_same else embed(result, method, label=label, previous=before)
    scores = neighbour_scores(result, label=label)
    return BeforeAfter(before, after, learned_words(result, label), scores)


def neighbour_scores(result: Result, *, label: int | str | None = None) -> NeighbourScores:
    """Score a run's space by its neighbours, before and after learning.

    The score is the share of a test item's five nearest training items that are of its class,
    averaged within each class and then over the classes. Distances are those of the whole space,
    and no neighbour is from the item's own photograph or group.

    The test items are those that an embedding shows, and the training items those that the learner
    was fitted on. Of over 1,000 and 3,000, so many are drawn, evenly from the classes.

    Parameters
    ----------
    result : Result
        A run, which may be provisional.
    label : int or str, optional
        As in `before_after`.

    Returns
    -------
    NeighbourScores
        The `scores`, with each class's and each item's part in them.

    Raises
    ------
    WorkbenchError
        If no kernel is on, or the class is unknown.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.inspection.before_after import neighbour_scores
    >>> found = neighbour_scores(Study("digits").run())
    >>> found.by_class.shape, bool(found.scores["after"] > 0.95)
    ((10, 2), True)
    """
    known, rng = result.samples.items, np.random.default_rng(0)
    mixings: dict[str, Array | None] = {"before": even_mixing(result)}
    if not why_none_learned(result):
        mixings["after"] = learned_mixing(result, kernel_label(result, label))
    judged = shown_items(result.samples)
    judged = judged[(judged >= known.n_train) & (known.labels[judged] >= 0)]
    judged = judged[even_sample(known.labels[judged], _MOST_JUDGED, rng)]
    columns = even_sample(known.labels[known.fitted], _MOST_CANDIDATES, rng)
    candidates, labels = known.fitted[columns], known.labels[judged]
    table = pd.DataFrame(
        {"class": np.array(result.classes, object)[labels], "group": known.groups[judged]},
        pd.Index(judged, name="item"),
    )
    for side, mixing in mixings.items():
        with single_threaded_blas():
            found = _neighbours(result, mixing, judged, columns)
        alike = (known.labels[candidates[found]] == labels[:, None]) & (found >= 0)
        table[side] = alike.sum(axis=1) / (found >= 0).sum(axis=1).clip(1)
    return NeighbourScores(table.iloc[np.argsort(labels, kind="stable")], candidates)


def _neighbours(result: Result, mixing: Array | None, judged: Array, columns: Array) -> Array:
    """Each judged item's nearest among some of the fitted items, or -1 where those run out."""
    known = result.samples.items
    candidates, count = known.fitted[columns], min(N_NEIGHBOURS, len(columns))
    own, theirs = known.groups[judged], known.groups[candidates]
    if not len(judged):
        return np.zeros((0, count), int)
    if mixing is None or result.settings.compress:
        queries, voters = (
            result.outputs(each) if mixing is None else mixed_space(result, mixing, each)
            for each in (judged, candidates)
        )
        return nearest(queries, voters, count, query_groups=own, voter_groups=theirs)[0]
    # Squared distances by the exact kernels, less K(x, x), which is the same for all of x's.
    distances = np.where(own[:, None] == theirs, np.inf, 0.0)
    for kernel, weight in zip(result.kernels.values(), mixing, strict=True):
        rows = np.asarray(kernel.rows)
        distances += weight * (rows[candidates, columns] - 2 * rows[judged][:, columns])
    found = np.argpartition(distances, count - 1)[:, :count]
    return np.where(np.isfinite(np.take_along_axis(distances, found, 1)), found, -1)

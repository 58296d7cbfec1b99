"""The declaration of a score.

Conventions
-----------
- A higher score is better, and the best is 1. The worst is 0, unless the score says otherwise.
- A score with nothing to count is NaN.
- A class mean leaves out the classes whose score is NaN.
- A score is computed for many bootstrap draws at once, so every array has the draws on its first
  axis. The score of the test images as they are comes from the same code, with one draw.
"""

import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.scoring.counts import Counts
from workbench.scoring.tally import ratio

_TALLIES = {"classify": ("items",), "localize": ("pixels", "segments", "detections", "masks")}


@dataclass(frozen=True)
class Score:
    """All that the workbench needs to know of a score.

    A score that is listed in `workbench.scoring.scores` appears in `Result.metrics`, and from
    there in intervals, comparisons, ablations, sweeps, output files and the app.

    Parameters
    ----------
    name : str
        Its key in `Result.metrics` and in files: lower-case letters, digits and underscores.
    title : str
        A word or two for the app's tile and for tables.
    help : str
        One sentence that says what it measures, shown as the tile's tooltip.
    task : {"classify", "localize"}
        The task whose runs have it.
    tally : {"items", "pixels", "segments", "detections", "masks"}
        Which of the scorecard's tallies it is computed from. Classify has "items", and localize
        has the others.
    by_class : callable, optional
        From `Counts` to an array (n_draws, n_classes). Leave it out if the score means nothing
        for one class.
    overall : callable, optional
        From `Counts` to an array (n_draws,). By default it is the mean of `by_class` over the
        classes.
    rests_on : {"total", "predicted", "pairs"}, default="total"
        The count that the score is a share of. An interval is wider where few images hold most
        of that count. "pairs" is for a score that sets each class against the rest, and so is
        unsure if either side is small.
    worst : float, default=0.0
        The lowest value that it can take, such as -1 for a correlation.
    has_tile : bool, default=True
        Whether the app shows it above every page. All scores are in its tables.

    Raises
    ------
    WorkbenchError
        If an argument is none of those allowed, or neither function is given.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.scoring.score import Score
    >>> from workbench.scoring.scorecard import ClassifyScorecard, Tally
    >>> from workbench.scoring.tally import ratio
    >>> purity = Score(
    ...     "purity",
    ...     "Purity",
    ...     "The share of a class's predictions that are right, averaged over the classes.",
    ...     task="classify",
    ...     tally="items",
    ...     by_class=lambda counts: ratio(counts.right, counts.predicted),
    ...     rests_on="predicted",
    ... )
    >>> truth, predicted = np.array([[0, 1, 1], [0, 0, 1]])
    >>> card = ClassifyScorecard(Tally.count(np.arange(3), truth, predicted, (3, 2)))
    >>> overall, by_class = card.evaluate([np.ones((3, 1))], [purity])
    >>> overall["purity"].tolist(), by_class["purity"].tolist()
    ([0.75], [[0.5, 1.0]])
    """

    name: str
    title: str
    help: str
    _: KW_ONLY
    task: Literal["classify", "localize"]
    tally: Literal["items", "pixels", "segments", "detections", "masks"]
    by_class: Callable[[Counts], Array] | None = None
    overall: Callable[[Counts], Array] | None = None
    rests_on: Literal["total", "predicted", "pairs"] = "total"
    worst: float = 0.0
    has_tile: bool = True

    def __post_init__(self) -> None:
        # A sweep's table is read back with its header in lower case.
        if not re.fullmatch(r"[a-z][a-z0-9_]*", self.name):
            raise WorkbenchError(
                f"A score's name has lower-case letters, digits and underscores: not {self.name!r}."
            )
        if self.tally not in _TALLIES.get(self.task, ()):
            known = "; ".join(f"{task} has {', '.join(each)}" for task, each in _TALLIES.items())
            raise WorkbenchError(
                f"Score {self.name}: the task {self.task!r} has no tally {self.tally!r} ({known})."
            )
        if self.rests_on not in ("total", "predicted", "pairs"):
            raise WorkbenchError(
                f"Score {self.name}: rests_on must be 'total' or 'predicted', or else 'pairs'."
            )
        if self.by_class is None and self.overall is None:
            raise WorkbenchError(f"Score {self.name} needs by_class, overall or both.")

    def compute_by_class(self, counts: Counts) -> Array | None:
        """Compute each class's score on several draws.

        Parameters
        ----------
        counts : Counts
            The sums of this score's tally.

        Returns
        -------
        ndarray of shape (n_draws, n_classes), or None
            None if the score has no form for one class.
        """
        if self.by_class is None:
            return None
        return self._checked("by_class", self.by_class(counts), counts.total.shape)

    def compute_overall(self, counts: Counts, by_class: Array | None = None) -> Array:
        """Compute the score over all classes on several draws.

        Parameters
        ----------
        counts : Counts
            The sums of this score's tally.
        by_class : ndarray of shape (n_draws, n_classes), optional
            What `compute_by_class` gave, so that a class mean needn't compute it again.

        Returns
        -------
        ndarray of shape (n_draws,)
            The score of each draw.
        """
        if self.overall is not None:
            return self._checked("overall", self.overall(counts), counts.weights.shape[1:])
        scores = self.compute_by_class(counts) if by_class is None else by_class
        assert scores is not None
        return _class_mean(scores)

    def _checked(self, function: str, scores: Array, shape: tuple[int, ...]) -> Array:
        if np.shape(scores) != shape:
            raise WorkbenchError(
                f"Score {self.name}: {function} gave the shape {np.shape(scores)}, not {shape}. "
                "The first axis is the draws, so sum over classes with axis=1."
            )
        return scores


def _class_mean(scores: Array) -> Array:
    known = ~np.isnan(scores)
    if len(scores) == 1:  # NaN taken as zero would move the last bit, and a run's key hashes it
        return scores[known].mean(keepdims=True) if known.any() else np.full(1, np.nan)
    return ratio(np.where(known, scores, 0).sum(axis=1), known.sum(axis=1))

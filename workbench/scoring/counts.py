"""A tally summed over the images of each bootstrap draw: what a score is computed from.

Conventions
-----------
- A draw is a weight for each test image, which says how often it counts. The test images as they
  are make one draw, with every weight 1.
- Weights are (n_images, n_draws). Everything computed from them has the draws on its first axis.
- A sum is made when a score first reads it, so a count that no score needs costs nothing.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from workbench.base.arrays import Array, Arrays
from workbench.scoring.tally import Tally

Value = TypeVar("Value")


class Counts:
    """One of a scorecard's tallies, summed over the images of several draws.

    A `Score`'s functions are given one of these. Most read only `right`, `total` and `predicted`,
    and must not change them, as other scores read the same arrays.

    Parameters
    ----------
    scorecard : ClassifyScorecard or LocalizeScorecard
        The run's scorecard, for a score that needs more than sums, as average precision does.
    tally : Tally
        The tally to sum.
    weights : ndarray of shape (n_images, n_draws)
        How often each image counts in each draw.
    sparse : dict, optional
        Where the tally's sparse form is kept, so that further draws can use it again.

    Attributes
    ----------
    right, total, predicted : ndarray of shape (n_draws, n_classes)
        The sums of the tally's arrays of the same names.
    scorecard, weights
        As they were given.

    Examples
    --------
    The second draw takes the first image twice, and the other not at all.

    >>> import numpy as np
    >>> from workbench.scoring.counts import Counts
    >>> from workbench.scoring.scorecard import ClassifyScorecard, Tally
    >>> tally = Tally(right=np.array([[1, 0], [0, 2]]), total=np.array([[1, 1], [0, 3]]))
    >>> counts = Counts(ClassifyScorecard(tally), tally, np.array([[1.0, 2.0], [1.0, 0.0]]))
    >>> counts.total.tolist()
    [[1.0, 4.0], [2.0, 2.0]]
    """

    def __init__(
        self,
        scorecard: Any,
        tally: Tally,
        weights: Array,
        sparse: dict[str, csr_array] | None = None,
    ) -> None:
        self.scorecard, self.weights = scorecard, weights
        self._tally, self._sparse = tally, {} if sparse is None else sparse
        self._sums: Arrays = {}
        self._shared: dict[Callable[..., Any], Any] = {}

    @property
    def right(self) -> Array:
        """The items of each class that were labelled as that class."""
        return self._sum("right")

    @property
    def total(self) -> Array:
        """All items of each class."""
        return self._sum("total")

    @property
    def predicted(self) -> Array:
        """All items that were labelled as each class. NaN if the tally doesn't have them."""
        if self._tally.predicted is None:
            return np.full_like(self.total, np.nan)
        return self._sum("predicted")

    def shared(self, compute: Callable[["Counts"], Value]) -> Value:
        """Do some work once for all the scores that need it.

        Parameters
        ----------
        compute : callable
            A function of these counts.

        Returns
        -------
        object
            What it returned when it was first asked for.
        """
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        return self._shared[compute]

    def _sum(self, name: str) -> Array:
        if name not in self._sums:
            counts = getattr(self._tally, name)
            if self.weights.shape[1] == 1:
                self._sums[name] = self.weights.T @ counts
            else:  # an image shows few classes, and many draws repay the conversion
                if name not in self._sparse:
                    self._sparse[name] = csr_array(counts.T).astype(float)
                self._sums[name] = (self._sparse[name] @ self.weights).T
        return self._sums[name]

"""The test items in order of each class's probability, from which curves and their areas come.

Conventions
-----------
- Each class is taken against the rest. Its own items are the positives.
- Items of equal probability pass a threshold together, so their order never matters.
- A softmax rounds to 1 long before the other classes' probabilities round to 0. Items that have
  exactly 1 are therefore ordered by how little they leave to the other classes.
- An item whose true class is negative, and so unknown, is left out.

References
----------
T. Fawcett, "An introduction to ROC analysis", Pattern Recognition Letters 27, 2006.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.read_only import ReadOnly

_ROUNDED_AWAY = 1e-5  # the most that a sum of float32 probabilities may be over 1


@dataclass(frozen=True)
class Ranking(ReadOnly):
    """For each class in turn, the items by falling probability, as far as its last positive.

    The negatives below that change no area but by their number, and with a good model they are
    nearly all of the items.

    Attributes
    ----------
    images : ndarray of int, of shape (n_places,)
        The image of the item at each place.
    is_positive : ndarray of bool, of shape (n_places,)
        Whether the item is of the class.
    ends_tie : ndarray of bool, of shape (n_places,)
        Whether it is the last of the items that share its probability.
    starts : ndarray of shape (n_classes + 1,)
        Where each class's places begin. A class that can't be ranked has none.
    """

    images: Array
    is_positive: Array
    ends_tie: Array
    starts: Array

    @classmethod
    def of(cls, images: Array, truth: Array, probabilities: Array) -> "Ranking":
        """Sort the items once, for any number of bootstrap draws.

        Parameters
        ----------
        images, truth : ndarray of int, of shape (n_items,)
            Each item's image and true class.
        probabilities : ndarray of shape (n_items, n_classes)
            What the model gave.

        Returns
        -------
        Ranking
        """
        known = truth >= 0
        images, truth = images[known].astype(np.int32), truth[known]
        probabilities = probabilities[known]
        parts = []
        for label in range(probabilities.shape[1]):
            keys, is_positive = sort_keys(probabilities, label), truth == label
            # Any NaN makes the lowest key NaN, which no item reaches.
            lowest = np.nan if np.isnan(keys).any() else keys[is_positive].min(initial=np.inf)
            reached = np.flatnonzero((keys >= lowest) & is_positive.any())
            order, ends_tie = falling(keys[reached])
            parts.append((images[reached[order]], is_positive[reached[order]], ends_tie))
        starts = np.cumsum([0, *(len(each[0]) for each in parts)])
        images, is_positive, ends_tie = map(np.concatenate, zip(*parts, strict=True))
        return cls(images, is_positive, ends_tie, starts)

    def areas(self, weights: Array, totals: Array) -> tuple[Array, Array]:
        """Measure the areas under each class's two curves, on several draws of the images.

        Parameters
        ----------
        weights : ndarray of shape (n_images, n_draws)
            How often each image counts in each draw.
        totals : ndarray of shape (n_draws, n_classes)
            How many items of each class that makes.

        Returns
        -------
        roc_area, average_precision : ndarray of shape (n_draws, n_classes)
            NaN for a class with no positives. The ROC area also needs a negative.
        """
        by_image = np.require(weights, float, ["C", "W"])
        sums = _sums(self.images, self.is_positive, self.ends_tie, self.starts, by_image)
        misordered, precisions = sums.transpose(0, 2, 1)
        positives = np.where((totals > 0) & (np.diff(self.starts) > 0), totals, np.nan)
        negatives = totals.sum(axis=1, keepdims=True) - totals
        pairs = positives * np.where(negatives > 0, negatives, np.nan)
        return 1 - misordered / pairs, precisions / positives


def checked_predictions(truth: Array, probabilities: Array) -> tuple[Array, Array]:
    """Both as arrays, which are refused unless they are class indices and a row for each."""
    truth, probabilities = np.asarray(truth), np.asarray(probabilities)
    if probabilities.ndim != 2 or truth.shape != probabilities.shape[:1]:
        raise WorkbenchError(
            "truth must have the shape (n_items,) and probabilities (n_items, n_classes), not "
            f"{truth.shape} and {probabilities.shape}."
        )
    if probabilities.dtype.kind not in "biuf" or not probabilities.shape[1]:
        raise WorkbenchError("probabilities must be numbers, with a column for each class.")
    if len(truth) and (truth.dtype.kind not in "biu" or truth.max() >= probabilities.shape[1]):
        raise WorkbenchError(
            f"truth must hold class indices, from 0 to {probabilities.shape[1] - 1}: each item's "
            "column of probabilities."
        )
    return truth.astype(np.intp), probabilities


def sort_keys(probabilities: Array, label: int) -> Array:
    """One class's probabilities, with those of exactly 1 raised to tell them apart."""
    keys = probabilities[:, label].astype(float)
    if keys.max(initial=0) != 1:
        return keys
    is_sure = keys == 1
    # Sorted, so that the same values in other columns give the very same sum.
    left = np.sort(np.delete(probabilities[is_sure], label, axis=1).astype(float)).sum(axis=1)
    if ((left >= 0) & (left < _ROUNDED_AWAY)).all():  # or else these are no probabilities
        with np.errstate(divide="ignore"):
            keys[is_sure] = 1 - np.log(left)
    return keys


def falling(keys: Array) -> tuple[Array, Array]:
    """The order from the highest key to the lowest, and which places in it end a tie."""
    order = np.argsort(-keys)
    ends_tie = np.ones(len(keys), bool)
    ends_tie[:-1] = keys[order[1:]] != keys[order[:-1]]
    return order, ends_tie


@njit(cache=True, nogil=True, error_model="numpy")
def _sums(
    images: Array, is_positive: Array, ends_tie: Array, starts: Array, weights: Array
) -> Array:
    """(2, n_classes, n_draws): pairs with the negative first, and the positives' precisions.

    The draws are the inner loop, which the processor does several at a time.
    """
    n_draws = weights.shape[1]
    sums = np.zeros((2, len(starts) - 1, n_draws))
    for label in range(len(starts) - 1):
        misordered, precisions = sums[0, label], sums[1, label]
        hits, misses = np.zeros(n_draws), np.zeros(n_draws)
        tied_hits, tied_misses = np.zeros(n_draws), np.zeros(n_draws)
        first = starts[label]
        for last in range(starts[label], starts[label + 1]):
            if not ends_tie[last]:
                continue
            has_positive = False
            for place in range(first, last + 1):
                has_positive |= is_positive[place]
            for place in range(first, last + 1):
                into = tied_hits if is_positive[place] else tied_misses if has_positive else misses
                row = weights[images[place]]
                for draw in range(n_draws):
                    into[draw] += row[draw]
            first = last + 1
            if not has_positive:
                continue
            for draw in range(n_draws):
                found, tied = tied_hits[draw], tied_misses[draw]
                misordered[draw] += found * (misses[draw] + tied / 2)
                hits[draw] += found
                misses[draw] += tied
                precisions[draw] += found * hits[draw] / max(hits[draw] + misses[draw], 1e-300)
                tied_hits[draw] = tied_misses[draw] = 0.0
    return sums

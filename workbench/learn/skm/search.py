"""Choosing SKM's C and p by five-fold cross-validation, on kernels among training items."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from workbench.base.arrays import Array
from workbench.base.progress import Progress, silent
from workbench.learn.calibration import held_out_folds
from workbench.learn.checks import feature_variance
from workbench.learn.class_mean import fit_for_class_mean, sure_gain
from workbench.learn.skm.one_vs_rest import solve_one_vs_rest

_USUAL = {"C": 1.0, "p": 2.0}
_LEAST_GAIN = 0.002  # beyond a hard margin, only the solver's tolerance moves the loss
_TOL = 0.05
_HELD_OUT_TOL = 0.01  # rougher refits favour a large C


def choose_costs(
    grams: Sequence[Array],
    labels: Array,
    groups: Array,
    grids: Mapping[str, Sequence[float]],
    *,
    normalize: bool = True,
    learns_weights: bool = True,
    progress: Progress = silent,
) -> dict[str, float]:
    """Choose C, and then p, by the held-out log loss with every class weighing the same.

    That loss is far steadier than an accuracy, which moves in steps. The search starts at C = 1
    and p = 2, and leaves a value only for one that is better by two standard errors.

    Parameters
    ----------
    grams : list of ndarray of shape (n, n)
        The kernels among the training items.
    labels, groups : ndarray of shape (n,)
        Each item's class and group, as indices. A group is held out as a whole.
    grids : mapping of str to sequence of float
        The values to try for "C" and for "p".
    normalize : bool, default=True
        Whether each kernel counts as scaled to unit variance.
    learns_weights : bool, default=True
        If not, the SVMs are on the mean kernel.
    progress : callable, optional
        Called with a stage's name and the fraction done.

    Returns
    -------
    dict of str to float
        The values of "C" and "p". It is empty if there are too few items to hold any out.
    """
    present, labels = np.unique(labels, return_inverse=True)
    folds = held_out_folds(labels, groups, enough=len(labels))
    if (folds < 0).all():
        return {}
    d = np.sqrt([feature_variance(each) if normalize else 1.0 for each in grams])
    weights = None if learns_weights else np.full(len(grams), 1 / len(grams))
    count = sum(map(len, grids.values()))

    @cache
    def losses(C: float, p: float) -> Array:
        done = losses.cache_info().currsize / count
        solution = solve_one_vs_rest(
            grams,
            labels,
            len(present),
            C=C,
            d=d,
            p=p,
            tol=_TOL,
            fixed_weights=weights,
            class_weight="balanced",
            folds=folds,
            held_out_tol=_HELD_OUT_TOL,
            callback=lambda _: progress("Choosing C and p", done),
        )
        return fit_for_class_mean(np.asarray(solution.held_out), labels[folds >= 0]).losses

    best = {name: min(grids[name], key=lambda v: abs(np.log(v / u))) for name, u in _USUAL.items()}
    for name in [each for each in best if len(grids[each]) > 1]:
        changes = {
            value: losses(**best) - losses(**(best | {name: value})) for value in grids[name]
        }
        gains = {value: sure_gain(each, labels[folds >= 0]) for value, each in changes.items()}
        if max(gains.values()) > _LEAST_GAIN:
            best[name] = max(gains, key=gains.__getitem__)
    return best

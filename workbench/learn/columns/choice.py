"""Choosing each view's kinds of kernel, by leave-one-out cross-validation on training rows.

Kernel ridge regression on the classes stands in for the learner, since one matrix inverse gives
all its held-out predictions exactly. Views of counts share one choice and all other views another:
a choice for each view was no better on the sets tried, and the learner weighs the views anyway.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial, reduce

import numpy as np
from scipy.linalg import lapack

from workbench.base.arrays import Array
from workbench.base.frames import Categories, Values
from workbench.base.progress import Progress, silent
from workbench.base.threads import parallel_map
from workbench.learn.checks import feature_variance
from workbench.learn.class_mean import even_weights, sure_gain
from workbench.learn.columns.kernel import fit_column_kernel
from workbench.learn.columns.kinds import KINDS, Form
from workbench.learn.sampling import even_sample

STAGE = "Choosing the kernels"
_KINDS_A_VIEW = 2
_RIDGES = (0.03, 0.3, 3.0)
_FIRST_GUESS = {True: ("hellinger", "tfidf"), False: ("linear", "gaussian")}  # by holds_counts
_STANDARD_ERRORS = 1
_FAINT = 1e-4

Table = tuple[Values, Categories]


def rows_to_choose_on(labels: Array, seed: int) -> Array:
    """The training rows that a choice rests on, drawn evenly: 500, or of a large table 1,000."""
    return even_sample(labels, 500 if len(labels) < 4000 else 1000, np.random.default_rng(seed))


def choose_kinds(
    views: Mapping[str, Table],
    labels: Array | None,
    groups: Array,
    *,
    beside: Sequence[Array] = (),
    progress: Progress = silent,
) -> dict[str, tuple[str, ...]]:
    """Choose two kinds of kernel for each view, one after the other.

    They take the place of the usual two only if they are better by a standard error.

    Parameters
    ----------
    views : mapping of str to (values, categories)
        Each view's training rows. A few hundred are enough: see `rows_to_choose_on`.
    labels : ndarray of shape (n,), or None
        Class indices. Without them, the form of each view alone decides.
    groups : ndarray of shape (n,)
        Rows with one number are held out together.
    beside : sequence of ndarray of shape (n, n)
        Kernels that the learner gets in any case.
    progress : callable, optional
        Called with a stage's name and the fraction done.

    Returns
    -------
    dict of str to tuple of str
        By view: names from `KINDS`, in their order there.
    """
    forms = {name: Form.of(*table) for name, table in views.items()}
    chosen: dict[bool, tuple[str, ...]] = {
        each.holds_counts: _FIRST_GUESS[each.holds_counts] for each in forms.values()
    }

    faint: set[tuple[bool, str]] = set()

    @cache
    def summed(of_counts: bool, kind: str) -> Array:
        names = [name for name, form in forms.items() if form.holds_counts == of_counts]
        kinds = (KINDS[forms[name].or_gaussian(kind)] for name in names)
        grams = [fit_column_kernel(k, *views[n])[1] for k, n in zip(kinds, names, strict=True)]
        if any(map(_is_faint, grams)):
            faint.add((of_counts, kind))
        return reduce(np.add, map(_normalised, grams))

    def errors(of_counts: bool, kinds: tuple[str, ...]) -> Array:
        trial = chosen | {of_counts: kinds}
        parts = [np.mean([summed(key, k) for k in each], axis=0) for key, each in trial.items()]
        gram = reduce(np.add, [*parts, *map(_normalised, beside)]) / (len(views) + len(beside))
        return held_out_errors(gram, np.asarray(labels), groups)

    for of_counts, usual in list(chosen.items()):
        own = [form for form in forms.values() if form.holds_counts == of_counts]
        offered = [kind for kind in KINDS if any(form.suits(kind) for form in own)]
        if labels is not None:
            parallel_map(partial(summed, of_counts), offered, progress, STAGE)
            offered = [kind for kind in offered if (of_counts, kind) not in faint or kind in usual]
            errors_of = partial(errors, of_counts)
            best = _greedily(offered, errors_of, even_weights(labels), progress)
            gain = sure_gain(errors_of(usual) - errors_of(best), labels, _STANDARD_ERRORS)
            chosen[of_counts] = best if gain > 0 else usual
    return {name: _for_one_view(form, chosen[form.holds_counts]) for name, form in forms.items()}


def _greedily(
    offered: list[str],
    errors_of: Callable[[tuple[str, ...]], Array],
    weights: Array,
    progress: Progress,
) -> tuple[str, ...]:
    kinds: tuple[str, ...] = ()
    for _ in range(min(_KINDS_A_VIEW, len(offered))):
        trials = [(*kinds, kind) for kind in offered if kind not in kinds]
        errors = np.array(parallel_map(errors_of, trials, progress, STAGE)) @ weights
        kinds = trials[int(errors.round(5).argmin())]  # rounding mustn't break a tie
    return kinds


def _for_one_view(form: Form, kinds: tuple[str, ...]) -> tuple[str, ...]:
    meant = set(map(form.or_gaussian, kinds))
    return tuple(kind for kind in KINDS if kind in meant)


def _is_faint(gram: Array) -> bool:
    """Rows that are nearly parallel leave a cosine little but single precision's rounding."""
    return feature_variance(gram) < _FAINT * gram.diagonal().mean()


def _normalised(gram: Array) -> Array:
    return gram / np.float32(feature_variance(gram))


def held_out_errors(gram: Array, labels: Array, groups: Array) -> Array:
    """Each row's squared error in ridge regression on the classes, with its group held out.

    Every class weighs the same in the fit. Of a few ridges, the best for the class mean counts.
    """
    present, labels, counts = np.unique(labels, return_inverse=True, return_counts=True)
    weights = len(labels) / (len(present) * counts[labels])
    targets = np.eye(len(present))[labels] - 1 / len(present)
    numbers, sizes = np.unique(groups, return_counts=True)
    together = [np.flatnonzero(groups == each) for each in numbers[sizes > 1]]
    errors = []
    for ridge in _RIDGES:
        inverse = _inverse(gram.astype(np.float64) + 1 + np.diag(ridge / weights))
        dual = inverse @ targets
        residuals = dual / inverse.diagonal()[:, None]
        for rows in together:
            residuals[rows] = np.linalg.solve(inverse[np.ix_(rows, rows)], dual[rows])
        errors.append(np.square(residuals).sum(axis=1))
    return min(errors, key=lambda each: weights @ each)


def _inverse(matrix: Array) -> Array:
    """By Cholesky, which is three times as quick. A user's kernel may be slightly indefinite."""
    factor, failed = lapack.dpotrf(matrix, lower=True)
    if failed:
        return np.linalg.pinv(matrix, hermitian=True)
    lower = lapack.dpotri(factor, lower=True)[0]
    return lower + np.tril(lower, -1).T

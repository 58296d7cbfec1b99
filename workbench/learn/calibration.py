"""Probabilities from one-vs-rest decision values: a softmax, or a sigmoid for each SVM.

Decisions are (n, n_classes), or (n, 1) for two classes with class 1 positive. One temperature
never changes which class wins, and a few hundred items are enough to fit it. They must be held
out: an SVM puts its own training items beyond the margin, right or wrong.
"""

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, logit, softmax

from workbench.base.arrays import Array

_FOLDS = 5
_LEAST_SLOPE = 1e-3
UNFITTED = 0.5  # with nothing to hold out: an item on the margin of two classes gets 88%


def held_out_folds(y: Array, groups: Array | None = None, *, enough: int = 150) -> Array:
    """(n,) fold numbers, -1 for items never held out, from class and group indices (n,).

    Five folds keep groups whole and spread each class; only as many are used as hold `enough`
    items. No fold takes the last items of a class.
    """
    groups = np.arange(len(y)) if groups is None else np.unique(groups, return_inverse=True)[1]
    rarest_first = np.argsort(np.bincount(y)[y], kind="stable")
    group_class = y[rarest_first][np.unique(groups[rarest_first], return_index=True)[1]]
    shuffled = np.random.default_rng(0).permutation(len(group_class))
    dealt = shuffled[np.argsort(group_class[shuffled], kind="stable")]
    folds = (np.argsort(dealt) % _FOLDS)[groups]
    for label in np.unique(y):
        members = np.flatnonzero(y == label)
        if np.ptp(folds[members]) == 0:
            folds[groups == groups[members[0]]] = -1
    held = np.cumsum(np.bincount(folds[folds >= 0], minlength=_FOLDS))
    return np.where(folds <= np.searchsorted(held, enough), folds, -1)


def fit_softmax_temperature(decisions: Array, y: Array) -> float:
    """The temperature under which held-out `decisions` best predict the class indices `y`.

    As in Platt's method, the targets allow for one unseen mistake, so that a sample with none
    doesn't give certainty.
    """
    if len(y) == 0:
        return UNFITTED
    scores = class_scores(decisions)
    scores = scores - scores.max(axis=1, keepdims=True)
    spread = -scores.mean()
    if spread == 0:
        return UNFITTED
    own = scores[np.arange(len(y)), y]
    others = (scores.sum(axis=1) - own) / (scores.shape[1] - 1)
    smoothing = 1 / (len(y) + 2)
    target = np.mean((1 - smoothing) * own + smoothing * others)

    def log_loss(log_temperature: float) -> float:
        temperature = spread * np.exp(log_temperature)
        totals = np.exp(scores / temperature).sum(axis=1)  # each row's largest score is 0
        return np.log(totals).mean() - target / temperature

    best = minimize_scalar(log_loss, bounds=(-7, 5), method="bounded", options={"xatol": 1e-3})
    return float(spread * np.exp(best.x))


def fit_sigmoids(decisions: Array, y: Array) -> tuple[Array, Array]:
    """Give each SVM a probability of its own, by Platt's (1999) method.

    Parameters
    ----------
    decisions : ndarray of shape (n, n_problems)
        Held-out decision values.
    y : ndarray of shape (n,)
        Class indices.

    Returns
    -------
    slopes, offsets : ndarray of shape (n_problems,)
        slope × decision + offset is the log-odds of the SVM's class. A slope is always positive.
        An SVM with no held-out item on one side gets the sigmoid that suits all SVMs together.

    References
    ----------
    J. Platt, "Probabilistic Outputs for Support Vector Machines and Comparisons to Regularized
    Likelihood Methods", Advances in Large Margin Classifiers, 1999.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.learn.calibration import fit_sigmoids
    >>> slopes, offsets = fit_sigmoids(np.array([[-1.0], [-1], [1], [1]]), np.array([0, 0, 1, 1]))
    >>> (1 / (1 + np.exp(-slopes - offsets))).round(2).tolist()  # two items can't give certainty
    [0.75]
    """
    count = decisions.shape[1]
    positive = y[:, None] == (np.arange(count) if count > 1 else 1)
    pooled = _sigmoid(decisions.ravel(), positive.ravel()) or (1 / UNFITTED, 0.0)
    fitted = [_sigmoid(*each) or pooled for each in zip(decisions.T, positive.T, strict=True)]
    slopes, offsets = np.array(fitted).T
    return slopes, offsets


def _sigmoid(decisions: Array, positive: Array) -> tuple[float, float] | None:
    n_positive, n_negative = np.count_nonzero(positive), np.count_nonzero(~positive)
    if not (n_positive and n_negative):
        return None
    targets = np.where(positive, (n_positive + 1) / (n_positive + 2), 1 / (n_negative + 2))
    centre, spread = decisions.mean(), decisions.std() or 1.0
    inputs = np.column_stack([(decisions - centre) / spread, np.ones(len(targets))])

    def log_loss(line: Array) -> tuple[float, Array]:
        odds = inputs @ line
        return (np.logaddexp(0, odds) - targets * odds).sum(), (expit(odds) - targets) @ inputs

    start, bounds = [1.0, logit(targets.mean())], [(_LEAST_SLOPE, None), (None, None)]
    slope, offset = minimize(log_loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return slope / spread, offset - slope * centre / spread


def best_multiple(decisions: Array, y: Array, offsets: Array, shares: Array) -> float:
    """The multiple of `offsets` that, added to held-out `decisions`, gives the best mean IoU.

    Each class's items count as its entry of `shares`. A whole prior can silence a weak classifier:
    it may then never be sure enough to name a rare class.
    """
    if len(y) == 0:
        return 1.0
    count = len(shares)
    weights = shares[y] / np.bincount(y)[y]
    true = np.bincount(y, weights, count)

    def mean_iou(multiple: float) -> float:
        chosen = (class_scores(decisions) + multiple * offsets).argmax(axis=1)
        right, given = (np.bincount(chosen, w, count) for w in (weights * (chosen == y), weights))
        return float(np.mean(right[true > 0] / (true + given - right)[true > 0]))

    return max((1.0, 0.75, 0.5, 0.25, 0.0), key=mean_iou)


def probabilities(decisions: Array, temperature: float) -> Array:
    """The softmax (n, n_classes) of the decisions divided by the temperature."""
    return softmax(class_scores(decisions) / temperature, axis=1)


def class_scores(decisions: Array) -> Array:
    """A column for each class, also where two classes share one SVM."""
    scores = np.asarray(decisions, np.float64)
    if scores.ndim == 2 and scores.shape[1] > 1:
        return scores
    return np.column_stack([-scores, scores]) / 2

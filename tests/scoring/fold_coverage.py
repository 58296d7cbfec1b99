"""How often the folds' intervals hold the truth: `python -m tests.scoring.fold_coverage`.

The classifier is the nearest mean on two Gaussians, whose true accuracy has a closed form.
"""

import numpy as np
from scipy.stats import norm

from workbench.experiments.validation.dealing import dealt_folds
from workbench.scoring.folds import corrected_interval

COLUMNS = 20


def nearest_mean(rows, labels, shift, train, test):
    """The class-mean accuracy on the test rows, and in truth."""
    first, second = (rows[train][labels[train] == label].mean(axis=0) for label in (0, 1))
    normal = (second - first) / np.linalg.norm(second - first)
    cut = normal @ (first + second) / 2
    is_right = (rows[test] @ normal > cut) == labels[test]
    scored = np.mean([is_right[labels[test] == label].mean() for label in (0, 1)])
    return scored, norm.cdf([normal @ shift - cut, normal @ shift + cut]).mean()


def coverage(sizes, distance, n_trials):
    """On 5x3 folds. The difference is from the same classifier on half of the columns."""
    rng, labels = np.random.default_rng(0), np.repeat([0, 1], sizes)
    shift, trials = np.full(COLUMNS, distance / np.sqrt(COLUMNS)), []
    for seed in range(n_trials):
        rows = rng.normal(size=(len(labels), COLUMNS)) + np.outer(2 * labels - 1, shift)
        pairs = list(dealt_folds(labels, np.arange(len(labels)), 5, 3, seed))
        widths = COLUMNS, COLUMNS // 2
        trials.append(
            [[nearest_mean(rows[:, :n], labels, shift[:n], *p) for n in widths] for p in pairs]
        )
    (whole, half), truths = np.transpose(trials, (3, 2, 1, 0))
    truth, other = truths.mean(axis=(1, 2))
    size = 4 / (1 / np.array(sizes)).sum()

    def share(interval, value):
        return float(np.mean((interval.low <= value) & (value <= interval.high)))

    return {
        "true score": round(float(truth), 3),
        "corrected": share(corrected_interval(whole, 1 / 4, size), truth),
        "plain": share(corrected_interval(whole, 0), truth),
        "difference": share(corrected_interval(whole - half, 1 / 4, size, (-1, 1)), truth - other),
    }


if __name__ == "__main__":
    for case in ((30, 30), 0), ((30, 30), 1), ((100, 100), 1), ((190, 10), 1.5), ((30, 30), 2.4):
        print(case, coverage(*case, n_trials=1000), flush=True)

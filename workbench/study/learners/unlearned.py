"""The baselines that vote in the kernels as they are: their average, or the best one."""

from dataclasses import replace

import numpy as np

from workbench.learn.basis import kernel_basis
from workbench.learn.nearest import nearest
from workbench.learn.sampling import even_sample
from workbench.study.learners.learner import Learner
from workbench.study.learners.model import VoteModel
from workbench.study.learners.training import Training
from workbench.study.learners.voting import VOTE_OPTIONS, average_gram, fit_vote_model, on_average

_RANK = {True: 2048, False: 512}  # for exact and for compressed kernels
_MOST_JUDGED = 12_000  # items by which the best kernel is chosen


def _fit_average(whole: Training, *, n_votes: int, calibrate: bool) -> VoteModel:
    training, _ = whole.subsample()
    basis = kernel_basis(average_gram(training), _RANK[training.exact], seed=training.settings.seed)
    model = fit_vote_model(
        training, on_average(training, basis), n_votes=n_votes, calibrate=calibrate
    )
    # Equation 25 adds the kernels up, so equation 17 sees distances that many times the mean's.
    return model if calibrate else replace(model, temperature=1 / len(training.kernels))


def _fit_best_kernel(training: Training, *, n_votes: int, calibrate: bool) -> VoteModel:
    """The kernel whose own vote is right most often on training items of other images."""

    rng = np.random.default_rng(training.settings.seed)
    drawn = even_sample(training.labels, _MOST_JUDGED, rng)
    items, labels, groups = (
        each[drawn] for each in (training.items.fitted, training.labels, training.groups)
    )

    def accuracy(name: str) -> float:
        training.progress("Choosing the best kernel", 0.0)
        points = training.kernels[name].coordinates[items]
        found, _ = nearest(points, points, n_votes, query_groups=groups, voter_groups=groups)
        votes = np.zeros((len(points), training.n_classes))
        np.add.at(votes, (np.arange(len(points))[:, None], labels[found]), found >= 0)
        return float(np.mean(votes.argmax(axis=1) == labels))

    best = max(training.kernels, key=accuracy)
    alone = replace(training, kernels={best: training.kernels[best]})
    return _fit_average(alone, n_votes=n_votes, calibrate=calibrate)


AVERAGE = Learner("average", "Average kernel, nothing learned", _fit_average, VOTE_OPTIONS)
BEST_KERNEL = Learner("best-kernel", "Best single kernel", _fit_best_kernel, VOTE_OPTIONS)

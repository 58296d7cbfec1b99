"""What the learners that vote share: the vote's settings, its fit and the average kernel."""

from dataclasses import replace

import numpy as np

from workbench.base.arrays import Array
from workbench.learn.nearest import effort_among
from workbench.learn.vote import fit_vote
from workbench.study.kernel_features import features_of
from workbench.study.learners.model import Encoder, VoteModel
from workbench.study.learners.training import Training
from workbench.study.options import Option

MOST_NEIGHBOURS = 1000

VOTE_OPTIONS = (
    Option(
        "n_votes",
        10,
        "k: the neighbours that vote on a label.",
        positive=True,
        bounds=(0, MOST_NEIGHBOURS),
        title="k, voters",
        grid=(5, 10, 15, 30),
    ),
    Option(
        "calibrate",
        True,
        "Fit the vote's temperature, give every class a floor and let rare classes weigh more. "
        "Off, the vote is equation 17 as printed.",
    ),
)
"""The settings of the neighbours' vote, for a learner that ends in `fit_vote_model`."""


def fit_vote_model(
    training: Training,
    encoder: Encoder,
    diagonals: dict[str, Array] | None = None,
    *,
    n_votes: int,
    calibrate: bool,
) -> VoteModel:
    """Let every training item vote, from its place in the encoder's space.

    Parameters
    ----------
    training : Training
        The items that the encoder was fitted on. The other training items vote too.
    encoder : Encoder
        The map from the kernels to the space in which neighbours are found.
    diagonals : dict of str to ndarray of shape (n_fitted,), optional
        For a diagonal W, each kernel's weights, which the weights pane shows.
    n_votes, calibrate
        The values of `VOTE_OPTIONS`.

    Returns
    -------
    VoteModel
        Ready to predict, to be explained and to be saved.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.study.learners import Training, voting
    >>> run = Study("digits").run(n_train=10)
    >>> specs, items = run.study.catalog.specs, run.samples.items
    >>> training = Training(run.kernels, specs, items, 10, run.settings)
    >>> encoder = voting.on_average(training, voting.average_gram(training))
    >>> voting.fit_vote_model(training, encoder, n_votes=3, calibrate=True).voters.shape
    (100, 100)
    """
    items = training.items
    vote = fit_vote(
        encoder(features_of(training.kernels, items.train)),
        items.labels[items.train],
        items.groups[items.train],
        training.n_classes,
        n_votes,
        calibrate=calibrate,
        balance=calibrate,
        fitted=items.fitted,
        seed=training.settings.seed,
    )
    if calibrate and items.prior is not None:
        vote = replace(vote, class_weights=vote.class_weights * items.prior)
    effort = effort_among(items.n_train)
    return VoteModel(encoder, None, **vars(vote), diagonals=diagonals, effort=effort)


def average_gram(training: Training) -> Array:
    """Average the kernels, each divided by its entry in `Training.scales`.

    Parameters
    ----------
    training : Training
        Call its `subsample` first, since every pair of fitted items is compared.

    Returns
    -------
    ndarray of shape (n_fitted, n_fitted)
        A new float32 matrix.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.study.learners import Training, voting
    >>> run = Study("digits").run(n_train=10)
    >>> specs, items = run.study.catalog.specs, run.samples.items
    >>> training = Training(run.kernels, specs, items, 10, run.settings)
    >>> voting.average_gram(training).shape
    (100, 100)
    """
    fitted = training.items.fitted
    total = np.zeros((len(fitted), len(fitted)), np.float32)
    for name, scale in training.scales.items():
        training.progress("Averaging kernels", 0.0)
        total += training.kernels[name].gram(fitted) / np.float32(scale * len(training.kernels))
    return total


def on_average(training: Training, coefficients: Array) -> Encoder:
    """Turn a linear map of the average kernel's rows into one map for each kernel.

    Parameters
    ----------
    training : Training
        The same as `average_gram` was given.
    coefficients : ndarray of shape (n_fitted, d)
        An item's place is its row of the average kernel times these.

    Returns
    -------
    Encoder
        Its kernels' parts add up to that place, so that distances split by kernel.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.study.learners import Training, voting
    >>> run = Study("digits").run(n_train=10)
    >>> specs, items = run.study.catalog.specs, run.samples.items
    >>> training = Training(run.kernels, specs, items, 10, run.settings)
    >>> encoder = voting.on_average(training, voting.average_gram(training)[:, :2])
    >>> encoder.maps["pixels"].shape, encoder.summed
    ((100, 2), True)
    """
    maps = {
        name: training.kernels[name].expansion(
            training.items.fitted, coefficients / (scale * len(training.kernels))
        )
        for name, scale in training.scales.items()
    }
    return Encoder(maps, training.exact, summed=True)

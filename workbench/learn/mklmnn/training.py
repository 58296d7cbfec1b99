"""MKLMNN's fit as plain functions, which the estimators and a study's learners all call.

Each chooses the neighbours, γ and the solver, and then solves. The vote in the learned space is
fitted by `workbench.learn.vote.fit_vote`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.learn.mklmnn.diagonal import solve_diagonal
from workbench.learn.mklmnn.full import solve_full
from workbench.learn.mklmnn.neighbours import find_neighbours, find_neighbours_in_kernel
from workbench.learn.mklmnn.solution import Callback, MetricSolution
from workbench.learn.mklmnn.subgradient import solve_subgradient
from workbench.learn.mklmnn.triplets import auto_gamma

DEFAULT_TOL = 0.05
DEFAULT_RANK = 128

# Of each approximated kernel: enough leading coordinates to find targets and impostors.
_NEIGHBOUR_AXES = 32

Start = Sequence[Array | None] | None


@dataclass(frozen=True)
class MetricOptions:
    """The parameters of `MKLMNN` that decide the metric. A `gamma` of None is `auto_gamma`."""

    n_neighbors: int
    n_impostors: int
    beta: float
    gamma: float | None
    solver: str
    tol: float
    max_iter: int = 2000


@dataclass(frozen=True)
class LearnedMetric:
    """A solver's result, with the neighbours (n, k) and the γ of the problem that it solved."""

    solution: MetricSolution
    targets: Array
    impostors: Array
    gamma: float


def learn_full_metric(
    coordinates: Sequence[Array],
    labels: Array,
    groups: Array,
    options: MetricOptions,
    *,
    approximate: bool = False,
    start: Start = None,
    callback: Callback | None = None,
) -> LearnedMetric:
    """Learn a full W for each kernel.

    Parameters
    ----------
    coordinates : list of ndarray of shape (n, r)
        The items in each scaled kernel's feature space, strongest axis first.
    labels, groups : ndarray of shape (n,)
        Each item's class and group, as indices.
    options : MetricOptions
        The neighbourhoods, the objective and the solver.
    approximate : bool, default=False
        Seek the neighbours along each kernel's 32 leading axes only, and among very many items
        in the nearest clusters only.
    start, callback
        As in `solve_full`.

    Returns
    -------
    LearnedMetric
        Its `solution.factors` hold a matrix L for each kernel, to multiply its coordinates by.
    """
    neighbours = _neighbours_among(coordinates, labels, groups, options, approximate)
    keywords = _keywords(options, neighbours, start, callback)
    solve = solve_full if options.solver == "lbfgs" else solve_subgradient
    return LearnedMetric(
        solve(coordinates, *neighbours, **keywords), *neighbours, keywords["gamma"]
    )


def learn_diagonal_metric(
    kernels: Sequence[Array],
    labels: Array,
    groups: Array,
    options: MetricOptions,
    *,
    self_similarities: Sequence[Array] | None = None,
    coordinates: Sequence[Array] | None = None,
    start: Start = None,
    callback: Callback | None = None,
) -> LearnedMetric:
    """Learn a diagonal W for each kernel.

    Parameters
    ----------
    kernels : list of ndarray of shape (n, n_columns)
        The scaled kernels. Their columns are the n items themselves, or landmarks.
    labels, groups : ndarray of shape (n,)
        Each item's class and group, as indices.
    options : MetricOptions
        The neighbourhoods, the objective and the solver.
    self_similarities : list of ndarray of shape (n_columns,), optional
        With landmarks: each one's scaled kernel value with itself.
    coordinates : list of ndarray of shape (n, r), optional
        With landmarks: the items in each kernel's feature space, where neighbours are sought.
    start, callback
        As in `solve_diagonal`.

    Returns
    -------
    LearnedMetric
        Its `solution.weights` hold a weight for each column of each kernel.
    """
    if coordinates is None:
        counts = options.n_neighbors, options.n_impostors
        neighbours = find_neighbours_in_kernel(reduce(np.add, kernels), labels, groups, *counts)
    else:
        neighbours = _neighbours_among(coordinates, labels, groups, options, approximate=True)
    keywords = _keywords(options, neighbours, start, callback)
    own = self_similarities or [each.diagonal() for each in kernels]
    if options.solver == "lbfgs":
        solution = solve_diagonal(kernels, *neighbours, self_similarities=own, **keywords)
    else:
        solution = solve_subgradient(kernels, *neighbours, traces=own, **keywords)
    return LearnedMetric(solution, *neighbours, keywords["gamma"])


def _neighbours_among(
    coordinates: Sequence[Array],
    labels: Array,
    groups: Array,
    options: MetricOptions,
    approximate: bool,
) -> tuple[Array, Array]:
    axes = _NEIGHBOUR_AXES if approximate else None
    points = np.hstack([each[:, :axes] for each in coordinates])
    counts = options.n_neighbors, options.n_impostors
    return find_neighbours(points, labels, groups, *counts, approximate=approximate)


def _keywords(
    options: MetricOptions, neighbours: tuple[Array, Array], start: Start, callback: Callback | None
) -> dict[str, Any]:
    """What every solver takes."""
    return {
        "beta": options.beta,
        "gamma": auto_gamma(*neighbours, options.beta) if options.gamma is None else options.gamma,
        "tol": options.tol,
        "max_iter": options.max_iter,
        "start": start,
        "callback": callback,
    }

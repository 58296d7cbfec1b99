"""Multiple kernel large margin nearest neighbour: the estimator, and the functions it wraps."""

from typing import TYPE_CHECKING

from workbench.base.late_names import import_on_use
from workbench.learn.mklmnn.diagonal import solve_diagonal
from workbench.learn.mklmnn.full import solve_full
from workbench.learn.mklmnn.inputs import choose_landmarks
from workbench.learn.mklmnn.neighbours import find_neighbours, find_neighbours_in_kernel
from workbench.learn.mklmnn.solution import MetricSolution, MetricStep, Record
from workbench.learn.mklmnn.subgradient import solve_subgradient
from workbench.learn.mklmnn.summaries import distance_shares
from workbench.learn.mklmnn.triplets import auto_gamma

if TYPE_CHECKING:
    from workbench.learn.mklmnn.estimator import MKLMNN

import_on_use(__name__, MKLMNN="estimator")

__all__ = [
    "MKLMNN",
    "MetricSolution",
    "MetricStep",
    "Record",
    "auto_gamma",
    "choose_landmarks",
    "distance_shares",
    "find_neighbours",
    "find_neighbours_in_kernel",
    "solve_diagonal",
    "solve_full",
    "solve_subgradient",
]

"""Support Kernel Machines: the estimator, and the array functions that it wraps."""

from typing import TYPE_CHECKING

from workbench.base.late_names import import_on_use
from workbench.learn.skm.one_vs_rest import DEFAULT_C, SOLVERS, SvmProgress, solve_one_vs_rest
from workbench.learn.skm.solution import (
    History,
    SvmSolution,
    decision_parts,
    decision_values,
    learned_coordinates,
    point_weights,
)

if TYPE_CHECKING:
    from workbench.learn.skm.estimator import SKM

import_on_use(__name__, SKM="estimator")

__all__ = [
    "DEFAULT_C",
    "SKM",
    "SOLVERS",
    "History",
    "SvmProgress",
    "SvmSolution",
    "decision_parts",
    "decision_values",
    "learned_coordinates",
    "point_weights",
    "solve_one_vs_rest",
]

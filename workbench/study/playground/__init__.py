"""Four lessons on points in the plane, each run with the workbench's own solvers."""

from workbench.study.playground.local import LocalWeights, local_weights
from workbench.study.playground.noise import NoiseTrial, noise_trial
from workbench.study.playground.path import SkmPath, skm_path
from workbench.study.playground.trace import SolverTrace, trace_solver

__all__ = [
    "LocalWeights",
    "NoiseTrial",
    "SkmPath",
    "SolverTrace",
    "local_weights",
    "noise_trial",
    "skm_path",
    "trace_solver",
]

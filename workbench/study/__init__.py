"""Frozen settings in, an immutable result out."""

from workbench.study.matrices import KernelMatrices, kernel_matrices
from workbench.study.results import ClassifyResult, LocalizeResult, Result
from workbench.study.settings import Settings
from workbench.study.study import Study, run

__all__ = [
    "ClassifyResult",
    "KernelMatrices",
    "LocalizeResult",
    "Result",
    "Settings",
    "Study",
    "kernel_matrices",
    "run",
]

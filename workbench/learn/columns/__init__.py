"""Kernels from the columns of a table: their kinds, their fit, and the choice among them."""

from workbench.learn.columns.kernel import ColumnKernel, fit_column_kernel
from workbench.learn.columns.kinds import KINDS, Kind
from workbench.learn.columns.transformer import ColumnKernels

__all__ = ["KINDS", "ColumnKernel", "ColumnKernels", "Kind", "fit_column_kernel"]

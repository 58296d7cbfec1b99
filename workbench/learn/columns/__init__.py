"""Kernels from the columns of a table: their kinds, their fit, and the choice among them."""

from workbench.learn.columns.transformer import ColumnKernels

__all__ = ["ColumnKernels"]

"""Kernels from the columns of a table: their kinds, their fit, and the choice among them."""

from typing import TYPE_CHECKING

from workbench.base.late_names import import_on_use

if TYPE_CHECKING:
    from workbench.learn.columns.transformer import ColumnKernels

import_on_use(__name__, ColumnKernels="transformer")

__all__ = ["ColumnKernels"]

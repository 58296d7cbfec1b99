"""The Kernels page: what learning did to the space, and the kernel matrices themselves."""

from workbench.ui.kernels.before_after import BeforeAfterView
from workbench.ui.kernels.matrices import MatricesView
from workbench.ui.kernels.page import KernelsPage

__all__ = ["BeforeAfterView", "KernelsPage", "MatricesView"]

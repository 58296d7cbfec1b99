"""The list of doubted labels, in which they are mended. The Label page hosts it."""

from workbench.ui.mend.panel import DoubtsPanel

__all__ = ["DoubtsPanel"]

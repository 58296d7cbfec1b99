"""The Label page: paint photographs that have no labels, or mend those of a data set."""

from workbench.ui.label.page import LabelPage

__all__ = ["LabelPage"]

"""The Playground page: lessons on points in the plane, which need no data set."""

from workbench.ui.playground.page import Playground

__all__ = ["Playground"]

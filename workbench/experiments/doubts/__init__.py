"""The labels that a model most doubts, each judged by a model that never saw it."""

from workbench.experiments.doubts.findings import Doubts, ItemDoubts, RegionDoubts
from workbench.experiments.doubts.search import doubted_labels

__all__ = ["Doubts", "ItemDoubts", "RegionDoubts", "doubted_labels"]

"""Figures of an `Explanation`. Where a figure shows items, a point's `customdata` is the item."""

from workbench.plots.why.crops import neighbours_figure, support_figure
from workbench.plots.why.kernels import decision_figure, evidence_figure, looks_figure
from workbench.plots.why.steps import influences_figure, steps_figure

__all__ = [
    "decision_figure",
    "evidence_figure",
    "influences_figure",
    "looks_figure",
    "neighbours_figure",
    "steps_figure",
    "support_figure",
]

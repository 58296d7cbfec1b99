"""Figures of the playground's lessons."""

from workbench.plots.playground.solver import gap_figure, input_figure, learned_figure
from workbench.plots.playground.weights import (
    mixes_figure,
    noise_space_figure,
    noise_weights_figure,
    patchwork_figure,
    path_accuracy_figure,
    path_figure,
    point_weights_figure,
    skm_regions_figure,
)

__all__ = [
    "gap_figure",
    "input_figure",
    "learned_figure",
    "mixes_figure",
    "noise_space_figure",
    "noise_weights_figure",
    "patchwork_figure",
    "path_accuracy_figure",
    "path_figure",
    "point_weights_figure",
    "skm_regions_figure",
]

"""Figures for print, as SVG or PDF, and their data as CSV. No browser is needed."""

from workbench.export.figures.files import WIDTHS, figure_file, save_figure
from workbench.export.figures.table import figure_table

__all__ = ["WIDTHS", "figure_file", "figure_table", "save_figure"]

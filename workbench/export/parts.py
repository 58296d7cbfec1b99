"""The pieces of a document that several kinds of subject have."""

from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go

from workbench.experiments.roc import RocCurves
from workbench.plots.roc import precision_recall_figure, roc_figure
from workbench.study.settings import Settings


@dataclass(frozen=True)
class Part:
    """One table of a document, with its title, its caption and any figures."""

    name: str
    """The stem of the table's files."""
    title: str
    caption: str
    table: pd.DataFrame
    figures: tuple[go.Figure, ...] = ()


def curves_part(curves: RocCurves, caption: str = "") -> Part:
    """The ROC and precision-recall curves, with each class's areas."""
    about = "Each class against the rest. A dot marks the labels that the model gives."
    figures = roc_figure(curves), precision_recall_figure(curves)
    title = "ROC and precision-recall curves"
    return Part("curves", title, f"{about} {caption}".strip(), curves.summary(), figures)


def settings_table(settings: Settings, task: str) -> pd.DataFrame:
    """The settings that a run reads, as text."""
    values = {
        name: ", ".join(value) if name == "kernels" else "unset" if value is None else str(value)
        for name, value in vars(settings).items()
        if name in settings.relevant(task)
    }
    return pd.Series(values, name="value").rename_axis("setting").to_frame()

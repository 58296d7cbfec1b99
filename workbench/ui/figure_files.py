"""What a figure's download button hands over."""

import re
from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go


def figure_download(
    figure: go.Figure | str, facts: Mapping[str, Any], kind: str, width: str
) -> tuple[str, bytes]:
    """The file's name, after the data, the photograph and the view, and its content."""
    from workbench.export.figures import figure_file

    parts = facts.get("data"), facts.get("photo"), facts.get("shows", facts.get("view"))
    words = " ".join(str(each) for each in parts if each)
    stem = re.sub(r"[\W_]+", "-", words).strip("-")[-100:] or "figure"
    return f"{stem}.{kind}", figure_file(figure, kind, width)

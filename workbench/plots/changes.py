"""Pictures of what changed between two runs."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from workbench.base.arrays import Array
from workbench.experiments.comparison import Comparison
from workbench.inspection.embedding import Embedding, embed
from workbench.inspection.explain.naming import item_name
from workbench.inspection.pictures import photograph, true_labels
from workbench.plots.printing import for_print
from workbench.plots.style import INK, css_colours, escape, figure
from workbench.study import LocalizeResult, Result
from workbench.study.learners import ClassifierModel
from workbench.vision.resize import resize

REPAIRED, BROKEN = (15, 135, 240), (230, 100, 15)  # which colour-blind readers can tell apart

_MOST_POINTS = 2500
_TINT = 0.6


def embeddings_figure(comparison: Comparison) -> go.Figure:
    """Draw two runs' learned spaces side by side.

    Each is projected by PCA. If both hold the same items, b is turned to match a, so that what
    differs is the runs and not the projection.

    Parameters
    ----------
    comparison : Comparison
        Two runs, from `compare`.

    Returns
    -------
    plotly.graph_objects.Figure
        One scatter trace for each run, coloured by true class.

    Examples
    --------
    >>> from workbench import Study, compare
    >>> from workbench.plots.changes import embeddings_figure
    >>> study = Study("digits")
    >>> comparison = compare(study.run(kernels="rows", n_train=5), study.run())
    >>> len(embeddings_figure(comparison).data)
    2
    """
    a = embed(comparison.a)
    b = embed(comparison.b, previous=a)
    dots = {"A": _dots(comparison.a, a), "B": _dots(comparison.b, b)}
    hidden = {"visible": False}
    titles = [
        {"text": name, "xref": "paper", "yref": "paper", "x": x, "y": 1, "showarrow": False}
        | {"xanchor": "left", "font": {"size": 14, "color": INK}}
        for name, x in ((_title("A", comparison.a), 0), (_title("B", comparison.b), 0.52))
    ]
    return figure(
        [_cloud(comparison.a, dots["A"]), _cloud(comparison.b, dots["B"]) | {"xaxis": "x2"}],
        xaxis=hidden | {"domain": [0, 0.48]},
        xaxis2=hidden | {"domain": [0.52, 1], "matches": "x"},
        yaxis=hidden,
        annotations=titles,
        showlegend=False,
        meta=for_print(pd.concat(dots, names=["run"])),
    )


def _title(side: str, result: Result) -> str:
    is_given = isinstance(result.model, ClassifierModel)
    return f"<b>{side}</b>" + " <sub>kernels as given: it has no learned space</sub>" * is_given


def change_picture(comparison: Comparison, photo: int, side: int = 160) -> Array:
    """A test photograph, `side` pixels long. A scene is in grey, with repaired pixels tinted
    blue and broken ones orange."""
    a, b = comparison.a, comparison.b
    image = photograph(b.samples, photo)
    if isinstance(a, LocalizeResult) and isinstance(b, LocalizeResult):
        truth = true_labels(b.samples, photo)
        was, now = (_painted(each, photo) == truth for each in (a, b))
        image = image.mean(axis=2, keepdims=True).repeat(3, axis=2)
        for pixels, colour in ((now & ~was, REPAIRED), (was & ~now, BROKEN)):
            image[pixels] += _TINT * (colour - image[pixels])
    scale = side / max(image.shape[:2])
    return resize(image.astype(np.uint8), *(max(1, round(n * scale)) for n in image.shape[:2]))


def _painted(result: LocalizeResult, photo: int) -> Array:
    scene = result.scene(photo)
    return scene.labelled()[0].labels[scene.segmentation.working.superpixels]


def _dots(result: Result, embedding: Embedding) -> pd.DataFrame:
    shown = slice(None, None, 1 + len(embedding.items) // _MOST_POINTS)
    items, (x, y) = embedding.items[shown], embedding.points[shown].T
    classes = [result.classes[label] for label in result.samples.items.labels[items]]
    names = pd.Index([item_name(result.samples, item) for item in items], name="item")
    return pd.DataFrame({"class": classes, "x": x, "y": y}, names)


def _cloud(result: Result, dots: pd.DataFrame) -> dict[str, object]:
    colours = dict(zip(result.classes, css_colours(result.classes), strict=True))
    x, y = dots[["x", "y"]].to_numpy(float).T.round(3).tolist()
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "marker": {"size": 5, "opacity": 0.8, "color": dots["class"].map(colours).tolist()},
        "hovertext": list(map(escape, dots["class"])),
        "hoverinfo": "text",
    }

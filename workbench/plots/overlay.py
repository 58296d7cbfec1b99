"""A photograph under its true or predicted labels, its errors, or one of its segmentations."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.palette import class_colours
from workbench.inspection.explain.naming import index_among
from workbench.inspection.explain.pixel_lookup import PixelLookup
from workbench.inspection.pictures import item_mask, true_labels
from workbench.plots.photograph import OPACITY, backdrop, greyed, photo_figure, stretched, tinted
from workbench.plots.printing import for_print
from workbench.plots.style import css_colours, escape, short
from workbench.study import LocalizeResult, Result

VIEWS = ("prediction", "truth", "segments", "errors")

_FADED = 0.45  # how much of a right pixel's grey is left beside the errors
_MOST_BOXES = 12
_LEAST_SCORE = 0.2
_TAG_HEIGHT, _LETTER_WIDTH = 0.052, 0.021  # of the photograph's width


@dataclass(frozen=True)
class _Layer:
    """At working size: `regions` index `labels` and `notes`. Label -1 is left untinted."""

    regions: Array
    labels: Array
    notes: list[str]
    objects: list[tuple[int, Array, str]]
    """Class, box in the original's pixels, and the words on its tag."""
    kinds: list[str] | None = None
    """The notes without their confidences, if they have any."""


def overlay_figure(
    result: Result,
    photo: int | str,
    view: str = "prediction",
    step: str | None = None,
    *,
    partition: int = 0,
    item: int | None = None,
    boxes: bool = True,
    hover: bool = True,
    opacity: float = OPACITY,
    sharp: bool = False,
) -> go.Figure:
    """Draw a photograph under its predicted labels, its true labels, its errors or its segments.

    Parameters
    ----------
    result : LocalizeResult
        A run of the localize task.
    photo : int or str
        The photograph's index in the data set, or its name.
    view : {"prediction", "truth", "segments", "errors"}, default="prediction"
        "prediction" is the label map of a test photograph. "segments" is one candidate
        segmentation, with each segment in the colour of its own label. "errors" colours only the
        labelled pixels that are wrong, by the class that they were given, and fades the rest.
    step : {"vote", "smoothing", "crf"}, optional
        Show the labels as they were after this step. By default, after the last.
    partition : int, default=0
        Which candidate segmentation the view "segments" shows.
    item : int, optional
        An item to outline, if it is in this photograph.
    boxes : bool, default=True
        Whether the objects' boxes are drawn, up to twelve of them.
    hover : bool, default=True
        Whether pointing tells the label, on a coarse grid, and the figure carries its table of
        each class's share of the pixels. `overlay_note` is exact.
    opacity : float, default=0.45
        Of the colours, from 0 to 1.
    sharp : bool, default=False
        Draw the photograph large enough for print.

    Returns
    -------
    plotly.graph_objects.Figure
        The axes are the original photograph's pixels, and each box is one of `layout.shapes`.

    Raises
    ------
    WorkbenchError
        If the run is of the classify task, the view is unknown, or the run has no such view of that
        photograph.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.plots.overlay import overlay_figure
    >>> result = Study("scenes").run()
    >>> photo = int(result.samples.split.test[0])
    >>> drawn = overlay_figure(result, photo, view="truth")
    >>> len(drawn.layout.shapes) == len(result.dataset.photos[photo].truth().objects)
    True
    """
    index, layer = _layer(result, photo, view, step, partition)
    assert isinstance(result, LocalizeResult)
    image, labels = backdrop(result.samples, index, sharp), layer.labels[layer.regions]
    if view == "errors":
        image = _faded(image, labels >= 0, opacity)
    outlined = layer.regions if view == "segments" else None
    picture = tinted(image, labels, class_colours(result.classes), opacity, outlined)
    if item is not None and result.samples.items.origins[item] == index:
        _outline(picture, item_mask(result.samples, item))
    size = result.samples.segmentations[index].size
    objects, colours = layer.objects if boxes else [], css_colours(result.classes)
    return photo_figure(
        picture,
        size,
        layer.regions,
        layer.notes if hover else None,
        shapes=[_box(box, colours[label]) for label, box, _ in objects],
        annotations=_tags(objects, colours, *size[::-1].tolist()),
        meta=for_print(_shares(layer), _legend(result, labels)) if hover else None,
    )


def overlay_note(
    result: Result,
    photo: int | str,
    x: float,
    y: float,
    view: str = "prediction",
    step: str | None = None,
    *,
    partition: int = 0,
) -> str:
    """What an overlay shows at one pixel.

    Parameters
    ----------
    result, photo, view, step, partition
        As in `overlay_figure`.
    x, y : float
        In the original's pixels.

    Returns
    -------
    str
        The label, with its confidence if it is a prediction.
    """
    index, layer = _layer(result, photo, view, step, partition)
    place = PixelLookup.of(result, index, x, y)
    return layer.notes[layer.regions[place.row, place.column]]


def _layer(
    result: Result, photo: int | str, view: str, step: str | None, partition: int
) -> tuple[int, _Layer]:
    if not isinstance(result, LocalizeResult):
        raise WorkbenchError("Only the localize task has overlays.")
    if view not in VIEWS:
        raise WorkbenchError(f"view must be one of {', '.join(VIEWS)}, not {view!r}.")
    index = index_among([each.name for each in result.dataset.photos], photo, "photograph")
    if index not in result.samples.segmentations:
        raise WorkbenchError(f"{photo} is neither trained nor tested on in this run.")
    if view == "truth":
        return index, _truth(result, index)
    if view == "prediction":
        return index, _prediction(result, index, step)
    if view == "errors":
        return index, _errors(result, index, step)
    return index, _segments(result, index, step, partition)


def _truth(result: LocalizeResult, photo: int) -> _Layer:
    truth, names = result.samples.truths[photo], result.classes
    largest = np.argsort(-truth.boxes[:, 2:].prod(axis=1))[:_MOST_BOXES]
    objects = [(truth.labels[i], truth.boxes[i], short(names[truth.labels[i]])) for i in largest]
    labels = np.r_[_tintable(result, np.arange(len(names))), -1]
    return _Layer(true_labels(result.samples, photo), labels, [*names, "unlabelled"], objects)


def _prediction(result: LocalizeResult, photo: int, step: str | None) -> _Layer:
    scene, names = result.scene(photo), result.classes
    painted, found = scene.labelled(step if step in scene.steps else None)
    best = np.argsort(-found.scores, kind="stable")[:_MOST_BOXES]
    objects = [
        (found.labels[i], found.boxes[i], f"{short(names[found.labels[i]])} {found.scores[i]:.0%}")
        for i in best[found.scores[best] >= min(_LEAST_SCORE, found.scores.max(initial=0))]
    ]
    notes = _notes(result, painted.labels, painted.confidences)
    superpixels = scene.segmentation.working.superpixels
    kinds = [names[label] for label in painted.labels]
    return _Layer(superpixels, _tintable(result, painted.labels), notes, objects, kinds)


def _errors(result: LocalizeResult, photo: int, step: str | None) -> _Layer:
    """A region for each pair of a true and a predicted class."""
    scene, names = result.scene(photo), result.classes
    if result.samples.truths[photo].boxes_only:
        raise WorkbenchError("This photograph has boxes alone, so no pixel is right or wrong.")
    painted = scene.labelled(step if step in scene.steps else None)[0]
    called = painted.labels[scene.segmentation.working.superpixels]
    true = true_labels(result.samples, photo)
    codes, regions = np.unique(
        np.where(true < 0, -1, true * len(names) + called), return_inverse=True
    )
    pairs = [divmod(code, len(names)) for code in codes.tolist()]
    notes = [
        "unlabelled" if a < 0 else f"{names[a]}, " + ("right" if a == b else f"called {names[b]}")
        for a, b in pairs
    ]
    labels = np.array([-1 if a < 0 or a == b else b for a, b in pairs])
    return _Layer(regions.reshape(true.shape), labels, notes, [])


def _segments(result: LocalizeResult, photo: int, step: str | None, partition: int) -> _Layer:
    cut = result.samples.segmentations[photo].working
    regions = cut.partitions[partition % len(cut.partitions)][cut.superpixels]
    if photo not in result.samples.split.test:
        labels = result.samples.truths[photo].segment_labels
        notes = [result.classes[label] if label >= 0 else "mixed" for label in labels]
        return _Layer(regions, _tintable(result, labels), notes, [])
    steps = result.scene(photo).steps
    chances = steps[step] if step in steps else list(steps.values())[-1]
    labels = chances.argmax(axis=1)
    notes, kinds = _notes(result, labels, chances.max(axis=1)), [result.classes[i] for i in labels]
    return _Layer(regions, _tintable(result, labels), notes, [], kinds)


def _notes(result: Result, labels: Array, confidences: Array) -> list[str]:
    pairs = zip(labels.tolist(), confidences.tolist(), strict=True)
    return [f"{result.classes[label]} {confidence:.0%}" for label, confidence in pairs]


def _tintable(result: LocalizeResult, labels: Array) -> Array:
    return np.where(labels == result.postprocessor.background, -1, labels)


def _faded(image: Array, kept: Array, opacity: float) -> Array:
    """Pale grey, except where `kept`."""
    pale = greyed(image, opacity, _FADED)
    return cv2.copyTo(image, stretched(kept, image).astype(np.uint8), pale)


def _shares(layer: _Layer) -> dict[str, list[Any]]:
    """The share of the pixels that has each note, at working size."""
    counts = np.bincount(layer.regions.ravel() % len(layer.notes), minlength=len(layer.notes))
    shares = pd.Series(counts / counts.sum()).groupby(np.array(layer.kinds or layer.notes)).sum()
    shares = shares[shares > 0].sort_values(ascending=False, kind="stable")
    return {"label": shares.index.tolist(), "share of pixels": shares.tolist()}


def _legend(result: Result, labels: Array) -> dict[str, str]:
    colours = css_colours(result.classes)
    return {result.classes[label]: colours[label] for label in np.unique(labels[labels >= 0])}


def _outline(picture: Array, mask: Array) -> None:
    rims = cv2.findContours(
        stretched(mask, picture).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
    )
    for colour, thickness in (((20, 24, 32), 7), ((255, 226, 64), 3)):
        cv2.drawContours(picture, rims[0], -1, colour, thickness, cv2.LINE_AA)


def _box(box: Array, colour: str) -> dict[str, Any]:
    x, y, width, height = map(float, box)
    corners = {"x0": x, "y0": y, "x1": x + width, "y1": y + height}
    return {"type": "rect", "line": {"color": colour, "width": 1.5}} | corners


def _tags(
    objects: list[tuple[int, Array, str]], colours: list[str], width: int, height: int
) -> list[dict[str, Any]]:
    """A tag in each box's top left corner, moved down past those before it."""
    scale = max(width, 1.5 * height)
    line, taken, tags = _TAG_HEIGHT * scale, [], []  # type: ignore[var-annotated]
    for label, box, words in objects:
        length = len(words) * _LETTER_WIDTH * scale
        x, y = max(0.0, min(float(box[0]), width - length)), min(float(box[1]), height - line)
        while any(
            x < end and start < x + length and abs(y - top) < line for start, end, top in taken
        ):
            y += line / 2
        if y > height - line:
            continue
        taken.append((x, x + length, y))
        tags.append(
            {"x": x, "y": y, "xanchor": "left", "yanchor": "top", "showarrow": False}
            | {"text": escape(words), "bgcolor": colours[label], "borderpad": 1, "borderwidth": 0}
            | {"font": {"size": 10.5, "color": _legible_on(colours[label])}}
        )
    return tags


def _legible_on(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return "#10141c" if 0.3 * red + 0.59 * green + 0.11 * blue > 150 else "white"

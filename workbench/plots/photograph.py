"""What the figures of a photograph share: the tinted picture, and axes in the original's pixels."""

from typing import Any

import cv2
import numpy as np
import plotly.graph_objects as go

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.inspection.pictures import photo_thumbnail, photograph
from workbench.plots.style import data_uri, escape, figure
from workbench.study.samples import SampleSet

OPACITY = 0.45

_ENLARGED = 2  # for thin, smooth outlines
_SHARP_SIDE = 1600
_HOVER_CELLS = 80  # along the longer side


def backdrop(samples: SampleSet, photo: int, sharp: bool = False) -> Array:
    """The photograph at twice its working size or, if `sharp`, large enough for print."""
    if sharp:
        return photo_thumbnail(samples, photo, _SHARP_SIDE)
    return cv2.resize(photograph(samples, photo), None, fx=_ENLARGED, fy=_ENLARGED)


def stretched(values: Array, image: Array) -> Array:
    """A map of integers or a mask, at the size of an image."""
    size = image.shape[1::-1]
    return cv2.resize(values.astype(np.int32), size, interpolation=cv2.INTER_NEAREST_EXACT)


def greyed(image: Array, opacity: float, contrast: float = 1.0) -> Array:
    """The image in grey, paler with less `contrast`. Like the tint, it is gone at opacity 0."""
    grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    share = min(1, opacity / OPACITY)
    return cv2.addWeighted(image, 1 - share, grey, share * contrast, share * (1 - contrast) * 255)


def tinted(
    image: Array,
    regions: Array,
    colours: Array,
    opacity: float = OPACITY,
    outlined: Array | None = None,
) -> Array:
    """The image under the colours that `regions` index, with white lines between the regions.

    `regions` may be of any size, and -1 is left untinted. `outlined` is another map, to draw the
    lines of. They fade with the tint, so that an opacity of 0 leaves the photograph alone.
    """
    if not 0 <= opacity <= 1:
        raise WorkbenchError(f"opacity must be from 0 to 1, not {opacity!r}.")
    regions = stretched(regions, image)
    picture = cv2.addWeighted(image, 1 - opacity, np.take(colours, regions, axis=0), opacity, 0)
    cv2.copyTo(image, (regions < 0).view(np.uint8), picture)
    parted = regions if outlined is None else stretched(outlined, image)
    lines = np.zeros(parted.shape, bool)
    lines[:-1] = parted[:-1] != parted[1:]
    lines[:, :-1] |= parted[:, :-1] != parted[:, 1:]
    lit = np.flatnonzero(lines)
    pixels = picture.reshape(-1, 3)
    pixels[lit] += ((255 - pixels[lit]) * min(1, opacity / OPACITY)).astype(np.uint8)
    return picture


def photo_figure(
    picture: Array,
    size: Array,
    regions: Array,
    notes: list[str] | None = None,
    **layout: Any,
) -> go.Figure:
    """Draw a picture on axes that count the pixels of its original.

    Parameters
    ----------
    picture : ndarray of shape (height, width, 3)
        What is shown, at any resolution.
    size : ndarray of shape (2,)
        The original's height and width.
    regions : ndarray of int
        A map, at any resolution, of indices into `notes`.
    notes : list of str, optional
        What pointing at each region tells. By default it tells nothing.
    **layout
        More of Plotly's layout, such as `shapes`.

    Returns
    -------
    plotly.graph_objects.Figure
        Its one trace is an invisible grid, which takes the pointer.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.plots.photograph import photo_figure
    >>> black, whole = np.zeros((3, 4, 3), np.uint8), np.zeros((3, 4), int)
    >>> list(photo_figure(black, np.array([300, 400]), whole, ["night"]).layout.xaxis.range)
    [0, 400]
    """
    height, width = size.tolist()
    axis = {"visible": False, "fixedrange": True, "constrain": "domain"}
    placed = {"xref": "x", "yref": "y", "x": 0, "y": 0, "sizex": width, "sizey": height}
    frame = {
        "images": [placed | {"source": data_uri(picture), "sizing": "stretch", "layer": "below"}],
        "xaxis": axis | {"range": [0, width]},
        "yaxis": axis | {"range": [height, 0], "scaleanchor": "x"},
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
    }
    return figure([_hover_grid(regions, notes, width, height)], **frame | layout)


def _hover_grid(regions: Array, notes: list[str] | None, width: int, height: int) -> dict[str, Any]:
    """An invisible heatmap, since a layout's image takes neither hovers nor clicks."""
    stride = max(1, max(regions.shape) // _HOVER_CELLS)
    coarse = regions[stride // 2 :: stride, stride // 2 :: stride]
    dy, dx = height / len(coarse), width / coarse.shape[1]
    text = notes and np.array([escape(note) for note in notes], object)[coarse].tolist()
    return {
        "type": "heatmap",
        "z": np.zeros(coarse.shape, np.int8),
        "text": text,
        **{"x0": dx / 2, "dx": dx, "y0": dy / 2, "dy": dy},
        "opacity": 0,
        "showscale": False,
        "hoverinfo": "text" if text else "none",
    }

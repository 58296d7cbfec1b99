"""What a run makes of a new photograph, as markup."""

import numpy as np
from markupsafe import Markup

from workbench.base.arrays import Array
from workbench.base.palette import class_colours
from workbench.persistence.saved import SavedRun
from workbench.plots.photograph import tinted
from workbench.plots.style import css_colours, data_uri
from workbench.study.localize.objects import Detections
from workbench.ui.markup import swatch, tag
from workbench.vision.resize import to_working_size

_SIDE = 640
_MOST_LISTED = 8
_TALLEST = 330  # pixels on the page


def verdict(run: SavedRun, image: Array, name: str) -> Markup:
    """Label a photograph, and show it beside its likeliest classes or its surest objects."""
    small, colours = to_working_size(image, _SIDE), css_colours(run.classes)
    if run.task == "classify":
        shares = run.predict_proba(image).to_numpy()[0]
        best = np.argsort(-shares)[:_MOST_LISTED]
        picture, columns = _picture(small, name), ("Class", "Probability")
        listed = [(label, f"{shares[label]:.0%}") for label in best]
    else:
        scene = run.label_scene(image)
        found = scene.detections.where(np.argsort(-scene.detections.scores)[:_MOST_LISTED])
        labels = np.where(scene.labels < len(run.classes), scene.labels, -1)  # background is bare
        painted = tinted(small, labels, class_colours(run.classes))
        picture = _picture(painted, name, _boxes(found, image.shape, run.classes, colours))
        columns = ("Object", "Score")
        listed = [(a, f"{b:.2f}") for a, b in zip(found.labels, found.scores, strict=True)]
    rows = [
        tag("tr", tag("td", swatch(colours[label]), " ", run.classes[label]), tag("td", value))
        for label, value in listed
    ]
    table = tag("table", tag("tr", (tag("th", column) for column in columns)), rows)
    side = tag("div", tag("p.muted.clipped", name), table, style="flex:1;min-width:170px")
    return tag("div", picture, side, style="display:flex;gap:14px;align-items:start")


def _picture(image: Array, name: str, marks: list[Markup] | None = None) -> Markup:
    width = round(_TALLEST * image.shape[1] / image.shape[0])
    img = tag("img", src=data_uri(image), alt=name, style="display:block;width:100%")
    frame = f"position:relative;flex:0 1 {width}px;min-width:0;overflow:hidden;border-radius:6px"
    return tag("div", img, marks, style=frame)


def _boxes(
    found: Detections, shape: tuple[int, ...], classes: tuple[str, ...], colours: list[str]
) -> list[Markup]:
    boxes = []
    for label, box in zip(found.labels, found.boxes / np.tile(shape[1::-1], 2), strict=True):
        place = "left:{:.1%};top:{:.1%};width:{:.1%};height:{:.1%}".format(*box)
        look = f"background:{colours[label]};color:white;font-size:11px;padding:0 4px;float:left"
        frame = f"position:absolute;{place};border:2px solid {colours[label]};white-space:nowrap"
        boxes.append(tag("div", tag("b", classes[label], style=look), style=frame))
    return boxes

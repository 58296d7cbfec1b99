"""Scores from strokes alone: each painted photograph is labelled by a model that never saw it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.base.progress import Progress
from workbench.data.names import some
from workbench.scoring.caveats import ON_STROKES
from workbench.study.live.features import FolderFeatures
from workbench.study.live.fitting import fit_strokes, painted_classes, painted_photos
from workbench.study.samples.segments import classes_of
from workbench.study.samples.vector_cache import batch_progress

_FOLDS = 5


@dataclass(frozen=True)
class StrokeScores:
    """How well held-out photographs' strokes are predicted, as `LiveStudy.held_out` returns it.

    Attributes
    ----------
    metrics : dict of str to float
        `miou`, `pixel_accuracy` and `class_pixel_accuracy`, over the painted pixels.
    by_class : pandas.Series
        Each class's IoU. It is NaN if no other photograph could teach the class.
    note : str
        What the scores rest on, in words to show beside them.

    Examples
    --------
    >>> from dataclasses import replace
    >>> from workbench import LiveStudy, load_dataset
    >>> scenes = load_dataset("scenes")
    >>> live = LiveStudy(replace(scenes, photos=scenes.photos[:3], given_split=None))
    >>> settings = live.settings(kernels="fine-color,fine-position")
    >>> print(live.held_out(settings).note)
    On the strokes only, of 3 photographs held out in turn...
    """

    metrics: dict[str, float]
    by_class: pd.Series
    note: str


def held_out_scores(features: FolderFeatures, progress: Progress) -> StrokeScores | None:
    """Hold out up to five folds of photographs in turn. None, if two classes can't be scored."""
    photos, classes = np.array(painted_photos(features), int), classes_of(features.dataset)
    folds = np.unique(features.dataset.groups[photos], return_inverse=True)[1] % _FOLDS
    counts, n_scored = np.zeros((len(classes), len(classes))), 0  # by prediction, and truth
    for fold in np.unique(folds).tolist():
        report = batch_progress(progress, "Scoring", fold, folds.max() + 1)
        train = photos[folds != fold].tolist()
        if len(taught := painted_classes(features, train)) < 2:
            continue
        fitted = fit_strokes(features, train, report)
        for photo in photos[folds == fold].tolist():
            report("", 1.0)
            pixels = features.strokes(photo)[0].counts * np.isin(range(len(classes)), taught)
            np.add.at(counts, fitted.scene(photo).labelled()[0].labels, pixels)
            n_scored += bool(pixels.any())

    right, true, given = counts.diagonal(), counts.sum(axis=0), counts.sum(axis=1)
    if np.count_nonzero(is_scored := true > 0) < 2:
        return None
    iou = pd.Series(right, classes, name="iou").where(is_scored) / (true + given - right)
    metrics = {
        "miou": float(iou.mean()),
        "pixel_accuracy": float(right.sum() / true.sum()),
        "class_pixel_accuracy": float(np.mean(right[is_scored] / true[is_scored])),
    }
    note = f"{ON_STROKES.capitalize()}, of {n_scored:,} photographs held out in turn."
    if lone := [classes[each] for each in painted_classes(features, [*photos]) if not true[each]]:
        note += f" Not scored until painted in more photographs: {some(lone)}."
    return StrokeScores(metrics, iou, note)

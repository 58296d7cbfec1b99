"""Running the judges, and gathering what they say."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.base.progress import Progress, silent
from workbench.base.threads import parallel_map
from workbench.data.dataset import Dataset, ImageSet, SceneSet, ViewSet
from workbench.experiments.doubts.findings import Doubts, ItemDoubts, RegionDoubts
from workbench.experiments.doubts.judges import Jury
from workbench.experiments.doubts.ranking import region_doubts, usual_beliefs
from workbench.experiments.doubts.regions import (
    Prediction,
    Region,
    class_beliefs,
    disputed_regions,
)
from workbench.experiments.validation.cross_validation import opened
from workbench.study.localize.superpixel_batch import SuperpixelBatch
from workbench.study.results import LocalizeResult
from workbench.study.settings import Settings
from workbench.study.study import Study


def doubted_labels(
    study: Study | str | Path | Dataset,
    settings: Settings | None = None,
    *,
    progress: Progress = silent,
    **changes: Any,
) -> Doubts:
    """List the training and test labels that a model most doubts, out of fold.

    Each label is judged by a model that saw neither its item nor that item's group. The ordinary
    run judges the test items, and folds within the training items judge those: five for a table,
    and three for photographs. So no test label trains anything.

    Mending only the test labels that a model doubts flatters that model, since the wrong labels
    that it agrees with stay.

    Parameters
    ----------
    study : Study, str, Path or Dataset
        Any labelled data: a study, or whatever opens one.
    settings : Settings, optional
        The settings to start from. By default, those that suit the data set. To start from a
        result, pass its `untuned`: its `settings` were chosen on labels that are to be judged.
    progress : callable, optional
        Called with a stage's name and the fraction done. It cancels by raising.
    **changes
        Settings to change, as for `Study.run`.

    Returns
    -------
    Doubts
        Its `table()` is the list: of items, or for scenes of connected regions.

    Raises
    ------
    WorkbenchError
        If an ordinary run with these settings would.

    See Also
    --------
    cross_validate : Scores on folds of all the items.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from workbench import dataset_from_arrays
    >>> from workbench.experiments.doubts import doubted_labels
    >>> X, y = load_iris(return_X_y=True)
    >>> y[7] = 2
    >>> table = doubted_labels(dataset_from_arrays({"sizes": X}, y), auto_tune="none").table()
    >>> int(table.index[0]), table["label"].iloc[0], table["suggested"].iloc[0]
    (7, '2', '0')
    """
    study, settings = opened(study, settings, changes)
    jury, dataset = Jury(study, settings), study.dataset
    if isinstance(dataset, SceneSet):
        return _about_regions(dataset, settings, jury, progress)
    return _about_items(dataset, settings, jury, progress)


def _about_items(
    dataset: ImageSet | ViewSet, settings: Settings, jury: Jury, progress: Progress
) -> ItemDoubts:
    probabilities = np.full((len(dataset), len(dataset.classes)), np.nan)
    unknown: set[int] = set()
    for result, knows, _ in jury.results(progress):
        assert result.probabilities is not None
        items = result.samples.split.test
        is_fair = knows[dataset.labels[items]]
        probabilities[items[is_fair]] = result.probabilities[is_fair]
        unknown.update(dataset.labels[items[~is_fair]].tolist())
    return ItemDoubts(
        dataset=dataset,
        settings=settings,
        classes=dataset.classes,
        sides=jury.sides,
        note=jury.note,
        warnings=jury.warnings([dataset.classes[label] for label in sorted(unknown)]),
        probabilities=probabilities,
    )


def _about_regions(
    dataset: SceneSet, settings: Settings, jury: Jury, progress: Progress
) -> RegionDoubts:
    def look(judged: tuple[int, Prediction]) -> tuple[list[Region], Array]:
        photo, prediction = judged
        truth = dataset.photos[photo].truth()
        found = disputed_regions(photo, truth, prediction, dataset.has_background)
        return found, class_beliefs(truth, prediction)

    classes = dataset.classes + ("background",) * dataset.has_background
    regions: list[Region] = []
    label_maps, of_training, unknown = {}, [], np.zeros(len(classes), bool)
    for result, knows, report in jury.results(progress):
        assert isinstance(result, LocalizeResult)
        judged = list(_predictions(result))
        seen = parallel_map(look, judged, report, "Comparing labels")
        for (photo, prediction), (found, beliefs) in zip(judged, seen, strict=True):
            regions += [each for each in found if knows[each.label]]
            unknown |= ~knows & ~np.isnan(beliefs[:, 0])
            label_maps[photo] = prediction.superpixels, prediction.labels
            of_training += [beliefs] * (jury.sides[photo] == "training")
    doubt = region_doubts(regions, usual_beliefs(of_training, len(classes)))
    order = np.argsort(-doubt, kind="stable")
    return RegionDoubts(
        dataset=dataset,
        settings=settings,
        classes=classes,
        sides=jury.sides,
        note=jury.note,
        warnings=jury.warnings([classes[label] for label in np.flatnonzero(unknown)]),
        regions=tuple(regions[place] for place in order),
        doubt=doubt[order],
        _label_maps=label_maps,
    )


def _predictions(result: LocalizeResult) -> Iterator[tuple[int, Prediction]]:
    """Each test photograph's, from what the run has already worked out."""
    assert result.probabilities is not None
    assert result.label_map is not None
    samples, first = result.samples, 0
    for photo in samples.split.test.tolist():
        cut = samples.segmentations[photo]
        beliefs = SuperpixelBatch.of([cut]).cover @ result.probabilities[samples.test_rows(photo)]
        labels = result.label_map.labels[first : first + len(beliefs)]
        yield photo, Prediction(cut.working.superpixels, beliefs, labels)
        first += len(beliefs)

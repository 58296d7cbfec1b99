"""The front door to live training: photographs with strokes, and what they predict."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress, silent
from workbench.base.threads import single_threaded_blas
from workbench.cache import forget_damaged
from workbench.data import SceneSet
from workbench.study.detail import Detail
from workbench.study.live.features import FolderFeatures, segmentation_in
from workbench.study.live.fitting import StrokeModel, fit_strokes, painted_photos
from workbench.study.live.held_out import StrokeScores, held_out_scores
from workbench.study.live.ordering import by_helpfulness, uncertainty
from workbench.study.localize.labelling import belief_steps
from workbench.study.results import LocalizeResult
from workbench.study.samples.strokes import evenly_spaced
from workbench.study.settings import Settings
from workbench.study.study import Study

_DESCRIBED_AHEAD = 200  # each takes about 12 MB of the cache


@dataclass(frozen=True)
class Picture:
    """A photograph's prediction at working size, as `LiveStudy.picture` returns it.

    Attributes
    ----------
    labels : ndarray of shape (rows, columns)
        The class of each pixel.
    uncertainty : ndarray of shape (rows, columns)
        1 where the two likeliest classes tie, and 0 where one is certain.

    Examples
    --------
    >>> from dataclasses import replace
    >>> from workbench import LiveStudy, load_dataset
    >>> scenes = load_dataset("scenes")
    >>> live = LiveStudy(replace(scenes, photos=scenes.photos[:3], given_split=None))
    >>> settings = live.settings(kernels="fine-color,fine-position")
    >>> picture = live.picture(live.fit(settings, photo=0))
    >>> picture.labels[picture.uncertainty < 0.5].size > picture.labels.size / 2
    True
    """

    labels: Array
    uncertainty: Array


class LiveStudy(Study):
    """Photographs with a few strokes of labels, on all of which a model is quickly fitted.

    This is what the Label page runs. The regions, their descriptions and the kernels' axes depend
    on the pixels alone and are cached, so after a stroke only the learner is fitted again. Make a
    new `LiveStudy` after each edit: that costs nothing.

    Parameters
    ----------
    data : SceneSet
        All the photographs, painted or not, as `Project.scenes` gives them.
    options : ReadOptions, optional
        How to read `data`, if it is a name or a path.

    Examples
    --------
    >>> from dataclasses import replace
    >>> from workbench import LiveStudy, load_dataset
    >>> scenes = load_dataset("scenes")
    >>> live = LiveStudy(replace(scenes, photos=scenes.photos[:3], given_split=None))
    >>> settings = live.settings(kernels="fine-color,fine-position")
    >>> settings.model, settings.sparse
    ('ridge', True)
    >>> result = live.fit(settings, photo=0)
    >>> live.picture(result).labels.shape == scenes.photos[0].read().shape[:2]
    True
    """

    dataset: SceneSet

    def region_at(self, photo: int, x: float, y: float, level: int = 0) -> Array:
        """Find the region that a click fills.

        Parameters
        ----------
        photo : int
            The photograph's index.
        x, y : float
            A place in it, in pixels from the top left corner.
        level : int, default=0
            0 is a superpixel, and each level above has about a quarter as many regions.

        Returns
        -------
        ndarray of bool, of shape (height, width)
            True within the region.
        """
        segmentation = segmentation_in(self.dataset, photo, "fine")
        cut, size = segmentation.working, segmentation.size
        row, column = (np.floor([y, x]).clip(0, size - 1) + 0.5) * cut.superpixels.shape / size
        finest_first = sorted(cut.partitions, key=lambda each: -len(np.unique(each)))
        partition = finest_first[min(level, len(finest_first) - 1)]
        clicked = partition[cut.superpixels[int(row), int(column)]]
        return segmentation.full_size(partition == clicked)

    def worth_describing(self) -> list[int]:
        """List the photographs to describe ahead of need.

        Returns
        -------
        list of int
            All of them, or 200 that are evenly spaced.
        """
        return [*evenly_spaced(np.arange(len(self.dataset)), _DESCRIBED_AHEAD).tolist()]

    def describe(
        self, settings: Settings, photos: Iterable[int], progress: Progress = silent
    ) -> None:
        """Do the slow work on some photographs ahead of need. A damaged one is passed over.

        Parameters
        ----------
        settings : Settings
            Gives the kernels.
        photos : iterable of int
            The photographs' indices, in the order in which to take them.
        progress : callable, optional
            Is told the stage and the fraction done, before each photograph.
        """
        features, photos = FolderFeatures(self.dataset, settings, progress), list(photos)
        with single_threaded_blas():
            for number, photo in enumerate(photos):
                if not features.is_described(photo):
                    progress("Describing images", number / len(photos))
                    with suppress(WorkbenchError):
                        features.of(photo)

    def fit(self, settings: Settings, photo: int, progress: Progress = silent) -> LocalizeResult:
        """Train on all the strokes, and label one photograph.

        Parameters
        ----------
        settings : Settings
            From `settings`.
        photo : int
            The photograph's index. It may be one that is painted.
        progress : callable, optional
            Is told the stage and the fraction done.

        Returns
        -------
        LocalizeResult
            It has no scores. Its one test photograph, `result.samples.split.test[0]`, is an
            unlabelled copy of `photo`, on which `embed` and `explain_pixel` work as usual.

        Raises
        ------
        WorkbenchError
            If fewer than two classes are painted.
        """
        with single_threaded_blas():
            return self._fitted(settings, progress).result_on(photo, self)

    def picture(self, result: LocalizeResult) -> Picture:
        """Draw what a fit predicts for its photograph.

        Parameters
        ----------
        result : LocalizeResult
            From `fit`.

        Returns
        -------
        Picture
            The classes and their uncertainty, at working size.
        """
        scene, last = result.scene(int(result.samples.split.test[0])), result.postprocessor
        probabilities = [*scene.steps.values()][-1]
        steps = belief_steps(scene.batch, probabilities, last.balancing_shares, last.settings)
        pooled, *_ = steps.values()  # refining makes every region sure
        labels, cells = [*steps.values()][-1].argmax(axis=1), scene.segmentation.working.superpixels
        return Picture(labels[cells], uncertainty(pooled)[cells])

    def held_out(self, settings: Settings, progress: Progress = silent) -> StrokeScores | None:
        """Score the strokes of each photograph with a model that was trained on the others'.

        Parameters
        ----------
        settings : Settings
            From `settings`.
        progress : callable, optional
            Is told the stage and the fraction done.

        Returns
        -------
        StrokeScores or None
            None until two classes are each painted in two photographs.
        """
        with single_threaded_blas():
            return held_out_scores(FolderFeatures(self.dataset, settings), progress)

    def next_photos(self, settings: Settings, progress: Progress = silent) -> list[int]:
        """Order the unpainted photographs by how much painting them should help.

        Parameters
        ----------
        settings : Settings
            From `settings`.
        progress : callable, optional
            Is told the stage and the fraction done.

        Returns
        -------
        list of int
            Those of `worth_describing` that are already described, the most helpful first.

        Raises
        ------
        WorkbenchError
            If fewer than two classes are painted.
        """
        with single_threaded_blas():
            fitted = self._fitted(settings, progress)
            unpainted = np.setdiff1d(self.worth_describing(), fitted.samples.split.train).tolist()
            return by_helpfulness(
                fitted, [*filter(fitted.features.is_described, unpainted)], progress
            )

    def labeller(self, settings: Settings, progress: Progress = silent) -> Callable[[int], Array]:
        """Train on all the strokes, to label any photograph of the folder.

        Parameters
        ----------
        settings : Settings
            From `settings`.
        progress : callable, optional
            Is told the stage and the fraction done, during the training.

        Returns
        -------
        callable
            From a photograph's index to its pixels' classes, at full size. `Project.export` takes
            it as `predict`.

        Raises
        ------
        WorkbenchError
            If fewer than two classes are painted.
        """
        with single_threaded_blas():
            fitted = self._fitted(settings, progress)

        def label(photo: int) -> Array:
            with single_threaded_blas():
                scene = fitted.scene(photo)
            return scene.segmentation.full_size(scene.labelled()[0].labels.astype(np.int16))

        return label

    def _fitted(self, settings: Settings, progress: Progress) -> StrokeModel:
        forget_damaged()
        features = FolderFeatures(self.dataset, settings, progress)
        return fit_strokes(features, painted_photos(features), progress)

    def _detail(self, dataset: SceneSet, seed: int, with_segments: bool) -> Detail:
        """Nothing may be painted yet, and the settings mustn't change as more is."""
        return Detail(labelled=0.0)

    def _start(self, preset: str, seed: int, given: dict[str, Any]) -> dict[str, Any]:
        """The paper's preset needs whole masks, so every preset is the default here."""
        preset = "default" if preset == "paper" else preset
        return super()._start(preset, seed, {"sparse": True} | given)

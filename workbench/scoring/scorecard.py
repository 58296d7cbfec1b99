"""Scorecards: what a run got right, kept for each test image so that images can be resampled.

Conventions
-----------
- A scorecard holds counts and no score. The scores are those of its task in the table `SCORES`,
  in that order.
- `weights` says how often each image counts, and defaults to once.
- A score with nothing to count is NaN.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from workbench.base.arrays import Array, Arrays
from workbench.base.errors import WorkbenchError
from workbench.scoring.counts import Counts
from workbench.scoring.detection import IGNORED, RIGHT, Boxes
from workbench.scoring.ranking import Ranking, checked_predictions
from workbench.scoring.score import Score
from workbench.scoring.scores import SCORES
from workbench.scoring.tally import Tally, count_cells

METRIC_TITLES = {name: score.title for name, score in SCORES.items()}


class _Scored:
    """What the scorecards of both tasks can do."""

    task: ClassVar[str]

    def __len__(self) -> int:
        raise NotImplementedError

    @property
    def declared_scores(self) -> list[Score]:
        """The scores of this scorecard's task, in the table's order."""
        return [score for score in SCORES.values() if score.task == self.task]

    @property
    def meaningful_scores(self) -> list[Score]:
        """Those of `declared_scores` that this kind of truth can give."""
        return self.declared_scores

    def metrics(self, weights: Array | None = None) -> dict[str, float]:
        """Compute every score over all classes.

        Parameters
        ----------
        weights : array-like of shape (n_images,), optional
            How often each image counts. By default, once.

        Returns
        -------
        dict of str to float
            By the score's name.
        """
        counted = self._counted(self.meaningful_scores, self._one_draw(weights), {})
        return {score.name: float(score.compute_overall(counts)[0]) for score, counts in counted}

    def by_class(self, weights: Array | None = None) -> Arrays:
        """Compute each class's scores.

        Parameters
        ----------
        weights : array-like of shape (n_images,), optional
            How often each image counts. By default, once.

        Returns
        -------
        dict of str to ndarray of shape (n_classes,)
            By the score's name. Scores that have no form for one class are left out.
        """
        counted = self._counted(self.meaningful_scores, self._one_draw(weights), {})
        found = {score.name: score.compute_by_class(counts) for score, counts in counted}
        return {name: each[0] for name, each in found.items() if each is not None}

    def evaluate(
        self, blocks: Iterable[Array], scores: Iterable[Score] | None = None
    ) -> tuple[Arrays, Arrays]:
        """Compute scores on many draws of the test images.

        Parameters
        ----------
        blocks : iterable of ndarray of shape (n_images, n_draws_in_block)
            How often each image counts in each draw. Only one block is in memory at a time.
        scores : iterable of Score, optional
            By default `declared_scores`.

        Returns
        -------
        overall : dict of str to ndarray of shape (n_draws,)
            By the score's name.
        by_class : dict of str to ndarray of shape (n_draws, n_classes)
            The same, for the scores that have a form for one class.
        """
        scores = self.declared_scores if scores is None else list(scores)
        sparse: dict[str, dict[str, csr_array]] = {}
        overall: dict[str, list[Array]] = defaultdict(list)
        by_class: dict[str, list[Array]] = defaultdict(list)
        for weights in blocks:
            for score, counts in self._counted(scores, weights, sparse):
                of_classes = score.compute_by_class(counts)
                overall[score.name].append(score.compute_overall(counts, of_classes))
                if of_classes is not None:
                    by_class[score.name].append(of_classes)
        return _joined(overall), _joined(by_class)

    def _counted(
        self, scores: list[Score], weights: Array, sparse: dict[str, dict[str, csr_array]]
    ) -> list[tuple[Score, Counts]]:
        """Scores of one tally share its `Counts`, so that each sum is made once."""
        counts = {
            name: Counts(self, getattr(self, name), weights, sparse.setdefault(name, {}))
            for name in {score.tally for score in scores}
        }
        return [(score, counts[score.tally]) for score in scores]

    def _one_draw(self, weights: Array | None) -> Array:
        return np.ones((len(self), 1)) if weights is None else np.asarray(weights, float)[:, None]


@dataclass(frozen=True)
class ClassifyScorecard(_Scored):
    """How a classify run labelled its test items. Its length is the number of test images.

    Attributes
    ----------
    items : Tally
        The items, counted by image and class.
    ranking : Ranking, optional
        The items in order of each class's probability, which `of` works out. Without it, the ROC
        area and average precision are NaN.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.scoring.scorecard import ClassifyScorecard, Tally
    >>> truth, predicted = np.array([[0, 0, 0, 1], [0, 0, 0, 0]])
    >>> card = ClassifyScorecard(Tally.count(np.arange(4), truth, predicted, (4, 2)))
    >>> card.metrics()["accuracy"], card.metrics()["overall_accuracy"]
    (0.5, 0.75)
    >>> card.by_class()["accuracy"].tolist()
    [1.0, 0.0]
    """

    task: ClassVar[str] = "classify"

    items: Tally
    ranking: Ranking | None = None

    @classmethod
    def of(
        cls, truth: Array, probabilities: Array, groups: Array | None = None
    ) -> "ClassifyScorecard":
        """Score any classifier's probabilities. Each item is labelled as its likeliest class.

        Parameters
        ----------
        truth : array-like of int, of shape (n_items,)
            Each item's class, as its column of `probabilities`. Negative if it is unknown.
        probabilities : array-like of shape (n_items, n_classes)
            Decision values do as well, since only their order matters.
        groups : array-like of shape (n_items,), optional
            Items of one group make one image, and the bootstrap draws them together. The images
            are in the groups' sorted order. By default each item is an image.

        Returns
        -------
        ClassifyScorecard

        Raises
        ------
        WorkbenchError
            If the shapes disagree, or `truth` doesn't hold class indices.

        Examples
        --------
        The rare class is never the likeliest, and yet its item is ranked first.

        >>> from workbench.scoring.scorecard import ClassifyScorecard
        >>> card = ClassifyScorecard.of([0, 0, 1], [[0.9, 0.1], [0.8, 0.2], [0.6, 0.4]])
        >>> [card.metrics()[name] for name in ("accuracy", "f1", "mcc", "roc_auc")]
        [0.5, 0.4, 0.0, 1.0]
        """
        truth, probabilities = checked_predictions(truth, probabilities)
        groups = np.arange(len(truth)) if groups is None else np.asarray(groups)
        if groups.shape != truth.shape:
            raise WorkbenchError(f"groups must have the shape {truth.shape}, not {groups.shape}.")
        distinct, images = np.unique(groups, return_inverse=True)
        shape = len(distinct), probabilities.shape[1]
        tally = Tally.count(images, truth, probabilities.argmax(axis=1), shape)
        return cls(tally, Ranking.of(images, truth, probabilities))

    def __len__(self) -> int:
        return len(self.items.total)


@dataclass(frozen=True)
class LocalizeScorecard(_Scored):
    """How a localize run labelled its test photographs. Its length is their number.

    Attributes
    ----------
    pixels : Tally
        The pixels of the label maps.
    segments : Tally
        The automatic segments that lie more than half in one class.
    objects : ndarray of shape (n_images, n_classes)
        How many objects there are to find.
    found : Boxes
        The detections.
    scores : ndarray of shape (n_found,)
        Each detection's confidence.
    outcomes : ndarray of shape (n_found,)
        Whether each detection is `RIGHT`, `WRONG` or `IGNORED`: see `workbench.scoring.detection`.
    box_outcomes, mask_outcomes : ndarray of shape (n_found, 10), optional
        The same by COCO's rules, at each of its IoUs: see `workbench.scoring.coco`.
    has_masks : ndarray of shape (n_images,), optional
        Whether all of an image's objects have masks. The others' detections are `IGNORED` in
        `mask_outcomes`.
    on_strokes : bool, default=False
        Whether the truth is brush strokes, which are no objects. `metrics` and `by_class` then
        leave out the scores of objects.

    Examples
    --------
    One photograph has two objects, of which one is found.

    >>> import numpy as np
    >>> from workbench.scoring.detection import RIGHT, Boxes
    >>> from workbench.scoring.scorecard import LocalizeScorecard, Tally
    >>> tally = Tally(right=np.array([[30]]), total=np.array([[40]]))
    >>> found = Boxes(images=np.array([0]), labels=np.array([0]), boxes=np.array([[0, 0, 5, 6]]))
    >>> card = LocalizeScorecard(
    ...     tally, tally, np.array([[2]]), found, np.array([0.9]), np.array([RIGHT])
    ... )
    >>> [card.metrics()[name] for name in ("pixel_accuracy", "recall", "precision")]
    [0.75, 0.5, 1.0]
    """

    task: ClassVar[str] = "localize"

    pixels: Tally
    segments: Tally
    objects: Array
    found: Boxes
    scores: Array
    outcomes: Array
    box_outcomes: Array | None = None
    mask_outcomes: Array | None = None
    has_masks: Array | None = None
    on_strokes: bool = False

    def __len__(self) -> int:
        return len(self.objects)

    @property
    def meaningful_scores(self) -> list[Score]:
        """Those of `declared_scores` that this kind of truth can give."""
        of_objects = ("detections", "masks") * self.on_strokes
        return [score for score in self.declared_scores if score.tally not in of_objects]

    @property
    def detections(self) -> Tally:
        """The right detections, the objects and all detections that count, as a tally."""
        return self._tally(self.outcomes, self.objects)

    @property
    def masks(self) -> Tally:
        """As `detections`, for masks at an IoU of 0.5, in the images that have them."""
        if self.mask_outcomes is None or self.has_masks is None:
            return self._tally(np.full(len(self.scores), IGNORED), 0 * self.objects)
        return self._tally(self.mask_outcomes[:, 0], self.objects * self.has_masks[:, None])

    def _tally(self, outcomes: Array, objects: Array) -> Tally:
        right, made = (
            count_cells(self.found.images[kept], self.found.labels[kept], objects.shape)
            for kept in (outcomes == RIGHT, outcomes != IGNORED)
        )
        return Tally(right, objects, made)


Scorecard = ClassifyScorecard | LocalizeScorecard


def _joined(blocks: dict[str, list[Array]]) -> Arrays:
    return {name: np.concatenate(each) for name, each in blocks.items()}

"""Which cue decided each region of a photograph: `explain_pixel`, for all its pixels at once."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.read_only import CopiedTables, ReadOnly
from workbench.inspection.explain.margins import decision_parts
from workbench.inspection.explain.naming import index_among
from workbench.inspection.explain.neighbours import ClassNeighbours
from workbench.inspection.explain.scene import SceneSteps
from workbench.inspection.explain.tables import no_reasons
from workbench.inspection.levels import at_level, groups_of
from workbench.inspection.pictures import true_labels
from workbench.study.learners import ClassifierModel, MarginModel, VoteModel
from workbench.study.localize.labelling import POOLED, label_map
from workbench.study.results import LocalizeResult, Result
from workbench.study.settings import OI

# In brackets, to tell them from the groups of kernels.
SMOOTHING, POOLING, NO_CUE = "(smoothing)", "(pooling)", "(none)"

_TITLES = {SMOOTHING: "Smoothing", POOLING: "Pooling", NO_CUE: "No cue"}
_CUE_OF_STEP = {"smoothing": SMOOTHING, "crf": OI}


@dataclass(frozen=True, eq=False)
class CueMap(CopiedTables, ReadOnly):
    """What decided the label of each region of one photograph. A region is a superpixel.

    Attributes
    ----------
    photo : int
        The photograph's index in the data set.
    regions : ndarray of shape (height, width)
        Each pixel's region, over the photograph at working size.
    table : DataFrame
        A row for each region. `label` is its class in the label map, `cue` what decided that, and
        `area` its share of the pixels. `overruled` is the class that OI or smoothing replaced, or
        "". `item` is the segment that stands for it, which `voted` for one class over its `rival`.
    evidence : DataFrame
        How much each group of kernels (columns) favours `voted` over `rival` in each region, as
        `Explanation.evidence` does with `level="groups"`.
    gains : DataFrame
        What smoothing and OI (columns), where they are on, added to the pooled probability of each
        region's label. They act after the vote, so this is not in the units of `evidence`.
    titles : dict of str to str
        Every cue that could have decided, with its title: the groups that are on, then "oi" and
        "(smoothing)" if they are, and last "(pooling)" and "(none)".
    shares : Series
        The share of the pixels that each of those decided. They sum to 1.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.inspection.cues import cue_map
    >>> result = Study("scenes").run()
    >>> list(cue_map(result, result.samples.split.test[0]).titles.values())
    ['App', 'PI', 'RI', 'OI', 'Pooling', 'No cue']
    """

    photo: int
    regions: Array
    table: pd.DataFrame
    evidence: pd.DataFrame
    gains: pd.DataFrame
    titles: dict[str, str]

    @property
    def shares(self) -> pd.Series:
        """The share of the pixels that each cue decided."""
        areas = self.table.groupby("cue")["area"].sum()
        return areas.reindex(list(self.titles), fill_value=0.0).rename("share")


def cue_map(result: Result, photo: int | str, *, step: str | None = None) -> CueMap:
    """Find which cue decided the label of each region of a test photograph.

    The first of these that holds is the region's cue:

    - "oi", if the label map had another class there before the CRF.
    - "(smoothing)", if it had another class before the segments were merged.
    - "(pooling)", if the segment that stands for the region voted for another class, so that its
      label is owed to the segments over and around it, or to the balancing of classes.
    - "(none)", if the kernels together don't favour the label over its rival.
    - The group of kernels with the most evidence for the label. That is the largest part of an
      exact sum, and does not mean that the others alone would have chosen differently.

    Parameters
    ----------
    result : LocalizeResult
        A run on scenes, which may be provisional.
    photo : int or str
        A test photograph's index in the data set, or its name.
    step : {"vote", "smoothing", "crf"}, optional
        Take the label map as it was after this step. By default, after the last.

    Returns
    -------
    CueMap
        Each region's deciding cue, and every cue's part.

    Raises
    ------
    WorkbenchError
        If the run classifies, its learner is your own, or the photograph is no test image.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.inspection.cues import cue_map
    >>> result = Study("scenes").run(kernels="app")
    >>> cues = cue_map(result, result.samples.split.test[0])
    >>> cues.shares.idxmax(), list(cues.evidence)
    ('app', ['app'])
    """
    if not isinstance(result, LocalizeResult):
        raise WorkbenchError("Only the localize task has a cue map: use explain(result, item).")
    if isinstance(result.model, ClassifierModel):
        raise WorkbenchError(no_reasons(result))
    index = index_among([each.name for each in result.dataset.photos], photo, "photograph")
    asked, found = _LATEST.get(result, (None, None))
    if found is None or asked != (index, step):
        found = _cue_map(result, result.model, index, SceneSteps(result, index, step))
        _LATEST[result] = (index, step), found
    return found


def _cue_map(
    result: LocalizeResult, model: VoteModel | MarginModel, photo: int, scene: SceneSteps
) -> CueMap:
    labels, regions = scene.labels, scene.segmentation.working.superpixels
    every = np.arange(len(labels))
    segments = np.array([scene.representative(region) for region in every.tolist()])
    votes = scene.steps["vote"][segments]
    voted, truth = votes.argmax(axis=1), _commonest_truth(result, photo, regions)
    losers = np.where(voted != labels, labels, np.where(voted != truth, truth, -1))
    rivals, evidence = _evidence(result, model, scene.first_item + segments, votes, losers)

    cues = np.full(len(labels), NO_CUE, object)
    favoured = evidence.sum(axis=1).to_numpy() > 0
    if favoured.any():
        cues[favoured] = evidence[favoured].idxmax(axis=1)
    cues[voted != labels] = POOLING
    names = np.array([*result.classes, ""], object)
    overruled, gains = np.full(len(labels), -1), {}
    beliefs = {step: scene.beliefs(step) for step in scene.steps}
    for earlier, later in zip(beliefs, list(beliefs)[1:], strict=False):
        before = label_map(beliefs[earlier]).labels
        changed = before != labels
        cues[changed], overruled[changed] = _CUE_OF_STEP[later], before[changed]
        gain = beliefs[later][POOLED] - beliefs[earlier][POOLED]
        gains[_CUE_OF_STEP[later]] = gain[every, labels]

    index, areas = pd.Index(every, name="region"), scene.segmentation.areas.astype(float)
    columns = {"label": names[labels], "cue": cues, "area": areas / areas.sum()}
    columns |= {"overruled": names[overruled], "item": scene.first_item + segments}
    columns |= {"voted": names[voted], "rival": names[rivals]}
    groups = result.study.catalog.groups
    titles = {
        cue: _TITLES.get(cue) or groups[cue].title
        for cue in (*evidence, *reversed(gains), POOLING, NO_CUE)
    }
    return CueMap(
        photo,
        regions,
        pd.DataFrame(columns, index),
        evidence.set_axis(index),
        pd.DataFrame(gains, index, dtype=float),
        titles,
    )


def _commonest_truth(result: LocalizeResult, photo: int, regions: Array) -> Array:
    """Each region's commonest true class, or -1 where most of it is unlabelled."""
    width = len(result.classes) + 1
    cells = regions.astype(np.int64) * width + true_labels(result.samples, photo) + 1
    counts = np.bincount(cells.ravel(), minlength=(int(regions.max()) + 1) * width)
    return counts.reshape(-1, width).argmax(axis=1) - 1


def _evidence(
    result: Result, model: VoteModel | MarginModel, items: Array, votes: Array, losers: Array
) -> tuple[Array, pd.DataFrame]:
    """Each item's rival, which is the runner-up where `losers` is -1, and the groups' evidence."""
    distinct, rows = np.unique(items, return_inverse=True)
    voted, distances = votes.argmax(axis=1), np.zeros(votes.shape)
    if isinstance(model, VoteModel):
        neighbours = ClassNeighbours(result, model, distinct)
        distances = neighbours.distances[rows]
    first, second = np.lexsort((distances, -votes))[:, :2].T
    rivals = np.where(losers >= 0, losers, np.where(first == voted, second, first))
    if isinstance(model, VoteModel):
        questions, asked = np.unique([rows, voted, rivals], axis=1, return_inverse=True)
        parts = neighbours.contrasts(*questions)[asked.ravel()]
    elif result.kernels:
        terms = decision_parts(result, model, distinct)
        parts = terms[rows, voted] - terms[rows, rivals]
    else:
        parts = np.zeros((len(items), 0))
    return rivals, at_level(pd.DataFrame(parts, columns=list(groups_of(result))), result, "groups")


# A tooltip asks again at every move of the pointer.
_LATEST: WeakKeyDictionary[Result, tuple[tuple[int, str | None], CueMap]] = WeakKeyDictionary()

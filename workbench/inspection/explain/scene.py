"""A test photograph's labelling as the explanations read it: steps, regions and the CRF's pull."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.study.localize.labelling import BALANCED, POOLED, REFINED, belief_steps, label_map
from workbench.study.localize.objects import SMALLEST_SHARE
from workbench.study.results import LocalizeResult

LABEL_MAP = "label map"
MAP_STEPS = (POOLED, BALANCED, REFINED, LABEL_MAP)
OBJECT_COLUMNS = ["class", "area", "own", "segments"]

_SEGMENT_STEPS = ("vote", "smoothing", "crf")
_NO_VOTE = 1e-9


class SceneSteps:
    """As the overlay shows it, had the pipeline ended at `step`. A step not taken is the last."""

    def __init__(self, result: LocalizeResult, photo: int, step: str | None = None) -> None:
        if step not in (None, *_SEGMENT_STEPS):
            raise WorkbenchError(f"step must be one of {', '.join(_SEGMENT_STEPS)}, not {step!r}.")
        self._result = result
        self._prediction = result.scene(photo)
        self.segmentation = self._prediction.segmentation
        self.first_item = int(result.samples.span(photo).start)
        self.members = self.segmentation.working.members
        taken = list(self._prediction.steps)
        taken = taken[: taken.index(step) + 1] if step in taken else taken
        self.steps = {name: self._prediction.steps[name] for name in taken}
        self.final = self.steps[taken[-1]]
        self._before_crf = self.steps.get("smoothing", self.steps["vote"])
        self.labels = label_map(self.beliefs(taken[-1])).labels

    def beliefs(self, step: str) -> dict[str, Array]:
        """The superpixels' beliefs on the way from one of `steps` to its label map."""
        after = self._result.postprocessor
        return belief_steps(
            self._prediction.batch, self.steps[step], after.balancing_shares, after.settings
        )

    def say(self, superpixel: int) -> Array:
        """(n_segments,): each segment's weight in the label map there."""
        return self._prediction.batch.cover[[superpixel]].toarray()[0]

    def distributions(self, segment: int, superpixel: int | None) -> dict[str, Array]:
        """The segment's own after each step; then the map's, at a superpixel or over it all."""
        beliefs = self.beliefs(list(self.steps)[-1])
        cells = np.flatnonzero(self.members[segment]) if superpixel is None else [superpixel]
        areas = self.segmentation.areas[cells]
        shown = [POOLED] if superpixel is None else beliefs
        of_map = {name: areas @ beliefs[name][cells].astype(float) for name in shown}
        of_map[LABEL_MAP] = np.bincount(self.labels[cells], areas, self.final.shape[1])
        own = {name: each[segment] for name, each in self.steps.items()}
        return own | {name: each / each.sum() for name, each in of_map.items()}

    def representative(self, superpixel: int) -> int:
        """The segment that best stands for the label map's region at this place."""
        covering, label = np.flatnonzero(self.members[:, superpixel]), self.labels[superpixel]
        return self._best_match(covering, self._regions[superpixel], label)

    def objects(self, segment: int) -> pd.DataFrame:
        """The label map's connected regions, each with its segments but for this one.

        A segment goes to the region it overlaps most among those of the class it voted for, if it
        meets any: a stretch of grass that was called barn, for a barn in it, goes with the barn.
        """
        areas = np.bincount(self._regions, self.segmentation.areas)
        large = np.flatnonzero(areas >= min(SMALLEST_SHARE * areas.sum(), areas.max()))
        labels = self.labels[np.unique(self._regions, return_index=True)[1]]
        agree = np.equal.outer(self._before_crf.argmax(axis=1), labels[large])
        claims = self._overlaps[:, large] * np.where(agree, areas.sum(), 1)
        owners = large[claims.argmax(axis=1)]
        rows = {}
        for region in np.unique(owners):
            owned, label = np.flatnonzero(owners == region), int(labels[region])
            rows[self.first_item + self._best_match(owned, region, label)] = (
                self._result.classes[label],
                areas[region] / areas.sum(),
                region == owners[segment],
                (self.first_item + owned[owned != segment]).tolist(),
            )
        return pd.DataFrame.from_dict(rows, "index", columns=OBJECT_COLUMNS).rename_axis("item")

    def without(self, objects: pd.DataFrame, gone: int, segment: int) -> Array:
        """The segment's distribution from a CRF that is not shown one of the `objects`.

        The last object of a class takes other segments' stray votes for that class with it: they
        would be enough for the CRF to believe that it is still there.
        """
        name, items = objects.loc[gone, ["class", "segments"]]
        kept = np.setdiff1d(np.arange(len(self.final)), np.subtract(items, self.first_item))
        votes = self._before_crf[kept]
        if not objects.loc[gone, "own"] and (objects["class"] == name).sum() == 1:
            votes[kept != segment, self._result.classes.index(name)] = _NO_VOTE
            votes /= votes.sum(axis=1, keepdims=True)
        segmentation = replace(
            self.segmentation,
            segment_areas=self.segmentation.segment_areas[kept],
            segment_boxes=self.segmentation.segment_boxes[kept],
        )
        context, settings = self._result.postprocessor.context, self._result.settings
        return context.revise(votes, segmentation, settings)[np.searchsorted(kept, segment)]

    def _best_match(self, segments: Array, region: int, label: int) -> int:
        """By intersection over union, among those that agree with the label if any do."""
        agreeing = segments[self.final[segments].argmax(axis=1) == label]
        if not len(agreeing):
            return int(segments[self.final[segments, label].argmax()])
        shared = self._overlaps[agreeing, region]
        area = self.segmentation.areas[self._regions == region].sum()
        return int(agreeing[np.argmax(shared / (self.segmentation.segment_areas[agreeing] + area))])

    @cached_property
    def _regions(self) -> Array:
        """For each superpixel, its connected region of the label map."""
        edges = self.segmentation.working.edges
        alike = edges[self.labels[edges[:, 0]] == self.labels[edges[:, 1]]]
        graph = coo_array((np.ones(len(alike)), alike.T), shape=(len(self.labels),) * 2)
        return connected_components(graph, directed=False)[1]

    @cached_property
    def _overlaps(self) -> Array:
        """(n_segments, n_regions) pixels in common."""
        inside = np.equal.outer(self._regions, np.arange(self._regions.max() + 1))
        return (self.members * self.segmentation.areas) @ inside

"""The scenes of a project. Each is made again only when its own paint changes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from hashlib import sha256

import numpy as np

from workbench.base.arrays import Array
from workbench.data.dataset import BACKGROUND, VOID, Box, Scene, SceneSet, TrueObject, Truth
from workbench.data.masks import classes_in
from workbench.data.project.boxes import boxes_in, reboxed
from workbench.data.project.classes import SOURCE, Classes
from workbench.data.project.history import Edit
from workbench.data.project.layers import UNPAINTED, Layer, flattened
from workbench.data.project.repainting import painted, repainted, repainted_labels
from workbench.data.renaming import relabelled_scene

Step = tuple[Edit, int]
"""An edit in force, and the label that it gives."""


@dataclass(frozen=True)
class Painted:
    """A photograph's paint, and the scene that it makes."""

    steps: tuple[Step, ...]
    layer: Layer | None
    beneath: Scene
    boxed: Scene
    """`beneath`, with its boxes edited."""
    scene: Scene
    """`beneath` itself, if the edits change nothing."""


class PaintedScenes:
    """Keeps each photograph's paint. The scenes that it gives never change."""

    def __init__(self, source: SceneSet, unlabelled: bool) -> None:
        self._source, self._unlabelled = source, unlabelled
        self._beneath: Sequence[Scene] = source.photos
        self._numbering: tuple[tuple[int, ...], bool] | None = None
        self._made: dict[int, Painted] = {}
        self._boxes: dict[int, tuple[TrueObject, ...]] = {}
        self.truth_of = lru_cache(2)(_truth_of)
        """A scene's truth, kept for the photograph in hand. It must not be changed."""

    def renumber(self, classes: Classes) -> None:
        """Give the source's scenes the labels that their classes have now."""
        has_more = len(classes.names) != len(classes.of_source)
        if self._numbering == (classes.of_source, has_more):
            return
        self._numbering, scenes = (classes.of_source, has_more), self._source.photos
        if has_more:  # the source's file has no ids for them
            scenes = tuple(replace(s, coco_ids=None) if s.coco_ids else s for s in scenes)
        if classes.renumbers_source:
            labels = dict(enumerate(classes.of_source)) | {BACKGROUND: BACKGROUND}
            scenes = tuple(relabelled_scene(replace(s, coco_ids=None), labels) for s in scenes)
        self._beneath = scenes

    def beneath(self, photo: int) -> Scene:
        """A photograph without its paint."""
        return self._beneath[photo]

    def box_keys(self, photo: int) -> list[tuple[Box, str]]:
        """What the log knows each of the source's boxes by: its place, and its class's id."""
        classes = self._source.classes
        return [(each.box, SOURCE + classes[each.label]) for each in self._source_boxes(photo)]

    def has_box(self, photo: int, edit: Edit) -> bool:
        """Whether the source still has the box that an edit was made on."""
        return (edit.box, edit.was) in self.box_keys(photo)

    def boxes(self, photo: int, steps: tuple[Step, ...] = ()) -> tuple[TrueObject, ...]:
        """The source's boxes, with the labels that these edits give them."""
        assert self._numbering is not None
        given = {(edit.box, edit.was): label for edit, label in steps}
        return tuple(
            replace(each, label=given.get(key, self._numbering[0][each.label]))
            for each, key in zip(self._source_boxes(photo), self.box_keys(photo), strict=True)
        )

    def paint(self, photo: int, steps: tuple[Step, ...]) -> Painted:
        """A photograph with these edits, of which only those that are new are drawn."""
        beneath, before = self._beneath[photo], self._made.get(photo)
        if before and before.steps == steps and before.beneath is beneath:
            return before
        layers, new = [], steps
        if before and before.layer and steps[: len(before.steps)] == before.steps:
            layers, new = [before.layer], steps[len(before.steps) :]
        layers += [Layer.of_edges(e.shape, e.edges, label) for e, label in new if not e.box]
        layer, boxed = flattened(layers) if layers else None, beneath
        if any(edit.box for edit, _ in steps):
            boxes = self.boxes(photo), self.boxes(photo, steps)
            boxed = reboxed(beneath, *boxes, self._source.has_background)
        scene = self._scene(boxed, layer) if layer else boxed
        made = self._made[photo] = Painted(steps, layer, beneath, boxed, scene)
        return made

    def labels(self, made: Painted) -> Array:
        """A new array of a photograph's labels, without the work of finding its objects."""
        if made.layer is None:
            return self.truth_of(made.boxed).labels.copy()
        if self._unlabelled:
            return made.layer.pixels(VOID)
        return repainted_labels(self.truth_of(made.boxed).labels, made.layer)

    def _source_boxes(self, photo: int) -> tuple[TrueObject, ...]:
        if photo not in self._boxes:
            self._boxes[photo] = boxes_in(self.truth_of(self._source.photos[photo]))
        return self._boxes[photo]

    def _scene(self, beneath: Scene, layer: Layer) -> Scene:
        if self._unlabelled:  # what was erased is as if it had never been painted
            labels = np.where(layer.labels == VOID, UNPAINTED, layer.labels)
            layer = Layer.of_runs(layer.shape, layer.starts, labels)
            present, truth = layer.classes(), partial(painted, layer)
            if not present:
                return beneath
        else:
            before = self.truth_of(beneath).labels
            after = repainted_labels(before, layer)
            if np.array_equal(before, after):
                return beneath
            present = classes_in(after)
            truth = partial(_repainted, beneath, layer)
        runs = layer.starts.astype("<i8").tobytes() + layer.labels.astype("<i2").tobytes()
        fingerprint = sha256(beneath.fingerprint.encode() + runs).hexdigest()
        scene = replace(beneath, fingerprint=fingerprint, truth=truth, present=present)
        return scene.with_pixel_fingerprint(beneath.pixel_fingerprint)


def _truth_of(scene: Scene) -> Truth:
    return scene.truth()


def _repainted(beneath: Scene, layer: Layer) -> Truth:
    return repainted(beneath.truth(), layer)

"""A scene that has boxes and no masks, with some of them relabelled or removed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256

import numpy as np

from workbench.data.dataset import BACKGROUND, VOID, Scene, TrueObject, Truth
from workbench.data.truths import painted_truth

Boxes = Sequence[TrueObject]
"""All of a source's boxes. One that is removed has BACKGROUND, and one whose class is, VOID."""


def boxes_in(truth: Truth) -> tuple[TrueObject, ...]:
    """The boxes that can be edited. Beside masks, a box labels no pixel."""
    return tuple(each for each in truth.objects if each.mask is None and truth.boxes_only)


def reboxed(scene: Scene, before: Boxes, after: Boxes, has_background: bool) -> Scene:
    """The scene itself, if every box has the label that it had."""
    labels = [each.label for each in after]
    if labels == [each.label for each in before]:
        return scene
    truth = partial(_reboxed_truth, scene, before, after, has_background)
    made = replace(
        scene,
        fingerprint=sha256(f"{scene.fingerprint} with boxes {labels}".encode()).hexdigest(),
        truth=truth,
        present=tuple(sorted({each.label for each in truth().objects})),
    )
    return made.with_pixel_fingerprint(scene.pixel_fingerprint)


def _reboxed_truth(scene: Scene, before: Boxes, after: Boxes, has_background: bool) -> Truth:
    """Only pixels that these boxes account for change: `rename` may have given others a label."""
    truth = scene.truth()
    old, new = (
        painted_truth(truth.labels.shape, (box for box in each if box.label != BACKGROUND)).labels
        for each in (before, after)
    )
    is_changed = (old != new) & (old == truth.labels)
    if not has_background:
        new[new == BACKGROUND] = VOID
    objects = [each for each in after if each.label >= 0]
    objects += [each for each in truth.objects if each.mask is not None]
    return replace(truth, labels=np.where(is_changed, new, truth.labels), objects=tuple(objects))

"""Data sets with known wrong labels, for the tests of doubts and for their benchmark."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from workbench.data.dataset import BACKGROUND, VOID, GivenSplit, Truth
from workbench.data.truths import connected_objects, window


def with_flipped_labels(dataset, share=0.05, seed=0):
    """The data set with some labels changed to another class at random, and which those are."""
    rng, labels, count = np.random.default_rng(seed), dataset.labels.copy(), len(dataset.classes)
    wrong = rng.permutation(len(labels))[: round(share * len(labels))]
    labels[wrong] = (labels[wrong] + rng.integers(1, count, len(wrong))) % count
    return replace(dataset, labels=labels), wrong


def with_truth(scene, truth, mark):
    """The scene under another truth. Work on its pixels stays cached."""
    changed = replace(
        scene, truth=lambda: truth, fingerprint=scene.fingerprint + mark, present=None
    )
    return changed.with_pixel_fingerprint(scene.pixel_fingerprint)


def with_wrong_objects(dataset, flipped=0.05, forgotten=0.02, seed=0):
    """The scenes with some objects spoiled, and a (photograph, mask) for each of those.

    A flipped object gets another class at random, and a forgotten one the class around it. Only
    objects that cover 1% of their photograph are drawn.
    """
    rng, photos, wrong = np.random.default_rng(seed), [], []
    values = [*range(len(dataset.classes)), *[BACKGROUND] * dataset.has_background]
    for photo, scene in enumerate(dataset.photos):
        true = scene.truth().labels
        labels = true.copy()
        for each in connected_objects(true, true.size // 100):
            if (draw := rng.random()) > flipped + forgotten:
                continue
            mask = np.zeros(true.shape, bool)
            mask[window(each.box)] = each.mask
            if draw < flipped:
                labels[mask] = rng.choice([value for value in values if value != each.label])
            else:
                ring = true[ndimage.binary_dilation(mask, iterations=6)]
                around, counts = np.unique(
                    ring[(ring != VOID) & (ring != each.label)], return_counts=True
                )
                if not len(around):
                    continue
                labels[mask] = around[counts.argmax()]
            wrong.append((photo, mask))
        if (labels != true).any():
            truth = Truth(labels, tuple(connected_objects(labels, 20)))
            scene = with_truth(scene, truth, f"spoiled {flipped} {forgotten} {seed}")
        photos.append(scene)
    return replace(dataset, photos=tuple(photos)), wrong


def mistake_of(region, wrong):
    """The place in `wrong` of the mistake that most of a doubted region lies in, or None."""
    for place, (photo, mask) in enumerate(wrong):
        if photo == region.photo and 2 * np.count_nonzero(mask[region.mask()]) > region.pixels:
            return place
    return None


def thinned(dataset, step):
    """Every so many scenes, on their given sides."""
    kept, split = np.arange(0, len(dataset), step), dataset.given_split
    sides = split and (np.flatnonzero(np.isin(kept, each)) for each in vars(split).values())
    return replace(dataset, photos=dataset.photos[::step], given_split=split and GivenSplit(*sides))

"""Which segments become a run's items: a sample of those to train on, and all those to test."""

from collections.abc import Mapping
from zlib import crc32

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.data import Split
from workbench.learn.sampling import even_sample, some_of_each
from workbench.study.items import Items, choose_landmarks, most_fitted
from workbench.study.samples.box_labels import labels_within_boxes
from workbench.study.samples.segmentation import ImageSegmentation, SegmentTruth
from workbench.study.settings import Settings

VOTERS_A_CLASS = 1000
"""Large training segments beyond this are left out: grass and sky would only repeat."""
FINE_VOTERS = 60_000
"""About this many fine regions are drawn to train on, unless `n_fitted` asks for more."""

_FEWEST_A_PHOTO = 32


def large_items(
    truths: Mapping[int, SegmentTruth],
    split: Split,
    n_classes: int,
    background: bool,
    settings: Settings,
) -> Items:
    """The true objects, and so many automatic segments of each class."""
    rng = np.random.default_rng(settings.seed)
    train = np.vstack([_training_rows(photo, truths[photo]) for photo in split.train.tolist()])
    if not (train[:, 1] < 0).any():
        raise WorkbenchError("The training images hold no labelled object.")

    def with_automatic(rows: Array, quota: int | Array) -> Array:
        automatic = np.flatnonzero(rows[:, 1] >= 0)
        drawn = automatic[some_of_each(rows[automatic, 2], quota, rng)]
        return np.union1d(np.flatnonzero(rows[:, 1] < 0), drawn)

    quotas = np.full(n_classes, settings.n_automatic)
    if background:  # it has no true objects, so it gets as many segments as a class has objects
        quotas[-1] += -(-np.count_nonzero(train[:, 1] < 0) // (n_classes - 1))
    voters = np.full(n_classes, max(VOTERS_A_CLASS, settings.n_automatic))
    if settings.voters != "capped":
        voters[:] = len(train)
        if background:
            voters[-1] = quotas[-1] if settings.voters == "all" else 0
    train = train[with_automatic(train, voters)]
    fitted = with_automatic(train, quotas)
    fitted = fitted[even_sample(train[fitted, 2], most_fitted(settings), rng)]
    return _items(train, fitted, truths, split, settings)


def fine_items(
    segmentations: Mapping[int, ImageSegmentation],
    truths: Mapping[int, SegmentTruth],
    split: Split,
    background: bool,
    settings: Settings,
) -> Items:
    """A share of each photograph's regions, in which its rare classes are favoured."""
    if not settings.compress:
        raise WorkbenchError(
            f"The segmenter {settings.segmenter} gives too many regions for exact kernels. "
            "Switch compress on, or set the segmenter to varied."
        )
    photos = split.train.tolist()
    if not any((~truths[photo].difficult).any() for photo in photos):
        raise WorkbenchError("The training images hold no labelled object.")
    share = max(FINE_VOTERS, 1.25 * settings.n_fitted) / len(photos)
    # In steps, so that one more photograph seldom changes what is drawn from the others.
    budget = max(2 ** (np.ceil(2 * np.log2(share)) / 2), _FEWEST_A_PHOTO)
    train = np.vstack(
        [
            _drawn_rows(p, segmentations[p], truths[p], background, budget, settings.seed)
            for p in photos
        ]
    )
    fitted = even_sample(train[:, 2], settings.n_fitted, np.random.default_rng(settings.seed))
    pixels = np.add.reduce([truths[photo].counts.sum(axis=0, dtype=float) for photo in photos])
    return _items(train, fitted, truths, split, settings, (pixels + 1) / (pixels + 1).sum())


def training_segments(truth: SegmentTruth) -> Array:
    """All large segments that may be trained on: true objects, then those mostly in one class."""
    objects = np.flatnonzero(~truth.difficult)
    return np.concatenate([-1 - objects, np.flatnonzero(truth.segment_labels >= 0)])


def _items(
    train: Array,
    fitted: Array,
    truths: Mapping[int, SegmentTruth],
    split: Split,
    settings: Settings,
    shares: Array | None = None,
) -> Items:
    test = [automatic_rows(photo, truths[photo]) for photo in split.test.tolist()]
    origins, segments, labels = np.vstack([train, *test]).T.copy()
    landmarks = choose_landmarks(train[:, 2], fitted, settings.compress, settings.seed)
    return Items(origins, segments, labels, origins, len(train), fitted, landmarks, shares)


def automatic_rows(photo: int, truth: SegmentTruth) -> Array:
    """(n, 3): photograph, segment and label."""
    labels = truth.segment_labels
    return np.column_stack([np.full(len(labels), photo), np.arange(len(labels)), labels])


def _training_rows(photo: int, truth: SegmentTruth) -> Array:
    """As `automatic_rows`, for `training_segments`."""
    segments = training_segments(truth)
    labels = truth.labels[~truth.difficult], truth.segment_labels[truth.segment_labels >= 0]
    return np.column_stack([np.full(len(segments), photo), segments, np.concatenate(labels)])


def _drawn_rows(
    photo: int,
    segmentation: ImageSegmentation,
    truth: SegmentTruth,
    background: bool,
    budget: float,
    seed: int,
) -> Array:
    """About `budget` of `automatic_rows`. No other photograph, and no class's number, matters."""
    rows = automatic_rows(photo, truth)
    if truth.boxes_only and background:
        rows[:, 2] = labels_within_boxes(segmentation, truth)
    rows, own_seed = rows[rows[:, 2] >= 0], crc32(segmentation.areas.tobytes())
    rows = rows[np.random.default_rng([seed, own_seed]).permutation(len(rows))]
    roots = np.sqrt(np.bincount(rows[:, 2]))
    drawn = np.zeros(len(rows), bool)
    for label in np.flatnonzero(roots):
        quota = int(np.ceil(budget * roots[label] / roots.sum()))
        drawn[np.flatnonzero(rows[:, 2] == label)[:quota]] = True
    return rows[drawn][np.argsort(rows[drawn, 1])]

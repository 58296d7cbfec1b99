"""Where a model is unsure, and which photograph to paint next."""

import numpy as np

from workbench.base.arrays import Array
from workbench.base.progress import Progress
from workbench.cache import MEMORY
from workbench.learn.similarity import SquaredDistances
from workbench.study.catalog import Catalog
from workbench.study.kernel_features import FeatureBatch
from workbench.study.learners import predict
from workbench.study.learners.ridge import starting_weights
from workbench.study.live.features import FolderFeatures
from workbench.study.live.fitting import StrokeModel

_REGIONS = 60  # that stand for a photograph
_MOST_ASKED = 2400  # of all those regions, whose doubt is counted
_OWN = 0.3  # a photograph's use to itself, beside its use to another


def uncertainty(beliefs: Array) -> Array:
    """1 less the lead of the likeliest class over the second, for each row."""
    second, first = np.sort(beliefs / beliefs.sum(axis=1, keepdims=True), axis=1)[:, -2:].T
    return 1 - (first - second)


def by_helpfulness(fitted: StrokeModel, photos: list[int], progress: Progress) -> list[int]:
    """Order unpainted photographs by how much nearer each brings the folder's doubtful regions.

    A region gains as much as its distance to the nearest region of a painted photograph falls,
    times its uncertainty. Each photograph counts as painted for those after it. The most uncertain
    photograph is often an oddity, which teaches little about the others.
    """
    features, painted = fitted.features, fitted.samples.split.train.tolist()
    everyone = sorted({*photos, *painted})
    key = (
        "nearest regions",
        *(each.key for each in features.axes.values()),
        *(features.dataset.photos[photo].pixel_fingerprint for photo in everyone),
    )
    asked, owners, distances = MEMORY.get(key, lambda: _nearest(features, everyone, progress))
    doubts = uncertainty(predict(fitted.model, asked))
    is_own = owners == np.arange(len(everyone))[:, None]
    worth = (doubts * np.where(is_own, _OWN, 1)).astype(np.float32)

    is_left, order = np.isin(everyone, photos), []
    nearest = distances[~is_left].min(axis=0)
    while is_left.any():
        gains = np.vecdot((nearest - distances).clip(0), worth)
        best = int(np.where(is_left, gains, -1).argmax())
        is_left[best], nearest = False, np.minimum(nearest, distances[best])
        order.append(everyone[best])
    return order


def _nearest(
    features: FolderFeatures, photos: list[int], progress: Progress
) -> tuple[FeatureBatch, Array, Array]:
    """Some regions, whose they are, and (n_photos, n_regions) squared distances to each photograph.

    They are measured before any learning, so that a stroke doesn't change them.
    """
    drawn, specs = [], Catalog(features.dataset).specs
    for number, photo in enumerate(photos):
        progress("Ordering the photographs", number / len(photos))
        count = len(features.segmentation(photo).segment_areas)
        drawn.append(
            features.of_some(photo, np.random.default_rng(0).permutation(count)[:_REGIONS])
        )
    weights = starting_weights([specs[name].group for name in features.axes])
    scales = np.sqrt(weights / [each.variance for each in features.axes.values()], dtype=np.float32)

    def joined(coordinates: dict[str, Array]) -> Array:
        return np.hstack([*map(np.multiply, coordinates.values(), scales)])

    share = max(_MOST_ASKED // len(photos), 1)
    asked = {name: np.vstack([each[name][:share] for each in drawn]) for name in features.axes}
    owners = np.repeat(np.arange(len(photos)), [len(joined(each)[:share]) for each in drawn])
    to_asked, distances = SquaredDistances(joined(asked)), []
    for each in drawn:
        progress("Ordering the photographs", 1.0)
        distances.append(to_asked(joined(each)).min(axis=0))
    return FeatureBatch(len(owners), asked, {}), owners, np.array(distances)

"""The built-in outdoor scenes, drawn from a seed. Each kind of context settles one look-alike pair.

| Pair | They differ only in | Settled by |
|---|---|---|
| duck, hen | the ground around their stone: a pond or a sand pit | PI |
| sun, balloon | whether the clouds are below or above | RI |
| horse, deer | whether a barn or a pine stands far across the picture | OI |
"""

from copy import deepcopy
from functools import lru_cache, partial

import numpy as np

from workbench.base.arrays import Array
from workbench.data.dataset import GivenSplit, Scene, SceneSet, Truth
from workbench.data.scenes.composition import CLASSES, compose

_VERSION = 6
_REMEMBERED = 144  # the built-in set, whose first run reads each picture up to five times
_drawn_picture = lru_cache(_REMEMBERED)(lambda seed, number: compose(seed, number).picture())
_drawn_truth = lru_cache(_REMEMBERED)(lambda seed, number: compose(seed, number).truth())


def generate_scenes(n_train: int = 96, n_test: int = 48, seed: int = 0) -> SceneSet:
    """Draw outdoor scenes in which some classes can be told apart by their context alone.

    With the defaults, this is the built-in set "scenes". Each picture is drawn when it is read.

    Parameters
    ----------
    n_train : int, default=96
        The number of training scenes. The last quarter of them are listed as the validation set.
    n_test : int, default=48
        The number of test scenes.
    seed : int, default=0
        Decides every picture. Another seed gives other scenes of the same classes.

    Returns
    -------
    SceneSet
        With the class of every pixel, and a given split.

    Examples
    --------
    >>> from workbench.data.scenes import generate_scenes
    >>> scenes = generate_scenes(n_train=8, n_test=2)
    >>> scenes.given_split.validation.tolist(), scenes.given_split.test.tolist()
    ([6, 7], [8, 9])
    >>> {"duck", "hen"} <= set(scenes.classes)
    True
    """
    count = n_train + n_test
    photos = tuple(
        Scene(
            name=f"scene-{number:03d}",
            fingerprint=f"scenes/{_VERSION}/{seed}/{number}",
            read=partial(_picture, seed, number),
            truth=partial(_truth, seed, number),
        )
        for number in range(count)
    )
    return SceneSet(
        name="scenes",
        format="built-in",
        classes=CLASSES,
        photos=photos,
        given_split=GivenSplit(*np.split(np.arange(count), [n_train - n_train // 4, n_train])),
    )


def _picture(seed: int, number: int) -> Array:
    return _drawn_picture(seed, number).copy()


def _truth(seed: int, number: int) -> Truth:
    return deepcopy(_drawn_truth(seed, number))

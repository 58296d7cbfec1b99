"""The last step of every reader of photographs: from its items to a data set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.data.copies import copies_together
from workbench.data.dataset import ImageSet, Photo, Scene, SceneSet
from workbench.data.names import repeated, some
from workbench.data.reading import Reading
from workbench.data.split_lists import split_to_use


@dataclass(frozen=True)
class LabelledPhoto:
    """One item of a set of photographs, as a reader hands it to `image_set`.

    Parameters
    ----------
    photo : Photo
        From `Reading.photo`.
    label : int
        Its class's index.
    group : str
        Items that share a group, such as crops of one picture, stay on one side of any split.
    side : {"train", "validation", "test"}, optional
        Its side, where the data set's authors have divided it.

    Examples
    --------
    >>> from workbench import load_dataset
    >>> from workbench.data.assembly import LabelledPhoto
    >>> photo = load_dataset("digits").photos[0]
    >>> LabelledPhoto(photo, 0, group=photo.name, side="test").side
    'test'
    """

    photo: Photo
    label: int
    group: str
    side: str | None = None


def image_set(
    reading: Reading, format: str, classes: Sequence[str], items: Sequence[LabelledPhoto]
) -> ImageSet:
    """Make the data set of some labelled photographs, as a reader's last step.

    Parameters
    ----------
    reading : Reading
        Gives the name and the warnings, and takes note of any problem.
    format : str
        A short name for the layout.
    classes : sequence of str
        The names that the items' labels are indices into.
    items : sequence of LabelledPhoto
        The photographs, in a fixed order.

    Returns
    -------
    ImageSet
        With a given split, if the items have sides.

    Examples
    --------
    >>> from workbench import ReadOptions, load_dataset
    >>> from workbench.data.assembly import LabelledPhoto, image_set
    >>> from workbench.data.reading import Reading
    >>> photos = load_dataset("digits").photos[:4]
    >>> items = [LabelledPhoto(each, n % 2, each.name) for n, each in enumerate(photos)]
    >>> image_set(Reading("four", ReadOptions()), "mine", ["even", "odd"], items).labels.tolist()
    [0, 1, 0, 1]
    """
    reading.check_classes(classes)
    numbers: dict[str, int] = {}
    photos = tuple(item.photo for item in items)
    sources, sides = copies_together(reading, photos, [item.side for item in items])
    related = (source or item.group for source, item in zip(sources, items, strict=True))
    groups = [numbers.setdefault(group, len(numbers)) for group in related]
    split = split_to_use(reading, sides)
    return ImageSet(
        name=reading.name,
        format=format,
        classes=tuple(classes),
        photos=photos,
        labels=np.array([item.label for item in items], np.int64),
        groups=np.array(groups, np.int64),
        given_split=split,
        warnings=tuple(reading.warnings),
    )


def scene_set(
    reading: Reading,
    format: str,
    classes: Sequence[str],
    scenes: Sequence[Scene],
    sides: Mapping[str, str],
    has_background: bool,
) -> SceneSet:
    """The data set of some scenes. `sides` gives the side of the split by a scene's name."""
    reading.check_classes(classes)
    if twice := repeated(scene.name for scene in scenes):
        reading.problem(reading.name, f"images share a name, so rename some: {some(twice)}.")
    if scenes and not classes:
        reading.problem(reading.name, "no image has a labelled object.")
    sources, settled = copies_together(reading, scenes, [sides.get(s.name) for s in scenes])
    split = split_to_use(reading, settled)
    scenes = [
        replace(scene, group=source) if source else scene
        for scene, source in zip(scenes, sources, strict=True)
    ]
    return SceneSet(
        name=reading.name,
        format=format,
        classes=tuple(classes),
        photos=tuple(scenes),
        has_background=has_background,
        given_split=split,
        warnings=tuple(reading.warnings),
    )

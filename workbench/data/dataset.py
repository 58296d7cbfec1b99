"""The three kinds of data set that every reader produces. Pixels are read only when asked for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple, Self

import numpy as np

from workbench.base.arrays import Array
from workbench.base.frames import Values
from workbench.base.read_only import ReadOnly, read_only_copy
from workbench.data.matrices import content, read_only_values

VOID = -1
"""A pixel whose class is unknown: neither trained on nor scored."""
BACKGROUND = -2
"""A pixel known to show none of the classes."""

Task = Literal["localize", "classify"]
"""What is asked of a model: to label each pixel of an image, or each item as a whole."""
Box = tuple[float, float, float, float]
"""x, y, width and height, in pixels from 0."""


@dataclass(frozen=True, eq=False)
class TrueObject:
    """One annotated object: its class's index, its box and, where known, its mask."""

    label: int
    box: Box
    mask: Array | None = None
    """Boolean, cropped to the box, which is then whole-numbered. None where only a box is known."""
    difficult: bool = False
    """Not trained on, and neither required nor penalised in detection: VOC's flag, COCO's crowd."""


@dataclass(frozen=True, eq=False)
class Truth:
    """A scene's ground truth: the class of each pixel, and the objects."""

    labels: Array
    """(height, width) int16: a class index, VOID or BACKGROUND."""
    objects: tuple[TrueObject, ...]
    boxes_only: bool = False
    """The labels were painted from boxes: good enough to train on, not to score pixels by."""


class CocoIds(NamedTuple):
    """What a COCO file calls a photograph, and each of the data set's classes."""

    image: int | str
    categories: tuple[int | str, ...]


class _PixelHash(NamedTuple):
    """A hash of pixels, with what it was made for: `dataclasses.replace` copies it regardless."""

    digest: str
    fingerprint: str
    read: Callable[[], Array]


@dataclass(frozen=True, eq=False)
class Photo:
    """A photograph that is decoded only when its pixels are needed.

    Parameters
    ----------
    name : str
        Unique in its data set. For a scene it is the file's stem, and names the output files.
    fingerprint : str
        A hash of the content, the annotation's included. Cached work is filed under it, so
        photographs that differ must have different ones.
    read : callable
        Takes no arguments, and returns (height, width, 3) uint8 RGB, upright and at full size.
    file : Path, optional
        The picture's file, which an export copies if it still has the `pixel_fingerprint`.

    Attributes
    ----------
    pixel_fingerprint : str
        A hash of the picture alone. The readers' photographs keep it when they are renamed or
        their annotation is mended. Yours follow `fingerprint`, unless you give them one by
        `with_pixel_fingerprint`.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.data.dataset import Photo
    >>> photo = Photo("night", "black 4×6", lambda: np.zeros((4, 6, 3), np.uint8))
    >>> photo.read().shape
    (4, 6, 3)
    >>> photo.with_pixel_fingerprint("black").pixel_fingerprint
    'black'
    """

    name: str
    fingerprint: str
    read: Callable[[], Array]
    file: Path | None = field(default=None, kw_only=True, repr=False)
    _pixel_hash: _PixelHash | None = field(default=None, kw_only=True, repr=False)

    def __post_init__(self) -> None:
        if self._pixel_hash is None or self._pixel_hash.fingerprint != self.fingerprint:
            # The fingerprint covers the pixels among other things, so it is a safe stand-in.
            digest = sha256(f"pixels of {self.fingerprint!a}".encode()).hexdigest()
            vars(self).update(_pixel_hash=_PixelHash(digest, self.fingerprint, self.read))

    @cached_property
    def pixel_fingerprint(self) -> str:
        """A hash of what `read` returns, under which work on the pixels alone is cached."""
        if self._pixel_hash is not None and self._pixel_hash.read is self.read:
            return self._pixel_hash.digest
        # `read` was replaced and `fingerprint` wasn't, so only the pixels can tell.
        pixels = self.read()
        return sha256(f"{pixels.dtype}{pixels.shape}".encode() + pixels.tobytes()).hexdigest()

    def with_pixel_fingerprint(self, digest: str) -> Self:
        """Give a copy whose cached pixels outlive a change to its labels.

        Parameters
        ----------
        digest : str
            A hash of all that decides what `read` returns, and of nothing else.

        Returns
        -------
        Photo
            The same photograph, with `digest` as its `pixel_fingerprint`.
        """
        return replace(self, _pixel_hash=_PixelHash(digest, self.fingerprint, self.read))


@dataclass(frozen=True, eq=False)
class Scene(Photo):
    """A photograph with labelled regions.

    Parameters
    ----------
    name, fingerprint, read, file
        As for `Photo`.
    truth : callable
        Takes no arguments, and returns a `Truth`: `labels`, the class of each pixel, and `objects`.
    present : tuple of int, optional
        The classes shown, where the reader knows them without decoding a mask.
    coco_ids : CocoIds, optional
        For a photograph of a COCO file: its `image` id, and the ids of the `categories`.
    group : str, optional
        Scenes that share one, such as altered copies of a photograph, stay on one side of a split.

    Examples
    --------
    >>> from workbench.data import load_dataset
    >>> scene = load_dataset("scenes").photos[0]
    >>> scene.truth().labels.shape == scene.read().shape[:2]
    True
    """

    truth: Callable[[], Truth]
    present: tuple[int, ...] | None = None
    coco_ids: CocoIds | None = None
    group: str | None = None


@dataclass(frozen=True, eq=False)
class GivenSplit:
    """Item indices as the data set's authors divided them. `validation` may be empty."""

    train: Array
    validation: Array
    test: Array


@dataclass(frozen=True, eq=False, kw_only=True)
class _DatasetBase(ReadOnly):
    """What every data set has. It copies arrays that could change, as it keeps its fingerprint."""

    name: str
    format: str
    classes: tuple[str, ...]
    given_split: GivenSplit | None = None
    warnings: tuple[str, ...] = ()
    path: Path | None = None
    """The folder or file that it was read from."""
    edited: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """By name, the items whose labels a project has changed, with the classes that they had."""

    def __post_init__(self) -> None:
        own: dict[str, object] = {
            name: read_only_copy(vars(self)[name])
            for name in ("labels", "groups")
            if name in vars(self)
        }
        if self.given_split is not None:
            own["given_split"] = GivenSplit(*map(read_only_copy, vars(self.given_split).values()))
        vars(self).update(own)
        super().__post_init__()

    def _digest(self, *parts: str | Values) -> str:
        split = self.given_split
        lists = (split.train, split.validation, split.test) if split else ()
        edits = [repr(sorted(self.edited.items()))] if self.edited else []
        digest = sha256()
        for part in (repr(self.classes), *lists, *parts, *edits):
            if isinstance(part, str):
                digest.update(f"{len(part)}:{part}".encode())
            else:
                digest.update(f"{part.dtype}{part.shape}".encode())
                for block in content(part):
                    digest.update(block)
        return digest.hexdigest()


@dataclass(frozen=True, eq=False, kw_only=True)
class SceneSet(_DatasetBase):
    """Photographs with labelled regions, in which objects are to be localized.

    `load_dataset` makes one from masks or annotations. Its `len` is its number of photographs.

    Parameters
    ----------
    name : str
        What the set is called in messages and reports.
    format : str
        The layout that it was read from, such as "voc", "tables" or "built-in".
    classes : tuple of str
        The classes' names. A label is a position in this tuple.
    given_split : GivenSplit, optional
        The indices of the `train`, `validation` and `test` items, if its authors divided them.
    warnings : tuple of str, default=()
        What the reader left out or had to assume.
    path : Path, optional
        The folder or file that it was read from.
    edited : mapping of str to tuple of int, optional
        By name, the items whose labels a project has changed, with the classes that they had. A
        drawn split goes by those, so that an edit doesn't move any item to the other side.
    photos : tuple of Scene
        Each has a `name`, `read()` for its pixels and `truth()` for its labels and objects.
    has_background : bool, default=False
        Whether some pixels are known to show none of the classes. The learner then gets those as
        one more class.

    Attributes
    ----------
    task : str
        Always "localize".
    item_names : tuple of str
        The photographs' names.
    groups : ndarray of shape (n_items,)
        Scenes with one `group` share a number, which is the position of the first of them.
    fingerprint : str
        A hash of the content, by which a saved run recognises its data wherever that has moved.

    Examples
    --------
    >>> from dataclasses import replace
    >>> from workbench.data import load_dataset
    >>> scenes = load_dataset("scenes")
    >>> scenes.task, len(scenes), scenes.photos[0].name
    ('localize', 144, 'scene-000')
    >>> len(replace(scenes, photos=scenes.photos[:10], given_split=None))
    10
    """

    task: ClassVar[Task] = "localize"
    photos: tuple[Scene, ...]
    has_background: bool = False

    def __len__(self) -> int:
        return len(self.photos)

    @property
    def item_names(self) -> tuple[str, ...]:
        """The photographs' names, in order."""
        return tuple(photo.name for photo in self.photos)

    @property
    def groups(self) -> Array:
        """A number for each scene, which related scenes share."""
        first: dict[object, int] = {}
        scenes = enumerate(self.photos)
        return np.array([first.setdefault(each.group or n, n) for n, each in scenes], np.int64)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the classes, the given split, and the scenes with their names and groups."""
        groups = [self.groups] if any(photo.group for photo in self.photos) else []
        scenes = (f"{photo.name}/{photo.fingerprint}" for photo in self.photos)
        return self._digest(*groups, *scenes)


@dataclass(frozen=True, eq=False, kw_only=True)
class ImageSet(_DatasetBase):
    """Photographs with one label each, which are to be classified.

    `load_dataset` makes one from a folder for each class. Its `len` is its number of photographs.

    Parameters
    ----------
    name : str
        What the set is called in messages and reports.
    format : str
        The layout that it was read from, such as "voc", "tables" or "built-in".
    classes : tuple of str
        The classes' names. A label is a position in this tuple.
    given_split : GivenSplit, optional
        The indices of the `train`, `validation` and `test` items, if its authors divided them.
    warnings : tuple of str, default=()
        What the reader left out or had to assume.
    path : Path, optional
        The folder or file that it was read from.
    edited : mapping of str to tuple of int, optional
        By name, the items whose labels a project has changed, with the classes that they had. A
        drawn split goes by those, so that an edit doesn't move any item to the other side.
    photos : tuple of Photo
        Each has a `name`, and `read()` for its pixels.
    labels : ndarray of shape (n_items,)
        Each item's class, as a position in `classes`.
    groups : ndarray of shape (n_items,)
        Related items, such as crops of one photograph, share a number. A drawn split keeps them on
        one side.

    Attributes
    ----------
    task : str
        Always "classify".
    item_names : tuple of str
        The photographs' names.
    fingerprint : str
        A hash of the content, by which a saved run recognises its data wherever that has moved.

    Examples
    --------
    >>> from workbench.data import ImageSet, load_dataset
    >>> digits = load_dataset("digits")
    >>> pictures = ImageSet(
    ...     name="pictures of digits",
    ...     format="mine",
    ...     classes=digits.classes,
    ...     photos=digits.photos[:20],
    ...     labels=digits.labels[:20],
    ...     groups=digits.groups[:20],
    ... )
    >>> len(pictures), pictures.item_names[3], pictures.photos[3].read().shape
    (20, 'digit-0003', (64, 64, 3))
    """

    task: ClassVar[Task] = "classify"
    photos: tuple[Photo, ...]
    labels: Array
    groups: Array

    def __len__(self) -> int:
        return len(self.photos)

    @property
    def item_names(self) -> tuple[str, ...]:
        """The photographs' names, in order."""
        return tuple(photo.name for photo in self.photos)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the classes, the given split, the labels, the groups and the photographs."""
        photos = (f"{photo.name}/{photo.fingerprint}" for photo in self.photos)
        return self._digest(self.labels, self.groups, *photos)


@dataclass(frozen=True, eq=False)
class View:
    """One way of describing all the items, with the similarity that turns it into a kernel.

    Parameters
    ----------
    values : ndarray or csr_array of shape (n_items, n_features) or (n_items, n_items)
        A row of features for each item, or a precomputed kernel. Among dense features, NaN is a
        missing cell, and a row of NaN is an item that lacks the view.
    similarity : {"gaussian", "chi2", "precomputed"}, default="gaussian"
        How two items are compared. χ² suits histograms, and needs values that aren't negative.
    columns : tuple of str, default=()
        The features' names, if they have distinct ones.
    categories : mapping of int to tuple of str, optional
        By a categorical column's position: the names that its codes 0, 1, … stand for.
    is_guessed : bool, default=False
        Whether `similarity` was only guessed from the values. A run is then free to choose the
        view's kernels.

    Examples
    --------
    Counts would be compared by a Gaussian, since they don't sum to 1. A `View` overrides that.

    >>> from workbench.data import View, dataset_from_arrays
    >>> counts = [[3, 0], [1, 4], [0, 5]]
    >>> views = {"guessed": counts, "chosen": View(counts, "chi2")}
    >>> dataset = dataset_from_arrays(views, ["a", "b", "b"])
    >>> [view.similarity for view in dataset.views.values()]
    ['gaussian', 'chi2']
    """

    values: Values
    similarity: Literal["gaussian", "chi2", "precomputed"] = "gaussian"
    columns: tuple[str, ...] = ()
    categories: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    is_guessed: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class ViewSet(_DatasetBase):
    """Several views of the same items, each of which becomes a kernel.

    Make one with `dataset_from_arrays` or `load_dataset`, which check the values. Its `len` is its
    number of items.

    Parameters
    ----------
    name : str
        What the set is called in messages and reports.
    format : str
        The layout that it was read from, such as "voc", "tables" or "built-in".
    classes : tuple of str
        The classes' names. A label is a position in this tuple.
    given_split : GivenSplit, optional
        The indices of the `train`, `validation` and `test` items, if its authors divided them.
    warnings : tuple of str, default=()
        What the reader left out or had to assume.
    path : Path, optional
        The folder or file that it was read from.
    edited : mapping of str to tuple of int, optional
        By name, the items whose labels a project has changed, with the classes that they had. A
        drawn split goes by those, so that an edit doesn't move any item to the other side.
    views : mapping of str to View
        Each view by its name, which becomes its kernel's.
    item_names : tuple of str
        A distinct name for each item.
    labels : ndarray of shape (n_items,)
        Each item's class, as a position in `classes`.
    groups : ndarray of shape (n_items,)
        Related items, such as crops of one photograph, share a number. A drawn split keeps them on
        one side.
    photos : tuple of Photo, default=()
        Pictures to show for the items, if there are any. They play no part in learning.

    Attributes
    ----------
    task : str
        Always "classify".
    fingerprint : str
        A hash of the content, by which a saved run recognises its data wherever that has moved.

    Examples
    --------
    >>> from workbench.data import load_dataset
    >>> digits = load_dataset("digits")
    >>> list(digits.views)
    ['pixels', 'rows', 'columns', 'gradients', 'fourier', 'ink']
    >>> digits.views["rows"].values.shape, digits.views["rows"].similarity
    ((1797, 8), 'chi2')
    """

    task: ClassVar[Task] = "classify"
    views: Mapping[str, View]
    item_names: tuple[str, ...]
    labels: Array
    groups: Array
    photos: tuple[Photo, ...] = ()

    def __post_init__(self) -> None:
        own = {
            name: replace(view, values=read_only_values(view.values))
            for name, view in self.views.items()
        }
        vars(self).update(views=own)
        super().__post_init__()

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the classes, the given split, the views, and the names, labels and groups."""
        parts: list[str | Values] = [repr(self.item_names), self.labels, self.groups]
        for name, view in self.views.items():
            parts += [name, view.similarity, view.values, *view.columns]
            parts += [repr(sorted(view.categories.items()))] if view.categories else []
        return self._digest(*parts)


Dataset = SceneSet | ImageSet | ViewSet
"""Any kind of data set that a reader returns."""

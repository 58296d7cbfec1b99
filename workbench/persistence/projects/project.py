"""A labelling project, open for reading and editing."""

import operator
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from uuid import uuid4

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.output.folder import claim
from workbench.base.output.kinds import LABELS
from workbench.base.progress import Progress, silent
from workbench.data.class_lists import reserved_label
from workbench.data.dataset import BACKGROUND, VOID, Box, Dataset, SceneSet, Task, TrueObject
from workbench.data.limits import enforce
from workbench.data.names import counted, one_line, some
from workbench.data.project.classes import NO_CLASS
from workbench.data.project.footprints import checked_box, checked_stroke, mask_edges, stroke_edges
from workbench.data.project.header import Header
from workbench.data.project.history import MARKS, Edit
from workbench.data.project.labelling import Kept, Labelling
from workbench.data.project.log import Record
from workbench.data.truths import Shape
from workbench.persistence.projects.authors import Authors
from workbench.persistence.projects.writing import append, locked


class Project:
    """Labels that are painted or mended, and kept in a folder of their own.

    `open_project` makes one. Each edit is on the disk before its call returns. Several threads may
    share a project, and several projects, in any processes, may share a folder.

    Parameters
    ----------
    labelling : Labelling
        The project's log, replayed on its source.
    header : Header
        What the project labels, which is written with the first edit.

    Attributes
    ----------
    folder : Path
        Where it is kept. `load_dataset` and every command take this as a data set.
    name : str
        The source's name.
    task : {"localize", "classify"}
        Whether pixels are painted, or whole items are relabelled.
    from_scratch : bool
        Whether the source is photographs without labels.
    has_background : bool
        Whether the source has pixels that show none of the classes.
    source : Dataset
        The data without the edits.

    Examples
    --------
    >>> from workbench.persistence.projects import open_project
    >>> project = open_project("scenes", "repainted")
    >>> kite = project.add_class("kite")
    >>> project.paint(0, kite, [(10, 10), (40, 10)], radius=3)
    >>> int(project.labels(0)[10, 25]) == kite, project.edited
    (True, (0,))
    >>> project.undo(), project.edited
    (0, ())
    """

    def __init__(self, labelling: Labelling, header: Header) -> None:
        self._labelling, self._header = labelling, header
        self.folder: Path = labelling.folder
        self.source: Dataset = labelling.source.dataset
        self.name: str = self.source.name
        self.task: Task = self.source.task
        self.from_scratch: bool = header.unlabelled
        self.has_background: bool = getattr(self.source, "has_background", False)
        self._lock, self._authors = RLock(), Authors(self.folder)
        self._has_news = False
        self._sizes: dict[int, Shape] = {}
        self._scenes: tuple[int, SceneSet] | None = None

    def __repr__(self) -> str:
        return f"<Project of {self.name} in {self.folder}>"

    @property
    def classes(self) -> tuple[str, ...]:
        """The classes' names. A label is a position in this tuple."""
        return self._labelling.classes.names

    @property
    def revision(self) -> int:
        """A number that grows with every edit or mark that this project has made or read."""
        return self._labelling.revision

    @property
    def labels_revision(self) -> int:
        """As `revision`, but `keep` leaves it as it is."""
        return self._labelling.labels_revision

    @property
    def kept(self) -> frozenset[Kept]:
        """The labels that `keep` has marked as right, each as its item, its class and its box."""
        with self._lock:
            return self._labelling.kept()

    @property
    def edited(self) -> tuple[int, ...]:
        """The photographs or rows whose labels differ from the source's."""
        with self._lock:
            return self._labelling.edited()

    @property
    def warnings(self) -> tuple[str, ...]:
        """The files that were left out, and the edits that the source no longer has a place for."""
        with self._lock:
            return self._labelling.warnings

    def refresh(self) -> bool:
        """Read the edits that other tabs and programs have made.

        Returns
        -------
        bool
            Whether any have arrived since the last call.
        """
        with self._lock:
            has_news, self._has_news = self._labelling.catch_up() or self._has_news, False
            return has_news

    def revision_of(self, item: int) -> Hashable:
        """Give a value that changes when an item's labels do.

        Parameters
        ----------
        item : int
            A photograph or a row.

        Returns
        -------
        Hashable
            Equal to an earlier one if the labels are as they were then.
        """
        with self._lock:
            if self.task == "classify":
                return self._labelling.label(self._item(item))
            return self._labelling.painted(self._item(item)).scene.fingerprint

    def scenes(self) -> SceneSet:
        """Give every photograph, painted or not.

        Returns
        -------
        SceneSet
            In the source's order. Later edits don't change it.
        """
        with self._lock:
            if self._scenes is None or self._scenes[0] != self.revision:
                self._scenes = self.revision, self._labelling.scenes()
            return self._scenes[1]

    def dataset(self) -> Dataset:
        """Give the data to train on, as `load_dataset` reads it from the project's folder.

        Returns
        -------
        Dataset
            The source with the edits made or, from scratch, only the painted photographs.
        """
        with self._lock:
            return self._labelling.dataset()

    def labels(self, photo: int) -> Array:
        """Give the label of each pixel of a photograph.

        Parameters
        ----------
        photo : int
            A position in `scenes()`.

        Returns
        -------
        ndarray of shape (height, width)
            Upright, as int16: a class, `VOID` (-1) or `BACKGROUND` (-2).
        """
        with self._lock:
            return self._labelling.painting.labels(self._labelling.painted(self._item(photo)))

    def boxes(self, photo: int) -> tuple[TrueObject, ...]:
        """Give the boxes of a photograph that has no masks.

        Parameters
        ----------
        photo : int
            A position in `scenes()`.

        Returns
        -------
        tuple of TrueObject
            All that the source has, in its order, with the labels that they have now. A removed box
            has `BACKGROUND`. It is empty for a photograph with masks.
        """
        with self._lock:
            photo = self._item(photo)
            return self._labelling.painting.boxes(photo, self._labelling.steps(photo))

    def add_class(self, name: str) -> int:
        """Add a class after the others.

        Parameters
        ----------
        name : str
            One that no class has.

        Returns
        -------
        int
            Its label.
        """
        with self._lock:
            self._free_name(name)
            with self._writing() as write:
                name, limits = self._free_name(name), self._labelling.limits
                enforce("classes", len(self.classes) + 1, self.name, limits)
                write({"op": "add", "classes": [_new_id()], "name": name})
            return self.classes.index(name)

    def rename_class(self, label: int | str, name: str) -> None:
        """Give a class another name.

        Parameters
        ----------
        label : int or str
            The class, by its position or its name.
        name : str
            One that no other class has.
        """
        with self._lock:
            key = self._class_id(label)
            with self._writing() as write:
                now = self._label_now(key)
                if one_line(name) != self.classes[now]:
                    ids = self._labelling.classes.ids(now)
                    write({"op": "rename", "classes": ids, "name": self._free_name(name)})

    def remove_class(self, label: int | str, *, author: str = "") -> None:
        """Remove a class. Its pixels become unlabelled, and later classes move up by one.

        Parameters
        ----------
        label : int or str
            The class, by its position or its name. A class of whole items must be unused, in the
            source too.
        author : str, default=""
            Whose `undo` brings it back.
        """
        with self._lock:
            key, labelling = self._class_id(label), self._labelling
            with self._writing(author) as write:
                now = self._label_now(key)
                items = range(len(self.source) * (self.task == "classify"))
                if used := sum(now in (labelling.label(n), *labelling.original(n)) for n in items):
                    raise WorkbenchError(
                        f"{self.classes[now]} is the class of {counted(used, 'item')}, here or in "
                        "the source, and can't be removed."
                    )
                write({"op": "remove", "classes": labelling.classes.ids(now)})

    def paint(
        self,
        photo: int,
        label: int | str,
        points: Sequence[Sequence[float]] | Array,
        radius: float,
        *,
        author: str = "",
    ) -> None:
        """Paint a stroke. One that misses the photograph is no edit.

        Parameters
        ----------
        photo : int
            A position in `scenes()`.
        label : int or str
            A class by its position or name, `VOID` to erase, or `BACKGROUND` if the source has one.
        points : sequence of (x, y)
            In upright pixels, from the top-left corner of the first pixel.
        radius : float
            A pixel is painted if its centre is this near the line, or if it lies under a point.
        author : str, default=""
            Who paints, such as a tab. Each author has their own undo.
        """
        line, reach = checked_stroke(points, radius)
        with self._lock:
            key, shape = self._paint_id(label), self._size(photo)
            if len(stroke_edges(line, reach, shape)):
                stroke = {"op": "paint", "radius": reach, "points": line.tolist()}
                self._edit(photo, key, author, stroke | {"height": shape[0], "width": shape[1]})

    def fill(self, photo: int, label: int | str, mask: Array, *, author: str = "") -> None:
        """Paint a region. An empty one is no edit.

        Parameters
        ----------
        photo, label
            As for `paint`.
        mask : ndarray of shape (height, width)
            Boolean: the upright pixels to paint.
        author : str, default=""
            Whose `undo` takes it back.
        """
        with self._lock:
            key, shape, mask = self._paint_id(label), self._size(photo), np.asarray(mask)
            if mask.dtype != bool or mask.shape != shape:
                raise WorkbenchError(
                    f"A fill takes a boolean mask of shape {shape}, not {mask.dtype} {mask.shape}."
                )
            if runs := np.diff(mask_edges(mask), prepend=0).tolist():
                fill = {"op": "fill", "runs": runs, "height": shape[0], "width": shape[1]}
                self._edit(photo, key, author, fill)

    def relabel(self, item: int, label: int | str, *, author: str = "") -> None:
        """Give a classified image or a row another class.

        Parameters
        ----------
        item : int
            A position in the source.
        label : int or str
            The class, by its position or its name.
        author : str, default=""
            Whose `undo` takes it back.
        """
        if self.task != "classify":
            raise WorkbenchError(f"{self.name} has a label for each pixel. Use paint or fill.")
        with self._lock:
            self._edit(item, self._class_id(label), author, {"op": "relabel"})

    def relabel_box(self, photo: int, box: int, label: int | str, *, author: str = "") -> None:
        """Give a box another class, or bring a removed one back.

        Parameters
        ----------
        photo : int
            A position in `scenes()`.
        box : int
            A position in `boxes(photo)`. Its exact copies in the source change with it.
        label : int or str
            The class, by its position or its name.
        author : str, default=""
            Whose `undo` takes it back.
        """
        with self._lock:
            fields = {"op": "relabel_box"} | self._box_fields(photo, box)
            self._edit(photo, self._class_id(label), author, fields)

    def remove_box(self, photo: int, box: int, *, author: str = "") -> None:
        """Remove a box. Its pixels become background, or those of the boxes behind it.

        Parameters
        ----------
        photo, box
            As for `relabel_box`.
        author : str, default=""
            Whose `undo` brings it back.
        """
        with self._lock:
            self._edit(photo, None, author, {"op": "remove_box"} | self._box_fields(photo, box))

    def keep(
        self, item: int, label: int | str, box: Box | None = None, *, is_right: bool = True
    ) -> None:
        """Mark a label as checked and right. That is no edit: the data set and `undo` ignore it.

        Parameters
        ----------
        item : int
            A photograph or a row.
        label : int or str
            The class that is right, by its position or its name, or `BACKGROUND`.
        box : tuple of float, optional
            In a scene, the x, y, width and height of the region that is meant.
        is_right : bool, default=True
            False takes the mark away.
        """
        fields: Record = {"op": "keep" if is_right else "unkeep"}
        if box is not None:
            fields["box"] = checked_box(box)
        with self._lock:
            self._edit(item, self._paint_id(label), "", fields)

    def revert(self, item: int, *, author: str = "") -> None:
        """Go back to the source's labels for a photograph or a row.

        Parameters
        ----------
        item : int
            A position in the source.
        author : str, default=""
            Whose `undo` brings the edits back.
        """
        with self._lock:
            self._catch_up()
            if self._labelling.steps(self._item(item)):
                self._edit(item, None, author, {"op": "revert"})

    def undo(self, author: str = "") -> int | None:
        """Take back an author's last edit or, if none is left, the last of those who have left.

        Parameters
        ----------
        author : str, default=""
            Who undoes. The edits of others who are still at work are safe.

        Returns
        -------
        int or None
            The edit's photograph or row. None if there was no edit, or it had removed a class.
        """
        return self._turn("undo", author, self._to_undo)

    def redo(self, author: str = "") -> int | None:
        """Bring back what an author last undid, unless they have made an edit since.

        Parameters
        ----------
        author : str, default=""
            Who redoes.

        Returns
        -------
        int or None
            As for `undo`.
        """
        return self._turn("redo", author, self._to_redo)

    def can_undo(self, author: str = "") -> bool:
        """Tell whether `undo` would do anything.

        Parameters
        ----------
        author : str, default=""
            Who would undo.

        Returns
        -------
        bool
            As of the last edit or `refresh`.
        """
        with self._lock:
            return self._to_undo(author) is not None

    def can_redo(self, author: str = "") -> bool:
        """Tell whether `redo` would do anything.

        Parameters
        ----------
        author : str, default=""
            Who would redo.

        Returns
        -------
        bool
            As of the last edit or `refresh`.
        """
        with self._lock:
            return self._to_redo(author) is not None

    def leave(self, author: str = "") -> None:
        """Let others undo an author's edits, as when a tab closes or this program ends.

        Parameters
        ----------
        author : str, default=""
            Who leaves.
        """
        with self._lock:
            self._authors.leave(author)

    def export(
        self,
        out: str | Path,
        predict: Callable[[int], Array] | None = None,
        *,
        progress: Progress = silent,
    ) -> Path:
        """Write the labels for other tools: masks with `classes.txt` and COCO, or `labels.csv`.

        Parameters
        ----------
        out : str or Path
            A folder that is new, empty or an earlier output.
        predict : callable, optional
            Takes a position in `scenes()`, and gives the class of each pixel. Every photograph is
            then written, with the project's labels on top, and marked as model-labelled.
        progress : callable, optional
            Called with a stage's name and the fraction done.

        Returns
        -------
        Path
            The folder. `load_dataset` reads its masks, or those in its `coco/`, pixel for pixel.
        """
        # Only an export needs the writers, which bring the whole pipeline with them.
        from workbench.persistence.projects.export import SceneExport, write_labels

        with self._lock:
            if predict is None:  # else it was made for the classes as they are
                self._catch_up()
            data = self.dataset() if predict is None else self.scenes()
        reads = [path for path in (self.folder, self._header.source) if isinstance(path, Path)]
        with claim(out, LABELS, reads=reads) as output, output.writing() as made:
            if isinstance(data, SceneSet):
                SceneExport(data, predict).write(made, progress)
            elif not isinstance(self.source, SceneSet):
                write_labels(made, data, self.source)
        return output.folder

    def _catch_up(self) -> None:
        self._has_news |= self._labelling.catch_up()

    @contextmanager
    def _writing(self, author: str = "") -> Iterator[Callable[[Record], None]]:
        """In the block, the labels are up to date and nobody else writes."""
        labelling = self._labelling

        def write(record: Record) -> None:
            append(labelling.log, labelling.position, {"id": _new_id(), "author": author} | record)
            if record["op"] not in ("add", "rename", *MARKS):
                self._authors.enter(author)
            labelling.catch_up()

        with locked(self.folder, self._header, labelling.limits):
            self._catch_up()
            yield write

    def _edit(self, item: int, class_id: str | None, author: str, fields: Record) -> None:
        key = self._labelling.source.key_of(self._item(item))
        record: Record = {"op": fields["op"], "item": key.name, "content": key.content}
        record |= {"twin": True} if key.has_twin else {}
        with self._writing(author) as write:
            if class_id is not None:
                self._label_now(class_id)
                record["class"] = class_id
            write(record | fields)

    def _turn(self, op: str, author: str, choose: Callable[[str], Edit | None]) -> int | None:
        with self._lock:
            self._catch_up()
            if choose(author) is None:  # so as not to make the folder
                return None
            with self._writing(author) as write:
                if edit := choose(author):
                    write({"op": op, "edit": edit.id})
                return self._labelling.item_of(edit) if edit else None

    def _to_undo(self, author: str) -> Edit | None:
        labelling = self._labelling

        def last_of(someone: str) -> Edit | None:
            edits = reversed(labelling.history.by_author.get(someone, []))
            shown = (e for e in edits if e.key is None or labelling.item_of(e) is not None)
            return next((edit for edit in shown if edit.in_force), None)

        if own := last_of(author):
            return own
        others = sorted(filter(None, map(last_of, labelling.history.by_author)), key=_newest_first)
        return next((edit for edit in others if self._authors.has_left(edit.author)), None)

    def _to_redo(self, author: str) -> Edit | None:
        undone = self._labelling.history.undone.get(author, [])
        return next((edit for edit in reversed(undone) if not edit.in_force), None)

    def _item(self, item: int) -> int:
        if not _is_position(item, len(self.source)):
            raise WorkbenchError(
                f"{self.name} has items 0 to {len(self.source) - 1}, not {item!r}."
            )
        return operator.index(item)

    def _size(self, photo: int) -> Shape:
        painting, photo = self._labelling.painting, self._item(photo)
        if photo not in self._sizes:
            scene = painting.beneath(photo)
            truth = painting.truth_of(scene)
            if truth.boxes_only:
                raise WorkbenchError(
                    f"{scene.name} has boxes and no masks, so it has no pixels to repaint. To "
                    "paint masks for these photographs, open them as unlabelled."
                )
            self._sizes[photo] = truth.labels.shape
        return self._sizes[photo]

    def _box_fields(self, photo: int, box: int) -> Record:
        keys = self._labelling.painting.box_keys(self._item(photo))
        if not _is_position(box, len(keys)):
            name = self.source.item_names[photo]
            has = f"boxes 0 to {len(keys) - 1}, not {box!r}" if keys else "no boxes without masks"
            raise WorkbenchError(f"{name} has {has}.")
        return {"box": checked_box(keys[box][0]), "was": keys[box][1]}

    def _class_id(self, label: int | str) -> str:
        """Looked up before the log is read, since the caller means a class as they last saw it."""
        if isinstance(label, str) and label in self.classes:
            label = self.classes.index(label)
        if isinstance(label, str) or not _is_position(label, len(self.classes)):
            known = f"It has {some(self.classes, 12)}." if self.classes else "Add one first."
            raise WorkbenchError(f"{self.name} has no class {label!r}. {known}")
        return self._labelling.classes.ids(label)[0]

    def _paint_id(self, label: int | str) -> str:
        if label == VOID or (label == BACKGROUND and self.has_background):
            return NO_CLASS[int(label)]
        return self._class_id(label)

    def _label_now(self, class_id: str) -> int:
        label = self._labelling.classes.labels.get(class_id, VOID)
        if label == VOID and class_id != NO_CLASS[VOID]:
            raise WorkbenchError("That class has just been removed, in another tab or program.")
        return label

    def _free_name(self, name: str) -> str:
        name = one_line(name)
        if not name:
            raise WorkbenchError("A class needs a name.")
        if reserved_label(name) == VOID:
            raise WorkbenchError(
                f"A class list takes {name!r} to mean no class. Choose another name."
            )
        if name in self.classes or (self.has_background and reserved_label(name) == BACKGROUND):
            raise WorkbenchError(f"There is a class called {name} already.")
        return name


def _new_id() -> str:
    return uuid4().hex[:16]


def _newest_first(edit: Edit) -> int:
    return -edit.number


def _is_position(value: object, count: int) -> bool:
    return isinstance(value, int | np.integer) and bool(0 <= value < count)

"""One pass over a user's folder. Readers reach files through it, and note problems in it."""

import io
import json
import os
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from workbench.base.errors import OptionNeeded, WorkbenchError
from workbench.base.output.record import RECORD
from workbench.base.threads import blocks, parallel_stream
from workbench.data.dataset import Photo, Scene, Truth
from workbench.data.findings import Findings
from workbench.data.fingerprints import HashedContent, unreadable
from workbench.data.images import IMAGE_SUFFIXES, read_image
from workbench.data.limits import Quantity, enforce
from workbench.data.names import near_duplicates, plain, some
from workbench.data.options import ReadOptions
from workbench.data.project_folders import holds_only_projects
from workbench.data.truths import aligned_truth

Item = TypeVar("Item")
Value = TypeVar("Value")

_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "@eadir"}
_UNSUPPORTED_PHOTOS = {".heic", ".heif", ".jxl", ".jp2", ".dng", ".cr2", ".nef", ".arw", ".dcm"}
_ITEMS_PER_TASK = 32  # hashing one small file costs less than handing it to a thread


def raise_problems(name: str, problems: Sequence[str]) -> None:
    """Raise one error that lists all of a data set's problems, if it has any."""
    if len(problems) == 1:
        raise WorkbenchError(problems[0])
    if problems:
        lines = "".join(f"\n- {problem}" for problem in problems)
        raise WorkbenchError(f"{name} has {len(problems):,} problems:{lines}")


class Reading:
    """One pass over a user's files, through which a reader lists, reads and hashes them.

    It skips hidden files, keeps to the allowed folders and the limits, and collects what is wrong,
    so that the user hears of every problem at once.

    Parameters
    ----------
    name : str
        The data set's name.
    options : ReadOptions
        The user's choices and limits.

    Attributes
    ----------
    problems : list of str
        What must be mended. `load_dataset` raises them together once the reader has returned.
    warnings : list of str
        What the user should know. A reader may add to them.
    found : Findings
        How the files were understood. A reader may add sentences to its `notes`.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from workbench.data import ReadOptions
    >>> from workbench.data.reading import Reading
    >>> reading = Reading("pets", ReadOptions())
    >>> with TemporaryDirectory() as folder:
    ...     for name in ("b.JPG", "a.png", ".hidden.png", "notes.txt"):
    ...         Path(folder, name).touch()
    ...     print([path.name for path in reading.images(Path(folder))])
    ['a.png', 'b.JPG']
    >>> reading.problem("a.png", "has no label.")
    >>> reading.problems
    ['a.png: has no label.']
    """

    PICTURES = IMAGE_SUFFIXES | _UNSUPPORTED_PHOTOS
    """The suffixes that `images` lists."""

    def __init__(self, name: str, options: ReadOptions) -> None:
        self.name = name
        self.options = options
        self.problems: list[str] = []
        self.question: OptionNeeded | None = None
        """One of the problems, if an option would settle it."""
        self.warnings: list[str] = []
        self.found = Findings()
        self._allowed = [os.path.realpath(folder) for folder in options.confine_to]
        self._listings: dict[Path, tuple[list[Path], list[Path]]] = {}
        self._documents: dict[Path, dict[str, Any]] = {}

    @cached_property
    def scout(self) -> "Reading":
        """A reading whose problems nobody hears of, for looking into what may not be the data."""
        return Reading(self.name, self.options)

    def problem(self, subject: object, cause: str) -> None:
        """Note something that must be mended, and carry on.

        Parameters
        ----------
        subject : object
            The file or the data set at fault, which starts the message.
        cause : str
            What is wrong with it.
        """
        self.problems.append(f"{subject}: {cause}")

    @contextmanager
    def noting_problems(self) -> Iterator[None]:
        """Note a WorkbenchError in a `with` block, and carry on after the block.

        Yields
        ------
        None
            The block is given nothing.
        """
        try:
            yield
        except WorkbenchError as error:
            self.problems.append(str(error))
            if isinstance(error, OptionNeeded):
                self.question = error
                self.found.remedies |= error.choices

    def enforce(self, quantity: Quantity, count: int) -> None:
        """Raise a WorkbenchError if a count is over its limit.

        Parameters
        ----------
        quantity : {"pixels", "classes", "items", "bytes"}
            Which limit applies.
        count : int
            How many there are.
        """
        enforce(quantity, count, self.name, self.options)

    def check_classes(self, classes: Sequence[str]) -> None:
        """Enforce the limit on classes, and warn of names that may be one class typed two ways.

        Parameters
        ----------
        classes : sequence of str
            The names of all the classes.
        """
        self.enforce("classes", len(classes))
        if names := near_duplicates(classes):
            self.warnings.append(
                f"Classes with nearly the same name are kept apart: {some(names)}."
            )

    def allows(self, path: Path) -> bool:
        """Tell whether a path may be read, given the option `confine_to`.

        Parameters
        ----------
        path : Path
            Links in it are followed.

        Returns
        -------
        bool
            True if it leads into an allowed folder, or if reading isn't confined.
        """
        if not self._allowed:
            return True
        target = Path(os.path.realpath(path))
        return any(target.is_relative_to(folder) for folder in self._allowed)

    def confine(self, path: Path) -> None:
        """Raise a WorkbenchError unless a path may be read.

        Parameters
        ----------
        path : Path
            One that didn't come from a listing, such as a file name in an annotation.
        """
        if not self.allows(path):
            raise WorkbenchError(f"{path}: leads outside the folders that may be read.")

    def _listing(self, folder: Path) -> tuple[list[Path], list[Path]]:
        if folder in self._listings:
            return self._listings[folder]
        if folder.is_file():  # a data set in one file is a folder of that file alone
            return [], [folder]
        folders, files = self._listings[folder] = [], []
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: plain(entry.name))
        except OSError as error:
            self.problem(folder, f"the folder cannot be read ({error.strerror}).")
            return folders, files
        for entry in entries:
            if entry.name.startswith((".", "~$")) or entry.name.lower() in _LITTER:
                continue
            path = folder / entry.name
            with self.noting_problems():
                if entry.is_symlink():
                    self._check_link(path)
                if os.path.lexists(path / RECORD):  # an output of ours is no part of the data
                    self.warnings.append(f"{plain(entry.name)} is an output, and is left out.")
                    continue
                if entry.is_dir() and holds_only_projects(path):
                    continue
                if entry.is_dir():
                    folders.append(path)
                elif entry.is_file():
                    files.append(path)
        return folders, files

    def _check_link(self, link: Path) -> None:
        self.confine(link)
        if not link.exists():
            raise WorkbenchError(f"{link}: a link to something that does not exist.")
        if any(link.samefile(parent) for parent in link.absolute().parents):
            raise WorkbenchError(f"{link}: a link to a folder that contains it.")

    def folders(self, folder: Path) -> list[Path]:
        """List the folders in a folder.

        Parameters
        ----------
        folder : Path
            Where to look.

        Returns
        -------
        list of Path
            Sorted, without hidden folders, those that archivers leave, and our own outputs.
        """
        return self._listing(folder)[0]

    def files(self, folder: Path, suffixes: Container[str], deep: bool = False) -> list[Path]:
        """List the files of some kinds.

        Parameters
        ----------
        folder : Path
            Where to look. A file counts as a folder that holds it alone.
        suffixes : collection of str
            In lower case and with the dot, such as {".csv"}. They match in any case.
        deep : bool, default=False
            Whether to enter subfolders too.

        Returns
        -------
        list of Path
            Sorted within each folder, without hidden files.
        """
        found = [path for path in self._listing(folder)[1] if path.suffix.lower() in suffixes]
        for inner in self.folders(folder) if deep else ():
            found += self.files(inner, suffixes, deep)
            self.enforce("items", len(found))
        return found

    def images(self, folder: Path, deep: bool = False) -> list[Path]:
        """List the image files.

        Parameters
        ----------
        folder : Path
            Where to look.
        deep : bool, default=False
            Whether to enter subfolders too.

        Returns
        -------
        list of Path
            With those in formats that cannot be decoded, so that they get reported.
        """
        return self.files(folder, self.PICTURES, deep)

    def images_in(self, parent: Path, *names: str) -> list[Path]:
        """List the images in and below a named folder.

        Parameters
        ----------
        parent : Path
            The folder that holds it.
        *names : str
            What it may be called, in lower case. The first that exists is taken.

        Returns
        -------
        list of Path
            Empty if there is no such folder.
        """
        folder = self.folder(parent, *names)
        return self.images(folder, deep=True) if folder else []

    def folder(self, parent: Path, *names: str) -> Path | None:
        """Find a folder by its name, in any case.

        Parameters
        ----------
        parent : Path
            Where to look.
        *names : str
            What it may be called, in lower case.

        Returns
        -------
        Path or None
            The first of the names that is there.
        """
        return _first_named(self.folders(parent), names)

    def file(self, parent: Path, *names: str) -> Path | None:
        """Find a file by its name, in any case.

        Parameters
        ----------
        parent : Path
            Where to look.
        *names : str
            What it may be called, in lower case.

        Returns
        -------
        Path or None
            The first of the names that is there.
        """
        return _first_named(self._listing(parent)[1], names)

    def by_stem(self, paths: Iterable[Path]) -> dict[str, Path]:
        """Index files by their names without the suffix.

        Parameters
        ----------
        paths : iterable of Path
            Two with one stem are noted as a problem, since outputs are named after stems.

        Returns
        -------
        dict of str to Path
            The first file with each stem.
        """
        found: dict[str, Path] = {}
        for path in paths:
            first = found.setdefault(plain(path.stem), path)
            if first != path:
                self.problem(path, f"has the same name as {first}. Rename or remove one.")
        return found

    def text(self, path: Path, content: bytes | None = None) -> str:
        """Read a text file in the chosen encoding.

        Parameters
        ----------
        path : Path
            The file to read.
        content : bytes, optional
            Its content, if that is already in memory. The path then only names it in messages.

        Returns
        -------
        str
            With composed accents, and each line ended by a line feed alone.
        """
        try:
            if content is None:
                enforce("bytes", path.stat().st_size, path, self.options)
                content = path.read_bytes()
            text = io.TextIOWrapper(io.BytesIO(content), self.options.encoding).read()
            return unicodedata.normalize("NFC", text)
        except UnicodeError:
            raise WorkbenchError(
                f"{path}: not {self.options.encoding.removesuffix('-sig').upper()} text. "
                'Save it as UTF-8, or set the option encoding, such as to "cp1252" or "utf-16".'
            ) from None
        except OSError as error:
            raise unreadable(path, error) from None

    def json(self, path: Path) -> dict[str, Any]:
        """Read a JSON file, and keep it, because a large one is both recognised and read.

        Parameters
        ----------
        path : Path
            The file to read.

        Returns
        -------
        dict
            Its object, or an empty one if it holds some other value.
        """
        if path not in self._documents:
            self._documents[path] = read_json(path, self.options)
        return self._documents[path]

    def lines(self, path: Path) -> list[str]:
        """Read a list with one entry a line.

        Parameters
        ----------
        path : Path
            The file to read.

        Returns
        -------
        list of str
            The lines, stripped and without blank ones.
        """
        return [line.strip() for line in self.text(path).split("\n") if line.strip()]

    def each(self, function: Callable[[Item], Value], items: Sequence[Item]) -> list[Value]:
        """Apply a function to every item on all cores, noting problems instead of stopping.

        Parameters
        ----------
        function : callable
            Takes one item, and raises a WorkbenchError if it is bad.
        items : sequence
            The limit on items applies to them.

        Returns
        -------
        list
            The function's values in order, without those of the bad items.
        """
        self.enforce("items", len(items))

        def attempt(item: Item) -> Value | WorkbenchError:
            try:
                return function(item)
            except WorkbenchError as error:
                return error.with_traceback(None)

        def attempt_block(block: slice) -> list[Value | WorkbenchError]:
            return [attempt(item) for item in items[block]]

        values = []
        for outcomes in parallel_stream(attempt_block, blocks(len(items), _ITEMS_PER_TASK)):
            for outcome in outcomes:
                if isinstance(outcome, WorkbenchError):
                    self.problems.append(str(outcome))
                else:
                    values.append(outcome)
        return values

    def photo(self, name: str, path: Path) -> Photo:
        """Hash an image file, and leave its decoding for later.

        Parameters
        ----------
        name : str
            Unique in the data set.
        path : Path
            The image's file.

        Returns
        -------
        Photo
            Its `read` raises a WorkbenchError if the file has changed since.
        """
        content, read = HashedContent(path), partial(read_image, path, self.options)
        photo = Photo(plain(name), content.fingerprint, content.guarded(read), file=path)
        return photo.with_pixel_fingerprint(content.fingerprint)

    def scene(
        self,
        image: Path,
        annotation: Path,
        read_truth: Callable[[], Truth],
        depends_on: Iterable[Path | str],
        present: Iterable[int] | None = None,
        name: str | None = None,
    ) -> Scene:
        """Hash an image and its annotation, and leave their decoding for later.

        Parameters
        ----------
        image : Path
            The photograph's file.
        annotation : Path
            The file to name in messages about the truth.
        read_truth : callable
            Takes no arguments, and returns the `Truth`.
        depends_on : iterable of Path or str
            Every file and value that decides what `read_truth` returns. A change to anything
            that is left out would not refresh the cache.
        present : iterable of int, optional
            The classes shown, if known. A split can then be drawn without decoding masks.
        name : str, optional
            Unique in the data set. By default it is the image's stem.

        Returns
        -------
        Scene
            Its truth is turned upright with the photograph, and checked against its size.
        """
        level = self.options.threshold  # it decides what any reader's masks hold
        content = HashedContent(image, *depends_on, *[f"threshold {level}"] * (level is not None))
        truth = partial(aligned_truth, image, annotation, read_truth, self.options)
        return Scene(
            name=name or plain(image.stem),
            fingerprint=content.fingerprint,
            read=content.guarded(partial(read_image, image, self.options), [image]),
            truth=content.guarded(truth),
            present=None if present is None else tuple(sorted(set(present))),
            file=image,
        ).with_pixel_fingerprint(content.fingerprint_of(image))


def _first_named(paths: list[Path], names: Sequence[str]) -> Path | None:
    return next(
        (path for name in names for path in paths if plain(path.name).lower() == name), None
    )


def read_json(path: Path, options: ReadOptions) -> dict[str, Any]:
    """A file's JSON object, or an empty one if it holds some other value."""
    try:
        enforce("bytes", path.stat().st_size, path, options)
        document = json.loads(path.read_bytes())
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise WorkbenchError(f"{path}: broken JSON ({error}).") from None
    except OSError as error:
        raise unreadable(path, error) from None
    return document if isinstance(document, dict) else {}

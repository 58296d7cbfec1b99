"""The files that an option names: by a path, a folder or a pattern."""

import os
import re
from fnmatch import fnmatchcase
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.data.names import plain, some
from workbench.data.options import ReadOptions, amended
from workbench.data.reading import Reading


def existing(reading: Reading, root: Path, text: str, want_file: bool = False) -> Path | None:
    """A path from the data set's folder or from the one that was named, if anything is there."""
    if "\0" in text:
        return None
    for start in (root, reading.found.named_folder or root):
        path = Path(os.path.normpath(start / _typed(text)))
        reading.confine(path)  # before looking, so that a message never reveals what is outside
        if (os.path.isfile if want_file else os.path.isdir)(path):
            return path
    return None


def anchored(options: ReadOptions, source: Path) -> ReadOptions:
    """Options whose paths from the working folder are absolute, and so can be saved."""
    root, changes = source if source.is_dir() else source.parent, {}
    for name in () if options.confine_to else ("images", "masks", "classes"):
        if isinstance(text := getattr(options, name), str) and "\0" not in text:
            start = _parted(text)[0] if re.search(r"[*?]", text) else text
            is_here, is_there = (os.path.exists(at / _typed(start)) for at in (Path(), root))  # noqa: PTH110
            if is_here and not is_there:
                changes[name] = str(Path(_typed(text)).absolute())
    return amended(options, changes)


def _typed(text: str) -> str:
    return os.path.expanduser(text.strip().strip('"'))  # noqa: PTH111  (never raises)


def given_images(reading: Reading, root: Path, option: str) -> list[Path] | None:
    """The image files that the option "images" or "masks" names. None if it isn't set."""
    text = getattr(reading.options, option)
    if text is None:
        return None
    parts = [text] if existing(reading, root, text) else text.split(",")
    found = [_images(reading, root, part.strip(), option) for part in parts]
    return list(dict.fromkeys(path for paths in found for path in paths))


def _images(reading: Reading, root: Path, text: str, option: str) -> list[Path]:
    if folder := existing(reading, root, text):
        found = reading.images(folder, deep=True)
    else:
        fixed, pattern = _parted(text)
        folder = existing(reading, root, fixed or ".")
        within = reading.images(folder, deep=True) if folder else []
        found = [path for path in within if _matches(path.relative_to(folder or root), pattern)]
    if not found:
        folders = some((inner.name for inner in reading.folders(root)), 12) or "no folders"
        raise WorkbenchError(
            f"--{option} {text}: no images are there. Give a folder, or a pattern such as "
            f'"*_{option[:-1]}.png". {root} holds {folders}.'
        )
    return found


def _parted(text: str) -> tuple[str, str]:
    """A pattern's leading folders that have no wildcard, and the rest."""
    slashed = plain(text).replace("\\", "/").replace("**/", "*")
    cut = re.split(r"[*?\[]", slashed)[0].rfind("/") + 1
    return slashed[:cut], slashed[cut:].rstrip("/")


def _matches(relative: Path, pattern: str) -> bool:
    """A star spans folders too, and a pattern that matches a folder takes all that is in it."""
    places = (relative, *relative.parents[:-1])
    return any(fnmatchcase(plain(place.as_posix()), pattern) for place in places)

"""A small YAML file that says where a data set is, and how to read it."""

import os
from dataclasses import asdict
from pathlib import Path

import yaml

from workbench.base.errors import WorkbenchError
from workbench.base.yaml_document import mapping
from workbench.data.class_lists import YAML_SUFFIXES, read_yaml
from workbench.data.options import DEFAULT_OPTIONS, LIMITS, PAIRED, ReadOptions, amended
from workbench.data.reading import Reading
from workbench.data.typed_options import TYPED_OPTIONS, typed_read_options, written_read_options

FORMAT = 1
"""Raise it when an earlier release would misread a new file, and keep reading the old ones."""

_YOLO_KEYS = ("names", "nc", "train", "val")


def description_text(path: str | Path, options: ReadOptions = DEFAULT_OPTIONS) -> str:
    """Write down where a data set is and how to read it, as YAML.

    A file with this text opens wherever a data set's path does.

    Parameters
    ----------
    path : str or Path
        The data set's folder or file. A relative path starts at the YAML file's own folder.
    options : ReadOptions, optional
        Only those that aren't defaults are written.

    Returns
    -------
    str

    Examples
    --------
    >>> from workbench.data import ReadOptions, description_text
    >>> print(description_text("cracks", ReadOptions(rename={"255": "crack"})), end="")
    format: 1
    path: cracks
    rename:
      '255': crack
    """
    values = asdict(options)
    written = {
        name: dict(values[name]) if name in PAIRED else values[name]
        for name in typed_read_options(options)
    }
    document = {"format": FORMAT, "path": Path(path).as_posix()} | written
    return yaml.safe_dump(document, allow_unicode=True, sort_keys=False)


def described(reading: Reading, file: Path) -> tuple[Path, ReadOptions] | None:
    """Such a file's path and options, with the reading's own on top. None for another file."""
    if file.suffix.lower() not in YAML_SUFFIXES or not file.is_file():
        return None
    document = read_yaml(reading, file)
    if isinstance(document, dict) and not document.keys().isdisjoint(_YOLO_KEYS):
        return None
    try:
        given = dict(mapping(document, "the file", ("format", "path", *TYPED_OPTIONS)))
        if (format := given.pop("format", str(FORMAT))) != str(FORMAT):
            raise WorkbenchError(f"its format is {format}. Update the workbench to open it.")
        place = given.pop("path", ".")
        if not isinstance(place, str) or "\0" in place:
            raise WorkbenchError("path takes one folder or file.")
        options = written_read_options(given)
    except WorkbenchError as error:
        raise WorkbenchError(f"{file}: {error}") from None
    own = reading.options
    if own.confine_to:  # a visitor's file raises no limit
        options = amended(options, dict.fromkeys(LIMITS) | {"confine_to": own.confine_to})
    options = amended(options, {name: getattr(own, name) for name in typed_read_options(own)})
    return Path(os.path.normpath(file.parent / os.path.expanduser(place))), options  # noqa: PTH111


def keep_description(file: Path, path: Path, options: ReadOptions) -> None:
    """Write a new file for the data at a path. Data beside or below it can move with it."""
    if file.suffix.lower() not in YAML_SUFFIXES:
        raise WorkbenchError(f"{file}: give it a name that ends in .yaml.")
    folder = file.absolute().parent
    text = description_text(
        path.relative_to(folder) if path.is_relative_to(folder) else path, options
    )
    try:
        with file.open("x", encoding="utf-8") as stream:
            stream.write(text)
    except FileExistsError:
        raise WorkbenchError(f"{file} is there already. Name a new file.") from None
    except OSError as error:
        raise WorkbenchError(f"{file}: cannot be written ({error.strerror}).") from None

"""Which files in a folder are ours: those whose names and hashes its record lists."""

import json
from dataclasses import dataclass, field
from hashlib import file_digest
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.base.output.files import UNFINISHED, names_in
from workbench.base.output.kinds import TRAINED, matches
from workbench.base.output.unrecorded import recognised

RECORD = ".workbench.json"

_KIND = "mkl-workbench output"


@dataclass
class Contents:
    """A folder's entries, by whose they are.

    Attributes
    ----------
    subject : str
        The key of the run that the output is about, if it is about one.
    ours : dict of str to str
        The hash of each file that is as we wrote it.
    stale : set of str
        Those of `ours` that a killed writer did not get to remove.
    finished : list of str
        The finished runs of a sweep or a reproduction, which their names show to be ours.
    changed : list of str
        Files that we wrote, and someone else has since.
    others : list of str
        All the rest.
    """

    subject: str = ""
    ours: dict[str, str] = field(default_factory=dict)
    stale: set[str] = field(default_factory=set)
    finished: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)


def contents_of(folder: Path) -> Contents:
    """Sort a folder's entries.

    Parameters
    ----------
    folder : Path
        It need not exist.

    Returns
    -------
    Contents

    Raises
    ------
    WorkbenchError
        If the record is damaged, or is another program's.
    """
    names = names_in(folder)
    if RECORD in names:
        names.remove(RECORD)
        subject, files, replaced = _read(folder / RECORD)
    else:
        subject, replaced = "", {}
        files = {name: digest(folder / name) for name in recognised(folder, names)}
    found, finished = Contents(subject), "|".join(kind.trained for kind in TRAINED if kind.resumes)
    for name in names:
        path = folder / name
        if matches(finished, name):
            found.finished.append(name)
        elif path.is_symlink() or not path.is_file():
            found.others.append(name)
        elif name in files or name in replaced or matches(UNFINISHED, name):
            now = digest(path)
            if now == files.get(name):
                found.ours[name] = now
            elif now == replaced.get(name) or matches(UNFINISHED, name):
                found.ours[name] = now
                found.stale.add(name)
            else:
                (found.changed if name in files else found.others).append(name)
        else:
            found.others.append(name)
    return found


def record_of(subject: str, files: dict[str, str], replaced: dict[str, str]) -> bytes:
    """A record's content. It goes in first, so it also lists the files that are about to leave."""
    record = {"kind": _KIND, "subject": subject, "files": files, "replaced": replaced}
    return f"{json.dumps(record, indent=1)}\n".encode()


def digest(path: Path) -> str:
    """A file's SHA-256."""
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _read(path: Path) -> tuple[str, dict[str, str], dict[str, str]]:
    try:
        record = json.loads(path.read_bytes())
        if record["kind"] == _KIND:
            return str(record["subject"]), dict(record["files"]), dict(record["replaced"])
    except (ValueError, TypeError, KeyError):
        pass
    raise WorkbenchError(
        f"{path} is damaged, or is another program's, and would be overwritten. "
        "Move it, or choose another folder."
    )

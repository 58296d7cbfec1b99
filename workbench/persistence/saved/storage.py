"""Runs in folders and in zip files.

A save writes the model under a new name, and then renames the index into place. Until that
rename the folder holds the earlier run, and after it the new one.
"""

import io
import json
import zipfile
from dataclasses import asdict, replace
from hashlib import sha256
from pathlib import Path, PurePosixPath

from workbench.base.errors import WorkbenchError
from workbench.base.output.folder import claim
from workbench.base.output.kinds import SAVED_RUN
from workbench.data.limits import limit
from workbench.data.options import DEFAULT_OPTIONS
from workbench.persistence.inputs import inputs_of
from workbench.persistence.saved.documents import (
    ARCHIVE_ERRORS,
    INDEX,
    check_size,
    damaged,
    files_of,
    index_in,
    run_in,
)
from workbench.persistence.saved.run import SavedRun, run_of, why_unsaveable
from workbench.study.results import Result


def save_run(result: Result | SavedRun, folder: str | Path) -> Path:
    """Keep a run in a folder, in place of any earlier run there and of that run's outputs.

    Parameters
    ----------
    result : Result or SavedRun
        A finished run.
    folder : str or Path
        One that is new, empty or an earlier output. Files that were added to that stay.

    Returns
    -------
    Path
        The folder.

    Raises
    ------
    WorkbenchError
        If a file in the folder is at risk, the disk refuses, or the learner is one from
        `add_learner`, whose code can't be saved. Nothing has changed then.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from workbench import Study, load_run, save_run
    >>> result = Study("digits").run(kernels="ink", n_train=10)
    >>> with TemporaryDirectory() as folder:
    ...     saved = load_run(save_run(result, folder))
    >>> saved.metrics == result.metrics
    True
    """
    files = run_files(result)
    reads = result.study.inputs if isinstance(result, Result) else inputs_of(result.data.location)
    with claim(folder, SAVED_RUN, run_key(result), reads, run_key_in) as output:
        output.write(files)
    return output.folder


def check_folder(folder: Path) -> str:
    """Make sure that a run may be saved in a folder.

    Parameters
    ----------
    folder : Path
        It is neither made nor changed.

    Returns
    -------
    str
        The name of the earlier run's model file, or "".

    Raises
    ------
    WorkbenchError
        If `save_run` would refuse the folder.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from workbench.persistence.saved import check_folder
    >>> with TemporaryDirectory() as folder:
    ...     check_folder(Path(folder))
    ''
    """
    with claim(folder, SAVED_RUN) as output:
        path = output.folder / INDEX
        index = index_in(path.read_bytes()) if path.exists() else None
    return str(index.get("model_file")) if index else ""


# A run that was saved without these is still the same run, and must not be replaced as another.
_LATER_SCORES = ("f1", "mcc", "roc_auc", "average_precision")


def run_key(result: Result | SavedRun) -> str:
    """A hash of a run's data, settings and scores, which its saved form shares."""
    run = result if isinstance(result, SavedRun) else result.saved or result
    data = run.data if isinstance(run, SavedRun) else run.dataset
    scores = {name: each for name, each in run.metrics.items() if name not in _LATER_SCORES}
    described = [data.fingerprint, asdict(run.settings), scores]
    return sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()


def run_key_in(folder: Path) -> str:
    """The `run_key` of the run that is saved in a folder, or "" if none is."""
    try:
        return run_key(load_run(folder))
    except WorkbenchError:
        return ""


def load_run(path: str | Path, *, ignore_versions: bool = False) -> SavedRun:
    """Read a run that `save_run` kept. A saved run holds only arrays and text, and no code.

    Parameters
    ----------
    path : str or Path
        The run's folder, its `run.json`, or a zip file of the folder.
    ignore_versions : bool, default=False
        Whether to predict even with descriptors of other versions than the run was trained on.

    Returns
    -------
    SavedRun
        Use its `predict` on new items, or its `reopen` for the full result.

    Raises
    ------
    WorkbenchError
        If there is no run there, it is damaged, or it needs a newer release.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from workbench import Study, load_run, save_run
    >>> study = Study("digits")
    >>> with TemporaryDirectory() as folder:
    ...     saved = load_run(save_run(study.run(kernels="pixels", n_train=10), folder))
    >>> first_two = study.dataset.views["pixels"].values[:2]
    >>> saved.predict({"pixels": first_two})["predicted"].tolist()
    ['0', '1']
    """
    path, most = Path(path).expanduser(), limit("bytes", DEFAULT_OPTIONS)
    folder = path.parent if path.name == INDEX else path
    try:
        if folder.is_file():
            run = run_from_zip(path.read_bytes(), path, most)
        else:
            run = run_in(lambda name: (folder / name).read_bytes(), folder, most)
    except OSError as error:
        raise WorkbenchError(f"{path}: the run cannot be read ({error.strerror}).") from None
    return replace(run, ignore_versions=ignore_versions)


def zip_of(result: Result | SavedRun) -> bytes:
    """Pack a run into a zip file in memory, as the app does for a download.

    Parameters
    ----------
    result : Result or SavedRun
        A finished run.

    Returns
    -------
    bytes
        An archive of the two files that `save_run` writes. `load_run` and `run_from_zip` read it.

    Examples
    --------
    >>> from io import BytesIO
    >>> from zipfile import ZipFile
    >>> from workbench import Study
    >>> from workbench.persistence.saved import zip_of
    >>> content = zip_of(Study("digits").run(kernels="ink", n_train=10))
    >>> "run.json" in ZipFile(BytesIO(content)).namelist()
    True
    """
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in run_files(result).items():
            archive.writestr(name, data)
    return content.getvalue()


def run_from_zip(content: bytes, name: object, most_bytes: int) -> SavedRun:
    """Read a run from the contents of a zip file, without writing to disk.

    Parameters
    ----------
    content : bytes
        The archive. The run may lie in a folder within it.
    name : object
        What error messages call the archive.
    most_bytes : int
        The largest unpacked size to accept.

    Returns
    -------
    SavedRun
        The run, ready to predict.

    Raises
    ------
    WorkbenchError
        If the archive is damaged or too large, or doesn't hold exactly one run.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.persistence.saved import run_from_zip, zip_of
    >>> content = zip_of(Study("digits").run(kernels="ink", n_train=10))
    >>> run_from_zip(content, "upload.zip", most_bytes=10**8).settings.kernels
    ('ink',)
    """
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        check_size(archive, most_bytes)
    except (*ARCHIVE_ERRORS, UnicodeError):
        raise WorkbenchError(f"{name}: not a saved run's folder, nor a whole zip of one.") from None
    except WorkbenchError as error:
        raise WorkbenchError(f"{name}: {error}") from None
    members = {PurePosixPath(member.filename): member for member in archive.infolist()}
    folders = [path.parent for path in members if path.name == INDEX]
    if len(folders) > 1:
        raise WorkbenchError(f"{name}: holds {len(folders)} runs. Zip one of them.")

    def read(file: str) -> bytes:
        if not folders or folders[0] / file not in members:
            raise FileNotFoundError(file)
        try:
            return archive.read(members[folders[0] / file])
        except (*ARCHIVE_ERRORS, OSError, ValueError):
            raise damaged(name, f"{file} cannot be unpacked") from None

    return run_in(read, name, most_bytes)


def run_files(result: Result | SavedRun) -> dict[str, bytes]:
    """The contents of a run's two files, by name."""
    if reason := why_unsaveable(result):
        raise WorkbenchError(reason)
    return files_of(result if isinstance(result, SavedRun) else run_of(result))

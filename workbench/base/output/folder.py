"""The one rule: write into a folder that is new, empty or our own earlier output.

Only files that are as we wrote them are ever replaced or removed. An output is made aside, and
moved in once it is whole.
"""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import Timeout

from workbench.base.errors import WorkbenchError
from workbench.base.output.files import key_of, lock_for, names_in, sync, undoing_folders
from workbench.base.output.kinds import TRAINED, Kind, matches
from workbench.base.output.record import RECORD, Contents, contents_of, digest, record_of
from workbench.base.output.swap import swap

_MOST_NAMED = 3
_HIDDEN = r"(.*/)?(\.|~\$)[^/]*"  # .gitignore, or an editor's mark on an open file


@contextmanager
def claim(
    folder: str | Path,
    kind: Kind,
    subject: str = "",
    reads: Iterable[Path] = (),
    subject_in: Callable[[Path], str] | None = None,
) -> Iterator["Output"]:
    """Check that a folder may take an output, and keep other writers out of it meanwhile.

    Nothing in it changes, and it is not made, until the output is written.

    Parameters
    ----------
    folder : str or Path
        Where the output goes. A link to a folder is followed.
    kind : Kind
        What will be written.
    subject : str, optional
        The key of the run that the output is about. Other files about that run stay.
    reads : iterable of Path, optional
        The files and folders that the work reads, which it must not replace.
    subject_in : callable, optional
        Finds the subject of an earlier output that has no record to say it.

    Yields
    ------
    Output

    Raises
    ------
    WorkbenchError
        If the folder is refused. The message names the file at risk.
    """
    output = Output(Path(folder).expanduser(), kind, subject, subject_in)
    with ExitStack() as held:
        with output._explaining():
            try:
                held.enter_context(lock_for(output.folder))
            except Timeout:
                raise WorkbenchError(
                    f"{folder} is being written already. Wait for that, or choose another folder."
                ) from None
            output._check([Path(os.path.realpath(path)) for path in reads])
        yield output


@dataclass
class Output:
    """A folder that `claim` has checked. The attributes are that function's parameters."""

    folder: Path
    kind: Kind
    subject: str
    subject_in: Callable[[Path], str] | None = None

    @contextmanager
    def writing(self, keep: str = "") -> Iterator[Path]:
        """Give an empty folder, whose files replace the earlier output when the block ends.

        If the block fails or writes nothing, the earlier output stays.

        Parameters
        ----------
        keep : str, optional
            A pattern of names in the earlier output that are to stay.

        Yields
        ------
        Path

        Raises
        ------
        WorkbenchError
            If the disk refuses, or a file has come to be at risk since the claim.
        """
        with self._explaining(), self._scratch() as scratch:
            made = Path(scratch, "new")
            made.mkdir()
            yield made
            if names := names_in(made):
                self._install(made, names, keep)

    def write(self, files: dict[str, bytes], keep: str = "") -> None:
        """As `writing`, for files whose contents are at hand, by name."""
        with self.writing(keep) as made:
            for name, content in files.items():
                (made / name).write_bytes(content)

    def _check(self, reads: list[Path]) -> None:
        found, real = contents_of(self.folder), Path(os.path.realpath(self.folder))
        others = [name for name in found.others if not matches(_HIDDEN, name)]
        self._refuse_overwriting(found, [n for n in others if matches(self.kind.names, n)])
        if others and not found.ours and not found.finished:
            raise WorkbenchError(
                f"{self.folder / others[0]} is not an output of the workbench, which writes only "
                "into a folder that is new, empty or its own. Choose another folder."
            )
        leaving = self._leaving(found)
        within = {path for path in reads if path.is_relative_to(real)}
        for name in leaving:
            if within & {real / name, *(real / name).parents}:
                raise WorkbenchError(
                    f"{self.folder / name} is among the inputs, and would be overwritten. "
                    "Choose another folder."
                )
        for abandoned in self._nearest().glob(f"{self._prefix()}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        self._scratch().cleanup()  # a folder that takes no files fails now, not after the work

    def _refuse_overwriting(self, found: Contents, theirs: list[str]) -> None:
        for names, cause in (
            (found.changed, "has changed since the workbench wrote it"),
            (theirs, "is not known to be an output of the workbench"),
        ):
            if names:
                listed = ", ".join(str(self.folder / name) for name in names[1:_MOST_NAMED])
                listed += f" and {len(names) - _MOST_NAMED:,} more" * (len(names) > _MOST_NAMED)
                more = f", as would {listed}" * bool(listed)
                raise WorkbenchError(
                    f"{self.folder / names[0]} {cause}, and would be overwritten{more}. "
                    "Move it, or choose another folder."
                )

    def _leaving(self, found: Contents) -> list[str]:
        """The files of ours that this output replaces."""
        kind, earlier = self.kind, found.subject
        if self.subject_in and self.subject and found.ours and not (self.folder / RECORD).exists():
            earlier = self.subject_in(self.folder)
        is_same = bool(self.subject) and self.subject == earlier
        if is_same or any(matches(kind.trained, name) for name in found.finished):
            own = f"{kind.names}|{kind.indexed}"
            return [name for name in found.ours if name in found.stale or matches(own, name)]
        for other in (each for each in TRAINED if each.trained != kind.trained):
            for name in (*found.ours, *found.finished):
                if matches(other.trained, name):
                    raise WorkbenchError(
                        f"{self.folder / name} belongs to {other.title}, which {kind.title} must "
                        "not replace. Choose another folder."
                    )
        return list(found.ours)

    def _install(self, made: Path, names: list[str], keep: str) -> None:
        found, taken = contents_of(self.folder), {name.casefold() for name in names}
        taken |= {name.partition("/")[0] for name in taken}
        found.changed = [name for name in found.changed if not matches(keep, name)]
        self._refuse_overwriting(found, [n for n in found.others if n.casefold() in taken])
        leaving = {*self._leaving(found), *(n for n in found.ours if n.casefold() in taken)}
        replaced = {n: found.ours[n] for n in sorted(leaving) if not matches(keep, n)}
        files = {name: hashed for name, hashed in found.ours.items() if name not in replaced}
        files |= {name: digest(made / name) for name in names}
        (made / RECORD).write_bytes(record_of(self.subject, files, replaced))
        for name in (RECORD, *names):
            sync(made / name)
        if self.folder.exists():
            swap(made, self.folder, names, list(replaced), self.kind)
        else:
            with undoing_folders(self.folder.parent):
                self.folder.parent.mkdir(parents=True, exist_ok=True)
                made.rename(self.folder)

    def _scratch(self) -> TemporaryDirectory[str]:
        """A hidden folder on the output's own disk, so that a rename moves its files."""
        nearest = self._nearest()
        nearest.mkdir(exist_ok=True)  # fails on a file, and on a link that leads nowhere
        return TemporaryDirectory(prefix=self._prefix(), dir=nearest, ignore_cleanup_errors=True)

    def _nearest(self) -> Path:
        folder = self.folder.absolute()
        return next(filter(os.path.lexists, (folder, *folder.parents)), folder)

    def _prefix(self) -> str:
        return f".workbench-{key_of(self.folder)}-"

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = error.strerror or str(error)
            for path in filter(None, (error.filename, error.filename2)):
                cause += f": {path}" * (self._prefix() not in str(path))
            raise WorkbenchError(
                f"{self.folder}: {self.kind.title} could not be saved ({cause}). "
                "Whatever was there is intact."
            ) from None

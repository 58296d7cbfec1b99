"""Which authors are still at work. Each holds a lock, which a killed process lets go of."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from filelock import BaseFileLock, FileLock


class Authors:
    """The authors of one project, as one `Project` sees them."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / ".authors"
        self._held: dict[str, BaseFileLock] = {}

    def enter(self, author: str) -> None:
        """Mark an author as at work, unless someone else has."""
        if author not in self._held:
            with suppress(OSError):
                self._folder.mkdir(exist_ok=True)
                lock = self._lock(author)
                lock.acquire()
                self._held[author] = lock

    def leave(self, author: str) -> None:
        """Take that mark away."""
        if lock := self._held.pop(author, None):
            lock.release()
            with suppress(OSError):
                Path(lock.lock_file).unlink()

    def has_left(self, author: str) -> bool:
        """Whether nobody works under that name. In doubt, someone does."""
        if author in self._held:
            return False
        lock = self._lock(author)
        if not Path(lock.lock_file).exists():
            return True
        with suppress(OSError), lock:
            return True
        return False

    def _lock(self, author: str) -> BaseFileLock:
        name = sha256(ascii(author).encode()).hexdigest()[:16]
        return FileLock(self._folder / name, timeout=0, thread_local=False)

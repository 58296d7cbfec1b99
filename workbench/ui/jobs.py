"""Background work in which the latest request wins."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

import param

from workbench.base.errors import WorkbenchError
from workbench.base.progress import Cancelled
from workbench.ui.event_loop import UPDATING, Scheduler, current_scheduler

Listener = Callable[[Any], object]

_REPORT_EVERY = 0.15  # seconds
_working: set[threading.Thread] = set()
_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Ticket:
    """One request, as its work sees it. Both methods raise `Cancelled` once it is superseded."""

    _job: "Job"
    _on_partial: Listener | None
    _reported: float = field(default_factory=time.monotonic)

    def progress(self, stage: str, fraction: float) -> None:
        """A `Progress` callback. Call it as often as you like: the page hears only some."""
        self._check()
        if time.monotonic() - self._reported > _REPORT_EVERY:
            self._reported = time.monotonic()
            self._job._post(self, partial(self._job.param.update, stage=stage, fraction=fraction))

    def partial(self, value: Any) -> None:
        """Hand an early value to `on_partial`. Every one arrives, in order."""
        self._check()
        if self._on_partial is not None:
            self._job._post(self, partial(self._on_partial, value))

    def _check(self) -> None:
        if self._job._ticket is not self:
            raise Cancelled


class Job(param.Parameterized):
    """Runs one piece of work at a time in a thread. Get one from `State.new_job`.

    The work must touch no widget. Listeners and this object's parameters are safe for that: they
    run on the visitor's event loop, with updates to the page batched, or else inside `wait`.
    Nothing is heard from work that was superseded or cancelled.

    Examples
    --------
    >>> from workbench import State
    >>> job = State().new_job()
    >>> job.submit(lambda ticket: 6 * 7, on_done=print)
    >>> job.wait()
    42
    """

    running = param.Boolean(False)
    stage = param.String("")
    fraction = param.Number(0.0)
    error = param.String("", doc="Why the last work failed, in plain words.")

    def __init__(self, scheduler: Scheduler | None = None, **params: Any) -> None:
        super().__init__(**params)
        self._ticket: Ticket | None = None
        self._inbox: SimpleQueue[tuple[Ticket, Callable[[], object]]] = SimpleQueue()
        self._arrived = threading.Event()
        self._schedule = scheduler or current_scheduler()

    def submit(
        self,
        work: Callable[[Ticket], Any],
        on_done: Listener | None = None,
        *,
        on_partial: Listener | None = None,
        on_error: Callable[[str], object] | None = None,
        stage: str = "Working",
    ) -> None:
        """Start `work(ticket)` at once, and abandon whatever was running."""
        self._ticket = ticket = Ticket(self, on_partial)
        self.param.update(running=True, stage=stage, fraction=0.0, error="")

        def run() -> None:
            try:
                ending = partial(self._end, on_done, work(ticket), "")
            except Exception as error:
                if _is_abandoned(error):
                    ending = partial(self._end, None, None, "")
                else:
                    message = plain_message(error)
                    ending = partial(self._end, on_error, message, message)
            finally:
                _working.discard(thread)
            self._post(ticket, ending)

        thread = threading.Thread(target=run, name="workbench-job", daemon=True)
        _working.add(thread)
        thread.start()

    def cancel(self) -> None:
        """The job is idle at once. Its thread ends at the work's next report of progress."""
        self._ticket = None
        self.param.update(running=False, stage="", fraction=0.0)

    def wait(self, timeout: float = 600) -> None:
        """Block until the job is idle, running its listeners. For scripts, notebooks and tests."""
        deadline = time.monotonic() + timeout
        while True:
            self._arrived.clear()
            self._deliver()
            if not self.running:
                return
            if time.monotonic() > deadline:
                raise TimeoutError(f"{self.stage} took more than {timeout:g} s.")
            self._arrived.wait(0.05)

    def _end(self, listener: Listener | None, value: Any, error: str) -> None:
        self._ticket = None
        try:
            if listener is not None:
                listener(value)
        finally:
            if self._ticket is None:  # the listener may have submitted more
                self.param.update(running=False, stage="", fraction=0.0, error=error)

    def _post(self, ticket: Ticket, action: Callable[[], object]) -> None:
        if ticket is self._ticket:
            self._inbox.put((ticket, action))
            self._arrived.set()
            self._schedule(self._deliver)

    def _deliver(self) -> None:
        with UPDATING, suppress(Empty):
            while True:
                ticket, action = self._inbox.get_nowait()
                if ticket is self._ticket:
                    action()


def is_anyone_waiting() -> bool:
    """Whether any visitor's work is under way."""
    return bool(_working)


def _is_abandoned(error: Exception) -> bool:
    """Cancelled, or refused a thread as the process exits: Python has no error class for that."""
    return isinstance(error, Cancelled) or (
        isinstance(error, RuntimeError) and str(error).endswith("shutdown")
    )


def plain_message(error: Exception) -> str:
    """What to tell the user. An error that isn't theirs is logged with its traceback."""
    if isinstance(error, WorkbenchError | OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Try fewer kernels or training images."
    _log.error("Background work failed", exc_info=error)
    return f"Something went wrong ({type(error).__name__}: {error}). The log has the details."

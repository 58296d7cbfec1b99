"""While nobody waits for anything, train the runs that are one switch away from the last one.

They go into the memory cache that all visitors share, where the click then finds them. A result
depends on the data and the settings alone, so it is the same either way.
"""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice

from workbench.base.errors import WorkbenchError
from workbench.base.progress import Cancelled
from workbench.cache.memory import MEMORY, heap_bytes
from workbench.study import Result, Settings, Study
from workbench.ui.choices import switched
from workbench.ui.jobs import is_anyone_waiting

_QUIET_SECONDS = 0.7  # the browser is still drawing, perhaps on the same cores
_MOST_SECONDS = 12.0  # for all the neighbours of one run
_MOST_RUNS = 16
_SHARE_OF_MEMORY = 0.25

_latest: object = None
_training = threading.Lock()


def is_wanted() -> bool:
    """Whether `$WORKBENCH_TRAIN_AHEAD` leaves it on."""
    return os.environ.get("WORKBENCH_TRAIN_AHEAD") != "0"


def neighbours(study: Study, settings: Settings, known: set[str]) -> Iterator[Settings]:
    """The settings after each group's switch, and then after each kernel's.

    Only kernels that are `known` are switched on, since another might take minutes to compute.
    """
    groups = study.catalog.groups
    flips = [(name, {*group.entries}) for name, group in groups.items()]
    flips += [(name, {name}) for name in sorted(known)]
    seen = {settings}
    for name, entries in flips:
        with suppress(WorkbenchError):
            is_on = bool(entries & {*settings.kernels})
            other = study.settings(settings, kernels=switched(study, settings, name, not is_on))
            is_ready = {*other.base_kernels} <= known and other.is_fine == settings.is_fine
            if other.base_kernels and is_ready and not other.auto_tune and other not in seen:
                seen.add(other)
                yield other


def train_ahead(
    result: Result, earlier: Iterable[Result] = (), is_needed: Callable[[], bool] = lambda: True
) -> threading.Thread:
    """Start on the neighbours of a run, in place of any others. `earlier` runs add kernels."""
    global _latest
    study = result.study
    assert isinstance(study, Study)
    runs = [each for each in (result, *earlier) if each.samples is result.samples]
    known = {name for each in runs for name in each.settings.kernels}
    _latest = turn = _Turn(is_needed)
    waiting = islice(neighbours(study, result.settings, known), _MOST_RUNS)
    thread = threading.Thread(
        target=turn.train, args=(study, waiting), name="workbench-ahead", daemon=True
    )
    thread.start()
    return thread


class _Turn:
    """The time and the memory that one run's neighbours may take."""

    def __init__(self, is_needed: Callable[[], bool]) -> None:
        self._is_needed = is_needed
        self._seconds, self._bytes = _MOST_SECONDS, _SHARE_OF_MEMORY * MEMORY.limit

    @property
    def goes_on(self) -> bool:
        is_wanted = _latest is self and self._is_needed() and threading.main_thread().is_alive()
        return is_wanted and self._seconds > 0 and self._bytes > 0

    def train(self, study: Study, waiting: Iterable[Settings]) -> None:
        self._wait_for_quiet()
        for settings in waiting:
            while self.goes_on and not self._finishes(study, settings):
                self._wait_for_quiet()

    def _finishes(self, study: Study, settings: Settings) -> bool:
        began = time.monotonic()

        def give_way(*_: object) -> None:
            if not self.goes_on or is_anyone_waiting() or time.monotonic() - began > self._seconds:
                raise Cancelled

        try:
            with _training:
                give_way()
                result = study.run(settings, progress=give_way)
            self._bytes -= heap_bytes((result, result.model))
        except Exception as error:  # a fault is reported if the visitor asks for this run
            return not isinstance(error, Cancelled)
        finally:
            self._seconds -= time.monotonic() - began
        return True

    def _wait_for_quiet(self) -> None:
        quiet_since = time.monotonic()
        while self.goes_on and time.monotonic() - quiet_since < _QUIET_SECONDS:
            quiet_since = time.monotonic() if is_anyone_waiting() else quiet_since
            time.sleep(0.05)

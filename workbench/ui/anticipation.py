"""While nobody waits for anything, train the runs that are one switch away from the last one.

They go into the memory cache that all visitors share, where the click then finds them. A result
depends on the data and the settings alone, so it is the same either way.
"""

import os
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress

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


def train_ahead(result: Result, earlier: Iterable[Result] = ()) -> threading.Thread:
    """Start on the neighbours of a run, in place of any others. `earlier` runs add kernels."""
    global _latest
    _latest = turn = object()
    study, runs = result.study, [result, *earlier]
    known = {
        name for each in runs if each.samples is result.samples for name in each.settings.kernels
    }
    assert isinstance(study, Study)

    def give_way(*_: object) -> None:
        if _latest is not turn or is_anyone_waiting() or not threading.main_thread().is_alive():
            raise Cancelled

    def wait_for_quiet() -> None:
        quiet_since = time.monotonic()
        while _latest is turn and time.monotonic() - quiet_since < _QUIET_SECONDS:
            quiet_since = time.monotonic() if is_anyone_waiting() else quiet_since
            time.sleep(0.05)

    def train() -> None:
        wait_for_quiet()
        seconds, room = _MOST_SECONDS, _SHARE_OF_MEMORY * MEMORY.limit
        waiting = list(neighbours(study, result.settings, known))[:_MOST_RUNS]
        while waiting and _latest is turn and seconds > 0 and room > 0:
            began = time.monotonic()
            try:
                with _training:
                    give_way()
                    room -= heap_bytes(study.run(waiting[0], progress=give_way))
            except Cancelled:
                seconds -= time.monotonic() - began
                wait_for_quiet()
                continue
            except Exception:  # it is reported if the visitor asks for this run
                pass
            seconds -= time.monotonic() - began
            del waiting[0]

    thread = threading.Thread(target=train, name="workbench-ahead", daemon=True)
    thread.start()
    return thread

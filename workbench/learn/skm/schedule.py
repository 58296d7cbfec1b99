"""Runs pausable work on all cores, in slices, so that the caller can report and cancel."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from math import ceil
from typing import TypeVar

from workbench.base.threads import parallel_map, single_threaded_blas, thread_count

Value = TypeVar("Value")
Work = Generator[bool | None, None, Value]
"""A computation that yields every few milliseconds, so that it can be paused or abandoned."""
NEXT_TURN = True
"""What work yields to let the other work in its lane catch up."""

ENTRIES_PER_PAUSE = 2**23
_SLICE_SECONDS = 0.04
_LARGEST_TEAM = 64


def run_in_lanes(
    lane: Callable[[Iterator[int]], Work[None]], n_jobs: int, report: Callable[[], None]
) -> None:
    """Run one `lane` for each core. Each draws job numbers from a common queue until it is empty.

    `report` is called from this thread between slices, when no lane is running: if it raises,
    nothing is left behind.
    """
    queue = deque(range(n_jobs))

    def jobs() -> Iterator[int]:
        while True:
            try:
                yield queue.popleft()
            except IndexError:
                return

    def advance(work: Work[None]) -> bool:
        return any(time.monotonic() > deadline for _ in work)

    lanes = [lane(jobs()) for _ in range(min(thread_count(), n_jobs))]
    with single_threaded_blas():
        while lanes:
            report()
            deadline = time.monotonic() + _SLICE_SECONDS
            paused = parallel_map(advance, lanes)
            lanes = [work for work, unfinished in zip(lanes, paused, strict=True) if unfinished]
    report()


def in_turns(works: Iterator[Work[None]], n_jobs: int, is_full: Callable[[], bool]) -> Work[None]:
    """Run a lane's `works` in teams, whose members each go on until they yield `NEXT_TURN`.

    Teams are sized so that all lanes get the same number of them, out of `n_jobs` in all. One
    starts short if `is_full`.
    """
    lanes = thread_count()
    size = ceil(n_jobs / (lanes * ceil(n_jobs / (lanes * _LARGEST_TEAM))))
    team: deque[Work[None]] = deque()

    def take_turn(work: Work[None]) -> Work[None]:
        for signal in work:
            if signal is NEXT_TURN:
                team.append(work)
                return
            yield None

    def finish() -> Work[None]:
        while team:
            yield from take_turn(team.popleft())

    for work in works:
        yield from take_turn(work)
        if len(team) >= size or is_full():
            yield from finish()
    yield from finish()

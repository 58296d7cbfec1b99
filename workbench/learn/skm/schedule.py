"""Runs pausable work on all cores, in slices, so that the caller can report and cancel."""

import time
from collections import deque
from collections.abc import Callable, Iterator

from workbench.base.threads import parallel_map, single_threaded_blas, thread_count

_SLICE_SECONDS = 0.04


def run_in_lanes(
    lane: Callable[[Iterator[int]], Iterator[None]], n_jobs: int, report: Callable[[], None]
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

    def advance(work: Iterator[None]) -> bool:
        return any(time.monotonic() > deadline for _ in work)

    lanes = [lane(jobs()) for _ in range(min(thread_count(), n_jobs))]
    with single_threaded_blas():
        while lanes:
            report()
            deadline = time.monotonic() + _SLICE_SECONDS
            paused = parallel_map(advance, lanes)
            lanes = [work for work, unfinished in zip(lanes, paused, strict=True) if unfinished]
    report()

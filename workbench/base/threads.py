"""All parallelism: Python threads around compiled code that releases the GIL.

Numba's own `parallel=True` is never used, since its fallback threading layer aborts the process
when two visitors enter it at once. BLAS is held to one thread meanwhile: its workers spin, which
starves ours, and one thread makes sums independent of the machine's size.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import TypeVar

import scipy.linalg  # noqa: F401  (loads SciPy's BLAS, so that the controller finds it)
from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from workbench.base.progress import Progress, silent

Item = TypeVar("Item")
Value = TypeVar("Value")

_FEW_ITEMS = 64  # more are queued one by one, so that visitors take turns

_this_thread = threading.local()
_blas_lock = threading.Lock()
_blas_limit = ExitStack()
_blas_holders = 0


@cache
def thread_count() -> int:
    """`$WORKBENCH_THREADS`, or the cores that this process may use."""
    return max(1, int(os.environ.get("WORKBENCH_THREADS") or cpu_count()))


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(
        thread_count(), "workbench", initializer=lambda: setattr(_this_thread, "pooled", True)
    )


if hasattr(os, "register_at_fork"):  # a forked child inherits the pool but not its threads
    os.register_at_fork(after_in_child=_pool.cache_clear)


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Hold BLAS to one thread. The limit is process-wide, so the last holder lifts it."""
    global _blas_holders
    with _blas_lock:
        if _blas_holders == 0:
            _blas_limit.enter_context(_blas().limit(limits=1))
        _blas_holders += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_holders -= 1
            if _blas_holders == 0:
                _blas_limit.close()


def parallel_stream(function: Callable[[Item], Value], items: Iterable[Item]) -> Iterator[Value]:
    """Yield `function(item)` in order, with only a few items in flight.

    The short queue bounds memory, lets visitors take turns and makes cancelling quick.
    A nested call runs in its caller's thread.
    """
    with single_threaded_blas():
        if _is_alone(items):
            yield from map(function, items)
            return
        pending: deque[Future[Value]] = deque()
        try:
            for item in items:
                pending.append(_pool().submit(function, item))
                if len(pending) > 2 * thread_count():
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()


def parallel_map(
    function: Callable[[Item], Value],
    items: Sequence[Item],
    progress: Progress = silent,
    stage: str = "",
) -> list[Value]:
    """`function` over `items` on all cores. Progress is reported from the caller's thread."""
    if progress is silent and len(items) <= _FEW_ITEMS and not _is_alone(items):
        return _share_out(function, items)
    values: list[Value] = []
    progress(stage, 0.0)
    for value in parallel_stream(function, items):
        values.append(value)
        progress(stage, len(values) / len(items))
    return values


def _is_alone(items: Iterable[object]) -> bool:
    is_single = isinstance(items, Sequence) and len(items) == 1  # not worth a hand-over
    return is_single or thread_count() == 1 or getattr(_this_thread, "pooled", False)


def _share_out(function: Callable[[Item], Value], items: Sequence[Item]) -> list[Value]:
    """The caller works too, and each thread helps itself to the next item.

    A solver's items take a fraction of a millisecond, as does waking a thread for each of them.
    """
    waiting = deque(range(len(items)))
    values: dict[int, Value] = {}
    errors: dict[int, Exception] = {}

    def work() -> None:
        with suppress(IndexError):  # nothing is waiting
            while True:
                index = waiting.popleft()
                try:
                    values[index] = function(items[index])
                except Exception as error:
                    errors[index] = error
                    waiting.clear()

    with single_threaded_blas():
        helpers = [_pool().submit(work) for _ in range(min(thread_count(), len(items)) - 1)]
        _this_thread.pooled = True
        try:
            work()
        finally:
            _this_thread.pooled = False
            waiting.clear()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    if errors:
        raise errors[min(errors)]
    return [values[index] for index in range(len(items))]


def blocks(count: int, size: int) -> list[slice]:
    """Slices of at most `size` that cover `range(count)`."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]

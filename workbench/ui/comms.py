"""Updates to a notebook's output wait until the browser has rendered it.

Panel's front end drops what arrives earlier, even part of a message, and then reads no other.
Training starts at once, so without the wait an app in a cell would hear nothing of it.
"""

from collections.abc import Callable
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

_waiting: WeakKeyDictionary[Any, list[Callable[[], None]] | None] = WeakKeyDictionary()


def hold(comm: Any) -> bool:
    """Queue what is sent on a new output's comm. False if it was released already."""
    if comm not in _waiting:
        queue: list[Callable[[], None]] = []
        send, _waiting[comm] = comm.send, queue
        comm.send = lambda *data, **more: queue.append(partial(send, *data, **more))
    return _waiting[comm] is not None


def release(comm: Any) -> None:
    queue, _waiting[comm] = _waiting.get(comm), None
    if queue is not None:
        del comm.send
        for send in queue:
            send()

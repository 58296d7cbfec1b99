"""How background work gets back to the one thread that may touch a visitor's page."""

import asyncio
import threading
from collections.abc import Callable
from typing import Any

import panel as pn
from panel.io.state import set_curdoc

from workbench.ui.outbox import send_every_update

Call = Callable[[], object]
Scheduler = Callable[[Call], object]

UPDATING = threading.RLock()
"""Held while a page is updated. A notebook's kernel may hear clicks on threads of their own."""


def current_scheduler() -> Scheduler:
    """The way to the event loop that is current now.

    Returns
    -------
    callable
        Any thread may give it a function, to be called on that loop. In a script, which has no
        loop, it does nothing.
    """
    document = pn.state.curdoc
    if document is not None and document.session_context is not None:
        return _session_scheduler(document)
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        return lambda _: None
    return lambda call: None if loop.is_closed() else loop.call_soon_threadsafe(call)


def _session_scheduler(document: Any) -> Scheduler:
    """Calls wait for the page to load, since Panel drops updates made while it is loading."""
    send_every_update()
    loop = document.session_context.server_context.application_context.io_loop
    waiting: list[Call] = []
    loaded = threading.Event()

    def call_waiting() -> None:
        with set_curdoc(document), pn.io.hold(document):
            while waiting:
                waiting.pop(0)()

    def wake() -> None:
        if loaded.is_set() and waiting and document.session_context is not None:
            document.add_next_tick_callback(call_waiting)

    def schedule(call: Call) -> None:
        waiting.append(call)
        # From another thread, `add_next_tick_callback` is lost if it meets the end of a hold.
        loop.add_callback(wake)

    def start() -> None:
        loaded.set()
        loop.add_callback(wake)

    if pn.state.loaded:
        loaded.set()
    else:
        pn.state.onload(start)
    return schedule

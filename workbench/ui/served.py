"""The app as a server gives it to one visitor."""

import logging
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs

import panel as pn
from panel.io import reload
from panel.io.state import set_curdoc

from workbench.ui.address import address_of, open_address
from workbench.ui.link import Link
from workbench.ui.state import State
from workbench.ui.workbench import Workbench

TITLE = "MKL workbench"

_LOOK_EVERY_MS = 50


def visitors_page(data: str = "scenes") -> pn.Row:
    """Fills the window. The address chooses the data and the settings, or else `data` does."""
    hush_closed_tabs()
    allow_imports_in_threads()
    state, arguments = State(), pn.state.session_args.items()
    query = {name: [each.decode(errors="replace") for each in all] for name, all in arguments}
    open_address(state, query, data)
    layout = Workbench(state, height="max(100vh, 600px)").__panel__()
    layout.append(_link_for(state, data))
    pn.state.on_session_destroyed(lambda _: state.close())
    if pn.state.curdoc is not None and pn.state.curdoc.session_context is not None:
        _train_while_loading(state, pn.state.curdoc)
    return layout


def _train_while_loading(state: State, document: Any) -> None:
    """Start to train as soon as the data is read, although the browser is still fetching scripts.

    A job is otherwise heard only once the page has loaded. Until the browser connects, changes are
    safe too, since it then asks for the whole document.
    """

    def look() -> None:
        if state.opening is not None and not document.session_context.session.connection_count:
            with set_curdoc(document), suppress(TimeoutError):
                state.job.wait(timeout=0)
            document.add_timeout_callback(look, _LOOK_EVERY_MS)

    document.add_timeout_callback(look, 0)


def _link_for(state: State, data: str) -> Link:
    def go_to(query: str) -> None:
        open_address(state, parse_qs(query.removeprefix("?"), keep_blank_values=True), data)

    def write() -> None:
        link.param.update(address=address_of(state), page=state.page)

    link = Link({"address": go_to, "page": lambda page: setattr(state, "page", page)}, served=True)
    state.follow(write, "opening", "study", "settings", "page", "labelling")
    if pn.state.curdoc is not None:  # the link does both itself
        pn.state.curdoc.config.update(reconnect_session=False, notify_connection_status=False)
    return link


def allow_imports_in_threads() -> None:
    """Keep Panel from going through the modules that were imported while it made a page.

    By then a job is running, and a module that it is importing can leave `sys.modules` meanwhile,
    which fails the whole request. Panel needs its list only to reload changed code.
    """
    if not pn.config.autoreload:
        reload.IGNORED_MODULES[:] = [""]  # the prefix of every name


def hush_closed_tabs() -> None:
    """Keep out of the log the messages that were on their way to a tab when it was closed."""
    logging.getLogger("asyncio").addFilter(_is_a_fault)


def _is_a_fault(record: logging.LogRecord) -> bool:
    return not (record.exc_info and type(record.exc_info[1]).__name__ == "WebSocketClosedError")

"""The app as a server gives it to one visitor."""

import logging

import panel as pn

from workbench.ui.address import keep_address, visitor_asks_for
from workbench.ui.workbench import Workbench

TITLE = "MKL workbench"


def visitors_page(data: str = "scenes") -> pn.Row:
    """Fills the window. The address chooses the data and the settings, or else `data` does."""
    hush_closed_tabs()
    app = Workbench(height="max(100vh, 760px)", **{"data": data} | visitor_asks_for())
    keep_address(app.state)
    pn.state.on_session_destroyed(lambda _: app.state.close())
    return app.__panel__()


def hush_closed_tabs() -> None:
    """Keep out of the log the messages that were on their way to a tab when it was closed."""
    logging.getLogger("asyncio").addFilter(_is_a_fault)


def _is_a_fault(record: logging.LogRecord) -> bool:
    return not (record.exc_info and type(record.exc_info[1]).__name__ == "WebSocketClosedError")

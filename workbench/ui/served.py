"""The app as a server gives it to one visitor."""

import panel as pn

from workbench.ui.address import keep_address, visitor_asks_for
from workbench.ui.workbench import Workbench

TITLE = "MKL workbench"


def visitors_page(data: str = "scenes") -> pn.Row:
    """Fills the window. The address chooses the data and the settings, or else `data` does."""
    app = Workbench(height="max(100vh, 760px)", **{"data": data} | visitor_asks_for())
    keep_address(app.state)
    pn.state.on_session_destroyed(lambda _: app.state.close())
    return app.__panel__()

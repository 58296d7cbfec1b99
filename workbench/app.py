"""`panel serve workbench/app.py`"""

from workbench.ui.startup import prepare_server

prepare_server()

from workbench.ui.served import TITLE, visitors_page  # noqa: E402

visitors_page().servable(title=TITLE)

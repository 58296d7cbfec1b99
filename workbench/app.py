"""`panel serve workbench/app.py`"""

from workbench.ui.served import TITLE, visitors_page

visitors_page().servable(title=TITLE)

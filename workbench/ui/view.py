"""A part of the app that can also be a notebook's output."""

import sys
from typing import Any

import panel as pn
from panel.viewable import Viewer

from workbench.ui import canvas, uploads  # noqa: F401  (see `component`)
from workbench.ui.event_loop import UPDATING
from workbench.ui.link import Link

_loaded_in: set[int] = set()  # the cells, by their execution counts


class View(Viewer):
    """A Panel `Viewer` that loads its own scripts in a notebook, and outlives a reload there."""

    _was_displayed = False

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Any:
        # A second display may follow a reload without saving, which loses the scripts.
        if self._was_displayed or not _loaded_in:
            load_extension()
        self._was_displayed = True
        return _Output(self.__panel__())._repr_mimebundle_(include, exclude)


def load_extension() -> None:
    """Have the page load Panel and Plotly.

    A notebook gets them inline, once a cell at most, and so needs no network. Colab loads them anew
    for every output, and fetches them instead.
    """
    ipython = sys.modules.get("IPython")  # a notebook has imported it, and a server needn't
    shell, document = ipython and ipython.get_ipython(), pn.state.curdoc
    if shell is None or (document is not None and document.session_context is not None):
        pn.extension("plotly")
    elif shell.execution_count not in _loaded_in:
        _loaded_in.add(shell.execution_count)
        pn.extension("plotly", inline="google.colab" not in sys.modules)


class _Output(pn.Column):
    """Holds only a `Link`, and is filled each time that a browser renders it.

    A notebook stores an output as it first was, and shows that after a reload.
    """

    def __init__(self, content: Any) -> None:
        link = Link({"mount": self._mount})
        super().__init__(link, sizing_mode="stretch_width", min_height=48, margin=0)
        self._content = content

    def _mount(self, _: None) -> None:
        link = self[0]
        self.objects = [link]  # so that Panel makes new models, and sends them whole
        self.objects = [link, self._content]

    def _on_msg(self, *message: Any) -> None:
        with UPDATING:  # Panel lets go of the document's held updates here
            super()._on_msg(*message)

"""What a server does once, before it imports the app."""

import gc
from functools import cache
from importlib import import_module

from workbench.ui.precompile import compile_ahead


@cache
def prepare_server() -> None:
    """Import the first page, with the compiling of its loops begun beside that.

    Importing makes little garbage, so the collector waits. `gc.freeze` would spare it more, but
    hides the server from `client_trust`, which then confines the host like any visitor.
    """
    gc.disable()
    try:
        compile_ahead()
        import_module("workbench.ui.served")
        import_module("workbench.ui.explore")
    finally:
        gc.enable()

"""What a server does once, before it imports the app."""

import gc
from functools import cache
from importlib import import_module

from workbench.ui.precompile import compile_ahead


@cache
def prepare_server() -> None:
    """Import the first page, with the compiling of its loops begun beside that.

    Importing makes little garbage, so the collector waits, and takes all of it for long-lived.
    """
    gc.disable()
    try:
        compile_ahead()
        import_module("workbench.ui.served")
        import_module("workbench.ui.explore")
        # This moves every object to the oldest generation. Left frozen, the server would be hidden
        # from `client_trust`, which would then confine the host like any visitor.
        gc.freeze()
        gc.unfreeze()
    finally:
        gc.enable()

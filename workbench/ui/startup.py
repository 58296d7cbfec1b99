"""What a server does once, before it imports the app."""

import gc
from functools import cache
from importlib import import_module

from workbench.ui.precompile import compile_ahead


@cache
def prepare_server() -> None:
    """Import the first page, with the compiling of its loops begun beside that.

    Modules live as long as the server. So the garbage collector is kept from searching them, both
    now and in the pauses that it makes later.
    """
    gc.disable()
    try:
        compile_ahead()
        import_module("workbench.ui.served")
        import_module("workbench.ui.explore")
        gc.freeze()
    finally:
        gc.enable()

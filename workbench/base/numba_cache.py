"""Compiling in memory where Numba has no folder to keep its code in.

Numba raises as a `cache=True` function is defined, which fails the import of our modules and of
UMAP's. A temporary folder is no remedy: its files are pickles, so only a private one is safe, and
no later process would find that.
"""

import logging
from collections.abc import Callable
from functools import cache, wraps
from typing import Any

from numba.core.dispatcher import Dispatcher
from numba.np.ufunc.ufuncbuilder import UFuncDispatcher


def make_optional() -> None:
    """Let `jit` and `vectorize` go on, in this process, where `cache=True` can't be honoured.

    A function that has a writable folder is cached as before.
    """
    for kind in (Dispatcher, UFuncDispatcher):
        kind.enable_caching = _if_possible(kind.enable_caching)  # type: ignore[method-assign]


def _if_possible(enable_caching: Callable[[Any], None]) -> Callable[[Any], None]:
    @wraps(enable_caching)
    def attempt(dispatcher: Any) -> None:
        try:
            enable_caching(dispatcher)
        except RuntimeError as error:
            if "no locator available" not in str(error):
                raise
            _warn_once()

    return attempt


@cache
def _warn_once() -> None:
    logging.getLogger(__name__).warning(
        "Compiled code can't be kept, so every start compiles it again. "
        "Set NUMBA_CACHE_DIR to a folder that only you can write to."
    )

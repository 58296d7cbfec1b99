"""Early results, at a pace that the page can draw."""

import time
from collections.abc import Callable
from typing import TypeVar

from workbench.ui.jobs import Ticket

Found = TypeVar("Found")

_EVERY = 0.5  # seconds


def streaming(ticket: Ticket, prepare: Callable[[Found], object]) -> Callable[[Found], None]:
    """A `preview` that skips folds which follow too quickly. `prepare` works out the scores, which
    the result then keeps, so that the page's own thread needn't."""
    last = -_EVERY

    def preview(found: Found) -> None:
        nonlocal last
        if time.monotonic() - last >= _EVERY:
            prepare(found)
            ticket.partial(found)
            last = time.monotonic()

    return preview

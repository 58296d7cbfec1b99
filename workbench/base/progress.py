"""How long work reports on itself, and how it is cancelled."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with a stage's name and the fraction done. It cancels by raising `Cancelled`."""


class Cancelled(Exception):
    """Raised by a progress callback to abandon the work."""


def silent(stage: str, fraction: float) -> None:
    """The progress callback of a caller who doesn't listen."""


def held_at(progress: Progress, stage: str, fraction: float) -> Progress:
    """Report all the stages of one run as one step of many."""
    progress(stage, fraction)
    return lambda *_: progress(stage, fraction)

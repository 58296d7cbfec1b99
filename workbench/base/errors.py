"""The one error that users are meant to read."""

from collections.abc import Mapping
from typing import Any


class WorkbenchError(ValueError):
    """A problem with what the user supplied. The message names the cause and the way out.

    Bad data, settings and paths all raise this one error. It is a `ValueError`, so code that
    catches those catches it too.

    Parameters
    ----------
    *args : str
        The message, in words that can be shown to a user as they are.

    Examples
    --------
    >>> from workbench import ReadOptions, WorkbenchError
    >>> try:
    ...     ReadOptions(decimal=";")
    ... except WorkbenchError as error:
    ...     print(error)
    The decimal mark must be "." or ",", not ';'.
    """


class OptionNeeded(WorkbenchError):
    """Data that can be read in several ways, of which the user has to choose one.

    Parameters
    ----------
    cause : str
        What is unclear.
    advice : str, optional
        The way out for those who type options. The message is the cause and this.
    choices : mapping, optional
        The ways out for those who click: each one's title, and the `ReadOptions` that it sets.
    """

    def __init__(
        self, cause: str, advice: str = "", choices: Mapping[str, dict[str, Any]] | None = None
    ) -> None:
        super().__init__(f"{cause}{' ' * advice[:1].isalpha()}{advice}")
        self.cause, self.choices = cause, choices or {}

"""The one error that users are meant to read."""


class WorkbenchError(ValueError):
    """A problem with what the user supplied. The message names the cause and the way out."""

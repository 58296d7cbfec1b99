"""The text of the setting `view_kernels`: kinds with commas, and semicolons between views."""

from workbench.learn.columns.kinds import kinds_in

PLAIN = "plain"
"""A view's one kernel under its own name: a Gaussian, χ² for histograms, or the one given."""


def read_view_kinds(text: str) -> list[tuple[str, ...]]:
    """The kinds that each list names. An unknown one is refused."""
    lists = text.split(";")
    return [(PLAIN,) if each.strip().casefold() == PLAIN else kinds_in(each) for each in lists]


def tidied_view_kinds(given: object) -> str:
    """One spelling for each meaning, from text or from a list of kinds."""
    text = ",".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
    return ";".join(map(",".join, read_view_kinds(text)))

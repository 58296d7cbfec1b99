"""The folder that a command's `--out` names."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.commands.terminal import say

if TYPE_CHECKING:
    from workbench.base.output.folder import Output
    from workbench.base.output.kinds import Kind


@contextmanager
def claimed(out: Path | None, kind: "Kind", data: str) -> Iterator["Output | None"]:
    """The folder, if one is given, to be written in the block. It is refused before any work."""
    if out is None:
        yield None
        return
    from workbench.base.output.folder import claim
    from workbench.persistence.inputs import inputs_of

    with claim(out, kind, reads=inputs_of(data)) as output:
        yield output
        say(f"Written to {out}")

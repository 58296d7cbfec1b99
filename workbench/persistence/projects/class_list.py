"""The `classes.txt` of exported masks, in the plainest form that can't be misread."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.data.class_list_forms import from_lines
from workbench.data.dataset import VOID
from workbench.data.mask_legend import make_legend
from workbench.data.masks import MaskSurvey
from workbench.data.options import DEFAULT_OPTIONS
from workbench.data.reading import Reading


def class_list_text(names: Sequence[str], void: int, values: Sequence[int]) -> str:
    """A name on each line or, if the masks' values would then be misread, each with its value."""
    named = dict(enumerate(names)) | {void: "void"}
    forms = [
        "".join(f"{name}\n" for name in names),
        "".join(f"{value} {name}\n" for value, name in named.items()),
    ]
    safest = f"{json.dumps({str(value): name for value, name in named.items()})}\n"
    meant = _meaning(safest, values)
    return next((text for text in forms if _meaning(text, values) == meant), safest)


def _meaning(text: str, values: Sequence[int]) -> object:
    reading, codes = Reading("", DEFAULT_OPTIONS), tuple(values)
    with suppress(WorkbenchError):
        lists = from_lines("classes.txt", text.splitlines())
        legend = make_legend(reading, [MaskSurvey(Path(), codes, codes, False)], lists)
        return legend.classes, [legend.labels.get(code, VOID) for code in codes], reading.problems
    return None

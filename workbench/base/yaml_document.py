"""A user's YAML file, read as text, lists and mappings.

No type is guessed: YAML would take `1e-3` for text, `010` for 8 and a view called `no` for false.
Each setting reads its own text, as it does from a command line.
"""

import re
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from workbench.base.errors import WorkbenchError

_SPACING = re.compile(r"'\\t'|mapping values|expected ':'")
_NOTHING = ("", "~", "null", "Null", "NULL")


class _TextLoader(yaml.BaseLoader):
    def construct_scalar(self, node: Any) -> Any:
        return None if node.style is None and node.value in _NOTHING else node.value

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = []
        for key, _ in node.value:
            if key.value in seen:
                problem = f"{key.value!r} is given twice; put its values in one list"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.append(key.value)
        return super().construct_mapping(node, deep)


def read_document(path: Path) -> Any:
    """Read a YAML file with every value as text. A mistake is reported with its line."""
    try:
        return yaml.load(path.read_bytes(), _TextLoader)
    except yaml.MarkedYAMLError as error:
        marks = (error.context_mark, error.problem_mark)
        lines = " to ".join(dict.fromkeys(str(mark.line + 1) for mark in marks if mark))
        cause = ", ".join(filter(None, (error.context, error.problem)))
        advice = " Use plain spaces, not tabs, to indent and after each colon, here and just above."
        advice *= bool(_SPACING.search(cause))
        raise WorkbenchError(f"line {lines}: {cause}.{advice}") from None
    except yaml.YAMLError:
        raise WorkbenchError("it is not UTF-8 text. Save it as UTF-8.") from None


def mapping(value: Any, what: str, keys: Collection[str]) -> dict[str, Any]:
    """`value`, checked to hold only these keys."""
    if not isinstance(value, dict):
        raise WorkbenchError(f"{what} must be lines of `name: value`, from: {', '.join(keys)}.")
    for key in value:
        if key not in keys:
            close = get_close_matches(str(key).lower(), keys, 1)
            hint = f"Did you mean {close[0]}?" if close else f"It takes: {', '.join(keys)}."
            raise WorkbenchError(f"{what} has no {key!r}. {hint}")
    return value


def listed(value: Any, what: str) -> list[Any]:
    """One value stands for a list of itself."""
    if value == []:
        raise WorkbenchError(f"{what} is an empty list. Give it a value, or leave it out.")
    return value if isinstance(value, list) else [value]


def texts(value: Any, what: str) -> list[Any]:
    """As `listed`, where each entry must be a single value, or None."""
    values = listed(value, what)
    if any(isinstance(each, dict | list) for each in values):
        raise WorkbenchError(f"{what} takes one value or a plain list, such as [a, b].")
    return values

"""The two levels of weights and explanations: single kernels, and their groups.

A group is one switch of the app: a table's view, or a cue such as App. Whatever splits exactly by
kernel splits exactly by group, as the sum of the group's kernels.
"""

from typing import Literal, get_args

import pandas as pd

from workbench.base.errors import WorkbenchError
from workbench.data import ViewSet
from workbench.study.results import Result

Level = Literal["kernels", "groups"]


def checked_level(result: Result, level: Level | None) -> Level:
    """The level asked for. Unasked, a table has its views, whatever their kernels are."""
    if level is None:
        return "groups" if has_views(result) else "kernels"
    if level not in get_args(Level):
        raise WorkbenchError(f"level must be 'kernels' or 'groups', not {level!r}.")
    return level


def groups_of(result: Result) -> dict[str, str]:
    """Each of the model's kernels, in order, with the name of its group."""
    specs = result.study.catalog.specs
    return {name: specs[name].group for name in result.model.encoder.maps}


def at_level(table: pd.DataFrame, result: Result, level: Level | None) -> pd.DataFrame:
    """A table with a column for each kernel, as it is or with each group's columns summed."""
    if checked_level(result, level) == "kernels" or table.columns.empty:
        return table
    return table.T.groupby(groups_of(result), sort=False).sum(min_count=1).T


def has_two_levels(result: Result) -> bool:
    """Whether any group has several kernels on, so that the level makes a difference."""
    groups = groups_of(result).values()
    return len(set(groups)) < len(groups)


def has_views(result: Result) -> bool:
    """Whether the groups are the views of a table."""
    return isinstance(result.dataset, ViewSet)


def level_words(result: Result) -> dict[Level, str]:
    """What a reader calls one thing at each level."""
    return {"groups": "view" if has_views(result) else "group", "kernels": "kernel"}


def level_choices(result: Result) -> dict[Level, str]:
    """The levels with their titles, for a switch. None, where they would show the same."""
    words = level_words(result) if has_two_levels(result) else {}
    return {level: f"{word.title()}s" for level, word in words.items()}


def shown_level(result: Result, chosen: Level | None = None) -> Level:
    """The chosen level, where there is a choice. A table starts on its views, if it has several."""
    if chosen is not None and has_two_levels(result):
        return chosen
    return "groups" if has_views(result) and len(set(groups_of(result).values())) > 1 else "kernels"

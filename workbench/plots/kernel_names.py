"""Kernels' names where there is little room. A view's name is cut before its kernel's kind."""

from workbench.inspection.levels import Level, groups_of, has_views
from workbench.plots.style import short
from workbench.study import Result

_FEWEST_LETTERS = 10  # of a view's name


def kinds_of(result: Result) -> dict[str, str]:
    """What tells each of a table's kernels from the others of its view, such as "linear"."""
    specs = result.study.catalog.specs
    return {
        name: specs[name].similarity if name == view else name.removeprefix(f"{view}:")
        for name, view in groups_of(result).items()
    }


def tick_names(result: Result, level: Level, most: int) -> dict[str, str]:
    """A label of about `most` letters for each kernel or group. Escape it afterwards."""
    groups = groups_of(result)
    if level == "groups":
        return {group: _cut(group, most) for group in groups.values()}
    if not has_views(result):
        return {name: short(name, most) for name in groups}
    kinds = kinds_of(result)
    if len(groups) > len(set(groups.values())) == 1:
        return kinds
    return {
        name: _cut(view, most)
        if name == view
        else f"{_cut(view, max(most - len(kinds[name]) - 1, _FEWEST_LETTERS))}:{kinds[name]}"
        for name, view in groups.items()
    }


def _cut(name: str, most: int) -> str:
    """In the middle, since the names of views often differ only at their ends."""
    tail = (most - 1) // 2
    return name if len(name) <= most else f"{name[: most - 1 - tail]}…{name[-tail:]}"

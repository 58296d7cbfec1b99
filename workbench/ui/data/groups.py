"""The groups of columns that become views, as a form in which they are added and changed."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from workbench.data import ReadOptions, Report
from workbench.data.column_patterns import matching_in
from workbench.data.names import some
from workbench.ui.markup import button, tag

Groups = Mapping[str, Sequence[str]]

_PREFIX = re.compile(r"([^\W\d_]+)(?:[ _.:-]|(?=[0-9]))")
_MOST_SUGGESTED, _MOST_COMPARED = 12, 50_000
_HELP = (
    "Each group of columns becomes a view, with a switch and a weight of its own. Give names, "
    "patterns such as gene_*, or ranges such as age:weight and 5:20, with commas between them."
)


def patterns_in(text: str, report: Report) -> list[str]:
    """What was typed into a box, cut at the commas that aren't part of a column's name."""
    commas = {column.name for column in report.columns if "," in column.name}
    whole = "".join(rf"\s*{re.escape(name)}\s*(?=,|$)|" for name in sorted(commas, reverse=True))
    return [each.strip() for each in re.findall(f"{whole}[^,]+", text) if each.strip()]


def suggested_groups(report: Report) -> dict[str, list[str]]:
    """One table's columns by how their names start, if that sorts most of them into a few."""
    features = [column for column in report.columns if column.role in ("feature", "category")]
    if len({column.table for column in features}) != 1 or len(features) > _MOST_COMPARED:
        return {}
    table, names = features[0].table, [column.name for column in features]
    starts = Counter((found[1], found[0]) for name in names if (found := _PREFIX.match(name)))
    groups: dict[str, list[str]] = {}
    for (word, start), count in starts.items():
        pattern = f"{start}[0-9]*" if start == word else f"{start}*"
        if count > 1 and word != table and len(matching_in(pattern, table, names)) == count:
            groups.setdefault(word, []).append(pattern)
    taken = sum(count for (word, _), count in starts.items() if word in groups)
    return groups if 1 < len(groups) <= _MOST_SUGGESTED and 2 * taken >= len(names) else {}


def group_form(report: Report, options: ReadOptions, new: Mapping[str, str]) -> list[Any]:
    """The actions "view_name" and "view_columns" get a group's name and the text typed.

    "ungroup" gets a group's name. "new_view" gets "name" or "columns" and the text, which
    "add_view" then uses.
    """
    rows = [
        _row(
            _box("view_name", name, name, f"Name of the view {name}"),
            _box("view_columns", name, ", ".join(patterns), f"Columns of the view {name}"),
            button("Remove", "ungroup", name, aria_label=f"Remove the view {name}"),
            report.views.get(name),
        )
        for name, patterns in options.views
    ]
    rows.append(
        _row(
            _box("new_view", "name", new.get("name", ""), "New view's name"),
            _box("new_view", "columns", new.get("columns", ""), "Its columns"),
            button("Add view", "add_view"),
            None,
        )
    )
    suggested = {} if options.views else suggested_groups(report)
    offer = bool(suggested) and button(f"Group by name: {some(suggested, 4)}", "group_by_name")
    title = tag("div.line", tag("h3", "Group columns into views"), tag("div.tools", offer))
    return [title, tag("p.muted", _HELP), rows]


def _box(action: str, name: str, value: str, label: str) -> Markup:
    hints = {"aria_label": label, "placeholder": label, "style": "width:100%;min-width:0"}
    return tag("input", type="text", name=name, value=value, data_change=action, **hints)


def _row(name: Markup, columns: Markup, action: Markup, made: str | None) -> Markup:
    layout = "display:grid;grid-template-columns:minmax(0,2fr) minmax(0,4fr) 84px minmax(0,3fr)"
    said = tag("span.muted", made)
    return tag("div.line", name, columns, action, said, style=layout)

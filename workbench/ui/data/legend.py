"""The classes and the columns as tables, in which each can be corrected."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from workbench.data import Report
from workbench.data.findings import Column, LegendEntry
from workbench.data.names import some
from workbench.data.options import ROLE_NAMES
from workbench.ui.markup import join, select, swatch, tag

_MOST_CLASSES = 200
_FEATURES_SHOWN, _MOST_COLUMNS, _MOST_TABLES = 6, 40, 24
_WRAPPED = "white-space:normal;margin:0 0 4px"
_MEANINGS = {
    "localize": {"class": "a class", "background": "background", "void": "unlabelled"},
    "classify": {"class": "a class", "void": "left out"},
}


def class_table(report: Report) -> Markup:
    """The actions "rename" and "meaning" get an entry's key, and its new name or role."""
    is_scenes = report.task == "localize"
    has_values = any(entry.values for entry in report.legend)
    headings = ["Name", "Is", *["In the masks"] * has_values]
    headings += ["Objects", "Pixels"] if is_scenes else ["Items"]
    sharing = Counter(entry.name for entry in report.legend)

    def row(entry: LegendEntry) -> Markup:
        is_class, about = entry.role == "class", f"of {entry.key}"
        name: Any = tag("span.muted", "background" if entry.role == "background" else entry.key)
        if is_class:
            box = {"name": entry.key, "value": entry.name, "aria_label": f"Name {about}"}
            name = tag("input", type="text", data_change="rename", **box)
        elif entry.values:
            name = tag("span.muted", _MEANINGS["localize"][entry.role])
        mark = swatch(entry.colour) if entry.colour else tag(f"i.swatch.{entry.role}")
        meanings = _MEANINGS[str(report.task)]
        role = select("meaning", meanings, entry.role, name=entry.key, aria_label=f"Role {about}")
        together = " in all" * (sharing[entry.name] > 1)
        count, share = report.objects.get(entry.name), report.pixels.get(entry.name)
        cells: list[Any] = [
            tag("div.line", mark, name),
            role,
            *[some(entry.values, 3)] * has_values,
        ]
        cells.append(is_class and count is not None and f"{count:,}{together}")
        cells += [share is not None and f"{share:.1%}{together}"] * is_scenes
        return tag("tr", [tag("td", cell) for cell in cells])

    rest = len(report.legend) - _MOST_CLASSES
    table = tag(
        "table",
        tag("tr", [tag("th", each) for each in headings]),
        map(row, report.legend[:_MOST_CLASSES]),
    )
    more = rest > 0 and tag("p.muted", f"And {rest:,} more, which `workbench inspect` lists.")
    void = "void" not in sharing and report.pixels.get("void")
    unlisted = bool(void) and tag("p.muted", f"{void:.1%} of the pixels are unlabelled.")
    return tag("div.editable", table, more, unlisted)


def column_key(column: Column, report: Report) -> str:
    """What options call a column: its own name, unless another table has that too."""
    is_shared = any(c.name == column.name and c.table != column.table for c in report.columns)
    return f"{column.table}:{column.name}" if is_shared else column.name


def column_tables(report: Report, sought: str) -> list[Markup]:
    """The action "role" gets a column's position in the report, and its new role."""
    tables = defaultdict(list)
    for place, column in enumerate(report.columns):
        tables[column.table].append((place, column))
    boxes = []
    for table, columns in list(tables.items())[:_MOST_TABLES]:
        found = [each for each in columns if sought.lower() in each[1].name.lower()]
        features = [each for each in found if each[1].role == "feature"]
        hidden = set(features[_FEATURES_SHOWN - 1 : -1])
        shown = [each for each in found if each not in hidden][:_MOST_COLUMNS]
        rows = [_column_row(place, column, report.views) for place, column in shown]
        rest = len(found) - len(shown)
        title = tag("div.line", tag("b.clipped", table))
        made = table in report.views and tag("p.muted", report.views[table], style=_WRAPPED)
        more = bool(rest) and tag("p.muted", f"and {rest:,} more")
        boxes.append(tag("div.box", title, made, rows, more))
    rest = len(tables) - len(boxes)
    return boxes + [tag("p.muted", f"And {rest:,} more tables.")] * bool(rest)


def _column_row(place: int, column: Column, views: Mapping[str, str]) -> Markup:
    roles = select(
        "role",
        {role: role for role in ROLE_NAMES},
        column.role,
        name=place,
        aria_label=f"Role of {column.name} in {column.table}",
    )
    name = tag("span.clipped", column.name, title=column.name)
    if column.view:
        into = tag("span.muted", f" → {column.view}")
        name = tag("span.clipped", column.name, into, title=f"{column.name} → {column.view}")
    # An array of a .mat or .npz file is a whole view.
    is_array = column.table not in views and not column.view and column.name in views
    made = is_array and tag("p.muted", views[column.name], style=_WRAPPED)
    return join([tag(f"label.field.{column.role}", name, roles), made])

"""The option `views`, which groups a table's columns, and `columns` for those of a matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches

from scipy import sparse

from workbench.base.errors import WorkbenchError
from workbench.data.categories import with_categories
from workbench.data.column_patterns import matching_in
from workbench.data.dataset import View
from workbench.data.findings import Header
from workbench.data.gaps import titles
from workbench.data.names import counted, some
from workbench.data.reading import Reading
from workbench.data.view_forms import view_of_columns


def with_roles(
    reading: Reading, views: Mapping[str, View], roles: Sequence[tuple[str, str]]
) -> dict[str, View]:
    """Matrices and data frames, with the columns that are made categories or ruled out."""
    views = dict(views)
    for pattern, role in roles:
        with reading.noting_problems():
            if role not in ("feature", "category", "unused"):
                raise WorkbenchError(
                    f"--columns: {pattern!r} is no array, and a column within one can only be a "
                    "feature, a category or unused."
                )
            headers = _headers(reading, views)
            name, taken = _taken("--columns", [pattern], headers)
            view, header = views[name], headers[name]
            if role == "category" and sparse.issparse(view.values):
                raise WorkbenchError(f"--columns: {name} is sparse, so it can't hold categories.")
            if role == "category":
                views[name] = with_categories(view, taken)
            elif role == "unused" and (kept := _others(view, taken)):
                views[name] = view_of_columns(view, kept, header.feature_names())
                places = [header.features[column] for column in kept]
                reading.found.headers[name] = Header(header.names, places)
            elif role == "unused":
                del views[name]
    return views


def grouped(reading: Reading, views: Mapping[str, View]) -> dict[str, View]:
    """Each table's groups, and then its other columns as a view under its own name."""
    if not reading.options.views:
        return dict(views)
    headers = _headers(reading, views)
    groups: dict[str, dict[str, list[int]]] = {table: {} for table in views}
    for name, patterns in reading.options.views:
        with reading.noting_problems():
            table, taken = _taken(f"--views: the view {name!r}", patterns, headers)
            _check_apart(name, taken, groups[table], headers[table])
            groups[table][name] = taken
    parts: dict[str, View] = {}
    for table, own in groups.items():
        made = _parts(reading, table, views[table], own, headers[table]) if own else {}
        for name, part in (made or {table: views[table]}).items():
            if parts.setdefault(name, part) is not part:
                reading.problem("--views", f"a table is called {name!r} too. Choose another name.")
    return parts


def _parts(
    reading: Reading, table: str, view: View, groups: dict[str, list[int]], header: Header
) -> dict[str, View]:
    names = header.feature_names()
    owners = {names[column]: name for name, taken in groups.items() for column in taken}
    reading.found.columns[:] = [
        replace(column, view=owners.get(column.name)) if column.table == table else column
        for column in reading.found.columns
    ]
    if rest := _others(view, [column for taken in groups.values() for column in taken]):
        said = f"{counted(len(rest), 'column')} that no group takes"
        if table in groups:
            reading.problem("--views", f"the name {table!r} is needed for {said}. Choose another.")
        listed = some(names[column] for column in rest)
        reading.found.notes.append(f"The view {table} keeps {said}: {listed}.")
        groups = {**groups, table: rest}
    return {name: view_of_columns(view, taken, names) for name, taken in groups.items()}


def _headers(reading: Reading, views: Mapping[str, View]) -> dict[str, Header]:
    """Of the views that have features, which a kernel has not."""
    return {
        name: reading.found.headers.get(name) or Header(titles(view), range(view.values.shape[1]))
        for name, view in views.items()
        if view.similarity != "precomputed"
    }


def _others(view: View, taken: Sequence[int]) -> list[int]:
    return sorted(set(range(view.values.shape[1])) - set(taken))


def _taken(
    subject: str, patterns: Sequence[str], headers: Mapping[str, Header]
) -> tuple[str, list[int]]:
    """The one table that some patterns mean, and its features that they take."""
    found: dict[str, set[int]] = {}
    for pattern in patterns:
        own = {table: _features(pattern, table, header) for table, header in headers.items()}
        if not any(own.values()):
            raise WorkbenchError(f"{subject} names {pattern!r}, {_why_none(pattern, headers)}")
        for table in filter(own.get, own):
            found.setdefault(table, set()).update(own[table])
    if len(found) > 1:
        raise WorkbenchError(
            f"{subject} takes columns of several tables: {some(found)}. Keep to one, and name it "
            f"as in {next(iter(found))}:{patterns[0]}."
        )
    ((table, taken),) = found.items()
    return table, sorted(taken)


def _features(pattern: str, table: str, header: Header) -> list[int]:
    places = set(matching_in(pattern, table, header.names))
    return [column for column, place in enumerate(header.features) if place in places]


def _why_none(pattern: str, headers: Mapping[str, Header]) -> str:
    if not headers:
        return "but there are no features. A kernel has no columns to choose from."
    for table, header in headers.items():
        if places := matching_in(pattern, table, header.names):
            return f"which takes no feature, only {some(header.names[n] for n in places)}."
    names = [name for header in headers.values() for name in header.names[:5_000]]
    is_named = not any(each.isdecimal() for each in pattern.split(":"))
    close = get_close_matches(pattern, names, 1) if is_named else []
    known = (f"{t} has {len(h.names):,}: {some(h.names, 4)}" for t, h in headers.items())
    hint = (
        f"Did you mean {close[0]!r}?" if close else "Columns count from 1, and ranges run forwards."
    )
    return f"which fits no column. {hint} The table {'; '.join(list(known)[:3])}."


def _check_apart(
    name: str, taken: list[int], others: Mapping[str, list[int]], header: Header
) -> None:
    for other, own in others.items():
        if shared := sorted(set(taken) & set(own)):
            raise WorkbenchError(
                f"--views: {other!r} and {name!r} both take "
                f"{some(header.names[header.features[n]] for n in shared)}. "
                "A column can be in one view only."
            )

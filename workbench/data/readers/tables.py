"""A folder of tables, one for each view, with the labels in at least one of them."""

from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.data.dataset import Task, ViewSet
from workbench.data.names import some
from workbench.data.pairing.search import files_below
from workbench.data.reading import Reading
from workbench.data.tables.arranging import arranged
from workbench.data.tables.files import CSV_SUFFIXES, read_sheets, table_files, unread_tables
from workbench.data.tables.identifiers import shared_identifiers
from workbench.data.tables.joining import join
from workbench.data.tables.labels import addressed, inferred_label_columns, label_columns
from workbench.data.tables.roles import table_of
from workbench.data.views import ROLES, view_set

LAYOUT = "tables (CSV, Excel or Parquet)"
TASK: Task = "classify"


def recognise(reading: Reading, folder: Path) -> bool:
    """Whether there are several tables, or one with no folders or images beside it."""
    plain, files = reading.files(folder, CSV_SUFFIXES), table_files(reading, folder)
    if len(plain) > 1 or (files and reading.options.layout is not None):
        return True
    # One table beside folders or photographs is more likely a note about them.
    if not files or reading.images(folder) or (len(files) == 1 and reading.folders(folder)):
        return False
    has_archive = bool(reading.files(folder, {".npz", ".mat"}))
    return (bool(plain) or not has_archive) and not files_below(reading, folder, reading.PICTURES)


def read(reading: Reading, folder: Path) -> ViewSet:
    """One view for each table, with the rows of all in one order."""
    files = table_files(reading, folder)
    if unread := some(path.name for path in unread_tables(reading, folder)):
        reading.warnings.append(f"To have these read as tables, end their names in .csv: {unread}.")
    plain = [
        path for path in files if path.suffix.lower() in CSV_SUFFIXES and path.parent == folder
    ]
    if plain and plain != files and (alone := _attempt(reading, folder, plain)):
        # A workbook beside complete CSV files may be their source, or a page of notes.
        together = _attempt(reading, folder, files)
        if together is None or _repeats_columns(together, alone):
            others = some(path.name for path in files if path not in plain)
            reading.warnings.append(
                f"These add no view to the CSV files, and are not used: {others}."
            )
            files = plain
    return _read(reading, folder, files)


def _attempt(reading: Reading, folder: Path, files: list[Path]) -> ViewSet | None:
    trial = Reading(reading.name, reading.options)
    with trial.noting_problems():
        dataset = _read(trial, folder, files)
    return None if trial.problems else dataset


def _repeats_columns(together: ViewSet, alone: ViewSet) -> bool:
    known = {column.tobytes() for view in alone.views.values() for column in view.values.T.round(6)}
    added = (view for name, view in together.views.items() if name not in alone.views)
    return any(
        all(column.tobytes() in known for column in view.values.T.round(6)) for view in added
    )


def _read(reading: Reading, folder: Path, files: list[Path]) -> ViewSet:
    options = reading.options
    roles = ROLES | (
        {"labels": (options.label_column.strip().lower(),)} if options.label_column else {}
    )
    known = {name for names in roles.values() for name in names}
    sheets, sides = arranged(reading, read_sheets(reading, folder, files, known))
    labels = label_columns(options, sheets)
    if not labels and reading.problems:  # the labels may be in a table that is already reported
        raise _last_problem(reading)
    for key, _ in options.columns:
        if all(addressed(key, name, sheet) is None for name, sheet in sheets.items()):
            reading.problem(folder, f"no table has the column {key!r}, which --columns names.")
    labels = labels or inferred_label_columns(reading, folder, sheets)
    shared = {} if options.as_first_release else shared_identifiers(sheets)
    tables = {}
    for name, sheet in sheets.items():
        with reading.noting_problems():
            tables[name] = table_of(reading, name, sheet, labels.get(name), shared.get(name, ()))
    if labels.keys().isdisjoint(tables):
        raise _last_problem(reading)
    joined = join(reading, tables, sides)
    if not joined.views and reading.problems:
        raise _last_problem(reading)
    return view_set(reading, "tables", joined.views, **joined.described)


def _last_problem(reading: Reading) -> WorkbenchError:
    """A problem that is already noted, taken back to end the reading with."""
    problem = reading.problems.pop()
    return (
        reading.question
        if reading.question and str(reading.question) == problem
        else WorkbenchError(problem)
    )

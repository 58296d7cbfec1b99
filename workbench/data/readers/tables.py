"""A folder of tables, one for each view, with the labels in at least one of them."""

from pathlib import Path

import numpy as np

from workbench.base.errors import WorkbenchError
from workbench.data.dataset import Task, View, ViewSet
from workbench.data.names import some, words
from workbench.data.pairing.search import files_below
from workbench.data.reading import Reading
from workbench.data.tables.arranging import arranged
from workbench.data.tables.files import (
    CSV_SUFFIXES,
    TEXT_SUFFIXES,
    read_sheets,
    table_files,
    unread_tables,
)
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
    if plain and not reading.folders(folder):
        return True
    # So are text files and workbooks that lie anywhere near photographs.
    around = folder if folder.is_file() else reading.found.named_folder or folder
    has_archive = bool(reading.files(folder, {".npz", ".mat"}))
    return not has_archive and not files_below(reading, around, reading.PICTURES)


def read(reading: Reading, folder: Path) -> ViewSet:
    """One view for each table, with the rows of all in one order."""
    files = table_files(reading, folder)
    if unread := some(path.name for path in unread_tables(reading, folder)):
        reading.warnings.append(f"To have these read as tables, end their names in .csv: {unread}.")
    plain = [path for path in reading.files(folder, CSV_SUFFIXES) if path in files]
    alone, _ = _attempt(reading, folder, plain) if plain and plain != files else (None, "")
    if alone and all(len(v.categories) == v.values.shape[1] for v in alone.views.values()):
        alone = None  # the labels with a few words on each item, and the features are elsewhere
    # Beside complete CSV files, a workbook may be their source, and a text file a result.
    for path in [path for path in files if alone and path not in plain]:
        if path.suffix.lower() in TEXT_SUFFIXES:
            cause = "To have it read as a view, end its name in .csv."
        else:
            together, cause = _attempt(reading, folder, [*plain, path])
            if alone and together and _repeats_columns(together, alone):
                cause = "Its columns are in the CSV files too."
        if cause:
            reading.warnings.append(f"{path.name} is not used. {cause}")
            files.remove(path)
    return _read(reading, folder, files)


def _attempt(reading: Reading, folder: Path, files: list[Path]) -> tuple[ViewSet | None, str]:
    """The data set of some files, or else what is wrong with them."""
    trial = Reading(reading.name, reading.options)
    with trial.noting_problems():
        dataset = _read(trial, folder, files)
    return (None, trial.problems[0]) if trial.problems else (dataset, "")


def _repeats_columns(together: ViewSet, alone: ViewSet) -> bool:
    """Whether an added view has mostly the others' values, or all the names of one's columns."""
    known = {column for view in alone.views.values() for column in _contents(view)}
    named = [{c for c in view.columns if not c[-1:].isdigit()} for view in alone.views.values()]
    for view in (view for name, view in together.views.items() if name not in alone.views):
        shared = sum(column in known for column in _contents(view))
        if 2 * shared > view.values.shape[1] or any(n and n <= {*view.columns} for n in named):
            return True
    return False


def _contents(view: View) -> list[int]:
    """A hash of each dense column. A sparse file is no copy of a CSV file."""
    if not isinstance(view.values, np.ndarray):
        return []
    return [hash(column.round(6).tobytes()) for column in view.values.T]


def _read(reading: Reading, folder: Path, files: list[Path]) -> ViewSet:
    options = reading.options
    roles = ROLES | (
        {"labels": (options.label_column.strip().lower(),)} if options.label_column else {}
    )
    known = {name for names in roles.values() for name in names}
    # Kaggle's example of an answer has made-up labels.
    examples = [path for path in files if "submission" in words(path.stem)] * (len(files) > 2)
    reading.warnings += [
        f"{path.name} is not used, as its labels are made up." for path in examples
    ]
    files = [path for path in files if path not in examples]
    sheets, sides = arranged(reading, read_sheets(reading, folder, files, known))
    labels = label_columns(options, sheets)
    if not labels and reading.problems:  # the labels may be in a table that is already reported
        raise _last_problem(reading)
    for key, _ in options.columns:
        if all(addressed(key, name, sheet) is None for name, sheet in sheets.items()):
            reading.problem(folder, f"no table has the column {key!r}, which --columns names.")
    labels = labels or inferred_label_columns(reading, folder, sheets)
    shared = {} if options.as_first_release else shared_identifiers(sheets, labels)
    tables = {}
    for name in list(sheets):
        with reading.noting_problems():
            own = labels.get(name), shared.get(name, ())
            tables[name] = table_of(reading, name, sheets.pop(name), *own)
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

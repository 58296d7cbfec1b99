"""A saved run applied to files, with the outputs that `write_outputs` gives for a test split."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.base.errors import WorkbenchError
from workbench.base.output.folder import claim
from workbench.base.output.kinds import PREDICTIONS
from workbench.base.progress import Progress, silent
from workbench.base.text import spreadsheet_csv
from workbench.base.threads import parallel_map
from workbench.data import read_image
from workbench.data.names import plain, repeated
from workbench.data.options import DEFAULT_OPTIONS
from workbench.data.reading import Reading
from workbench.persistence.outputs import coco_results, write_classes, write_json, write_label_map
from workbench.persistence.saved.run import SavedRun


def predict_files(
    run: SavedRun, paths: Sequence[Path], out: Path, progress: Progress = silent
) -> tuple[int, list[str]]:
    """Label image files, and those in and below folders.

    Parameters
    ----------
    run : SavedRun
        One that was trained on photographs.
    paths : sequence of Path
        Files and folders.
    out : Path
        A folder that is new, empty or an earlier output. If nothing is labelled it is left alone.
    progress : callable, optional
        Called with a stage's name and the fraction done.

    Returns
    -------
    count : int
        How many were labelled.
    problems : list of str
        One for each that wasn't.

    Raises
    ------
    WorkbenchError
        Before any labelling, if a file in `out` is at risk.
    """
    if not run.takes_photographs:
        raise WorkbenchError(
            "This run was trained on tables, not photographs. In Python, pass new rows to "
            "load_run(folder).predict."
        )
    run.describers()  # fail once, not for every file
    reading = Reading("The photographs", DEFAULT_OPTIONS)
    files = _files(reading, paths, out.expanduser())
    with claim(out, PREDICTIONS, reads=files) as output, output.writing() as made:
        problems = _label_all(run, _output_names(files), made, progress)
    return len(files) - len(problems), reading.problems + problems


def _label_all(run: SavedRun, names: dict[Path, str], out: Path, progress: Progress) -> list[str]:
    """Returns a problem for each file that can't be read."""

    def label(named: tuple[Path, str]) -> list[dict[str, Any]] | str:
        path, name = named
        try:
            image = read_image(path)
        except WorkbenchError as error:
            return str(error)
        if run.task == "classify":
            shares = run.predict_proba(image).iloc[0]
            verdict = {"predicted": shares.idxmax(), "confidence": shares.max()}
            return [{"item": plain(str(path)), "label": ""} | verdict]
        scene = run.label_scene(image)
        write_label_map(out / "labels" / f"{name}.png", scene.labels, run.classes)
        return coco_results(scene.detections, [name])

    outcomes = parallel_map(label, list(names.items()), progress, "Labelling")
    found = zip(names, outcomes, strict=True)
    if labelled := {path: rows for path, rows in found if not isinstance(rows, str)}:
        rows = [row for each in labelled.values() for row in each]
        _write(run, rows, {path: names[path] for path in labelled}, out)
    return [each for each in outcomes if isinstance(each, str)]


def _write(run: SavedRun, rows: list[dict[str, Any]], names: dict[Path, str], out: Path) -> None:
    write_classes(out, run.classes)
    if run.task == "classify":
        table = spreadsheet_csv(pd.DataFrame(rows), index=False)
        (out / "predictions.csv").write_bytes(table.encode())
    else:
        write_json(out / "detections.json", rows)
        write_json(out / "images.json", {name: plain(str(path)) for path, name in names.items()})


def _files(reading: Reading, paths: Sequence[Path], out: Path) -> list[Path]:
    """Each file once. Label maps from an earlier call are not photographs."""
    maps = (out / "labels").resolve()
    found: dict[str, Path] = {}
    for path in paths:
        files = reading.images(path, deep=True) if path.is_dir() else [path]
        if not files:
            reading.problem(path, "the folder holds no images.")
        for file in files:
            if file.parent.resolve() != maps:
                found.setdefault(os.path.abspath(file), file)  # noqa: PTH100  (links keep their names)
            elif file == path or path.resolve() == maps:
                raise WorkbenchError(f"{file} would be overwritten. Choose another --out.")
    return list(found.values())


def _output_names(files: Sequence[Path]) -> dict[Path, str]:
    """Stems, numbered where they repeat, also on a disk that ignores case."""
    stems = [plain(file.stem) for file in files]
    taken = {stem.casefold() for stem in stems}
    shared = set(repeated(stem.casefold() for stem in stems))
    names = {}
    for file, stem in zip(files, stems, strict=True):
        name, number = stem, 0
        while stem.casefold() in shared and name.casefold() in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        names[file] = name
    return names

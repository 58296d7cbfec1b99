"""Recognising an output that has no record, as those of the first release have none.

A file counts as ours if it has our form, lies beside the file that we write last, and is no
newer than that. That file in turn must be no newer than the one written just before it. Whatever
can't be shown to be ours is the user's.
"""

import csv
import html
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from workbench.base.output.kinds import TABLES, matches
from workbench.base.palette import are_class_colours

_SLACK_SECONDS = 10  # a copy of a folder gets its times in any order
_UNREADABLE = (OSError, ValueError, TypeError, LookupError, AttributeError, csv.Error)

Tests = dict[str, Callable[[Path], object]]
"""A test of the content for each pattern of names. The first two are written last, together."""


def recognised(folder: Path, names: list[str]) -> set[str]:
    """The files that can be shown to be an output of ours.

    Parameters
    ----------
    folder : Path
        A folder without a record.
    names : list of str
        Its entries.

    Returns
    -------
    set of str
        Some of `names`.
    """
    return {name for tests in _OUTPUTS for name in _files_that_pass(folder, names, tests)}


def _files_that_pass(folder: Path, names: list[str], tests: Tests) -> Iterator[str]:
    last_pair = "|".join(list(tests)[:2])
    times = {name: (folder / name).lstat().st_mtime for name in names if matches(last_pair, name)}
    latest, found = min(times.values(), default=0) + _SLACK_SECONDS, False
    for pattern, test in tests.items():
        for name in filter(partial(matches, pattern), names):
            path = folder / name
            with suppress(*_UNREADABLE):
                if path.is_file() and path.stat().st_mtime <= latest and test(path):
                    found = True
                    yield name
        if not found:
            return


def _text(path: Path) -> str:
    return path.read_text("utf-8")


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def _has_header(pattern: str, path: Path) -> bool:
    header, *rows = _rows(path)
    return matches(pattern, ",".join(header)) and all(len(row) == len(header) for row in rows)


def _is_metrics(path: Path) -> bool:
    return list(_json(path))[-5:] == ["seconds", "gap", "split", "settings", "warnings"]


def _is_detections(path: Path) -> bool:
    return all(list(each) == ["image_id", "category_id", "bbox", "score"] for each in _json(path))


def _is_coco_results(path: Path) -> bool:
    keys = ["image_id", "category_id", "bbox", "score", "segmentation"]
    return all(list(each) == keys for each in _json(path))


def _is_coco_truth(path: Path) -> bool:
    return _json(path)["info"]["description"].startswith("The test photographs of ")


def _is_image_list(path: Path) -> bool:
    is_list = all(isinstance(each, str) for each in _json(path).values())
    return is_list and any(map(_is_label_map, path.parent.glob("labels/*.png")))


def _is_label_map(path: Path) -> bool:
    count = len(_text(path.parent.parent / "classes.txt").splitlines())
    with Image.open(path) as image:
        palette = np.reshape(image.getpalette() or (), (256, 3))
    return count > 0 and are_class_colours(palette[:count]) and not palette[count:].any()


def _is_class_list(path: Path) -> bool:
    maps = list(path.parent.glob("labels/*.png"))
    return not maps or any(map(_is_label_map, maps))


def _is_unlabelled_table(path: Path) -> bool:
    header, *rows = _rows(path)
    is_ours = header == ["item", "label", "predicted", "confidence"]
    return is_ours and not any(row[1] for row in rows)


def _is_report(heading: str, path: Path) -> bool:
    page = _text(path)
    footer = re.search(r"<footer[^>]*>Workbench \S+</footer></body></html>\n\Z", page[-200:])
    return footer is not None and heading in page


def _is_script(path: Path) -> bool:
    return f"<pre>{html.escape(_text(path))}</pre>" in _text(path.with_name("report.html"))


def _is_table(path: Path) -> bool:
    """The CSV and the LaTeX still have the same rows and columns."""
    rows, latex = _rows(path.with_suffix(".csv")), _text(path.with_suffix(".tex"))
    form = rf"\\begin\{{tabular\}}\{{[lr]{{{len(rows[0])}}}\}}\n.*\\end\{{tabular\}}\n?"
    return matches(form, latex) and latex.count("\\\\\n") == len(rows)


_SCENES: Tests = {r"detections\.json": _is_detections, r"labels/.*\.png": _is_label_map}
_COCO: Tests = {r"coco/results\.json": _is_coco_results, r"coco/instances\.json": _is_coco_truth}
_CLASSES: Tests = {r"classes\.txt": _is_class_list}
_OUTPUTS: tuple[Tests, ...] = (
    {
        r"run\.json": lambda path: _json(path)["kind"] == "mkl-workbench run",
        r"model-.*": lambda path: _json(path.with_name("run.json"))["model_file"] == path.name,
    },
    {
        r"metrics\.json": _is_metrics,
        r"predictions\.csv": partial(_has_header, "item,label,predicted"),
        **_CLASSES,
    },
    {r"metrics\.json": _is_metrics, **_SCENES, **_CLASSES, **_COCO},
    {r"images\.json": _is_image_list, **_SCENES, **_CLASSES},
    {r"predictions\.csv": _is_unlabelled_table, **_CLASSES},
    {
        r"report\.html": partial(_is_report, "<h2>In Python</h2>"),
        r"script\.py": _is_script,
        rf"({TABLES})\.(csv|tex)": _is_table,
    },
    {
        r"report\.html": partial(_is_report, "experiments, rerun</h1>"),
        r"scores\.csv": partial(_has_header, "experiment,part,data,row,.*,precision(,chosen)?"),
        r"claims\.csv": partial(_has_header, "experiment,part,data,claim,.*,verdict"),
    },
    {r"sweep\.csv": partial(_has_header, "data,kernels,model,n_train,seed,.*seconds,error,run")},
)

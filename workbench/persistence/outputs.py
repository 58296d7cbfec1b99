"""A result as the files that outside scripts read."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.output.folder import Output, claim
from workbench.base.output.kinds import SCORES
from workbench.base.palette import class_colours
from workbench.base.text import spreadsheet_csv
from workbench.base.threads import parallel_map
from workbench.persistence.coco import coco_files
from workbench.persistence.saved.storage import run_files, run_key, run_key_in
from workbench.scoring.bootstrap import Interval, intervals
from workbench.study.localize.objects import Detections
from workbench.study.results import ClassifyResult, LocalizeResult, Result

NO_CLASS = 255
WIDE_NO_CLASS = 65_535


def write_outputs(result: Result, folder: str | Path) -> None:
    """Write `classes.txt`, the task's predictions and `metrics.json`. See docs/outputs.md.

    Parameters
    ----------
    result : Result
        A finished run.
    folder : str or Path
        One that is new, empty or an earlier output, which is replaced. What `save_run` put there
        stays if it is this same run.

    Raises
    ------
    WorkbenchError
        If a file in the folder is at risk, or the disk refuses. Nothing has changed then.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from workbench import Study
    >>> from workbench.persistence.outputs import write_outputs
    >>> with TemporaryDirectory() as folder:
    ...     write_outputs(Study("digits").run(), folder)
    ...     Path(folder, "predictions.csv").read_text().splitlines()[:2]
    ['item,label,predicted', 'digit-0000,0,0']
    """
    with (
        claim(folder, SCORES, run_key(result), result.study.inputs, run_key_in) as output,
        output.writing() as made,
    ):
        _write_result(result, made)


def write_run(result: Result, output: Output) -> None:
    """Write what `save_run` and `write_outputs` do, as one output.

    Parameters
    ----------
    result : Result
        A finished run.
    output : Output
        A folder that was claimed for `RUN`.
    """
    output.subject = run_key(result)
    with output.writing() as made:
        for name, content in run_files(result).items():
            (made / name).write_bytes(content)
        _write_result(result, made)


def _write_result(result: Result, folder: Path) -> None:
    write_classes(folder, result.dataset.classes)
    if isinstance(result, ClassifyResult):
        table = result.predictions()[["item", "label", "predicted"]]
        (folder / "predictions.csv").write_bytes(spreadsheet_csv(table, index=False).encode())
    if isinstance(result, LocalizeResult):
        _write_scenes(result, folder)
    metrics = {name: _number(value) for name, value in result.metrics.items()}
    path = result.model.convergence
    details = {
        "seconds": result.seconds,
        "gap": path and path.gap,
        "split": result.samples.split.note,
        "settings": asdict(result.settings),
        "warnings": result.warnings,
    } | ({"caveats": result.caveats} if result.caveats else {})
    write_json(folder / "metrics.json", metrics | _breakdown(result) | details)


def _breakdown(result: Result) -> dict[str, Any]:
    """Each score's 95% interval, and each class's scores with theirs."""
    if result.scorecard is None:
        return {}
    found, scored = intervals(result.scorecard), result.metrics

    def by_name(interval: Interval) -> dict[str, Any]:
        rows = zip(result.classes, interval.value, interval.low, interval.high, strict=True)
        keys = "score", "low", "high"
        return {name: dict(zip(keys, map(_number, row), strict=True)) for name, *row in rows}

    return {
        "intervals": {
            name: {"low": _number(each.low), "high": _number(each.high)}
            for name, each in found.overall.items()
            if name in scored
        },
        "by_class": {
            name: by_name(each) for name, each in found.by_class.items() if name in scored
        },
    }


def _number(value: float | Array) -> float | None:
    return None if math.isnan(value) else float(value)


def write_classes(folder: Path, classes: Sequence[str]) -> None:
    """Write `classes.txt`, with one name on each line."""
    (folder / "classes.txt").write_text("".join(f"{name}\n" for name in classes), "utf-8")


def write_json(path: Path, content: Mapping[str, Any] | Sequence[Any]) -> None:
    """Write indented JSON in UTF-8."""
    path.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", "utf-8")


def write_label_map(path: Path, labels: Array, classes: Sequence[str]) -> None:
    """Write a palette PNG or, for more than 255 classes, a 16-bit grey one.

    Parameters
    ----------
    path : Path
        A file that doesn't exist yet.
    labels : ndarray of shape (height, width)
        Class indices. One past the classes, which is to say background, becomes `NO_CLASS`, or
        `WIDE_NO_CLASS` in 16 bits.
    classes : sequence of str
        Their names, which decide the colours.
    """
    n_classes = len(classes)
    none = np.uint8(NO_CLASS) if n_classes <= NO_CLASS else np.uint16(WIDE_NO_CLASS)
    image = Image.fromarray(np.where(labels < n_classes, labels.astype(none.dtype), none))
    if n_classes <= NO_CLASS:
        image.putpalette(class_colours(classes).tobytes().ljust(3 * 256, b"\0"))
    path.parent.mkdir(exist_ok=True)
    with path.open("xb") as file:  # on a disk that ignores case, two names may be one file
        image.save(file, "PNG")


def coco_results(found: Detections, image_names: Sequence[str]) -> list[dict[str, Any]]:
    """Detections as records of `image_id`, `category_id`, `bbox` and `score`, as COCO has them."""
    columns = (each.tolist() for each in (found.images, found.labels, found.boxes, found.scores))
    return [
        {"image_id": image_names[image], "category_id": label, "bbox": box, "score": score}
        for image, label, box, score in zip(*columns, strict=True)
    ]


def _write_scenes(result: LocalizeResult, folder: Path) -> None:
    if result.label_map is None or result.detections is None:
        raise WorkbenchError("A provisional result has no predictions to write.")
    samples, labels = result.samples, result.label_map.labels
    photos = samples.split.test.tolist()
    names = [samples.dataset.photos[photo].name for photo in photos]
    segmentations = [samples.segmentations[photo] for photo in photos]
    by_photo = np.split(labels, np.cumsum([len(each.areas) for each in segmentations])[:-1])

    def write(place: int) -> None:
        full = segmentations[place].full_size(by_photo[place])
        write_label_map(folder / "labels" / f"{names[place]}.png", full, samples.dataset.classes)

    parallel_map(write, range(len(photos)))
    write_json(folder / "detections.json", coco_results(result.detections, names))
    files = coco_files(samples, result.detections)
    (folder / "coco").mkdir()
    for name, content in vars(files).items():  # in ASCII, as pycocotools opens it in any encoding
        (folder / "coco" / f"{name}.json").write_text(json.dumps(content) + "\n", "utf-8")

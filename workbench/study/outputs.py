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
from workbench.base.palette import class_colours
from workbench.base.text import spreadsheet_csv
from workbench.base.threads import parallel_map
from workbench.study.localize.objects import Detections
from workbench.study.results import ClassifyResult, LocalizeResult, Result

NO_CLASS = 255


def write_outputs(result: Result, folder: str | Path) -> None:
    """`classes.txt`, the task's predictions, and last of all `metrics.json`."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "metrics.json").unlink(missing_ok=True)
    write_classes(folder, result.dataset.classes)
    if isinstance(result, ClassifyResult):
        table = result.predictions()[["item", "label", "predicted"]]
        (folder / "predictions.csv").write_bytes(spreadsheet_csv(table, index=False).encode())
    if isinstance(result, LocalizeResult):
        _write_scenes(result, folder)
    metrics = {name: None if math.isnan(value) else value for name, value in result.metrics.items()}
    path = result.model.convergence
    details = {
        "seconds": result.seconds,
        "gap": path and path.gap,
        "split": result.source.split.note,
        "settings": asdict(result.settings),
        "warnings": result.warnings,
    }
    write_json(folder / "metrics.json", metrics | details)


def write_classes(folder: Path, classes: Sequence[str]) -> None:
    (folder / "classes.txt").write_text("".join(f"{name}\n" for name in classes), "utf-8")


def write_json(path: Path, content: Mapping[str, Any] | Sequence[Any]) -> None:
    path.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", "utf-8")


def write_label_map(path: Path, labels: Array, classes: Sequence[str]) -> None:
    """A palette PNG. An index past the classes, which is to say background, becomes NO_CLASS."""
    n_classes = len(classes)
    if n_classes > NO_CLASS:
        raise WorkbenchError(f"A palette PNG holds {NO_CLASS} classes, and there are {n_classes}.")
    palette = np.zeros((256, 3), np.uint8)
    palette[:n_classes] = class_colours(classes)
    image = Image.fromarray(np.where(labels < n_classes, labels, NO_CLASS).astype(np.uint8))
    image.putpalette(palette.tobytes())
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path)


def coco_results(found: Detections, image_names: Sequence[str]) -> list[dict[str, Any]]:
    columns = (each.tolist() for each in (found.images, found.labels, found.boxes, found.scores))
    return [
        {"image_id": image_names[image], "category_id": label, "bbox": box, "score": score}
        for image, label, box, score in zip(*columns, strict=True)
    ]


def _write_scenes(result: LocalizeResult, folder: Path) -> None:
    if result.label_map is None or result.detections is None:
        raise WorkbenchError("A provisional result has no predictions to write.")
    source, labels = result.source, result.label_map.labels
    photos = source.split.test.tolist()
    names = [source.dataset.photos[photo].name for photo in photos]
    outlines = [source.outlines[photo] for photo in photos]
    by_photo = np.split(labels, np.cumsum([len(each.areas) for each in outlines])[:-1])

    def write(place: int) -> None:
        full = outlines[place].full_size(by_photo[place])
        write_label_map(folder / "labels" / f"{names[place]}.png", full, source.dataset.classes)

    parallel_map(write, range(len(photos)))
    write_json(folder / "detections.json", coco_results(result.detections, names))

"""A project's labels as files that other tools read: masks and COCO, or a table."""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.output.kinds import MODEL_MADE
from workbench.base.progress import Progress
from workbench.base.text import spreadsheet_csv
from workbench.data.dataset import BACKGROUND, VOID, ImageSet, Scene, SceneSet, Truth, ViewSet
from workbench.data.fingerprints import HashedContent
from workbench.data.images import JPEG_SUFFIXES, upright_shape
from workbench.data.masks import distinct
from workbench.data.options import DEFAULT_OPTIONS
from workbench.persistence.outputs import NO_CLASS, WIDE_NO_CLASS, write_label_map
from workbench.persistence.projects.class_list import class_list_text
from workbench.persistence.projects.coco import coco_document, coco_records

_MODEL_LABELLED = (
    "These labels are model-labelled: a model predicted every pixel that had no label. Scores on "
    "them measure agreement with that model, and not with the truth."
)


def write_labels(folder: Path, edited: ImageSet | ViewSet, source: ImageSet | ViewSet) -> None:
    """Write `labels.csv`, with a row for every item."""
    now, before = (np.array(each.classes, object)[each.labels] for each in (edited, source))
    table = pd.DataFrame({"item": edited.item_names, "label": now, "original_label": before})
    (folder / "labels.csv").write_bytes(spreadsheet_csv(table, index=False).encode())


@dataclass(frozen=True)
class SceneExport:
    """Photographs with their masks. `predict` labels their VOID pixels, given a position."""

    dataset: SceneSet
    predict: Callable[[int], Array] | None = None

    def write(self, folder: Path, progress: Progress) -> None:
        """Write `images/`, `masks/`, `classes.txt`, `coco/instances.json` and any given split."""
        dataset, records, values = self.dataset, [], set()
        names = (*dataset.classes, *["background"] * dataset.has_background)
        void = NO_CLASS if len(names) <= NO_CLASS else WIDE_NO_CLASS
        for inner in ("images", "coco"):
            (folder / inner).mkdir()
        for photo, scene in enumerate(dataset.photos):
            progress("Exporting", photo / len(dataset))
            truth = self._truth(photo)
            mask = np.where(truth.labels == BACKGROUND, len(dataset.classes), truth.labels)
            mask = np.where((mask == VOID) | truth.boxes_only, np.int32(void), mask)
            write_label_map(folder / "masks" / f"{scene.name}.png", mask, names)
            values.update(distinct(mask).tolist())
            records.append(coco_records(truth, photo + 1, _write_image(folder / "images", scene)))
        about = f"The labels of {dataset.name}." + f" {_MODEL_LABELLED}" * bool(self.predict)
        document = coco_document(about, dataset.classes, dataset.has_background, records)
        texts = {
            "classes.txt": class_list_text(names, void, sorted(values)),
            "coco/instances.json": f"{json.dumps(document)}\n",  # in ASCII, for any encoding
        }
        texts |= {MODEL_MADE: f"{_MODEL_LABELLED}\n"} if self.predict else {}
        if split := dataset.given_split:
            for side, photos in zip(("train", "val", "test"), vars(split).values(), strict=True):
                if len(photos):
                    texts[f"{side}.txt"] = "".join(f"{dataset.photos[n].name}\n" for n in photos)
        for name, text in texts.items():
            (folder / name).write_bytes(text.encode())

    def _truth(self, photo: int) -> Truth:
        scene, n_classes = self.dataset.photos[photo], len(self.dataset.classes)
        truth = scene.truth()
        if self.predict is None:
            return truth
        found, most = np.asarray(self.predict(photo)), n_classes - 1 + self.dataset.has_background
        least = BACKGROUND if self.dataset.has_background else VOID
        is_sound = found.shape == truth.labels.shape and found.dtype.kind in "iu"
        if not is_sound or found.min() < least or found.max() > most:
            raise WorkbenchError(
                f"The prediction for {scene.name} must have the shape {truth.labels.shape}, and "
                f"hold classes from 0 to {most}."
            )
        labels = np.where(found == n_classes, np.int16(BACKGROUND), found.astype(np.int16))
        if truth.boxes_only:
            return Truth(labels, ())
        # Strokes are no objects of their own, once the regions around them are labelled.
        objects = truth.objects if self.dataset.format != "project" else ()
        return Truth(np.where(truth.labels == VOID, labels, truth.labels), objects)


def _write_image(folder: Path, scene: Scene) -> str:
    """A photograph that EXIF turns is written upright, since tools disagree on that tag."""
    file = scene.file
    if file is not None and file.suffix.lower() in (*JPEG_SUFFIXES, ".png"):
        copy = folder / f"{scene.name}{file.suffix.lower()}"
        with suppress(WorkbenchError):  # reading it will say what is wrong
            is_same = HashedContent(file).fingerprint == scene.pixel_fingerprint
            if is_same and upright_shape(file, DEFAULT_OPTIONS)[1] == 1:
                shutil.copyfile(file, copy)
                return copy.name
    Image.fromarray(scene.read()).save(folder / f"{scene.name}.png", compress_level=3)
    return f"{scene.name}.png"

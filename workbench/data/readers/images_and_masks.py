"""Photographs with a mask each, in `images/` and `masks/` or wherever else they lie.

Further masks, as in a folder `instances/`, may tell the objects apart, with one value for each.
"""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from workbench.data.assembly import scene_set
from workbench.data.class_list_forms import ClassList
from workbench.data.class_lists import class_lists, unread_lists
from workbench.data.dataset import BACKGROUND, VOID, Scene, SceneSet, Task, Truth
from workbench.data.images import JPEG_SUFFIXES
from workbench.data.mask_legend import make_legend
from workbench.data.mask_values import Legend
from workbench.data.masks import MaskSurvey, distinct, read_mask, relabel, survey_mask
from workbench.data.names import scene_names, some
from workbench.data.options import ReadOptions
from workbench.data.pairing.choosing import kinds_of
from workbench.data.pairing.folders import has_masks, masked_photos
from workbench.data.reading import Reading
from workbench.data.split_lists import scene_sides
from workbench.data.truths import connected_objects, masked_object, numbered_objects, size_mismatch
from workbench.data.typed_options import question

LAYOUT = "photographs with masks"
TASK: Task = "localize"

_MOST_FOLDERS_WITH_LISTS = 50


def recognise(reading: Reading, folder: Path) -> bool:
    """Whether there are photographs with masks to go with them."""
    return has_masks(reading, folder)


def read(reading: Reading, folder: Path) -> SceneSet:
    """Each photograph with the mask of its name."""
    photos, pairs = masked_photos(reading, folder)
    image_of = {mask: photo for photo, mask in pairs.masks.items()}
    for photo, mask in list(pairs.masks.items())[:1]:
        example = " has the mask ".join(os.path.relpath(path, folder) for path in (photo, mask))
        reading.found.notes.append(f"Files are paired by their names: {example}.")
    if pairs.instances:
        example = os.path.relpath(next(iter(pairs.instances.values())), folder)
        reading.found.notes.append(f"Maps such as {example} tell the objects apart.")
    surveys = reading.each(partial(survey_mask, options=reading.options), list(image_of))
    lists = class_lists(reading, folder, _places_for_lists(reading, folder, list(image_of)))
    if not reading.options.as_first_release:
        _refuse_blurred(reading, list(image_of), surveys, lists)
    legend = make_legend(reading, surveys, lists)
    if not lists and (unread := some(path.name for path in unread_lists(reading, folder))):
        reading.warnings.append(
            f"If one of these names the classes, give it as --classes: {unread}."
        )
    if len(legend.classes) == 1 and len(kinds := kinds_of(pairs.masks)) > 1:
        reading.warnings.append(
            f"The masks' names differ by {some(kinds)}, but their values don't, so they are one "
            "class. To tell them apart, paint each with a value of its own."
        )
    reading.enforce("classes", len(legend.classes))
    if surveys and not legend.classes:
        raise question(
            f"{folder}: every mask value counts as unlabelled or as background.",
            {"To make each a class": {"ignore_values": (), "background_values": ()}},
        )
    names = scene_names(photos)

    def scene(survey: MaskSurvey) -> Scene:
        image, mask = image_of[survey.path], survey.path
        labels = [legend.labels[code] for code in legend.codes(survey)]
        instances = pairs.instances.get(image)
        truth = partial(_truth, mask, instances, legend, reading.options)
        meaning = repr((labels, reading.options.values_as_instances))
        present = [label for label in labels if label >= 0]
        depends_on: list[Path | str] = [mask, meaning, *filter(None, [instances])]
        return reading.scene(image, mask, truth, depends_on, present, names[image])

    scenes = reading.each(scene, surveys)
    sides = scene_sides(reading, folder, names)
    has_background = BACKGROUND in legend.labels.values()
    return scene_set(reading, "images-and-masks", legend.classes, scenes, sides, has_background)


def _refuse_blurred(
    reading: Reading, masks: list[Path], surveys: list[MaskSurvey], lists: list[ClassList]
) -> None:
    """Each shade of a blurred edge would become a class."""
    if reading.options.threshold is not None or reading.options.values_as_instances:
        return
    choices = {"If white marks the one class": {"threshold": 128}}
    if masks and all(mask.suffix.lower() in JPEG_SUFFIXES for mask in masks):
        del reading.problems[-len(masks) :]  # one message says it for all
        cause = "JPEG blurs a mask's values, so these masks can be read only as black and white."
        raise question(f"{masks[0]}: {cause} For several classes, export them again.", choices)
    soft = [one.path for one in surveys if one.is_soft]
    has_many = any(len(each.names) > 2 for each in lists)
    if soft and not has_many and 2 * len(soft) >= sum(len(one.values) > 1 for one in surveys):
        raise question(f"{soft[0]}: the masks have soft edges, in shades of grey.", choices)


def _places_for_lists(reading: Reading, root: Path, masks: list[Path]) -> list[Path]:
    """The folders on the way to the masks, and then the others at the top."""
    folders = dict.fromkeys(mask.parent for mask in masks)
    above = (place for folder in folders for place in (*reversed(folder.parents), folder))
    places = [place for place in above if place in folders or place.is_relative_to(root)]
    return list(dict.fromkeys([*places, *reading.folders(root)]))[:_MOST_FOLDERS_WITH_LISTS]


def _truth(mask: Path, instances: Path | None, legend: Legend, options: ReadOptions) -> Truth:
    codes = legend.read(mask, options)
    labels = relabel(codes, legend.labels, VOID)
    if instances is not None:
        numbers = read_mask(instances, replace(options, threshold=None))[0]
        if numbers.shape != labels.shape:
            raise size_mismatch(instances, numbers.shape, mask, labels.shape)
        return Truth(labels, tuple(numbered_objects(labels, numbers)))
    if not options.values_as_instances:
        return Truth(labels, tuple(connected_objects(labels)))
    values = [code for code in distinct(codes).tolist() if legend.labels.get(code) == 0]
    objects = (masked_object(0, codes == code) for code in values)
    return Truth(labels, tuple(filter(None, objects)))

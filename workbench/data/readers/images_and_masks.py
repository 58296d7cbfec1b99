"""`images/` beside `masks/`, with a mask of the same name for each photograph.

A third folder, `instances/`, may tell the objects apart: its maps have one value for each.
"""

import re
from functools import partial
from pathlib import Path

from workbench.base.errors import OptionNeeded, WorkbenchError
from workbench.data.assembly import scene_set
from workbench.data.class_lists import class_list
from workbench.data.dataset import BACKGROUND, VOID, Scene, SceneSet, Task, Truth
from workbench.data.mask_legend import Legend, MaskSurvey, make_legend, survey_mask, unnamed_values
from workbench.data.masks import COLOURED, distinct, read_mask, read_mask_colours, relabel
from workbench.data.names import plain, scene_names, some
from workbench.data.options import ReadOptions
from workbench.data.reading import Reading
from workbench.data.split_lists import scene_sides, side_folders
from workbench.data.truths import connected_objects, masked_object, numbered_objects, size_mismatch

LAYOUT = "images/ with masks/"
TASK: Task = "localize"

_IMAGE_FOLDERS = ("images", "image", "imgs", "img", "jpegimages")
_MASK_FOLDERS = ("masks", "mask", "labels", "annotations", "groundtruth", "gt", "segmentationclass")
_INSTANCE_FOLDERS = ("instances", "instance", "segmentationobject")
_MASK_ENDING = re.compile(r"[_.-](mask|gt|labels?|seg|instances?)$", re.IGNORECASE)


def _folder_pairs(reading: Reading, folder: Path) -> list[tuple[Path, Path]]:
    pairs = []
    for parent in (folder, *side_folders(reading, folder)):
        images = reading.folder(parent, *_IMAGE_FOLDERS)
        masks = reading.folder(parent, *_MASK_FOLDERS)
        if images and masks and (masks.name.lower() == "masks" or reading.images(masks, deep=True)):
            pairs.append((images, masks))
    return pairs


def recognise(reading: Reading, folder: Path) -> bool:
    """Whether there is a folder of images with a folder of masks to go with it."""
    return bool(_folder_pairs(reading, folder))


def read(reading: Reading, folder: Path) -> SceneSet:
    """Each image with the mask of its name."""
    image_of: dict[Path, Path] = {}
    instances_of: dict[Path, Path] = {}
    for images, masks in _folder_pairs(reading, folder):
        image_of |= _match_masks(reading, images, masks)
        instances = reading.folder(masks.parent, *_INSTANCE_FOLDERS)
        if instances and not reading.options.ignore_instances:
            instances_of |= _match_instances(reading, images, instances)
    surveys = reading.each(partial(survey_mask, options=reading.options), list(image_of))
    legend = make_legend(reading, surveys, class_list(reading, folder))
    reading.enforce("classes", len(legend.classes))
    if surveys and not legend.classes:
        raise _no_class(folder, sorted({value for each in surveys for value in each.values}))
    pairs = _folder_pairs(reading, folder)
    names = scene_names([path for images, _ in pairs for path in reading.images(images, deep=True)])

    def scene(survey: MaskSurvey) -> Scene:
        if complaint := unnamed_values(survey, legend):
            raise WorkbenchError(f"{survey.path}: {complaint}")
        image, mask = image_of[survey.path], survey.path
        labels = [legend.labels[code] for code in legend.codes(survey)]
        instances = instances_of.get(image)
        truth = partial(_truth, mask, instances, legend, reading.options)
        meaning = repr((labels, reading.options.values_as_instances))
        present = [label for label in labels if label >= 0]
        depends_on: list[Path | str] = [mask, meaning, *filter(None, [instances])]
        return reading.scene(image, mask, truth, depends_on, present, names[image])

    scenes = reading.each(scene, surveys)
    sides = scene_sides(reading, folder, names)
    has_background = BACKGROUND in legend.labels.values()
    return scene_set(reading, "images-and-masks", legend.classes, scenes, sides, has_background)


def _no_class(folder: Path, values: list[int]) -> WorkbenchError:
    cause = f"{folder}: every mask value counts as unlabelled."
    if len(values) != 2 or values[1] >= COLOURED:
        return WorkbenchError(f"{cause} Name fewer values in the option ignore_values.")
    low, high = values
    backgrounds = {
        f"{high} marks the objects": (low,),
        f"{low} marks the objects": (high,),
        "Both are classes": (),
    }
    return OptionNeeded(
        f"{cause} The masks hold only {low} and {high}.",
        f"If {high} marks the objects, set the option ignore_values to an empty list, and "
        f"background_values to {low}.",
        {
            title: {"ignore_values": (), "background_values": background}
            for title, background in backgrounds.items()
        },
    )


def _by_relative_stem(reading: Reading, folder: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in reading.images(folder, deep=True):
        first = found.setdefault(plain(path.relative_to(folder).with_suffix("").as_posix()), path)
        if first != path:
            reading.problem(path, f"has the same name as {first.name}. Rename or remove one.")
    return found


def _namesakes(images: dict[str, Path], masks: dict[str, Path]) -> dict[Path, Path | None]:
    """Each image's mask, if it has one."""
    shortened = {_MASK_ENDING.sub("", stem): path for stem, path in masks.items()}
    return {
        image: masks.get(stem) or masks.get(stem + image.suffix) or shortened.get(stem)
        for stem, image in images.items()
    }


def _match_instances(reading: Reading, image_folder: Path, folder: Path) -> dict[Path, Path]:
    """The map of instances of each image that has one."""
    found = _namesakes(*(_by_relative_stem(reading, each) for each in (image_folder, folder)))
    if bare := [image.name for image, instances in found.items() if instances is None]:
        reading.warnings.append(
            f"With no file in {folder.name}, touching objects count as one in: {some(bare)}."
        )
    return {image: instances for image, instances in found.items() if instances}


def _match_masks(reading: Reading, image_folder: Path, mask_folder: Path) -> dict[Path, Path]:
    """The image of each mask, in the order of the images."""
    images = _by_relative_stem(reading, image_folder)
    masks = _by_relative_stem(reading, mask_folder)
    image_of = {}
    for image, mask in _namesakes(images, masks).items():
        if mask is None:
            reading.problem(image, f"has no mask of the same name in {mask_folder.name}.")
        else:
            image_of[mask] = image
    if spare := [mask.name for mask in masks.values() if mask not in image_of]:
        reading.warnings.append(f"Masks with no image are not used: {some(spare)}.")
    return image_of


def _truth(mask: Path, instances: Path | None, legend: Legend, options: ReadOptions) -> Truth:
    codes = read_mask_colours(mask, options) if legend.by_colour else read_mask(mask, options)[0]
    labels = relabel(codes, legend.labels, VOID)
    if instances is not None:
        numbers = read_mask(instances, options)[0]
        if numbers.shape != labels.shape:
            raise size_mismatch(instances, numbers.shape, mask, labels.shape)
        return Truth(labels, tuple(numbered_objects(labels, numbers)))
    if not options.values_as_instances:
        return Truth(labels, tuple(connected_objects(labels)))
    values = [code for code in distinct(codes).tolist() if legend.labels.get(code) == 0]
    objects = (masked_object(0, codes == code) for code in values)
    return Truth(labels, tuple(filter(None, objects)))

"""A data set's photographs and masks: where the user says, in the usual folders, or anywhere."""

import os
import re
from collections import Counter, defaultdict
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.data.given_paths import given_images
from workbench.data.names import plain, some
from workbench.data.pairing.choosing import Pairs, chosen_pairs, pattern_for
from workbench.data.pairing.matching import common_root, namesakes
from workbench.data.pairing.search import Found, files_below, holds_pairs, search
from workbench.data.pairing.sorting import sort_images
from workbench.data.reading import Reading
from workbench.data.sides import SIDES, side_of_folder
from workbench.data.split_lists import side_folders
from workbench.data.typed_options import flags, question

_IMAGE_FOLDERS = ("images", "image", "imgs", "img", "jpegimages")
_MASK_FOLDERS = ("masks", "mask", "labels", "annotations", "groundtruth", "gt", "segmentationclass")
_INSTANCE_FOLDERS = ("instances", "instance", "segmentationobject")
_MASK_ENDING = re.compile(r"[_.-](mask|gt|labels?|seg|instances?)$", re.IGNORECASE)


def has_masks(reading: Reading, folder: Path) -> bool:
    """Whether a folder holds photographs with masks."""
    if reading.options.masks is not None or usual_folders(reading, folder):
        return True
    if reading.options.images is not None:
        return folder.is_dir() and bool(namesakes(*_given_files(reading, folder)))
    return not reading.options.as_first_release and holds_pairs(reading, folder)


def masked_photos(reading: Reading, folder: Path) -> tuple[list[Path], Pairs]:
    """The photographs that should have masks, and the masks of those that do."""
    is_given = reading.options.images is not None or reading.options.masks is not None
    usual = [] if is_given else usual_folders(reading, folder)
    if usual and _has_further_sides(reading, folder, usual):
        usual = []
    if usual:
        photos, masks, pairs = _in_usual_folders(reading, folder, usual)
    else:
        reading.images(folder, deep=not is_given)  # the search noted no broken links
        found = None if is_given else search(reading, folder)
        files = found.files if found else None
        photos, masks = (files.photos, files.masks) if files else _given_files(reading, folder)
        candidates = found.candidates if found else namesakes(photos, masks)
        pairs = chosen_pairs(reading, folder, candidates)
        if files and not files.certain and len({mask.parent for mask in masks}) == 1:
            reading.warnings.append(
                f"The pictures in {masks[0].parent.name} are taken as masks. If they are a class: "
                "--layout class_folders"
            )
    if photos and masks and not pairs.masks:
        raise unpaired(folder, photos, masks)
    bare = [photo for photo in photos if photo not in pairs.masks and photo not in pairs.spoken_for]
    if not usual and reading.options.images is None:
        bare = _without_strays(reading, folder, bare, pairs)
    _note_bare(reading, bare)
    used = pairs.spoken_for | set(pairs.masks.values())
    if spare := [mask.name for mask in masks if mask not in used]:
        reading.warnings.append(f"Masks with no image are not used: {some(spare)}.")
    return [p for p in photos if p in pairs.masks or p not in pairs.spoken_for], pairs


def unpaired(folder: Path, photos: list[Path], masks: list[Path]) -> WorkbenchError:
    """The refusal of masks that no photograph's name fits."""
    found = f"{folder}: found {len(masks):,} masks, as {os.path.relpath(masks[0], folder)}"
    if not photos:
        return WorkbenchError(
            f"{found}, but the photographs are missing. Export the set with its images, or give "
            "their folder with --images."
        )
    return WorkbenchError(
        f"{found}, and {len(photos):,} photographs, as {os.path.relpath(photos[0], folder)}, but "
        "their names or sizes don't pair them. Name each mask as its photograph is named, or give "
        "the right folders with --images and --masks."
    )


def check_folders_are_classes(reading: Reading, folder: Path) -> None:
    """Refuse to take a folder of masks for a class, and warn of one that may hold masks."""
    if reading.options.as_first_release or reading.options.layout is not None:
        return
    found = search(reading, folder)
    photos, masks, certain = found.files.photos, found.files.masks, found.files.certain
    as_classes = {"If the folders are classes": {"layout": "class_folders"}}
    paired = {mask for each in found.candidates.values() for mask in each}
    if 4 * len(paired.intersection(certain)) >= len(masks) / 4 > 0.5:
        cause = f"{folder}: only {len(found.candidates):,} of {len(photos):,} images have masks."
        use = {"masks": pattern_for(masks, folder), "skip_incomplete": True}
        raise question(cause, {"To use those": use} | as_classes)
    is_one_each = bool(photos) and 0.9 <= len(certain) / len(photos) <= 1.1
    if (is_one_each and len({p.parent.name for p in photos} - SIDES.keys()) < 2) or are_only_masks(
        found, folder
    ):
        raise question(str(unpaired(folder, photos, masks)), as_classes)
    flat = [*masks, *found.files.drawings]
    if namesakes(sorted(set(photos) - set(flat)), flat):
        place = Counter(path.parent for path in flat).most_common(1)[0][0]
        reading.warnings.append(
            f"The pictures in {place.name} are taken as a class, but could be masks. If they are: "
            + flags({"masks": os.path.relpath(place, folder)})
        )


def are_only_masks(found: Found, root: Path) -> bool:
    """Whether all the images are flat, and lie in folders that are named after masks alone."""
    folders = {path.parent.relative_to(root).name or root.name for path in found.files.masks}
    is_numbered = any(map(str.isdigit, "".join(folders)))
    return bool(folders) and not found.files.photos and not is_numbered


def usual_folders(reading: Reading, folder: Path) -> list[tuple[Path, Path]]:
    """Each folder named as `images` is, with one named as `masks` is beside it."""
    pairs = []
    for parent in (folder, *side_folders(reading, folder)):
        images = reading.folder(parent, *_IMAGE_FOLDERS)
        masks = reading.folder(parent, *_MASK_FOLDERS)
        if images and masks and (masks.name.lower() == "masks" or reading.images(masks, deep=True)):
            pairs.append((images, masks))
    return pairs


def _has_further_sides(reading: Reading, root: Path, usual: list[tuple[Path, Path]]) -> bool:
    """Whether pairs lie outside the usual folders too, as a side of the split or else unused."""
    inside = {folder for pair in usual for folder in pair}
    files = [] if reading.options.as_first_release else files_below(reading, root, reading.PICTURES)
    outside = sort_images([p for p in files if inside.isdisjoint(p.parents)], root, reading.options)
    further = namesakes(outside.photos, outside.masks)
    if any(side_of_folder(photo.parent.relative_to(root)) for photo in further):
        return True
    if further:
        places = some(dict.fromkeys(os.path.relpath(photo.parent, root) for photo in further))
        reading.warnings.append(
            f"These hold photographs with masks too, but are not used: {places}. To use others, "
            "give --images and --masks."
        )
    return False


def _in_usual_folders(
    reading: Reading, root: Path, usual: list[tuple[Path, Path]]
) -> tuple[list[Path], list[Path], Pairs]:
    photos, masks, pairs = [], [], Pairs()
    for image_folder, mask_folder in usual:
        own = reading.images(image_folder, deep=True)
        photos += own
        masks += reading.images(mask_folder, deep=True)
        found = _between(reading, root, image_folder, mask_folder)
        folder = reading.folder(mask_folder.parent, *_INSTANCE_FOLDERS)
        if folder and not reading.options.ignore_instances:
            found.instances = _between(reading, root, image_folder, folder).masks
            if bare := some(photo.name for photo in own if photo not in found.instances):
                reading.warnings.append(
                    f"With no file in {folder.name}, touching objects count as one in: {bare}."
                )
        pairs.masks |= found.masks
        pairs.instances |= found.instances
        pairs.spoken_for |= found.spoken_for
    _warn_of_other_masks(reading, root, usual, photos)
    return photos, masks, pairs


def _warn_of_other_masks(
    reading: Reading, root: Path, usual: list[tuple[Path, Path]], photos: list[Path]
) -> None:
    """A folder called `mask` may hold the field of view, and the one beside it the truth."""
    beside: dict[str, list[Path]] = defaultdict(list)
    for own in usual:
        for folder in reading.folders(own[1].parent):
            if folder not in own and folder.name.lower() not in (*_INSTANCE_FOLDERS, *SIDES):
                beside[folder.name] += files_below(reading, folder, reading.PICTURES)
    for name, files in beside.items():
        if files and namesakes(photos, files):
            sample = sort_images(photos[:1] + files, common_root(photos + files), reading.options)
            if others := [path for path in sample.masks if path != photos[0]]:
                use = flags({"masks": pattern_for(others, root)})
                reading.warnings.append(
                    f"The masks in {usual[0][1].name} are used, but {name} holds masks too. "
                    f"To use those: {use}"
                )


def _between(reading: Reading, root: Path, image_folder: Path, mask_folder: Path) -> Pairs:
    """Pairs with the same path within their folders, or else whatever the names allow."""
    images, masks = (_by_relative_stem(reading, each) for each in (image_folder, mask_folder))
    shortened = {_MASK_ENDING.sub("", stem): path for stem, path in masks.items()}
    alike = {
        image: mask
        for stem, image in images.items()
        if (mask := masks.get(stem) or masks.get(stem + image.suffix) or shortened.get(stem))
    }
    if len(alike) == min(len(images), len(masks)):
        return Pairs(alike)
    return chosen_pairs(reading, root, namesakes(list(images.values()), list(masks.values())))


def _by_relative_stem(reading: Reading, folder: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in reading.images(folder, deep=True):
        first = found.setdefault(plain(path.relative_to(folder).with_suffix("").as_posix()), path)
        if first != path:
            reading.problem(path, f"has the same name as {first.name}. Rename or remove one.")
    return found


def _given_files(reading: Reading, folder: Path) -> tuple[list[Path], list[Path]]:
    """What one option leaves open is sought among the folder's other images."""
    photos, masks = (given_images(reading, folder, option) for option in ("images", "masks"))
    if photos and masks and set(photos) != set(masks):
        inner = set(photos) & set(masks)  # one folder may be within the other
        if len(photos) < len(masks):
            return photos, [path for path in masks if path not in inner]
        return [path for path in photos if path not in inner], masks
    given = photos or masks or []
    own = sort_images(given, common_root(given), reading.options)
    if own.photos and own.masks and namesakes(own.photos, own.masks):  # both in the one folder
        return own.photos, own.masks
    taken = set(given)
    rest = [path for path in reading.images(folder, deep=True) if path not in taken]
    others = sort_images(rest, folder, reading.options)
    if photos:
        return photos, others.masks or rest
    if not others.photos:
        raise unpaired(folder, [], given)
    return others.photos, given


def _without_strays(reading: Reading, root: Path, bare: list[Path], pairs: Pairs) -> list[Path]:
    """A folder in which nothing has a mask is an unlabelled test set, or no part of the data."""
    used = {photo.parent for photo in pairs.masks}
    if strays := [os.path.relpath(photo, root) for photo in bare if photo.parent not in used]:
        reading.warnings.append(f"Images in folders without masks are not used: {some(strays, 3)}.")
    return [photo for photo in bare if photo.parent in used]


def _note_bare(reading: Reading, bare: list[Path]) -> None:
    if bare and reading.options.skip_incomplete:
        reading.warnings.append(f"Images with no mask are left out: {some(p.name for p in bare)}.")
    elif bare:
        for photo in bare[:-1]:
            reading.problem(photo, "has no mask of the same name.")
        with reading.noting_problems():
            cause = f"{bare[-1]}: has no mask of the same name."
            raise question(cause, {"To leave out such images": {"skip_incomplete": True}})

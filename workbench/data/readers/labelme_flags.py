"""LabelMe used to classify: a JSON file beside each photograph, with one flag set and no shapes."""

from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.data.assembly import LabelledPhoto, image_set
from workbench.data.class_lists import reserved_label
from workbench.data.dataset import VOID, ImageSet, Task
from workbench.data.json_fields import class_name, malformed
from workbench.data.names import natural_order, plain, some
from workbench.data.reading import Reading, read_json
from workbench.data.split_lists import scene_sides, side_folders
from workbench.data.typed_options import question

LAYOUT = "LabelMe's flags"
TASK: Task = "classify"


def _sidecars(reading: Reading, folder: Path) -> dict[Path, Path | None]:
    """Each photograph's JSON file."""
    places = [folder, *side_folders(reading, folder)]
    files = {path.with_suffix(""): path for p in places for path in reading.files(p, {".json"})}
    return {image: files.get(image.with_suffix("")) for p in places for image in reading.images(p)}


def recognise(reading: Reading, folder: Path) -> bool:
    """Whether the photographs' JSON files have flags, and none has a shape."""
    has_flags = False
    for path in filter(None, _sidecars(reading, folder).values()):
        try:
            document = read_json(path, reading.options)
        except WorkbenchError:
            continue
        if document.get("shapes") or "flags" not in document:
            return False
        has_flags |= bool(document["flags"])
    return has_flags


def read(reading: Reading, folder: Path) -> ImageSet:
    """Each photograph, labelled by its flag."""
    sidecars = _sidecars(reading, folder)

    def flags(image: Path) -> tuple[Path, list[str]]:
        path = sidecars[image]
        with malformed(f"{path}: the file"):
            found = read_json(path, reading.options)["flags"] if path else {}
            names = [class_name(name) for name, is_set in found.items() if is_set]
        return image, [] if VOID in map(reserved_label, names) else names

    flagged = dict(reading.each(flags, list(sidecars)))
    if bare := [image.name for image, names in flagged.items() if not names]:
        reading.warnings.append(f"Images with no flag set are not used: {some(bare)}.")
    if several := [image.name for image, names in flagged.items() if len(names) > 1]:
        cause = f"Each image needs one class, but these have several flags set: {some(several)}."
        if not reading.options.skip_incomplete:
            raise question(cause, {"To leave them out": {"skip_incomplete": True}})
        reading.warnings.append(f"{cause} They are left out.")
    class_of = {image: names[0] for image, names in flagged.items() if len(names) == 1}
    classes = sorted(set(class_of.values()), key=natural_order)
    names = {image: plain(image.relative_to(folder).as_posix()) for image in flagged}
    sides = scene_sides(reading, folder, names)

    def item(image: Path) -> LabelledPhoto:
        name, label = names[image], classes.index(class_of[image])
        return LabelledPhoto(reading.photo(name, image), label, name, sides.get(name))

    return image_set(reading, "labelme-flags", classes, reading.each(item, list(class_of)))

"""Which reader a path is for, and what to say if it is for none."""

from collections import Counter
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.data.images import IMAGE_SUFFIXES
from workbench.data.names import some
from workbench.data.options import DEFAULT_OPTIONS, ReadOptions
from workbench.data.pairing.folders import are_only_masks, unpaired, usual_folders
from workbench.data.pairing.search import files_below, search
from workbench.data.readers import READERS, Reader
from workbench.data.reading import Reading
from workbench.data.tables.files import TABLE_SUFFIXES

ARRAY_SUFFIXES = {".npz", ".mat"}

_MAX_ENCLOSING_FOLDERS = 4
_MAX_FOLDERS_SEARCHED = 200
_ADVICE = {
    (".zip", ".tar", ".gz", ".tgz", ".7z", ".rar"): "Unpack the archive first.",
    (".xls", ".ods"): "Save the workbook as .xlsx, or each sheet as a CSV file.",
    (".npy",): "Put the labels and the views in one file: np.savez(path, y=labels, shape=view).",
    tuple(IMAGE_SUFFIXES): (
        "Images need labels: a folder for each class, or masks or annotations. If there are masks, "
        "say where with --masks, and where the photographs are with --images. If there are none, "
        "paint some on the app's Label page, which `workbench label FOLDER` opens."
    ),
    tuple(TABLE_SUFFIXES - {".txt"}): "To read the tables alone, give --layout tables.",
    (".txt", ".xml", ".json"): "For annotations of photographs, give their folder with --images.",
}


class _Unlabelled(WorkbenchError):
    """The refusal of photographs that are in no layout."""


def reader_name(reader: Reader) -> str:
    """What the option `layout` calls a reader: its module's name."""
    return str(getattr(reader, "__name__", reader.LAYOUT)).rpartition(".")[2]


def find_layout(reading: Reading, path: Path) -> tuple[Reader, Path]:
    """The one data set at the path, or in the folders that enclose it."""
    level, archives = [path], []
    reading.found.named_folder = path if path.is_dir() else path.parent
    for _ in range(_MAX_ENCLOSING_FOLDERS + 1):
        found = [(reader, place) for place in level if (reader := _reader(reading, place))]
        if len(found) == 1:
            return _annotated_within(reading, *found[0]) or found[0]
        archives += [file for place in level for file in reading.files(place, ARRAY_SUFFIXES)]
        if found:
            raise _several(path, [place for _, place in found] + archives)
        level = [inner for place in level if place.is_dir() for inner in reading.folders(place)]
        if len(level) > _MAX_FOLDERS_SEARCHED:
            break
    if len(archives) > 1 and not files_below(reading, path, IMAGE_SUFFIXES):
        raise _several(path, archives)
    raise _unknown(reading, path)


def lacks_labels(path: Path, options: ReadOptions) -> bool:
    """Whether a folder holds photographs, and nothing that could be their labels."""
    try:
        find_layout(Reading(path.name, options), path)
    except WorkbenchError as error:
        return isinstance(error, _Unlabelled) and not (options.layout or options.masks)
    return False


def fitting_layouts(path: Path, options: ReadOptions) -> dict[str, str]:
    """The readers that recognise a path: each one's name, and what messages call its layout."""
    reading = Reading(path.name, options)
    found: dict[str, str] = {}
    for title, reader in READERS.items():
        with reading.noting_problems():
            found |= {reader_name(reader): title} if reader.recognise(reading, path) else {}
    return found


def datasets_in(folder: Path, options: ReadOptions = DEFAULT_OPTIONS) -> list[Path]:
    """The data sets that a folder holds, found by their layouts alone.

    Parameters
    ----------
    folder : Path
        It is searched a few levels deep, and is itself listed if it is a data set.
    options : ReadOptions, optional
        Their `confine_to` keeps the search from following links elsewhere.

    Returns
    -------
    list of Path
        Folders, and .npz and .mat files. Saved runs, and whatever cannot be read, are passed over.
    """
    reading, found, level = Reading(folder.name, options), [], [folder]
    for _ in range(_MAX_ENCLOSING_FOLDERS):
        places, level = level[:_MAX_FOLDERS_SEARCHED], []
        for place in places:
            with reading.noting_problems():
                if place.is_dir() and reading.file(place, "run.json"):
                    continue
                is_set = _reader(reading, place) is not None
                found += [place] * is_set
                if place.is_dir() and (place == folder or not is_set):
                    level += reading.folders(place) + reading.files(place, ARRAY_SUFFIXES)
    return found


def _reader(reading: Reading, path: Path) -> Reader | None:
    readers = {reader_name(reader): reader for reader in READERS.values()}
    wanted = reading.options.layout or ("images_and_masks" if reading.options.masks else None)
    wanted = wanted and wanted.strip().lower().replace("-", "_")
    if wanted and wanted not in readers:
        raise WorkbenchError(f"There is no layout {wanted!r}. Choose from: {', '.join(readers)}.")
    tried = [readers[wanted]] if wanted else readers.values()
    return next((reader for reader in tried if reader.recognise(reading, path)), None)


def _annotated_within(reading: Reading, reader: Reader, place: Path) -> tuple[Reader, Path] | None:
    """Masks that were drawn from a COCO or LabelMe set, and lie beside it, don't replace it."""
    is_asked_for = reading.options.layout or reading.options.masks
    if reader_name(reader) != "images_and_masks" or is_asked_for or usual_folders(reading, place):
        return None
    readers = [each for each in READERS.values() if reader_name(each) in ("coco", "labelme")]
    inner = [
        (r, f)
        for f in reading.folders(place)[:20]
        for r in readers
        if reading.images(f, True) and r.recognise(reading, f)
    ]
    return inner[0] if len(inner) == 1 else None


def _several(path: Path, places: list[Path]) -> WorkbenchError:
    """A set's own files may be among the archives."""
    apart = [place for place in places if not any(each in place.parents for each in places)]
    names = some((place.relative_to(path) for place in apart), 12)
    return WorkbenchError(f"{path}: holds several data sets. Choose one: {names}.")


def _unknown(reading: Reading, path: Path) -> WorkbenchError:
    """Says what is there, and what would make it a data set."""
    images = search(reading, path)
    if images.files.certain or are_only_masks(images, path):
        return unpaired(path, images.files.photos, images.files.masks)
    files = files_below(reading, path, {suffix for kinds in _ADVICE for suffix in kinds})
    counts = Counter(file.suffix.lower() for file in files)
    found = some(f"{count:,} {suffix}" for suffix, count in counts.most_common())
    found = f"Found {found} file{'s' * (len(files) > 1)}." if files else "Found no data in it."
    advice = "".join([f" {text}" for kinds, text in _ADVICE.items() if counts.keys() & kinds][:2])
    layout = f"the layout {reading.options.layout}" if reading.options.layout else "a known layout"
    refusal = _Unlabelled if counts.keys() & IMAGE_SUFFIXES else WorkbenchError
    return refusal(
        f"{path}: not in {layout}. {found}{advice} These are read: {'; '.join(READERS)}."
    )

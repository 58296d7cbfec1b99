"""Altered copies of one photograph, told by their names, and kept on one side of the split."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from PIL import Image

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.data.dataset import Photo
from workbench.data.images import without_image_suffix
from workbench.data.names import some
from workbench.data.reading import Reading
from workbench.data.sides import SIDES

_ALTERATION = (
    r"aug(?:ment(?:ed|ation)?)?|(?:horizontal|vertical|[hv])?[_-]?flip(?:ped|lr|ud|tb|[_-]?[hv])?"
    r"|mirror(?:ed)?|rot(?:ated?|ation)?(?:_by)?|[0-9]+deg|blur(?:red)?|nois[ey]|bright(?:ness)?"
    r"|contrast|zoom(?:ed)?|shear(?:ed)?|shift(?:ed)?|translat(?:ed|ion)|scaled|resized|jitter"
    r"|gr[ae]y(?:scale)?|crop(?:ped)?|copy(?: of)?|orig(?:inal)?"
)
_BY_A_TOOL = re.compile(  # the endings that Roboflow and Augmentor give
    r"(?:_[a-z]{3,4})?[.-]rf[.-][0-9a-z]{6,}|\.[a-z]{3,4}_[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    re.IGNORECASE,
)
_TRAILING = re.compile(rf"[ _.-]+({_ALTERATION})(?:[ _-]?\(?-?[0-9]+\)?)?(?=$|[ _.-])", re.I)
_LEADING = re.compile(rf"^(?:(?:{_ALTERATION})(?:[_-]?[0-9]+(?=[ _-].))?[ _-])+", re.I)
_COPIES_FOLDER = re.compile(r"(?:^|(?<=[/-]))(?:aug\w*|output|originals?)[/-]", re.I)
_ALIKE, _MOST_COMPARED = 0.5, 3
_MOST = 100  # more than that share a word in their names, and not a photograph
_SIDE_FOLDER = re.compile(rf"(?:^|(?<=[/-]))(?:{'|'.join(SIDES)})[/-]", re.IGNORECASE)


def copies_together(
    reading: Reading, photos: Sequence[Photo], sides: Sequence[str | None]
) -> tuple[list[str | None], list[str | None]]:
    """Find the copies among some photographs, and put each one's on one side.

    Parameters
    ----------
    reading : Reading
        Takes the notes and the warnings.
    photos : sequence of Photo
        Their names are stems, or paths within the data set.
    sides : sequence of str or None
        Each photograph's side of the given split.

    Returns
    -------
    sources : list of str or None
        What each is a copy of, or None where no other photograph has that source.
    sides : list of str or None
        Copies on several sides have gone to where most of them were.
    """
    names = [photo.name for photo in photos]
    families = {} if reading.options.as_first_release else _families(names)
    sources: list[str | None] = [None] * len(names)
    settled, moved, doubtful = list(sides), [], []
    for source, members in families.items():
        counts = Counter(side for item in members if (side := sides[item]))
        side = max(sorted(counts), key=counts.__getitem__, default=None)  # a tie goes to the test
        at_home = [photos[item] for item in members if sides[item] == side]
        for item in members:
            sources[item] = source
            if sides[item] in (None, side) or reading.options.ignore_split:
                continue
            # Merged exports have different photographs that were both called 1.jpg.
            if _resembles(photos[item], at_home[:_MOST_COMPARED]):
                settled[item] = side
                moved.append(names[item])
            else:
                sources[item] = f"{sides[item]}/{source}"
                doubtful.append(names[item])
    if related := [count for source, count in Counter(sources).items() if source and count > 1]:
        reading.found.notes.append(
            f"By their names, {sum(related):,} images are versions of {len(related):,} "
            "photographs. Those of one photograph stay on one side of the split."
        )
    if moved:
        reading.warnings.append(
            "The given split has copies of one photograph on several sides, which would flatter "
            f"the scores. These have joined the other copies: {some(moved, 3)}."
        )
    if doubtful:
        reading.warnings.append(
            "These are named as copies of photographs on another side of the split, but look "
            f"different, and stay where they are: {some(doubtful, 3)}. To draw a split that keeps "
            "such names together: --ignore-split"
        )
    return sources, settled


def _resembles(photo: Photo, others: Sequence[Photo]) -> bool:
    """Whether a picture's light and dark follow another's, however that is turned or flipped."""
    with suppress(WorkbenchError):
        own = _outline(photo)
        turns = [np.rot90(each, count) for each in (own, own.T) for count in range(4)]
        return any(np.tensordot(turns, _outline(other)).max() > _ALIKE for other in others)
    return False


def _outline(photo: Photo) -> Array:
    """A tiny grey picture, scaled so that its product with another is their correlation."""
    small = Image.fromarray(photo.read()).convert("F").resize((12, 12), Image.Resampling.BOX)
    centred = np.asarray(small) - np.asarray(small).mean()
    return centred / (np.linalg.norm(centred) or 1)


def _families(names: Sequence[str]) -> dict[str, list[int]]:
    stems = [_COPIES_FOLDER.sub("", without_image_suffix(name)) for name in names]
    known = set(stems)
    sources = [_extended(stem, known) or _source(stem) for stem in stems]
    # Each side may number its photographs from 1, so a copy looks for its original nearby first.
    originals = defaultdict(list)
    for stem in dict.fromkeys(s for s, source in zip(stems, sources, strict=True) if s == source):
        originals[_SIDE_FOLDER.sub("", stem)].append(stem)
    members = defaultdict(list)
    for item, source in enumerate(sources):
        anywhere = _SIDE_FOLDER.sub("", source)
        near = originals.get(anywhere, [anywhere])
        members[near[0] if len(near) == 1 else source].append(item)
    found = {
        source: items
        for source, items in members.items()
        if 1 < len(items) <= _MOST and _are_copies([(stems[n], sources[n]) for n in items])
    }
    return found if len(members) > 1 else {}


def _extended(stem: str, known: set[str]) -> str | None:
    """The numbered photograph whose name this one's extends by a word: `p7` of `p7_dark`."""
    cuts = re.finditer(r"(?<=[0-9])[ _-](?=[^/]*[^\W\d_][^/]*$|\([0-9]+\)$)", stem)
    return next((stem[: cut.start()] for cut in cuts if stem[: cut.start()] in known), None)


def _are_copies(family: list[tuple[str, str]]) -> bool:
    """In `black_rot_1` and `black_rot_2` the number is the photograph's own, and neither a copy."""
    altered = [stem for stem, source in family if stem != source]
    ways = {way.lower() for stem in altered for way in _TRAILING.findall(stem)}
    is_numbered = any(map(str.isdigit, family[0][1].rpartition("/")[2]))
    is_telling = is_numbered and (len(ways) > 1 or any(way.startswith("aug") for way in ways))
    return 0 < len(altered) < len(family) or is_telling or any(map(_BY_A_TOOL.search, altered))


def _source(stem: str) -> str:
    folder, slash, name = stem.rpartition("/")
    name = re.sub(r"^.+_original_(?=.+\.[a-z]{3,4}_)", "", name)  # Augmentor leads with the class
    return folder + slash + (_LEADING.sub("", _TRAILING.sub("", _BY_A_TOOL.sub("", name))) or name)

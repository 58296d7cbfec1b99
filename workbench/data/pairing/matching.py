"""Pairing annotation files with photographs by their names.

A *mark* is a word that many files of one kind have, and none of the other: `leftImg8bit` and
`gtFine`, or `img` and `mask`. Two files match if they are named alike without their marks.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from pathlib import Path

from workbench.data.names import plain, words
from workbench.data.sides import folder_words, side_of_folder

Keys = dict[Path, Hashable]

_ENDING = re.compile(r"[ _.-]*(mask|gt|labels?|seg|instances?)$", re.IGNORECASE)


def common_root(files: Sequence[Path]) -> Path:
    """The deepest folder that holds all of some files."""
    return Path(os.path.commonpath({path.parent for path in files}))


def namesakes(photos: Sequence[Path], annotations: Sequence[Path]) -> dict[Path, list[Path]]:
    """Find the annotations that each photograph's name fits.

    Parameters
    ----------
    photos, annotations : sequence of Path

    Returns
    -------
    dict of Path to list of Path
        Only the photographs that have any. Several may claim one annotation.
    """
    if not photos or not annotations:
        return {}
    root = common_root([*photos, *annotations])
    places = _shared_folder_words(photos, annotations, root)
    found: dict[Path, list[Path]] = defaultdict(list)
    left, keyings = list(annotations), list(_keyings(photos, annotations))
    for keys in keyings:
        owners = _grouped(photos, {photo: (places[photo.parent], keys[photo]) for photo in photos})
        claims = {path: owners.get((places[path.parent], keys[path]), []) for path in left}
        left = _assign(claims, found)
    # In folders that don't correspond, only a name that no other photograph has will do.
    bare = set(photos) - found.keys()
    for keys in keyings if left and bare else ():
        owners = _grouped(photos, keys)
        claims = {path: owners.get(keys[path], []) if keys[path] else [] for path in left}
        for path, claimed in claims.items():
            if len(claimed) != 1 or claimed[0] not in bare or _sides_differ(root, path, *claimed):
                claims[path] = []
        left = _assign(claims, found)
    return {photo: found[photo] for photo in photos if photo in found}


def _assign(claims: dict[Path, list[Path]], found: dict[Path, list[Path]]) -> list[Path]:
    """Note each annotation under its photographs, and return those that have none."""
    for annotation, photos in claims.items():
        for photo in photos:
            found[photo].append(annotation)
    return [annotation for annotation, photos in claims.items() if not photos]


def _grouped(photos: Sequence[Path], keys: Keys) -> dict[Hashable, list[Path]]:
    groups = defaultdict(list)
    for photo in photos:
        groups[keys[photo]].append(photo)
    return groups


def _sides_differ(root: Path, *files: Path) -> bool:
    return len({side_of_folder(path.parent.relative_to(root)) for path in files} - {None}) > 1


def _shared_folder_words(
    photos: Sequence[Path], annotations: Sequence[Path], root: Path
) -> dict[Path, tuple[str, ...]]:
    """For each folder, those of its words that both kinds of file have in theirs."""
    kinds = [
        {folder: folder_words(folder.relative_to(root)) for folder in {p.parent for p in files}}
        for files in (photos, annotations)
    ]
    shared = set.intersection(
        *({word for each in kind.values() for word in each} for kind in kinds)
    )
    return {
        folder: tuple(dict.fromkeys(word for word in found if word in shared))
        for kind in kinds
        for folder, found in kind.items()
    }


def _keyings(photos: Sequence[Path], annotations: Sequence[Path]) -> Iterator[Keys]:
    """Ever looser ways to compare names."""
    stems: Keys = {path: plain(path.stem) for path in (*photos, *annotations)}
    yield stems
    yield stems | {path: plain(path.name) for path in photos}
    yield stems | {path: _ENDING.sub("", plain(path.stem)) for path in annotations}
    yield _unmarked(photos, annotations, lambda stem: re.findall(r"[^ _.-]+", plain(stem).lower()))
    yield _unmarked(photos, annotations, words)
    yield _unmarked(photos, annotations, lambda stem: [w.lstrip("0") or "0" for w in words(stem)])


def _unmarked(
    photos: Sequence[Path], annotations: Sequence[Path], split: Callable[[str], list[str]]
) -> Keys:
    kinds = [{path: split(path.stem) for path in files} for files in (photos, annotations)]
    counts = [Counter(word for found in kind.values() for word in set(found)) for kind in kinds]
    # Beside one photograph no word can recur, so the rest of the names must agree.
    fewest = 1 if len(photos) == 1 and any(map(str.isdigit, counts[0] & counts[1])) else 2
    keys: Keys = {}
    for kind, own, other in zip(kinds, counts, reversed(counts), strict=True):
        least = {False: max(fewest, 0.1 * len(kind)), True: max(2, 0.9 * len(kind))}
        marks = {w for w, count in own.items() if w not in other and count >= least[w.isdigit()]}
        keys |= {path: tuple(w for w in found if w not in marks) for path, found in kind.items()}
    return keys

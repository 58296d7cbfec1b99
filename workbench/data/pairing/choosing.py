"""One mask for each photograph, where its name fits several: labels, colours, instances."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from glob import escape
from itertools import takewhile
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.data.images import upright_shape
from workbench.data.names import some, words
from workbench.data.options import ReadOptions
from workbench.data.pairing.matching import common_root
from workbench.data.pairing.sorting import spread
from workbench.data.reading import Reading
from workbench.data.sides import SIDES, folder_words
from workbench.data.typed_options import flags, question

Kind = frozenset[str]
"""The words of a file's path that its counterpart's lacks."""
Kinds = dict[Kind, dict[Path, Path]]
"""The files of each kind, each with its counterpart."""

_INSTANCES = re.compile(r"inst(ances?)?|objects?|panoptic")
_FOR_THE_EYE = re.compile(r"colou?r(ed|s|maps?)?|rgb|vi[sz](uali[sz]ation)?|overlays?|previews?")


@dataclass
class Pairs:
    """Each photograph's mask, and its map of instances if it has one."""

    masks: dict[Path, Path] = field(default_factory=dict)
    instances: dict[Path, Path] = field(default_factory=dict)
    spoken_for: set[Path] = field(default_factory=set)
    """The other files that fit, which a warning has already accounted for."""


def chosen_pairs(reading: Reading, root: Path, candidates: dict[Path, list[Path]]) -> Pairs:
    """Settle the candidates, or ask which kind of file is meant."""
    pairs = Pairs(spoken_for={*candidates, *(m for masks in candidates.values() for m in masks)})
    photos_of = defaultdict(list)
    for photo, masks in candidates.items():
        for mask in masks:
            photos_of[mask].append(photo)
    rivals = _fitting(_rivals(photos_of), reading.options)
    losers = _losers(reading, root, "images", photos_of, rivals)
    candidates = {photo: masks for photo, masks in candidates.items() if photo not in losers}

    kinds = _fitting(_rivals(candidates), reading.options)
    numbered = {kind: files for kind, files in kinds.items() if _has(kind, _INSTANCES)}
    if numbered and len(numbered) < len(kinds):
        maps = numbered[min(numbered, key=len)]
        kinds = {kind: files for kind, files in kinds.items() if kind not in numbered}
        candidates = {p: [m for m in ms if m not in maps] or ms for p, ms in candidates.items()}
        if not reading.options.ignore_instances:
            pairs.instances = {photo: path for path, photo in maps.items()}
    losers = _losers(reading, root, "masks", candidates, kinds)
    for photo, masks in candidates.items():
        if kept := [mask for mask in masks if mask not in losers]:
            pairs.masks[photo] = kept[0]
    return pairs


def sizes_agree(pairs: dict[Path, Path], options: ReadOptions) -> bool:
    """Whether any of a few pairs of files have one size, turned or not. True if none opens."""
    agreeing = []
    for path in spread(list(pairs), 3):
        with suppress(WorkbenchError):
            first, second = (sorted(upright_shape(p, options)[0]) for p in (path, pairs[path]))
            agreeing.append(first == second)
    return any(agreeing) or not agreeing


def pattern_for(files: Iterable[Path], root: Path) -> str:
    """A pattern for some files, of the folders and the outer words that their paths share."""
    paths = list(files)
    top = common_root(paths)
    inner = [path.relative_to(top).parts[:-1] for path in paths]
    folders = "".join(f"*{escape(n)}/" for n in inner[0] if all(n in each for each in inner))
    parts = [re.split(r"(?=[ _.-])", path.name) for path in paths]
    end = "".join(reversed(_shared([each[:0:-1] for each in parts])))
    start = "".join(_shared([re.findall(r"^[^\W\d_]+", path.name) for path in paths]))
    # The start of the names is needed only where their end is a bare suffix.
    name = f"{'*' * any(inner)}{start}*" if start and end.rfind(".") == 0 and paths[1:] else "*"
    middles = set.intersection(*({*each[1:-1]} for each in parts))
    name += "".join(
        f"{escape(w)}*" for w in parts[0] if w in middles and w[1:].isalpha() and w not in end
    )
    place = top.relative_to(root) if top.is_relative_to(root) else top
    return (place / f"{folders}{name}{escape(end)}").as_posix()


def _shared(names: list[list[str]]) -> list[str]:
    """The leading parts that all have, up to the first that is a number."""
    alike = takewhile(lambda parts: len(set(parts)) == 1, zip(*names, strict=False))
    return list(takewhile(lambda part: not part[1:].isdecimal(), (parts[0] for parts in alike)))


def kinds_of(masks: dict[Path, Path]) -> list[str]:
    """The words by which the masks' paths differ, where their photographs' don't."""
    kinds = {_kind(mask.with_suffix(""), photo) for photo, mask in masks.items()}
    own = frozenset.union(*kinds) - frozenset.intersection(*kinds) if kinds else ()
    return sorted(word for word in own if not word.isdigit())


def _kind(path: Path, counterpart: Path) -> Kind:
    place = set(folder_words(path.parent)) - {*folder_words(counterpart.parent), *SIDES}
    return frozenset(place | (set(words(path.name)) - set(words(counterpart.stem))))


def _rivals(choices: dict[Path, list[Path]]) -> Kinds:
    """The kinds of the files, if some counterpart has a choice of several."""
    kinds: Kinds = defaultdict(dict)
    if any(len(files) > 1 for files in choices.values()):
        for counterpart, files in choices.items():
            for path in files:
                kinds[_kind(path, counterpart)][path] = counterpart
    return kinds


def _fitting(kinds: Kinds, options: ReadOptions) -> Kinds:
    return {kind: files for kind, files in kinds.items() if sizes_agree(files, options)} or kinds


def _has(kind: Kind, word: re.Pattern[str]) -> bool:
    return any(map(word.fullmatch, kind))


def _losers(
    reading: Reading, root: Path, option: str, choices: dict[Path, list[Path]], kinds: Kinds
) -> set[Path]:
    """The files that are not of the best kind. `labelIds` is plainer than `labelTrainIds`."""
    contested = {path for files in choices.values() if len(files) > 1 for path in files}
    every = list(kinds.values())
    if option == "masks":
        kinds = {k: files for k, files in kinds.items() if not _has(k, _FOR_THE_EYE)} or kinds
    kinds = {kind: files for kind, files in kinds.items() if not contested.isdisjoint(files)}
    best = [files for kind, files in kinds.items() if not any(other < kind for other in kinds)]
    if not contested:
        return set()
    if len(best) != 1 or len(set(best[0].values())) < len(best[0]):
        counterpart, files = next(each for each in choices.items() if len(each[1]) > 1)
        named = some(os.path.relpath(path, root) for path in files)
        patterns = [pattern_for(each, root) for each in best[:6]] if len(best) > 1 else []
        raise question(
            f"{counterpart}: its name fits several {option}: {named}. Name the right ones with "
            f"--{option}.",
            {f"To use {pattern}": {option: pattern} for pattern in patterns},
        )
    losers = contested - best[0].keys()
    other = next((files for files in every if not losers.isdisjoint(files)), losers)
    reading.warnings.append(
        f"Several {option} share a name, and {pattern_for(best[0], root)} are used. "
        f"To use the others: {flags({option: pattern_for(other, root)})}"
    )
    return losers

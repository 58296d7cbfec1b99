"""What each value in a set of masks means under one class list, or under none."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.output.record import RECORD
from workbench.data.class_list_forms import ClassList, mask_code
from workbench.data.class_lists import reserved_label
from workbench.data.dataset import BACKGROUND, VOID
from workbench.data.masks import (
    COLOURED,
    MaskSurvey,
    colour_name,
    read_mask,
    read_mask_colours,
    voc_palette,
)
from workbench.data.names import some
from workbench.data.options import ReadOptions
from workbench.data.typed_options import flags, question

_NONE = (255, 65_535)  # in 8 and 16 bits
_MANY_VALUES = 100
_NEAR = 3  # levels in a channel


@dataclass(frozen=True)
class Legend:
    """What each value or colour in a set of masks stands for."""

    classes: tuple[str, ...]
    labels: dict[int, int]
    """A class index, VOID or BACKGROUND for each code."""
    by_colour: bool
    """Whether palettes are looked through, because their indices mean nothing across the set."""

    def codes(self, survey: MaskSurvey) -> tuple[int, ...]:
        """A mask's values or its colours, whichever this legend goes by."""
        return survey.colours if self.by_colour else survey.values

    def read(self, mask: Path, options: ReadOptions) -> Array:
        """(height, width) codes, of the kind that this legend goes by."""
        return read_mask_colours(mask, options) if self.by_colour else read_mask(mask, options)[0]


class MaskValues:
    """The meaning of each code under one class list, or under none."""

    def __init__(
        self, options: ReadOptions, surveys: Sequence[MaskSurvey], listed: ClassList | None
    ) -> None:
        self.options, self.surveys, self.listed = options, surveys, listed
        self.names = dict(listed.names) if listed else {}
        self.source = listed and listed.source
        self.warnings: list[str] = []
        self.by_colour = _are_colours(self.names) or not _indices_agree(surveys)
        found = {code for one in surveys for code in self._codes(one)}
        self.is_coloured = _are_colours(found)
        # Masks that were drawn with VOC's palette and saved in colour keep their indices.
        in_voc_palette = self.is_coloured and found <= set(voc_palette())
        self.numbers = {c: voc_palette().index(c) if in_voc_palette else c for c in found}
        self.found = sorted(found, key=self.numbers.__getitem__)
        if in_voc_palette and not _are_colours(self.names):
            self.names = {voc_palette()[n]: name for n, name in self.names.items() if n < 256}

        instances = [0] if options.values_as_instances else []
        self.settled = dict.fromkeys(self._chosen(options.ignore_values or ()), VOID)
        self.settled |= dict.fromkeys(
            self._chosen([*options.background_values, *instances]), BACKGROUND
        )
        self.infers = not options.as_first_release and not options.values_as_instances
        if self.infers and listed:
            self._fit_names(listed)
        self.revived = self._revived()
        self.assumed = self._assumed() if options.ignore_values is None else {}
        known = self.settled | self.assumed | self.revived | self.names
        is_listed = listed is not None and not options.values_as_instances
        self.unnamed = [code for code in self.found if is_listed and code and code not in known]

    def text(self, code: int) -> str:
        """A code as users know it."""
        return colour_name(code) if self.is_coloured else str(code)

    def free_text(self, code: int, classes: Sequence[str]) -> str:
        """A name for a code that no class has."""
        return colour_name(code) if self.text(code) in classes else self.text(code)

    def differs_from(self, other: "MaskValues") -> bool:
        """Whether another file gives some value another name."""
        if self.source == other.source:
            return False
        return any(self.names.get(code) != other.names.get(code) for code in self.found)

    def legend(self) -> Legend:
        """The classes in the list's order, and then those that are named by their values."""
        labels = {c: v for c, v in (self.assumed | self.settled).items() if c not in self.revived}
        rest = [code for code in self.found if code not in labels]
        if self.options.values_as_instances:
            return Legend(("object",), labels | dict.fromkeys(rest, 0), self.by_colour)
        by_value = [code for code in rest if not self.listed or code in self.unnamed]
        classes: dict[str, int] = {}
        for code, name in (self.names | {c: self.text(c) for c in by_value} | self.revived).items():
            if code not in labels:
                reserved = reserved_label(name)
                labels[code] = reserved or classes.setdefault(name, len(classes))
        # A list of colours or numbers may leave out the unpainted pixels.
        labels.setdefault(0, VOID)
        return Legend(tuple(classes), labels, self.by_colour)

    def refuse_if_unclear(self) -> None:
        """Ask about the values that the class list lacks."""
        if not self.unnamed or self.listed is None:
            return
        lacking, values = set(self.unnamed), some(map(self.text, self.unnamed))
        masks = some((one.path.name for one in self.surveys if lacking & {*self._codes(one)}), 3)
        cause = (
            f"lacks the colours {values}"
            if self.is_coloured
            else f"has no name for the values {values}"
        )
        cause = f"{self.listed.source}: the class list {cause}, which are in {masks}."
        choices: dict[str, dict[str, object]] = {}
        if self.listed.is_positional:
            cause += ' Its lines count from 0, unless they are like "3 cat" or "cat #ff8000".'
        if self.listed.is_positional and lacking.isdisjoint(_NONE) and self._from_one(self.listed):
            choices["If the names start at 1, and 0 is background"] = {"background_values": (0,)}
            choices["If they start at 1, and 0 is unlabelled"] = {"ignore_values": (0, *_NONE)}
        if self._is_binary:
            for name in [n for n in self.listed.names.values() if not reserved_label(n)][:2]:
                for own, other in ((values, "0"), ("0", values)):
                    choices[f"If {own} is {name}"] = {
                        "classes": (f"{other} background", f"{own} {name}")
                    }
        if len(self.unnamed) <= 8 and not self._is_binary:
            void = [code for code, label in (self.assumed | self.settled).items() if label == VOID]
            ignored = tuple(map(self.text, [*void, *self.unnamed]))
            choices["If those values are unlabelled"] = {"ignore_values": ignored}
        choices["To name the classes by their values"] = {"classes": "none"}
        raise question(cause, choices)

    @property
    def _is_binary(self) -> bool:
        return len(self.found) == 2 and self.found[0] == 0

    def _is_commonest(self, value: int) -> bool:
        return bool(np.mean([one.commonest == value for one in self.surveys] or 0) > 0.9)

    def _codes(self, survey: MaskSurvey) -> tuple[int, ...]:
        return survey.colours if self.by_colour else survey.values

    def _chosen(self, values: Iterable[int | str]) -> list[int]:
        codes = {mask_code(str(value)) for value in values}
        return [code for code in self.found if code in codes or self.numbers[code] in codes]

    def _from_one(self, listed: ClassList) -> dict[int, str]:
        """The names by code if the list starts at 1, or none if it can't."""
        names = {code: listed.names.get(self.numbers[code] - 1) for code in self.found}
        unnamed = [
            c for c, name in names.items() if not name and self.numbers[c] not in (0, *_NONE)
        ]
        if unnamed or any(map(reserved_label, listed.names.values())):
            return {}
        code_of = {self.numbers[code]: code for code in self.found}
        return {code_of.get(n + 1, -n - 1): name for n, name in listed.names.items()}

    def _fit_names(self, listed: ClassList) -> None:
        """Where a list's own values miss the masks', pair the two in order if only one way can."""
        found, names = self.found, list(listed.names.values())
        if all(code in self.names or code in self.settled for code in found if code):
            self._warn_if_from_one(listed)
            return
        has_background = reserved_label(names[0]) is not None
        counts_up = list(listed.names) == list(range(len(names)))
        in_order = has_background or not any(map(reserved_label, names[:2]))
        in_order &= not (has_background and self._is_commonest(255))  # drawn on white
        is_binary = self._is_binary
        if _are_colours(listed.names) and not self.is_coloured and found[-1] < len(names):
            self._pair(range(len(names)), names)  # CVAT's indexed masks go by the lines
        elif _are_colours(listed.names):
            self._name_near_colours()
        elif is_binary and len(names) == 1 and not has_background and listed.is_positional:
            self._pair(found, ["background", *names])
        elif (
            counts_up and in_order and len(names) == len(found) and (is_binary or _is_spread(found))
        ):
            self._pair(found, names)
        elif listed.is_positional and (0 in self.settled or 0 not in found):
            unnamed = {*found} - {*self.names, *self.settled, *_NONE}
            self.names = (unnamed and self._from_one(listed)) or self.names

    def _warn_if_from_one(self, listed: ClassList) -> None:
        """A list that leaves out the background fits too, if its last class is in no mask."""
        names = list(listed.names.values())
        is_named = 0 in self.found and 0 in self.names and 0 not in self.settled
        is_short = max(self.numbers.values(), default=0) < len(names) - 1
        is_ground = self._is_commonest(0) and len(names) > 2
        if is_named and (is_short or is_ground) and not any(map(reserved_label, names)):
            self.warnings.append(
                f"The class list has no background, so the value 0 is {names[0]}. If its names "
                f"start at 1: {flags({'classes': ('background', *names)})}"
            )

    def _name_near_colours(self) -> None:
        """A conversion between colour profiles leaves each channel a step or two off."""
        listed = np.array([list(bytes.fromhex(colour_name(code)[1:])) for code in self.names])
        names, near = list(self.names.values()), {}
        for code in (code for code in self.found if code and code not in self.names):
            gaps = np.abs(listed - list(bytes.fromhex(colour_name(code)[1:]))).max(axis=1)
            if np.count_nonzero(gaps <= 5 * _NEAR) == 1 and gaps.min() <= _NEAR:
                near[code] = names[gaps.argmin()]
        if pairs := some(f"{self.text(code)} = {name}" for code, name in near.items()):
            self.warnings.append(f"Colours a shade off the class list's get its names: {pairs}.")
        self.names |= near

    def _pair(self, codes: Iterable[int], names: list[str]) -> None:
        self.names = dict(zip(codes, names, strict=True))
        pairs = some(f"{self.text(code)} = {name}" for code, name in self.names.items())
        self.warnings.append(f"The class list's names are given to the values in order: {pairs}.")

    def _revived(self) -> dict[int, str]:
        """The values in no class that the option `rename` gives a meaning, each under its key."""
        revived = {}
        for key, _ in self.options.rename:
            with suppress(WorkbenchError):
                for code in [] if key in self.names.values() else self._chosen([key]):
                    if code in self.settled or reserved_label(self.names.get(code, "void")):
                        revived[code] = key
        return revived

    def _assumed(self) -> dict[int, int]:
        """The meanings of black and white, where nothing says what they are."""
        said = self.settled | self.names
        unsaid = [code for code in self._chosen([0, *_NONE]) if code not in said]
        assumed = dict.fromkeys(unsaid, VOID)
        if not self.infers:
            return assumed
        is_ground = self._is_binary or self._is_commonest(255)
        if self.listed and is_ground and 0 in self.names and 1 not in self.found:
            return {}  # a list that names black alone would leave the objects unlabelled
        if not self.listed and not self.is_coloured and _is_spread(self.found):
            assumed = {code: BACKGROUND for code in unsaid if code == 0}
        classes = [code for code in self.found if code not in assumed | self.settled]
        if len(classes) == 1 and 0 in assumed:  # one class can be learned only against another
            assumed[0] = BACKGROUND
        self._warn_of({code: label for code, label in assumed.items() if code not in self.revived})
        if len(classes) > _MANY_VALUES and not self.listed:
            self.warnings.append(
                f"The masks have {len(classes):,} values. If they were smoothed or resized, "
                "export them again without interpolation."
            )
        return assumed

    def _warn_of(self, assumed: dict[int, int]) -> None:
        is_exported = self.source and os.path.lexists(Path(self.source).parent / RECORD)
        for code, label in assumed.items():
            if is_exported and code in _NONE:
                continue
            value, meaning = self.text(code), "unlabelled" if label == VOID else "background"
            others = ["background" if label == VOID else "void"] * (code == 0) + ["NAME"]
            ways = ", or ".join(flags({"rename": {value: other}}) for other in others)
            self.warnings.append(
                f"Nothing names the mask value {value}, so it is taken as {meaning}. "
                f"To change that: {ways} for a class."
            )


def _are_colours(codes: Iterable[int]) -> bool:
    return any(code >= COLOURED for code in codes)


def _is_spread(values: Sequence[int]) -> bool:
    """Whether grey levels from black are evenly far apart, as 0, 128 and 255 are."""
    steps = np.diff(values)
    is_grey = len(values) > 1 and values[0] == 0 and values[-1] < COLOURED
    return is_grey and bool(steps.min() >= 8 and np.ptp(steps) <= 2)


def _indices_agree(surveys: Sequence[MaskSurvey]) -> bool:
    """False if some masks are in colour, or an optimiser has given each its own palette."""
    if any(_are_colours(one.values) for one in surveys):
        return False
    pairs = {
        pair
        for one in surveys
        if one.has_palette
        for pair in zip(one.values, one.colours, strict=True)
    }
    return len(pairs) == len({value for value, _ in pairs})

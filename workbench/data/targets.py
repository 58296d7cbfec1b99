"""Telling class labels from measurements, such as a price or a survival time."""

import math
from collections import Counter
from collections.abc import Sequence

from workbench.base.errors import WorkbenchError
from workbench.data.names import some
from workbench.data.reading import Reading

_FEW = 20
_OUT_OF_SCOPE = "The workbench classifies: regression and survival analysis are out of scope."
_ADVICE = (
    "Cut the values into a few ranges, such as above and below the median, or choose other labels "
    "with the option label_column (--label-column)."
)


def check_target(reading: Reading, labels: Sequence[str]) -> None:
    """Refuse numbers that hardly repeat, and warn of many that aren't numbered as classes are."""
    counts, options = Counter(labels), reading.options
    numbers = sorted(number for label in counts if (number := _number(label)) is not None)
    kinds = len(counts)
    # A few may be censored, as in ">60". A limit that is set to fit says that these are classes.
    if not numbers or len(numbers) < 0.9 * kinds or options.max_classes == kinds:
        return
    if numbers[0] in (0, 1) and numbers == list(range(int(numbers[0]), int(numbers[0]) + kinds)):
        return
    rare = sum(count <= 2 for count in counts.values()) / kinds
    has_fractions = any(number % 1 for number in numbers)
    if options.as_first_release:
        is_measured = has_fractions and kinds > max(_FEW, len(labels) / 2)
    elif kinds <= _FEW:
        is_measured = has_fractions and kinds > max(8, 0.8 * len(labels))
    else:
        is_measured = rare >= (0.25 if has_fractions else 0.35) and (
            has_fractions or min(counts.values()) == 1
        )
    found = f"{kinds:,} different numbers from {numbers[0]:g} to {numbers[-1]:g}"
    if is_measured:
        raise WorkbenchError(
            f"The labels are measurements, not classes: {found}, such as {some(labels[:3])}. "
            f"{_OUT_OF_SCOPE} {_ADVICE} If each is a class after all, set the option max_classes "
            f"(--max-classes) to {kinds}."
        )
    if kinds > _FEW:
        reading.warnings.append(
            f"The labels are {found}, and each is taken as a class, in no order. {_OUT_OF_SCOPE}"
        )


def _number(label: str) -> float | None:
    try:
        number = float(label.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) and "_" not in label else None

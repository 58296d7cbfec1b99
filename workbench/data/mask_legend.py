"""The legend of a set of masks: which class list names their values, and what is in doubt."""

from collections.abc import Sequence
from pathlib import Path

from workbench.data.class_list_forms import ClassList
from workbench.data.class_lists import USUAL_LISTS
from workbench.data.mask_values import Legend, MaskValues
from workbench.data.masks import MaskSurvey
from workbench.data.reading import Reading
from workbench.data.typed_options import flags


def make_legend(
    reading: Reading, surveys: Sequence[MaskSurvey], lists: Sequence[ClassList]
) -> Legend:
    """Settle the masks' classes: by the options first, then a class list, then the values.

    Of several class lists, the first that names every value is used.
    """
    drafts = [MaskValues(reading.options, surveys, listed) for listed in lists]
    drafts = [each for each in drafts if not _is_unrelated(reading, each)]
    drafts = drafts or [MaskValues(reading.options, surveys, None)]
    fitting = [draft for draft in drafts if not draft.unnamed]
    first = (fitting or drafts)[0]
    # Of one table's columns, the masks use that whose classes they show the most of.
    columns = [each for each in fitting if each.source == first.source] or [first]
    draft = min(columns, key=lambda each: len(each.names.keys() - {*each.found}))
    if draft.listed is not None:
        reading.found.notes.append(f"The classes are named by {Path(draft.listed.source).name}.")
    if other := next((each for each in fitting if each.differs_from(draft)), None):
        assert other.listed is not None
        use = flags({"classes": other.listed.source})
        reading.warnings.append(f"Another class list names the values otherwise. To use it: {use}")
    reading.warnings += draft.warnings
    with reading.noting_problems():
        draft.refuse_if_unclear()
    legend = draft.legend()
    for code in draft.found:
        label = legend.labels[code]
        key = legend.classes[label] if label >= 0 else draft.free_text(code, legend.classes)
        reading.found.mask_values[draft.text(code)] = key, label
    return legend


def _is_unrelated(reading: Reading, draft: MaskValues) -> bool:
    """A file that was merely found, and names none of the values, is about something else."""
    name = Path(str(draft.source)).name
    is_found = reading.options.classes is None and name.lower() not in USUAL_LISTS
    if not is_found or len(draft.unnamed) < max(2, len(draft.found) - 1):
        return False
    reading.warnings.append(f"{name} names none of the masks' values, and is not used.")
    return True

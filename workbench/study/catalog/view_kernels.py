"""The kernels of a table's views, and the setting that says which of them a view stands for.

A view has a plain kernel under its own name, and one of each kind, called `<view>:<kind>`.
"""

from collections.abc import Mapping

from workbench.base.errors import WorkbenchError
from workbench.cache import MEMORY
from workbench.data.dataset import ViewSet
from workbench.learn.columns.kinds import KINDS, Form
from workbench.study.presets import needs_landmarks
from workbench.study.settings import entry_of
from workbench.study.view_kinds import PLAIN, read_view_kinds
from workbench.vision.descriptor import KernelSpec

_COORDINATE_BYTES = 600e6  # for two kernels a view
_RANKS = 48, 512


def specs_of(dataset: ViewSet) -> dict[str, KernelSpec]:
    """Every kernel that the views can have. A precomputed one has no other."""
    specs, rank = {}, _rank(dataset)
    for view, each in dataset.views.items():
        summary = f"{each.values.shape[1]:,} columns; {each.similarity} kernel."
        specs[view] = KernelSpec(view, view, each.similarity, summary)
        for kind, how in KINDS.items() if each.similarity != "precomputed" else ():
            if (name := kernel_name(view, kind)) not in dataset.views:
                specs[name] = KernelSpec(name, view, how.similarity, how.summary, rank=rank)
    return specs


def kernel_name(view: str, kind: str) -> str:
    """What a view's kernel of some kind is called."""
    return view if kind == PLAIN else f"{view}:{kind}"


def view_and_kind(dataset: ViewSet, kernel: str) -> tuple[str, str]:
    """The inverse of `kernel_name`. No kind has a colon, although a view's name may."""
    return (kernel, PLAIN) if kernel in dataset.views else kernel.rpartition(":")[::2]


def forms_of(dataset: ViewSet) -> dict[str, Form]:
    """What the views of features are like, from all their rows. No label is looked at."""

    def look() -> dict[str, Form]:
        views = (each for each in dataset.views.items() if each[1].similarity != "precomputed")
        return {name: Form.of(view.values, view.categories) for name, view in views}

    return MEMORY.get((dataset.fingerprint, "forms"), look)


def entries_by_view(dataset: ViewSet, view_kernels: str) -> dict[str, tuple[str, ...]]:
    """The entries of `Settings.kernels` that each view stands for, under a value of the setting."""
    return {
        view: tuple(entry_of(kernel_name(view, kind)) for kind in kinds)
        for view, kinds in _kinds_by_view(dataset, view_kernels).items()
    }


def setting_for(dataset: ViewSet, kinds: Mapping[str, tuple[str, ...]]) -> str:
    """The shortest value of the setting that gives views these kinds, and any other none."""
    wanted = {view: kinds.get(view, (PLAIN,)) for view in dataset.views}
    lists = [",".join(each) for each in wanted.values()]
    shared = (each for each in dict.fromkeys(lists) if _kinds_by_view(dataset, each) == wanted)
    return next(shared, ";".join(lists))


def _kinds_by_view(dataset: ViewSet, view_kernels: str) -> dict[str, tuple[str, ...]]:
    lists = read_view_kinds(view_kernels)
    plain: dict[str, tuple[str, ...]] = dict.fromkeys(dataset.views, (PLAIN,))
    if lists == [(PLAIN,)]:
        return plain
    forms = forms_of(dataset)
    if len(lists) == 1:
        if forms and not any(form.allows(kind) for form in forms.values() for kind in lists[0]):
            name, form = next(iter(forms.items()))
            reason = form.why_not(KINDS[lists[0][0]])
            raise WorkbenchError(f"No view can have the kernels {view_kernels}. {name} {reason}")
        return plain | {view: form.among(lists[0]) for view, form in forms.items()}
    if len(lists) != len(plain):
        raise WorkbenchError(
            f"view_kernels has {len(lists)} lists between semicolons, but there are "
            f"{len(plain)} views. Give one list for all of them, or one for each."
        )
    return plain | {view: each for view, each in zip(plain, lists, strict=True) if view in forms}


def _rank(dataset: ViewSet) -> int | None:
    """A table that is too large for exact kernels gets as many axes as there is room for."""
    if not needs_landmarks(dataset):
        return None
    room = _COORDINATE_BYTES / (4 * len(dataset) * 2 * len(dataset.views))
    return min(max(int(room) // 16 * 16, _RANKS[0]), _RANKS[1])

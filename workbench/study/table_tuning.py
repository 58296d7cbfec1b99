"""A table's run chooses its views' kernels, C and p, by cross-validation on the training rows.

The choice is made on all the views, whichever are on. So it is made once, a switch only looks it
up, and an ablation compares subsets under the same settings.
"""

from collections.abc import Collection
from typing import Any

import numpy as np

from workbench.base.arrays import Array, Arrays
from workbench.base.progress import Progress
from workbench.base.threads import parallel_map
from workbench.cache import MEMORY, cache_key, stored
from workbench.data import ViewSet
from workbench.learn.columns.choice import STAGE, choose_kinds, rows_to_choose_on
from workbench.learn.skm.search import choose_costs
from workbench.study.catalog.view_kernels import entries_by_view, setting_for, specs_of
from workbench.study.samples import samples_for
from workbench.study.settings import Settings, kernel_of
from workbench.study.view_kinds import PLAIN

NAMES = ("view_kernels", "C", "p")
"""The settings that are chosen here, and not by the search that other data has."""

_VERSION = 2


def table_choice(
    dataset: ViewSet, settings: Settings, names: Collection[str], progress: Progress
) -> dict[str, Any]:
    """The best values of some of `NAMES`, less any that there are too few rows to choose."""
    samples = samples_for(dataset, settings, progress)
    items, specs = samples.items, specs_of(dataset)
    drawn = rows_to_choose_on(items.labels[items.train], settings.seed)
    rows = items.origins[drawn]
    labels, groups = items.labels[drawn], items.groups[drawn]
    inputs = _VERSION, dataset.fingerprint, rows.tolist(), settings.sigma

    def recalled(compute: Any, *reads: object) -> Arrays:
        key = cache_key("table-tuning", inputs, reads)
        return MEMORY.get(key, lambda: stored(key, compute), progress)

    def grams(kernels: list[str]) -> list[Array]:
        def fit(kernel: str) -> Array:
            return samples.fit_kernel(drawn, kernel, specs[kernel].similarity, settings)[1]

        return parallel_map(fit, kernels, progress, STAGE)

    def kinds() -> Arrays:
        views = {name: dataset.views[name] for name in free}
        tables = {name: (view.values[rows], view.categories) for name, view in views.items()}
        beside = grams([name for name in dataset.views if name not in free])
        found = choose_kinds(tables, labels, groups, beside=beside, progress=progress)
        return {"text": np.frombuffer(setting_for(dataset, found).encode(), np.uint8)}

    def costs() -> Arrays:
        entries = entries_by_view(dataset, view_kernels).values()
        kernels = [kernel_of(entry) for each in entries for entry in each]
        found = choose_costs(grams(kernels), labels, groups, grids, progress=progress, **learner)
        return {name: np.array([value]) for name, value in found.items()}

    view_kernels, free = settings.view_kernels, _free_views(dataset)
    if "view_kernels" in names:
        view_kernels = recalled(kinds, free)["text"].tobytes().decode() if free else PLAIN
    best: dict[str, Any] = {"view_kernels": view_kernels}
    if "C" in names or "p" in names:
        grids = {n: settings.grid(n) if n in names else (getattr(settings, n),) for n in NAMES[1:]}
        learner = {"normalize": settings.normalize, "learns_weights": settings.reads("p")}
        found = recalled(costs, view_kernels, grids, learner)
        best |= {name: float(value[0]) for name, value in found.items()}
    return {name: best[name] for name in names if name in best}


def _free_views(dataset: ViewSet) -> list[str]:
    """A similarity that the user chose is kept, unless that would leave nothing to choose."""
    views = {name: v for name, v in dataset.views.items() if v.similarity != "precomputed"}
    return [name for name, view in views.items() if view.is_guessed] or list(views)

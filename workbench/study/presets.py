"""The starting values for a data set: ours, or the papers' literal ones."""

from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.data.dataset import Dataset, ViewSet
from workbench.data.splits import HELD_OUT_SHARE
from workbench.study.items import MOST_EXACT

PRESETS = ("default", "paper")

TASK_DEFAULTS: dict[str, dict[str, Any]] = {
    "localize": {
        "kernels": "app,pi,ri,oi",
        "n_automatic": 120,
        "n_dimensions": 80,
        "n_neighbors": 6,
        "n_votes": 40,
        "n_axes": 64,
        "n_impostors": 40,
        "C": 3.0,
    },
    "classify": {"kernels": "pmk,spk,spk-rgb", "model": "skm", "compress": False},
}

# The built-in scenes are there to teach, and need no more than this to show each cue's worth.
_LESSONS: dict[str, Any] = {"n_automatic": 60, "n_dimensions": None}

_FINE: dict[str, Any] = {
    "n_fitted": 12_000,
    "n_axes": 256,
    "n_votes": 20,
    "C": 1.0,
    "crf_strength": 0.5,
    "relations": 0.5,
    "refine": 0.5,
    "balance": 0.0,  # the items' prior has already favoured the rare classes
}

_SPARSE: dict[str, Any] = {
    "sparse": True,
    "model": "ridge",
    "n_fitted": 4000,
    "crf_strength": 0.5,
    "relations": 0.0,  # where a stroke lies says little of where its object does
    "refine": 1.0,
    "balance": 0.0,
    "objects": "vote",
}
_LARGE_TABLE: dict[str, Any] = {"compress": True, "n_fitted": 30_000}
_EXACT_BYTES = 600e6

_PAPER: dict[str, dict[str, Any]] = {
    "localize": {
        "segmenter": "stable",
        "n_automatic": 0,
        "voters": "all",
        "n_axes": 256,
        "n_dimensions": None,
        "compress": False,
        "descriptors": "paper",
        "sigma": 3.0,
        "normalize": False,
        "structure": "diagonal",
        "n_neighbors": 15,
        "n_impostors": 15,
        "beta": 1.0,
        "gamma": 1.0,
        "n_votes": 10,
        "calibrate": False,
        "smoothing": True,
        "crf": "segments",
        "crf_strength": 1.0,
        "relations": 0.0,
        "refine": 0.0,
        "balance": 0.0,
        "objects": "overlap",
        "auto_tune": "beta,gamma,crf_strength",
    },
    "classify": {
        "descriptors": "paper",
        "normalize": False,
        "solver": "smo",
        "svm_probabilities": "platt",
    },
}

# The protocols of section IV, by the data set's format.
_PROTOCOLS: dict[str, dict[str, Any]] = {
    "voc": {"n_train": 30},
    "graz02": {"kernels": "app,pi,ri", "smoothing": False},
    "caltech101": {"n_train": 15},
    "caltech256": {"n_train": 15, "kernels": "spk"},
}
_PAPER_PROTOCOLS: dict[str, dict[str, Any]] = {
    "graz02": {"n_neighbors": 250, "n_impostors": 250},
    "voc": {"auto_tune": "beta,gamma,n_votes,crf_strength"},
}


def needs_landmarks(dataset: ViewSet) -> bool:
    """Whether a table is too large for exact kernels, at two for each view of features."""
    count = sum(2 for view in dataset.views.values() if view.similarity != "precomputed")
    n_train = (1 - HELD_OUT_SHARE) * len(dataset)
    return count > 0 and (n_train > MOST_EXACT or 4 * count * n_train * len(dataset) > _EXACT_BYTES)


def preset_values(
    dataset: Dataset, preset: str, fine: bool = False, instances: bool = False, sparse: bool = False
) -> dict[str, Any]:
    """The starting values of a preset, "default" or "paper", for a data set.

    They depend on the task and, for the papers' own data sets, on the protocol used there. The
    defaults also depend on whether scenes need `fine` regions, and if so on whether their objects
    are `instances`, and on whether their labels are `sparse`. Any other setting keeps
    the default that it is declared with.
    """
    if preset not in PRESETS:
        raise WorkbenchError(f"preset must be one of {', '.join(PRESETS)}, not {preset!r}.")
    values = dict(TASK_DEFAULTS[dataset.task])
    if isinstance(dataset, ViewSet):
        values["kernels"] = tuple(dataset.views)
        values |= _LARGE_TABLE if needs_landmarks(dataset) else {}
    elif dataset.format == "built-in":
        values |= _LESSONS
    if preset == "default" and dataset.task == "classify" and dataset.format != "built-in":
        values["balance_classes"] = True
        if isinstance(dataset, ViewSet):
            is_free = any(view.is_guessed for view in dataset.views.values())
            values["auto_tune"] = "view_kernels," * is_free + "C,p"
    if preset == "paper":
        values |= _PAPER[dataset.task] | _PAPER_PROTOCOLS.get(dataset.format, {})
        if dataset.format == "voc" and len(dataset.classes) > 1:  # one class needs a rival
            values["voters"] = "objects"
    elif fine:
        values |= _FINE | {"objects": "instances" if instances else "vote"}
    if sparse:
        values |= _SPARSE
    return values | _PROTOCOLS.get(dataset.format, {})

"""The starting values for a data set: ours, or the papers' literal ones."""

from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.data.dataset import Dataset, ViewSet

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


def preset_values(
    dataset: Dataset, preset: str, fine: bool = False, instances: bool = False
) -> dict[str, Any]:
    """The starting values of a preset, "default" or "paper", for a data set.

    They depend on the task and, for the papers' own data sets, on the protocol used there. The
    defaults also depend on whether scenes need `fine` regions, and if so on whether their objects
    are `instances`. Any other setting keeps the default that it is declared with.
    """
    if preset not in PRESETS:
        raise WorkbenchError(f"preset must be one of {', '.join(PRESETS)}, not {preset!r}.")
    values = dict(TASK_DEFAULTS[dataset.task])
    if isinstance(dataset, ViewSet):
        values["kernels"] = tuple(dataset.views)
    elif dataset.format == "built-in":
        values |= _LESSONS
    if preset == "paper":
        values |= _PAPER[dataset.task] | _PAPER_PROTOCOLS.get(dataset.format, {})
        if dataset.format == "voc" and len(dataset.classes) > 1:  # one class needs a rival
            values["voters"] = "objects"
    elif fine:
        values |= _FINE | {"objects": "instances" if instances else "vote"}
    return values | _PROTOCOLS.get(dataset.format, {})

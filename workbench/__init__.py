"""A workbench for multiple kernel learning and metric learning on images."""

from importlib import import_module
from typing import Any

from workbench.base.numba_cache import make_optional as _make_cache_optional
from workbench.base.version import __version__

_make_cache_optional()  # before any function is compiled, ours or UMAP's

# Imported on first use, so that an estimator costs neither Panel nor OpenCV.
_HOMES = {
    "LMNN": "workbench.learn.lmnn",
    "MKLMNN": "workbench.learn.mklmnn",
    "SKM": "workbench.learn.skm",
    "ReadOptions": "workbench.data",
    "Settings": "workbench.study",
    "Study": "workbench.study",
    "Controls": "workbench.ui.widgets",
    "State": "workbench.ui.state",
    "Workbench": "workbench.ui.workbench",
    "ablate": "workbench.study.ablation",
    "add_kernel": "workbench.study.custom",
    "as_python": "workbench.study.snippet",
    "compare": "workbench.study.comparison",
    "cost_path": "workbench.study.curves",
    "det_curves": "workbench.study.curves",
    "learning_curves": "workbench.study.curves",
    "dataset_from_arrays": "workbench.data",
    "document_of": "workbench.export.documents",
    "explain": "workbench.study.explain",
    "explain_pixel": "workbench.study.explain",
    "item_at": "workbench.study.explain",
    "kernel_matrices": "workbench.study",
    "load_dataset": "workbench.data",
    "read_sweep": "workbench.study.sweeps",
    "local_weights": "workbench.study.playground",
    "noise_trial": "workbench.study.playground",
    "load_run": "workbench.study.saved",
    "remove_kernel": "workbench.study.custom",
    "run": "workbench.study",
    "run_sweep": "workbench.study.sweeps",
    "score_intervals": "workbench.study.estimates",
    "segments_at": "workbench.study.explain",
    "skm_path": "workbench.study.playground",
    "trace_solver": "workbench.study.playground",
    "save_run": "workbench.study.saved",
    "tune": "workbench.study.tuning",
    "WorkbenchError": "workbench.base.errors",
}

__all__ = ["__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted(__all__)

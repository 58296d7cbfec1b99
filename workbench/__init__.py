"""A workbench for multiple kernel learning and metric learning on images."""

from importlib import import_module
from typing import Any

from workbench.base.numba_cache import make_optional as _make_cache_optional
from workbench.base.version import __version__
from workbench.compatibility import keep_old_names as _keep_old_names

_make_cache_optional()  # before any function is compiled, ours or UMAP's
_keep_old_names()

# Imported on first use, so that an estimator costs neither Panel nor OpenCV.
_HOMES = {
    "ColumnKernels": "workbench.learn.columns",
    "LMNN": "workbench.learn.lmnn",
    "MKLMNN": "workbench.learn.mklmnn",
    "SKM": "workbench.learn.skm",
    "ReadOptions": "workbench.data",
    "LiveStudy": "workbench.study.live",
    "Project": "workbench.persistence.projects",
    "Settings": "workbench.study",
    "Study": "workbench.study",
    "Controls": "workbench.ui.widgets",
    "State": "workbench.ui.state",
    "Workbench": "workbench.ui.workbench",
    "ablate": "workbench.experiments.ablation",
    "add_kernel": "workbench.study.catalog.own_kernels",
    "add_learner": "workbench.study.learners.own",
    "as_python": "workbench.export.scripts",
    "before_after": "workbench.inspection.before_after",
    "compare": "workbench.experiments.comparison",
    "cost_path": "workbench.experiments.curves",
    "cross_validate": "workbench.experiments.validation",
    "cue_map": "workbench.inspection.cues",
    "det_curves": "workbench.experiments.curves",
    "learning_curves": "workbench.experiments.curves",
    "dataset_from_arrays": "workbench.data",
    "document_of": "workbench.export.documents",
    "doubted_labels": "workbench.experiments.doubts",
    "explain": "workbench.inspection.explain",
    "explain_pixel": "workbench.inspection.explain",
    "feature_importance": "workbench.experiments.features",
    "figure_table": "workbench.export.figures",
    "save_figure": "workbench.export.figures",
    "item_at": "workbench.inspection.explain",
    "kernel_matrices": "workbench.study",
    "leaderboard": "workbench.experiments.leaderboard",
    "load_dataset": "workbench.data",
    "read_sweep": "workbench.experiments.sweeps",
    "local_weights": "workbench.teaching",
    "noise_trial": "workbench.teaching",
    "load_run": "workbench.persistence.saved",
    "neighbour_scores": "workbench.inspection.before_after",
    "open_project": "workbench.persistence.projects",
    "ordered_kernels": "workbench.inspection.kernel_matrices",
    "remove_kernel": "workbench.study.catalog.own_kernels",
    "remove_learner": "workbench.study.learners.own",
    "roc_curves": "workbench.experiments.roc",
    "run": "workbench.study",
    "run_sweep": "workbench.experiments.sweeps",
    "score_intervals": "workbench.experiments.intervals",
    "segments_at": "workbench.inspection.explain",
    "skm_path": "workbench.teaching",
    "trace_solver": "workbench.teaching",
    "save_run": "workbench.persistence.saved",
    "tune": "workbench.experiments.tuning",
    "write_outputs": "workbench.persistence.outputs",
    "WorkbenchError": "workbench.base.errors",
}

__all__ = ["__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted(__all__)

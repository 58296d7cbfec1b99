"""Runs kept in a folder, which predict without their training data. See docs/saved-runs.md."""

from workbench.study.saved.recognizer import LabelledScene
from workbench.study.saved.run import SavedRun, run_of
from workbench.study.saved.storage import check_folder, load_run, run_from_zip, save_run, zip_of

__all__ = [
    "LabelledScene",
    "SavedRun",
    "check_folder",
    "load_run",
    "run_from_zip",
    "run_of",
    "save_run",
    "zip_of",
]

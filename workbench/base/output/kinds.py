"""What each writer may put in a folder, as patterns of lower-case names."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    """A kind of output.

    Attributes
    ----------
    title : str
        What messages call it.
    names : str
        The files that it may write.
    trained : str
        Files that stand for training, which an output of another kind must not replace.
    resumes : bool
        Whether `trained` are named by a hash of their run, and so are never stale.
    index : str
        A file that is replaced in one step, so that it is there at every moment.
    indexed : str
        Files under names never used before, which stay until the index no longer names them.
    """

    title: str
    names: str
    trained: str = ""
    resumes: bool = False
    index: str = ""
    indexed: str = ""


def matches(pattern: str, name: str) -> bool:
    """Whether a file's name fits a pattern, as on a disk that ignores case."""
    return re.fullmatch(pattern, name, re.IGNORECASE | re.DOTALL) is not None


SUBFOLDERS = ("labels", "coco", "rows", "runs", "images", "masks")
TABLES = "scores|classes|weights|class_weights|settings|repaired|broken|importance|subsets"
LAST = ("run.json", "predictions.csv", "detections.json", "report.html", "metrics.json")
"""These arrive last and leave first, so that whoever finds one finds all that it speaks of."""

_PREDICTED = r"classes\.txt|predictions\.csv|detections\.json|labels(/.*\.png)?"
_SCORED = rf"{_PREDICTED}|coco(/(results|instances)\.json)?"
_RUN = r"run\.json|metrics\.json"
_MODEL = r"model-[0-9a-f]{12}\.npz"

SAVED_RUN = Kind("a run", r"run\.json", _RUN, index="run.json", indexed=_MODEL)
SCORES = Kind("a run", rf"metrics\.json|{_SCORED}", _RUN)
RUN = Kind("a run", f"{_RUN}|{_SCORED}", _RUN, index="run.json", indexed=_MODEL)
PREDICTIONS = Kind("predictions", rf"images\.json|{_PREDICTED}")
DOCUMENT = Kind("a report", rf"report\.html|script\.py|({TABLES})\.(csv|tex)")
VALIDATION = Kind(
    "a report",
    r"report\.html|script\.py|"
    r"(scores|classes|curves|folds|choices|(view|kernel)_weights|settings|out_of_fold)\.(csv|tex)",
)
LEADERBOARD = Kind(
    "a report",
    r"report\.html|script\.py|(leaderboard|summary|scores|folds|choices|settings)\.(csv|tex)",
)
MODEL_MADE = "MODEL-MADE.txt"
"""Marks exported labels that a model has filled in."""
LABELS = Kind(
    "an export",
    r"(classes|train|val|test|model-made)\.txt|labels\.csv|(images|masks)(/.*)?|"
    r"coco(/instances\.json)?",
)
DOUBTS = Kind("a list of doubts", r"doubts\.csv")
SWEEP = Kind(
    "a sweep", r"sweep(-newer)?\.csv|rows", r"rows/[0-9a-f]{32}\.json", True, index="sweep.csv"
)
REPRODUCTION = Kind(
    "a reproduction", r"report\.html|(scores|claims)\.csv|runs", r"runs/run-[0-9a-f]{32}\.npz", True
)
TRAINED = (RUN, SWEEP, REPRODUCTION)

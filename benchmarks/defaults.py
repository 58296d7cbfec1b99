"""What the defaults rest on, measured on training items alone.

`python -m benchmarks.defaults [PART ...]` runs some of the parts.
"""

import os
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.model_selection import GroupKFold

from benchmarks.accuracy import NO_NETWORK
from benchmarks.figures import row, run_parts
from benchmarks.skm import msrc_kernels
from workbench import MKLMNN, SKM, Study, load_dataset
from workbench.study.detail import detail_of
from workbench.study.settings import FOLDS
from workbench.vision import network

_TABLES = ("BBCSport.mat", "Prokaryotic.mat", "ProteinFold.mat", "mfeat")


def _on_msrc_objects(learner: type, cases: list[dict]) -> Iterator[dict]:
    """Five folds of the training objects, which keep each image whole."""
    data = np.load(Path(os.environ["WORKBENCH_DATA"]) / "msrc-descriptors.npz")
    task, images = msrc_kernels(), data["image"][~data["is_test"]]
    for case in cases:
        scores = []
        for train, held in GroupKFold(5).split(task.y, groups=images):
            fitted, tested = (
                [K[np.ix_(rows, train)] for K in task.train] for rows in (train, held)
            )
            model = learner(**case).fit(fitted, task.y[train], images[train])
            scores.append(model.score(tested, task.y[held]))
        work = f"{learner.__name__} on MSRC's objects, five folds"
        yield row(work, str(case or "defaults"), np.mean(scores), "accuracy")


def metric() -> Iterator[dict]:
    """MKLMNN with one setting moved from its default."""
    task = msrc_kernels()
    gamma = MKLMNN().fit(task.train, task.y).gamma_
    values = {
        "n_neighbors": (5, 15),
        "n_impostors": (50,),
        "rank": (64, 256),
        "gamma": [round(factor * gamma, 2) for factor in (0.3, 3, 10)],
    }
    cases = [{name: value} for name, each in values.items() for value in each]
    yield from _on_msrc_objects(MKLMNN, [{}, *cases])


def margin() -> Iterator[dict]:
    """SKM's C and p."""
    yield from _on_msrc_objects(SKM, [*({"C": C} for C in (1, 3, 10, 100)), {"p": 2}])


def _on_folds(study: Study, **changes: object) -> tuple[float, str]:
    began = time.process_time()
    results = [study.run(evaluate_on=fold, **changes) for fold in FOLDS]
    scores = [each.metrics["accuracy"] for each in results]
    note = " ".join(f"{each:.3f}" for each in scores)
    return np.mean(scores), f"{note}; {time.process_time() - began:.1f} s of CPU"


def rank() -> Iterator[dict]:
    """A study's MKLMNN on 128 axes of each kernel, and on 256."""
    tables = Path(os.environ["WORKBENCH_DATA"], "tables")
    for data in ("digits", *(tables / name for name in _TABLES), "caltech101"):
        study = Study(data)
        _on_folds(study, model="mklmnn", n_axes=16)  # so that neither rank pays for the kernels
        for n_axes in (128, 256):
            score, note = _on_folds(study, model="mklmnn", n_axes=n_axes)
            yield row(f"{study.dataset.name}, three folds", f"{n_axes} axes", score, "", note=note)


def groups() -> Iterator[dict]:
    """SKM's p, with more and more groups of kernels."""
    study, deep = Study("caltech101"), [] if network.unavailable() else ["deep,spk"]
    for kernels in ("pmk,spk,spk-rgb", NO_NETWORK, *deep):
        for p in (1, 1.33, 2):
            score, note = _on_folds(study, kernels=kernels, p=p)
            yield row("caltech101, three folds", f"{kernels}, p = {p}", score, "", note=note)


def segments() -> Iterator[dict]:
    """What large segments would score with their true labels, which decides the segmenter."""
    for name in ("msrc", "pennfudan", "camvid"):
        detail = detail_of(load_dataset(name), seed=0)
        yield row(name, "true labels on large segments", detail.large_iou, "miou")


PARTS = {part.__name__: part for part in (metric, margin, rank, groups, segments)}


def measure() -> Iterator[dict]:
    for part in PARTS.values():
        yield from part()


if __name__ == "__main__":
    run_parts(PARTS)

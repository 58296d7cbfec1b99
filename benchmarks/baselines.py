"""The figures of docs/baselines.md. `python -m benchmarks.baselines [PART ...]` runs some of them.

Needs the folder `tables` in $WORKBENCH_DATA.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import loadmat
from sklearn.model_selection import train_test_split

from benchmarks.figures import row, run_parts
from workbench import Study, dataset_from_arrays
from workbench.study import Result
from workbench.study.settings import FOLDS

MODELS = ("svm", "cka", "easymkl", "skm")
LAMS = (0.0, 0.1, 0.5, 0.9, 0.99, 1.0)


def _tables(folder: Path) -> Iterator[tuple[str, list, np.ndarray]]:
    for path in sorted(folder.glob("*.mat")):
        contents = loadmat(path)
        yield path.stem, list(contents["X"].ravel()), contents["y"].ravel()
    files = [pd.read_csv(path).to_numpy() for path in sorted(folder.glob("mfeat/*.csv"))]
    yield "mfeat", [each[:, :-1] for each in files], files[0][:, -1].astype(int)
    *views, labels = (
        np.concatenate(
            [
                np.loadtxt(folder / f"rosmap/{name}_{side}.csv", delimiter=",")
                for side in ("tr", "te")
            ]
        )
        for name in ("1", "2", "3", "labels")
    )
    yield "ROSMAP", views, labels.astype(int)


@cache
def _studies() -> dict[str, Study]:
    """Each table's test items are fixed, so that no seed's folds contain one."""
    studies = {name: Study(name) for name in ("digits", "scenes")}
    for name, views, labels in _tables(Path(os.environ["WORKBENCH_DATA"]) / "tables"):
        items = np.arange(len(labels))
        _, test = train_test_split(items, test_size=0.3, stratify=labels, random_state=0)
        split = np.isin(items, test)
        studies[name] = Study(dataset_from_arrays(views, labels, split=split, name=name))
    return studies


def _on_folds(name: str, cases: list[dict]) -> Iterator[dict]:
    """Three folds of the training items: three times for a table, and once for a built-in set."""
    study, seeds = _studies()[name], range(1 if name in ("digits", "scenes") else 3)
    scores = np.array(
        [
            [_score(study.run(evaluate_on=fold, seed=seed, **case)) for case in cases]
            for seed in seeds
            for fold in FOLDS
        ]
    )
    for case, score in zip(cases, scores.mean(axis=0), strict=True):
        yield row(f"{name}, {len(scores)} folds", str(case), score, "%")


def _score(result: Result) -> float:
    return 100 * result.metrics[result.primary_metric]


def _with_means(rows: Iterable[dict]) -> Iterator[dict]:
    """The rows, and then each figure's mean over the sets. A miss counts either way."""
    values = defaultdict(list)
    for each in rows:
        values[each["figure"], each["unit"]].append(abs(each["value"]))
        yield each
    for (figure, unit), found in values.items():
        yield row("mean over the sets", figure, np.mean(found), unit, note=f"{np.mean(found):.2f}")


def lam() -> Iterator[dict]:
    """How EasyMKL's default λ was chosen."""
    cases = [{"model": "easymkl", "lam": each} for each in LAMS]
    yield from _with_means(each for name in _studies() for each in _on_folds(name, cases))


def folds() -> Iterator[dict]:
    """Each learner's defaults, on folds of the training items."""
    cases = [{"model": each} for each in MODELS]
    yield from _with_means(each for name in _studies() for each in _on_folds(name, cases))


def test_split() -> Iterator[dict]:
    """The same on the test items, with how far the winning probability overstates the accuracy."""
    yield from _with_means(_on_test_items())


def _on_test_items() -> Iterator[dict]:
    for name, study in _studies().items():
        for model in MODELS:
            result = study.run(model=model)
            yield row(f"{name}, test", model, _score(result), "%")
            if study.task == "classify":
                yield row(f"{name}, overconfidence", model, _overconfidence(result), "points")


def noise() -> Iterator[dict]:
    """Overconfidence where weights are easiest to overfit: 60 items, and 20 views of noise."""
    labels, excess = np.arange(360) % 4, []
    for seed in range(6):
        views = list(np.random.default_rng(seed).normal(size=(20, len(labels), 3)))
        study = Study(dataset_from_arrays(views, labels, split=np.arange(len(labels)) >= 60))
        excess.append([_overconfidence(study.run(model=model)) for model in MODELS])
    for model, mean in zip(MODELS, np.mean(excess, axis=0), strict=True):
        yield row("noise, overconfidence", model, mean, "points")


def _overconfidence(result: Result) -> float:
    return 100 * (result.probabilities.max(axis=1).mean() - result.metrics["overall_accuracy"])


PARTS = {part.__name__: part for part in (lam, folds, test_split, noise)}


def measure() -> list[dict]:
    return [each for part in PARTS.values() for each in part()]


if __name__ == "__main__":
    run_parts(PARTS)

"""The default on tables, beside what a user would write with scikit-learn, on the same splits.

Arguments are parts, or the paths of further tables. `$BENCH_SPLITS` sets the number of splits.
"""

import os
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import balanced_accuracy_score

from benchmarks.figures import row, show, timed
from benchmarks.pipeline import from_empty_cache
from workbench import Study, dataset_from_arrays, load_dataset
from workbench.experiments.plain_baselines import logistic_regression, rows_of, tuned_svc

SEEDS = range(int(os.environ.get("BENCH_SPLITS", 3)))
RARE_DRAWS = 40
LARGE_ROWS, LARGE_VIEWS, LARGE_COLUMNS = 100_000, 6, 50


def _peer_score(peer, result) -> float:
    dataset, split = result.dataset, result.samples.split
    X, y = rows_of(dataset, train=split.train), dataset.labels
    peer.fit(X[split.train], y[split.train])
    return balanced_accuracy_score(y[split.test], peer.predict(X[split.test]))


def _on_splits(study: Study, seeds) -> tuple[float, str]:
    """The lead in points, and a note. A toggle switches each view off in turn."""
    scores, firsts, toggles, chosen = [], [], [0.0], []
    views = list(study.dataset.views)
    for seed in seeds:
        seconds, result = timed(partial(study.run, seed=seed), repeats=1)
        plain = study.run(seed=seed, view_kernels="plain", C=10, p=1, balance_classes=False)
        peer = _peer_score(tuned_svc(None, None), result)
        scores.append([result.metrics["accuracy"], peer, plain.metrics["accuracy"]])
        firsts.append(seconds)
        chosen.append(f"{result.settings.view_kernels} {result.settings.C:g} {result.settings.p:g}")
        for off in views if len(views) > 1 and seed == 0 else ():
            on = [view for view in views if view != off]
            toggles.append(timed(partial(study.run, seed=seed, kernels=on), repeats=1)[0])
    ours, peer, plain = np.mean(scores, axis=0)
    note = f"ours {ours:.3f}, SVC {peer:.3f}, plain kernels {plain:.3f}; first run "
    note += f"{np.median(firsts):.1f} s, slowest toggle {max(toggles):.2f} s; {' / '.join(chosen)}"
    return 100 * (ours - peer), note


def peers(paths: list[Path] | None = None) -> list[dict]:
    paths = paths or sorted(Path(os.environ["WORKBENCH_DATA"], "tables").iterdir())
    rows, leads = [], []
    for dataset in map(load_dataset, paths):
        lead, note = _on_splits(Study(replace(dataset, given_split=None)), SEEDS)
        leads.append(lead)
        rows.append(row(dataset.name, "lead over the tuned SVC", lead, "points", "≥ −2", note))
        if dataset.given_split is not None:
            lead, note = _on_splits(Study(dataset), [0])
            rows.append(row(dataset.name, "the same on its own split", lead, "points", note=note))
    return [*rows, row("All these sets", "mean lead", np.mean(leads), "points", "≥ 1")]


def rare() -> list[dict]:
    """Breast cancer in three views, with a new draw of 18 malignant cases for each split."""
    cancer, scores = load_breast_cancer(), []
    benign, malignant = (np.flatnonzero(cancer.target == each) for each in (1, 0))
    for seed in range(RARE_DRAWS):
        kept = np.r_[benign, np.random.default_rng(seed).choice(malignant, 18, replace=False)]
        study = Study(dataset_from_arrays(np.hsplit(cancer.data[kept], 3), cancer.target[kept]))
        result, unbalanced = (study.run(seed=seed, balance_classes=on) for on in (True, False))
        peer = _peer_score(logistic_regression(), result)
        scores.append([result.metrics["accuracy"], peer, unbalanced.metrics["accuracy"]])
    ours, peer, unbalanced = np.mean(scores, axis=0)
    error = 100 * np.std(np.subtract(*np.transpose(scores)[:2]), ddof=1) / RARE_DRAWS**0.5
    note = f"ours {ours:.3f}, logistic regression {peer:.3f}, ours unbalanced {unbalanced:.3f}"
    note += f"; standard error {error:.1f} points"
    return [row("Breast cancer at 20:1", "lead", 100 * (ours - peer), "points", note=note)]


def _write_large(path: Path) -> None:
    """Five classes of three clusters each, which every view shows faintly."""
    rng = np.random.default_rng(0)
    clusters = rng.integers(15, size=LARGE_ROWS)
    views = {
        f"view{number}": rng.normal(size=(LARGE_ROWS, LARGE_COLUMNS))
        + 0.2 * rng.normal(size=(15, LARGE_COLUMNS))[clusters]
        for number in range(LARGE_VIEWS)
    }
    np.savez(path, labels=clusters % 5, **views)


def large() -> list[dict]:
    with TemporaryDirectory() as scratch:
        _write_large(path := Path(scratch, "large.npz"))
        seconds, gigabytes, metrics = from_empty_cache(f"classify {path}")
    work = f"{LARGE_ROWS:,} rows in {LARGE_VIEWS} views of {LARGE_COLUMNS} columns"
    stages = ", ".join(f"{name} {each:.1f}" for name, each in metrics["seconds"].items())
    return [
        row(work, "from an empty cache", seconds, "s", "≤ 60", stages),
        row(work, "peak memory", gigabytes, "GB", "≤ 2", f"class mean {metrics['accuracy']:.3f}"),
    ]


# A child's peak memory starts at its parent's, so `large` comes first.
PARTS = {"large": large, "peers": peers, "rare": rare}


def measure(arguments: tuple[str, ...] = tuple(PARTS)) -> list[dict]:
    # The first runs are timed, so nothing may be cached.
    with TemporaryDirectory() as cache, patch.dict(os.environ, WORKBENCH_CACHE=cache):
        rows = [each for name in arguments if name in PARTS for each in PARTS[name]()]
        paths = [Path(each) for each in arguments if each not in PARTS]
        return rows + (peers(paths) if paths else [])


if __name__ == "__main__":
    show(measure(tuple(sys.argv[1:] or PARTS)))

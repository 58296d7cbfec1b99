"""The default SKM fit against SVC and EasyMKL, and its memory at Caltech-256's size."""

import multiprocessing
import os
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

from benchmarks.figures import row, show, timed
from benchmarks.peers.environment import peer_python
from workbench import SKM
from workbench.base.arrays import Array
from workbench.base.threads import parallel_map, thread_count
from workbench.learn.checks import feature_variance
from workbench.learn.similarity import fit_kernel
from workbench.learn.skm import DEFAULT_C

_EASYMKL_CLASSES = 3


class Task(NamedTuple):
    train: list[Array]
    y: Array
    test: list[Array]
    y_test: Array


def caltech_kernels() -> Task:
    """Twelve pyramid kernels, with 15 training images a class."""
    from workbench.study import kernel_matrices

    found = kernel_matrices("caltech101", kernels="pmk,spk,spk-rgb", n_train=15, seed=0)
    return Task(list(found.train.values()), found.y_train, list(found.test.values()), found.y_test)


def msrc_kernels() -> Task:
    """Six χ² kernels of MSRC's objects."""
    data = np.load(Path(os.environ["WORKBENCH_DATA"]) / "msrc-descriptors.npz")
    test = data["is_test"]
    views = [data[name] for name in data if data[name].ndim == 2]
    rows = [fit_kernel("chi2", X[~test])[0].rows(X) for X in views]
    return Task(
        [K[~test] for K in rows], data["y"][~test], [K[test] for K in rows], data["y"][test]
    )


def _normalised(task: Task) -> tuple[Array, Array]:
    """The kernels as SKM sees them, stacked for the peers."""
    variances = np.array([feature_variance(K) for K in task.train], np.float32)[:, None, None]
    return np.array(task.train) / variances, np.array(task.test) / variances


def _against_svc(work: str, task: Task, model: SKM, seconds: float) -> dict:
    train, test = (stack.mean(axis=0, dtype=np.float64) for stack in _normalised(task))

    def fit_class(label: int) -> SVC:
        return SVC(C=DEFAULT_C, kernel="precomputed").fit(train, task.y == label)

    svc_seconds, machines = timed(lambda: parallel_map(fit_class, list(model.classes_)))
    winners = np.argmax([machine.decision_function(test) for machine in machines], axis=0)
    note = (
        f"{seconds:.2f} s, accuracy {model.score(task.test, task.y_test):.3f}; "
        f"SVC {svc_seconds:.2f} s, {np.mean(model.classes_[winners] == task.y_test):.3f}"
    )
    return row(work, "time over SVC on the average", seconds / svc_seconds, "×", "≤ 2", note)


def _against_easymkl(work: str, task: Task, model: SKM, seconds: float) -> dict:
    sample = np.random.default_rng(0).choice(len(model.classes_), _EASYMKL_CLASSES, replace=False)
    classes = model.classes_[sample]
    train, test = _normalised(task)
    with tempfile.TemporaryDirectory() as folder:
        given, answer = Path(folder, "given.npz"), Path(folder, "answer.npz")
        np.savez(given, train=train, test=test, y=task.y, classes=classes, threads=thread_count())
        script = Path(__file__).parent / "peers" / "easymkl.py"
        subprocess.run([peer_python(), script, given, answer], check=True)
        with np.load(answer) as peer:
            total, decisions = peer["seconds"].mean() * len(model.classes_), peer["decisions"]
    truth = task.y_test[:, None] == classes
    ours = roc_auc_score(truth, model.decision_function(task.test)[:, sample])
    note = (
        f"EasyMKL's {total:.0f} s is extrapolated from {len(sample)} classes; on those, "
        f"ROC area {ours:.3f} against its {roc_auc_score(truth, decisions):.3f}"
    )
    return row(work, "speed-up over EasyMKL", total / seconds, "×", "≥ 100", note)


def compare(name: str, task: Task, *, easymkl: bool) -> list[dict]:
    """Time a whole default fit, with its checks and calibration, and then the peers."""
    seconds, model = timed(lambda: SKM().fit(task.train, task.y))
    peers = [_against_svc, _against_easymkl] if easymkl else [_against_svc]
    return [against(f"SKM, {name}", task, model, seconds) for against in peers]


def _fit_large() -> dict:
    rng = np.random.default_rng(0)
    y = np.arange(5120) % 256
    views = [rng.normal(size=(256, 64))[y] + 3 * rng.normal(size=(len(y), 64)) for _ in range(4)]
    kernels = [fit_kernel("gaussian", X)[1] for X in views]
    process, resident, began = psutil.Process(), [], time.perf_counter()
    model = SKM().fit(kernels, y, callback=lambda _: resident.append(process.memory_info().rss))
    note = f"generated data; {time.perf_counter() - began:.1f} s, gap {model.gap_.max():.3f}"
    work = "SKM, 256 classes × 5,120 items × 4 kernels"
    return row(work, "peak resident memory while solving", max(resident) / 1e9, "GB", "≤ 2", note)


def growth() -> dict:
    """In a fresh process, so that its memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_fit_large).result()


def measure() -> list[dict]:
    """All of SKM's rows."""
    msrc = compare("MSRC descriptors", msrc_kernels(), easymkl=False)
    return [*msrc, *compare("Caltech-101", caltech_kernels(), easymkl=True), growth()]


if __name__ == "__main__":
    show(measure())

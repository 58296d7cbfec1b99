"""MKLMNN beside its peers, and as the data grow: `python -m benchmarks.mklmnn`.

Needs `msrc-descriptors.npz` in $WORKBENCH_DATA.
"""

import os
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from sklearn.neighbors import KNeighborsClassifier, NeighborhoodComponentsAnalysis
from threadpoolctl import threadpool_limits

from benchmarks.figures import row, show, timed
from benchmarks.peers.environment import peer_python
from workbench.base.arrays import Array
from workbench.base.threads import thread_count
from workbench.learn.basis import kernel_basis
from workbench.learn.mklmnn import (
    MKLMNN,
    choose_landmarks,
    find_neighbours_in_kernel,
    solve_diagonal,
)
from workbench.learn.nearest import nearest
from workbench.learn.similarity import chi2_distances

_DESCRIPTORS = ("sift", "ssim", "color", "phog", "pi", "ri")
_LANDMARKS = 512


class _Msrc:
    """MSRC's objects under χ² kernels, with σ = 1 / mean training distance."""

    def __init__(self) -> None:
        data = np.load(Path(os.environ["WORKBENCH_DATA"]) / "msrc-descriptors.npz")
        is_test = data["is_test"]
        self.y, self.y_test = data["y"][~is_test], data["y"][is_test]
        self.groups = data["image"][~is_test]
        self.train = [data[name][~is_test].astype(np.float32) for name in _DESCRIPTORS]
        self.test = [data[name][is_test].astype(np.float32) for name in _DESCRIPTORS]
        self._means = [chi2_distances(each, each).mean() for each in self.train]
        self.K = self.kernels(self.train, self.train)
        self.K_test = self.kernels(self.test, self.train)

    def kernels(self, rows: list[Array], columns: list[Array]) -> list[Array]:
        triples = zip(rows, columns, self._means, strict=True)
        return [np.exp(-chi2_distances(a, b) / mean) for a, b, mean in triples]

    def blends(self, n: int) -> tuple[list[Array], Array, Array]:
        """Stand-ins for `n` segments: training objects, each mixed with another of its image."""
        rng = np.random.default_rng(0)
        main = rng.permutation(n) % len(self.y)
        other = [rng.choice(np.flatnonzero(self.groups == image)) for image in self.groups[main]]
        share = rng.uniform(0.6, 1, (n, 1)).astype(np.float32)
        mixed = [share * each[main] + (1 - share) * each[other] for each in self.train]
        return mixed, self.y[main], self.groups[main]


def measure() -> list[dict]:
    with threadpool_limits(thread_count()):
        msrc = _Msrc()
        return [*_against_peers(msrc), *_against_highs(msrc), *_growth(msrc), *_vote(msrc)]


def _against_peers(msrc: _Msrc) -> list[dict]:
    model = MKLMNN()
    bases = [kernel_basis(K, model.rank) for K in msrc.K]
    cached = _seconds(partial(model.fit, msrc.K, msrc.y, msrc.groups, bases=bases))
    raw = _seconds(partial(model.fit, msrc.K, msrc.y, msrc.groups))
    ours = f"accuracy {model.score(msrc.K_test, msrc.y_test):.3f}, gap {model.gap_:.3f}"
    train, test = (
        np.hstack([K @ basis for K, basis in zip(kernels, bases, strict=True)])
        for kernels in (msrc.K, msrc.K_test)
    )

    def accuracy(components: Array) -> str:
        vote = KNeighborsClassifier(model.n_votes).fit(train @ components.T, msrc.y)
        return f"accuracy {vote.score(test @ components.T, msrc.y_test):.3f}"

    # As many dimensions as discriminant analysis gives: NCA is far slower with all of them.
    nca = NeighborhoodComponentsAnalysis(len(model.classes_) - 1, random_state=0)
    nca_seconds = _seconds(partial(nca.fit, train, msrc.y))
    lmnn_seconds, lmnn_components = _pylmnn(train, msrc.y, model.n_neighbors)
    figure = partial(row, "Default MKLMNN on the MSRC descriptors")
    return [
        figure("fit, bases cached", cached, "s", note=ours),
        figure("fit, from raw kernels", raw, "s", note=ours),
        figure("PyLMNN", lmnn_seconds, "s", note=accuracy(lmnn_components)),
        figure("NCA", nca_seconds, "s", note=accuracy(nca.components_)),
        figure("speed-up over PyLMNN, bases cached", lmnn_seconds / cached, "×", "≥ 8"),
        figure("time relative to NCA, from raw kernels", raw / nca_seconds, "×", "≤ 2"),
    ]


def _pylmnn(train: Array, y: Array, n_targets: int) -> tuple[float, Array]:
    script = Path(__file__).parent / "peers" / "mklmnn_pylmnn.py"
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), str(thread_count()))
    with tempfile.TemporaryDirectory() as folder:
        source, destination = Path(folder, "input.npz"), Path(folder, "output.npz")
        np.savez(source, train=train, y=y, n_targets=n_targets)
        command = [peer_python(), script, source, destination]
        subprocess.run([str(part) for part in command], check=True, env=os.environ | threads)
        with np.load(destination) as result:
            return float(result["seconds"]), result["components"]


def _against_highs(msrc: _Msrc, n: int = 200, k: int = 5) -> list[dict]:
    items = np.random.default_rng(0).permutation(len(msrc.y))[:n]
    K = [each[np.ix_(items, items)] for each in msrc.K]
    targets, impostors = find_neighbours_in_kernel(np.sum(K, axis=0), msrc.y[items], None, k, k)
    solve = partial(solve_diagonal, K, targets, impostors, beta=1, gamma=1, tol=1e-3)
    ours, solution = _seconds(solve), solve()

    columns, (owners, slots) = np.hstack(K).astype(np.float64), np.nonzero(targets >= 0)
    near = np.square(columns[owners] - columns[targets[owners, slots]])
    far = np.square(columns[owners, None] - columns[impostors[owners]])
    margins = sparse.csr_array((far - near[:, None]).reshape(-1, columns.shape[1]))
    slacks = np.ones(margins.shape[0])
    costs = np.r_[near.sum(axis=0) + np.concatenate([each.diagonal() for each in K]), slacks]
    constraints = sparse.hstack([margins, sparse.diags_array(slacks)])
    start = time.perf_counter()
    optimum = linprog(costs, A_ub=-constraints, b_ub=-slacks, method="highs").fun
    theirs = time.perf_counter() - start

    figure = partial(row, f"Diagonal MKLMNN, n = {n}, k = {k}, gap 0.1%")
    note = f"{solution.objective / optimum - 1:.3%} above the optimum, gap {solution.gap:.3%}"
    return [
        figure("solve", ours, "s", note=note),
        figure("HiGHS", theirs, "s", note="the optimum"),
        figure("speed-up over HiGHS", theirs / ours, "×", "≥ 100"),
    ]


def _growth(msrc: _Msrc) -> list[dict]:
    figure = partial(row, f"MKLMNN with {_LANDMARKS} landmarks, on blends of MSRC objects")
    rows = []
    for n in (1_000, 10_000):
        segments, y, groups = msrc.blends(n)
        landmarks, model = choose_landmarks(y, _LANDMARKS), MKLMNN()
        columns = [each[landmarks] for each in segments]
        K = msrc.kernels(segments, columns)
        fit = partial(model.fit, K, y, groups, landmarks=landmarks)
        seconds = _seconds(fit, repeats=2)
        accuracy = model.score(msrc.kernels(msrc.test, columns), msrc.y_test)
        note = f"accuracy {accuracy:.3f}, gap {model.gap_:.3f}"
        rows.append(figure(f"fit, {n:,} items", seconds, "s", note=note))
    tracemalloc.start()
    fit()
    peak = tracemalloc.get_traced_memory()[1] + sum(each.nbytes for each in K)
    tracemalloc.stop()
    return [
        *rows,
        figure("time for ten times the items", rows[1]["value"] / rows[0]["value"], "×", "≤ 15"),
        figure(
            "memory, 10,000 items", peak / 1e9, "GB", "≤ 2", "peak allocation, kernels included"
        ),
    ]


def _vote(msrc: _Msrc, n: int = 25_000, k: int = 10) -> list[dict]:
    model, rng = MKLMNN().fit(msrc.K, msrc.y, msrc.groups), np.random.default_rng(0)

    def blends(objects: Array) -> Array:
        share = rng.uniform(0.6, 1, (n, 1)).astype(np.float32)
        return share * rng.choice(objects, n) + (1 - share) * rng.choice(objects, n)

    search = partial(nearest, blends(model.transform(msrc.K_test)), blends(model.embedding_), k)
    quick = partial(search, effort=0.1)
    found = (search()[0][:, :, None] == quick()[0][:, None]).any(axis=2).mean()
    figure = partial(row, f"{k} nearest, {n:,} × {n:,} × {model.embedding_.shape[1]}")
    return [
        figure("exact", _seconds(search, repeats=1), "s"),
        figure("effort 0.1", _seconds(quick), "s", note=f"finds {found:.1%} of the neighbours"),
    ]


def _seconds(work: Callable[[], object], repeats: int = 3) -> float:
    return timed(work, repeats)[0]


if __name__ == "__main__":
    show(measure())

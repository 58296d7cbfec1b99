"""Algorithm 3 with a full W for each kernel, kept as a thin factor: W = L Lᵀ."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.threads import blocks, parallel_map, single_threaded_blas
from workbench.learn.mklmnn.descent import minimise
from workbench.learn.mklmnn.scatter import Laplacian
from workbench.learn.mklmnn.solution import Callback, Monitor, Solution
from workbench.learn.mklmnn.triplets import Triplets

FIRST_COLUMNS = 16
NEW_COLUMNS = 8
BLOCK = 512
A, B, C, SEED, PRUNE = 1.0, 1.0, 0.3, 0.03, 1e-3
# With γ = 0, this share of each coordinate's scatter keeps the cost matrix invertible.
_RIDGE = 1e-6


def solve_full(
    coordinates: Sequence[Array],
    targets: Array,
    impostors: Array,
    *,
    beta: float = 1.0,
    gamma: float = 100.0,
    tol: float = 0.05,
    max_iter: int = 1000,
    start: Sequence[Array | None] | None = None,
    callback: Callback | None = None,
) -> Solution:
    """Learn a factor L (r, d) for each kernel's `coordinates` (n, r); the solver chooses each d.

    The embedding is the concatenation of `coordinates @ L`. `targets` and `impostors` come from
    `find_neighbours`. `start` holds an earlier factor for each kernel, or None for a new kernel.
    """
    triplets = Triplets(targets, impostors, beta)
    with single_threaded_blas():
        structure = FullStructure(coordinates, triplets, gamma)
        point = structure.first_point(start or [None] * len(coordinates))
        return minimise(structure, point, triplets, Monitor(tol, max_iter, callback))


class _Kernel:
    """One kernel's coordinates, and axes along which a unit of W costs 1 in the objective."""

    def __init__(self, coordinates: Array, pulls: Laplacian, gamma: float) -> None:
        centre = coordinates.mean(axis=0)
        self.coordinates = np.ascontiguousarray(coordinates - centre, dtype=np.float32)
        spread = np.einsum("ij,ij->j", self.coordinates, self.coordinates).astype(np.float64)
        if not np.isfinite(spread).all():
            raise WorkbenchError("The coordinates hold NaN or infinity.")
        spread[spread == 0] = 1
        cost = pulls.scatter(self.coordinates) + np.diag(np.maximum(gamma, _RIDGE * spread))
        # The axes also diagonalise the total scatter, as in discriminant analysis. The first ones
        # are then a good start, and their contrasts foretell the hinge's curvature.
        unit = spread**-0.5
        values, vectors = np.linalg.eigh(unit[:, None] * cost * unit)
        self.contrasts = 1 / np.maximum(values, _RIDGE / 2)
        self.axes = (unit[:, None] * vectors * np.sqrt(self.contrasts)).astype(np.float32)
        self.to_axes = self.axes.T @ cost

    def first_part(self, factor: Array | None) -> Array:
        size = len(self.axes)
        if factor is not None and (factor.ndim != 2 or len(factor) != size):
            raise WorkbenchError(f"A start has shape {factor.shape}; expected ({size}, d).")
        if factor is not None and factor.any():
            return self.to_axes @ factor
        return np.eye(size, min(size, FIRST_COLUMNS))

    def gains(self, pushes: Laplacian) -> Array:
        return self.axes.T @ pushes.scatter(self.coordinates).astype(np.float32) @ self.axes


class FullStructure:
    """A point holds a part (r, d) for each kernel: its factor, along that kernel's axes."""

    def __init__(self, coordinates: Sequence[Array], triplets: Triplets, gamma: float) -> None:
        self._neighbours = triplets.neighbours
        shapes = [each.shape for each in coordinates]
        if not shapes or any(shape[:-1] != (len(self._neighbours),) for shape in shapes):
            raise WorkbenchError(f"Expected coordinates ({len(self._neighbours)}, r): {shapes}.")
        pulls = Laplacian(triplets.neighbours, triplets.pulls)
        self._kernels = parallel_map(lambda each: _Kernel(each, pulls, gamma), coordinates)
        self._blocks = blocks(len(self._neighbours), BLOCK)
        self._gains: list[Array] = []
        self.n_pulls = triplets.pulls.sum()

    def first_point(self, start: Sequence[Array | None]) -> Array:
        if len(start) != len(self._kernels):
            raise WorkbenchError(f"Expected {len(self._kernels)} starts, got {len(start)}.")
        parts = [kernel.first_part(each) for kernel, each in zip(self._kernels, start, strict=True)]
        size = np.sqrt(self.n_pulls / max(1, sum(part.shape[1] for part in parts)))
        return self._pack(
            [
                part * size if each is None or not each.any() else part
                for part, each in zip(parts, start)
            ]
        )

    def embed(self, point: Array) -> Array:
        factors = self.reader(point)()
        embedding = np.zeros(
            (len(self._neighbours), -(-self._columns[-1].stop // 32) * 32), np.float32
        )

        def fill(rows: slice) -> None:
            for kernel, factor, columns in zip(self._kernels, factors, self._columns, strict=True):
                np.matmul(kernel.coordinates[rows], factor, out=embedding[rows, columns])

        parallel_map(fill, self._blocks)
        return embedding

    def push(self, point: Array, embedding: Array, pushes: Array) -> Array:
        laplacian = Laplacian(self._neighbours, pushes)

        def share(rows: slice) -> list[Array]:
            forces = laplacian.times(embedding, rows)
            return [
                kernel.coordinates[rows].T @ forces[:, columns]
                for kernel, columns in zip(self._kernels, self._columns, strict=True)
            ]

        shares = zip(*parallel_map(share, self._blocks), strict=True)
        pairs = zip(self._kernels, shares, strict=True)
        return np.concatenate([(kernel.axes.T @ sum(each)).ravel() for kernel, each in pairs])

    def scaling(self, point: Array) -> Array:
        parts = self._unpack(point)
        sizes = [np.square(part).sum(axis=0) for part in parts]
        mean = np.concatenate(sizes).mean() + 1e-30 if len(point) else 1
        least = np.median(np.concatenate([k.contrasts for k in self._kernels])) if len(point) else 1
        out = []
        for kernel, part, size in zip(self._kernels, parts, sizes):
            c = kernel.contrasts / least
            out.append((1 / ((c[:, None] ** A + B) * (size / mean + C))).ravel())
        return 0.05 * np.concatenate(out).astype(np.float32)

    def violation(self, pushes: Array) -> float:
        laplacian = Laplacian(self._neighbours, pushes)

        def judge(kernel: _Kernel) -> tuple[Array, float]:
            gains = kernel.gains(laplacian)
            return gains, float(np.linalg.eigvalsh(gains).max(initial=0))

        self._gains, self._ratios = zip(*parallel_map(judge, self._kernels))
        return max(self._ratios)

    def revise(self, point: Array, threshold: float) -> Array | None:
        parts = self._unpack(point)
        typical = np.square(point).sum() / max(1, self._columns[-1].stop) or 1.0

        def revised(index: int) -> tuple[Array, int]:
            axes, lengths, _ = np.linalg.svd(parts[index], full_matrices=False)
            kept = lengths**2 > PRUNE * typical * min(1, 20 * (threshold - 1))
            axes, lengths = axes[:, kept], lengths[kept]
            if self._ratios[index] <= threshold:
                return axes * lengths, 0
            outside = np.eye(len(axes), dtype=np.float32) - axes @ axes.T
            values, vectors = np.linalg.eigh(outside @ self._gains[index] @ outside)
            new = np.flatnonzero(values > threshold)[-max(NEW_COLUMNS, len(lengths) // 2) :]
            seeds = vectors[:, new] * np.sqrt(SEED * typical * np.minimum(values[new] - 1, 1))
            return np.hstack([axes * lengths, seeds]), len(new)

        parts, added = zip(*parallel_map(revised, range(len(parts))))
        return self._pack(parts) if any(added) else None

    def reader(self, point: Array) -> Callable[[], list[Array]]:
        pairs = list(zip(self._kernels, self._unpack(point), strict=True))
        return lambda: [kernel.axes @ part for kernel, part in pairs]

    def _pack(self, parts: Sequence[Array]) -> Array:
        self._shapes = [part.shape for part in parts]
        edges = np.cumsum([0, *(part.shape[1] for part in parts)])
        self._columns = [slice(*pair) for pair in pairwise(edges)]
        return np.concatenate([part.ravel() for part in parts], dtype=np.float32)

    def _unpack(self, point: Array) -> list[Array]:
        pieces = np.split(
            point, np.cumsum([rows * columns for rows, columns in self._shapes[:-1]], dtype=int)
        )
        return [piece.reshape(shape) for piece, shape in zip(pieces, self._shapes, strict=True)]

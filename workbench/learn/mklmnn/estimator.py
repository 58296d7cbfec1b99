"""`MKLMNN`, the scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from workbench.base.arrays import Array
from workbench.base.threads import single_threaded_blas
from workbench.learn.basis import project
from workbench.learn.checks import check_query_kernels, encode_groups, encode_labels
from workbench.learn.mklmnn.diagonal import solve_diagonal
from workbench.learn.mklmnn.full import solve_full
from workbench.learn.mklmnn.inputs import Bases, TrainingKernels, choose_landmarks, read_kernels
from workbench.learn.mklmnn.learner import MetricLearner, warn_of_zero_metric
from workbench.learn.mklmnn.solution import Callback, Solution
from workbench.learn.mklmnn.subgradient import solve_subgradient
from workbench.learn.mklmnn.summaries import distance_shares
from workbench.learn.vote import fit_temperature, nearest

_FOLDS = 3


class MKLMNN(MetricLearner):
    """Multiple kernel large margin nearest neighbour: a metric for each kernel, and a soft vote.

    McFee, Galleguillos and Lanckriet, "Contextual Object Localization With Multiple Kernel
    Nearest Neighbor", IEEE Transactions on Image Processing, 2011, Algorithm 3. Kernels are a list
    or dict of m matrices (n, n_train), or one array (n, n_train, m). docs/mklmnn.md lists the
    parameters and fitted attributes.

    >>> model = MKLMNN().fit({"colour": colour, "shape": shape}, y)
    >>> model.predict({"colour": colour_rows, "shape": shape_rows})
    """

    def __init__(
        self,
        structure: str = "full",
        *,
        n_neighbors: int = 10,
        n_impostors: int = 100,
        n_votes: int = 10,
        beta: float = 1.0,
        gamma: float | str = "auto",
        normalize: str | None = "variance",
        rank: int = 128,
        n_landmarks: int | None = None,
        solver: str = "lbfgs",
        tol: float = 0.05,
        max_iter: int = 2000,
        calibration: str | None = "quick",
        floor: float = 1e-3,
        warm_start: bool = False,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.structure = structure
        self.n_neighbors = n_neighbors
        self.n_impostors = n_impostors
        self.n_votes = n_votes
        self.beta = beta
        self.gamma = gamma
        self.normalize = normalize
        self.rank = rank
        self.n_landmarks = n_landmarks
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.calibration = calibration
        self.floor = floor
        self.warm_start = warm_start
        self.random_state = random_state

    def fit(
        self,
        K: Any,
        y: Any,
        groups: Any = None,
        *,
        callback: Callback | None = None,
        bases: Bases | None = None,
        landmarks: Any = None,
    ) -> Self:
        """Learn from kernels (n, n) and labels (n,). `groups` (n,) marks items of one image.

        `bases` holds each kernel's `kernel_basis`, if already known. With `landmarks`, indices of
        training items, all kernels here and later have a column for each landmark only.
        """
        self._check_settings()
        classes, labels = encode_labels(y)
        groups, seed = encode_groups(groups, len(labels)), self._seed()
        given = None if landmarks is None else np.asarray(landmarks)
        names, matrices = read_kernels(K, len(labels), given)
        columns = None
        if given is None and self.n_landmarks is not None and self.n_landmarks < len(labels):
            given = columns = choose_landmarks(labels, self.n_landmarks, seed)
        kernels = TrainingKernels(
            names,
            _take_columns(matrices, columns),
            np.arange(len(labels)) if given is None else given,
            self.normalize is not None,
            self.rank,
            seed,
            bases,
        )
        neighbours = kernels.neighbours(labels, groups, self.n_neighbors, self.n_impostors)
        solution = self._solve(kernels, slice(None), neighbours, self._start(kernels), callback)
        held_out = self._held_out_votes(kernels, labels, groups)

        # Nothing is stored before here, so a cancelled fit leaves the previous one whole.
        self.classes_, self.kernel_names_, self.landmarks_ = classes, names, kernels.landmarks
        self.kernel_scales_ = np.array(kernels.scales)
        self.n_features_in_, self._columns = matrices[0].shape[1], columns
        self._keep_metric(kernels, solution)
        parts = _embed(kernels.rows, self._maps)
        self.kernel_shares_ = distance_shares(parts)
        self._seat_voters(np.hstack(parts), labels, groups)
        if held_out:
            self.temperature_ = fit_temperature(*held_out)
        self._record(solution, *neighbours)
        return self

    def transform_by_kernel(self, K: Any) -> dict[str, Array]:
        """Each kernel's part (n, d) of the embedding. Their squared distances add up."""
        check_is_fitted(self)
        matrices = check_query_kernels(K, self.kernel_names_, self.n_features_in_)
        parts = _embed(_take_columns(matrices, self._columns), self._maps)
        return dict(zip(self.kernel_names_, parts, strict=True))

    def transform(self, K: Any) -> Array:
        """Equation 11: the items in the learned space, (n, d)."""
        return np.hstack(list(self.transform_by_kernel(K).values()))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.three_d_array = True
        return tags

    def _solve(
        self,
        kernels: TrainingKernels,
        items: slice | Array,
        neighbours: tuple[Array, Array],
        start: list[Array | None] | None = None,
        callback: Callback | None = None,
    ) -> Solution:
        options = self._options(*neighbours)
        options.update(start=start, callback=callback)
        if self.structure == "full":
            solve = solve_full if self.solver == "lbfgs" else solve_subgradient
            return solve([each[items] for each in kernels.coordinates], *neighbours, **options)
        rows, scales = [each[items] for each in kernels.rows], kernels.scales
        own = [K.diagonal() for K in kernels.among_landmarks]
        if self.solver == "lbfgs":
            options |= {"self_similarities": own, "scales": scales}
            return solve_diagonal(rows, *neighbours, **options)
        options["traces"] = [each / scale for each, scale in zip(own, scales, strict=True)]
        scaled = [each / scale for each, scale in zip(rows, scales, strict=True)]
        return solve_subgradient(scaled, *neighbours, **options)

    def _start(self, kernels: TrainingKernels) -> list[Array | None] | None:
        """The last fit's metric for each kernel that keeps its name and its size."""
        if not self.warm_start or not hasattr(self, "_metric"):
            return None
        is_full = self.structure == "full"
        start = []
        for index, name in enumerate(kernels.names):
            known = self._metric.get((self.structure, name))
            size = kernels.bases[index].shape[1] if is_full else len(kernels.landmarks)
            start.append(known if known is not None and len(known) == size else None)
        return start

    @single_threaded_blas()
    def _maps_of(self, kernels: TrainingKernels, metric: list[Array]) -> list[Array]:
        """For each kernel, a matrix to multiply its rows by, or a vector to scale them by."""
        if self.structure == "full":
            return [basis @ factor for basis, factor in zip(kernels.bases, metric, strict=True)]
        return [np.sqrt(w) / scale for w, scale in zip(metric, kernels.scales, strict=True)]

    def _keep_metric(self, kernels: TrainingKernels, solution: Solution) -> None:
        metric = solution.factors
        self._metric: dict[tuple[str, str], Array] = {
            (self.structure, name): each for name, each in zip(kernels.names, metric, strict=True)
        }
        self._maps = self._maps_of(kernels, metric)
        self.point_weights_ = np.zeros((len(metric), len(kernels.rows[0])))
        for weights, each, scale in zip(
            self.point_weights_, self._maps, kernels.scales, strict=True
        ):
            squares = np.square(each * scale).reshape(len(each), -1).sum(axis=1)
            np.add.at(weights, kernels.landmarks, squares)
        if not self.point_weights_.any():
            warn_of_zero_metric()
            self._maps = kernels.bases

    def _held_out_votes(
        self, kernels: TrainingKernels, labels: Array, groups: Array
    ) -> list[Array]:
        """Distances, neighbours' labels and true labels, under metrics learned without them."""
        if self.calibration != "cv":
            return []
        folds = np.random.default_rng(kernels.seed).permutation(groups.max() + 1)[groups] % _FOLDS
        if not folds.any():
            return []
        votes = []
        for fold in np.unique(folds):
            kept, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            neighbours = kernels.neighbours(
                labels, groups, self.n_neighbors, self.n_impostors, items=kept
            )
            maps = self._maps_of(kernels, self._solve(kernels, kept, neighbours).factors)
            embedding = np.hstack(_embed(kernels.rows, maps))
            indices, distances = nearest(embedding[held], embedding[kept], self.n_votes)
            votes.append((distances, labels[kept][indices], labels[held]))
        return [np.concatenate(each) for each in zip(*votes, strict=True)]


def _take_columns(matrices: list[Array], columns: Array | None) -> list[Array]:
    return matrices if columns is None else [each.take(columns, axis=1) for each in matrices]


def _embed(matrices: list[Array], maps: list[Array]) -> list[Array]:
    return [
        project(rows, each) if each.ndim == 2 else rows[:, each > 0] * each[each > 0]
        for rows, each in zip(matrices, maps, strict=True)
    ]

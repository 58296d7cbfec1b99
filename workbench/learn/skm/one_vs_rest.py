"""The solvers' one entry point: every class against the rest, on plain arrays."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.learn.checks import check_shapes
from workbench.learn.skm import linear, newton, smo
from workbench.learn.skm.problem import Iterate, Problem
from workbench.learn.skm.schedule import Work, in_turns, run_in_lanes
from workbench.learn.skm.solution import History, SvmSolution
from workbench.learn.skm.svm import MixedSVM

SOLVERS = {"newton": newton.solve, "smo": smo.solve}
"""SKM's solvers for one class against the rest, by the names that `solver` takes."""
DEFAULT_C = 10.0
"""The default of `C`, the cost of a training item on the wrong side of its margin."""
DEFAULT_TOL = 0.01
_HELD_OUT_TOL = 0.1


@dataclass(frozen=True)
class SvmProgress:
    """What the callback of `SKM.fit` or `solve_one_vs_rest` sees.

    Attributes
    ----------
    fraction : float
        The share of the problems that are solved.
    gap : float
        The largest relative duality gap among those that were begun.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.learn.skm import solve_one_vs_rest
    >>> points = np.array([[-2.0, 1], [-1, 0], [1, 0], [2, 1]])  # only the first axis tells
    >>> kernels, y = [np.outer(axis, axis) for axis in points.T], np.array([0, 0, 1, 1])
    >>> seen = []
    >>> _ = solve_one_vs_rest(kernels, y, 2, callback=seen.append)
    >>> seen[0].fraction, seen[-1].fraction
    (0.0, 1.0)
    """

    fraction: float
    gap: float


def solve_one_vs_rest(
    kernels: Sequence[Array],
    y: Array,
    n_classes: int,
    *,
    C: float = DEFAULT_C,
    d: ArrayLike | None = None,
    p: float = 1.0,
    solver: str = "newton",
    tol: float = DEFAULT_TOL,
    fixed_weights: ArrayLike | None = None,
    start: SvmSolution | None = None,
    class_weight: ArrayLike | str | None = None,
    folds: Array | None = None,
    callback: Callable[[SvmProgress], None] | None = None,
    on_coordinates: bool = False,
    held_out_tol: float = _HELD_OUT_TOL,
) -> SvmSolution:
    """Solve the paper's problem (P) for each class against the rest.

    The kernels' entries are taken on trust, and a gap above `tol` is returned without a warning.

    Parameters
    ----------
    kernels : list of ndarray of shape (n, n)
        The kernels among the training items. Those that aren't float32 are copied.
    y : ndarray of shape (n,)
        Each item's class, as an index.
    n_classes : int
        Two classes make one problem, in which class 1 is positive.
    C : float, default=10.0
        The cost of an item inside the margin.
    d : array-like of shape (n_kernels,), optional
        The weights of the block norm, by default 1. √variance normalises a kernel without a copy.
    p : float, default=1.0
        η has unit ℓp norm. 1 is the paper's, and the only value that "smo" takes.
    solver : {"newton", "smo"}, default="newton"
        "smo" is the paper's method, and much slower.
    tol : float, default=0.01
        The relative duality gap to stop at.
    fixed_weights : array-like of shape (n_kernels,) or (n_problems, n_kernels), optional
        An η that is used as given, for plain SVMs on Σ ηⱼKⱼ/dⱼ². By default η is learned.
    start : SvmSolution, optional
        An earlier solution, for any kernels or C. One for other items or classes is ignored.
    class_weight : array-like of shape (n_classes,) or "balanced", optional
        Factors on C. "balanced" makes the two sides of each problem weigh the same.
    folds : ndarray of shape (n,), optional
        Fold numbers, and -1 for none. Each fold's decisions come from an SVM that is refitted
        without it, at the final η, and are returned as `held_out`.
    callback : callable, optional
        Gets an `SvmProgress` in this thread about 20 times a second. It cancels by raising.
    held_out_tol : float, default=0.1
        The gap at which the refits without each fold stop.
    on_coordinates : bool, default=False
        Each of `kernels` is an X of shape (n, r), and stands for the kernel XXᵀ, which is never
        formed. Time and memory are then linear in n, and `solver` is not read.

    Returns
    -------
    SvmSolution
        Pass it to `decision_values` to classify.

    Raises
    ------
    WorkbenchError
        If a kernel has the wrong shape, or a parameter is out of range.

    References
    ----------
    A. Kumar and C. Sminchisescu, "Support Kernel Machines for Object Recognition", International
    Conference on Computer Vision, 2007, equation 1 and section 4.

    Examples
    --------
    >>> import numpy as np
    >>> from workbench.learn.skm import solve_one_vs_rest
    >>> points = np.array([[-2.0, 1], [-1, 0], [1, 0], [2, 1]])  # only the first axis tells
    >>> kernels, y = [np.outer(axis, axis) for axis in points.T], np.array([0, 0, 1, 1])
    >>> solution = solve_one_vs_rest(kernels, y, 2)
    >>> solution.kernel_weights.round(1).tolist()
    [[1.0, 0.0]]
    """
    _check_settings(C, p, solver, tol)
    y, n, m = np.asarray(y), len(y), len(kernels)
    items = linear.Coordinates(kernels, n) if on_coordinates else None
    if items is None:
        names = [f"K{j}" for j in range(m)]
        check_shapes(names, kernels, (n, n), "a row and a column for each label")
        kernels = [np.require(K, np.float32, ["C", "W"]) for K in kernels]
    checksums = np.array([K[0].sum(dtype=np.float64) for K in kernels])
    scales = 1 / per_kernel("d", d, m) ** 2
    positives = [1] if n_classes == 2 else range(n_classes)
    fixed = None if fixed_weights is None else _checked_mix(fixed_weights, len(positives), m)
    if start is not None and start.dual_coef.shape != (len(positives), n):
        start = None
    solve: Callable[..., Work[None]] = SOLVERS[solver if fixed is None else "newton"]
    refit: Callable[..., Work[Array]] = _refit
    if items is not None:
        solve, refit = linear.solve, linear.refit
    paths: list[list[Iterate]] = [[] for _ in positives]
    outcomes: dict[int, _Outcome] = {}

    def solve_class(job: int, svm: MixedSVM | linear.Coordinates) -> Work[None]:
        signs = np.where(y == positives[job], 1.0, -1.0)
        limits = signs * C * _item_weights(class_weight, y, n_classes, signs)
        box = np.minimum(limits, 0), np.maximum(limits, 0)
        problem = Problem(kernels, scales, signs, *box, p, None if fixed is None else fixed[job])
        coef, weights = _starting_point(problem, checksums, start, job)
        if _is_one_sided(problem):
            paths[job].append(_constant_classifier(problem, weights))
        else:
            yield from solve(problem, svm, coef, weights, tol, paths[job])
        outcome = _conclude(paths[job], tol)
        if folds is not None:
            held_out = yield from _held_out(
                problem, partial(refit, svm), outcome.best, folds, held_out_tol
            )
            outcome = replace(outcome, held_out=held_out)
        outcomes[job] = outcome
        del paths[job][:-1]

    def lane(jobs: Iterator[int]) -> Work[None]:
        if items is not None:
            for job in jobs:
                yield from solve_class(job, items)
        else:
            svm = MixedSVM(n)
            works = (solve_class(job, svm) for job in jobs)
            yield from in_turns(works, len(paths), svm.batch.is_full)

    def report() -> None:
        if callback is not None:
            gap = max((path[-1].gap for path in paths if path), default=1.0)
            callback(SvmProgress(len(outcomes) / len(paths), gap))

    run_in_lanes(lane, len(paths), report)
    solution = _assemble([outcomes[job] for job in range(len(paths))], scales, checksums)
    return solution if items is None else items.uncentred(solution)


def per_kernel(name: str, given: ArrayLike | None, m: int) -> Array:
    """(m,) positive numbers; ones by default."""
    values = np.ones(m) if given is None else np.asarray(given, np.float64)
    if values.shape != (m,) or not np.all((values > 0) & np.isfinite(values)):
        raise WorkbenchError(f"{name} needs {m} positive numbers, one a kernel; got {given!r}.")
    return values


def _checked_mix(given: ArrayLike, n_problems: int, m: int) -> Array:
    """(n_problems, m), from that or from one row that all problems share."""
    weights = np.asarray(given, np.float64)
    fits = weights.shape in ((m,), (n_problems, m))
    if not (fits and 0 <= weights.min() <= weights.max() < np.inf and weights.any(axis=-1).all()):
        raise WorkbenchError(
            f"fixed_weights needs {m} numbers, none negative and not all zero; got {given!r}."
        )
    return np.broadcast_to(weights, (n_problems, m)).copy()


def _check_settings(C: float, p: float, solver: str, tol: float) -> None:
    for name, value in (("C", C), ("tol", tol)):
        if not 0 < value < np.inf:
            raise WorkbenchError(f"{name} must be a positive number; got {value}.")
    if not 1 <= p < np.inf:
        raise WorkbenchError(f"p must be finite and at least 1; got {p}.")
    if solver not in SOLVERS:
        raise WorkbenchError(f"Unknown solver {solver!r}. Choose from {', '.join(SOLVERS)}.")
    if solver == "smo" and p != 1:
        raise WorkbenchError(f"The smo solver is for p = 1. Use newton for p = {p}.")


def _item_weights(
    class_weight: ArrayLike | str | None, y: Array, n_classes: int, signs: Array
) -> Array:
    if class_weight is None:
        return np.ones(len(y))
    if isinstance(class_weight, str):
        if class_weight != "balanced":
            raise WorkbenchError(f"Unknown class_weight {class_weight!r}. Did you mean 'balanced'?")
        return len(y) / (len(y) + signs * signs.sum())
    weights = np.asarray(class_weight, np.float64)
    if weights.shape != (n_classes,) or not np.all((weights > 0) & np.isfinite(weights)):
        raise WorkbenchError(f"class_weight needs {n_classes} positive numbers; got {weights}.")
    return weights[y]


def _starting_point(
    problem: Problem, checksums: Array, start: SvmSolution | None, job: int
) -> tuple[Array, Array]:
    """Kernels that `start` knew keep their share of the weight, and others get an even one."""
    coef, shares = np.zeros(len(problem.signs)), np.full(len(checksums), 1 / len(checksums))
    if start is not None:
        coef = problem.feasible(start.dual_coef[job])
        if start.kernel_marks is not None:
            same = checksums[:, None] == start.kernel_marks
            earlier = (start.kernel_weights[job] / start.kernel_weights[job].max()) ** problem.p
            shares = np.where(same.any(axis=1), same @ earlier / earlier.sum(), shares)
    if problem.fixed_weights is not None:
        return coef, problem.fixed_weights
    if not (shares.any() if problem.p == 1 else shares.all()):
        shares = shares + 1e-3
    return coef, (shares / shares.sum()) ** (1 / problem.p)


def _is_one_sided(problem: Problem) -> bool:
    """A class may have no training item, such as one that occurs only in the test split."""
    return not (problem.upper.any() and problem.lower.any())


def _constant_classifier(problem: Problem, weights: Array) -> Iterate:
    coef, intercept = np.zeros(len(problem.signs)), 1.0 if problem.upper.any() else -1.0
    return Iterate(coef, weights, intercept, np.zeros(len(weights)), 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class _Outcome:
    best: Iterate
    history: History
    held_out: Array | None = None


def _conclude(path: list[Iterate], tol: float) -> _Outcome:
    """Settle on the best step, which is the last unless the solver ran out of steps."""
    best = min(reversed(path), key=lambda point: (point.gap > tol, point.error))
    if best is not path[-1]:
        path.append(best)
    history = History(
        np.array([point.weights for point in path]),
        np.array([point.objective for point in path]),
        np.array([point.gap for point in path]),
    )
    return _Outcome(best, history)


def _held_out(
    problem: Problem, refit: Callable[..., Work[Array]], best: Iterate, folds: Array, tol: float
) -> Work[Array]:
    """Refit with each fold's α held at zero. It starts near the answer, so it costs little."""
    decisions = np.zeros(len(folds))
    for fold in np.unique(folds[folds >= 0]):
        kept = folds != fold
        rest = replace(problem, lower=problem.lower * kept, upper=problem.upper * kept)
        if _is_one_sided(rest):
            decisions[~kept] = _constant_classifier(rest, best.weights).intercept
            continue
        outputs = yield from refit(rest, rest.feasible(best.coef), best.weights, tol)
        decisions[~kept] = outputs[~kept] + rest.best_intercept(rest.signs - outputs)
    return decisions[folds >= 0]


def _refit(svm: MixedSVM, problem: Problem, coef: Array, weights: Array, tol: float) -> Work[Array]:
    """Every item's output, less the intercept, from the SVM at these weights."""
    svm.use(weights * problem.scales)
    outputs = yield from svm.outputs(problem, coef)
    return (yield from svm.solve(problem, coef, outputs, tol))[1]


def _assemble(outcomes: list[_Outcome], scales: Array, checksums: Array) -> SvmSolution:
    points = [outcome.best for outcome in outcomes]
    weights = np.array([point.weights for point in points])
    held_out = [outcome.held_out for outcome in outcomes if outcome.held_out is not None]
    return SvmSolution(
        dual_coef=np.array([point.coef for point in points]),
        intercept=np.array([point.intercept for point in points]),
        kernel_weights=weights,
        mixing=weights * scales,
        objective=np.array([point.objective for point in points]),
        gap=np.array([point.gap for point in points]),
        history=tuple(outcome.history for outcome in outcomes),
        held_out=np.column_stack(held_out) if held_out else None,
        kernel_marks=checksums,
    )

"""The Support Kernel Machine as a scikit-learn estimator."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.metadata_routing import UNUSED

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.threads import parallel_map
from workbench.learn import calibration
from workbench.learn.kernel_input import KernelClassifier, read_training_set
from workbench.learn.skm.one_vs_rest import DEFAULT_C, DEFAULT_TOL
from workbench.learn.skm.rows import submatrix
from workbench.learn.skm.solution import (
    SvmSolution,
    decision_values,
    learned_coordinates,
    point_weights,
)
from workbench.learn.skm.training import Callback, fit_calibrated_svms

_LANDMARKS = 512
_CHOICES = {
    "normalize": ("variance", None),
    "calibration": ("holdout", "cv"),
    "probabilities": ("softmax", "platt"),
}


class SKM(TransformerMixin, KernelClassifier):
    """Support Kernel Machine: an SVM for each class, which learns its own mix of the kernels.

    Each class is set against all the others, and two classes make one such problem. Its SVM and
    its kernel weights η are learned together. A kernel that doesn't help gets a weight of exactly
    0, so the weights show what each class is recognised by.

    With the default parameters, it is the model that `Study.run(model="skm")` fits to classify.

    Parameters
    ----------
    C : float, default=10.0
        The cost of a training item inside the margin. A larger C fits the training items more
        closely, and tends to use more kernels. The paper's "high regularization" is a large C.
    d : array-like of shape (n_kernels,) or dict, optional
        The paper's weights of the block norm: a larger dⱼ discourages kernel j. A dict gives them
        by kernel name. By default all are 1.
    p : float, default=1.0
        η has unit ℓp norm. The paper's 1 picks a few kernels, and above 1 all get some weight.
    solver : {"newton", "smo"}, default="newton"
        "smo" is the paper's method. It is much slower, and needs `p=1`.
    normalize : {"variance", None}, default="variance"
        Scale each kernel to unit variance in its feature space, or take it as given.
    tol : float, default=0.01
        The solver stops when its objective is proved to be within this share of the best possible.
    class_weight : dict or "balanced", optional
        Factors on C, by label. "balanced" makes the two sides of each problem weigh the same. By
        default all items weigh the same.
    balance_classes : bool, default=False
        Where the classes differ in size, decide for the best balanced accuracy. The classes are
        weighted, and each one's threshold is set on held-out decisions. The probabilities are then
        those of equally common classes.
    calibration : {"holdout", "cv"}, default="holdout"
        Where the decisions come from that the probabilities are fitted to. "holdout" refits only
        the SVMs without some items. "cv" refits η too, in five folds, at five times the cost.
    probabilities : {"softmax", "platt"}, default="softmax"
        "softmax" fits one temperature, which never changes the winning class. "platt" gives each
        SVM a sigmoid of its own, and the likeliest wins. A study calls this `svm_probabilities`.
    n_components : int, optional
        The most axes that `transform` returns. By default it returns all.
    warm_start : bool, default=False
        Start from the last fit, even if the kernels or C have changed.

    Attributes
    ----------
    kernel_weights_ : ndarray of shape (n_problems, n_kernels)
        η for each class. For two classes there is one row.
    point_weights_ : ndarray of shape (n_kernels, n_train)
        How much each training item counts in each kernel: abs(α)·η, summed over the problems.
    dual_coef_ : ndarray of shape (n_problems, n_train)
        α·y, which is 0 for all but the support vectors.
    intercept_ : ndarray of shape (n_problems,)
        Each SVM's offset b.
    objective_ : ndarray of shape (n_problems,)
        The value of the paper's problem (P).
    gap_ : ndarray of shape (n_problems,)
        The relative duality gap: the objective exceeds the best possible by at most this share.
    history_ : tuple of History
        For each problem, η, the objective and the gap at each step.
    temperature_ : float
        The decisions are divided by it before the softmax.
    solution_ : SvmSolution
        The solver's result, for functions such as `decision_parts`.
    classes_ : ndarray of shape (n_classes,)
        The sorted labels.
    kernel_names_ : tuple of str
        The keys of the dict that was given, or "K0", "K1" and so on.
    n_features_in_ : int
        How many columns each kernel has.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The names of the columns' items. It exists only if data frames gave them.

    See Also
    --------
    MKLMNN : A metric for each kernel, and a nearest-neighbour vote.

    References
    ----------
    A. Kumar and C. Sminchisescu, "Support Kernel Machines for Object Recognition", International
    Conference on Computer Vision, 2007.

    Examples
    --------
    One kernel describes the irises' petals, and the other is made of random numbers.

    >>> import numpy as np
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.metrics.pairwise import rbf_kernel
    >>> from workbench import SKM
    >>> X, y = load_iris(return_X_y=True)
    >>> views = {"petals": X[:, 2:], "noise": np.random.default_rng(0).random((150, 2))}
    >>> train = {name: rbf_kernel(V[::2]) for name, V in views.items()}
    >>> test = {name: rbf_kernel(V[1::2], V[::2]) for name, V in views.items()}
    >>> model = SKM().fit(train, y[::2])
    >>> model.score(test, y[1::2]) > 0.9
    True
    >>> model.predict_proba(test).shape
    (75, 3)
    >>> model.kernel_weights_.argmax(axis=1).tolist()  # every class relies most on the petals
    [0, 0, 0]
    >>> model.decision_function(test).shape
    (75, 3)
    >>> model.set_params(n_components=2).transform(test).shape
    (75, 2)
    """

    __metadata_request__predict = {"K": UNUSED}  # noqa: RUF012
    __metadata_request__predict_proba = {"K": UNUSED}  # noqa: RUF012
    __metadata_request__decision_function = {"K": UNUSED}  # noqa: RUF012

    def __init__(
        self,
        C: float = DEFAULT_C,
        *,
        d: ArrayLike | Mapping[str, float] | None = None,
        p: float = 1.0,
        solver: str = "newton",
        normalize: str | None = "variance",
        tol: float = DEFAULT_TOL,
        class_weight: Mapping[Any, float] | str | None = None,
        balance_classes: bool = False,
        calibration: str = "holdout",
        probabilities: str = "softmax",
        n_components: int | None = None,
        warm_start: bool = False,
    ) -> None:
        self.C = C
        self.d = d
        self.p = p
        self.solver = solver
        self.normalize = normalize
        self.tol = tol
        self.class_weight = class_weight
        self.balance_classes = balance_classes
        self.calibration = calibration
        self.probabilities = probabilities
        self.n_components = n_components
        self.warm_start = warm_start

    def fit(
        self, K: Any, y: ArrayLike, groups: Any = None, *, callback: Callback | None = None
    ) -> Self:
        """Learn the SVMs, their kernel weights and their probabilities.

        Parameters
        ----------
        K : dict, list or array
            The kernels among the n training items: a dict or list of matrices (n, n), one such
            matrix, or a stack of shape (n, n, n_kernels) or (n_kernels, n, n). Data frames are
            lined up by their names, in the order of the first one's rows. A matrix without names is
            taken to be in that order already.
        y : array-like of shape (n,)
            The classes, as names or whole numbers. A series is lined up with the kernels' rows if
            its index holds their names.
        groups : array-like of shape (n,), optional
            Items that share a value, such as the segments of one photograph, are held out together
            for the calibration. By default every item stands alone.
        callback : callable, optional
            Gets an `SvmProgress` about 20 times a second. Raising cancels the fit, and leaves the
            previous one whole.

        Returns
        -------
        self
            The fitted estimator.

        Raises
        ------
        WorkbenchError
            If a parameter is out of range, or the labels are continuous or of one class. Also if a
            kernel has the wrong shape or names, holds NaN, or is clearly asymmetric or indefinite.

        Warns
        -----
        KernelWarning
            If a kernel is constant or nearly the identity.
        ConvergenceWarning
            If the solver stops above `tol`.
        """
        self._check_options()
        training = read_training_set(K, y, groups)
        kernels = [_single_precision(matrix) for matrix in training.matrices]
        fitted = fit_calibrated_svms(
            kernels,
            training.labels,
            training.groups,
            len(training.classes),
            scales=training.variances if self.normalize else [1.0] * len(kernels),
            d=_by_position("d", self.d, training.names),
            probabilities=self.probabilities,
            calibration=self.calibration,
            balance_classes=self.balance_classes,
            start=getattr(self, "solution_", None) if self.warm_start else None,
            callback=callback,
            C=self.C,
            p=self.p,
            solver=self.solver,
            tol=self.tol,
            class_weight=_by_position("class_weight", self.class_weight, training.classes.tolist()),
        )
        solution = fitted.solution
        self._keep_layout(training)
        self._keep(solution, kernels)
        self._calibrated, self.temperature_ = fitted.calibrated, fitted.temperature
        if solution.gap.max() > self.tol:
            message = f"SKM stopped at a gap of {solution.gap.max():.3g}, above tol={self.tol:g}."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def decision_function(self, K: Any) -> Array:
        """Give each SVM's signed output, which is 1 on its class's edge of the margin.

        Parameters
        ----------
        K : dict, list or array
            The kernels between these items and the training items, each of shape
            (n_items, n_train), in any form that `fit` takes. Data frames are lined up by name, and
            the result follows the first one's rows.

        Returns
        -------
        ndarray of shape (n_items, n_classes) or (n_items,)
            For two classes there is one value, and positive means `classes_[1]`. With
            `probabilities="platt"` the values are rescaled to log-odds.
        """
        decisions = self._decisions(K)
        return decisions[:, 0] if len(self.classes_) == 2 else decisions

    def predict_proba(self, K: Any) -> Array:
        """Give each item's calibrated probabilities.

        Parameters
        ----------
        K : dict, list or array
            The kernels between these items and the training items, each of shape
            (n_items, n_train), in any form that `fit` takes. Data frames are lined up by name, and
            the result follows the first one's rows.

        Returns
        -------
        ndarray of shape (n_items, n_classes)
            In the order of `classes_`. Each row sums to 1.
        """
        return calibration.probabilities(self._decisions(K), self.temperature_)

    def predict(self, K: Any) -> Array:
        """Give each item its likeliest class.

        Parameters
        ----------
        K : dict, list or array
            The kernels between these items and the training items, each of shape
            (n_items, n_train), in any form that `fit` takes. Data frames are lined up by name, and
            the result follows the first one's rows.

        Returns
        -------
        ndarray of shape (n_items,)
            Labels of the kind that `fit` was given.
        """
        likeliest = self.predict_proba(K).argmax(axis=1)
        return self.classes_[likeliest]

    def transform(self, K: Any, label: Any = None) -> Array:
        """Place items in a learned kernel's feature space, by kernel PCA.

        Parameters
        ----------
        K : dict, list or array
            The kernels between these items and the training items, each of shape
            (n_items, n_train), in any form that `fit` takes. Data frames are lined up by name, and
            the result follows the first one's rows.
        label : optional
            The class whose mix of kernels is used. By default it is the mean of all classes' mixes.

        Returns
        -------
        ndarray of shape (n_items, n_components)
            The strongest axis comes first. The axes are found on at most 512 training items.
        """
        rows = [matrix[:, self._landmarks] for matrix in self._read_query(K)]
        mixing = self.solution_.mixing
        if label is not None:
            labels = self.classes_.tolist()
            if label not in labels:
                raise WorkbenchError(f"Unknown class {label!r}. The classes are {labels}.")
            mixing = mixing if len(labels) == 2 else mixing[[labels.index(label)]]
        return learned_coordinates(rows, self._among, mixing.mean(axis=0), self.n_components)

    def _decisions(self, K: Any) -> Array:
        return decision_values(self._read_query(K), self._calibrated)

    def _check_options(self) -> None:
        for name, known in _CHOICES.items():
            if getattr(self, name) not in known:
                raise WorkbenchError(f"{name} must be one of {known}; got {getattr(self, name)!r}.")
        if self.n_components is not None and self.n_components < 1:
            raise WorkbenchError(f"n_components must be at least 1; got {self.n_components}.")

    def _keep(self, solution: SvmSolution, kernels: list[Array]) -> None:
        self.solution_ = solution
        self.kernel_weights_, self.point_weights_ = solution.kernel_weights, point_weights(solution)
        self.dual_coef_, self.intercept_ = solution.dual_coef, solution.intercept
        self.objective_, self.gap_ = solution.objective, solution.gap
        self.history_ = solution.history
        n = len(kernels[0])
        self._landmarks = np.sort(np.random.default_rng(0).permutation(n)[:_LANDMARKS])
        self._among = parallel_map(lambda K: submatrix(K, self._landmarks), kernels)


def _by_position(name: str, weights: Any, keys: Sequence[Any]) -> Any:
    """A dict as the weight of each key, 1 where none is given. Anything else is left as it is."""
    if not isinstance(weights, Mapping):
        return weights
    if unknown := [key for key in weights if key not in keys]:
        raise WorkbenchError(f"{name} names {unknown}, but expected some of {list(keys)}.")
    return [weights.get(key, 1.0) for key in keys]


def _single_precision(K: Array) -> Array:
    """A constant added to a kernel changes nothing, since Σ α·y = 0, but would cost digits."""
    if K.dtype == np.float32:
        return np.require(K, requirements="W")
    return np.subtract(K, K.mean(), out=np.empty(K.shape, np.float32))

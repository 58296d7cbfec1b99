"""An SVM's decision value taken apart, into one term for each support vector and kernel."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.base.arrays import Array
from workbench.cache import MEMORY
from workbench.inspection.explain.naming import item_table
from workbench.study.kernel_features import KernelFeatures, features_of
from workbench.study.learners import MarginModel
from workbench.study.results import Result


@dataclass(frozen=True)
class Decision:
    """One class's decision value: `baseline` plus the sum of `terms`.

    The kernels are centred on the fitted items. That changes no decision, and makes a term say
    "more alike than usual" where a raw one would mostly repeat the size of α.
    """

    label: str
    baseline: float
    """The mean decision value of the fitted items."""
    terms: pd.DataFrame
    """α·y × the kernel's weight × its centred value: a row for each support vector, by item."""
    support_vectors: pd.DataFrame
    """`name`, `class`, `coefficient` (α·y) and `contribution`, the most favourable first."""

    @property
    def by_kernel(self) -> pd.Series:
        """Each kernel's part of the value: `terms`, summed over the support vectors."""
        return self.terms.sum().rename(self.label)

    @property
    def value(self) -> float:
        """The decision value, which is positive on the class's side of the boundary."""
        return self.baseline + float(self.terms.to_numpy().sum())


def decision_for(result: Result, model: MarginModel, item: int, label: int) -> Decision:
    """Take apart the decision value that one class's SVM gives to one item."""
    two_sided = len(model.intercept) == 1
    problem, sign = (0, 2 * label - 1) if two_sided else (label, 1)
    fitted, coefficients = result.samples.items.fitted, sign * model.dual_coef[problem]
    support = np.flatnonzero(coefficients)
    baseline, columns = sign * float(model.intercept[problem]), {}
    for name, mixing in zip(model.encoder.maps, model.mixing[problem], strict=True):
        usual = _mean_row(result.kernels[name], fitted)
        excess = _row(result.kernels[name], fitted, item) - usual
        baseline += mixing * float(coefficients @ usual)
        columns[name] = (mixing * coefficients * (excess - excess.mean()))[support]
    terms = pd.DataFrame(columns, pd.Index(fitted[support], name="item"))
    vectors = item_table(result.samples, fitted[support]).assign(
        coefficient=coefficients[support], contribution=terms.sum(axis=1)
    )
    vectors = vectors.sort_values("contribution", ascending=False, kind="stable")
    return Decision(result.classes[label], baseline, terms.loc[vectors.index], vectors)


def decision_parts(result: Result, model: MarginModel, items: Array) -> Array:
    """(n_items, n_classes, n_kernels): `Decision.by_kernel`, for many items and every class."""
    fitted, columns = result.samples.items.fitted, []
    parts = model.encoder.parts(features_of(result.kernels, items))
    for (name, part), mixing in zip(parts.items(), model.mixing.T, strict=True):
        columns.append(part - mixing * (model.dual_coef @ _mean_row(result.kernels[name], fitted)))
    terms = np.stack(columns, axis=2)
    return np.concatenate([-terms, terms], axis=1) if len(model.intercept) == 1 else terms


def _row(kernel: KernelFeatures, fitted: Array, item: int) -> Array:
    if kernel.rows is not None:
        return kernel.rows[item]
    return kernel.coordinates[fitted] @ kernel.coordinates[item]


def _mean_row(kernel: KernelFeatures, fitted: Array) -> Array:
    def average() -> Array:
        if kernel.rows is not None:
            return kernel.gram(fitted).mean(axis=0, dtype=np.float64)
        points = kernel.coordinates[fitted]
        return points @ points.mean(axis=0, dtype=np.float64)

    return MEMORY.get((kernel.key, "mean row", fitted.tobytes()), average)

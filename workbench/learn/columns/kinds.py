"""The kinds of kernel that a view can have, and the views that each one suits."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from workbench.base.errors import WorkbenchError
from workbench.base.frames import Categories, Values

_MOST_DENSE_BINS = 2000  # χ² lays its references out densely


@dataclass(frozen=True)
class Kind:
    """One way to turn a view's rows into a kernel.

    Parameters
    ----------
    scaling : {"standard", "raw", "counts", "roots", "tfidf", "presence", "shares"}
        What is done to the columns first.
    similarity : {"linear", "gaussian", "polynomial", "jaccard", "chi2", "intersection"}
        How two scaled rows are compared.
    summary : str
        A sentence for its chip.
    unit : bool, default=False
        Whether the scaled rows are brought to length 1.
    sharpness : float, default=1
        σ in exp(−σ·distance), as a multiple of 1 / the mean training distance.

    Examples
    --------
    >>> from workbench.learn.columns.kinds import KINDS
    >>> KINDS["tfidf"].similarity, KINDS["tfidf"].unit
    ('linear', True)
    """

    scaling: str
    similarity: str
    summary: str
    unit: bool = False
    sharpness: float = 1.0


KINDS = {
    "linear": Kind("standard", "linear", "Dot products of standardised columns."),
    "gaussian": Kind("standard", "gaussian", "A Gaussian of standardised columns."),
    "narrow": Kind("standard", "gaussian", "A narrow Gaussian, for fine detail.", sharpness=3),
    "wide": Kind("standard", "gaussian", "A wide Gaussian, nearly linear.", sharpness=1 / 3),
    "polynomial": Kind("standard", "polynomial", "Standardised columns and their products."),
    "correlation": Kind("standard", "linear", "The cosine of standardised rows.", unit=True),
    "angular": Kind(
        "standard", "gaussian", "A narrow Gaussian of that angle.", unit=True, sharpness=3
    ),
    "raw-linear": Kind("raw", "linear", "Dot products of the columns in their own units."),
    "raw-gaussian": Kind("raw", "gaussian", "A Gaussian of the columns in their own units."),
    "cosine": Kind("counts", "linear", "The cosine of the rows as they are.", unit=True),
    "hellinger": Kind("roots", "linear", "The cosine of the counts' square roots.", unit=True),
    "tfidf": Kind("tfidf", "linear", "As hellinger, with rare columns weighing more.", unit=True),
    "tfidf-gaussian": Kind("tfidf", "gaussian", "A Gaussian of the tf-idf rows.", unit=True),
    "jaccard": Kind("presence", "jaccard", "The overlap of the columns that aren't zero."),
    "chi2": Kind("shares", "chi2", "The χ² distance between rows, as histograms."),
    "intersection": Kind("shares", "intersection", "What two rows share, as histograms."),
}
"""The kinds by name. A view's kernel is called `<view>:<kind>`."""


@dataclass(frozen=True)
class Form:
    """What a view's values are like, as far as its kernels care."""

    is_signed: bool
    is_mostly_zero: bool
    has_categories: bool
    width: int

    @classmethod
    def of(cls, values: Values, categories: Categories) -> "Form":
        """Look at some rows of a view. Missing cells don't count."""
        cells = values.data if isinstance(values, csr_array) else values
        missing = np.count_nonzero(np.isnan(cells))
        filled, known = np.count_nonzero(cells) - missing, np.prod(values.shape) - missing
        is_signed = bool((cells < 0).any())
        return cls(is_signed, bool(2 * filled < known), bool(categories), values.shape[1])

    @property
    def holds_counts(self) -> bool:
        """Whether it looks like word counts: mostly zeros, and nothing negative."""
        return self.is_mostly_zero and not (self.is_signed or self.has_categories)

    def why_not(self, kind: Kind) -> str:
        """Why a kind of kernel can't be made of such values, as the end of a sentence, or ""."""
        scaling = kind.scaling
        if self.has_categories and scaling != "standard":
            return "has categories, and that kind of kernel compares numbers alone."
        if self.is_signed and scaling not in ("standard", "raw", "counts"):
            return "has negative values, and that kind of kernel compares counts."
        return ""

    def allows(self, name: str) -> bool:
        """Whether a kind of kernel can be made of such values."""
        return not self.why_not(KINDS[name])

    def suits(self, name: str) -> bool:
        """Whether a kind of kernel is also worth a try."""
        kind = KINDS[name]
        if self.width == 1 and (kind.unit or kind.scaling != "standard"):  # nothing to weigh
            return False
        if kind.scaling in ("tfidf", "presence") and not self.holds_counts:
            return False
        return self.allows(name) and (kind.similarity != "chi2" or self.width <= _MOST_DENSE_BINS)

    def among(self, names: Iterable[str]) -> tuple[str, ...]:
        """Those of some kinds that it allows or, if it allows none, a Gaussian."""
        return tuple(filter(self.allows, names)) or ("gaussian",)

    def or_gaussian(self, name: str) -> str:
        """A kind that was chosen for several views, or a Gaussian if it doesn't suit this one."""
        return name if self.suits(name) else "gaussian"


def kinds_in(names: str | Iterable[str]) -> tuple[str, ...]:
    """Read kinds from a list, or from text with commas. They come back in the order of `KINDS`."""
    listed = names.split(",") if isinstance(names, str) else names
    typed = [str(name).strip().casefold() for name in listed]
    if unknown := [name for name in typed if name not in KINDS] or [""] * (not typed):
        raise WorkbenchError(
            f"There is no kind of kernel {unknown[0]!r}. Choose from {', '.join(KINDS)}."
        )
    return tuple(name for name in KINDS if name in typed)

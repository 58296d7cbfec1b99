"""Cross-validation: the folds, the runs on them, and comparisons fold by fold."""

from workbench.experiments.validation.comparison import FoldComparison
from workbench.experiments.validation.cross_validation import CrossValidation, cross_validate
from workbench.experiments.validation.folds import Folds

__all__ = ["CrossValidation", "FoldComparison", "Folds", "cross_validate"]

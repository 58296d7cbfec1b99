"""The pages that say what each cue contributes."""

from workbench.ui.contributions.ablate import AblatePage
from workbench.ui.contributions.compare import ComparePage

__all__ = ["AblatePage", "ComparePage"]

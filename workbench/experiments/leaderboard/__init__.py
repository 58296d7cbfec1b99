"""Every learner beside the plain baselines, on the same folds."""

from workbench.experiments.leaderboard.board import Leaderboard, leaderboard

__all__ = ["Leaderboard", "leaderboard"]

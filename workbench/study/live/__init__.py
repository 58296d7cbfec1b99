"""A recognizer that follows a user's strokes: what is cached by pixels, and a quick fit on it."""

from workbench.study.live.held_out import StrokeScores
from workbench.study.live.study import LiveStudy, Picture

__all__ = ["LiveStudy", "Picture", "StrokeScores"]

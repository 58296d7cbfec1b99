"""The phrases that go wherever a score does, if its truth is sparse or has been edited."""

from collections.abc import Sequence

MOSTLY_LABELLED = 0.3
"""Truth that labels a smaller share of the pixels is sparse."""
ON_STROKES = "on the strokes only"
EDITED = "with edited labels"


def on_labelled_pixels(share: float) -> str:
    """For outlined objects, among pixels that are mostly unlabelled."""
    return f"on the labelled {100 * share:.2g}% of pixels only"


def with_edits(n_train: int, n_test: int) -> str:
    """For a split with edited items on either side."""
    return f"{EDITED} ({n_train:,} training, {n_test:,} test)"


def with_edits_on_folds(count: int) -> str:
    """For folds, in which an item is both trained on and tested."""
    return f"{EDITED} ({count:,}, in training and in test)"


def caveat_note(caveats: Sequence[str]) -> str:
    """Some caveats as a sentence, or nothing."""
    return f"The scores are {', and '.join(caveats)}." if caveats else ""


def with_caveats(text: str, caveats: Sequence[str]) -> str:
    """Some sentences, followed by that of the caveats."""
    return f"{text} {caveat_note(caveats)}".strip()

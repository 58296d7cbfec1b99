"""How well each class's pixels overlap the true ones: intersection over union (IoU), and Dice.

Conventions
-----------
- A class's pixels are summed over all test images before they are compared.
- The means are over the classes that the test images show, background included.
- Pixels whose true class is unknown don't count, and nor do images that have boxes alone.
"""

import numpy as np

from workbench.base.arrays import Array
from workbench.scoring.counts import Counts
from workbench.scoring.score import Score
from workbench.scoring.tally import ratio


def _both(counts: Counts) -> Array:
    """The true and the predicted pixels together, or 0 for a class that no image shows."""
    return np.where(counts.total > 0, counts.total + counts.predicted, 0)


MIOU = Score(
    "miou",
    "Mean IoU",
    "A class's right pixels over its true and predicted ones together, averaged over the classes.",
    task="localize",
    tally="pixels",
    by_class=lambda counts: ratio(counts.right, _both(counts) - counts.right),
)
DICE = Score(
    "dice",
    "Dice",
    "A class's right pixels over the mean of its true and predicted ones, averaged over classes.",
    task="localize",
    tally="pixels",
    by_class=lambda counts: ratio(2 * counts.right, _both(counts)),
)

"""What `doubted_labels` returns."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.read_only import ReadOnly, frozen
from workbench.data.dataset import Dataset, ImageSet, SceneSet, ViewSet
from workbench.experiments.doubts.ranking import item_doubts
from workbench.experiments.doubts.regions import Region
from workbench.scoring.caveats import with_edits
from workbench.study.settings import Settings

FLATTERY = (
    "Mending only the test labels that a model doubts flatters that model: "
    "the wrong labels that it agrees with stay."
)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Doubts(ReadOnly):
    """The labels that a model doubts, as `doubted_labels` returns them.

    Start with `table`, and read the `warnings`. It is an `ItemDoubts` or a `RegionDoubts`.

    Attributes
    ----------
    dataset : Dataset
        The data whose labels were judged.
    settings : Settings
        Those of the models that judged.
    classes : tuple of str
        The classes' names. Background, if there is any, is last.
    sides : ndarray of str
        For each item or photograph: "training", "test", "validation", "unused" if `n_train` leaves
        it out, or "sealed" if `evaluate_on="validation"` keeps it unseen.
    note : str
        How the labels were judged.
    warnings : tuple of str
        Which labels were not judged, and why.
    caveats : list of str
        As `Result.caveats`, if the labels that were judged had been edited.

    Examples
    --------
    >>> from workbench.experiments.doubts import doubted_labels
    >>> doubts = doubted_labels("digits", kernels="pixels", n_train=10)
    >>> sorted(set(doubts.sides)), doubts.warnings
    (['test', 'training'], ())
    """

    dataset: Dataset
    settings: Settings
    classes: tuple[str, ...]
    sides: Array
    note: str
    warnings: tuple[str, ...] = ()

    @property
    def caveats(self) -> list[str]:
        """What to say beside the list if a project has edited the labels, as short phrases."""
        names, edited = self.dataset.item_names, self.dataset.edited
        sides = [side for name, side in zip(names, self.sides, strict=True) if name in edited]
        counts = sides.count("training"), sides.count("test") + sides.count("validation")
        return [with_edits(*counts)] * any(counts)

    def table(self) -> pd.DataFrame:
        """List the labels for which the model prefers another class, the most doubted first.

        Returns
        -------
        DataFrame
            The name of the `item` or `photograph`, its `side`, its `label`, the `suggested` class
            with its `probability`, and the `doubt`, from 0 to 1. Scenes have a row for each region,
            with its box as `x`, `y`, `width` and `height`, and its `pixels`. The index is an item's
            place in the data set, or a region's in `regions`.
        """
        raise NotImplementedError

    def __repr__(self) -> str:
        table = self.table()
        lines = [f"{len(table):,} doubted labels in {self.dataset.name}"]
        lines += [table.head(10).round(2).to_string(index=False)] * bool(len(table))
        return "\n".join([*lines, self.note, *(f"Warning: {each}" for each in self.warnings)])


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ItemDoubts(Doubts):
    """The `Doubts` about classified images or a table's rows.

    Attributes
    ----------
    probabilities : ndarray of shape (n_items, n_classes)
        From a model that saw neither the item nor its group. NaN for an item that wasn't judged.

    Examples
    --------
    >>> from workbench.experiments.doubts import doubted_labels
    >>> doubts = doubted_labels("digits", kernels="pixels", n_train=10)
    >>> doubts.probabilities.shape, list(doubts.table())
    ((1797, 10), ['item', 'side', 'label', 'suggested', 'probability', 'doubt'])
    """

    dataset: ImageSet | ViewSet
    probabilities: Array

    @cached_property
    def doubt(self) -> Array:
        """For every item, the probability of any class but its label. NaN if it wasn't judged."""
        return frozen(item_doubts(self.probabilities, self.dataset.labels))

    @cached_property
    def suggested(self) -> Array:
        """For every item, the most probable class. A tie, or no verdict, leaves it its label."""
        labels, known = self.dataset.labels, np.nan_to_num(self.probabilities)
        is_beaten = known.max(axis=1) > known[np.arange(len(labels)), labels]
        return frozen(np.where(is_beaten, known.argmax(axis=1), labels))

    @cached_property
    def order(self) -> Array:
        """All items: those with a suggestion first, by their doubt, and the unjudged last."""
        doubt = np.nan_to_num(self.doubt, nan=-1)
        return frozen(np.lexsort((-doubt, self.suggested == self.dataset.labels)))

    def table(self) -> pd.DataFrame:
        labels, classes = self.dataset.labels, np.array(self.classes, object)
        items = self.order[: np.count_nonzero(self.suggested != labels)]
        columns = {
            "item": np.array(self.dataset.item_names, object)[items],
            "side": self.sides[items],
            "label": classes[labels[items]],
            "suggested": classes[self.suggested[items]],
            "probability": self.probabilities[items, self.suggested[items]],
            "doubt": self.doubt[items],
        }
        return pd.DataFrame(columns, items.copy())


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class RegionDoubts(Doubts):
    """The `Doubts` about the regions of scenes.

    Attributes
    ----------
    regions : tuple of Region
        The most doubted first, as in `table`. Each has its `photo`, its `box` and a `mask()`.
    doubt : ndarray of shape (n_regions,)
        From 0 to 1.

    Examples
    --------
    >>> from dataclasses import replace
    >>> from workbench import doubted_labels, load_dataset
    >>> scenes = load_dataset("scenes")
    >>> few = replace(scenes, photos=scenes.photos[:12], given_split=None)
    >>> region = doubted_labels(few, kernels="color", segmenter="varied").regions[0]
    >>> int(region.mask().sum()) == region.pixels
    True
    """

    dataset: SceneSet
    regions: tuple[Region, ...]
    doubt: Array
    _label_maps: dict[int, tuple[Array, Array]] = field(default_factory=dict)

    def predicted(self, photo: int) -> Array:
        """Give a photograph's label map, from the model that judged it.

        Parameters
        ----------
        photo : int
            Its place in the data set.

        Returns
        -------
        ndarray of shape (height, width)
            Indices into `classes`, at the size at which the photograph was segmented.
        """
        if photo not in self._label_maps:
            raise WorkbenchError(f"{self.dataset.photos[photo].name} was not judged.")
        superpixels, labels = self._label_maps[photo]
        return labels[superpixels]

    def table(self) -> pd.DataFrame:
        rows = [
            (
                self.dataset.photos[each.photo].name,
                self.sides[each.photo],
                self.classes[each.label],
                self.classes[each.suggested],
                *(each.probability, doubt, *each.box, each.pixels),
            )
            for each, doubt in zip(self.regions, self.doubt, strict=True)
        ]
        verdict = "photograph", "side", "label", "suggested", "probability", "doubt"
        return pd.DataFrame(rows, columns=[*verdict, "x", "y", "width", "height", "pixels"])

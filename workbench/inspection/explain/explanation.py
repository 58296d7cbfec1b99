"""`explain`: why one item, or one pixel, got its label."""

from functools import cached_property
from html import escape

from workbench.inspection.explain.naming import item_index
from workbench.inspection.explain.pixel_lookup import PixelLookup
from workbench.inspection.explain.summary import summarise
from workbench.inspection.explain.tables import ExplanationTables
from workbench.inspection.levels import Level
from workbench.study.results import Result


def explain(
    result: Result, item: int | str, *, against: int | str | None = None, level: Level | None = None
) -> "Explanation":
    """Explain why an item got its label.

    Parameters
    ----------
    result : Result
        A run, which may be provisional.
    item : int or str
        The item's index in the run, as in `predictions()`, or its name. A segment has no name to
        give here: point at it with `explain_pixel`.
    against : int or str, optional
        The class to compare with. By default it is the true class if that lost, and otherwise
        the runner-up.
    level : {"kernels", "groups"}, optional
        With "groups", the sentences, tables and figures sum the kernels of each view or cue.
        By default a table has its views, and photographs have their kernels.

    Returns
    -------
    Explanation
        Its `summary` is a few sentences, and its tables hold the numbers behind them.

    Raises
    ------
    WorkbenchError
        If the run has no such item or class.

    Examples
    --------
    >>> from workbench import Study, explain
    >>> why = explain(Study("digits").run(), "digit-0000", against="6")
    >>> why.truth, why.called, why.rival
    ('0', '0', '6')
    >>> list(why.evidence.index)
    ['pixels', 'rows', 'columns', 'gradients', 'fourier', 'ink']
    """
    return Explanation(result, item_index(result.samples, item), against, level=level)


def explain_pixel(
    result: Result,
    photo: int | str,
    x: float,
    y: float,
    *,
    against: int | str | None = None,
    step: str | None = None,
    level: Level | None = None,
) -> "Explanation":
    """Why the overlay has its label at a pixel.

    Parameters
    ----------
    result : LocalizeResult
        A run on scenes.
    photo : int or str
        An index in the data set, or a name.
    x, y : float
        In the original's pixels, from its top left corner.
    against : int or str, optional
        The class to compare with. By default it is the overlay's label if the segment voted for
        another, and otherwise as in `explain`.
    step : {"vote", "smoothing", "crf"}, optional
        Explain the overlay of this step. By default, that of the last.
    level : {"kernels", "groups"}, optional
        With "groups", the sentences, tables and figures sum the kernels of each view or cue.
        By default a table has its views, and photographs have their kernels.

    Returns
    -------
    Explanation
        Of the segment that stands for the pixel. In a test photograph, its `called` and `truth`
        are the pixel's own, and its `steps` go on to the label map.

    Raises
    ------
    WorkbenchError
        If the run classifies, the photograph is not in it, or the pixel is outside the photograph.

    Examples
    --------
    >>> from workbench import Study, explain_pixel
    >>> result = Study("scenes").run()
    >>> why = explain_pixel(result, result.samples.split.test[0], x=5, y=5)
    >>> why.truth, why.called
    ('sky', 'sky')
    >>> list(why.steps.index)
    ['vote', 'crf', 'pooled', 'balanced', 'refined', 'label map']
    """
    place = PixelLookup.of(result, photo, x, y)
    why = Explanation(result, place.item(step), against, place.superpixel, step=step, level=level)
    if why.is_of_pixel:
        why.truth = result.classes[place.true_label] if place.true_label >= 0 else None
    return why


class Explanation(ExplanationTables):
    """Why one item or pixel got its label, in sentences and in tables.

    Get one from `explain` or `explain_pixel`. Each table is computed when it is first read, and
    gives classes by name. A model that votes, such as MKLMNN, is explained by `neighbours` and
    `distances`, and an SVM by `decision`. Asking for the other kind raises a `WorkbenchError`.

    Parameters
    ----------
    result : Result
        The run to explain.
    item : int
        The item's index in the run.
    against : int, str or None
        The class to compare with, or None to have one chosen.
    superpixel : int, optional
        With this, the label in question is that of the label map at this superpixel.
    step : {"vote", "smoothing", "crf"}, optional
        Explain a scene as if the run had ended at this step.
    level : {"kernels", "groups"}, optional
        With "groups", the sentences, tables and figures sum the kernels of each view or cue.
        By default a table has its views, and photographs have their kernels.

    Attributes
    ----------
    summary : str
        The `sentences`, as one paragraph.
    sentences : list of str
        The verdict, the kernels' reason, and any later step that overturned it.
    name : str
        The item's name.
    truth : str or None
        The true class. An unlabelled pixel has none, nor has a segment that lies mostly in no
        class.
    called : str
        The label to be explained.
    voted : str
        The class that the kernels chose, before smoothing and the CRF.
    rival : str
        The class that `voted` is compared with.
    evidence : Series
        How much each kernel favours `voted` over `rival`. A negative value favours the rival.
    steps : DataFrame
        The distribution over the classes (columns) after each step (rows).
    probabilities : Series
        The item's own last distribution, before the label map pools it with others.
    neighbours : DataFrame
        The training items that vote, with their `name`, `class`, `rank`, `distance` and `share`.
    n_voters : int
        How many of `neighbours` vote.
    distances : DataFrame
        The squared distances of `neighbours`, split into a column for each kernel.
    objects : DataFrame
        The objects found in a test photograph, with their `class` and `area`.
    influences : DataFrame
        The probability that each class (columns) loses when an object (rows) is left out of the
        CRF.
    looks : list of Look
        The parts of the photograph that the kernels describe.
    is_training, is_vote, is_of_pixel : bool
        Whether it is a training item, whether the model votes, and whether a pixel was asked about.
    has_reasons : bool
        False for a learner of your own, whose label can't be split by kernel or by item.

    Examples
    --------
    The evidence for an SVM's label adds up to the difference between two decision values, less that
    between their baselines.

    >>> from workbench import Study, explain
    >>> why = explain(Study("digits").run(), "digit-0000")
    >>> won, lost = why.decision(), why.decision(why.rival)
    >>> margin = (won.value - won.baseline) - (lost.value - lost.baseline)
    >>> why.voted, bool(abs(why.evidence.sum() - margin) < 1e-4)
    ('0', True)
    """

    @cached_property
    def sentences(self) -> list[str]:
        """The verdict, the kernels' reason, and any later step that overturned it."""
        return summarise(self)

    @property
    def summary(self) -> str:
        """The `sentences`, as one paragraph."""
        return " ".join(self.sentences)

    def __repr__(self) -> str:
        return f"{self.name}: {self.summary}"

    def _repr_html_(self) -> str:
        return f"<p><b>{escape(self.name)}</b>: {escape(self.summary)}</p>"

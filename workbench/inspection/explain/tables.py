"""The tables that explain one item's label, each computed when it is first read."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from workbench.base.arrays import Array
from workbench.base.errors import WorkbenchError
from workbench.base.read_only import CopiedTables
from workbench.inspection.explain.looks import Look, looks_at
from workbench.inspection.explain.margins import Decision, decision_for
from workbench.inspection.explain.naming import index_among, item_name
from workbench.inspection.explain.neighbours import NeighbourVote
from workbench.inspection.explain.scene import LABEL_MAP, MAP_STEPS, OBJECT_COLUMNS, SceneSteps
from workbench.inspection.levels import Level, at_level, checked_level
from workbench.study.kernel_features import features_of
from workbench.study.learners import ClassifierModel, MarginModel, VoteModel, predict
from workbench.study.results import LocalizeResult, Result


class ExplanationTables(CopiedTables):
    """All of an `Explanation` but its sentences, which are read off these tables."""

    def __init__(
        self,
        result: Result,
        item: int,
        against: int | str | None,
        superpixel: int | None = None,
        *,
        step: str | None = None,
        level: Level | None = None,
    ) -> None:
        self.result, self.item, self.superpixel = result, item, superpixel
        self.level = checked_level(result, level)
        """Whether the tables split by kernel or by group."""
        items, model = result.samples.items, result.model
        self.name = item_name(result.samples, item)
        self.is_training = item < items.n_train
        self.is_vote = isinstance(model, VoteModel)
        self.has_reasons = not isinstance(model, ClassifierModel)
        """False for a learner of your own, whose label can't be split by kernel or by item."""
        self.truth = result.classes[items.labels[item]] if items.labels[item] >= 0 else None
        """None for an unlabelled pixel, and for a segment that lies mostly in no class."""
        self._against = None if against is None else self._label(against)
        self._scene = None
        if isinstance(result, LocalizeResult) and not self.is_training:
            self._scene = SceneSteps(result, int(items.origins[item]), step)
        self.is_of_pixel = self._scene is not None and superpixel is not None
        """Whether the label in question is the overlay's, and not the item's own."""

    @cached_property
    def steps(self) -> pd.DataFrame:
        """The label distribution after each step: a row a step and a column a class."""
        rows: dict[str, Array]
        if self._scene is not None:
            rows = self._scene.distributions(self.item - self._scene.first_item, self.superpixel)
        elif self.is_vote:
            rows = {"vote": self._vote.probabilities()}
        else:
            features = features_of(self.result.kernels, np.array([self.item]))
            rows = {"vote": predict(self.result.model, features)[0]}
        index = pd.Index(list(rows), name="step")
        return pd.DataFrame(list(rows.values()), index, list(self.result.classes), dtype=float)

    @cached_property
    def probabilities(self) -> pd.Series:
        """The item's own last distribution, before the label map pools it with others."""
        return self.steps.drop(list(MAP_STEPS), errors="ignore").iloc[-1]

    @property
    def called(self) -> str:
        """The label to be explained: the overlay's at a pixel, and otherwise the item's own."""
        return str((self.steps.loc[LABEL_MAP] if self.is_of_pixel else self.probabilities).idxmax())

    @property
    def voted(self) -> str:
        """The class that the kernels chose, before smoothing and the CRF."""
        return str(self.steps.iloc[0].idxmax())

    @cached_property
    def rival(self) -> str:
        """The class that `voted` is compared with."""
        classes = self.result.classes
        distances = self._vote.class_distances() if self.is_vote else np.zeros(len(classes))
        ranked = np.lexsort((distances, -self.steps.iloc[0].to_numpy()))
        chosen = None if self._against is None else classes[self._against]
        losers = (self.called, self.truth) if self.is_of_pixel else (self.truth, self.called)
        candidates = [chosen, *losers, *(classes[label] for label in ranked)]
        return next(each for each in candidates if each is not None and each != self.voted)

    @cached_property
    def neighbours(self) -> pd.DataFrame:
        """The voters, nearest first: `name`, `class`, `rank`, `distance` and `share` of the vote.

        If the rival or the true class has no voter, its nearest item follows with a share of 0.
        """
        also = [self._label(each) for each in (self.rival, self.truth) if each is not None]
        return self._vote.table(also)

    @property
    def n_voters(self) -> int:
        """How many of `neighbours` vote."""
        return len(self._vote.voters)

    @cached_property
    def distances(self) -> pd.DataFrame:
        """The squared distances of `neighbours`, split into a column for each kernel."""
        return self._at_level(self._vote.split(self.neighbours.index.to_numpy()))

    def decision(self, label: int | str | None = None) -> Decision:
        """Take an SVM's decision value apart, by kernel and by support vector.

        Parameters
        ----------
        label : int or str, optional
            The class whose SVM to look into. By default it is `voted`.

        Returns
        -------
        Decision
            Its `value` is its `baseline` plus the sum of its `terms`, which `by_kernel` and
            `support_vectors` add up in the two directions.

        Raises
        ------
        WorkbenchError
            If the model is no SVM, or the class is unknown.
        """
        model = self._open_model()
        if not isinstance(model, MarginModel):
            raise WorkbenchError("This model votes and has no decision values: see `neighbours`.")
        index = self._label(self.voted if label is None else label)
        found = decision_for(self.result, model, self.item, index)
        return replace(found, terms=self._at_level(found.terms))

    @cached_property
    def evidence(self) -> pd.Series:
        """How much each kernel favours `voted` over `rival`; empty if the rival has no item.

        For a vote it is the mean distance to the rival's nearest ten items less that to the
        winner's. For SVMs it adds up to the difference in decision values, less that in baselines.
        """
        if not self.is_vote:
            return self.decision(self.voted).by_kernel - self.decision(self.rival).by_kernel
        contrast = self._vote.contrast(self._label(self.voted), self._label(self.rival))
        return self._at_level(contrast.to_frame().T).iloc[0].rename(None)

    @cached_property
    def objects(self) -> pd.DataFrame:
        """The objects found in a test photograph, each indexed by a segment that shows it.

        `class`, `area` as a share of the photograph, whether it is this item's `own` object, and
        its `segments` but for this one.
        """
        if self._scene is None:
            return pd.DataFrame(index=pd.Index([], name="item"), columns=OBJECT_COLUMNS)
        return self._scene.objects(self.item - self._scene.first_item)

    @cached_property
    def influences(self) -> pd.DataFrame:
        """The probability that each class loses when one of `objects` is left out of the CRF.

        A row an object, the strongest first, and a column a class. Empty where no CRF ran.
        """
        scene, classes = self._scene, list(self.result.classes)
        if scene is None or "crf" not in scene.steps:
            return pd.DataFrame(index=pd.Index([], name="item"), columns=classes, dtype=float)
        segment = self.item - scene.first_item
        objects = self.objects
        rows = [scene.final[segment] - scene.without(objects, o, segment) for o in objects.index]
        table = pd.DataFrame(rows, objects.index, classes, dtype=float)
        return table.iloc[np.argsort(-table.abs().max(axis=1).to_numpy(), kind="stable")]

    @cached_property
    def looks(self) -> list[Look]:
        """The parts of the photograph that the kernels describe."""
        return looks_at(self.result, self.item)

    @cached_property
    def _vote(self) -> NeighbourVote:
        model = self._open_model()
        if not isinstance(model, VoteModel):
            raise WorkbenchError("This model is an SVM and asks no neighbours: see `decision()`.")
        return NeighbourVote(self.result, model, self.item)

    def _open_model(self) -> VoteModel | MarginModel:
        if isinstance(self.result.model, ClassifierModel):
            raise WorkbenchError(f"{no_reasons(self.result)} See `steps` and `influences`.")
        return self.result.model

    def _at_level(self, table: pd.DataFrame) -> pd.DataFrame:
        return at_level(table, self.result, self.level)

    def _label(self, label: int | str) -> int:
        return index_among(self.result.classes, label, "class")


def no_reasons(result: Result) -> str:
    """What to say in place of the kernels' reasons, for a user's own learner."""
    title = result.settings.learner.title
    return f"The learner {title} is your own, so its label can't be split by kernel or by item."

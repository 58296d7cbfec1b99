"""What each cue contributes: subsets of the cues, leave-one-out effects and Shapley values."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress, held_at, silent
from workbench.base.read_only import CopiedTables, ReadOnly
from workbench.base.threads import single_threaded_blas
from workbench.experiments.intervals import by_class, by_metric, is_clear, known_metric
from workbench.experiments.players import Players, choose_players, needs_chosen_kernels
from workbench.experiments.subset_runs import OnFolds, OnSplit, Sums
from workbench.experiments.validation.folds import Folds, folds_for
from workbench.scoring.bootstrap import Intervals
from workbench.scoring.caveats import with_caveats
from workbench.scoring.shapley import Subset, shapley_design
from workbench.study.auto_tuning import auto_tuned
from workbench.study.settings import Settings, kernel_of
from workbench.study.study import Study

BUDGET = 256
EFFECTS = ("shapley", "leave_one_out")
PRIOR_CAVEAT = "The prior gives everything one class, so that class seems to lose by Shapley value."


@dataclass(frozen=True, eq=False)
class SubsetScores(ReadOnly, CopiedTables):
    """All that is kept of a subset's run."""

    metrics: dict[str, float]
    classes: pd.DataFrame
    change: pd.DataFrame
    """By metric: the difference from the run with every player on, and its interval."""


@dataclass(frozen=True, eq=False, repr=False)
class Ablation(ReadOnly, CopiedTables):
    """The scores of subsets of the cues, and what each cue contributes, as `ablate` returns them.

    Each cue that was switched on and off is called a *player*, as in game theory. Start with
    `importance`. In every table, `low` and `high` are the ends of a paired 95% interval, from
    resampling the test images or, with `folds`, from the spread between those.

    Attributes
    ----------
    study : Study
        The study that the subsets were run on.
    settings : Settings
        Those with every player on.
    players : Players
        Its `kernels` map each player's name to the kernels that it stands for.
    subsets : list of frozenset of int
        The players that are on in each run, by their places.
    budget : int
        About how many subsets were allowed.
    n_orders : int or None
        How many orders of the players the Shapley values come from. It is None if they are exact.
    metrics, class_metrics : list of str
        The metrics that were scored, and those of them that single classes have.
    primary_metric : str
        The class-mean accuracy, which the methods use by default.
    split : str
        A sentence on how the data was split.
    note : str
        A few sentences on how the Shapley values were worked out.
    starts_from_prior : bool
        Whether no kernel is left with every player off, so that the model is then the class prior.
    weights : Series
        Each player's share of the learned weight with every player on. OI has none.
    class_weights : DataFrame
        The same for each class (rows) and player (columns).
    scores : tuple of SubsetScores
        Those of the subsets that have finished, in their order.
    effects : dict or None
        The intervals by effect and player, once every subset has finished.
    folds : Folds or None
        Those that every subset was cross-validated on. The weights are then their means.
    has_chosen_kernels : bool
        Whether the players are kernels that were first chosen on the study's own training items.
    caveats : tuple of str
        As `Result.caveats`.

    Examples
    --------
    >>> from workbench import Study, ablate
    >>> ablation = ablate(Study("digits"), kernels="pixels,ink", n_train=10)
    >>> ablation.table().index.tolist()
    ['pixels + ink', 'pixels', 'ink', '(none)']
    >>> ablation.settings_of(2).kernels
    ('ink',)
    >>> list(ablation.by_class().loc["pixels"])
    ['gain', 'low', 'high', 'clear', 'weight']
    """

    study: Study
    players: Players
    subsets: list[Subset]
    budget: int
    n_orders: int | None
    primary_metric: str
    split: str
    weights: pd.Series
    class_weights: pd.DataFrame
    scores: tuple[SubsetScores, ...] = ()
    effects: dict[str, dict[str, Intervals]] | None = None
    folds: Folds | None = None
    has_chosen_kernels: bool = False
    caveats: tuple[str, ...] = ()

    @property
    def settings(self) -> Settings:
        """The settings with every player on."""
        return self.players.settings

    @property
    def metrics(self) -> list[str]:
        """The names of the metrics that were scored."""
        return list(self.scores[0].metrics)

    @property
    def class_metrics(self) -> list[str]:
        """Those of `metrics` that single classes have."""
        return list(self.scores[0].classes)

    def class_metric(self, metric: str) -> str:
        """The metric that stands for another, class by class.

        Parameters
        ----------
        metric : str
            One of `metrics`.

        Returns
        -------
        str
            That metric if classes have it, and otherwise the class-mean accuracy.
        """
        return (
            metric
            if known_metric(metric, self.metrics) in self.class_metrics
            else self.primary_metric
        )

    @property
    def starts_from_prior(self) -> bool:
        """Whether the model with every player off has no kernel, and so is the class prior."""
        return not self.players.settings_of(frozenset()).base_kernels

    @property
    def note(self) -> str:
        """How the Shapley values were worked out, and what stayed on, in sentences."""
        count, orders = len(self.subsets), self.n_orders
        method = f"Shapley values are exact, from all {count:,} subsets."
        if orders is not None:
            method = (
                f"Shapley values are sampled: {orders} orders of the {len(self.players)} cues, in "
                f"{count:,} subsets. Their intervals include that sampling's error."
            )
        if self.effects is None:
            method = (
                f"Only {len(self.scores):,} of the {count:,} subsets have finished, "
                "so there are no Shapley values."
            )
        kept = self.study.shorten(self.players.settings_of(frozenset()))
        always = f" Always on: {', '.join(kept)}." * bool(kept)
        prior = " With no kernel on, the model is the class prior." * self.starts_from_prior
        if self.folds is None:
            return with_caveats(method + always + prior, self.caveats)
        fixed = (
            " The kernels and their settings were chosen once, on the study's own training items. "
            "The folds test some of those, so the scores are a little too high."
        )
        return f"{method}{always}{prior} {self.folds.method}{fixed * self.has_chosen_kernels}"

    def settings_of(self, row: int) -> Settings:
        """Give the settings of one subset, so that it can be run and looked into.

        Parameters
        ----------
        row : int
            Its place in `table`.

        Returns
        -------
        Settings
            Pass them to `Study.run`, with `allow_no_kernel=True` if they have no kernel.
        """
        return self.players.settings_of(self.subsets[row])

    def switches(self) -> pd.DataFrame:
        """Show which players are on in each subset.

        Returns
        -------
        DataFrame of bool
            A row for each subset and a column for each player.
        """
        on = [[place in subset for place in range(len(self.players))] for subset in self.subsets]
        return pd.DataFrame(on, self._rows(), list(self.players.kernels))

    def table(self) -> pd.DataFrame:
        """List the scores of every subset.

        Returns
        -------
        DataFrame
            A row for each subset and a column for each metric. Subsets still to come have NaN.
        """
        table = pd.DataFrame([each.metrics for each in self.scores])
        return table.reindex(range(len(self.subsets))).set_axis(self._rows())

    def changes(self, metric: str | None = None) -> pd.DataFrame:
        """Compare each subset with the run that has every player on.

        Parameters
        ----------
        metric : str, optional
            One of `metrics`. By default it is `primary_metric`.

        Returns
        -------
        DataFrame
            A row for each finished subset, with its `score`, and the `change` from the full run
            with `low` and `high`.
        """
        name = known_metric(metric or self.primary_metric, self.metrics)
        rows = [{"score": each.metrics[name], **each.change.loc[name]} for each in self.scores]
        return pd.DataFrame(rows, self._rows()[: len(rows)])

    def class_table(self, metric: str | None = None) -> pd.DataFrame:
        """List the scores of every subset by class.

        Parameters
        ----------
        metric : str, optional
            One of `class_metrics`. By default it is `primary_metric`.

        Returns
        -------
        DataFrame
            A row for each finished subset and a column for each class.
        """
        name = known_metric(metric or self.primary_metric, self.class_metrics)
        table = pd.DataFrame([each.classes[name] for each in self.scores])
        return table.set_axis(self._rows()[: len(table)])

    def importance(self, metric: str | None = None) -> pd.DataFrame:
        """Say what each player contributes to a score.

        Parameters
        ----------
        metric : str, optional
            One of `metrics`. By default it is `primary_metric`.

        Returns
        -------
        DataFrame
            A row for each player. `shapley` is its mean gain over the orders of adding the players,
            and `leave_one_out` is what is lost without it alone. Both are in the metric's own
            units, and have intervals such as `shapley_low` to `shapley_high`. `weight` is its share
            of the learned weight.

        Raises
        ------
        WorkbenchError
            If the metric is unknown, or some subsets have not finished.
        """
        name = known_metric(metric or self.primary_metric, self.metrics)
        columns = {"weight": self.weights}
        for effect in EFFECTS:
            found = {player: each.overall[name] for player, each in self._effect(effect).items()}
            for end, suffix in (("value", ""), ("low", "_low"), ("high", "_high")):
                values = {player: float(getattr(each, end)) for player, each in found.items()}
                columns[effect + suffix] = pd.Series(values)
        return pd.DataFrame(columns).rename_axis("player")

    def by_class(self, metric: str | None = None, effect: str = "shapley") -> pd.DataFrame:
        """Say what each player contributes to each class.

        Parameters
        ----------
        metric : str, optional
            One of `class_metrics`. By default it is `primary_metric`.
        effect : {"shapley", "leave_one_out"}, default="shapley"
            Which of the effects of `importance` to give.

        Returns
        -------
        DataFrame
            A row for each player and class, with the class that gains most first. It has the `gain`
            with `low` and `high`, whether that interval is `clear` of zero, and the player's
            `weight` in the class. `.loc["pi"]` is one player's table, and `["gain"].unstack()` the
            matrix of them all.

        Raises
        ------
        WorkbenchError
            If the metric or the effect is unknown, or some subsets have not finished.
        """
        name = known_metric(metric or self.primary_metric, self.class_metrics)
        tables = {}
        for player, found in self._effect(effect).items():
            table = by_class(found.by_class[name], list(self.class_weights.index), "gain")
            table["clear"] = is_clear(table["low"], table["high"])
            table["weight"] = self.class_weights[player]
            tables[player] = table.sort_values("gain", ascending=False, kind="stable")
        return pd.concat(tables, names=["player"])

    def _effect(self, effect: str) -> dict[str, Intervals]:
        if effect not in EFFECTS:
            raise WorkbenchError(f"effect must be one of {', '.join(EFFECTS)}, not {effect!r}.")
        if self.effects is None:
            raise WorkbenchError("The effects are known only when every subset has finished.")
        return self.effects[effect]

    def _rows(self) -> pd.Index:
        names = [" + ".join(self.players.names(subset)) or "(none)" for subset in self.subsets]
        return pd.Index(names, name="subset")

    def __repr__(self) -> str:
        shown = self.importance() if self.effects else self.table()
        return f"{self.primary_metric} on {self.study.dataset.name}\n{shown.round(3)}\n{self.note}"


def ablate(
    study: Study,
    settings: Settings | None = None,
    players: str | Iterable[str] = "groups",
    *,
    budget: int = BUDGET,
    cv: Any = None,
    progress: Progress = silent,
    preview: Callable[[Ablation], None] | None = None,
    **changes: Any,
) -> Ablation:
    """Measure what each cue contributes, by retraining on subsets of the cues.

    A kernel's learned weight doesn't say how much the model needs it, since others may be able to
    stand in for it. So the cues, or *players*, are switched off, and two effects are measured. The
    leave-one-out effect is what is lost without one player. The Shapley value is its mean gain over
    all orders of adding the players; these values add up to the gain of them all together.

    Parameters
    ----------
    study : Study
        The data to run on.
    settings : Settings, optional
        The settings to start from. By default, those that suit the data set.
    players : str or iterable of str, default="groups"
        "groups" or "kernels" takes each of those that are on. Otherwise give names, such as
        "pi,ri,oi". Whatever else is on stays on throughout. A table's groups are its views. If its
        kernels are left to `auto_tune`, "kernels" has them chosen first.
    budget : int, default=256
        About how many subsets may be trained. If there are more, orders of the players are sampled,
        and the Shapley values are estimates.
    cv : str, int, splitter or iterable, optional
        Score each subset on these folds, as `cross_validate` does, and not on the study's split.
    progress : callable, optional
        Called with a stage's name and the fraction done.
    preview : callable, optional
        Called with the unfinished `Ablation` after each subset.
    **changes
        Settings to change, as for `Study.run`.

    Returns
    -------
    Ablation
        Its `importance()` has both effects, with intervals.

    Raises
    ------
    WorkbenchError
        If there is no player, or two players share a kernel.

    References
    ----------
    L. S. Shapley, "A value for n-person games", Contributions to the Theory of Games II, 1953.

    Examples
    --------
    >>> from workbench import Study, ablate
    >>> ablation = ablate(Study("digits"), kernels="pixels,ink", n_train=10)
    >>> shapley = ablation.importance()["shapley"]
    >>> shapley.idxmax()
    'pixels'
    >>> scores = ablation.table()["accuracy"]
    >>> bool(abs(shapley.sum() - (scores["pixels + ink"] - scores["(none)"])) < 1e-6)
    True
    """
    settings = study.settings(settings, **changes)
    folds = None if cv is None else folds_for(study, settings, cv)
    players = players if isinstance(players, str) else [str(name) for name in players]
    is_fixed = needs_chosen_kernels(study, settings, players)
    if is_fixed:
        with single_threaded_blas():
            settings = auto_tuned(study, settings, progress)
    chosen = choose_players(study, settings, players)
    design = shapley_design(len(chosen), budget, chosen.settings.seed)
    subsets = chosen.in_order(design.weights)
    runs = OnSplit(study) if folds is None else OnFolds(folds)
    full = runs.full(chosen.settings, progress)
    ablation = Ablation(
        study=study,
        players=chosen,
        subsets=subsets,
        budget=int(budget),
        n_orders=design.n_orders,
        primary_metric=full.primary_metric,
        split=full.split,
        weights=_by_player(full.weights, chosen, study).iloc[0],
        class_weights=_by_player(full.class_weights, chosen, study),
        folds=folds,
        has_chosen_kernels=is_fixed,
        caveats=full.caveats,
    )
    sums = Sums(design, list(chosen.kernels), full.scores)
    for done, subset in enumerate(subsets):
        report = held_at(progress, f"Training on {len(subsets):,} subsets", done / len(subsets))
        scores, metrics, classes = runs.score(chosen.settings_of(subset), report)
        change = by_metric(sums.add(subset, scores), "change")
        finished = (*ablation.scores, SubsetScores(metrics, classes, change))
        ablation = replace(ablation, scores=finished)
        if preview is not None:
            preview(ablation)
    return replace(ablation, effects=dict(zip(EFFECTS, sums.effects(), strict=True)))


def _by_player(by_kernel: pd.DataFrame, players: Players, study: Study) -> pd.DataFrame:
    """A view whose kernels are left to the run has the weight of all that it chose."""
    specs, columns = study.catalog.specs, {}
    for name, entries in players.kernels.items():
        names = set(map(kernel_of, entries))
        views = names if "view_kernels" in players.settings.auto_tuned else ()
        own = [each for each in by_kernel if each in names or specs[each].group in views]
        columns[name] = by_kernel[own].sum(axis=1, min_count=1)
    return pd.DataFrame(columns, dtype=float)

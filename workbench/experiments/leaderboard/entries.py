"""The models that a leaderboard ranks, and how each is run on a fold."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.experiments.leaderboard import peers
from workbench.experiments.leaderboard.best_view import run_best_view
from workbench.experiments.leaderboard.fold import Fold
from workbench.experiments.validation.fold_runs import FoldRun, run_fold
from workbench.study.learners import LEARNERS
from workbench.study.learners.training import MOST_PAIRED
from workbench.study.settings import Settings

_UNWEIGHTED = ("average", "best-kernel", "svm", "fixed")
"""The built-in learners that learn no weights and no metric, and so count as baselines."""


@dataclass(frozen=True)
class Entry:
    """One row of a leaderboard."""

    title: str
    is_baseline: bool
    run: Callable[[Fold, Progress], FoldRun]
    is_learner: bool = False
    """Whether its name is a value of `model`."""


def entries_for(settings: Settings, models: str | Iterable[str] | None) -> dict[str, Entry]:
    """By name, with the settings' own learner first, whether or not `models` names it."""
    others = {
        "best-view": Entry("Best single view", True, run_best_view),
        "tuned-svc": Entry("Tuned SVC", True, peers.run_svc),
        "logistic-regression": Entry("Logistic regression", True, peers.run_logistic_regression),
        "random-forest": Entry("Random forest", True, peers.run_forest),
    }
    learners = {
        name: Entry(learner.title, name in _UNWEIGHTED, partial(_run_learner, name), True)
        for name, learner in ({settings.model: settings.learner} | LEARNERS).items()
    }
    # A user's learner keeps its name, whatever that is.
    known = learners | {f"plain-{n}" if n in learners else n: each for n, each in others.items()}
    if models is None:
        return known
    listed = models.split(",") if isinstance(models, str) and models not in known else models
    names = [listed] if isinstance(listed, str) else [str(name).strip() for name in listed]
    for name in filter(None, names):
        if name not in known:
            raise WorkbenchError(f"There is no model {name!r}. Choose from: {', '.join(known)}.")
    return {name: each for name, each in known.items() if name in (settings.model, *names)}


def _run_learner(name: str, fold: Fold, progress: Progress) -> FoldRun:
    """On exact kernels, a learner that forms every pair would take minutes a fold."""
    settings = fold.study.settings(fold.settings, model=name)
    is_slow = settings.learner.needs_gram(settings) and len(fold.train) > MOST_PAIRED
    if not is_slow or settings.compress or name == fold.settings.model:
        return run_fold(fold.study, settings, progress)
    run = run_fold(fold.study, replace(settings, compress=True), progress)
    return replace(run, warnings=("Its kernels were compressed, for speed.", *run.warnings))

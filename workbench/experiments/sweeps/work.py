"""What a thread or a Dask worker does for a sweep, and how the runs are grouped to share it."""

import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

from workbench.base.errors import WorkbenchError
from workbench.base.progress import Cancelled, Progress, silent
from workbench.base.threads import single_threaded_blas
from workbench.base.version import __version__
from workbench.experiments.sweeps.plan import Run
from workbench.study.kernels import kernels_for
from workbench.study.samples import samples_for
from workbench.study.settings import Settings
from workbench.study.study import Study

_BEFORE_THE_MODEL = ("split", "items", "features")


@dataclass(frozen=True)
class Outcome:
    """What one run of a sweep gave: its scores and its time, or else an error's message."""

    metrics: dict[str, float] = field(default_factory=dict)
    seconds: float | None = None
    error: str = ""
    caveats: str = ""


Finished = list[tuple[Run, Outcome]]


def sharing_features(runs: Iterable[Run]) -> list[list[Run]]:
    """A linear learner has kernels of its own."""
    return _grouped(
        runs,
        lambda run: (
            (run.origin, run.options, run.settings.learner.linear),
            run.settings.of_stages(*_BEFORE_THE_MODEL),
        ),
    )


def sharing_a_model(runs: Iterable[Run]) -> list[list[Run]]:
    """Of runs that share their features: those that differ only after the vote, as in OI."""
    return _grouped(runs, lambda run: run.settings.of_stages("model"))


def kernels_of(runs: Iterable[Run]) -> tuple[str, ...]:
    """Every kernel that any of these runs uses, each once."""
    return tuple(dict.fromkeys(name for run in runs for name in run.settings.base_kernels))


def prepare(run: Run, kernels: Sequence[str], progress: Progress = silent) -> None:
    """Put a run's items and these kernels in the cache. The runs will report any failure."""
    if "view_kernels" in run.settings.auto_tuned:  # these are not the kernels that will be used
        return
    settings = replace(run.settings, kernels=tuple(kernels))
    with suppress(WorkbenchError, OSError, MemoryError), single_threaded_blas():
        kernels_for(samples_for(_study_of(run).dataset, settings, progress), settings, progress)


def train(runs: Sequence[Run], progress: Progress = silent) -> Finished:
    """Make these runs in turn. One that fails gets its error, and the rest go on."""
    return [(run, _outcome(run, progress)) for run in runs]


def failure(error: BaseException) -> Outcome:
    """The outcome of a run that raised this error."""
    plain = isinstance(error, WorkbenchError | OSError)
    return Outcome(error=str(error) if plain else f"{type(error).__name__}: {error}")


def _outcome(run: Run, progress: Progress) -> Outcome:
    start = time.perf_counter()
    try:
        result = _study_of(run).run(run.settings, progress=progress, allow_no_kernel=True)
    except Cancelled:
        raise
    except Exception as error:  # one run must not cost the others
        return failure(error)
    return Outcome(
        result.metrics, round(time.perf_counter() - start, 2), caveats="; ".join(result.caveats)
    )


def _study_of(run: Run) -> Study:
    if run.version != __version__:
        raise WorkbenchError(f"A worker has release {__version__}, and the sweep {run.version}.")
    return _opened(replace(run, settings=Settings()))


@lru_cache(maxsize=2)
def _opened(run: Run) -> Study:
    return run.check(Study(run.origin, run.options))


def _grouped(runs: Iterable[Run], key: Callable[[Run], Hashable]) -> list[list[Run]]:
    groups: dict[Hashable, list[Run]] = {}
    for run in runs:
        groups.setdefault(key(run), []).append(run)
    return list(groups.values())

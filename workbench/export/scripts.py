"""Python source that makes a run or an experiment again."""

from dataclasses import replace
from typing import Any

from workbench.experiments.ablation import BUDGET, Ablation
from workbench.experiments.comparison import Comparison, changes_from_preset
from workbench.experiments.leaderboard import Leaderboard
from workbench.experiments.leaderboard.entries import entries_for
from workbench.experiments.validation import CrossValidation, FoldComparison, Folds
from workbench.persistence.inputs import chosen_options
from workbench.study.design import StudyDesign
from workbench.study.learners.classifier import OwnClassifier
from workbench.study.results import Result
from workbench.study.settings import Settings

_LINE_LENGTH = 88


def as_python(
    subject: Result | Comparison | Ablation | CrossValidation | FoldComparison | Leaderboard,
) -> str:
    """Write the script that makes a run or an experiment again.

    It names the kernels, and only those other settings that differ from the nearest preset. A data
    set that was made in memory is expected in the variable `dataset`, and folds of your own in
    `folds`.

    Parameters
    ----------
    subject : Result, Comparison, Ablation, CrossValidation, FoldComparison or Leaderboard
        What to make again.

    Returns
    -------
    str
        Python source code.

    Examples
    --------
    >>> from workbench import Study, as_python
    >>> print(as_python(Study("digits").run(kernels="ink", n_train=10)), end="")
    from workbench import Study
    <BLANKLINE>
    study = Study('digits')
    result = study.run(kernels='ink', n_train=10)
    print(result.metrics)
    """
    if isinstance(subject, CrossValidation):
        body = [_validation("validation", subject), "print(validation)"]
        return _script(subject.study, ["cross_validate"], body)
    if isinstance(subject, FoldComparison):
        body = [_validation("a", subject.a), _validation("b", subject.b), "print(compare(a, b))"]
        return _script(subject.b.study, ["compare", "cross_validate"], body)
    if isinstance(subject, Leaderboard):
        return _script(subject.study, ["leaderboard"], [_leaderboard(subject), "print(board)"])
    if isinstance(subject, Comparison):
        runs = [_run("a", subject.a), _run("b", subject.b)]
        return _script(subject.b.study, ["compare"], [*runs, "print(compare(a, b))"])
    if isinstance(subject, Ablation):
        changes = _changes(subject.study, subject.settings)
        players = {"players": list(subject.players.kernels)} | _budget(subject)
        call = _reminder(subject.settings) + _on_folds(
            "ablation = ablate", subject.folds, players | changes
        )
        return _script(subject.study, ["ablate"], [call, "print(ablation)"])
    return _script(subject.study, [], [_run("result", subject), "print(result.metrics)"])


def _script(study: StudyDesign, functions: list[str], body: list[str]) -> str:
    options = chosen_options(study.options)
    imports = ["ReadOptions"] * bool(options) + ["Study", *functions]
    if study.origin is None:
        opening = "study = Study(dataset)  # the data set that was made in memory"
    else:
        reading = [_call("ReadOptions", [], options)] * bool(options)
        opening = _call("study = Study", [repr(study.origin), *reading], {})
    return "\n".join([f"from workbench import {', '.join(imports)}", "", opening, *body, ""])


def _run(variable: str, result: Result) -> str:
    prior = {} if result.settings.base_kernels else {"allow_no_kernel": True}
    changes = _changes(result.study, result.settings) | prior
    return _reminder(result.settings) + _call(f"{variable} = study.run", [], changes)


def _validation(variable: str, found: CrossValidation) -> str:
    changes = _changes(found.study, found.settings)
    return _reminder(found.settings) + _on_folds(
        f"{variable} = cross_validate", found.folds, changes
    )


def _leaderboard(board: Leaderboard) -> str:
    usual = entries_for(board.settings, None)
    models = {} if board.entries.keys() == usual.keys() else {"models": list(board.entries)}
    learners = (name for name, entry in board.entries.items() if entry.is_learner)
    reminders = "".join(_reminder(replace(board.settings, model=name)) for name in learners)
    changes = models | _changes(board.study, board.settings)
    return reminders + _on_folds("board = leaderboard", board.folds, changes)


def _on_folds(function: str, folds: Folds | None, keywords: dict[str, Any]) -> str:
    if folds is None:
        return _call(function, ["study"], keywords)
    # Folds that were cut under another seed or evaluate_on have no name here.
    if folds.cv is None:
        reminder = "# `folds` is the splitter or the list of folds that you gave as cv.\n"
        return reminder + _call(function, ["study", "cv=folds"], keywords)
    return _call(function, ["study"], {"cv": folds.cv} | keywords)


def _reminder(settings: Settings) -> str:
    is_own = isinstance(settings.learner.fit, OwnClassifier)
    return f"# Call add_learner({settings.model!r}, ...) first, as you did before.\n" * is_own


def _changes(study: StudyDesign, settings: Settings) -> dict[str, Any]:
    names = study.shorten(settings)
    kernels = list(names) if any("," in name for name in study.catalog.specs) else ",".join(names)
    changes: dict[str, Any] = changes_from_preset(study, settings) | {"kernels": kernels}
    if study.settings(**changes).segmenter != settings.segmenter:  # `deep` can bring a finer one
        changes["segmenter"] = settings.segmenter
    return changes


def _budget(ablation: Ablation) -> dict[str, int]:
    return {} if ablation.budget == BUDGET else {"budget": ablation.budget}


def _call(function: str, arguments: list[str], keywords: dict[str, Any]) -> str:
    parts = arguments + [f"{name}={value!r}" for name, value in keywords.items()]
    line = f"{function}({', '.join(parts)})"
    if len(line) <= _LINE_LENGTH:
        return line
    return "\n".join([f"{function}(", *(f"    {part}," for part in parts), ")"])

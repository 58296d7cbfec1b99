"""Python source that makes a run, a comparison or an ablation again."""

from typing import Any

from workbench.experiments.ablation import BUDGET, Ablation
from workbench.experiments.comparison import Comparison, changes_from_preset
from workbench.persistence.inputs import chosen_options
from workbench.study.design import StudyDesign
from workbench.study.learners.classifier import OwnClassifier
from workbench.study.results import Result
from workbench.study.settings import Settings

_LINE_LENGTH = 88


def as_python(subject: Result | Comparison | Ablation) -> str:
    """Write the script that makes a run, a comparison or an ablation again.

    It names the kernels, and only those other settings that differ from the nearest preset. A data
    set that was made in memory is expected in the variable `dataset`.

    Parameters
    ----------
    subject : Result, Comparison or Ablation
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
    if isinstance(subject, Comparison):
        runs = [_run("a", subject.a), _run("b", subject.b)]
        return _script(subject.b.study, ["compare"], [*runs, "print(compare(a, b))"])
    if isinstance(subject, Ablation):
        changes = _changes(subject.study, subject.settings)
        players = {"players": list(subject.players.kernels)} | _budget(subject)
        call = _reminder(subject.settings) + _call(
            "ablation = ablate", ["study"], players | changes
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

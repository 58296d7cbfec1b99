"""Everything that decides a result, apart from the data.

The app's controls, the command line and the sweeps are all made from the fields here.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from math import inf, isfinite
from numbers import Integral, Real
from typing import Any

from workbench.base.errors import WorkbenchError

OI = "oi"
_LIKE_OI = re.compile(f"(view:)*{OI}")
MOST_NEIGHBOURS = 1000
TUNABLE = ("beta", "gamma", "n_votes", "C", "p", "crf_strength")
FOLDS = ("fold-1", "fold-2", "fold-3")
MODEL_TITLES = {
    "mklmnn": "MKLMNN",
    "skm": "SKM",
    "lmnn": "Linear LMNN",
    "klmnn": "KLMNN on the average kernel",
    "average": "Average kernel, nothing learned",
    "best-kernel": "Best single kernel",
    "svm": "SVM on the average kernel",
    "fixed": "SVM with fixed weights",
}
METRIC_LEARNERS = ("mklmnn", "lmnn", "klmnn")
VOTING_MODELS = (*METRIC_LEARNERS, "average", "best-kernel")
MARGIN_MODELS = ("skm", "svm", "fixed")


@dataclass(frozen=True)
class Option:
    """What the fronts need to know about a setting."""

    stage: str
    """The first stage that it affects: split, items, features, model or labels; or tuning."""
    help: str
    kind: type = str
    choices: tuple[str, ...] = ()
    bounds: tuple[float, float] = (0, inf)
    positive: bool = False
    optional: bool = False
    task: str | None = None
    models: tuple[str, ...] = tuple(MODEL_TITLES)


def _setting(default: Any, stage: str, help: str, **details: Any) -> Any:
    details.setdefault("kind", type(default))
    option = Option(stage, help, optional=default is None, **details)
    return field(default=default, metadata={"option": option})


@dataclass(frozen=True)
class Settings:
    """Use `Study.settings`, which fills in the defaults that suit a data set."""

    kernels: tuple[str, ...] = _setting((), "model", "The kernels in use, and oi for the CRF.")
    model: str = _setting("mklmnn", "model", "The learner.", choices=tuple(MODEL_TITLES))

    seed: int = _setting(0, "split", "Seeds the split, the vocabularies and every sample.")
    n_train: int | None = _setting(
        None, "split", "Training images a class. Unset, all are used.", kind=int, positive=True
    )
    evaluate_on: str = _setting(
        "test",
        "split",
        "Explore on validation images, and keep the test images for the end.",
        choices=("test", "validation", *FOLDS),
    )

    segmenter: str = _setting(
        "varied",
        "items",
        "stable: the paper's 54 normalised cuts, chosen for stability. ncuts: the same without "
        "that choice. varied: ncuts and finer segments from merge trees.",
        choices=("varied", "ncuts", "stable"),
        task="localize",
    )
    n_automatic: int = _setting(
        60,
        "items",
        "Automatic segments a class that the learner is fitted on, besides the true objects. "
        "All but a full MKLMNN take at most 2,500 segments in all.",
        task="localize",
    )
    voters: str = _setting(
        "capped",
        "items",
        "The automatic segments that vote. capped: up to 1,000 a class, background included. "
        "all: every one within an object, as in the paper, and of background only those that the "
        "learner is fitted on. objects: the same with no background, as in the paper on VOC.",
        choices=("capped", "all", "objects"),
        task="localize",
    )
    compress: bool = _setting(
        True, "items", "Replace each kernel by its leading principal components, for speed."
    )

    descriptors: str = _setting(
        "default",
        "features",
        "paper: the papers' literal vocabularies, bins and kernels.",
        choices=("default", "paper"),
    )
    sigma: float | None = _setting(
        None,
        "features",
        "σ in exp(−σ·distance). Unset, it is 1 / the mean training distance.",
        kind=float,
        positive=True,
    )
    deep_model: str = _setting(
        "facebook/dinov2-small", "features", "The network of the deep kernels: a name or a folder."
    )

    normalize: bool = _setting(True, "model", "Scale each kernel to unit variance first.")
    structure: str = _setting(
        "full",
        "model",
        "full is more accurate. diagonal is the paper's: one sparse weight for each point.",
        choices=("full", "diagonal"),
        models=("mklmnn", "klmnn"),
    )
    n_axes: int = _setting(
        256,
        "model",
        "Leading principal components of each kernel that a full W acts on. Fewer is quicker.",
        positive=True,
        bounds=(0, 256),
        models=("mklmnn",),
    )
    metric_solver: str = _setting(
        "lbfgs",
        "model",
        "subgradient is the paper's projected gradient descent, and far slower.",
        choices=("lbfgs", "subgradient"),
        models=METRIC_LEARNERS,
    )
    n_neighbors: int = _setting(
        10,
        "model",
        "Targets: neighbours of its own class that each point is pulled towards.",
        positive=True,
        bounds=(0, MOST_NEIGHBOURS),
        models=METRIC_LEARNERS,
    )
    n_impostors: int = _setting(
        100,
        "model",
        "Neighbours of other classes that each point is pushed away from.",
        positive=True,
        bounds=(0, MOST_NEIGHBOURS),
        models=METRIC_LEARNERS,
    )
    beta: float = _setting(
        1.0,
        "model",
        "β: the cost of an impostor inside the margin.",
        positive=True,
        models=METRIC_LEARNERS,
    )
    gamma: float | None = _setting(
        None,
        "model",
        "γ: the cost of large weights; more is simpler. Unset, it grows with the training set.",
        kind=float,
        models=METRIC_LEARNERS,
    )
    n_votes: int = _setting(
        10,
        "model",
        "k: the neighbours that vote on a label.",
        positive=True,
        bounds=(0, MOST_NEIGHBOURS),
        models=VOTING_MODELS,
    )
    calibrate: bool = _setting(
        True,
        "model",
        "Fit the vote's temperature, give every class a floor and let rare classes weigh more. "
        "Off, the vote is equation 17 as printed.",
        models=VOTING_MODELS,
    )
    C: float = _setting(
        10.0,
        "model",
        "The cost of a margin error. The SKM paper's high regularisation is a large C.",
        positive=True,
        models=MARGIN_MODELS,
    )
    p: float = _setting(
        1.0,
        "model",
        "The norm on the kernel weights: 1 picks a few kernels, more spreads the weight.",
        bounds=(1, inf),
        models=("skm",),
    )
    solver: str = _setting(
        "newton",
        "model",
        "smo is the paper's solver, and slower.",
        choices=("newton", "smo"),
        models=("skm",),
    )
    svm_probabilities: str = _setting(
        "softmax",
        "model",
        "softmax: one temperature for all classes. platt: the SKM paper's, in which each class's "
        "SVM gives a probability of its own, and the highest wins.",
        choices=("softmax", "platt"),
        models=MARGIN_MODELS,
    )
    tol: float | None = _setting(
        None,
        "model",
        "The relative duality gap to stop at. Unset: 0.05 for metrics, 0.01 for SVMs.",
        kind=float,
        positive=True,
        bounds=(0, 1),
        models=(*METRIC_LEARNERS, *MARGIN_MODELS),
    )

    smoothing: bool = _setting(
        False,
        "labels",
        "Merge segments that an SVM takes for one object, and let the whole temper its parts.",
        task="localize",
    )
    crf: str = _setting(
        "presence",
        "labels",
        "presence: which classes appear together. label-cost: its control, blind to pairs. "
        "segments: the paper's equation 20.",
        choices=("presence", "label-cost", "segments"),
        task="localize",
    )
    crf_strength: float = _setting(
        2.0, "labels", "How much co-occurrence counts against the votes.", task="localize"
    )
    relations: float = _setting(
        2.0,
        "labels",
        "How much above, below, inside and around count in the CRF.",
        task="localize",
    )
    refine: float = _setting(
        1.0,
        "labels",
        "How strongly alike neighbouring superpixels share a label.",
        task="localize",
    )
    balance: float = _setting(
        0.35,
        "labels",
        "How much the label map favours classes that cover few pixels.",
        bounds=(0, 0.9),
        task="localize",
    )
    objects: str = _setting(
        "vote",
        "labels",
        "vote: connected regions of the label map. overlap: the paper's merged segments.",
        choices=("vote", "overlap"),
        task="localize",
    )

    auto_tune: str = _setting(
        "",
        "tuning",
        "Settings that the run chooses itself, by two-fold cross-validation on the training "
        f"images, as the MKLMNN paper does: any of {','.join(TUNABLE)}, or none. "
        "One that you give a value is not chosen.",
    )

    def __post_init__(self) -> None:
        for name in OPTIONS:
            object.__setattr__(self, name, _checked(name, getattr(self, name)))

    @property
    def auto_tuned(self) -> tuple[str, ...]:
        """The names in `auto_tune`."""
        return tuple(filter(None, self.auto_tune.split(",")))

    @property
    def oi(self) -> bool:
        return OI in self.kernels

    @property
    def base_kernels(self) -> tuple[str, ...]:
        return tuple(kernel_of(entry) for entry in self.kernels if entry != OI)

    def reads(self, name: str) -> bool:
        """Whether a run with this model and these switches uses the setting named."""
        is_off = name.startswith("crf") and not self.oi
        return self.model in option_named(name).models and not is_off

    def why_idle(self, name: str, task: str) -> str | None:
        """Why a setting has no effect on this run.

        Parameters
        ----------
        name : str
        task : {"localize", "classify"}

        Returns
        -------
        str or None
            A sentence without its full stop. None if the run reads the setting.
        """
        option = option_named(name)
        if option.task not in (None, task):
            return f"{name} has no effect on {task}"
        if self.model not in option.models:
            return f"{name} has no effect on {self.model}"
        return None if self.reads(name) else f"{name} has no effect while oi is off"

    def of_stages(self, *stages: str) -> tuple[tuple[str, Any], ...]:
        """The values that matter to these stages, as a cache key."""
        return tuple(
            (name, self.base_kernels if name == "kernels" else getattr(self, name))
            for name, option in OPTIONS.items()
            if option.stage in stages and self.model in option.models
        )

    def differences(self, other: "Settings") -> dict[str, Any]:
        """The values here that `other` doesn't share."""
        return {name: value for name, value in vars(self).items() if value != getattr(other, name)}


OPTIONS: Mapping[str, Option] = {each.name: each.metadata["option"] for each in fields(Settings)}


def entry_of(kernel: str) -> str:
    """How `Settings.kernels` lists a kernel.

    Parameters
    ----------
    kernel : str
        The name of a kernel or of a table's view.

    Returns
    -------
    str
        That name, except that a view called oi is "view:oi": there, "oi" means the CRF.
    """
    return f"view:{kernel}" if _LIKE_OI.fullmatch(kernel) else kernel


def kernel_of(entry: str) -> str:
    """The inverse of `entry_of`.

    Parameters
    ----------
    entry : str
        An entry of `Settings.kernels`.

    Returns
    -------
    str
        The name of its kernel.
    """
    return entry.removeprefix("view:") if _LIKE_OI.fullmatch(entry) else entry


def option_named(name: str) -> Option:
    if name not in OPTIONS:
        close = get_close_matches(name, OPTIONS, 1)
        hint = f"Did you mean {close[0]}?" if close else f"There are: {', '.join(OPTIONS)}."
        raise WorkbenchError(f"There is no setting {name!r}. {hint}")
    return OPTIONS[name]


def tunable(names: str | Iterable[str] | None) -> tuple[str, ...]:
    """Read a list of settings to cross-validate.

    Parameters
    ----------
    names : str or iterable of str or None
        Names from `TUNABLE`, in a list or with commas. "k" stands for "n_votes".

    Returns
    -------
    tuple of str
        Each of them once.
    """
    listed = names.split(",") if isinstance(names, str) else () if names is None else names
    known = {name.casefold(): name for name in TUNABLE} | {"k": "n_votes", "none": "", "": ""}
    chosen = []
    for name in listed:
        if (typed := str(name).strip().replace("-", "_").casefold()) not in known:
            raise WorkbenchError(f"Can't tune {name!r}. Choose from {', '.join(TUNABLE)}.")
        chosen.append(known[typed])
    return tuple(dict.fromkeys(filter(None, chosen)))


def _checked(name: str, value: Any) -> Any:
    """The value in the setting's own type. Text is read as in a URL or on a command line."""
    option = OPTIONS[name]
    if option.optional and (value is None or str(value).lower() in ("", "none")):
        return None
    if name == "auto_tune":
        return ",".join(sorted(tunable(value), key=TUNABLE.index))
    if option.kind is tuple:
        return tuple(value)
    if option.kind is bool:
        words = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}
        if str(value).lower() not in words:
            raise WorkbenchError(f"{name} must be true or false, not {value!r}.")
        return words[str(value).lower()]
    if option.kind is not str:
        return _checked_number(name, option, value)
    if option.choices and value not in option.choices:
        raise WorkbenchError(f"{name} must be one of {', '.join(option.choices)}, not {value!r}.")
    return str(value)


def _checked_number(name: str, option: Option, value: Any) -> float:
    try:
        number = value if isinstance(value, Integral) else float(value)
    except (TypeError, ValueError):
        number = None
    low, high = option.bounds
    whole = option.kind is int
    if (
        isinstance(number, Real)
        and isfinite(number)
        and low <= float(number) <= high
        and not (option.positive and number == 0)
        and not (whole and number % 1)
    ):
        return option.kind(number)
    limits = "above 0" if option.positive else f"from {low:g}"
    limits += f" up to {high:g}" if isfinite(high) else ""
    raise WorkbenchError(f"{name} must be a {'whole ' * whole}number {limits}, not {value!r}.")

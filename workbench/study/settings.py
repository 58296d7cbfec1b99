"""Everything that decides a result, apart from the data.

The app's controls, the command line and the sweeps are all made from `OPTIONS`: the fields here,
and the settings that the learners declare.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any, TypeVar

from workbench.base.errors import WorkbenchError
from workbench.learn.columns.kinds import KINDS
from workbench.study.learners import LEARNERS, REMOVED, Learner
from workbench.study.options import STAGES, Option
from workbench.study.settings_help import list_settings
from workbench.study.view_kinds import PLAIN, tidied_view_kinds
from workbench.vision.segments import FINE

Class = TypeVar("Class", bound=type)

OI = "oi"
_LIKE_OI = re.compile(f"(view:)*{OI}")
FOLDS = ("fold-1", "fold-2", "fold-3")
POSITIONAL = (
    *("kernels", "model", "seed", "n_train", "evaluate_on", "segmenter", "n_automatic"),
    *("compress", "descriptors", "sigma", "deep_model", "normalize", "structure", "n_axes"),
    *("metric_solver", "n_neighbors", "n_impostors", "beta", "gamma", "n_votes", "calibrate"),
    *("C", "p", "solver", "tol", "smoothing", "crf", "crf_strength", "relations", "refine"),
    *("balance", "objects"),
)
"""The first release's fields, in its order. Any other is keyword-only, and moves none of these."""

_OF_THE_CRF = ("crf", "crf_strength", "relations")
_OF_LARGE_SEGMENTS = ("n_automatic", "voters")
_OF_LEARNERS = dict.fromkeys(option for learner in LEARNERS.values() for option in learner.reads)


def _setting(default: Any, stage: str, help: str, **details: Any) -> Any:
    """An `Option` that takes its name from the field that it is assigned to."""
    return partial(Option, default=default, help=help, stage=stage, **details)


def _with_fields(cls: Class) -> Class:
    """Make a field of each setting in the class's body, and of each that a learner declares."""
    options = {name: getattr(cls, name)(name) for name in cls.__annotations__}
    for option in _OF_LEARNERS:
        if options.setdefault(option.name, option) is not option:
            raise TypeError(f"Two settings are called {option.name}. Share one Option, or rename.")
    types = {name: each.kind for name, each in options.items()} | cls.__annotations__
    cls.__annotations__ = {name: types[name] for name in (*POSITIONAL, *options)}
    for name, option in options.items():
        keyword, metadata = name not in POSITIONAL, {"option": option}
        setattr(cls, name, field(default=option.default, kw_only=keyword, metadata=metadata))
    return cls


@dataclass(frozen=True)
@_with_fields
class Settings:
    """Every choice that decides a result, apart from the data.

    Make one with `Study.settings`, which fills in the values that suit a data set and reads the
    names of groups of kernels. The same names are keywords of `Study.run`, keys in a sweep, and,
    with dashes for underscores, flags of the command line. Settings are frozen and hashable, and
    each value is checked when they are made.

    The parameters are listed in the order of the stages that they affect: the split, the items, the
    features, the model, the labelling of scenes, and tuning. Pass them by keyword. A setting that
    the chosen learner or the task doesn't read has no effect.

    Parameters
    ----------
    {settings}

    Attributes
    ----------
    base_kernels : tuple of str
        The kernels that the learner combines, which is `kernels` without "oi".
    oi : bool
        Whether object interactions, that is the CRF, are on.
    is_fine : bool
        Whether scenes are cut into fine regions, and not into large segments.
    learner : Learner
        The declaration of the learner that `model` names.
    auto_tuned : tuple of str
        The names in `auto_tune`.

    Raises
    ------
    WorkbenchError
        If a value is of the wrong kind or out of range.

    References
    ----------
    Where the text above says "the paper", it means the first of these for MKLMNN and for scenes,
    and the second for SKM.

    B. McFee, C. Galleguillos and G. Lanckriet, "Contextual Object Localization With Multiple Kernel
    Nearest Neighbor", IEEE Transactions on Image Processing, 2011.

    A. Kumar and C. Sminchisescu, "Support Kernel Machines for Object Recognition", ICCV, 2007.

    Examples
    --------
    >>> from workbench import Study
    >>> study = Study("digits")
    >>> settings = study.settings(C=1)
    >>> settings.differences(study.settings())
    {'C': 1.0}
    >>> settings.reads("C"), settings.reads("n_votes")
    (True, False)
    >>> settings.why_idle("n_votes", study.task)
    'n_votes has no effect on skm'
    """

    kernels: tuple[str, ...] = _setting((), "model", "The kernels in use, and oi for the CRF.")
    model: str = _setting("mklmnn", "model", "The learner.")

    seed: int = _setting(0, "split", "Seeds the split, the vocabularies and every sample.")
    n_train: int | None = _setting(
        None,
        "split",
        "Training images a class. Unset, all are used.",
        kind=int,
        positive=True,
        title="Images a class",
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
        "that choice. varied: ncuts and smaller segments from merge trees. fine: a hierarchy down "
        "to 1,200 superpixels, with kernels to suit. finer: to 3,000, for large photographs. A "
        "study chooses among the last three from its training masks.",
        choices=("varied", "ncuts", "stable", *FINE),
        task="localize",
    )
    sparse: bool = _setting(
        False,
        "items",
        "The training labels are a few strokes, so any region that one touches takes its class. A "
        "study sets this where under 30% of the pixels have a label, and those are strokes or few.",
        task="localize",
    )
    n_automatic: int = _setting(
        60,
        "items",
        "Large segments a class that the learner is fitted on, besides the true objects.",
        task="localize",
    )
    n_fitted: int = _setting(
        6000,
        "items",
        "The most items that the learner is fitted on. Any more only vote. Above 6,000, the "
        "kernels have to be compressed.",
        bounds=(2, inf),
    )
    voters: str = _setting(
        "capped",
        "items",
        "The large segments that vote. capped: up to 1,000 a class, background included. "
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
    view_kernels: str = _setting(
        PLAIN,
        "features",
        f"The kinds of kernel that each view of a table has, among {', '.join(KINDS)}. Semicolons "
        "part the views' own lists. plain: one kernel a view. A table's run chooses this itself.",
        task="classify",
        grid=(PLAIN, *KINDS),
    )
    deep_model: str = _setting(
        "facebook/dinov2-small", "features", "The network of the deep kernels: a name or a folder."
    )

    normalize: bool = _setting(True, "model", "Scale each kernel to unit variance first.")
    balance_classes: bool = _setting(
        False,
        "model",
        "Where classes differ in size, SVMs decide for the best class mean, and not for the most "
        "items right. Their probabilities are then those of equally common classes.",
        task="classify",
    )
    smoothing: bool = _setting(
        False,
        "labels",
        "Merge segments that an SVM takes for one object, and let the whole temper its parts.",
        task="localize",
        title="Smoothing",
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
        2.0,
        "labels",
        "How much co-occurrence counts against the votes.",
        task="localize",
        title="CRF strength",
        grid=(0.0, 0.5, 1.0, 2.0),
        # Equation 20 sums over about 54² pairs of segments, where ψ was fitted to a few objects.
        grid_when=("crf", "segments", (0.0, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)),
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
        "vote: connected regions of the label map. instances: the same, parted by the boxes that "
        "their segments have learned to predict. overlap: the paper's merged segments.",
        choices=("vote", "overlap", "instances"),
        task="localize",
    )

    auto_tune: str = _setting(
        "",
        "tuning",
        "Settings that the run chooses itself, by cross-validation on the training items: any of "
        f"view_kernels,{','.join(each.name for each in _OF_LEARNERS if each.grid)},crf_strength, "
        "or none. "
        "One that you give a value is not chosen.",
    )

    def __post_init__(self) -> None:
        vars(self)["auto_tune"] = ",".join(sorted(tunable(self.auto_tune), key=TUNABLE.index))
        vars(self)["view_kernels"] = tidied_view_kinds(self.view_kernels)
        vars(self).update({name: each.checked(vars(self)[name]) for name, each in OPTIONS.items()})
        if self.model not in LEARNERS and self.model not in REMOVED:
            raise WorkbenchError(f"model must be one of {', '.join(LEARNERS)}, not {self.model!r}.")

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """The fields that the learners declare."""

    @property
    def learner(self) -> Learner:
        """The declaration of the learner that `model` names."""
        return LEARNERS.get(self.model) or REMOVED[self.model]

    @property
    def auto_tuned(self) -> tuple[str, ...]:
        """The names in `auto_tune`."""
        return tuple(filter(None, self.auto_tune.split(",")))

    @property
    def oi(self) -> bool:
        """Whether object interactions, that is the CRF, are on."""
        return OI in self.kernels

    @property
    def is_fine(self) -> bool:
        """Whether scenes are cut into fine regions, and not into large segments."""
        return self.segmenter in FINE

    @property
    def base_kernels(self) -> tuple[str, ...]:
        """The kernels that the learner combines, which is `kernels` without "oi"."""
        return tuple(kernel_of(entry) for entry in self.kernels if entry != OI)

    def reads(self, name: str) -> bool:
        """Say whether a run with this model and these switches uses a setting.

        Parameters
        ----------
        name : str
            A field of `Settings`.

        Returns
        -------
        bool
            False for another learner's or segmenter's setting, and for the CRF's while it is off.
        """
        is_off = name in _OF_THE_CRF and not self.oi
        is_off |= (self.is_fine or self.sparse) and name in _OF_LARGE_SEGMENTS
        return self._suits_learner(option_named(name)) and not is_off

    def relevant(self, task: str) -> list[str]:
        """The settings that a run of this learner can depend on.

        Parameters
        ----------
        task : {"localize", "classify"}
            The data set's task.

        Returns
        -------
        list of str
            In the order of `OPTIONS`. Those of the CRF count even while it is off.
        """
        for_task = (option for option in OPTIONS.values() if option.task in (None, task))
        return [option.name for option in for_task if self._suits_learner(option)]

    def grid(self, name: str) -> tuple[Any, ...]:
        """The values that cross-validation tries for a setting, given the other settings here.

        Parameters
        ----------
        name : str
            One of `TUNABLE`.

        Returns
        -------
        tuple
            Empty for a setting that can't be tuned.
        """
        option = option_named(name)
        if option.grid_when and getattr(self, option.grid_when[0]) == option.grid_when[1]:
            return option.grid_when[2]
        return option.grid

    def why_idle(self, name: str, task: str) -> str | None:
        """Say why a setting has no effect on this run.

        Parameters
        ----------
        name : str
            A field of `Settings`.
        task : {"localize", "classify"}
            The data set's task.

        Returns
        -------
        str or None
            A sentence without its full stop. None if the run reads the setting.
        """
        option = option_named(name)
        if option.task not in (None, task):
            return f"{name} has no effect on {task}"
        if not self._suits_learner(option):
            return f"{name} has no effect on {self.model}"
        if self.is_fine and name in _OF_LARGE_SEGMENTS:
            return f"{name} has no effect on fine regions"
        if self.sparse and name in _OF_LARGE_SEGMENTS:
            return f"{name} has no effect on sparse labels"
        return None if self.reads(name) else f"{name} has no effect while oi is off"

    def of_stages(self, *stages: str) -> tuple[tuple[str, Any], ...]:
        """Collect the values that some stages of a run read, as a cache key.

        Parameters
        ----------
        *stages : {"split", "items", "features", "model", "labels", "tuning"}
            The stages whose settings are wanted.

        Returns
        -------
        tuple of (str, object)
            Names with their values. Other learners' settings are left out, and so is "oi".
        """
        values = vars(self) | {"kernels": self.base_kernels, "model": self.learner.key}
        return tuple(
            (name, value)
            for name, value in values.items()
            if OPTIONS[name].stage in stages and self._suits_learner(OPTIONS[name])
        )

    def differences(self, other: "Settings") -> dict[str, Any]:
        """Find the values here that other settings don't share.

        Parameters
        ----------
        other : Settings
            Those to compare with.

        Returns
        -------
        dict
            This object's value of each setting that differs, by name.
        """
        return {name: value for name, value in vars(self).items() if value != getattr(other, name)}

    def _suits_learner(self, option: Option) -> bool:
        return option not in _OF_LEARNERS or option in self.learner.reads


OPTIONS: Mapping[str, Option] = {
    each.name: each.metadata["option"]
    for each in sorted(
        fields(Settings), key=lambda each: STAGES.index(each.metadata["option"].stage)
    )
}
"""Every setting's declaration, by the stage that it affects."""
TUNABLE = tuple(name for name, option in OPTIONS.items() if option.grid)
list_settings(Settings, OPTIONS.values())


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
    """The declaration of a setting. An unknown name is refused with the closest known one."""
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

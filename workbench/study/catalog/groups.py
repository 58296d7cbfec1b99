"""The kernels that a data set can have, their groups, and how a selection is read."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from workbench.base.errors import WorkbenchError
from workbench.data.dataset import Dataset, ViewSet
from workbench.learn.columns.kinds import KINDS
from workbench.study.catalog.own_kernels import own_descriptors
from workbench.study.catalog.view_kernels import entries_by_view, specs_of
from workbench.study.settings import OI, entry_of
from workbench.study.view_kinds import PLAIN
from workbench.vision import regional, whole
from workbench.vision.descriptor import Descriptor, KernelSpec

DESCRIPTORS: dict[str, list[Descriptor[Any]]] = {
    "localize": list(regional.DESCRIPTORS),
    "classify": list(whole.DESCRIPTORS),
}

_GROUPS = {
    "app": ("App", "Appearance: what the segment itself looks like."),
    "pi": ("PI", "Pixel interactions: the colours just outside the segment."),
    "ri": ("RI", "Region interactions: the layout around the segment."),
    OI: ("OI", "Object interactions: a CRF over what else is in the picture."),
    "pmk": ("PMK", "Pyramid match: SIFT descriptors matched in ever finer bins."),
    "spk": ("SPK", "Spatial pyramid: SIFT words matched on grids over the image."),
    "spk-rgb": ("SPK-RGB", "Colour words matched on grids over the image."),
    "spk-chi2": ("SPK-χ²", "SIFT words on grids, compared by χ²."),
    "fisher": ("Fisher", "Fisher vectors: how local features differ from the typical ones."),
    "phog": ("PHOG", "Edge directions on grids over the image."),
    "ssim": ("SSIM", "Self-similarity words on grids over the image."),
    "deep": ("Deep", "Features from a frozen pretrained network."),
}


@dataclass(frozen=True)
class Group:
    """Kernels that are switched on and off together, as one toggle of the app.

    Attributes
    ----------
    name : str
        What `kernels=` calls it.
    title : str
        The text on its toggle.
    summary : str
        A sentence on what it measures.
    kernels : tuple of KernelSpec
        Its members, for segments of any size. The group "oi" stands for the CRF, and has none.
    entries : tuple of str
        Their entries in `Settings.kernels`. `members` says which of them the toggle switches on.
    unavailable : str or None
        Why it can't be used here, such as a package that is missing.
    chosen : tuple of str
        For a table's view: the entries that it stands for, under the catalog's `view_kernels`.

    Examples
    --------
    >>> from workbench import Study
    >>> group = Study("scenes").catalog.groups["pi"]
    >>> group.title, [kernel.name for kernel in group.kernels]
    ('PI', ['boundary', 'fine-ring', 'fine-hog'])
    """

    name: str
    title: str
    summary: str
    kernels: tuple[KernelSpec, ...]
    unavailable: str | None = None
    chosen: tuple[str, ...] = ()

    @property
    def entries(self) -> tuple[str, ...]:
        """The entries of `Settings.kernels` that belong to it."""
        return tuple(entry_of(spec.name) for spec in self.kernels) or (self.name,)


class Catalog:
    """The kernels that a data set can have, and their groups.

    Each view of a table is a group, with a plain kernel under its own name and one of each kind,
    such as "genes:linear". Photographs have the kernels of the task's descriptors, and any that
    `add_kernel` has made. `Study.catalog` gives a study's own.

    Parameters
    ----------
    dataset : SceneSet, ImageSet or ViewSet
        The data to be described.
    view_kernels : str, default="plain"
        The setting of that name, which says what a view's name stands for.

    Attributes
    ----------
    groups : dict of str to Group
        The groups by name, in the order of the app's toggles.
    specs : dict of str to KernelSpec
        Each kernel's declaration, by name.
    descriptor_of : dict of str to Descriptor
        The descriptor that computes each kernel's vectors. It is empty for a table.
    task : {"classify", "localize"}
        The data set's task.

    Examples
    --------
    >>> from workbench import Study
    >>> catalog = Study("scenes").catalog
    >>> catalog.select("ri,color")
    ('color', 'surround', 'gist', 'position')
    >>> catalog.shorten(["color", "surround", "gist", "position"])
    ('color', 'ri')
    """

    def __init__(self, dataset: Dataset, view_kernels: str = PLAIN) -> None:
        self.task = dataset.task
        self.descriptor_of: dict[str, Descriptor[Any]] = {}
        self.specs: dict[str, KernelSpec] = {}
        self._chosen: dict[str, tuple[str, ...]] = {}
        if isinstance(dataset, ViewSet):
            self.specs, self._chosen = specs_of(dataset), entries_by_view(dataset, view_kernels)
            return
        for descriptor in descriptors_for(dataset.task):
            for spec in descriptor.kernels:
                self.descriptor_of[spec.name] = descriptor
                self.specs[spec.name] = spec

    @cached_property
    def groups(self) -> dict[str, Group]:
        """The groups by name, in the order of the app's toggles."""
        names = [spec.group for spec in self.specs.values()] + [OI] * (self.task == "localize")
        built_in = {OI, *(spec.group for each in DESCRIPTORS[self.task] for spec in each.kernels)}
        known = [name for name in _GROUPS if name in built_in and self.descriptor_of]
        ordered = [name for name in known if name in names] + names
        return {name: self._group(name, name in known) for name in dict.fromkeys(ordered)}

    def select(
        self, selection: str | Iterable[str], paper: bool = False, fine: bool = False
    ) -> tuple[str, ...]:
        """Find the entries of `Settings.kernels` that some names stand for.

        Parameters
        ----------
        selection : str or iterable of str
            Names of groups and kernels, in a list or separated by commas. Case and surrounding
            spaces matter only where they tell two names apart.
        paper : bool, default=False
            Whether a group stands for only those of its kernels that the paper has.
        fine : bool, default=False
            Whether a group stands for its kernels for fine regions, and not for large segments.

        Returns
        -------
        tuple of str
            Each kernel once, in the catalog's order.

        Raises
        ------
        WorkbenchError
            If a name is unknown, or can be read in two ways.
        """
        groups = self.groups
        order = [name for group in groups.values() for name in group.entries]
        meanings = {name: members(group, paper, fine) for name, group in groups.items()}
        meanings |= {name: (name,) for name in order if name not in groups}
        names = [name for name in meanings if name in groups or name in self.specs]
        chosen: set[str] = set()
        for token in _split(selection, names) if isinstance(selection, str) else selection:
            if token in meanings:
                chosen.update(meanings[token])
            elif token.strip():
                chosen.update(meanings[_closest(token, names, self._on_offer(names))])
        return tuple(name for name in order if name in chosen)

    def shorten(
        self, kernels: Iterable[str], paper: bool = False, fine: bool = False
    ) -> tuple[str, ...]:
        """Name some kernels as briefly as possible. This is the inverse of `select`.

        Parameters
        ----------
        kernels : iterable of str
            Entries of `Settings.kernels`.
        paper : bool, default=False
            Whether a group is whole with only those of its kernels that the paper has.
        fine : bool, default=False
            Whether it is whole with its kernels for fine regions, and not for large segments.

        Returns
        -------
        tuple of str
            Whole groups by their own names, and the other kernels singly.
        """
        chosen = set(kernels)
        tokens: list[str] = []
        for group in self.groups.values():
            meant = members(group, paper, fine)
            whole_group = meant if chosen >= set(meant) else ()
            tokens += [group.name] * bool(whole_group)
            tokens += [name for name in group.entries if name in chosen - set(whole_group)]
        return tuple(tokens)

    def _on_offer(self, names: list[str]) -> str:
        if not self._chosen or len(names) == len(self._chosen):
            return ", ".join(names)
        return f"{', '.join(self._chosen)}. For <view>:<kind>, the kinds are: {', '.join(KINDS)}"

    def _group(self, name: str, known: bool) -> Group:
        kernels = tuple(spec for spec in self.specs.values() if spec.group == name)
        title, summary = _GROUPS[name] if known else (name, kernels[0].summary)
        descriptors = [self.descriptor_of[spec.name] for spec in kernels if self.descriptor_of]
        reasons = (descriptor.unavailable() for descriptor in descriptors)
        reason = next(filter(None, reasons), None)
        return Group(name, title, summary, kernels, reason, self._chosen.get(name, ()))


def descriptors_for(task: str) -> list[Descriptor[Any]]:
    """List the descriptors that can be computed from a task's photographs.

    Parameters
    ----------
    task : {"localize", "classify"}
        Localize describes regions, and classify describes whole images.

    Returns
    -------
    list of Descriptor
        The built-in ones, and then those that `add_kernel` has made.

    Examples
    --------
    >>> from workbench.study.catalog import descriptors_for
    >>> "sift" in [descriptor.name for descriptor in descriptors_for("localize")]
    True
    """
    return [*DESCRIPTORS[task], *own_descriptors(task)]


def members(group: Group, paper: bool = False, fine: bool = False) -> tuple[str, ...]:
    """List the entries of `Settings.kernels` that a group's toggle stands for.

    Parameters
    ----------
    group : Group
        One of a catalog's `groups`.
    paper : bool, default=False
        Whether to keep only the kernels that the paper has, if the group has any of those.
    fine : bool, default=False
        Whether to take the kernels for fine regions, in place of those for large segments.

    Returns
    -------
    tuple of str
        Its kernels' names, or ("oi",) for the CRF.

    Examples
    --------
    >>> from workbench import Study
    >>> from workbench.study.catalog import members
    >>> members(Study("scenes").catalog.groups["app"])
    ('sift', 'ssim', 'color', 'phog')
    """
    if group.chosen:
        return group.chosen
    unsuited = "large" if fine else "fine"
    suited = [spec for spec in group.kernels if spec.segments != unsuited] or list(group.kernels)
    original = [spec for spec in suited if spec.in_paper or not paper]
    return tuple(entry_of(spec.name) for spec in original or suited) or (group.name,)


def _alike(token: str, names: list[str]) -> list[str]:
    return [name for name in names if name.strip().casefold() == token.strip().casefold()]


def _split(text: str, names: list[str]) -> list[str]:
    """A name may hold a comma."""
    tokens = [token for token in text.split(",") if token.strip()]
    if "," not in text or not _alike(text, names):
        return tokens
    if tokens and all(_alike(token, names) for token in tokens):
        raise WorkbenchError(
            f"{text!r} is one view's name, and also a list of others. "
            f"Pass a list: {[text]} or {tokens}."
        )
    return [text]


def _closest(token: str, names: list[str], on_offer: str) -> str:
    found = [token.strip()] if token.strip() in names else _alike(token, names)
    if not found:
        raise WorkbenchError(f"There is no kernel or group {token!r}. Choose from: {on_offer}.")
    if len(found) > 1:
        raise WorkbenchError(
            f"{token!r} could mean {' or '.join(map(repr, found))}, which differ only in case or "
            "spaces. Spell it exactly."
        )
    return found[0]

"""The cues that an ablation switches on and off, and the run that each subset stands for."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations

from workbench.base.errors import WorkbenchError
from workbench.scoring.shapley import Subset
from workbench.study.catalog import Catalog
from workbench.study.design import StudyDesign
from workbench.study.settings import OI, Settings, kernel_of


@dataclass(frozen=True, eq=False)
class Players:
    """The cues of an ablation, each of which stands for one or more kernels, or for the CRF."""

    settings: Settings
    """With every player on."""
    kernels: dict[str, tuple[str, ...]]
    """By player: its entries of `Settings.kernels`."""
    titles: dict[str, str]

    def __len__(self) -> int:
        return len(self.kernels)

    def names(self, subset: Subset) -> tuple[str, ...]:
        """The names of the players in a subset."""
        return tuple(name for place, name in enumerate(self.kernels) if place in subset)

    def settings_of(self, subset: Subset) -> Settings:
        """The settings with the players outside a subset switched off."""
        absent = self.kernels.keys() - self.names(subset)
        off = {kernel for name in absent for kernel in self.kernels[name]}
        return replace(
            self.settings, kernels=tuple(k for k in self.settings.kernels if k not in off)
        )

    def in_order(self, subsets: Iterable[Subset]) -> list[Subset]:
        """Most kernels first. Subsets that differ in OI alone share a model, so they adjoin."""
        crf = {place for place, each in enumerate(self.kernels.values()) if each == (OI,)}
        return sorted(subsets, key=lambda each: (-len(each - crf), sorted(each - crf), -len(each)))


def needs_chosen_kernels(study: StudyDesign, settings: Settings, players: str | list[str]) -> bool:
    """Whether the players are single kernels of views whose kernels are still to be chosen."""
    if "view_kernels" not in settings.auto_tuned or players == "groups":
        return False
    if players == "kernels":
        return True
    named = choose_players(study, settings, players).kernels
    return not named.keys() <= study.catalog.groups.keys()


def choose_players(study: StudyDesign, settings: Settings, players: str | Iterable[str]) -> Players:
    """`players` is "groups" or "kernels", for those that are on, or else names of either."""
    catalog = Catalog(study.dataset, settings.view_kernels)
    family = settings.descriptors == "paper", settings.is_fine
    kernels: dict[str, tuple[str, ...]]
    players = players if isinstance(players, str) else [str(name) for name in players]
    if players == "kernels":
        kernels = {kernel_of(entry): (entry,) for entry in settings.kernels}
    else:
        names = study.shorten(settings) if players == "groups" else players
        names = names.split(",") if isinstance(names, str) else names
        chosen = [each for name in names if (each := catalog.select([name], *family))]
        kernels = {catalog.shorten(each, *family)[0]: each for each in chosen}
    if not kernels:
        raise WorkbenchError("There is nothing to ablate. Switch on at least one kernel.")
    for first, second in combinations(kernels, 2):
        if set(kernels[first]) & set(kernels[second]):
            raise WorkbenchError(f"{first} and {second} overlap, so only one can be a player.")
    on = [*settings.kernels, *(kernel for each in kernels.values() for kernel in each)]
    groups = catalog.groups
    titles = {name: groups[name].title if name in groups else name for name in kernels}
    return Players(study.settings(settings, kernels=on), kernels, titles)

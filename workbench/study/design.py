"""An open data set, with the kernels and the settings that it can have."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from workbench.data import Dataset, ReadOptions, SceneSet, ViewSet, load_dataset
from workbench.data.given_paths import anchored
from workbench.study.catalog import Catalog
from workbench.study.detail import Detail, detail_of
from workbench.study.presets import PRESETS, preset_values
from workbench.study.settings import Settings, option_named, tunable
from workbench.study.view_kinds import PLAIN, tidied_view_kinds
from workbench.vision.segments import FINE

_open_datasets: WeakValueDictionary[tuple[object, ...], Dataset] = WeakValueDictionary()


class StudyDesign:
    """All of a `Study` but its `run`: what the pipeline and its results know of their study.

    The parameters and the attributes are those of `Study`.
    """

    def __init__(self, data: str | Path | Dataset, options: ReadOptions | None = None) -> None:
        self.options = options or ReadOptions()
        self.origin = str(data) if isinstance(data, str | Path) else None
        """The name or path that opens this data set again; None for one made in memory."""
        dataset = load_dataset(data, self.options) if isinstance(data, str | Path) else data
        if isinstance(data, str | Path) and dataset.path:
            self.options = anchored(self.options, dataset.path)
        self.inputs = (dataset.path,) if dataset.path else ()
        """What it reads from the disk, and no output may replace."""
        identity = dataset.fingerprint, dataset.name, self._sources_of(dataset)
        self.dataset = _open_datasets.setdefault(identity, dataset)
        self.task = self.dataset.task

    @property
    def catalog(self) -> Catalog:
        """The kernels that this data set can have, with any that `add_kernel` has made so far."""
        return Catalog(self.dataset)

    def settings(
        self, base: Settings | None = None, *, preset: str | None = None, **changes: Any
    ) -> Settings:
        """Make the settings that suit this data set, with some values changed. Nothing is trained.

        For scenes, the first call looks at a few training photographs to choose the `segmenter`.
        Without a `base`, asking for the group `deep` may bring a finer one. With a `base`, other
        kernels never change it.

        Parameters
        ----------
        base : Settings, optional
            The settings to start from.
        preset : {"default", "paper"}, optional
            The preset to start from, which is "default" if there is no `base` either. With both,
            what was changed in `base` from its own preset is changed in this one.
        **changes
            Fields of `Settings`. `kernels` takes names of groups and kernels, in a list or
            separated by commas. A setting that is given a value is dropped from `auto_tune`. A
            change to or from a fine `segmenter` brings the kernels and defaults that suit it.

        Returns
        -------
        Settings
            Every value is checked, and each group of kernels is replaced by its members.

        Raises
        ------
        WorkbenchError
            If a setting, a preset or a kernel is unknown, or a value is out of range.
        """
        for name in changes:
            option_named(name)
        if isinstance(changes.get("kernels"), Iterator):  # it is read twice
            changes["kernels"] = list(changes["kernels"])
        segmenter = changes.get("segmenter")
        if base is None:
            seed = option_named("seed").checked(changes.get("seed", 0))
            preset = "default" if preset is None else preset
            values = self._start(preset, seed, changes)
        else:
            base = base if preset is None else self._moved(base, preset)
            values = vars(base) | self._going_with(base, segmenter)
        values = values | changes | self._left_to_tune(values, changes)
        family = values.get("descriptors") == "paper", values.get("segmenter") in FINE
        kinds = tidied_view_kinds(values.get("view_kernels", PLAIN))
        if base is not None and "kernels" not in changes and self._are_of_views(base):
            values["kernels"] = self.shorten(base)  # whole views follow `view_kernels`
        values["kernels"] = Catalog(self.dataset, kinds).select(values["kernels"], *family)
        return Settings(**values)

    def nearest_preset(self, settings: Settings) -> tuple[str, dict[str, Any]]:
        """Find the fewest arguments from which `Study.settings` makes some settings.

        Parameters
        ----------
        settings : Settings
            Those to make again.

        Returns
        -------
        preset : {"default", "paper"}
            The preset from which they differ least.
        changes : dict
            The values that differ from it, by name.
        """
        by_preset = {each: self._changes_from(each, settings) for each in PRESETS}
        preset = min(PRESETS, key=lambda each: len(by_preset[each]))
        changes = by_preset[preset]
        if self.settings(preset=preset, **changes).auto_tune != settings.auto_tune:
            changes["auto_tune"] = settings.auto_tune
        return preset, changes

    def shorten(self, settings: Settings) -> tuple[str, ...]:
        """Name the kernels in use as briefly as possible.

        Parameters
        ----------
        settings : Settings
            Their `kernels` list each kernel singly.

        Returns
        -------
        tuple of str
            The same kernels, with each whole group under its own name, such as ("app", "pi").
        """
        family = settings.descriptors == "paper", settings.is_fine
        return Catalog(self.dataset, settings.view_kernels).shorten(settings.kernels, *family)

    def untuned(self, settings: Settings, chosen: Iterable[str]) -> Settings:
        """Hand values that a run chose back to `auto_tune`, to be chosen again on other items.

        Parameters
        ----------
        settings : Settings
            Those of a result.
        chosen : iterable of str
            The names of the settings that it chose.

        Returns
        -------
        Settings
            As they were before that run.
        """
        return self.settings(settings, auto_tune=[*settings.auto_tuned, *chosen])

    def _are_of_views(self, settings: Settings) -> bool:
        is_table = isinstance(self.dataset, ViewSet)
        return is_table and self.catalog.specs.keys() >= set(settings.base_kernels)

    def _start(self, preset: str, seed: int, given: dict[str, Any]) -> dict[str, Any]:
        """A preset's values. The training side decides `segmenter` and `sparse`, unless given."""
        dataset = self.dataset
        if preset != "default" or not isinstance(dataset, SceneSet):
            return preset_values(dataset, preset)
        detail = self._detail(dataset, seed, not given.get("segmenter"))
        with_network = not given.get("segmenter") and self._frees_the_network(given.get("kernels"))
        segmenter = given.get("segmenter") or detail.segmenter(with_network)
        needs_masks = given.get("smoothing") or not given.get("compress", True)
        is_sparse = detail.is_sparse and not needs_masks
        sparse = option_named("sparse").checked(given.get("sparse", is_sparse))
        values = preset_values(dataset, preset, segmenter in FINE, detail.has_instances, sparse)
        return values | {"segmenter": segmenter}

    def _detail(self, dataset: SceneSet, seed: int, with_segments: bool) -> Detail:
        return detail_of(dataset, seed, with_segments)

    def _frees_the_network(self, kernels: Any) -> bool:
        """Whether `deep` is asked for, and no kernel by a name that ties it to large segments."""
        if kernels is None or self.dataset.format == "built-in":  # those keep to their lessons
            return False
        specs = self.catalog.specs
        meant = [specs[name] for name in self.catalog.select(kernels, fine=True) if name in specs]
        is_tied = any(spec.segments == "large" for spec in meant)
        return not is_tied and any(spec.name == "fine-deep" for spec in meant)

    def _changes_from(self, preset: str, settings: Settings) -> dict[str, Any]:
        """The seed and the kind of items decide other defaults, which then needn't be named."""
        plain, deciding = self.settings(preset=preset, seed=settings.seed), ("segmenter", "sparse")
        usual, given = ({name: vars(s)[name] for name in deciding} for s in (plain, settings))
        start = self.settings(preset=preset, seed=settings.seed, **given)
        kernels = self.settings(start, view_kernels=settings.view_kernels).kernels
        start = replace(start, kernels=kernels)
        return settings.differences(replace(start, seed=Settings.seed, **usual))

    def _going_with(self, base: Settings, segmenter: str | None) -> dict[str, Any]:
        """The other segmenter's kernels, and its defaults for what `base` left at its own."""
        if segmenter is None or (segmenter in FINE) == base.is_fine:
            return {}
        old, new = (self.settings(seed=base.seed, segmenter=s) for s in (base.segmenter, segmenter))
        given = base.differences(old)
        defaults = {name: each for name, each in new.differences(old).items() if name not in given}
        return defaults | {"kernels": self.shorten(base)}

    def _left_to_tune(self, values: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
        """A value wins over `auto_tune`, whose settings wait at a preset's values.

        So one that holds any other was given too, through `dataclasses.replace`.
        """
        asked = tunable((values | changes).get("auto_tune"))
        names, reset = [name for name in asked if name not in changes], {}
        for name in tuple(names):
            default = getattr(Settings, name)
            fine = values.get("segmenter") in FINE
            usual = [preset_values(self.dataset, each, fine).get(name, default) for each in PRESETS]
            if values.get(name, default) in (*usual, default):
                continue
            if "auto_tune" in changes:
                reset[name] = usual[0]
            else:
                names.remove(name)
        return reset | {"auto_tune": ",".join(names)}

    def _moved(self, settings: Settings, preset: str) -> Settings:
        own, changes = self.nearest_preset(settings)
        if own == preset:
            return settings
        if "kernels" in changes:  # a group stands for other kernels in another preset
            changes["kernels"] = self.shorten(settings)
        tuned, before = set(settings.auto_tuned), set(self.settings(preset=own).auto_tuned)
        after = set(self.settings(preset=preset).auto_tuned)
        changes["auto_tune"] = (tuned - before) | (after - (before - tuned))
        return self.settings(preset=preset, **changes)

    def _sources_of(self, dataset: Dataset) -> object:
        """Equal data sets share an object only if it reads the same files: a copy may be edited."""
        if isinstance(dataset, ViewSet):  # no fingerprint tells a chosen similarity from a guess
            return tuple((view.is_guessed, type(view.values)) for view in dataset.views.values())
        if dataset.format == "built-in":
            return None
        return id(dataset) if self.origin is None else (Path(self.origin).absolute(), self.options)

    def __repr__(self) -> str:
        return f"<Study of {self.dataset.name}: {self.task}, {len(self.dataset):,} items>"

"""The option `rename`, and names for numbered classes, applied to a data set of any layout."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from workbench.base.errors import WorkbenchError
from workbench.data.class_lists import given_class_lists, reserved_label
from workbench.data.dataset import (
    BACKGROUND,
    VOID,
    CocoIds,
    Dataset,
    GivenSplit,
    ImageSet,
    Scene,
    SceneSet,
    Truth,
    ViewSet,
)
from workbench.data.fingerprints import HashedContent
from workbench.data.masks import relabel
from workbench.data.names import some
from workbench.data.reading import Reading
from workbench.data.truths import connected_objects
from workbench.data.view_forms import view_of_rows


def renamed(reading: Reading, dataset: Dataset, root: Path) -> Dataset:
    """A data set with the classes that the options ask for."""
    found = reading.found
    keys = {name: label for label, name in enumerate(dataset.classes)}
    if isinstance(dataset, SceneSet) and dataset.has_background:
        keys.setdefault("background", BACKGROUND)
    # Users may also name a class by its value in the masks.
    aliases = {value: key for value, (key, _) in found.mask_values.items()}
    given = _listed_names(reading, dataset.classes, root) | dict(reading.options.rename)
    names = {key if key in keys else aliases.get(key, key): name for key, name in given.items()}
    if unknown := [key for key in names if key not in keys]:
        reading.problem(
            "--rename",
            f"{dataset.name} has no class {some(unknown)}, but {some(dataset.classes, 20)}.",
        )
    classes: dict[str, int] = {}
    labels = {BACKGROUND: BACKGROUND}
    for key, old in keys.items():
        name = names.get(key, key)
        reserved = reserved_label(name) if key in names or old < 0 else None
        if reserved is None or (reserved == BACKGROUND and dataset.task == "classify"):
            labels[old] = classes.setdefault(name, len(classes))
        else:
            labels[old], name = reserved, "void" if reserved == VOID else "background"
        if old >= 0 or not found.mask_values:  # masks have an entry for each value instead
            found.new_names[key] = name
    if not names:
        return dataset
    if not classes:
        reading.problem("--rename", "leaves no class. Give at least one an ordinary name.")
    edited = {name: _classes_among(old, labels) for name, old in dataset.edited.items()}
    dataset = replace(dataset, classes=tuple(classes), edited=edited)
    if isinstance(dataset, SceneSet):
        return _relabelled_scenes(dataset, labels)
    return _relabelled_items(dataset, labels)


def _listed_names(reading: Reading, classes: Sequence[str], root: Path) -> dict[str, str]:
    """The option `classes`, for a layout that has no class list but may have numbered classes."""
    if reading.options.classes is None or reading.found.has_class_list:
        return {}
    for listed in given_class_lists(reading, root)[:1]:
        for start in (0, 1) if listed.is_positional else (0,):
            names = {str(code + start): name for code, name in listed.names.items()}
            if names.keys() >= set(classes):
                return {key: names[key] for key in classes}
        if not set(classes) <= set(listed.names.values()):
            raise WorkbenchError(
                f"--classes names classes that are numbered from 0 or 1, but these are "
                f"{some(classes)}. Use --rename, as in --rename {classes[0]}=NAME."
            )
    return {}


def _relabelled_scenes(dataset: SceneSet, labels: Mapping[int, int]) -> SceneSet:
    if all(old == new for old, new in labels.items()):
        return dataset
    first = {new: old for old, new in reversed(list(labels.items()))}

    def scene(old: Scene) -> Scene:
        ids = old.coco_ids if labels[BACKGROUND] < 0 else None
        kept = ids and tuple(ids.categories[first[new]] for new in range(len(dataset.classes)))
        own = CocoIds(ids.image, kept) if ids and kept else None
        return replace(relabelled_scene(old, labels), coco_ids=own)

    sources = [old for old, new in labels.items() if new == BACKGROUND]
    has_background = any(old >= 0 or dataset.has_background for old in sources)
    return replace(dataset, photos=tuple(map(scene, dataset.photos)), has_background=has_background)


def relabelled_scene(old: Scene, labels: Mapping[int, int]) -> Scene:
    """A scene in which each class, and BACKGROUND, has the label that is given for it."""
    shown = None if old.present is None or labels[BACKGROUND] >= 0 else old.present
    return replace(
        old,
        fingerprint=HashedContent(old.fingerprint, repr(labels)).fingerprint,
        truth=partial(_relabelled_truth, old.truth, dict(labels)),
        present=shown and _classes_among(shown, labels),
    ).with_pixel_fingerprint(old.pixel_fingerprint)


def _classes_among(old: Sequence[int], labels: Mapping[int, int]) -> tuple[int, ...]:
    return tuple(sorted({labels[each] for each in old if labels[each] >= 0}))


def _relabelled_truth(read: Callable[[], Truth], labels: dict[int, int]) -> Truth:
    truth = read()
    objects = [replace(each, label=labels[each.label]) for each in truth.objects]
    if labels[BACKGROUND] >= 0:
        objects += connected_objects(np.where(truth.labels == BACKGROUND, labels[BACKGROUND], VOID))
    kept = tuple(each for each in objects if each.label >= 0)
    return replace(truth, labels=relabel(truth.labels, labels, VOID), objects=kept)


def _relabelled_items(dataset: ImageSet | ViewSet, labels: Mapping[int, int]) -> Dataset:
    """Items whose class has become void are left out."""
    new = np.array([labels[label] for label in dataset.labels.tolist()], np.int64)
    rows, places = np.flatnonzero(new >= 0), np.cumsum(new >= 0) - 1
    split = dataset.given_split
    sides = [places[side[new[side] >= 0]] for side in vars(split).values()] if split else []
    dataset = replace(
        dataset,
        labels=new[rows],
        groups=dataset.groups[rows],
        photos=tuple(dataset.photos[row] for row in rows) if dataset.photos else (),
        given_split=GivenSplit(*sides) if split else None,
    )
    if isinstance(dataset, ImageSet):
        return dataset
    views = {name: view_of_rows(view, rows.tolist()) for name, view in dataset.views.items()}
    return replace(dataset, views=views, item_names=tuple(dataset.item_names[row] for row in rows))

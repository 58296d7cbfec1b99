"""Scenes and tables whose right reading is known, to be written in any layout."""

import re
import shlex

import numpy as np
import pandas as pd
from typer.main import get_command

from tests.data.files import picture, save
from workbench.cli import cli
from workbench.data.typed_options import given_read_options

COUNT = 6
ANIMALS = ("cat", "dog", "hen")
COLOURS = np.array([(0, 0, 0), (250, 50, 83), (42, 125, 209), (61, 245, 61)], np.uint8)


def mask(number):
    """Each number's block is at a place of its own, so a mask can be told from any other."""
    values = np.zeros((30, 40), np.uint8)
    values[4:14, 2 + number : 12 + number] = 1 + number % 3
    return values


def write_pairs(folder, photos, masks, paint=mask, count=COUNT):
    """In the patterns, {n} is the number, {side} is train or test, and {k} counts within a side."""
    for n in range(count):
        fields = {
            "n": n,
            "side": "train" if n < 4 else "test",
            "k": n % 4,
            "word": "uvwxyz"[n % 6] * 3,
        }
        if photos:
            save(folder / photos.format(**fields), picture(n))
        save(folder / masks.format(**fields), paint(n))
    return folder


def numbers_of(dataset):
    """Each scene's number, as its photograph shows it and as its truth does."""
    pictures = np.array([picture(n).mean(axis=2) for n in range(12)])
    found = []
    for scene in dataset.photos:
        shown = np.abs(pictures - scene.read().mean(axis=2)).mean(axis=(1, 2)).argmin()
        found.append((int(shown), round(scene.truth().objects[0].box[0]) - 2))
    return found


def names_of(dataset):
    """The class of each scene's object, by the scene's number."""
    labels = (dataset.classes[scene.truth().objects[0].label] for scene in dataset.photos)
    return [name for _, name in sorted(zip(numbers_of(dataset), labels, strict=True))]


ROWS = 24
IDS = [f"s{n}" for n in range(1, ROWS + 1)]
LABELS = np.repeat(ANIMALS, ROWS // 3)
VALUES = np.random.default_rng(0).normal(size=(ROWS, 5)).round(5)
KERNEL = (VALUES @ VALUES.T).round(5)
SHUFFLED = np.random.default_rng(1).permutation(ROWS)


def frame(ids=IDS, key="sample_id", **columns):
    return pd.DataFrame({key: ids, **columns}).set_index(key)


def features(ids=IDS, key="sample_id"):
    return frame(ids, key, **dict(zip("abcde", VALUES.T, strict=True)))


def assert_reads_rightly(dataset, values=VALUES, labels=LABELS):
    (view,) = dataset.views.values()
    np.testing.assert_allclose(view.values, values)
    assert [dataset.classes[label] for label in dataset.labels] == list(map(str, labels))


def options_of(typed):
    """What a command makes of some flags, as a shell hands them over."""
    context = (
        get_command(cli).commands["inspect"].make_context("inspect", ["x", *shlex.split(typed)])
    )
    return given_read_options(context.params)


def advised(message):
    """The flags on each line of a refusal."""
    return re.findall(r"^  .*?: (--.*)$", message, re.MULTILINE)

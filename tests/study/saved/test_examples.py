"""Runs that earlier releases saved still predict as they did then."""

from pathlib import Path

import numpy as np
import pytest

from workbench import load_run
from workbench.study.saved.records import FORMAT

EXAMPLES = Path(__file__).parents[2] / "examples"

pytestmark = pytest.mark.parametrize("number", range(1, FORMAT + 1))


def test_scenes(number):
    folder = EXAMPLES / f"format-{number}" / "scenes"
    labels = load_run(folder).predict(folder / "new.png").labels
    # Another processor's rounding may move a superpixel.
    assert np.mean(labels == np.load(folder / "expected.npz")["labels"]) > 0.98


def test_table(number):
    folder = EXAMPLES / f"format-{number}" / "table"
    expected = dict(np.load(folder / "expected.npz"))
    assert np.allclose(
        load_run(folder).predict_proba(expected), expected["probabilities"], atol=1e-4
    )

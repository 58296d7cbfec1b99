"""Runs and a sweep that the release wrote can be used without training again."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.release.recorded import recorded
from workbench import Study, load_dataset, load_run, read_sweep, run_sweep, save_run, write_outputs
from workbench.persistence.saved.storage import run_key
from workbench.study.sweeps import Run

FOLDERS = Path(__file__).parent / "folders"
EXPECTED = recorded("folders")


@pytest.mark.parametrize("name", EXPECTED)
def test_a_saved_run_predicts_as_it_did_and_can_be_saved_again(name, tmp_path):
    expected, views = EXPECTED[name], load_dataset("digits").views
    rows = {view: views[view].values[expected["items"]] for view in ("pixels", "rows")}
    old = load_run(FOLDERS / name)
    for run in old, load_run(save_run(old, tmp_path / "again")):
        assert run.warnings == []
        np.testing.assert_allclose(run.predict_proba(rows), expected["probabilities"], atol=1e-4)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_saved_run_reopens_with_its_scores(name):
    run = load_run(FOLDERS / name)
    result = run.reopen()
    assert result.saved is run
    today = {metric: result.metrics[metric] for metric in EXPECTED[name]["metrics"]}
    assert today == pytest.approx(EXPECTED[name]["metrics"], abs=0.002)


def test_the_outputs_of_the_same_run_leave_its_saved_model_in_place(tmp_path):
    folder = Path(shutil.copytree(FOLDERS / "margin", tmp_path / "margin"))
    old = load_run(folder)
    result = Study("digits").run(old.settings)
    later = {name: each for name, each in result.metrics.items() if name not in old.metrics}
    assert "f1" in later
    assert run_key(replace(old, metrics=old.metrics | later)) == run_key(old)
    write_outputs(old.reopen(), folder)
    assert load_run(folder).metrics == old.metrics


def test_a_sweep_resumes_without_training(tmp_path):
    out = Path(shutil.copytree(FOLDERS / "sweep", tmp_path / "sweep"))
    released = pd.read_csv(out / "sweep.csv")
    table = run_sweep(FOLDERS / "sweep.yaml", out)
    # A run that was made again would not take the same time to the last digit.
    kept = ["kernels", "model", "accuracy", "seconds"]
    pd.testing.assert_frame_equal(table[kept], released[kept], check_dtype=False, rtol=1e-9)
    assert set(released) <= set(table)


def test_a_row_of_a_sweep_makes_its_run_again():
    row = read_sweep(FOLDERS / "sweep").iloc[-1]
    run = Run.from_json(row["run"])
    result = run.check(Study(run.origin, run.options)).run(run.settings)
    assert result.metrics["accuracy"] == pytest.approx(row["accuracy"], abs=0.002)

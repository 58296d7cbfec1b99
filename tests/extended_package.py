"""What must hold of a package with the examples of docs/extending.md in it.

`test_extending.py` runs this file beside such a copy. It is not collected with the other tests.
"""

import json
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.datasets import dump_svmlight_file
from sklearn.metrics import cohen_kappa_score

import workbench
from workbench import (
    State,
    Study,
    WorkbenchError,
    ablate,
    compare,
    document_of,
    explain,
    load_run,
    read_sweep,
    run_sweep,
    score_intervals,
    tune,
)
from workbench.cache import MEMORY
from workbench.experiments.sweeps.table import metrics_of
from workbench.scoring.bootstrap import image_weights, resample
from workbench.study.catalog import groups
from workbench.ui.scores import Scores
from workbench.ui.sidebar import KernelToggles, LearnerForm

COLOURS = {"red": (200, 40, 40), "green": (40, 200, 40), "blue": (40, 40, 200)}
LABELS = np.arange(60) % 3
VIEWS = {
    name: np.random.default_rng(width).normal(size=(60, width)) + LABELS[:, None]
    for name, width in (("shape", 2), ("size", 3))
}


@pytest.fixture(scope="module", autouse=True)
def data():
    """The page's folders `pictures` and `views`, in the working folder."""
    assert Path(workbench.__file__).parents[1].samefile("."), "this isn't the copy"
    rng = np.random.default_rng(0)
    for name, colour in COLOURS.items():
        Path("pictures", name).mkdir(parents=True)
        for number in range(7):
            pixels = (colour + rng.integers(-30, 30, (32, 32, 3))).astype(np.uint8)
            Image.fromarray(pixels).save(f"pictures/{name}/{number}.png")
    Path("views").mkdir()
    for name, values in VIEWS.items():
        dump_svmlight_file(values, LABELS, f"views/{name}.svm")


@pytest.fixture
def command(run_command):
    def run(line):
        status, output, errors = run_command(*shlex.split(line))
        assert not status, errors
        return output

    return run


def metrics_in(folder):
    return json.loads(Path(folder, "metrics.json").read_text("utf-8"))


def markup(view, data, **settings):
    state = State(data, **settings)
    shown = view(state)
    state.wait()
    return shown.pane.content["html"]


def kappa_of(predictions, weights=None):
    return cohen_kappa_score(predictions["label"], predictions["predicted"], sample_weight=weights)


def test_the_kernel_is_run_saved_and_offered(command):
    command("classify pictures --kernels tint --out runs/tint")
    assert metrics_in("runs/tint")["settings"]["kernels"] == ["tint"]
    assert metrics_in("runs/tint")["accuracy"] == 1
    plain = [np.full((32, 32, 3), colour, np.uint8) for colour in COLOURS.values()]
    assert list(load_run("runs/tint").predict(plain)["predicted"]) == list(COLOURS)
    toggles = markup(KernelToggles, "pictures", kernels="tint")
    assert 'name="tint"' in toggles
    assert "mean colour" in toggles
    assert "tint" not in Study("pictures").settings().kernels


def test_the_kernel_is_cached_on_disk_under_its_version(monkeypatch):
    tint = Study("pictures").catalog.descriptor_of["tint"]

    def images_described(version):
        seen = []

        def describe(*given):
            seen.append(given)
            return tint.describe(*given)

        watched = replace(tint, describe=describe, version=version)
        monkeypatch.setitem(groups.DESCRIPTORS, "classify", [watched])
        MEMORY.clear()
        Study("pictures").run(kernels="tint")
        return len(seen)

    Study("pictures").run(kernels="tint")
    assert [images_described(version) for version in ("1", "2", "2")] == [0, 21, 0]


def test_the_learner_has_flags_and_is_saved(command):
    command("classify views --model ridge-vote --ridge-penalty 0.1 --out runs/ridge")
    result = Study("views").run(model="ridge-vote", ridge_penalty=0.1)
    assert metrics_in("runs/ridge")["settings"]["ridge_penalty"] == 0.1
    assert metrics_in("runs/ridge")["accuracy"] == result.metrics["accuracy"] > 0.6
    saved, rows = load_run("runs/ridge"), result.samples.split.test
    assert saved.settings == result.settings
    found = saved.predict_proba({name: values[rows] for name, values in VIEWS.items()})
    np.testing.assert_allclose(found, result.probabilities, atol=1e-3)


def test_the_learner_is_cached_under_the_settings_that_it_reads():
    study = Study("views")
    model = study.run(model="ridge-vote").model
    assert study.run(model="ridge-vote", C=0.5).model is model
    stiffer = study.run(model="ridge-vote", ridge_penalty=100).model
    assert np.linalg.norm(stiffer.voters) < np.linalg.norm(model.voters)
    assert study.run(model="svm", ridge_penalty=100).model is study.run(model="svm").model


def test_the_learner_has_controls_tuning_and_explanations():
    own, other = (markup(LearnerForm, "views", model=name) for name in ("ridge-vote", "svm"))
    assert "Kernel ridge vote" in other
    assert 'name="ridge_penalty"' in own
    assert 'name="ridge_penalty"' not in other
    study = Study("views")
    tuned = tune(study, study.settings(model="ridge-vote"), ["ridge_penalty"])
    assert sorted(tuned.table["ridge_penalty"]) == [0.1, 1, 10]
    why = explain(study.run(model="ridge-vote"), 59)
    np.testing.assert_allclose(why.distances.sum(axis=1), why.neighbours["distance"], atol=1e-4)


def test_the_reader_reads_its_layout_and_is_named(command, tmp_path):
    dataset = Study("views").dataset
    assert dataset.classes == ("0", "1", "2")
    np.testing.assert_array_equal(dataset.labels, LABELS)
    for name, values in VIEWS.items():
        np.testing.assert_allclose(dataset.views[name].values, values, rtol=1e-5)
    assert "libsvm" in command("inspect views")
    assert 'name="shape"' in markup(KernelToggles, "views")
    with pytest.raises(WorkbenchError, match=r"These are read: .*LIBSVM files"):
        Study(tmp_path)
    (tmp_path / "words.svm").write_text("no numbers here")
    with pytest.raises(WorkbenchError, match="not in LIBSVM's format"):
        Study(tmp_path)


def test_the_score_is_printed_written_saved_and_shown(command):
    printed = command("classify views --out runs/views")
    kappa = kappa_of(pd.read_csv("runs/views/predictions.csv"))
    assert 0 < kappa < 1
    assert ["kappa", f"{kappa:.3f}"] in [line.split() for line in printed.splitlines()]
    assert metrics_in("runs/views")["kappa"] == pytest.approx(kappa)
    assert load_run("runs/views").metrics["kappa"] == pytest.approx(kappa)
    tiles = markup(Scores, "views")
    assert all(text in tiles for text in ("Kappa", "from chance", f">{100 * kappa:.1f}<"))


def test_the_score_has_intervals_comparisons_ablations_and_reports():
    study = Study("views")
    result, alone = study.run(), study.run(kernels="shape")
    predictions = result.predictions()
    weights = np.hstack(list(image_weights(len(predictions), 5, 0, 5))).T
    expected = [kappa_of(predictions, each) for each in weights]
    np.testing.assert_allclose(resample(result.scorecard, 5).overall["kappa"], expected)
    score, low, high = score_intervals(result).loc["kappa"]
    assert low < score < high

    gain, ablation = expected[0] - kappa_of(alone.predictions()), ablate(study)
    assert compare(alone, result).scores().loc["kappa", "change"] == pytest.approx(gain)
    assert ablation.importance("kappa").loc["size", "leave_one_out"] == pytest.approx(gain)
    for subject in (result, compare(alone, result), ablation):
        assert any("kappa" in part.table.to_csv() for part in document_of(subject, "kappa").parts)


def test_a_sweep_has_the_reader_the_learner_and_the_score():
    plan = "{data: views, models: ridge-vote, settings: {ridge_penalty: [1, 9]}}"
    Path("sweep.yaml").write_text(plan)
    run_sweep("sweep.yaml", "runs/sweep")
    table, study = read_sweep("runs/sweep"), Study("views")
    assert "kappa" in metrics_of(table)
    runs = (study.run(model="ridge-vote", ridge_penalty=penalty) for penalty in (1, 9))
    assert list(table["kappa"]) == pytest.approx([kappa_of(run.predictions()) for run in runs])

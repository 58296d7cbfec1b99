"""A score says when its truth is strokes or was edited, wherever it goes."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from workbench import (
    State,
    Study,
    WorkbenchError,
    ablate,
    compare,
    cross_validate,
    document_of,
    load_run,
    run_sweep,
    save_run,
    write_outputs,
)
from workbench.data import load_dataset, split_dataset
from workbench.data.dataset import VOID, Truth
from workbench.data.strokes import are_strokes
from workbench.data.truths import connected_objects
from workbench.persistence.projects import open_project
from workbench.study.samples.folds import deal
from workbench.ui.scores import Scores

EDITED = "with edited labels (2 training, 1 test)"


@pytest.fixture
def mended(table):
    project, split = open_project(table, "mended"), split_dataset(load_dataset(table))
    for item in (*split.train[:2], split.test[0]):
        project.relabel(item, 1 - project.source.labels[item])
    return str(project.folder)


@pytest.fixture(scope="module")
def scenes():
    whole = load_dataset("scenes")
    return replace(whole, photos=whole.photos[:6], given_split=None)


def keeping(scenes, name, choose):
    def scene(old):
        labels = old.truth().labels
        labels = np.where(choose(labels), labels, np.int16(VOID))
        truth = Truth(labels, tuple(connected_objects(labels)))
        made = replace(old, fingerprint=name + old.fingerprint, truth=lambda: truth, present=None)
        return made.with_pixel_fingerprint(old.pixel_fingerprint)

    return replace(scenes, photos=tuple(map(scene, scenes.photos)))


def stripes(labels):
    return np.indices(labels.shape).sum(axis=0) % 60 < 10


def test_edits_are_counted_in_the_terminal_the_files_and_the_saved_run(mended, run_command):
    status, printed, _ = run_command("classify", mended, "--model", "average", "--out", "run")
    assert (status, EDITED in printed) == (0, True)
    assert json.loads(Path("run/metrics.json").read_text())["caveats"] == [EDITED]
    saved = load_run("run")
    assert saved.caveats == saved.reopen().caveats == [EDITED]


def test_edits_are_counted_in_every_experiment(mended, table):
    study = Study(mended)
    result = study.run(model="average")
    folds = cross_validate(study, model="average", cv="2")
    for subject in (result, compare(result, result), ablate(study, model="average"), folds):
        document = document_of(subject)
        caveat = "with edited labels (3, in" if subject is folds else EDITED
        assert caveat in repr(subject)
        assert caveat in " ".join(document.summary)
        assert caveat in document.tables()["classes.csv"]
    plain = Study(table).run(model="average")
    assert plain.caveats == []
    assert "caveats" not in (save_run(plain, "plain") / "run.json").read_text()
    assert cross_validate(Study(table), model="average", cv="2").folds.pairs[0][1].tolist() == (
        folds.folds.pairs[0][1].tolist()
    )
    with pytest.raises(WorkbenchError, match="labels of rows differ"):
        compare(plain, result)


def test_a_sweep_and_the_tiles_have_them(mended, table):
    Path("sweep.yaml").write_text(json.dumps({"data": [mended, str(table)], "models": "average"}))
    run_sweep("sweep.yaml", "swept")
    assert pd.read_csv("swept/sweep.csv")["caveats"].fillna("").tolist() == [EDITED, ""]
    state = State(mended, model="average")
    tiles = Scores(state)
    state.wait()
    assert EDITED in str(tiles.pane.content)
    state.close()


def test_strokes_have_no_scores_of_objects(scenes):
    study = Study(keeping(scenes, "stripes", stripes))
    result = study.run(kernels="pi", model="average")
    assert result.caveats == ["on the strokes only"]
    assert list(result.metrics) == [
        name for name in result.metrics if name.endswith(("accuracy", "miou", "dice"))
    ]
    write_outputs(result, "out")
    written = json.loads(Path("out/metrics.json").read_text())
    assert written["intervals"].keys() == result.metrics.keys()
    comparison = compare(result, study.run(result.settings, balance=0.0))
    assert comparison.scores().index.tolist() == list(result.metrics)
    assert comparison.objects().empty
    for subject in (result, comparison, ablate(study, result.settings)):
        assert "on the strokes only" in document_of(subject).report().html()


def test_outlined_objects_among_unlabelled_pixels_are_not_strokes(scenes):
    outlined = keeping(scenes, "objects", lambda labels: labels >= 5)
    assert not are_strokes(outlined.photos)
    result = Study(outlined).run(kernels="pi", model="average")
    assert "ap" in result.metrics
    assert result.caveats[0].startswith("on the labelled ")


def test_the_command_lists_doubts(mended, run_command):
    status, printed, stages = run_command("doubts", mended, "--model", "average", "--out", "out")
    listed = pd.read_csv("out/doubts.csv")
    assert (status, f"doubts {len(listed)} labels" in printed) == (0, True)
    assert set(load_dataset(mended).edited) <= set(listed["item"].astype(str))
    assert (set(listed["caveats"]), EDITED in printed) == ({EDITED}, True)
    assert stages.splitlines() == [f"Model {number} of 6..." for number in range(1, 7)]


def test_tuning_has_them_and_edits_move_nothing_between_its_folds(
    mended, table, masked, run_command
):
    _, printed, _ = run_command("classify", mended, "--tune", "C")
    assert "with edited labels (2, in training and in test)" in printed
    project = open_project(masked, "repainted")
    for photo in (0, 2):
        project.fill(photo, project.add_class(f"new {photo}"), project.labels(photo) == 1)
    for before, after in ((table, mended), (masked, "repainted")):
        items = np.arange(len(load_dataset(before)))
        for seed in range(3):
            folds = (deal(load_dataset(each), items, seed) for each in (before, after))
            np.testing.assert_array_equal(*folds)

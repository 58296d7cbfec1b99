"""Ranking a view's columns."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.utils.class_weight import compute_sample_weight

import workbench
from workbench import Study, WorkbenchError, dataset_from_arrays, feature_importance
from workbench.persistence.saved import run_of
from workbench.ui.validate import ValidatePage


@pytest.fixture(scope="module")
def study():
    rng = np.random.default_rng(0)
    y = (np.arange(300) % 3 == 0).astype(int)
    genes = pd.DataFrame(rng.normal(size=(300, 40))).add_prefix("gene")
    genes[["gene7", "gene31"]] += 1.3 * y[:, None]
    clinic = pd.DataFrame({"age": rng.normal(size=300)})
    clinic["smokes"] = np.where(rng.random(300) < 0.15 + 0.6 * y, "yes", "no")
    words = rng.poisson(0.1 + np.outer(y, np.arange(30) == 4))
    return Study(
        dataset_from_arrays({"genes": genes, "clinic": clinic, "words": csr_array(words)}, y)
    )


@pytest.mark.parametrize(
    "changes", [{}, {"compress": True}, {"view_kernels": "plain"}, {"model": "mklmnn"}]
)
def test_the_planted_columns_come_first_under_their_own_names(study, changes):
    table = feature_importance(study.run(**changes))
    assert set(table.loc["genes"].index[:2]) == {"gene7", "gene31"}
    assert table.loc["clinic"].index[0] == "smokes"
    if "model" in changes:  # beside the genes, MKLMNN gives the words no weight
        assert table.loc["words", "importance"].abs().max() < 1e-3
        table = feature_importance(study.run(kernels="words", **changes))
    assert table.loc["words"].index[0] == "column 5"
    assert table.loc["words", "importance"].iloc[0] > 0.01


def test_an_own_learner_can_be_looked_into(study):
    workbench.add_learner("logistic", LogisticRegression(), on="features")
    try:
        assert feature_importance(study.run(model="logistic"), "clinic").index[0][1] == "smokes"
    finally:
        workbench.remove_learner("logistic")


def test_columns_that_matter_only_together_are_found():
    points = np.random.default_rng(0).normal(size=(300, 8))
    result = Study(dataset_from_arrays({"v": points}, points[:, 2] * points[:, 5] > 0)).run()
    table = feature_importance(result).loc["v"]
    assert set(table.index[:2]) == {"column 3", "column 6"}
    assert table["low"].iloc[1] > table["high"].iloc[2]


def test_an_importance_is_the_rise_in_balanced_log_loss(study):
    result = study.run()
    test, saved, rng = result.samples.split.test, run_of(result), np.random.default_rng(1)
    y, rows = (
        study.dataset.labels[test],
        {n: v.values[test] for n, v in study.dataset.views.items()},
    )

    def loss(genes):
        found = saved.predict_proba(rows | {"genes": genes})
        return log_loss(y, found, sample_weight=compute_sample_weight("balanced", y))

    def shuffled():
        genes = rows["genes"].copy()
        rng.shuffle(genes[:, 7])
        return genes

    expected = np.mean([loss(shuffled()) for _ in range(60)]) - loss(rows["genes"])
    found = feature_importance(result, "genes", n_repeats=60).loc[("genes", "gene7")]
    assert found["importance"] == pytest.approx(expected, rel=0.15)
    assert found["low"] < expected < found["high"]


def test_what_has_no_columns_is_refused(study):
    with pytest.raises(
        WorkbenchError, match=r"Can't rank words\. This run's views of columns: genes"
    ):
        feature_importance(study.run(kernels="genes"), "words")
    kernel = Study(dataset_from_arrays({"K": np.eye(8) + 1}, [0, 1] * 4))
    with pytest.raises(WorkbenchError, match="Only a run on a table's columns"):
        feature_importance(kernel.run())


def test_folds_find_planted_columns_among_many():
    rng = np.random.default_rng(0)
    y, points = np.arange(120) % 2, rng.normal(size=(120, 200))
    points[:, :4] += 1.1 * y[:, None]
    study = Study(dataset_from_arrays({"v": points}, y))
    table = feature_importance(workbench.cross_validate(study, cv="5x2")).loc["v"]
    assert set(table.index[:4]) == {f"column {n}" for n in (1, 2, 3, 4)}
    assert (table["low"].iloc[4:] > 0).mean() < 0.05


def test_the_command_lists_them(study, run_command, tmp_path):
    genes = study.dataset.views["genes"]
    frame = pd.DataFrame(genes.values, columns=genes.columns).assign(label=study.dataset.labels)
    frame.to_csv(tmp_path / "genes.csv", index=False)
    for folds in ([], ["--cv", "3"]):
        _, printed, _ = run_command(
            "classify", str(tmp_path / "genes.csv"), "--top-features", "2", *folds
        )
        assert set(re.findall(r"gene\d+", printed)) == {"gene7", "gene31"}


def test_the_page_shows_a_view_at_a_time(study):
    state = workbench.State(study)
    page = ValidatePage(state)
    state.wait()
    page.controls.act("folds", "3")
    page.controls.act("run", "features")
    state.wait()
    section = page.sections["features"]
    section.top.act("view", "clinic")
    assert json.loads(section.bars.content["figure"])["layout"]["yaxis"]["ticktext"] == [
        "smokes",
        "age",
    ]

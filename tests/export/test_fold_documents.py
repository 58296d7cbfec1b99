"""The reports, the scripts and the commands of cross-validations and leaderboards."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold

from tests.test_manual_commands import CHECKOUT, run_page
from workbench import Study, ablate, as_python, compare, cross_validate, document_of, leaderboard

TAG = "<img src=x>"
FIXED = {"auto_tune": ""}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    rng, labels = np.random.default_rng(0), np.arange(40) % 2
    views = {TAG: rng.normal(size=(40, 2)) + labels[:, None], "noise": rng.normal(size=(40, 2))}
    path = tmp_path_factory.mktemp("folds") / "table.npz"
    np.savez(path, labels=np.array(["=1+1", TAG])[labels], **views)
    return path


def rerun(subject, **names):
    exec(as_python(subject), names)
    return names


def test_the_scripts_give_the_same_numbers(path):
    study, splitter = Study(path), StratifiedKFold(2)
    a = cross_validate(study, cv="2x2", seed=3, **FIXED)
    assert rerun(a)["validation"].metrics == a.metrics
    b = cross_validate(study, cv=a.folds, kernels="noise", **FIXED)  # not the folds of its own seed
    assert rerun(compare(a, b), folds=a.folds)["b"].metrics == b.metrics
    board = leaderboard(study, cv=splitter, models="svm", **FIXED)
    assert rerun(board, folds=splitter)["board"].scores().equals(board.scores())
    ablation = ablate(study, cv=2, **FIXED)
    assert rerun(ablation)["ablation"].importance().equals(ablation.importance())
    for subject in (a, compare(a, b), board, ablation):
        page = document_of(subject).report().html()
        assert TAG not in page
        assert "overlap between folds" in page


def test_classify_on_folds_writes_its_tables_and_spares_a_users_file(path, run_command, tmp_path):
    words = "classify", path, "--cv", "2x2", "--auto-tune", "none", "--tune", "C", "--out", tmp_path
    status, said, errors = run_command(*words)
    assert status == 0, errors
    expected = cross_validate(path, cv="2x2", auto_tune="C")
    assert f"{expected.metrics['accuracy']:.3f}" in said
    assert "The folds chose C" in said
    assert pd.read_csv(tmp_path / "choices.csv")["C"].tolist() == expected.choices()["C"].tolist()
    assert set(pd.read_csv(tmp_path / "out_of_fold.csv")["label"]) == {"'=1+1", TAG}
    assert run_command(*words)[0] == 0
    (tmp_path / "folds.csv").write_text("mine", "utf-8")
    status, _, errors = run_command(*words)
    assert (status, (tmp_path / "folds.csv").read_text("utf-8")) == (2, "mine")
    assert "folds.csv" in errors


def test_the_leaderboard_command(path, run_command, tmp_path):
    words = "leaderboard", path, "--cv", "2", "--auto-tune", "none", "--models", "svm,tuned-svc"
    status, said, errors = run_command(*words, "--metric", "mcc", "--out", tmp_path)
    assert status == 0, errors
    board = leaderboard(path, cv=2, models="svm,tuned-svc", **FIXED)
    assert board.verdict("mcc") in said
    written = pd.read_csv(tmp_path / "leaderboard.csv", index_col="model")
    assert written["score"].to_dict() == pytest.approx(board.scores()["mcc"].to_dict())
    assert "Tuned SVC & " in (tmp_path / "summary.tex").read_text("utf-8")
    assert run_command(*words, "--metric", "miou")[0] == 2


def test_ablate_on_folds(path, run_command):
    status, said, errors = run_command("ablate", path, "--cv", "2", "--auto-tune", "none")
    assert status == 0, errors
    assert "2 stratified folds" in said
    assert f"{ablate(Study(path), cv=2, **FIXED).importance().loc[TAG, 'shapley']:.3f}" in said


def test_the_manuals_commands_write_the_tables_that_it_lists(run_command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_page("cross-validation.md", run_command)
    manual = (CHECKOUT / "docs" / "cross-validation.md").read_text("utf-8")
    for folder, subject in (("validation", "cross-validation"), ("leaderboard", "leaderboard")):
        row = manual.partition(f"| A {subject} |")[2].partition("\n")[0]
        written = [path.stem for path in (tmp_path / folder).glob("*.tex")]
        assert len(written) >= 6
        assert [name for name in written if f"`{name}`" not in row] == []

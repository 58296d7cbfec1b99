import csv
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from hashlib import sha256
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from workbench import ReadOptions, Study, WorkbenchError, read_sweep, run_sweep
from workbench.base.progress import Cancelled
from workbench.experiments.sweeps import Run, cluster, runner
from workbench.experiments.sweeps.plan import read_plan

SWEEP = """
data: views.npz
subsets: all
models: [skm, average]
settings:
  C: [1e-1, 10]
n_train: [5, all]
seeds: [0, 1]
"""
FIRST_RELEASES_SETTINGS = """
kernels model seed n_train evaluate_on segmenter n_automatic compress descriptors sigma deep_model
normalize structure n_axes metric_solver n_neighbors n_impostors beta gamma n_votes calibrate C p
solver tol smoothing crf crf_strength relations refine balance objects
"""

# The command, with a solver for seed 0 that never ends and never reports.
STUCK = """
import signal, threading
from workbench import Study
from workbench.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
def run(study, settings, real=Study.run, **options):
    return real(study, settings, **options) if settings.seed else threading.Event().wait()
Study.run = run
main()
"""


def save_views(folder, seed=0):
    rng, labels = np.random.default_rng(seed), np.arange(90) % 3
    views = {name: rng.normal(size=(90, 2)) + labels[:, None] for name in ("no", "yes")}
    np.savez(folder / "views.npz", labels=labels, **views)


@pytest.fixture
def sweep(tmp_path):
    """Writes a sweep's file beside a small data set."""
    save_views(tmp_path)

    def write(text):
        (tmp_path / "sweep.yaml").write_text(text)
        return tmp_path / "sweep.yaml"

    return write


def scores(table):
    return table.drop(columns="seconds")


def rows_in(out):
    return {path.name: path.stat().st_mtime_ns for path in out.glob("rows/*.json")}


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextmanager
def process(*words):
    started = subprocess.Popen([sys.executable, "-m", *map(str, words)])
    try:
        yield started
    finally:
        started.kill()
        started.wait()


def test_each_row_is_its_run_and_no_run_is_made_twice(sweep, tmp_path):
    table = run_sweep(sweep(SWEEP), tmp_path / "out")
    assert table["model"].value_counts().to_dict() == {"skm": 32, "average": 16}
    assert set(table["C"]) == {"0.1", "10", ""}
    pd.testing.assert_frame_equal(read_sweep(tmp_path / "out"), table)
    study = Study(tmp_path / "views.npz")
    row = table.query("kernels == 'no' and C == '0.1' and n_train == '5' and seed == '1'").iloc[0]
    direct = study.run(kernels="no", C=0.1, n_train=5, seed=1)
    assert (row["accuracy"], Run.from_json(row["run"]).settings) == (
        direct.metrics["accuracy"],
        direct.untuned,
    )


def test_a_killed_sweep_resumes(sweep, tmp_path):
    file, out = sweep(SWEEP.replace("[0, 1]", "[0, 1, 2, 3]")), tmp_path / "out"
    with process("workbench.cli", "ablate", file, "--out", out):
        wait_for(lambda: len(rows_in(out)) >= 3)
    before = rows_in(out)
    damaged = next(iter(before))
    (out / "rows" / damaged).write_text('{"metr')
    del before[damaged]
    resumed = run_sweep(file, out)
    assert len(before) < len(resumed) - 1
    assert before.items() <= rows_in(out).items()
    pd.testing.assert_frame_equal(scores(resumed), scores(run_sweep(file, tmp_path / "afresh")))


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
@pytest.mark.parametrize("threads", [1, 3])
def test_ctrl_c_waits_for_no_solver_and_keeps_the_rows(sweep, tmp_path, monkeypatch, threads):
    (tmp_path / "stuck.py").write_text(STUCK)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("WORKBENCH_THREADS", str(threads))
    file, out = sweep("data: views.npz\nseeds: [1, 0]\nsettings: {C: [1, 2]}"), tmp_path / "out"
    with process("stuck", "ablate", file, "--out", out) as started:
        wait_for(lambda: len(rows_in(out)) == 2)
        started.send_signal(signal.SIGINT)
        assert started.wait(180) == 130
    before = rows_in(out)
    assert read_sweep(out)["error"].tolist() == ["", "", "Not run yet.", "Not run yet."]
    assert set(run_sweep(file, out)["error"]) == {""}
    assert before.items() < rows_in(out).items()


def test_an_interrupted_sweep_calls_off_the_run_under_way(sweep, tmp_path, monkeypatch):
    begun, called_off, real = threading.Event(), threading.Event(), Study.run

    def run(study, settings, progress, **options):
        if settings.seed == 0:
            return real(study, settings, **options)
        begun.set()
        with pytest.raises(Cancelled):
            wait_for(lambda: progress("Training", 0.5))
        called_off.set()
        raise Cancelled

    def interrupt(stage, fraction):
        if stage.startswith("Making") and fraction:
            assert begun.wait(180)
            raise KeyboardInterrupt

    monkeypatch.setattr(Study, "run", run)
    with pytest.raises(KeyboardInterrupt):
        run_sweep(sweep("data: views.npz\nseeds: [0, 1]"), tmp_path / "out", progress=interrupt)
    assert called_off.wait(180)
    assert read_sweep(tmp_path / "out")["error"].tolist() == ["", "Not run yet."]


def test_a_table_that_is_open_elsewhere_ends_no_sweep(sweep, tmp_path, monkeypatch):
    def unless_open(source, target, real=os.replace):
        if out / "sweep.csv" in (Path(source), Path(target)):
            raise PermissionError(13, "Permission denied")
        real(source, target)

    out = tmp_path / "out"
    run_sweep(sweep("data: views.npz"), out)
    earlier, file = (out / "sweep.csv").read_bytes(), sweep("data: views.npz\nseeds: [0, 1, 2]")
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", unless_open)
        patch.setattr(runner, "_SECONDS_BETWEEN_TABLES", 0)
        with pytest.warns(UserWarning, match=r"could not be replaced.*sweep-newer\.csv"):
            table = run_sweep(file, out)
    assert table["error"].tolist() == [""] * 3
    assert (out / "sweep.csv").read_bytes() == earlier
    pd.testing.assert_frame_equal(read_sweep(out), table)
    pd.testing.assert_frame_equal(run_sweep(file, out), table)
    assert [path.name for path in out.glob("*.csv")] == ["sweep.csv"]
    pd.testing.assert_frame_equal(read_sweep(out / "sweep.csv"), table)


def test_a_table_that_is_edited_meanwhile_is_kept(sweep, tmp_path):
    file, out = sweep("data: views.npz\nseeds: [0, 1]"), tmp_path / "out"
    with pytest.warns(UserWarning, match="edited"):
        table = run_sweep(file, out, progress=lambda *_: (out / "sweep.csv").write_text("mine"))
    pd.testing.assert_frame_equal(read_sweep(out), table)
    with pytest.raises(WorkbenchError, match=r"sweep\.csv .*would be overwritten"):
        run_sweep(file, out)
    assert (out / "sweep.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("settings", "metric", "reused"),
    [
        ("C: 2", "accuracy", True),
        ("svm_probabilities: platt", "accuracy", False),
        ("descriptors: paper", "accuracy", False),
        ("C: 2", "ap", False),
    ],
)
def test_the_first_releases_rows_are_reused_unless_corrected(
    sweep, tmp_path, settings, metric, reused
):
    settings += ", auto_tune: none, balance_classes: false"  # that release's defaults
    file, rows = sweep(f"data: views.npz\nsettings: {{{settings}}}"), tmp_path / "out" / "rows"
    (run,) = (json.loads(each.to_json()) for each in read_plan(file))
    run["settings"] = {name: run["settings"][name] for name in FIRST_RELEASES_SETTINGS.split()}
    rows.mkdir(parents=True)
    row = {"metrics": {metric: 0.5}, "seconds": 123.0, "error": ""}
    (rows / f"{sha256(json.dumps(run).encode()).hexdigest()[:32]}.json").write_text(json.dumps(row))
    assert (run_sweep(file, rows.parent)["seconds"][0] == 123) == reused


def test_rows_of_other_data_or_settings_are_not_reused(sweep, tmp_path):
    out = tmp_path / "out"
    first = run_sweep(sweep("data: views.npz"), out)
    run_sweep(sweep("data: views.npz\nsettings: {C: 0.5}"), out)
    save_views(tmp_path, seed=1)
    changed = run_sweep(sweep("data: views.npz"), out)
    assert (len(rows_in(out)), len(changed)) == (3, 1)
    assert changed["accuracy"][0] == Study(tmp_path / "views.npz").run().metrics["accuracy"]
    with pytest.raises(WorkbenchError, match="other data"):
        Run.from_json(first["run"][0]).check(Study(tmp_path / "views.npz"))


def test_a_failing_run_is_a_row_with_its_message(sweep, tmp_path):
    labels = np.arange(30) % 2
    np.savez(tmp_path / "gram.npz", labels=labels, k=np.eye(30) + (labels == labels[:, None]))
    table = run_sweep(sweep("data: gram.npz\nmodels: [lmnn, svm]"), tmp_path / "out")
    assert "precomputed" in table["error"][0]
    assert table["accuracy"].isna().tolist() == [True, False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must be lines of"),
        ("seeds: 1", "names no data set"),
        ("data: digits\nseed: 1", "Did you mean seeds"),
        ("data: digits\nseeds: 1\nseeds: 2", "line 3: 'seeds' is given twice"),
        ("data: digits\nseeds: [1, 2", "line 2"),
        ("data: digits\nsettings:\n\tC: 1", "spaces, not tabs"),
        ("data: digits\nseeds:", "seeds has no value"),
        ("data: digits\nseeds: []", "empty list"),
        ("data: digits\nseeds: 1.5", "whole number"),
        ("data: digits\nmodels: {a: b}", "plain list"),
        ("data: digits\nsettings: {seed: 1}", "as `seeds:`"),
        ("data: digits\nsettings: {beat: 1}", "Did you mean beta"),
        ("data: digits\nsubsets: [app]", "no kernel or group 'app'"),
        ("data: nowhere/else", "cannot be opened"),
        ("data:\n  path: digits\n  ignore_values: #ff0000", "Quote colours"),
        (f"data: digits\nsubsets: all\nseeds: {list(range(999))}", "at most 20,000"),
    ],
    ids=lambda value: value[-24:],
)
def test_mistakes_get_plain_messages(sweep, text, message):
    with pytest.raises(WorkbenchError, match=f"sweep.yaml: .*{message}"):
        read_plan(sweep(text))


def test_subsets_and_read_options_can_be_given_for_one_data_set(sweep):
    text = """
    data:
      - {path: views.npz, label_column: labels, subsets: [[], "no, yes"]}
      - scenes
    subsets: {all_of: [pi, oi], always: color}
    """
    plan = read_plan(sweep(text))
    kernels = ["(none)", "no + yes", "color + pi + oi", "color + pi", "color + oi", "color"]
    assert [cells["kernels"] for cells in plan.values()] == kernels
    assert next(iter(plan)).options == ReadOptions(label_column="labels")


def test_a_table_saved_by_a_spreadsheet_reads_the_same_and_others_are_refused(sweep, tmp_path):
    table = run_sweep(sweep("data: views.npz\nsettings: {C: [1, 2]}"), tmp_path / "out")
    resaved = table.rename(columns=str.swapcase)
    resaved.to_csv(tmp_path / "saved.csv", sep=";", decimal=",", index=False, encoding="utf-8-sig")
    pd.testing.assert_frame_equal(read_sweep(tmp_path / "saved.csv"), table)
    with pytest.raises(WorkbenchError, match="outside the folders"):
        read_sweep(tmp_path / "out", ReadOptions(confine_to=[tmp_path / "out" / "rows"]))
    pd.concat([table, pd.DataFrame({"data": ["Total"]})]).to_csv(tmp_path / "saved.csv")
    with pytest.raises(WorkbenchError, match="line 4 is not a run"):
        read_sweep(tmp_path / "saved.csv")
    table.drop(columns="run").to_csv(tmp_path / "saved.csv", quoting=csv.QUOTE_ALL)
    with pytest.raises(WorkbenchError, match="not a sweep's table"):
        read_sweep(tmp_path / "saved.csv")


def test_a_missing_dask_or_scheduler_is_explained(sweep, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(WorkbenchError, match="No Dask scheduler answers"):
            run_sweep(sweep(SWEEP), tmp_path / "out", scheduler=address)
        monkeypatch.setitem(sys.modules, "distributed", None)
        with pytest.raises(WorkbenchError, match="the extra `cluster`"):
            run_sweep(sweep(SWEEP), tmp_path / "out", scheduler=address)


def save_photographs(folder):
    rng = np.random.default_rng(0)
    for number in range(16):
        pixels = rng.integers(200, size=(48, 48, 3), dtype=np.uint8)
        pixels[..., number % 2] += 8
        (folder / f"class{number % 2}").mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(folder / f"class{number % 2}" / f"{number}.png")


def test_dask_gives_the_local_results_though_a_worker_is_killed(sweep, tmp_path, monkeypatch):
    from distributed import Client

    save_photographs(tmp_path / "photos")
    both = "data: [views.npz, {path: photos, subsets: spk-rgb}]"
    file = sweep(SWEEP.replace("data: views.npz", both))
    contact, theirs = tmp_path / "scheduler.json", tmp_path / "their-cache"
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common = [*loopback, "--scheduler-file", contact]
    worker = ["dask", "worker", *common, "--nthreads", "1", "--no-nanny"]
    with ExitStack() as stack:
        with monkeypatch.context() as patch:
            patch.setenv("WORKBENCH_CACHE", str(theirs))
            stack.enter_context(process("dask", "scheduler", *common, "--port", "0"))
            victim, _ = (stack.enter_context(process(*worker)) for _ in range(2))
        wait_for(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        with Client(address) as client:
            client.wait_for_workers(2, timeout=180)
        killed_at = []

        def kill_midway(stage, fraction):
            if fraction > 0.2 and not killed_at:
                victim.kill()
                killed_at.append(fraction)

        remote = run_sweep(file, tmp_path / "remote", scheduler=address, progress=kill_midway)
    assert killed_at[0] < 0.5
    assert list(theirs.glob("vectors-*")), "the workers describe the images"
    assert set(remote["error"]) == {""}
    pd.testing.assert_frame_equal(scores(remote), scores(run_sweep(file, tmp_path / "local")))

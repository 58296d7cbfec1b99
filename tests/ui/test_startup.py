"""What a server imports and compiles on the way to its first screen."""

import json
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from workbench.ui import precompile
from workbench.vision import self_similarity

FIRST_RUN = """
import gc, json, sys
from numba.core.dispatcher import Dispatcher
from workbench.ui import precompile, startup

def compiled():
    modules = [each for name, each in list(sys.modules.items()) if name.startswith("workbench.")]
    loops = [f for each in modules for f in vars(each).values() if isinstance(f, Dispatcher)]
    return {(f.__module__, f.__name__, str(types)) for f in loops for types in f.signatures}

precompile.compile_first_run()
ahead = compiled()
startup.prepare_server()

from workbench import Workbench
from workbench.data.scenes import generate_scenes

Workbench(generate_scenes(4, 2), segmenter="varied").state.wait().metrics
late = sorted({each[0] for each in compiled() - ahead})
collects = gc.isenabled() and not gc.get_freeze_count()
print(json.dumps({"late": late, "modules": [*sys.modules], "collects": collects}))
"""


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    variables = {"WORKBENCH_CACHE": str(tmp_path_factory.mktemp("cache")), "WORKBENCH_THREADS": "1"}
    command = [sys.executable, "-c", FIRST_RUN]
    return json.loads(subprocess.check_output(command, env=os.environ | variables))


def test_all_loops_but_the_first_are_compiled_ahead_for_the_types_that_a_run_uses(first_run):
    assert first_run["late"] == ["workbench.vision.segments.superpixels"]


def test_the_first_screen_needs_none_of_the_slow_imports(first_run):
    assert "workbench.ui.explore" in first_run["modules"]
    assert not {"sklearn", "scipy.stats", "IPython", "umap"} & {*first_run["modules"]}


def test_the_garbage_collector_runs_again_and_sees_every_object(first_run):
    assert first_run["collects"]


@pytest.mark.parametrize(
    ("written_after", "n_threads", "is_kept", "starts"),
    [
        (None, 2, True, True),
        (-60, 2, True, True),
        (60, 2, True, False),
        (None, 1, True, False),
        (None, 2, False, False),
    ],
    ids=["nothing compiled", "source changed since", "compiled", "one core", "no folder"],
)
def test_a_second_process_starts_only_where_it_helps(
    monkeypatch, tmp_path, written_after, n_threads, is_kept, starts
):
    if written_after is not None:
        written = Path(self_similarity.__file__).stat().st_mtime + written_after
        (index := tmp_path / "self_similarity._compare_patches-59.py311.nbi").touch()
        os.utime(index, (written, written))
    loop = Mock(**{"stats.cache_path": str(tmp_path) if is_kept else None})
    monkeypatch.setattr(self_similarity, "_compare_patches", loop)
    monkeypatch.setattr(precompile, "thread_count", lambda: n_threads)
    monkeypatch.setattr(subprocess, "Popen", start := Mock())
    precompile.compile_ahead()
    assert start.called == starts

"""Nothing is lost: killed writers, damage, and several writers at once."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from workbench import WorkbenchError
from workbench.data import load_dataset
from workbench.persistence.projects import open_project

PAINTER = """
import sys
from workbench.persistence.projects import open_project
project, photo, count = open_project(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
print("ready", flush=True)
sys.stdin.readline()
for n in range(count):
    project.paint(photo, 0, [(n % 40, n // 40)], 0, author=sys.argv[2])
    print(n, flush=True)
"""


def dab(project, n):
    project.paint(0, 0, [(n, 0)], 0)


def dabs(folder):
    return np.flatnonzero(open_project(folder).labels(0) == 0).tolist()


def test_two_processes_lose_nothing_though_one_is_killed(project):
    def start(photo, count):
        command = [sys.executable, "-c", PAINTER, str(project.folder), str(photo), str(count)]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    with start(0, 1200) as killed, start(1, 40) as spared:
        assert [each.stdout.readline() for each in (killed, spared)] == ["ready\n"] * 2
        for each in (killed, spared):
            each.stdin.close()
        confirmed = [killed.stdout.readline() for _ in range(20)]
        killed.kill()
        confirmed += killed.stdout.readlines()
        assert len(spared.stdout.readlines()) == 40
    project.paint(2, 0, [(0, 0)], 0, author="own")
    kept = dabs(project.folder)
    assert kept == list(range(len(kept)))
    assert len(kept) - len(confirmed) in (0, 1)
    assert np.count_nonzero(project.labels(1) == 0) == 40
    assert project.undo("after a restart") in (0, 1)


def test_threads_share_a_project_and_projects_a_new_folder(photos):
    tabs = [open_project(photos) for _ in range(2)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: tabs[n].add_class(f"class {n}"), range(2)))
        list(pool.map(lambda n: dab(tabs[n % 2], n), range(24)))
    assert dabs(tabs[0].folder) == list(range(24))


@pytest.mark.parametrize("cut", [1, 2, 60, -3])
def test_a_torn_last_line_loses_only_itself(project, cut):
    dab(project, 1)
    log = project.folder / "edits.log"
    whole = log.stat().st_size
    dab(project, 2)
    os.truncate(log, log.stat().st_size - cut if cut > 0 else whole - cut)
    kept = [1, 2] if cut == 1 else [1]  # only the line break is missing
    assert dabs(project.folder) == kept
    dab(open_project(project.folder), 3)
    dab(project, 4)
    assert dabs(project.folder) == [*kept, 3, 4]


def test_any_changed_byte_is_noticed_and_its_line_can_be_deleted(project):
    dab(project, 1)
    dab(project, 2)
    log = project.folder / "edits.log"
    whole = log.read_bytes()
    for place in range(len(whole) - 1, 0, -13):
        log.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        line = whole[:place].count(b"\n") + 1
        with pytest.raises(WorkbenchError, match=f"line {line} is damaged"):
            load_dataset(project.folder)
    lines = whole.splitlines()
    log.write_bytes(b"\r".join(lines))  # which must not pass for one torn line
    with pytest.raises(WorkbenchError, match="line 1 is damaged"):
        open_project(project.folder)
    log.write_bytes(b"\r\n".join(lines[:2] + lines[3:]))
    assert dabs(project.folder) == [2]
    assert project.refresh()
    assert np.flatnonzero(project.labels(0) == 0).tolist() == [2]


def test_a_full_disk_is_named_and_leaves_the_log_whole(project, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        with pytest.raises(WorkbenchError, match="No space left"):
            dab(project, 1)
    dab(project, 2)
    assert dabs(project.folder) == [2]


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format": 2}, "format 2.*Upgrade"), ({"source": 7}, "damaged"), ({"kind": ""}, "damaged")],
)
def test_a_newer_or_damaged_header_is_refused(photos, change, cause):
    project = open_project(photos)
    project.add_class("sky")
    header = project.folder / "workbench-project.json"
    header.write_text(json.dumps(json.loads(header.read_text()) | change))
    for source in (project.folder, photos):
        with pytest.raises(WorkbenchError, match=cause):
            open_project(source)


def test_a_project_of_format_1_still_opens(tmp_path):
    """Never record this one again. It has every kind of record."""
    frozen = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "frozen")
    project = open_project(frozen / "project")
    expected = json.loads((frozen / "expected.json").read_text())
    assert project.classes == ("sky", "street")
    for photo, rows in enumerate(expected):
        assert ["".join(".sr"[n + 1] for n in row) for row in project.labels(photo)] == rows
    assert project.warnings == ()
    assert open_project(frozen / "relabelled").dataset().labels.tolist() == [0, 1, 1, 1, 0, 1]
    boxed = open_project(frozen / "boxed")
    objects = boxed.dataset().photos[0].truth().objects
    assert [(boxed.classes[each.label], each.box) for each in objects] == [("dog", (0, 0, 6, 4))]
    assert (boxed.kept, boxed.warnings) == ({(0, 1, (0, 0, 6, 4))}, ())

import os
import sys
from pathlib import Path

import pytest

REAL_DATA = os.environ.get("WORKBENCH_DATA")


def missing(what):
    """Skip on a developer's machine; in CI everything must be there."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing")


@pytest.fixture(scope="session")
def real_data():
    """Looks up a real data set: `real_data("msrc")`."""

    def locate(name):
        if not REAL_DATA or not (Path(REAL_DATA) / name).exists():
            missing(f"$WORKBENCH_DATA/{name}")
        return Path(REAL_DATA) / name

    return locate


@pytest.fixture(scope="session", autouse=True)
def cache_folder(tmp_path_factory):
    """One scratch cache for the whole run, shared by pytest-xdist's workers."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base
    folder = Path(os.environ.get("WORKBENCH_TEST_CACHE") or shared / "cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORKBENCH_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="session", autouse=True)
def no_training_ahead():
    """It would take the cores from the next test. Its own tests switch it on."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORKBENCH_TRAIN_AHEAD", "0")
        yield


@pytest.fixture(scope="session")
def symlink(tmp_path_factory):
    """Makes a symbolic link: `symlink(link, target)`. Windows allows few users to."""
    trial = tmp_path_factory.mktemp("symlink")

    def make(link, target):
        # Tried apart, so that a test's own mistake, such as a missing folder, still fails it.
        try:
            (trial / "link").symlink_to(trial / "target")
        except (OSError, NotImplementedError) as error:
            pytest.skip(f"symbolic links are not allowed here: {error}")
        (trial / "link").unlink()
        link = Path(link)
        link.symlink_to(target, target_is_directory=(link.parent / target).is_dir())
        return link

    return make


@pytest.fixture
def run_command(monkeypatch, capsys):
    """Runs a command. Gives its exit status, its output and its errors."""
    from workbench.cli import main

    def call(*words):
        monkeypatch.setattr(sys, "argv", ["workbench", *map(str, words)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return call


@pytest.fixture
def status_of(run_command):
    """Runs a command. Gives its exit status and its errors."""

    def call(*words):
        status, _, errors = run_command(*words)
        return status, errors

    return call


@pytest.fixture
def snapshot():
    """Gives everything in a folder: each file's bytes, and None for a folder."""
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }

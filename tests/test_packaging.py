"""The package as users get it: built, and installed outside the checkout."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
import venv
from pathlib import Path
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import pytest

CHECKOUT = Path(__file__).parents[1]
SOURCES = ["pyproject.toml", "README.md", "data_manifest.yaml", ".gitignore", "workbench"]


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def environment():
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def install(requirement, folder):
    """An environment that sees this one's libraries, but not its link to the checkout."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))
    flags = [
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--ignore-installed",
        "--no-compile",
    ]
    call(Path(paths["scripts"], "python"), "-m", "pip", "install", *flags, requirement, cwd=folder)
    return Path(paths["scripts"]), Path(paths["purelib"], "workbench")


def contents(package):
    files = (path for path in package.rglob("*") if path.is_file())
    return {f.relative_to(package): f.read_bytes() for f in files if "__pycache__" not in f.parts}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A commit of the working tree, so that what is tested is what is being edited."""
    folder = tmp_path_factory.mktemp("repository")
    for name in SOURCES:
        if (CHECKOUT / name).is_dir():
            shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__pyc*"))
        else:
            shutil.copy(CHECKOUT / name, folder)
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Test"]):
        call("git", *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def installed(repository, tmp_path_factory):
    return install(f"git+{repository.as_uri()}", tmp_path_factory.mktemp("from-git"))


def test_the_wheel_and_the_git_url_both_carry_every_file(repository, installed, tmp_path):
    call(sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, repository, cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    _, from_wheel = install(wheel, tmp_path / "from-wheel")
    manifest = {Path("data_manifest.yaml"): (repository / "data_manifest.yaml").read_bytes()}
    expected = contents(repository / "workbench") | manifest
    assert Path("ui/assets/panes.css") in expected
    assert contents(from_wheel) == expected
    assert contents(installed[1]) == expected


def test_it_runs_on_its_own_files(installed, tmp_path):
    scripts, package = installed
    home = call(scripts / "python", "-c", "import workbench as w; print(*w.__path__)", cwd=tmp_path)
    assert package.samefile(home.strip())
    assert "msrc" in call(scripts / "workbench", "fetch", cwd=tmp_path)


def test_it_localizes_the_scenes(installed, tmp_path):
    call(installed[0] / "workbench", "localize", "scenes", "--out", "out", cwd=tmp_path)
    assert json.loads((tmp_path / "out" / "metrics.json").read_text())["pixel_accuracy"] > 0.9
    assert (tmp_path / "out" / "run.json").exists()


def test_it_serves_the_app(installed, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    browser, address = build_opener(ProxyHandler({})), f"http://127.0.0.1:{port}/"
    command = [installed[0] / "workbench", "app", "--port", str(port), "--no-show"]
    page, log = "", tmp_path / "log"
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=tmp_path, env=environment(), stderr=output) as server,
    ):
        try:
            while not page and server.poll() is None:
                try:
                    page = browser.open(address, timeout=300).read().decode()
                except URLError as error:
                    assert isinstance(error.reason, ConnectionRefusedError), log.read_text()  # noqa: PT017
                    time.sleep(0.2)
        finally:
            server.kill()
    assert re.search("<title>.*workbench", page, re.IGNORECASE), log.read_text()
    assert "Traceback" not in log.read_text()

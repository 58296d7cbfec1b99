"""Text where the system's encoding isn't UTF-8, as on Windows."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import workbench
from tests.data.files import class_folders, masked_folder, save, two_blocks
from workbench.cli import cli, main

COMMANDS = list(typer.main.get_command(cli).commands)
CAT, DOG = "кошка", "собака"


def escaped(text):
    return text.encode("ascii", "backslashreplace").decode()


def piped(*arguments, encoding, cwd=None):
    """The command's status, stdout and stderr. Using the locale's encoding for a file fails it."""
    checkout = str(Path(workbench.__file__).parents[1])
    program = (
        "import warnings; "
        "warnings.filterwarnings('error', category=EncodingWarning, module='workbench'); "
        "from workbench.cli import main; main()"
    )
    done = subprocess.run(
        [sys.executable, "-X", "warn_default_encoding", "-c", program, *arguments],
        env=os.environ | {"PYTHONIOENCODING": encoding, "PYTHONPATH": checkout},
        cwd=cwd,
        capture_output=True,
        encoding=encoding,
    )
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_help_prints_in_any_encoding(monkeypatch, command, encoding):
    stream = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    monkeypatch.setattr(sys, "stdout", stream)
    monkeypatch.setattr(sys, "argv", ["workbench", *command, "--help"])
    with pytest.raises(SystemExit) as stopped:
        main()
    printed = stream.buffer.getvalue().decode(encoding)
    assert stopped.value.code == 0
    assert "Usage" in printed
    if command == ["localize"]:
        assert escaped("σ") in printed


@pytest.mark.parametrize(("encoding", "spelt"), [("cp1252", escaped), ("utf-8", str)])
def test_names_that_the_encoding_lacks_are_escaped_on_both_streams(tmp_path, encoding, spelt):
    class_folders(tmp_path, {CAT: 3, DOG: 1, "bête": 3})
    status, printed, complaints = piped("inspect", tmp_path, encoding=encoding)
    assert status == 0, complaints
    assert f"3  {spelt(CAT)}\n" in printed
    assert "3  bête\n" in printed
    assert f"train and test on: {spelt(DOG)}" in complaints


def test_json_keeps_the_names_themselves(tmp_path):
    class_folders(tmp_path, {CAT: 2, DOG: 2})
    _, printed, _ = piped("inspect", tmp_path, "--json", encoding="cp1252")
    assert json.loads(printed)["classes"] == [CAT, DOG]


def test_files_are_utf8_whatever_the_terminal(tmp_path):
    masked_folder(tmp_path / "data", [two_blocks()] * 8)
    save(tmp_path / "data" / "classes.txt", f"1 {CAT}\n2 {DOG}\n")
    for arguments in (
        ["localize", "data", "--kernels", "color", "--model", "average", "--out", "run"],
        ["predict", "run", "data/images/a.png", "--out", "predicted"],
    ):
        status, printed, complaints = piped(*arguments, encoding="cp1252", cwd=tmp_path)
        assert status == 0, complaints
        assert "?" not in printed
        names = next((tmp_path / arguments[-1]).rglob("classes.txt")).read_text(encoding="utf-8")
        assert CAT in names

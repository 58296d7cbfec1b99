"""An installation where Numba can write neither beside the code nor in the home folder."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import workbench

PROGRAM = """
from workbench import LMNN, MKLMNN, SKM
import library, workbench.cli
print(library.double(2), library.halve(3.0))
"""
# Both decorators that UMAP and pynndescent cache with.
LIBRARY = """
import numba

@numba.njit(cache=True)
def double(x):
    return 2 * x

@numba.vectorize(cache=True)
def halve(x):
    return x / 2
"""

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows' cache folder can't be moved")


@pytest.fixture
def site(tmp_path):
    """Files lie where the caches' folders would, which stops root too, as permissions don't."""
    site = tmp_path / "site"
    source = Path(workbench.__file__).parent
    shutil.copytree(source, site / "workbench", ignore=shutil.ignore_patterns("__pycache__"))
    (site / "library.py").write_text(LIBRARY, encoding="utf-8")
    for folder in [site, *(path for path in site.rglob("*") if path.is_dir())]:
        (folder / "__pycache__").touch()
    (tmp_path / "home").touch()
    (tmp_path / "temporary").mkdir()
    return site


def start(site, **variables):
    environment = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    home, temporary = str(site.parent / "home"), str(site.parent / "temporary")
    environment |= {"HOME": home, "XDG_CACHE_HOME": home, "TMPDIR": temporary, **variables}
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], cwd=site, env=environment, capture_output=True, text=True
    )
    assert done.stdout.split() == ["4", "1.5"], done.stderr
    return done.stderr


def test_code_is_compiled_in_memory_with_one_warning(site):
    assert start(site).count("NUMBA_CACHE_DIR") == 1
    assert not list(site.parent.rglob("*.nb[ic]"))


def test_the_folder_that_the_warning_asks_for_is_used(site, tmp_path):
    assert "NUMBA_CACHE_DIR" not in start(site, NUMBA_CACHE_DIR=str(tmp_path / "mine"))
    assert len(list((tmp_path / "mine").rglob("library.*.nbi"))) == 2

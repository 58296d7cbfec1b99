"""An environment of their own for the peers, which need older NumPy, SciPy and scikit-learn."""

import os
import subprocess
import venv
from pathlib import Path

from filelock import FileLock

_FOLDER = Path(__file__).parent.parent / ".peers"
_REQUIREMENTS = (
    "scikit-learn==1.3.*",
    "scipy==1.10.*",
    "numpy==1.25.*",
    "PyLMNN==1.6.4",
    "six",
    "MKLpy==0.6",
    "cvxopt",
    "torch==2.13.0",
)


def peer_python() -> Path:
    """The peers' interpreter. The first call installs them, which takes a few minutes."""
    python = _FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    installed = _FOLDER / "installed.txt"
    wanted = "\n".join(_REQUIREMENTS)
    _FOLDER.mkdir(exist_ok=True)
    with FileLock(_FOLDER / "install.lock"):
        if not installed.exists() or installed.read_text() != wanted:
            venv.create(_FOLDER, with_pip=True)
            install = [str(python), "-m", "pip", "install", "--quiet", "--no-compile"]
            subprocess.run([*install, *_REQUIREMENTS], check=True)
            installed.write_text(wanted)
    return python

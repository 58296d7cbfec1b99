"""What pyproject.toml declares, against what the package needs."""

import ast
import re
import sys
import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
REQUIREMENTS = [*PROJECT["dependencies"], *EXTRAS["cluster"], *EXTRAS["deep"]]
DISTRIBUTION_OF = {
    "cv2": "opencv-python-headless",
    "PIL": "pillow",
    "sklearn": "scikit-learn",
    "umap": "umap-learn",
    "yaml": "pyyaml",
}


def imported_modules():
    for path in (CHECKOUT / "workbench").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module


def test_what_is_imported_is_declared_and_nothing_else():
    packages = {module.split(".")[0] for module in imported_modules()}
    packages -= {"workbench", *sys.stdlib_module_names}
    imported = {DISTRIBUTION_OF.get(name, name.lower().replace("_", "-")) for name in packages}
    declared = {requirement.partition(">=")[0] for requirement in REQUIREMENTS}
    # For `make lab`, for VS Code, and as pandas' engine for workbooks.
    assert declared == imported | {"jupyterlab", "jupyter-bokeh", "openpyxl"}


def test_every_requirement_has_a_bound_that_the_makefile_can_pin():
    assert [each for each in REQUIREMENTS if not re.fullmatch(r"[\w-]+>=[\d.]+", each)] == []


def test_typer_and_click_agree_that_an_argument_is_missing(status_of):
    """Typer before 0.18 passes None instead, with a current Click."""
    status, errors = status_of("classify")
    assert status == 2
    assert "Missing argument" in errors

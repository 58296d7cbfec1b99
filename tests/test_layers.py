"""The package's parts import only from the rows below their own."""

import ast
import sys
from pathlib import Path

import workbench

PACKAGE = Path(workbench.__file__).parent
ROWS = [
    {"base"},
    {"data", "vision", "learn", "scoring"},
    {"study"},
    {"plots"},
    {"export"},
    {"reproduce"},
    {"ui"},
    {"commands"},
    {"app", "cli"},
]
ROW_OF = {part: number for number, row in enumerate(ROWS) for part in row}


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("workbench."):
            yield node.module.split(".")[1]


def test_imports_point_downward():
    upward = []
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        if part != "__init__":
            wrong = (p for p in imported_parts(path) if p != part and ROW_OF[p] >= ROW_OF[part])
            upward += [(str(path.relative_to(PACKAGE)), each) for each in wrong]
    assert upward == []


def test_no_part_shadows_a_standard_module():
    """`panel serve` puts the package's own folder first on the import path."""
    assert not {path.stem for path in PACKAGE.iterdir()} & sys.stdlib_module_names

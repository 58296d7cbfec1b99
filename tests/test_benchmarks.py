"""The benchmarks are too slow to run here, but a name that moves must not break them unseen."""

from importlib import import_module
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[1].glob("benchmarks/*.py")


@pytest.mark.parametrize("name", sorted({each.stem for each in SCRIPTS} - {"__main__", "figures"}))
def test_a_benchmark_imports_and_can_be_measured(name):
    assert callable(import_module(f"benchmarks.{name}").measure)

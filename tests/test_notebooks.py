"""Every notebook runs, with its exercises' answers, and survives a move of each control."""

import re
from importlib.util import find_spec
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.conftest import missing

FOLDER = Path(__file__).parents[1] / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
(NETWORK,) = FOLDER.glob("*pretrained*.ipynb")

# `interact` shows an exception and carries on, so it has to be made to raise.
BEFORE = """
import ipywidgets
_panels, _errors = {}, []

def _strict_update(panel, *_):
    _panels[panel] = None
    try:
        panel.f(**{each._kwarg: each.get_interact_value() for each in panel.kwargs_widgets})
    except Exception as error:
        _errors.append(error)

ipywidgets.interactive.update = _strict_update
"""
AFTER = """
for _panel in list(_panels):
    for _control in _panel.kwargs_widgets:
        if isinstance(_control, ipywidgets.Checkbox):
            _control.value = not _control.value
        else:
            _control.index = len(_control.options) - 1
if _errors:
    raise _errors[0]
"""


def answers(notebook):
    words = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return re.findall(r"<summary>Answer</summary>\s*```python\n(.*?)```", words, re.DOTALL)


def execute(path, prelude=""):
    """Returns what was printed."""
    notebook, code = nbformat.read(path, 4), nbformat.v4.new_code_cell
    solved = map(code, answers(notebook))
    notebook.cells = [code(prelude + BEFORE), *notebook.cells, *solved, code(AFTER)]
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": FOLDER}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return "".join(output.get("text", "") for output in outputs)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_kept_without_outputs(path):
    assert not any(cell.get("outputs") for cell in nbformat.read(path, 4).cells)


@pytest.mark.parametrize("path", sorted(set(NOTEBOOKS) - {NETWORK}), ids=lambda path: path.stem)
def test_a_notebook_runs(path):
    assert "Traceback" not in execute(path)


def test_every_exercise_has_an_answer_that_is_run():
    for path in FOLDER.glob("[0-9]*.ipynb"):
        notebook = nbformat.read(path, 4)
        exercises = [cell for cell in notebook.cells if re.search(r"\*\*\d\.\*\*", cell.source)]
        assert len(answers(notebook)) == len(exercises) > 0


def test_without_the_network_its_notebook_says_how_to_install_it():
    printed = execute(NETWORK, "import sys; sys.modules['transformers'] = None")
    assert "make install-deep" in printed


def test_with_the_network_its_notebook_uses_it():
    if not find_spec("transformers"):
        missing("the deep extra")
    printed = execute(NETWORK)
    assert "without the network" not in printed
    assert "network: 0." in printed


def test_a_fault_behind_a_control_is_noticed(tmp_path):
    cell = "from ipywidgets import interact\ninteract(lambda x: 1 / x, x=[1, 0])"
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell)]), tmp_path / "n"
    )
    with pytest.raises(Exception, match="ZeroDivisionError"):
        execute(tmp_path / "n")

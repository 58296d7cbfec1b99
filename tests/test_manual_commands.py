"""The `workbench` commands of the README and the manual work as they are written.

Those on the built-in scenes are run. The rest download, or train for minutes on real data, so
only their flags are checked. `test_extending.py` runs those of its own page.
"""

import re
import shlex
from pathlib import Path

import pytest
from PIL import Image
from typer.main import get_command

from tests.data.exports import LABELS, SHUFFLED, features, frame, write_pairs
from tests.data.files import save
from workbench import Study, load_run
from workbench.cli import cli

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
COMMANDS = {
    page.name: re.findall(r"^ *workbench (.*)", page.read_text("utf-8"), re.MULTILINE)
    for page in PAGES
    if page.name != "extending.md"
}


def parse(line):
    name, *words = shlex.split(line, comments=True)
    return get_command(cli).commands[name].make_context(name, words).params


def run_page(page, run_command):
    for line in COMMANDS[page]:
        status, _, errors = run_command(*shlex.split(line, comments=True))
        assert status == 0, errors


@pytest.mark.parametrize("line", sorted({line for lines in COMMANDS.values() for line in lines}))
def test_the_flags_are_known(line):
    assert parse(line)


def test_an_unknown_flag_is_noticed():
    with pytest.raises(Exception, match="No such option"):
        parse("localize msrc --kernel app")


def test_a_saved_run_labels_a_file_and_a_folder(run_command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("holiday").mkdir()
    for name, photo in zip(
        ("garden.jpg", "holiday/beach.jpg"), Study("scenes").dataset.photos, strict=False
    ):
        Image.fromarray(photo.read()).save(name)
    run_page("saved-runs.md", run_command)
    assert len(load_run("runs/first").classes) == 13
    assert {"garden", "beach"} <= {path.stem for path in Path("labelled").rglob("*.png")}


def test_an_ablation_writes_its_report(run_command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_page("ablations.md", run_command)
    assert "Shapley" in Path("ablation/report.html").read_text("utf-8")


def test_ones_own_files_are_inspected_and_kept(run_command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_pairs(Path("my-photos"), "pictures/{n}.jpg", "truth/{n}_class.png")
    clinic = frame(diagnosis=LABELS, age=SHUFFLED % 9, donor=SHUFFLED // 2)
    save(Path("my-tables/clinic.csv"), clinic.to_csv())
    save(Path("my-tables/genes.csv"), features().to_csv())
    for page in ("data.md", "masks.md", "tables.md"):
        run_page(page, run_command)
    manual = (CHECKOUT / "docs" / "data.md").read_text("utf-8")
    assert f"```yaml\n{Path('my-photos.yaml').read_text()}```" in manual

"""From a folder or a drop to a trained run, by clicks alone."""

import shutil

from playwright.sync_api import expect

from tests.browser.driver import reads
from tests.browser.test_layout import assert_fits_every_window
from tests.data.exports import LABELS, SHUFFLED, assert_reads_rightly, features, frame, write_pairs
from tests.data.files import save
from workbench import load_dataset


def test_a_zip_of_scenes_is_corrected_and_trained(visit, tmp_path):
    write_pairs(tmp_path / "set", "{side}/{n}.png", "{side}annot/{n}.png")
    archive = tmp_path / shutil.make_archive(tmp_path / "pets", "zip", tmp_path / "set")
    app = visit("?data=digits&n_train=5")
    app.choose_data("Your own data…")
    app.drop("Drop a zip", "pets.zip", archive.read_bytes())
    said = app.view("understood", data="pets", running=False)
    expect(said.locator("figure img")).to_have_count(4)
    reads(said, "taken as unlabelled")
    said.get_by_label("Role of 0").select_option(label="background")
    said.get_by_label("Name of 1").fill("<i>cat")
    said.get_by_label("Name of 1").press("Enter")
    expect(said).not_to_contain_text("taken as unlabelled")
    said.get_by_text("Reading options (1 set)").click()
    assert_fits_every_window(app)
    app.press("Train on it")
    app.settled(data="pets")
    reads(app.view("gallery"), "<i>cat")


def test_tables_are_found_or_dropped_together_and_kept_as_yaml(visit, tmp_path):
    files = [
        save(tmp_path / "lab" / "study" / "clinic.csv", frame(kind=LABELS).to_csv()),
        save(tmp_path / "lab" / "study" / "genes.csv", features().iloc[SHUFFLED].to_csv()),
    ]
    app = visit("?data=digits&n_train=5")
    app.look_at(files[0])
    app.view("browser", folder="study").get_by_label("Up").click()
    app.view("browser", folder="lab").get_by_text("study").click()
    app.view("browser", folder="study")
    app.press("Read this folder")
    said = app.view("understood", data="study", running=False)
    expect(said.get_by_text("Train on it")).to_be_disabled()
    said.get_by_label("Role of kind in clinic").select_option(label="label")
    reads(said, "genes.csv is joined to clinic.csv by sample_id")
    assert_reads_rightly(load_dataset(app.downloaded("Download YAML", tmp_path / "kept.yaml")))

    app.page.locator("label.drop", has_text="Drop a zip").locator("input").set_input_files(files)
    app.view("understood", data="dropped tables", running=False)
    app.press("The labels are in clinic:kind")
    said.page.get_by_label("New view's name").fill("early")
    said.page.get_by_label("Its columns").fill("a:c")
    app.press("Add view")
    reads(app.view("understood"), "The view genes keeps 2 columns that no group takes: d, e.")
    expect(said.page.get_by_label("New view's name")).to_have_value("")
    expect(said.page.get_by_label("Columns of the view early")).to_have_value("a:c")
    app.press("Train on it")
    app.settled(data="dropped tables")

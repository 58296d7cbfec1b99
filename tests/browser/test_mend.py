from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import expect

from tests.experiments import spoiled
from workbench.persistence.projects import open_project


def mending(visit, source, project, **settings):
    app = visit(f"?{urlencode({'label': source, 'project': project} | settings)}", wait=False)
    app.page.set_viewport_size({"width": 1280, "height": 720})
    return app


def test_rows_are_relabelled_on_the_label_page(visit, tmp_path, snapshot):
    source = spoiled.write_table(tmp_path / "data/rows.csv", ("low", "high", "<i>wide</i>"))
    files, app = snapshot(source.parent), mending(visit, source, tmp_path / "project", C=10)
    doubts = app.view("doubts", judged=True, drawn=True)
    assert app.layout_faults() == []
    row = doubts.locator(".entry", has=app.page.get_by_title("row-70", exact=True))
    expect(row.locator(".verdict")).to_contain_text("<i>wide</i>")
    row.get_by_role("button", name="Accept").click()
    expect(row).to_contain_text("was low")
    app.press("Undo")
    expect(row.get_by_role("combobox").locator(":checked")).to_have_text("low")
    app.press("Redo")
    app.enter("Find by name", "row-33")
    expect(doubts.locator(".entry")).to_have_count(1)
    app.page.get_by_label("Label of row-33").select_option(label="high")
    expect(doubts).to_contain_text("Edited (2)")

    stored = open_project(source, tmp_path / "project").dataset()
    assert [stored.classes[stored.labels[item]] for item in (33, 70)] == ["high", "<i>wide</i>"]
    assert snapshot(source.parent) == files


def test_a_region_is_mended_beside_the_canvas(visit, tmp_path):
    source = spoiled.write_scenes(tmp_path / "data")
    app = mending(visit, source, tmp_path / "project", segmenter="varied", kernels="color")
    app.press("Look for wrong labels")
    region = app.view("doubts", judged=True, drawn=True).locator(".entry", has_text="s13").first
    region.locator(".picture").click()
    expect(region).to_have_attribute("aria-current", "true")
    region.get_by_role("button", name="Accept").click()
    expect(region).to_contain_text("Mended")
    stored = open_project(source, tmp_path / "project").labels(13)
    assert np.unique(stored[spoiled.PLACES[1]]).tolist() == [spoiled.true_class(13, 1)]
    app.page.get_by_role("button", name="Undo").click()  # the canvas's own
    expect(region.get_by_role("button", name="Accept")).to_be_visible()


def test_a_box_is_removed_and_a_kept_one_outlasts_a_reload(visit, tmp_path):
    source = spoiled.write_boxes(tmp_path / "data")
    app = mending(visit, source, tmp_path / "project", segmenter="varied", kernels="color")

    def entries():
        app.press("Look for wrong labels")
        listed = app.view("doubts", judged=True, drawn=True)
        return (listed.locator(".entry", has_text=name).first for name in ("s13", "s04"))

    removed, kept = entries()
    removed.get_by_role("combobox").select_option(label="Remove the box")
    expect(removed).to_contain_text("Removed")
    assert app.layout_faults() == []
    assert len(open_project(tmp_path / "project").dataset().photos[13].truth().objects) == 1
    app.page.get_by_role("button", name="Undo").click()
    expect(removed.get_by_role("button", name="Accept")).to_be_visible()
    kept.get_by_role("button", name="Keep").click()
    expect(kept.get_by_role("button", name="Keep")).to_have_attribute("aria-pressed", "true")
    app.page.reload()
    _, kept = entries()
    expect(kept.get_by_role("button", name="Keep")).to_have_attribute("aria-pressed", "true")

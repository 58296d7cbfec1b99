"""Enlarging, zooming, sorting and downloading, with the pointer and with the keyboard alone."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import box_of, reads
from workbench import Study

RANGES = """(root) => ["xaxis", "yaxis"].map((name) =>
  root.querySelector(".plot")._fullLayout[name].range)"""
FOCUSED = """() => {
  let element = document.activeElement
  while (element.shadowRoot?.activeElement) element = element.shadowRoot.activeElement
  element.wasReached = true
  let card = element
  while (card && !card.matches?.(":popover-open")) card = card.parentNode ?? card.host
  return Boolean(card)
}"""
UNREACHED = """() => {
  const under = (root) => [...root.querySelectorAll("*")].flatMap((each) =>
    [each, ...(each.shadowRoot ? under(each.shadowRoot) : [])])
  return under(document).filter((each) => !each.wasReached && !each.disabled
    && each.matches("button, select, input, summary, [data-click], .surface")
    && each.checkVisibility()).map((each) => each.outerHTML.slice(0, 80))
}"""


@pytest.fixture(scope="module")
def hundred(tmp_path_factory):
    """A table of a hundred classes."""
    rng, labels = np.random.default_rng(0), np.arange(800) % 100
    views = {v: rng.normal(size=(100, 6))[labels] + 0.5 * rng.normal(size=(800, 6)) for v in "ab"}
    path = tmp_path_factory.mktemp("data") / "hundred.npz"
    np.savez(path, y=[f"kind {label:02}" for label in labels], **views)
    return path


def ranges(app, view):
    app.page.wait_for_timeout(300)
    return np.array(app.view(view).evaluate(RANGES))


def test_a_card_fills_the_window_with_larger_type_and_its_clicks_still_land(visit):
    app = visit()
    title = app.page.get_by_role("heading", name="Truth")
    small = box_of(title)["height"]
    card = app.enlarge("truth")
    app.view("truth", sharp=True)
    assert card.bounding_box() == pytest.approx({"x": 0, "y": 0, "width": 1440, "height": 900})
    assert title.bounding_box()["height"] == pytest.approx(1.5 * small, abs=1)

    whole = ranges(app, "truth")
    app.hover("truth", 60, 140)
    for _ in range(3):
        app.page.mouse.wheel(0, -100)
    zoomed = ranges(app, "truth")
    assert np.ptp(zoomed[0]) < np.ptp(whole[0]) / 2
    x, y = app.place("prediction", 60, 140)
    app.page.mouse.move(x, y)
    app.page.mouse.down()
    app.page.mouse.move(x - 40, y + 30, steps=4)
    app.page.mouse.up()
    np.testing.assert_allclose(ranges(app, "truth"), ranges(app, "prediction"), atol=0.01)
    assert app.place("prediction", 60, 140) == pytest.approx([x - 40, y + 30], abs=2)
    expect(app.page.locator(".ring:visible")).to_have_count(0)  # a drag is no click

    app.click("prediction", 70, 130)
    ring = app.view("truth").locator(".ring")
    box = box_of(ring)
    centre = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
    assert centre == pytest.approx(app.place("truth", 70, 130), abs=3)

    app.page.get_by_label("Opacity of the colours").press("Home")
    app.view("prediction", opacity=0)
    for shown in ("Errors", "Cues"):
        app.page.get_by_label("What the right picture shows").select_option(label=shown)
        app.view("prediction", shows=shown.lower())
    reads(app.view("prediction"), "App")
    app.page.keyboard.press("Escape")
    expect(app.view("why-items")).to_be_visible()
    app.view("gallery").locator(".tile").nth(2).click()
    app.view("truth", sharp=False)  # another photograph starts whole
    assert app.layout_faults() == []


def test_a_hundred_classes_are_read_sorted_searched_and_downloaded(visit, hundred, tmp_path):
    app = visit(f"?data={hundred}&model=average")
    table = Study(hundred).run(model="average").confusion()
    matrix = app.view("confusion")
    rows = matrix.locator(".ytick")
    app.enlarge("confusion")
    expect(rows.first).to_have_text("kind 00")
    expect(matrix.locator(".xtick")).to_have_count(100)
    app.hover("confusion", 50, 5)
    app.page.mouse.wheel(0, 5000)
    expect(rows.last).to_have_text("kind 99")

    matrix.get_by_label("Order").select_option(label="Least on the diagonal")
    worst = (np.diag(table) / table.sum(axis=1)).idxmin()
    expect(rows.first).to_have_text(worst)
    matrix.get_by_label("Search the names").fill("kind 42")
    expect(rows).to_have_text(["kind 42"])
    called = matrix.locator(".xtick").first.text_content()
    assert table.loc["kind 42", called] == table.loc["kind 42"].max()
    saved = pd.read_csv(app.figure_file("confusion", "CSV", tmp_path))
    assert (
        saved.set_index(["true", "predicted"])["items"]["kind 42", called]
        == table.loc["kind 42"].max()
    )
    text = app.figure_file("confusion", "SVG", tmp_path).read_text()
    assert (text.count(">kind 42<"), text.count(">kind 41<")) == (2, 1)
    assert app.figure_file("confusion", "PDF", tmp_path).read_bytes().startswith(b"%PDF")

    app.click("confusion", 0, 0)
    app.page.keyboard.press("Escape")
    reads(app.view("gallery"), f"kind 42 called {called}")
    expect(rows).to_have_count(0)


def test_the_keyboard_reaches_every_control_and_chooses_points(visit):
    app = visit()
    app.press("By class")
    app.view("class-scores")
    for _ in range(150):
        app.page.keyboard.press("Tab")
        app.page.evaluate(FOCUSED)
    assert app.page.evaluate(UNREACHED) == []

    classes = app.view("gallery").get_by_label("Class").locator("option:checked")
    row = app.view("class-scores").locator("[data-click]").nth(1)
    row.press("Enter")
    expect(classes).to_have_text(row.locator("td").first.get_attribute("title"))
    row.press("Space")
    expect(classes).to_have_text("All classes")

    app.enlarge("classes")
    for _ in range(25):
        app.page.keyboard.press("Tab")
        assert app.page.evaluate(FOCUSED)
    weights = app.view("classes").locator(".surface")
    for key in ["ArrowUp"] * 25 + ["ArrowDown"] * 2 + ["Enter"]:
        weights.press(key)
    expect(classes).to_have_text(Study("scenes").dataset.classes[2])
    app.page.keyboard.press("Escape")

    for key in ("ArrowLeft", "ArrowLeft", "Enter"):
        app.view("embedding").locator(".surface").press(key)
    expect(app.view("why-items")).to_be_visible()


def test_a_figure_that_comes_back_has_no_lasso_left_on_it(visit):
    app = visit("?data=digits")
    (x0, x1), (y0, y1) = ranges(app, "embedding") * 0.5
    app.lasso("embedding", [(x0, y0), (x1, y0), (x1, y1), (x0, y1)])
    app.view("gallery").get_by_text("lassoed").click()
    app.view("gallery", count=539)
    app.page.wait_for_timeout(500)
    assert not any(chosen for (chosen,) in app.traces("embedding", "selectedpoints"))
    expect(app.view("embedding").locator(".selectionlayer path")).to_have_count(0)

"""No control is covered and no heading clipped, on any page, at the sizes of common windows."""

import re

from playwright.sync_api import expect

from tests.browser.files import link
from tests.browser.tour import use_every_page

WINDOWS = [(1180, 720), (1920, 937), (1440, 900)]


def assert_fits_every_window(app):
    for width, height in WINDOWS:
        app.page.set_viewport_size({"width": width, "height": height})
        app.page.wait_for_timeout(150)  # figures follow their cards
        assert app.layout_faults() == [], (width, height)


def test_every_page_with_tables(visit, tables, sweep, tmp_path):
    app = visit(link(tables))
    use_every_page(app, tables, sweep, tmp_path, lambda: assert_fits_every_window(app))


def test_the_pages_with_scenes_and_their_eight_scores(visit, sweep):
    app = visit("?kernels=color,oi")
    app.toggle("pi")
    app.settled(kernels="color,boundary,oi")
    app.page.get_by_text("More settings").click()
    assert_fits_every_window(app)
    app.press("Confusion")
    app.page.get_by_label("What the right picture shows").select_option(label="Segments")
    app.view("prediction", partition=3)
    assert_fits_every_window(app)
    app.click("truth", 60, 140)
    app.view("why-items")
    assert_fits_every_window(app)
    app.press("Compare")
    app.view("repaired")
    assert_fits_every_window(app)
    app.press("Ablate")
    app.press("Run all 8 subsets")
    app.enter("The folder that", sweep)
    for view in ("gain-grid", "sweep-figure"):
        expect(app.view(view)).to_be_visible()
    assert_fits_every_window(app)


def test_scores_with_long_changes_fit_on_both_sides_of_where_the_tabs_wrap(visit):
    app = visit("?kernels=position")
    app.settled()
    app.toggle("app")
    expect(app.view("scores", stale=False).locator(".score").first).to_contain_text(
        re.compile(r"\+\d\d\.\d")
    )
    for width in range(1180, 1700, 40):
        app.page.set_viewport_size({"width": width, "height": 800})
        app.page.wait_for_timeout(150)
        assert app.layout_faults() == [], width


def test_the_check_sees_a_covered_control_and_a_clipped_heading(visit, tables):
    app = visit(link(tables))
    app.view("scores").evaluate("pane => { pane.style.translate = '0 40px' }")
    app.view("learner").locator("h3").evaluate("title => { title.style.width = '20px' }")
    assert {"covered: Pin", "clipped: Learner"} <= set(app.layout_faults())

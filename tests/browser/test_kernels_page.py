"""The Kernels page in Chromium."""

from playwright.sync_api import expect

from tests.browser.driver import box_of, reads


def test_the_two_sides_are_linked_and_the_page_fits_a_small_window(visit):
    app = visit("?data=digits&kernels=pixels,ink&n_train=10")
    app.page.set_viewport_size({"width": 1180, "height": 720})
    app.turn_to("Kernels")
    reads(app.view("neighbours", stale=False), "nearest training items")
    app.view("alignments")
    assert app.layout_faults() == []

    (x, y), (u, v) = (app.traces(side, "x", "y")[-1] for side in ("before", "after"))
    at = x.index(max(x))
    app.hover("before", x[at], y[at])
    ring = app.view("after").locator(".ring")
    expect(ring).to_be_visible()
    app.click("before", x[at], y[at])
    app.answered()
    box = box_of(ring)
    centre = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    assert (
        max(abs(a - b) for a, b in zip(centre, app.place("after", u[at], v[at]), strict=True)) < 3
    )

    app.press("Training items")
    expect(app.view("matrices", split="train")).to_be_visible()

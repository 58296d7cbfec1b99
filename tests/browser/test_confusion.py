import numpy as np
from playwright.sync_api import expect

from workbench import Study


def test_the_scores_by_class_are_the_runs_own(visit):
    app = visit()
    mean = app.settled()["Mean IoU"]
    app.press("By class")
    rows = app.view("class-scores").locator("tbody tr")
    assert float(rows.first.locator("td").nth(1).evaluate("e => e.firstChild.data")) == mean
    assert app.layout_faults() == []
    rows.nth(1).click()
    app.view("class-scores").locator("tr.chosen").wait_for()
    app.press("Co-occurrence")
    app.view("counts")


def test_scenes_have_a_confusion_of_pixels_and_one_of_segments(visit):
    app, result = visit("?kernels=color"), Study("scenes").run(kernels="color")
    app.press("Confusion")
    for unit in ("pixels", "segments"):
        app.press(unit.title())
        expect(app.view("confusion", unit=unit)).to_contain_text(f"true {unit}")
        counts, ((shares,), _) = result.confusion(unit).to_numpy(), app.traces("confusion", "z")
        shown = np.nan_to_num(np.array(shares, float).diagonal())
        np.testing.assert_allclose(shown, counts.diagonal() / counts.sum(axis=1), atol=1e-3)
    app.click("confusion", 3, 3)
    app.view("gallery", count=int(np.count_nonzero(result.scorecard.objects[:, 3])))
    app.press("Co-occurrence")
    expect(app.view("counts")).to_be_visible()
    expect(app.view("confusion")).to_be_hidden()

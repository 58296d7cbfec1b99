"""Uses every page once, in whatever host the app is open."""

import zipfile

from playwright.sync_api import expect

from tests.browser.driver import reads
from workbench import Study, cross_validate, load_run


def use_every_page(app, tables, sweep, folder, look=lambda: None):
    """The app must have the `tables` open. `look` is called whenever a page is full."""
    study = Study(tables)

    def assert_shows(**settings):
        result = study.run(**settings)
        scores = app.settled(kernels=",".join(study.shorten(result.settings)))
        assert scores["Class mean"] == round(100 * result.metrics["accuracy"], 1)
        return result

    app.press("Explore")
    assert_shows()
    app.view("gallery").locator(".tile").first.click()
    expect(app.view("why-items")).to_be_visible()
    look()
    app.press("Back to the weights")
    app.enlarge("confusion")
    assert app.figure_file("confusion", "CSV", folder).read_text().startswith("true,predicted")
    app.page.keyboard.press("Escape")
    for key in (*["ArrowUp", "ArrowLeft"] * 3, "Enter"):
        app.view("confusion").locator(".surface").press(key)
    app.view("gallery").get_by_text("called").and_(app.page.locator(".chip")).click()
    app.toggle("right")
    without = assert_shows(kernels="left,noise")
    look()

    app.turn_to("Kernels")
    reads(app.view("alignments"), "Ideal")
    look()

    app.press("Compare")
    reads(app.view("compare-scores"), "left, noise, right → left, noise")
    expect(app.view("broken").locator("button[data-click=open]").first).to_be_visible()
    look()

    app.press("Keep")
    app.enter("Or a folder to save it in", folder / "run")
    reads(app.view("save", tone="good"), str(folder / "run"))
    assert load_run(folder / "run").metrics == without.metrics
    saved = app.downloaded("Download as a zip", folder / "run.zip")
    look()

    app.press("Ablate")
    app.press("Run all 4 subsets")
    expect(app.view("gain-grid")).to_be_visible()
    app.drop("Or drop a sweep", "mine.csv", (sweep / "sweep.csv").read_bytes())
    reads(app.view("sweep-title"), "Sweep mine.csv")
    with zipfile.ZipFile(app.downloaded("Tables (CSV and LaTeX)", folder / "t.zip")) as archive:
        assert "left + noise" in archive.read("subsets.csv").decode()
    look()
    app.view("subsets", done=4).locator("tbody tr", has_text="●○").click()
    assert_shows(kernels="left")

    app.press("Validate")
    app.page.get_by_label("Folds").fill("2")
    app.press("Cross-validate")
    expected = cross_validate(study, cv=2, kernels="left").metrics["accuracy"]
    reads(app.view("fold-scores", done=2), f"Class mean{100 * expected:.1f}")
    app.view("validate-controls", running=False)
    look()

    app.press("Curves")
    app.press("Draw the curves")
    reads(app.view("accuracy-curves"), "SKM")
    app.view("curves-controls", running=False)
    look()

    app.press("Label")
    reads(app.view("projects"), "Mend the labels of tables")
    look()

    app.press("Playground")
    step = int(app.view("learned").get_attribute("data-position"))
    app.press("One step on")
    expect(app.view("learned", position=step + 1)).to_be_visible()
    look()

    reads(app.look_at(tables), "Classify")
    app.drop("Drop a zip", "mine.csv", b"size,label\n1,a\n2,a\n8,b\n9,b")
    reads(app.view("understood", data="mine", running=False), "Classify 4 items")
    look()

    app.press("Keep")
    app.drop("Drop a run", "run.zip", saved.read_bytes())
    assert_shows(kernels="left,noise")
    app.toggle("right")
    assert_shows()

"""`panel serve workbench/app.py` in Chromium, with no network."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driver import serving
from workbench import Study
from workbench.inspection.selection import Selection, selected_pictures

APP, RI = "sift,ssim,color,phog", "surround,gist,position"
EVERYTHING = f"{APP},boundary,{RI},oi"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def scenes():
    return Study("scenes").run()


def farthest_test_point(app):
    """One that no other point hides."""
    x, y, items = map(np.array, app.traces("embedding", "x", "y", "customdata")[-1])
    everyone = np.hstack([np.array(each) for each in app.traces("embedding", "x", "y") if each[0]])
    gaps = np.sort(np.hypot(x[:, None] - everyone[0], y[:, None] - everyone[1]), axis=1)[:, 1]
    best = gaps.argmax()
    return float(x[best]), float(y[best]), int(items[best])


def test_toggling_switching_the_learner_and_clicking_a_point(visit, scenes):
    app = visit()
    assert app.settled()["Pixels"] == round(100 * scenes.metrics["pixel_accuracy"], 1)
    assert app.page.evaluate("document.documentElement.scrollHeight") <= 900

    app.toggle("ri")
    without = scenes.study.run(kernels="app,pi,oi").metrics["class_pixel_accuracy"]
    assert app.settled(kernels=f"{APP},boundary,oi")["Class mean"] == round(100 * without, 1)
    expect(app.view("scores").locator(".score .bad").first).to_contain_text("−")
    expect(app.view("totals", kernels=f"{APP},boundary", preview=False)).not_to_contain_text("gist")
    expect(app.page).to_have_url(f"{app.page.url.split('?')[0]}?data=scenes&kernels=app,pi,oi")

    app.press("SKM")
    app.view("embedding", model="skm", preview=False)
    x, y, item = farthest_test_point(app)
    app.click("embedding", x, y)
    name = scenes.dataset.photos[scenes.samples.items.origins[item]].name
    app.view("prediction", photo=name, item=item)
    app.view("why-items", item=item)
    app.press("Back to the weights")
    expect(app.view("classes")).to_be_visible()


def test_the_views_are_linked(visit, scenes):
    app = visit()
    app.view("embedding", preview=False)
    classes, items = scenes.classes, scenes.samples.items

    pair = classes.index("horse"), classes.index("duck")
    app.click("counts", pair[1], pair[0])
    app.view("gallery", count=len(selected_pictures(scenes, Selection(pair=pair))))
    app.press("horse with duck ✕")
    app.view("gallery", count=len(scenes.samples.split.test))

    app.view("points", preview=False)
    app.click("points", 0, classes.index("duck"))
    app.page.locator("[data-view=truth]:not([data-item=null])").wait_for()
    opened = int(app.view("truth").get_attribute("data-item"))
    assert opened < items.n_train
    assert classes[items.labels[opened]] == "duck"

    app.click("classes", 0, classes.index("hen"))
    expect(app.page.get_by_label("Class", exact=True).locator(":checked")).to_have_text("hen")
    app.page.get_by_label("Class", exact=True).select_option(label="All classes")
    app.view("gallery", count=len(scenes.samples.split.test))

    x, y, item = farthest_test_point(app)
    reach = 0.05
    corners = [(x - reach, y - reach), (x + reach, y - reach), (x + reach, y + reach)]
    app.lasso("embedding", [*corners, (x - reach, y + reach), corners[0]])
    expect(app.view("gallery")).to_contain_text("lassoed")
    assert 0 < int(app.view("gallery").get_attribute("data-count")) < 20
    expect(app.view("classes")).not_to_contain_text("sky" if items.labels[item] else "deer")
    expect(app.view("classes")).to_contain_text(classes[items.labels[item]])

    app.view("gallery").get_by_text("lassoed").click()
    app.view("gallery", count=len(scenes.samples.split.test)).locator(".tile").nth(3).click()
    name = scenes.dataset.photos[selected_pictures(scenes)["photo"][3]].name
    app.view("prediction", photo=name)
    app.click("prediction", 5, 5)
    expect(app.page.get_by_text("Called sky")).to_be_visible(timeout=60_000)
    app.page.get_by_label("What the right picture shows").select_option(label="Vote only")
    app.view("prediction", step="vote")


def test_mistakes_get_a_message_and_visitors_are_apart(visit, tmp_path):
    app, other = visit("?kernels=pi,oi"), visit()
    before = app.settled(kernels="boundary,oi")
    app.toggle("pi")
    expect(app.page.get_by_role("alert")).to_contain_text("No kernel is selected")
    app.look_at(tmp_path / MARKUP)
    expect(app.view("understood").get_by_role("alert")).to_contain_text(MARKUP)
    app.toggle("pi")
    assert app.settled(kernels="boundary,oi") == before
    other.settled(kernels=EVERYTHING)
    expect(other.page.get_by_role("alert")).to_have_count(0)


def test_the_command_serves_a_working_page(visit, tmp_path):
    with serving(tmp_path / "log", ("workbench.cli", "app", "digits", "--no-show"), "") as served:
        for host in ("localhost", "127.0.0.1"):
            app = visit(address=served.address.replace("localhost", host))
            assert app.settled(data="digits")["Class mean"] > 95
        app.look_at(tmp_path / "nowhere")
        expect(app.page.get_by_role("alert")).to_contain_text("nowhere")
        expect(app.page.get_by_role("alert")).not_to_contain_text("outside the folders")


def test_a_folder_of_tables_with_markup_for_class_names(visit, tmp_path):
    rng = np.random.default_rng(0)
    labels = np.repeat([MARKUP, "=1+1", "<b>c</b>"], 20)
    for view in ("near", "<i>far"):
        rows = [f"{label},{rng.normal(i // 20)},{rng.normal()}" for i, label in enumerate(labels)]
        (tmp_path / f"{view}.csv").write_text("\n".join(["label,a,b", *rows]))
    app = visit("?data=digits")
    app.open_path(tmp_path)
    app.settled(data=tmp_path.name)
    expect(app.view("confusion", data=tmp_path.name)).to_contain_text("<b>c</b>")
    expect(app.view("toggles")).to_contain_text("<i>far")
    expect(app.view("data")).to_contain_text("seeded")

    counts = Study(tmp_path).run().confusion().to_numpy()
    numbers = app.view("confusion").locator(".heatmap-label")
    expect(numbers).to_have_count(int(np.count_nonzero(counts)))
    expect(numbers.first).to_have_text(f"{counts[0, 0] / counts[0].sum():.0%}")
    true, called = np.unravel_index((counts - np.diag(counts.diagonal())).argmax(), counts.shape)
    app.click("confusion", int(called), int(true))
    app.view("gallery", count=int(counts[true, called])).locator(".tile").first.click()
    app.view("why-items")
    assert app.page.locator("img[src=x]").count() == 0

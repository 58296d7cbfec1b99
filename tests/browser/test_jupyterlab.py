"""notebooks/app.ipynb in a real JupyterLab, with no network."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PATIENCE_MS, ROOT, App, serving

APP = "sift,ssim,color,phog"


@pytest.fixture
def lab(browser, tmp_path):
    shutil.copy(ROOT / "notebooks" / "app.ipynb", tmp_path)
    command = (
        *("jupyterlab", "--no-browser", "--allow-root", "--expose-app-in-browser"),
        *("--IdentityProvider.token=test", f"--ServerApp.root_dir={tmp_path}"),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    )
    (tmp_path / "CONFIG" / "labconfig").mkdir(parents=True)
    (tmp_path / "CONFIG" / "labconfig" / "page_config.json").write_text('{"buildCheck": false}')
    homes = {f"JUPYTER_{each}_DIR": str(tmp_path / each) for each in ("CONFIG", "RUNTIME")}
    with serving(tmp_path / "log", command, "doc/tree/app.ipynb?token=test", **homes) as served:
        app = App(browser, served.address, width=1700, height=2400)
        app.page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
        yield app
        app.close()
    assert not app.outside_requests


def test_the_app_the_ipywidgets_and_python_share_one_state(lab):
    lab.page.evaluate("() => { window.jupyterapp.commands.execute('notebook:run-all-cells') }")
    without = lab.settled(kernels=f"{APP},boundary")  # as the notebook's own request left it
    alone = lab.page.locator("[data-view=totals]").nth(1)
    expect(alone).to_contain_text("boundary", timeout=PATIENCE_MS)
    assert alone.bounding_box()["height"] > 200

    pi, ri = (lab.page.locator(".widget-toggle-button", has_text=name) for name in ("PI", "RI"))
    expect(ri).not_to_contain_class("mod-active")
    lab.toggle("ri")
    scores = lab.settled(kernels=f"{APP},boundary,surround,gist,position")
    assert scores["Class mean"] > without["Class mean"]
    expect(ri).to_contain_class("mod-active", timeout=PATIENCE_MS)
    pi.click()
    lab.settled(kernels=f"{APP},surround,gist,position")

    lab.press("SKM")
    lab.view("embedding", model="skm", rough=False)
    x, y = lab.traces("embedding", "x", "y")[-1]
    lab.click("embedding", x[0], y[0])
    item = lab.view("why-items").get_attribute("data-item")
    lab.view("truth", item=item)

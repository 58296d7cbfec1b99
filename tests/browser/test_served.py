"""What a served page does when others visit, when its address changes and when its server goes."""

import re

import psutil
from playwright.sync_api import expect

from tests.browser.driver import reads, serving
from tests.browser.files import link, write_binary_masks
from tests.browser.tour import use_every_page
from workbench import ReadOptions, Study


def test_every_page_works_for_visitors_who_came_before_it_was_first_opened(
    visit, tables, sweep, tmp_path
):
    with serving(tmp_path / "log") as served:
        visitors = {name: visit(link(tables), served.address) for name in ("first", "second")}
        for name, app in visitors.items():
            use_every_page(app, tables, sweep, tmp_path / name)
    assert "Traceback" not in (tmp_path / "log").read_text()


def test_the_page_says_that_its_server_is_gone_and_reopens_the_same_run(visit, tables, tmp_path):
    with serving(tmp_path / "log") as served:
        app = visit(link(tables), served.address)
        app.toggle("left")
        app.press("Keep")
        before, notice = app.settled(kernels="noise,right"), app.page.locator(".connection")
        server = psutil.Process(served.pid)
        server.suspend()
        try:
            app.press("Ablate")
            reads(notice, "The server is not answering")
        finally:
            server.resume()
        expect(app.view("ablate-controls")).to_be_visible()
        expect(notice.locator("p")).to_be_hidden()
        app.answered()
    reads(notice, "The server has gone away")
    assert app.page.locator("[inert] input.switch").count() >= 3
    with serving(tmp_path / "log", port=served.port):
        expect(notice).to_have_attribute("data-status", "live")
        assert app.settled(kernels="noise,right") == before
        expect(app.view("ablate-controls")).to_be_visible()
        app.toggle("noise")
        app.settled(kernels="right")


def test_back_and_forward_move_between_runs(visit, tables):
    app = visit(link(tables))
    app.toggle("left")
    app.settled(kernels="noise,right")
    app.choose_data("Handwritten digits in six views")
    app.settled(data="digits")
    for move, facts in (
        (app.page.go_back, {"data": "tables", "kernels": "noise,right"}),
        (app.page.go_back, {"data": "tables", "kernels": "left,noise,right"}),
        (app.page.go_forward, {"data": "tables", "kernels": "noise,right"}),
        (app.page.go_forward, {"data": "digits"}),
    ):
        move()
        app.settled(**facts)
        app.answered()
    expect(app.page).to_have_url(re.compile(r"\?data=digits$"))


def test_a_refused_value_leaves_its_box(visit, tables):
    app = visit(link(tables, C=3))
    for _ in range(2):  # the second time, nothing at all changes on the server
        app.set("C", "lots")
        reads(app.view("message"), "C must be")
        expect(app.page.locator("input[name=C]")).to_have_value("3")


def test_masks_of_0_and_255_are_settled_on_screen_and_the_link_keeps_the_choice(visit, tmp_path):
    folder = write_binary_masks(tmp_path / "squares")
    (folder / "classes.txt").write_text("square\nbackground")
    app = visit(link(folder, kernels="color"), wait=False)
    reads(app.view("message"), "has no name for the values 255")
    expect(app.view("message")).not_to_contain_text("--classes")
    app.press("If 255 is square")
    result = Study(folder, ReadOptions(classes={0: "background", 255: "square"})).run(
        kernels="color"
    )
    scores = app.settled()
    assert scores["AP"] == round(100 * result.metrics["ap"], 1)
    expect(app.page).to_have_url(re.compile(r"classes=0\+background,255\+square&kernels=color$"))
    again = visit(address=app.page.url)
    assert again.settled() == scores
    reads(again.view("data"), "Read with classes=0 background,255 square")

"""The commands of docs/serving.md, as they are written, with two students."""

import os
import re
import shutil
import sys
import textwrap
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.driver import (
    CHROMIUM,
    CLASS_HOST,
    ROOT,
    App,
    chromium,
    free_port,
    listening,
    reads,
)
from tests.browser.files import link, write_tables
from tests.conftest import missing
from workbench import Study, load_run

ADDRESS = f"http://{CLASS_HOST}:5006/app"
NAME_BOX = "Or a name to save it under"


@pytest.fixture
def sign_in(tmp_path):
    for program in ("bash", CHROMIUM or "chromium"):
        if not shutil.which(program):
            missing(program)
    manual = (ROOT / "docs" / "serving.md").read_text("utf-8")
    block = textwrap.dedent(re.search(r"\n\n((?: {4}.*\n)+)", manual)[1])
    assert ADDRESS in manual
    write_tables(tmp_path / "course" / "data" / "tables")
    (tmp_path / "workbench").mkdir()
    shutil.copy(ROOT / "workbench" / "app.py", tmp_path / "workbench")
    port = free_port()
    variables = {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "BOKEH_DEFAULT_SERVER_PORT": str(port),
    }

    def as_student(name, password, query=""):
        app = App(browser, ADDRESS + query)
        app.page.locator("input[name=username]").fill(name)
        app.set("password", password)
        return app

    with (
        listening(["bash", "-ec", block], port, tmp_path / "log", tmp_path, variables),
        chromium(f"--host-resolver-rules=MAP {CLASS_HOST}:5006 127.0.0.1:{port}") as browser,
    ):
        yield as_student
    assert "Traceback" not in (tmp_path / "log").read_text()


def test_two_students_sign_in_work_apart_and_sign_out(sign_in, tmp_path):
    data, runs = tmp_path / "course" / "data", tmp_path / "course" / "runs"
    private, held = write_tables(tmp_path / "private"), sorted(data.rglob("*"))
    reads(sign_in("ada", "a guess").page.locator("body"), "Invalid username or password")
    ada = sign_in("ada", "a long password", link(private))
    ben = sign_in("ben", "another", link("digits", n_train=3))
    reads(ada.view("message"), "leads outside the folders")
    ben.settled()

    students = ("ada", ada, "left", "noise,right"), ("ben", ben, "right", "left,noise")
    for name, app, off, kept in students:
        reads(app.page.locator(".account"), name)
        app.choose_data("data/tables")
        app.settled(data="tables")
        app.toggle(off)
        app.settled(kernels=kept)
        app.press("Keep")
        for refused in (data / "run", data / "tables" / "run", "../ada-or-ben/run", private):
            app.enter(NAME_BOX, refused)
            reads(app.view("save", tone="bad"), f"{refused}: leads outside")
        app.page.get_by_placeholder(NAME_BOX).fill("first")
        app.page.get_by_role("button", name="Save", exact=True).dblclick()
        reads(app.view("save", tone="good"), str(runs / name / "first"))
        assert ",".join(Study(private).shorten(load_run(runs / name / "first").settings)) == kept
    assert sorted(data.rglob("*")) == held
    assert sorted(path.name for path in runs.iterdir()) == ["ada", "ben"]

    ada.press("Copy as Python")  # over plain HTTP
    ada.page.get_by_placeholder(NAME_BOX).press("ControlOrMeta+v")
    expect(ada.page.get_by_placeholder(NAME_BOX)).to_have_value(re.compile("kernels='noise,right'"))

    listed = ben.page.get_by_label("Runs on this server")
    expect(listed.locator("option")).to_have_text([re.compile("Runs"), "ben/first", "ada/first"])
    listed.select_option(label="ada/first")
    assert ben.settled(kernels="noise,right") == ada.settled()
    reads(ben.look_at(data / ".." / ".." / "private"), "leads outside the folders")
    ben.view("browser").get_by_label("Up").click()
    expect(ben.view("browser", folder=data.name).get_by_label("Up")).to_be_disabled()
    ben.press("Explore")

    ada.page.get_by_role("link", name="Sign out").click()
    ada.page.wait_for_url("**/logout")
    ada.page.goto(ADDRESS)
    expect(ada.page.locator("input[name=password]")).to_be_visible()
    ben.toggle("noise")
    ben.settled(kernels="right")
    assert not ada.errors + ben.errors

"""The pages beyond Explore."""

import zipfile
from itertools import combinations

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driver import PATIENCE_MS, box_of, reads
from tests.browser.files import TAG, link

COLOURS = {"red": (200, 30, 30), "blue": (30, 30, 200)}


def swatch(path, colour, seed):
    pixels = np.random.default_rng(seed).normal(COLOURS[colour], 20, (40, 40, 3))
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(path)
    return path


def assert_apart(app, *views):
    boxes = [box_of(app.view(view)) for view in views]
    for a, b in combinations(boxes, 2):
        assert any(
            a[start] + a[size] <= b[start] or b[start] + b[size] <= a[start]
            for start, size in (("x", "width"), ("y", "height"))
        )


def test_a_pinned_run_stays_as_a(visit, tables, tmp_path):
    app = visit(link(tables))
    first = app.settled()["Class mean"]
    app.press("Compare")
    app.press("Try it without noise")
    app.press("Pin A")
    reads(app.view("compare"), "Unpin A")
    app.toggle("right")
    scores = app.view("compare-scores")
    reads(scores, "left, noise, right → left")
    reads(app.view("broken"), TAG)
    cells = scores.locator("tbody tr").first.locator("td")
    expect(cells.nth(2)).to_have_text(f"{app.settled()['Class mean']:.1f}", timeout=PATIENCE_MS)
    assert float(cells.nth(1).text_content()) == first > float(cells.nth(2).text_content()) + 10
    assert_apart(app, "compare-scores", "compare-classes", "broken", "compare-embeddings")

    with zipfile.ZipFile(app.downloaded("Tables (CSV and LaTeX)", tmp_path / "t.zip")) as archive:
        assert "'=1+1" in archive.read("classes.csv").decode()
    report = app.downloaded("Report with figures", tmp_path / "report.html")
    page = visit(address=report.as_uri(), wait=False).page
    page.locator(".barlayer .point").first.wait_for(state="attached")
    assert TAG in page.locator("td").all_text_contents()


def test_an_ablations_row_loads_its_run(visit, tables):
    app = visit(link(tables))
    app.press("Ablate")
    app.press("Run all 8 subsets")
    assert_apart(app, "subsets", "importance", "class-gains", "gain-grid")
    row = app.view("subsets", done=8).locator("tbody tr", has_text="○●○")
    score = float(row.locator("b").first.text_content())
    row.click()
    app.page.wait_for_url("**kernels=noise", wait_until="commit")
    reads(app.view("scores", stale=False), f"{score:.1f}")
    assert app.settled()["Class mean"] == score < 60


def test_a_dropped_photograph_is_labelled_and_a_downloaded_run_reopens(visit, tmp_path):
    for seed, colour in enumerate([*COLOURS] * 4):
        swatch(tmp_path / "set" / colour / f"{seed}.png", colour, seed)
    app = visit(link(tmp_path / "set", kernels="spk-rgb", C=3))
    app.press("Keep")
    app.drop("Drop a photograph", "notes.png", b"words")
    reads(app.view("labelled", tone="bad"), "notes.png: not an image")
    app.drop("Drop a photograph", "new.png", swatch(tmp_path / "new.png", "blue", 9).read_bytes())
    assert app.view("labelled", name="new.png").locator("td").first.inner_text().strip() == "blue"

    saved = app.downloaded("Download as a zip", tmp_path / "run.zip")
    later = visit(link("digits", n_train=3))
    later.press("Keep")
    later.drop("Drop a run", "run.zip", saved.read_bytes())
    reads(later.view("open", tone="good"), "The saved run on set is open")
    expect(later.page.locator("input[name='C']")).to_have_value("3", timeout=PATIENCE_MS)


def test_the_playground_steps_and_the_curves_are_drawn(visit, tables):
    app = visit(link(tables))
    app.press("Playground")
    app.view("learned", position=0)
    app.press("One step on")
    app.view("learned", position=1)
    app.press("Play")
    app.page.locator("[data-view=gap]:not([data-position='1'])").wait_for()
    app.press("3 Slide C")
    expect(app.view("path")).to_be_visible()

    app.press("Curves")
    app.view("curves-controls").get_by_role("button").first.click()
    reads(app.view("accuracy-curves"), "SKM")
    reads(app.view("det"), "SKM")
    assert_apart(app, "accuracy-curves", "weight-patterns", "cost-path", "det")


def test_the_leaderboard_is_drawn_and_downloaded_and_loads_a_learner(visit, tables, tmp_path):
    app = visit(link(tables, auto_tune="none"))
    app.press("Validate")
    app.page.get_by_label("Folds").fill("2")
    app.press("Rank all models")
    table = app.view("leaderboard", done=2)
    reads(app.view("verdict"), "baseline")
    reads(app.view("forest"), "Tuned SVC")
    assert_apart(app, "verdict", "leaderboard", "forest", "notes")
    assert app.layout_faults() == []
    with zipfile.ZipFile(app.downloaded("Tables (CSV and LaTeX)", tmp_path / "t.zip")) as archive:
        assert "Random forest & " in archive.read("summary.tex").decode()
    table.locator("tbody tr", has_text="EasyMKL").click()
    app.page.wait_for_url("**model=easymkl**", wait_until="commit")

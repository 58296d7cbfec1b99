"""The Data page trains on nothing but what it shows, and keeps visitors where they may be."""

import io
import re
import zipfile
from pathlib import Path

import pytest

from tests.data.exports import LABELS, SHUFFLED, assert_reads_rightly, features, frame, write_pairs
from tests.data.files import save
from tests.ui.conftest import shown
from workbench import ReadOptions, State, WorkbenchError, load_dataset
from workbench.data.typed_options import TYPED_OPTIONS
from workbench.ui import dropped
from workbench.ui.data import DataPage
from workbench.ui.data.options import options_form

TABLE = features().assign(label=LABELS).to_csv().encode()


class Visitor:
    def __init__(self):
        self.state = State()
        self.page = DataPage(self.state)
        self.draft = self.page.draft

    def read(self, path):
        return self.after(self.page.browser.pane.act, "read", str(path))

    def act(self, *words):
        return self.after(self.page.understood.pane.act, *words)

    def drop(self, files):
        return self.after(self.draft.upload, files)

    def after(self, action, *values):
        action(*values)
        self.state.wait()
        return shown(self.page.understood.pane)

    def give_role(self, name, role):
        place = [column.name for column in self.draft.seen.report.columns].index(name)
        return self.act("role", str(place), role)


def zipped(files, **options):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, **options) as archive:
        for name, each in files.items():
            archive.writestr(name, each)
    return content.getvalue()


@pytest.fixture
def visitor():
    return Visitor()


@pytest.fixture
def confined(tmp_path, monkeypatch):
    for name in ("open/table", "secret"):
        save(tmp_path / name / "v.csv", TABLE)
    monkeypatch.setenv("WORKBENCH_ALLOW", str(tmp_path / "open"))
    monkeypatch.setenv("WORKBENCH_UPLOAD_MB", "0.01")
    return Visitor()


def test_scenes_are_shown_corrected_kept_and_only_then_trained(visitor, tmp_path):
    folder = write_pairs(tmp_path / "set", "{side}/{n}.png", "{side}annot/{n}.png")
    html = visitor.read(folder)
    assert (html.count("<img"), "Localize objects in 6 photographs" in html) == (4, True)
    visitor.act("meaning", "0", "background")
    visitor.act("meaning", "3", "void")
    visitor.act("split", True)
    html = visitor.act("rename", "1", "<b>cat")
    assert ("<b>cat" in html, "&lt;b&gt;cat" in html, visitor.state.study) == (False, True, None)
    visitor.act("save", None)
    assert "is there already" in visitor.act("save", None)
    visitor.act("train", None)
    dataset = visitor.state.settled.dataset
    assert (dataset.classes, dataset.has_background) == (("<b>cat", "2"), True)
    assert (dataset.given_split, visitor.state.page) == (None, "Explore")
    assert load_dataset(tmp_path / "set.yaml").fingerprint == dataset.fingerprint
    visitor.read(tmp_path / "set.yaml")
    visitor.act("meaning", "3", "class")
    assert visitor.draft.seen.report.classes == ["<b>cat", "2", "3"]
    visitor.act("reset", None)
    assert visitor.draft.seen.report.classes == ["1", "2", "3"]


def test_the_label_column_is_chosen_and_corrections_stay_with_their_data(visitor, tmp_path):
    for name in "ab":
        save(tmp_path / name / "v.csv", features().assign(kind=LABELS, age=SHUFFLED % 4).to_csv())
    assert "no labels" in visitor.read(tmp_path / "a")
    visitor.act("train", None)
    assert visitor.state.study is None
    visitor.act("remedy", "If the labels are in age")
    assert visitor.draft.seen.report.classes == list("0123")
    visitor.give_role("kind", "label")
    visitor.give_role("age", "unused")
    visitor.act("train", None)
    assert_reads_rightly(visitor.state.settled.dataset)
    assert "no labels" in visitor.read(tmp_path / "b")
    assert "must be" in visitor.act("option", "decimal", ";")
    assert "Classify 24 items" in visitor.act("option", "label_column", "kind")


def test_reading_options_have_plain_titles_and_their_names_in_the_tooltip():
    form = options_form(ReadOptions(threshold=0, as_first_release=True), is_confined=False)
    fields = re.findall(r'<label[^>]* title="(\w+): [^>]*><span[^>]*>([^<]+)<', form)
    assert [name for name, _ in fields] == list(TYPED_OPTIONS)
    assert all(title[0].isupper() and "_" not in title for _, title in fields)
    assert re.search(r'name="threshold"[^>]* value="0"', form)


def test_what_is_still_being_read_cannot_be_trained(visitor, tmp_path):
    visitor.read(save(tmp_path / "v.csv", TABLE))
    visitor.draft.correct(rename={"cat": "lynx"})
    assert not visitor.draft.can_train
    visitor.state.wait()
    assert visitor.draft.can_train


def test_the_page_starts_on_the_open_data(tmp_path):
    state = State(str(save(tmp_path / "v.csv", TABLE)))
    state.wait()
    page = DataPage(state)
    state.wait()
    assert page.draft.seen.report.classes == ["cat", "dog", "hen"]


def test_dropped_tables_and_zips_train_and_go_when_the_visitor_leaves(confined):
    tables = {
        "labels.csv": frame(label=LABELS).to_csv(),
        "g.csv": features().iloc[SHUFFLED].to_csv(),
    }
    folders = []
    for files in ({"a.zip": zipped(tables)}, {f"../{n}": t.encode() for n, t in tables.items()}):
        assert "Save YAML" not in confined.drop(files)
        confined.act("train", None)
        assert_reads_rightly(confined.state.settled.dataset)
        folders.append(confined.draft.seen.path)
    assert all(map(Path.exists, folders))
    confined.drop({"v.csv": TABLE})
    assert list(map(Path.exists, folders)) == [False, True]
    with pytest.raises(WorkbenchError, match="leads outside"):
        Visitor().state.access.open_study(folders[1])
    confined.state.close()
    assert not confined.state.access.dropped.folder.exists()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.zip": zipped({"v.csv": b"0" * 60_000})}, "more than the limit of 0.05 MB"),
        ({"a.zip": zipped({f"{n}.csv": "" for n in range(4)})}, "limit of 3 files"),
        ({"a.zip": zipped({"../v.csv": TABLE})}, "leads outside"),
        ({"a.zip": zipped({"a": "", "a/b": ""})}, "cannot be stored"),
        ({"a.zip": b"PK not really"}, "is damaged"),
        ({"a.zip": zipped({"v.csv": TABLE}), "v.csv": TABLE}, "by itself"),
        ({"photo.jpg": b"x"}, "zip the folder"),
    ],
)
def test_a_refused_upload_leaves_nothing(confined, monkeypatch, files, cause):
    monkeypatch.setattr(dropped, "MOST_FILES", 3)
    assert cause in confined.drop(files)
    assert list(confined.state.access.dropped.folder.iterdir()) == []


def test_a_confined_visitor_sees_reads_and_writes_nothing_outside(confined, tmp_path, symlink):
    browser = confined.page.browser
    symlink(tmp_path / "open" / "door", tmp_path / "secret")
    save(tmp_path / "open" / "out.yaml", "path: ../secret")
    save(tmp_path / "secret.zip", zipped({"v.csv": TABLE}))
    browser.enter(str(tmp_path / "open"))
    assert ("table" in shown(browser.pane), "door" in shown(browser.pane)) == (True, False)
    for path in ("secret", "open/door", "open/..", "open/out.yaml", "secret.zip"):
        assert "leads outside" in confined.read(tmp_path / path)
        browser.enter(str(tmp_path / path.partition(".y")[0].replace("open/out", "secret")))
        assert browser.folder == tmp_path / "open"
    confined.read(tmp_path / "open" / "table")
    confined.act("name_file", str(tmp_path / "open" / "mine.yaml"))
    confined.act("save", None)
    assert not (tmp_path / "open" / "mine.yaml").exists()
    confined.act("option", "max_items", "999999999")
    assert confined.draft.seen.options.max_items is None


def test_columns_are_grouped_into_views_and_their_gaps_are_told(visitor, tmp_path):
    table = features().set_axis(["rna_1", "rna_2", "pk1", "pk2", "mass, kg"], axis=1)
    table = table.assign(sex=["f", "m", "m", None] * 6, label=LABELS)
    page = visitor.read(save(tmp_path / "v.csv", table.to_csv()))
    assert "6 features, 1 categorical, 6 missing cells" in page
    assert "Group by name: rna, pk" in page
    visitor.act("group_by_name", None)
    visitor.act("new_view", "name", "<b>body")
    assert "a name and some columns" in visitor.act("add_view", None)
    visitor.act("new_view", "columns", "sex, mass, kg")
    visitor.act("add_view", None)
    visitor.act("view_name", "pk", "peaks")
    views = visitor.draft.seen.dataset.views
    assert {name: view.columns for name, view in views.items()} == {
        "rna": ("rna_1", "rna_2"),
        "peaks": ("pk1", "pk2"),
        "<b>body": ("mass, kg", "sex"),
    }
    assert "<b>body" not in str(visitor.page.understood.pane.content)
    assert "both take rna_2" in visitor.act("view_columns", "peaks", "rna_2:pk2")
    assert not visitor.draft.can_train
    visitor.act("ungroup", "peaks")
    assert visitor.draft.seen.dataset.views["v"].columns == ("pk1", "pk2")

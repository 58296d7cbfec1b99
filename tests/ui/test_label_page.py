"""The Label page without a browser. `tests/browser/test_label.py` has the canvas itself."""

import threading
from base64 import b64decode
from io import BytesIO
from itertools import count
from urllib.parse import parse_qs

import numpy as np
import pytest
from PIL import Image

from tests.browser.files import write_binary_masks
from tests.ui.conftest import shown
from tests.ui.photographs import HEIGHT, WIDTH, write_photographs
from workbench import State, Workbench, load_dataset
from workbench.base.palette import class_colours
from workbench.data.dataset import BACKGROUND, VOID
from workbench.persistence.projects import open_project
from workbench.study.live import LiveStudy
from workbench.ui.address import address_of, open_address
from workbench.ui.label import learner, pictures
from workbench.ui.label.opening import as_path


@pytest.fixture
def photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # where projects are kept by default
    monkeypatch.setattr(learner, "_REST", 0)
    return write_photographs(tmp_path / "photos")


class Tab:
    """Sends what a browser would."""

    def __init__(self, *data, **arguments):
        self.app, self._numbers = Workbench(*data, **arguments), count(1)
        self.state = self.app.state
        self.state.wait()

    @property
    def page(self):
        return self.app.pages["Label"].content

    @property
    def canvas(self):
        return self.page.desk.editor.canvas

    def send(self, kind, number=None, **fields):
        edit = {"kind": kind, **fields}
        self.canvas.act("edit", sender="tab", number=number or next(self._numbers), edit=edit)

    def stroke(self, photo, label, y, classes=("above", "below"), **more):
        line = {"points": [[20, y], [100, y]], "radius": 8, "classes": list(classes)}
        self.send("stroke", photo=photo, label=label, **line, **more)

    def paint(self, photos=1):
        for name in ("above", "below"):
            self.send("add", name=name)
        for photo in range(photos):
            self.stroke(photo, 0, 30)
            self.stroke(photo, 1, 130)
        self.state.wait()


@pytest.fixture
def tab(photos, tmp_path):
    opened = Tab(label=photos, project=tmp_path / "project", kernels="fine-color")
    yield opened
    opened.state.close()


def decoded(uri):
    return np.asarray(Image.open(BytesIO(b64decode(uri.partition(",")[2]))).convert("RGBA"))


def test_edits_that_come_late_or_twice_are_stored_in_order_and_once(tab, tmp_path):
    for number in (3, 4, 2, 4, 1, 3, 5, 5):
        if number < 3:
            tab.send("add", number, name=["above", "below"][number - 1])
        elif number < 5:
            tab.stroke(0, number - 3, 30, number=number)
        else:
            tab.send("undo", number)
    tab.state.wait()
    project = open_project(tmp_path / "project")
    assert (project.classes, project.labels(0)[30, 60]) == (("above", "below"), 0)
    assert (tab.canvas.stored["done"]["tab"], tab.canvas.stored["failure"]) == (5, "")


def test_a_stroke_finds_its_class_after_the_list_has_changed(tab, tmp_path):
    tab.paint()
    other = open_project(tmp_path / "project")
    other.rename_class(1, "ground")
    tab.stroke(1, 1, 30)
    tab.state.wait()
    other.remove_class(0)
    tab.stroke(2, 1, 30, classes=("above", "ground"))
    tab.stroke(3, 0, 30, classes=("above", "ground"))
    tab.state.wait()
    other.refresh()
    assert [other.labels(photo)[30, 60] for photo in (1, 2, 3)] == [0, 0, VOID]
    assert tab.canvas.stored["failure"] == "The class above is no longer there."


def test_a_closed_tab_draws_nothing_and_leaves_its_edits_to_the_others(tab, tmp_path):
    tab.paint()
    other, drawn = open_project(tmp_path / "project"), []
    assert not other.can_undo("other")
    for part in tab.app.__panel__().select():
        part.param.watch(drawn.append, list(part.param))
    tab.state.close()
    assert not drawn  # Bokeh has destroyed the page's models by now
    assert other.can_undo("other")


def test_strokes_neither_wait_for_a_fit_nor_starve_it(tab, monkeypatch, tmp_path):
    tab.paint()
    fit, may_end, revisions = LiveStudy.fit, threading.Event(), []
    monkeypatch.setattr(LiveStudy, "fit", lambda *given: may_end.wait(60) and fit(*given))
    tab.canvas.param.watch(
        lambda event: revisions.append(event.new["facts"]["revision"]), "overlay"
    )
    stored = []
    for y in (40, 50, 60):
        tab.stroke(0, 0, y)
        tab.page.desk.editor.storing.wait()
        assert open_project(tmp_path / "project").labels(0)[y, 60] == 0
        stored.append(tab.canvas.stored["revision"])
    may_end.set()
    tab.state.wait()
    assert revisions == [stored[0], stored[-1]]


def test_the_photograph_is_sent_once_and_a_damaged_one_says_so(photos, tmp_path):
    tab = Tab(label=photos, project=tmp_path / "project", kernels="fine-color")
    sent = []
    tab.canvas.param.watch(sent.append, "photo", onlychanged=False)
    tab.paint()
    assert (sent, tab.canvas.photo["width"], tab.canvas.photo["height"]) == ([], WIDTH, HEIGHT)
    (photos / "p1.png").write_bytes(b"no picture")
    tab.send("open", photo=1)
    tab.state.wait()
    assert "p1.png" in tab.canvas.photo["failure"]


def test_next_to_label_passes_over_what_is_painted(tab):
    tab.paint(photos=2)
    offered = set()
    for _ in range(3):
        tab.send("open", photo=None)
        tab.state.wait()
        offered.add(tab.canvas.photo["index"])
    assert offered == {2, 3}


def test_weights_that_nothing_could_judge_are_called_not_learned(tab):
    tab.paint()
    top = tab.page.desk.work.shares.top
    assert "Not learned yet" in shown(top)
    tab.stroke(1, 0, 30)
    tab.state.wait()
    assert "Not learned yet" not in shown(top)


def test_the_controls_act_on_the_project_and_no_other_data_stays(photos, tmp_path):
    tab = Tab("digits", kernels="ink", n_train=10)
    state = tab.state
    state.annotate(photos, kernels="fine-color")
    state.wait()
    tab.paint()
    assert (state.is_live, state.settled, state.history) == (True, None, ())
    state.request(model="skm")
    state.switch("pi", True)
    assert not state.job.running
    state.wait()
    result = tab.page.desk.work.seen.result
    assert (result.settings.model, result.settings.kernels) == ("skm", state.settings.kernels)

    state.page = "Ablate"
    state.wait()
    assert "Too little is painted" in shown(tab.app.message)
    assert not tab.app.pages["Ablate"].shown
    state.page = "Label"
    tab.page.desk.header.pane.act("close", None)  # too little is painted to take its place
    assert (state.wait().dataset.name, state.settings.kernels) == ("digits", ("ink",))
    assert str(next((tmp_path / "projects").iterdir())) in shown(tab.page.start.others)


def test_other_pages_get_the_last_stroke_and_give_their_settings_back(tab, tmp_path):
    tab.paint(photos=3)
    tab.stroke(3, 0, 30)
    tab.state.page = "Explore"
    dataset = tab.state.wait().dataset
    assert (dataset.fingerprint, len(dataset)) == (
        load_dataset(tmp_path / "project").fingerprint,
        4,
    )
    assert address_of(tab.state).startswith(f"?data={tmp_path / 'project'}")
    tab.state.request(model="skm")
    tab.state.page = "Label"
    assert tab.state.wait() is None
    assert tab.canvas.overlay["facts"]["model"] == "skm"

    tab.state.open("digits", kernels="ink", n_train=10)
    tab.state.wait()
    assert (tab.state.page, tab.state.labelling, tab.page.desk) == ("Explore", None, None)


def test_the_address_returns_to_the_photograph_and_the_settings(tab):
    tab.send("open", photo=2)
    tab.state.request(model="skm")
    tab.state.wait()
    state = State()
    open_address(state, parse_qs(address_of(tab.state)[1:]), "scenes")
    again = Tab(state)
    assert (again.canvas.photo["index"], state.settings) == (2, tab.state.settings)
    assert address_of(state) == address_of(tab.state)


def test_exports_replace_nothing_and_the_whole_folder_is_labelled(tab, tmp_path):
    tab.paint()
    for whole in (False, True):
        tab.page.desk.header.pane.act("export", whole)
        tab.state.wait()
    painted, whole = (load_dataset(tmp_path / f"project-export{end}") for end in ("", "-2"))
    assert (len(painted), len(whole)) == (1, 4)
    labels = whole.photos[3].truth().labels
    assert [whole.classes[labels[row, 60]] for row in (10, 150)] == ["above", "below"]


def test_after_mending_the_edited_project_is_the_open_data_set(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tab = Tab(write_binary_masks(tmp_path / "squares"), kernels="color")
    before = tab.state.settled
    tab.state.page = "Label"
    tab.page.start.others.act("mend", None)
    tab.state.wait()
    assert tab.app.scores.pane.css_classes == ["folded"]
    tab.stroke(0, 0, 4, classes=before.dataset.classes)
    tab.state.page = "Explore"
    after = tab.state.wait()
    assert after.dataset.path.parent == tmp_path / "projects"
    assert after.settings == before.settings
    assert [each.dataset.photos[0].truth().labels[0, 60] == 0 for each in (before, after)] == [0, 1]


def test_bare_photographs_are_offered_for_labelling(photos):
    tab = Tab(photos)
    tab.app.message.act("remedy", "As photographs to label")
    tab.state.wait()
    assert (tab.state.page, tab.canvas.album["names"]) == ("Label", ["p0", "p1", "p2", "p3"])


def test_subfolders_may_be_classes_or_only_folders(photos, tmp_path):
    for day in ("monday", "tuesday"):
        write_photographs(tmp_path / "days" / day, 2)
    tab = Tab(State())
    tab.state.page = "Label"
    start = tab.page.start.paint
    start.act("path", str(tmp_path / "nowhere"))
    tab.state.wait()
    assert "cannot be opened" in shown(start)
    start.act("path", f"'{tmp_path / 'days'}'")
    tab.state.wait()
    assert "labels already: monday, tuesday" in shown(start)
    start.act("answer", True)
    tab.state.wait()
    assert (tab.state.is_live, len(tab.canvas.album["names"])) == (True, 4)
    assert "unlabelled=true" in address_of(tab.state)


class TestAConfinedVisitor:
    @pytest.fixture(autouse=True)
    def confine(self, photos, tmp_path, monkeypatch):
        monkeypatch.setenv("WORKBENCH_ALLOW", str(photos))
        monkeypatch.setenv("WORKBENCH_SAVE", str(tmp_path / "saves"))

    def test_paints_and_exports_only_in_their_own_folder(self, photos, tmp_path):
        tab = Tab(label=photos, kernels="fine-color")
        tab.paint()
        header = tab.page.desk.header.pane
        header.act("fold", True)
        header.act("type", str(tmp_path / "out"))
        header.act("export", False)
        tab.state.wait()
        assert "outside the folders that may be written" in shown(header)
        assert sorted(each.name for each in tmp_path.iterdir()) == ["photos", "saves"]
        tab.state.request(deep_model="another")
        assert "deep_model can only be" in tab.state.message

    def test_opens_nothing_outside(self, photos, tmp_path):
        private = write_photographs(tmp_path / "private", 1)
        open_project(private, tmp_path / "saves" / "leak").add_class("one")
        open_project(photos, tmp_path / "hosts").add_class("one")
        for source, project in (
            (private, None),
            (photos, tmp_path / "elsewhere"),
            (tmp_path / "hosts", None),
            (tmp_path / "saves" / "leak", None),
        ):
            page = Tab(label=source, project=project).page
            assert page.desk is None
            assert "outside the folders" in shown(page.start.paint)

    def test_can_practise(self, tmp_path):
        tab = Tab(State())
        tab.state.page = "Label"
        tab.page.start.others.act("try", None)
        tab.page.job.wait()  # and not for all of them to be described
        assert len(tab.canvas.album["names"]) == 20
        assert tab.state.labelling.folder.startswith(str(tmp_path / "saves"))
        tab.state.close()


@pytest.mark.parametrize("n_classes", [3, 300])
def test_labels_are_sent_in_their_colours(n_classes):
    classes = [f"c{n}" for n in range(n_classes)]
    picture = decoded(pictures.labels_uri(np.array([[VOID, BACKGROUND, n_classes - 1]]), classes))
    assert picture[0, :, 3].tolist() == [0, 255, 255]
    assert picture[0, 2, :3].tolist() == class_colours(classes)[-1].tolist()


def test_a_very_large_photograph_and_its_labels_are_reduced_alike():
    labels = np.full((8, 8192), VOID, np.int16)
    labels[:, 6000:] = 0
    picture = decoded(pictures.labels_uri(labels, ["one"]))
    assert picture.shape == decoded(pictures.photo_uri(np.zeros((8, 8192, 3), np.uint8))).shape
    assert np.flatnonzero(picture[0, :, 3])[0] == 3000


@pytest.mark.parametrize("pasted", [' "/a b/c" ', "'/a b/c'", "file:///a%20b/c", "/a b/c"])
def test_paths_as_they_are_pasted(pasted):
    assert as_path(pasted) == "/a b/c"

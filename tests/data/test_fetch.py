"""Fetching, from a server of the tests' own on loopback."""

import hashlib
import io
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml
from PIL import Image

from tests.data.files import picture, save
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Cancelled
from workbench.data import fetch_dataset, load_dataset, manifest_entry
from workbench.ui.sidebar.data import DataPicker
from workbench.ui.state import State


def encoded(seed):
    file = io.BytesIO()
    Image.fromarray(picture(seed)).save(file, "BMP")
    return file.getvalue()


PETS = {"pets/cat/1.bmp": encoded(1), "pets/dog/1.bmp": encoded(2)}


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(members):
    """Bytes are a file's content, and text is a link's target."""
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        _, behaviour, name = self.path.split("/")
        if behaviour == "gone":
            self.send_error(404)
            return
        content = self.server.archives[name]
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[:100] if behaviour == "cut" else content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def offer(tmp_path, monkeypatch):
    """Serves an archive and adds it to the manifest's one set, `toy`."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.archives, downloads = {}, []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("WORKBENCH_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("WORKBENCH_MANIFEST", str(tmp_path / "manifest.yaml"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def add(content, behaviours=("whole",), **fields):
        name = f"part{len(downloads)}.zip"
        server.archives[name] = content
        addresses = [f"http://127.0.0.1:{server.server_port}/{how}/{name}" for how in behaviours]
        checksum = f"sha256:{hashlib.sha256(content).hexdigest()}"
        downloads.append({"file": name, "addresses": addresses, "checksum": checksum, **fields})
        entry = {"title": "Toy", "task": "classify", "terms": "Be <kind>", "citation": ""}
        save(tmp_path / "manifest.yaml", yaml.safe_dump({"toy": {**entry, "downloads": downloads}}))

    yield add
    server.shutdown()
    server.server_close()


def left_behind(tmp_path):
    return sorted({path.name for path in tmp_path.rglob("*")} - {"data", "manifest.yaml"})


@pytest.mark.parametrize("behaviour", ["whole", "cut"])
def test_the_apps_button_shows_the_terms_then_fetches_and_opens(offer, tmp_path, behaviour):
    offer(zipped({f"{'ab'[n % 2]}/{n}.bmp": encoded(n) for n in range(8)}), [behaviour])
    state = State()
    picker = DataPicker(state)
    picker.pane.act("choose", "toy")
    assert "Be &lt;kind&gt;" in picker.pane.content["html"]
    assert left_behind(tmp_path) == []
    picker.pane.act("fetch", "toy")
    state.wait()
    if behaviour == "whole":
        assert state.settled.classes == ("a", "b")
    else:
        assert 'role="alert"' in picker.pane.content["html"]
        assert left_behind(tmp_path) == []


def test_a_nested_archive_from_the_second_address(offer, tmp_path):
    offer(zipped({"outer/in.tar.gz": tarred(PETS)}), ["cut", "whole"], inner=["outer/in.tar.gz"])
    stages = set()
    folder = fetch_dataset("toy", lambda stage, fraction: stages.add(stage.split()[0]))
    assert stages == {"downloading", "verifying", "unpacking"}
    assert load_dataset("toy").classes == ("cat", "dog")
    assert list((tmp_path / "data").iterdir()) == [folder]
    assert not list(folder.rglob("*.gz"))
    assert fetch_dataset("toy", lambda *_: pytest.fail("fetched twice")) == folder


@pytest.mark.parametrize("tampered", [False, True])
def test_msrc_is_verified_by_content_and_gets_its_lists(offer, tmp_path, tampered):
    members = {
        "v2/GroundTruth/1_1_s_GT.bmp": encoded(3),
        "v2/GroundTruth/10_1_s_GT.bmp": encoded(2),
        "v2/Images/1_1_s.bmp": encoded(9 if tampered else 1),
        "v2/Images/10_1_s.bmp": encoded(0),
        "v2/Images/Thumbs.db": b"litter",
    }
    digest = hashlib.sha256(b"".join(map(encoded, range(4)))).hexdigest()
    patterns = ["*/Images/*.bmp", "*/GroundTruth/*.bmp"]
    offer(zipped(members), checksum=f"sha256:{digest}", checksum_of=patterns)
    offer(zipped({"s/Train.txt": "1_1_s.bmp", "s/Test.txt": "10_1_s.bmp"}), lists_into="v2")
    if tampered:
        with pytest.raises(WorkbenchError, match="wrong checksum"):
            fetch_dataset("toy")
        assert left_behind(tmp_path) == []
    else:
        dataset = load_dataset(fetch_dataset("toy"))
        assert (dataset.format, dataset.given_split.test.tolist()) == ("msrc", [0])


@pytest.mark.parametrize(
    ("content", "fields", "cause"),
    [
        (zipped(PETS), {"checksum": "md5:00"}, "wrong checksum"),
        (zipped(PETS), {"behaviours": ["cut"]}, "connection was cut"),
        (zipped(PETS), {"behaviours": ["gone"]}, "404"),
        (b"<html>Sign in</html>", {}, "not an archive"),
        (zipped({**PETS, "../../../escaped": b""}), {}, "leads outside"),
        (zipped({**PETS, "..\\escaped": b""}), {}, "leads outside"),
        (tarred({**PETS, "pets/../../escaped": b""}), {}, "leads outside"),
        (tarred({**PETS, "pets/link": "../..", "pets/link/escaped": b""}), {}, "leads outside"),
    ],
    ids=["checksum", "cut", "gone", "page", "zip", "backslash", "tar", "link"],
)
def test_a_failure_leaves_nothing_and_says_what_to_do(offer, tmp_path, content, fields, cause):
    offer(zipped({"first.txt": b"sound"}))
    offer(content, **fields)
    with pytest.raises(WorkbenchError, match=f"{cause}.*by hand"):
        fetch_dataset("toy")
    assert left_behind(tmp_path) == []


def test_an_absolute_path_in_an_archive_is_refused(offer, tmp_path):
    offer(tarred({str(tmp_path / "escaped"): b""}))
    with pytest.raises(WorkbenchError, match="leads outside"):
        fetch_dataset("toy")
    assert left_behind(tmp_path) == []


@pytest.mark.parametrize("when", ["downloading", "verifying", "unpacking"])
def test_cancelling_leaves_nothing(offer, tmp_path, when):
    def cancel(stage, fraction):
        if stage.startswith(when) and fraction > 0:
            with pytest.raises(WorkbenchError, match="already being fetched"):
                fetch_dataset("toy")
            raise Cancelled

    offer(zipped(PETS))
    with pytest.raises(Cancelled):
        fetch_dataset("toy", cancel)
    assert left_behind(tmp_path) == []


def test_an_archive_obtained_by_hand_is_used_and_kept(offer, tmp_path):
    content = zipped(PETS)
    offer(content, ["gone"])
    archive = save(tmp_path / "data" / "part0.zip", content)
    assert len(load_dataset(fetch_dataset("toy"))) == 2
    assert archive.exists()


@pytest.mark.parametrize("name", ["msrc", "voc2007", "graz02", "caltech101", "caltech256", "inria"])
def test_the_manifest_describes_each_set(name):
    entry = manifest_entry(name)
    assert all((entry.title, entry.terms, entry.citation, entry.addresses))
    for checksum in entry.checksums.values():
        algorithm, digest = checksum.split(":")
        assert len(bytes.fromhex(digest)) == hashlib.new(algorithm).digest_size

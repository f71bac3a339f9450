import hashlib
import importlib.util
import io
import json
import os
import re
import socket
import stat
import tarfile
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pyarrow as pa
import pytest

from lexkit import SourceError
from lexkit.sources import Source, _download, fetch
from lexkit.sources._catalogue import SOURCES
from lexkit.sources._notices import notices
from lexkit_recipes.pipeline._sources import Sources

WORDS = b"cat\ndog\n" * 500
ONE = {"words.txt": WORDS}
MANY = {"words.txt": WORDS, "a/b/more.txt": b"owl\n"}


def tar(files, compression="xz"):
    """A member is bytes, or the string that it links to."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.mode = 0o777
            if isinstance(content, str):
                member.type, member.linkname = tarfile.SYMTYPE, content
                archive.addfile(member)
            else:
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def conda(files):
    return zipped({"metadata.json": "{}", "pkg-toy-1.tar.zst": pa.compress(tar(files, ""), "zstd", True)})


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXKIT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def pin(monkeypatch):
    """List a source called `toy`. Unless a test gives it a loopback address, it has none."""

    def pin(files, url="", folder=""):
        lines = "".join(f"{hashlib.sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files))
        size, digest = sum(map(len, files.values())), hashlib.sha256(lines.encode()).hexdigest()
        source = Source("toy", "Toy", "1", url, r".+\.txt", size, digest, "MIT", "allowed", "Nobody", folder)
        monkeypatch.setitem(SOURCES, "toy", source)

    return pin


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """The place of `toy` in a mirror."""
    (tmp_path / "mirror").mkdir()
    monkeypatch.setenv("LEXKIT_MIRROR", str(tmp_path / "mirror"))
    return tmp_path / "mirror" / "toy.tar.xz"


class Upstream(BaseHTTPRequestHandler):
    def do_GET(self):
        reply = self.server.replies.pop(0)
        if reply == "drop":
            return
        if isinstance(reply, int | tuple):
            status, *pause = reply if isinstance(reply, tuple) else [reply]
            self.send_response(status)
            if pause:
                self.send_header("Retry-After", *pause)
            self.end_headers()
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", len(WORDS if reply == "cut" else reply))
        self.end_headers()
        self.wfile.write(WORDS[:100] if reply == "cut" else reply)

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *args):
        """Keep the request log out of the standard error that tests read."""


@pytest.fixture
def server(monkeypatch):
    """A loopback server that gives its `replies` in turn: a body, "cut", "drop", a status, or a status and
    its Retry-After. `pauses` are those that the client would have made."""
    monkeypatch.delenv("LEXKIT_OFFLINE")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(_download, "_reached_hosts", set())
    with ThreadingHTTPServer(("127.0.0.1", 0), Upstream) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.pauses = []
        monkeypatch.setattr(_download, "time", SimpleNamespace(sleep=server.pauses.append))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    "setbacks", [[], ["cut"], [503, "cut"], [429], ["drop", 429, 503, "cut", 502, "drop"]]
)
def test_a_download_outlasts_setbacks_and_is_then_cached(server, pin, setbacks):
    pin(ONE, f"{server.url}/words.txt")
    server.replies = [*setbacks, WORDS, 404]
    assert contents(fetch("toy")) == contents(fetch("toy")) == ONE
    assert server.replies == [404]
    assert server.pauses == [1, 2, 4, 8, 16, 32][: len(setbacks)]


def test_the_pause_is_as_long_as_the_server_asks(server, pin):
    pin(ONE, f"{server.url}/words.txt")
    later = formatdate(time.time() + 500, usegmt=True)
    server.replies = [(429, "40"), (503, "soon"), (403, "1"), (503, later), WORDS]
    assert contents(fetch("toy")) == ONE
    assert server.pauses == [40, 2, 4, pytest.approx(450, abs=50)]


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        (["cut"] * 7, "connection broke off"),
        ([404], "HTTP 404"),
        ([WORDS.upper()], "not the pinned"),
        ([(429, "3600")], "asks for 60 minutes"),
    ],
    ids=["cut", "404", "digest", "an hour"],
)
def test_a_failed_download_names_its_cause_and_leaves_nothing(cli, server, pin, home, replies, cause):
    pin(ONE, f"{server.url}/words.txt")
    server.replies = [*replies, WORDS]
    result = cli("sources", "fetch", "toy")
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr and "toy.tar.xz" in result.stderr
    assert contents(home) == {}
    assert contents(fetch("toy")) == ONE


@pytest.fixture
def deaf():
    """A loopback address that refuses connections."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{closed.getsockname()[1]}/words.txt"


def test_the_network_is_absent_only_if_no_server_was_ever_reached(server, pin, deaf):
    def failure(url):
        pin(ONE, url)
        with pytest.raises(SourceError, match="could not be downloaded") as raised:
            fetch("toy")
        return raised.value

    assert failure(deaf).offline and server.pauses == [1, 2]
    server.replies = ["drop"] * 7
    assert not failure(f"{server.url}/words.txt").offline
    assert not failure(deaf).offline


def test_a_busy_server_shows_that_there_is_a_network(server, deaf, monkeypatch):
    server.replies = [503]
    for url, expected in {deaf: False, server.url: True}.items():
        monkeypatch.setitem(SOURCES, "wordnet", replace(SOURCES["wordnet"], url=url))
        assert _download.has_network() is expected
    monkeypatch.setenv("LEXKIT_OFFLINE", "1")
    assert not _download.has_network()


def test_a_build_does_without_a_source_only_when_told(server, pin, deaf):
    def get(skip_missing):
        return Sources({"toy": "there are no toys"}, (), skip_missing).get("toy")

    pin(ONE, deaf)
    with pytest.raises(SourceError, match="add --skip-missing"):
        get(skip_missing=False)
    assert get(skip_missing=True) is None


@pytest.mark.parametrize("is_sound", [True, False])
def test_two_sources_in_one_archive_take_one_download(server, pin, monkeypatch, is_sound):
    pin(MANY, f"{server.url}/c.tar.gz", folder="other/")
    monkeypatch.setitem(SOURCES, "other", replace(SOURCES["toy"], name="other"))
    pin(ONE, f"{server.url}/c.tar.gz", folder="data/")
    other = {f"top/other/{name}": content for name, content in (MANY if is_sound else ONE).items()}
    server.replies = [tar({"top/data/words.txt": WORDS} | other, "gz")]
    assert contents(fetch("toy")) == ONE
    assert SOURCES["other"].status() == ("cached" if is_sound else "upstream")
    assert not is_sound or contents(fetch("other")) == MANY


def test_every_address_names_a_commit_or_a_version():
    pinned = re.compile(r"/[0-9a-f]{40}[/.]|^pip:.*==\d|-[\d.]+-\w+\.conda$")
    assert [name for name, source in SOURCES.items() if not pinned.search(source.url)] == []


@pytest.mark.mirror
@pytest.mark.parametrize("name", ["wordnet", "semcor"])
def test_a_notice_holds_the_whole_licence_of_its_source(name, mirror):
    with tarfile.open(mirror / f"{name}.tar.xz") as archive:
        member = next(member for member in archive if member.name.endswith("LICENSE"))
        licence = archive.extractfile(member).read().decode()
    assert " ".join(licence.split()) in " ".join(notices({name: {}})[name].split())


def test_a_terminal_gets_a_progress_bar(server, pin, capsys, monkeypatch):
    pin(ONE, f"{server.url}/words.txt")
    server.replies = [WORDS]
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    fetch("toy")
    out, err = capsys.readouterr()
    assert out == "" and "100%" in err


@pytest.mark.parametrize(
    ("name", "pack"), [("c0ffee.tar.gz", lambda f: tar(f, "gz")), ("toy.zip", zipped), ("toy.conda", conda)]
)
def test_an_upstream_archive_gives_only_the_wanted_files(server, pin, name, pack):
    pin(MANY, f"{server.url}/{name}", folder="data/")
    others = {"top/README.txt": b"x", "top/data/train.py": b"x", "top/old/data/words.txt": b"x"}
    server.replies = [pack(others | {f"top/data/{path}": content for path, content in MANY.items()})]
    assert contents(fetch("toy")) == MANY


def test_a_damaged_conda_package_is_refused(server, pin):
    pin(ONE, f"{server.url}/toy.conda")
    server.replies = [zipped({"pkg-toy-1.tar.zst": "no zstd"})]
    with pytest.raises(SourceError, match="is damaged"):
        fetch("toy")


def test_the_mirror_comes_before_upstream_and_offline_forbids_upstream(server, pin, archive, monkeypatch):
    pin(ONE, f"{server.url}/words.txt")
    server.replies = [WORDS]
    with monkeypatch.context() as patch, pytest.raises(SourceError, match="LEXKIT_OFFLINE=1"):
        patch.setenv("LEXKIT_OFFLINE", "1")
        fetch("toy")
    archive.write_bytes(tar(ONE))
    assert contents(fetch("toy")) == ONE
    assert server.replies == [WORDS]


def test_a_sample_beside_the_mirror_is_checked_and_named_as_upstream(pin, archive, monkeypatch):
    pin(ONE, "upstream/words.txt")
    monkeypatch.setitem(SOURCES, "toy", replace(SOURCES["toy"], sample="copy.txt"))
    sample = archive.parents[1] / "samples" / "copy.txt"
    sample.parent.mkdir()
    assert SOURCES["toy"].status() == "missing"
    sample.write_bytes(WORDS.upper())
    with pytest.raises(SourceError, match=r"copy\.txt have the digest"):
        fetch("toy")
    sample.write_bytes(WORDS)
    assert SOURCES["toy"].status() == "mirror"
    assert contents(fetch("toy")) == ONE


def test_a_mirror_archive_made_with_tar_dot_is_read(pin, archive):
    pin(MANY)
    archive.write_bytes(tar({f"./{name}": content for name, content in MANY.items()}))
    assert contents(fetch("toy")) == MANY


@pytest.mark.parametrize("bad", [b"", b"<html>", tar(MANY)[:150], tar(ONE)], ids=range(4))
def test_a_bad_mirror_archive_is_named(pin, archive, home, bad):
    pin(MANY)
    archive.write_bytes(bad)
    with pytest.raises(SourceError, match=r"mirror.toy\.tar\.xz (is damaged|have the digest)"):
        fetch("toy")
    assert contents(home) == {}


@pytest.mark.parametrize("name", ["../../../../out.txt", "a/../../out.txt", "{tmp}/out.txt"])
def test_a_member_cannot_leave_its_folder(pin, archive, tmp_path, name):
    pin(ONE)
    archive.write_bytes(tar(ONE | {name.format(tmp=tmp_path): b"x"}))
    with pytest.raises(SourceError, match="outside its folder"):
        fetch("toy")
    assert not list(tmp_path.rglob("out.txt"))


def test_links_are_not_unpacked(pin, archive, tmp_path):
    files = {"link.txt/out.txt": b"x"}
    pin(files)
    archive.write_bytes(tar({"link.txt": str(tmp_path)} | files))
    assert contents(fetch("toy")) == files
    assert not (tmp_path / "out.txt").exists()


def test_other_accounts_cannot_write_the_files_whatever_the_umask(pin, archive, home):
    pin(MANY)
    archive.write_bytes(tar(MANY))
    umask = os.umask(0)
    try:
        folder = fetch("toy")
    finally:
        os.umask(umask)
    for path in (home, folder.parent, folder, *folder.rglob("*")):
        assert not path.stat().st_mode & (stat.S_IWGRP | stat.S_IWOTH), path


@pytest.mark.parametrize("damage", [os.remove, lambda path: os.truncate(path, 3)])
def test_a_damaged_cache_is_fetched_again(pin, archive, damage, caplog):
    pin(MANY)
    archive.write_bytes(tar(MANY))
    damage(fetch("toy") / "words.txt")
    assert contents(fetch("toy")) == MANY
    assert "damaged" in caplog.text


def test_the_fetch_command_repairs_damage_that_keeps_the_size(cli, pin, archive):
    pin(ONE)
    archive.write_bytes(tar(ONE))
    folder = fetch("toy")
    (folder / "words.txt").write_bytes(WORDS.upper())
    assert cli("sources", "fetch", "toy").stdout == f"toy\t{folder}\n"
    assert contents(folder) == ONE


def test_a_new_pin_is_not_served_from_the_old_cache(pin, archive):
    for files in (ONE, {"words.txt": WORDS.upper()}):
        pin(files)
        archive.write_bytes(tar(files))
        assert contents(fetch("toy")) == files


def test_what_a_killed_fetch_left_is_cleared(pin, archive, home):
    pin(ONE)
    archive.write_bytes(tar(ONE))
    leftover = home / "sources" / ".toy.partial" / "files"
    leftover.mkdir(parents=True)
    (leftover / "half.txt").write_text("ca")
    assert contents(fetch("toy")) == ONE
    assert not leftover.exists()


def test_fetches_at_once_share_one_download(server, pin):
    pin(ONE, f"{server.url}/words.txt")
    server.replies = [WORDS] * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda name: contents(fetch(name)), ["toy"] * 4)) == [ONE] * 4
    assert len(server.replies) == 3


def test_list_tells_where_a_source_would_come_from(cli, pin, archive, monkeypatch):
    def status():
        return {row["name"]: row["status"] for row in json.loads(cli("sources", "list", "--json").stdout)}

    pin(ONE)
    assert status()["toy"] == "missing"
    with monkeypatch.context() as patch:
        patch.delenv("LEXKIT_OFFLINE")
        assert status()["toy"] == "upstream"
    archive.write_bytes(tar(ONE))
    assert status()["toy"] == "mirror"
    fetch("toy")
    assert status()["toy"] == "cached"
    assert "CC BY-NC-ND 4.0" in cli("sources", "list").stdout


def test_fetching_all_goes_on_past_missing_sources(cli, pin, archive):
    pin(ONE)
    archive.write_bytes(tar(ONE))
    result = cli("sources", "fetch")
    assert result.exit_code == 1 and result.stdout.startswith("toy\t")
    assert all(f"The source {name} is missing" in result.stderr for name in SOURCES.keys() - {"toy"})


def test_a_mistyped_name_lists_the_real_ones(cli):
    result = cli("sources", "fetch", "wordnte")
    assert result.exit_code == 1 and "'wordnte'" in result.stderr and "wordnet, " in result.stderr


@pytest.mark.mirror
@pytest.mark.parametrize("name", SOURCES)
def test_each_pin_matches_the_mirror(name, mirror, monkeypatch):
    monkeypatch.setenv("LEXKIT_MIRROR", str(mirror))
    if (SOURCES[name].sample or name.startswith("vectors-")) and SOURCES[name].status() == "missing":
        pytest.skip("a mirror need have neither samples nor word vectors")
    assert sum(path.stat().st_size for path in fetch(name).rglob("*") if path.is_file()) == SOURCES[name].size


@pytest.mark.mirror
def test_a_real_source_is_the_same_from_the_mirror_and_from_its_repository(server, mirror, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("LEXKIT_MIRROR", str(mirror))
        patch.setenv("LEXKIT_OFFLINE", "1")
        folder = fetch("wsd-eval")
    files = contents(folder)
    folder.rename(folder.with_name("moved"))
    repository = files | {"ALL/ALL.data.xml": b"x", "senseval2/senseval2.csv": b"x"}
    server.replies = [tar({f"top/Evaluation_Datasets/{name}": b for name, b in repository.items()}, "gz")]
    monkeypatch.setitem(SOURCES, "wsd-eval", replace(SOURCES["wsd-eval"], url=f"{server.url}/c.tar.gz"))
    assert contents(fetch("wsd-eval")) == files


@pytest.fixture
def index(server, monkeypatch):
    """Make the loopback server pip's only index. Given a wheel's files, it offers `toy-data` 1.0."""
    for name in [name for name in os.environ if name.startswith(("PIP_", "UV_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")
    monkeypatch.setenv("PIP_INDEX_URL", server.url)

    def offer(files):
        about = {
            "toy_data-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: toy-data\nVersion: 1.0\n"
            "Requires-Dist: toy-engine\n",
            "toy_data-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        }
        server.replies = [b'<a href="/toy_data-1.0-py3-none-any.whl">toy</a>', zipped(files | about)]

    return offer


@pytest.mark.parametrize("setting", ["PIP_INDEX_URL", "UV_DEFAULT_INDEX"])
def test_a_file_is_taken_from_a_wheel_whose_code_never_runs(server, index, pin, home, monkeypatch, setting):
    monkeypatch.delenv("PIP_INDEX_URL")
    monkeypatch.setenv(setting, server.url)
    trace = home.parent / "ran"
    index({"toy_data/data/words.txt": WORDS, "toy_data/__init__.py": f"open({str(trace)!r}, 'w')"})
    pin(ONE, "pip:toy-data==1.0", "data/")
    assert contents(fetch("toy")) == ONE
    assert list(contents(home).values()) == [WORDS]
    assert not trace.exists()
    assert importlib.util.find_spec("toy_data") is None


def test_a_wheel_that_is_changed_or_absent_is_refused(server, index, pin):
    pin(ONE, "pip:toy-data==1.0", "data/")
    index({"toy_data/data/words.txt": b"other words"})
    with pytest.raises(SourceError, match="not the pinned"):
        fetch("toy")
    server.replies = [b'<a href="/toy_data-1.0.tar.gz">a source archive, whose setup pip would run</a>']
    with pytest.raises(SourceError, match=r"pip could not download toy-data==1\.0 \(No matching"):
        fetch("toy")

"""A writer that is stopped leaves nothing for good, and a read-only place is refused with a fix."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from lexkit import InputError, write_dataset
from lexkit.store._replacing import replacing_file
from tiny_lexicon import draft

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and file modes")

WRITER = """
import sys
from pathlib import Path
from lexkit.store import replacing
from lexkit.store._replacing import replacing_file

kind, out = sys.argv[1], Path(sys.argv[2])
with replacing_file(out) if kind == "file" else replacing(out, "export") as draft:
    (draft if kind == "file" else draft / "table").write_text("partial")
    print(flush=True)
    sys.stdin.read()
"""


@contextmanager
def writing(kind, out):
    command = [sys.executable, "-c", WRITER, kind, out]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        yield writer


def names(folder):
    return {entry.name for entry in folder.iterdir() if not entry.name.endswith("lexkit-lock")}


def write_other(folder):
    with replacing_file(folder / "other.csv") as file:
        file.write_text("whole")


@pytest.mark.parametrize("kind", ["file", "folder"])
def test_a_terminated_writer_cleans_up(tmp_path, kind):
    with writing(kind, tmp_path / "out") as writer:
        writer.terminate()
        assert writer.wait() == 128 + signal.SIGTERM
    assert names(tmp_path) == set()


@pytest.mark.parametrize("kind", ["file", "folder"])
def test_the_next_writer_removes_only_a_killed_writers_draft(tmp_path, kind):
    with writing(kind, tmp_path / "killed") as killed:
        killed.kill()
    assert len(left := names(tmp_path)) == 1
    with writing(kind, tmp_path / "living"):
        assert not left & names(tmp_path)
        write_other(tmp_path)
    assert names(tmp_path) == {"living", "other.csv"}


def test_the_only_copy_of_a_folder_is_not_swept(tmp_path):
    write_dataset(draft(), tmp_path / "en").path.rename(tmp_path / ".en.lexkit-old")
    write_other(tmp_path)
    assert (tmp_path / ".en.lexkit-old" / "words.parquet").exists()


def test_a_folder_is_no_file(tmp_path):
    with pytest.raises(InputError, match="is a folder"), replacing_file(tmp_path):
        pass


REFUSALS = """
import sys
from pathlib import Path
from lexkit import InputError
from lexkit.store._replacing import check_replaceable
from lexkit.store._places import check_writable, home

folder = Path(sys.argv[1])
for check, *arguments in (
    (check_replaceable, folder, "dataset"),
    (check_writable, folder / "new" / "out.csv"),
    (check_writable, home() / "sources"),
):
    try:
        check(*arguments)
    except InputError as error:
        print(error)
"""


def test_a_read_only_place_is_refused_with_its_fix(tmp_path):
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if as_user and not shutil.which("setpriv"):
        pytest.skip("nothing is read-only for root")
    (folder := write_dataset(draft(), tmp_path / "en").path).chmod(0o555)
    environment = os.environ | {"LEXKIT_HOME": str(folder / "home")}
    printed = subprocess.check_output([*as_user, sys.executable, "-c", REFUSALS, folder], env=environment)
    dataset, file, cache = printed.decode().splitlines()
    assert "it is read-only. Work on a copy" in dataset
    assert f"{folder} is read-only. Choose another folder" in file
    assert "Set LEXKIT_HOME" in cache

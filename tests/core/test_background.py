import logging
import multiprocessing
import os
import signal
import subprocess
import sys
import time

import pytest

from lexkit import InputError, LexkitError
from lexkit._background import in_background
from lexkit.progress import say, warn


def talk(word):
    say(f"Reading {word}")
    print("what a library prints", flush=True)
    warn("two\nlines")
    return len(word)


def refuse():
    warn("about to refuse")
    raise InputError("no such word")


@pytest.mark.parametrize("level", [logging.INFO, logging.WARNING])
def test_messages_reach_the_callers_logging_and_nowhere_else(caplog, capfd, level):
    caplog.set_level(level, "lexkit")
    with in_background(talk, "银河") as length:
        assert length() == 2
    messages = [("lexkit", logging.INFO, "Reading 银河"), ("lexkit", logging.WARNING, "two\nlines")]
    assert caplog.record_tuples == [message for message in messages if message[1] >= level]
    assert capfd.readouterr() == ("", "what a library prints\n")


def test_an_error_comes_after_the_messages_before_it(caplog):
    with in_background(refuse) as outcome, pytest.raises(InputError, match="no such word"):
        outcome()
    assert caplog.messages == ["about to refuse"]


def test_a_process_that_dies_is_an_error():
    with in_background(os._exit, 7) as outcome, pytest.raises(LexkitError, match="status 7"):
        outcome()


def test_leaving_the_block_ends_the_process():
    with in_background(time.sleep, 1000):
        (child,) = multiprocessing.active_children()
    assert child.exitcode


def length_in_background(word):
    with in_background(len, word) as length:
        return length()


def test_a_worker_of_ours_or_of_the_users_pool_may_call_it_too():
    with in_background(length_in_background, "road" * 10**6) as length:  # more than a pipe holds
        assert length() == 4_000_000
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(length_in_background, ["road"]) == 4


UNGUARDED = """
import multiprocessing, sys
from lexkit._background import in_background

print("once", flush=True)
with in_background(eval, sys.argv[1]) as outcome:
    print(outcome())
multiprocessing.set_start_method("spawn")
"""


def start_script(folder, expression):
    (folder / "script.py").write_text(UNGUARDED)
    (folder / "work").mkdir()
    (folder / "work" / "signal.py").write_text("raise SystemExit('not the one that Python means')")
    return subprocess.Popen(
        [sys.executable, folder / "script.py", expression],
        cwd=folder / "work",
        env=os.environ | {"TMPDIR": str(folder / "work")},
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job ignores it.
        **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE),
    )


def test_a_script_with_no_guard_runs_once_and_no_thread_waits_on_standard_input(tmp_path):
    """On Windows, numpy's import would wait for that thread."""
    script = start_script(tmp_path, "sys.stdin.read()")
    assert script.wait(120) == 0  # while its standard input is still open
    assert script.communicate() == ("once\n\n", "")


@pytest.mark.parametrize(("send", "number"), [(os.kill, signal.SIGKILL), (os.killpg, signal.SIGINT)])
def test_a_stopped_script_leaves_no_process_and_no_file(tmp_path, send, number):
    script = start_script(tmp_path, "print('begun', flush=True) or __import__('time').sleep(1000)")
    assert script.stderr.readline() == "begun\n"
    send(script.pid, number)
    _, errors = script.communicate(timeout=120)  # This waits for all that hold the pipes.
    assert errors.count("Traceback") == (number == signal.SIGINT) and "leaked" not in errors
    assert [file.name for file in (tmp_path / "work").iterdir()] == ["signal.py"]

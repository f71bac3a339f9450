"""A function call in a second process.

`multiprocessing` would run the user's script again on macOS and Windows, unless it had a `__main__` guard.
"""

import gc
import json
import logging
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

from lexkit import LexkitError
from lexkit.progress import say, warn

_Result = TypeVar("_Result")
# A stage makes millions of rows and few cycles, so that Python's usual 700 would waste much of its time.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


@contextmanager
def in_background(function: Callable[..., _Result], *args: object) -> Iterator[Callable[[], _Result]]:
    """Start `function(*args)`, and yield a function that waits for its result. Leaving the block ends it.

    Its progress and warnings are repeated in this process, so that the caller's logging gets them.
    """
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "call")
        file.write_bytes(pickle.dumps((function, args)))
        command = [sys.executable, "-P", "-m", __name__, str(file)]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        # In a session of its own, Ctrl-C reaches the child only through us, and so prints no traceback.
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=True
        ) as child:
            relay = threading.Thread(target=_repeat_messages, args=[child.stdout], daemon=True)
            relay.start()

            def wait() -> _Result:
                relay.join()
                if status := child.wait():
                    raise LexkitError(f"The process that ran {function.__name__} ended with status {status}.")
                outcome: _Result | Exception = pickle.loads(file.read_bytes())
                if isinstance(outcome, Exception):
                    raise outcome
                return outcome

            try:
                yield wait
            finally:
                child.kill()
                relay.join()


def _repeat_messages(pipe: IO[bytes]) -> None:
    for line in pipe:
        if line.endswith(b"\n"):  # A killed child may leave half a line.
            level, message = json.loads(line)
            report = warn if level >= logging.WARNING else say
            report(message)


class _JsonLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps([record.levelno, record.getMessage()])


def _send_messages_to_parent() -> None:
    """Keep the pipe for lexkit's messages. What a library prints goes to standard error."""
    handler = logging.StreamHandler(os.fdopen(os.dup(sys.stdout.fileno()), "w"))
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    handler.setFormatter(_JsonLine())
    logger = logging.getLogger("lexkit")
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # Nothing is ever written: this returns when the parent is gone.
    os._exit(1)


def _serve(file: Path) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _send_messages_to_parent()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    function, args = pickle.loads(file.read_bytes())
    try:
        outcome = function(*args)
    except (LexkitError, OSError) as error:
        outcome = error
    file.write_bytes(pickle.dumps(outcome))


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))

"""A function call in a second process.

It is a bare `Process`, since the pools of `concurrent.futures` and joblib leave their workers running when
their parent is killed. The first also runs a script again if it has no `__main__` guard.
"""

import gc
import logging
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import TypeVar

from lexkit._errors import LexkitError
from lexkit.progress import say, warn

_Result = TypeVar("_Result")
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_NICENESS = 10  # It then gets a tenth of a core that another process wants.
_SPAWN = multiprocessing.get_context("spawn")  # A fork could copy a lock that one of Arrow's threads holds.
_STARTING = threading.Lock()


@contextmanager
def in_background(
    function: Callable[..., _Result], *args: object, urgent: bool = True
) -> Iterator[Callable[[], _Result]]:
    """Start `function(*args)`, and yield a function that waits for its result. Leaving the block ends it.

    Its progress and warnings are repeated in this process, so that the caller's logging gets them.
    One that is not `urgent` takes the processor time that others leave, and reports only its warnings.
    """
    if multiprocessing.current_process().daemon:  # A worker of the user's own pool may start no process.
        yield partial(function, *args)
        return
    call = pickle.dumps(partial(function, *args))
    ours, theirs = _SPAWN.Pipe()
    with theirs:
        _start(child := _SPAWN.Process(target=_serve, args=[theirs, urgent]))
    with ours, ThreadPoolExecutor(1) as relay:
        reply = relay.submit(_ask, ours, call)

        def wait() -> _Result:
            try:
                outcome: _Result | Exception = pickle.loads(reply.result())
            except (EOFError, OSError):
                child.join()
                raise LexkitError(
                    f"The process that ran {function.__name__} ended with status {child.exitcode}."
                ) from None
            if isinstance(outcome, Exception):
                raise outcome
            return outcome

        try:
            yield wait
        finally:
            child.kill()
            child.join()


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """A stage makes millions of rows and few cycles, so that the usual collections would waste much time."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _start(child: BaseProcess) -> None:
    """Start a process that does not run the user's script again, which may well have no `__main__` guard."""
    with _STARTING:
        script, method = sys.modules["__main__"], multiprocessing.get_start_method(allow_none=True)
        safe_path = os.environ.get("PYTHONSAFEPATH", "")
        sys.modules["__main__"] = ModuleType("__main__")
        os.environ["PYTHONSAFEPATH"] = "1"  # or a user's signal.py would be taken for Python's own
        try:
            child.start()
        finally:
            sys.modules["__main__"], os.environ["PYTHONSAFEPATH"] = script, safe_path
            multiprocessing.set_start_method(method, force=True)  # Starting settles it for the whole program.


def _ask(child: Connection, call: bytes) -> bytes:
    """Send a call, repeat its messages, and return its pickled outcome."""
    child.send_bytes(call)
    while message := child.recv():
        level, text = message
        report = warn if level >= logging.WARNING else say
        report(text)
    return child.recv_bytes()


class _ToParent(logging.Handler):
    def __init__(self, parent: Connection) -> None:
        super().__init__()
        self._parent = parent

    def emit(self, record: logging.LogRecord) -> None:
        self._parent.send((record.levelno, record.getMessage()))


def _end_with(parent: BaseProcess) -> None:
    parent.join()
    os._exit(1)


def _serve(parent: Connection, urgent: bool) -> None:
    if not urgent and sys.platform != "win32":
        os.nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C comes through the parent, with no traceback.
    threading.Thread(target=_end_with, args=[multiprocessing.parent_process()], daemon=True).start()
    os.dup2(2, 1)  # What a library prints is no result, and so goes to standard error.
    logger = logging.getLogger("lexkit")
    logger.addHandler(_ToParent(parent))
    logger.setLevel(logging.INFO if urgent else logging.WARNING)
    logger.propagate = False
    try:
        with seldom_collecting():
            outcome = parent.recv()()
    except (LexkitError, OSError) as error:
        outcome = error
    parent.send(None)
    parent.send(outcome)

"""Hidden drafts, and removing those whose writer was stopped."""

import secrets
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from lexkit.store._places import beside, lock
from lexkit.store._writable import needing_permission

_PREFIX = ".lexkit-draft-"
_STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def draft_of(file: Path) -> Iterator[Path]:
    """Yield a path with the name of `file`, in a hidden folder beside it that lasts as long as the block."""
    scratch = file.with_name(_PREFIX + secrets.token_hex(8))
    with unwinding_on_stop():
        try:
            with needing_permission(file):
                scratch.mkdir(mode=0o700, parents=True)
            with FileLock(scratch / "lock"):
                (scratch / "draft").mkdir()  # only now, so that `sweep` never finds it unlocked
                yield scratch / "draft" / file.name
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def sweep(parent: Path) -> None:
    """Remove what killed writers left in a folder. A living writer holds its lock, and is left alone."""
    for draft in list(parent.glob(f"{_PREFIX}*/draft")):
        with suppress(OSError):  # A lock's timeout is one.
            with FileLock(draft.with_name("lock"), timeout=0):
                pass
            shutil.rmtree(draft.parent)
    for hidden in [*parent.glob(".?*.lexkit-new"), *parent.glob(".?*.lexkit-old")]:
        folder = parent / hidden.stem[1:]
        with suppress(OSError), lock(folder).acquire(timeout=0):
            if hidden == beside(folder, "new") or folder.exists():  # Otherwise it is the only copy.
                shutil.rmtree(hidden)


@contextmanager
def unwinding_on_stop() -> Iterator[None]:
    """Let `kill` or a closed terminal run the block's clean-up, unless the program handles them itself."""
    is_main = threading.current_thread() is threading.main_thread()
    unhandled = [stop for stop in _STOPS if is_main and signal.getsignal(stop) == signal.SIG_DFL]
    for stop in unhandled:
        signal.signal(stop, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for stop in unhandled:
            signal.signal(stop, signal.SIG_DFL)

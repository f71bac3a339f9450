"""Progress and warnings. They go to the logger `lexkit` or, until logging is set up, to standard error.

>>> import logging
>>> logging.getLogger("lexkit").setLevel(logging.WARNING)  # only warnings from here on
>>> logging.getLogger("lexkit").setLevel(logging.NOTSET)
"""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

__all__ = ["say", "stage", "track", "warn"]

_Step = TypeVar("_Step")


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr, flush=True)


_LOGGER, _PRINTER = logging.getLogger("lexkit"), _StandardError()


def say(message: str) -> None:
    _log(logging.INFO, message)


def warn(message: str) -> None:
    _log(logging.WARNING, message)


@contextmanager
def stage(name: str) -> Iterator[None]:
    """Announce a slow step, and then how long it took."""
    say(f"{name} ...")
    start = time.monotonic()
    yield
    say(f"{name}: {time.monotonic() - start:.1f} s")


def track(steps: Iterable[_Step], name: str) -> Iterable[_Step]:
    """Show a progress bar over `steps`, if progress is printed to a terminal."""
    if not (sys.stderr.isatty() and _is_printed(logging.INFO)):
        return steps
    from rich import console, progress

    return progress.track(steps, name, console=console.Console(stderr=True), transient=True)


def _log(level: int, message: str) -> None:
    if _LOGGER.hasHandlers():
        _LOGGER.log(level, "%s", message)
    elif _is_printed(level):  # Logging's own last resort would leave a long job silent.
        _PRINTER.handle(logging.makeLogRecord({"levelno": level, "msg": message}))


def _is_printed(level: int) -> bool:
    wanted = not _LOGGER.disabled and _LOGGER.manager.disable < level >= _LOGGER.level
    return wanted and (_PRINTER in _LOGGER.handlers or not _LOGGER.hasHandlers())


@contextmanager
def _printing() -> Iterator[None]:
    """Print every message once, even if some library has set up logging. The command runs in this."""
    level, propagate = _LOGGER.level, _LOGGER.propagate
    _LOGGER.addHandler(_PRINTER)
    _LOGGER.setLevel(logging.INFO)
    _LOGGER.propagate = False
    try:
        yield
    finally:
        _LOGGER.removeHandler(_PRINTER)
        _LOGGER.setLevel(level)
        _LOGGER.propagate = propagate

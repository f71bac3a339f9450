"""A server on loopback, with the runs that are kept as fixtures of format 1."""

import socket
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import uvicorn

from lexkit_model.server import create_app

RUNS = Path(__file__).parents[2] / "format-1"


@pytest.fixture(scope="session")
def serving():
    @contextmanager
    def start(**options):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            app = create_app([RUNS / "fused", RUNS / "bilstm-zh"], **options)
            server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            while thread.is_alive() and not server.started:
                time.sleep(0.01)
            try:
                yield f"http://127.0.0.1:{listener.getsockname()[1]}"
            finally:
                server.should_exit = True
                thread.join()

    return start


@pytest.fixture(scope="session")
def address(serving):
    with serving() as found:
        yield found

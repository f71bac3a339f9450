"""A browser, and a server on loopback: two runs of format 1, and new ones in four languages."""

import socket
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import uvicorn
from playwright.sync_api import expect

import tiny_dictionaries
import tiny_runs
from browsing import LAPTOP, chromium, overflow
from lexkit_model import reverse
from lexkit_model.server import create_app

OLD_RUNS = [Path(__file__).parents[2] / "format-1" / name for name in ("fused", "bilstm-zh")]


@pytest.fixture(scope="session")
def serving():
    @contextmanager
    def start(runs=OLD_RUNS, host="127.0.0.1", **options):
        with socket.create_server(
            (host, 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        ) as listener:
            app = create_app(runs, **options)
            server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            while thread.is_alive() and not server.started:
                time.sleep(0.01)
            try:
                yield f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
            finally:
                server.should_exit = True
                thread.join()

    return start


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dictionaries")
    settings = {"model": "bilstm", "vectors": ["spelling"], "hidden": 8, "steps": 1}
    return tiny_runs.train(folder) | {
        name: reverse.train(tiny_dictionaries.write(code, folder / "data" / code), folder / name, **settings)
        for name, code in [("writer", "en"), ("ar", "ar"), ("he", "he")]
    }


@pytest.fixture(scope="session")
def address(serving, runs):
    with serving([*OLD_RUNS, *runs.values()]) as found:
        yield found


@pytest.fixture(scope="module")
def tab(address):
    """One tab serves every test, since each new one would start a process."""
    with chromium() as browser:
        tab = browser.new_page(base_url=address)
        tab.on("request", lambda request: tab.requests.append(request.url))
        tab.on("pageerror", lambda error: tab.errors.append(error))
        tab.clock.install()
        yield tab


@pytest.fixture
def page(tab, address, request):
    """It keeps its `requests`, and fails the test on a script's error, an outside request or overflow."""
    tab.requests, tab.errors, tab.addresses = [], [], [address, "data:"]
    tab.mouse.move(0, 0)
    tab.set_viewport_size(getattr(request, "param", LAPTOP))
    tab.goto("/")
    expect(tab.get_by_text("Try a description")).to_be_visible()
    yield tab
    tab.unroute_all()
    assert tab.errors == [] and overflow(tab) == 0
    assert all(url.startswith(tuple(tab.addresses)) for url in tab.requests)

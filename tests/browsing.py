"""A real Chromium, which can reach only loopback: the one that CHROMIUM names, or else one on the PATH."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

FOUND = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
CHROMIUM = os.environ.get("CHROMIUM") or next(FOUND, None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
QUIET += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 700}

expect.set_options(timeout=20_000)


@contextmanager
def chromium():
    if not CHROMIUM:
        pytest.skip("there is no Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


def overflow(page):
    """Return how far the page reaches beyond the right of its window."""
    return page.evaluate("Math.max(0, document.documentElement.scrollWidth - innerWidth)")


def left_of(locator, characters):
    """Return where some characters of an element's only text are drawn."""
    return locator.evaluate(
        """(node, characters) => {
            const range = new Range(), at = node.textContent.indexOf(characters);
            range.setStart(node.firstChild, at);
            range.setEnd(node.firstChild, at + characters.length);
            return range.getBoundingClientRect().left;
        }""",
        characters,
    )


def held_back(page, action, url="**/search?*"):
    """Return the request that an action makes, which waits for the test."""
    held = []
    page.route(url, lambda route: held.append(route), times=1)
    action()
    assert any(page.wait_for_timeout(10) or held for _ in range(2000))
    return held[0]

"""The page, in a real Chromium: the one that CHROMIUM names, or else one on the PATH."""

import os
import shutil
from urllib.parse import quote

import pytest
from playwright.sync_api import expect, sync_playwright

FOUND = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
CHROMIUM = os.environ.get("CHROMIUM") or next(FOUND, None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
QUIET += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
MARKUP = "<img src=x onerror=alert(1)>"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no Chromium")
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page(browser, address):
    """A page that keeps its `requests`, and fails the test on a script's error or an outside request."""
    page, errors = browser.new_page(base_url=address), []
    page.requests = []
    page.on("request", lambda request: page.requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto("/")
    expect(page.get_by_text("Try a description")).to_be_visible()
    yield page
    page.close()
    assert errors == [] and all(url.startswith(address) for url in page.requests)


def first(page):
    return page.locator(".word").first


def test_by_keyboard_alone_a_word_is_found_and_opened(page):
    page.keyboard.type("a main road")
    expect(first(page)).to_have_text("highway")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".entry").first).to_contain_text("route|道路")
    expect(page.locator(".chart tr").first).to_be_visible()
    expect(page.locator(".chips").filter(has_text="high").locator("li")).to_have_text(["high", "way"])
    page.keyboard.press("Escape")
    expect(page.get_by_label("Description")).to_be_focused()
    expect(page.locator("footer")).to_contain_text("model-written")


def test_names_stand_beside_codes_as_text(page):
    entry = {
        "definitions": [],
        "labels": {"categories": ["Bn11A", "constructor"], "sememes": ["route|道路"]},
        "names": {"categories": {"Bn11A": MARKUP}, "sememes": {"route|道路": "route"}},
    }
    page.route("**/words/highway?*", lambda route: route.fulfill(json=entry))
    page.goto("/?q=a+main+road")
    page.locator("#answers summary").first.click()
    expect(page.locator(".chips li")).to_have_text([f"Bn11A {MARKUP}", "constructor", "route|道路"])
    expect(page.locator("img")).to_have_count(0)


def test_a_predicted_label_is_marked_and_is_text(page):
    entry = {
        "definitions": [],
        "labels": {"pos": [], "sememes": ["route|道路"]},
        "predicted": {"pos": {"noun": 0.999}, "sememes": {"route|道路": 0.9, MARKUP: 0.625}},
    }
    page.route("**/words/highway?*", lambda route: route.fulfill(json=entry))
    page.goto("/?q=a+main+road")
    page.locator("#answers summary").first.click()
    chips = ["noun predicted, 99%", "route|道路", f"{MARKUP} predicted, 62%"]
    expect(page.locator(".chips li")).to_have_text(chips)
    expect(page.locator("img")).to_have_count(0)


def test_a_mended_description_is_shown_as_text(page):
    answer = {"word": "cat", "reasons": [], "correction": f"a pet {MARKUP}"}
    page.route("**/search?*", lambda route: route.fulfill(json=[answer]))
    page.goto("/?q=a+pett")
    expect(page.get_by_role("status")).to_have_text(f"Showing words for a pet {MARKUP}")
    expect(page.locator("img")).to_have_count(0)


def test_a_search_has_an_address_and_back_works(page):
    page.get_by_label("Description").fill("a pet that purrs")
    page.keyboard.press("Enter")
    expect(first(page)).to_have_text("cat")
    page.get_by_label("Part of speech").select_option("verb")
    expect(page.locator(".word")).to_have_text(["drive"])
    page.reload()
    expect(page.locator(".word")).to_have_text(["drive"])
    page.go_back()
    expect(first(page)).to_have_text("cat")
    expect(page.get_by_label("Part of speech")).to_have_value("")


def test_filters_and_no_results(page):
    page.get_by_label("Spelling").fill("*g*")
    page.get_by_label("Length").fill("3")
    expect(page.locator(".word")).to_have_text(["dog"])
    page.get_by_label("Length").fill("30")
    page.get_by_role("button", name="Clear the filters").click()
    expect(page.get_by_text("Try a description")).to_be_visible()


def test_nothing_is_searched_in_mid_composition(page):
    page.get_by_label("Dictionary").select_option("bilstm-zh")
    page.get_by_label("Description").focus()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "yekong", "selectionStart": 6, "selectionEnd": 6})
    page.wait_for_timeout(600)
    keyboard.send("Input.insertText", {"text": "夜空的亮带"})
    expect(first(page)).to_have_text("银河")
    assert not [url for url in page.requests if "yekong" in url]


def test_markup_in_a_query_or_a_definition_is_text(page):
    page.goto(f"/?q={quote(MARKUP)}&pattern=markup")
    page.locator("#answers summary").click()
    expect(page.locator(".matched")).to_contain_text(MARKUP)
    expect(page.get_by_label("Description")).to_have_value(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_loading_and_errors_show_and_pass(page):
    held = []
    page.route("**/search?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/search?*"):
        page.keyboard.insert_text("a pet that barks")
    expect(page.locator("#answers")).to_have_attribute("aria-busy", "true")
    assert any(page.wait_for_timeout(10) or held for _ in range(2000))
    held[0].fulfill(status=503, json={"detail": "The server is busy."})
    expect(page.get_by_role("status")).to_contain_text("busy")
    page.get_by_role("button", name="Try again").click()
    expect(first(page)).to_have_text("dog")
    page.get_by_label("Description").fill("x" * 1001)
    expect(page.get_by_role("status")).to_contain_text("Shorten")


def test_it_fits_a_phone_and_turns_dark(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto("/?q=a+main+road")
    page.locator("#answers summary").first.click()
    expect(page.locator(".chart")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 25, 27)")

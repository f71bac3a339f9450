"""The page, in a real browser."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from browsing import LAPTOP, PHONE, held_back, left_of
from tiny_dictionaries import RIGHT_TO_LEFT

MARKUP = "<img src=x onerror=alert(1)>"

at_both_widths = pytest.mark.parametrize("page", [LAPTOP, PHONE], ids=["laptop", "phone"], indirect=True)


def first(page):
    return page.locator(".word").first


def opened(page, address):
    page.goto(address)
    page.locator("#answers summary").first.click()
    return page.locator(".entry").first


def chips(page, heading):
    return page.locator("section", has=page.get_by_role("heading", name=heading)).locator("li")


def with_reasons(page, **parts):
    """Give the answers these reasons, each a score and labels, since a run of one step has learnt none."""
    reasons = [
        {"part": part, "score": score, "labels": labels, "holds": True}
        for part, (score, *labels) in parts.items()
    ]
    page.route(
        "**/search?*",
        lambda route: route.fulfill(json=[answer | {"reasons": reasons} for answer in route.fetch().json()]),
        times=1,
    )


def compose(page, text):
    keyboard = page.context.new_cdp_session(page)
    keyboard.send(
        "Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)}
    )


def test_by_keyboard_alone_a_word_is_found_and_opened(page):
    page.keyboard.type("a main road")
    expect(first(page)).to_have_text("highway")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(chips(page, "Ideas")).to_have_text(["route"])
    expect(page.locator(".reasons")).to_contain_text("main, road.")
    expect(chips(page, "Word parts")).to_have_count(0)  # No definition bears out high + way.
    page.keyboard.press("Escape")
    expect(page.get_by_label("Description")).to_be_focused()
    expect(page.locator("footer")).to_contain_text("model-written")


@at_both_widths
def test_an_opened_answer_has_names_and_plain_reasons(page):
    with_reasons(page, vector=[1.8], lexnames=[-1, "noun.animal"], sememes=[2, "InsectWorm|虫"])
    entry = opened(page, "/?v=writer&q=a+small+insect&pattern=ant&length=3")
    expect(chips(page, "Topics")).to_have_text(["animals"])
    expect(chips(page, "Ideas")).to_have_text(["insect worm"])
    reasons = ["Your description suggests insect worm.", "The word itself is close in meaning."]
    expect(page.locator(".reasons li")).to_have_text(reasons)
    assert not set(entry.inner_text()) & set("|虫+0123456789")
    opened(page, "/?v=zh&q=夜空的亮带&pattern=银河")
    expect(page.get_by_role("heading", name="Why this word")).to_be_visible()
    expect(page.locator(".matched")).to_contain_text("夜空里的亮带")


@at_both_widths
def test_what_the_query_matched_and_suggested_comes_first(page):
    with_reasons(page, sememes=[2, "rest|休息"])
    opened(page, "/?v=writer&q=a+short+rest+from+work&pattern=break")
    expect(page.locator(".senses li").first).to_contain_text("a short rest from work")
    expect(chips(page, "Ideas").first).to_have_text("rest")  # the last of its 13, in the table's order
    page.get_by_role("button", name="8 more").click()
    expect(chips(page, "Ideas")).to_have_count(13)


@at_both_widths
def test_a_label_leads_to_its_words_and_back_finds_the_answer_open(page):
    page.goto("/?v=writer&pos=noun")
    page.locator("[data-word=beetle] summary").click()
    page.get_by_role("link", name="insect worm").click()
    expect(page.locator("#chosen")).to_contain_text("insect worm")
    expect(page.locator(".word")).to_have_count(2)
    assert sorted(page.locator(".word").all_inner_texts()) == ["ant", "beetle"]
    page.get_by_role("button", name="Remove").click()
    expect(page.locator(".word")).to_have_count(10)
    page.go_back()
    expect(page.locator(".word")).to_have_count(2)
    page.go_back()
    expect(page.get_by_role("link", name="insect worm")).to_be_visible()
    opened(page, "/?v=zh&pattern=银河")
    page.get_by_role("link", name="Cb").click()
    expect(page.locator("#chosen")).to_contain_text("Cb")
    expect(first(page)).to_have_text("银河")


def test_names_and_predicted_labels_are_text(page):
    entry = {
        "definitions": [],
        "labels": {"pos": [], "categories": ["Bn11A", "constructor"], "sememes": ["route"]},
        "predicted": {"pos": {"noun": 0.999}, "sememes": {"route": 0.9, MARKUP: 0.625}},
        "names": {"categories": {"Bn11A": MARKUP}},
    }
    page.route("**/words/highway?*", lambda route: route.fulfill(json=entry))
    opened(page, "/?q=a+main+road")
    shown = ["noun a guess, 99% sure", MARKUP, "constructor", "route", f"{MARKUP} a guess, 62% sure"]
    expect(page.locator(".chips li")).to_have_text(shown)
    expect(page.locator("img")).to_have_count(0)


@at_both_widths
def test_a_spelling_is_a_beginning_unless_it_has_wildcards(page):
    page.get_by_label("Dictionary").select_option("writer")
    expect(page.get_by_label("Spelling")).to_have_accessible_description(
        "In a spelling, ? stands for one character and * for several or none, as in b??k*"
    )
    for spelling, words in [("a", ["ant", "anthill"]), ("a??", ["ant"]), ("*le", ["beetle"])]:
        page.get_by_label("Spelling").fill(spelling)
        expect(page.locator(".word")).to_have_text(words)
    page.get_by_label("Dictionary").select_option("bilstm-zh")
    page.get_by_label("Spelling").fill("银")
    expect(page.locator(".word")).to_have_text(["银河"])


def test_a_length_may_be_a_range_and_a_mistake_is_explained(page):
    page.goto("/?v=writer&pos=noun")
    expect(first(page)).to_have_text("in")
    page.get_by_label("Length").fill("6-8")
    expect(page.locator(".word")).to_have_text(["beetle", "anthill", "numpty"])
    page.get_by_label("Length").fill("0")
    expect(page.get_by_role("status")).to_contain_text("Give the length as a number that is at least 1")


def test_a_description_of_only_emoji_gets_no_answers(page):
    page.goto("/?q=🐱❤️&pos=noun")
    expect(page.get_by_role("status")).to_contain_text("only symbols")
    expect(page.locator(".word")).to_have_count(0)


@at_both_widths
def test_rows_say_their_part_of_speech_and_mark_what_is_offensive(page):
    page.goto("/?v=writer&q=a+unit+of+length")
    page.get_by_label("Part of speech").select_option(label="preposition")
    expect(page.locator("summary .pos")).to_have_text(["preposition"])
    entry = opened(page, "/?v=writer&q=an+unpleasant+person&pattern=cow")
    expect(page.locator("summary .offensive")).to_be_visible()
    expect(entry.locator("li", has=page.locator(".offensive"))).to_contain_text(["an unpleasant person"])
    expect(entry.locator(".offensive")).to_have_count(1)


def test_focus_stays_among_the_answers_when_they_change(page):
    page.goto("/?v=writer&pattern=a")
    expect(page.locator(".word")).to_have_text(["ant", "anthill"])
    request = held_back(page, lambda: page.get_by_label("Spelling").fill("*l*"))
    page.locator("#answers summary", has_text="anthill").press("Enter")
    request.continue_()
    expect(page.locator(".word")).to_have_text(["beetle", "anthill"])
    expect(page.locator("#answers summary", has_text="anthill")).to_be_focused()
    expect(page.locator("[open] .matched")).to_contain_text("a home for insects")


def test_show_more_survives_a_failure_and_back_returns_to_the_opened_answer(page):
    page.goto("/?v=writer&pattern=word")
    more = page.get_by_role("button", name="Show more")
    expect(more).to_be_visible()
    held_back(page, more.click).abort()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(page.locator(".word")).to_have_count(20)
    more.click()
    expect(page.locator(".word")).to_have_count(40)
    expect(page.get_by_role("status")).to_have_text("40 words")
    expect(page.get_by_role("alert")).to_be_hidden()
    page.locator("#answers summary").nth(30).click()
    expect(page.locator(".matched")).to_be_visible()
    page.get_by_label("Spelling").fill("nap")
    expect(page.locator(".word")).to_have_text(["nap"])
    page.go_back()
    expect(page.locator("#answers details").nth(30).locator(".matched")).to_be_visible()


def test_a_server_that_hangs_gets_a_message(page):
    held_back(page, lambda: page.keyboard.insert_text("a pet that barks"))
    page.clock.fast_forward(16_000)
    expect(page.get_by_role("status")).to_contain_text("taking too long")
    page.get_by_role("button", name="Try again").click()
    expect(first(page)).to_have_text("dog")
    expect(page.get_by_label("Description")).to_be_focused()


@at_both_widths
def test_a_word_that_a_phone_is_still_composing_is_searched(page):
    page.keyboard.insert_text("a pet that ")
    compose(page, "barks")
    expect(page).to_have_title("a pet that barks · lexkit")
    expect(first(page)).to_have_text("dog")


def test_likely_word_parts_are_shown_with_their_meanings(page):
    opened(page, "/?v=writer&pattern=anthill")
    expect(chips(page, "Word parts")).to_have_text(["ant an insect", "hill"])


@at_both_widths
@pytest.mark.parametrize("code", RIGHT_TO_LEFT)
def test_right_to_left_words_and_english_glosses_each_run_their_own_way(page, code):
    word, (own, english) = next(iter(RIGHT_TO_LEFT[code].items()))
    entry = opened(page, f"/?v={code}&pattern={word[0]}")
    assert first(page).bounding_box()["x"] > page.locator("summary .pos").first.bounding_box()["x"]
    native, foreign = entry.get_by_text(own), entry.get_by_text(english)
    assert left_of(native, ".") < left_of(native, own[4:6]) < left_of(native, "PDF")
    assert left_of(foreign, "written") < left_of(foreign, ").")
    expect(foreign).to_have_attribute("lang", "en")
    beginning, end = (part.bounding_box()["x"] for part in chips(page, "Word parts").all())
    assert beginning > end


def test_a_language_with_no_examples_has_a_hint_in_its_own_letters(page):
    page.goto("/?v=ar")
    expect(page.get_by_role("status")).to_have_text("Say what the word means, in your own words.")
    page.get_by_label("Spelling").fill(page.locator("#example").inner_text().replace("?", "؟"))
    expect(page.locator(".word")).to_have_text(["كتاب"])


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


def test_pinyin_is_not_searched_before_it_becomes_characters(page):
    page.get_by_label("Dictionary").select_option("bilstm-zh")
    page.get_by_label("Description").focus()
    compose(page, "yekong")
    page.clock.run_for(1000)
    page.keyboard.insert_text("夜空的亮带")
    expect(first(page)).to_have_text("银河")
    assert not [url for url in page.requests if "yekong" in url]


def test_markup_in_a_query_or_a_definition_is_text(page):
    page.goto(f"/?q={quote(MARKUP)}&pattern=markup")
    page.locator("#answers summary").click()
    expect(page.locator(".matched")).to_contain_text(MARKUP)
    expect(page.get_by_label("Description")).to_have_value(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_loading_and_errors_show_and_pass(page):
    request = held_back(page, lambda: page.keyboard.insert_text("a pet that barks"))
    expect(page.locator("#answers")).to_have_attribute("aria-busy", "true")
    request.fulfill(status=503, json={"detail": "The server is busy."})
    expect(page.get_by_role("status")).to_contain_text("busy")
    page.get_by_role("button", name="Try again").click()
    expect(first(page)).to_have_text("dog")
    page.get_by_label("Description").fill("x" * 1001)
    expect(page.get_by_role("status")).to_contain_text("Shorten")


def test_it_fits_a_small_phone_and_turns_dark(page):
    page.set_viewport_size({"width": 340, "height": 700})
    expect(opened(page, "/?q=a+main+road")).to_contain_text("Why this word")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 25, 27)")

"""The page claims only what is true, and keeps what the reader did. Each test runs in English and Chinese."""

import json
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from browsing import held_back
from tiny_runs import BIRD, CHINESE, ENGLISH, INSECT

SAME_THING = "says much the same thing"
SECOND_STAGE = re.compile(r"/search\?(?!.*rerank=false)")


@pytest.fixture(params=[ENGLISH, CHINESE], ids=["en", "zh"])
def toy(request):
    return request.param


def birds(toy):
    """Return a description that three dozen words nearly fit."""
    return toy.of_a_bird.format(next(iter(toy.colours.values())), next(iter(toy.birds.values())))


def visit(page, toy, **given):
    page.goto(f"/?{urlencode(given | {'v': toy.run}, doseq=True)}")
    settle(page)


def settle(page):
    expect(page.locator("#answers[aria-busy=false]")).to_be_attached()
    expect(page.locator("#progress.moving")).to_have_count(0)


def words(page):
    return page.locator(".word").all_inner_texts()


def row(page, word):
    return page.locator(f"details[data-word='{word}']")


def open_row(page, word):
    row(page, word).locator("summary").click()
    expect(row(page, word).locator(".senses")).to_be_visible()
    return row(page, word)


def test_a_reason_is_true_of_the_word_whatever_its_rivals_are(page, toy):
    visit(page, toy, q=toy.apiary[1])
    expect(page.get_by_role("status")).not_to_contain_text("poor")
    entry = open_row(page, toy.apiary[0])
    expect(entry).to_contain_text(SAME_THING)
    expect(entry.locator(".doubt")).to_have_count(0)
    visit(page, toy, q=toy.apiary[1], pos=toy.noun, pattern=toy.name[0][0], length=len(toy.name[0]))
    entry = open_row(page, toy.name[0])
    expect(entry).not_to_contain_text(SAME_THING)
    expect(entry.locator(".doubt")).to_be_visible()


def test_a_list_of_poor_matches_says_that_it_is_one(page, toy):
    visit(page, toy, q="xqzjkw")
    expect(page.get_by_role("status")).to_contain_text("These are poor matches.")
    page.locator("#answers details").evaluate_all("rows => rows.forEach(row => row.open = true)")
    expect(page.get_by_text("It is a poor match")).to_have_count(20)
    expect(page.get_by_text(SAME_THING)).to_have_count(0)


def test_the_slur_is_marked_and_comes_after_the_neutral_word_which_is_not(page, toy):
    visit(page, toy, q=toy.neutral[1])
    neutral, slur = toy.neutral[0], toy.slur[0]
    expect(row(page, slur).locator("summary .offensive")).to_be_visible()
    expect(row(page, neutral).locator("summary .offensive")).to_have_count(0)
    assert words(page).index(neutral) < words(page).index(slur)


def test_a_name_has_its_capital(page):
    visit(page, ENGLISH, q=ENGLISH.name[1])
    expect(row(page, "austin").locator(".word")).to_have_text("Austin")


def test_a_label_lists_the_word_that_it_is_named_after(page, toy):
    for q in ("", toy.bird[0]):
        visit(page, toy, q=q, label=f"sememes={BIRD}", length=len(toy.bird[0]))
        assert toy.bird[0] in words(page)


def test_following_a_label_and_removing_it_keep_the_search(page, toy):
    visit(page, toy, q=toy.insect[1], pos=toy.noun)
    before = words(page)
    open_row(page, toy.insect[0]).get_by_role("link", name=toy.insect_label).click()
    expect(page.locator(".word")).to_have_text([toy.insect[0]])
    expect(page.locator("#chosen")).to_contain_text(f"Only words under {toy.insect_label}")
    expect(page.get_by_label("Description")).to_have_value(toy.insect[1])
    page.mouse.move(0, 0)
    page.reload()
    page.get_by_role("button", name="Remove").click()
    expect(page.locator(".word")).to_have_text(before)
    expect(page.get_by_label("Part of speech")).to_have_value(toy.noun)


def test_an_empty_list_still_names_its_label(page, toy):
    visit(page, toy, label=f"sememes={INSECT}", length=30)
    expect(page.get_by_role("status")).to_contain_text("No word passes the filters.")
    expect(page.locator("#chosen q")).to_have_text(toy.insect_label)
    expect(page.locator("body")).not_to_contain_text("|")


def test_an_address_may_repeat_pos_and_label(page, toy):
    visit(page, toy, pos=toy.others)
    assert sorted(words(page)) == sorted([toy.many[0], toy.adjective[0]])
    visit(page, toy, label=[f"sememes={BIRD}", f"sememes={INSECT}"])
    expect(page.locator("#chosen q")).to_have_text([toy.bird_label, toy.insect_label])
    assert words(page) == []
    page.get_by_role("button", name="Remove").first.click()
    expect(page.locator(".word")).to_have_text([toy.insect[0]])


def test_back_returns_to_where_the_list_was_left(page, toy):
    visit(page, toy, q=birds(toy), label=f"sememes={BIRD}")
    page.get_by_role("button", name="Remove").click()
    settle(page)
    shown = words(page)
    middle = next(word for word in shown[5:] if word[-1] in "".join(toy.birds) and word != toy.bird[0])
    open_row(page, shown[-1])
    link = open_row(page, middle).get_by_role("link", name=toy.bird_label)
    row(page, middle).evaluate("row => scrollBy(0, row.getBoundingClientRect().top - 200)")
    link.click()
    expect(page.locator("#chosen q")).to_be_in_viewport()
    settle(page)
    page.go_back()
    expect(link).to_be_visible()
    settle(page)
    assert row(page, middle).bounding_box()["y"] == pytest.approx(200, abs=2)
    # One who left from the top comes back to the top, though an answer is open at the bottom.
    page.evaluate("scrollTo(0, 0)")
    page.get_by_label("Description").fill(toy.apiary[1])
    expect(page).to_have_title(re.compile(toy.apiary[1]))
    page.go_back()
    expect(link).to_be_visible()
    settle(page)
    assert page.evaluate("scrollY") == 0


def test_a_long_list_of_definitions_says_how_many_more_it_has(page, toy):
    visit(page, toy, pattern=toy.many[0])
    senses = open_row(page, toy.many[0]).locator(".senses")
    senses.get_by_role("button", name="41 more definitions").click()
    expect(senses.locator("li")).to_have_count(48)
    expect(senses.locator("li").nth(7)).to_be_focused()
    assert senses.evaluate("list => list.scrollHeight - list.clientHeight") == 0


def test_escape_returns_to_the_search_box_from_a_label(page, toy):
    visit(page, toy, pattern=toy.insect[0], label=f"sememes={INSECT}")
    link = open_row(page, toy.insect[0]).get_by_role("link", name=toy.insect_label)
    for control in (link, page.get_by_role("button", name="Remove"), page.get_by_label("Length")):
        control.press("Escape")
        expect(page.get_by_label("Description")).to_be_focused()


def test_going_through_a_menu_by_key_makes_one_entry_in_the_history(page, toy):
    visit(page, toy, q=birds(toy))
    menu = page.get_by_label("Part of speech")
    for _ in range(3):
        menu.press("ArrowDown")
        expect(page).to_have_url(re.compile(re.escape(urlencode({"pos": menu.input_value()}))))
        page.clock.fast_forward(2000)
    page.go_back()
    expect(menu).to_have_value("")
    expect(page.get_by_label("Description")).to_have_value(birds(toy))


def first_stage(page, toy):
    """Return the first stage's words, and a function by which the second puts them in reverse."""
    visit(page, toy)
    request = held_back(page, lambda: page.get_by_label("Description").fill(birds(toy)), SECOND_STAGE)
    expect(page.locator(".word")).to_have_count(20)
    answers = page.request.get(request.request.url + "&rerank=false").json()
    return words(page), lambda count=20: request.fulfill(json=answers[::-1][:count])


def test_the_first_stage_shows_at_once_and_the_second_follows(page, toy):
    shown, second_stage = first_stage(page, toy)
    expect(page.locator("#answers")).to_have_attribute("aria-busy", "false")
    second_stage()
    expect(page.locator(".word")).to_have_text(shown[::-1])
    expect(page.locator("#offer")).to_be_hidden()


def test_no_row_moves_from_under_the_pointer(page, toy):
    shown, second_stage = first_stage(page, toy)
    pointed = page.locator("#answers summary").nth(2)
    pointed.hover()
    box = pointed.bounding_box()
    second_stage()
    expect(page.locator("#offer")).to_be_visible()
    assert words(page) == shown and pointed.bounding_box() == box
    page.mouse.move(0, 0)
    expect(page.locator(".word")).to_have_text(shown[::-1])


def test_what_was_opened_stays_open_even_if_the_second_stage_drops_it(page, toy):
    shown, second_stage = first_stage(page, toy)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    second_stage(19)
    expect(page.locator("#offer")).to_be_visible()
    page.keyboard.press("Escape")
    assert words(page) == shown
    page.get_by_role("button", name="Show it").press("Enter")
    expect(page.locator(".word")).to_have_text(shown[::-1])
    expect(page.locator("#answers details").last.locator(".senses")).to_be_visible()
    expect(page.locator("#answers summary").first).to_be_focused()


@pytest.mark.parametrize("is_on_offer", [False, True])
def test_a_late_second_stage_never_replaces_a_newer_search(page, is_on_offer):
    _, second_stage = first_stage(page, ENGLISH)
    if is_on_offer:
        page.locator("#answers summary").first.hover()
        second_stage()
        expect(page.locator("#offer")).to_be_visible()
    page.get_by_label("Spelling").fill("apiary")
    expect(page.locator(".word")).to_have_text(["apiary"])
    if not is_on_offer:
        second_stage()
    page.mouse.move(0, 0)
    settle(page)
    assert words(page) == ["apiary"]


def test_the_first_stage_stays_if_the_second_fails(page):
    held_back(page, lambda: page.goto(f"/?v=english&q={birds(ENGLISH)}"), SECOND_STAGE).abort()
    expect(page.get_by_role("alert")).to_contain_text("rough order")
    expect(page.locator(".word")).to_have_count(20)


def test_a_run_with_one_stage_is_asked_once(page):
    page.goto("/?v=fused&q=a+main+road")
    settle(page)
    assert sum("/search?" in url for url in page.requests) == 1


def test_a_glossary_is_served_without_what_it_lacks(page, serving, runs, toy, tmp_path):
    terms = {"Hive <b>Yard</b>": toy.apiary[1], "ANT": toy.insect[1]}
    glossary = tmp_path / "terms.tsv"
    glossary.write_text("".join(f"{a}\t{b}\n" for a, b in {"term": "definition", **terms}.items()), "utf-8")
    with serving([runs[toy.run]], dictionary=glossary, clean=False) as address:
        page.addresses.append(address)
        page.goto(address)
        expect(page.locator("header")).to_contain_text("one of the 2 terms in terms.tsv")
        expect(page.get_by_role("status")).to_have_text("Say what the word means, in your own words.")
        for control in ("[name=pos]", "[name=v]", "footer details"):
            expect(page.locator(control)).to_be_hidden()
        page.keyboard.insert_text(toy.apiary[1])
        expect(page.locator(".word")).to_have_text(list(terms))
        page.locator("#answers summary").first.click()
        expect(page.locator(".entry h2")).to_have_text(["Definitions", "Why this word"])
        expect(page.locator(".entry")).to_contain_text([SAME_THING, ""])
        page.goto("about:blank")


def test_each_example_of_the_api_executes_to_the_reply_that_it_shows(page, serving, runs, toy):
    with serving([runs[toy.run], runs[({ENGLISH.run, CHINESE.run} - {toy.run}).pop()]]) as address:
        page.addresses.append(address)
        page.goto(f"{address}/docs")
        expect(page.locator(".opblock")).to_have_count(6)
        for route in page.locator(".opblock").all():
            route.locator(".opblock-summary-control").click()
            example = json.loads(route.locator("[data-code='200'] .example").inner_text())
            assert '"string"' not in route.inner_text()
            route.get_by_role("button", name="Execute").click()
            reply = json.loads(route.locator(".live-responses-table .highlight-code code").inner_text())
            assert reply and reply == example
            route.locator(".opblock-summary-control").click()

"""The report of `stats --html`, in a real browser."""

from itertools import product
from string import ascii_lowercase

import pandas as pd
import pytest
from playwright.sync_api import expect

import tiny_dictionaries
import tiny_gaps
from browsing import LAPTOP, PHONE, chromium, left_of, overflow
from layout import WIDTHS, faults, follow_contents
from lexkit import Draft, write_dataset
from lexkit.reports._terms import TERMS
from lexkit_recipes import complete
from tiny_lexicon import draft, rows

PAPER = {"width": 680, "height": 1000}  # A4 inside its margins


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield browser.new_page()


@pytest.fixture
def report(cli, tab, tmp_path):
    def show(dataset, size=LAPTOP, media="screen"):
        cli("stats", dataset.path, "--html", tmp_path / "stats.html")
        tab.set_viewport_size(size)
        tab.emulate_media(media=media)
        tab.goto((tmp_path / "stats.html").as_uri())
        return tab

    return show


@pytest.fixture(scope="module")
def many_tables(tmp_path_factory):
    own = {f"a_table_of_my_own_{n}": rows("word label", ("road", "x" * 80), source="own") for n in range(4)}
    return write_dataset(draft(**own), tmp_path_factory.mktemp("many") / "en")


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Five full tables side by side, and counts of six digits, as the real datasets have."""
    spellings = list(map("".join, product(ascii_lowercase[:18], repeat=4)))
    words = pd.DataFrame({"word": spellings, "zipf": 1.0, "benchmark": True})
    labelled = words[["word"]].assign(source="model-written")
    tables = {name: labelled.assign(label="noun") for name in ("pos", "lexnames", "sememes")}
    tables["categories"] = labelled.assign(label="A", level=1)
    tables["morphemes"] = labelled.assign(label=spellings, position=0)
    tables["queries"] = rows("test_set word query source", ("description", "aaaa", "a cry", "model-written"))
    return write_dataset(Draft("en", {"words": words} | tables), tmp_path_factory.mktemp("large") / "en")


@pytest.mark.parametrize(
    ("name", "figure"), [("large", "104,976"), ("many_tables", "37.5%"), ("completed", "173")]
)
def test_no_figure_breaks_or_touches_another_at_any_width(report, request, name, figure):
    page = report(request.getfixturevalue(name))
    for width in (*WIDTHS, 720):  # The last is just too wide for a phone's layout.
        page.set_viewport_size({"width": width, "height": 700})
        expect(page.locator("td", has_text=figure).first).to_be_visible()
        assert (width, faults(page)) == (width, [])


@pytest.mark.parametrize("width", WIDTHS)
def test_the_contents_lead_to_every_section(report, completed, width):
    titles = follow_contents(report(completed, {"width": width, "height": 700}))
    assert {"Coverage of all words", "The habitat table", "Predicted habitat", "Terms"} <= set(titles)
    assert "Predicted definitions" not in titles


def test_a_phone_names_each_figure_of_a_row(report, completed):
    cell = report(completed, PHONE).locator("tr", has_text="Sources only").first.locator("td").first
    assert cell.evaluate("cell => getComputedStyle(cell, '::before').content") == '"All words covered"'


def test_every_plot_has_a_title_and_names_its_marks(report, completed):
    page = report(completed)
    expect(page.locator("h3 + svg")).to_have_count(3)
    expect(page.locator(":not(h3) + :is(svg, .counts, .figures)")).to_have_count(0)
    expect(page.locator("figcaption").first).to_contain_text("The dot marks a confidence of 0.8 or more.")


def test_a_band_has_one_meaning(report, tmp_path):
    words = tiny_gaps.tables()["words"].drop_duplicates("word")
    words["zipf"] = [1.5] * 30 + [0.0] * (len(words) - 30)
    page = report(complete(write_dataset(tiny_gaps.draft(words=words), tmp_path / "en"), ["habitat"]))
    band = page.locator(".coverage tr", has_text="under 2").first
    expect(band.locator("td").first).to_have_text("30")
    band = page.locator(".figures tr", has_text="under 2")
    assert int(band.locator("td").first.inner_text()) > 30
    expect(band.locator("th")).to_have_text("under 2 or unknown")


def test_the_terms_that_it_uses_are_explained(report, many_tables, completed):
    page = report(many_tables)
    for term in ("Zipf frequency", "Benchmark word", "Split", "Sememe", "HowNet"):
        meaning = page.locator(f"dt:text-is('{term}') + dd")
        expect(meaning).to_contain_text(TERMS[term].definition.replace("`", ""))
    expect(page.locator("dt", has_text="Precision")).to_have_count(0)
    expect(page.locator("body")).not_to_contain_text("Zhang")
    expect(report(completed).locator("dt", has_text="Precision")).to_have_count(1)


def test_a_chinese_report_has_chinese_examples_and_names_the_paper(report, cli, tmp_path):
    tables = {
        "words": rows("word zipf benchmark", ("路", 5.0, True), ("这个", 6.0, True), ("大学", 5.0, True)),
        "morphemes": rows("word label position", ("路", "路", 0), source="characters"),
        "pos": rows("word label", ("路", "名"), ("这个", "形"), source="model-written"),
    }
    dataset = write_dataset(Draft("zh", tables, notes=["The sets are not the paper's."]), tmp_path / "zh")
    page = report(dataset)
    expect(page.locator("#table-morphemes + p")).to_contain_text("火车")
    expect(page.locator("body")).not_to_contain_text("unkindness")
    expect(page.locator(".note + p")).to_contain_text("Zhang et al. (2020)")
    expect(page.locator(".coverage th", has_text="名").first).to_have_text("名 noun")
    assert set(page.locator(".word").all_inner_texts()) == {"大学"}
    assert "Zhang et al. (2020)" in cli("stats", dataset.path).stdout


@pytest.mark.parametrize(("size", "media"), [(LAPTOP, "screen"), (PHONE, "screen"), (PAPER, "print")])
def test_every_share_is_in_sight_beside_its_bands_name(report, many_tables, completed, size, media):
    assert overflow(report(completed, size, media)) == 0
    page = report(many_tables, size, media)
    assert overflow(page) == 0
    headers = set(page.locator(".coverage thead th:visible").all_inner_texts())
    assert headers >= {"definitions", *many_tables.label_tables}
    for row in page.locator(".coverage tr", has_text="4 to 5").all():
        row.scroll_into_view_if_needed()
        expect(row.locator("th")).to_be_in_viewport(ratio=0.9)
        expect(row.locator("td").last).to_be_in_viewport(ratio=0.9)
    cut = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth).map(cell => cell.textContent)"
    assert page.locator("th, td").evaluate_all(cut) == []


@pytest.mark.parametrize("code", ["ar", "he"])
def test_right_to_left_words_are_listed_from_the_right(report, code, tmp_path):
    page = report(tiny_dictionaries.write(code, tmp_path / code))
    _, *unsplit = tiny_dictionaries.RIGHT_TO_LEFT[code]
    words = page.locator(f"[lang={code}]").first.locator(".word")
    expect(words).to_have_text(unsplit)
    assert left_of(words.first, unsplit[0]) > left_of(words.last, unsplit[1])


def test_a_right_to_left_label_keeps_its_marks_on_their_side(report, tmp_path):
    topics = rows("word label", ("road", "מילה!"), source="own")
    label = report(write_dataset(draft(topics=topics), tmp_path / "en")).get_by_text("מילה!")
    assert left_of(label, "!") < left_of(label, "מילה")

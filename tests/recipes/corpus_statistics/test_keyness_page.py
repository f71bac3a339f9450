"""The page of `keyness --html`, in a real browser."""

import pandas as pd
import pytest
from playwright.sync_api import expect

import lexkit
from browsing import LAPTOP, PHONE, chromium, left_of, overflow
from layout import WIDTHS, faults, follow_contents
from lexkit.reports._terms import TERMS

MARKUP = '"><img src=x onerror="document.title=1"><script>document.title=1</script>'


def tokens_of(dataset, documents, path="a/long/way/down/" * 6):
    """Each document is a group and its words. A word that starts with a capital is a person."""
    rows = [
        (number, 0, 200 * place, 200 * place + len(word), word, word.lower(), group, path)
        for number, (group, words) in enumerate(documents)
        for place, word in enumerate(words)
    ]
    table = pd.DataFrame(
        rows, columns=["document", "sentence", "start", "end", "text", "lemma", "group", "path"]
    )
    table["lexnames"] = ["noun.person" if word[0].isupper() else "noun.food" for word in table["text"]]
    table.attrs["dataset"] = str(dataset.path)
    return table


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield browser.new_page()


@pytest.fixture
def show(tab, tmp_path):
    def show(tokens, by, size=LAPTOP, **options):
        lexkit.keyness(tokens, by=by, html=tmp_path / "keyness.html", **options)
        tab.set_viewport_size(size)
        tab.goto((tmp_path / "keyness.html").as_uri())
        return tab

    return show


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_the_plot_leads_to_each_labels_words_and_lines(show, english, size):
    story = ["Child", "Child", "bun", "Cook"] * 10 + ["W" * 90]
    menu = ["bun", "pie", "pie", "tart"] * 10 + ["Waiter"]
    tokens = tokens_of(english, [("story", story), ("menu", menu)])
    page = show([tokens[:17], tokens[17:]], "group=story", size)
    assert overflow(page) == 0
    bars = page.locator(".plot a")
    expect(bars).to_contain_text(["noun.person people", "noun.food meals"])
    lengths = [bar.bounding_box()["width"] for bar in bars.locator("rect").all()]
    strengths = lexkit.keyness(tokens, by="group=story")["log_likelihood"]
    assert lengths[0] > 150
    assert lengths[1] / lengths[0] == pytest.approx(strengths[1] / strengths[0], abs=0.01)
    bars.first.click()
    section = page.locator("section:target")
    expect(section.locator("h3")).to_be_in_viewport()
    expect(section).to_contain_text("Target: 31 (756.1 per 1,000 words), in 1 of 1 documents.")
    expect(section.locator(".word")).to_have_text(["child 20", "cook 10", "w" * 90 + " 1"])
    expect(section.locator("mark")).to_have_count(8)
    expect(section.locator("mark").first).to_be_in_viewport(ratio=0.9)
    assert set(section.locator("mark").all_inner_texts()) == {"Child", "Cook"}
    expect(page.locator("section.under .word")).to_have_text(["pie 20", "bun 10", "tart 10"])


def test_large_figures_stay_apart_and_the_contents_lead_to_every_section(show, english):
    tokens = tokens_of(english, [("story", ["Child"] * 10_000), ("menu", ["bun"] * 10_000)])
    page = show(tokens, "group=story")
    expect(page.locator(".plot a .number")).to_have_text(["13,862.9", "+14.29", "13,862.9", "-14.29"])
    expect(page.locator("dt:text-is('Lexname') + dd")).to_contain_text(TERMS["Lexname"].definition)
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 700})
        assert (width, faults(page)) == (width, [])
        assert "Used more in the target (group=story)" in follow_contents(page)


@pytest.mark.parametrize("table", ["lexnames", "lemma"])
def test_users_text_stays_text_and_nothing_is_fetched(show, tab, english, table):
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    tokens = tokens_of(english, [(MARKUP, [MARKUP] * 3), ("other", ["Child"])], path=MARKUP)
    page = show(tokens, f"group={MARKUP}", table=table)
    expect(page.locator("img, script")).to_have_count(0)
    expect(page).to_have_title(f"Keyness of {table}")
    for part in ("h3", "mark", ".left", ".right", ".source", ".word"):
        expect(page.locator(part, has_text=MARKUP).first).to_be_visible()
    assert requests == [page.url]


def test_a_right_to_left_line_starts_on_the_right(show, english):
    tokens = tokens_of(english, [("a", ["ילד", "אוכל", "לחם"]), ("b", ["Child"])])
    line = show(tokens, "group=a").locator(".line").nth(1)
    assert left_of(line.locator(".left"), "ילד") > left_of(line.locator("mark"), "אוכל")

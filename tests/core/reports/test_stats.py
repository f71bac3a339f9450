import json
from dataclasses import replace
from html.parser import HTMLParser

import pytest

import lexkit
from lexkit import Draft, write_dataset
from tiny_lexicon import NOTE, draft, rows


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return write_dataset(draft(), tmp_path_factory.mktemp("en")).path


@pytest.fixture(scope="module")
def report(out):
    return lexkit.stats(out)


def counts(groups):
    return {name: (group["covered"], group["words"]) for name, group in groups.items()}


def test_coverage_is_broken_down_by_frequency_pos_and_split(report):
    sememes = report["tables"]["sememes"]
    assert (sememes["all"]["share"], sememes["benchmark"]["share"]) == (3 / 8, 2 / 5)
    assert counts(sememes["all"]["by_frequency"]) == {
        "5 and up": (1, 3),
        "4 to 5": (1, 2),
        "3 to 4": (1, 1),
        "under 2": (0, 1),
        "(none)": (0, 1),
    }
    assert counts(sememes["all"]["by_pos"]) == {"noun": (2, 5), "verb": (0, 1), "(none)": (1, 3)}
    assert counts(sememes["benchmark"]["by_split"]) == {
        "train": (2, 2),
        "dev": (0, 1),
        "unseen": (0, 1),
        "withheld": (1, 1),
        "(none)": (0, 1),
    }
    assert report["tables"]["definitions"]["all"]["covered"] == 5


def test_a_label_counts_once_for_a_word(report):
    sememes = report["tables"]["sememes"]
    assert sememes["commonest"] == [
        {"label": "route|道路", "words": 3},
        {"label": "facilities|设施", "words": 1},
    ]
    assert sememes["per_word"] == {"mean": 4 / 3, "median": 1, "max": 2, "histogram": {"1": 2, "2": 1}}


def test_names_stand_beside_codes(cli, tmp_path):
    content = draft(
        categories=rows("word label level", ("road", "B", 1), ("road", "Bn", 2), source="cilin"),
        label_names=rows(
            "table label name",
            ("categories", "B", "<物>"),
            ("pos", "Bn", "no"),
            parent=None,
            words=1,
            source="x",
        ),
    )
    out = write_dataset(content, tmp_path / "en").path
    categories = lexkit.stats(out)["tables"]["categories"]
    assert categories["commonest"] == [
        {"label": "B", "words": 1, "name": "<物>"},
        {"label": "Bn", "words": 1},
    ]
    assert 'level 1: B "<物>" (1)' in cli("stats", out, "--html", tmp_path / "stats.html").stdout
    assert "B &quot;&lt;物&gt;&quot;" in (tmp_path / "stats.html").read_text(encoding="utf-8")


def test_uncovered_words_come_most_frequent_first(report):
    assert report["tables"]["sememes"]["all"]["uncovered"] == ["way", "run", "route", "by-way", "zzz"]
    assert report["tables"]["sememes"]["benchmark"]["uncovered"] == ["way", "run", "route"]


def test_only_content_words_are_listed_as_missing(tmp_path):
    common = ["the", "was", "lest", "mice", "7", "1990s", "b", "mr", "don't", "u.s.", "&", "bee", "by-way"]
    tables = {
        "words": rows("word", *common).assign(zipf=range(len(common), 0, -1), benchmark=True),
        "pos": rows("word label", ("lest", "conj"), ("bee", "noun"), source="own"),
        "inflections": rows("form pos lemma", ("mice", "noun", "mouse")),
        "topics": rows("word label", ("was", "grammar"), source="own"),
    }
    dataset = write_dataset(Draft("en", tables), tmp_path / "en")
    coverage = lexkit.stats(dataset)["tables"]["topics"]["all"]
    assert (coverage["uncovered"], coverage["words"]) == (["bee", "by-way"], len(common))


def test_separators_are_not_morphemes(report):
    morphemes = report["tables"]["morphemes"]
    assert [top["label"] for top in morphemes["commonest"]] == ["way", "by", "high", "road", "toll"]
    assert morphemes["per_word"]["max"] == 2


def test_targets_may_lie_outside_the_words(report):
    assert report["test_sets"]["dev"] == {"queries": 2, "in_words": 1, "in_benchmark": 0}


def test_json_is_the_report_even_with_html(cli, out, report, tmp_path):
    assert json.loads(cli("stats", out, "--json", "--html", tmp_path / "stats.html").stdout) == report


def test_text_and_html_give_figures_notes_and_missing_sources(cli, out, tmp_path):
    file = tmp_path / "reports" / "stats.html"
    for text in (cli("stats", out, "--html", file).stdout, file.read_text(encoding="utf-8")):
        for part in (NOTE, "Missing source multird-tests", "37.5%", "40.0%", "route|道路"):
            assert part in text


def test_html_stands_alone_and_keeps_text_as_text(cli, tmp_path):
    odd = "<img src=x> & {0} [bold]"
    content = draft(
        words=rows("word zipf benchmark", (odd, 3.0, True), ("run", 4.0, True)),
        pos=rows("word label", ("run", odd), source=odd),
        queries=rows("test_set word query source", (odd, "run", odd, odd)),
    )
    out = write_dataset(replace(content, notes=[odd]), tmp_path / "en").path
    assert odd in cli("stats", out, "--html", tmp_path / "stats.html").stdout
    links, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attrs: links.extend(v for k, v in attrs if k in ("src", "href"))
    parser.handle_data = texts.append
    parser.feed((tmp_path / "stats.html").read_text(encoding="utf-8"))
    assert [link for link in links if not link.startswith("#")] == ["data:,"]
    assert odd in texts


@pytest.mark.parametrize("command", [["stats"], ["validate"], ["show", "road"]])
def test_a_folder_that_is_no_dataset_gives_a_message(cli, tmp_path, command):
    result = cli(command[0], tmp_path, *command[1:])
    assert result.exit_code == 1
    assert "is not a lexkit dataset" in result.stderr

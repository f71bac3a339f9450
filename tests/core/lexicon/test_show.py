import json

import pytest

import lexkit
from lexkit import write_dataset
from tiny_lexicon import draft


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return write_dataset(draft(), tmp_path_factory.mktemp("en")).path


def test_every_table_contributes(out):
    entry = lexkit.describe(out, "highway")
    assert (entry["zipf"], entry["benchmark"], entry["split"]) == (4.2, True, "train")
    assert [row["label"] for row in entry["labels"]["morphemes"]] == ["high", "way"]
    assert entry["labels"]["sememes"] == [
        {"label": "route|道路", "source": "hownet-synsets", "sense_id": None}
    ]
    assert [row["definition"] for row in entry["definitions"]] == ["a main road"]
    assert [row["query"] for row in entry["queries"]] == ["where cars go fast"]
    assert entry["senses"][0]["relations"] == [
        {"relation": "hypernym", "target": "road.n.01", "words": ["road", "route"]}
    ]


def test_words_are_normalised_and_json_is_a_list(cli, out):
    entries = json.loads(cli("show", out, " Toll_Road", "zzz", "--json").stdout)
    assert entries == [lexkit.describe(out, "toll road"), lexkit.describe(out, "zzz")]


def test_text(cli, out):
    text = cli("show", out, "highway", "road", "zzz").stdout
    for part in ("high + way", "hypernym: road/route", "synonyms: route", "the road was wet", "sememes: -"):
        assert part in text


def test_an_unknown_word_gets_suggestions_and_the_others_still_print(cli, out):
    result = cli("show", out, "hihgway", "run", "qqqq")
    assert result.exit_code == 1
    assert "to move fast" in result.stdout
    assert "no word 'hihgway'. Did you mean: highway?" in result.stderr
    assert result.stderr.endswith("no word 'qqqq'.\n")

import json

import pytest

from lexkit import InputError, Language
from lexkit.cleaning._definitions import as_written, cleaned
from lexkit.files import Skipped, read_dictionary

EN = Language.of("en")


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("uncommon or, dated", ["uncommon or dated"]),
        ("obsolete, Scotland, &, Northern England", ["obsolete", "Scotland & Northern England"]),
        ("obsolete, except in, dialects", ["obsolete", "except in dialects"]),
        ("slang, vulgar in, Britain, with in, rare", ["slang", "vulgar in Britain", "with in", "rare"]),
        ("aviation, of, an aircraft", ["aviation", "of an aircraft"]),
        ("UK, of a word, form, or phoneme, rare", ["UK", "of a word, form, or phoneme", "rare"]),
        ("with of, with and, informal", ["with of", "with and", "informal"]),
        ('as "yes, sir", dated', ['as "yes, sir"', "dated"]),
        ("of a (big, old) tree, rare", ["of a (big, old) tree", "rare"]),
        ("vulgar, usually and especially", ["vulgar"]),
    ],
)
def test_only_some_commas_end_a_label(text, labels):
    assert Language.split_usage(text) == labels


def extract(tmp_path, *entries):
    path = tmp_path / "kaikki.jsonl"
    path.write_text("\n".join(map(json.dumps, entries)))
    return path


@pytest.mark.parametrize(
    ("sense", "usage"),
    [
        ({"tags": ["masculine", "offensive", "slur"]}, "offensive; slur"),
        ({"raw_glosses": ["(UK, derogatory) A fool."]}, "UK; derogatory"),
        ({"raw_glosses": ["(ethnic slur) A fool."], "tags": ["ethnic", "slur", "US"]}, "ethnic slur; US"),
        ({"raw_glosses": ["(vulgar) A person.", "(dated) A fool."]}, "vulgar; dated"),
        ({"raw_glosses": ["(rare) (of a man) Silly."], "glosses": ["(of a man) Silly."]}, "rare"),
        ({"raw_tags": ["Injurieux"], "tags": [None, 3], "raw_glosses": {}}, "Injurieux"),
        ({}, ""),
    ],
)
def test_wiktextracts_labels_become_usage(tmp_path, sense, usage):
    path = extract(
        tmp_path, {"word": "zork", "lang_code": "en", "senses": [{"glosses": ["A fool."]} | sense]}
    )
    entries, _ = read_dictionary(path, EN)
    for rows in (cleaned(entries, EN, Skipped(path))[0], as_written(entries, EN)):
        assert rows["usage"].fillna("").tolist() == [usage]


@pytest.mark.parametrize(
    ("language", "own", "other"),
    [("hr", "sh", "sr"), ("sr", "sh", "hr"), ("nb", "no", "nn"), ("nn", "no", "nb"), ("zh", "cmn", "yue")],
)
def test_wiktextract_may_give_a_language_a_broader_code(tmp_path, language, own, other):
    entries = [{"word": code, "lang_code": code, "senses": [{"glosses": ["x"]}]} for code in (own, other)]
    assert read_dictionary(extract(tmp_path, *entries), Language.of(language))[0]["word"].tolist() == [own]


def test_croatian_takes_no_cyrillic_words(tmp_path):
    path = extract(tmp_path, {"word": "пас", "lang_code": "sh", "senses": [{"glosses": ["dog"]}]})
    assert len(read_dictionary(path, Language.of("sr"))[0]) == 1
    with pytest.raises(InputError, match="Cyrillic"):
        read_dictionary(path, Language.of("hr"))


def test_wiktextracts_records_may_be_in_one_list(tmp_path):
    senses = [{"glosses": ["A fool."], "tags": ["slur"]}]
    entries = [{"word": code, "lang_code": code, "senses": senses} for code in ("en", "fr")]
    (path := tmp_path / "kaikki.json").write_text(json.dumps(entries, indent=2))
    assert read_dictionary(path, EN)[0][["word", "usage"]].to_numpy().tolist() == [["en", "slur"]]

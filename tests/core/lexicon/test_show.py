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
    for part in ("hypernym: road/route", "synonyms: route", "the road was wet", "sememes: -"):
        assert part in text


def test_an_unknown_word_gets_suggestions_and_the_others_still_print(cli, out):
    result = cli("show", out, "hihgway", "run", "qqqq")
    assert result.exit_code == 1
    assert "to move fast" in result.stdout
    assert "no word 'hihgway'. Did you mean: highway?" in result.stderr
    assert result.stderr.endswith("no word 'qqqq'.\n")


def test_a_form_leads_to_its_lemma(cli, en):
    assert lexkit.describe(en, "mice")["lemmas"] == [{"pos": "noun", "lemma": "mouse"}]
    text = cli("show", en.path, "mice").stdout
    assert "mice is a form of mouse (noun)" in text and "the gloss of mouse.n.01" in text
    entry = lexkit.describe(en, "Cars")
    assert (entry["form"], entry["word"]) == ("cars", "car")
    assert "no word 'oxen'" in cli("show", en.path, "oxen").stderr


def test_an_inflected_term_leads_to_its_lemma(cli, en):
    assert lexkit.describe(en, "goes by")["lemmas"] == [{"pos": "verb", "lemma": "go by"}]
    assert "cable cars is a form of cable car (noun)" in cli("show", en.path, "Cable Cars").stdout
    assert "no word 'cable mice'" in cli("show", en.path, "cable mice").stderr


def test_a_derivation_belongs_to_its_lemma(cli, en):
    assert "machinist" not in cli("show", en.path, "car").stdout
    assert "derivation: machinist" in cli("show", en.path, "machine").stdout
    assert lexkit.describe(en, "machinist")["senses"][0]["relations"][0]["words"] == ["machine", "auto"]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("auto", ["display: AUTO"]),
        ("go", ["(informal) to die"]),
        ("animal", ["animal  (zipf", 'lexnames: noun.Tops "unique beginners"']),
        ("lexnames=animal", ["lexnames=noun.animal  (1 word)", "commonest: dog"]),
        ("noun.tops", ['lexnames=noun.Tops "unique beginners"']),
        ("动物", ["(3 words)", "commonest: dog, mouse, sparrow", "beast|走兽  (2 words)"]),
        ("bird", ["under: AnimalHuman|动物"]),
        ("-ology", ["morphemes=ology", "zoology"]),
        ("car.n.01", ["words: auto, car, machine", "derivation: machinist", "hypernym: machine"]),
        ("Machine.n.02", ["car.n.01  (noun"]),
        ("auto%1:06:00::", ["auto\n  noun 1.", "synonyms: car, machine"]),
    ],
)
def test_words_labels_synsets_and_senses_are_shown(cli, en, text, parts):
    printed = cli("show", en.path, "--", text).stdout
    assert [part for part in parts if part not in printed] == []


def test_a_chinese_word_has_its_readings_translations_and_lines(cli, zh):
    text = cli("show", zh.path, "人類").stdout
    for part in ("traditional: 人類", "pinyin: rén lèi", "(en): humanity; mankind", 'level 1: A "人"'):
        assert part in text
    assert "Aa01A02 (synonyms) 生人" in text


def test_a_word_wins_over_a_label_and_json_says_which(cli, zh):
    word, label, line = json.loads(cli("show", zh.path, "人", "categories=人", "Aa01A01", "--json").stdout)
    assert (word["kind"], word["names"]) == ("word", {"categories": {"A": "人"}})
    assert (label["kind"], label["label"], label["words"]) == ("label", "A", 7)
    assert [above["label"] for above in line["ancestors"]] == ["A", "Aa", "Aa01", "Aa01A"]
    assert line["name"] == "人 人士 人物"

"""`lexkit build CODE` and `lexkit languages`, on small wordnets and dictionaries."""

import gzip
import json
import lzma
import tomllib
from functools import cache

import pytest
from test_build_en import isolate
from test_own_files import of, write

import lexkit
import tiny_chinese
import tiny_english
import tiny_wordnets
from lexkit.sources import Source
from lexkit.sources._catalogue import SOURCES
from lexkit_recipes import annotate, build, languages
from lexkit_recipes.morphology._segmenter import segmenter_of
from lexkit_recipes.readers._omw import read_tab

LIVESTOCK = "livestock|牲畜"


@pytest.fixture(scope="module", autouse=True)
def built(tmp_path_factory):
    """Return a function that builds a listed language, once."""
    folder = tmp_path_factory.mktemp("languages")
    with pytest.MonkeyPatch.context() as patch:
        isolate(patch, folder)
        patch.setattr("lexkit_recipes._english.in_background", tiny_chinese.in_this_process)
        patch.setattr("lexkit_recipes.readers._frequencies._COMMONEST", 3000)
        tiny_english.use_mirror(folder / "mirror", patch, tiny_wordnets.sources())
        yield cache(lambda code: build(code, folder / code))


def words(dataset):
    return dataset.table("words")["word"].tolist()


def lemmas(dataset, text):
    return annotate(dataset, text)["lemma"].tolist()


def test_languages_lists_sizes_and_terms(cli):
    listed = {language["code"]: language for language in json.loads(cli("languages", "--json").stdout)}
    assert (listed["fr"]["name"], listed["fr"]["terms"]) == (
        "French",
        ["CeCILL-C", "CC BY-SA 3.0", "CC BY-SA 4.0"],
    )
    assert len(listed["it"]["titles"]) == 2 and {"en", "zh", "ja"} < listed.keys()
    assert all(language["name"] != code for code, language in listed.items())
    assert "129,839" in cli("languages").stdout


def test_a_word_inherits_the_labels_of_its_synsets(built):
    french = built("fr")
    assert lexkit.validate(french) == []
    assert of(french, "lexnames", "livre") == ["noun.communication", "noun.possession"]
    assert of(french, "sememes", "chien") == ["AnimalHuman|动物", LIVESTOCK]
    assert of(french, "pos", "honnête") == ["adj"]
    assert of(french, "definitions", "chat", "definition") == ["a pet that purrs"]
    assert of(french, "definitions", "chat", "language") == ["en"]
    assert of(french, "translations", "autoroute", "translation") == ["road", "highway"]
    assert of(french, "words", "états-unis", "display") == ["États-Unis"]
    assert of(french, "words", "chien", "zipf")[0] > of(french, "words", "étamine", "zipf")[0] > 0
    assert lexkit.Lexicon(french).hypernym_paths("chien") == [["animal.n.01", "dog.n.01"]]
    assert "English glosses" in " ".join(french.notes)


def test_the_saved_model_cuts_words_as_the_table_has_them(built):
    french = built("fr")
    assert all(segmenter_of(french)(word) == of(french, "morphemes", word) for word in words(french))


def test_datasets_join_by_ili(built):
    french, japanese = (
        built(code).table("senses").merge(built(code).table("synsets")) for code in ("fr", "ja")
    )
    assert french.merge(japanese, on="ili").query("word_x == 'chien'")["word_y"].tolist() == ["犬"]


def test_the_card_has_the_terms_of_both_wordnets(built):
    card = (built("fr").path / "README.md").read_text(encoding="utf-8")
    for table in ("definitions", "lexnames", "senses"):
        assert f"| {table} | omw-fra | CeCILL-C |" in card and f"| {table} | wordnet | WordNet" in card
    assert "| synsets | cili | CC BY 4.0 |" in card
    assert "WOLF" in card and "omw-jpn" not in card
    assert built("th").manifest["tables"]["words"]["terms"]["thai-national-corpus"] == "CC0"


def test_a_wordnets_own_definitions_come_first_and_are_asked(built):
    japanese = built("ja")
    assert of(japanese, "definitions", "犬", "definition") == [
        "吠えるペット; 世界中にいる",
        "a pet that barks",
    ]
    assert of(japanese, "definitions", "犬", "language") == ["ja", "en"]
    drawn = japanese.table("queries").query("test_set in ['seen', 'unseen']")
    assert drawn["source"].tolist() == ["omw-jpn"] * 2
    assert of(japanese, "morphemes", "ペルシャ猫") == ["ペルシャ", "猫"]
    assert of(japanese, "words", "usa", "display") == ["USA"]
    assert 1 < of(japanese, "words", "ペルシャ猫", "zipf")[0] <= 2.5
    assert of(built("he"), "definitions", "סיפור", "definition") == ["יצירה כתובה", "a long written work"]


@pytest.mark.parametrize(
    ("code", "typed", "word"),
    [
        ("fr", "CŒUR", "cœur"),
        ("fr", "Etats-Unis", "états-unis"),
        ("fr", "livres", "livre"),
        ("fr", "foetus", "fœtus"),
        ("el", "ΟΔΟΣ", "οδός"),
        ("el", "οδόσ", "οδός"),
        ("el", "σκυλος", "σκύλος"),
        ("ar", "كِتابٌ", "كتاب"),
        ("ar", "امريكا", "أمريكا"),
        ("he", "סִפּוּר", "סיפור"),
        ("he", "כלב", "כלב"),
        ("he", "דו״ח", 'דו"ח'),
        ("ja", "ﾍﾟﾙｼｬ猫", "ペルシャ猫"),
        ("ja", "頼みました", "頼む"),
    ],
)
def test_a_word_is_found_however_it_is_typed(built, code, typed, word):
    assert lexkit.describe(built(code), typed)["word"] == word
    assert annotate(built(code), [typed])["matched_word"].tolist() == [word]


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("fr", "L’autoroute qu'il conduit,", "l' autoroute qu' il conduire ,"),
        ("el", "Ο ΣΚΥΛΟΣ, η οδός", "ο σκύλος , η οδός"),
        ("ar", "الكِتَابُ في امريكا", "كتاب في أمريكا"),
        ("he", "הכלב והסיפור", "כלב סיפור"),
        ("he", 'דו״ח "כלב"', 'דו"ח " כלב "'),
        ("ja", "犬がペルシャ猫に頼んだ。", "犬 が ペルシャ猫 に 頼む だ 。"),
        ("th", "แมวกินข้าวบนถนน", "แมว กิน ข้าว บน ถนน"),
    ],
)
def test_running_text_is_cut_into_the_datasets_words(built, code, text, expected):
    assert lemmas(built(code), text) == expected.split()


def test_with_no_grammar_the_commonest_forms_are_function_words(tmp_path):
    entries = "word,pos,definition\nna,n. m.,sodík\nhrad,Substantiv,opevněné sídlo\n"
    czech = build("cs", tmp_path / "cs", dictionary=write(tmp_path, "cs.csv", entries))
    tokens = annotate(czech, "na hradech")
    assert tokens[["lemma", "tag"]].to_numpy().tolist() == [["na", "particle"], ["hrad", "noun"]]
    assert czech.table("pos")["label"].tolist() == ["noun", "noun"]


def test_an_elided_term_is_one_row(built):
    assert lemmas(built("fr"), "un livre d’achats") == ["un", "livre d'achats"]


@pytest.mark.parametrize(
    ("lemma", "expected"),
    [
        *((lemma, [lemma]) for lemma in ("C++", "C#", "tina(IV)sulfidi", "YK:n", "hoe gaat het?", "24/7")),
        *((junk, []) for junk in ("GAP!", "PSEUDOGAP!", "\x9cil", "sva?a", "b%C3%A9nin", "Portail:Mode")),
        ("不平衡+的", ["不平衡"]),
        ("OK+する", ["OK"]),
        ("!?pogon", ["pogon"]),
        ("|se| adapta", ["adapta"]),
        ("[[geboren]] [[worden]]", ["geboren worden"]),
        ("morse_(animal)|fr:morse", ["morse"]),
        ("aplastar(se)", ["aplastar"]),
        ("serpe ; serpette", ["serpe"]),
        ("«μπουζού»", ["μπουζού"]),
        ("fr&amp;eacute;n&amp;eacute;sie", ["frénésie"]),
        ("vitamine B&lt;sub&gt;6&lt;/sub&gt;", ["vitamine B6"]),
    ],
)
def test_a_lemma_loses_its_wordnets_notes(tmp_path, lemma, expected):
    file = write(tmp_path, "wn.tab", tiny_wordnets.tab([("dog", "lemma", lemma)]))
    assert read_tab(file)["text"].tolist() == expected


@pytest.mark.parametrize(
    ("code", "encoding", "headword", "typed", "word"),
    [
        ("de", "cp1252", "Straße", "STRAßE", "straße"),
        ("tr", "cp1254", "Işık", "IŞIK", "ışık"),
        ("ko", "cp949", "학교", "학교", "학교"),
        ("ru", "utf-8", "за́мок", "Замок", "замок"),
        ("qaa", "utf-8", "Zork", "zork", "zork"),
    ],
)
def test_a_dictionary_is_enough(cli, tmp_path, code, encoding, headword, typed, word):
    (tmp_path / "mine.csv").write_text(f"word,definition\n{headword},{word} {word}\nother,more\n", encoding)
    assert cli("build", code, "--dictionary", tmp_path / "mine.csv", "--out", tmp_path / "out").exit_code == 0
    dataset = lexkit.load(tmp_path / "out")
    assert lexkit.validate(dataset) == [] and dataset.language == code
    entry = lexkit.describe(dataset, typed)
    assert (entry["word"], entry["definitions"][0]["language"]) == (word, code)
    assert (entry["zipf"] > 0) == (code != "qaa")


def test_a_dictionary_adds_to_a_wordnet(tmp_path):
    french = build(
        "FRA",
        tmp_path / "fr",
        dictionary=write(tmp_path, "mine.tsv", "word\tdefinition\nChat\tun félin\nthé\tune infusion\n"),
    )
    assert of(french, "definitions", "chat", "language") == ["fr", "en"]
    assert of(french, "definitions", "thé", "definition") == ["une infusion"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ko"], "--dictionary"),
        (["French"], "not the code of a language"),
        (["fr", "--hownet", "x"], "only for en and zh"),
        (["fr", "--wordnet", "absent.xml"], "is not a file"),
    ],
)
def test_a_mistake_is_explained(cli, tmp_path, arguments, message):
    result = cli("build", *arguments, "--out", tmp_path / "out")
    assert result.exit_code and message in result.stderr and not (tmp_path / "out").exists()


@pytest.mark.parametrize(("name", "pack"), [("cy.xml", bytes), ("cy.xml.gz", gzip.compress)])
def test_a_wordnet_in_lmf_is_linked_by_ili(tmp_path, name, pack):
    (tmp_path / name).write_bytes(pack(tiny_wordnets.welsh().encode()))
    welsh = build("cy", tmp_path / "cy", wordnet=tmp_path / name, without=["simplemma"])
    assert lexkit.validate(welsh) == []
    assert of(welsh, "definitions", "ci", "definition") == ["anifail sy'n cyfarth", "a pet that barks"]
    assert LIVESTOCK in of(welsh, "sememes", "ci")
    assert of(welsh, "lexnames", "corgi") == ["noun.animal"] and of(welsh, "sememes", "corgi") == []
    assert welsh.table("inflections").to_numpy().tolist() == [["cŵn", "noun", "ci"]]
    assert (
        "creativecommons.org/licenses/by/4.0" in welsh.manifest["tables"]["senses"]["terms"]["user-wordnet"]
    )
    with pytest.raises(lexkit.InputError, match="a wordnet of cy, and not of fr"):
        build("fr", tmp_path / "fr", wordnet=tmp_path / name)


@pytest.mark.parametrize("licence", ["all rights reserved", "EuroWordNet licence", "CC Attribution-NoDerivs"])
def test_a_wordnet_with_closed_terms_is_not_passed_on(tmp_path, licence):
    file = write(tmp_path, "cy.xml", tiny_wordnets.welsh(licence=licence))
    welsh = build("cy", tmp_path / "cy", wordnet=file, without=["simplemma"])
    with pytest.raises(lexkit.InputError, match="may be passed on"):
        lexkit.export(welsh, tmp_path / "out", format="parquet", shareable=True)


@pytest.mark.parametrize("licence", ["WordNet 3.0 license", "https://wordnet.princeton.edu/license"])
def test_a_wordnet_under_princetons_licence_is_passed_on(tmp_path, licence):
    file = write(tmp_path, "cy.xml", tiny_wordnets.welsh(licence=licence))
    welsh = build("cy", tmp_path / "cy", wordnet=file, without=["simplemma"])
    assert lexkit.load(lexkit.export(welsh, tmp_path / "out", format="parquet", shareable=True)).has("senses")


def test_labels_cannot_take_the_terms_of_a_wordnet_by_its_name(tmp_path):
    file = write(tmp_path, "cy.xml", tiny_wordnets.welsh())
    labels = {"wordnet": write(tmp_path, "mine.csv", "word,label\nci,private\n")}
    with pytest.raises(lexkit.InputError, match="Give --labels another name"):
        build("cy", tmp_path / "cy", wordnet=file, labels=labels, without=["simplemma"])


def test_a_new_language_takes_one_entry_of_data(tmp_path, monkeypatch):
    entry = """
        title = "Welsh Wordnet"
        version = "2"
        url = "https://example.org/cy.xml.xz"
        files = 'cy\\.xml\\.xz'
        size = 0
        digest = ""
        terms = "CC BY 4.0"
        derivatives = "allowed"
        citation = "Its makers."
        wordnets = [{ code = "cy", file = "cy.xml.xz", lemmas = 3 }]
    """
    monkeypatch.setitem(SOURCES, "welsh", Source(name="welsh", **tomllib.loads(entry)))
    files = {"cy.xml.xz": lzma.compress(tiny_wordnets.welsh().encode())}
    tiny_english.use_mirror(tmp_path / "mirror", monkeypatch, tiny_wordnets.sources() | {"welsh": files})
    assert [own["titles"] for own in languages() if own["code"] == "cy"] == [["Welsh Wordnet"]]
    welsh = build("cy", tmp_path / "cy", without=["simplemma"])
    assert of(welsh, "lexnames", "ffordd") == ["noun.artifact"]
    assert welsh.manifest["tables"]["pos"]["terms"] == {"welsh": "CC BY 4.0"}


def test_later_english_wordnets_keep_their_sememes(built, cli, tmp_path):
    def sememes(dataset):
        return set(dataset.table("sememes", ["word", "label"]).itertuples(index=False, name=None))

    before = sememes(built("en"))
    moved = tiny_english.write_files(tmp_path / "3.1", tiny_english.wordnet(tiny_english.SHIFT_OF_31))
    assert sememes(build("en", tmp_path / "moved", wordnet=moved)) == before

    (tmp_path / "en.xml.xz").write_bytes(lzma.compress(tiny_wordnets.later_english().encode()))
    later = build("en", tmp_path / "later", wordnet=tmp_path / "en.xml.xz")
    assert lexkit.validate(later) == []
    assert before - sememes(later) == {("honest", "honest|诚实")}  # the file has only nouns
    assert LIVESTOCK in of(later, "sememes", "doggo") and of(later, "lexnames", "selfie") == ["noun.artifact"]
    assert "selfie" in cli("diff", built("en").path, later.path).stdout

"""Function words in every language, and what a tagger and a lemmatiser learn from a treebank."""

import json
import random
from pathlib import Path

import pandas as pd
import pytest

import lexkit
import tiny_text
import tiny_treebanks
from lexkit import InputError, Language
from lexkit.text import Analyzer
from lexkit_recipes import build, languages

CASES = json.loads((Path(__file__).parents[2] / "cases" / "texts.json").read_text(encoding="utf-8"))
WORDS = {
    "pt": {"noun": "ela eles elã pelo seus nas anã éster livro cão jardim filho montanha", "verb": "comprar"},
    "es": {
        "noun": "llama cuenta ayuda historia mañana tomate animal",
        "verb": "llamar contar ayudar dar tomar animar",
    },
    "de": {"noun": "baum straße bus buße essen", "verb": "stehen halten essen bäumen"},
    "fr": {"noun": "école élève"},
    "pl": {"noun": "który"},
}
# A pronoun, a preposition or postposition, and a conjunction.
FUNCTION_WORDS = {
    **{"ar": "نحن إلى لكن", "bg": "тя със защото", "ca": "ella amb però", "da": "mig hos fordi"},
    **{"de": "mich bei weil", "el": "εμείς από αλλά", "en": "me with because", "es": "ella sin pero"},
    **{"eu": "nik hau baina", "fi": "minulle kanssa mutta", "fr": "elle chez mais", "gl": "ela polo pero"},
    **{"he": "אותי עם אבל", "hr": "njoj kod ali", "id": "saya dengan karena", "is": "mér hjá eða"},
    **{"it": "lei nella perché", "ja": "彼女 から しかし", "lt": "ji su bet", "ms": "saya dengan kerana"},
    **{"nb": "meg hos fordi", "nl": "mij met maar", "nn": "eg frå medan", "pl": "mnie przez ale"},
    **{"pt": "ela pelo mas", "ro": "ea fără dar", "sk": "mňa cez lebo", "sl": "njej brez ampak"},
    **{"sq": "ajo nga sepse", "sv": "mig från eftersom", "th": "เขา จาก แต่", "zh": "她 从 但是"},
}


def dataset_of(code, words, folder):
    pos = [(word, Language.of(code).tag(tag)) for tag, own in words.items() for word in own.split()]
    lexnames = tiny_text.labels([(word, f"{tag}.all") for word, tag in pos])
    draft = tiny_text.draft(code, dict(pos), pos=tiny_text.labels(pos), lexnames=lexnames)
    return lexkit.write_dataset(draft, folder / code)


@pytest.fixture(scope="module")
def datasets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("words")
    return {code: dataset_of(code, words, folder) for code, words in WORDS.items()}


def tagged(dataset, text):
    tokens = lexkit.Annotator(dataset)(text)
    return " | ".join((tokens["lemma"] + " " + tokens["tag"]).str.strip())


@pytest.mark.parametrize("code", sorted({Language.usual_code(own["code"]) for own in languages()}))
def test_a_function_word_is_no_noun_even_if_the_tables_say_so(code, tmp_path, monkeypatch):
    monkeypatch.setattr(Language, "lemma", lambda _, word, **options: word)  # Simplemma loads slowly.
    text = f"{FUNCTION_WORDS[code]} zork"
    tokens = next(Analyzer(dataset_of(code, {"noun": text}, tmp_path)).analyze(text))
    assert tokens.loc[tokens["pos"] != "", "text"].tolist() == ["zork"]


@pytest.mark.parametrize(
    "case", [own for own in CASES if own["language"] in WORDS], ids=lambda own: own["kind"]
)
def test_reported_cases(datasets, case):
    tokens = lexkit.Annotator(datasets[case["language"]])(case["text"]).set_index("start")
    for expected in case["tokens"]:
        token = tokens.loc[expected["start"]]
        assert token["lemma"] in expected["lemma"]
        assert all(token[name] == expected[name] for name in expected.keys() - {"start", "lemma"})


@pytest.mark.parametrize(
    ("code", "text", "lemmas"),
    [
        ("pt", "para Ester", "para ester"),
        ("fr", "Ecole, ELEVE", "école , élève"),
        (
            "es",
            "dámelo, cuéntaselo, llamarla, ayudándonos, tomate, animales",
            "dar , contar , llamar , ayudar , tomate , animal",
        ),
    ],
)
def test_lemmas(datasets, code, text, lemmas):
    assert lexkit.Annotator(datasets[code])(text)["lemma"].tolist() == lemmas.split()


def test_a_form_of_a_pronoun_is_a_pronoun(datasets):
    assert lexkit.Annotator(datasets["pl"])("którymi")[["tag", "lexnames"]].to_numpy().tolist() == [
        ["pron", ""]
    ]


def test_a_lone_word_keeps_its_capital(datasets):
    assert Analyzer(datasets["pt"]).spelling("Ana") == "ana"
    german = Analyzer(datasets["de"])
    assert dict(german.lemmas("Essen")) == {"essen": ("noun",)}
    assert dict(german.lemmas("essen")) == {"essen": ("verb",)}


# Here "ka" comes before a noun and "mo" before a verb. Plurals end in -im, and verbs change -a to -ot.
STEMS = [first + vowel + last for first in "bdfglnprst" for vowel in "aeiou" for last in "dlnr"]
DICTIONARY = "word,definition\nzulp,a thing\nzulpa,to do a thing\nbad,a bath\n"


def sentences(count):
    draw = random.Random(0).choice
    for _ in range(count):
        noun, plural, verb, name = (draw(STEMS) for _ in range(4))
        phrases = [
            f"ka/DET {noun}/NOUN",
            f"ka/DET {plural}im/NOUN/{plural}",
            f"su/ADP {name.title()}ex/PROPN",
        ]
        yield f"{draw(phrases)} mo/PRON {verb}ot/VERB/{verb}a {draw(phrases)} mo/PRON gik/VERB/ira ./PUNCT"


def built(folder, treebank, **options):
    (dictionary := folder / "words.csv").write_text(DICTIONARY)
    (file := folder / "own.conllu").write_text(treebank, **options)
    return build("xx", folder / "xx", dictionary=dictionary, treebank=file)


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    text = tiny_treebanks.conllu(sentences(300))
    return built(tmp_path_factory.mktemp("taught"), text, encoding="utf-16", newline="\r\n")


def test_a_treebank_teaches_tags_and_the_lemmas_of_new_words(taught):
    expected = "ka det | zulp noun | mo pron | zulpa verb | mo pron | ira verb"
    assert tagged(taught, "Ka zulpim mo zulpot mo gik") == expected
    assert set(taught.table("tagged_text")["source"]) == {"user-treebank-1"}
    assert lexkit.validate(taught) == []


def test_a_treebank_teaches_names(taught):
    tokens = pd.concat(Analyzer(taught).analyze("Su Zumex mo zulpot ka bad."))
    assert tokens.loc[tokens["entity"] != "", "text"].tolist() == ["Zumex"]


@pytest.mark.parametrize(
    ("treebank", "message"),
    [
        ("word,tag\nka,DET\n", "sentence 1: 'word,tag' lacks CoNLL-U's 10 fields"),
        ("", "no tags such as NOUN"),
        (tiny_treebanks.conllu(["ka/DT bad/NN"]), "no tags such as NOUN"),
        (tiny_treebanks.conllu(["_/DET _/NOUN"]), "in the place of its words"),
        (tiny_treebanks.conllu(sentences(3)), "at least 2,000 tokens, and there are 27"),
    ],
    ids=["csv", "empty", "other tags", "no words", "small"],
)
def test_a_useless_treebank_is_refused(tmp_path, treebank, message):
    with pytest.raises(InputError, match=message):
        built(tmp_path, treebank)
    assert not (tmp_path / "xx").exists()

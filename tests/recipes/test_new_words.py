"""What the later extracts of Wiktionary add to English. The entries are model-written."""

import pytest

import lexkit
import tiny_english

SOURCES = ["wiktionary-en-2026", "wiktionary-idioms"]
# word: senses, each with its part of speech, its definition, and any tags and example
NEW_WORDS = {
    "selfie": [{"p": "noun", "d": "A photograph of oneself.", "t": ["informal"]}],
    "cat": [{"p": "noun", "d": "A jazz player."}],
    "drivers": [{"p": "noun", "d": "A racing team."}],
    "driving": [{"p": "noun", "d": "The skill of a motorist."}],
    "zorbleflux": [{"p": "noun", "d": "A flow that nobody has named in print."}],
    "isn't": [{"p": "noun", "d": "That which is not."}],
    "e-book": [{"p": "noun", "d": "A book on a screen."}],
    "ebook": [{"p": "noun", "d": "Alternative spelling of e-book."}],
    "vlog": [{"p": "noun", "d": "Clipping of video log."}],
    "iphone": [{"p": "noun", "d": "A kind of telephone.", "e": "She lost her iPhone."}],
    "toll road": [{"p": "noun", "d": "A way for cars that costs money; a stretch of highway on which the…"}],
    "road hog": [{"p": "noun", "d": "A selfish driver.", "t": ["slang", "derogatory"]}],
    "the road": [{"p": "noun", "d": "A life of touring."}],
    "dog book": [{"p": "noun", "d": "A register of hounds."}],
    "guard dog": [{"p": "noun", "d": "A pet that barks."}],
}
ANTONYMS = {"cat": ["Dog", "cat", "zorbleflux"], "zorbleflux": ["dog"]}
IDIOMS = """
- lemma: drive the ledger home
  senses:
  - content: ( informal ) To prove a point , with figures . She drove the ledger home .
  - content: You drove it home!
- lemma: United States
  senses:
  - content: A pair of like moods .
- lemma: on the road
  senses:
  - content: Travelling .
"""


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new_words")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(folder))
        patch.setenv("LEXKIT_HOME", str(folder / "home"))
        tiny_english.use_mirror(folder / "mirror", patch, tiny_english.sources(NEW_WORDS, IDIOMS, ANTONYMS))
        yield lambda name, **options: lexkit.build("en", folder / name, **options)


@pytest.fixture(scope="module")
def dataset(build):
    return build("en")


def added(dataset):
    rows = dataset.table("definitions")
    return rows[rows["source"].isin(SOURCES)].set_index("word")


def test_only_real_definitions_of_words_that_lack_one_are_added(dataset):
    assert added(dataset)["definition"].to_dict() == {
        "dog book": "A register of hounds.",
        "drive the ledger home": "To prove a point, with figures.",
        "driving": "The skill of a motorist.",
        "e-book": "A book on a screen.",
        "ebook": "A book on a screen.",
        "guard dog": "A pet that barks.",
        "iphone": "A kind of telephone.",
        "on the road": "Travelling.",
        "road hog": "A selfish driver.",
        "selfie": "A photograph of oneself.",
        "the road": "A life of touring.",
        "toll road": "A way for cars that costs money.",
        "united states": "A pair of like moods.",  # An idiom gets one beside WordNet's.
    }
    assert lexkit.validate(dataset) == []


def test_new_words_have_labels_capitals_and_forms(dataset):
    usage = added(dataset)["usage"]
    assert (usage["road hog"], usage["drive the ledger home"]) == ("slang; derogatory", "idiomatic; informal")
    assert dataset.table("words").set_index("word")["display"]["iphone"] == "iPhone"
    assert ["selfies", "noun", "selfie"] in dataset.table("inflections").to_numpy().tolist()


def test_antonyms_are_kept_for_the_words_of_the_dataset(dataset):
    assert dataset.table("antonyms", ["word", "antonym"]).to_numpy().tolist() == [["cat", "dog"]]


def test_a_copy_of_a_held_out_gloss_is_withheld(dataset):
    assert added(dataset)["split"][["guard dog", "selfie"]].tolist() == ["withheld", "train"]


def test_the_benchmark_the_test_sets_and_the_morpheme_model_are_the_same_without_them(build, dataset):
    def fixed(own):
        benchmark = own.table("words").query("benchmark")["word"].tolist()
        tests = own.table("queries").query("test_set != 'dev'")
        return benchmark, tests.to_dict("list"), (own.path / "morfessor.json").read_bytes()

    assert fixed(build("without", without=SOURCES)) == fixed(dataset)


def test_words_that_wordfreq_has_never_seen_need_an_option(build):
    assert "zorbleflux" in added(build("rare", rare_words=True)).index
    with pytest.raises(lexkit.InputError, match="only for en"):
        lexkit.build("fr", rare_words=True)


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("a toll road", ["a", "toll road"]),
        ("we drove the ledger home", ["we", "drive the ledger home"]),
        ("on the road", ["on", "the", "road"]),
        ("a dog book", ["a", "dog", "book"]),
        ("a road hog", ["a", "road", "hog"]),
        ("the drivers are driving", ["the", "driver", "be", "drive"]),
    ],
)
def test_running_text_joins_only_likely_units(dataset, text, lemmas):
    assert lexkit.Annotator(dataset)(text)["lemma"].tolist() == lemmas


def test_a_joined_compound_has_the_lexname_of_its_last_word(dataset):
    assert lexkit.Annotator(dataset)("a toll road")["lexnames"].tolist() == ["", "noun.artifact"]

"""The English readers, on small texts and on the real sources."""

import json

import nltk
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tiny_english
from lexkit.cleaning._wiktionary import clean_definition
from lexkit.sources import fetch
from lexkit_recipes.pipeline._vocabulary import draw_tests, split_by_word
from lexkit_recipes.readers import _hownet, _multird, _wordnet
from lexkit_recipes.readers._wiktionary import read_wiktionary
from lexkit_recipes.readers._wordnet import LEXNAMES, read_files, read_synsets, relations, usage_labels
from tiny_files import as_macos_zips, saved


def test_a_wordnet_may_be_in_any_folder_of_a_zip_and_lack_its_irregular_forms(tmp_path, caplog):
    files = {name: text for name, text in tiny_english.wordnet().items() if not name.endswith(".exc")}
    found = read_files(saved(tmp_path, {"WordNet-3.0.zip": as_macos_zips(files)}))
    assert len(_wordnet.read_senses(found)) == len(files["index.sense"].splitlines())
    assert _wordnet.irregular_forms(found).empty and "lacks noun.exc" in caplog.text


@pytest.mark.parametrize(
    ("sense", "definition"),
    [
        ("(UK, slang (dated)) (transitive) To steal.", "To steal."),
        ("A coin (now rare) of 10<sup>2</sup> cents &mdash; [[money]].", "A coin of 102 cents — money."),
        ("A thorn (see bush).", "A thorn."),
        ("A shelf; alternative spelling of mantel", "A shelf"),
        ("Goods; see realty.", "Goods"),
        ("Synonym of lorry: a large van.", "a large van."),
        ('Short for horsebox ("a trailer for horses").', "a trailer for horses"),
        ("Initialism of bit rate, a measure of speed.", "a measure of speed."),
        ("A form of printing.", "A form of printing."),
        ("A rare form of cancer.", "A rare form of cancer."),
        ("The contraction of a muscle.", "The contraction of a muscle."),
        ("The spelling of words.", "The spelling of words."),
        ("True when n < 3 and m > 2.", "True when n < 3 and m > 2."),
    ],
)
def test_wiktionary_senses_are_cleaned(sense, definition):
    assert clean_definition(sense) == definition


@pytest.mark.parametrize(
    "sense",
    [
        "plural of road",
        "simple past tense and past participle of walk",
        "Third-person singular simple present indicative form of run",
        "(obsolete) Alternative letter-case form of Bible",
        "U.S. standard spelling of distil.",
        "superlative degree of good",
        "Misspelling of receive.",
        "See fixings.",
        "the US spelling of reveller.",
        "(slang)",
        "<math>x^2</math>",
        "",
    ],
)
def test_wiktionary_stubs_are_dropped(sense):
    assert clean_definition(sense) is None


@pytest.mark.parametrize(
    ("sense", "lemma"),
    [
        ("plural of child.", "child"),
        ("simple past tense and past participle of give up", "give up"),
        ("third-person singular simple present indicative form of do", "do"),
        ("comparative form of bad: more bad", "bad"),
        ("(nonstandard) simple past tense of see", ""),
        ("Form of a (all senses).", ""),
        ("Alternative form of colour", ""),
        ("The past of a people.", ""),
    ],
)
def test_a_stub_names_the_lemma_of_a_standard_form(tmp_path, sense, lemma):
    parts = [{"partOfSpeech": "Verb", "senses": [{"sense": sense}]}]
    entries = json.dumps({"word": {"etymologies": [{"partsOfSpeech": parts}]}})
    tiny_english.write_files(tmp_path / "api" / "w", {"wo.json": entries})
    assert read_wiktionary(tmp_path)["lemma"].fillna("").tolist() == [lemma]


@pytest.mark.parametrize(
    ("sense", "definition", "usage"),
    [
        ("(slang) (An instance of) idle talk.", "(An instance of) idle talk.", "slang"),
        ("(rare) (The act of) mowing.", "(The act of) mowing.", "rare"),
        ("(music) (To be sung) softly.", "(To be sung) softly.", "music"),
        ("(Courses for) a degree.", "(Courses for) a degree.", ""),
        ("(Usually with of) Fond.", "Fond.", "Usually with of"),
        ("(The Bahamas) A small boat.", "A small boat.", "The Bahamas"),
    ],
)
def test_the_optional_words_of_a_definition_are_no_usage_label(tmp_path, sense, definition, usage):
    parts = [{"partOfSpeech": "Noun", "senses": [{"sense": sense}]}]
    entries = json.dumps({"word": {"etymologies": [{"partsOfSpeech": parts}]}})
    tiny_english.write_files(tmp_path / "api" / "w", {"wo.json": entries})
    rows = read_wiktionary(tmp_path)[["definition", "usage"]].fillna("")
    assert rows.to_numpy().tolist() == [[definition, usage]]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_synsets_are_those_that_nltk_reads(tmp_path, monkeypatch):
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    lexnames = "".join(f"{number:02} {name} 0\n" for number, name in enumerate(LEXNAMES))
    folder = tiny_english.write_files(tmp_path / "wordnet", tiny_english.wordnet() | {"lexnames": lexnames})
    monkeypatch.setattr(nltk.data, "path", [str(folder)])
    monkeypatch.setattr(WordNetCorpusReader, "map_wn", lambda *_: None)  # It needs NLTK's own WordNet.
    theirs = [
        [synset.name(), synset.lexname(), "\n".join(synset.examples())]
        for synset in WordNetCorpusReader(str(folder), omw_reader=None).all_synsets()
    ]
    ours = read_synsets(read_files(folder))[["synset", "lexname", "examples"]].fillna("")
    assert sorted(ours.to_numpy().tolist()) == sorted(theirs)


@given(st.sets(st.text("abcdef", min_size=1), min_size=3), st.integers(0, 9), st.randoms())
def test_drawn_sets_and_splits_keep_words_apart_in_any_row_order(words, seed, random):
    rows = [(word, f"{word} {number}", "wordnet") for word in sorted(words) for number in range(3)]
    definitions = pd.DataFrame(rows, columns=["word", "definition", "source"])
    queries = draw_tests(definitions, words, seed)
    random.shuffle(rows)
    again = draw_tests(pd.DataFrame(rows, columns=definitions.columns), words, seed)
    assert queries.to_numpy().tolist() == again.to_numpy().tolist()
    splits = split_by_word(definitions, queries, words, seed).groupby("word")["split"].agg(set)
    assert queries["word"].is_unique
    assert all(len(found) == 1 for found in splits)
    for row in queries.itertuples():
        assert splits[row.word] == {"unseen" if row.test_set == "unseen" else "train"}


@pytest.fixture(scope="module")
def real(mirror):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEXKIT_MIRROR", str(mirror))
        return {name: fetch(name) for name in ("wordnet", "hownet-synsets", "multird-tests", "multird-words")}


@pytest.fixture(scope="module")
def files(real):
    return read_files(real["wordnet"])


@pytest.fixture(scope="module")
def synsets(files):
    return read_synsets(files)


@pytest.fixture(scope="module")
def senses(files, synsets):
    return _wordnet.join_senses(_wordnet.read_senses(files), synsets)


@pytest.mark.mirror
def test_lexnames_equal_the_papers(real, senses):
    rows = [row for file in real["multird-tests"].glob("*.json") for row in json.loads(file.read_bytes())]
    theirs = {row["word"]: set(row["lexnames"]) for row in rows}
    ours = senses[senses["word"].isin(theirs)].groupby("word")["lexname"].agg(set)
    assert len(theirs) == 1193
    assert {word: ours.get(word, set()) for word in theirs} == theirs


@pytest.mark.mirror
def test_headwords_keep_their_own_lexnames(senses):
    lexnames = senses[senses["word"].isin(["us", "stamina", "was"])].groupby("word")["lexname"].agg(set)
    assert lexnames.to_dict() == {"us": {"noun.location"}, "stamina": {"noun.attribute"}}


@pytest.mark.mirror
def test_every_sense_key_resolves(files, senses):
    by_key = senses.set_index("sense_id")
    assert set(by_key.index) == {line.split()[0] for line in files["index.sense"].decode().splitlines()}
    assert "golf" in by_key.loc["drive%1:04:03::", "definition"]
    assert by_key.loc["first%5:00:00:ordinal:00", "pos"] == "adj"
    assert set(senses.query("word == 'able'")["pos"]) == {"adj"}


@pytest.mark.mirror
def test_senses_keep_the_order_of_the_index(files, senses):
    index = [
        (fields[0].replace("_", " "), pos, int(offset))
        for pos in ("noun", "verb", "adj", "adv")
        for line in files[f"index.{pos}"].decode().splitlines()
        if not line.startswith(" ") and (fields := line.split())
        for offset in fields[-int(fields[2]) :]
    ]
    ours = senses[["word", "pos", "offset"]].itertuples(index=False, name=None)
    assert sorted(ours, key=lambda row: row[0]) == sorted(index, key=lambda row: row[0])
    assert senses.query("word == 'book'")["synset"].iloc[0] == "book.n.01"


@pytest.mark.mirror
def test_derivations_and_usage_domains_belong_to_their_lemmas(synsets, senses):
    links = relations(synsets)
    assert links.query("synset == 'car.n.01' and target == 'machinist.n.01'")["word"].tolist() == ["machine"]
    usage = usage_labels(senses, synsets, links)
    assert "vulgar" in usage[senses["sense_id"] == "shit%1:27:00::"].item()


@pytest.mark.mirror
def test_glosses_hold_nothing_of_their_examples(synsets):
    assert not synsets["definition"].str.contains(r"; *;|; *- ?[A-Z]|e\.g\.$|^$").any()
    quoting = synsets.loc[synsets["definition"].str.contains('"'), "definition"].tolist()
    assert len(quoting) < 30 and 'a workplace; as in the expression "on the job"' in quoting
    assert "continue talking" in set(synsets["definition"])
    assert any(text.endswith('"scribbling block" is a British term') for text in quoting)
    assert 'significant progress (especially in the phrase "make strides")' in quoting


@pytest.mark.mirror
def test_sememes_reach_the_same_senses_under_debians_offsets(real, senses):
    # As in Debian's copy: one more pointer from `suppress`, one fewer from `restrain`, one more space.
    verbs = (senses["pos"] == "verb") & (senses["offset"] > 612_841) & (senses["offset"] <= 2_422_663)
    adjectives = (senses["pos"] == "adj") & (senses["offset"] > 1_681_307)
    debian = senses.assign(offset=senses["offset"] + 18 * verbs + adjectives)
    assert [senses.loc[moved, "synset"].nunique() for moved in (verbs, adjectives)] == [9026, 8946]
    sememes = _hownet.read_synset_sememes(real["hownet-synsets"])
    ours, theirs = (
        _wordnet.join_by_offset(sememes, copy, "")[["word", "sense_id", "label"]] for copy in (senses, debian)
    )
    assert ours.equals(theirs)


@pytest.mark.mirror
def test_the_papers_sets_and_words(real):
    sizes = _multird.read_tests(real["multird-tests"])["test_set"].value_counts().to_dict()
    assert sizes == {"seen": 500, "unseen": 500, "description": 200}
    assert len(_multird.read_words(real["multird-words"])) == 44_979

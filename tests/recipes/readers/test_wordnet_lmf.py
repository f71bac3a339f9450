import pytest

from lexkit import InputError, Language
from lexkit.files import read_dictionary
from lexkit.files._formats._wn_lmf import read_wn_lmf
from lexkit.sources import fetch
from lexkit_recipes.readers._wordnet import LEXNAMES, join_senses, read_files, read_senses
from lexkit_recipes.readers._wordnet_lmf import LmfTables, as_princeton

EN = Language.of("en")
SYNSETS = "".join(
    f'<Synset id="{name}" partOfSpeech="n"><Definition>{name}</Definition></Synset>' for name in "abc"
)


def entry(lemma, *senses, index=""):
    """A sense is its synset's letter and any number."""
    numbers = [f'n="{sense[1:]}"' * bool(sense[1:]) for sense in senses]
    inside = "".join(
        f'<Sense id="{lemma}-{sense[0]}" synset="{sense[0]}" {number}/>'
        for sense, number in zip(senses, numbers, strict=True)
    )
    index = f'index="{index}"' * bool(index)
    return f'<LexicalEntry id="{lemma}" {index}><Lemma writtenForm="{lemma}" partOfSpeech="n"/>{inside}</LexicalEntry>'  # noqa: E501


def lexicon(*entries, code="en"):
    return f'<Lexicon id="base" language="{code}">{"".join(entries)}{SYNSETS}</Lexicon>'


def extension(inside, code="en"):
    return f'<LexiconExtension id="more" language="{code}"><Extends id="base"/>{inside}</LexiconExtension>'


@pytest.fixture
def saved(tmp_path):
    def save(*lexicons):
        path = tmp_path / "wordnet.xml"
        path.write_text(f"<LexicalResource>{''.join(lexicons)}</LexicalResource>")
        return path

    return save


def definitions(path, language=EN):
    return [" ".join(row) for row in read_dictionary(path, language)[0][["word", "definition"]].to_numpy()]


@pytest.mark.parametrize(
    ("entries", "order"),
    [
        ([entry("bank", "a10", "b2", "c1")], "cba"),
        ([entry("Book", "a"), entry("book", "c", "b")], "cba"),
        ([entry("Book", "a1"), entry("book", "c2", "b1")], "bca"),
        ([entry("god", "a2", index="god"), entry("God", "b1", "c3", index="god")], "bac"),
        ([entry("God", "a2", index="god"), entry("god", "b3", "c1")], "cab"),
        ([entry("bank", "a", "bx", "c1")], "cab"),
    ],
)
def test_senses_go_by_their_numbers_and_else_lower_case_comes_first(saved, entries, order):
    path = saved(lexicon(*entries))
    senses = join_senses(*as_princeton(LmfTables.of(read_wn_lmf(path, EN), EN)))
    assert "".join(senses["definition"]) == order
    assert "".join(row[-1] for row in definitions(path)) == order


@pytest.mark.parametrize("step", [1, -1])
def test_an_extension_adds_to_the_entries_and_synsets_that_it_names(saved, step):
    added = extension(
        '<ExternalLexicalEntry id="ox"><Form writtenForm="oxen"/><Sense id="new" synset="b"/>'
        '<ExternalSense id="ox-a"><Count>7</Count></ExternalSense></ExternalLexicalEntry>'
        '<ExternalSynset id="a"><Definition>more</Definition>'
        '<SynsetRelation relType="hypernym" target="b"/></ExternalSynset>'
    )
    path = saved(*[lexicon(entry("ox", "a"), entry("yak", "c")), added][::step])
    assert sorted(definitions(path)) == ["ox a", "ox b", "ox more", "yak c"]
    tables = LmfTables.of(read_wn_lmf(path, EN), EN)
    assert tables.forms.to_numpy().tolist() == [["oxen", "noun", "ox"]]
    assert tables.senses.set_index("id")["count"].to_dict() == {"ox-a": 7, "new": 0, "yak-c": 0}
    assert tables.links[["synset", "target"]].to_numpy().tolist() == [["a", "b"]]


def test_an_extension_in_another_language_is_that_languages_wordnet(saved):
    french, added = Language.of("fr"), extension(entry("chat", "a"), "fr")
    path = saved(lexicon(entry("cat", "a")), added)
    assert definitions(path) == ["cat a"]
    assert LmfTables.of(read_wn_lmf(path, french), french).senses["word"].tolist() == ["chat"]
    with pytest.raises(InputError, match="only extends the wordnet base"):
        read_wn_lmf(saved(added), french)


def test_a_lexicon_may_have_a_broader_code(saved):
    assert definitions(saved(lexicon(entry("pas", "a"), code="hbs")), Language.of("hr")) == ["pas a"]


@pytest.mark.mirror
def test_common_words_keep_their_first_senses_lexname_in_the_2024_wordnet(mirror, monkeypatch):
    path = mirror.parent / "samples" / "wordnets" / "oewn-2024.xml.xz"
    if not path.exists():
        pytest.skip("there is no copy of the Open English WordNet")
    monkeypatch.setenv("LEXKIT_MIRROR", str(mirror))
    common = read_senses(read_files(fetch("wordnet"))).query("rank == 1 and count >= 10")
    expected = [LEXNAMES[int(key.split(":")[1])] for key in common["sense_id"]]
    senses = join_senses(*as_princeton(LmfTables.of(read_wn_lmf(path, EN), EN)))
    first = common[["word", "pos"]].merge(senses.query("rank == 1"), "left")
    assert len(first) > 2000 and (first["lexname"] == expected).mean() >= 0.99

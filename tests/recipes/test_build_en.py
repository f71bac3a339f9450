"""`lexkit build-en` on small sources."""

import pickle
import shutil
import subprocess
import sys

import nltk
import pytest
from OpenHowNet.Download import OPENHOWNET_DATA_URL

import lexkit
import tiny_english
from lexkit_recipes import build_en

ALL_OPTIONAL = ["wiktionary-en", "hownet-synsets", "multird-tests", "multird-words", "morphochallenge-2010"]
ALL_OPTIONAL += ["semcor", "wordnet-ic", "wsd-eval", "sigmorphon-2022", "ecdict-roots", "cili", "ud-en"]
ALL_OPTIONAL += ["wiktionary-en-2026", "wiktionary-idioms"]


def isolate(patch, folder):
    """Hide the resources that this machine may have."""
    patch.setenv("HOME", str(folder))
    patch.setenv("LEXKIT_HOME", str(folder / "home"))
    patch.setattr(nltk.data, "path", [str(folder / "nltk_data")])
    patch.setattr("lexkit_recipes.readers._wordnet._DEBIAN", folder / "debian")


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    isolate(monkeypatch, tmp_path)


@pytest.fixture
def sources(tmp_path, monkeypatch):
    tiny_english.use_mirror(tmp_path / "mirror", monkeypatch)
    return tmp_path / "mirror"


@pytest.fixture
def own_wordnet(tmp_path):
    return tiny_english.write_files(tmp_path / "own" / "wordnet", tiny_english.wordnet())


@pytest.fixture
def resources(tmp_path):
    """A resource folder that the real OpenHowNet package reads."""
    folder = tmp_path / "hownet" / "resources"
    folder.mkdir(parents=True)
    sememes = ["livestock|牲畜", "animal|兽", "New_Zealand|新西兰", "bird|禽"]
    senses = [
        ("000000000002", "Dog ", "狗", '{livestock|牲畜:belong="New Zealand|新西兰"}RMK={bird|禽}'),
        ("000000000001", "dog", "犬", "{livestock|牲畜};{animal|兽}"),
        ("000000000003", "not a headword", "鸟", "{bird|禽}"),
    ]
    fields = ("No", "en_word", "ch_word", "Def", "en_grammar", "ch_grammar")
    entries = {sense[0]: dict(zip(fields, (*sense, "noun", "noun"), strict=True)) for sense in senses}
    (folder / "sememe_all").write_bytes(pickle.dumps(dict.fromkeys(sememes, 1)))
    (folder / "HowNet_dict_complete").write_bytes(pickle.dumps(entries))
    (folder / "sememe_triples_taxonomy.txt").write_text("bird|禽 hypernym animal|兽\n", encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("english")
    with pytest.MonkeyPatch.context() as patch:
        isolate(patch, folder)
        tiny_english.use_mirror(folder / "mirror", patch)
        patch.setattr("lexkit_recipes._english.BENCHMARK_WORDS", 25)
        return build_en(folder / "en")


def of(dataset, table, word, column="label"):
    rows = dataset.table(table)
    return rows.loc[rows["word"] == word, column].tolist()


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_the_dataset_is_valid_and_lacks_nothing(dataset):
    assert lexkit.validate(dataset) == []
    assert dataset.notes == []
    assert dataset.label_tables == ["lexnames", "pos", "morphemes", "sememes"]
    assert set(dataset.manifest["sources"]) == {"wordnet", "sememe-taxonomy", *ALL_OPTIONAL}
    assert "morfessor.json" in dataset.manifest["files"]


def test_words_are_lemmas_defined_entries_and_the_papers_words(dataset):
    words = set(dataset.table("words")["word"])
    assert {"united states", "ouch", "roads", "undefined", "null", "nan", "none", "true", "007"} <= words
    assert "dogs" not in words


def test_variants_and_names_are_words_but_not_benchmark_words(dataset):
    words = dataset.table("words").set_index("word")
    assert not words.loc[["hiway", "richard", "gpu"], "benchmark"].any()
    assert "rode" not in words.index


def test_words_keep_their_usual_capitals(dataset):
    display = dataset.table("words").set_index("word")["display"]
    expected = ["United States", "us", "Richard", "GPU", "dog"]
    assert display[[word.lower() for word in expected]].tolist() == expected


def test_a_sense_keeps_capitals_that_are_not_the_usual_ones(dataset):
    rows = dataset.table("definitions").dropna(subset="spelling")
    assert rows[["definition", "spelling"]].to_numpy().tolist() == [["a country in North America", "US"]]


def test_definitions_keep_their_usage_labels(dataset):
    assert of(dataset, "definitions", "arse", "usage") == ["UK; vulgar"]
    assert of(dataset, "definitions", "null", "usage") == ["informal"]
    rows = dataset.table("definitions")
    assert rows.query("word == 'road'")["usage"].isna().all()
    assert set(rows["language"]) == {"en"}


def test_inflections_come_from_stubs_and_from_rules_if_in_use(dataset):
    rows = set(dataset.table("inflections").itertuples(index=False, name=None))
    assert {("are", "verb", "be"), ("dogs", "noun", "dog"), ("drove", "verb", "drive")} <= rows
    assert {("cats", "noun", "cat"), ("reserving", "verb", "reserve"), ("truer", "adj", "true")} <= rows
    assert ("drove", "verb", "reserve") not in rows
    assert "falsest" not in {form for form, _, _ in rows}


def test_a_lexical_relation_names_its_lemmas(dataset):
    rows = dataset.table("relations").set_index(["synset", "relation"]).fillna("")
    assert rows.loc[("driver.n.01", "derivation")].tolist() == ["drive.v.01", "driver", "drive"]
    assert rows.loc[("dog.n.01", "hypernym")].tolist() == ["animal.n.01", "", ""]


def test_morphemes_have_kinds_and_meanings(dataset):
    assert of(dataset, "morphology", "reserve", "surface") == ["re", "serve"]
    assert of(dataset, "morphology", "reserve", "kind") == ["prefix", "root"]
    names = dataset.table("label_names").query("table == 'morphemes'").set_index("label")
    assert names.loc["re", ["name", "source"]].tolist() == ["back", "ecdict-roots"]
    assert "wiktionary-en" in dataset.manifest["tables"]["inflections"]["terms"]
    assert "ecdict-roots" in dataset.manifest["tables"]["morphology"]["terms"]


def test_later_queries_ask_only_for_words_that_are_there_and_not_withheld(dataset):
    later = dataset.table("queries").dropna(subset="kind")
    withheld = dataset.table("definitions").query("split != 'train'")["word"]
    assert len(later)
    assert set(later["word"]) <= set(dataset.table("words")["word"]) - {*withheld, "road"}


def test_a_label_table_of_the_users_may_be_called_morphology(sources, tmp_path):
    (tmp_path / "own.csv").write_text("word,label\ndog,simple\n")
    dataset = build_en(tmp_path / "en", labels={"morphology": tmp_path / "own.csv"})
    assert of(dataset, "morphology", "dog") == ["simple"]
    assert dataset.manifest["tables"]["morphology"]["terms"].keys() == {"user-morphology"}
    assert lexkit.validate(dataset) == []


def test_the_benchmark_is_the_papers_words_filled_up_by_frequency(dataset):
    words = dataset.table("words").set_index("word")
    required = ["roads", "was", "null", "007", "cat", "dog", "road", "undefined"]
    assert words["benchmark"].sum() == 25
    assert words.loc[required, "benchmark"].all()
    assert not words.loc["united states", "benchmark"]
    ineligible = ["united states", "hiway", "richard", "gpu", "selfie", "on a whim"]
    others = words.drop([*required, *ineligible]).groupby("benchmark")["zipf"]
    assert others.min()[True] >= others.max()[False]


def test_a_word_has_its_own_labels_and_not_its_stems(dataset):
    assert of(dataset, "lexnames", "us") == ["noun.location"]
    assert of(dataset, "lexnames", "stamina") == ["noun.attribute"]
    assert of(dataset, "lexnames", "was") == []


def test_pos_is_wordnets_and_otherwise_wiktionarys(dataset):
    assert of(dataset, "pos", "dog") == ["noun"]
    assert of(dataset, "pos", "us") == ["noun", "pron"]  # a function word keeps its class beside WordNet's
    assert of(dataset, "pos", "honest") == ["adj"]
    assert of(dataset, "pos", "ouch") + of(dataset, "pos", "roads") == ["interj", "noun"]
    assert of(dataset, "pos", "ouch", "source") == ["wiktionary-en"]


def test_wordnet_definitions_come_first_in_rank_order_and_are_clean(dataset):
    def definitions(word):
        return of(dataset, "definitions", word, "definition")

    assert definitions("book") == ["a long written work", "a record of accounts", "arrange to have later"]
    assert definitions("dog") == ["a pet that barks", "A mammal kept for hunting.", "To follow closely."]
    assert definitions("nan") + definitions("007") == ["a grandmother", "(fiction) a secret agent"]
    assert of(dataset, "definitions", "honest", "sense_id") == ["honest%5:00:00:true:00"]


def test_the_tables_for_disambiguation(dataset):
    text = dataset.table("tagged_text").set_index("text")
    assert text.loc["honest", "senses"] == "honest%5:00:00:true:00"
    assert text.loc["book", "senses"] == "book%1:21:00:: book%1:10:00::"
    assert text.loc["United States", ["lemma", "pos"]].tolist() == ["united states", "noun"]
    assert text.loc["books", ["corpus", "instance", "senses"]].tolist() == [
        "senseval2",
        "d0.s0.t0",
        "book%1:21:00::",
    ]
    assert text.loc["null", "lemma"] == "null" and text["instance"].isna().sum() == 5
    assert text.loc["Anna", "corpus":"pos"].tolist() == ["ud-en", "review-1", 0, 0, "PROPN", "anna", "noun"]
    counts = dataset.table("concept_counts").query("corpus == 'brown'")
    assert dict(zip(counts["synset"], counts["count"], strict=True)) == {
        "animal.n.01": 900,
        "cat.n.01": 3,
        "dog.n.01": 2,
    }
    assert ["was", "verb", "be"] in dataset.table("inflections").to_numpy().tolist()


def test_senses_synsets_and_relations(dataset):
    assert of(dataset, "senses", "book", "synset") == ["book.n.01", "book.n.02", "book.v.01"]
    assert of(dataset, "senses", "book", "rank") == [1, 2, 1]
    assert of(dataset, "senses", "book", "count") == [4, 2, 4]
    synsets = dataset.table("synsets").set_index("synset")
    assert synsets.loc["dog.n.01", "examples"] == "the dog ran\na hound bayed"
    assert synsets.loc["nan.n.01", "gloss"] == "(British slang) a grandmother"
    assert {
        ("dog.n.01", "hypernym", "animal.n.01"),
        ("true.a.01", "similar_to", "honest.s.01"),
        ("true.a.01", "antonym", "false.a.01"),
        ("driver.n.01", "derivation", "drive.v.01"),
    } <= set(dataset.table("relations", ["synset", "relation", "target"]).itertuples(index=False, name=None))


def test_synset_sememes_reach_each_lemma_with_one_spelling(dataset):
    assert of(dataset, "sememes", "hound") == ["AnimalHuman|动物", "livestock|牲畜"]
    assert of(dataset, "sememes", "honest", "sense_id") == ["honest%5:00:00:true:00"]
    assert of(dataset, "sememes", "cat")[0] == of(dataset, "sememes", "road")[0] == "New_Zealand|新西兰"


def test_definitions_are_split_by_word(dataset):
    definitions, queries = dataset.table("definitions"), dataset.table("queries")
    assert set(queries["test_set"]) - {"blind"} == {"seen", "unseen", "description", "dev"}
    assert set(queries.query("test_set == 'dev'")["source"]) == {"model-written"}
    assert of(dataset, "definitions", "dog", "split") == ["unseen"] * 3
    dev = set(definitions.query("split == 'dev'")["word"])
    assert dev
    assert dev <= set(dataset.table("words").query("benchmark")["word"]) - set(queries["word"])


def test_bytes_depend_on_the_seed_but_not_on_places_or_the_cache(own_wordnet, tmp_path, monkeypatch):
    def build(name, wordnet, seed=0):
        return build_en(tmp_path / name, wordnet=wordnet, skip_missing=True, seed=seed)

    first, cached, reseeded = build("a", own_wordnet), build("b", own_wordnet), build("c", own_wordnet, 1)
    monkeypatch.setenv("LEXKIT_HOME", str(tmp_path / "other home"))
    monkeypatch.setenv("LEXKIT_MIRROR", str(tmp_path / "empty mirror"))
    cold = build("d", shutil.make_archive(tmp_path / "copy", "zip", own_wordnet.parent))
    assert contents(first.path) == contents(cached.path) == contents(cold.path)
    assert not first.table("queries").equals(reseeded.table("queries"))


def test_a_rebuild_leaves_a_whole_dataset_alone_and_mends_a_damaged_one(cli, sources, tmp_path):
    def is_left_alone():
        return "up to date" in cli("build-en", "--out", tmp_path / "en").stderr

    assert not is_left_alone()
    before = contents(tmp_path / "en")
    assert is_left_alone()
    assert cli("complete", tmp_path / "en").exit_code == 0 and is_left_alone()
    (tmp_path / "en" / "pos.parquet").write_bytes(b"")
    assert not is_left_alone()
    assert contents(tmp_path / "en") == before


def test_an_edited_wordnet_is_read_again(own_wordnet, tmp_path):
    build_en(tmp_path / "en", wordnet=own_wordnet, without=ALL_OPTIONAL)
    file = own_wordnet / "data.noun"
    file.write_bytes(file.read_bytes().replace(b"purrs", b"meows"))
    dataset = build_en(tmp_path / "en", wordnet=own_wordnet, without=ALL_OPTIONAL)
    assert of(dataset, "definitions", "cat", "definition") == ["a pet that meows"]
    assert dataset.manifest["sources"]["wiktionary-en"] == {"missing": "left out with --without"}


@pytest.mark.parametrize("place", ["debian", "nltk_data/corpora/wordnet", "nltk_data/corpora/wordnet.zip"])
def test_an_installed_wordnet_alone_builds_and_says_what_is_missing(cli, own_wordnet, tmp_path, place):
    for path in (own_wordnet, *own_wordnet.iterdir()):
        path.chmod(0o777)
    if place.endswith(".zip"):
        shutil.make_archive(tmp_path / place.removesuffix(".zip"), "zip", own_wordnet.parent)
    else:
        shutil.copytree(own_wordnet, tmp_path / place)
    result = cli("build-en", "--out", tmp_path / "en", "--skip-missing")
    assert result.exit_code == 0, result.stderr
    dataset = lexkit.load(tmp_path / "en")
    assert lexkit.validate(dataset) == []
    assert "sememes" not in dataset.tables
    assert all(note in result.stderr for note in dataset.notes)
    notes = " ".join(dataset.notes)
    assert all(f"lexkit sources fetch {name}" in notes for name in ALL_OPTIONAL)
    assert "drawn from WordNet" in notes
    drawn = dataset.table("queries").query("source != 'model-written'")
    rows = drawn.merge(
        dataset.table("definitions"), left_on=["word", "query"], right_on=["word", "definition"]
    )
    assert len(rows) == len(drawn)
    splits = rows.groupby("test_set")["split"].agg(set)
    assert splits["unseen"] == {"unseen"} and splits["seen"] <= {"train", "withheld"}


def test_a_missing_source_stops_the_build(cli, sources, tmp_path):
    (sources / "multird-words.tar.xz").unlink()
    result = cli("build-en", "--out", tmp_path / "en")
    assert result.exit_code == 1
    assert "multird-words is missing" in result.stderr
    assert "--skip-missing" in result.stderr
    assert not (tmp_path / "en").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "wordnet-sense-index"),
        (["--wordnet", "nowhere"], "There is no WordNet in nowhere"),
        (["--without", "wordnet"], "cannot leave out 'wordnet'"),
        (["--without", "wiktionary"], "it takes wiktionary-en"),
        (["--out", "own"], "will not be replaced"),
        (["--wordnet", "own", "--hownet", "nowhere"], "OpenHowNet.download()"),
        (["--wordnet", "own", "--hownet", "x", "--without", "openhownet"], "contradict"),
    ],
)
def test_mistakes_are_explained(cli, own_wordnet, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    result = cli("build-en", "--skip-missing", *options)
    assert result.exit_code == 1
    assert message in result.stderr


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("index.sense", None, "lacks index.sense"),
        ("index.sense", b"", "index.sense"),
        ("index.sense", b"not an index\n", "damaged at line 1"),
        ("index.sense", b"dog%1:05:00:: 00000007 1 0\n", "does not match"),
        ("data.noun", b"00000000 cut short", "damaged"),
        ("data.verb", b"", "damaged"),
    ],
)
def test_a_broken_wordnet_is_explained(own_wordnet, tmp_path, file, content, message):
    (own_wordnet / file).unlink()
    if content is not None:
        (own_wordnet / file).write_bytes(content)
    with pytest.raises(lexkit.InputError, match=message):
        build_en(tmp_path / "en", wordnet=own_wordnet, skip_missing=True)


def test_sememes_are_never_joined_to_a_wordnet_with_unknown_offsets(sources, tmp_path):
    # With this shift most offsets are still synsets, but the wrong ones.
    shifted = tiny_english.write_files(tmp_path / "shifted", tiny_english.wordnet(shift=400))
    with pytest.raises(lexkit.InputError, match="--without hownet-synsets"):
        build_en(tmp_path / "en", wordnet=shifted)


@pytest.mark.parametrize("form", ["folder", "parent", "zip", "downloaded"])
def test_openhownet_gives_the_sememes_of_the_definition(cli, sources, resources, tmp_path, form):
    options = {
        "folder": lambda: ["--hownet", resources],
        "parent": lambda: ["--hownet", resources.parent],
        "zip": lambda: ["--hownet", shutil.make_archive(tmp_path / "resources", "zip", resources)],
        "downloaded": lambda: resources.parent.rename(tmp_path / ".openhownet") and [],
    }[form]()
    result = cli("build-en", "--out", tmp_path / "en", *options)
    assert "OpenHowNet" not in result.stdout
    rows = lexkit.load(tmp_path / "en").table("sememes", ["word", "sense_id", "label", "source"])
    assert rows.to_numpy().tolist() == [
        ["dog", "000000000001", "animal|兽", "openhownet"],
        ["dog", "000000000001", "livestock|牲畜", "openhownet"],
        ["dog", "000000000002", "New_Zealand|新西兰", "openhownet"],
        ["dog", "000000000002", "livestock|牲畜", "openhownet"],
        ["not a headword", "000000000003", "bird|禽", "openhownet"],
    ]


def test_openhownets_download_can_be_passed_over(sources, resources, tmp_path):
    resources.parent.rename(tmp_path / ".openhownet")
    dataset = build_en(tmp_path / "en", without=["openhownet"])
    assert dataset.manifest["tables"]["sememes"]["sources"] == ["hownet-synsets"]


@pytest.mark.parametrize("content", [None, b"", b"<html>"])
def test_broken_openhownet_resources_say_how_to_get_them(sources, resources, tmp_path, content):
    (resources / "sememe_all").unlink()
    if content is not None:
        (resources / "sememe_all").write_bytes(content)
    with pytest.raises(lexkit.InputError, match=r"OpenHowNet\.download") as raised:
        build_en(tmp_path / "en", hownet=resources)
    assert str(raised.value).endswith(OPENHOWNET_DATA_URL)


def test_a_plain_script_builds_without_torch_and_a_killed_one_changes_nothing(own_wordnet, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os, sys, pyarrow.parquet as pq, lexkit_recipes\n"
        "write = pq.write_table\n"
        "if seed := int(sys.argv[1]):\n"
        "    pq.write_table = lambda t, f, **k: os._exit(9) if f.stem == 'senses' else write(t, f, **k)\n"
        "lexkit_recipes.build_en('en', wordnet='own', skip_missing=True, seed=seed)\n"
        "print('torch' in sys.modules)\n"
    )

    def run(seed):
        command = [sys.executable, script, seed]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, umask=0)

    assert run("0").stdout == "False\n"
    before = contents(tmp_path / "en")
    assert run("1").returncode == 9
    assert contents(tmp_path / "en") == before

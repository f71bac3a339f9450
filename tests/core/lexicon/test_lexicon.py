import gc
import pickle
import subprocess
import sys

import pytest

import lexkit
from lexkit import InputError, Lexicon
from tiny_lexicon import rows


def test_synonyms_come_sense_by_sense(en):
    lexicon = Lexicon(en)
    assert lexicon.synonyms("Machine") == [[], ["auto", "car"], []]
    assert lexicon.synonyms("machine", pos="v") == [[]]
    assert lexicon.synonyms("cars") == [["auto", "machine"]]
    assert lexicon.synonyms("qqq") == []
    with pytest.raises(InputError, match="not a part of speech"):
        lexicon.synonyms("car", pos="thing")


def test_cilins_related_words_are_no_synonyms(zh):
    lexicon = Lexicon(zh.path)
    assert lexicon.synonyms("人物") == [["人", "人士"], ["角色"]]
    assert lexicon.synonyms("蘋果") == [[]]


def test_hypernym_paths_lead_down_from_each_root(en):
    lexicon = Lexicon(en)
    paths = [["animal.n.01", "mouse.n.01"], ["machine.n.01", "car.n.01", "mouse.n.01"]]
    for text in ("mouse", "mice", "mouse.n.01", "mouse%1:05:00::"):
        assert lexicon.hypernym_paths(text) == paths
    assert lexicon.hypernym_paths("machine", pos="verb") == [["go.v.01", "machine.v.01"]]  # a cycle
    assert lexicon.hypernym_paths("qqq") == []


def test_similarity_by_sememes_takes_the_closest_senses(en):
    similarity = Lexicon(en).similarity
    assert similarity("mice", "dog") == similarity("mouse", "machine") == 1
    assert 0 < similarity("dog", "sparrow") == similarity("sparrow", "dog") < 1
    assert similarity("dog", "car") == 0
    assert similarity("dog", "go") is similarity("qqq", "dog") is None


def test_similarity_by_cilin_falls_with_each_level(zh, build):
    lexicon = Lexicon(zh)
    scores = [lexicon.similarity("人", other, by="categories") for other in ("人士", "人类", "男人", "水果")]
    assert scores == [1, 0.8, 0.2, 0]
    fruits = [lexicon.similarity("苹果", other, by="categories") for other in ("苹果", "香蕉", "水果")]
    assert fruits == [1, 0.9, 0.8]
    coarse = Lexicon(build("zh", synonym_groups=None, label_names=None))
    scores = [coarse.similarity("人", other, by="categories") for other in ("人类", "男人", "水果")]
    assert 1 == scores[0] > scores[1] > scores[2] == 0


def test_a_missing_table_is_named(zh, build):
    with pytest.raises(InputError, match="no table relations"):
        Lexicon(zh).hypernym_paths("人")
    with pytest.raises(InputError, match="no label table 'sememes'"):
        Lexicon(zh).similarity("人", "人")
    with pytest.raises(InputError, match="no table senses or synonym_groups"):
        Lexicon(build("zh", synonym_groups=None)).synonyms("人")


def test_a_loaded_dataset_reads_once_and_gives_fresh_answers(build):
    dataset = build("en")
    size, first = len(pickle.dumps(dataset)), lexkit.describe(dataset, "car")
    expected = repr(first)
    first["senses"][0]["relations"][0]["words"].clear()
    for file in dataset.path.glob("*.parquet"):
        file.unlink()
    assert repr(lexkit.describe(dataset, "car")) == expected
    assert lexkit.describe(dataset, "dog")["zipf"] == 5.1
    assert len(pickle.dumps(dataset)) == size


def test_the_tables_go_with_their_dataset(en):
    def lexicons():
        gc.collect()
        return sum(type(each) is Lexicon for each in gc.get_objects())

    before = lexicons()
    lexkit.describe(lexkit.load(en.path), "car")
    assert lexicons() == before


def test_two_builds_are_never_mixed(build):
    dataset = build("en")
    lexicon = Lexicon(dataset)
    lexicon.find("pos=verb")
    build("en", dataset.path, sememes=rows("word label", ("go", "beast|走兽"), source="x"))
    with pytest.raises(InputError, match="load it again"):
        lexicon.find("sememes=beast")


def test_dir_lists_the_public_names_before_they_load():
    code = (
        "import lexkit, sys; assert {*lexkit.__all__} <= {*dir(lexkit)}; assert 'pandas' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
    assert "import_module" not in dir(lexkit)

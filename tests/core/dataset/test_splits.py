import random

import pandas as pd
import pytest

import lexkit
from tiny_lexicon import draft, rows, tables, without_withheld

LONG = "(of a way) wide enough for two carts to pass"


def splits_of(dataset, word):
    return dataset.table("definitions").query("word == @word")["split"].tolist()


def with_rows(**added):
    return {name: pd.concat([tables()[name], own]) for name, own in added.items()}


@pytest.fixture
def dataset(tmp_path):
    return lexkit.write_dataset(draft(), tmp_path / "en")


def test_a_synonyms_copy_of_an_unseen_gloss_is_withheld_and_still_shown(cli, dataset):
    assert splits_of(dataset, "road") == ["withheld", "train"]
    assert splits_of(dataset, "route") == ["unseen"]
    assert lexkit.validate(dataset) == []
    shown = cli("show", dataset.path, "road").stdout
    assert "a way for travel" in shown and "train split" in shown


@pytest.mark.parametrize(
    ("definition", "query", "test_set", "split"),
    [
        (LONG.upper(), LONG, "unseen", "withheld"),
        (f"A street; {LONG}.", LONG, "blind", "withheld"),
        ("Wide enough for two carts to pass.", LONG, "description", "withheld"),
        (LONG, LONG, "dev", "withheld"),
        (LONG, LONG, "my own set", "withheld"),
        ("One’s well-known café.", "ones wellknown cafe\u0301", "question", "withheld"),
        ("“姓”。", "姓", "unseen", "withheld"),
        ("比喻做了多余的事，反而不好。如画蛇添足。", "比喻做了多余的事反而不好", "question", "withheld"),
        ("比喻做了多余的事。", "多余的事情", "question", "train"),
        ("wide enough for two carts to park", LONG, "unseen", "train"),
        ("enough for two carts to", LONG, "unseen", "train"),
        ("a path that is very wide", "very wide", "blind", "train"),
        (LONG, LONG, "seen", "train"),
    ],
)
def test_a_definition_that_quotes_a_held_out_query_is_withheld(tmp_path, definition, query, test_set, split):
    added = with_rows(
        definitions=rows("word definition source split", ("way", definition, "mine", "train")),
        queries=rows("test_set word query source", (test_set, "lane", query, "mine")),
    )
    dataset = lexkit.write_dataset(draft(**added), tmp_path)
    assert splits_of(dataset, "way") == [split]
    assert lexkit.validate(dataset) == []


def test_another_wording_of_a_held_out_synset_is_withheld(tmp_path):
    reworded = tables()["definitions"].replace({"definition": {"a way for travel": "une voie"}})
    reworded.loc[reworded["word"] == "route", "definition"] = "a way for travel"
    assert splits_of(lexkit.write_dataset(draft(definitions=reworded), tmp_path), "road") == [
        "withheld",
        "train",
    ]


def test_a_dev_definition_is_protected_and_gives_way_to_a_test():
    definitions = rows(
        "definition split",
        ("to move fast", "dev"),
        ("To move fast!", "dev"),
        ("To move fast.", "train"),
        ("a lane", "dev"),
        ("A lane.", "unseen"),
    )
    queries = rows("test_set query", ("unseen", "A lane."))
    assert lexkit.safe_splits({"definitions": definitions, "queries": queries}).to_dict("list") == {
        "split": ["dev", "dev", "withheld", "withheld", "unseen"],
        "reveals_test": [False, False, False, True, True],
    }


@pytest.mark.parametrize("seed", range(5))
def test_the_rule_agrees_with_comparing_every_pair(seed):
    rng = random.Random(seed)
    texts = [" ".join(rng.choices("abc", k=rng.randint(3, 10))) for _ in range(300)]
    asked = texts[:30]

    def quotes(text, query):
        short, long = sorted((text, query), key=len)
        is_enough = len(short.split()) >= 5 and len(text) >= 0.6 * len(query)
        return text == query or (short in long and is_enough)

    given = {
        "definitions": pd.DataFrame({"definition": texts, "split": "train"}),
        "queries": pd.DataFrame({"query": asked, "test_set": "blind"}),
    }
    safe = lexkit.withhold(given)
    assert (safe["split"] == "withheld").tolist() == [any(quotes(t, q) for q in asked) for t in texts]
    assert lexkit.withhold(given | {"definitions": safe}).equals(safe)


def test_adding_a_test_set_withholds_what_it_asks(dataset):
    added = with_rows(queries=rows("test_set word query source", ("blind", "way", "A main road.", "mine")))
    extended = lexkit.extend_dataset(dataset, added, {})
    assert splits_of(extended, "highway") == ["withheld"]
    assert "highway" not in pd.read_parquet(extended.path / "definitions.train.parquet")["word"].tolist()
    assert lexkit.validate(extended) == []


@pytest.mark.parametrize(("version", "exit_code"), [(1, 0), (2, 0), (3, 1)])
def test_a_leak_fails_a_new_dataset_and_is_a_warning_in_an_old_one(cli, caplog, dataset, version, exit_code):
    without_withheld(dataset.path, version)
    result = cli("validate", dataset.path)
    assert result.exit_code == exit_code
    assert "gives away held-out text (1 in all, such as 'road')" in result.output + caplog.text


def test_hugging_face_datasets_gets_the_real_splits(dataset, tmp_path):
    datasets = pytest.importorskip("datasets")
    loaded = datasets.load_dataset(str(dataset.path), "definitions", cache_dir=tmp_path / "cache")
    assert {split: list(own["word"]) for split, own in loaded.items()} == {
        "train": ["highway", "road", "toll road"],
        "dev": ["run"],
        "unseen": ["route"],
        "withheld": ["road"],
    }


def test_an_empty_split_has_no_file(dataset):
    fewer = lexkit.extend_dataset(
        dataset, {"definitions": tables()["definitions"].query("split != 'dev'")}, {}
    )
    assert "definitions.dev" not in (fewer.path / "README.md").read_text()
    assert not (fewer.path / "definitions.dev.parquet").exists()
    assert lexkit.validate(fewer) == []

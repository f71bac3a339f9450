"""`Annotator`, alone and inside other tools. Whatever listens here does so on loopback."""

import os
import pickle
import shutil
import sys
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

import tiny_text
from lexkit import Annotator, InputError, annotate, write_dataset

REVIEWS = pd.DataFrame({"id": range(8), "text": ["Two books.", None, "The children gave up.", ""] * 2})


def check_tokens(folder, annotator):
    """Each part of the table numbers its own documents."""
    rows = pd.read_parquet(folder).sort_values(["id", "start"], ignore_index=True)
    expected = annotator(REVIEWS).drop(columns="document")
    pd.testing.assert_frame_equal(rows[expected.columns], expected)


@pytest.fixture
def reviews(tmp_path):
    """The first file has no tokens."""
    (folder := tmp_path / "reviews").mkdir()
    for number, places in enumerate([[1, 3], [0, 2, 4], [5, 6, 7]]):
        REVIEWS.take(places).to_parquet(folder / f"{number}.parquet", index=False)
    return folder


def test_a_text_is_never_a_files_name(tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("books").write_text("children")
    assert Annotator(tiny)("books")["lemma"].tolist() == ["book"]
    assert Annotator(tiny)(iter(["", "books"]))["document"].tolist() == [1]


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        (None, "not None"),
        (7, "not 7"),
        (b"books", "not b'books'"),
        (Path("a.txt"), "Give a string"),
        (["books", None], "Document 1 is None"),
        (pd.Series(["books", None]), "Document 1 is nan"),
        (pd.DataFrame({"review": ["books"]}), "but 'review'"),
        (pd.DataFrame({"text": [["two", "books"]]}), "holds lists"),
    ],
)
def test_what_is_no_text_is_refused(tiny, documents, message):
    with pytest.raises(InputError, match=message):
        Annotator(tiny)(documents)


@pytest.mark.parametrize("words", [None, 7])
def test_annotate_refuses_what_is_no_list_of_words(tiny, words):
    with pytest.raises(InputError, match=f"not {words}"):
        annotate(tiny, words)


def test_a_tables_other_columns_are_kept(tiny, tmp_path):
    table = pd.DataFrame({"body": ["books", None], "text": "x", "day": pd.Timestamp("2020-01-02")}, [5, 5])
    tokens = Annotator(tiny)(table, text="body")
    assert tokens[["text", "meta_text", "day"]].to_numpy().tolist() == [["books", "x", table["day"].iloc[0]]]
    tokens.to_parquet(tmp_path / "tokens.parquet")
    empty = pd.read_parquet(tmp_path / "tokens.parquet").attrs["empty_documents"]
    assert empty == [{"document": 1, "meta_text": "x", "day": "2020-01-02"}]


def test_it_pickles_as_a_reference_that_changes_with_the_dataset(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    annotator = Annotator(write_dataset(tiny_text.english(), Path("en")), all_senses=True, terms=False)
    tokens, pickled = annotator("the book, interest rates"), pickle.dumps(annotator)
    monkeypatch.chdir(tmp_path / "en")
    assert len(pickled) < 1000 and pickle.loads(pickled)("the book, interest rates").equals(tokens)
    monkeypatch.chdir(tmp_path)
    rebuilt = write_dataset(tiny_text.english(level=tiny_text.labels([("book", "A1")])), Path("en"))
    assert pickle.dumps(Annotator(rebuilt, all_senses=True, terms=False)) != pickled


def test_a_folder_that_is_no_run_is_refused(tiny):
    with pytest.raises(InputError, match="give the folder of a wsd run"):
        Annotator(tiny, senses=tiny.path)


def test_datasets_map(tiny, reviews, tmp_path):
    datasets = pytest.importorskip("datasets")
    annotator = Annotator(tiny)
    rows = datasets.Dataset.from_parquet(str(reviews / "*.parquet"), cache_dir=tmp_path / "cache")
    tokens = rows.map(annotator, batched=True, batch_size=2, remove_columns=rows.column_names, num_proc=2)
    tokens.to_parquet(tmp_path / "tokens.parquet")
    check_tokens(tmp_path / "tokens.parquet", annotator)


def test_dask_map_partitions(tiny, reviews, tmp_path):
    dask = pytest.importorskip("dask.dataframe")
    annotator, rows = Annotator(tiny), dask.read_parquet(reviews)
    tokens = rows.map_partitions(annotator, meta=annotator(rows.head(0)))
    workers = {"scheduler": "processes", "num_workers": 2}
    tokens.to_parquet(tmp_path / "tokens", write_index=False, compute_kwargs=workers)
    check_tokens(tmp_path / "tokens", annotator)


@pytest.mark.skipif(not shutil.which("java"), reason="needs Java")
def test_spark_map_in_pandas(tiny, reviews, tmp_path, monkeypatch):
    sql = pytest.importorskip("pyspark.sql")
    from pyspark.sql.pandas.types import from_arrow_schema

    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    settings = {"ui.enabled": "false", "driver.host": "127.0.0.1", "driver.bindAddress": "127.0.0.1"}
    builder = sql.SparkSession.builder.master("local[2]")
    with builder.config(map={f"spark.{name}": own for name, own in settings.items()}).getOrCreate() as spark:
        annotator, rows = Annotator(tiny), spark.read.parquet(os.fspath(reviews))
        schema = from_arrow_schema(pa.Schema.from_pandas(annotator(rows.limit(1).toPandas())))
        rows.mapInPandas(lambda parts: map(annotator, parts), schema).write.parquet(str(tmp_path / "tokens"))
    check_tokens(tmp_path / "tokens", annotator)


@pytest.fixture
def nlp(tiny):
    spacy = pytest.importorskip("spacy")
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text("utf-8"))["project"]
    EntryPoint("lexkit", project["entry-points"]["spacy_factories"]["lexkit"], "spacy_factories").load()
    pipeline = spacy.blank("en")
    pipeline.add_pipe("lexkit", config={"dataset": str(tiny.path)})
    return pipeline


def test_spacy_tokens_get_labels_by_their_own_lemmas_and_tags(nlp):
    from spacy.tokens import Doc

    words, lemmas = ["to", "book", "\n", "kiddies"], ["to", "book", "\n", "child"]
    doc = nlp(Doc(nlp.vocab, words, lemmas=lemmas, pos=["PART", "NOUN", "SPACE", "NOUN"]))
    assert [token.text for token in doc] == words and doc[1]._.lexnames[0].startswith("noun.")
    assert [token._.lexnames for token in doc][::2] == [[], []] and doc[0]._.sense_id is None
    assert doc[3]._.lexnames == ["noun.person"] and len(doc[3]._.topics) == 2


def test_a_pipeline_with_no_tagger_works_and_is_saved(nlp, tmp_path):
    import spacy
    from spacy.tokens import DocBin

    nlp.to_disk(tmp_path)
    docs = list(spacy.load(tmp_path).pipe(["", "Who can book it?", " ", "The children"], batch_size=3))
    docs = list(DocBin(docs=docs, store_user_data=True).get_docs(nlp.vocab))
    labels = [[label for token in doc for label in token._.lexnames] for doc in docs]
    assert labels == [[], ["verb.social"], [], ["noun.person"]]

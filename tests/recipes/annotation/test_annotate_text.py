import io
import random
import subprocess
import sys

import pandas as pd
import pytest

import tiny_text
import tiny_treebanks
from lexkit import Annotator, InputError, export, extend_dataset, load, validate, write_dataset
from lexkit.files import write_table
from lexkit.text._models import with_text_models
from lexkit_recipes import annotate, annotate_text
from lexkit_recipes.readers._treebank import treebank_rows

TEXT = "The children’s café:\r\nwho can book the book?\r\n"


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    """It has a user's label table, whose name is also that of a column of tokens."""
    draft = tiny_text.english(tag=tiny_text.labels([("who", "A1"), ("child", "A2")]))
    return write_dataset(draft, tmp_path_factory.mktemp("labelled") / "data")


def csv(printed):
    return pd.read_csv(io.StringIO(printed), keep_default_na=False)


def test_labels_are_those_of_the_lemma_with_its_tag(labelled):
    rows = annotate(labelled, "Who can book the book? Two are.", all_senses=True)
    assert rows[["lemma", "tag", "lexnames", "sememes", "lexkit_tag"]].to_numpy().tolist() == [
        ["who", "pron", "", "", "A1"],
        ["can", "verb", "", "", ""],
        ["book", "verb", "verb.social", "reserve", ""],
        ["the", "det", "", "", ""],
        ["book", "noun", "noun.communication; noun.artifact", "publications; thing", ""],
        ["?", "", "", "", ""],
        ["two", "num", "adj.all", "cardinal", ""],
        ["be", "verb", "", "", ""],
        [".", "", "", "", ""],
    ]


def test_a_sense_borrows_no_sememes(labelled):
    rows = annotate(labelled, "children, the dust, interest rates").query("tag == 'noun'")
    assert rows[["sememes", "sememes_from"]].to_numpy().tolist() == [["young", "tag"], ["", ""], ["", ""]]


def test_a_token_has_the_lexname_of_one_sense_and_a_function_word_has_nulls(labelled):
    rows = annotate(labelled, "The book. Two are.")
    lexnames = labelled.table("senses").set_index("sense_id")["lexname"]
    assert rows["sentence"].tolist() == [0, 0, 0, 1, 1, 1]
    assert rows["sense_id"].notna().tolist() == [False, True, False, True, False, False]
    assert rows["sense_confidence"].between(0, 1).tolist() == rows["sense_id"].notna().tolist()
    assert rows["lexnames"].tolist() == rows["sense_id"].map(lexnames).fillna("").tolist()


class Chooser:
    def __init__(self, **senses):
        self.senses = senses

    def choose(self, tokens):
        return tokens.assign(sense_id=tokens["lemma"].map(self.senses).fillna(""))


def test_a_chosen_sense_has_only_its_own_labels(labelled):
    senses = Chooser(book="book%noun.artifact", dust="dust%noun.substance")
    rows = annotate(labelled, "the book, the dust", senses=senses)
    assert rows.dropna(subset="sense_id")[["lexnames", "sememes"]].to_numpy().tolist() == [
        ["noun.artifact", "thing"],
        ["noun.substance", ""],
    ]
    assert rows.dtypes.equals(annotate(labelled, "the book").dtypes)


@pytest.mark.parametrize("all_senses", [False, True])
def test_a_name_has_none_of_the_common_nouns_labels(labelled, all_senses):
    class Namer:
        def choose(self, tokens):
            return tokens.assign(entity="person", pos="", sense_id=None)

    row = annotate(labelled, "Child", senses=Namer(), all_senses=all_senses).iloc[0]
    assert row[["lexnames", "sememes", "lexkit_tag"]].tolist() == ["noun.person", "", ""]


def test_all_senses_come_commonest_first(cli, tmp_path):
    draft = tiny_text.english()
    senses = draft.tables["senses"]
    senses.loc[senses["sense_id"] == "book%noun.artifact", "count"] = 1000
    dataset = write_dataset(draft, tmp_path / "data")
    rows = csv(cli("annotate", dataset.path, "-", "--text", "--all-senses", input=b"the book").stdout)
    assert rows.loc[1, ["lexnames", "sememes"]].tolist() == [
        "noun.artifact; noun.communication",
        "thing; publications",
    ]


def test_a_users_table_with_senses_follows_the_sense(tmp_path):
    topics = tiny_text.labels([("book", "object"), ("book", "reading"), ("book", "A1")])
    topics["sense_id"] = ["book%noun.artifact", "book%noun.communication", None]
    dataset = write_dataset(tiny_text.english(topic=topics), tmp_path / "data")
    for sense, expected in {
        "noun.artifact": {"object", "A1"},
        "noun.communication": {"reading", "A1"},
    }.items():
        rows = annotate(dataset, "the book", senses=Chooser(book=f"book%{sense}"))
        assert set(rows["topic"][1].split("; ")) == expected


def test_documents_in_a_batch_are_labelled_as_they_are_alone(labelled):
    generator = random.Random(0)
    words = [
        "the",
        "to",
        "can",
        "book",
        "Book",
        "interest",
        "rates",
        "gave",
        "it",
        "up",
        ".",
        "-",
        "\n",
        "\r",
    ]
    documents = [" ".join(generator.choices(words, k=generator.randrange(6))) for _ in range(60)]
    annotator = Annotator(labelled)
    alone = [annotator(text).assign(document=number) for number, text in enumerate(documents)]
    pd.testing.assert_frame_equal(annotator(documents), pd.concat(alone, ignore_index=True))
    assert annotator([]).dtypes.equals(annotator(documents).dtypes)


def test_offsets_and_sentences_run_on_through_a_long_document(labelled):
    long = ("The book" + " " * 990 + ". ") * 450
    rows = Annotator(labelled)(["Two books.", long, "The book."]).query("text == 'The'")
    assert rows[["document", "sentence", "start"]].to_numpy().tolist() == [
        *([1, number, 1000 * number] for number in range(450)),
        [2, 0, 0],
    ]


def test_stored_models_need_no_cache_and_are_not_used_once_stale(tmp_path, monkeypatch):
    dataset = with_text_models(write_dataset(tiny_text.english(), tmp_path / "data"))
    dataset = extend_dataset(dataset, {"level": tiny_text.labels([("book", "A1")])}, {})
    copy = export(dataset, tmp_path / "copy", format="parquet")
    monkeypatch.setenv("LEXKIT_HOME", str(cache := tmp_path / "cache"))
    assert annotate(dataset, "the book").equals(annotate(copy, "the book"))
    assert not cache.exists() and validate(dataset) == validate(copy) == []

    senses = dataset.table("senses").query("sense_id != 'book%noun.communication'")
    changed = extend_dataset(dataset, {"senses": senses}, {})
    assert annotate(changed, "the book")["sense_id"][1] == "book%noun.artifact"
    assert cache.exists()


def test_two_processes_store_the_same_models_as_one(tmp_path, monkeypatch):
    one = with_text_models(write_dataset(tiny_text.english(), tmp_path / "one"))
    monkeypatch.setenv("LEXKIT_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("lexkit.text._models._WORTH_TWO_PROCESSES", 0)
    two = with_text_models(write_dataset(tiny_text.english(), tmp_path / "two"))
    assert (two.path / "manifest.json").read_bytes() == (one.path / "manifest.json").read_bytes()


def test_a_shareable_export_has_no_trained_models(tmp_path):
    dataset = with_text_models(write_dataset(tiny_text.english(), tmp_path / "data"))
    shared = load(export(dataset, tmp_path / "shared", format="parquet", shareable=True))
    assert list(dataset.path.glob("model.*")) and not list(shared.path.glob("model.*"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_offsets_count_the_characters_of_the_file(cli, labelled, tmp_path, encoding):
    (file := tmp_path / "text.txt").write_bytes(TEXT.encode(encoding))
    rows = csv(cli("annotate", labelled.path, file, "--text").stdout)
    assert rows["text"].tolist() == [
        TEXT[start:end] for start, end in zip(rows["start"], rows["end"], strict=True)
    ]
    assert rows["lemma"].tolist()[:4] == ["the", "child", "'s", "cafe"] and len(rows) == 11


def test_standard_input_a_file_and_a_string_agree(cli, labelled, tmp_path):
    (file := tmp_path / "text").write_bytes(TEXT.encode())
    cli("annotate", labelled.path, "-", "--text", "--out", tmp_path / "out.parquet", input=TEXT.encode())
    for rows in (pd.read_parquet(tmp_path / "out.parquet"), annotate(labelled, str(file), text=True)):
        rows = rows.drop(columns=["path", "folder"], errors="ignore")
        pd.testing.assert_frame_equal(rows, annotate(labelled, TEXT))


@pytest.mark.parametrize("ending", ["csv", "tsv", "json", "jsonl", "parquet", "xlsx"])
def test_a_table_in_parts_is_written_as_the_whole(labelled, tmp_path, ending):
    parts = [part for text in ("", "two books", "= children") for part in annotate_text(labelled, text)]
    read = {"parquet": pd.read_parquet, "xlsx": pd.read_excel}.get(
        ending, lambda file: pd.Series([file.read_bytes()])
    )
    write_table(iter(parts), tmp_path / f"parts.{ending}")
    write_table(pd.concat(parts), tmp_path / f"whole.{ending}")
    assert read(tmp_path / f"parts.{ending}").equals(read(tmp_path / f"whole.{ending}"))


def test_chinese_is_cut_with_the_datasets_words_in_either_script(tmp_path):
    sentences = ["我们/PRON 要/VERB 研究/VERB 银河/NOUN ，/PUNCT 工资/NOUN 的/PART 研究/NOUN 2/NUM"] * 250
    text = treebank_rows(tiny_treebanks.conllu(sentences), "zh", "test").assign(corpus="ud-zh", source="test")
    dataset = write_dataset(tiny_text.chinese(tagged_text=text), tmp_path / "zh")
    rows = annotate(dataset, "我們要研究銀河，雲紋貓的研究3.5")
    assert rows[["start", "text", "lemma", "tag", "categories"]].to_numpy().tolist() == [
        [0, "我們", "我们", "代", ""],
        [2, "要", "要", "动", ""],
        [3, "研究", "研究", "动", "Gb01"],
        [5, "銀河", "银河", "名", "Bd02"],
        [7, "，", rows["lemma"][4], "", ""],
        [8, "雲紋貓", "云纹猫", "名", ""],
        [11, "的", "的", "助", ""],
        [12, "研究", "研究", "名", "Df01"],
        [14, "3.5", "3.5", "数", ""],
    ]
    with pytest.raises(InputError, match="no senses"):
        annotate(dataset, "研究", senses=object())


def test_the_tables_and_the_grammar_overrule_jiebas_wrong_tags(tmp_path):
    dataset = write_dataset(tiny_text.chinese(), tmp_path / "zh")
    assert annotate(dataset, "工资 很 月")["tag"].tolist() == ["名", "副", "名"]
    assert annotate(dataset, ["云纹猫们"])["matched_word"].tolist() == ["云纹猫"]


def test_it_needs_no_torch(labelled):
    code = "import sys, lexkit_recipes as r; r.annotate(sys.argv[1], 'books'); exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code, labelled.path], check=True)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"%PDF-1.7", ["--text"], "Save it as plain text"),
        (b"caf\xe9", ["--text", "--encoding", "utf-8"], "line 1: the byte 0xE9 is not utf-8"),
        (b"Books, they say, are dear.\nWho can buy them, then?\n", [], "running text, add --text"),
        (b"books", ["--senses", "run"], "Add --text"),
        (b"books", ["--text", "--out", "out.doc"], "must end in"),
    ],
)
def test_mistakes_get_a_message(cli, labelled, tmp_path, content, options, message):
    (tmp_path / "file").write_bytes(content)
    result = cli("annotate", labelled.path, tmp_path / "file", *options)
    assert result.exit_code and message in result.stderr

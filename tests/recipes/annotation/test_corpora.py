import datetime
import gzip
import json
import os

import conllu
import pandas as pd
import pytest

import lexkit
from lexkit.files import write_table

REVIEWS = pd.DataFrame(
    {
        "stars": ["5", "1", "3"],
        "text": ['Two books,\n"dear" - ones.', "", "= children"],
        "Tag": ["a", "b", "c"],
    }
)
TREEBANK = """\
# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC
# newdoc id = first
#odd  comment
# text = Children can't book  it.
1	Children	child	NOUN	NNS	Number=Plur	4	nsubj	_	Own=1|lexkit_old=x
2-3	can't	_	_	_	_	_	_	_	_
2	ca	can	AUX	MD	_	4	aux	_	_
3	n't	not	PART	RB	_	4	advmod	_	_
4	book	book	NOUN	NN	_	0	root	_	_
4.1	book	book	VERB	VB	_	_	_	0:root	_
5	it	it	PRON	PRP	_	4	obj	_	SpaceAfter=No
6	.	.	PUNCT	.	_	4	punct	_	_

1-2	du	_	_	_	_	_	_	_	_
1	de	_	_	_	_	_	_	_	_
2	le	_	_	_	_	_	_	_	_
3	interest	_	_	_	_	_	_	_	_
4	rates	_	_	NNS	_	_	_	_	_

# newdoc
1	Book	Book	PROPN	_	_	_	_	_	_

"""


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


@pytest.fixture
def tokens(cli, tiny, tmp_path):
    def run(*arguments, status=0, out=tmp_path / "out.parquet"):
        run.result = cli("annotate", tiny.path, *arguments, "--text", "--out", out)
        assert run.result.exit_code == status, run.result.stderr
        return pd.read_parquet(out) if out.suffix == ".parquet" else out.read_text(encoding="utf-8")

    return run


def documents(rows, *columns):
    return rows.drop_duplicates("document")[["document", *columns]].to_numpy().tolist()


def test_a_folder_is_read_in_order_without_hidden_files_or_earlier_output(tokens, tmp_path):
    files = {"b.txt": "b", "a.txt": "a", "e.txt": "", "news/z.gz": gzip.compress(b"z"), "news/uk/y": "y"}
    folder = write(tmp_path / "texts", files | {".hidden": "h", ".git/x": "x", "Thumbs.db": b"\0\1"})
    expected = [[0, "a", "texts"], [1, "b", "texts"], [3, "z", "news"], [4, "y", "news/uk"]]
    for name in ("out.parquet", "out.parquet", "other.parquet"):
        rows = tokens(folder, folder / "a.txt", out=folder / name)
        assert documents(rows, "text", "folder") == expected
    assert rows["path"][0] == (folder / "a.txt").as_posix()


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_link_back_up_is_followed_once(tokens, tmp_path):
    folder = write(tmp_path / "texts", {"sub/a.txt": "a"})
    (folder / "sub" / "loop").symlink_to(folder)
    assert documents(tokens(folder), "folder") == [[0, "sub"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [("b.txt", b"%PDF-1.7"), ("b.csv", "x,y\n1,2\n"), ("b.conllu", "1\tword\n"), ("b.jsonl", "{oops\n")],
)
def test_an_unreadable_file_is_named_and_the_rest_are_labelled(tokens, tmp_path, name, content):
    rows = tokens(write(tmp_path / "texts", {"a.txt": "a", name: content, "c.txt": "c"}), status=1)
    assert rows["text"].tolist() == ["a", "c"] and name in tokens.result.stderr


def test_with_no_readable_file_an_earlier_result_stays(tokens, tmp_path):
    folder = write(tmp_path / "texts", {"a.txt": "books"})
    tokens(folder)
    assert tokens(write(folder, {"a.txt": b"%PDF-", "b.txt": b"%PDF-"}), status=1)["text"].tolist() == [
        "books"
    ]


@pytest.mark.parametrize("ending", ["csv", "tsv", "json", "jsonl", "parquet", "xlsx", "columns.json"])
def test_a_tables_rows_are_documents(tokens, tiny, tmp_path, ending):
    reviews, file = REVIEWS.replace("= children", "children"), tmp_path / f"reviews.{ending}"
    reviews.to_json(file) if ending == "columns.json" else write_table(reviews, file)
    rows = tokens(file)
    assert documents(rows, "stars", "meta_Tag") == [[0, "5", "a"], [2, "3", "c"]]
    pd.testing.assert_frame_equal(rows, lexkit.Annotator(tiny)(reviews))
    empty = lexkit.annotate(tiny, file, text=True).attrs["empty_documents"]
    assert empty == [{"document": 1, "stars": "1", "meta_Tag": "b"}]


def test_one_column_keeps_its_commas_its_empty_cells_and_a_long_text(tokens, tmp_path):
    write(tmp_path, {"a.csv": f'Review\nbooks, children\n""\n"two\nbooks"\nx, y\n{" " * 300_000}z, z\n'})
    rows = tokens(tmp_path / "a.csv", "--columns", "text=review")
    assert rows.groupby("document")["text"].agg(" ".join).to_dict() == {
        0: "books , children",
        2: "two books",
        3: "x , y",
        4: "z , z",
    }


def test_metadata_has_one_type_whatever_each_file_holds(tokens, tmp_path):
    records = [{"text": "a", "n": 1, "mixed": 1, "tags": ["x"]}, {"text": 7, "mixed": "b", "path": "p"}]
    folder = write(tmp_path / "in", {"a.jsonl": "\n".join(map(json.dumps, records)), "c.txt": "c"})
    day = datetime.date(2020, 1, 2)
    pd.DataFrame({"text": ["b"], "n": [2**60 + 1], "day": [day]}).to_parquet(folder / "b.parquet")
    rows = tokens(folder)[["text", "n", "mixed", "tags", "meta_path", "day"]].astype(object)
    assert rows.where(rows.notna(), None).to_numpy().tolist() == [
        ["a", 1, "1", '["x"]', None, None],
        ["7", None, "b", None, "p", None],
        ["b", 2**60 + 1, None, None, None, day],
        ["c", None, None, None, None, None],
    ]


@pytest.mark.parametrize("ending", ["csv", "tsv", "json", "jsonl", "parquet", "xlsx"])
def test_a_token_table_is_read_as_it_was(tokens, tiny, tmp_path, ending):
    original = lexkit.Annotator(tiny)(REVIEWS)
    write_table(original, file := tmp_path / f"tokens.{ending}")
    pd.testing.assert_frame_equal(tokens(file), original)


def test_no_terms_keeps_a_row_for_each_word(tokens, tmp_path):
    write(tmp_path, {"a.txt": "interest rates"})
    assert tokens(tmp_path / "a.txt")["lemma"].tolist() == ["interest rate"]
    assert tokens(tmp_path / "a.txt", "--no-terms")["text"].tolist() == ["interest", "rates"]


@pytest.mark.parametrize(("name", "line_end"), [("a.conllu", "\n"), ("a.txt", "\r\n")])
def test_conllu_keeps_its_tokens_lemmas_and_tags(tokens, tmp_path, name, line_end):
    rows = tokens(write(tmp_path, {name: TREEBANK.replace("\n", line_end)}) / name)
    assert rows[["document", "sentence", "start", "end", "text"]].to_numpy().tolist() == [
        [0, 0, 0, 8, "Children"],
        [0, 0, 9, 11, "ca"],
        [0, 0, 11, 14, "n't"],
        [0, 0, 15, 19, "book"],
        [0, 0, 21, 23, "it"],
        [0, 0, 23, 24, "."],
        [0, 1, 25, 27, "de"],
        [0, 1, 25, 27, "le"],
        [0, 1, 28, 36, "interest"],
        [0, 1, 37, 42, "rates"],
        [1, 0, 0, 4, "Book"],
    ]
    assert rows["tag"].tolist()[:6] == ["noun", "verb", "particle", "noun", "pron", ""]
    assert rows["lemma"].tolist()[:3] == ["child", "can", "not"] and rows["lexnames"][1] == ""
    assert rows["lexnames"][3].startswith("noun.") and rows["id"].fillna("").tolist()[-2:] == ["first", ""]
    assert rows["sense_id"].notna().tolist()[:: len(rows) - 1] == [True, False]


def test_conllu_is_written_with_only_misc_changed(tokens, tmp_path):
    written = tokens(write(tmp_path, {"a.conllu": TREEBANK}) / "a.conllu", out=tmp_path / "b.conllu")
    assert [line.split("\t")[:9] for line in written.split("\n")] == [
        line.split("\t")[:9] for line in TREEBANK.split("\n")
    ]
    first = conllu.parse(written)[0]
    assert first[0]["misc"]["Own"] == "1" and first[0]["misc"]["lexkit_lexnames"] == "noun.person"
    assert set(first[0]["misc"]["lexkit_topics"].split(",")) == {r"young\psmall", r"a\eb\c c"}
    assert "lexkit_old" not in written and first[1]["misc"] is first[5]["misc"] is None
    assert tokens(tmp_path / "b.conllu", out=tmp_path / "c.conllu") == written


def test_plain_text_is_written_as_conllu(tokens, tmp_path):
    folder = write(tmp_path / "in", {"a.txt": "Two books. The interest\nrates!", "b.txt": "children"})
    sentences = conllu.parse(tokens(folder, out=tmp_path / "out.conllu"))
    assert [own.metadata["text"] for own in sentences] == ["Two books.", "The interest rates!", "children"]
    assert [word["upos"] for word in sentences[0]] == ["NUM", "NOUN", "PUNCT"]
    again = tokens(tmp_path / "out.conllu")
    assert again["id"].tolist() == tokens(folder)["path"].tolist()
    assert again["lexnames"].tolist() == tokens(folder)["lexnames"].tolist()


def test_a_long_conllu_document_keeps_its_offsets(tokens, tmp_path):
    blanks = "\t_" * 8
    sentence = f"# text = {'x' * 1997}!\n1\tx{blanks}\n2\t!{blanks}\n\n"
    rows = tokens(write(tmp_path, {"a.conllu": sentence * 250}) / "a.conllu").query("text == 'x'")
    assert rows[["document", "sentence", "start"]].to_numpy().tolist() == [
        [0, number, 1999 * number] for number in range(250)
    ]


def test_jobs_give_the_same_table(tokens, tmp_path):
    long = ("The children book it." + " " * 979) * 450
    folder = write(tmp_path / "in", {f"{number:02}.txt": long[: number**3 * 200] for number in range(15)})
    pd.testing.assert_frame_equal(tokens(folder, "--jobs", "2"), tokens(folder))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id,text\n1,The children gave up their books.\n"),
        ("a.csv", "review\nThe children gave up.\nWho can book it for two children\n"),
        ("a.txt", "我们要研究银河。\n工资很高！\n"),
        ("a.conllu", TREEBANK),
        ("folder/a.txt", "books"),
    ],
)
def test_sentences_without_the_option_get_its_name(cli, tiny, tmp_path, name, content):
    result = cli("annotate", tiny.path, write(tmp_path, {name: content}) / name.split("/")[0])
    assert result.exit_code and "--text" in result.stderr


def test_an_input_is_never_the_output(cli, tiny, tmp_path):
    file = write(tmp_path, {"a.conllu": TREEBANK}) / "a.conllu"
    assert "Choose another --out" in cli("annotate", tiny.path, file, "--text", "--out", file).stderr


def test_a_stray_zero_byte_does_not_make_a_file_utf_16(tokens, tmp_path):
    rows = tokens(write(tmp_path, {"a.txt": "the café " * 6 + "\0books!"}) / "a.txt")
    assert rows["text"].tolist() == [*["the", "café"] * 6, "books", "!"]


def test_lexkits_own_files_among_texts_are_left_out(cli, tiny, tokens, tmp_path):
    folder = write(tmp_path / "texts", {"a.txt": "Two books."})
    tokens(folder, out=folder / "labelled.conllu")
    assert not tokens.result.stdout
    cli("concordance", tiny.path, folder, "--label", "lemma=book", "--out", folder / "lines.csv")
    assert tokens(folder)["text"].tolist() == ["Two", "books", "."]
    assert tokens.result.stderr.count("is left out") == 2
    assert len(tokens(folder / "a.txt", folder / "labelled.conllu")) == 6


def test_markup_and_lists_are_not_labelled_as_prose(tokens, tmp_path):
    files = {"a.txt": "books", "b.HTML": "<p>a</p>", "c.jsonl": '{"text": ["two", "books"]}\n' * 2}
    folder = write(tmp_path / "texts", files)
    pd.DataFrame({"text": [["two", "books"]]}).to_parquet(folder / "d.parquet")
    assert tokens(folder, status=1)["text"].tolist() == ["books"]
    assert "b.HTML has markup" in tokens.result.stderr
    assert tokens.result.stderr.count("holds lists") == 2

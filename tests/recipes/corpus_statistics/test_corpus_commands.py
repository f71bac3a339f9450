"""The commands `count`, `keyness` and `concordance`, on files."""

import io
from pathlib import Path

import pandas as pd
import pytest

TEXTS = {
    "story/a.txt": "The children ate a hot dog.",
    "story/b.txt": "",
    "story/c.txt": "=cmd child",
    "review/d.txt": "The cafe has a book.",
    "review/e.txt": "A fine cafe.",
}


@pytest.fixture(autouse=True)
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in TEXTS.items():
        Path("texts", name).parent.mkdir(parents=True, exist_ok=True)
        Path("texts", name).write_text(text)


@pytest.fixture
def printed(cli, english):
    def run(command, *arguments):
        result = cli(command, english.path, *arguments)
        assert result.exit_code == 0, result.stderr
        return pd.read_csv(io.StringIO(result.stdout))

    return run


def test_a_folder_is_counted_by_file_or_by_subfolder(printed):
    counts = printed("count", "texts")
    assert [Path(path).name for path in counts["path"]] == ["d.txt", "e.txt", "a.txt", "b.txt", "c.txt"]
    assert counts["noun.person"].tolist() == [0, 0, 1, 0, 1]
    groups = printed("count", "texts", "--by", "folder", "--no-terms")
    assert groups[["folder", "documents", "words"]].to_numpy().tolist() == [["review", 2, 8], ["story", 3, 8]]


def test_a_tables_rows_keep_their_metadata(printed):
    Path("reviews.csv").write_text("body,stars\nA child.,5\n,4\nA cafe.,1\n")
    counts = printed("count", "reviews.csv", "--columns", "text=body")
    assert counts[["stars", "noun.person"]].to_numpy().tolist() == [[5, 1], [4, 0], [1, 0]]


def test_every_way_of_naming_the_two_sides_gives_the_same_figures(cli, english, printed):
    expected = printed("keyness", "texts", "--by", "folder=story", "--html", "keyness.html")
    assert expected.set_index("label").loc["noun.person", ["name", "target", "reference"]].tolist() == [
        "people",
        2,
        0,
    ]
    assert "folder=story" in Path("keyness.html").read_text(encoding="utf-8")
    cli("annotate", english.path, "texts", "--text", "--out", "tokens.parquet")
    for arguments in [
        ["tokens.parquet", "--by", "folder=story"],
        ["texts/story", "--reference", "texts/review"],
        ["texts/story", "--reference", "texts/review/d.txt", "texts/review/e.txt", "--table", "lexnames"],
    ]:
        pd.testing.assert_frame_equal(printed("keyness", *arguments), expected)


def test_no_cell_runs_as_a_formula(printed):
    assert printed("concordance", "texts", "--label", "lexnames=people")["left"].tolist() == [
        "The ",
        "'=cmd ",
    ]
    assert "'=1+1" in printed("count", "texts", "--table", "topics")


@pytest.mark.parametrize("ending", ["parquet", "xlsx", "jsonl"])
def test_results_are_written_in_any_format(cli, english, ending):
    read = {
        "parquet": pd.read_parquet,
        "xlsx": pd.read_excel,
        "jsonl": lambda file: pd.read_json(file, lines=True),
    }
    for command, rows in [
        (["count"], 5),
        (["count", "--by", "folder"], 2),
        (["concordance", "--label", "lemma=cafe"], 2),
    ]:
        result = cli(*command, english.path, "texts", "--out", f"out.{ending}")
        assert (result.exit_code, result.stdout) == (0, "")
        assert len(read[ending](f"out.{ending}")) == rows


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["keyness", "--by", "folder=poem", "--html", "page.html"],
            "The values of folder are: review, story.",
        ),
        (["keyness", "--by", "folder=story", "--reference", "texts"], "Give either"),
        (["keyness", "--reference", "texts/story/b.txt"], "The reference has no words"),
        (["count", "--by", "genre"], "Its documents have: path, folder, document."),
        (["count", "--out", "counts.doc"], "must end in one of"),
        (["concordance", "--label", "lexnames=peple"], "Did you mean: noun.person"),
    ],
)
def test_a_mistake_gets_a_message_and_no_result(cli, english, arguments, message):
    result = cli(arguments[0], english.path, "texts", *arguments[1:])
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr
    assert [path.name for path in Path().iterdir()] == ["texts"]

"""The reader of users' tables, in every format."""

import csv
import gzip
import io
import json
import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from lexkit import InputError, Language
from lexkit.files import Hints, read_dictionary, read_words

ROWS = [
    ["café", "a small place, for coffee; it’s “cosy”"],
    ["null", 'no "value"'],
    ["007", "a spy"],
    ["true", "right"],
]
CHINESE = [["道路", "供人通行的地方，如公路。"], ["银河", "夜空里的亮带。"]]
HEADER = ["word", "definition"]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
FRAME = pd.DataFrame(RECORDS)


def delimited(rows, delimiter=",", **options):
    csv.writer(text := io.StringIO(), delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = Workbook(write_only=True)
    for title, rows in sheets.items():
        for row, sheet in zip(rows, [book.create_sheet(title)] * len(rows), strict=True):
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def call(
        content, name="mine.txt", language="en", columns=("word", "definition"), optional=(), hints=None
    ):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        reader = read_dictionary if "definition" in columns else read_words
        rows, _ = reader(folder / name, Language.of(language), Hints(**hints or {}))
        return rows[[*columns, *optional]].to_numpy().tolist()

    return call


CLEAN = delimited([HEADER, *ROWS])
VARIANTS = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": delimited([HEADER, *ROWS], "\t").encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "sep line": "sep=;\n" + delimited([HEADER, *ROWS], ";"),
    "title": delimited([['My "best" words', ""], ["", ""], HEADER, *ROWS[:2], [], ["", ""], *ROWS[2:]]),
    "quoted": delimited([HEADER, *ROWS], quoting=csv.QUOTE_ALL, lineterminator="\r"),
    "index, order and case": FRAME[HEADER[::-1]].rename(columns=str.upper).to_csv(),
    "other names": CLEAN.replace("word,definition", " Head word , Gloss"),
    "unquoted tabs": "\n".join(map("\t".join, [HEADER, *ROWS])),
    "xlsx": workbook(notes=[["Read me"]], words=[["Title"], [], HEADER, *ROWS[:3], [True, "right"]]),
    "parquet": FRAME.to_parquet(),
    "json": json.dumps(RECORDS, indent=1),
    "json in utf-16": json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
    "wrapped json": json.dumps({"version": 1, "entries": RECORDS}),
    "json by word": json.dumps(dict(ROWS)),
    "json lists by word": json.dumps({word: [{"definition": text}] for word, text in ROWS}),
    **{f"pandas {orient}": FRAME.to_json(orient=orient) for orient in ("columns", "split", "index", "table")},
    "jsonl": gzip.compress(FRAME.to_json(orient="records", lines=True).encode()),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_file_as_people_save_it_gives_the_same_rows(read, name):
    assert read(VARIANTS[name]) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
def test_chinese_in_any_encoding(read, encoding):
    assert read(delimited([["词语", "释义"], *CHINESE]).encode(encoding), language="zh") == CHINESE


CELLS = st.text("abé漢,;|\"' \t\n=", max_size=8).map(lambda text: f"x{text}")


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1), st.sampled_from(",;|\t"), st.booleans(), st.booleans())
def test_what_csv_or_json_writes_is_read_back(read, rows, delimiter, quoted, as_json):
    quoting = csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL
    text = json.dumps([HEADER, *rows]) if as_json else delimited([HEADER, *rows], delimiter, quoting=quoting)
    assert read(text.encode("utf-8-sig")) == [[" ".join(cell.split()) for cell in row] for row in rows]


@given(st.sampled_from(list(VARIANTS)), st.integers(0, 9999), st.binary(max_size=3), st.booleans())
def test_a_damaged_file_gives_rows_or_a_message(read, name, place, noise, cut):
    content = VARIANTS[name].encode() if isinstance(VARIANTS[name], str) else VARIANTS[name]
    place %= len(content)
    try:
        assert all(
            word and text for word, text in read(content[:place] + noise + content[place + 1 :] * (not cut))
        )
    except InputError as error:
        assert "mine.txt" in str(error)


def test_skipped_rows_are_counted_with_their_reasons_and_lines(read, caplog):
    text = 'word,definition\na,"two\nlines"\nb,\nc,one,too many\n\n,orphan\nd, \n'
    assert read(text) == [["a", "two lines"]]
    warnings = caplog.text
    assert "2 rows because it has no text for definition (line 4, line 8)" in warnings
    assert "more cells than the header" in warnings and "(line 5)" in warnings and "(line 7)" in warnings


@pytest.mark.parametrize(
    ("content", "message", "hints"),
    [
        (delimited(ROWS), "--columns word=1,definition=2", {"columns": {"word": 1, "definition": 2}}),
        (
            delimited([["Mot", "Sens"], *ROWS]),
            "--columns word=NAME",
            {"columns": {"word": "mot", "definition": "sens"}},
        ),
        (
            delimited([["word", "gloss", "meaning"], *ROWS]),
            "--columns definition=NAME",
            {"columns": {"definition": "gloss"}},
        ),
        (delimited([HEADER, *ROWS], "~"), "--delimiter", {"delimiter": "~"}),
        (workbook(a=[HEADER, ["x", "y"]], b=[HEADER, *ROWS]), "--sheet", {"sheet": "B"}),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(read, content, message, hints):
    with pytest.raises(InputError, match=message):
        read(content)
    assert read(content, hints=hints) == ROWS


@pytest.mark.parametrize(
    "content",
    [
        "tea\nterm\nword\n007\n",
        "Word\r\nTea\r\nterm\r\n\r\nword\r\n007",
        "My list\n\nword\ntea\nterm\nword\n007",
        '["tea", "term", "word", "007"]',
        "n,word\n1,tea\n2,term\n3,word\n4,007",
    ],
)
def test_a_word_list_needs_no_header(read, content):
    assert read(content, columns=("word",)) == [["tea"], ["term"], ["word"], ["007"]]


def test_morfessors_annotations_are_no_word_list(read):
    with pytest.raises(InputError, match="--columns word=1"):
        read("bearer\tbear:bear_V er:er_s\ncats\tcat:cat_N s:+PL\n", columns=("word",))


def test_wiktextract_gives_the_narrowest_gloss_of_this_languages_words(read, caplog):
    senses = [
        {"glosses": ["A way.", "A paved way."]},
        {"glosses": ["plural of x"], "form_of": [{}]},
        {"tags": []},
    ]
    entries = [{"word": "Road", "pos": "noun", "lang_code": code, "senses": senses} for code in ("en", "fr")]
    text = "\n".join(map(json.dumps, entries))
    assert read(text, "kaikki.jsonl", optional=("pos",)) == [["road", "A paved way.", "noun"]]
    assert caplog.text.count("skipped 1 row") == 3


def test_chinese_dictionary_text(read, caplog):
    text = "小词典\n\n【道路】dàolù 名 ①供人通行的\n地方：～宽阔｜人生～。\n"
    text += "②〈书〉[动]比喻引导。\n*【路途】lùtú 见12页〖道路〗。\n【安定】1 āndìng 1.平稳。 2.使平稳。"
    assert read(text.encode("gb18030"), language="zh", optional=("pos",)) == [
        ["道路", "供人通行的地方。", "名"],
        ["道路", "比喻引导。", "动"],
        ["安定", "平稳。", ""],
        ["安定", "使平稳。", ""],
    ]
    assert "only points to another word (line 6)" in caplog.text


def bomb():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 500_000)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(b"a,b\n" * 200_000),
        bomb(),
        "word,definition\na," + "b" * 100_001,
        "[" * 200_000,
        "word,definition" + "\n" * 2000,
        "word,definition" + "\r" * 2000,
        pd.DataFrame({"word": "a", "definition": ["b" * 1000] * 900}).to_parquet(),
        pd.DataFrame({"word": "a", "definition": [["b" * 1000] * 900]}).to_parquet(),
        "<LexicalResource>" + "<a>" * 200,
        '<LexicalResource><Lexicon language="en"><Definition>' + "b" * 100_001,
        "<LexicalResource>" + "<a></a>" * 2000,
        "[" + "{}," * 2000,
    ],
    ids=[
        "gzip",
        "xlsx",
        "field",
        "nesting",
        "rows",
        "CR",
        "repeats",
        "repeats in a list",
        "depth",
        "element",
        "elements",
        "records",
    ],
)
def test_a_file_past_a_limit_is_refused(read, content, monkeypatch):
    monkeypatch.setattr("lexkit.files._file.MAX_BYTES", 400_000)
    monkeypatch.setattr("lexkit.files._file.MAX_ROWS", 1000)
    monkeypatch.setattr("lexkit.files._formats._wn_lmf._MAX_ELEMENTS", 1000)
    with pytest.raises(InputError, match="the limit"):
        read(content)


@pytest.mark.parametrize(
    ("word", "encoding", "language"),
    [
        ("café", "cp1252", "en"),
        ("a way—a wide one", "cp1252", "en"),
        ("道路", "gb18030", "zh"),
        ("naïve", "utf-8", "en"),
    ],
)
@pytest.mark.parametrize("others", [0, 3000])
def test_one_word_beyond_ascii_decides_the_encoding(read, word, encoding, language, others):
    content = "".join(["road\n"] * others + [f"{word}\r\n"] + ["cat\n"] * others).encode(encoding)
    assert read(content, language=language, columns=("word",))[others] == [word]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("apple\npear\n\nterm\ncat", "apple/pear/term/cat"),
        ("\napple\npear\nword\ncat", "apple/pear/word/cat"),
        ("a priori\nword\ncat", "a priori/word/cat"),
        ("Animals\n\nword\ncat", "cat"),
        ("Words,,\nid,word,definition\n1,road,a way", "road"),
        ("Words\nid;word\n1;road", "road"),
        ('"word"\n"\'-ness"', "-ness"),
        ('{"road": "a way", "word": "a unit"}', "road/word"),
        (FRAME.set_index("word").to_json(), "café/null/007/true"),
        (workbook(list=[[None, "road"], [None, "cat"]]), "road/cat"),
        (workbook(list=[["词语"], ["word", "note"], ["road", "", "stray"], ["#N/A", "x"]]), "road"),
    ],
    ids=range(11),
)
def test_a_word_list_loses_no_word_to_a_false_header(read, content, words):
    assert read(content, columns=("word",)) == [[word] for word in words.split("/")]


@pytest.mark.parametrize(
    ("content", "hints"),
    [
        ('word\tdefinition\nroad\t"a\tway"\ncat\ta pet', {}),
        ('"word"\t"definition"\n"1"\t"road"\t"a way"\n"2"\t"cat"\t"a pet"', {}),
        ("word，definition\nroad，a way\ncat，a pet", {}),
        ("word,definition,,\nroad,a way,,\ndog,loyal, and more,\ncat,a pet", {}),
        ("sep=:\nroad:a way\ncat:a pet", {"columns": {"word": 1, "definition": 2}}),
        ("word,definition\nroad,a way\ncat,a pet", {"columns": {"word": 1, "definition": 2}}),
        ('{"columns": ["gloss"], "index": ["road", "cat"], "data": [["a way"], ["a pet"]]}', {}),
        (
            json.dumps(
                [
                    {"word": word, "meanings": [{"definitions": [{"definition": text}]}]}
                    for word, text in [("road", "a way"), ("cat", "a pet")]
                ]
            ),
            {},
        ),
    ],
    ids=range(8),
)
def test_less_usual_dictionaries(read, content, hints):
    assert read(content, hints=hints) == [["road", "a way"], ["cat", "a pet"]]


READINGS = ["", "dàolù", "dào lù ", "dao4 lu4 ", "（dào lù）", "[dàolù]", "daolu ", "1 dàolù "]
SENSES = st.sampled_from(["供通行的地面。", "DNA的中文名。", "X射线。", "比喻途径，如求学。"])


@given(st.sampled_from(READINGS), st.lists(SENSES, min_size=1, max_size=3), st.booleans(), st.booleans())
def test_any_chinese_entry_gives_its_senses(read, reading, senses, fielded, example):
    written = [sense.replace("。", "：～宽阔。") if example else sense for sense in senses]
    text = "".join(map("".join, zip("①②③", written, strict=False)))
    if len(senses) == 1 and (fielded or not reading or not senses[0][0].isascii()):
        text = written[0]
    entry = f"【道路】{reading}" + (f"\n【解释】{text}\n【出处】某书。" if fielded else text)
    rows = read(f"{entry}\n【猫】māo 家畜。\n【解释】说明。", language="zh")
    assert rows == [*(["道路", sense] for sense in senses), ["猫", "家畜。"], ["解释", "说明。"]]

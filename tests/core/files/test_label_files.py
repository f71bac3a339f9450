"""Label tables in the layouts of LIWC, NRC and USAS. All the entries are model-written."""

import pandas as pd
import pytest

from lexkit import InputError, Language
from lexkit.files import read_labels

EMOTIONS = {"gift": ["joy"], "word": ["fear", "joy"], "table": []}
LONG = "gift\tfear\t0\ngift\tjoy\t1\nword\tfear\t1\nword\tjoy\t1\ntable\tfear\t0\ntable\tjoy\t0\n"
WIDE = "word,fear,joy\ngift,0,1\nword,1,1\ntable,0,0\n"


def read(tmp_path, text, code="en", encoding="utf-8"):
    (tmp_path / "lexicon").write_text(text, encoding=encoding)
    return read_labels(tmp_path / "lexicon", Language.of(code), "mine")


def by_word(file):
    return {word: list(filter(None, own)) for word, own in file.rows.groupby("word")["label"]}


@pytest.mark.parametrize(
    "text",
    [
        LONG,
        "\nA lexicon, with a word, label and flag\nVersion 0.9\n\n......\n\n" + LONG,
        "term\tAffectCategory\tAssociationFlag\n" + LONG,
        "word,emotion,present\n" + LONG.replace("\t", ","),
        LONG.replace("\t1", "\t0.45").replace("\t0\n", "\t0.000\n"),
        "word\temotion\temotion-intensity-score\n" + LONG.replace("\t1", "\t.5"),
        WIDE,
        "English Word;fear;joy;French Word\ngift;0;1;cadeau\nword;1;1;mot\ntable;0;0;table\n",
        "DicTerm,fear,joy\ngift,,X\nword,X,X\ntable,,\n",
    ],
)
def test_a_label_holds_only_where_it_is_marked(tmp_path, text):
    assert by_word(read(tmp_path, text)) == EMOTIONS


@pytest.mark.parametrize("text", [LONG, WIDE])
def test_a_lexicon_in_a_workbook(tmp_path, text):
    cells = [line.replace("\t", ",").split(",") for line in text.splitlines()]
    rows = [[int(cell) if cell.isdecimal() else cell for cell in row] for row in cells]
    pd.DataFrame(rows).to_excel(tmp_path / "nrc.xlsx", header=False, index=False)
    assert by_word(read_labels(tmp_path / "nrc.xlsx", Language.of("en"))) == EMOTIONS


def test_a_translated_lexicon_gives_the_words_of_the_language(tmp_path):
    text = "English (en),French (fr),Fear,Joy\ngift,cadeau,0,1\nboo,NO TRANSLATION,1,0\n"
    assert by_word(read(tmp_path, text, "fr")) == {"cadeau": ["Joy"]}


def test_a_score_of_zero_may_be_a_neutral_word(tmp_path):
    text = "word,label,score\ngood,positive,2\ntable,neutral,0\nbad,negative,-2\n"
    assert by_word(read(tmp_path, text))["table"] == ["neutral"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,valence,arousal\ngift,0.9,0.6\ntable,0.5,0.2\n", "not ratings"),
        (WIDE + "cat,maybe,0\n", "line 5: fear is 'maybe'"),
        ("%\n1\tposemo\ngift\t1\n", "no second line of %"),
        ("gift\tjoy\t0\n", "no rows that can be used"),
        ("lemma\tpos\tsemantic_tags\n", "no rows that can be used"),
        ("lemma\tpos\tsemantic_tags\n\tnoun\tL2\ncat\tnoun\t\n", "no rows that can be used"),
        ("%\n1\tposemo\n%\n", "no rows that can be used"),
    ],
)
def test_what_cannot_be_read_is_explained(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize("gap", ["\t", " ", ",", "\t\t"])
def test_liwc(tmp_path, gap):
    text = "%|\n01|affect (Affect)\n|2|posemo (Positive Emotions)\nother (Other)\n%\n"
    file = read(tmp_path, (text + "Happ*|1|02\nkind of|1\n:)|2\n\nodd|1|9\nbare\n").replace("|", gap))
    expected = {"happ*": ["affect", "posemo"], "kind of": ["affect"], ":)": ["posemo"], "odd": ["affect"]}
    assert by_word(file) == expected
    assert file.names == {"affect": "Affect", "posemo": "Positive Emotions"}
    assert sorted(file.skipped.lines.values()) == [[10], [11]]


def test_chinese_liwc_in_its_own_script_and_encoding(tmp_path):
    text = "%\n1\tposemo(正向情緒詞)\n%\n高興*\t1\n快樂\t1\n"
    assert by_word(read(tmp_path, text, "zh", "utf-16")) == {"高兴*": ["posemo"], "快乐": ["posemo"]}


@pytest.mark.parametrize("header", ["lemma\tpos\tsemantic_tags\n", "word\tpos\ttags\n", ""])
def test_usas(tmp_path, header):
    rows = read(tmp_path, header + "act\tNN1\tK4 A1.1.1/G1.2 A5.4-\nact\tVERB\tS8+\nAct\tpnoun\tZ3c\n").rows
    assert rows["label"].tolist() == ["K4", "A1.1.1/G1.2", "A5.4-", "S8+", "Z3c"]
    assert rows["pos"].tolist() == ["noun", "noun", "noun", "verb", "name"]


def test_usas_templates(tmp_path):
    text = "mwe_template\tsemantic_tags\nturn*_VERB {PRON/Np} on_ADV\tA1 W2\n*_NOUN cake*_NOUN\tF1\n"
    file = read(tmp_path, text)
    assert by_word(file) == {"turn* on": ["A1", "W2"]}
    assert list(file.skipped.lines.values()) == [[3]]

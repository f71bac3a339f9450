"""Text as it is copied from a PDF, or typed on another keyboard."""

import json
import unicodedata
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexkit
import tiny_text
from lexkit.text import Analyzer

WORDS = {
    "en": {
        "noun": "committee carpenter car window dow hospital garden lion officer flask coffee dog cafe law "
        "mother-in-law inlaw c* m",
        "verb": "commit fill recover re-cover",
        "adj": "well-known well known friendly first",
    },
    "zh": {"名": "学生 学生会 会 大学 手机 图书 图书馆 馆 人民 西瓜 青年 汽车 门口", "动": "使用"},
    "ja": {"noun": "学生 りんご 図書館 新聞 戸棚 ガス 葛", "verb": "食べる"},
}
CASES = json.loads((Path(__file__).parents[2] / "cases" / "texts.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def datasets(tmp_path_factory):
    def written(code):
        pos = [(word, tag) for tag, words in WORDS[code].items() for word in words.split()]
        draft = tiny_text.draft(code, dict(pos), pos=tiny_text.labels(pos))
        return lexkit.write_dataset(draft, tmp_path_factory.mktemp(code) / "data")

    return {code: written(code) for code in WORDS}


@pytest.fixture(scope="module")
def tokens_of(datasets):
    analyzers = {code: Analyzer(dataset) for code, dataset in datasets.items()}
    return lambda code, text: pd.concat(analyzers[code].analyze(text), ignore_index=True)


@pytest.mark.parametrize(
    "case", [own for own in CASES if own["language"] in WORDS], ids=lambda own: own["kind"]
)
def test_reported_cases(tokens_of, case):
    tokens = tokens_of(case["language"], case["text"]).set_index("start")
    for expected in case["tokens"]:
        token = tokens.loc[expected["start"]]
        assert (token["text"], token["end"]) == (expected["text"], expected["end"])
        assert token["lemma"] in expected["lemma"]


@pytest.mark.parametrize(
    ("code", "text", "lemmas"),
    [
        ("en", "ﬁrﬆ ﬁrﬅ baﬄe", "first first baffle"),
        ("en", "win-\r\ndow win- \n  dow win\xad\ndow win‐\ndow WIN-\n\fDOW", "window " * 5),
        ("en", "well-\nknown mother-in-\nlaw dog-\nfriendly", "well-known mother-in-law dog - friendly"),
        ("en", "be-\ncause Zor-\nkin, oﬃ-\ncers", "because zorkin , officer"),
        ("en", "win-\n\ndow, car -\ndog, 19-\n20", "win - dow , car - dog , 19 - 20"),
        ("en", "li\xadon li\u200bon li\u200con li\u200eon li\u034fon car\u200bdog", "lion " * 5 + "car dog"),
        ("en", "👩\u200d🔬 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3", "👩\u200d🔬 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3"),
        ("en", "lions¹² dog† car* ³lion garden4", "lion ¹² dog † car * ³ lion garden 4"),
        ("en", "m² km³ H₂O mp3", "m² km³ h₂o mp3"),
        ("en", "cafe\u0301s", "cafe"),
        ("en", "donʼt don′t don‘t don \u0301t dog´s `dog`", "do not " * 4 + "dog 's ` dog `"),
        ("zh", "⼈⺠，⻄⽠，⻘年，汽⻋，⻔⼝，汽⾞", "人民 ， 西瓜 ， 青年 ， 汽车 ， 门口 ， 汽车"),
        ("zh", "学生使用图书 \r\n馆。", "学生 使用 图书馆 。"),
        ("zh", "学生使用图书\n\n馆。", "学生 使用 图书 馆 。"),
        ("zh", "学生\n会\n图书\n馆\n", "学生 会 图书 馆"),
        ("ja", "⼾棚のｶﾞｽとカ゛スと葛\U000e0100", "戸棚 の ガス と ガス と 葛"),
    ],
)
def test_each_kind(tokens_of, code, text, lemmas):
    assert tokens_of(code, text)["lemma"].tolist() == lemmas.split()


@pytest.mark.parametrize(
    ("code", "typed", "word"),
    [
        *(
            ("en", typed, "officer")
            for typed in ["oﬃcer", "offi-\ncer", "offi\u2060cer", "officer²", "officer*"]
        ),
        ("en", "well-\nknown†", "well-known"),
        ("en", "c*", "c*"),
        ("zh", "⼈⺠", "人民"),
        ("zh", "图书\n馆①", "图书馆"),
        ("ja", unicodedata.normalize("NFD", "りんご"), "りんご"),
    ],
)
def test_show_and_word_lists(cli, datasets, code, typed, word):
    assert f'"word": "{word}"' in cli("show", datasets[code].path, typed, "--json").stdout
    (row,) = lexkit.annotate(datasets[code], [typed]).itertuples()
    assert (row.word, row.matched_word, row.matched_by) == (typed, word, "word")


PIECES = [*"ﬃ-\n\r \xad\u200b\u200d\u0301\u3099´`²*⺠か👩.ｶﾞ\ufe70", "win", "dow", "don", "t", "图书", "馆"]


@settings(max_examples=100)
@given(st.sampled_from(list(WORDS)), st.lists(st.sampled_from(PIECES), min_size=4).map("".join))
def test_tokens_are_ordered_spans_of_the_original(tokens_of, code, text):
    tokens = tokens_of(code, text)
    spans = tokens[["start", "end"]].to_numpy()
    assert [text[start:end] for start, end in spans] == tokens["text"].tolist()
    assert spans.ravel().tolist() == sorted(spans.ravel()) and (spans[:, 0] < spans[:, 1]).all()
    assert sum(map(str.isalpha, "".join(tokens["text"]))) == sum(map(str.isalpha, text))

"""The Chinese readers. The dictionary entries here are model-written."""

import re
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wordfreq import tokenize, top_n_list, zipf_frequency

from lexkit import Language
from lexkit.cleaning._cedict import meaning
from lexkit.files import read_text
from lexkit.sources import fetch
from lexkit_recipes.readers._cilin import categories_of, read_cilin
from lexkit_recipes.readers._frequencies import read_frequencies
from lexkit_recipes.readers._hownet import read_word_sememes
from lexkit_recipes.readers._moedict import clean

NOISE = [
    "唐．某人〈某詩〉：「山高水長。路遠。」",
    "《某書．卷一》：「甲曰：『好。』乙笑。」",
    "語本《某書．卷二》：「天高。」",
    "如：「這裡很好。」",
    "如：「甲」、「乙」。",
    "也作「甲」、「乙」（陸⃝今不用）。",
    "∥臺⃝即「甲」。",
    "參見【甲】。",
    "參\ufa0a「甲」條。",
    "(一)之又音。",
    "舊音ㄈㄚˋ ㄩˇ fà yǔ。",
    "（094920027）",
]


@given(st.sampled_from(["", "〈書〉", "陸⃝", "(1)", "（諺語）"]), st.lists(st.sampled_from(NOISE), max_size=4))
def test_only_the_defining_sentences_are_left(label, noise):
    assert clean(f"{label}寬廣。{''.join(noise)}比喻度量大。", "詞").text == "寬廣。比喻度量大。"


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("《某書‧卷一》記載：有人守著樹。等不到兔子。後用以比喻死守經驗。", "後用以比喻死守經驗。"),
        ("指三十歲（語出《某書‧卷一》）。", "指三十歲。"),
        ("指做媒。有人為之作合（清‧某人《某書‧卷二》）。", "指做媒。"),
        ("姓。如漢代有某人。", "姓。"),
        ("五戶人家，稱為「詞」。", "五戶人家。"),
        ("面積為x<sup>2</sup>。<table><tr><td>表</td></tr></table>", "面積為x2。"),
        ("明亮（與「暗」相對）。", "明亮（與「暗」相對）。"),
        ("《詩經．曹風》的篇名。共三章。", "《詩經．曹風》的篇名。共三章。"),
        ("字的讀音。", "字的讀音。"),
    ],
)
def test_cleaning(raw, text):
    assert clean(raw, "詞").text == text


@pytest.mark.parametrize(
    "raw",
    [
        "參見「甲」條。",
        "參見【甲】。",
        "同「甲」。",
        "「甲」的異體字。",
        "鳥名。見「甲」。",
        "朝代名：參見「甲」條。",
    ],
)
def test_a_bare_cross_reference_names_its_target(raw):
    assert clean(raw, "詞") == ("", None, "甲")


@pytest.mark.parametrize(
    ("gloss", "kept"),
    [
        ("CL:個|个[ge4],位[wei4]", ""),
        ("(Tw) (coll.) variant of 夠|够[gou4]", ""),
        ("see also 甲[jia3] and 乙[yi3]", ""),
        ("Taiwan pr. [fa3]", ""),
        ("used in 葡萄[pu2 tao5]", ""),
        ("world (CL:個|个[ge4])", "world"),
        ("erhua variant of 花[hua1], flower", "flower"),
        ("a bank (abbr. for 銀行|银行[yin2 hang2])", "a bank"),
        ("a county in Yibin 宜賓|宜宾[Yi2 bin1], Sichuan", "a county in Yibin 宜宾, Sichuan"),
        ("used in cooking", "used in cooking"),
    ],
)
def test_a_translation_is_a_meaning(gloss, kept):
    assert meaning(gloss) == kept


def test_a_frequency_is_the_words_own_and_an_estimate_is_low():
    words = ["的", "银河", "全球变暖", "的的"]
    assert read_frequencies(words, "zh").sort_values("zipf", ascending=False)["word"].tolist() == words
    assert read_frequencies(["的的"], "zh")["zipf"].between(0, 1, inclusive="neither").all()
    assert read_frequencies(["hello"], "tlh")["zipf"].tolist() == [0]


def test_a_listed_word_has_wordfreqs_value():
    words = [*top_n_list("en", 100_000, ascii_only=True)[::500], "1990s", "o'clock", "e.g."]
    words = [word for word in words if len(tokenize(word, "en")) == 1]
    expected = [zipf_frequency(word, "en") for word in words]
    assert read_frequencies(words, "en")["zipf"].tolist() == pytest.approx(expected, abs=0.001)


def assert_whole_cilin(text):
    rows = categories_of(read_cilin(text, "cilin"))
    assert rows.groupby("level")["label"].nunique().tolist() == [12, 95, 1425, 4223]
    # No line is lost, though some codes occur twice.
    found = set(zip(rows["word"].tolist(), rows["label"].tolist(), strict=True))
    lines = re.findall(r"(?m)^(\w{5})\d\d[=#@]\s*(.*)", text)
    assert len(lines) >= 17_800
    firsts = [
        (Language.of("zh").normalize_word(normalize("NFKC", words)).split()[0], code) for code, words in lines
    ]
    assert [line for line in firsts if line not in found] == []


@pytest.mark.mirror
def test_the_pinned_cilin(mirror, monkeypatch):
    monkeypatch.setenv("LEXKIT_MIRROR", str(mirror))
    assert_whole_cilin(read_text(fetch("cilin") / "cilin.txt", Language.of("zh")))


@pytest.mark.mirror
@pytest.mark.parametrize("name", ["original-gb18030.txt", "utf8.txt", "with-category-names.txt"])
def test_copies_of_cilin(mirror, name):
    if not (file := mirror.parent / "samples" / "cilin" / name).exists():
        pytest.skip("there are no sample copies of Cilin")
    assert_whole_cilin(read_text(file, Language.of("zh")))


@pytest.mark.mirror
def test_the_blank_first_word_of_hownet_zh_shifts_no_record(mirror, monkeypatch):
    monkeypatch.setenv("LEXKIT_MIRROR", str(mirror))
    rows = read_word_sememes(fetch("hownet-zh"), ["route|道路"])
    assert "route|道路" in rows["label"][rows["word"] == "公路"].tolist()

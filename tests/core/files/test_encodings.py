"""Text in each encoding that its language is saved in."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexkit import InputError, Language
from lexkit.files import read_text

TEXTS = [
    ("en", "cp1252", "The café wasn’t open, so we left.\r\n"),
    ("en", "cp1252", "We saw a rose in the garden.\n"),
    ("fr", "cp1252", "L’été, nous allons à la mer.\n"),
    ("zh", "gb18030", "下雨天用来遮雨的东西，我们叫它雨伞。\r\n"),
    ("zh", "cp950", "下雨天用來遮雨的東西，我們叫它雨傘。\r\n"),
    ("ja", "cp932", "雨の日には傘をさして学校へ行きます。\r\n"),
    ("ru", "cp1251", "Мы видели розу в саду.\n"),
]


def decoded(content, code, **options):
    return read_text(io.BytesIO(content), Language.of(code), **options)


@pytest.mark.parametrize("lines", [1, 1000])
@pytest.mark.parametrize(("code", "legacy", "line"), TEXTS)
def test_each_usual_encoding_is_detected(code, legacy, line, lines):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", legacy):
        assert decoded((line * lines).encode(encoding), code) == line * lines, encoding


@pytest.mark.parametrize(("code", "legacy", "line"), [text for text in TEXTS if not text[2].isascii()])
def test_utf8_with_a_damaged_end_is_refused(code, legacy, line):
    for damage in ("é".encode()[:1], line.encode(legacy)):
        with pytest.raises(InputError, match=r"line 6: the byte 0x.. is not UTF-8"):
            decoded((line * 5).encode() + damage, code)


PIECES = ["road", "雨伞", "café", "ˈkæjæk", "±5°", "≤≥", "😀", "—", "|---|", " ", "\n"]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["en", "zh", "ja", "ru"]))
def test_utf8_is_never_misread(text, code):
    assert decoded(text.encode(), code) == text


@given(
    st.lists(st.sampled_from(["朋友", "电脑", "狗", "道路", "cat"]), min_size=1, max_size=4),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["gb18030", "utf-16-le", "utf-16-be"]),
)
def test_a_short_chinese_list(words, line_end, encoding):
    text = "".join(word + line_end for word in words)
    assert decoded(text.encode(encoding), "zh") == text


def test_a_guess_is_announced(caplog):
    caplog.set_level("INFO")
    decoded("We saw a rose.".encode("utf-16-le"), "en")
    assert "is read as utf-16-le" in caplog.text

"""The two Taiwanese dictionaries that Moedict publishes, converted to Simplified script."""

import html
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from lexkit import Language
from lexkit._background import in_background
from lexkit.dataset._columns import is_in
from lexkit.store._manifest import Json

_CHINESE = Language.of("zh")
_simplify = replace(_CHINESE, conversion="tw2s").normalize_text
_PLACEHOLDER = re.compile(r"[\ue000-\uf8ff\U000f0000-\U0010ffff□{⿰-⿻]")
_READING = re.compile(r"[(（].*?[)）]")
_tag = cache(_CHINESE.tag)
_HEADING_LENGTH = 8
_COLUMNS = ["headword", "word", "definition", "pos", "see", "usage"]

# The patterns that find a sense's defining text are in Traditional script.
_QUOTED = "(?:「[^」]*」|【[^】]*】)"
_NAMES = f"{_QUOTED}(?:[、，或及和與]?{_QUOTED})*"
_NUMBER = r"[(（](?:\d\d?|[一二三四五六七八九十])[)）]"

_MARKUP = re.compile(
    r"(?s)<table.*|</?(?:br|sup|sub|span|font|[abipu]|div|img|t[dr])\b[^<>]*>|[\ufeff\n\r\t\u3000∥‖☰-☷]"
    # Regions, registers and the kinds of saying.
    r"|.\u20dd|〈[書口諺歇方文古俚]〉|[（(](?:諺語|歇後語|俗語|俚語)[）)]"
    r"|（\d{9}\w*）"  # another entry's serial number
    # Asides that hold a sound, a foreign term, a note on use or a reference.
    r"|（[^（）]*(?:[ㄅ-ㄩ]|今均?不用|參見)[^（）]*）|（[英法德俄日義拉梵][ A-Za-z][^（）]*）"
    rf"|（(?:[也又亦]作|[同通見]){_NAMES}）|（(?:[語典][本出]|見)[^（）]*）"
)
_ITEM = re.compile(rf"(?:^|(?<=[。：；」]))\s*(?:{_NUMBER}|[①-⑳⑴-⒇]|\d\.(?!\d))(?!之)")
# A quotation holds its own full stop, so the next sentence follows its closing bracket directly.
_QUOTATION_END = re.compile(r"(：「[^」]*」(?!「)|[。！？]』?」)(?![。，、；）」的等之])")
_SENTENCE = re.compile(r"(?:「[^」]*」|（[^）]*）|《[^》]*》|〈[^〉]*〉|[^。])+")

_POS = re.compile(r"(名|動|形容|數|量|代|副|介|連|助|感?[嘆歎]|擬聲|狀聲)詞[。：]")
_POS_NAMES = {"形容": "形", "感嘆": "嘆", "感歎": "嘆", "狀聲": "擬聲"}
_POINTER = re.compile(
    rf"(?:^|[，；：])(?:(?:[義音]?同|[古今]?通|即|[詳參另互]?見|參閱)({_NAMES})(?:[等各諸]?[條字])?"
    rf"|({_NAMES})的(?:異體|簡化|俗|古|本|訛)字)(?=$|[，；])"
)
# From one of these to the end of the sentence, nothing defines the word.
_TAIL = re.compile(
    r"(?:^|[，；])\s*(?:"
    r"(?:[語典]或?[本出見]|事見|出自《|見《|參見|詳見|參閱).*"
    r"|[例譬比又]?如(?:[：:「]|.*「[^」]{6}).*|或?讀[為作音]「?[ㄅ-ㄩ].*"
    r"|(?:[也又亦或今古舊俗簡通故]|一般|文獻異文)[^，；「]{0,2}?[作稱譯名叫][為作做]?[：:]?「.*"
    r")"
)
_NOT_DEFINING = re.compile(
    # Quotations and their sources.
    r"[：:]\s*[「『]|[。！？]』?」|[》〉]「|^[^，]{0,12}[．‧][^，]*[》〉](?!的?篇名)[^，]{0,4}$|文獻異文"
    r"|[》〉]中?(?:記?載|[曰云])[：，]|（[^（）]*[．‧][^（）]*[》〉]）$"
    r"|[)）」.][之的][又讀語]音$|^[ㄅ-ㄩ丨][^\u4e29-\u9fff]*$"  # notes on pronunciation
    r"|^.{0,4}[讀音].{0,4}[ㄅ-ㄩ][^\u4e00-\u9fff]*[a-zà-ǜ]$"
    r"|[\ue000-\uf8ff\U000f0000-\U0010ffff□]|\{\["  # placeholders for characters that Unicode lacks
)
_MEANING = re.compile(r"(?:[後今].{0,20}?|用[以來])?(?:比喻|形容)|[後今].{0,20}?[指喻稱表]|[借泛意]?指")
_STORY = re.compile(r"(?:^|[，；])(?:典[出本]|事?見(?:於)?[^，「]{0,10}[《〈])|[》〉]中?記?載[：，]")
_STUB = re.compile(r".{1,4}名。")
# Most text has none of the characters that a pattern needs, and these tell so several times as fast.
_MAY_HAVE_ITEM = re.compile(r"[(（①-⑳⑴-⒇.]")
_MAY_HAVE_TAIL = re.compile(r"[語典見閱《如讀「]")
_MAY_NOT_DEFINE = re.compile(r"[「『」》〉獻音ㄅ-ㄩ丨\ue000-\uf8ff\U000f0000-\U0010ffff□{]")

_OPENING_MARKS = re.compile(
    r"(?:〈.〉|.\u20dd|[（(][^（）()]{1,3}[）)]|.{0,4}方言[。，]|[吳粵]語。|罵人的話|\s)+"
)
_USAGES = {
    "literary": "〈書〉|〈文〉",
    "colloquial": "〈口〉|[（(]俗語",
    "dialect": "〈方〉|方言[。，]|[吳粵]語。",
    "archaic": "〈古〉",
    "slang": "〈俚〉|[（(]俚語",
    "proverb": "〈諺〉|[（(]諺語",
    "xiehouyu": "〈歇〉|[（(]歇後語",
    "offensive": "罵人的話",
    "Mainland": "陸\u20dd",
    "Taiwan": "臺\u20dd",
}


class Sense(NamedTuple):
    text: str
    pos: str | None
    see: str | None


def read_moedict(folder: Path) -> pd.DataFrame:
    """Return headword (as printed), word, definition, pos, see (a headword) and usage for each sense."""
    files = sorted(folder.glob("*.txt"))
    half = len(files) // 2
    with in_background(_read_files, files[half:]) as rest:
        rows = _read_files(files[:half]) + rest()
    return pd.DataFrame(rows, columns=_COLUMNS, dtype="str")


def resolve(senses: pd.DataFrame) -> pd.DataFrame:
    """Return the definitions. A word that has only cross-references gets those of the words it `copies`."""
    own = senses.dropna(subset="definition").drop(columns="see")
    # Beside a word's own senses, a reference mostly points to a compound that merely holds the word.
    pointers = senses.loc[~is_in(senses["word"], own["word"]), ["word", "see"]].dropna()
    copies = pointers.merge(own.rename(columns={"word": "copies"}), left_on="see", right_on="headword")
    return pd.concat([own, copies], ignore_index=True)[
        ["word", "definition", "pos", "usage", "source", "copies"]
    ]


def _read_files(files: Sequence[Path]) -> list[tuple[str | None, ...]]:
    rows: list[tuple[str | None, ...]] = []
    for file in files:
        # A backtick and a tilde wrap each word that the website links.
        entries = json.loads(file.read_bytes().replace(b"`", b"").replace(b"~", b""))
        for entry in entries.values():
            headword = _READING.sub("", entry["t"]).strip()
            if not headword or _PLACEHOLDER.search(headword):
                continue
            for reading in entry.get("h", ()):
                word = _spell(headword, reading.get("p", ""))
                rows += [
                    (headword, word, _simplify(text) or None, _tag(pos) if pos else None, see, usage)
                    for (text, pos, see), usage in dict.fromkeys(_senses(reading, headword))
                ]
    return rows


def _senses(reading: Json, headword: str) -> Iterator[tuple[Sense, str | None]]:
    heading, before = None, ""
    for raw in reading.get("d", ()):
        text = raw.get("f", "").strip()
        sense = clean(text, headword)
        is_example, before = before.endswith("例如："), text  # "For example:" ended the last sense.
        # A heading such as 介詞： stands for the numbered senses that follow it.
        if text.endswith("：") and len(sense.text) <= _HEADING_LENGTH:
            heading = sense.pos
            continue
        if is_example:
            continue
        if not text.startswith("("):
            heading = None
        yield Sense(sense.text, sense.pos or heading or raw.get("type"), sense.see), usage_of(text)


def _spell(headword: str, pinyin: str) -> str:
    """Return the spelling that a look-up will not change again: one pass may leave a convertible phrase."""
    word = "著".join(map(_simplify, headword.split("著"))) if "zhù" in pinyin else _simplify(headword)
    while (again := _CHINESE.normalize_word(word)) != word:
        word = again
    return word


def clean(raw: str, headword: str) -> Sense:
    """Return the defining text, any part of speech that opens it, and the entry that it refers to.

    >>> clean("〈書〉量詞。計算車輛。如：「千乘之國。」也作「椉」。", "乘")
    Sense(text='計算車輛。', pos='量', see=None)
    >>> clean("植物名。參見「荇菜」條。", "荇")
    Sense(text='', pos=None, see='荇菜')
    """
    raw = unicodedata.normalize("NFC", raw)  # Some entries are typed in compatibility ideographs.
    text = html.unescape(_MARKUP.sub("", raw))
    text = (_ITEM.sub("", text) if _MAY_HAVE_ITEM.search(text) else text).strip()
    pos = see = None
    if tag := _POS.match(text):
        pos, text = _POS_NAMES.get(tag[1], tag[1]), text[tag.end() :]
    kept: list[str] = []
    if "」" in text:
        text = _QUOTATION_END.sub(lambda end: f"{end[1]}。", text)
    for sentence in _without_story(_SENTENCE.findall(text)):
        if ("「" in sentence or "【" in sentence) and (pointer := _POINTER.search(sentence)):
            see = see or re.split("[」】]", pointer[1] or pointer[2])[0][1:]
            sentence = _POINTER.sub("", sentence)
        if _MAY_HAVE_TAIL.search(sentence):
            sentence = _TAIL.sub("", sentence)
        sentence = _without_own_name(sentence, headword).strip(" ，；：、")
        names_a_bearer = kept[-1:] in (["姓"], ["複姓"]) and sentence.startswith("如")
        is_aside = _MAY_NOT_DEFINE.search(sentence) and _NOT_DEFINING.search(sentence)
        if not is_aside and not names_a_bearer and any(map(str.isalpha, sentence)):
            kept.append(sentence)
    text = "".join(s if s[-1] in "！？" else f"{s}。" for s in kept)
    return Sense("" if see and _STUB.fullmatch(text) else text, pos, see)


def usage_of(raw: str) -> str | None:
    """Return the register and the region that open a sense, by their English names.

    >>> usage_of("臺\u20dd〈口〉機車。"), usage_of("方言的一種。")
    ('colloquial; Taiwan', None)
    """
    if not (marks := _OPENING_MARKS.match(raw)):
        return None
    return "; ".join(name for name, pattern in _USAGES.items() if re.search(pattern, marks[0])) or None


def _without_story(sentences: list[str]) -> list[str]:
    """An idiom's entry may tell a story with its source, and only then give the meaning."""
    for index, sentence in enumerate(sentences[1:], 1):
        if _MEANING.match(sentence) and any(map(_STORY.search, sentences[:index])):
            return sentences[index:]
    return sentences


def _without_own_name(sentence: str, headword: str) -> str:
    """Drop a closing "is called <headword>", which would give the answer away."""
    head = sentence.removesuffix(f"「{headword}」")
    if head == sentence:
        return sentence
    shorter, found = re.subn(
        "(?:[故即則便就皆均都亦也俗統通合簡總泛]|所以|因此|因而)?(?:稱之?為|稱作|叫做)$", "", head
    )
    return shorter if found else sentence

"""Chinese dictionaries in plain text: CC-CEDICT, and entries that start with a word in brackets."""

import re
from collections.abc import Iterator

from lexkit._errors import InputError
from lexkit.files._columns import ENTRY_COLUMNS, Row, Wanted
from lexkit.files._file import File
from lexkit.files._formats._tables import lines

_CEDICT_ENTRY = re.compile(
    r"(?m)^ *+([^\s#]\S*+) ++(\S++) ++\[++([^\]\n]*+)\]++ *+(?:\{[^}\n]*+\} *+)?/(.*)/"
)
_CEDICT_COLUMNS = ("word", "traditional", "pinyin", "definition")

_TAG = "名|[动動]|形|[数數]|量|代|副|介|[连連]|助|[叹嘆]|拟声|擬聲"
_ENTRY = re.compile(r"[\s*\ufeff]*【([^【】]+)】")
_LATIN = r"a-zA-Z\u00c0-\u024f\u0251\u0261\u0300-\u036f"
# A homograph's number, and then the reading: syllables with tone digits, or a run that has a tone mark or
# ends in a space. So the start of "DNA的中文名" stays.
_RUN = rf"[{_LATIN}\s'’·•∥/，,-]"
_PINYIN = re.compile(
    rf"(?:[\d¹²³⁴]\s*+(?=[(（\[]?[{_LATIN}]))?[(（\[]?"
    rf"(?:(?:[a-zü]++[1-5]\s*+)++|(?={_RUN}*?[\u00c0-\u036f]){_RUN}++|(?:[a-z]++(?![\u4e00-\u9fff\d])\s*+)++)[)）\]]?"
)
# An entry may go on in fields. Their names are words too, so they count only after an entry's bare reading.
_MEANING = re.compile(rf"[解释釋义義]{{2}}|{_TAG}")
_OTHER_FIELD = re.compile("拼音|注音|出[处處]|示例|例句|用法|[语語]法|[近反同][义義][词詞]|英文|故事|典故")
_NUMBER = re.compile(r"[①-⑳⑴-⒇⒈-⒛❶-❿⓫-⓴➀-➓㈠-㈩]|(?:^|(?<=[\s。]))(?:\d\d?[.．、](?!\d)|[(（]\d\d?[)）])")
_MARK = re.compile(
    rf"\s*+(?:[\[〈<(（［〔【]({_TAG})[词詞]?[\]〉>)）］〕】]|({_TAG})(?:[词詞]。|\s+|$)|[〈<][^〈〉<>]{{1,3}}[〉>]|[(（]～[儿的子][)）])"
)
_EXAMPLES = re.compile(r"[：:][^：:～~｜|丨]*+[～~｜|丨].*")
_POINTER = re.compile(r"(?:另?见|参看|同)\s*+(?:\d+页)?\s*+[〖【“‘「].*")


def is_cedict(file: File, wanted: Wanted) -> bool:
    first = re.search(r"(?m)^[^#\n].*", file.start)
    if file.start.startswith("# CC-CEDICT"):
        return bool(_CEDICT_ENTRY.search(file.start))
    return bool(first and _CEDICT_ENTRY.match(first[0]) and re.search("[\u3400-\u9fff] +\\[", file.start))


def cedict_rows(file: File, wanted: Wanted) -> Iterator[Row]:
    """Read lines such as `傳統 传统 [chuan2 tong3] /tradition/custom/`."""
    if wanted.language.code not in ("zh", "yue"):
        raise InputError(f"{file.path} is in CC-CEDICT's format, so its words are Chinese. Use it for zh.")
    # Dictionaries into German and French have this format too.
    language = "en" if "CC-CEDICT" in file.start else ""
    for number, line in enumerate(lines(file), 1):
        if entry := _CEDICT_ENTRY.match(line):
            traditional, word, pinyin, glosses = entry.groups()
            for gloss in glosses.split("/") if "definition" in wanted.required else [glosses]:
                yield Row(number, _CEDICT_COLUMNS, (word, traditional, pinyin, gloss), language=language)
        elif line.strip() and not line.startswith("#"):
            yield Row(number, problem="it is not like 傳統 传统 [chuan2 tong3] /tradition/")


def is_bracketed(file: File, wanted: Wanted) -> bool:
    """A table may have such brackets in its cells too, but it has a header."""
    lines = file.start.splitlines() if wanted.language.bracketed_entries and not wanted.numbered else []
    has_header = (wanted.places(re.split("[\t,;|]", line)) for line in lines[:50])
    return any(map(_ENTRY.match, lines)) and not any(has_header)


def bracketed_rows(file: File, wanted: Wanted) -> Iterator[Row]:
    """An entry starts with 【词】, and runs up to the next one or to a line that follows a full stop."""
    start, word, parts, fielded = 0, "", list[str](), False
    for number, line in enumerate(file.text(), 1):
        if not (line := line.strip(" \t\n\u3000\ufeff")):
            continue
        entry = _ENTRY.match(line)
        takes_fields = start and (fielded or (len(parts) == 1 and not _unread(parts[0])))
        if entry and takes_fields and _MEANING.fullmatch(entry[1]):
            fielded, tag = True, f"〈{entry[1]}〉" if re.fullmatch(_TAG, entry[1]) else ""
            parts.append(f"①{tag}{line[entry.end() :].lstrip('：: ')}")
        elif entry and takes_fields and _OTHER_FIELD.fullmatch(entry[1]):
            fielded = True
        elif entry:
            yield from _senses(start, word, "".join(parts))
            start, word, parts, fielded = number, entry[1], [line[entry.end() :].strip()], False
        elif start and (
            _NUMBER.match(line) or _MARK.match(line) or not parts[-1].endswith(("。", "！", "？"))
        ):
            parts.append(line if parts[-1][-1:] > "\u2e7f" else f" {line}")
        else:
            yield Row(number, problem="it is no part of an entry that starts with 【word】")
    yield from _senses(start, word, "".join(parts))


def _unread(text: str) -> str:
    """Return an entry's text without its reading."""
    return text[reading.end() :] if (reading := _PINYIN.match(text)) else text


def _senses(line: int, word: str, text: str) -> Iterator[Row]:
    """
    >>> [row.cells for row in _senses(1, "道路", "dàolù 〈名〉①供通行的地面：～宽阔。②[动]比喻途径。")]
    [('道路', '供通行的地面。', '名'), ('道路', '比喻途径。', '动')]
    """
    if not line:
        return
    word, tag, found = re.sub(r"[\d¹²³⁴]$", "", word) if word[:-1] > "\u2e7f" else word, "", False
    for sense in _NUMBER.split(_unread(text.strip())):
        start = 0
        while mark := _MARK.match(sense, start):
            tag, start = mark[1] or mark[2] or tag, mark.end()
        if sense := _EXAMPLES.sub("。", sense[start:]).strip():
            found = True
            problem = "its sense only points to another word" if _POINTER.fullmatch(sense) else None
            yield Row(line, ENTRY_COLUMNS, (word, sense, tag), problem)
    if not found:
        yield Row(line, problem="it has no text for definition")

"""Lists of words in text. What is no part of a word is decided by the file, since `catch 22` is a word."""

import re
from collections.abc import Iterator
from itertools import islice

from lexkit.files._columns import Row, Wanted, is_column_name
from lexkit.files._file import File
from lexkit.files._formats._tables import dialect, grid_rows, lines, unquoted
from lexkit.language._tags import english_tag

_SAMPLE_LINES = 2000
_HAN = "[\u3040-\u9fff]"
_COMMENT = re.compile(r"^\s*+(?:#|//|; |[-=*]{3,}+\s*+$).*|\s#\s.*")
_BULLET = re.compile(
    r"""(?x) ^(?: [-*+•·–] \s++ (?:\[[ x]\][ ])? | • | [①-⑳]
      | [(（]? \d++ (?:[)）、．]|\.(?!\d)) \s*+
      | [一二三四五六七八九十]++ 、 (?=[^、]++$)
    )"""
)
_RANK = re.compile(r"^\d++[\s,;]++(?=\D)")
_COUNT = re.compile(
    r"""(?x) (?<=[^\s,;:|=])
    (?: [ ]*+ [\t,;:|=] [\s,;]*+ \d[\d.,e+-]{0,30}+ (?:[\t,;][ ]?[\d.]++){0,9}+  # in cells of their own
      | \s++ \(? \d (?:[\d.e+-]|,\d{3}){0,30}+ \)?
    ) (?:[\s,;]++ [A-Za-z]{1,12} \.?)? $                                        # and a tag
    """
)
_MEANING = re.compile(r"(?<=\S)(?:[:：](?!\d)| [-–—] ).+")
_TAG = re.compile(
    r"(?<=\S)(?: \(?(?:n|v[ti]?|adj|adv|prep)\.\)?| \((?:n|v|noun|verb|ad[jv][a-z]*+)\)|/[A-Za-z]{1,8})$"
)
# A tag with no mark of its own, which only the count beside it sets apart from a word.
_BARE_TAG = re.compile(r"(?<=[^\s,;|])[\s,;|]++([^\s,;|]{1,15})$")
# The codes of any tag set, which their case or script sets apart from the word.
_TAG_CODE = re.compile(rf"(?:[a-zß-ÿ][\s,;|]++[A-Z]{{1,5}}[\d$]?|{_HAN}[\s,;|]++[A-Za-z]{{1,5}})$")
_CLAWS_CODE = re.compile(r"[\s,;|][a-z]{2}\d$")  # as in the British National Corpus: nn1, aj0
_ALSO_WORDS = {"in", "to", "part", "name", "number"}  # names of tags that often end a phrase
_READING = re.compile(rf"(?<={_HAN}) ?[ (（\[](?=.{{0,40}}?[à-ǜ])[A-Za-zà-ǜ' ]++[)）\]]?$")
_BOLD = re.compile(r"^\*\*|\*\*$")
_JIEBA = re.compile(
    rf"""(?x) (?<=\S) \s++
    (?: \d++ (?:\s++[a-z]{{1,4}})?                     # a count, and a tag
      | (?<={_HAN}\s) [a-z]{{1,4}} (?:\s++\d++)?       # a tag, and a count
      | [a-z]{{1,2}} \s++ \d++                         # the same after Latin letters, as in 卡拉OK
    ) $"""
)
_COUNT_AND_TAG = re.compile(r"\s(?:\d++\s++[a-z]{1,4}|[a-z]{1,4}\s++\d++)$")
_SEPARATOR = re.compile(rf"[、,，;；\t]|(?<={_HAN})\s(?=\s*+{_HAN})")
# More than this share of the lines must have a mark. jieba's counts and tags are optional.
_SHARES = {
    _BULLET: 0.5,
    _RANK: 0.9,
    _COUNT: 0.9,
    _BARE_TAG: 0.7,
    _JIEBA: 0.4,
    _MEANING: 0.9,
    _TAG: 0.7,
    _READING: 0.5,
    _BOLD: 0.5,
}


def is_word_list(file: File, wanted: Wanted) -> bool:
    is_bare = wanted.required == ("word",) and not (wanted.numbered or wanted.hints.delimiter)
    return is_bare and "\0" not in file.start and dialect(file, wanted)[2] == 1


def word_list_rows(file: File, wanted: Wanted) -> Iterator[Row]:
    sample = [text for _, text in islice(_texts(file), _SAMPLE_LINES)]
    may_have_header = len(sample) > 1 and is_column_name(sample[0].split()[0])
    body, marks = sample[may_have_header:], []
    is_claws = False

    def without(mark: re.Pattern[str], text: str) -> str:
        return text if mark is _BARE_TAG and not _ends_in_tag(text, is_claws) else mark.sub("", text)

    for mark, share in _SHARES.items():
        if mark is _JIEBA:
            can_tell = _share(_HAN, body) > 0.5
            share *= not _share(_COUNT_AND_TAG, body)  # one line with both is proof
        elif mark is _BARE_TAG:
            is_claws = _share(_CLAWS_CODE, body) > 0.4
            tagged = sum(_ends_in_tag(text, is_claws) for text in body)
            can_tell = (_COUNT in marks or _RANK in marks) and tagged > share * len(body)
        else:
            can_tell = mark is _BULLET or len(sample) > 1 or _share(r"\s\d{3}", body) > 0
        if can_tell and _share(mark, body) > share:
            marks.append(mark)
            body = [without(mark, text) for text in body]
    is_run_on = _is_run_on(body)
    if not is_run_on and any(_share(f'^[^"]*[{mark}]', body) > 0.5 for mark in "\t,;|，"):
        raise wanted.absent(re.split("[\t,;|，]", sample[0]))
    has_header = may_have_header and _COUNT in marks and not _COUNT.search(sample[0])

    def words(text: str) -> list[str]:
        for mark in marks:
            text = without(mark, text)
        return _SEPARATOR.split(text.rstrip("。")) if is_run_on else [text]

    texts = islice(_texts(file), has_header, None)
    grid = ((number, [unquoted(word.strip())]) for number, text in texts for word in words(text))
    return grid_rows(grid, wanted, split=False)


def _texts(file: File) -> Iterator[tuple[int, str]]:
    """Yield the filled lines, without comments and a spreadsheet's empty cells."""
    for number, line in enumerate(lines(file), 1):
        uncommented = _COMMENT.sub("", line) if unquoted(line) == line else line
        if text := uncommented.strip().strip(",;").strip():
            yield number, text


def _ends_in_tag(text: str, is_claws: bool) -> bool:
    """Every tag of CLAWS has three characters, though not all have a digit."""
    if not (last := _BARE_TAG.search(text)):
        return False
    is_name = last[1] not in _ALSO_WORDS and english_tag(last[1])
    return bool(is_name or _TAG_CODE.search(text) or (is_claws and len(last[1]) == 3))


def _share(pattern: str | re.Pattern[str], texts: list[str]) -> float:
    return sum(map(bool, map(re.compile(pattern).search, texts))) / max(len(texts), 1)


def _is_run_on(texts: list[str]) -> bool:
    """Whether a line holds several words. A table has equally many cells in each, and prose long ones."""
    parts = [_SEPARATOR.split(text) for text in texts]
    if any(len(part.split()) > 3 or part.endswith(".") for own in parts for part in own):
        return False
    widths = sorted(map(len, parts))
    is_ragged = len(set(widths)) > 1 and widths[len(widths) // 2] > 2 and not _share("\t", texts)
    is_spaced = _share(rf"^(?:{_HAN}++[ \u3000]++){{2,}}+{_HAN}++$", texts) > 0.5
    return len(texts) == 1 or is_ragged or is_spaced or _share("、", texts) > 0.3

"""Separating a cell into its senses and their parts of speech, and keeping what each says of its meaning."""

import re
from collections.abc import Iterator

from lexkit.cleaning import _cedict as cedict
from lexkit.cleaning._wiktionary import REQUEST, STUB, clean_definition

_SHORT = r"(?:v\.[ ]?[ti]|[nvasr]|v[tib]|adj|adv?|prep|conj|pron|int(?:erj)?|num|art|det|aux|abbr)"
_LONG = r"(?i:noun|verb|adjective|adverb|preposition|conjunction|pronoun|interjection|adj|adv)"
_CHINESE = "名|[动動]|形容?|[数數]|量|代|副|介|[连連]|助|[叹嘆]"
_POS = re.compile(
    rf"""(?x)
        (?:{_SHORT}\.(?![a-z]\.) | v\.[ti]\.)                                    # n., but not a.m.
        (?:[ ]?[&/,][ ]? (?!a[ ]){_SHORT}\b\.?)*+                                # vt. & vi.
      | (?:[nv]|noun|verb) [ ] (?=(?:an?|any|the|to)[ ])                         # noun a spoon
      | {_LONG} (?:[.:](?=[ ]) | [.:]?$ | [ ][-–—][ ] | [ ](?=1[.:)]))           # Noun: or Noun 1.
      | [(\[<] (?:{_SHORT}\. | [nv] | v[ti] | {_LONG}\.?) (?:,[ ]\w+)*+ [)\]>]   # (n.) or <n, masc>
      | (?:[nvar]|adj|adv)[ ] (?=\d*+:)                                          # WordNet's n 1:
      | [\[〈<(（［〔【] (?:{_CHINESE})[词詞]? [\]〉>)）］〕】]
      | (?:{_CHINESE})[词詞] (?:[。：:.]|$)
    """
)
_NEXT_POS = re.compile(
    rf"""(?x)
    (?: (?<=[;；。\u4e00-\u9fff]) | (?<=[a-z]{{3}}[.,][ ]) | (?<=;[ ])  # after the end of a sense
      | (?<=[^&/][ ]) (?=\w+\.[ ]?[^A-Z ])                              # or after a space, unlike Roe v. Wade
    ) (?={_SHORT}\.(?![a-z]\.))
    """
)
_NUMBER = re.compile(
    r"(?:^|(?<=[\s。；;]))(?:(\d\d?)(?:[.:](?!\d)|[．、)）])|[(（](\d\d?)[)）])|([①-⑳⑴-⒇❶-❿])"
    r"|(?:^|(?<=\s))\(?([a-h])\)(?= )"
)
_BULLET = re.compile(r"(?:[-*#•◆▪■]+|[b-h]\.|[:,.]|\[[CUTI](?:, ?[CUTI])?\])\s|•")
_BAR = re.compile(r"(?<=[^\W\d]{2}) (?:\|\|?|•) (?=\w\w|an? )|(?<=\.) (?:\|\|?|•) ")  # but not P(a | b)
# A noun phrase, and a line that can only go on with it.
_SEQUEL = re.compile(
    r"""(?x) (?i:an?|the) [ ] .* [a-z] \n
        (?: and|or|that|which|who|whose|for|with | of(?![ ]or[ ]) | \w+[ ]which
          | (?:made|\w+ed) [ ] (?:by|for|in|of|to|with)
        ) [ ]
      | .* (?: , | [ ](?:an?|the|and|or) ) \n [a-z]
    """
)
_IPA = "ˈˌːəɪʊæɑɒɔɛʌθðʃʒŋɜɐ\u00e0-\u01dc"
_READING = re.compile(
    rf"""(?x) \*?
    (?: / (?=[^/]*?[{_IPA}'·]) [^/]{{1,60}} /
      | \[ (?=[^\]]*?[{_IPA}']) [^\]]{{1,60}} \]
      | / [^/ ]{{0,30}} / (?=[ ,]|$)
    ) ,?"""
)
_PINYIN = re.compile(
    r"[(（\[]?(?=.{0,40}?[āēīōūǎěǐǒǔǖ-ǜ]|(?:.{0,20}?[à-ú]){2})([A-Za-zà-ǜ' ]++)[)）\]]?(?![,.;-])"
)
_SYLLABLE = re.compile("(?i)[aeiouà-ǜ]+")
# A date, a source, a stray mark, or a line of examples or of related words.
_NOTE = re.compile(
    r"""(?x) \W* | \(\d{4}-\d\d-\d\d\) | \[[^\[\]]*\]\.? | \(?https?://\S*
      | (?: (?:pl|sing|obs|n|v|adj) \.[ ,]*+ )++
      | (?i: e\.g\. | (?:examples?|ex|synonyms?|antonyms?|etymology|origin) [ ]?: ) .*
      | (?:例句?|[近反同]义词|相关词组) [:：] .*
    """
)
_PARAGRAPH = re.compile(r"\n\s*\n")
# As ECDICT and other tables write a line break. It is no such thing in `C:\new` or `\nu`.
_ESCAPED_BREAK = re.compile(r"(?:\\r)?(?<![A-Z]:)(?<![ '\"`])\\n|(?:\\r)?\\n(?=[a-z]{1,6}\. |\d)")

_WORDS = r"[^\s,;:.()]++(?: [^\s,;:.()]++){0,3}"
# A stub names a word and ends, or goes on to gloss it. "Contraction of the pupil" is a meaning.
_TARGET = re.compile(rf":? ?(?!(?:an?|the|one's|some|any) (?!\S++$)){_WORDS}(?:\.?$|[.:;,]? ?\(|[.:;,] )")
_DESCRIPTION = re.compile(r"(?:term|name) (?:for|of)|of address")  # as in "informal term for the nose"
_USAGE_LABELS = re.compile(r"(?:\([^()]*+\) )*+")
_FORMS = "[复複][数數](?:形式)?|过去式|过去分词|现在分词|过去式和过去分词|第三人称单数|[异異][体體]字"
_POINTER = re.compile(
    rf"""(?x)
        (?i: same[ ]as | see[ ]also:? | see[ ]under | see: | cf\.
           | (?:=|→|->) (?=[ ]?+[^\W\d]) (?![ ]?(?:an?|the)[ ])
           | (?:imp|p\.[ ]?pr?|pl|var|abbr)\. (?:[ &]*+[a-z]{{1,4}}\.){{0,6}} [ ]of
        ) [ ]? (?-x:{_WORDS}) \.?
      | (?i: (?:the[ ])? (?:plural|past(?:[ ]tense|[ ]participle)?|comparative|superlative) | inflection )
        [ ]of[ ] [\w'-]++ [.:]?
      | (?:另?[见見]|[参參][看见見]|同) \s*+ (?:\d+[页頁])? \s*+ [〖【“‘「"] [^〗】”’」"]++ . [条條]? 。?
      | .{{1,40}} 的 (?:{_FORMS}) [)） 。]*
    """
)
_SEE = re.compile(r"(?i:see|compare) (?:[A-Z][^,;:]{0,40}|[^\s,;:]++(?: [^\s,;:]++)?)")
_CHINESE_EXAMPLES = re.compile(r"[：:][^：:～~]*+[～~].*")
_QUOTED_EXAMPLES = re.compile(r'; ++"[^"]*+"(?: ?-[^;"]*+|[;,] ++"[^"]*+")*+;?$')


def senses_of(text: str, word: str) -> list[tuple[str, str]]:
    r"""Return the text and the mark of each sense. An article may repeat its word, and give its reading.

    >>> senses_of("Ladle /ˈleɪdl/\n\nn. 1. a deep\n  spoon 2. a vessel\nvt. to serve", "ladle")
    [('a deep spoon', 'n.'), ('a vessel', 'n.'), ('to serve', 'vt.')]
    """
    senses, pos = [], ""
    lines: list[str] = []
    for line in _lines(text):
        if lines and _SEQUEL.match(f"{lines[-1][-500:]}\n{line}") and not _POS.match(line):
            lines[-1] += f" {line}"
        else:
            lines.append(line)
    if lines and lines[0].lower().startswith(word):
        rest = lines[0][len(word) :].lstrip(" ,")
        is_spaced = len(rest) < len(lines[0]) - len(word) or word > "\u2e7f"
        if rest.startswith((": ", "- ", "– ", "— ")):
            lines[0] = rest[2:]
        elif (is_spaced and (_READING.match(rest) or _POS.match(rest))) or (not rest and lines[1:]):
            lines[0] = rest
    if lines and word > "\u2e7f" and (reading := _PINYIN.match(lines[0])):
        is_reading = len(_SYLLABLE.findall(reading[1])) <= len(word)
        lines[0] = lines[0][reading.end() * is_reading :].lstrip()
    is_lettered = any(line.startswith("b. ") for line in lines)
    for line in lines:
        line = line[reading.end() :].lstrip() if (reading := _READING.match(line)) else line
        line = line.removeprefix("a. ") if is_lettered else line
        for part in _NEXT_POS.split(line) if _POS.match(line) else [line]:
            part, pos = _unmarked(part, pos)
            for sense in _numbered(part):
                sense, pos = _unmarked(sense, pos)
                senses.append((sense.rstrip(";； ") if sense != text else sense, pos))
    return [sense for sense in senses if sense[0] == text or (sense[0] and not _NOTE.fullmatch(sense[0]))]


def _lines(text: str) -> Iterator[str]:
    """A line goes on the one before, unless it starts with a mark or that one ended a sentence."""
    if "\\n" in text:
        text = re.sub("\0(?= )", "\n", _ESCAPED_BREAK.sub("\0", text)).replace("\0", "\n\n")
    for paragraph in _PARAGRAPH.split(text):
        parts: list[str] = []
        for line in filter(str.strip, paragraph.split("\n")):
            is_marked = any(mark.match(line.strip()) for mark in (_POS, _NUMBER, _BULLET))
            is_over = parts and not line[0].isspace() and parts[-1].endswith((".", "。", "！", "？"))
            if parts and (is_marked or is_over or _READING.fullmatch(parts[-1])):
                yield "".join(parts)
                parts = []
            is_hyphenated = parts and re.search(r"\w-$", parts[-1][-2:])
            is_spaced = parts and min(parts[-1][-1], line.strip()[0]) < "\u2e80" and not is_hyphenated
            parts.append(" " * bool(is_spaced) + " ".join(line.split()))
        yield from ["".join(parts)] * bool(parts)


def _unmarked(text: str, pos: str) -> tuple[str, str]:
    text = text.strip()
    if mark := _POS.match(text):
        text, pos = text[mark.end() :].lstrip(), mark[0]
    return text[bullet.end() :].lstrip() if (bullet := _BULLET.match(text)) else text, pos


def _numbered(text: str) -> list[str]:
    """A number separates senses if one starts the text, and it is the next in turn."""
    if not _NUMBER.match(text):
        parts = _BAR.split(text)
        return [text] if any("|" in part for part in parts) else parts  # as a table has
    senses, start, due = [], 0, None
    for mark in _NUMBER.finditer(text):
        number = None if mark[3] else ord(mark[4]) if mark[4] else int(mark[1] or mark[2])
        if mark[3] or not start or number == due:
            senses.append(text[start : mark.start()])
            start, due = mark.end(), number and number + 1
    return [*senses[1:], text[start:]]


def meaning(sense: str, pos: str, language: str, translates_chinese: bool) -> str:
    """Return a sense without its examples, or "" if it only points to another word.

    >>> [meaning(text, "", "en", False) for text in ("Plural of ox.", "contraction of the eye", "see kayak")]
    ['', 'contraction of the eye', '']
    """
    sense = cedict.meaning(sense) if translates_chinese and len(sense) < 1000 else sense
    bare = sense[labels.end() :] if (labels := _USAGE_LABELS.match(sense)) else sense
    if _POINTER.fullmatch(bare) or (REQUEST.search(bare) and len(bare) < 200):
        return ""
    if bare.lower().startswith(("see ", "compare ")):  # a verb may well be defined so
        is_pointer = _SEE.fullmatch(bare) and (pos != "verb" or bare[bare.index(" ") + 1].isupper())
        return "" if is_pointer else sense
    stub = STUB.match(bare[:200])
    if stub and _TARGET.match(bare, stub.end()) and not _DESCRIPTION.search(bare, 0, stub.end() + 8):
        return clean_definition(bare[:1000]) or ""
    if language == "zh":
        return _CHINESE_EXAMPLES.sub("。", sense)
    return _QUOTED_EXAMPLES.sub("", sense) if '; "' in sense and len(sense) < 2000 else sense

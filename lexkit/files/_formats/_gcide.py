r"""The articles of GCIDE and of Webster's of 1913, which start like `Kayak \Kay"ak\, n. [Etymology]`.

Their index also lists inflections and words that are only mentioned, so the words come from the articles.
"""

import re
import unicodedata
from collections.abc import Iterator

import regex

GCIDE_HEADWORD = re.compile(r"\s*+([^\\\n]{1,100})\s\\[^\\]{1,200}\\")
_POS = {"n": "noun", "v": "verb", "a": "adj", "adj": "adj", "adv": "adv"}
_POS |= {name: name for name in ("prep", "pron", "conj", "interj")}
_GRAMMAR = "|".join(
    [*_POS, "t|i|p|pr|pl|sing|imp|vb|prop|pref|suff|fem|masc|m|f|pres|pers|obs|compar|superl"]
)
_BRACKETS = r"\[(?:[^\[\]]++|\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\])*+\]"
_PARENTHESES = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
# Between the headword and the first sense.
_HEADING = regex.compile(
    rf"""(?x)(?:
        [\s,;.:&]++ | etc\.
      | {_BRACKETS}                                          # the etymology, or inflections
      | (?!\([a-z]\)) {_PARENTHESES}                         # a reading or a field, but no sense's letter
      | (?P<pos>{_GRAMMAR}) (?: \. | (?=\s*+[\[(,&] | [ ]*+\n) )
      | (?:[Aa]lso|or)\b (?=[^\\]{{1,60}}\\)                 # before one more spelling
      | (?P<word>[^\\{{}}\[\](),]{{1,100}}+) (?<=\s) \\[^\\]*+\\
      | (?: (?:or|[A-Z][a-z]?\.) \s++ (?:pl\.\s++)? )?       # a plural, which may follow its language
        \{{[^{{}}]*+\}} (?=\s*+[.,;(\[] | \s++or\s+\{{ | [ ]*+\n)
    ){{0,200}}+"""
)
_BLOCK = re.compile(
    r"""(?x) \n[ ]*\n
      | \[[^\[\]\n]{0,40} (?:Webster|WordNet|PJC|Century) [^\[\]\n]*\] .*  # the source of a paragraph
      | \n (?=[ ]{1,9} (?:\d\d?\.|\([a-z]\)) \s)                           # before a sense's number
    """
)
_NOT_SENSE = re.compile(r"\s*(?:Note|Syn|Usage)\b[.:]|\s*--|\s*\S+ \\")
_NUMBER = re.compile(r"\s*(\d\d?\.\s|1\s(?=[a-z]{2}|a\s)|\([a-z]\)\s)")
# As in `{Ladle board}, or {Ladle float} (Mech.),`
_PHRASE = regex.compile(
    rf"""(?x)(?:
        (?:,?\s++or|,)? \s*+ \{{ (?P<word>[^{{}}]++) \}}
      | \s*+ (?:{_BRACKETS}|{_PARENTHESES})
    ){{1,50}}+ (?:,\setc\.)? [,.]?"""
)
_OPENING = re.compile(
    rf"""(?x)(?:
        [\s,;.:]++ | \([a-z]\) | (?:{_GRAMMAR}|etc|fig)\.
      | 1[ ](?=[a-z]{{2}}|a[ ])                                                # a number that is repeated
      | \([A-Z][^()]{{0,40}}\)                                                 # a field, such as (Naut.)
      | (?:Fig\.|Hence|Specifically|Specif\.|Esp\.|Also) (?:,[ ]\w+\.?)? \s?:  # a link to the sense before
    )*+"""
)
# The definition ends where one of these starts.
_TAIL = re.compile(
    r"""(?x) [;:,.][ ](?:--[ ])?as, | [;:][ ]as[ ]in\b                # examples
      | (?<=[.;:!?)\]])[ ]+ (?: " | --(?![ ]?[a-z(]) ) | \s--(?=[A-Z\d])  # a quotation or its author
      | \s--[ ] (?: \{ | (?:n|a|v|adv)\.[ ] )                         # derived words
      | (?<=[.;])[ ](?:--[ ])? \(? (?:See|Cf\.|Compare|Same[ ]as|Contrasted[ ]with|Opposite[ ]of|Syn:|Note:)\s
      | [;,][ ](?:--[ ])?see[ ]\{
    """
)
_ASIDE = re.compile(rf"\s*{_BRACKETS}|\s*\((?:[Ss]ee|[Cc]f\.) [^()]*+\)")
_NOT_SPELLING = re.compile(r'[*"`]|\s\([^()]*+\)')  # marks of stress, and "(any one)"
# A pointer, a lead to the senses that follow, a broken heading, or text whose characters were lost.
_NO_MEANING = re.compile(
    r"^(?:[Ss]ee|[Ss]ame as|Cf\.)\s|^(?:[a-z. &]*\. )?(?:of|fr\.|from|for) \{|^or\b|:$|\\|\?\w|[\s(-]\?"
)
_USAGES = {"Obs": "obsolete", "R.": "rare", "Colloq": "colloquial", "Prov": "dialect", "Scot": "Scottish"}
_USAGES |= {name: name.lower() for name in ("Archaic", "Slang", "Poetic", "Vulgar", "Informal")}
_USAGE = re.compile(rf"(?ai)[\[ ]({'|'.join(map(re.escape, _USAGES))})")
_ACCENTS = dict(
    zip("'`^\"~=,.*-", "\u0301\u0300\u0302\u0308\u0303\u0304\u0327\u0307\u030a\u0304", strict=True)
)
_SIGNS = {"aum": "ä", "imac": "ī", "eth": "ð", "thorn": "þ", "deg": "°", "min": "′", "sec": "″", "root": "√"}
_SIGNS |= {"pounds": "£", "sect": "§", "times": "×", "divby": "÷"}
_SIGNS |= {ligature: ligature for ligature in ("ae", "oe", "AE", "OE")}
_SIGN = re.compile(r"\[(?:(['`^\"~=,.*-])([A-Za-z]{1,2})|([A-Za-z]{1,2})\^|([A-Za-z]{2,7}))\]")


def gcide_senses(article: str) -> Iterator[tuple[str, str, str]]:
    """Yield word, definition and pos for each sense, and for each phrase that the article defines."""
    article = _SIGN.sub(_sign, article.strip())
    heading = _HEADING.match(article)
    words = heading.captures("word") or [article.partition("\\")[0]]
    pos = next((_POS[name] for name in heading.captures("pos") if name in _POS), "")
    pos = "adj" if heading.captures("pos")[:2] == ["p", "a"] else pos
    headword, is_defined = words[0], False
    is_due = True  # whether text with no number is a sense: elsewhere it is a quotation or goes on a note
    for block in _BLOCK.split(article[heading.end() :]):
        text, indent = " ".join(block.split()), len(block.lstrip("\n")) - len(block.lstrip())
        if not text:
            continue
        if _NOT_SENSE.match(text):
            is_due = False
            continue
        if number := _NUMBER.match(f"{text} "):
            text = text[number.end() :]
        elif not is_due and indent < 6 and text[0] == "{" and (phrase := _PHRASE.match(text)):
            words, pos, text = phrase.captures("word"), "", text[phrase.end() :]
        elif not is_due:
            continue
        is_due = False
        if definition := _definition(text):
            is_defined = True
            yield from ((_NOT_SPELLING.sub("", word), definition, pos) for word in words)
    if not is_defined:
        yield headword, "", pos


def _definition(text: str) -> str:
    """
    >>> _definition('(Law) To vouch for {bail}; as, to able him. [Obs.] "I will able them." --Shak.')
    '(obsolete) To vouch for bail.'
    """
    marks = _USAGE.findall(" ".join(re.findall(r"\[[^\[\]]{1,30}\]", text))) if "[" in text else []
    usage = ", ".join(dict.fromkeys(_USAGES[mark.title()] for mark in marks))
    text = _ASIDE.sub("", text)
    text = _TAIL.split(_OPENING.sub("", text, count=1), maxsplit=1)[0]
    if not (text := text.strip(" ;,-")) or _NO_MEANING.search(text):
        return ""
    text = text.replace("{", "").replace("}", "").replace("; -- ", "; ").replace(", -- ", ", ")
    return f"({usage}) " * bool(usage) + text + "." * (not text.endswith(tuple('.!?"')))


def _sign(code: re.Match[str]) -> str:
    """Other characters than ASCII are spelt in brackets, as in `caf['e]` and `[alpha]`."""
    accent, letters, short, name = code.groups()
    if not name:
        return short or unicodedata.normalize("NFC", letters + _ACCENTS[accent])
    case = "SMALL" if name.islower() else "CAPITAL"
    try:
        return _SIGNS.get(name) or unicodedata.lookup(f"GREEK {case} LETTER {name}")
    except KeyError:
        return code[0]

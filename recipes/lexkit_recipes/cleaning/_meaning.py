"""What a sense says of its meaning, by the rules for lexkit's own sources, where they suit any dictionary."""

import re

from lexkit_recipes.readers import _cedict as cedict
from lexkit_recipes.readers._wiktionary import REQUEST, STUB, clean_definition

_WORDS = r"[^\s,;:.()]++(?: [^\s,;:.()]++){0,3}"
# A stub names a word and ends, or goes on to gloss it. "Contraction of the pupil" is a meaning.
_TARGET = re.compile(rf":? ?(?!(?:an?|the|one's|some|any) (?!\S++$)){_WORDS}(?:\.?$|[.:;,]? ?\(|[.:;,] )")
_DESCRIPTION = re.compile(r"(?:term|name) (?:for|of)|of address")  # as in "informal term for the nose"
_LABELS = re.compile(r"(?:\([^()]*+\) )*+")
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


def meaning(sense: str, pos: str, language: str, translates_chinese: bool) -> str:
    """Return a sense without its examples, or "" if it only points to another word.

    >>> [meaning(text, "", "en", False) for text in ("Plural of ox.", "contraction of the eye", "see kayak")]
    ['', 'contraction of the eye', '']
    """
    sense = cedict.meaning(sense) if translates_chinese and len(sense) < 1000 else sense
    bare = sense[labels.end() :] if (labels := _LABELS.match(sense)) else sense
    if _POINTER.fullmatch(bare) or (REQUEST.search(bare) and len(bare) < 200):
        return ""
    if bare.lower().startswith(("see ", "compare ")):  # a verb may well be defined so
        return (
            "" if _SEE.fullmatch(bare) and (pos != "verb" or bare[bare.index(" ") + 1].isupper()) else sense
        )
    stub = STUB.match(bare[:200])
    if stub and _TARGET.match(bare, stub.end()) and not _DESCRIPTION.search(bare, 0, stub.end() + 8):
        return clean_definition(bare[:1000]) or ""
    if language == "zh":
        return _CHINESE_EXAMPLES.sub("。", sense)
    return _QUOTED_EXAMPLES.sub("", sense) if '; "' in sense and len(sense) < 2000 else sense

"""The conventions of CC-CEDICT's glosses: classifiers, readings and pointers to other words."""

import re

# Another entry is named by its characters or its reading. The quantifiers are possessive, or a failed match
# would try every way to divide a long name.
_OTHER_WORD = r"(?=[\w|]*?[^\x00-\u024f]|\w*\[)[^\s,;()\[]++(?: ?\[[^\]]*+\])?+"
_POINTER = (
    r"(?:(?:[\w.-]++ ){0,3}(?:(?:variant|contraction|equivalent)(?: of|:)|written(?: as)?|used (?:in|for))"
    r"|see(?: also)?|cf\.?|same as|(?:also )?abbr\.(?: (?:for|to|of))?|also(?: called)?)"
    rf" {_OTHER_WORD}(?:(?:,|,? or| and)? {_OTHER_WORD})*+"
)
_NOT_MEANING = re.compile(
    r"\([^()]*?(?:\bCL:|\bpr\. |\bvariant of )[^()]*\)|(?:^|[,;] ?)(?:CL:|(?:[\w.]++ ){0,3}pr\. ).*"
    rf"|\({_POINTER}\)|(?:^(?:\([^()]*\) )*|[,;] ){_POINTER}"
    r"|^(?:variant of|see also:) .*",
    re.IGNORECASE,
)
_MENTIONS_WORD = re.compile(r"[^\x00-\u024f]|\[")
_TRADITIONAL_AND_READING = re.compile(r"[^\x00-\u024f][^\s|(]*\||\[[^\]]*[1-5]\]")


def meaning(gloss: str) -> str:
    """Return a gloss without its classifiers, its readings and its pointers to other words.

    >>> meaning("abbr. for 北京大學|北京大学[Bei3 jing1 Da4 xue2], Peking University")
    'Peking University'
    >>> meaning("old variant of 好[hao3]"), meaning("see you later")
    ('', 'see you later')
    """
    if not _MENTIONS_WORD.search(gloss):
        return gloss
    text = _TRADITIONAL_AND_READING.sub("", _NOT_MEANING.sub("", gloss))
    return " ".join(text.split()).strip(" ,;:")

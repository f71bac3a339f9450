"""The usage labels that stand in WordNet's glosses, such as "(informal)"."""

import re

from lexkit.language import Language

_USAGE_LABEL = re.compile(
    r"\((?:(?:archaic|australian|british|chiefly|colloquial|dated|derogatory|dialect(?:al)?|ethnic slur"
    r"|figurative|(?:in)?formal(?:ly)?|literary|obsolete|offensive|often|old-fashioned|pejorative|plural"
    r"|poetic|rare|scottish|slang|sometimes|trademark|usage|used|usually|vulgar|and|or)\b[,; ]*)+\) ?",
    re.IGNORECASE,
)


def gloss_columns(gloss: str) -> dict[str, str]:
    """Return an English gloss, and its two parts: the definition, and the labels of its usage."""
    labels = (
        label for group in _USAGE_LABEL.findall(gloss) for label in Language.split_usage(group.strip("() "))
    )
    return {
        "gloss": gloss,
        "definition": " ".join(_USAGE_LABEL.sub("", gloss).split()),
        "usage": "; ".join(labels),
    }

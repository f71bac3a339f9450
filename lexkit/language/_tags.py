"""The names of parts of speech."""

import re

# Each of lexkit's tags, and what dictionaries, corpora and people call it.
_OTHER_NAMES = {
    "noun": "n nn name propn propernoun 名",
    "verb": "v vb vt vi 动 動",
    "adj": "a jj adjective 形 形容",
    "adv": "r rb ad adverb 副",
    "num": "numeral number 数 數",
    "classifier": "量",
    "pron": "pronoun 代",
    "prep": "preposition postposition 介",
    "conj": "conjunction 连 連",
    "particle": "助",
    "interj": "int intj interjection exclamation 叹 嘆 歎 感叹 感嘆 感歎",
    "onomatopoeia": "拟声 擬聲 擬 象声 狀聲",
    "det": "determiner article",
}
_TAGS = {name: tag for tag, names in _OTHER_NAMES.items() for name in (tag, *names.split())}


def english_tag(name: str) -> str | None:
    return _TAGS.get(re.sub(r"[\W词詞]", "", name.lower()))

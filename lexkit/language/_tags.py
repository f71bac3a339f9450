"""The names of parts of speech."""

import re

# Each of lexkit's tags, and what dictionaries, corpora and people call it.
_OTHER_NAMES = {
    "noun": "n nn name propn propernoun 名",
    "verb": "v vb vt vi transitiveverb intransitiveverb phrasalverb 动 動",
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
# The same for the dictionaries of other languages. `nm` stands for "n. m.", and `vtr` for "v. tr.".
_FOREIGN_NAMES = {
    "noun": """nom nm nf sm sf subst substantif substantiv substantiivi nomen nome nombre sustantivo
        sostantivo substantivo rzeczownik существительное сущ 명사""",
    "verb": "verbe verbo verbi vtr vintr werkwoord czasownik глагол гл 동사",
    "adj": """adjectif adjektiv adjektiivi adjetivo aggettivo agg przymiotnik прилагательное прил 형용사
        形容動""",
    "adv": "adverbe adverbi adverbio advérbio avverbio avv bijwoord przysłówek наречие 부사",
}
# The same for Universal Dependencies and the Penn Treebank.
_TREEBANK_NAMES = {
    "noun": "nns nnp nnps",
    "verb": "aux md modal modalverb auxiliary auxiliaryverb vbd vbg vbn vbp vbz",
    "adj": "jjr jjs",
    "adv": "rbr rbs wrb",
    "num": "cd",
    "pron": "ex prp wp",
    "prep": "adp in",
    "conj": "cconj sconj cc",
    "particle": "part rp to",
    "interj": "uh",
    "det": "dt pdt wdt",
}
_TAGS = {
    name: tag
    for table in (_OTHER_NAMES, _FOREIGN_NAMES, _TREEBANK_NAMES)
    for tag, names in table.items()
    for name in (tag, *names.split())
}


def english_tag(name: str) -> str | None:
    """A remark in brackets may follow the name, as in "noun (countable)"."""
    return _TAGS.get(re.sub(r"(?<=[\w.]) ?[(\[].*|[\W词詞]", "", name.lower()))

"""The usual capitals of English words, as the dictionaries' own sentences show them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

import pandas as pd

# The first word of a sentence, a quotation or a bracket says nothing about capitals.
_INSIDE_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z]+\b(?!['’-])")
_NAME_MENTIONS = 2  # one mention may be a word in a title


def count_spellings(texts: Iterable[str]) -> pd.DataFrame:
    """Return word, spelling and count, the commonest spelling first."""
    counts = Counter(_INSIDE_SENTENCE.findall("\n".join(texts)))
    rows = [(spelling.lower(), spelling, count) for spelling, count in counts.most_common()]
    return pd.DataFrame(rows, columns=["word", "spelling", "count"]).astype({"word": str, "spelling": str})


def names(spellings: pd.DataFrame) -> set[str]:
    """Return the words that usually have a capital."""
    usual = spellings.drop_duplicates("word")
    is_sure = (usual["count"] >= _NAME_MENTIONS) | usual["spelling"].str.isupper()
    is_name = (usual["spelling"] != usual["word"]) & is_sure
    return set(usual.loc[is_name, "word"].tolist())


def display_forms(
    words: Iterable[str], lemmas: Iterable[str], plain: set[str], spellings: pd.DataFrame
) -> list[str]:
    """Return the commonest of each word's spellings: WordNet's `lemmas`, and itself if it is `plain`.

    The sentences may also show that a word which WordNet lacks is a name.
    """
    counts = dict(zip(spellings["spelling"].tolist(), spellings["count"].tolist(), strict=True))
    usual = spellings.drop_duplicates("word")
    in_sentences = dict(zip(usual["word"].tolist(), usual["spelling"].tolist(), strict=True))
    proper = names(spellings)
    listed = defaultdict[str, list[str]](list)
    for lemma in sorted(set(lemmas), reverse=True):  # lower case first, so that it wins a tie
        listed[lemma.lower()].append(lemma)

    def display(word: str) -> str:
        if word in listed:
            return max(listed[word] + [word] * (word in plain), key=lambda choice: counts.get(choice, 0))
        return in_sentences.get(word, word) if word in proper or word not in plain else word

    return list(map(display, words))

"""Which words of a language's own Wiktionary a dataset takes, beside those of its wordnets."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from lexkit import Language
from lexkit.dataset._columns import is_in
from lexkit_recipes.readers._frequencies import listed_zipf
from lexkit_recipes.readers._wiktionary_glosses import read_glosses

_NAME_ZIPF = 3.5  # Most capitalised French headwords are villages, and rarer than this.
_PART_ZIPF = 3.0  # wordfreq lists no word with a hyphen, so its parts are asked for.
_PLURAL_ZIPF = 3.5
_COMMON_ZIPF, _VERY_COMMON_ZIPF, _FEW_SENSES = 4.0, 5.0, 2


def wiktionary_words(
    folder: Path, code: str, known: Collection[str], listed: Collection[str]
) -> pd.DataFrame:
    """Return the senses of the headwords that are in use, with `word`.

    `known` are the wordnets' spellings, and `listed` the words that the user asks for.
    """
    language, known, listed = Language.of(code), set(known), set(listed)
    zipf, lower_case = listed_zipf(language), {word for word in known if word.islower()}

    def is_wanted(written: str) -> bool:
        word = language.normalize_word(written)
        if written.replace("’", "'") in known:
            return True
        if "ß" in word and code != "de":  # wordfreq would count the old "naißance" as "naissance"
            return False
        if not (written.islower() or language.capitalises_nouns):
            # The villages of Bus and Fins would take the frequency of a common word, or of its plural.
            is_in_use = word in listed or zipf(word) >= _NAME_ZIPF
            return is_in_use and word not in lower_case and language.lemma(word) == word
        is_compound = "-" in word and min(map(zipf, word.split("-"))) >= _PART_ZIPF
        return word in listed or is_compound or zipf(word) > 0

    rows = read_glosses(folder, code, is_wanted)
    rows["word"] = rows["written"].map(language.normalize_word)
    rows["definition"] = rows["definition"].map(language.normalize_text)
    if language.capitalises_nouns:
        return rows
    is_name = ~rows["written"].str.islower()
    has_homograph = is_in(rows["word"], rows.loc[~is_name, "word"])
    rows = rows[~(is_name & has_homograph) | is_in(rows["written"], known)]
    return rows.sort_values("written", key=lambda written: ~written.str.islower(), kind="stable")


def mostly_forms(spellings: set[str], senses: pd.DataFrame, linked: set[str], language: Language) -> set[str]:
    """Return those `spellings` that text nearly always uses as forms of another word, such as French "peut".

    The dictionary has no `senses` for such a word. A very common one may have a few, unless Wiktionary has
    also `linked` it to WordNet.
    """
    zipf, counts = listed_zipf(language), senses["written"].value_counts().to_dict()
    defined = set(senses["word"].tolist())

    def is_plural(written: str, word: str) -> bool:
        """Many a German village or tool is spelt like the plural of a commoner noun, as "Häusern" is."""
        if zipf(word) < _PLURAL_ZIPF or counts.get(written, 0) > (written not in linked):
            return False
        lemma = language.lemma(word, is_noun=True)
        return lemma in defined and zipf(lemma) > zipf(word)

    def is_form(written: str) -> bool:
        word = language.normalize_word(written)
        if language.capitalises_nouns and written.istitle() and is_plural(written, word):
            return True
        if zipf(word) < _COMMON_ZIPF or not (written.islower() or language.capitalises_nouns):
            return False
        is_doubtful = zipf(word) >= _VERY_COMMON_ZIPF and written not in linked
        if counts.get(written, 0) > _FEW_SENSES * is_doubtful:
            return False
        lemma = language.lemma(word, is_noun=not written.islower())
        return lemma != word and lemma in defined

    return set(filter(is_form, spellings))

"""What the morpheme model knows of whole words, and which word a changed stem stands for."""

import re
from collections import defaultdict
from collections.abc import Mapping

import pandas as pd

# Each word's Zipf frequency, letters for its classes, and its joints: the places where a relative's letters
# end or begin, as the bits of a number. `farmer` has a joint after `farm`, and `corner` has none.
Lexicon = Mapping[str, tuple[float, str, int]]

COMMON_ZIPF = 3.5
UNKNOWN = (0.0, "", 0)
NAME, INFLECTED, COMPARED, VERB = "N", "I", "C", "v"
_POS_LETTERS = {"noun": "n", "verb": VERB, "adj": "a"}
_MOST_JOINTS = 63  # bits
_SHORT_SYLLABLE = re.compile(r"(?:^|[^aeiou]|qu)[aeiouy][^aeiouwxy]$")
# In Zipf units. `hop` would have doubled its letter, so `hoping` is from `hope` even if that is the rarer.
_SILENT_E_LEAD = 1.5
_DOUBLE_LETTER_LEAD = 2.0  # Words do end in ff, ll and ss: `offing` is not from `of`.
# A stem that lost more than an `e` must be clearly commoner than the word that is spelt like it.
_LOST_ENDING_LAG = 1.0


def make_lexicon(
    words: pd.DataFrame, pos: pd.DataFrame, inflections: pd.DataFrame, relations: pd.DataFrame
) -> Lexicon:
    """The arguments are a dataset's tables of those names."""
    from wordfreq import zipf_frequency

    zipf = dict(zip(words["word"].tolist(), words["zipf"].tolist(), strict=True))
    # WordNet lists a word as its own form to say that it only looks inflected.
    itself = inflections.loc[inflections["form"] == inflections["lemma"], ["form", "pos"]]
    forms = inflections.merge(itself, "left_anti", on=["form", "pos"])
    zipf |= {form: zipf_frequency(form, "en") for form in set(forms["form"].tolist()) - zipf.keys()}
    members = {
        **{letter: pos.loc[pos["label"] == label, "word"] for label, letter in _POS_LETTERS.items()},
        NAME: words.loc[words["display"] != words["word"], "word"],
        INFLECTED: forms["form"],
        COMPARED: forms.loc[forms["pos"].isin(["adj", "adv"]), "form"],
    }
    classes = dict.fromkeys(zipf, "")
    for letter, rows in members.items():
        for word in classes.keys() & rows.tolist():
            classes[word] += letter
    joints = defaultdict[str, int](int)
    links = relations[["word", "target_word"]].dropna().to_numpy().tolist()
    pairs = [
        pair for ours, theirs in links for pair in zip(ours.split("; "), theirs.split("; "), strict=True)
    ]
    for word, relative in (*pairs, *forms[["form", "lemma"]].to_numpy().tolist()):
        if len(relative) < len(word) < _MOST_JOINTS and (joint := _joint(word, relative)):
            joints[word] |= 1 << joint
    plain = sorted(filter(str.isalpha, zipf))
    return {word: (round(zipf[word], 1), classes[word], joints.get(word, 0)) for word in plain}


def simple_words(lexicon: Lexicon, suffixes: set[str]) -> set[str]:
    """Return the short, common words that show no sign of having parts."""

    def is_common(word: str) -> bool:
        return lexicon.get(word, UNKNOWN)[0] >= COMMON_ZIPF

    return {
        word
        for word, (zipf, classes, joints) in lexicon.items()
        if zipf >= COMMON_ZIPF and len(word) <= 6 and not joints and INFLECTED not in classes
        if not (len(word) == 6 and is_common(word[:3]) and (is_common(word[3:]) or word[3:] in suffixes))
    }


def _joint(word: str, relative: str) -> int | None:
    """
    >>> _joint("unfair", "fair"), _joint("runner", "run"), _joint("happily", "happy"), _joint("was", "be")
    (2, 4, 5, None)
    """
    if word.endswith(relative):
        return len(word) - len(relative)
    stems = (relative + relative[-1], relative, re.sub("y$", "i", relative), re.sub("[aeoy]$", "", relative))
    return next((len(stem) for stem in stems if word.startswith(stem) and stem != word), None)


def restore(stem: str, following: str, lexicon: Lexicon) -> str | None:
    """Return the word that a stem stands for before the letters `following`, if there is one.

    >>> lexicon = {"hop": (4.0, "v", 0), "hope": (5.0, "v", 0), "happy": (5.0, "a", 0)}
    >>> restore("hop", "ing", lexicon), restore("hopp", "ing", lexicon), restore("happi", "ness", lexicon)
    ('hope', 'hop', 'happy')
    """
    leads = {stem: 0.0}
    if following and stem[-1] == "i":
        leads[stem[:-1] + "y"] = 0.0
    if following and following[0] in "aeiouy" and len(stem) > 1:
        if stem[-1] == stem[-2]:
            leads[stem[:-1]] = -_DOUBLE_LETTER_LEAD if stem[-1] in "fls" else 0.0
        elif stem[-1] not in "aeio":
            leads[stem + "e"] = _SILENT_E_LEAD if _SHORT_SYLLABLE.search(stem) else 0.0
        if len(stem) > 4:
            leads[stem + "y"] = leads[stem + "a"] = -_LOST_ENDING_LAG
        if stem.endswith("bil"):
            leads[stem[:-2] + "le"] = 0.0
    known = [(lexicon[word][0] + lead, word) for word, lead in leads.items() if word in lexicon]
    return max(known)[1] if known else None

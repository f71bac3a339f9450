"""What the morpheme model knows: facts about whole words, and the prefixes, roots and suffixes."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pandas as pd

from lexkit_recipes.morphology._gold import split_of
from lexkit_recipes.readers._morphemes import Morpheme

# Each word's Zipf frequency, letters for its classes, and its joints: the places where a relative's letters
# end or begin, as the bits of a number. `farmer` has a joint after `farm`, and `corner` has none.
WordFacts = Mapping[str, tuple[float, str, int]]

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

# Latin prefixes, each before the letters that give it that form.
LATIN_PREFIX = re.compile(
    r"circum|contra|counter|inter|intro|super|trans|abs(?=[ct])|ab(?=[^b])|ad(?!d)|con|de|dis|en|ex|in|ob|per|pre|pro|re|sub|sur"
    r"|(?:ac|oc|suc)(?=[cq])|(?:af|dif|ef|of|suf)(?=f)|(?:ag|sug)(?=g)|(?:al|col|il)(?=l)|an(?=n)|(?:ap|op|sup)(?=p)"
    r"|(?:ar|cor|ir)(?=r)|as(?=s)|at(?=t)|(?:com|em|im)(?=[bmp])|sus(?=[cpt])|e(?=[djlmnrv][aeiou])|di(?=[glmrv])"
)
_AFFIXES = Path(__file__).with_name("affixes.tsv")
_ROOT_AND_ENDING = re.compile(r"(.{3,6}?)(?:e|at(?:e|ion)|ion|[ae]n(?:t|ce)|i?ous|ive|ure)?")
ROOT_SHAPE = re.compile(r"(?:[^aeiouy]?|[bcfgp][lr]|[dt]r|[cpst]h|s[cpt]r?|spl|qu)[aeiou]")
_SHORT_ROOT = re.compile("[^aeiou][aeiou][^aeiou]$")
EVERYDAY_ZIPF = 4.0
_FAMILY_ZIPF = 1.5  # below this, words are coined freely and show nothing
_ROOTS_AS_SUFFIXES = {"logy", "ology"}  # ECDICT lists them as suffixes, which would hide the root `log`


def make_lexicon(
    words: pd.DataFrame, pos: pd.DataFrame, inflections: pd.DataFrame, relations: pd.DataFrame
) -> WordFacts:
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


def simple_words(lexicon: WordFacts, suffixes: set[str]) -> set[str]:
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


def restore(stem: str, following: str, lexicon: WordFacts) -> str | None:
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


@dataclass(frozen=True, eq=False)
class MorphLists:
    """`roots` are listed, and `bound` are found in the lexicon. `attested` pairs examples with morphs."""

    prefixes: set[str] = field(default_factory=set)
    suffixes: set[str] = field(default_factory=set)
    inflections: set[str] = field(default_factory=set)
    roots: set[str] = field(default_factory=set)
    bound: set[str] = field(default_factory=set)
    attested: set[str] = field(default_factory=set)  # "inspect in-" and "inspect spect"

    @cached_property
    def examples(self) -> dict[str, frozenset[str]]:
        morphs = defaultdict[str, set[str]](set)
        for word, _, morph in (pair.rpartition(" ") for pair in self.attested):
            morphs[word].add(morph)
        return {word: frozenset(forms) for word, forms in morphs.items()}


def with_common_affixes(listed: list[Morpheme]) -> list[Morpheme]:
    """Add the affixes that ECDICT lacks."""
    rows = pd.read_csv(_AFFIXES, sep="\t", dtype=str, na_filter=False).to_numpy().tolist()
    return listed + [
        Morpheme(kind, forms.split(), meaning, [], "model-written") for kind, forms, meaning in rows
    ]


def make_inventory(morphemes: list[Morpheme], lexicon: WordFacts) -> MorphLists:
    """A fifth of the examples is left out, to be scored."""
    forms = defaultdict[str, set[str]](set)
    for morpheme in morphemes:
        forms[morpheme.kind].update(morpheme.forms)
    attested = {
        f"{word} {form}{'-' * (morpheme.kind == 'prefix')}"
        for morpheme in morphemes
        if morpheme.kind != "suffix"
        for word in morpheme.examples
        if split_of(word) != "test"
        for form in morpheme.forms
        if form in word
    }
    suffixes = forms["suffix"] - _ROOTS_AS_SUFFIXES
    bound = _bound_roots(lexicon) - suffixes
    return MorphLists(forms["prefix"], suffixes, forms["inflection"], forms["root"], bound, attested)


def meanings(morphemes: list[Morpheme], lexicon: WordFacts) -> pd.DataFrame:
    """Return label, name and source. Homographs share a name, and a root may end in a silent `e`."""

    def is_word(form: str) -> bool:
        return lexicon.get(form, UNKNOWN)[0] >= EVERYDAY_ZIPF

    listed = {form for morpheme in morphemes for form in morpheme.forms}
    rows = []
    for kind, forms, meaning, _, source in morphemes:
        is_root = kind == "root"
        silent = [form + "e" for form in forms if is_root and _SHORT_ROOT.search(form)]
        for form in (*forms, *(form for form in silent if form not in listed and not is_word(form))):
            # `man` in `manual` is a hand, and in `fireman` is not.
            rows.append(
                (form, f"as a classical root: {meaning}" if is_root and is_word(form) else meaning, source)
            )
    by_label = pd.DataFrame(rows, columns=["label", "name", "source"]).drop_duplicates().groupby("label")
    return by_label.agg({"name": " / ".join, "source": "first"}).reset_index()


def _bound_roots(lexicon: WordFacts) -> set[str]:
    """Return what follows several Latin prefixes, as `sume` does in assume, consume and resume."""
    families = defaultdict[str, set[str]](set)
    for word, (zipf, classes, _) in lexicon.items():
        if zipf < _FAMILY_ZIPF or NAME in classes or INFLECTED in classes:
            continue
        prefix = LATIN_PREFIX.match(word)
        root = prefix and _ROOT_AND_ENDING.fullmatch(word, prefix.end())
        if prefix and root and ROOT_SHAPE.match(root[1]):
            families[root[1]].add(prefix[0])
    # A short run of letters recurs by chance, and so needs a larger family.
    return {root for root, prefixes in families.items() if len(prefixes) >= max(2, 7 - len(root))}

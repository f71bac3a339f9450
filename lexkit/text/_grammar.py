"""The little grammar that a dataset's tables do not hold."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import resources
from typing import Any

from lexkit.language import Language

CONTENT = ("noun", "verb", "adj", "adv")
# What the tagger tells apart. Which kind of function word a token is follows from its spelling.
CLASSES = (*CONTENT, "auxiliary", "function")
NOUN, VERB, ADJ, ADV, AUXILIARY, FUNCTION = range(len(CLASSES))
CLOSED_CLASSES = ("conj", "det", "particle", "prep", "pron")  # the parts of speech of function words
FUNCTION_ZIPF = 6.3  # Where only frequency can tell, a form that is commoner than this is a function word.


@dataclass(frozen=True, kw_only=True)
class Grammar:
    """A language's entries in `grammars.toml` and `function_words.toml`. Tags have their English names."""

    corpus: str | None = None  # the part of `tagged_text` that the tagger learns from
    corpus_tags: Mapping[str, str] = field(default_factory=dict)  # any other marks a function word
    disputed: str = ""  # lemmas whose tags in a treebank are not those of its wordnet, such as a copula's
    name_links: str = ""  # the function words that can stand inside a name
    titles: str = ""  # they follow a surname
    articles: str = ""  # after one, a capitalised word that is nobody's name is the common noun
    particles: Mapping[str, str] = field(default_factory=dict)  # of verbs, by how often they are adverbs
    possessives: str = ""  # pronouns that begin a noun phrase
    plain_letters: bool = False  # whether its dictionaries leave accents out
    abbreviations: str = ""  # their full stop ends no sentence
    acronyms: str = ""  # function words that are nouns when they are in capitals
    names: str = ""  # those that are nouns when they have a telling capital
    senses_as: Mapping[str, str] = field(default_factory=dict)  # where its wordnet has some function words
    own_lemmas: str = ""  # whatever the table of inflections says
    archaic_forms: str = ""  # listed forms of one verb that today are another, as "brake" is
    unknown: Mapping[str, float] = field(default_factory=dict)  # what a word outside the dataset tends to be
    endings: Mapping[str, str] = field(default_factory=dict)  # as ending:replacement
    conjugations: str = ""  # the same, but too ambiguous for any word that a user has not called a verb
    prefixes: str = ""  # articles and other words that are written as one with the next
    prefixed: str = " ".join(CONTENT)  # the parts of speech that can have them
    enclitics: str = ""  # pronouns that are written as one with the verb before them
    verb_ending: str = ""  # it turns a form that may be a noun into one that is only a verb
    clitics: Mapping[str, str] = field(default_factory=dict)  # and the words that they stand for
    contractions: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # the same, piece by piece
    auxiliaries: Mapping[str, str] = field(default_factory=dict)  # each lemma's forms
    function_words: Mapping[str, str] = field(default_factory=dict)
    content_uses: Mapping[str, str] = field(default_factory=dict)  # what else those two kinds can be
    usual_tags: Mapping[str, str] = field(default_factory=dict)  # where the segmenter's are wrong or missing
    tag_before: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by the next word's class
    # With no corpus to learn from, these words are the cues: what comes after them, or before them.
    after: Mapping[str, str] = field(default_factory=dict)
    before: Mapping[str, str] = field(default_factory=dict)


@cache
def grammar_of(language: Language) -> Grammar:
    return Grammar(**_entry("grammars.toml", language), **_entry("function_words.toml", language))


def _entry(file: str, language: Language) -> dict[str, Any]:
    entries = tomllib.loads(resources.files(__package__).joinpath(file).read_text("utf-8"))
    return dict(entries.get(language.code, {}))


def function_words(language: Language) -> set[str]:
    """A dataset cannot say which they are, since a wordnet has few function words and no inflected ones."""
    grammar = grammar_of(language)
    return {*by_word(grammar.auxiliaries), *(by_word(grammar.function_words) or commonest_forms(language))}


@cache
def commonest_forms(language: Language, zipf: float = FUNCTION_ZIPF) -> tuple[str, ...]:
    """Return the forms that are commoner than this in general text."""
    from wordfreq import available_languages, get_frequency_list

    if (code := language.frequency_list or language.code) not in available_languages("small"):
        return ()
    # Each band of the list is a hundredth of a zipf below the one before, from 9 down.
    bands = get_frequency_list(code, "small")[: round(100 * (9 - zipf))]
    return tuple(language.normalize_word(form) for band in bands for form in band if form.isalpha())


def by_word(lists: Mapping[str, str]) -> dict[str, str]:
    """Return the name of the list that each word is in."""
    return {word: name for name, words in lists.items() for word in words.split()}

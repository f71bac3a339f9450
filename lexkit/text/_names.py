"""Names in running text: which words are in one, and whether it is a person, a location or a group.

One linear model marks the words, and another classes each run of them. With no corpus to learn from, a
capital inside a sentence marks a name, and only the wordnet can class it.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from lexkit.dataset._columns import is_in
from lexkit.progress import stage
from lexkit.text._corpus import INPUTS, UNKNOWN, TrainingCorpus
from lexkit.text._forms import FormIndex
from lexkit.text._gazetteer import (
    CAPITALISED,
    ENTITIES,
    LOWER_CASE,
    OTHER,
    PERSON,
    Gazetteer,
    entries,
    named_senses,
)
from lexkit.text._grammar import ADV, NOUN, VERB
from lexkit.text._linear import feature_numbers, fit, hashes, nearby, scores
from lexkit.text._tokenizer import CAPITAL
from lexkit.text._trained import Parts, trained

_FEATURES = 1 << 16
_NO_LETTER, _LOWER, _TITLE, _UPPER, _MIXED = range(5)  # the shapes of a word
_CAPITAL_SHARES = (0.2, 0.45, 0.7, 0.95)  # of a sentence's content words
_DRAWN_OUT = re.compile(r"([a-hj-z])\1\1")  # as in "soooo", but not "III"
_CLASSES = ENTITIES[1:-1]  # those that a corpus teaches
_SETTINGS = {"C": 0.2, "solver": "newton-cg", "tol": 1e-3}
_THRESHOLD = -0.25  # in log odds; a missed name costs more than a false one
_FREQUENT = 4  # the band of a word that more than nine documents have as a common word
# Added to the scores of the classes. SemCor, from 1961, has five persons to a group, and reviews have one.
_BIAS = np.array([0, 0.6, 1.8], np.float32)
_TREEBANK_WEIGHT = 3

# Edited text has no stray capitals and lacks none, so these shares of it are learnt as people type.
_RETYPED_SENTENCES = {_LOWER: 0.08, _TITLE: 0.1, _UPPER: 0.05}
_RETYPED_WORDS = {_TITLE: 0.01, _UPPER: 0.01}

# A feature joins attributes of words. "-1" is the word before, and "@last+1" the word after a name.
_WORD_TEMPLATES = """
    shape opens capitals, shape opens case, shape opens case zipf, shape opens uses, shape opens form,
    case capitals opens named, case lexname, case uses instance, case given surname uses, case best opens,
    shape opens named common, named common, case suffix, case inflected, shape case length, form,
    shape-1 shape shape+1 opens, shape-1 shape shape+1 case capitals, form-1 case, form+1 case,
    form-1 shape, form+1 shape opens, shape-1 case-1 named-1 opens-1, shape+1 case+1 named+1 opens,
    shape-1 given-1 case, shape+1 lexname+1 case, shape+1 best+1 opens case, shape-1 best-1 opens-1 case,
    shape-1 common-1 named-1, shape+1 common+1 named+1, shape-2 form-1 shape, shape form+1 shape+2,
    shape plain plain+1 shape+1 opens capitals, shape plain plain-1 shape-1 opens-1 capitals,
    case uses zipf, case uses zipf common best, shape opens other common, shape case opens best-1 inflected
"""
_NAME_TEMPLATES = """
    size, size shape, size form, size form@last, size suffix@last, form-1, form-1 size, form-2 form-1,
    form@last+1, form@last+1 form@last+2, lexname@last+1, lexname-1, lexname@last+2 form@last+1,
    size instance, size instance@last, size given, size surname@last, size given@last, whole,
    size person location group, size person@last location@last group@last,
    size case lexname, size case@last lexname@last, size case uses, size case@last uses@last,
    size case@last inflected@last, size case case@last, size form+1, size form@last-1, size case zipf,
    size plain plain@last, size case uses zipf
"""


class Names(NamedTuple):
    """Arrays with a value for each token."""

    entity: np.ndarray  # its place in `ENTITIES`
    in_wordnet: np.ndarray  # whether its name is likely to mean the wordnet's own
    continues: np.ndarray  # whether it and the token before are in one name
    is_stray: np.ndarray  # whether it is a common word whose capital is only emphasis or a title's


@dataclass(frozen=True)
class _Words:
    forms: np.ndarray
    sentences: np.ndarray
    attributes: dict[str, np.ndarray]

    @classmethod
    def of(cls, rows: pd.DataFrame, index: FormIndex, gazetteer: Gazetteer) -> Self:
        numbers = _numbered(rows["text"].array.factorize()[0], rows["form"].array.factorize()[0])
        first_uses = np.unique(numbers, return_index=True)[1]
        texts, forms = (rows[name].array.take(first_uses).tolist() for name in ("text", "form"))
        readings = list(map(index.readings, forms))
        best = [own.weights.index(max(own.weights)) for own in readings]
        lemmas = [own.lemmas[kind] for own, kind in zip(readings, best, strict=True)]
        attributes = {
            **gazetteer.of_words(forms, lemmas),
            "form": hashes(form.rstrip(".") for form in forms),
            "suffix": hashes(form[-3:] for form in forms),
            "length": np.array([min(len(form), 5) for form in forms], np.uint8),
            "shape": np.array(list(map(_shape, texts)), np.uint8),
            "best": np.array(best, np.uint8),
            "is_word": np.array([index.may_be_name(form) and _is_spelt(form) for form in forms], bool),
            "takes_object": np.array(
                [kind == VERB or own.function_tag == "prep" for own, kind in zip(readings, best, strict=True)]
            ),
            "is_listed": is_in(forms, index.grammar.names.split()),
            "is_mark": np.array([not form[0].isalnum() and form not in ",&'s" for form in forms], bool),
        }
        by_token = {name: values[numbers] for name, values in attributes.items()}
        return cls(np.array(forms, object)[numbers], rows["sentence"].to_numpy(), by_token)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.attributes[name]

    def candidates(self) -> np.ndarray:
        """Return the places of capitalised words, and of those in lower case that are seldom common words."""
        is_unusual = (self["case"] == CAPITALISED) | ((self["given"] > 0) & (self["uses"] <= 1))
        is_word = self["is_word"] | (self["is_listed"] & (self["shape"] == _TITLE))
        return np.flatnonzero(is_word & ((self["shape"] > _LOWER) | is_unusual))

    @property
    def opens(self) -> np.ndarray:
        """Whether each word begins a sentence or follows a mark such as a quote."""
        return np.asarray((np.diff(self.sentences, prepend=-1) != 0) | np.append(False, self["is_mark"][:-1]))

    @property
    def is_plain(self) -> np.ndarray:
        """Whether each word has common senses, and is not known as the name of any person or place."""
        as_name = self["instance"] | self["given"] | self["surname"] | self["person"]
        return np.asarray((self["uses"] > 0) & (as_name == 0))

    @property
    def is_bare_object(self) -> np.ndarray:
        """Whether each word is a noun with a lone capital and no article, as in "bought it from Apple"."""
        follows = np.roll(self["takes_object"] & (self["shape"] == _LOWER), 1) & ~self.opens
        is_lone = (self["shape"] == _TITLE) & (
            (np.roll(self["shape"], -1) <= _LOWER) | np.roll(self.opens, -1)
        )
        is_noun = self["is_word"] & (self["best"] == NOUN) & (self["case"] == LOWER_CASE)
        return np.asarray(follows & is_lone & is_noun & (self["inflected"] == 0))

    @property
    def capitals(self) -> np.ndarray:
        """How many of the content words in each word's sentence have a capital, as a band."""
        counted, sentences = self["is_word"] & ~self.opens, self.sentences - self.sentences[0]
        capitalised = np.bincount(sentences, counted & (self["shape"] > _LOWER))
        shares = capitalised / np.bincount(sentences, counted).clip(1)
        return np.asarray(np.searchsorted(_CAPITAL_SHARES, shares)[sentences])

    def word_features(self, places: np.ndarray) -> np.ndarray:
        more = {"opens": self.opens, "plain": self.is_plain, "capitals": self.capitals}
        return self._features(_WORD_TEMPLATES, self.attributes | more, places, places, {})

    def name_features(self, firsts: np.ndarray, lasts: np.ndarray, whole: np.ndarray) -> np.ndarray:
        """`whole` has the class of the wordnet's commonest name that is spelt like each."""
        own = {"size": (lasts - firsts).clip(max=2).astype(np.uint32), "whole": whole.astype(np.uint32)}
        return self._features(_NAME_TEMPLATES, self.attributes | {"plain": self.is_plain}, firsts, lasts, own)

    def spellings(self, firsts: np.ndarray, lasts: np.ndarray) -> list[str]:
        spans = zip(firsts.tolist(), lasts.tolist(), strict=True)
        return [" ".join(self.forms[first : last + 1]).replace(" 's", "'s") for first, last in spans]

    def _features(
        self,
        listing: str,
        attributes: dict[str, np.ndarray],
        firsts: np.ndarray,
        lasts: np.ndarray,
        values: dict[str, np.ndarray],
    ) -> np.ndarray:
        templates = [template.split() for template in listing.split(",")]
        for part in {part for template in templates for part in template} - set(values):
            name, gap = (part[:-2], int(part[-2:])) if part[-1].isdigit() else (part, 0)
            places = lasts if name.endswith("@last") else firsts
            values[part] = nearby(attributes[name.removesuffix("@last")], places, gap, self.sentences)
        return feature_numbers([[values[part] for part in template] for template in templates], _FEATURES)


class NameFinder:
    def __init__(self, corpus: TrainingCorpus) -> None:
        parts = trained(corpus.dataset, "names", [*INPUTS, "relations"], lambda: _train(corpus))
        self._index, self._gazetteer = corpus.index, Gazetteer(parts["gazetteer"])
        self._weights = {
            name: parts[name].to_numpy().copy("C") for name in ("words", "classes") if name in parts
        }

    def find(self, rows: pd.DataFrame) -> Names:
        """`rows` needs the columns text, form, capital, sentence and document.

        Any column `is_proper` has another tagger's word on each token: 1 for a name, 0 for none, or else -1.
        """
        names = Names(*(np.zeros(len(rows), kind) for kind in (np.uint8, bool, bool, bool)))
        if rows.empty or (self._index.language.capitalises_nouns and not self._weights):
            return names
        words, documents = _Words.of(rows, self._index, self._gazetteer), rows["document"].to_numpy()
        stated = np.asarray(rows.get("is_proper", -1))
        if self._index.language.segmenter == "jieba":
            return names._replace(entity=self._tagged_by_jieba(words) * (stated != 0))
        is_name = self._marked(words, rows["capital"].to_numpy(), documents)
        # Taggers also call "Monday" a proper noun, so a word that always has a capital is left to the model.
        is_name |= (stated > 0) & words["is_word"] & (words["case"] != CAPITALISED)
        is_name &= stated != 0
        firsts, lasts = self._runs(words, is_name)
        spellings = words.spellings(firsts, lasts)
        whole = self._gazetteer.of_names(spellings)
        classes = self._classes(words, firsts, lasts, whole, _numbered(documents[firsts], hashes(spellings)))
        # A capitalised term of the wordnet is seldom anything else.
        is_term = (lasts > firsts) & (whole["case"] > 0)
        classes[is_term] = whole["instance"][is_term]
        is_meant = (whole["meant"] >> classes) & 1 > 0
        # "The Civil War" and "the Nile" are no persons, places or groups to the wordnet.
        classes[(classes == OTHER) & (is_term | is_meant)] = 0
        classes[(lasts == firsts) & ~is_meant & self._is_ordinary(words, firsts)] = 0
        for name in np.flatnonzero(classes):
            first, end = firsts[name], lasts[name] + 1
            names.entity[first:end] = classes[name] * is_name[first:end]
            names.in_wordnet[first:end] = is_meant[name] or is_term[name]
            names.continues[first + 1 : end] = True
        if self._weights and self._index.grammar.corpus:
            names.is_stray[:] = words["is_word"] & (words["case"] == LOWER_CASE) & ~is_name
        return names

    def _is_ordinary(self, words: _Words, places: np.ndarray) -> np.ndarray:
        """Say which words keep their senses when they stand alone, as "Monday" and "the Internet" do."""
        articles = self._index.grammar.articles.split()
        follows_article = np.isin(words.forms[places - 1], articles) & (places > 0)
        is_usual = (words["case"] == CAPITALISED) | (words["is_person"] > 0)
        if not self._weights:  # Without a corpus, the article is the best evidence that there is.
            return np.asarray(
                (words.is_plain & is_usual)[places] | (follows_article & (words["uses"][places] > 0))
            )
        return np.asarray(words.is_plain[places] & (is_usual[places] | follows_article))

    def _tagged_by_jieba(self, words: _Words) -> np.ndarray:
        """It tags 城市 and 明白 as names too, so a word of the dataset needs a cue from its neighbours.

        Without one it keeps its labels, which for 北京 are the name's own.
        """
        places, is_person = np.arange(len(words.forms)), words["instance"] == PERSON
        is_character = (words["length"] == 1) & words["is_word"] & (words["best"] < ADV)
        is_title = np.isin(words.forms, self._index.grammar.titles.split())

        def at(gap: int, holds: np.ndarray) -> np.ndarray:
            return np.asarray(nearby(holds, places, gap, words.sentences) > 1)

        is_cued = at(1, is_title | is_person | is_character) | at(-1, is_person)
        is_surname = is_person & (words["length"] == 1) & (words["best"] == NOUN) & is_cued
        is_name = (words["case"] == 0) | is_surname | (is_person & at(-1, is_surname))
        return np.asarray(words["instance"] * is_name)

    def _marked(self, words: _Words, capitals: np.ndarray, documents: np.ndarray) -> np.ndarray:
        if "words" in self._weights:
            is_name, places = np.zeros(len(capitals), bool), words.candidates()
            is_name[places] = scores(words.word_features(places), self._weights["words"])[:, 1] > _THRESHOLD
            # In a headline such as "Great Service", an everyday word is a name only beside a rarer one.
            is_everyday = (words["common"] >= _FREQUENT) & (words["common"] > words["person"] + 1)
            is_sure = np.pad(is_name & ~is_everyday, 1)
            is_headline = words.capitals == len(_CAPITAL_SHARES)
            is_sure_inside = (is_sure[:-2] & ~words.opens) | (is_sure[2:] & ~np.roll(words.opens, -1))
            is_name &= ~(is_headline & is_everyday) | is_sure_inside
            if self._index.grammar.corpus:  # Its edited prose has few names that are common nouns too.
                is_name |= words.is_bare_object
        else:
            is_name = words["is_word"] & (capitals == CAPITAL)
        # Where a capital says little, the word is what it mostly is in the rest of its document.
        same, opens = _numbered(documents, words["form"]), words.opens
        votes = np.bincount(same, np.where(is_name, 1, -1) * ~opens)[same]
        is_doubtful = opens & words["is_word"] & (words["shape"] == _TITLE)
        return np.asarray(is_name | (is_doubtful & (votes > 0)))

    def _runs(self, words: _Words, is_name: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each name's first and last place. "Bank of Texas" is one, and "King of Spain" two."""
        is_thing = is_name & (words["case"] == LOWER_CASE) & (words["is_person"] == 0) & (words["given"] == 0)
        is_inside = is_name.copy()
        for place in np.flatnonzero(is_name[:-2] & ~is_name[1:-1] & is_name[2:]) + 1:
            if (form := words.forms[place]) in self._index.grammar.name_links.split():
                is_inside[place] = {"of": is_thing[place - 1], "'s": is_thing[place + 1]}.get(form, True)
        goes_on = np.append(is_inside[:-1] & is_inside[1:] & (np.diff(words.sentences) == 0), False)
        return np.flatnonzero(is_inside & ~np.roll(goes_on, 1)), np.flatnonzero(is_inside & ~goes_on)

    def _classes(
        self,
        words: _Words,
        firsts: np.ndarray,
        lasts: np.ndarray,
        whole: dict[str, np.ndarray],
        same: np.ndarray,
    ) -> np.ndarray:
        """`whole` has the names' own entries, and the mentions of one name have one number in `same`."""
        listed = whole["instance"]
        if "classes" not in self._weights:
            return np.where(words["given"][firsts] > 0, PERSON, np.where(listed > 0, listed, OTHER))
        fits = scores(words.name_features(firsts, lasts, listed), self._weights["classes"]) + _BIAS
        totals = np.zeros_like(fits)
        np.add.at(totals, same, fits)
        # A name that no person is known to have is the wordnet's, if that has it.
        is_listed = (whole["meant"] > 0) & (whole["given"] | whole["surname"] | whole["person"] == 0)
        return np.where(is_listed, listed, totals[same].argmax(1) + PERSON)


def _numbered(groups: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Give one number, from 0, to the equal keys of a group."""
    return np.unique(groups.astype(np.int64) << 32 | keys, return_inverse=True)[1]


def _is_spelt(form: str) -> bool:
    return form[0].isalpha() and not _DRAWN_OUT.search(form)


def _shape(text: str) -> int:
    if not text[0].isalpha():
        return _NO_LETTER
    if text.islower():
        return _LOWER
    if text[1:] == text[1:].lower():
        return _TITLE
    return _UPPER if text.isupper() else _MIXED


def _train(corpus: TrainingCorpus) -> Parts:
    senses = named_senses(corpus.dataset)
    if not corpus.is_enough or corpus.index.language.segmenter:
        return {"gazetteer": entries(corpus.dataset, senses, None)}
    with stage("Learning names"):
        rows = _labelled(corpus, senses)
        table = entries(corpus.dataset, senses, rows)
        gazetteer, rows = Gazetteer(table), rows[rows["is_whole"]].reset_index(drop=True)
        words = _Words.of(rows, corpus.index, gazetteer)
        words.attributes.update(gazetteer.without_own_document(rows))
        models = {"classes": _fit_classes(rows, words, gazetteer), "words": _fit_words(rows, words)}
    return {"gazetteer": table, **{name: weights for name, weights in models.items() if weights is not None}}


def _labelled(corpus: TrainingCorpus, senses: pd.DataFrame) -> pd.DataFrame:
    """Return the words of the corpus with `entity`. An anonymous name has no sense."""
    tokens = corpus.tokens
    is_proper = tokens["tag"].str.startswith(("NNP", "PROPN")).to_numpy()
    # SemCor gives a name that WordNet lacks the lemma "person", "location" or "group".
    stated = pd.Index(_CLASSES).get_indexer(tokens["lemma"].where(~tokens["is_treebank"])) + PERSON
    instances = senses[senses["is_instance"]].set_index("sense_id")["entity"]
    listed = tokens["senses"].map(instances).fillna(0).to_numpy(int)
    entities = np.where(is_proper, np.where(stated > 0, stated, OTHER), listed % OTHER)
    rows = corpus.words
    return rows.assign(entity=entities[rows["token"]], is_anonymous=(is_proper & (stated > 0))[rows["token"]])


def _fit_classes(rows: pd.DataFrame, words: _Words, gazetteer: Gazetteer) -> pd.DataFrame | None:
    tokens = rows["token"][rows["entity"].between(PERSON, OTHER - 1)]
    firsts, lasts = (tokens.index[~tokens.duplicated(end)].to_numpy() for end in ("first", "last"))
    classes = rows["entity"].to_numpy()[firsts] - PERSON
    if len(set(classes)) < len(_CLASSES):
        return None
    spellings = words.spellings(firsts, lasts)
    features = words.name_features(firsts, lasts, gazetteer.of_names(spellings)["instance"])
    # A novel's hero would otherwise count for a hundred names.
    repeats = pd.Series(classes).groupby([spellings, rows["document"].to_numpy()[firsts]]).transform("size")
    importance = 1 / np.sqrt(repeats.to_numpy())
    return _fit(features, classes, importance)


def _fit_words(rows: pd.DataFrame, words: _Words) -> pd.DataFrame | None:
    is_treebank, shapes = rows["is_treebank"].to_numpy(), words["shape"]
    labels = ((rows["entity"].to_numpy() > 0) & ((shapes > _LOWER) | is_treebank)).astype(int)
    # A treebank's proper nouns include "Monday", and its adjectives the "United" of "United Airlines".
    is_usual = (words["case"] == CAPITALISED) & words.is_plain
    is_modifier = (labels == 0) & (shapes == _TITLE) & (np.roll(labels, -1) > 0)
    labels[is_treebank & (is_usual | is_modifier)] = UNKNOWN
    # SemCor's other proper nouns are mostly titles of works, whose words keep their senses.
    labels[~is_treebank & (rows["entity"] == OTHER).to_numpy() & words.is_plain] = UNKNOWN
    words.attributes["shape"] = np.where(is_treebank, shapes, _retyped(words))
    places = words.candidates()
    places = places[labels[places] != UNKNOWN]
    if len(set(labels[places])) < 2:
        return None
    features, importance = words.word_features(places), np.where(is_treebank[places], _TREEBANK_WEIGHT, 1)
    return _fit(features, labels[places], importance)


def _fit(features: np.ndarray, classes: np.ndarray, importance: np.ndarray) -> pd.DataFrame:
    from sklearn.linear_model import LogisticRegression

    shape = (_FEATURES, classes.max() + 1)
    return fit(LogisticRegression(**_SETTINGS), features, classes, importance, shape=shape)


def _retyped(words: _Words) -> np.ndarray:
    random, shapes = np.random.default_rng(0), words["shape"].copy()

    def drawn(shares: dict[int, float], count: int) -> np.ndarray:
        return random.choice([*shares, 0], count, p=[*shares.values(), 1 - sum(shares.values())])

    is_lower = words["is_word"] & (shapes == _LOWER)
    phrases = np.cumsum(~is_lower)  # as in "Great Food"
    emphasis = drawn(_RETYPED_WORDS, phrases[-1] + 1)[phrases] * is_lower
    styles = drawn(_RETYPED_SENTENCES, words.sentences[-1] + 1)[words.sentences] * (shapes != _NO_LETTER)
    styles[(styles == _TITLE) & (shapes != _LOWER)] = 0
    return np.where(styles > 0, styles, np.where(emphasis > 0, emphasis, shapes))

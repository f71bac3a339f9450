"""The steps from text to tagged lemmas and multiword terms."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from lexkit._errors import InputError
from lexkit.dataset._columns import is_in
from lexkit.dataset._dataset import Dataset, as_dataset, read_arrow
from lexkit.dataset._sorted import SortedWords
from lexkit.language import Language
from lexkit.store._places import StrPath
from lexkit.text._corpus import UNKNOWN, TrainingCorpus
from lexkit.text._form_features import FormFeatures
from lexkit.text._forms import FormIndex
from lexkit.text._gazetteer import ENTITIES
from lexkit.text._grammar import AUXILIARY, CLASSES, FUNCTION, NOUN, VERB
from lexkit.text._lemmatizer import CACHED_FORMS
from lexkit.text._names import NameFinder
from lexkit.text._passages import GAP, GivenToken, Passage, batches, passages
from lexkit.text._phrases import dictionary_phrases
from lexkit.text._tagger import CueTagger, LinearTagger, Tokens, load_tagger
from lexkit.text._terms import TermFinder, cohesion, split_verbs, without_overlaps
from lexkit.text._tokenizer import Jieba, Segmented, Tokenizer, telling_capitals

_OPEN_TAGS = ("num", "interj")  # WordNet's nouns "two" and "hello" are those very words
_COLUMNS = ("text", "lemma", "tag", "pos", "entity", "sentence", "document")
_AUXILIARY_TAGS, _PROPER_TAGS = ("aux", "md"), ("propn", "nnp", "nnps")
_MARK_TAGS = ("punct", "sym")


class Analyzer:
    """Analyses text with a dataset's words, and with any parts of speech, inflections and tagged text."""

    def __init__(self, dataset: Dataset | StrPath) -> None:
        self._dataset = dataset = as_dataset(dataset)
        language = Language.of(dataset.language)
        table = "words" if dataset.has("words") else "senses"
        self.words = words = SortedWords(read_arrow(dataset, table, ["word"])["word"])
        jieba = Jieba(dataset, language, words) if language.segmenter == "jieba" else None
        segmenter = jieba or (Segmented(language, words) if language.segmenter else None)
        self._index = FormIndex(dataset, words, jieba.usual_tag if jieba else None)
        self._tokenizer = Tokenizer(self._index, segmenter.segment if segmenter else None)
        self._features = (
            FormFeatures(dataset, self._index, self._index.treebank) if self._index.treebank else None
        )
        self._given_form = lru_cache(CACHED_FORMS)(self._tokenizer.given_form)

    def analyze(self, text: str) -> Iterator[pd.DataFrame]:
        """Yield a table for each passage of a text, and at least one. A row is a token or a multiword term.

        The columns are `start`, `end`, `text`, `lemma`, `tag`, `pos`, `entity` and `sentence`, which counts
        from 0 in each passage. Punctuation has the tag "". `pos` is the part of speech under which the tables
        have the token's senses, or "" if it has none. `entity` is the class of a name, which has senses only
        if it is likely to mean the wordnet's own.
        """
        for rows in self.analyze_documents([text]):
            yield rows.drop(columns="document")

    def analyze_documents(self, documents: Iterable[str]) -> Iterator[pd.DataFrame]:
        """Yield the same tables for many texts, with each row's `document`, which counts from 0.

        Short documents share a table. `start` and `end` count from the start of the row's document.
        """
        stream = (passage for number, text in enumerate(documents) for passage in passages(text, number))
        return map(self.analyze_batch, batches(stream))

    def analyze_batch(self, batch: Sequence[Passage], *, terms: bool = True) -> pd.DataFrame:
        """Return one such table. Without `terms` each word has a row, as given tokens always do."""
        batch = batch or [Passage(0, 0, "")]
        text = GAP.join(passage.text for passage in batch)
        if re.search("[\ud800-\udfff]", text):
            raise InputError("The text is not valid Unicode. Check the encoding of your terminal or file.")
        numbers, starts = np.array([(passage.document, passage.start) for passage in batch]).T
        places = np.cumsum([0, *(len(passage.text) + len(GAP) for passage in batch[:-1])])
        is_given = any(passage.tokens for passage in batch)
        rows = self._given_rows(batch, places) if is_given else self._tokenizer.table(text)
        rows["document"] = numbers[np.searchsorted(places, rows["start"].to_numpy(), "right") - 1]
        rows = self._tagged(rows)
        if terms and not is_given:
            rows = self._with_terms(rows, text)
        shifts = (starts - places)[np.searchsorted(numbers, rows["document"].to_numpy())]
        spans = {name: rows[name].to_numpy() + shifts for name in ("start", "end")}
        columns = {name: self._content_pos(rows) if name == "pos" else rows[name].array for name in _COLUMNS}
        return pd.DataFrame(spans | columns, copy=False)

    def spelling(self, word: str) -> str:
        """Spell a word as the tables do. If they have it only with other accents, it gets those.

        One with a capital may be a name, so there only the capital can gain an accent.
        """
        index, word = self._index, self._tokenizer.cleaner.word(word)
        if (plain := index.language.normalize_word(word)) in index.words:
            return plain
        form = self._tokenizer.form(word)
        is_settled = index.grammar.plain_letters or index.language.segmenter or index.knows(form)
        return form if is_settled or word.istitle() else index.accented(form)

    def lemmas(self, word: str, stated: Iterable[str] = ()) -> list[tuple[str, tuple[str, ...] | None]]:
        """Return a lone word and then its lemmas, each with its parts of speech, or None for all.

        "Who" is no noun, unless it is in capitals, and "are" is only a form of "be". Under a `stated`
        part of speech more words are inflected forms, such as the noun "does" and the French verb "porte".
        """
        index, form = self._index, self.spelling(word)
        if index.language.segmenter and not index.knows(form):  # In running text, it finds the lemma.
            form = base if (base := index.language.lemma(form)) in index.words else form
        readings, lemmas = index.readings(form), {form: list[str]()}
        tags = [*index.content_tags, index.content_tags[VERB], readings.function_tag]
        for kind in sorted(range(len(CLASSES)), key=lambda kind: -readings.weights[kind]):
            if readings.weights[kind]:
                lemmas.setdefault(readings.lemmas[kind], []).append(tags[kind])
        for tag in stated:
            for lemma in index.stated_lemmas(form, tag):
                lemmas.setdefault(lemma, []).append(tag)
        is_acronym = word.isupper() and form in index.grammar.acronyms.split()
        is_open = is_acronym or readings.function_tag in _OPEN_TAGS or not index.is_grammatical(form)
        if index.language.capitalises_nouns and not word.isupper():  # "Essen" is a meal, and "essen" to eat.
            is_noun = word[:1].isupper()
            fitting = {
                lemma: tuple(tag for tag in own if (tag == tags[NOUN]) == is_noun)
                for lemma, own in lemmas.items()
            }
            if any(fitting.values()):
                return list(fitting.items())
        return [(lemma, None if is_open and lemma == form else tuple(own)) for lemma, own in lemmas.items()]

    def head(self, term: str, pos: str | None = None) -> str | None:
        """Return a verb's first word, or a term's last before any preposition, in the singular.

        One word has no head.
        """
        forms = [form for _, _, form in self._tokenizer.tokens(self._tokenizer.cleaner.word(term))]
        if len(forms) == 1:
            forms = re.split("[- ]", forms[0])
        if len(forms) < 2:
            return None
        if pos == self._index.content_tags[VERB]:
            return forms[0]
        head = None
        for form in forms:
            readings = self._index.readings(form)
            is_function = bool(np.argmax(readings.weights) == FUNCTION)
            if head and is_function and readings.function_tag == self._index.tag("prep"):
                break
            if form[:1].isalpha() and not (is_function and readings.function_tag):
                head = readings.lemmas[NOUN]
        return head

    @cached_property
    def _learnt(self) -> tuple[LinearTagger | CueTagger, TermFinder, NameFinder]:
        corpus = TrainingCorpus(self._dataset, self._index, self._tokenizer)
        return (
            load_tagger(corpus, self._features),
            TermFinder(self._index, cohesion(corpus), dictionary_phrases(self._dataset, self._index)),
            NameFinder(corpus),
        )

    def _given_rows(self, batch: Sequence[Passage], places: np.ndarray) -> pd.DataFrame:
        """Return the tokenizer's columns, and what the other tool says of each token in our own terms."""
        tokens = [passage.tokens or () for passage in batch]
        given = pd.DataFrame([token for own in tokens for token in own], columns=GivenToken._fields)
        shifts, sentences = places.repeat(list(map(len, tokens))), given["sentence"].to_numpy()
        begins = (np.diff(shifts, prepend=-1) != 0) | (np.diff(sentences, prepend=-1) != 0)
        numbers, tags = pd.factorize(given["tag"])
        stated = pd.DataFrame(map(self._stated, tags), columns=["given_kind", "given_tag", "is_proper"])
        return (
            stated.take(numbers)
            .reset_index(drop=True)
            .assign(
                start=given["start"] + shifts,
                end=given["end"] + shifts,
                text=given["text"],
                form=list(map(self._given_form, given["text"].tolist())),
                sentence=begins.cumsum() - 1,
                given_lemma=[lemma and self._given_form(lemma) for lemma in given["lemma"].tolist()],
            )
        )

    def _stated(self, name: str) -> tuple[int, str, int]:
        """Return the class and the tag that another tool's tag stands for, and whether it marks a name."""
        index, name = self._index, name.lower()
        if name in _MARK_TAGS:
            return FUNCTION, "", 0
        if not (name and (tag := index.language.tag(name))):
            return UNKNOWN, "", UNKNOWN
        kind = index.content_tags.index(tag) if tag in index.content_tags else FUNCTION
        return AUXILIARY if name in _AUXILIARY_TAGS else kind, tag, int(name in _PROPER_TAGS)

    def _tagged(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Add each token's `capital`, its class as `kind`, its `lemma` and `tag`, and what `Names` has."""
        index, forms = self._index, rows["form"]
        capitals = telling_capitals(rows["text"], forms, rows["sentence"], index.language)
        found = self._learnt[2].find(rows.assign(capital=capitals))
        tokens = Tokens.of(
            forms, capitals * ~found.is_stray, rows["sentence"].to_numpy(), index, self._features
        )
        classes = np.where(found.entity > 0, NOUN, self._learnt[0](tokens.as_corrected(index)))
        if is_given := "given_kind" in rows:
            classes = np.where(rows["given_kind"] == UNKNOWN, classes, rows["given_kind"])
        names = [*index.content_tags, index.content_tags[VERB]]
        all_lemmas = np.array([own.lemmas for own in tokens.readings], object).reshape(-1, len(CLASSES))
        all_tags = np.array([(*names, own.function_tag) for own in tokens.readings], object).reshape(
            -1, len(CLASSES)
        )
        lemmas, tags = all_lemmas[tokens.kinds, classes], all_tags[tokens.kinds, classes]
        # "Gates" and "AIDS" are no plurals.
        is_noun = np.array([index.lemmatizer.frequency(form, names[NOUN]) for form in tokens.forms], bool)
        is_own_lemma = (tokens.capitals > 0) & (classes == NOUN) & is_noun[tokens.kinds]
        if index.treebank:
            lemmas, is_own_lemma = self._learnt_lemmas(tokens, classes), np.zeros(len(forms), bool)
        spellings = np.array(tokens.forms, object)[tokens.kinds]
        lemmas = np.where(is_own_lemma | (found.entity > 0), spellings, lemmas)
        if not index.grammar.plain_letters:  # The name "Ester" is no "éster".
            is_unlisted = (found.entity > 0) & ~found.in_wordnet
            lemmas[is_unlisted] = list(map(self._as_written, rows["text"][is_unlisted], forms[is_unlisted]))
        following = np.append(np.where(np.diff(tokens.sentences), FUNCTION, classes[1:]), FUNCTION)
        for form, choices in index.grammar.tag_before.items():
            places = np.flatnonzero(is_in(forms, [form]))
            for name, tag in choices.items():
                tags[places[following[places] == CLASSES.index(name)]] = index.tag(tag)
        if is_given:
            tags = np.where(rows["given_kind"] == UNKNOWN, tags, rows["given_tag"])
            lemmas = np.where(rows["given_lemma"] == "", lemmas, rows["given_lemma"])
        return rows.assign(
            capital=capitals,
            kind=classes,
            lemma=pd.array(lemmas, "str"),
            tag=pd.array(tags, "str"),
            entity=pd.array(ENTITIES, dtype="str").take(found.entity),
            in_wordnet=found.in_wordnet,
            continues=found.continues,
        )

    def _as_written(self, text: str, form: str) -> str:
        language = self._index.language
        written = language.normalize_word(text)
        return written if language.without_accents(written) == language.without_accents(form) else form

    def _learnt_lemmas(self, tokens: Tokens, classes: np.ndarray) -> np.ndarray:
        pairs, places = np.unique(tokens.kinds * len(CLASSES) + classes, return_inverse=True)
        numbers = (divmod(pair, len(CLASSES)) for pair in pairs.tolist())
        return np.array(
            [self._index.learnt_lemma(tokens.forms[form], kind) for form, kind in numbers], object
        )[places]

    def _content_pos(self, rows: pd.DataFrame) -> ExtensionArray:
        index, tags, continues = self._index, rows["tag"].to_numpy(), rows["continues"].to_numpy()
        is_part = continues | np.roll(continues, -1)
        is_unlisted = (rows["entity"].to_numpy() != "") & (is_part | ~rows["in_wordnet"].to_numpy())
        pos = np.where((rows["kind"].to_numpy() < AUXILIARY) & ~is_unlisted, tags, "")
        for tag, name in index.grammar.senses_as.items():
            places = np.flatnonzero(tags == tag)
            lemmas = rows["lemma"].array.take(places).tolist()
            pos[places[[index.lemmatizer.frequency(lemma, name) > 0 for lemma in lemmas]]] = name
        return pd.array(pos, "str")

    def _with_terms(self, rows: pd.DataFrame, text: str) -> pd.DataFrame:
        """Make one row of each multiword term. A phrasal verb that its object splits keeps its rows."""
        finder = self._learnt[1]
        verbs = split_verbs(rows, self._index, finder.phrases.apart)
        terms, verbs = without_overlaps(list(finder.find(rows)), verbs)
        if not (terms or verbs):
            return rows
        index, is_kept = self._index, np.ones(len(rows), bool)
        names = ("end", "text", "lemma", "kind", "tag", "entity")
        new = {name: rows[name].to_numpy(copy=True) for name in names}
        starts, in_wordnet = rows["start"].to_numpy(), rows["in_wordnet"].to_numpy()
        for first, last, lemma, kind in terms:
            # "Alzheimer's disease" holds a name, and is none.
            entity = new["entity"][first] if in_wordnet[first : last + 1].all() else ""
            end = new["end"][last]
            values = (end, text[starts[first] : end], lemma, kind, index.content_tags[kind], entity)
            for name, value in zip(names, values, strict=True):
                new[name][first] = value
            is_kept[first + 1 : last + 1] = False
        for first, last, lemma, _ in verbs:
            new["lemma"][first] = lemma
            new["kind"][last], new["tag"][last] = FUNCTION, index.tag("particle")
        others = {name: rows[name].array[is_kept] for name in rows if name not in new}
        return pd.DataFrame(others | {name: values[is_kept] for name, values in new.items()}, copy=False)

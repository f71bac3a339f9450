"""Learning from a dataset's tagged text. It takes some seconds, so the result is kept in the cache."""

from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lexkit.dataset._dataset import Dataset
from lexkit.progress import stage
from lexkit.store import cached, digest, file_digest
from lexkit.text._features import FEATURES, Tokens
from lexkit.text._grammar import AUXILIARY, CLASSES, FUNCTION, NOUN, VERB
from lexkit.text._lexicon import Lexicon
from lexkit.text._tagger import CueTagger, LinearTagger
from lexkit.text._tokenizer import Tokenizer, telling_capitals

_INPUTS = ("tagged_text", "words", "senses", "pos", "inflections")
_FEWEST_TOKENS = 10_000  # with fewer, the grammar's cues do better
_LOWER_CASED = 8  # one sentence in so many is learnt without its capitals, as people type
_COHESION = 2  # a term must be one token this many times as often as its words just meet
_UNKNOWN = -1
_SETTINGS = {"loss": "hinge", "alpha": 3e-6, "max_iter": 2, "average": True}


class Training:
    """What the corpus teaches. Its sense keys are not read, and the test sets are no part of it."""

    def __init__(self, dataset: Dataset, lexicon: Lexicon, tokenizer: Tokenizer) -> None:
        self._dataset, self._lexicon, self._tokenizer = dataset, lexicon, tokenizer
        self._has_corpus = bool(lexicon.grammar.corpus) and dataset.has("tagged_text")

    def tagger(self) -> LinearTagger | CueTagger:
        if self._has_corpus:
            counts = cached("tagger-counts", self._key, self._counts).set_index("key")
            if counts.to_numpy().sum() >= _FEWEST_TOKENS:
                return LinearTagger(
                    counts, cached("tagger-weights", self._key, self._weights).to_numpy().copy("C")
                )
        return CueTagger(self._lexicon.grammar)

    def cohesion(self) -> dict[str, bool]:
        """Say of each term in the corpus whether its words are mostly one token there, or just meet."""
        if not self._has_corpus:
            return {}
        rows = cached("term-cohesion", self._key, self._cohesion)
        return dict(zip(rows["term"].tolist(), rows["coheres"].tolist(), strict=True))

    @cached_property
    def _key(self) -> str:
        tables = [self._dataset.path / f"{name}.parquet" for name in _INPUTS if self._dataset.has(name)]
        code = sorted(file for file in Path(__file__).parent.iterdir() if file.is_file())
        return digest(list(map(file_digest, [*tables, *code])))

    @cached_property
    def _corpus(self) -> pd.DataFrame:
        columns = ["corpus", "document", "position", "text", "tag", "lemma", "pos"]
        rows = self._dataset.table("tagged_text", columns)
        rows = rows[(rows["corpus"] == self._lexicon.grammar.corpus) & (rows["text"].str.strip() != "")]
        sentences = (rows["position"].diff() <= 0).cumsum()
        return rows.assign(sentence=sentences).reset_index(drop=True)

    @cached_property
    def _examples(self) -> tuple[Tokens, np.ndarray]:
        """Return the corpus as our tokens, and their classes. In a term only the head's class is known."""
        rows, lexicon = self._corpus, self._lexicon
        names = rows["tag"].str[:2].map(lexicon.grammar.corpus_tags).fillna("function")
        classes = pd.Index(CLASSES).get_indexer(names)
        classes[(classes == VERB) & rows["pos"].isna()] = AUXILIARY
        # Tags are surest on words with senses, which in half of the documents only verbs have.
        is_whole = (rows["pos"] == "adj").groupby(rows["document"]).transform("any")
        is_trusted = rows["pos"].notna() | (classes == AUXILIARY) | ((classes == FUNCTION) & is_whole)
        classes[~is_trusted] = _UNKNOWN
        words = pc.utf8_split_whitespace(pa.array(rows["text"].str.strip()))
        texts = pd.Series(pc.list_flatten(words).to_pandas().array, pc.list_parent_indices(words).to_numpy())
        classes, is_first, is_last = (
            classes[texts.index],
            ~texts.index.duplicated(),
            ~texts.index.duplicated("last"),
        )
        is_head = (is_first & is_last) | (is_first & (classes == VERB)) | (is_last & (classes == NOUN))
        sentences = rows["sentence"].take(texts.index).reset_index(drop=True)
        texts = texts.reset_index(drop=True)
        forms = self._forms(texts)
        capitals = telling_capitals(texts, forms, sentences) * (sentences % _LOWER_CASED > 0).to_numpy()
        tokens = Tokens.of(forms, capitals, sentences.to_numpy(), lexicon)
        # The corpus tags each word of an idiom as the whole, which gives "of" as a verb.
        is_possible = tokens.weights[np.arange(len(classes)), classes] > 0
        return tokens, np.where(is_head & is_possible, classes, _UNKNOWN)

    def _forms(self, texts: pd.Series) -> pd.Series:
        kinds, distinct = pd.factorize(texts)
        forms = pd.Series(map(self._tokenizer.form, distinct.tolist()), dtype="str")
        return forms.take(kinds).reset_index(drop=True)

    def _tally(self, among: np.ndarray) -> np.ndarray:
        """Return [forms without a capital and then with one, classes]."""
        tokens, classes = self._examples
        counts = np.zeros((2 * len(tokens.forms), len(CLASSES)), np.float32)
        among = among & (classes != _UNKNOWN)
        np.add.at(counts, (tokens.cased_kinds[among], classes[among]), 1)
        return counts

    def _counts(self) -> pd.DataFrame:
        with stage("Counting parts of speech, once for these tables"):
            tokens, classes = self._examples
        counts = pd.DataFrame(self._tally(np.ones(len(classes), bool)), columns=CLASSES)
        return counts.assign(key=pd.Series(tokens.cased_forms, dtype="str"))[counts.any(axis=1)]

    def _weights(self) -> pd.DataFrame:
        with stage("Training the tagger, once for these tables"):
            from sklearn.linear_model import SGDClassifier

            tokens, classes = self._examples
            # Each half sees only the other's counts, so the model learns how far to trust them.
            is_early = np.arange(len(classes)) < len(classes) // 2
            early, late = (self._tally(half)[tokens.cased_kinds] for half in (is_early, ~is_early))
            chances = tokens.chances(np.where(is_early[:, None], late, early))
            wanted = np.flatnonzero((classes != _UNKNOWN) & (np.count_nonzero(chances, axis=1) > 1))
            model = SGDClassifier(**_SETTINGS, tol=None, fit_intercept=False, random_state=0)
            model.fit(tokens.features(chances, wanted), classes[wanted])
        weights = np.zeros((FEATURES, len(CLASSES)), np.float32)
        # With two classes, scikit-learn keeps only the second one's weights.
        weights[:, model.classes_[-len(model.coef_) :]] = model.coef_.T
        return pd.DataFrame(weights, columns=CLASSES)

    def _cohesion(self) -> pd.DataFrame:
        rows = self._corpus
        forms = rows["text"].str.lower()
        heads = rows["lemma"].where(rows["pos"] == "verb", forms)
        pairs = heads + " " + forms.shift(-1)
        triples = pairs + " " + forms.shift(-2)
        known = pd.Series(sorted(self._lexicon.terms), dtype="str")
        together, apart = (
            phrases.value_counts().reindex(known, fill_value=0)
            for phrases in (heads, pd.concat([pairs, triples]))
        )
        is_seen = (together > 0) | (apart > 1)
        return (together >= _COHESION * apart)[is_seen].rename("coheres").rename_axis("term").reset_index()

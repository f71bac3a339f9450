"""The tagged text that the tagger and the finder of names learn from. The test sets are no part of it."""

from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lexkit.dataset._dataset import Dataset
from lexkit.text._forms import FormIndex
from lexkit.text._grammar import AUXILIARY, CLASSES, FUNCTION, NOUN, VERB
from lexkit.text._tokenizer import Tokenizer
from lexkit.text._treebank import TREEBANK

INPUTS = ("tagged_text", "words", "senses", "pos", "inflections")
UNKNOWN = -1

_COLUMNS = ["corpus", "document", "position", "text", "tag", "lemma", "pos", "senses"]
_VERB_GAPS = (1, 2, 3, 4)  # tokens from an auxiliary to its verb
_FEWEST_TOKENS = 10_000  # with fewer, rules do better


class TrainingCorpus:
    """A language's sense-tagged corpus, which its grammar names, and its treebanks."""

    def __init__(self, dataset: Dataset, index: FormIndex, tokenizer: Tokenizer) -> None:
        self.dataset, self.index, self._tokenizer = dataset, index, tokenizer

    @property
    def is_enough(self) -> bool:
        if not self.index.grammar.corpus:
            return self.index.treebank is not None
        return self.dataset.has("tagged_text") and len(self.tokens) >= _FEWEST_TOKENS

    @cached_property
    def tokens(self) -> pd.DataFrame:
        """The corpus's own tokens, with their class as `kind`. Documents and sentences are numbered.

        `is_whole` marks a document whose tags were all checked. In half of SemCor's, only the verbs' were.
        """
        rows = self.dataset.table("tagged_text", _COLUMNS)
        rows["is_treebank"] = rows["corpus"].str.startswith(TREEBANK)
        rows["sentence"] = (rows["position"].diff() <= 0).cumsum()
        is_ours = rows["is_treebank"] | (rows["corpus"] == self.index.grammar.corpus)
        rows = rows[is_ours & (rows["text"].str.strip() != "")].reset_index(drop=True)
        rows["document"] = pd.factorize(rows["document"])[0]
        rows["is_whole"] = rows["is_treebank"] | (rows["pos"] == "adj").groupby(rows["document"]).transform(
            "any"
        )
        return rows.assign(kind=np.where(rows["is_treebank"], self._universal(rows), self._classes(rows)))

    @cached_property
    def words(self) -> pd.DataFrame:
        """The same, word by word, with `token` and `form`. Of a term, only the head has a class."""
        split = pc.utf8_split_whitespace(pa.array(self.tokens["text"].str.strip()))
        tokens = pd.Index(pc.list_parent_indices(split).to_numpy())
        columns = ["document", "sentence", "kind", "is_whole", "is_treebank"]
        words = self.tokens[columns].take(tokens).reset_index(names="token")
        words["text"] = pc.list_flatten(split).to_pandas().array
        is_first, is_last, kinds = ~tokens.duplicated(), ~tokens.duplicated("last"), words["kind"]
        is_head = (is_first & is_last) | (is_first & (kinds == VERB)) | (is_last & (kinds == NOUN))
        numbers, distinct = pd.factorize(words["text"])
        forms = pd.array(list(map(self._tokenizer.form, distinct.tolist())), dtype="str")
        return words.assign(form=forms.take(numbers), kind=kinds.where(is_head, UNKNOWN))

    def _classes(self, rows: pd.DataFrame) -> np.ndarray:
        names = rows["tag"].str[:2].map(self.index.grammar.corpus_tags).astype("str").fillna("function")
        classes = pd.Index(CLASSES).get_indexer(names)
        classes[(classes == VERB) & rows["pos"].isna()] = AUXILIARY
        # Tags are surest on words with senses.
        is_trusted = rows["pos"].notna() | ((classes == FUNCTION) & rows["is_whole"])
        # Many a main verb, such as the "'s" of "it's fine", has no sense either. No other verb follows it.
        has_verb_ahead = np.logical_or.reduce([np.roll(classes == VERB, -gap) for gap in _VERB_GAPS])
        is_trusted |= (classes == AUXILIARY) & (has_verb_ahead | (rows["tag"] == "MD"))
        return np.where(is_trusted, classes, UNKNOWN)

    def _universal(self, rows: pd.DataFrame) -> np.ndarray:
        classes = pd.Index(CLASSES).get_indexer(rows["pos"].fillna("function"))
        classes[rows["tag"] == "AUX"] = AUXILIARY
        is_disputed = rows["lemma"].isin(self.index.grammar.disputed.split())
        return np.where(is_disputed | (rows["tag"] == "X"), UNKNOWN, classes)

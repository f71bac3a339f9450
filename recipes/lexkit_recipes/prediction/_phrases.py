"""Finding a dataset's words in very many texts at once. `Language.tokenize` would be several times slower."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lexkit import Dataset, Language

Keys = NDArray[np.uint64]

_CLAUSE_END = ";"
_LONGEST = 4  # tokens in a word
_MIX = np.uint64(0x9E3779B97F4A7C15)


def joined(first: Keys, second: Keys | np.uint64) -> Keys:
    return first * _MIX + second


class Phrases:
    """A token is a lemma or, where no space parts words, a character. Each is known by a hash, its key."""

    def __init__(self, dataset: Dataset, words: pd.DataFrame) -> None:
        self._is_unspaced = bool(Language.of(dataset.language).segmenter)
        self._lemmas = _lemmas(dataset, words.set_index("word")["zipf"])
        tokens = self.tokens(words["word"])
        word_ids, starts, lengths = np.unique(tokens["text"], return_index=True, return_counts=True)
        short = lengths <= _LONGEST
        keys = np.stack(_runs(tokens["key"].to_numpy()))[lengths[short] - 1, starts[short]]
        keyed = (
            words.assign(is_form=words["word"].isin(self._lemmas.index))
            .take(word_ids[short])
            .assign(key=keys)
        )
        # "arms" and "arm" have one key, which stands for the lemma.
        keyed = keyed.sort_values(["is_form", "zipf"], ascending=[True, False]).drop_duplicates("key")
        self._keys, self._word_ids = pd.Index(keyed["key"]), np.append(keyed.index, -1)

    def tokens(self, texts: pd.Series) -> pd.DataFrame:
        """Return each token's `text` by its place, its `key`, and whether it `ends_clause`."""
        lowered = pc.utf8_lower(pa.array(texts, pa.large_string()))
        spaced = pc.replace_substring_regex(lowered, "[;:.，；：。]", f" {_CLAUSE_END} ")
        spaced = pc.replace_substring_regex(spaced, rf"[^\pL\pM\pN {_CLAUSE_END}]+", " ")
        if self._is_unspaced:
            spaced = pc.replace_substring_regex(spaced, r"[^\x00-\x{024f}]", r" \0 ")
        lists = pc.ascii_split_whitespace(spaced)
        codes, forms = pd.factorize(pd.array(pc.list_flatten(lists), "str"))
        forms = pd.Series(forms)
        lemmas = forms.map(self._lemmas).astype("str").fillna(forms)
        keys = pd.util.hash_array(lemmas.to_numpy(object), categorize=False)
        tokens = {
            "text": np.asarray(pc.list_parent_indices(lists), np.int32),
            "key": keys[codes],
            "ends_clause": (forms == _CLAUSE_END).to_numpy()[codes],
        }
        return pd.DataFrame(tokens)[(forms != "").to_numpy()[codes]].reset_index(drop=True)

    def words(self, tokens: pd.DataFrame) -> pd.DataFrame:
        """Join the tokens that make a word, and add its `word_id` or -1. A word inside another is dropped."""
        texts, keys = tokens["text"].to_numpy(), tokens["key"].to_numpy(copy=True)
        word_ids, ends = np.full(len(keys), -1), np.arange(len(keys))
        for length, runs in enumerate(_runs(keys.copy()), 1):
            found = self._word_ids[self._keys.get_indexer(runs)]
            starts = np.flatnonzero(
                (found >= 0) & (texts == np.append(texts, [-1] * length)[length - 1 : -1])
            )
            word_ids[starts], keys[starts], ends[starts] = found[starts], runs[starts], starts + length - 1
        reaches_further = np.diff(np.maximum.accumulate(ends), prepend=-1) > 0
        return tokens.assign(key=keys, word_id=word_ids)[reaches_further]


def _runs(keys: Keys) -> list[Keys]:
    """Return the keys of the one, two and more tokens that start at each place."""
    runs = [keys]
    for length in range(1, _LONGEST):
        runs.append(joined(runs[-1], np.roll(keys, -length)))
    return runs


def _lemmas(dataset: Dataset, zipf: pd.Series) -> pd.Series:
    """Return each form's commonest lemma, unless that is far rarer than the form: "species" stays."""
    if not dataset.has("inflections"):
        return pd.Series(dtype="str")
    rows = dataset.table("inflections", ["form", "lemma"])
    rows["zipf"] = zipf.reindex(rows["lemma"]).to_numpy()
    rows = rows[rows["zipf"] + 1 >= zipf.reindex(rows["form"], fill_value=0).to_numpy()]
    rows = rows.sort_values("zipf", kind="stable").drop_duplicates("form", keep="last")
    return rows[rows["form"] != rows["lemma"]].set_index("form")["lemma"]

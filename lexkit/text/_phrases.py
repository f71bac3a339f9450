"""Which of Wiktionary's phrases to join in running text.

It lists any phrase that can have a meaning of its own, such as "in the house" and "go to school", though
in most texts their words just meet. No tagged corpus has them, so they are judged by their words.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from lexkit.dataset._columns import is_in
from lexkit.dataset._dataset import Dataset
from lexkit.dataset._sorted import SortedWords
from lexkit.text._forms import FormIndex
from lexkit.text._grammar import NOUN
from lexkit.text._trained import Parts, trained

_SOURCE = "wiktionary"  # begins the name of each extract
_UNUSUAL = (
    "archaic|childish|dated|derogatory|dialectal|euphemistic|humorous|nonstandard|offensive|rare|slang|vulgar"
)
_WHOLE_TEXT = 9  # the zipf of a word that made up a whole text
_UNSEEN_SHARE = 1e-9
# The zipf with which a phrase's words may meet by chance. That of "social media" is 1.8, that of
# "under the weather" 0.3, and that of "on the table" 1.7.
_COMPOUND_CHANCE, _IDIOM_CHANCE = 2.0, 0.5


class Phrases(NamedTuple):
    """The terms that only Wiktionary has."""

    joined: SortedWords
    apart: SortedWords


def dictionary_phrases(dataset: Dataset, index: FormIndex) -> Phrases:
    inputs = ["words", "definitions", "senses", *dataset.label_tables]
    parts = trained(dataset, "phrases", inputs, lambda: _judge(dataset, index))
    return Phrases(
        *(SortedWords(pa.array(parts[name]["term"], pa.large_string())) for name in Phrases._fields)
    )


def _judge(dataset: Dataset, index: FormIndex) -> Parts:
    """Join the compound nouns and the idioms that have an everyday sense, unless their words are common."""
    senses = _wiktionary_senses(dataset)
    terms = senses["word"].drop_duplicates().sort_values(ignore_index=True)
    if terms.empty:
        return dict.fromkeys(Phrases._fields, terms.to_frame("term"))
    from wordfreq import get_frequency_dict  # Annotating would import it for nothing.

    usual = senses[senses["pos"].notna() & ~senses["usage"].str.contains(_UNUSUAL)]
    is_noun = is_in(terms, usual["word"][usual["pos"] == index.content_tags[NOUN]])
    is_idiom = is_in(terms, usual["word"][usual["usage"].str.contains("idiomatic")])

    words = terms.str.split().explode().astype("str")
    shares = words.map(get_frequency_dict(dataset.language)).fillna(_UNSEEN_SHARE)
    chance = _WHOLE_TEXT + np.log10(shares).groupby(level=0).sum()
    grammatical = list(filter(index.is_grammatical, words.unique().tolist()))
    is_content = ~words.isin(grammatical)
    has_only_content = is_content.groupby(level=0).all()
    # Joining "wine list" would cost "wine" its lexname, and the two words say as much apart.
    is_modifier = words.index.duplicated(keep="last")
    is_hidden_noun = is_in(words, _usual_nouns(dataset, index)) & is_modifier
    hides_noun = pd.Series(is_hidden_noun, words.index).groupby(level=0).any()
    is_compound = is_noun & has_only_content & (is_idiom | ~hides_noun) & (chance <= _COMPOUND_CHANCE)
    # A verb and its particle, such as "pull in", are mostly literal, and the verb has a sense without it.
    is_long = is_content.groupby(level=0).any() & (has_only_content | (terms.str.count(" ") > 1))
    is_joined = is_compound | (is_idiom & is_long & (chance <= _IDIOM_CHANCE))
    return {"joined": terms[is_joined].to_frame("term"), "apart": terms[~is_joined].to_frame("term")}


def _usual_nouns(dataset: Dataset, index: FormIndex) -> pd.Series:
    """Return the words whose commonest sense is a noun's."""
    if not dataset.has("senses"):
        return pd.Series(dtype="str")
    senses = dataset.table("senses", ["word", "pos", "count"])
    senses["is_noun"] = senses["pos"] == index.content_tags[NOUN]
    usual = senses.sort_values(["count", "is_noun"]).drop_duplicates("word", keep="last")
    return usual["word"][usual["is_noun"]]


def _wiktionary_senses(dataset: Dataset) -> pd.DataFrame:
    """Return word, pos and usage for the terms that no wordnet, benchmark or file of the user's has."""
    columns = ["word", "pos", "usage", "source"]
    rows = dataset.table("definitions") if dataset.has("definitions") else pd.DataFrame()
    rows = rows.reindex(columns=columns).astype("str")
    rows = rows[rows["word"].str.contains(" ", regex=False)]
    is_wiktionary = rows["source"].str.startswith(_SOURCE)
    if not is_wiktionary.any():
        return rows[:0]
    words = dataset.table("words", ["word", "benchmark"])
    others = [rows["word"][~is_wiktionary], words["word"][words["benchmark"]]]
    for name in set(dataset.label_tables) - {"morphemes"}:
        labelled = dataset.table(name, ["word", "source"])
        others.append(labelled["word"][~labelled["source"].str.startswith(_SOURCE)])
    return rows[~is_in(rows["word"], pd.concat(others))]

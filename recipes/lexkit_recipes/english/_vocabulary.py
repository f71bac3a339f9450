"""Which words the English dataset has, how they are written, and their inflected forms."""

from dataclasses import dataclass
from itertools import chain

import pandas as pd

from lexkit_recipes.english import _capitals as capitals
from lexkit_recipes.english._inflections import inflections
from lexkit_recipes.english._resources import Resources
from lexkit_recipes.pipeline._build import Build
from lexkit_recipes.pipeline._columns import is_in
from lexkit_recipes.pipeline._vocabulary import fill_benchmark, words_with_frequencies

_NAME_ZIPF = 3.0  # once in a million words


@dataclass(frozen=True)
class Vocabulary:
    """`general` is the table of `words` before the user's files have a say."""

    general: pd.DataFrame
    words: pd.DataFrame
    inflections: pd.DataFrame


def vocabulary(
    build: Build,
    resources: Resources,
    wiktionary: pd.DataFrame,
    synsets: pd.DataFrame,
    spellings: pd.DataFrame,
    benchmark_size: int,
) -> Vocabulary:
    entries, stubs = wiktionary.dropna(subset="definition"), wiktionary.dropna(subset=["lemma", "pos"])
    variants = wiktionary[wiktionary["is_variant"] & ~is_in(wiktionary["word"], stubs["word"])]
    senses = resources.wordnet.senses
    forms = inflections(resources.wordnet.irregular_forms, stubs, senses, pd.concat([entries, variants]))

    headwords = resources.paper_words.union(senses["word"].tolist(), entries["word"].tolist())
    known = headwords.union(variants["word"].tolist())
    known.update(() if resources.sememes is None else resources.sememes["word"].tolist())
    names = capitals.names(spellings).difference(forms["form"].tolist())
    general = words_with_frequencies(known | names, build.language)
    general = general[is_in(general["word"], known) | (general["zipf"] >= _NAME_ZIPF)].reset_index(drop=True)
    is_eligible = general["word"].str.fullmatch("[a-z]+") & is_in(general["word"], headwords)
    general["benchmark"] = fill_benchmark(general, resources.paper_words, is_eligible, benchmark_size)

    words = build.own.vocabulary(general)
    plain = set(wiktionary["word"].tolist())
    spelt = chain.from_iterable(synsets["spellings"])
    every = list({*general["word"].tolist(), *words["word"].tolist()})
    display = dict(zip(every, capitals.display_forms(every, spelt, plain, spellings), strict=True))
    general, words = (
        rows.assign(display=[display[word] for word in rows["word"].tolist()]) for rows in (general, words)
    )
    return Vocabulary(general, words, forms)

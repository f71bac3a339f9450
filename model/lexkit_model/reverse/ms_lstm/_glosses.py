"""What the model may read about each synset, whose gloss may be a test query."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from lexkit_model.arrays import Indices
from lexkit_model.reverse.data import TrainingData
from lexkit_model.reverse.polysemy import Wordnet


@dataclass(frozen=True)
class SynsetTexts:
    terms: list[list[str]]  # each synset's words, and the tokens of its glosses unless they are held out
    synsets: Indices  # that of each definition, or -1

    @classmethod
    def of(cls, data: TrainingData, wordnet: Wordnet) -> Self:
        """A synset's glosses are read only if all of them may be trained on."""
        senses, tokenize = wordnet.senses, data.lexicon.language.tokenize
        rows = data.dataset.table("definitions", ["definition", "sense_id", "split"])
        places = pd.Index(senses["sense_id"]).get_indexer(rows["sense_id"])
        synsets = np.where(places < 0, -1, senses["synset"].to_numpy()[places])
        closed = set(synsets[data.withheld | (rows["split"] != "train").to_numpy()].tolist())
        glosses = rows.assign(synset=synsets)[synsets >= 0]
        tokens = [tuple(tokenize(text)) for text in glosses["definition"].tolist()]

        terms: list[list[str]] = [[] for _ in range(len(wordnet))]
        for synset, word in zip(senses["synset"].tolist(), senses["word"].tolist(), strict=True):
            terms[synset].append(word)
        for synset, own in dict.fromkeys(zip(glosses["synset"].tolist(), tokens, strict=True)):
            if synset not in closed:
                terms[synset].extend(own)
        return cls(terms, synsets)
